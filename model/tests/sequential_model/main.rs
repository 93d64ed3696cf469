//! Sequences of calls on the simulator, against a sequential model of admission and lifecycle.

mod reference;
mod script;

use juc::Semantics;
use juc_model::scenario::Policy;
use juc_model::sim::Seeded;
use juc_model::simulation::Ending;
use juc_model::{Scenario, Simulation};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use reference::{End, Settings};
use script::Call;

#[derive(Clone, Debug)]
struct Case {
    settings: Settings,
    queue: &'static str,
    calls: Vec<Call>,
    schedule: u64,
}

fn calls() -> impl Strategy<Value = Vec<Call>> {
    let call = prop_oneof![
        20 => Just(Call::Execute(End::Returns)),
        6 => Just(Call::Execute(End::Panics)),
        14 => any::<prop::sample::Index>().prop_map(Call::Finish),
        4 => any::<prop::sample::Index>().prop_map(Call::Remove),
        2 => Just(Call::Shutdown),
        1 => Just(Call::ShutdownNow),
        2 => Just(Call::Prestart),
        3 => (0..4_usize).prop_map(Call::SetCore),
        3 => (0..5_usize).prop_map(Call::SetMax),
        3 => (0..4_usize, 0..5_usize).prop_map(|(core, max)| Call::Resize(core, max)),
        2 => any::<bool>().prop_map(Call::SetCoreTimeout),
        4 => Just(Call::OutlastKeepAlive),
    ];
    prop::collection::vec(call, 0..24)
}

prop_compose! {
    fn cases(semantics: Semantics)(
        core in 0..3_usize,
        spare in 0..3_usize,
        capacity in 0..4_usize,
        core_timeout: bool,
        policy in select(&[Policy::Abort, Policy::CallerRuns, Policy::Discard, Policy::DiscardOldest]),
        queue in select(&["linked", "array"]),
        calls in calls(),
        schedule: u64,
    ) -> Case {
        let max = (core + spare).max(1);
        let settings = Settings { core, max, capacity, core_timeout, policy, semantics };
        Case { settings, queue, calls, schedule }
    }
}

/// Compares the pool with a reference that has the settings which `tell` makes of the pool's.
/// Returns the least case in which they differ, and how.
fn least_difference(
    semantics: Semantics,
    tell: fn(Settings) -> Settings,
) -> Option<(Case, String)> {
    let config = ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let result = TestRunner::new(config).run(&cases(semantics), |case| {
        let text = script::pool(&case.settings, case.queue)
            + &script::client(tell(case.settings), &case.calls);
        let scenario = Scenario::parse("sequence.toml", &text).unwrap();
        let run = Simulation::new(&scenario, semantics).run(&mut Seeded::new(case.schedule));
        let broken = run.violations.first().map(|found| found.property.name(&scenario));
        prop_assert!(broken.is_none(), "{}\n{text}", broken.unwrap());
        prop_assert_eq!(run.ending, Ending::Finished);
        Ok(())
    });
    result.err().map(|error| match error {
        TestError::Fail(how, case) => (case, how.to_string()),
        TestError::Abort(why) => panic!("{why}"),
    })
}

#[test]
fn the_pool_agrees_with_the_reference() {
    for semantics in Semantics::ALL {
        if let Some((case, how)) = least_difference(semantics, |settings| settings) {
            panic!("{case:?}\n{how}");
        }
    }
}

#[test]
fn a_reference_with_the_other_semantics_is_told_apart_in_two_calls() {
    let as_jdk = |settings| Settings { semantics: Semantics::Jdk, ..settings };
    let (case, how) = least_difference(Semantics::Juc, as_jdk).expect("the repairs can be seen");
    assert!(how.starts_with("expect: ") && case.calls.len() <= 2, "{case:?}\n{how}");
}

#[test]
fn a_reference_with_one_more_place_in_its_queue_is_told_apart() {
    let roomier = |settings: Settings| Settings { capacity: settings.capacity + 1, ..settings };
    let (case, how) = least_difference(Semantics::Juc, roomier).expect("capacity can be seen");
    assert!(how.starts_with("expect: "), "{how}");
    assert!(case.calls.iter().all(|call| matches!(call, Call::Execute(_))), "{case:?}");
}
