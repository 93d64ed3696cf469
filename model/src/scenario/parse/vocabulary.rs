//! Looks a word up among those allowed in its place, and suggests one when it is not there.

use super::mistake::{Mistake, Parsed};
use super::word::{Word, folded};

/// Longer words get no suggestion: the distance between two words takes quadratic time.
const LONGEST_SUGGESTION: usize = 64;

/// What a word stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Comparison,
    Counter,
    Fate,
    Hook,
    Key,
    Modifier,
    Policy,
    Executor,
    Property,
    Queue,
    Result,
    State,
    Step,
    Table,
    Value,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Comparison => "comparison",
            Self::Counter => "counter",
            Self::Fate => "fate",
            Self::Hook => "hook",
            Self::Key => "key",
            Self::Modifier => "modifier",
            Self::Policy => "rejection policy",
            Self::Executor => "pool kind",
            Self::Property => "property",
            Self::Queue => "queue",
            Self::Result => "result",
            Self::State => "state",
            Self::Step => "step",
            Self::Table => "table",
            Self::Value => "value",
        }
    }

    /// Java's names, each with the word that it stands for.
    fn aliases(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Queue => &[
                ("LinkedBlockingQueue", "linked"),
                ("ArrayBlockingQueue", "array"),
                ("SynchronousQueue", "handoff"),
                ("PriorityBlockingQueue", "priority"),
                ("DelayQueue", "delay"),
            ],
            Self::Executor => {
                &[("ThreadPoolExecutor", "plain"), ("ScheduledThreadPoolExecutor", "scheduled")]
            }
            Self::Step => &[
                ("scheduleAtFixedRate", "schedule-at-rate"),
                ("scheduleWithFixedDelay", "schedule-with-delay"),
            ],
            Self::Policy => &[
                ("AbortPolicy", "abort"),
                ("CallerRunsPolicy", "caller-runs"),
                ("DiscardPolicy", "discard"),
                ("DiscardOldestPolicy", "discard-oldest"),
            ],
            _ => &[],
        }
    }
}

/// The value that `word` names among `choices`.
pub fn choose<T>(
    word: Word,
    kind: Kind,
    choices: impl IntoIterator<Item = (&'static str, T), IntoIter: Clone>,
) -> Parsed<T> {
    let choices = choices.into_iter();
    let alias = kind.aliases().iter().find(|(alias, _)| word.is(alias));
    let is_named = |name| alias.map_or_else(|| word.is(name), |&(_, meant)| meant == name);
    match choices.clone().find(|&(name, _)| is_named(name)) {
        Some((_, value)) => Ok(value),
        None => Err(unknown(word, kind, &choices.map(|(name, _)| name).collect::<Vec<_>>())),
    }
}

/// The one of `all` whose `name` is `word`.
pub fn variant<T: Copy>(
    word: Word,
    kind: Kind,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Parsed<T> {
    choose(word, kind, all.iter().map(|&value| (name(value), value)))
}

pub fn unknown(word: Word, kind: Kind, names: &[&'static str]) -> Mistake {
    let noun = kind.noun();
    let aliases = kind.aliases().iter().map(|&(alias, _)| alias);
    let mistake = word.mistake(format!("unknown {noun} {word}"));
    suggest(mistake, word, names.iter().copied().chain(aliases))
        .or_help(format!("expected {}", alternatives(names)))
}

/// Adds to `mistake` the one of `names` that `word` may be a slip for.
pub fn suggest<'n>(
    mistake: Mistake,
    word: Word,
    names: impl IntoIterator<Item = &'n str>,
) -> Mistake {
    let comparable =
        |text: &str| (text.len() <= LONGEST_SUGGESTION).then(|| folded(text).collect::<String>());
    let Some(typed) = comparable(word.text()) else { return mistake };
    let length = typed.chars().count();
    let near = names.into_iter().filter_map(|name| {
        let known = comparable(name)?;
        let distance = strsim::osa_distance(&typed, &known);
        let is_slip = distance <= length.div_ceil(3) && distance < length;
        let is_clipped = length >= 3 && known.starts_with(&typed);
        let is_padded = known.len() >= 3 && typed.starts_with(&known);
        (is_slip || is_clipped || is_padded).then_some((distance, name))
    });
    match near.min_by_key(|&(distance, _)| distance) {
        Some((_, name)) => mistake.help(format!("did you mean `{name}`?")),
        None => mistake,
    }
}

/// `a`, `b` or `c`.
fn alternatives(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("`{}` or `{last}`", most.join("`, `")),
        _ => format!("`{}`", names.concat()),
    }
}
