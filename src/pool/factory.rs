use super::SpawnError;
use crate::runtime::Serial;
use crate::thread::ThreadSpec;

/// Decides whether a worker gets a thread, and describes it. Any closure of this shape is one.
///
/// ```
/// use juc::{ThreadPoolExecutor, thread::ThreadSpec};
///
/// let pool = ThreadPoolExecutor::builder()
///     .thread_factory(|| Ok(ThreadSpec::named("parser").stack_size(16 << 20)))
///     .build()?;
/// # Ok::<(), juc::ConfigError>(())
/// ```
pub trait ThreadFactory: Send + Sync + 'static {
    /// Describes the next worker's thread.
    ///
    /// # Errors
    /// No thread is to be started. A panic here counts as [`SpawnError::Failed`].
    fn new_thread(&self) -> Result<ThreadSpec, SpawnError>;
}

impl<F: Fn() -> Result<ThreadSpec, SpawnError> + Send + Sync + 'static> ThreadFactory for F {
    fn new_thread(&self) -> Result<ThreadSpec, SpawnError> {
        self()
    }
}

/// Names threads `PREFIX-1`, `PREFIX-2` and so on. The default prefix is Java's, `pool-N-thread`.
#[derive(Debug)]
pub struct NamedThreads {
    prefix: String,
    threads: Serial,
}

impl NamedThreads {
    /// A factory whose threads' names start with `prefix`.
    pub fn new(prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), threads: Serial::new() }
    }
}

impl Default for NamedThreads {
    fn default() -> Self {
        static POOLS: Serial = Serial::new();
        Self::new(format!("pool-{}-thread", POOLS.next()))
    }
}

impl ThreadFactory for NamedThreads {
    fn new_thread(&self) -> Result<ThreadSpec, SpawnError> {
        Ok(ThreadSpec::named(format!("{}-{}", self.prefix, self.threads.next())))
    }
}
