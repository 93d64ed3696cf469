//! loom as an engine: its partial-order reduction picks the schedules, and no state is hashed.

mod choices;
mod objects;
mod threads;

use super::campaign::{Campaign, Judged};
use super::hosted::{self, Halt, Terms};
use super::{Reach, Report, Unchecked};
use crate::properties::BuiltIn;
use crate::scenario::Clock;
use crate::sim::on_large_stack;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use threads::Learnt;

/// The bounds that come before an exploration with none. Shallow faults show up far sooner in them.
const FIRST_BOUNDS: u8 = 2;

const MOST_STEPS: u64 = 2000;

/// More of loom's branches than one step can take.
const BRANCHES_PER_STEP: usize = 128;

thread_local! {
    /// loom wants a closure that is `Send`, though it never leaves this thread.
    static LEARNT: RefCell<Rc<Learnt>> = RefCell::default();
}

pub(super) fn check(campaign: Campaign, limit: Option<u8>) -> Report {
    let (clock, learnt) = (campaign.clock, Rc::new(Learnt::default()));
    LEARNT.set(Rc::clone(&learnt));
    let is_raced = || clock == Clock::Racing && learnt.has_timers.get();
    let mut finished = None;
    let (campaign, reach) = hosted::hosting(campaign, || {
        let last = limit.unwrap_or(FIRST_BOUNDS);
        for bound in (last.min(1)..=last).map(Some).chain(limit.is_none().then_some(None)) {
            // A timeout that may fire at any time hides a lost wake-up, so first go without.
            explore_each_choice(&learnt, bound, Clock::Patient)?;
            if is_raced() {
                explore_each_choice(&learnt, bound, Clock::Racing)?;
            }
            finished = bound.or(finished);
        }
        Ok(limit.map_or(Reach::Complete, Reach::Bounded))
    });
    let checks_wakeups = !campaign.plan.scenario.checks.skip.contains(&BuiltIn::NoLostWakeup);
    let is_program = campaign.plan.scenario.code.is_some();
    let mut report = campaign.into_report(reach.unwrap_or_else(|early| early), Judged::SomeStates);
    if is_raced() && is_program {
        report.unchecked.push(Unchecked::ReadingsOfRacingClock);
    } else if is_raced() && checks_wakeups {
        report.unchecked.push(Unchecked::WakeupsAfterEarlyTimeout);
    }
    report.preemptions = finished;
    report
}

fn explore_each_choice(learnt: &Learnt, bound: Option<u8>, clock: Clock) -> Result<(), Reach> {
    hosted::until_settled(|| {
        learnt.choices.take();
        loop {
            explore(bound, Terms { clock, judged: Judged::SomeStates, most_steps: MOST_STEPS })?;
            if !learnt.choices.borrow_mut().advance() {
                return Ok(());
            }
        }
    })
}

fn explore(bound: Option<u8>, terms: Terms) -> Result<(), Halt> {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = bound.map(usize::from);
    model.max_branches = MOST_STEPS as usize * BRANCHES_PER_STEP;
    model.expect_explicit_explore = true;
    // These may come from the environment, and would end an exploration as if it had finished.
    (model.max_duration, model.max_permutations, model.checkpoint_file) = (None, None, None);
    let run = move || {
        on_large_stack(|| {
            // Only a panic ends loom early, and between two runs it has no thread to disturb.
            if let Err(halt) = hosted::conclude_run() {
                panic::resume_unwind(Box::new(halt));
            }
            threads::run(&LEARNT.with_borrow(Rc::clone), terms);
        });
    };
    match panic::catch_unwind(AssertUnwindSafe(|| model.check(run))) {
        Ok(()) => hosted::conclude_run(),
        Err(payload) => {
            Err(*payload.downcast().unwrap_or_else(|fault| panic::resume_unwind(fault)))
        }
    }
}
