//! Scenario files, through `Scenario::parse` and `Scenario::load`.

use juc::Limit::{AtMost, Unbounded};
use juc::{RunState, Semantics};
use juc_model::properties::BuiltIn;
use juc_model::scenario::{Comparison::*, *};
use std::fs;
use std::time::Duration;

const POOL: &str = "pool = { core = 1, capacity = 1 }\n";
const THREADS: &str = "threads.main = ['execute A x2', 'execute B']\n";
const A: TaskRef = TaskRef { task: TaskId(0), instance: None };
const B: TaskRef = TaskRef { task: TaskId(1), instance: None };
const SECOND_A: TaskRef = TaskRef { instance: Some(1), ..A };

/// Uses every key.
const FULL: &str = r#"about = "All of it"
semantics = "jdk"
clock = "patient"
until = "1m30s"
[pool]
kind = "plain"
core = 2
max = "unbounded"
queue = "array"
capacity = 1000
keep-alive = "10ms"
core-timeout = true
reject = "caller-runs"
[hooks]
rejected = ["execute late"]
[threads]
"客户" = ["execute 甲 x3 every 2ms", "if workers <= 2: execute 甲", "interrupt 客户"]
aide = ["execute 甲 x2", "shutdown-now", "open 门"]
[tasks]
"甲" = ["sleep 1ms..2ms", "wait never", "wait 门", "execute inner"]
[check]
always = ["inner#9 is not ran"]
finally = ["state is terminated"]
sometimes = ["甲#6 is ran-on-caller"]
skip = ["no-deadlock"]
"#;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn parse(text: &str) -> Scenario {
    Scenario::parse("test.toml", text).unwrap_or_else(|error| panic!("{error}"))
}

fn error(text: &str) -> ScenarioError {
    Scenario::parse("test.toml", text).expect_err(text)
}

fn with_step(step: &str) -> String {
    format!("{POOL}{THREADS}threads.other = [\"{step}\"]")
}

fn with_pool(keys: &str) -> String {
    format!("{THREADS}[pool]\n{}", keys.replace(", ", "\n"))
}

fn execute(task: usize, copies: usize, every: Option<Duration>, first: Option<usize>) -> Step {
    Step::Execute(Submission {
        task: TaskId(task),
        copies,
        every,
        priority: None,
        delay: None,
        first_instance: first,
    })
}

#[test]
fn every_key_has_its_value() {
    let Scenario { about, semantics, clock, until, pool, checks, conditions, .. } = parse(FULL);
    assert_eq!((&*about, &*semantics), ("All of it", &[Semantics::Jdk][..]));
    assert_eq!((clock, until), (Some(Clock::Patient), Some(ms(90_000))));
    assert_eq!((pool.core, pool.max, pool.queue), (2, Unbounded, QueueKind::Array(1000)));
    assert_eq!((pool.keep_alive, pool.core_timeout), (ms(10), true));
    assert_eq!((pool.reject, checks.skip), (Policy::CallerRuns, vec![BuiltIn::NoDeadlock]));
    let texts =
        [checks.always, checks.finally, checks.sometimes].map(|it| &conditions[it[0].0].text);
    assert_eq!(texts, ["inner#9 is not ran", "state is terminated", "甲#6 is ran-on-caller"]);
}

#[test]
fn keys_left_out_have_their_defaults() {
    let Scenario { semantics, clock, until, pool, .. } =
        parse(&with_pool("core = 3, capacity = 2"));
    assert_eq!((&*semantics, clock, until), (&Semantics::ALL[..], None, None));
    assert_eq!((pool.max, pool.queue), (AtMost(3), QueueKind::Linked(AtMost(2))));
    assert_eq!((pool.keep_alive, pool.core_timeout), (ms(60_000), false));
    assert_eq!(pool.reject, Policy::Abort);
}

#[test]
fn tasks_and_instances_are_numbered_in_the_order_of_the_file() {
    let Scenario { tasks, threads, hooks, gates, .. } = parse(FULL);
    let planned: Vec<_> = tasks.iter().map(|task| (&*task.name, task.planned)).collect();
    assert_eq!(planned, [("late", 0), ("甲", 6), ("inner", 0)]);
    assert_eq!(hooks[Hook::Rejected as usize], [execute(0, 1, None, None)]);
    assert_eq!(threads[0].steps[0], execute(1, 3, Some(ms(2)), Some(0)));
    assert_eq!(threads[0].steps[1], Step::If(ConditionId(0), execute(1, 1, None, Some(3)).into()));
    assert_eq!(threads[1].steps[0], execute(1, 2, None, Some(4)));
    assert_eq!(tasks[1].steps[2..], [Step::Wait(GateId(0)), execute(2, 1, None, None)]);
    assert_eq!(gates, ["门", "never"]);
}

