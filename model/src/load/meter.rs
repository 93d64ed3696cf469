//! Takes a [`Load`] from the events of a run.

use super::{Load, Series, Waits};
use crate::properties::{Event, Instance, Probe, Runner};
use crate::scenario::{Fate, Gauge, Scenario, Step, Submission};
use crate::sim::{Execution, Move, ObjectId, ThreadId};
use crate::simulation::{Observer, Referee};
use crate::trace::Record;
use rustc_hash::FxHashMap;
use std::time::Duration;

/// Times are in nanoseconds.
pub(crate) struct Meter {
    load: Load,
    series: Option<Series>,
    /// The submissions that have an `every`, by their first copy.
    timelines: FxHashMap<Instance, Submission>,
    /// When each instance is due, by task and number.
    due: Vec<Vec<Option<u64>>>,
    /// The bodies that each thread is in, outermost first.
    running: Vec<Vec<Instance>>,
    waits: Vec<u64>,
    first_handed_in: Option<u64>,
    workers: Follower,
    queued: Follower,
}

/// A figure of the pool, which is read again only when an object behind it has been written.
struct Follower {
    gauge: Gauge,
    sources: Vec<ObjectId>,
    value: u64,
}

impl Meter {
    pub(crate) fn new(scenario: &Scenario, series: Option<Series>) -> Self {
        let submissions = scenario.actions().flat_map(Step::submissions);
        let timelines = submissions
            .filter(|it| it.every.is_some())
            .filter_map(|&it| Some((Instance { task: it.task, number: it.first_instance? }, it)));
        let follower = |gauge| Follower { gauge, sources: Vec::new(), value: 0 };
        Self {
            load: Load::default(),
            series,
            timelines: timelines.collect(),
            due: vec![Vec::new(); scenario.tasks.len()],
            running: Vec::new(),
            waits: Vec::new(),
            first_handed_in: None,
            workers: follower(Gauge::Workers),
            queued: follower(Gauge::Queued),
        }
    }

    /// The innermost body that `thread` is in.
    pub(crate) fn running_on(&self, thread: ThreadId) -> Option<Instance> {
        self.running.get(thread.0)?.last().copied()
    }

    pub(crate) fn queued(&self) -> u64 {
        self.queued.value
    }

    pub(crate) fn finish(self) -> (Load, Option<Series>) {
        (Load { waits: Waits::of(self.waits), ..self.load }, self.series)
    }

    fn happened(&mut self, event: &Event, thread: ThreadId, now: u64) {
        match *event {
            Event::Submitting(instance) => self.handed_in(instance, now),
            Event::Due(instance, due) => {
                let slot = self.due_of(instance);
                *slot = Some(nanos(due)).max(*slot);
            }
            Event::Started(start, runner) => {
                let due = self.due_of(start.instance).unwrap_or(now);
                self.waits.push(now.saturating_sub(due));
                self.load.rejections += u64::from(runner == Runner::Caller);
                self.running.resize_with(self.running.len().max(thread.0 + 1), Vec::new);
                self.running[thread.0].push(start.instance);
            }
            Event::Settled(_, Fate::Rejected | Fate::Discarded) => self.load.rejections += 1,
            Event::Settled(instance, _) | Event::Paused(instance) => {
                self.left_body(instance, thread, now)
            }
            _ => return,
        }
        if let Some(series) = &mut self.series {
            series.end = now;
        }
    }

    fn handed_in(&mut self, instance: Instance, now: u64) {
        self.load.handed_in += 1;
        self.first_handed_in.get_or_insert(now);
        self.due_of(instance).get_or_insert(now);
        if let Some(&Submission { copies, every: Some(every), .. }) = self.timelines.get(&instance)
        {
            for copy in 1..copies {
                let due = now.saturating_add(nanos(every.saturating_mul(copy as u32)));
                *self.due_of(Instance { number: instance.number + copy, ..instance }) = Some(due);
            }
        }
    }

    fn left_body(&mut self, instance: Instance, thread: ThreadId, now: u64) {
        let bodies = self.running.get_mut(thread.0);
        if bodies.and_then(|bodies| bodies.pop_if(|inner| *inner == instance)).is_some() {
            self.load.finished += 1;
            self.load.span = Duration::from_nanos(now - self.first_handed_in.unwrap_or(0));
        }
    }

    fn due_of(&mut self, instance: Instance) -> &mut Option<u64> {
        let times = &mut self.due[instance.task.0];
        times.resize(times.len().max(instance.number + 1), None);
        &mut times[instance.number]
    }
}

impl Observer for Meter {
    fn began(&mut self, referee: &mut Referee<'_>) {
        self.workers.read(&mut referee.execution);
        self.queued.read(&mut referee.execution);
    }

    #[inline]
    fn moved(&mut self, chosen: Move, _: &[Record], referee: &mut Referee<'_>) {
        let Move::Thread(thread) = chosen else { return };
        let execution = &mut referee.execution;
        let now = execution.world().now();
        for event in &execution.world().events {
            self.happened(event, thread, now);
        }
        let workers = self.workers.follow(thread, execution);
        let queued = self.queued.follow(thread, execution);
        self.load.peak_threads = self.load.peak_threads.max(workers);
        self.load.peak_queued = self.load.peak_queued.max(queued);
        if let Some(series) = &mut self.series {
            series.note(now, [workers, queued, self.load.rejections]);
        }
    }
}

impl Follower {
    /// A look at locked data fails slowly, so it waits for the step that releases the lock.
    #[inline]
    fn follow(&mut self, thread: ThreadId, execution: &mut Execution) -> u64 {
        let world = execution.world();
        let has_source = |objects: &[ObjectId]| objects.iter().any(|it| self.sources.contains(it));
        if has_source(&world.touched) && !has_source(&world.thread(thread).held) {
            self.read(execution);
        }
        self.value
    }

    fn read(&mut self, execution: &mut Execution) {
        let (value, sources) = execution.peek(|stage| stage.read(Probe::Gauge(self.gauge)));
        (self.value, self.sources) = (value.unwrap_or(self.value), sources);
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
