//! Java's `CompletableFuture`: results that are chained, combined and timed out without blocking.
//!
//! ```
//! use juc::completable::CompletableFuture;
//! use std::time::Duration;
//!
//! let price = CompletableFuture::supply_async(|| 200);
//! let percent_off = CompletableFuture::try_supply_async(|| Ok("ten".parse::<u32>()?))
//!     .or_timeout(Duration::from_secs(5))
//!     .exceptionally(|_| 0);
//! let bill = price.then_combine(percent_off, |price, off| price * (100 - off) / 100);
//! assert_eq!(bill.join()?, 200);
//! # Ok::<(), juc::completable::CompletionError>(())
//! ```
//!
//! A failure that no one ever reads goes to the [failure handler](crate::Builder::on_failure) of the
//! pool on which its chain last ran, or is printed if there is none.

mod combine;
mod complete;
mod delayed;
mod dependents;
mod error;
mod future;
mod gather;
mod handle;
mod node;
mod outcome;
mod placement;
mod producer;
mod read;
mod runners;
mod stages;
mod steps;
mod submit;
mod timer;
mod trampoline;
mod waiters;

pub use delayed::{DelayedExecutor, delayed_executor};
pub use error::{BoxError, CompletionError, GetError};
pub use future::{CompletableFuture, Completer, State};
pub use placement::{Direct, On};
pub use read::Join;
pub(crate) use timer::Common;
pub(crate) use trampoline::Local;

#[cfg(doctest)]
#[doc = include_str!("../../docs/completable-future.md")]
struct ManualExamples;
