//! What a task captures, on both sides of the size and the alignment that are stored inline.

use crate::prelude::*;
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
struct Aligned(u8);

/// However the task ends, its capture is dropped once. If it runs, the capture is intact.
fn is_kept_and_dropped_once<T: Copy + Debug + PartialEq + Send + Sync + 'static>(value: T) {
    let endings: [(fn(Task), usize); 4] = [
        (Task::run, 1),
        (drop, 0),
        (|task| task.with_priority(1).run(), 1),
        (|task| drop(task.with_priority(1)), 0),
    ];
    for (end, runs) in endings {
        for panics in [false, true] {
            let witness = Arc::new((value, panics, AtomicUsize::new(0)));
            let theirs = Arc::clone(&witness);
            let task = Task::new(move || {
                assert_eq!(value, theirs.0);
                theirs.2.fetch_add(1, SeqCst);
                if theirs.1 {
                    fail();
                }
            });
            assert!(!task.is_cancelled());
            drop(panic::catch_unwind(panic::AssertUnwindSafe(|| end(task))));
            assert_eq!((Arc::strong_count(&witness), witness.2.load(SeqCst)), (1, runs));
        }
    }
}

#[test]
fn a_capture_of_any_shape_is_kept_and_dropped_once() {
    is_kept_and_dropped_once(());
    is_kept_and_dropped_once((1_u8, 2_u32));
    is_kept_and_dropped_once([3_usize; 3]);
    is_kept_and_dropped_once([4_usize; 4]);
    is_kept_and_dropped_once([5_u8; 1024]);
    is_kept_and_dropped_once(u128::MAX);
    is_kept_and_dropped_once(Aligned(6));
}
