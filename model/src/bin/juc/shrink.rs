//! What to take out of a scenario that is too large to search.

use indicatif::HumanCount;
use juc::Limit;
use juc_model::scenario::{Clock, PoolKind};
use juc_model::{Cutoff, Scenario};

/// About the largest scenario that is searched in seconds.
const TASKS: usize = 3;
const THREADS: usize = 3;
const WORKERS: usize = 2;
const CAPACITY: usize = 2;

/// How many tasks `[threads]` hands in.
pub fn tasks(scenario: &Scenario) -> usize {
    scenario.tasks.iter().map(|task| task.planned).sum()
}

/// Whether a search that ended so might have finished a smaller scenario.
pub fn helps(cutoff: Cutoff) -> bool {
    matches!(
        cutoff,
        Cutoff::Time(_) | Cutoff::Memory(_) | Cutoff::TooManyObjects | Cutoff::Tasks(_)
    )
}

/// What makes `scenario` large, a line for each thing.
pub fn advice(scenario: &Scenario, cutoff: Cutoff) -> Vec<String> {
    if !helps(cutoff) && cutoff != Cutoff::Interrupted {
        return Vec::new();
    }
    let number = |number: usize| HumanCount(number as u64);
    let (tasks, threads, pool) = (tasks(scenario), scenario.threads.len(), &scenario.pool);
    let mut lines = Vec::new();
    if tasks > TASKS {
        let most = scenario.tasks.iter().max_by_key(|task| task.planned);
        let copies = most.filter(|task| task.planned > 1);
        let copies = copies.map(|it| format!(" (`{}` has {} copies)", it.name, number(it.planned)));
        lines.push(format!(
            "tasks: from {} to {TASKS}{}",
            number(tasks),
            copies.unwrap_or_default()
        ));
    }
    if threads > THREADS {
        lines.push(format!("threads: from {} to the {THREADS} that race", number(threads)));
    }
    if pool.core > WORKERS {
        lines.push(format!("core: from {} to 1 or {WORKERS}", number(pool.core)));
    }
    if pool.kind == PoolKind::Plain && pool.max > Limit::AtMost(WORKERS) {
        lines.push(format!("max: from {} to {WORKERS}", pool.max));
    }
    if let Limit::AtMost(capacity) = pool.queue.capacity()
        && capacity > CAPACITY
    {
        lines.push(format!(
            "capacity: from {} to 1 or {CAPACITY}, so that it fills",
            number(capacity)
        ));
    }
    if scenario.has_periodic_task() {
        lines.push("until: two or three periods".to_owned());
    }
    if scenario.clock != Some(Clock::Patient) {
        lines.push("clock: \"patient\", unless a timeout has to race with a step".to_owned());
    }
    match cutoff {
        Cutoff::Time(_) => lines.push("or raise --timeout".to_owned()),
        Cutoff::Memory(_) => lines.push("or raise --memory".to_owned()),
        _ => {}
    }
    lines
}
