//! The threads that run what has fallen due, so that no action holds up another or the timer.
//!
//! While an action waits, one runner is on its way. That calls for the next before it runs anything,
//! if it leaves an action behind. So a burst costs few wake-ups.

use crate::failure::{catch_own, dismiss};
use crate::pool::NamedThreads;
use crate::queue::SynchronousQueue;
use crate::runtime::{Mutex, Runtime};
use crate::thread::Thread;
use crate::{Builder, Limit, PoolHandle, ScheduledExecutorService, Task};
use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

/// With this many at work, another is called only after `PATIENCE`. In a burst they are seldom
/// blocked, but only short of a processor.
const PLENTY: usize = 8;
const PATIENCE: Duration = Duration::from_micros(200);

/// How many actions' worth of room is kept after a burst.
const KEPT_CAPACITY: usize = 1024;

pub(super) struct Runners<R: Runtime> {
    threads: PoolHandle<R>,
    backlog: R::Mutex<Backlog<R>>,
}

#[derive(Hash)]
struct Backlog<R: Runtime> {
    actions: VecDeque<Task<R>>,
    /// How many runners have an action.
    at_work: usize,
    is_one_coming: bool,
}

/// When to call for another runner.
#[derive(Hash)]
enum Call {
    Now,
    Later,
}

/// Why a runner looks at the backlog.
#[derive(Hash)]
enum Visit {
    Called,
    Returning,
}

impl<R: Runtime> Default for Runners<R> {
    fn default() -> Self {
        let threads = Builder::new().name("completable-due").queue(SynchronousQueue::new());
        let threads = threads.core_pool_size(0).maximum_pool_size(Limit::Unbounded);
        let threads = threads.thread_factory(NamedThreads::new("completable-due"));
        let backlog = Backlog { actions: VecDeque::new(), at_work: 0, is_one_coming: false };
        Self {
            threads: threads.build().expect("these settings are sound").detach(),
            backlog: Mutex::new("due", backlog),
        }
    }
}

impl<R: Runtime> Backlog<R> {
    fn call_if_needed(&mut self) -> Option<Call> {
        (!self.actions.is_empty() && !self.is_one_coming).then(|| {
            self.is_one_coming = true;
            if self.at_work < PLENTY { Call::Now } else { Call::Later }
        })
    }
}

impl<R: Runtime> Runners<R> {
    /// For the timer's thread.
    pub(super) fn run(action: Task<R>) {
        let call = R::scope("", action, |action| {
            Self::with_backlog(|backlog| {
                backlog.actions.push_back(action);
                backlog.call_if_needed()
            })
        });
        call.into_iter().for_each(Self::call_or_serve);
    }

    /// If no thread can be started, holding up other timers is better than losing these actions.
    fn call_or_serve(call: Call) {
        if !Self::call(call) {
            Self::serve();
        }
    }

    /// Tells whether a runner will come.
    fn call(call: Call) -> bool {
        R::scope("", call, |call| {
            R::with_commons(|commons| {
                let (timer, runners) = (&commons.completable.timer, &commons.completable.runners);
                match call {
                    Call::Now => runners.threads.execute(Self::serve).is_ok(),
                    Call::Later => {
                        timer.schedule(PATIENCE, || Self::call_or_serve(Call::Now)).is_ok()
                    }
                }
            })
        })
    }

    fn serve() {
        R::repeat("", Visit::Called, |visit| {
            let Some((action, call)) = R::scope("", visit, Self::next) else { return Break(()) };
            if call.is_some_and(|call| !Self::call(call)) {
                // This runner will come to the rest itself.
                R::scope("", (), |()| Self::with_backlog(|backlog| backlog.is_one_coming = false));
            }
            R::scope("", action, |action| {
                catch_own(|| action.run()).unwrap_or_else(dismiss);
                // An interrupt was for that action.
                Thread::<R>::interrupted();
            });
            Continue(Visit::Returning)
        });
    }

    fn next(visit: Visit) -> Option<(Task<R>, Option<Call>)> {
        Self::with_backlog(|backlog| {
            match visit {
                Visit::Called => backlog.is_one_coming = false,
                Visit::Returning => backlog.at_work -= 1,
            }
            let action = backlog.actions.pop_front()?;
            backlog.at_work += 1;
            if backlog.actions.is_empty() {
                backlog.actions.shrink_to(KEPT_CAPACITY);
            }
            Some((action, backlog.call_if_needed()))
        })
    }

    fn with_backlog<T>(change: impl FnOnce(&mut Backlog<R>) -> T) -> T {
        R::with_commons(|commons| change(&mut commons.completable.runners.backlog.lock()))
    }
}
