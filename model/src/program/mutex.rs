use crate::Sim;
use crate::sim::checked_call;
use juc::runtime::{Mutex as _, Runtime};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

type Inner<T> = <Sim as Runtime>::Mutex<Versioned<T>>;

/// A mutex that the checker sees. A panic does not poison it.
///
/// ```
/// use juc_model::sync::{Arc, Mutex};
/// use juc_model::{Program, thread};
///
/// Program::new("two pushes", || {
///     let list = Arc::new(Mutex::new(Vec::new()));
///     let theirs = Arc::clone(&list);
///     let other = thread::spawn(move || theirs.lock().push("theirs"));
///     list.lock().push("ours");
///     other.join();
///     assert_eq!(list.lock().len(), 2);
/// })
/// .verify();
/// ```
pub struct Mutex<T: Send + 'static>(Inner<T>);

/// Lends the data of a [`Mutex`], and unlocks it when dropped.
pub struct MutexGuard<'a, T: Send + 'static> {
    guard: <Inner<T> as juc::runtime::Mutex<Versioned<T>>>::Guard<'a>,
}

/// Data of any type, known by all that its last user had observed.
pub struct Versioned<T>(pub(super) T, <Sim as Runtime>::Identity);

impl<T> Versioned<T> {
    pub(super) fn new(data: T) -> Self {
        Self(data, Sim::identity())
    }
}

impl<T: Send + 'static> Mutex<T> {
    /// An unlocked mutex. Make it inside the program.
    pub fn new(data: T) -> Self {
        Self(juc::runtime::Mutex::new("mutex", Versioned::new(data)))
    }

    /// Waits for the lock.
    #[track_caller]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        checked_call("lock", || MutexGuard { guard: self.0.lock() })
    }
}

impl<T: Default + Send + 'static> Default for Mutex<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Send + 'static> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.guard.0
    }
}

impl<T: Send + 'static> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard.0
    }
}

/// Even a shared borrow may have changed a `Cell` in the data.
impl<T: Send + 'static> Drop for MutexGuard<'_, T> {
    fn drop(&mut self) {
        if Sim::is_installed() {
            self.guard.1 = Sim::identity();
        }
    }
}

impl<T: Send + 'static> fmt::Debug for MutexGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("locked")
    }
}

impl<T> Hash for Versioned<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.1.hash(state);
    }
}
