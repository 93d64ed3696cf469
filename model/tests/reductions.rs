//! No reduction may change what a search finds.

mod common;

use common::{scenario, scenario_path, violated};
use juc::Semantics;
use juc_model::generate::{Dice, racing, racing_with_futures, racing_with_timers};
use juc_model::properties::{Outcome, Property};
use juc_model::search::{Coverage, Extent, Finding, Reduction, Report};
use juc_model::sim::Seeded;
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Scenario, Search, Simulation};
use std::collections::BTreeSet;

fn search(scenario: &Scenario, semantics: Semantics, off: &[Reduction]) -> Report {
    let search = Search::new(scenario, semantics).extent(Extent::AllViolations);
    let report = off.iter().fold(search, |search, &reduction| search.without(reduction)).run();
    assert_eq!(report.coverage, Coverage::Complete, "without {off:?}\n{}", scenario.text);
    report
}

fn search_if_small(scenario: &Scenario, semantics: Semantics) -> Option<Report> {
    let search = Search::new(scenario, semantics).extent(Extent::AllViolations);
    Some(search.most_states(20_000).run()).filter(|report| report.coverage == Coverage::Complete)
}

fn results(report: &Report, scenario: &Scenario) -> (BTreeSet<Outcome>, Vec<String>) {
    (report.outcomes.clone(), violated(report, scenario))
}

/// Returns how many states the search without `off` saw.
fn assert_same(
    scenario: &Scenario,
    semantics: Semantics,
    reduced: &Report,
    off: &[Reduction],
) -> u64 {
    let unreduced = search(scenario, semantics, off);
    let (with, without) = (results(reduced, scenario), results(&unreduced, scenario));
    assert_eq!(with, without, "{semantics} without {off:?}\n{}", scenario.text);
    unreduced.states
}

/// One in three has futures, and one in seven of the rest has timers.
fn generated(dice: &mut impl Dice, seed: u64) -> String {
    match (seed % 3, seed % 7) {
        (0, _) => racing_with_futures(dice, 3),
        (_, 0) => racing_with_timers(dice, 3),
        _ => racing(dice, 3),
    }
}

/// Checks that are as likely to fail as to hold, and that read figures and events between steps.
fn checks(dice: &mut impl Dice) -> String {
    let atoms = [
        "workers == 1",
        "workers == 0",
        "pool-size == 2",
        "pool-size == 0",
        "queued == 1",
        "queued == 0",
        "active == 1",
        "active == 0",
        "completed == 1",
        "largest == 1",
        "core == 1",
        "state is shutdown",
        "state is stop",
        "state is tidying",
        "T1 is running",
        "T1 is pending",
        "T1 is ran",
        "rejected == 1",
        "now >= 10ms",
    ];
    let mut list = |length: usize| -> Vec<String> {
        (0..length).map(|_| format!("{} and {}", dice.pick(&atoms), dice.pick(&atoms))).collect()
    };
    format!("\n[check]\nsometimes = {:?}\nfinally = {:?}\n", list(4), list(1))
}

/// Returns whether the diagrams decided it, and did not give way to another pass.
fn assert_same_by_diagrams(scenario: &Scenario, semantics: Semantics, single: &Report) -> bool {
    let by_sets = || Search::new(scenario, semantics).diagrams_after(0);
    let (all, first) = (by_sets().extent(Extent::AllViolations).run(), by_sets().run());
    let facts = |report: &Report| (results(report, scenario), report.has_cycles, report.coverage);
    assert_eq!(facts(&all), facts(single), "{semantics}\n{}", scenario.text);
    assert_eq!(first.verdict(), single.verdict(), "{semantics}\n{}", scenario.text);
    first.findings.iter().take(1).for_each(|it| assert_replays(scenario, semantics, &first, it));
    // They need no 64-bit fingerprints.
    first.collision_chance() < 1e-25
}

fn assert_replays(scenario: &Scenario, semantics: Semantics, report: &Report, finding: &Finding) {
    let Finding { violation, witness: Some(witness) } = finding else {
        return assert!(matches!(finding.violation.property, Property::Sometimes(_)));
    };
    let (_, run) = SavedTrace::of_witness(
        scenario,
        semantics,
        report.clock,
        violation,
        witness,
        Detail::Folded,
    );
    assert_eq!(run.violations[0].property, violation.property, "{}", scenario.text);
}

