//! Evaluating a scenario's conditions in one state.

use super::History;
use super::history::Life;
use crate::scenario::{Atom, Comparison, Condition, Fate, Gauge, Quantity, StepResult, TaskRef};
use crate::trace::time;
use indexmap::IndexSet;
use std::time::Duration;

/// Something that has to be read from the running pool, as no event tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Probe {
    /// A figure that the pool reports.
    Gauge(Gauge),
    /// The time in nanoseconds.
    Now,
    /// How many idle workers wait with a timer. The engine knows it, not the pool.
    Timers,
}

impl Probe {
    pub(crate) const COUNT: usize = Gauge::ALL.len() + 2;

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Gauge(gauge) => gauge as usize,
            Self::Now => Gauge::ALL.len(),
            Self::Timers => Gauge::ALL.len() + 1,
        }
    }
}

/// What some probes read in one state. A figure is missing while a thread has its data locked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures([Option<u64>; Probe::COUNT]);

impl Figures {
    /// Records what `probe` read.
    pub fn set(&mut self, probe: Probe, reading: Option<u64>) {
        self.0[probe.index()] = reading;
    }

    /// What `probe` read.
    pub fn get(&self, probe: Probe) -> Option<u64> {
        self.0[probe.index()]
    }
}

impl Atom {
    pub(crate) fn quantities(&self) -> impl Iterator<Item = Quantity> {
        let sides = match *self {
            Self::Compare(left, _, right) => Some([left, right]),
            _ => None,
        };
        sides.into_iter().flatten()
    }

    /// Whether it reads something that only the scenario's own events tell.
    pub(crate) fn reads_events(&self) -> bool {
        matches!(self, Self::Fate(..) | Self::Before(..))
            || self.quantities().any(|quantity| {
                use Quantity::{Gauge, Now, Number, Time, Timers};
                !matches!(quantity, Number(_) | Time(_) | Gauge(_) | Now | Timers)
            })
    }
}

impl Condition {
    pub(crate) fn probes(&self) -> impl Iterator<Item = Probe> {
        self.atoms().flat_map(Atom::quantities).filter_map(|quantity| match quantity {
            Quantity::Gauge(gauge) => Some(Probe::Gauge(gauge)),
            Quantity::Now => Some(Probe::Now),
            Quantity::Timers => Some(Probe::Timers),
            _ => None,
        })
    }

    /// The figures that it names, such as ` (queued is 2)`, or nothing if it names none.
    pub(crate) fn readings(&self, figures: &Figures) -> String {
        let describe = |probe| match (probe, figures.get(probe)?) {
            (Probe::Gauge(gauge), reading) => Some(format!("{gauge} is {reading}")),
            (Probe::Timers, count) => Some(format!("timers is {count}")),
            (Probe::Now, nanos) => Some(format!("now is {}", time(Duration::from_nanos(nanos)))),
        };
        let readings: IndexSet<_> = self.probes().filter_map(describe).collect();
        if readings.is_empty() {
            return String::new();
        }
        format!(" ({})", Vec::from_iter(readings).join(", "))
    }

    /// `None` if a figure that it names cannot be read in this state.
    pub(super) fn holds(
        &self,
        history: &History,
        figures: &Figures,
        last: StepResult,
    ) -> Option<bool> {
        self.probes().try_for_each(|probe| figures.get(probe).map(drop))?;
        let view = View { history, figures, last };
        Some(self.any_of.iter().any(|atoms| atoms.iter().all(|atom| view.holds(atom))))
    }
}

struct View<'a> {
    history: &'a History,
    figures: &'a Figures,
    last: StepResult,
}

impl View<'_> {
    fn holds(&self, atom: &Atom) -> bool {
        match *atom {
            Atom::Compare(left, comparison, right) => self.each_value(left, |left| {
                self.each_value(right, |right| comparison.holds(left, right))
            }),
            Atom::State(comparison, state) => comparison.holds(self.history.state(), state),
            Atom::Fate(tasks, Comparison::Equal, fate) => {
                self.count(tasks, fate) == self.size(tasks)
            }
            Atom::Fate(tasks, _, fate) => self.count(tasks, fate) == 0,
            Atom::Before(first, second) => self.each_life(first, |first| {
                self.each_life(second, |second| {
                    first.rank.zip(second.rank).is_some_and(|(first, second)| first < second)
                })
            }),
            Atom::Last(comparison, result) => comparison.holds(self.last, result),
        }
    }

    /// Whether `quantity` passes `test`. Only `started T` can have no value, or several.
    fn each_value(&self, quantity: Quantity, test: impl Fn(u128) -> bool) -> bool {
        let value = match quantity {
            Quantity::Started(tasks) => {
                return self.each_life(tasks, |life| {
                    life.started_at.is_some_and(|at| test(at.as_nanos()))
                });
            }
            Quantity::Time(time) => return test(time.as_nanos()),
            Quantity::Number(number) => Some(number),
            Quantity::Gauge(gauge) => self.figures.get(Probe::Gauge(gauge)),
            Quantity::Now => self.figures.get(Probe::Now),
            Quantity::Timers => self.figures.get(Probe::Timers),
            Quantity::Total(fate) => Some(self.history.total(fate) as u64),
            Quantity::Refused => Some(self.history.refused()),
            Quantity::Reported => Some(self.history.reported()),
            Quantity::Calls(hook) => Some(self.history.calls(hook)),
            Quantity::Count(tasks, fate) => Some(self.count(tasks, fate) as u64),
            Quantity::Runs(tasks) => {
                Some(self.lives(tasks).iter().map(|life| u64::from(life.runs)).sum())
            }
        };
        value.is_some_and(|value| test(value.into()))
    }

    /// Empty for an instance that has not come to exist.
    fn lives(&self, tasks: TaskRef) -> &[Life] {
        let all = self.history.lives(tasks.task);
        tasks.instance.map_or(all, |number| all.get(number..=number).unwrap_or_default())
    }

    fn each_life(&self, tasks: TaskRef, test: impl Fn(&Life) -> bool) -> bool {
        let lives = self.lives(tasks);
        !lives.is_empty() && lives.iter().all(test)
    }

    fn size(&self, tasks: TaskRef) -> usize {
        self.lives(tasks).len().max(1)
    }

    fn count(&self, tasks: TaskRef, fate: Fate) -> usize {
        if tasks.instance.is_none() {
            return self.history.tally(tasks.task, fate);
        }
        usize::from(self.lives(tasks).first().map_or(Fate::Unsubmitted, |life| life.fate) == fate)
    }
}
