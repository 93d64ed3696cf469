//! Scenarios that look at every figure after every step.

use super::Dice;
use super::racing::pool;
use crate::properties::Property;
use crate::scenario::{Gauge, Scenario, StepResult};
use crate::search::{Coverage, Extent};
use crate::sim::{Replay, Seeded};
use crate::simulation::Run;
use crate::{Search, Simulation};
use juc::Semantics;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::RangeInclusive;

/// How many schedules are run to learn what a step does.
const SCHEDULES: u64 = 4;

/// A scenario with more states is shortened, so that its search stays quick.
const MOST_STATES: u64 = 50_000;

const GATES: [&str; 2] = ["east", "west"];

/// The text of a scenario in which one thread takes at most `most_steps` steps. After each it
/// settles, and expects the step's result, every figure, the state and every fate.
///
/// The values come from running this crate's pool under `jdk`, and the search confirms that they
/// hold in every schedule. One that depends on the schedule is expected to be this `or` that.
///
/// ```
/// use juc_model::{Scenario, generate, sim::Seeded};
///
/// let text = generate::stepwise(&mut Seeded::new(1), 4);
/// assert!(text.contains("expect task-count == "));
/// assert!(Scenario::parse("generated.toml", &text).is_ok());
/// ```
pub fn stepwise(dice: &mut impl Dice, most_steps: usize) -> String {
    let mut draft = Draft { pool: pool(dice), hooks: hooks(dice), turns: Vec::new() };
    for place in 0..most_steps {
        let (turn, may_take) = draft.propose(dice, most_steps - place);
        draft.try_turn(turn, may_take);
    }
    while draft.revise().is_continue() {}
    draft.text(&[])
}

struct Draft {
    pool: String,
    hooks: String,
    turns: Vec<Turn>,
}

#[derive(Default)]
struct Turn {
    step: String,
    /// The body of the task that the step hands in.
    body: Option<Vec<String>>,
    /// How long the step takes.
    millis: u64,
    /// What may be so of each thing: the step's result, and then the [`facts`] once it has settled.
    expected: Vec<BTreeSet<String>>,
}

impl Draft {
    /// A step, and how many milliseconds it may take.
    fn propose(&self, dice: &mut impl Dice, steps_left: usize) -> (Turn, RangeInclusive<u64>) {
        let tasks = self.bodies().count();
        let futures = self.futures();
        let recent_futures = &futures[futures.len().saturating_sub(3)..];
        let mut may_take = 0..=0;
        let step = match dice.roll(if futures.is_empty() { 19 } else { 26 }) {
            roll if roll < 8 || (tasks == 0 && roll < 13) => {
                let step = format!("{} T{}", dice.pick(&["execute", "submit"]), tasks + 1);
                return (Turn { step, body: Some(body(dice)), ..Turn::default() }, may_take);
            }
            8 | 9 => format!("open {}", dice.pick(&GATES)),
            10 => format!("remove T{}", tasks - dice.roll(tasks.min(3) - 1)),
            11 | 12 => {
                let millis = *dice.pick(&[20, 10, 19, 45]);
                may_take = millis..=millis;
                format!("sleep {millis}ms")
            }
            13..=15 => setting(dice),
            16 => (*dice.pick(&["fail-next-spawn", "decline-next-spawn"])).to_owned(),
            20 | 21 => {
                let millis = *dice.pick(&[0, 4, 18]);
                may_take = 0..=millis;
                format!("get {} {millis}ms", dice.pick(recent_futures))
            }
            22 | 23 => format!("cancel {}", dice.pick(recent_futures)),
            24 | 25 => format!("cancel {} interrupt", dice.pick(recent_futures)),
            26 => "purge".to_owned(),
            // Little can happen after a shutdown, so one comes late.
            17.. if steps_left <= 6 => (*dice.pick(&["shutdown", "shutdown-now"])).to_owned(),
            _ => (*dice.pick(&["prestart", "prestart all", "await-termination 0s"])).to_owned(),
        };
        (Turn { step, ..Turn::default() }, may_take)
    }

    /// Keeps `turn` if its step ends within `may_take`. The first horizon that lets it is its end.
    fn try_turn(&mut self, turn: Turn, may_take: RangeInclusive<u64>) {
        let place = self.turns.len();
        self.turns.push(turn);
        for millis in may_take {
            self.turns[place].millis = millis;
            if let Some(seen) = self.observe() {
                self.turns[place].expected = seen;
                return;
            }
        }
        self.turns.pop();
    }

    /// The names of the submitted tasks.
    fn futures(&self) -> Vec<&str> {
        self.turns.iter().filter_map(|turn| turn.step.strip_prefix("submit ")).collect()
    }

    /// What the last step leads to, unless it blocks the thread, as a task on its caller may.
    fn observe(&self) -> Option<Vec<BTreeSet<String>>> {
        // A run does not tell a step's result, but it does tell which of these is false.
        let probes = StepResult::ALL.iter().map(|result| format!("expect last is not {result}"));
        let scenario = parse(&self.text(&probes.collect::<Vec<_>>()));
        let mut values: Vec<BTreeSet<String>> = Vec::new();
        for seed in 0..SCHEDULES {
            let run = Simulation::new(&scenario, Semantics::Jdk).run(&mut Seeded::new(seed));
            let result = run.violations.iter().find_map(|violation| match violation.property {
                Property::Expect(id) => StepResult::ALL.get(id.0),
                _ => None,
            })?;
            let seen = std::iter::once(format!("last is {result}")).chain(facts(&run));
            for (place, fact) in seen.enumerate() {
                values.resize_with(values.len().max(place + 1), BTreeSet::new);
                values[place].insert(fact);
            }
        }
        Some(values)
    }

