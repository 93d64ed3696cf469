//! A worker inside a task: sharing forks, and helping while it waits for one.

use super::Local;
use super::crew::Activity;
use super::deque::Wanted;
use super::lineage::ForkId;
use super::worker::Worker;
use crate::Task;
use crate::runtime::Runtime;
use crate::sync::Timeout;
use std::ops::ControlFlow::{Break, Continue};

impl<R: Runtime> Worker<R> {
    /// Puts a fork within reach of thieves, and sees that one comes.
    pub(super) fn push(&self, task: Task<R>) -> ForkId {
        let (pool, reserve) = (&self.pool, self.pool.shared.shared_forks);
        let lineage = Local::<R>::with(|local| local.lineage.get()).unwrap_or_default();
        R::scope("fork", task, |task| {
            let (id, len) = self.deque.push(task.in_current_span(), lineage, reserve);
            // Both, as a joiner that wakes may find its own wait over and take nothing.
            let woke_joiner = pool.wake_joiner(|awaited| lineage.includes(awaited));
            _ = pool.signal_work();
            // While there are thieves about, each of them is to find a fork.
            if (reserve..reserve.saturating_add(pool.parallelism() - 1)).contains(&len)
                && (woke_joiner || pool.has_free_worker())
            {
                self.deque.ask_for_more();
            }
            id
        })
    }

    /// Pushes the forks that `join` has kept back. It comes before any other push, and any wait.
    #[inline]
    pub(super) fn share_all(&self) {
        Local::with(|local| local.unshared.share(|task| self.push(task)));
    }

    /// Runs a fork that this worker pushed, or if it was stolen, helps with it until `is_done`.
    pub(super) fn join(&self, awaited: ForkId, is_done: impl Fn() -> bool + Sync) {
        R::scope("join", (), |()| {
            if let Some(task) = self.deque.remove(awaited, self.pool.shared.shared_forks) {
                return self.run_fork(task);
            }
            self.share_all();
            R::repeat("", (), |()| {
                if is_done() {
                    return Break(());
                }
                match self.steal(Wanted::Below(awaited)) {
                    Some(fork) => self.run_stolen(fork),
                    None => self.await_join(awaited, &is_done),
                }
                Continue(())
            });
        });
    }

    /// Sleeps until the fork is over, or has one to help with. Other work gets a spare meanwhile.
    fn await_join(&self, awaited: ForkId, is_done: &(impl Fn() -> bool + Sync)) {
        let can_go_on =
            || is_done() || self.scan(|deque| deque.offers(awaited).then_some(())).is_some();
        let turn_to =
            |activity| self.pool.change_crew(|crew| crew.member(self.seat).activity = activity);
        if R::spin_until(can_go_on) {
            return;
        }
        R::scope("await_join", (), |()| {
            turn_to(Activity::Joining(awaited));
            if !can_go_on() {
                self.signal_if_work();
                R::with_current(|me| me.park(Timeout::Never));
            }
        });
        turn_to(Activity::Working);
    }
}
