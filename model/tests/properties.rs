//! Each property can fail: on the JDK's own defects where it has one, else on a broken history.

mod common;

use common::{scenario, search_all, violated};
use juc::pool::Ctl;
use juc::runtime::Word;
use juc::{RunState, Semantics};
use juc_model::properties::{
    Access, Activity, BuiltIn, Event, Figures, History, Instance, InterruptCause, Judge, Note,
    Probe, Property, Rest, Role, Runner, Standstill, Start, Watcher,
};
use juc_model::scenario::{Fate, Gauge, Hook, TaskId};
use juc_model::search::Coverage;
use juc_model::sim::ObjectId;
use juc_model::{Scenario, Search, Verdict};

use RunState::{Running, Shutdown, Stop, Terminated, Tidying};

const A: Instance = Instance { task: TaskId(0), number: 0 };
const FLAG: ObjectId = ObjectId(7);
const SUBMIT: Event = Event::Submitting(A);
const START: Event =
    Event::Started(Start { instance: A, at: None, ranked: false }, Runner::Worker(FLAG));
const END: Event = Event::Settled(A, Fate::Ran);
const INTERRUPT: Event = Event::Interrupted(FLAG, InterruptCause::Intended);
const WAKE_IDLE: Event = Event::Interrupted(FLAG, InterruptCause::WakeIdle);
const HOOK: Event = Event::HookCalled(Hook::Terminated);

const fn edge(from: RunState, to: RunState) -> Event {
    Event::StateChanged(from, to)
}

fn one_task() -> Scenario {
    scenario("pool = { core = 1, max = 2, capacity = 1 }\nthreads.client = ['execute A']")
}

/// The built-in properties that `events` violate.
fn broken_by(events: &[Event]) -> Vec<BuiltIn> {
    let scenario = one_task();
    let (judge, mut history) = (Judge::new(&scenario), History::new(&scenario));
    let violations = events.iter().filter_map(|event| judge.on_event(&mut history, event));
    violations.map(|violation| built_in(violation.property)).collect()
}

fn built_in(property: Property) -> BuiltIn {
    let Property::BuiltIn(property) = property else { panic!("{property:?} is not built in") };
    property
}

#[track_caller]
fn assert_breaks(property: BuiltIn, bad: &[Event], good: &[Event]) {
    assert_eq!(broken_by(bad), [property]);
    assert_eq!(broken_by(good), []);
}

/// The events of a thread that does `script`.
fn watched(script: impl FnOnce(&mut Thread)) -> Vec<Event> {
    let mut thread = Thread { watcher: Watcher::new(FLAG), events: Vec::new() };
    script(&mut thread);
    thread.events
}

struct Thread {
    watcher: Watcher,
    events: Vec<Event>,
}

impl Thread {
    fn access(&mut self, role: Role, access: Access) -> &mut Self {
        self.watcher.accessed(role, ObjectId(1), access, &mut self.events);
        self
    }

    fn enter(&mut self, function: &'static str) -> &mut Self {
        self.watcher.entered(function);
        self
    }

    fn leave(&mut self) -> &mut Self {
        self.watcher.left(&mut self.events);
        self
    }

    fn note(&mut self, note: Note) -> &mut Self {
        self.watcher.noted(note, &mut self.events);
        self
    }

    fn read(&mut self, state: RunState, count: u32) -> &mut Self {
        self.access(Role::Ctl, Access::Read(Ctl::new(state, count).to_bits()))
    }

    fn write(&mut self, old: Ctl, new: Ctl) -> &mut Self {
        self.access(Role::Ctl, Access::Swapped { old: old.to_bits(), new: new.to_bits() })
    }

    fn count(&mut self, old: u32, new: u32) -> &mut Self {
        self.write(Ctl::new(Running, old), Ctl::new(Running, new))
    }

    /// Enters `add_worker`, and reads ctl and the maximum.
    fn weigh(&mut self, count: u32, maximum: u64) -> &mut Self {
        self.enter("add_worker")
            .read(Running, count)
            .access(Role::MaximumSize, Access::Read(maximum))
    }
}

/// What the search finds under `jdk` and under `juc`.
fn found(text: &str) -> [Vec<String>; 2] {
    let scenario = scenario(text);
    Semantics::ALL.map(|semantics| {
        let report = search_all(&scenario, semantics);
        assert_eq!(report.coverage, Coverage::Complete);
        violated(&report, &scenario)
    })
}

