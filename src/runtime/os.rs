//! Real threads and the real clock: the one place in the library that may use std's.
#![allow(clippy::disallowed_types, clippy::disallowed_methods)]

mod mutex;
mod parker;
mod spin;

use super::lending::{OsCell, OsLease};
use super::{Atomic, Commons, Counter, Locals, Lock, Mutex, Parker, Runtime, Word};
use crate::failure::contain;
use crate::thread::{Thread, ThreadSpec};
use mutex::OsMutex;
use parker::OsParker;
use spin::{LONGEST_SPIN, spin_until};
use std::cell::{Cell, OnceCell};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZero;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, AtomicUsize};
use std::sync::{Arc, Condvar, LazyLock, Mutex as StdMutex, MutexGuard, PoisonError};
use std::thread::LocalKey;
use std::time::{Duration, Instant};
use std::{io, ptr, thread};

/// The operating system's threads and monotonic clock. Every executor's default runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Os {}

/// Threads take identities in blocks, so that making a task touches no shared cache line.
const IDENTITY_BLOCK: u64 = 1 << 16;

/// Long enough for a submitter to queue a hundred tasks, and short beside a wake-up.
const GIVE_WAY: Duration = Duration::from_micros(4);

thread_local! {
    static CURRENT: OnceCell<Thread> = const { OnceCell::new() };
    static LOCALS: Locals<Os> = Locals::default();
    static NEXT_IDENTITY: Cell<u64> = const { Cell::new(0) };
}

// SAFETY: each object is std's, and each thread has locals of its own.
#[allow(unsafe_code)]
unsafe impl Runtime for Os {
    type Atomic<T: Word> = OsAtomic<T>;
    type Counter = OsAtomic<u64>;
    type Mutex<T: Hash + Send + 'static> = OsMutex<T>;
    type Lock = OsLock;
    type Parker = OsParker;
    type Cell<T: Hash> = OsCell<T>;
    type Lease = OsLease;
    type Identity = u64;
    type Stamp = ();

    #[inline]
    fn stamp() {}

    #[inline]
    fn identity() -> u64 {
        static BLOCKS: Serial = Serial::new();
        let mut identity = NEXT_IDENTITY.get();
        if identity.is_multiple_of(IDENTITY_BLOCK) {
            identity = BLOCKS.next() * IDENTITY_BLOCK;
        }
        NEXT_IDENTITY.set(identity + 1);
        identity
    }

    fn spawn<I: Hash + Send + 'static>(
        spec: ThreadSpec,
        thread: Thread,
        input: I,
        body: fn(I),
    ) -> Result<(), (io::Error, I)> {
        let mut builder = thread::Builder::new();
        if let Some(name) = spec.name {
            if name.contains('\0') {
                let cause = format!("the thread name {name:?} contains a NUL");
                return Err((io::Error::new(io::ErrorKind::InvalidInput, cause), input));
            }
            builder = builder.name(name);
        }
        if let Some(bytes) = spec.stack_size {
            builder = builder.stack_size(bytes);
        }
        // std drops the closure when it cannot start a thread, so the input travels beside it.
        let ours = Arc::new(StdMutex::new(Some(input)));
        let theirs = Arc::clone(&ours);
        let claim = |parcel: Arc<StdMutex<Option<I>>>| {
            lock(&parcel).take().expect("only a started thread or a failed start takes the input")
        };
        let run = move || {
            CURRENT.with(|current| {
                current.get_or_init(|| thread);
            });
            spec.on_start.iter().for_each(|callback| contain::<Self>(&*callback.0));
            // Rust has reported a panic that gets this far.
            contain::<Self>(|| body(claim(theirs)));
            spec.on_stop.iter().for_each(|callback| contain::<Self>(&*callback.0));
        };
        let started = match spec.container {
            Some(container) => container.start(builder, run),
            None => builder.spawn(run).map(drop),
        };
        started.map_err(|error| (error, claim(ours)))
    }

    #[inline(always)]
    fn with_current<T>(f: impl FnOnce(&Thread) -> T) -> T {
        with_local(
            &CURRENT,
            #[inline(always)]
            |current| f(current.get_or_init(Thread::new)),
        )
    }

    #[inline(always)]
    fn with_locals<T>(f: impl FnOnce(&Locals<Self>) -> T) -> T {
        // Not `with_local`, whose stand-in would cost each `join` a register and a check.
        #[cold]
        #[inline(never)]
        fn with_stand_in<T>(f: impl FnOnce(&Locals<Os>) -> T) -> T {
            f(&Locals::default())
        }
        match LOCALS.try_with(ptr::from_ref) {
            // SAFETY: as in `with_local`.
            Ok(locals) => f(unsafe { &*locals }),
            Err(_) => with_stand_in(f),
        }
    }

    #[inline]
    fn with_commons<T>(f: impl FnOnce(&Commons<Self>) -> T) -> T {
        static COMMONS: LazyLock<Commons<Os>> = LazyLock::new(Commons::default);
        f(&COMMONS)
    }

    fn processors() -> usize {
        thread::available_parallelism().map_or(1, NonZero::get)
    }

    #[inline]
    fn now() -> Duration {
        static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
        ORIGIN.elapsed()
    }

    #[inline]
    fn spin_until(is_ready: impl Fn() -> bool) -> bool {
        spin_until(is_ready)
    }

    #[inline]
    fn give_way_if(is_wanted: impl Fn() -> bool) {
        if is_wanted() {
            spin::pause_for(GIVE_WAY);
        }
    }
}

