//! The headline workloads, and the goal for each.

use crate::rust::pools::{Juc, JucForkJoin};
use crate::rust::{forks, memory, stages, tasks, timers};
use crate::workload::Rival::{BestCrate, Named};
use crate::workload::{Contender, Load, Rival, Unit, Workload, every_pool};

const JDK: Rival = Named("jdk");

pub fn all() -> Vec<Workload> {
    [queues(), timers(), stages(), forks(), memory()].into_iter().flatten().collect()
}

fn queues() -> Vec<Workload> {
    let (million, hand_offs) = (Load::of(1_000_000), Load { workers: 64, ..Load::of(20_000) });
    let from_four = Load { producers: 4, ..million };
    let bounded = vec![
        Contender::rust("juc", tasks::bounded, million),
        Contender::java("jdk", "caller-runs", "array", million),
        Contender::rust("threadfin", tasks::bounded_threadfin, million),
    ];
    let handoff = vec![
        Contender::rust("juc", tasks::handoff, hand_offs),
        Contender::java("jdk", "caller-runs", "cached", hand_offs),
    ];
    let execute = |id, load| Workload::timed(id, every_pool!(tasks::execute, "execute", load));
    let round_trip = every_pool!(tasks::round_trip, "round-trip", Load::of(5_000));
    let submit_all = every_pool!(tasks::submit_all, "submit-all", Load::of(200_000));
    vec![
        execute("execute-1", million).goal(JDK, 3.0).goal(BestCrate, 2.0),
        execute("execute-4", from_four).goal(JDK, 3.0).goal(BestCrate, 2.0),
        Workload::timed("bounded", bounded).goal(JDK, 1.5).goal(BestCrate, 2.0),
        Workload::timed("round-trip", round_trip).goal(JDK, 10.0).goal(BestCrate, 2.0),
        Workload::timed("submit-all", submit_all).goal(JDK, 1.5).goal(BestCrate, 2.0),
        Workload::timed("handoff", handoff).goal(JDK, 2.0),
    ]
}

fn timers() -> Vec<Workload> {
    let (cancelled, fired) = (Load::of(500_000), Load::of(200_000));
    let cancel = vec![
        Contender::rust("juc", timers::cancel::<juc::ScheduledThreadPoolExecutor>, cancelled),
        Contender::java("jdk", "timer-cancel", "scheduled", cancelled),
        Contender::java("jdk-keep-cancelled", "timer-cancel", "keep-cancelled", cancelled),
        Contender::rust("scheduled-thread-pool", timers::cancel::<timers::Crate>, cancelled),
    ];
    let fire = vec![
        Contender::rust("juc", timers::fire::<juc::ScheduledThreadPoolExecutor>, fired),
        Contender::java("jdk", "timer-fire", "scheduled", fired),
        Contender::rust("scheduled-thread-pool", timers::fire::<timers::Crate>, fired),
    ];
    vec![
        Workload::timed("timer-cancel", cancel).goal(JDK, 2.0).goal(BestCrate, 2.0),
        Workload::timed("timer-fire", fire).goal(JDK, 2.0).goal(BestCrate, 1.2),
    ]
}

fn stages() -> Vec<Workload> {
    let (chained, gathered) = (Load::of(1_000_000), Load::of(200_000));
    let chain = vec![
        Contender::rust("juc", stages::chain, chained),
        Contender::java("jdk", "chain", "fixed", chained),
    ];
    let all_of = vec![
        Contender::rust("juc", stages::all_of::<Juc>, gathered),
        Contender::rust("juc-fork-join", stages::all_of::<JucForkJoin>, gathered),
        Contender::java("jdk", "all-of", "fixed", gathered),
        Contender::java("jdk-fork-join", "all-of", "fork-join", gathered),
        Contender::rust("tokio", stages::all_of_tokio, gathered),
    ];
    vec![
        Workload::timed("chain", chain).goal(JDK, 1.0),
        Workload::timed("all-of", all_of).goal(JDK, 2.0).goal(BestCrate, 2.0),
    ]
}

fn forks() -> Vec<Workload> {
    let (forked, numbers) = (Load::of(forks::FORKS_OF_FIB), Load::of(10_000_000));
    let fib = vec![
        Contender::rust("juc", forks::fib_juc, forked),
        Contender::rust("juc-fork", forks::fib_juc_fork, forked),
        Contender::java("jdk", "fork-fib", "fork-join", forked),
        Contender::rust("rayon", forks::fib_rayon, forked),
        Contender::rust("chili", forks::fib_chili, forked),
    ];
    let sum = vec![
        Contender::rust("juc", forks::sum_juc, numbers),
        Contender::java("jdk", "fork-sum", "fork-join", numbers),
        Contender::rust("rayon", forks::sum_rayon, numbers),
        Contender::rust("chili", forks::sum_chili, numbers),
    ];
    vec![
        Workload::timed("fork-fib", fib).goal(JDK, 4.0).goal(Named("rayon"), 2.0),
        Workload::timed("fork-sum", sum).goal(JDK, 3.0).goal(Named("rayon"), 1.5),
    ]
}

fn memory() -> Vec<Workload> {
    let load = Load::of(1_000_000);
    let held = |id, ours: fn(Load) -> _| {
        let contenders =
            vec![Contender::rust("juc", ours, load), Contender::java("jdk", id, "fixed", load)];
        Workload { unit: Unit::Bytes, ..Workload::timed(id, contenders) }.goal(JDK, 1.0)
    };
    let workloads =
        [held("queued-bytes", memory::queued), held("submitted-bytes", memory::submitted)];
    workloads.into_iter().filter(|_| cfg!(target_os = "linux")).collect()
}
