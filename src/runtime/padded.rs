use std::ops::Deref;

/// Keeps a value off its neighbours' cache lines. Processors fetch lines in pairs.
#[derive(Hash)]
#[repr(align(128))]
pub(crate) struct Padded<T>(pub(crate) T);

impl<T> Deref for Padded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
