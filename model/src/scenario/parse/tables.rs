//! Puts a scenario together from the tables of its file.

use super::conditions::{Conditions, Site};
use super::cursor::Cursor;
use super::document::{self, Entry};
use super::mistake::{Mistake, Parsed};
use super::names::{self, Named};
use super::outline::{List, Outline, Verb};
use super::roster::{Owner, Roster};
use super::steps::StepReader;
use super::vocabulary::{self, Kind};
use super::word::Word;
use super::{limits, pool};
use crate::properties::BuiltIn;
use crate::scenario::{Checks, Clock, ConditionId, Hook, Scenario, Script, Step};
use indexmap::IndexSet;
use juc::Semantics;
use toml::de::DeTable;

const KEYS: [&str; 9] =
    ["about", "semantics", "clock", "until", "pool", "threads", "tasks", "hooks", "check"];

const CLOCKS: [(&str, Clock); 2] = [("racing", Clock::Racing), ("patient", Clock::Patient)];

pub fn scenario(name: &str, text: &str, document: &DeTable) -> Parsed<Scenario> {
    let [about, semantics, clock, until, pool, threads, tasks, hooks, check] =
        document::fields(document::entries(document), KEYS)?;
    let about = about.map(Entry::string).transpose()?.map_or("", |about| about.text()).to_owned();
    let semantics = read_semantics(semantics)?;
    let clock =
        clock.map(|it| vocabulary::choose(it.string()?, Kind::Value, CLOCKS)).transpose()?;
    let until = until.map(Entry::duration).transpose()?;
    let pool = pool.ok_or_else(|| {
        Mistake::in_file("the scenario has no [pool] table")
            .help("add one, with `core` and `capacity`")
    })?;
    let pool = pool::settings(pool, &semantics)?;

    let threads = thread_entries(threads)?;
    let thread_names = threads.iter().map(|thread| names::name(thread.key, Named::Thread));
    let thread_names = thread_names.collect::<Parsed<_>>()?;
    let lists = step_lists(threads, tasks, hooks)?;
    let outlines = || lists.iter().flat_map(|(_, list)| &list.steps);
    outlines().try_for_each(|step| step.check_suits(pool.kind))?;
    if until.is_none() {
        check_periodic_tasks_can_end(outlines())?;
    }
    let mut reader = StepReader {
        roster: Roster::new(&lists)?,
        threads: thread_names,
        gates: IndexSet::new(),
        conditions: Conditions::default(),
    };

    let mut threads = Vec::new();
    let mut tasks = reader.roster.scripts();
    let mut hooks = <[Vec<Step>; 4]>::default();
    for &(owner, ref list) in &lists {
        let steps = reader.steps(owner, list)?;
        match owner {
            Owner::Thread => threads.push(Script { name: list.name.text().to_owned(), steps }),
            Owner::Task => tasks[reader.roster.id(list.name)?.0].steps = steps,
            Owner::Hook(hook) => hooks[hook as usize] = steps,
        }
    }
    let checks = checks(check, &mut reader)?;

    Ok(Scenario {
        name: name.to_owned(),
        text: text.to_owned(),
        about,
        semantics,
        clock,
        until,
        pool,
        threads,
        tasks,
        gates: reader.gates.into_iter().map(str::to_owned).collect(),
        hooks,
        conditions: reader.conditions.0,
        checks,
        code: None,
    })
}

/// Without `until`, a periodic task that nothing can stop would make every run endless.
fn check_periodic_tasks_can_end<'a>(
    mut steps: impl Iterator<Item = &'a Outline<'a>> + Clone,
) -> Parsed<()> {
    use Verb::{Cancel, Panic, Remove, Shutdown, ShutdownGracefully, ShutdownNow};
    let may_stop = |step: &Outline| {
        matches!(step.verb, Cancel | Panic | Remove | Shutdown | ShutdownGracefully | ShutdownNow)
    };
    match steps.clone().find(|step| matches!(step.verb, Verb::Schedule(Some(_)))) {
        Some(periodic) if !steps.any(may_stop) => Err(periodic
            .verb_word()
            .mistake("nothing stops this periodic task")
            .help("stop the clock with `until = \"1s\"` at the top, or cancel the task")),
        _ => Ok(()),
    }
}

fn read_semantics(entry: Option<Entry>) -> Parsed<Vec<Semantics>> {
    let Some(entry) = entry else { return Ok(Semantics::ALL.to_vec()) };
    Ok(vec![vocabulary::variant(entry.string()?, Kind::Value, &Semantics::ALL, Semantics::name)?])
}

fn thread_entries(table: Option<Entry<'_>>) -> Parsed<Vec<Entry<'_>>> {
    let (threads, most) = (document::entries_of(table)?, limits::THREADS);
    if threads.is_empty() {
        let message = "a scenario needs at least one thread";
        let mistake = table.map_or_else(|| Mistake::in_file(message), |it| it.key.mistake(message));
        return Err(mistake.help("add `client = [\"execute A\"]` under [threads]"));
    }
    match threads.get(most) {
        Some(extra) => Err(extra.key.mistake(format!("more than the limit of {most} threads"))),
        None => Ok(threads),
    }
}

/// Every list of steps, in the order of the file.
fn step_lists<'a>(
    threads: Vec<Entry<'a>>,
    tasks: Option<Entry<'a>>,
    hooks: Option<Entry<'a>>,
) -> Parsed<Vec<(Owner, List<'a>)>> {
    let mut entries: Vec<_> = threads.into_iter().map(|thread| (Owner::Thread, thread)).collect();
    for task in document::entries_of(tasks)? {
        names::name(task.key, Named::Task)?;
        entries.push((Owner::Task, task));
    }
    let hooks = document::fields(document::entries_of(hooks)?, Hook::ALL.map(Hook::name))?;
    let hooks = Hook::ALL.into_iter().zip(hooks);
    entries.extend(hooks.filter_map(|(hook, entry)| Some((Owner::Hook(hook), entry?))));
    entries.sort_by_key(|(_, entry)| entry.key.position());
    entries.into_iter().map(|(owner, entry)| Ok((owner, List::read(entry)?))).collect()
}

fn checks(table: Option<Entry>, reader: &mut StepReader) -> Parsed<Checks> {
    let keys = ["always", "finally", "sometimes", "skip"];
    let [always, finally, sometimes, skip] = document::fields(document::entries_of(table)?, keys)?
        .map(|list| list.map_or(Ok(Vec::new()), Entry::strings));
    let mut condition = |text: Word| -> Parsed<ConditionId> {
        let words = text.split();
        if words.is_empty() {
            return Err(text.mistake("this condition is empty"));
        }
        reader.conditions.read(&mut Cursor::after(text, &words), Site::Check, &reader.roster)
    };
    let property = |name| vocabulary::variant(name, Kind::Property, BuiltIn::ALL, BuiltIn::name);
    Ok(Checks {
        always: always?.into_iter().map(&mut condition).collect::<Parsed<_>>()?,
        finally: finally?.into_iter().map(&mut condition).collect::<Parsed<_>>()?,
        sometimes: sometimes?.into_iter().map(&mut condition).collect::<Parsed<_>>()?,
        skip: skip?.into_iter().map(property).collect::<Parsed<_>>()?,
    })
}