#[test]
fn lifecycle_order_allows_exactly_six_edges() {
    let allowed = [
        (Running, Shutdown),
        (Running, Stop),
        (Shutdown, Stop),
        (Shutdown, Tidying),
        (Stop, Tidying),
        (Tidying, Terminated),
    ];
    for from in RunState::ALL {
        for to in RunState::ALL.into_iter().filter(|&to| to != from) {
            let wrong = broken_by(&[edge(from, to)]).contains(&BuiltIn::LifecycleOrder);
            assert_eq!(wrong, !allowed.contains(&(from, to)), "{from} to {to}");
        }
    }
}

#[test]
fn ctl_count_follows_each_slot() {
    let sound = watched(|thread| _ = thread.weigh(1, 2).count(1, 2).count(2, 1).leave());
    let (full, empty) = (Ctl::new(Running, Ctl::COUNT_MASK), Ctl::new(Shutdown, 0));
    for broken in [
        watched(|thread| _ = thread.weigh(2, 2).count(2, 3)),
        watched(|thread| _ = thread.enter("add_worker").count(0, 1)),
        watched(|thread| _ = thread.weigh(0, 2).count(0, 1).leave()),
        watched(|thread| _ = thread.count(1, 0)),
        watched(|thread| _ = thread.count(3, 1)),
        watched(|thread| _ = thread.write(full, full.incremented())),
        watched(|thread| _ = thread.write(Ctl::new(Running, 1), empty)),
    ] {
        assert_breaks(BuiltIn::CtlCount, &broken, &sound);
    }
}

#[test]
fn ctl_count_notices_a_worker_that_ends_with_its_slot() {
    let life = |retires: fn(&mut Thread)| {
        watched(|parent| {
            let mut child = Thread { watcher: Watcher::new(ObjectId(8)), events: Vec::new() };
            parent.weigh(0, 1).count(0, 1).watcher.spawned(&mut child.watcher);
            parent.leave();
            retires(child.enter("run_worker"));
            child.watcher.ended(&mut parent.events);
            parent.events.extend(child.events);
        })
    };
    assert_breaks(BuiltIn::CtlCount, &life(|_| {}), &life(|worker| _ = worker.count(1, 0)));
}

#[test]
fn tidying_empty_needs_no_worker_and_one_hook() {
    let (close, tidy, done) =
        (edge(Running, Shutdown), edge(Shutdown, Tidying), edge(Tidying, Terminated));
    let good = [SUBMIT, START, close.clone(), END, tidy.clone(), HOOK, done.clone()];
    let counted = watched(|thread| _ = thread.write(Ctl::new(Stop, 1), Ctl::new(Tidying, 0)));
    let broken: [&[Event]; 6] = [
        &[SUBMIT, START, close.clone(), tidy.clone()],
        &[SUBMIT, close.clone(), tidy.clone(), START],
        &[close.clone(), tidy.clone(), done],
        &[close.clone(), tidy, HOOK, HOOK],
        &[close, HOOK],
        &counted,
    ];
    broken.iter().for_each(|bad| assert_breaks(BuiltIn::TidyingEmpty, bad, &good));
}

#[test]
fn run_at_most_once_forbids_a_start_after_any_fate() {
    for fate in [Fate::Rejected, Fate::Discarded, Fate::Returned, Fate::Removed] {
        assert_breaks(
            BuiltIn::RunAtMostOnce,
            &[SUBMIT, Event::Settled(A, fate), START],
            &[SUBMIT, START],
        );
    }
    assert_breaks(BuiltIn::RunAtMostOnce, &[SUBMIT, START, END, START], &[SUBMIT, START, END]);
    assert_breaks(
        BuiltIn::RunAtMostOnce,
        &[SUBMIT, START, Event::Disowned(A)],
        &[SUBMIT, START, Event::Accepted(A)],
    );
    let [jdk, juc] = found(
        "pool = { core = 0, max = 1, capacity = 2 }
         threads.client = ['fail-next-spawn', 'execute A', 'execute B']",
    );
    assert_eq!((jdk, juc), (vec!["run-at-most-once".to_owned()], vec![]));
}

#[test]
fn rejection_has_cause_needs_a_closed_pool_a_full_one_or_no_thread() {
    let rejected = |look: fn(&mut Thread) -> &mut Thread| {
        watched(|thread| _ = look(thread.enter("execute")).enter("reject").note(Note::Rejecting))
    };
    let closed = rejected(|thread| thread.read(Shutdown, 0));
    let full = rejected(|thread| thread.note(Note::QueueRefused).weigh(2, 2).leave());
    let no_thread = rejected(|thread| thread.enter("add_worker").note(Note::NoThread).leave());
    let property = BuiltIn::RejectionHasCause;
    assert_breaks(property, &rejected(|thread| thread.read(Running, 0)), &closed);
    assert_breaks(property, &rejected(|thread| thread.weigh(2, 2).leave()), &full);
    assert_breaks(
        property,
        &rejected(|thread| thread.note(Note::QueueRefused).weigh(1, 2).leave()),
        &no_thread,
    );
}

