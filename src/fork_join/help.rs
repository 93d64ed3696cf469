//! A worker inside a task: sharing forks, and helping while it waits for one.

use super::crew::Activity;
use super::deque::Wanted;
use super::worker::{Job, Worker};
use super::{Local, LocalOrder};
use crate::runtime::Runtime;
use crate::sync::Timeout;
use crate::{Task, Ticket};
use std::ops::ControlFlow::{Break, Continue};

impl<R: Runtime> Worker<R> {
    /// Puts a fork within reach of thieves, and sees that one comes.
    pub(super) fn push(&self, task: Task<R>) {
        let (pool, root) = (&self.pool, Self::root());
        R::scope("fork", task, |task| {
            self.deque.push(task, root, pool.shared.shared_forks);
            // Both, as a joiner that wakes may find its own wait over and take nothing.
            pool.wake_joiner(|_, theirs| theirs == root);
            _ = pool.signal_work();
        });
    }

    /// Runs other forks of the same submission until `is_done`. Unrelated work could hold up the
    /// task beneath it for any time, or wait for that very task.
    pub(super) fn help_until(&self, awaited: Option<Ticket<R>>, is_done: impl Fn() -> bool + Sync) {
        let (root, reserve) = (Self::root(), self.pool.shared.shared_forks);
        R::repeat("join", (), |()| {
            if is_done() {
                return Break(());
            }
            let own = self.deque.pop(LocalOrder::Lifo, awaited, reserve).map(Job::Own);
            match own.or_else(|| self.steal(Wanted::Under(root))) {
                Some(job) => self.run(job),
                None => self.await_join(root, &is_done),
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