#[test]
fn every_step_has_its_value() {
    for (text, step) in [
        ("execute a", execute(2, 1, None, Some(0))),
        ("execute A every 2ms x 5", execute(0, 5, Some(ms(2)), Some(2))),
        ("remove A#2", Step::Remove(SECOND_A)),
        ("shutdown", Step::Shutdown),
        ("shutdown-now", Step::ShutdownNow),
        ("await-termination", Step::AwaitTermination(None)),
        ("await-termination 1.5s", Step::AwaitTermination(Some(ms(1500)))),
        ("prestart", Step::Prestart),
        ("prestart all", Step::PrestartAll),
        ("set-core 9", Step::SetCore(9)),
        ("set-max 0", Step::SetMax(AtMost(0))),
        ("set-max unbounded", Step::SetMax(Unbounded)),
        ("resize 4 2", Step::Resize(4, AtMost(2))),
        ("resize 2 unbounded", Step::Resize(2, Unbounded)),
        ("set-keep-alive 0", Step::SetKeepAlive(ms(0))),
        ("set-core-timeout on", Step::SetCoreTimeout(true)),
        ("set-core-timeout off", Step::SetCoreTimeout(false)),
        ("sleep 10ms", Step::Sleep(ms(10), ms(10))),
        ("work 20ms..1s", Step::Work(ms(20), ms(1000))),
        ("wait gate", Step::Wait(GateId(0))),
        ("open gate", Step::Open(GateId(0))),
        ("settle", Step::Settle),
        ("panic", Step::Panic),
        ("interrupt other", Step::Interrupt(Target::Thread(1))),
        ("interrupt self", Step::Interrupt(Target::Current)),
        ("fail-next-spawn", Step::FailNextSpawn),
        ("decline-next-spawn", Step::DeclineNextSpawn),
        ("expect A is ran", Step::Expect(ConditionId(0))),
        ("if A is ran: panic", Step::If(ConditionId(0), Step::Panic.into())),
    ] {
        assert_eq!(parse(&with_step(text)).threads[1].steps, [step], "{text}");
    }
}

#[test]
fn every_atom_has_its_value() {
    use Atom::Compare;
    use Quantity::{Calls, Count, Now, Number, Refused, Runs, Started, Time, Total};
    let any_of =
        |text: &str| parse(&with_step(&format!("expect {text}"))).conditions.remove(0).any_of;
    for (text, atom) in [
        ("rejected != discarded", Compare(Total(Fate::Rejected), NotEqual, Total(Fate::Discarded))),
        ("refused < calls before", Compare(Refused, Less, Calls(Hook::Before))),
        ("runs A#2 <= count B ran", Compare(Runs(SECOND_A), LessOrEqual, Count(B, Fate::Ran))),
        ("now > 10 ms", Compare(Now, Greater, Time(ms(10)))),
        ("0 >= started B", Compare(Time(ms(0)), GreaterOrEqual, Started(B))),
        ("state is stop", Atom::State(Equal, RunState::Stop)),
        ("state is not running", Atom::State(NotEqual, RunState::Running)),
        ("A is not pending", Atom::Fate(A, NotEqual, Fate::Pending)),
        ("B before A#2", Atom::Before(B, SECOND_A)),
        ("last is timed-out", Atom::Last(Equal, StepResult::TimedOut)),
        ("last is not ok", Atom::Last(NotEqual, StepResult::Ok)),
    ] {
        assert_eq!(any_of(text), [[atom]], "{text}");
    }
    for &gauge in Gauge::ALL {
        let atom = Compare(Quantity::Gauge(gauge), Equal, Number(0));
        assert_eq!(any_of(&format!("{gauge} == 0")), [[atom]]);
    }
    let (first, second) = (Atom::Before(A, B), Atom::Fate(B, Equal, Fate::Ran));
    let joined = any_of("A before B or B is ran and A before B");
    assert_eq!(joined, [vec![first], vec![second, first]]);
}

