//! The simulator's shared objects. Each is a handle to a word in the [`World`](super::World).

mod lease;

pub use lease::SimLease;

use super::guest::take_turn;
use super::world::{self, Object, PeekBlocked, stop_before};
use super::{Counters, Digest, ObjectId, Op, Permit};
use crate::properties::{Access, Role};
use juc::runtime::{Atomic, CheckedCell, Counter, Lock, Mutex, Parker, Word};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::{self, PoisonError};
use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub(super) id: ObjectId,
    digest: Digest,
}

impl Handle {
    /// In a search the id comes from outside, so that it can be one which is no longer in use.
    pub(super) fn create(label: &'static str, word: u64, content: impl FnOnce() -> Digest) -> Self {
        let (tracked, set_up) = world::with(|world| (world.remembers(), world.roots.is_some()));
        let given = (tracked && set_up && !std::thread::panicking())
            .then(|| stop_before(Op::Create(label)));
        let content = if tracked { content() } else { Digest::default() };
        world::with(|world| {
            let given = given.filter(|_| world.tracking.is_some());
            let id = ObjectId(given.unwrap_or(world.objects.len() as u64) as u32);
            // The monitors follow a scenario's one pool. A program may have any number.
            let role =
                Some(Role::of(label)).filter(|role| !role.is_watched() || !world.runs_program());
            let object = Object { label, role: role.unwrap_or_default(), word, content };
            if let Some(reused) = world.objects.get_mut(id.index()) {
                *reused = object;
            } else {
                world.objects.resize(id.index(), Object::default());
                world.objects.push(object);
            }
            world.touched.push(id);
            let digest = world.digest_of(id);
            if !world.threads.is_empty() {
                world.observe(digest);
                world.access(id, Access::Create(word), 0);
            }
            Self { id, digest }
        })
    }

    fn plain(label: &'static str, word: u64) -> Self {
        Self::create(label, word, Digest::default)
    }

    /// Stops before `op`. Then `act` gives, for the object's word, the access and what it reveals.
    #[inline]
    fn step(self, op: fn(ObjectId) -> Op, act: impl FnOnce(u64) -> (Access, u64)) -> u64 {
        stop_before(op(self.id));
        self.act(act)
    }

    #[inline]
    fn act(self, act: impl FnOnce(u64) -> (Access, u64)) -> u64 {
        let (seen, turn_is_due) = world::with(|world| {
            let (access, seen) = act(world.word(self.id));
            world.access(self.id, access, seen);
            // Nothing may come between setting a timer and waiting for it.
            (seen, !matches!(access, Access::Arm(_)) && world.owe_turn())
        });
        if turn_is_due {
            take_turn();
        }
        seen
    }

    fn read(self) -> u64 {
        self.step(Op::Read, |word| (Access::Read(word), word))
    }

    fn acquire(self) {
        stop_before(Op::Lock(self.id));
        let turn_is_due = world::with(|world| {
            let content = std::mem::take(&mut world.objects[self.id.index()].content);
            world.observe(content);
            world.me().held.push(self.id);
            world.access(self.id, Access::Lock, 0);
            world.owe_turn()
        });
        if turn_is_due {
            take_turn();
        }
    }

    fn release(self, content: Digest) {
        world::if_installed(|world| {
            world.objects[self.id.index()].content = content;
            world.me().held.retain(|&held| held != self.id);
            world.access(self.id, Access::Unlock, 0);
        });
    }
}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.mention(state);
    }
}

#[derive(Hash)]
pub struct SimAtomic<T>(Handle, PhantomData<T>);

impl<T: Word> Atomic<T> for SimAtomic<T> {
    fn new(label: &'static str, value: T) -> Self {
        Self(Handle::plain(label, value.to_bits()), PhantomData)
    }

    fn get(&self) -> T {
        T::from_bits(self.0.read())
    }

    fn set(&self, value: T) {
        self.0.step(Op::Write, |old| (Access::Set { old, new: value.to_bits() }, 0));
    }

    fn compare_and_set(&self, expected: T, new: T) -> bool {
        let (expected, new) = (expected.to_bits(), new.to_bits());
        let swapped = self.0.step(Op::Write, |old| match old == expected {
            true => (Access::Swapped { old, new }, 1),
            false => (Access::NotSwapped { expected, found: old }, 0),
        });
        swapped == 1
    }

    fn get_and_update(&self, change: impl Fn(T) -> T) -> T {
        T::from_bits(self.0.step(Op::Write, |old| {
            (Access::Update { old, new: change(T::from_bits(old)).to_bits() }, old)
        }))
    }

    fn spin_while(&self, value: T) {
        stop_before(Op::SpinWhile(self.0.id, value.to_bits()));
        self.0.act(|word| (Access::Spin(word), 0));
    }
}

/// `None` while the search leaves counters out.
#[derive(Hash)]
pub struct SimCounter(Option<Handle>);

impl SimCounter {
    fn update(&self, change: impl FnOnce(u64) -> u64) {
        match self.0 {
            Some(handle) => {
                handle.step(Op::Write, |old| (Access::Update { old, new: change(old) }, 0));
            }
            None => skip_step(),
        }
    }
}