    /// Allows the values of the schedules that the runs missed. Breaks if the search finds none.
    fn revise(&mut self) -> ControlFlow<()> {
        let scenario = parse(&self.text(&[]));
        let search = Search::new(&scenario, Semantics::Jdk).extent(Extent::AllViolations);
        let report = search.most_states(MOST_STATES).run();
        if report.coverage != Coverage::Complete && !self.turns.is_empty() {
            self.turns.truncate(self.turns.len() * 3 / 4);
            return Continue(());
        }
        let places: Vec<_> = (self.turns.iter().enumerate())
            .flat_map(|(turn, it)| (0..it.expected.len()).map(move |thing| (turn, thing)))
            .collect();
        let mut flow = Break(());
        for finding in &report.findings {
            let (Property::Expect(id), Some(witness)) =
                (finding.violation.property, &finding.witness)
            else {
                continue;
            };
            flow = Continue(());
            let (turn, thing) = places[id.0];
            let simulation = Simulation::new(&scenario, Semantics::Jdk);
            let run = simulation.run(&mut Replay::new(&witness.schedule));
            let fact = thing.checked_sub(1).and_then(|place| facts(&run).nth(place));
            // A witness does not tell a step's result, so the scenario ends before such a step.
            if !fact.is_some_and(|fact| self.turns[turn].expected[thing].insert(fact)) {
                self.turns.truncate(turn);
                break;
            }
        }
        flow
    }

    fn bodies(&self) -> impl Iterator<Item = &Vec<String>> {
        self.turns.iter().filter_map(|turn| turn.body.as_ref())
    }

    /// With `probes`, it expects nothing else, and has those right after the last step.
    fn text(&self, probes: &[String]) -> String {
        let mut text = "semantics = \"jdk\"\nclock = \"patient\"\n".to_owned();
        if !probes.is_empty() {
            let millis: u64 = self.turns.iter().map(|turn| turn.millis).sum();
            let _ = writeln!(text, "until = \"{millis}ms\"");
        }
        let _ = write!(text, "\n{}\n[threads]\nclient = [", self.pool);
        let quoted =
            |steps: &[String]| steps.iter().map(|step| format!(" {step:?},")).collect::<String>();
        for (place, turn) in self.turns.iter().enumerate() {
            let expected: Vec<_> = turn.expected.iter().map(expectation).collect();
            let (result, figures) = match probes {
                [] => expected.split_at(1),
                _ if place + 1 == self.turns.len() => (probes, &[][..]),
                _ => Default::default(),
            };
            let (result, figures) = (quoted(result), quoted(figures));
            let _ = write!(text, "\n    {:?},{result} \"settle\",\n       {figures}", turn.step);
        }
        text += "\n]\n\n[tasks]\n";
        for (place, steps) in self.bodies().enumerate().filter(|(_, steps)| !steps.is_empty()) {
            let _ = writeln!(text, "T{} = {steps:?}", place + 1);
        }
        text + &self.hooks
    }
}

/// The state, the figures and the fates at the end of `run`, as conditions.
fn facts(run: &Run) -> impl Iterator<Item = String> {
    let figures = run.figures.iter().filter(|(gauge, _)| *gauge != Gauge::StateBits);
    std::iter::once(format!("state is {}", run.state.name().to_lowercase()))
        .chain(figures.map(|(gauge, figure)| format!("{gauge} == {figure}")))
        .chain(run.outcome.0.iter().map(|(task, fate)| format!("{task} is {fate}")))
}

fn expectation(any_of: &BTreeSet<String>) -> String {
    format!("expect {}", Vec::from_iter(any_of.iter().map(String::as_str)).join(" or "))
}

fn parse(text: &str) -> Scenario {
    Scenario::parse("stepwise.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

fn setting(dice: &mut impl Dice) -> String {
    match dice.roll(4) {
        0 => format!("set-max {}", dice.roll(3)),
        1 => format!("set-keep-alive {}", dice.pick(&["10ms", "0s", "40ms"])),
        2 => format!("set-core-timeout {}", dice.pick(&["on", "off"])),
        3 => format!("set-core {}", dice.roll(3)),
        _ => format!("resize {} {}", dice.roll(3), 1 + dice.roll(2)),
    }
}

fn body(dice: &mut impl Dice) -> Vec<String> {
    let wait = format!("wait {}", dice.pick(&GATES));
    match dice.roll(9) {
        0 => Vec::new(),
        1..=5 => vec![wait],
        6 => vec![wait, "panic".to_owned()],
        7 => vec!["panic".to_owned()],
        _ => vec![(*dice.pick(&["sleep 15ms", "work 15ms", "interrupt self"])).to_owned()],
    }
}

fn hooks(dice: &mut impl Dice) -> String {
    match dice.one_in(8) {
        true => {
            let hook = dice.pick(&["before", "after", "terminated", "rejected"]);
            format!("\n[hooks]\n{hook} = [\"panic\"]\n")
        }
        false => String::new(),
    }
}
