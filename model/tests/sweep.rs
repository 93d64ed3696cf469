//! The sweep's list of branches is that of the code.

mod common;

use common::{scenario, scenario_path};
use juc::Semantics;
use juc_model::search::{Branch, Extent};
use juc_model::{Scenario, Search, sweep};
use std::collections::BTreeSet;
use std::fs;

/// The pool's functions, as SPEC.md maps them to the JDK's, and those of its repairs.
const FUNCTIONS: &str = "execute reject remove add_worker add_worker_failed run_worker get_task
    process_worker_exit shutdown shutdown_now advance_run_state try_terminate interrupt_workers
    interrupt_idle_workers drain_queue await_termination resize set_core_pool_size
    set_maximum_pool_size set_keep_alive_time allow_core_thread_time_out prestart_core_thread
    prestart_all_core_threads rescue_queue carry_on";

/// For the branches that none of the scenario files takes.
const MORE: [&str; 8] = [
    "pool = { core = 2, capacity = 1 }
     threads.client = ['prestart', 'prestart all', 'prestart', 'shutdown', 'shutdown', 'shutdown-now']",
    "pool = { core = 1, capacity = 2 }
     tasks.A = ['wait gate']
     threads.client = ['execute A', 'execute B', 'resize 3 3', 'resize 3 4', 'open gate']
     threads.closer = ['shutdown']",
    "pool = { core = 1, capacity = 2 }
     tasks.A = ['wait gate']
     threads.client = ['execute A', 'execute B', 'execute C', 'settle', 'fail-next-spawn', 'resize 3 3', 'open gate']",
    "pool = { core = 2, max = 2, capacity = 1 }
     threads.client = ['prestart all', 'settle', 'set-core 1', 'set-max 1', 'resize 2 1', 'set-max 3']",
    "pool = { core = 1, capacity = 1 }
     threads.client = ['set-keep-alive 1s', 'set-keep-alive 2s', 'set-core-timeout on', 'set-core-timeout on', 'set-core-timeout off']",
    "pool = { core = 1, capacity = 1 }
     threads.client = ['fail-next-spawn', 'prestart', 'fail-next-spawn', 'prestart all', 'await-termination 1s']",
    "pool = { core = 1, capacity = 1 }
     tasks.A = ['panic']
     threads = { client = ['execute A', 'fail-next-spawn', 'execute B'], closer = ['shutdown-now'] }",
    "pool = { core = 0, max = 2, capacity = 2 }
     threads = { client = ['execute A', 'execute B'], closer = ['shutdown'] }",
];

fn taken_in(scenario: &Scenario) -> BTreeSet<Branch> {
    let search = Search::new(scenario, Semantics::Juc).extent(Extent::AllViolations);
    search.noting_branches().run().branches
}

#[test]
fn the_listed_branches_are_those_that_the_picked_scenarios_take() {
    let files = ["races", "repairs"].map(|folder| fs::read_dir(scenario_path(folder)).unwrap());
    let files =
        files.into_iter().flatten().map(|file| Scenario::load(&file.unwrap().path()).unwrap());
    let is_plain = |scenario: &Scenario| !scenario.text.contains("scheduled");
    let scenarios = files.filter(is_plain).chain(MORE.map(scenario));
    let mut taken: BTreeSet<_> = scenarios.flat_map(|scenario| taken_in(&scenario)).collect();
    taken.retain(|branch| FUNCTIONS.split_whitespace().any(|name| name == branch.function));
    // These are the scenario's own.
    let is_foreign = |action: &str| matches!(action, "lock spawn_faults" | "lock finished");
    let ends_user_code = |action: &str| matches!(action, "user code" | "script" | "run" | "set");
    taken.retain(|it| !is_foreign(&it.from) && !is_foreign(&it.to) && !ends_user_code(&it.from));
    let has_other_way = |branch: &&Branch| {
        let is_alike =
            |other: &Branch| (&other.function, &other.from) == (&branch.function, &branch.from);
        taken.iter().any(|other| is_alike(other) && other.to != branch.to)
    };
    let lines = |branches: Vec<&Branch>| -> String {
        branches.iter().map(|it| format!("{it}\n")).collect()
    };
    let taken = lines(taken.iter().filter(has_other_way).collect());
    assert!(taken == lines(sweep::branches().iter().collect()), "branches.txt should be:\n{taken}");
}
