//! The wide runs: inputs that nothing was tuned to, and what speed may cost elsewhere.

use crate::rust::admission::{self, Queue};
use crate::rust::pools::{Juc, JucForkJoin};
use crate::rust::{deep, responsiveness, stages, tasks};
use crate::workload::{Contender, Load, Workload, every_pool};
use juc::RejectionPolicy;
use std::time::Duration;

pub fn all() -> Vec<Workload> {
    [shapes(), queues(), sizes(), responsiveness()].into_iter().flatten().collect()
}

/// Both of ours, the JDK, and the crate that is fastest at `execute`.
macro_rules! main_pools {
    ($repetition:ident $(::<$words:literal>)?, $java:expr, $load:expr) => {
        vec![
            Contender::rust("juc", tasks::$repetition::<Juc $(, $words)?>, $load),
            Contender::rust("juc-fork-join", tasks::$repetition::<JucForkJoin $(, $words)?>, $load),
            Contender::java("jdk", $java, "fixed", $load),
            Contender::rust("rusty_pool", tasks::$repetition::<rusty_pool::ThreadPool $(, $words)?>, $load),
        ]
    };
}

fn shapes() -> Vec<Workload> {
    let load = Load::of(200_000);
    let workers = [1, 8, 200].map(|workers| {
        let load = Load { workers, ..load };
        Workload::timed(format!("workers/{workers}"), main_pools!(execute, "execute", load))
    });
    let captures = [
        Workload::timed("capture/0", main_pools!(capture::<0>, "capture-0", load)),
        Workload::timed("capture/64", main_pools!(capture::<8>, "capture-64", load)),
        Workload::timed("capture/1024", main_pools!(capture::<128>, "capture-1024", load)),
    ];
    let work = [1, 100].map(|micros| {
        let load = Load { work: Duration::from_micros(micros), ..Load::of(100_000 / micros) };
        Workload::timed(format!("work/{micros}us"), main_pools!(compute, "compute", load))
    });
    let lives = Load::of(100);
    let start_stop = vec![
        Contender::rust("juc", tasks::start_and_stop::<Juc>, lives),
        Contender::rust("juc-fork-join", tasks::start_and_stop::<JucForkJoin>, lives),
        Contender::java("jdk", "start-stop", "fixed", lives),
    ];
    let start_stop = [Workload::timed("start-stop", start_stop)];
    workers.into_iter().chain(captures).chain(work).chain(start_stop).collect()
}

fn queues() -> Vec<Workload> {
    let load = Load::of(100_000);
    let queues =
        [("linked", Queue::Linked), ("array", Queue::Array), ("synchronous", Queue::Synchronous)];
    let policies = [
        ("abort", RejectionPolicy::Abort),
        ("caller-runs", RejectionPolicy::CallerRuns),
        ("discard", RejectionPolicy::Discard),
        ("discard-oldest", RejectionPolicy::DiscardOldest),
    ];
    let mut workloads = Vec::new();
    for (queue_name, queue) in queues {
        for (policy_name, policy) in policies {
            let flood = move |load| admission::flood(load, queue, policy);
            let mut contenders = vec![Contender::rust("juc", flood, load)];
            // The JDK's stack overflows there.
            if (queue, policy) != (Queue::Synchronous, RejectionPolicy::DiscardOldest) {
                contenders.push(Contender::java(
                    "jdk",
                    &format!("flood-{policy_name}"),
                    queue_name,
                    load,
                ));
            }
            workloads
                .push(Workload::timed(format!("queue/{queue_name}/{policy_name}"), contenders));
        }
    }
    let by_priority = vec![
        Contender::rust("juc", admission::by_priority, load),
        Contender::java("jdk", "priority", "priority", load),
    ];
    workloads.push(Workload::timed("queue/priority", by_priority));
    workloads
}

/// Each at one size and at ten times it.
fn sizes() -> Vec<Workload> {
    let repetitions: [(_, fn(Load) -> _); _] = [
        ("invoke-all", tasks::invoke_all),
        ("completion-service", tasks::completion_service),
        ("timeouts", stages::timeouts),
        ("remove", deep::remove),
        ("purge", deep::purge),
        ("stats", deep::stats),
    ];
    let mut workloads = Vec::new();
    for (name, ours) in repetitions {
        for thousands in [10, 100] {
            let load = Load::of(thousands * 1000);
            let mut contenders = vec![
                Contender::rust("juc", ours, load),
                Contender::java("jdk", name, "fixed", load),
            ];
            if name == "purge" {
                contenders.push(Contender::rust("juc-fork-join", deep::cancel_in_fork_join, load));
            }
            workloads.push(Workload::timed(format!("{name}/{thousands}k"), contenders));
        }
    }
    workloads
}

fn responsiveness() -> Vec<Workload> {
    macro_rules! with_every_pool {
        ($id:literal, $repetition:ident, $tasks:literal) => {{
            let load = Load::of($tasks);
            let mut contenders = every_pool!(responsiveness::$repetition, $id, load);
            contenders.insert(
                1,
                Contender::rust("juc-fork-join", responsiveness::$repetition::<JucForkJoin>, load),
            );
            Workload::timed($id, contenders)
        }};
    }
    let mut workloads = vec![with_every_pool!("round-trip-p99", round_trip_tail, 5_000)];
    if cfg!(target_os = "linux") {
        workloads.push(with_every_pool!("trickle-cpu", trickle, 120));
        workloads.push(with_every_pool!("idle-cpu", idle, 120));
    }
    workloads
}
