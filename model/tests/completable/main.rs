//! `CompletableFuture` under the checkers, on the virtual clock, and beside the real JDK.

#[path = "../java/mod.rs"]
mod java;

mod cases;
mod jdk;
mod player;
mod races;
mod time;
