//! A scenario on another engine's threads: what loom and shuttle share.
//!
//! The pool's code runs on the [`Host`]'s threads, and each object that threads can race on is one
//! of the host's atomics or mutexes. The simulator's world keeps a copy of each word for the
//! watchers, the conditions and the timers, which neither host has. A step here is a step of the
//! simulator, so every run is also a schedule that `juc replay` can show.

mod footprint;
mod run;
mod sharing;

pub(super) use footprint::{Ledger, Place, Touch};
pub(super) use run::{End, Pace, Run, Terms};
pub(super) use sharing::{Shared, Sharing};

use super::Reach;
use super::campaign::Campaign;
use crate::sim::{Counters, Resumption, ThreadId};
use crate::simulation::Ending;
use std::cell::RefCell;

thread_local! {
    /// The hosts run all their threads on the calling one, and lend them nothing.
    static HOSTING: RefCell<Option<Hosting>> = const { RefCell::new(None) };
}

/// An engine that has threads, atomics and mutexes of its own.
pub(super) trait Host {
    /// Makes the host's operation for what `thread` is about to do, letting others go first if it
    /// is [`Pace::Scheduled`]. Returns the number chosen, if the operation is a choice.
    fn await_turn(thread: ThreadId, pace: Pace) -> u64;

    /// Does to the host's objects what the last step, `thread`'s, has done.
    fn publish(thread: ThreadId);

    /// The run is over: `thread` must hold up no other.
    fn retire(thread: ThreadId);
}

/// A campaign on a host.
pub(super) struct Hosting {
    pub(super) campaign: Campaign,
    pub(super) sharing: Sharing,
    counters: Counters,
    run: Option<Run>,
}

/// Why an exploration stops before its end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Halt {
    /// An assumption was wrong, and has been corrected.
    StartAgain,
    /// The check is over.
    At(Reach),
}

impl Hosting {
    pub(super) fn run(&mut self) -> &mut Run {
        self.parts().0
    }

    pub(super) fn parts(&mut self) -> (&mut Run, &mut Sharing, &mut Campaign) {
        (self.run.as_mut().expect("a run has begun"), &mut self.sharing, &mut self.campaign)
    }
}

/// Lets `explore` make runs for `campaign`.
pub(super) fn hosting<T>(campaign: Campaign, explore: impl FnOnce() -> T) -> (Campaign, T) {
    super::shuttle::keep_panic_hook_out();
    let (sharing, counters) = (Sharing::default(), Counters::LeftOut);
    drop(HOSTING.replace(Some(Hosting { campaign, sharing, counters, run: None })));
    let result = explore();
    (HOSTING.take().expect("explorations do not nest").campaign, result)
}

/// Lends the campaign. `f` must not call the host, which might switch threads.
pub(super) fn with<T>(f: impl FnOnce(&mut Hosting) -> T) -> T {
    HOSTING.with_borrow_mut(|hosting| f(hosting.as_mut().expect("a campaign is being hosted")))
}

/// Lends the current run, like [`with`].
pub(super) fn with_run<T>(f: impl FnOnce(&mut Run) -> T) -> T {
    with(|hosting| f(hosting.run()))
}

/// Sets the scenario up. No thread runs meanwhile, so there is nothing in it to explore.
pub(super) fn begin_run<H: Host>(terms: Terms) {
    with(|hosting| {
        hosting.run = Some(Run::new(&hosting.campaign, terms, hosting.counters, stop::<H>));
    });
}

/// Records the last run, if that has not been done.
///
/// # Errors
/// The exploration is not to go on.
pub(super) fn conclude_run() -> Result<(), Halt> {
    with(|hosting| {
        let Some(run) = hosting.run.take() else { return Ok(()) };
        let ending = match run.end.expect("the host has taken the run to its end") {
            End::Surprised => {
                if run.has_missed_counter {
                    hosting.counters = Counters::Tracked;
                }
                return Err(Halt::StartAgain);
            }
            End::Stopped => Ending::Stopped,
            End::Finished => Ending::Finished,
            End::CutShort(cutoff) => Ending::CutShort(cutoff),
        };
        hosting.campaign.record(&run.referee, ending).map_err(Halt::At)?;
        // Only between runs: a host that is repeating a prefix must see it go the same way.
        let spent = hosting.campaign.budget.spend(run.referee.decisions as u32);
        spent.map(drop).map_err(|cutoff| Halt::At(Reach::CutShort(cutoff)))
    })
}

/// Calls `explore` until it has made no wrong assumption.
///
/// # Errors
/// The check is over.
pub(super) fn until_settled(mut explore: impl FnMut() -> Result<(), Halt>) -> Result<(), Reach> {
    loop {
        match explore() {
            Ok(()) => return Ok(()),
            Err(Halt::StartAgain) => {}
            Err(Halt::At(reach)) => return Err(reach),
        }
    }
}

/// The whole life of `thread`, for the host's thread to call when it first has its turn.
pub(super) fn live<H: Host>(thread: ThreadId) {
    let body = with_run(|run| run.referee.execution.take_body(thread).filter(|_| !run.is_over()));
    if let Some(body) = body {
        with_run(|run| run.begin_step(thread, 0));
        body();
        with_run(|run| {
            run.referee.execution.take_back();
            run.referee.execution.world_mut().end_thread();
        });
        end_step::<H>();
    }
    if with_run(|run| run.is_over()) {
        H::retire(thread);
    }
}

/// Ends one step of the calling thread, and returns when it is to take the next.
fn stop<H: Host>() -> Resumption {
    let thread = end_step::<H>();
    let pace = with(|hosting| {
        let (run, sharing, _) = hosting.parts();
        if run.is_over() { Pace::Private } else { run.pace(thread, sharing) }
    });
    let number = if pace == Pace::Private { 0 } else { H::await_turn(thread, pace) };
    if with_run(|run| run.is_over()) {
        H::retire(thread);
    }
    with_run(|run| run.begin_step(thread, number))
}

/// Returns whose step it was.
fn end_step<H: Host>() -> ThreadId {
    let (thread, counts) = with(|hosting| {
        let (run, sharing, campaign) = hosting.parts();
        let was_over = run.is_over();
        let thread = run.end_step(sharing, campaign);
        // The step that finishes a run can race like any other.
        (thread, !was_over && matches!(run.end, None | Some(End::Finished)))
    });
    if counts {
        H::publish(thread);
    }
    thread
}
