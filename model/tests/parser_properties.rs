//! The scenario parser, on seeded random scenarios, spellings and damage.

use juc_model::Scenario;
use juc_model::fuzz::{Reading, read_scenario};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use std::time::Duration;

/// A part of a scenario in two spellings that mean the same.
#[derive(Clone, Debug)]
struct Spelled {
    plain: String,
    variant: String,
}

type Spelling = BoxedStrategy<Spelled>;

fn exactly(text: impl Strategy<Value = impl ToString> + 'static) -> Spelling {
    text.prop_map(|text| Spelled { plain: text.to_string(), variant: text.to_string() }).boxed()
}

fn keyword(words: &'static [&str]) -> Spelling {
    let respell = |(word, hyphen, capitals): (&str, &str, u32)| {
        let case = |(place, letter): (usize, char)| match capitals >> (place % 32) & 1 {
            0 => letter,
            _ => letter.to_ascii_uppercase(),
        };
        let variant = word.replace('-', hyphen).chars().enumerate().map(case).collect();
        Spelled { plain: word.to_owned(), variant }
    };
    (select(words), select(&["-", "_", ""]), any::<u32>()).prop_map(respell).boxed()
}

fn synonyms(pairs: &'static [(&str, &str)]) -> Spelling {
    let spell =
        |(plain, variant): (&str, &str)| Spelled { plain: plain.into(), variant: variant.into() };
    select(pairs).prop_map(spell).boxed()
}

/// `parts` with spaces between them.
fn phrase<const N: usize>(parts: [Spelling; N]) -> Spelling {
    let join = |(parts, gap): ([Spelled; N], &str)| Spelled {
        plain: parts.each_ref().map(|part| part.plain.as_str()).join(" "),
        variant: parts.each_ref().map(|part| part.variant.as_str()).join(gap),
    };
    (parts, select(&[" ", "   ", "\t"])).prop_map(join).boxed()
}

fn duration() -> Spelling {
    let spell = |(nanos, style): (u64, u8)| {
        let time = Duration::from_nanos(nanos);
        let (seconds, rest) = (time.as_secs(), time.subsec_nanos());
        let variant = match style {
            0 => format!("{nanos} NS"),
            1 => format!("{seconds}.{rest:09}s"),
            _ => format!("{}m{}s{rest}ns", seconds / 60, seconds % 60),
        };
        Spelled { plain: format!("{nanos}ns"), variant }
    };
    ((0..1_u64 << 48, 0..48).prop_map(|(nanos, shift)| nanos >> shift), 0..3_u8)
        .prop_map(spell)
        .boxed()
}

fn range() -> Spelling {
    let spell = |(least, more): (u32, u32)| Spelled {
        plain: format!("{least}ms..{}ms", least + more),
        variant: format!("{}us .. {} ms", least * 1000, least + more),
    };
    (0..5000_u32, 0..5000_u32).prop_map(spell).boxed()
}

fn limit() -> Spelling {
    let unbounded = synonyms(&[("unbounded", "UNBOUNDED"), ("unbounded", "Integer.MAX_VALUE")]);
    prop_oneof![exactly(3..1000), unbounded].boxed()
}

fn task() -> Spelling {
    exactly(select(&["A", "задача", "shutdown"]))
}

fn instances() -> Spelling {
    prop_oneof![task(), exactly(select(&["A#1", "A#2"]))].boxed()
}

fn condition() -> Spelling {
    let comparison = || exactly(select(&["==", "!=", "<", "<=", ">", ">="]));
    let is =
        || prop_oneof![keyword(&["is"]), phrase([keyword(&["is"]), keyword(&["not"])])].boxed();
    let counter = keyword(&["workers", "pool-size", "task-count", "queued", "rejected", "max"]);
    let atom = prop_oneof![
        phrase([counter, comparison(), exactly(0..9)]),
        phrase([keyword(&["now"]), comparison(), duration()]),
        phrase([keyword(&["runs"]), instances(), comparison(), exactly(0..9)]),
        phrase([keyword(&["state"]), is(), keyword(&["running", "stop", "terminated"])]),
        phrase([keyword(&["last"]), is(), keyword(&["ok", "timed-out", "refused"])]),
        phrase([instances(), is(), keyword(&["pending", "ran", "ran-on-caller", "removed"])]),
        phrase([instances(), keyword(&["before"]), instances()]),
    ];
    let joined = |inner: Spelling| phrase([inner.clone(), keyword(&["and", "or"]), inner]);
    atom.prop_recursive(2, 4, 2, joined).boxed()
}