/// Compares with each reduction off on `wanted` generated scenarios that are small enough for that.
fn compare_generated(first_seed: u64, wanted: u64) {
    // Each with the most states that the reduced search may have had.
    let trials = [
        (Reduction::Fusion, 5_000),
        (Reduction::SleepSets, 20_000),
        (Reduction::Symmetry, 20_000),
        (Reduction::Collection, 20_000),
        (Reduction::Omission, 20_000),
        (Reduction::Diagrams, 20_000),
        (Reduction::Memoisation, 600),
        (Reduction::Forgetting, 600),
    ];
    let mut compared = [0; 8];
    for seed in first_seed..first_seed + 6 * wanted {
        let mut dice = Seeded::new(seed);
        let mut text = generated(&mut dice, seed);
        if seed % 2 == 0 {
            text += &checks(&mut dice);
        }
        let (scenario, semantics) = (scenario(&text), Semantics::ALL[(seed / 2 % 2) as usize]);
        let Some(reduced) = search_if_small(&scenario, semantics) else { continue };
        for (&(off, most_states), compared) in trials.iter().zip(&mut compared) {
            *compared += match off {
                _ if reduced.states > most_states || *compared == wanted => 0,
                // These keep a run that goes round a cycle from ever repeating a state.
                Reduction::Collection | Reduction::Omission | Reduction::Forgetting
                    if reduced.has_cycles =>
                {
                    0
                }
                Reduction::Diagrams => {
                    assert_same_by_diagrams(&scenario, semantics, &reduced).into()
                }
                _ => assert_same(&scenario, semantics, &reduced, &[off]).min(1),
            };
        }
        if compared == [wanted; 8] {
            return println!("compared each on {wanted} of {} scenarios", seed + 1 - first_seed);
        }
    }
    panic!("too few were compared: {compared:?}");
}

#[test]
fn each_reduction_changes_nothing_on_generated_scenarios() {
    compare_generated(0, 50);
}

#[test]
#[ignore = "takes minutes"]
fn each_reduction_changes_nothing_on_many_generated_scenarios() {
    compare_generated(1_000, 1_000);
}

/// A scenario's queue is one lock unless it asks for the inbox, so that is a reduction too.
fn compare_inboxes(first_seed: u64, wanted: usize) {
    let is_compared = |&seed: &u64| {
        let mut dice = Seeded::new(seed);
        let mut text = generated(&mut dice, seed);
        if seed % 2 == 0 {
            text += &checks(&mut dice);
        }
        let text_with_inbox = text.replacen("[pool]\n", "[pool]\ninbox = true\n", 1);
        let Ok(with_inbox) = Scenario::parse("test.toml", &text_with_inbox) else { return false };
        let (plain, semantics) = (scenario(&text), Semantics::ALL[(seed / 2 % 2) as usize]);
        let Some(reduced) = search_if_small(&plain, semantics) else { return false };
        assert!(with_inbox.pool.inbox);
        assert_same(&with_inbox, semantics, &reduced, &[]);
        true
    };
    assert_eq!((first_seed..).filter(is_compared).take(wanted).count(), wanted);
}

#[test]
fn the_inbox_changes_nothing_on_generated_scenarios() {
    compare_inboxes(0, 100);
}

#[test]
#[ignore = "takes minutes"]
fn the_inbox_changes_nothing_on_many_generated_scenarios() {
    compare_inboxes(1_000, 1_000);
}

/// Among these are spins, endless retries and strands, which only some schedules show.
#[test]
fn diagrams_find_each_defect_of_the_jdk_and_verify_its_repair() {
    let mut decided = 0;
    for file in std::fs::read_dir(scenario_path("repairs")).unwrap() {
        let scenario = Scenario::load(&file.unwrap().path()).unwrap();
        for &semantics in &scenario.semantics {
            let Some(single) = search_if_small(&scenario, semantics) else { continue };
            decided += u32::from(assert_same_by_diagrams(&scenario, semantics, &single));
        }
    }
    assert!(decided >= 20, "{decided}");
}

#[test]
fn diagrams_do_not_hide_a_cycle() {
    let spin = Scenario::load(&scenario_path("repairs/last-worker-spins.toml")).unwrap();
    let report = Search::new(&spin, Semantics::Jdk).diagrams_after(0).run();
    assert!(report.has_cycles && violated(&report, &spin).contains(&"no-livelock".to_owned()));
}

#[test]
fn diagrams_and_single_states_agree_on_the_ladder() {
    for file in ["ladder-2.toml", "ladder-4.toml"] {
        let scenario = Scenario::load(&scenario_path(file)).unwrap();
        let single = search(&scenario, Semantics::Juc, &[Reduction::Diagrams]);
        assert!(assert_same_by_diagrams(&scenario, Semantics::Juc, &single));
    }
}

#[test]
fn each_reduction_saves_states_and_changes_nothing_on_the_first_rung() {
    use Reduction::{Collection, Forgetting, Fusion, Memoisation, Omission};
    let scenario = Scenario::load(&scenario_path("ladder-1.toml")).unwrap();
    for semantics in Semantics::ALL {
        let reduced = search(&scenario, semantics, &[]);
        for off in [Forgetting, Fusion, Collection, Omission] {
            assert!(assert_same(&scenario, semantics, &reduced, &[off]) > reduced.states, "{off}");
        }
        assert!(search(&scenario, semantics, &[Memoisation]).executions > reduced.executions);
        assert_same(&scenario, semantics, &reduced, &[Forgetting, Fusion, Collection, Omission]);
    }
}

