//! One run on loom's threads.
//!
//! loom is exploring only while a thread waits for its turn. A race that it finds at any other
//! operation it reverses at the start of that turn, so a turn is atomic, whatever it touches.

use super::choices::Choices;
use super::objects::Objects;
use crate::budget::Cutoff;
use crate::engines::hosted::{self, End, Host, Ledger, Pace, Place, Run, Terms, Touch, with_run};
use crate::scenario::Clock;
use crate::sim::{Move, Op, ThreadId, on_large_stack};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const EVERYTHING: Place = Place::Ledger(Ledger::Everything);

thread_local! {
    static THREADS: RefCell<Option<Rc<Threads>>> = const { RefCell::new(None) };
}

/// What outlasts a run.
#[derive(Default)]
pub(super) struct Learnt {
    /// The most threads that a run has had. A word has a copy for each.
    pub(super) threads: Cell<usize>,
    /// Some thread has waited for a deadline.
    pub(super) has_timers: Cell<bool>,
    pub(super) choices: RefCell<Choices>,
}

pub(super) struct Threads {
    learnt: Rc<Learnt>,
    objects: Objects,
    clock: Clock,
    has_global_steps: bool,
    started: Cell<usize>,
    /// The running thread, if it has started and done nothing that another could see.
    newcomer: Cell<Option<ThreadId>>,
    /// Only a thread that is parked is ever unparked, so loom has no token to lose.
    parked: RefCell<Vec<(ThreadId, loom::thread::Thread)>>,
}

/// The body of loom's main thread, which goes on as the scenario's first.
pub(super) fn run(learnt: &Rc<Learnt>, terms: Terms) {
    hosted::begin_run::<Threads>(terms);
    learnt.choices.borrow_mut().begin_run();
    let plan = hosted::with(|hosting| Arc::clone(&hosting.campaign.plan));
    let threads = Rc::new(Threads {
        learnt: Rc::clone(learnt),
        objects: Objects::new(learnt.threads.get(), plan.scenario.tasks.len()),
        clock: terms.clock,
        has_global_steps: plan.has_global_steps,
        started: Cell::new(1),
        newcomer: Cell::new(None),
        parked: RefCell::default(),
    });
    THREADS.set(Some(Rc::clone(&threads)));
    threads.add_objects();
    threads.start_threads();
    live(ThreadId(0));
}

fn live(thread: ThreadId) {
    hosted::live::<Threads>(thread);
    current().newcomer.set(None);
    loom::explore();
}

fn current() -> Rc<Threads> {
    THREADS.with_borrow(Clone::clone).expect("a run has begun")
}

impl Host for Threads {
    fn await_turn(thread: ThreadId, pace: Pace) -> u64 {
        let (threads, op) = (current(), with_run(|run| run.world().thread(thread).op));
        // A thread that has only started has just been given its turn.
        let is_first = threads.newcomer.take() == Some(thread);
        let has_turn =
            pace == Pace::Joined || (is_first && with_run(|run| run.offers(Move::Thread(thread))));
        match op {
            Op::Lock(lock) if has_turn => threads.objects.lock(thread, lock),
            _ if has_turn => threads.read(thread, op),
            Op::Lock(lock) => explored(|| threads.objects.lock(thread, lock)),
            _ => threads.wait_for(thread, op),
        }
        match op {
            Op::Choose(most, coverage) => threads.learnt.choices.borrow_mut().next(most, coverage),
            _ => 0,
        }
    }

    fn publish(thread: ThreadId) {
        let threads = current();
        threads.add_objects();
        threads.touch(thread);
        with_run(|run| threads.objects.unlock(thread, &run.world().thread(thread).held));
        threads.start_threads();
        if with_run(|run| run.world().timer_of(thread).is_some()) {
            threads.learnt.has_timers.set(true);
        }
        // With timeouts off, time passes only at rest, so there is nothing to choose.
        while threads.clock == Clock::Patient && with_run(|run| may(run, Move::Tick)) {
            threads.tick(thread);
        }
        threads.wake(|run, sleeper| threads.has_a_move(run, sleeper));
    }

    fn retire(thread: ThreadId) {
        loom::skip_branch();
        let threads = current();
        threads.objects.unlock(thread, &[]);
        threads.wake(|_, _| true);
    }
}

