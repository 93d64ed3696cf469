//! The first pass over a step: its `if`, its verb and its other words, with no name looked up.

use super::cursor::Cursor;
use super::document::Entry;
use super::limits;
use super::mistake::Parsed;
use super::vocabulary::{self, Kind};
use super::word::{Class, Word, folded};
use crate::scenario::{Cadence, PoolKind, TimerPolicy};

const SUBMISSION: &str = " TASK [x100] [every 2ms] [priority 5] [delay 1s]";
const PERIODIC: &str = " TASK FIRST-DELAY PERIOD [go-on] [x100] [every 2ms]";
const IF_USAGE: &str = "write `if CONDITION: STEP`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Execute,
    Submit,
    Schedule(Option<Cadence>),
    SetPolicy(TimerPolicy),
    InvokeAll,
    InvokeAny,
    Get,
    Cancel,
    Forget,
    Purge,
    Offer,
    Put,
    Poll,
    Take,
    Drain,
    SetCapacity,
    ShutdownGracefully,
    Remove,
    Shutdown,
    ShutdownNow,
    AwaitTermination,
    Prestart,
    SetCore,
    SetMax,
    Resize,
    SetKeepAlive,
    SetCoreTimeout,
    Sleep,
    Work,
    Wait,
    Open,
    Settle,
    Panic,
    Interrupt,
    FailNextSpawn,
    DeclineNextSpawn,
    Expect,
}

/// Each verb's word, and what follows it.
const VERBS: &[(&str, Verb, &str)] = &[
    ("execute", Verb::Execute, SUBMISSION),
    ("submit", Verb::Submit, SUBMISSION),
    ("schedule", Verb::Schedule(None), " TASK 10ms [x100] [every 2ms]"),
    ("schedule-at-rate", Verb::Schedule(Some(Cadence::FixedRate)), PERIODIC),
    ("schedule-with-delay", Verb::Schedule(Some(Cadence::FixedDelay)), PERIODIC),
    ("set-delayed-after-shutdown", Verb::SetPolicy(TimerPolicy::DelayedAfterShutdown), " on|off"),
    ("set-periodic-after-shutdown", Verb::SetPolicy(TimerPolicy::PeriodicAfterShutdown), " on|off"),
    ("set-remove-on-cancel", Verb::SetPolicy(TimerPolicy::RemoveOnCancel), " on|off"),
    ("invoke-all", Verb::InvokeAll, " TASK... [within 1s]"),
    ("invoke-any", Verb::InvokeAny, " TASK... [within 1s]"),
    ("get", Verb::Get, " TASK [1s]"),
    ("cancel", Verb::Cancel, " TASK [interrupt]"),
    ("forget", Verb::Forget, " TASK"),
    ("purge", Verb::Purge, ""),
    ("offer", Verb::Offer, SUBMISSION),
    ("put", Verb::Put, " TASK [x100] [every 2ms] [priority 5] [delay 1s] [within 1s]"),
    ("poll", Verb::Poll, ""),
    ("take", Verb::Take, " [1s]"),
    ("drain", Verb::Drain, ""),
    ("set-capacity", Verb::SetCapacity, " CAPACITY"),
    ("shutdown-gracefully", Verb::ShutdownGracefully, " 10s 5s"),
    ("remove", Verb::Remove, " TASK"),
    ("shutdown", Verb::Shutdown, ""),
    ("shutdown-now", Verb::ShutdownNow, ""),
    ("await-termination", Verb::AwaitTermination, " [1s]"),
    ("prestart", Verb::Prestart, " [all]"),
    ("set-core", Verb::SetCore, " CORE"),
    ("set-max", Verb::SetMax, " MAX"),
    ("resize", Verb::Resize, " CORE MAX"),
    ("set-keep-alive", Verb::SetKeepAlive, " 1s"),
    ("set-core-timeout", Verb::SetCoreTimeout, " on|off"),
    ("sleep", Verb::Sleep, " 20ms[..80ms]"),
    ("work", Verb::Work, " 20ms[..80ms]"),
    ("wait", Verb::Wait, " GATE"),
    ("open", Verb::Open, " GATE"),
    ("settle", Verb::Settle, ""),
    ("panic", Verb::Panic, ""),
    ("interrupt", Verb::Interrupt, " THREAD|self"),
    ("fail-next-spawn", Verb::FailNextSpawn, ""),
    ("decline-next-spawn", Verb::DeclineNextSpawn, ""),
    ("expect", Verb::Expect, " CONDITION"),
];

