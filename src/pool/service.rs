//! The pool as an [`ExecutorService`].

use super::{Admission, PoolHandle, Rejected, ThreadPoolExecutor};
use crate::Task;
use crate::executor::{Executor, ExecutorService, Origin, forward_service};
use crate::runtime::Runtime;
use crate::sync::{Timeout, WaitError};

impl<R: Runtime> Executor<R> for PoolHandle<R> {
    fn execute_task(&self, task: Task<R>) -> Result<Admission<R>, Rejected<R>> {
        self.execute(task)
    }

    fn origin(&self) -> Origin<R> {
        self.as_origin()
    }
}

impl<R: Runtime> ExecutorService<R> for PoolHandle<R> {
    fn shutdown(&self) {
        self.shutdown();
    }

    fn shutdown_now(&self) -> Vec<Task<R>> {
        self.shutdown_now()
    }

    fn is_shutdown(&self) -> bool {
        self.is_shutdown()
    }

    fn is_terminated(&self) -> bool {
        self.is_terminated()
    }

    fn wait_terminated(&self, timeout: Timeout) -> Result<(), WaitError> {
        self.await_terminated(timeout)
    }
}

forward_service!([R: Runtime] ThreadPoolExecutor<R> => PoolHandle<R>);