impl Threads {
    /// Returns when `thread` can take `op`, or the run is over.
    fn wait_for(&self, thread: ThreadId, op: Op) {
        // A question that has to wait must still be tried before the step that holds it up.
        let mut may_park = !matches!(op, Op::Ask(_));
        loop {
            if may_park && !with_run(|run| self.has_a_move(run, thread)) {
                self.parked.borrow_mut().push((thread, loom::thread::current()));
                explored(loom::thread::park);
                self.read(thread, op);
            } else {
                explored(|| self.read(thread, op));
            }
            if with_run(|run| run.is_over() || run.offers(Move::Thread(thread))) {
                return;
            }
            if matches!(op, Op::Ask(_) | Op::Settle) {
                self.write(EVERYTHING);
            } else if with_run(|run| self.has_a_move(run, thread)) {
                self.tick(thread);
                self.wake(|run, sleeper| self.has_a_move(run, sleeper));
            }
            may_park = true;
        }
    }

    /// loom has no timeouts. Instead a thread that waits for a deadline may let time pass, at any
    /// point at which loom schedules it before it is woken.
    fn has_a_move(&self, run: &Run, thread: ThreadId) -> bool {
        run.is_over()
            || run.offers(Move::Thread(thread))
            || (run.offers(Move::Tick) && run.world().timer_of(thread).is_some())
    }

    fn tick(&self, thread: ThreadId) {
        hosted::with(|hosting| {
            let (run, _, campaign) = hosting.parts();
            run.tick(campaign.extent);
        });
        if self.has_global_steps {
            // Any step at all may be the one that lets a `settle` go before this tick.
            self.write(EVERYTHING);
        }
        self.touch(thread);
    }

    /// Reads the word that `op` is about to use.
    fn read(&self, thread: ThreadId, op: Op) {
        let place = op.object().map_or(EVERYTHING, Place::Object);
        let value = self.objects.word(place).expect("the word is shared").read(thread);
        with_run(|run| {
            let is_same = run.is_over() || value == value_at(run, place);
            assert!(is_same, "loom's atomic and the watchers' copy of it differ");
        });
    }

    fn write(&self, place: Place) {
        if let Some(word) = self.objects.word(place) {
            word.write(with_run(|run| value_at(run, place)));
        }
    }

    fn touch(&self, thread: ThreadId) {
        let mut touches = with_run(|run| std::mem::take(&mut run.touches));
        touches.extend(self.has_global_steps.then_some(Touch::Read(EVERYTHING)));
        for &touch in &touches {
            match touch {
                Touch::Read(place) => drop(self.objects.word(place).map(|word| word.read(thread))),
                Touch::Write(place) => self.write(place),
            }
        }
        with_run(|run| run.touches = touches);
    }

    fn add_objects(&self) {
        hosted::with(|hosting| {
            let (run, sharing, _) = hosting.parts();
            for object in run.world().objects_from(self.objects.len()) {
                self.objects.add(sharing.of(run.world(), object), run.world().word(object));
            }
        });
    }

    fn start_threads(&self) {
        let wanted = with_run(|run| run.world().threads.len());
        if wanted > loom::MAX_THREADS {
            return with_run(|run| run.finish(End::CutShort(Cutoff::Threads(loom::MAX_THREADS))));
        }
        if wanted > self.learnt.threads.get() {
            self.learnt.threads.set(wanted);
            return with_run(|run| run.finish(End::Surprised));
        }
        for thread in (self.started.replace(wanted)..wanted).map(ThreadId) {
            loom::thread::spawn(move || {
                loom::stop_exploring();
                current().newcomer.set(Some(thread));
                on_large_stack(|| live(thread));
            });
        }
    }

    fn wake(&self, is_due: impl Fn(&Run, ThreadId) -> bool) {
        self.parked.borrow_mut().retain(|(sleeper, handle)| {
            let is_due = with_run(|run| is_due(run, *sleeper));
            if is_due {
                handle.unpark();
            }
            !is_due
        });
    }
}

fn may(run: &Run, step: Move) -> bool {
    !run.is_over() && run.offers(step)
}

fn value_at(run: &Run, place: Place) -> u64 {
    match place {
        Place::Object(object) => run.world().word(object),
        Place::Ledger(_) | Place::Task(_) => 0,
    }
}

fn explored(operation: impl FnOnce()) {
    loom::explore();
    operation();
    loom::stop_exploring();
}
