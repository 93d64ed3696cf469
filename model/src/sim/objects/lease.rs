//! A borrower runs on a fiber of its own, so that its lender can unwind it without its thread.
#![allow(unsafe_code)]

use crate::sim::fiber::{self, Fiber, Resumption};
use crate::sim::world::{self, Abandoned};
use juc::runtime::Lease;
use std::cell::Cell;
use std::sync::Arc;
use std::thread::{self, ThreadId};
use std::{mem, panic};

/// How often a borrower that catches its unwinding is unwound again before its stack is leaked.
const UNWIND_ATTEMPTS: usize = 100;

#[derive(Clone)]
pub struct SimLease(Arc<Terms>);

struct Terms {
    real_thread: ThreadId,
    is_revoked: Cell<bool>,
    /// The borrower, while it is stopped before an operation.
    stopped: Cell<Option<Fiber>>,
}

// SAFETY: `terms` lets only one real thread at the cells. `stopped` is empty when the last handle
// is dropped, as `exercise` has a handle for as long as it has a fiber.
unsafe impl Send for Terms {}
// SAFETY: as above.
unsafe impl Sync for Terms {}

impl SimLease {
    fn terms(&self) -> &Terms {
        assert!(thread::current().id() == self.0.real_thread, "a task has left its simulation");
        &self.0
    }
}

impl Lease for SimLease {
    fn new() -> Self {
        let (is_revoked, stopped) = Default::default();
        Self(Arc::new(Terms { real_thread: thread::current().id(), is_revoked, stopped }))
    }

    fn exercise(&self, body: impl FnOnce()) {
        let terms = self.terms();
        if terms.is_revoked.get() {
            return;
        }
        let body: Box<dyn FnOnce() + '_> = Box::new(body);
        // SAFETY: the fiber has ended, or has been leaked, by the time that this call is over.
        let body: Box<dyn FnOnce()> = unsafe { mem::transmute(body) };
        let mut stopped = resume(Fiber::new(body), Resumption::Answer(0));
        while stopped.is_some() {
            terms.stopped.set(stopped);
            // The borrower has named its operation, so its thread only has to stop for it.
            let resumption = world::with(|world| world.host).unwrap_or(fiber::suspend)();
            if let Resumption::Abandon = resumption {
                world::with(|world| world.abandoned = true);
            }
            let Some(fiber) = terms.stopped.take() else {
                panic::resume_unwind(Box::new(Abandoned))
            };
            stopped = resume(fiber, resumption);
        }
    }

    fn revoke(&self) {
        let terms = self.terms();
        terms.is_revoked.set(true);
        world::with(|world| world.abandoned = true);
        let unwind = |fiber| {
            let step = panic::AssertUnwindSafe(|| resume(fiber, Resumption::Abandon));
            panic::catch_unwind(step).ok().flatten()
        };
        let borrower = terms.stopped.take();
        mem::forget(borrower.and_then(|it| (0..UNWIND_ATTEMPTS).try_fold(it, |it, _| unwind(it))));
    }
}

/// Runs a borrower up to its next operation. Under another engine it would stop its whole thread.
fn resume(fiber: Fiber, resumption: Resumption) -> Option<Fiber> {
    struct Restore(Option<fn() -> Resumption>);
    impl Drop for Restore {
        fn drop(&mut self) {
            world::with(|world| world.host = self.0);
        }
    }
    let _host = world::with(|world| {
        let own = world.host.and(Some(fiber::suspend as fn() -> _));
        Restore(mem::replace(&mut world.host, own))
    });
    fiber.resume(resumption)
}
