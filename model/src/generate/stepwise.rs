//! Scenarios that look at every figure after every step.

use super::{Dice, racing, timers};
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

/// No periodic task of `timers::schedule` runs more often, in milliseconds.
const PERIOD: u64 = 20;

/// No setting asks for more workers.
const MOST_WORKERS: u64 = 3;

const GATES: [&str; 2] = ["east", "west"];

/// The text of a scenario in which one thread takes at most `most_steps` steps. After each it
/// settles, and expects the step's result, every figure, the state and every fate. On a
/// scheduled pool it also expects the time, the idle workers' timers and each task's runs.
///
/// The values come from running this crate's pool under `jdk`, and the search confirms that they
/// hold in every schedule. One that depends on the schedule is expected to be this `or` that.
///
/// ```
/// use juc_model::{Scenario, generate, sim::Seeded};
///
/// let text = generate::stepwise(&mut Seeded::new(1), 4, false);
/// assert!(text.contains("expect task-count == "));
/// assert!(Scenario::parse("generated.toml", &text).is_ok());
/// ```
pub fn stepwise(dice: &mut impl Dice, most_steps: usize, is_scheduled: bool) -> String {
    let pool = if is_scheduled { scheduled_pool(dice) } else { racing::pool(dice) };
    let mut draft = Draft { is_scheduled, pool, hooks: hooks(dice), turns: Vec::new() };
    for place in 0..most_steps {
        let (turn, may_take) = draft.propose(dice, most_steps - place);
        draft.try_turn(turn, may_take);
    }
    while draft.revise().is_continue() {}
    draft.text(None)
}