/// `LocalKey::with`, but inlined, and with a stand-in for a local that is gone: a pool kept in
/// another thread-local can be dropped after it.
#[inline(always)]
#[allow(unsafe_code)]
fn with_local<L: Default, T>(key: &'static LocalKey<L>, f: impl FnOnce(&L) -> T) -> T {
    #[cold]
    fn stand_in<L: Default>() -> Box<L> {
        Box::default()
    }
    let mut spare = None;
    f(match key.try_with(ptr::from_ref) {
        // SAFETY: a thread-local that is alive is destroyed only after the calls that its thread
        // is in have returned.
        Ok(local) => unsafe { &*local },
        Err(_) => spare.insert(stand_in()),
    })
}

#[inline]
pub(super) fn lock<T>(mutex: &StdMutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts from 1, unseen by any checker. Only for names, which nothing may branch on.
#[derive(Debug)]
pub(crate) struct Serial(AtomicU64);

impl Serial {
    pub(crate) const fn new() -> Self {
        Self(AtomicU64::new(1))
    }

    pub(crate) fn next(&self) -> u64 {
        self.0.fetch_add(1, Relaxed)
    }
}

/// A flag that no checker sees. It may decide only how long a thread polls or pauses, so it is
/// read only within [`Runtime::spin_until`] and [`Runtime::give_way_if`].
#[derive(Default)]
pub(crate) struct Hint(AtomicBool);

impl Hint {
    #[inline]
    pub(crate) fn get(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// Leaves the cache line shared if there is no change.
    #[inline]
    pub(crate) fn set(&self, value: bool) {
        if self.get() != value {
            self.0.store(value, SeqCst);
        }
    }
}

pub struct OsAtomic<T>(AtomicU64, PhantomData<T>);

impl<T: Word> Atomic<T> for OsAtomic<T> {
    fn new(_: &'static str, value: T) -> Self {
        Self(AtomicU64::new(value.to_bits()), PhantomData)
    }

    #[inline]
    fn get(&self) -> T {
        T::from_bits(self.0.load(SeqCst))
    }

    #[inline]
    fn set(&self, value: T) {
        self.0.store(value.to_bits(), SeqCst);
    }

    #[inline]
    fn compare_and_set(&self, expected: T, new: T) -> bool {
        // A failed exchange is only a read, and a plain read leaves the cache line shared.
        self.0.load(SeqCst) == expected.to_bits()
            && self.0.compare_exchange(expected.to_bits(), new.to_bits(), SeqCst, SeqCst).is_ok()
    }

    #[inline]
    fn get_and_update(&self, change: impl Fn(T) -> T) -> T {
        T::from_bits(self.0.update(SeqCst, SeqCst, |bits| change(T::from_bits(bits)).to_bits()))
    }

    fn spin_while(&self, value: T) {
        while self.0.load(SeqCst) == value.to_bits() {
            thread::yield_now();
        }
    }
}

impl Counter for OsAtomic<u64> {
    fn new(label: &'static str) -> Self {
        Atomic::new(label, 0)
    }

    fn get(&self) -> u64 {
        Atomic::get(self)
    }

    #[inline]
    fn add(&self, amount: u64) {
        self.0.fetch_add(amount, SeqCst);
    }

    fn add_from(&self, other: &Self) {
        self.add(Atomic::get(other));
    }

    fn raise_to(&self, floor: u64) {
        self.0.fetch_max(floor, SeqCst);
    }
}

pub struct OsLock {
    mutex: StdMutex<()>,
    /// The address of one of the holder's thread-locals, or 0.
    owner: AtomicUsize,
}

/// Only the outermost guard holds anything.
pub struct OsLockGuard<'a>(Option<(&'a AtomicUsize, MutexGuard<'a, ()>)>);

impl Lock for OsLock {
    type Guard<'a> = OsLockGuard<'a>;

    fn new(_: &'static str) -> Self {
        Self { mutex: StdMutex::new(()), owner: AtomicUsize::new(0) }
    }

    fn lock(&self) -> OsLockGuard<'_> {
        let me = NEXT_IDENTITY.with(|local| ptr::from_ref(local).addr());
        if self.owner.load(SeqCst) == me {
            return OsLockGuard(None);
        }
        let held = lock(&self.mutex);
        self.owner.store(me, SeqCst);
        OsLockGuard(Some((&self.owner, held)))
    }
}

impl Drop for OsLockGuard<'_> {
    fn drop(&mut self) {
        if let Some((owner, _)) = &self.0 {
            owner.store(0, SeqCst);
        }
    }
}

/// Only a model looks at these hashes.
macro_rules! hash_nothing {
    ($($object:ident $(<$parameter:ident>)?),*) => {$(
        impl$(<$parameter>)? Hash for $object$(<$parameter>)? {
            fn hash<H: Hasher>(&self, _: &mut H) {}
        }
    )*};
}
hash_nothing!(OsAtomic<T>, OsMutex<T>, OsLock, OsParker);
