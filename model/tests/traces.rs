//! State traces of the pool's main behaviours. A seed gives the same bytes on every machine.

mod common;

use common::scenario;
use juc::Semantics;
use juc_model::Simulation;
use juc_model::sim::{Replay, Seeded};
use juc_model::simulation::Ending;
use juc_model::trace::Detail;
use unicode_width::UnicodeWidthStr;

fn traced(text: &str, semantics: Semantics, detail: Detail) -> String {
    let scenario = scenario(text);
    let simulation = Simulation::new(&scenario, semantics).traced(detail, 500).keep_schedule();
    let run = simulation.run(&mut Seeded::new(1));
    assert_eq!((run.ending, &run.violations[..]), (Ending::Finished, &[][..]));
    assert_eq!(simulation.run(&mut Replay::new(&run.schedule)).trace, run.trace);
    let table = run.trace.to_string();
    assert!(table.lines().all(|line| line.width() <= 100), "{table}");
    format!("{table}\n{}; {}\n", run.state, run.outcome)
}

macro_rules! traces {
    ($($name:ident: $semantics:ident, $text:expr;)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ description => $text, omit_expression => true }, {
                insta::assert_snapshot!(traced(&$text, Semantics::$semantics, Detail::Folded));
            });
        }
    )*};
}

/// One task runs and one waits when a third comes, and a fourth comes after shutdown.
fn saturated(policy: &str) -> String {
    format!(
        "pool = {{ core = 1, capacity = 1, reject = '{policy}' }}
         threads.client = ['execute A', 'execute B', 'settle', 'execute C', 'shutdown', 'execute D', 'open gate']
         tasks.A = ['wait gate']"
    )
}

traces! {
    admission_ladder: Juc,
        "pool = { core = 2, max = 3, capacity = 2 }
         threads.client = ['execute T x6 every 1ms', 'shutdown-now']
         tasks.T = ['wait gate']";
    running_to_shutdown_to_tidying: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'execute B', 'settle', 'shutdown', 'await-termination']
         tasks.A = ['sleep 10ms']";
    running_to_stop_to_tidying: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'execute B', 'settle', 'shutdown-now', 'await-termination']
         tasks.A = ['sleep 10ms']";
    shutdown_to_stop: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'shutdown', 'await-termination 1s', 'shutdown-now', 'await-termination']
         tasks.A = ['sleep 1h']";
    tidying_to_terminated_on_the_caller: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['shutdown']
         hooks.terminated = ['expect state is tidying', 'work 5ms']";
    abort: Juc, saturated("abort");
    caller_runs: Juc, saturated("caller-runs");
    caller_runs_in_the_jdk: Jdk, saturated("caller-runs");
    discard: Juc, saturated("discard");
    discard_oldest: Juc, saturated("discard-oldest");
    hand_off: Juc,
        "pool = { core = 0, max = 2, queue = 'handoff' }
         threads.client = ['execute A', 'execute B', 'sleep 1s', 'execute C']
         tasks.A = ['work 10ms']";
    keep_alive: Juc,
        "pool = { core = 1, max = 2, capacity = 1, keep-alive = '30s' }
         threads.client = ['execute T x3', 'sleep 1min', 'set-core-timeout on']
         tasks.T = ['work 1s']";
    resize_up_and_down: Juc,
        "pool = { core = 1, capacity = 4 }
         threads.client = ['execute T x3', 'set-core 3', 'resize 3 3', 'sleep 2s', 'resize 1 1']
         tasks.T = ['work 1s']";
    a_panic_replaces_the_worker: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'execute B', 'sleep 1s', 'shutdown']
         tasks.A = ['work 1ms', 'panic']";
    a_thread_fails_to_start: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['fail-next-spawn', 'execute A', 'execute B', 'execute C', 'fail-next-spawn', 'open gate']
         tasks.B = ['wait gate', 'panic']";
    a_queued_task_is_removed: Juc,
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'execute B', 'remove B', 'remove B', 'open gate']
         tasks.A = ['wait gate']";
    wide_names_line_up: Juc,
        "pool = { core = 1, capacity = 1 }
         threads = { '客户' = ['execute 订单', 'execute 账单'], '管理员' = ['sleep 1s', 'shutdown'] }";
}

#[test]
fn full_detail_shows_every_read_and_write() {
    let text =
        "pool = { core = 1, capacity = 1 }\nthreads.client = ['execute A', 'settle', 'shutdown']";
    insta::assert_snapshot!(traced(text, Semantics::Jdk, Detail::Full));
}

#[test]
fn many_threads_are_named_row_by_row() {
    let text = "pool = { core = 12, capacity = 1 }\nthreads.client = ['execute T x12']";
    assert!(traced(text, Semantics::Juc, Detail::Folded).starts_with("   #  thread"));
}
