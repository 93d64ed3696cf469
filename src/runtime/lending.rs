//! What lending a stack frame to another thread needs of a runtime, and the real threads' answer.

use std::cell::UnsafeCell;

/// An `UnsafeCell` whose uses a checker can see.
pub trait CheckedCell<T> {
    /// Makes one that holds `data`.
    fn new(label: &'static str, data: T) -> Self;
    /// Lends a pointer to the data. Nothing here keeps two threads from using it at once.
    fn with_mut<O>(&self, access: impl FnOnce(*mut T) -> O) -> O;
}

/// Leave for one borrower to use a part of the lender's stack.
///
/// A lender waits for its borrower. But a model that gives a run up unwinds its threads in any
/// order, and then the borrower has to go first.
pub trait Lease: Clone + Send + Sync + 'static {
    /// Makes one that is in force.
    fn new() -> Self;
    /// Runs `body`, unless the lease has been revoked.
    fn exercise(&self, body: impl FnOnce());
    /// Returns only once no `body` can take another step.
    fn revoke(&self);
}

pub struct OsCell<T>(UnsafeCell<T>);

impl<T> CheckedCell<T> for OsCell<T> {
    #[inline(always)]
    fn new(_: &'static str, data: T) -> Self {
        Self(UnsafeCell::new(data))
    }

    #[inline(always)]
    fn with_mut<O>(&self, access: impl FnOnce(*mut T) -> O) -> O {
        access(self.0.get())
    }
}

#[derive(Clone)]
pub struct OsLease;

impl Lease for OsLease {
    #[inline(always)]
    fn new() -> Self {
        Self
    }

    #[inline(always)]
    fn exercise(&self, body: impl FnOnce()) {
        body();
    }

    /// A real thread cannot be stopped. Only a panic in the pool's own code could lead here.
    fn revoke(&self) {
        std::process::abort();
    }
}