struct Draft {
    is_scheduled: bool,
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
    /// What may be so of each thing: the step's result, and once it has settled, the [`facts`],
    /// the [`Draft::counts`] and the time. Nothing is expected of a thing whose set is empty.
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
                let step = self.hand_in(dice, tasks + 1);
                return (Turn { step, body: Some(body(dice)), ..Turn::default() }, may_take);
            }
            8 | 9 => format!("open {}", dice.pick(&GATES)),
            10 => format!("remove T{}", tasks - dice.roll(tasks.min(3) - 1)),
            15 if self.is_scheduled => timers::set_policy(dice),
            roll if matches!(roll, 11 | 12) || (self.is_scheduled && matches!(roll, 14 | 19)) => {
                let millis = *dice.pick(&[20, 10, 19, 45]);
                may_take = millis..=millis;
                format!("sleep {millis}ms")
            }
            13..=15 => setting(dice, self.is_scheduled),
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

    fn hand_in(&self, dice: &mut impl Dice, task: usize) -> String {
        match self.is_scheduled && !dice.one_in(4) {
            // Java has no `go-on`.
            true => timers::schedule(dice, task).replace(" go-on", ""),
            false => format!("{} T{task}", dice.pick(&["execute", "submit"])),
        }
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
        let gives_future = |step: &&str| step.starts_with("submit") || step.starts_with("schedule");
        let steps = self.turns.iter().map(|turn| turn.step.as_str());
        steps.filter(gives_future).filter_map(|step| step.split(' ').nth(1)).collect()
    }

    fn millis(&self) -> u64 {
        self.turns.iter().map(|turn| turn.millis).sum()
    }

    /// What a scheduled pool adds that a run does not tell: each count, and the most it can be.
    fn counts(&self) -> Vec<(String, u64)> {
        let runs = (1..=self.bodies().count())
            .map(|task| (format!("runs T{task}"), 1 + self.millis() / PERIOD));
        let counts = runs.chain([("timers".to_owned(), MOST_WORKERS)]);
        counts.filter(|_| self.is_scheduled).collect()
    }

    /// What the last step leads to, unless it blocks the thread, as a task on its caller may.
    fn observe(&self) -> Option<Vec<BTreeSet<String>>> {
        // A run does not tell a step's result or a count, but it does tell which of these is false.
        let results = StepResult::ALL.iter().map(|result| format!("last is {result}"));
        let counts = self.counts().into_iter();
        let counts =
            counts.flat_map(|(name, most)| (0..=most).map(move |it| format!("{name} == {it}")));
        let candidates: Vec<_> = results.chain(counts).collect();
        let deny =
            |it: &String| format!("expect {}", it.replace(" is ", " is not ").replace("==", "!="));
        let probes: Vec<_> = candidates.iter().map(deny).collect();
        let scenario = parse(&self.text(Some(probes.split_at(StepResult::ALL.len()))));
        let mut values: Vec<BTreeSet<String>> = Vec::new();
        for seed in 0..SCHEDULES {
            let run = Simulation::new(&scenario, Semantics::Jdk).run(&mut Seeded::new(seed));
            let mut found =
                run.violations.iter().filter_map(|violation| match violation.property {
                    Property::Expect(id) => candidates.get(id.0).cloned(),
                    _ => None,
                });
            let now = self.is_scheduled.then(|| format!("now == {}ms", self.millis()));
            let seen = [found.next()?].into_iter().chain(facts(&run)).chain(found).chain(now);
            for (place, fact) in seen.enumerate() {
                values.resize_with(values.len().max(place + 1), BTreeSet::new);
                values[place].insert(fact);
            }
        }
        Some(values)
    }

    /// Allows the values of the schedules that the runs missed. Breaks if the search finds none.
    fn revise(&mut self) -> ControlFlow<()> {
        let scenario = parse(&self.text(None));
        let search = Search::new(&scenario, Semantics::Jdk).extent(Extent::AllViolations);
        let report = search.most_states(MOST_STATES).run();
        if report.coverage != Coverage::Complete && !self.turns.is_empty() {
            self.turns.truncate(self.turns.len() * 3 / 4);
            return Continue(());
        }
        let places: Vec<_> = (self.turns.iter().enumerate())
            .flat_map(|(turn, it)| (0..it.expected.len()).map(move |thing| (turn, thing)))
            .filter(|&(turn, thing)| !self.turns[turn].expected[thing].is_empty())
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
            // A witness does not tell a count, so such a one goes unchecked.
            if thing > 0 && fact.is_none() {
                self.turns[turn].expected[thing].clear();
                continue;
            }
            // Nor does it tell a step's result, so the scenario ends before such a step.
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

    /// With `probes`, it expects nothing else: the first right after the last step, and the second
    /// once that has settled.
    fn text(&self, probes: Option<(&[String], &[String])>) -> String {
        let mut text = "semantics = \"jdk\"\nclock = \"patient\"\n".to_owned();
        if probes.is_some() || self.is_scheduled {
            let _ = writeln!(text, "until = \"{}ms\"", self.millis());
        }
        let _ = write!(text, "\n{}\n[threads]\nclient = [", self.pool);
        let quoted =
            |steps: &[String]| steps.iter().map(|step| format!(" {step:?},")).collect::<String>();
        for (place, turn) in self.turns.iter().enumerate() {
            let expected: Vec<_> =
                turn.expected.iter().filter(|it| !it.is_empty()).map(expectation).collect();
            let (result, figures) = match probes {
                None => expected.split_at(1),
                Some(probes) if place + 1 == self.turns.len() => probes,
                Some(_) => Default::default(),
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

/// The `[pool]` table alone, as the steps decide when the clock stops.
fn scheduled_pool(dice: &mut impl Dice) -> String {
    let top = timers::pool(dice);
    top[top.find("[pool]").expect("it has that table")..].to_owned()
}

fn setting(dice: &mut impl Dice, is_scheduled: bool) -> String {
    // With no keep-alive time a worker may spin until a timer is due, and never settle.
    let shortest = if is_scheduled { "5ms" } else { "0s" };
    match dice.roll(4) {
        0 => format!("set-max {}", dice.roll(3)),
        1 => format!("set-keep-alive {}", dice.pick(&["10ms", shortest, "40ms"])),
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