#[test]
fn a_task_may_share_its_name_with_a_counter_or_a_keyword() {
    for name in ["workers", "calls", "is", "not", "before", "if", "10ms"] {
        let steps =
            format!("['execute {name}', 'expect {name} before {name} and runs {name} > 0']");
        let scenario = parse(&format!("{POOL}threads.main = {steps}"));
        let runs = Atom::Compare(Quantity::Runs(A), Greater, Quantity::Number(0));
        assert_eq!(scenario.conditions[0].any_of, [[Atom::Before(A, A), runs]]);
    }
}

#[test]
fn a_file_as_people_type_it_means_the_same() {
    let meaning = |text: &str| {
        let mut scenario = parse(text);
        scenario.text.clear();
        scenario.conditions.iter_mut().for_each(|it| it.text.make_ascii_lowercase());
        scenario
    };
    for (clean, typed) in [
        ("\n", "\r\n"),
        ("about", "\u{feff}About"),
        ("\"execute 甲 x3 every 2ms", "\"  EXECUTE\t甲\u{3000}X3  Every 2 MS "),
        ("if workers <= 2: execute", "If Workers<=2：execute"),
        ("\"客户\" =", "客户 ="),
        ("[pool]", "[Pool]"),
        ("keep-alive = \"10ms\"", "keep_alive = ' 10 ms '"),
        ("shutdown-now", "shutdown_now"),
        ("1ms..2ms", "1 ms .. 2 ms"),
        ("state is terminated", "STATE IS TERMINATED"),
        ("caller-runs", "CallerRunsPolicy"),
        ("array", "ArrayBlockingQueue"),
        ("unbounded", "Integer.MAX_VALUE"),
        ("1000", "1_000"),
        ("jdk", "JDK"),
    ] {
        assert!(FULL.contains(clean), "{clean}");
        assert_eq!(meaning(&FULL.replace(clean, typed)), meaning(FULL), "{typed}");
    }
    let java = with_pool("core = 1, queue = 'SynchronousQueue', reject = 'DiscardOldestPolicy'");
    let pool = parse(&java).pool;
    assert_eq!((pool.queue, pool.reject), (QueueKind::Handoff, Policy::DiscardOldest));
}

#[test]
fn the_pool_must_build_under_each_semantics() {
    let huge = with_pool("core = 1, capacity = 1, max = 536870912");
    assert_eq!(parse(&format!("semantics = 'jdk'\n{huge}")).pool.max, AtMost(1 << 29));
    assert_eq!(error(&huge).line(), Some(5));
}

#[test]
fn each_limit_is_allowed_and_one_more_is_not() {
    let check = |limit: usize, text: &dyn Fn(usize) -> String| {
        parse(&text(limit));
        assert!(error(&text(limit + 1)).message().contains(&format!(" {limit} ")), "{limit}");
    };
    let steps = |steps: String| format!("{POOL}threads.main = [{steps}]");
    let threads = |n| (0..n).map(|n| format!("threads.t{n} = []\n")).collect::<String>();
    let millions = "'execute A x1000000',".repeat(9) + "'execute B x999999',";
    check(1_000, &|n| format!("{POOL}{}", threads(n)));
    check(10_000, &|n| steps("'settle',".repeat(n)));
    check(1_000_000, &|n| with_step(&format!("execute C x{n}")));
    check(10_000_000, &|n| steps(format!("{millions}'execute C x{}'", n - 9_999_999)));
    check(1_000_000, &|n| with_pool(&format!("core = 1, queue = 'array', capacity = {n}")));
    check(100, &|n| with_step(&format!("sleep {n}y")));
    check(100, &|n| with_step(&format!("execute C x{} every 1y", n + 1)));
}

#[test]
fn load_says_what_is_wrong_with_a_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("file.toml");
    let failure = || Scenario::load(&path).unwrap_err();
    assert!(failure().message().starts_with("cannot read the file"));
    assert!(failure().to_string().contains("file.toml"));
    fs::write(&path, b"about = '\xff'").unwrap();
    assert!(failure().message().contains("not UTF-8"));
    let largest = FULL.to_owned() + &"#".repeat((1 << 20) - FULL.len());
    fs::write(&path, &largest).unwrap();
    assert_eq!(Scenario::load(&path).unwrap().name, path.display().to_string());
    fs::write(&path, largest + "甲").unwrap();
    assert_eq!(failure().message(), "the file is larger than the limit of 1 MiB");
    assert_eq!(failure().line(), None);
}

