//! Tells this library's code from its users'. Only the library is known to keep the seam's rules.
//!
//! Both tests rest on names whose form the compiler does not promise. If it changes, more code
//! counts as a user's, which costs a model time and loses nothing.

use super::Runtime;
use std::any::type_name;
use std::panic::Location;

/// Whether the type `Code`, such as that of a closure, was written in this library.
#[inline(always)]
pub fn is_own_code<Code: ?Sized>() -> bool {
    // As bytes, so that the compiler works it out.
    let mut name = type_name::<Code>().as_bytes();
    while let [b'&' | b'<', rest @ ..] = name {
        name = rest;
    }
    name.starts_with(b"juc::")
}

/// Whether `location` is in this library's source.
pub fn is_own_source(location: &Location<'_>) -> bool {
    let root = file!().strip_suffix("guest.rs").map(|folder| folder.len() - "runtime/".len());
    root.is_some_and(|root| location.file().starts_with(&file!()[..root]))
}

/// Runs `body`, which calls a `Code`, as a [call-out](Runtime::call_out) if that is a user's.
#[inline(always)]
pub(crate) fn calling<R: Runtime, Code: ?Sized, T>(body: impl FnOnce() -> T) -> T {
    if is_own_code::<Code>() { body() } else { R::call_out(body) }
}
