//! The shared reads and writes of each ported function, on each path through it.
//!
//! The `jdk` snapshot has been compared with the source of JDK 25's `ThreadPoolExecutor`, and the
//! `timers` one with that of its subclass. A change to either is a change to the port: compare again before you accept one.
//!
//! A line is one path, or a piece of one: a line that ends in a `[mark]` goes on in any line that
//! starts with it. `again` ends a round of the function's loop. Calls to the queue and to `Thread`
//! are one item each. Locking a main lock that is already held is no operation, and waiting for a
//! worker's own lock is shown only by its end.

mod common;

use common::scenario;
use juc::Semantics;
use juc::future::State;
use juc::pool::Ctl;
use juc::runtime::Word;
use juc::sync::Timeout;
use juc_model::generate::{racing, racing_with_timers};
use juc_model::properties::{Access, Event};
use juc_model::scenario::{Clock, Hook, QueueKind, Step};
use juc_model::sim::Seeded;
use juc_model::trace::{Record, Remark};
use juc_model::{Scenario, Simulation};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const PORTED: [&str; 19] = [
    "execute",
    "add_worker",
    "add_worker_failed",
    "run_worker",
    "get_task",
    "process_worker_exit",
    "try_terminate",
    "interrupt_idle_workers",
    "interrupt_workers",
    "drain_queue",
    "advance_run_state",
    "shutdown",
    "shutdown_now",
    "remove",
    "prestart_core_thread",
    "set_core_pool_size",
    "set_maximum_pool_size",
    "set_keep_alive_time",
    "allow_core_thread_time_out",
];

const TIMERS: [&str; 7] = [
    "execute",
    "ensure_prestart",
    "run_scheduled",
    "run_and_reset",
    "re_execute_periodic",
    "on_shutdown",
    "set_shutdown_policy",
];

/// Where paths meet: the function, the item before which they do, and the mark.
const JOINS: [(&str, &str, &str); 16] = [
    ("execute", "queue.offer", "[offer]"),
    ("add_worker", "factory", "[reserved]"),
    ("run_worker", "get_task", "[next]"),
    ("run_worker", "worker_lock.cas", "[lock]"),
    ("run_worker", "before hook", "[run]"),
    ("get_task", "core_times_out", "[timed]"),
    ("get_task", "keep_alive_nanos", "[poll]"),
    ("get_task", "untimed", "[take]"),
    ("process_worker_exit", "try_terminate", "[left]"),
    ("interrupt_idle_workers", "interrupted.get", "[each]"),
    ("interrupt_workers", "worker_lock.get", "[each]"),
    ("drain_queue", "queue.remove", "[each]"),
    ("set_core_pool_size", "add_worker", "[each]"),
    ("on_shutdown", "queue.remove_if", "[sift]"),
    ("on_shutdown", "cancel_timer", "[each]"),
    ("re_execute_periodic", "queue.offer", "[offer]"),
];

/// Scenarios for the paths that generated ones seldom reach.
const RARE: [&str; 15] = [
    "pool = { core = 1, capacity = 1, core-timeout = true, keep-alive = '1ms' }
     threads = { a = ['execute A x3 every 1ms'], b = ['execute B x3 every 1ms'] }",
    "pool = { core = 3, capacity = 1 }
     threads = { a = ['execute A x3'], b = ['if workers == 3: shutdown', 'shutdown-now', 'shutdown-now'] }",
    "pool = { core = 0, max = 1, capacity = 2 }
     threads = { a = ['execute A'], b = ['execute B'], c = ['if queued == 2: shutdown'] }",
    "pool = { core = 1, max = 3, capacity = 2 }
     threads = { a = ['execute A x3', 'shutdown', 'open go', 'set-core 3'], b = ['wait go', 'prestart'] }
     tasks.A = ['sleep 1ms']",
    "pool = { core = 1, capacity = 1 }
     threads = { a = ['execute A', 'shutdown', 'open go'], b = ['wait go', 'shutdown-now'], c = ['shutdown'] }",
    "pool = { core = 0, max = 1, capacity = 1, keep-alive = '0s' }
     threads = { a = ['execute A x4', 'set-keep-alive 0s'], b = ['execute B x4'] }",
    "pool = { core = 1, capacity = 1 }
     threads = { a = ['execute A', 'set-core 0'], b = ['shutdown-now'], c = ['set-core 0'] }",
    "pool = { core = 0, max = 2, capacity = 1, keep-alive = '1ms' }
     threads = { a = ['execute A x3'], b = ['execute B x2'], c = ['shutdown'] }",
    "pool = { core = 2, capacity = 1, core-timeout = true, keep-alive = '1ms' }
     threads = { a = ['execute A x3'], b = ['sleep 1ms', 'execute B x2'], c = ['sleep 1ms', 'shutdown'] }",
    "pool = { core = 2, capacity = 2 }
     threads = { a = ['execute A x4'], b = ['set-core 0', 'set-max 1', 'shutdown'] }",
    "pool = { core = 1, max = 3, capacity = 3 }
     threads = { a = ['execute A x4', 'set-core 3'], b = ['sleep 1ms', 'shutdown'] }
     tasks.A = ['sleep 1ms']",
    "pool = { core = 1, capacity = 1 }
     threads = { a = ['execute A x2'], b = ['shutdown-now'], c = ['shutdown'] }
     tasks.A = ['interrupt self']",
    "pool = { core = 1, capacity = 1 }
     threads = { a = ['execute A x2'], b = ['execute B'], c = ['shutdown'] }
     tasks.A = ['panic']",
    "pool = { core = 1, capacity = 1, core-timeout = true }
     threads = { a = ['set-keep-alive 0s', 'set-core-timeout off', 'set-keep-alive 0s'], b = ['set-core-timeout on'] }",
    "pool = { core = 0, max = 1, capacity = 2 }
     threads = { a = ['execute A'], b = ['execute B'], c = ['shutdown-now'] }",
];

