//! A program's own code on the simulator: what it may share unseen, and its panics.
//!
//! Such code can share state that no checker sees, in a std mutex or a static. All of that counts
//! as one object, which the code reads and writes each time that it gets to run. The object's value
//! is the order of those turns, with all that each thread knew at its own. So two states are equal
//! only if deterministic code has left the unseen state equal too.

use super::Op;
use super::world::{self, World, stop_before};
use crate::properties::{Access, Event};
use std::any::Any;
use std::panic;
use std::sync::Once;

/// The label of the object that stands for unseen state.
pub(crate) const UNSEEN: &str = "unseen_state";

/// Whose code a thread is running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    Library,
    Guest,
}

/// Puts back the author whose code was running.
pub(super) struct Visit(Option<Author>);

impl Visit {
    /// Call [`take_turn`] before the author's code runs.
    #[inline]
    pub(super) fn begin(world: &mut World, author: Author) -> Self {
        let counts = world.runs_program() && world.peek.is_none();
        Self(counts.then(|| std::mem::replace(&mut world.me().author, author)))
    }

    /// Whose code made the visit, in a program.
    pub(super) fn caller(&self) -> Option<Author> {
        self.0
    }
}

impl Drop for Visit {
    #[inline]
    fn drop(&mut self) {
        if let Some(caller) = self.0 {
            world::if_installed(|world| world.me().author = caller);
        }
    }
}

impl World {
    #[inline]
    pub(crate) fn runs_program(&self) -> bool {
        self.commons.is_some()
    }

    /// Others may have moved since the running thread last ran a guest's code. Returns whether
    /// that code is to go on now, so that [`take_turn`] is due.
    #[inline]
    pub(super) fn owe_turn(&mut self) -> bool {
        if self.unseen.is_none() || self.peek.is_some() {
            return false;
        }
        let me = self.me();
        me.owes_turn = true;
        me.author == Author::Guest
    }

    /// Ends the run with a violation, unless one has already.
    pub(super) fn crash(&mut self, explanation: String) {
        if !std::mem::replace(&mut self.has_crashed, true) {
            self.watch(|_, events| events.push(Event::Panicked(explanation.into())));
        }
    }

    /// Whether a destructor takes `op` at once. Were its thread to stop in an unwind, every other
    /// would seem to be panicking too.
    #[inline]
    pub(super) fn skips_stop(&mut self, op: Op) -> bool {
        if !self.runs_program() || !std::thread::panicking() {
            return false;
        }
        self.crash(
            "A destructor used a shared object while its thread unwound, and the checker cannot \
             follow that."
                .to_owned(),
        );
        !op.awaited().is_some_and(|object| op.is_blocked_by(self.word(object)))
    }
}

/// Reads and writes the unseen state, if a guest's code is about to run and others may have moved.
#[cold]
pub(super) fn take_turn() {
    let unseen = world::with(|world| {
        let unseen = world.unseen.filter(|_| world.peek.is_none() && !std::thread::panicking())?;
        let me = world.me();
        (me.author == Author::Guest && std::mem::take(&mut me.owes_turn)).then_some(unseen)
    });
    let Some(unseen) = unseen else { return };
    stop_before(Op::Write(unseen));
    world::with(|world| {
        let memory = world.me().memory;
        let object = &mut world.objects[unseen.index()];
        // The mentions add up too, as any handle that a guest has seen may be kept there.
        object.content = object.content.then(memory);
        let (content, old) = (object.content, object.word);
        world.observe(content);
        world.access(unseen, Access::Update { old, new: old + 1 }, 0);
    });
}

/// A panic has ended a program's thread.
pub(super) fn uncaught(payload: &(dyn Any + Send)) {
    let message = payload.downcast_ref::<String>().map_or("no message", String::as_str);
    world::with(|world| world.crash(format!("A thread ended with an uncaught failure: {message}")));
}

/// Makes each `panic!` in a program a violation, even one that a pool would catch.
pub(super) fn watch_panics() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        crate::engines::keep_panic_hook_out();
        let outer = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            let message = panic.payload_as_str().unwrap_or("a panic with no message");
            let is_a_programs = world::if_free(|world| {
                world.runs_program().then(|| world.crash(format!("{place}: {message}")))
            });
            if is_a_programs.is_none() {
                outer(panic);
            }
        }));
    });
}
