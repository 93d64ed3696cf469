//! The `[pool]` table.

use super::document::{self, Entry};
use super::limits;
use super::mistake::{Mistake, Parsed};
use super::vocabulary::{self, Kind};
use crate::scenario::{Policy, PoolKind, PoolSettings, QueueKind, TimerPolicy};
use juc::{ConfigError, Limit, Semantics, ThreadPoolExecutor};
use std::time::Duration;

const KEYS: [&str; 12] = [
    "kind",
    "core",
    "max",
    "queue",
    "capacity",
    "inbox",
    "keep-alive",
    "core-timeout",
    "reject",
    TimerPolicy::DelayedAfterShutdown.name(),
    TimerPolicy::PeriodicAfterShutdown.name(),
    TimerPolicy::RemoveOnCancel.name(),
];

const KINDS: [(&str, PoolKind); 2] =
    [("plain", PoolKind::Plain), ("scheduled", PoolKind::Scheduled([None; 3]))];

const POLICIES: [(&str, Policy); 4] = [
    ("abort", Policy::Abort),
    ("caller-runs", Policy::CallerRuns),
    ("discard", Policy::Discard),
    ("discard-oldest", Policy::DiscardOldest),
];

#[derive(Clone, Copy)]
enum Queue {
    Growing(fn(Limit) -> QueueKind),
    Array,
    Handoff(QueueKind),
}

const LINKED: Queue = Queue::Growing(QueueKind::Linked);

const QUEUES: [(&str, Queue); 6] = [
    ("linked", LINKED),
    ("array", Queue::Array),
    ("handoff", Queue::Handoff(QueueKind::Handoff)),
    ("fair-handoff", Queue::Handoff(QueueKind::FairHandoff)),
    ("priority", Queue::Growing(QueueKind::Priority)),
    ("delay", Queue::Growing(QueueKind::Delay)),
];

pub fn settings(table: Entry, semantics: &[Semantics]) -> Parsed<PoolSettings> {
    let [kind, core, max, queue, capacity, inbox, keep_alive, core_timeout, reject, policies @ ..] =
        document::fields(document::entries_of(Some(table))?, KEYS)?;
    let kind = pool_kind(kind, [max, queue, capacity], policies)?;
    let core =
        core.ok_or_else(|| table.key.mistake("[pool] needs `core`").help("add `core = 1`"))?;
    let core_size = core.number()?;
    let (default_max, queue, default_keep_alive) = match kind {
        PoolKind::Plain => {
            (Limit::AtMost(core_size), queue_kind(table, queue, capacity)?, Duration::from_secs(60))
        }
        PoolKind::Scheduled(_) => {
            (Limit::Unbounded, QueueKind::Delay(Limit::Unbounded), Duration::from_millis(10))
        }
    };
    let settings = PoolSettings {
        kind,
        core: core_size,
        max: max.map_or(Ok(default_max), Entry::limit)?,
        queue,
        inbox: inbox.map_or(Ok(false), |inbox| has_inbox(inbox, queue))?,
        keep_alive: keep_alive.map_or(Ok(default_keep_alive), Entry::duration)?,
        core_timeout: core_timeout.map_or(Ok(false), Entry::switch)?,
        reject: reject.map_or(Ok(Policy::Abort), |reject| {
            vocabulary::choose(reject.string()?, Kind::Policy, POLICIES)
        })?,
    };
    match semantics.iter().find_map(|&semantics| refusal(&settings, semantics)) {
        Some(refusal) => Err(blame(refusal, core_size, core, max, keep_alive)),
        None => Ok(settings),
    }
}

