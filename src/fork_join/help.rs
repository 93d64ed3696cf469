//! A worker inside a task: sharing forks, and helping while it waits for one.

use super::crew::Activity;
use super::deque::Wanted;
use super::worker::Worker;
use super::{Local, LocalOrder};
use crate::runtime::Runtime;
use crate::sync::Timeout;
use crate::{Task, Ticket};
use std::ops::ControlFlow::{Break, Continue};

impl<R: Runtime> Worker<R> {
    /// Puts a fork within reach of thieves, and sees that one comes.
    pub(super) fn push(&self, task: Task<R>) {
        let (pool, root, reserve) = (&self.pool, Self::root(), self.pool.shared.shared_forks);
        R::scope("fork", task, |task| {
            let len = self.deque.push(task.in_current_span(), root, reserve);
            // Both, as a joiner that wakes may find its own wait over and take nothing.
            let woke_joiner = pool.wake_joiner(|_, theirs| theirs == root);
            _ = pool.signal_work();
            // While there are thieves about, each of them is to find a fork.
            if (reserve..reserve.saturating_add(pool.parallelism() - 1)).contains(&len)
                && (woke_joiner || pool.has_free_worker())
            {
                self.deque.ask_for_more();
            }
        });
    }

    /// Pushes the forks that `join` has kept back. It comes before any other push, and any wait.
    #[inline]
    pub(super) fn share_all(&self) {
        Local::with(|local| local.unshared.share(|task| self.push(task)));
    }

    /// Runs other forks of the same submission until `is_done`. Unrelated work could hold up the
    /// task beneath it for any time, or wait for that very task.
    pub(super) fn help_until(&self, awaited: Option<Ticket<R>>, is_done: impl Fn() -> bool + Sync) {
        let (root, reserve) = (Self::root(), self.pool.shared.shared_forks);
        self.share_all();
        R::repeat("join", (), |()| {
            if is_done() {
                return Break(());
            }
            if let Some(task) = self.deque.pop(LocalOrder::Lifo, awaited, reserve) {
                self.run_fork(task);
            } else if let Some(job) = self.steal(Wanted::Under(root)) {
                self.run(job);
            } else {
                self.await_join(root, &is_done);
            }
            Continue(())
        });
    }

    /// Sleeps until a thief has finished one of its forks, or there is one to help with.
    fn await_join(&self, root: Ticket<R>, is_done: &(impl Fn() -> bool + Sync)) {
        let can_go_on =
            || is_done() || self.scan(|_, deque| deque.offers(root).then_some(())).is_some();
        let turn_to =
            |activity| self.pool.change_crew(|crew| crew.member(self.seat).activity = activity);
        if R::spin_until(can_go_on) {
            return;
        }
        R::scope("await_join", (), |()| {
            turn_to(Activity::Joining(root));
            if !can_go_on() {
                self.signal_if_work();
                R::with_current(|me| me.park(Timeout::Never));
            }
        });
        turn_to(Activity::Working);
    }

    fn root() -> Ticket<R> {
        Local::with(|local| local.root.get()).expect("only a running task forks or joins")
    }
}
