//! shuttle as an engine, under its own samplers or an exhaustive scheduler.

mod exhaustive;
mod fingerprint;
mod gate;
mod sampler;
mod threads;

use super::campaign::{Campaign, Judged};
use super::hosted::{self, Halt, Terms};
use super::{PCT_DEPTHS, Reach, Report, Sampling, Strategy};
use crate::budget::Cutoff;
use exhaustive::Exhaustive;
use gate::{Gate, Gated, Picker};
use sampler::{Demands, Sampler};
use shuttle::scheduler::{
    PctScheduler, RandomScheduler, RoundRobinScheduler, UncontrolledNondeterminismCheckScheduler,
};
use shuttle::{Config, FailurePersistence, MaxSteps, Runner};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Once;

const MOST_STEPS: u64 = 1_000_000;

/// How many schedules are drawn before the strategy or the PCT depth changes.
const BATCH: u64 = 250;

/// Depth first, an exploration can be long in coming to a shallow fault that these find at once.
const SCOUTING: Sampling = Sampling { strategy: Strategy::Mixed, seed: 0, schedules: 2 * BATCH };

/// How many schedules are run twice, to see that they go the same way.
const REPEATED: u64 = 16;

pub(super) fn exhaust(campaign: Campaign) -> Report {
    let (clock, plan) = (campaign.clock, &campaign.plan);
    let keeps_time =
        plan.reads_clock || plan.scenario.until.is_some() || plan.scenario.code.is_some();
    let terms = Terms { clock, judged: Judged::EveryState, most_steps: MOST_STEPS };
    let mut states = 0;
    let (campaign, early) = hosted::hosting(campaign, || {
        draw(SCOUTING)?;
        hosted::until_settled(|| {
            let (picker, result) = explore(Exhaustive::new(keeps_time), terms);
            states = picker.states();
            result
        })
    });
    let report = campaign.into_report(early.err().unwrap_or(Reach::Complete), terms.judged);
    Report { states, ..report }
}

pub(super) fn sample(campaign: Campaign, sampling: Sampling) -> Report {
    let (campaign, early) = hosted::hosting(campaign, || draw(sampling));
    campaign.into_report(early.err().unwrap_or(Reach::Sampled), Judged::SomeStates)
}

/// shuttle's first run installs a panic hook that prints at every later panic in the process, and
/// loom ends each of its threads with one. So have that run early, and put the old hook back.
pub(crate) fn keep_panic_hook_out() {
    static DONE: Once = Once::new();
    DONE.call_once(|| {
        let hook = panic::take_hook();
        Runner::new(RoundRobinScheduler::new(1), Config::new()).run(|| {});
        panic::set_hook(hook);
    });
}

fn draw(sampling: Sampling) -> Result<(), Reach> {
    let clock = hosted::with(|hosting| hosting.campaign.clock);
    let terms = Terms { clock, judged: Judged::SomeStates, most_steps: MOST_STEPS };
    let left = || sampling.schedules.saturating_sub(hosted::with(|of| of.campaign.schedules));
    hosted::until_settled(|| check_determinism(REPEATED.min(left() / 2) as usize, terms))?;
    for batch in (0..).take_while(|_| left() > 0) {
        let (seed, runs) = (sampling.seed_of(batch), left().min(BATCH) as usize);
        let sampler = match sampling.depth_of(batch) {
            Some(depth) => {
                Sampler::new(PctScheduler::new_from_seed(seed, depth, runs), Demands::Contest)
            }
            None => Sampler::new(RandomScheduler::new_from_seed(seed, runs), Demands::Nothing),
        };
        let (sampler, result) = explore(sampler, terms);
        sampler.use_up();
        if let Err(Halt::At(reach)) = result {
            return Err(reach);
        }
    }
    Ok(())
}

/// shuttle's check reports by a panic.
fn check_determinism(schedules: usize, terms: Terms) -> Result<(), Halt> {
    let once = PctScheduler::new_from_seed(0, PCT_DEPTHS[0], schedules);
    let twice = UncontrolledNondeterminismCheckScheduler::new(once);
    let check = || explore(Sampler::new(twice, Demands::Contest), terms).1;
    panic::catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        match message.or(payload.downcast_ref::<&str>().copied()) {
            Some(message) if message.starts_with("possible nondeterminism") => {
                Err(Halt::At(Reach::CutShort(Cutoff::Nondeterminism)))
            }
            _ => panic::resume_unwind(payload),
        }
    })
}

fn explore<P: Picker + 'static>(picker: P, terms: Terms) -> (P, Result<(), Halt>) {
    let mut config = Config::new();
    // A run has its own limit, and a violation its own trace.
    (config.max_steps, config.failure_persistence) = (MaxSteps::None, FailurePersistence::None);
    let gated = Rc::new(RefCell::new(Gated { picker, halt: None }));
    Runner::new(Gate(Rc::clone(&gated)), config).run(move || threads::run(terms));
    let gated = Rc::into_inner(gated).expect("the runner is gone").into_inner();
    (gated.picker, gated.halt.map_or(Ok(()), Err))
}