type Paths = BTreeMap<&'static str, BTreeSet<String>>;

/// One thread's way through the named scopes: each with its items since the last line ended.
#[derive(Default)]
struct Walk {
    frames: Vec<(&'static str, Vec<String>)>,
    paths: Vec<(&'static str, String)>,
}

impl Walk {
    fn take(&mut self, record: &Record) {
        match *record {
            Record::Enter(name) => {
                // A loop of steps is a task's body or a hook, and has had its item.
                if name != "script" {
                    self.add(format!("{name}()"));
                }
                self.frames.push((name, Vec::new()));
            }
            Record::NextRound => self.end("again"),
            Record::Leave => {
                self.end("return");
                self.frames.pop();
            }
            Record::Access { label, access, .. } => self.access(label, access),
            Record::Spawned(_) => self.add("thread.start"),
            Record::SpawnFailed => self.add("thread.start: throws"),
            Record::Event(Event::Started(..)) => self.add("task.run"),
            Record::Event(_) => {}
            Record::Remark(ref remark) => self.remark(remark),
        }
    }

    fn access(&mut self, label: &str, access: Access) {
        let function = self.frames.last().map_or("", |frame| frame.0);
        let value = |old: u64, new: u64| match label {
            "ctl" if Ctl::from_bits(new).run_state() != Ctl::from_bits(old).run_state() => {
                format!("({})", Ctl::from_bits(new).run_state())
            }
            "ctl" => format!("({:+})", i32::from_bits(new) - i32::from_bits(old)),
            "worker_lock" | "interrupted" => format!("({new})"),
            _ => String::new(),
        };
        self.add(match (label, access) {
            ("spawn_faults" | "first_task", _) => return,
            // That is the scenario's own task, seeing that it is not early.
            ("clock", _) if function == "run_and_reset" => return,
            ("worker_lock", Access::NotSwapped { .. }) if function == "run_worker" => return,
            ("workers" | "termination", Access::Lock) => label.to_owned(),
            ("main_lock", Access::Lock) => format!("{label}.lock"),
            ("main_lock", Access::Unlock) => format!("{label}.unlock"),
            ("future", Access::Lock) => "runner".to_owned(),
            ("future_state", Access::Read(word)) => {
                format!("is new: {}", State::from_bits(word) == State::New)
            }
            (
                "interrupted"
                | "core_times_out"
                | "delayed_after_shutdown"
                | "periodic_after_shutdown",
                Access::Read(word),
            ) => {
                format!("{label}.get: {}", word != 0)
            }
            (_, Access::Read(_)) => format!("{label}.get"),
            (_, Access::Set { old, new }) => format!("{label}.set{}", value(old, new)),
            (_, Access::Update { old, new }) => format!("{label}.update{}", value(old, new)),
            (_, Access::Swapped { old, new }) => format!("{label}.cas{}", value(old, new)),
            (_, Access::NotSwapped { .. }) => format!("{label}.cas: fails"),
            _ => return,
        });
        if function == "add_worker" && matches!(access, Access::NotSwapped { .. }) {
            self.end("again");
        }
    }

    fn remark(&mut self, remark: &Remark) {
        let answer = match *remark {
            Remark::Hook(Hook::Rejected) => return,
            Remark::Hook(hook) => return self.add(format!("{} hook", hook.name())),
            Remark::NewThread { declined } => {
                return self.add(if declined { "factory: null" } else { "factory" });
            }
            Remark::Taking(Timeout::Never) => return self.add("untimed"),
            Remark::OfferTaken => "true".to_owned(),
            Remark::OfferRefused => "false".to_owned(),
            Remark::Answer(answer) => answer.to_string(),
            Remark::Took(Ok(())) => "task".to_owned(),
            Remark::Took(Err(error)) => format!("{error:?}"),
            _ => return,
        };
        if let Some(call) = self.frames.last_mut().and_then(|frame| frame.1.last_mut()) {
            *call += &format!(": {answer}");
        }
    }

    fn add(&mut self, item: impl Into<String>) {
        let item = item.into();
        let Some(&(function, _)) = self.frames.last() else { return };
        let join = JOINS.iter().find(|join| join.0 == function && item.starts_with(join.1));
        join.iter().for_each(|join| self.end(join.2));
        let items = &mut self.frames.last_mut().unwrap().1;
        items.extend(join.map(|join| join.2.to_owned()));
        if item != "workers" || items.last() != Some(&item) {
            items.push(item);
        }
    }

    fn end(&mut self, ending: &str) {
        if let Some((function, items)) = self.frames.last_mut() {
            items.push(ending.to_owned());
            self.paths.push((function, std::mem::take(items).join(", ")));
        }
    }
}

/// Each with how often to run it.
type Scenarios = Vec<(Scenario, usize)>;

fn plain_pools(dice: &mut Seeded) -> Scenarios {
    let generated: Vec<_> = (0..600).map(|_| (scenario(&racing(dice, 8)), 10)).collect();
    let rare = RARE.iter().map(|text| (scenario(text), 5000));
    // A hand-off queue answers most calls without a shared operation, so they would not show.
    let scenarios = generated.into_iter().chain(rare);
    scenarios.filter(|(scenario, _)| scenario.pool.queue != QueueKind::Handoff).collect()
}

/// Their tasks and hooks are emptied, as what those do would show among the port's own steps.
fn scheduled_pools(dice: &mut Seeded) -> Scenarios {
    let emptied = |mut scenario: Scenario| {
        scenario.tasks.iter_mut().for_each(|task| task.steps.retain(|step| *step == Step::Panic));
        scenario.hooks = Default::default();
        (scenario, 20)
    };
    let generated = (0..1000).map(|_| emptied(scenario(&racing_with_timers(dice, 6))));
    generated.chain((0..40).map(|steps| (stop_after_a_period(steps), 200))).collect()
}

/// With the right number of `steps`, the pool stops just as the task goes back into the queue.
fn stop_after_a_period(steps: usize) -> Scenario {
    let dawdling = "'set-remove-on-cancel off', ".repeat(steps);
    scenario(&format!(
        "until = '2ms'
         pool = {{ kind = 'scheduled', core = 1 }}
         threads.a = ['schedule-at-rate A 1ms 1ms', 'sleep 1ms', {dawdling}'shutdown-now']"
    ))
}

fn sample(paths: &mut Paths, scenarios: fn(&mut Seeded) -> Scenarios, seed: u64) {
    let mut dice = Seeded::new(seed);
    for (scenario, runs) in scenarios(&mut dice) {
        let simulation =
            Simulation::new(&scenario, Semantics::Jdk).clock(Clock::Racing).keep_records();
        for _ in 0..runs {
            let mut walks = BTreeMap::<_, Walk>::new();
            for (thread, record) in simulation.run(&mut dice).records {
                walks.entry(thread).or_default().take(&record);
            }
            for (function, path) in walks.into_values().flat_map(|walk| walk.paths) {
                paths.entry(function).or_default().insert(path);
            }
        }
    }
}

fn listing(functions: &[&str], paths: impl Fn(&str) -> Vec<String>) -> String {
    let mut text = String::new();
    for function in functions {
        let paths = paths(function);
        if !paths.is_empty() {
            writeln!(text, "{function}").unwrap();
            paths.iter().for_each(|path| writeln!(text, "  {path}").unwrap());
        }
    }
    text
}

/// Which seed reaches a rare path shifts with any step inside a queue, so this goes on until all
/// those in `snapshot` are found. One that is gone, or a new one, still changes the result.
fn paths_of(functions: &[&str], scenarios: fn(&mut Seeded) -> Scenarios, snapshot: &str) -> String {
    let recorded: Vec<_> = snapshot.lines().filter_map(|line| line.strip_prefix("  ")).collect();
    let mut found = Paths::new();
    for seed in 0..20 {
        sample(&mut found, scenarios, seed);
        if recorded.iter().all(|&path| found.values().any(|paths| paths.contains(path))) {
            break;
        }
    }
    listing(functions, |function| found[function].iter().cloned().collect())
}

#[test]
fn each_ported_function_makes_the_jdks_reads_and_writes() {
    let snapshot = include_str!("snapshots/line_by_line__jdk.snap");
    insta::assert_snapshot!("jdk", paths_of(&PORTED, plain_pools, snapshot));
}

#[test]
fn so_does_each_of_the_scheduled_pool() {
    let snapshot = include_str!("snapshots/line_by_line__timers.snap");
    insta::assert_snapshot!("timers", paths_of(&TIMERS, scheduled_pools, snapshot));
}
