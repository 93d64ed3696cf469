use super::BlockingQueue;
use crate::runtime::Runtime;
use crate::sync::{Timeout, WaitError};
use crate::{ConfigError, Limit, Task, Ticket};

/// A user's queue, each call to which is a [call-out](Runtime::call_out).
pub(crate) struct Guest<Q>(pub(crate) Q);

macro_rules! call_out {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> $result {
            R::call_out(|| self.0.$method($($name),*))
        }
    )*};
}

impl<Q: BlockingQueue<R>, R: Runtime> BlockingQueue<R> for Guest<Q> {
    call_out! {
        offer(task: Task<R>) -> Result<Ticket<R>, Task<R>>;
        put(task: Task<R>, timeout: Timeout) -> Result<Ticket<R>, (Task<R>, WaitError)>;
        poll() -> Option<Task<R>>;
        take(timeout: Timeout) -> Result<Task<R>, WaitError>;
        remove(ticket: Ticket<R>) -> Option<Task<R>>;
        remove_cancelled() -> Vec<Task<R>>;
        drain() -> Vec<Task<R>>;
        tickets() -> Vec<Ticket<R>>;
        len() -> usize;
        is_empty() -> bool;
        capacity() -> Limit;
        set_capacity(capacity: Limit) -> Result<(), ConfigError>;
    }
}