/// Stands for an operation on a counter that is left out.
fn skip_step() {
    let turn_is_due = world::with(|world| {
        world.skipped_ops += usize::from(!world.has_crashed);
        world.owe_turn()
    });
    if turn_is_due {
        take_turn();
    }
}

impl Counter for SimCounter {
    fn new(label: &'static str) -> Self {
        let counters = world::with(|world| world.counters);
        Self((counters == Counters::Tracked).then(|| Handle::plain(label, 0)))
    }

    fn get(&self) -> u64 {
        self.0.map(Handle::read).unwrap_or_else(|| {
            world::with(|world| world.missed_counter = true);
            0
        })
    }

    fn add(&self, amount: u64) {
        self.update(|old| old + amount);
    }

    fn add_from(&self, other: &Self) {
        let amount = other.0.map(Handle::read).unwrap_or_else(|| {
            skip_step();
            0
        });
        self.add(amount);
    }

    fn raise_to(&self, floor: u64) {
        self.update(|old| old.max(floor));
    }
}

/// The std mutex is never contended: it only lends the data safely.
pub struct SimMutex<T>(Handle, sync::Mutex<T>);

/// The handle is `None` in a look from outside, which takes no lock.
pub struct SimMutexGuard<'a, T: Hash>(Option<Handle>, sync::MutexGuard<'a, T>);

impl<T: Hash + Send + 'static> Mutex<T> for SimMutex<T> {
    type Guard<'a> = SimMutexGuard<'a, T>;

    fn new(label: &'static str, data: T) -> Self {
        Self::holding(label, data)
    }

    fn lock(&self) -> SimMutexGuard<'_, T> {
        self.guard()
    }
}

/// The lock lets the search see what passes through a cell. It looks for no data race.
impl<T: Hash> CheckedCell<T> for SimMutex<T> {
    fn new(label: &'static str, data: T) -> Self {
        Self::holding(label, data)
    }

    fn with_mut<O>(&self, access: impl FnOnce(*mut T) -> O) -> O {
        access(&raw mut *self.guard())
    }
}

impl<T: Hash> SimMutex<T> {
    fn holding(label: &'static str, data: T) -> Self {
        Self(Handle::create(label, 0, || Digest::of(&data)), sync::Mutex::new(data))
    }

    fn guard(&self) -> SimMutexGuard<'_, T> {
        let handle = if world::with(|world| world.peek.is_some()) {
            if self.0.read() != 0 {
                std::panic::resume_unwind(Box::new(PeekBlocked));
            }
            None
        } else {
            self.0.acquire();
            Some(self.0)
        };
        SimMutexGuard(handle, self.1.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T> Hash for SimMutex<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T: Hash> Deref for SimMutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T: Hash> DerefMut for SimMutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

impl<T: Hash> Drop for SimMutexGuard<'_, T> {
    fn drop(&mut self) {
        let Some(handle) = self.0 else { return };
        let mut tracked = false;
        world::if_installed(|world| tracked = world.remembers());
        handle.release(if tracked { Digest::of(&*self.1) } else { Digest::default() });
    }
}

#[derive(Hash)]
pub struct SimLock(Handle);

/// The handle is `None` in a nested guard.
pub struct SimLockGuard(Option<Handle>);

impl Lock for SimLock {
    type Guard<'a> = SimLockGuard;

    fn new(label: &'static str) -> Self {
        Self(Handle::plain(label, 0))
    }

    fn lock(&self) -> SimLockGuard {
        // This lock holds no data, so a look from outside has no need of it.
        if world::with(|world| world.peek.is_some() || world.me().held.contains(&self.0.id)) {
            return SimLockGuard(None);
        }
        self.0.acquire();
        SimLockGuard(Some(self.0))
    }
}

impl Drop for SimLockGuard {
    fn drop(&mut self) {
        if let Some(handle) = self.0 {
            handle.release(Digest::default());
        }
    }
}

#[derive(Hash)]
pub struct SimParker(Handle);

impl SimParker {
    /// Returns the nanoseconds that were left.
    fn wake(&self) -> u64 {
        self.0.step(Op::Park, |word| (Access::Wake(word), Permit(word).left()))
    }
}

impl Parker for SimParker {
    fn new() -> Self {
        Self(Handle::plain("parker", 0))
    }

    fn park(&self) {
        self.wake();
    }

    fn park_timeout(&self, timeout: Duration) -> Duration {
        let armed = timeout.min(Permit::LONGEST);
        let had_permit = self.0.step(Op::Write, |word| match Permit(word).is_given() {
            true => (Access::Wake(word), 1),
            false => (Access::Arm(Permit::timed(armed).0), 0),
        });
        if had_permit == 1 { timeout } else { timeout - armed + Duration::from_nanos(self.wake()) }
    }

    fn unpark(&self) {
        self.0.step(Op::Write, |word| (Access::Unpark(Permit(word).given().0), 0));
    }
}
