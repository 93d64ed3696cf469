//! A [`Body`] of any type, which is inline if it is small and boxed if not.
//!
//! Running or dropping one passes its words by value. Were its address passed instead, as by any
//! inline `dyn`, the compiler would keep a task in memory, and copy it at each of the many moves
//! between `execute` and a worker. Those copies cost more than the queue's lock does.
#![allow(unsafe_code)]

use super::Body;
use std::cell::UnsafeCell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{Deref, DerefMut};

type Word = MaybeUninit<*const ()>;
type Words = [Word; 4];

/// `words` always start with a live value of the type that `kind` was made for.
pub(super) struct Storage {
    words: UnsafeCell<Words>,
    kind: &'static Kind,
}

// SAFETY: it owns a `Body`, which is `Send`.
unsafe impl Send for Storage {}
// SAFETY: a shared one lends only a `&dyn Body`, and a `Body` is `Sync`.
unsafe impl Sync for Storage {}

/// Each function requires words that hold a live value of one type. The first two consume it.
struct Kind {
    run: unsafe fn(Word, Word, Word, Word),
    drop: unsafe fn(Word, Word, Word, Word),
    body: unsafe fn(*mut Words) -> *mut dyn Body,
}

impl Storage {
    #[inline(always)]
    pub(super) fn new<B: Body + 'static>(body: B) -> Self {
        if fits::<B>() {
            Self::holding(body, &Kinds::<B>::INLINE)
        } else {
            Self::holding(Box::new(body), &Kinds::<B>::BOXED)
        }
    }

    /// Calls the body, and drops it.
    #[inline(always)]
    pub(super) fn run(self) {
        let mut this = ManuallyDrop::new(self);
        let [a, b, c, d] = *this.words.get_mut();
        // SAFETY: the words are of this kind, and `this` is not dropped.
        unsafe { (this.kind.run)(a, b, c, d) }
    }

    /// `kind` is for a `T`.
    #[inline(always)]
    fn holding<T>(value: T, kind: &'static Kind) -> Self {
        assert!(fits::<T>());
        let mut words = [Word::uninit(); _];
        // SAFETY: a `T` fits, in size and in alignment.
        unsafe { words.as_mut_ptr().cast::<T>().write(value) };
        Self { words: UnsafeCell::new(words), kind }
    }
}

impl Drop for Storage {
    #[inline(always)]
    fn drop(&mut self) {
        let [a, b, c, d] = *self.words.get_mut();
        // SAFETY: the words are of this kind, and are not used again.
        unsafe { (self.kind.drop)(a, b, c, d) }
    }
}

impl Deref for Storage {
    type Target = dyn Body;

    #[inline]
    fn deref(&self) -> &Self::Target {
        // SAFETY: the words are of this kind, and the body lives as long as they are borrowed.
        unsafe { &*(self.kind.body)(self.words.get()) }
    }
}

impl DerefMut for Storage {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { &mut *(self.kind.body)(self.words.get()) }
    }
}

const fn fits<T>() -> bool {
    size_of::<T>() <= size_of::<Words>() && align_of::<T>() <= align_of::<Words>()
}

/// # Safety
/// `words` hold a live `T`, which no one else uses afterwards.
#[inline(always)]
unsafe fn unpack<T>(words: Words) -> T {
    // SAFETY: the caller's.
    unsafe { words.as_ptr().cast::<T>().read() }
}

struct Kinds<B>(B);

impl<B: Body + 'static> Kinds<B> {
    const INLINE: Kind = Kind {
        // SAFETY: the caller's, as `Kind` says.
        run: |a, b, c, d| unsafe { unpack::<B>([a, b, c, d]) }.call(),
        // SAFETY: likewise.
        drop: |a, b, c, d| drop(unsafe { unpack::<B>([a, b, c, d]) }),
        body: |words| words.cast::<B>(),
    };

    const BOXED: Kind = Kind {
        // SAFETY: the caller's, as `Kind` says.
        run: |a, b, c, d| unsafe { unpack::<Box<B>>([a, b, c, d]) }.call(),
        // SAFETY: likewise.
        drop: |a, b, c, d| drop(unsafe { unpack::<Box<B>>([a, b, c, d]) }),
        // SAFETY: likewise, and a box of a sized type is laid out as a pointer.
        body: |words| unsafe { words.cast::<*mut B>().read() },
    };
}
