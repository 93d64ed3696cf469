//! The algebra of the control word and of times, on seeded random values.

#![allow(clippy::disallowed_methods, reason = "these tests are users of real threads")]

use juc::pool::Ctl;
use juc::runtime::Word;
use juc::sync::CountDownLatch;
use juc::thread::{self, Interrupted};
use juc::{ConfigError, RunState, ThreadPoolExecutor};
use quickcheck::{Arbitrary, Gen, QuickCheck, TestResult, Testable};
use std::time::Duration;

/// For a property that starts a thread.
const FEW: u64 = 60;
const MANY: u64 = 10_000;

fn check(cases: u64, property: impl Testable) {
    let seeded = QuickCheck::new().rng(Gen::from_size_and_seed(100, 1));
    seeded.tests(cases).max_tests(10 * cases).min_tests_passed(cases).quickcheck(property);
}

/// A state and a count, which is often at an end of its range.
#[derive(Clone, Copy, Debug)]
struct Parts(RunState, u32);

impl Arbitrary for Parts {
    fn arbitrary(source: &mut Gen) -> Self {
        let any = u32::arbitrary(source) % (1 << 29);
        let counts = [0, 1, (1 << 29) - 2, (1 << 29) - 1, any, any];
        Self(*source.choose(&RunState::ALL).unwrap(), *source.choose(&counts).unwrap())
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let state = self.0;
        Box::new(self.1.shrink().map(move |count| Self(state, count)))
    }
}

/// A duration of any order of magnitude, often one at which some integer type overflows.
#[derive(Clone, Copy, Debug)]
struct Time(Duration);

impl Arbitrary for Time {
    fn arbitrary(source: &mut Gen) -> Self {
        let seconds = u64::arbitrary(source).checked_shr(u32::arbitrary(source) % 70).unwrap_or(0);
        let any = Duration::new(seconds, u32::arbitrary(source) % 1_000_000_000);
        let edges = [
            Duration::ZERO,
            Duration::from_nanos(1),
            Duration::from_nanos(i64::MAX as u64),
            Duration::from_nanos(u64::MAX),
            Duration::from_nanos(u64::MAX) + Duration::from_nanos(1),
            Duration::from_secs(i64::MAX as u64),
            Duration::MAX,
        ];
        Self(if bool::arbitrary(source) { any } else { *source.choose(&edges).unwrap() })
    }
}

impl Time {
    /// At least an hour, so that it does not run out during a test.
    fn long(self) -> Duration {
        self.0.max(Duration::from_secs(3600))
    }
}

#[test]
fn ctl_gives_back_its_parts() {
    fn property(Parts(state, count): Parts) {
        let ctl = Ctl::new(state, count);
        assert_eq!((ctl.run_state(), ctl.worker_count()), (state, count));
        assert_eq!(Ctl::from_bits(ctl.to_bits()), ctl);
    }
    check(MANY, property as fn(_));
}

#[test]
fn ctl_has_the_bits_of_the_jdk() {
    fn property(Parts(state, count): Parts) {
        let rank = RunState::ALL.iter().position(|&other| other == state).unwrap() as i64;
        assert_eq!(i64::from(Ctl::new(state, count).bits()), ((rank - 1) << 29) + i64::from(count));
    }
    check(MANY, property as fn(_));
}

#[test]
fn ctl_is_ordered_by_state_and_then_count() {
    fn property(Parts(state, count): Parts, Parts(other_state, other_count): Parts) {
        let (ctl, other) = (Ctl::new(state, count), Ctl::new(other_state, other_count));
        assert_eq!(ctl.cmp(&other), (state, count).cmp(&(other_state, other_count)));
        assert_eq!(ctl.is_at_least(other_state), state >= other_state);
        assert_eq!(ctl.is_running(), state == RunState::Running);
    }
    check(MANY, property as fn(_, _));
}

#[test]
fn counting_never_carries_into_the_state() {
    fn property(Parts(state, count): Parts) -> TestResult {
        if count == Ctl::COUNT_MASK {
            return TestResult::discard();
        }
        let (lower, higher) = (Ctl::new(state, count), Ctl::new(state, count + 1));
        TestResult::from_bool(lower.incremented() == higher && higher.decremented() == lower)
    }
    check(MANY, property as fn(_) -> _);
}

#[test]
#[should_panic = "more than 29 bits"]
fn a_count_that_would_carry_is_refused() {
    let _ = Ctl::new(RunState::Running, Ctl::COUNT_MASK + 1);
}

#[test]
fn keep_alive_is_exact_until_it_saturates() {
    fn property(Time(first): Time, Time(second): Time) {
        let most = Duration::from_nanos(u64::MAX);
        let builder = ThreadPoolExecutor::builder().core_pool_size(1);
        let pool = builder.keep_alive_time(first).build().unwrap();
        assert_eq!(pool.keep_alive_time(), first.min(most));
        pool.set_keep_alive_time(second).unwrap();
        assert_eq!(pool.keep_alive_time(), second.min(most));
    }
    check(MANY, property as fn(_, _));
}

#[test]
fn core_timeout_refuses_exactly_a_keep_alive_of_zero() {
    fn property(Time(time): Time) {
        let builder = ThreadPoolExecutor::builder().core_pool_size(1);
        let pool = builder.allow_core_thread_time_out(true).build().unwrap();
        let refusal = time.is_zero().then_some(ConfigError::ZeroKeepAlive);
        assert_eq!(pool.set_keep_alive_time(time).err(), refusal);
    }
    check(MANY, property as fn(_));
}

#[test]
fn a_long_wait_for_termination_does_not_end_early() {
    fn property(timeout: Time) {
        let pool = ThreadPoolExecutor::builder().core_pool_size(1).build().unwrap();
        pool.execute(|| thread::sleep(Duration::from_millis(2)).unwrap()).unwrap();
        pool.shutdown();
        assert_eq!(pool.await_termination_timeout(timeout.long()), Ok(true));
    }
    check(FEW, property as fn(_));
}

#[test]
fn a_long_wait_at_a_latch_ends_when_it_opens() {
    fn property(timeout: Time) {
        let latch: CountDownLatch = CountDownLatch::new(1);
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| latch.wait(timeout.long()));
            thread::sleep(Duration::from_millis(2)).unwrap();
            latch.count_down();
            assert_eq!(waiter.join().unwrap(), Ok(()));
        });
    }
    check(FEW, property as fn(_));
}

#[test]
fn a_long_sleep_ends_only_by_an_interrupt() {
    fn property(time: Time) {
        let me = thread::current();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                thread::sleep(Duration::from_millis(2)).unwrap();
                me.interrupt();
            });
            assert_eq!(thread::sleep(time.long()), Err(Interrupted));
        });
    }
    check(FEW, property as fn(_));
}

#[test]
fn a_long_keep_alive_keeps_the_worker() {
    fn property(keep_alive: Time) {
        let builder = ThreadPoolExecutor::builder().core_pool_size(1);
        let builder = builder.keep_alive_time(keep_alive.long()).allow_core_thread_time_out(true);
        let pool = builder.build().unwrap();
        assert!(pool.prestart_core_thread().unwrap());
        thread::sleep(Duration::from_millis(2)).unwrap();
        assert_eq!(pool.pool_size(), 1);
    }
    check(FEW, property as fn(_));
}