#[test]
fn closed_after_shutdown_minds_when_the_call_began() {
    let (closed, accepted) = (Event::ShutdownReturned, Event::Accepted(A));
    let racing = [SUBMIT, closed.clone(), accepted.clone(), START];
    assert_breaks(BuiltIn::ClosedAfterShutdown, &[closed.clone(), SUBMIT, accepted], &racing);
    assert_breaks(BuiltIn::ClosedAfterShutdown, &[closed, SUBMIT, START], &racing);
}

#[test]
fn shutdown_spares_running_allows_only_idle_workers_to_be_woken() {
    let between_tasks = [SUBMIT, START, END, WAKE_IDLE];
    assert_breaks(BuiltIn::ShutdownSparesRunning, &[SUBMIT, START, WAKE_IDLE], &between_tasks);
}

#[test]
fn stop_interrupts_running_covers_running_tasks_and_later_ones() {
    let (stop, returned) = (edge(Running, Stop), Event::ShutdownNowReturned);
    assert_breaks(
        BuiltIn::StopInterruptsRunning,
        &[SUBMIT, START, stop.clone(), returned.clone()],
        &[SUBMIT, START, stop.clone(), INTERRUPT, Event::FlagCleared(FLAG), returned.clone()],
    );
    assert_breaks(
        BuiltIn::StopInterruptsRunning,
        &[SUBMIT, stop.clone(), INTERRUPT, returned.clone(), Event::FlagCleared(FLAG), START],
        &[SUBMIT, stop, returned, INTERRUPT, START],
    );
}

#[test]
fn no_stray_interrupt_needs_the_flag_cleared_before_a_task() {
    let cleared = [SUBMIT, WAKE_IDLE, Event::FlagCleared(FLAG), START];
    assert_breaks(BuiltIn::NoStrayInterrupt, &[SUBMIT, WAKE_IDLE, START], &cleared);
    let planted = found(
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A']
         hooks.before = ['interrupt self']",
    );
    assert_eq!(planted, [["no-stray-interrupt"]; 2]);
}

#[test]
fn core_within_max_fails_when_the_jdks_setters_cross() {
    let [jdk, juc] = found(
        "pool = { core = 1, max = 4, capacity = 1 }
         threads = { up = ['set-core 3'], down = ['set-max 2'] }",
    );
    assert_eq!((jdk, juc), (vec!["core-within-max".to_owned()], vec![]));
}

#[test]
fn the_back_out_race_leaves_a_task_a_pool_and_a_thread_stuck() {
    let [jdk, juc] = found(
        "pool = { core = 1, capacity = 1 }
         threads = { first = ['execute A'], second = ['execute B'], closer = ['shutdown', 'await-termination'] }",
    );
    assert_eq!(jdk, ["accepted-task-settles", "terminates", "no-deadlock"]);
    assert!(juc.is_empty());
}

#[test]
fn no_deadlock_fails_for_a_blocked_task_and_not_for_an_idle_worker() {
    let pool = "pool = { core = 2, capacity = 1 }\nthreads.client = ['execute A', 'execute B']";
    assert_eq!(found(&format!("{pool}\ntasks.A = ['wait gate']")), [["no-deadlock"]; 2]);
    assert!(found(pool).iter().all(Vec::is_empty));
}

#[test]
fn a_fair_cycle_is_a_livelock_and_keeps_the_pool_from_terminating() {
    let [jdk, juc] = found(
        "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
         threads.client = ['execute A', 'execute B', 'open gate']
         tasks.A = ['wait gate']",
    );
    assert_eq!((jdk, juc), (vec!["no-livelock".to_owned(), "no-deadlock".to_owned()], vec![]));

    // The last worker polls for ever for a task that no queue would ever give it.
    let scenario = one_task();
    let (judge, mut history) = (Judge::new(&scenario), History::new(&scenario));
    for event in [SUBMIT, Event::Accepted(A), edge(Running, Shutdown)] {
        assert_eq!(judge.on_event(&mut history, &event), None);
    }
    let threads = vec![Activity { idle_worker: true, timed: true }];
    let rest = Rest { standstill: Standstill::FairCycle, threads };
    let violations = judge.at_rest(&history, &Figures::default(), &rest);
    let broken: Vec<_> = violations.iter().map(|violation| built_in(violation.property)).collect();
    assert_eq!(broken, [BuiltIn::AcceptedTaskSettles, BuiltIn::Terminates]);
}

