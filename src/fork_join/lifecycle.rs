//! Shutting down. A pool is `Tidying` from when its work is over until its last worker has left.

use super::crew::Activity;
use super::managed::uninterruptibly;
use super::pool::Kind;
use super::{ForkJoinHandle, ForkJoinPool, Local};
use crate::executor::{Executor, ExecutorService, Origin, forward_service};
use crate::runtime::{Mutex, Runtime};
use crate::sync::{Timeout, WaitError, wait_until};
use crate::thread::Thread;
use crate::{Admission, DropReason, Rejected, RunState, Task};

impl<R: Runtime> ExecutorService<R> for ForkJoinHandle<R> {
    /// Running tasks can still fork. The common pool ignores it.
    #[track_caller]
    fn shutdown(&self) {
        if self.shared.kind == Kind::Common {
            return;
        }
        R::scope("fork_join.shutdown", (), |()| {
            self.change_crew(|crew| {
                self.shared.submissions.close();
                crew.state = crew.state.max(RunState::Shutdown);
            });
            self.try_terminate();
        });
    }

    /// It returns the submissions. From then on a [forked](super::fork) task is dropped instead of
    /// started. The common pool ignores it.
    #[track_caller]
    fn shutdown_now(&self) -> Vec<Task<R>> {
        if self.shared.kind == Kind::Common {
            return Vec::new();
        }
        R::scope("fork_join.shutdown_now", (), |()| {
            let (tasks, threads) = self.change_crew(|crew| {
                self.shared.submissions.close();
                crew.state = crew.state.max(RunState::Stop);
                let threads: Vec<_> = crew.members().map(|member| member.thread.clone()).collect();
                (self.shared.submissions.drain(), threads)
            });
            threads.iter().for_each(Thread::interrupt);
            self.try_terminate();
            tasks.into_iter().map(|task| task.kept_back(DropReason::ShutDown)).collect()
        })
    }

    fn is_shutdown(&self) -> bool {
        self.run_state() >= RunState::Shutdown
    }

    fn is_terminated(&self) -> bool {
        self.run_state() == RunState::Terminated
    }

    #[track_caller]
    fn wait_terminated(&self, timeout: Timeout) -> Result<(), WaitError> {
        wait_until("fork_join.await_termination", timeout, |waiter| {
            let mut crew = self.shared.crew.lock();
            let terminated = crew.state == RunState::Terminated;
            crew.termination.poll(waiter, || terminated.then_some(()))
        })
    }
}

forward_service!([R: Runtime] ForkJoinPool<R> => ForkJoinHandle<R>);

impl<R: Runtime> ForkJoinHandle<R> {
    /// Where the pool is in its life.
    pub fn run_state(&self) -> RunState {
        self.read_crew(|crew| crew.state)
    }

    /// Follows everything that may have left a pool that is shut down with no work or no worker.
    pub(super) fn try_terminate(&self) {
        R::scope("", (), |()| {
            if !self.glance(|summary| summary.is_shut_down) {
                return;
            }
            let to_wake = self.change_crew(|crew| {
                let mut to_wake = Vec::new();
                if crew.state < RunState::Tidying
                    && crew.count(Activity::Idle) == crew.size()
                    && !self.shared.submissions.is_occupied()
                {
                    crew.state = RunState::Tidying;
                    to_wake.extend(crew.members().map(|member| member.thread.clone()));
                }
                if crew.state == RunState::Tidying && crew.size() == 0 {
                    crew.state = RunState::Terminated;
                    to_wake = crew.termination.signal_all();
                }
                to_wake
            });
            to_wake.iter().for_each(Thread::unpark);
        });
    }

    /// What dropping the owner does. An interrupt does not cut it short, and is kept.
    pub(super) fn close(&self) {
        self.shutdown();
        if Local::<R>::with(|local| local.worker.get().is_some_and(|it| it.pool.is(self))) {
            return;
        }
        uninterruptibly::<R>(|| self.wait_terminated(Timeout::Never));
        self.shared.container.join_all();
    }
}