/// Without state caching the search walks every interleaving one by one, so these are tiny.
#[test]
fn with_every_reduction_off_tiny_races_have_the_same_outcomes() {
    let pool = "pool = { core = 1, capacity = 1 }";
    let removal = "client = ['execute A', 'settle', 'execute B', 'remove B']";
    let sizes = "up = ['set-core 3'], down = ['set-max 2']";
    let cases = [
        (
            format!(
                "{pool}\nthreads = {{ {removal} }}\ntasks.A = ['wait gate']\ncheck.skip = ['no-deadlock']"
            ),
            Reduction::ALL,
        ),
        (
            format!("pool = {{ core = 1, max = 4, capacity = 1 }}\nthreads = {{ {sizes} }}"),
            Reduction::ALL,
        ),
        (
            format!("{pool}\nthreads.client = ['execute A', 'shutdown-now']"),
            &[Reduction::StateCaching],
        ),
    ];
    for (text, off) in cases {
        let scenario = scenario(&text);
        for semantics in Semantics::ALL {
            let reduced = search(&scenario, semantics, &[]);
            assert!(assert_same(&scenario, semantics, &reduced, off) > reduced.states);
        }
    }
}

#[test]
fn the_back_out_race_is_found_without_fusion_too() {
    let scenario = scenario(
        "pool = { core = 1, capacity = 1 }
         threads = { first = ['execute A'], second = ['execute B'], closer = ['shutdown'] }",
    );
    for semantics in Semantics::ALL {
        let reduced = search(&scenario, semantics, &[]);
        assert_eq!(reduced.findings.is_empty(), semantics == Semantics::Juc);
        assert_same(&scenario, semantics, &reduced, &[Reduction::Fusion, Reduction::Collection]);
    }
}

/// Large enough for more threads to join in.
#[test]
fn no_result_depends_on_the_number_of_threads() {
    for (file, semantics) in [("ladder-3.toml", Semantics::Juc), ("ladder-5.toml", Semantics::Jdk)]
    {
        let scenario = Scenario::load(&scenario_path(file)).unwrap();
        let [one, three] = [1, 3].map(|threads| {
            let report =
                Search::new(&scenario, semantics).threads(threads.try_into().unwrap()).run();
            let witnesses: Vec<_> = report.findings.iter().map(|it| it.witness.clone()).collect();
            (report.verdict(), results(&report, &scenario), witnesses)
        });
        assert_eq!(one, three, "{file}");
    }
}

/// A run that is being traced stops at every step, and one that is not passes over lone reads.
#[test]
fn a_seed_gives_the_same_run_with_and_without_a_trace() {
    for seed in 0..300 {
        let mut dice = Seeded::new(seed);
        let text = generated(&mut dice, seed) + &checks(&mut dice);
        let scenario = scenario(&text);
        let plain = Simulation::new(&scenario, Semantics::Juc).keep_schedule();
        let [quick, traced] = [plain.clone(), plain.traced(Detail::Folded, usize::MAX)].map(|it| {
            let run = it.run(&mut Seeded::new(seed));
            (run.schedule, run.steps, run.outcome, run.now, run.violations.len())
        });
        assert_eq!(quick, traced, "{text}");
    }
}

/// The simulator has no reductions at all, so it is a second opinion on everything.
#[test]
fn the_simulator_and_the_search_confirm_each_other() {
    let mut confirmed = 0;
    for seed in 0..200 {
        let mut dice = Seeded::new(seed);
        let text = format!("clock = 'racing'\n{}", generated(&mut dice, seed));
        let (scenario, semantics) = (scenario(&text), Semantics::ALL[(seed % 2) as usize]);
        let Some(report) = search_if_small(&scenario, semantics) else { continue };
        confirmed += 1;
        assert!(
            semantics == Semantics::Jdk || report.findings.is_empty(),
            "{:?}\n{text}",
            report.findings
        );
        for finding in &report.findings {
            assert_replays(&scenario, semantics, &report, finding);
        }
        for _ in 0..if report.has_cycles { 0 } else { 30 } {
            let run = Simulation::new(&scenario, semantics).run(&mut dice);
            assert!(report.outcomes.contains(&run.outcome), "{}\n{text}", run.outcome);
            for violation in run.violations {
                let found = |finding: &Finding| finding.violation.property == violation.property;
                assert!(report.findings.iter().any(found), "{violation:?}\n{text}");
            }
        }
    }
    assert!(confirmed > 100, "{confirmed}");
}