#[test]
fn a_cycle_that_starves_a_thread_is_no_livelock() {
    let scenario = scenario(
        "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
         threads.client = ['execute A', 'execute B']",
    );
    let report = search_all(&scenario, Semantics::Jdk);
    assert!(report.has_cycles);
    assert_eq!(report.verdict(), Verdict::Verified);
}

#[test]
fn spinning_until_a_deadline_is_a_livelock_though_the_run_ends() {
    let [jdk, _] = found(
        "pool = { core = 1, queue = 'handoff', reject = 'discard-oldest' }
         threads.client = ['execute A', 'execute B']
         tasks.A = ['sleep 1s']",
    );
    assert_eq!(jdk, ["no-livelock"]);
}

#[test]
fn no_lost_wakeup_fails_before_a_timeout_can_hide_it() {
    let scenario = one_task();
    let judged = |queued, idle_worker| {
        let mut figures = Figures::default();
        figures.set(Probe::Gauge(Gauge::Queued), Some(queued));
        let threads = vec![Activity { idle_worker, timed: true }];
        let rest = Rest { standstill: Standstill::UntilTick, threads };
        let violations = Judge::new(&scenario).at_rest(&History::new(&scenario), &figures, &rest);
        violations.iter().map(|violation| built_in(violation.property)).collect::<Vec<_>>()
    };
    assert_eq!(judged(1, true), [BuiltIn::NoLostWakeup]);
    assert_eq!((judged(0, true), judged(1, false)), (vec![], vec![]));
}

#[test]
fn a_scenarios_own_checks_fail_each_in_its_own_way() {
    let [jdk, juc] = found(
        "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'expect A is ran', 'settle', 'expect A is ran and active == 0']
         [check]
         always = ['workers <= 1', 'active == 0']
         finally = ['completed == 1', 'state is terminated']
         sometimes = ['A is running', 'A is rejected']",
    );
    let expected = [
        "expect: A is ran",
        "always: active == 0",
        "finally: state is terminated",
        "sometimes: A is rejected",
    ];
    assert_eq!([jdk, juc], [expected; 2]);
}

#[test]
fn conditions_see_every_order_of_events_that_no_operation_separates() {
    let text = "pool = { core = 2, capacity = 1 }
         threads.client = ['execute A', 'execute B']
         check.sometimes = ['A before B', 'B before A', 'A is running and B is running', 'A is pending and B is ran']";
    assert!(found(text).iter().all(Vec::is_empty));
}

#[test]
fn only_a_racing_clock_lets_a_deadline_overtake_a_thread() {
    let text = "pool = { core = 1, capacity = 1 }
         threads.client = ['execute A', 'shutdown', 'await-termination 1s', 'expect last is ok']";
    assert_eq!(found(text), [["expect: last is ok"]; 2]);
    assert!(found(&format!("clock = 'patient'\n{text}")).iter().all(Vec::is_empty));
}

#[test]
fn a_horizon_excuses_only_what_waits_for_a_deadline_beyond_it() {
    let text = |body: &str| {
        format!(
            "until = '1s'
             pool = {{ core = 2, capacity = 1, core-timeout = true }}
             threads.client = ['execute A', 'execute B']
             tasks.A = ['{body}']
             check.finally = ['A is running and now == 0s']"
        )
    };
    assert!(found(&text("sleep 2s")).iter().all(Vec::is_empty));
    assert_eq!(found(&text("wait gate")), [["no-deadlock"]; 2]);
}

#[test]
fn a_skipped_property_is_not_reported() {
    let text = "pool = { core = 1, capacity = 1 }\nthreads.client = ['wait gate']";
    assert_eq!(found(text), [["no-deadlock"]; 2]);
    assert!(found(&format!("{text}\ncheck.skip = ['no-deadlock']")).iter().all(Vec::is_empty));
}

#[test]
fn a_search_that_is_cut_short_verifies_nothing_and_judges_no_sometimes() {
    let scenario = scenario(
        "pool = { core = 1, capacity = 1 }
         threads = { first = ['execute A'], closer = ['shutdown'] }
         check.sometimes = ['workers == 9']",
    );
    let report = Search::new(&scenario, Semantics::Juc).most_states(50).run();
    assert_eq!((report.verdict(), report.states), (Verdict::Incomplete, 50));
}