#[test]
fn every_bundled_scenario_parses() {
    let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")];
    let mut parsed = 0;
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            assert_eq!(Scenario::load(&path).err(), None);
            parsed += 1;
        }
    }
    assert!(parsed > 0);
}

#[test]
fn steps_on_futures_and_queues_are_printed_as_they_are_read() {
    let steps = "submit A x2 every 1ms priority -3 delay 1s | invoke-all B C | invoke-any B C within 1s \
        | get A | get A#2 5ms | cancel A | cancel A interrupt | forget A | purge | offer B priority 1 \
        | put B | put B delay 1s within 2s | poll | take | take 1s | drain | set-capacity 3 \
        | set-capacity unbounded | shutdown-gracefully 10s 5s";
    let steps: Vec<_> = steps.split(" | ").collect();
    let scenario = parse(&format!("pool = {{ core = 1, capacity = 1 }}\nthreads.main = {steps:?}"));
    let printed: Vec<_> =
        scenario.threads[0].steps.iter().map(|step| step.text(&scenario)).collect();
    assert_eq!(printed, steps);
    assert_eq!(scenario.tasks.iter().map(|task| task.planned).collect::<Vec<_>>(), [2, 5, 2]);
}

#[test]
fn the_example_in_the_manual_parses() {
    let (_, example) = include_str!("../../docs/scenarios.md").split_once("```toml").unwrap();
    assert_eq!(parse(example.split_once("```").unwrap().0).threads.len(), 2);
}

#[test]
fn any_damage_gives_a_scenario_or_a_diagnostic() {
    for (at, _) in FULL.char_indices() {
        let (head, tail) = FULL.split_at(at);
        let inserts = ["\"", "#", ":", "..", "<", " ", "\r", "é", "\\n", "99999999999999999999"];
        let damaged = inserts.map(|insert| format!("{head}{insert}{tail}"));
        for text in damaged.iter().map(String::as_str).chain([head, tail]) {
            if let Err(error) = Scenario::parse("test.toml", text) {
                assert!(error.to_string().starts_with("error: "), "{text}");
                assert!(error.styled().starts_with('\u{1b}'), "{text}");
            }
        }
    }
}

#[test]
fn diagnostics() {
    let steps = "shutdwon | frobnicate | schedule A 1s | get A | invoke-all A within | invoke-all A B 1s | execute | execute A, B | execute A priority high \
        | resize 1 2 3 | resize 1 | set-core-timeout yes | remove A#b | expect calls aftr > 0 \
        | execute A x0 | execute A x2 x3 | execute State | execute A#2 | remove a | remove A#0 \
        | remove A#3 | shutdown now | set-core -1 | set-max unbonded | sleep 10 | sleep 10mz \
        | sleep 2s..1s | sleep 18446744073709551615s1000000000ns | interrupt mian | wait a\\u001b \
        | if A is ran panic | if A is ran: if B is ran: panic | expect 工人<=2 | expect workrs<=2 \
        | expect workers = 2 | expect now > 5 | expect A is runing | expect A is canceled \
        | expect A is ran and | expect state == stop | expect\\tA before A B | ";
    let pools = "capacity = 1 | core = 1 | core = 0, capacity = 1 | core = 1, capcity = 1 \
        | core = 2, max = 1, capacity = 1 | core = 1, capacity = 0 | core = 1, Core = 2 \
        | core = 1, queue = 'handoff', capacity = 1 | core = 1, queue = 'priority' | core = true \
        | core = 1, queue = 'array', capacity = 'unbounded' | kind = 'scheduled' \
        | core = 1, capacity = 1, keep-alive = 60 | core = 1, queue = array \
        | core = 1, capacity = 1, keep-alive = '0s', core-timeout = true \
        | core = 1, capacity = 1, reject = 'caller-run'";
    let lines = "[cheks] | clock = 'pateint' | threads.self = [] | threads.'a b' = [] \
        | threads.one = 'shutdown' | hooks.afer = [] | tasks.C = [] | tasks.C = ['execute C'] \
        | check.always = ['last is ok'] | check.skip = ['future-settle'] \
        | check.skip = ['terminate']";
    let texts = (steps.split(" | ").map(with_step))
        .chain(pools.split(" | ").map(with_pool))
        .chain(lines.split(" | ").map(|line| format!("{POOL}{THREADS}{line}")))
        .chain([POOL, THREADS].map(str::to_owned));
    let diagnostics: String = texts.map(|text| format!("{}\n\n", error(&text))).collect();
    insta::assert_snapshot!(diagnostics);
}
