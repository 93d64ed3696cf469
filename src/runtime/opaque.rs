use super::Runtime;
use std::hash::{Hash, Hasher};

/// A value of any type, which hashes as a stamp that was made after it.
pub(crate) struct Opaque<T, R: Runtime>(T, R::Stamp);

impl<T, R: Runtime> Opaque<T, R> {
    pub(crate) fn new(value: T) -> Self {
        Self(value, R::stamp())
    }

    pub(crate) fn get(&self) -> &T {
        &self.0
    }

    pub(crate) fn into_inner(self) -> T {
        self.0
    }
}

impl<T, R: Runtime> Hash for Opaque<T, R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.1.hash(state);
    }
}
