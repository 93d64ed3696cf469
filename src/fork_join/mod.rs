//! The state that this part of the framework keeps in a runtime.

use crate::runtime::Runtime;
use std::marker::PhantomData;

/// Its part of each thread's [`Locals`](crate::runtime::Locals).
#[derive(Hash)]
pub(crate) struct Local<R: Runtime>(PhantomData<R>);

impl<R: Runtime> Default for Local<R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// Its part of the [`Commons`](crate::runtime::Commons).
pub(crate) struct Common<R: Runtime>(PhantomData<R>);

impl<R: Runtime> Default for Common<R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}
