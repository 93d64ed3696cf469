//! Work stealing: the JDK's `ForkJoinPool`.

mod ambient;
mod blocking;
mod builder;
mod crew;
mod deque;
mod frame;
mod help;
mod invoke;
mod join;
mod lifecycle;
mod pool;
mod signal;
mod slot;
mod stats;
mod submissions;
mod task;
mod worker;

pub(crate) use ambient::{Common, Local};
pub use blocking::{blocking, managed_block};
pub use builder::{Builder, LocalOrder, SizeError};
pub use invoke::NotRun;
pub use join::{Forks, invoke_all, join};
pub use pool::{ForkJoinHandle, ForkJoinPool, common_pool};
pub use task::{ForkJoinTask, RecursiveTask, fork};

/// Keeps a value off its neighbours' cache lines. Processors fetch lines in pairs.
#[derive(Hash)]
#[repr(align(128))]
struct Padded<T>(T);

impl<T> std::ops::Deref for Padded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