fn step() -> Spelling {
    let bare = &[
        "shutdown",
        "shutdown-now",
        "await-termination",
        "prestart",
        "settle",
        "panic",
        "fail-next-spawn",
        "decline-next-spawn",
    ];
    let execute = || phrase([keyword(&["execute"]), task()]);
    let copies = || exactly((1..100).prop_map(|copies| format!("x{copies}")));
    let plain = prop_oneof![
        keyword(bare),
        execute(),
        phrase([execute(), copies()]),
        phrase([execute(), copies(), keyword(&["every"]), duration()]),
        phrase([keyword(&["remove"]), instances()]),
        phrase([keyword(&["prestart"]), keyword(&["all"])]),
        phrase([keyword(&["set-core"]), exactly(0..1000)]),
        phrase([keyword(&["set-max"]), limit()]),
        phrase([keyword(&["resize"]), exactly(0..1000), limit()]),
        phrase([keyword(&["set-core-timeout"]), keyword(&["on", "off"])]),
        phrase([keyword(&["await-termination", "set-keep-alive", "sleep", "work"]), duration()]),
        phrase([keyword(&["sleep", "work"]), range()]),
        phrase([keyword(&["wait", "open"]), exactly(select(&["gate", "Gate", "門"]))]),
        phrase([keyword(&["interrupt"]), exactly(select(&["self", "client", "setup"]))]),
        phrase([keyword(&["expect"]), condition()]),
    ]
    .boxed();
    let guarded = phrase([keyword(&["if"]), condition(), exactly(Just(":")), plain.clone()]);
    prop_oneof![4 => plain, 1 => guarded].boxed()
}

fn pool() -> Spelling {
    let entry = |key, value: Spelling| {
        let quote = |Spelled { plain, variant }| Spelled {
            plain: format!("\"{plain}\"\n"),
            variant: format!("'{variant}' # a comment\r\n"),
        };
        phrase([keyword(key), exactly(Just("=")), value.prop_map(quote).boxed()])
    };
    let queues = &[("linked", "LinkedBlockingQueue"), ("array", "ArrayBlockingQueue")];
    let java_policies = &[("abort", "AbortPolicy"), ("discard-oldest", "DiscardOldestPolicy")];
    let policy = prop_oneof![synonyms(java_policies), keyword(&["caller-runs", "discard"])];
    phrase([
        synonyms(&[(
            "[pool]\ncore = 2\ncapacity = 1\n",
            "\u{feff}[Pool]\r\nCAPACITY=1\r\nCore=2\r\n",
        )]),
        entry(&["max"], limit()),
        entry(&["queue"], synonyms(queues)),
        entry(&["keep-alive"], duration()),
        entry(&["reject"], policy.boxed()),
    ])
}

/// `setup` submits every task that a step may name.
fn file(pool: &str, steps: &[String]) -> String {
    let setup = ["execute A x2", "execute задача", "execute shutdown"];
    format!("{pool}[threads]\nsetup = {setup:?}\nclient = {steps:?}\n")
}

fn scenario() -> Spelling {
    let spell = |(pool, steps): (Spelled, Vec<Spelled>)| {
        let (plain, variant): (Vec<_>, Vec<_>) =
            steps.into_iter().map(|step| (step.plain, step.variant)).unzip();
        Spelled { plain: file(&pool.plain, &plain), variant: file(&pool.variant, &variant) }
    };
    (pool(), prop::collection::vec(step(), 1..8)).prop_map(spell).boxed()
}

fn parse(text: &str) -> Scenario {
    Scenario::parse("random.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

/// The scenario without the words in which it was written.
fn meaning(text: &str) -> Scenario {
    let mut scenario = parse(text);
    scenario.text.clear();
    scenario.conditions.iter_mut().for_each(|condition| condition.text.clear());
    scenario
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn spellings_give_the_same_scenario(Spelled { plain, variant } in scenario()) {
        prop_assert_eq!(meaning(&plain), meaning(&variant));
    }

    #[test]
    fn printed_steps_parse_back(Spelled { variant, .. } in scenario()) {
        let scenario = parse(&variant);
        let steps = scenario.threads[1].steps.iter().map(|step| step.text(&scenario));
        let pool = &variant[..variant.find("[threads]").unwrap()];
        prop_assert_eq!(meaning(&file(pool, &steps.collect::<Vec<_>>())), meaning(&variant));
    }

    #[test]
    fn damage_never_panics(
        Spelled { variant, .. } in scenario(),
        edits in prop::collection::vec((any::<Index>(), 0..6_usize, "[ -~\n]{0,3}|\\PC|[0-9]{20}"), 1..4),
    ) {
        let mut bytes = variant.into_bytes();
        prop_assert_eq!(read_scenario(&bytes), Reading::Accepted);
        for (place, removed, added) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), added.bytes());
        }
        read_scenario(&bytes);
    }

    #[test]
    fn noise_is_refused(bytes: Vec<u8>) {
        prop_assert_eq!(read_scenario(&bytes), Reading::Refused);
    }
}