/// `bounds` are the keys that only a plain pool has, and `policies` those that it lacks.
fn pool_kind(
    kind: Option<Entry>,
    bounds: [Option<Entry>; 3],
    policies: [Option<Entry>; 3],
) -> Parsed<PoolKind> {
    let kind = kind.map_or(Ok(PoolKind::Plain), |kind| {
        vocabulary::choose(kind.string()?, Kind::Executor, KINDS)
    })?;
    if kind == PoolKind::Plain {
        return policies.into_iter().flatten().next().map_or(Ok(kind), |Entry { key, .. }| {
            Err(key
                .mistake(format!("only a scheduled pool has {key}"))
                .help("add `kind = \"scheduled\"`"))
        });
    }
    if let Some(Entry { key, .. }) = bounds.into_iter().flatten().next() {
        let help = "it has its core size of workers, and an unbounded delay queue";
        return Err(key.mistake(format!("a scheduled pool takes no {key}")).help(help));
    }
    let [delayed, periodic, remove] = policies.map(|policy| policy.map(Entry::switch).transpose());
    Ok(PoolKind::Scheduled([delayed?, periodic?, remove?]))
}

fn queue_kind(table: Entry, queue: Option<Entry>, capacity: Option<Entry>) -> Parsed<QueueKind> {
    let queue = queue
        .map_or(Ok(LINKED), |queue| vocabulary::choose(queue.string()?, Kind::Queue, QUEUES))?;
    let capacity = match (queue, capacity) {
        (Queue::Handoff(kind), None) => return Ok(kind),
        (Queue::Handoff(_), Some(capacity)) => {
            let message = "a handoff queue holds no tasks, so it takes no `capacity`";
            return Err(capacity.key.mistake(message));
        }
        (_, None) => {
            let help = "give the most tasks that may wait in the queue, such as `capacity = 8`";
            return Err(table.key.mistake("[pool] needs `capacity`").help(help));
        }
        (_, Some(capacity)) => capacity,
    };
    let use_linked =
        |message: &str| Err(capacity.mistake(message).help("use `queue = \"linked\"`"));
    match (queue, capacity.limit()?) {
        (_, Limit::AtMost(0)) => Err(capacity
            .mistake("`capacity` must be at least 1")
            .help("for a queue that holds nothing, use `queue = \"handoff\"`")),
        (Queue::Array, Limit::Unbounded) => use_linked("an array queue cannot be unbounded"),
        (Queue::Array, Limit::AtMost(slots)) if slots > limits::ARRAY_CAPACITY => {
            use_linked(&format!("an array queue may hold at most {} tasks", limits::ARRAY_CAPACITY))
        }
        (Queue::Array, Limit::AtMost(slots)) => Ok(QueueKind::Array(slots)),
        (Queue::Growing(kind), limit) => Ok(kind(limit)),
        (Queue::Handoff(kind), _) => Ok(kind),
    }
}

fn has_inbox(inbox: Entry, queue: QueueKind) -> Parsed<bool> {
    match queue {
        QueueKind::Linked(_) | QueueKind::Array(_) => inbox.switch(),
        _ => Err(inbox.key.mistake("only a linked or an array queue has an `inbox`")),
    }
}

/// Asks the real builder, so that its rules are written once. The pool starts no thread.
fn refusal(settings: &PoolSettings, semantics: Semantics) -> Option<ConfigError> {
    ThreadPoolExecutor::builder()
        .semantics(semantics)
        .core_pool_size(settings.core)
        .maximum_pool_size(settings.max)
        .keep_alive_time(settings.keep_alive)
        .allow_core_thread_time_out(settings.core_timeout)
        .build()
        .err()
}

fn blame(
    refusal: ConfigError,
    core_size: usize,
    core: Entry,
    max: Option<Entry>,
    keep_alive: Option<Entry>,
) -> Mistake {
    let culprit = match refusal {
        ConfigError::ZeroMaximum if max.is_none() => {
            let message = "`core = 0` needs a `max`, which defaults to `core` and cannot be 0";
            return core.mistake(message).help("add `max = 1`");
        }
        ConfigError::TooLarge(size) if size == core_size => Some(core),
        ConfigError::ZeroKeepAlive => keep_alive,
        _ => max,
    };
    culprit.unwrap_or(core).mistake(refusal.to_string())
}
