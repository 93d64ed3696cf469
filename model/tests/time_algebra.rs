//! The arithmetic of virtual time, on seeded random values.

use juc::Semantics;
use juc_model::scenario::Step;
use juc_model::sim::Seeded;
use juc_model::simulation::{Ending, Run};
use juc_model::{Scenario, Simulation};
use quickcheck::{Arbitrary, Gen, QuickCheck, Testable};
use std::time::Duration;

/// The longest duration that a scenario may name.
const CENTURY: Duration = Duration::from_secs(100 * 31_557_600);

/// The virtual clock stops here, at 584 years.
const END_OF_TIME: Duration = Duration::from_nanos(u64::MAX);

fn check(property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(6, 1)).tests(500).quickcheck(property);
}

/// A duration of any order of magnitude that a scenario may name.
#[derive(Clone, Copy, Debug)]
struct Time(Duration);

impl Arbitrary for Time {
    fn arbitrary(source: &mut Gen) -> Self {
        let nanos = u64::arbitrary(source) >> (u32::arbitrary(source) % 64);
        Self(Duration::from_nanos(nanos).min(CENTURY))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let nanos = self.0.as_nanos() as u64;
        Box::new(nanos.shrink().map(|nanos| Self(Duration::from_nanos(nanos))))
    }
}

impl Time {
    fn in_step(&self, verb: &str) -> String {
        format!("{verb} {}ns", self.0.as_nanos())
    }
}

fn scenario(first: &[String], second: &[String]) -> Scenario {
    let text = format!(
        "pool = {{ core = 1, capacity = 1 }}\nthreads = {{ first = {first:?}, second = {second:?} }}"
    );
    Scenario::parse("time.toml", &text).unwrap()
}

fn run(scenario: &Scenario, seed: u64) -> Run {
    let run = Simulation::new(scenario, Semantics::Juc).run(&mut Seeded::new(seed));
    assert_eq!((run.ending, &run.violations), (Ending::Finished, &Vec::new()));
    run
}

#[test]
fn the_clock_adds_up_the_waits_of_the_slowest_thread() {
    fn property(sleeps: Vec<Time>, works: Vec<Time>, seed: u64) {
        let steps = |times: &[Time], verb| -> Vec<_> {
            times.iter().map(|time| time.in_step(verb)).chain(["settle".to_owned()]).collect()
        };
        let total = |times: &[Time]| times.iter().map(|time| time.0).sum::<Duration>();
        let run = run(&scenario(&steps(&sleeps, "sleep"), &steps(&works, "work")), seed);
        assert_eq!(run.now, total(&sleeps).max(total(&works)).min(END_OF_TIME));
    }
    check(property as fn(_, _, _));
}

#[test]
fn the_clock_saturates() {
    let centuries = vec!["sleep 100y".to_owned(); 6];
    assert_eq!(run(&scenario(&centuries, &centuries), 0).now, END_OF_TIME);
}

#[test]
fn a_worker_times_out_after_exactly_its_keep_alive() {
    fn property(keep_alive: Time, idle_from: Time, seed: u64) {
        let keep_alive = Time(keep_alive.0.max(Duration::from_nanos(1)));
        let first = [
            keep_alive.in_step("set-keep-alive"),
            "set-core-timeout on".to_owned(),
            idle_from.in_step("sleep"),
            "execute A".to_owned(),
        ];
        let run = run(&scenario(&first, &["settle".to_owned()]), seed);
        assert_eq!(run.now, idle_from.0 + keep_alive.0);
    }
    check(property as fn(_, _, _));
}

#[test]
fn a_wait_ends_at_its_timeout_or_its_event_whichever_is_first() {
    fn property(timeout: Duration, short_timeout: Time, closing: Time, seed: u64) {
        for timeout in [timeout, short_timeout.0, END_OF_TIME, Duration::MAX] {
            let result = if timeout < closing.0 { "timed-out" } else { "ok" };
            let mut waiter = vec!["await-termination".to_owned()];
            if timeout != closing.0 {
                waiter.push(format!("expect last is {result}"));
            }
            waiter.push(Time(timeout.min(closing.0)).in_step("expect now =="));
            let mut scenario = scenario(&waiter, &[closing.in_step("sleep"), "shutdown".into()]);
            // No file can name a timeout of more than a century.
            scenario.threads[0].steps[0] = Step::AwaitTermination(Some(timeout));
            assert_eq!(run(&scenario, seed).now, closing.0);
        }
    }
    check(property as fn(_, _, _, _));
}

#[test]
fn a_printed_duration_parses_back() {
    fn property(time: Time) {
        let exact = scenario(&[time.in_step("sleep")], &["settle".to_owned()]);
        let printed = exact.threads[0].steps[0].text(&exact);
        let again = scenario(&[printed], &["settle".to_owned()]);
        assert_eq!(again.threads[0].steps, [Step::Sleep(time.0, time.0)]);
    }
    check(property as fn(_));
}
