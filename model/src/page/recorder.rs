//! Takes the [`Steps`] of a page from a run.

use super::steps::{Activity, Change, Ctl, Kind, Queue, Status, Step, Steps};
use crate::load::{Meter, Series};
use crate::properties::{Instance, Probe};
use crate::scenario::Gauge;
use crate::sim::{Digest, Execution, Move, Op, ThreadId};
use crate::simulation::{Ending, Observer, Referee};
use crate::trace::{Narrator, Record, Remark};
use crate::{Scenario, Simulation};
use rustc_hash::FxHashMap;
use std::time::Duration;

const MOST_MOVES: usize = 10_000;

/// How many tasks of the queue are named.
const NAMED_TASKS: usize = 8;

pub(super) struct Recorder<'a> {
    scenario: &'a Scenario,
    cycle_start: Option<usize>,
    meter: Meter,
    /// It is told the time after each move, so its clock rows divide its other rows by move.
    narrator: Narrator<'a>,
    /// One for each move, which has no text yet, and one for each note and violation.
    frames: Vec<Step>,
    moves: usize,
    violations: usize,
    first_violation: Option<u64>,
    tickets: FxHashMap<u128, Instance>,
    /// What the frames so far add up to.
    now: Option<u64>,
    ctl: Option<Ctl>,
    queued: Option<u64>,
    threads: FxHashMap<ThreadId, Activity>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(simulation: &Simulation<'a>) -> Self {
        let scenario = simulation.scenario;
        Self {
            scenario,
            cycle_start: simulation.cycle_start,
            meter: Meter::new(scenario, Some(Series::default())),
            narrator: Narrator::new(scenario, simulation.detail(), usize::MAX),
            frames: Vec::new(),
            moves: 0,
            violations: 0,
            first_violation: None,
            tickets: FxHashMap::default(),
            now: None,
            ctl: None,
            queued: None,
            threads: FxHashMap::default(),
        }
    }

    /// Gives each move its rows. What a move with none changes is part of the step before, if
    /// that is its own thread's, and else shows at the next.
    pub(super) fn finish(self) -> (Steps, Meter) {
        let trace = self.narrator.finish(std::iter::empty());
        let mut rows_by_move = trace.rows.split(|row| row.thread.is_none());
        let (mut steps, mut unshown) = (Vec::<Step>::new(), Change::default());
        for Step { kind, thread, text, change } in self.frames {
            let rows = match kind {
                Kind::Thread | Kind::Tick => rows_by_move.next().unwrap_or_default(),
                Kind::Note | Kind::Violation => &[],
            };
            let is_inner = |last: &&mut Step| {
                kind == Kind::Thread
                    && last.thread == thread
                    && rows.is_empty()
                    && unshown.is_empty()
            };
            match steps.last_mut().filter(is_inner) {
                Some(last) => last.change.then(change),
                None => unshown.then(change),
            }
            let texts = rows.iter().map(|row| row.action.clone());
            for text in texts.chain((kind != Kind::Thread).then_some(text)) {
                steps.push(Step { kind, thread, text, change: std::mem::take(&mut unshown) });
            }
        }
        let name = |thread: usize| {
            let worker = || format!("worker-{}", thread + 1 - self.scenario.threads.len());
            trace.threads.get(thread).cloned().unwrap_or_else(worker)
        };
        let threads = self.threads.keys().map(|thread| (thread.0, name(thread.0))).collect();
        let only_moves = (self.moves == MOST_MOVES).then_some(MOST_MOVES);
        (Steps { threads, steps, only_moves, first_violation: self.first_violation }, self.meter)
    }

    /// A frame that is no move. It brings every thread up to date, as moves may have been left out.
    fn remark(&mut self, kind: Kind, text: String, referee: &mut Referee<'_>) {
        let threads: Vec<_> = self.threads.keys().chain(referee.alive()).copied().collect();
        self.queued = None;
        let change = self.look(threads, referee);
        self.frames.push(Step { kind, thread: None, text, change });
    }

    /// What has changed in the pool, and in `threads`.
    fn look(&mut self, threads: Vec<ThreadId>, referee: &mut Referee<'_>) -> Change {
        let (state, execution) = (referee.history.state().name(), &mut referee.execution);
        let mut change = Change::default();
        let now = execution.world().now();
        if self.now.replace(now) != Some(now) {
            change.time = Some(time(now));
        }
        let [state_bits, workers] = [Gauge::StateBits, Gauge::Workers]
            .map(|gauge| execution.peek(|stage| stage.read(Probe::Gauge(gauge))).0);
        let ctl =
            state_bits.zip(workers).map(|(state_bits, workers)| Ctl { state, state_bits, workers });
        if self.ctl != ctl {
            (self.ctl, change.ctl) = (ctl.clone(), ctl);
        }
        let length = self.meter.queued();
        if self.queued.replace(length) != Some(length) {
            change.queue = Some(Queue { length, head: self.head_of_queue(execution) });
        }
        for thread in threads {
            let activity = self.activity(thread, execution);
            if self.threads.insert(thread, activity.clone()).as_ref() != Some(&activity) {
                change.threads.insert(thread.0, activity);
            }
        }
        change
    }

    /// A task that was handed in after the last recorded move has no name here.
    fn head_of_queue(&self, execution: &mut Execution) -> Vec<String> {
        let tickets = execution.peek(|stage| stage.pool.queue().tickets()).0.unwrap_or_default();
        let tasks = tickets.iter().map_while(|ticket| self.tickets.get(&Digest::of(ticket).hash));
        tasks.take(NAMED_TASKS).map(|task| task.name(self.scenario)).collect()
    }

    fn activity(&self, thread: ThreadId, execution: &Execution) -> Activity {
        let world = execution.world();
        let status = match world.thread(thread) {
            it if it.op == Op::Ended => Status::Ended,
            _ if !execution.is_blocked(thread) => Status::Active,
            it if it.watcher.is_idle_worker() => Status::Idle,
            _ if world.timer_of(thread).is_some() => Status::Sleeping,
            _ => Status::Blocked,
        };
        Activity { status, task: self.meter.running_on(thread).map(|it| it.name(self.scenario)) }
    }

    fn note_violations(&mut self, referee: &mut Referee<'_>) {
        let new = &referee.violations[self.violations..];
        if !new.is_empty() {
            let names: Vec<_> = new.iter().map(|(it, _)| it.property.name(self.scenario)).collect();
            self.violations = referee.violations.len();
            self.first_violation.get_or_insert(referee.execution.world().now());
            self.remark(Kind::Violation, format!("violates {}", names.join(", ")), referee);
        }
    }
}