/// A thread, a task or a hook, and its steps.
pub struct List<'a> {
    pub name: Word<'a>,
    pub steps: Vec<Outline<'a>>,
}

impl<'a> List<'a> {
    pub fn read(entry: Entry<'a>) -> Parsed<Self> {
        let (name, steps, most) = (entry.key, entry.strings()?, limits::STEPS_IN_LIST);
        if steps.len() > most {
            return Err(name.mistake(format!("{name} has more than the limit of {most} steps")));
        }
        Ok(Self { name, steps: steps.into_iter().map(Outline::read).collect::<Parsed<_>>()? })
    }
}

pub struct Outline<'a> {
    pub verb: Verb,
    usage: (&'static str, &'static str),
    words: Vec<Word<'a>>,
    /// The verb's place in `words`: 0, or just after the colon of an `if`.
    verb_at: usize,
}

impl<'a> Outline<'a> {
    fn read(step: Word<'a>) -> Parsed<Self> {
        let words = step.split();
        let verb_at = match words.first() {
            None => return Err(step.mistake("this step is empty")),
            Some(first) if first.is("if") => after_guard(&words)?,
            Some(_) => 0,
        };
        check_hyphen(&words[verb_at..])?;
        let verbs = VERBS.iter().map(|&(name, verb, arguments)| (name, (verb, (name, arguments))));
        let (verb, usage) = vocabulary::choose(words[verb_at], Kind::Step, verbs)?;
        Ok(Self { verb, usage, words, verb_at })
    }

    /// Checks that a pool of this `kind` has the step.
    pub fn check_suits(&self, kind: PoolKind) -> Parsed<()> {
        use Verb::{Drain, Offer, Poll, Put, Schedule, SetCapacity, SetPolicy, Take};
        let word = self.verb_word();
        match (self.verb, kind) {
            (Schedule(_) | SetPolicy(_), PoolKind::Plain) => Err(word
                .mistake(format!("{word} needs a scheduled pool"))
                .help("put `kind = \"scheduled\"` under [pool]")),
            (Offer | Put | Poll | Take | Drain | SetCapacity, PoolKind::Scheduled(_)) => Err(word
                .mistake(format!(
                    "{word} uses the queue directly, which a scheduled pool keeps to itself"
                ))
                .help("use a plain pool with `queue = \"delay\"`")),
            _ => Ok(()),
        }
    }

    pub fn verb_word(&self) -> Word<'a> {
        self.words[self.verb_at]
    }

    /// The words between `if` and its colon.
    pub fn guard(&self) -> Option<Cursor<'_, 'a>> {
        let colon = self.verb_at.checked_sub(1)?;
        Some(Cursor::after(self.words[0], &self.words[1..colon]))
    }

    /// Reads the words after the verb with `read`, which must take them all.
    pub fn arguments<T>(&self, read: impl FnOnce(&mut Cursor<'_, 'a>) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = Cursor::after(self.words[self.verb_at], &self.words[self.verb_at + 1..]);
        let value = read(&mut cursor)?;
        let (name, arguments) = self.usage;
        cursor.finish().map_err(|extra| extra.help(format!("write `{name}{arguments}`")))?;
        Ok(value)
    }
}

/// Where the step starts in `if CONDITION: STEP`.
fn after_guard(words: &[Word]) -> Parsed<usize> {
    let Some(colon) = words.iter().position(|word| word.class() == Class::Colon) else {
        return Err(words[0].mistake("this `if` has no `:`").help(IF_USAGE));
    };
    let verb = Cursor::after(words[colon], &words[colon + 1..]).expect("a step")?;
    if verb.is("if") {
        let mistake = verb.mistake("an `if` cannot hold another `if`");
        return Err(mistake.help("join the conditions with `and`"));
    }
    Ok(colon + 1)
}

/// Catches `shutdown now`, whose first word alone would lead to the wrong advice.
fn check_hyphen(words: &[Word]) -> Parsed<()> {
    let &[first, second, ..] = words else { return Ok(()) };
    let joined = || folded(first.text()).chain(folded(second.text()));
    let is_split = |(name, ..): &&(&str, _, _)| !first.is(name) && joined().eq(folded(name));
    let Some((name, ..)) = VERBS.iter().find(is_split) else {
        return Ok(());
    };
    let both = first.through(second);
    Err(both.mistake(format!("unknown step {both}")).help(format!("did you mean `{name}`?")))
}
