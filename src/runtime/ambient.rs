//! What Java keeps in statics and thread-locals. std's would outlive a model's run, and be shared
//! by all its threads.

use super::Runtime;
use crate::{completable, fork_join};

/// One thread's own state. A model hashes it whenever a scope ends, so no mutable borrow of a
/// part of it may span one.
#[derive(Hash)]
pub struct Locals<R: Runtime> {
    pub(crate) fork_join: fork_join::Local<R>,
    pub(crate) completable: completable::Local<R>,
}

/// The executors that belong to no one. Making them starts no thread.
pub struct Commons<R: Runtime> {
    pub(crate) fork_join: fork_join::Common<R>,
    pub(crate) completable: completable::Common<R>,
}

impl<R: Runtime> Default for Locals<R> {
    fn default() -> Self {
        Self { fork_join: Default::default(), completable: Default::default() }
    }
}

impl<R: Runtime> Default for Commons<R> {
    fn default() -> Self {
        Self { fork_join: Default::default(), completable: Default::default() }
    }
}
