//! Works out which tasks exist and how many instances each has, and looks up their names.

use super::mistake::{Mistake, Parsed};
use super::outline::{List, Verb};
use super::submission::Request;
use super::word::Word;
use super::{limits, scalars, vocabulary};
use crate::scenario::{FutureRef, Hook, TaskId, TaskRef, TaskScript};
use indexmap::IndexMap;

/// Whose steps a list holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Thread,
    Task,
    Hook(Hook),
}

#[derive(Default)]
struct Tally {
    /// The instances that `[threads]` submits.
    planned: usize,
    /// How many of those have been given their numbers.
    numbered: usize,
    /// Whether a task or a hook submits it, which may happen any number of times.
    is_open_ended: bool,
    has_handle: bool,
}

/// The tasks that some step submits, in order of their first submission in the file.
pub struct Roster<'a> {
    tasks: IndexMap<&'a str, Tally>,
}

impl<'a> Roster<'a> {
    /// `lists` is every list of steps, in the order of the file.
    pub fn new(lists: &[(Owner, List<'a>)]) -> Parsed<Self> {
        let mut roster = Self { tasks: IndexMap::new() };
        let mut planned = 0;
        let mut roots = Vec::new();
        let mut bodies = IndexMap::new();
        for (owner, list) in lists {
            let mut submitted = Vec::new();
            let requests = list.steps.iter().map(|step| Ok((step.verb, Request::of(step)?)));
            let requests = requests.collect::<Parsed<Vec<_>>>()?.into_iter();
            let each =
                |(verb, several): (Verb, Vec<_>)| several.into_iter().map(move |one| (verb, one));
            for (verb, Request { task, copies, .. }) in requests.flat_map(each) {
                submitted.push(task.text());
                let tally = roster.tasks.entry(task.text()).or_default();
                tally.has_handle |= matches!(verb, Verb::Submit | Verb::Schedule(_));
                if *owner == Owner::Thread {
                    tally.planned += copies;
                    planned += copies;
                    check_planned(planned, task)?;
                } else {
                    tally.is_open_ended = true;
                }
            }
            if *owner == Owner::Task {
                bodies.insert(list.name.text(), (list.name, submitted));
            } else {
                roots.append(&mut submitted);
            }
        }
        roster.check_reached(roots, bodies)?;
        Ok(roster)
    }

    /// Checks that threads and hooks, which submit `reached`, lead to every one of `bodies`.
    fn check_reached(
        &self,
        mut reached: Vec<&'a str>,
        mut bodies: IndexMap<&'a str, (Word<'a>, Vec<&'a str>)>,
    ) -> Parsed<()> {
        // A name that no step submits is likely a slip, and the cause of any others.
        bodies.values().try_for_each(|&(name, _)| self.id(name).map(drop))?;
        while let Some(task) = reached.pop() {
            reached.extend(bodies.swap_remove(task).into_iter().flat_map(|(_, next)| next));
        }
        match bodies.values().map(|&(name, _)| name).min_by_key(|name| name.position()) {
            Some(name) => Err(never_submitted(name)
                .help("it is submitted only by tasks that are never submitted themselves")),
            None => Ok(()),
        }
    }

    pub fn id(&self, name: Word) -> Parsed<TaskId> {
        self.tasks.get_index_of(name.text()).map(TaskId).ok_or_else(|| {
            vocabulary::suggest(never_submitted(name), name, self.tasks.keys().copied())
        })
    }

    /// `A` or `A#2`.
    pub fn reference(&self, word: Word) -> Parsed<TaskRef> {
        let Some(hash) = word.text().find('#') else {
            return Ok(TaskRef { task: self.id(word)?, instance: None });
        };
        let (name, number) = (word.part(0..hash), word.without_first(hash + 1));
        if name.text().is_empty() || !scalars::is_number(number) {
            return Err(word.mistake(format!("expected an instance such as `A#2`, found {word}")));
        }
        let task = self.id(name)?;
        let Tally { planned, is_open_ended, .. } = self.tasks[task.0];
        let help = match scalars::number::<usize>(number)?.checked_sub(1) {
            None => "instances are numbered from 1".to_owned(),
            Some(instance) if instance >= planned && !is_open_ended => {
                format!("the last instance of {name} is number {planned}")
            }
            instance => return Ok(TaskRef { task, instance }),
        };
        Err(word.mistake(format!("there is no instance {word}")).help(help))
    }

    /// A [`reference`](Self::reference) to a task that has a future.
    pub fn future(&self, word: Word) -> Parsed<FutureRef> {
        let tasks = self.reference(word)?;
        if !self.tasks[tasks.task.0].has_handle {
            let mistake = word.mistake(format!("the task {word} has no handle"));
            return Err(mistake.help("only `submit` and the `schedule` steps give one"));
        }
        Ok(FutureRef { tasks, not_yet: (0, 0) })
    }

    /// Numbers the next `copies` planned instances of `task`, and returns the first.
    pub fn number_instances(&mut self, task: TaskId, copies: usize) -> usize {
        let numbered = &mut self.tasks[task.0].numbered;
        *numbered += copies;
        *numbered - copies
    }

    /// Every task, with an empty body.
    pub fn scripts(&self) -> Vec<TaskScript> {
        let script = |(&name, tally): (&&str, &Tally)| TaskScript {
            name: name.to_owned(),
            steps: Vec::new(),
            planned: tally.planned,
        };
        self.tasks.iter().map(script).collect()
    }
}

fn check_planned(planned: usize, task: Word) -> Parsed<()> {
    let most = limits::PLANNED_INSTANCES;
    if planned > most {
        return Err(
            task.mistake(format!("[threads] submits more than the limit of {most} instances"))
        );
    }
    Ok(())
}

fn never_submitted(name: Word) -> Mistake {
    name.mistake(format!("nothing submits the task {name}"))
}
