//! `join` does not allocate.
#![allow(unsafe_code)]

use crate::prelude::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it is the system's allocator, with a count that allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Those of this thread, once a first call has let its deque grow.
fn allocations_of<T>(body: impl Fn() -> T) -> usize {
    body();
    let before = ALLOCATIONS.get();
    body();
    ALLOCATIONS.get() - before
}

#[test]
fn a_join_allocates_nothing_whether_it_is_kept_back_or_shared() {
    assert_eq!(allocations_of(|| std::hint::black_box(Box::new(0))), 1);
    for shared in [Limit::AtMost(3), Limit::Unbounded] {
        let pool = sized(1).shared_forks(shared).build().unwrap();
        assert_eq!(pool.invoke(|| allocations_of(|| fibonacci(20))).unwrap(), 0);
    }
}
