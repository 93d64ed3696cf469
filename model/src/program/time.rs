//! The virtual clock of a [`Program`](crate::Program). No wait on it takes real time.

use crate::Sim;
use crate::harness::Instrumented;
use crate::sim::checked_call;
use juc::runtime::Runtime;
use juc::thread::Thread;
use std::time::Duration;

/// The time since the run began.
#[track_caller]
pub fn now() -> Duration {
    checked_call("now", Sim::now)
}

/// Lets `duration` pass, and then [runs until idle](run_until_idle). On a patient clock, all that
/// falls due meanwhile happens at its own time, and the clock ends up exactly `duration` later.
///
/// ```
/// use juc_model::{Program, time};
/// use std::time::Duration;
///
/// Program::new("a day", || {
///     time::advance(Duration::from_secs(86_400));
///     assert_eq!(time::now().as_secs(), 86_400);
/// })
/// .simulate(0);
/// ```
#[track_caller]
pub fn advance(duration: Duration) {
    checked_call("advance", || {
        Thread::<Sim>::sleep_uninterruptibly(duration);
        Sim::settle();
    });
}

/// Waits until no other thread can move without time passing.
#[track_caller]
pub fn run_until_idle() {
    checked_call("run_until_idle", Sim::settle);
}
