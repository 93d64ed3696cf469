use super::SpawnError;
use crate::runtime::Serial;
use crate::thread::ThreadSpec;

/// Decides whether a worker gets a thread, and describes it. Any closure of this shape is one, and
/// [`NamedThreads`] serves most needs.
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

/// A factory that numbers its threads from 1. The default names are Java's, `pool-N-thread-M`.
///
/// ```
/// use juc::{ThreadPoolExecutor, pool::NamedThreads};
///
/// let threads = NamedThreads::new("parser-{}")
///     .stack_size(16 << 20)
///     .on_start(|| println!("the place to set a priority or an affinity"));
/// let pool = ThreadPoolExecutor::builder().thread_factory(threads).build()?;
/// # Ok::<(), juc::ConfigError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct NamedThreads {
    pattern: String,
    template: ThreadSpec,
    threads: Serial,
}

const NUMBER: &str = "{}";

impl NamedThreads {
    /// `{}` in `pattern` stands for the thread's number. Without one, `-` and the number are added.
    pub fn new(pattern: impl Into<String>) -> Self {
        let pattern = pattern.into();
        let pattern =
            if pattern.contains(NUMBER) { pattern } else { format!("{pattern}-{NUMBER}") };
        Self { pattern, template: ThreadSpec::default(), threads: Serial::new() }
    }

    /// See [`ThreadSpec::stack_size`].
    pub fn stack_size(self, bytes: usize) -> Self {
        Self { template: self.template.stack_size(bytes), ..self }
    }

    /// See [`ThreadSpec::on_start`].
    pub fn on_start(self, callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self { template: self.template.on_start(callback), ..self }
    }

    /// See [`ThreadSpec::on_stop`].
    pub fn on_stop(self, callback: impl Fn() + Send + Sync + 'static) -> Self {
        Self { template: self.template.on_stop(callback), ..self }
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
        let name = self.pattern.replace(NUMBER, &self.threads.next().to_string());
        Ok(ThreadSpec { name: Some(name), ..self.template.clone() })
    }
}
