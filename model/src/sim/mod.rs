//! The simulator: a [`Runtime`](juc::runtime::Runtime) whose threads are coroutines that stop
//! before each shared operation, on a virtual clock. A [`Scheduler`] says which moves next.

mod execution;
mod fiber;
mod guest;
mod memory;
mod objects;
mod op;
mod runtime;
mod scheduler;
mod seat;
mod world;

pub(crate) use execution::Execution;
pub(crate) use fiber::{Resumption, on_large_stack};
pub(crate) use guest::UNSEEN;
pub(crate) use memory::{Digest, Mentions};
pub(crate) use op::{CLOCK, Coverage, Op, Permit, tick_length};
pub use op::{ObjectId, ThreadId};
pub use runtime::Sim;
pub(crate) use runtime::checked_call;
pub use scheduler::{Choice, Move, Pct, Replay, Scheduler, Seeded};
pub(crate) use seat::{SEATED_LABELS, SEATINGS, SEATS, Seating, Seats};
pub(crate) use world::{Counters, Forgetting, SimThread, Tracking, World};
