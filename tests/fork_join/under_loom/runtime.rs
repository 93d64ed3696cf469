//! A runtime of loom's own objects, so that loom sees each use of a frame.
#![allow(unsafe_code)]

use juc::runtime::{self, Commons, Locals, Os, Runtime, Word};
use juc::thread::{Thread, ThreadSpec};
use loom::sync::atomic::AtomicU64;
use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loom {}

loom::thread_local! {
    static CURRENT: OnceCell<Thread<Loom>> = OnceCell::new();
    static LOCALS: Locals<Loom> = Locals::default();
}

/// loom's own stacks are too small for a panic.
pub fn spawn(body: impl FnOnce() + Send + 'static) {
    loom::thread::Builder::new().stack_size(1 << 14).spawn(body).unwrap();
}

// SAFETY: each object is loom's model of std's, and each thread has locals of its own.
unsafe impl Runtime for Loom {
    type Atomic<T: Word> = Atomic<T>;
    type Counter = <Os as Runtime>::Counter;
    type Mutex<T: Hash + Send + 'static> = Mutex<T>;
    /// Fork/join has no reentrant lock.
    type Lock = <Os as Runtime>::Lock;
    type Parker = Parker;
    type Cell<T: Hash> = Cell<T>;
    type Lease = <Os as Runtime>::Lease;
    type Identity = u64;
    type Stamp = ();

    fn stamp() {}

    fn identity() -> u64 {
        Os::identity()
    }

    fn spawn<I: Hash + Send + 'static>(
        _: ThreadSpec,
        thread: Thread<Self>,
        input: I,
        body: fn(I),
    ) -> Result<(), (io::Error, I)> {
        spawn(move || {
            CURRENT.with(|current| current.set(thread).unwrap());
            body(input);
        });
        Ok(())
    }

    fn with_current<T>(f: impl FnOnce(&Thread<Self>) -> T) -> T {
        CURRENT.with(|current| f(current.get_or_init(Thread::new)))
    }

    fn with_locals<T>(f: impl FnOnce(&Locals<Self>) -> T) -> T {
        LOCALS.with(f)
    }

    fn with_commons<T>(_: impl FnOnce(&Commons<Self>) -> T) -> T {
        unreachable!("loom needs every thread to end, and the common pool's never do")
    }

    fn processors() -> usize {
        2
    }

    fn now() -> Duration {
        unreachable!("loom has no clock")
    }
}

/// loom weakens `SeqCst`, and misses some orders of plain loads. An update always sees the latest
/// value, and these order no more memory than the load or the store that they stand for.
pub struct Atomic<T>(AtomicU64, PhantomData<T>);

impl<T: Word> runtime::Atomic<T> for Atomic<T> {
    fn new(_: &'static str, value: T) -> Self {
        Self(AtomicU64::new(value.to_bits()), PhantomData)
    }

    fn get(&self) -> T {
        T::from_bits(self.0.fetch_add(0, Acquire))
    }

    fn set(&self, value: T) {
        self.0.swap(value.to_bits(), Release);
    }

    fn compare_and_set(&self, expected: T, new: T) -> bool {
        self.0.compare_exchange(expected.to_bits(), new.to_bits(), AcqRel, Acquire).is_ok()
    }

    fn get_and_update(&self, change: impl Fn(T) -> T) -> T {
        let change = |bits| Some(change(T::from_bits(bits)).to_bits());
        T::from_bits(self.0.fetch_update(AcqRel, Acquire, change).unwrap())
    }

    fn spin_while(&self, value: T) {
        while self.get() == value {
            loom::thread::yield_now();
        }
    }
}

pub struct Mutex<T>(loom::sync::Mutex<T>);

impl<T: Send + 'static> runtime::Mutex<T> for Mutex<T> {
    type Guard<'a> = loom::sync::MutexGuard<'a, T>;

    fn new(_: &'static str, data: T) -> Self {
        Self(loom::sync::Mutex::new(data))
    }

    fn lock(&self) -> Self::Guard<'_> {
        self.0.lock().unwrap()
    }
}

pub struct Parker(loom::sync::Mutex<bool>, loom::sync::Condvar);

impl runtime::Parker for Parker {
    fn new() -> Self {
        Self(loom::sync::Mutex::new(false), loom::sync::Condvar::new())
    }

    fn park(&self) {
        let mut permit = self.0.lock().unwrap();
        while !std::mem::take(&mut *permit) {
            permit = self.1.wait(permit).unwrap();
        }
    }

    /// The time never runs out.
    fn park_timeout(&self, timeout: Duration) -> Duration {
        self.park();
        timeout
    }

    fn unpark(&self) {
        *self.0.lock().unwrap() = true;
        self.1.notify_one();
    }
}

pub struct Cell<T>(loom::cell::UnsafeCell<T>);

impl<T> runtime::CheckedCell<T> for Cell<T> {
    fn new(_: &'static str, data: T) -> Self {
        Self(loom::cell::UnsafeCell::new(data))
    }

    fn with_mut<O>(&self, access: impl FnOnce(*mut T) -> O) -> O {
        self.0.with_mut(access)
    }
}

/// Only a search looks at these hashes.
macro_rules! hash_nothing {
    ($($object:ident $(<$parameter:ident>)?),*) => {$(
        impl$(<$parameter>)? Hash for $object$(<$parameter>)? {
            fn hash<H: Hasher>(&self, _: &mut H) {}
        }
    )*};
}
hash_nothing!(Atomic<T>, Mutex<T>, Parker);