impl Observer for Recorder<'_> {
    fn wants_records(&self) -> bool {
        self.moves < MOST_MOVES
    }

    fn began(&mut self, referee: &mut Referee<'_>) {
        self.meter.began(referee);
        self.remark(Kind::Note, "The threads start.".to_owned(), referee);
    }

    fn moved(&mut self, chosen: Move, records: &[Record], referee: &mut Referee<'_>) {
        self.meter.moved(chosen, records, referee);
        if self.moves == MOST_MOVES {
            return;
        }
        self.moves += 1;
        let mut threads = Vec::new();
        for record in records {
            match *record {
                Record::Spawned(thread) => threads.push(thread),
                Record::Remark(Remark::Ticket(task, ticket)) => {
                    self.tickets.insert(ticket, task);
                }
                _ => {}
            }
        }
        let now = referee.execution.world().now();
        let (kind, thread, text) = match chosen {
            Move::Tick => (Kind::Tick, None, format!("The clock moves to {}.", time(now))),
            Move::Thread(thread) => {
                threads.push(thread);
                self.narrator.stepped(thread, records, &mut referee.execution);
                (Kind::Thread, Some(thread.0), String::new())
            }
        };
        self.narrator.ticked(Duration::from_nanos(now));
        let change = self.look(threads, referee);
        self.frames.push(Step { kind, thread, text, change });
        if self.moves == MOST_MOVES {
            let text = "From here on, only violations and the end are shown.";
            self.remark(Kind::Note, text.to_owned(), referee);
        }
    }

    fn judged(&mut self, referee: &mut Referee<'_>) {
        self.note_violations(referee);
        if self.cycle_start == Some(referee.decisions) {
            self.remark(
                Kind::Violation,
                "The steps from here repeat for ever.".to_owned(),
                referee,
            );
        }
    }

    fn ended(&mut self, ending: Ending, referee: &mut Referee<'_>) {
        self.note_violations(referee);
        let text = match ending {
            Ending::Finished => "Nothing can move any more.".to_owned(),
            Ending::Stopped => "The schedule ends here.".to_owned(),
            Ending::CutShort(cutoff) => format!("The run is cut short: {cutoff}."),
        };
        self.remark(Kind::Note, text, referee);
    }
}

/// Exact, and in one unit.
fn time(nanos: u64) -> String {
    if nanos == 0 { "0s".to_owned() } else { format!("{:?}", Duration::from_nanos(nanos)) }
}
