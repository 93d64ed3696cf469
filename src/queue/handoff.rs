use super::BlockingQueue;
use crate::runtime::{Mutex, Os, Runtime};
use crate::sync::{Attempt, Condition, Timeout, WaitError, Waiter, wait_with};
use crate::thread::Thread;
use crate::{Limit, Task, Ticket};
use std::task::Poll;

/// A queue that holds nothing: each task goes from one thread straight to another.
pub struct SynchronousQueue<R: Runtime = Os>(R::Mutex<State<R>>);

/// Whom a hand-off queue serves first.
#[derive(Clone, Copy, Hash)]
enum Turn {
    Newest,
    Oldest,
}

#[derive(Hash)]
struct State<R: Runtime> {
    turn: Turn,
    takers: Condition<R>,
    putters: Condition<R>,
    /// The task of each waiting putter, and of each taker that has been served and has yet to wake.
    parcels: Vec<(Thread<R>, Task<R>)>,
}

/// A result, and the thread on the other side, to unpark once the lock is released.
type Met<T, R> = (T, Option<Thread<R>>);

impl<R: Runtime> SynchronousQueue<R> {
    /// A queue that serves the thread which came last, as the JDK's does, so that workers which
    /// are not needed time out.
    pub fn new() -> Self {
        Self::serving(Turn::Newest)
    }

    /// A queue that serves the thread which has waited longest.
    pub fn fair() -> Self {
        Self::serving(Turn::Oldest)
    }

    fn serving(turn: Turn) -> Self {
        let (takers, putters, parcels) = Default::default();
        Self(Mutex::new("queue", State { turn, takers, putters, parcels }))
    }
}

impl<R: Runtime> Default for SynchronousQueue<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl Turn {
    fn pick<R: Runtime>(self, waiting: &mut Condition<R>) -> Option<Thread<R>> {
        match self {
            Self::Newest => waiting.signal_newest(),
            Self::Oldest => waiting.signal(),
        }
    }
}

impl<R: Runtime> State<R> {
    fn give(&mut self, task: Task<R>) -> Met<Result<Ticket<R>, Task<R>>, R> {
        let Some(taker) = self.turn.pick(&mut self.takers) else { return (Err(task), None) };
        let ticket = task.ticket();
        self.parcels.push((taker.clone(), task));
        (Ok(ticket), Some(taker))
    }
}

fn claim<R: Runtime>(
    parcels: &mut Vec<(Thread<R>, Task<R>)>,
    owner: &Thread<R>,
) -> Option<Task<R>> {
    let place = parcels.iter().position(|(thread, _)| thread == owner)?;
    Some(parcels.remove(place).1)
}

/// The task of the putter whose turn it is.
fn collect<R: Runtime>(
    turn: Turn,
    putters: &mut Condition<R>,
    parcels: &mut Vec<(Thread<R>, Task<R>)>,
) -> Option<Met<Task<R>, R>> {
    let putter = turn.pick(putters)?;
    Some((claim(parcels, &putter)?, Some(putter)))
}

fn wake<T, R: Runtime>((result, other): Met<T, R>) -> T {
    other.iter().for_each(Thread::unpark);
    result
}

impl<R: Runtime> BlockingQueue<R> for SynchronousQueue<R> {
    fn offer(&self, task: Task<R>) -> Result<Ticket<R>, Task<R>> {
        R::scope("queue.offer", task, |task| {
            wake(R::scope("", task, |task| self.0.lock().give(task)))
        })
    }

    fn put(&self, task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)> {
        let ticket = task.ticket();
        // The task is carried into the first round, and is among the parcels after that.
        let round = |task: Option<Task<R>>, waiter: &Waiter<'_, R>| {
            let State { turn, takers, putters, parcels } = &mut *self.0.lock();
            let me = waiter.thread();
            parcels.extend(task.map(|task| (me.clone(), task)));
            let hand_over = || match parcels.iter_mut().find(|(owner, _)| owner == me) {
                None => Some(None),
                Some((owner, _)) => turn.pick(takers).map(|taker| {
                    *owner = taker.clone();
                    Some(taker)
                }),
            };
            Attempt::Done(match putters.poll_interruptibly(waiter, hand_over) {
                Poll::Pending => return Attempt::Wait(None, Timeout::Never),
                Poll::Ready(Ok(taker)) => (Ok(ticket), taker),
                Poll::Ready(Err(error)) => {
                    (Err((claim(parcels, me).expect("no one has taken its task"), error)), None)
                }
            })
        };
        R::scope("queue.put", task, |task| wake(wait_with("", timeout, Some(task), round)))
    }

    fn poll(&self) -> Option<Task<R>> {
        R::scope("queue.poll", (), |()| {
            let met = R::scope("", (), |()| {
                let State { turn, putters, parcels, .. } = &mut *self.0.lock();
                collect(*turn, putters, parcels)
            });
            met.map(wake)
        })
    }

    fn take(&self, timeout: Timeout) -> Result<Task<R>, WaitError> {
        R::scope("queue.take", (), |()| {
            let met = wait_with("", timeout, (), |(), waiter| {
                let State { turn, takers, putters, parcels } = &mut *self.0.lock();
                let receive = || match claim(parcels, waiter.thread()) {
                    Some(task) => Some((task, None)),
                    None => collect(*turn, putters, parcels),
                };
                takers.poll_interruptibly(waiter, receive).into()
            });
            met.map(wake)
        })
    }

    fn remove(&self, _: Ticket<R>) -> Option<Task<R>> {
        None
    }

    fn remove_cancelled(&self) -> Vec<Task<R>> {
        Vec::new()
    }

    /// As in the JDK, this takes the tasks of waiting putters one by one.
    fn drain(&self) -> Vec<Task<R>> {
        std::iter::from_fn(|| self.poll()).collect()
    }

    fn tickets(&self) -> Vec<Ticket<R>> {
        Vec::new()
    }

    fn len(&self) -> usize {
        0
    }

    fn capacity(&self) -> Limit {
        Limit::AtMost(0)
    }
}
