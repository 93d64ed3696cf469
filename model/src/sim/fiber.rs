//! Coroutines on pooled stacks, which can be suspended from any depth.
#![allow(unsafe_code)]

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};
use std::cell::{Cell, RefCell};
use std::ptr;

/// Pages are committed only when touched, so the size costs little.
const STACK_BYTES: usize = 1 << 20;

thread_local! {
    /// The yielder of the fiber that is running, or null outside any.
    static YIELDER: Cell<*const Yielder<Resumption, ()>> = const { Cell::new(ptr::null()) };
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// What a suspended fiber is told.
#[derive(Clone, Copy)]
pub(crate) enum Resumption {
    /// Go on, with this answer to the pending operation.
    Answer(u64),
    /// The execution is over: unwind.
    Abandon,
}

/// Boxed, as each step moves it out of its thread and back.
pub(super) struct Fiber(Box<Coroutine<Resumption, (), ()>>);

impl Fiber {
    pub(super) fn new(body: impl FnOnce() + 'static) -> Self {
        Self(Box::new(Coroutine::with_stack(spare_stack(), move |yielder, resumption| {
            if let Resumption::Answer(_) = resumption {
                replace_yielder(yielder);
                body();
            }
        })))
    }

    /// Runs it until it suspends, or gives `None` if it ends.
    #[inline]
    pub(super) fn resume(mut self, resumption: Resumption) -> Option<Self> {
        struct Restore(*const Yielder<Resumption, ()>);
        impl Drop for Restore {
            fn drop(&mut self) {
                replace_yielder(self.0);
            }
        }
        let _outer = Restore(replace_yielder(ptr::null()));
        match self.0.resume(resumption) {
            CoroutineResult::Yield(()) => Some(self),
            CoroutineResult::Return(()) => {
                SPARE_STACKS.with_borrow_mut(|spare| spare.push(self.0.into_stack()));
                None
            }
        }
    }
}

/// Through `try_with`, which std inlines.
#[inline(always)]
fn replace_yielder(yielder: *const Yielder<Resumption, ()>) -> *const Yielder<Resumption, ()> {
    YIELDER.try_with(|current| current.replace(yielder)).expect("it has no destructor")
}

fn spare_stack() -> DefaultStack {
    SPARE_STACKS.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
        DefaultStack::new(STACK_BYTES).expect("no memory for a simulated thread's stack")
    })
}

/// Calls `body` on a pooled stack, for a caller whose own is too small.
pub(crate) fn on_large_stack(body: impl FnOnce()) {
    let mut stack = spare_stack();
    corosensei::on_stack(&mut stack, body);
    SPARE_STACKS.with_borrow_mut(|spare| spare.push(stack));
}

/// Suspends the running fiber.
#[inline]
pub(super) fn suspend() -> Resumption {
    let yielder = replace_yielder(ptr::null());
    assert!(!yielder.is_null(), "a simulated object was used outside a simulated thread");
    // SAFETY: a fiber sets the pointer whenever it starts to run, and `resume` restores the old one
    // whenever it stops. So this is the yielder of the calling fiber, which outlives this call.
    let resumption = unsafe { &*yielder }.suspend(());
    replace_yielder(yielder);
    resumption
}
