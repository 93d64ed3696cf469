//! A scenario as the driver reads it: one line for each part, in words that spaces divide.
//!
//! ```text
//! pool CORE MAX KEEP-ALIVE CORE-TIMEOUT POLICY QUEUE CAPACITY
//! policy NAME ON
//! clock racing|patient UNTIL
//! gates COUNT
//! thread STEP...
//! task PLANNED STEP...
//! hook NAME STEP...
//! condition ATOM... or ATOM...
//! always|finally CONDITION
//! run RUNS TIME
//! ```
//!
//! Times are nanoseconds, and `-` is an absent number. Whatever the user has named goes by its
//! place, so none of the user's text reaches the JVM. `reply.rs` has the answers.

use crate::scenario::{
    Atom, Cadence, Clock, Comparison, Condition, ConditionId, FutureRef, Hook, Policy, PoolKind,
    Quantity, QueueKind, Repetition, Scenario, Step, Submission, Target, TaskRef, TimerPolicy,
};
use juc::scheduled::AfterFailure;
use juc::{Limit, Semantics};
use std::fmt::Display;
use std::time::Duration;

/// The words, or why a JVM cannot do what they would say.
type Words = Result<String, String>;

/// Every line but the last.
pub(super) fn describe(scenario: &Scenario, clock: Clock) -> Words {
    if !scenario.semantics.contains(&Semantics::Jdk) {
        return Err("it says semantics = \"juc\", and Java has none of the repairs".to_owned());
    }
    if scenario.hooks[Hook::Terminated as usize].iter().any(awaits_termination) {
        return Err("its terminated hook waits for termination, which in Java would give up \
            the pool's lock in the midst of the hook"
            .to_owned());
    }
    if scripts(scenario).any(|script| counts_timers_in_motion(script, scenario)) {
        return Err("a step counts `timers` with no `settle` just before it, and a JVM shows \
            that figure only at a standstill"
            .to_owned());
    }
    let mut lines = vec![
        pool(scenario)?,
        format!("clock {clock} {}", optional(scenario.until.map(nanos))),
        format!("gates {}", scenario.gates.len()),
    ];
    if let PoolKind::Scheduled(policies) = scenario.pool.kind {
        let each = TimerPolicy::ALL.iter().zip(policies);
        lines.extend(each.filter_map(|(policy, on)| Some(format!("policy {policy} {}", on?))));
    }
    for thread in &scenario.threads {
        lines.push(format!("thread {}", steps(&thread.steps)?));
    }
    for task in &scenario.tasks {
        lines.push(format!("task {} {}", task.planned, steps(&task.steps)?));
    }
    for (hook, script) in Hook::ALL.iter().zip(&scenario.hooks) {
        lines.push(format!("hook {} {}", hook.name(), steps(script)?));
    }
    lines.extend(scenario.conditions.iter().map(condition));
    lines.extend(scenario.checks.always.iter().map(|id| format!("always {}", id.0)));
    lines.extend(scenario.checks.finally.iter().map(|id| format!("finally {}", id.0)));
    Ok(lines.join("\n") + "\n")
}

/// The line that starts the runs.
pub(super) fn run(runs: u64, time: Option<Duration>) -> String {
    format!("run {} {}\n", runs.min(i64::MAX as u64), nanos(time.unwrap_or(Duration::MAX)))
}

fn awaits_termination(step: &Step) -> bool {
    match step {
        Step::If(_, step) => awaits_termination(step),
        _ => matches!(step, Step::AwaitTermination(_) | Step::ShutdownGracefully(..)),
    }
}

fn scripts(scenario: &Scenario) -> impl Iterator<Item = &Vec<Step>> {
    let threads = scenario.threads.iter().map(|thread| &thread.steps);
    threads.chain(scenario.tasks.iter().map(|task| &task.steps)).chain(&scenario.hooks)
}

fn counts_timers_in_motion(script: &[Step], scenario: &Scenario) -> bool {
    let counts_timers = |id: &ConditionId| {
        scenario.conditions[id.0]
            .atoms()
            .flat_map(Atom::quantities)
            .any(|it| it == Quantity::Timers)
    };
    let mut is_still = false;
    script.iter().any(|step| {
        let counts = match step {
            Step::If(id, then) => {
                counts_timers(id) || matches!(&**then, Step::Expect(id) if counts_timers(id))
            }
            Step::Expect(id) => counts_timers(id),
            _ => false,
        };
        let in_motion = counts && !is_still;
        is_still = matches!(step, Step::Settle) || (is_still && matches!(step, Step::Expect(_)));
        in_motion
    })
}

fn pool(scenario: &Scenario) -> Words {
    let pool = &scenario.pool;
    let policy = match pool.reject {
        Policy::Abort => "abort",
        Policy::CallerRuns => "caller-runs",
        Policy::Discard => "discard",
        Policy::DiscardOldest => "discard-oldest",
    };
    let (queue, capacity) = match pool.queue {
        QueueKind::Linked(capacity) => ("linked", limit(capacity)?),
        QueueKind::Array(capacity) => ("array", size(capacity)?),
        QueueKind::Handoff => ("handoff", 0),
        QueueKind::FairHandoff => ("fair-handoff", 0),
        QueueKind::Priority(Limit::Unbounded) => ("priority", 0),
        QueueKind::Priority(Limit::AtMost(_)) => {
            return Err("its priority queue has a capacity, and Java's is unbounded".to_owned());
        }
        QueueKind::Delay(Limit::AtMost(_)) => {
            return Err("its delay queue has a capacity, and Java's is unbounded".to_owned());
        }
        QueueKind::Delay(_) if pool.kind != PoolKind::Plain => ("scheduled", 0),
        QueueKind::Delay(_) if scenario.actions().any(|it| matches!(it, Step::InvokeAny(..))) => {
            return Err(
                "it has `invoke-any`, whose futures Java's `DelayQueue` cannot hold".to_owned()
            );
        }
        QueueKind::Delay(_) => ("delay", 0),
    };
    let (core, max, keep_alive) = (size(pool.core)?, limit(pool.max)?, nanos(pool.keep_alive));
    Ok(format!("pool {core} {max} {keep_alive} {} {policy} {queue} {capacity}", pool.core_timeout))
}

fn futures(FutureRef { tasks: named, not_yet: (from, to) }: FutureRef) -> String {
    format!("{} {from} {to}", tasks(named))
}

fn steps(steps: &[Step]) -> Words {
    Ok(steps.iter().map(step).collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn step(taken: &Step) -> Words {
    Ok(match *taken {
        Step::Execute(one) => format!("execute {}", submission(&one)),
        Step::Submit(one) | Step::Schedule(one, None) => format!("submit {}", submission(&one)),
        Step::InvokeAll(ref all, time) => format!("invoke-all {}", invocation(all, time)),
        Step::InvokeAny(ref all, time) => format!("invoke-any {}", invocation(all, time)),
        Step::Get(named, time) => format!("get {} {}", timeout(time), futures(named)),
        Step::Cancel(named) => format!("cancel false {}", futures(named)),
        Step::CancelAndInterrupt(named) => format!("cancel true {}", futures(named)),
        Step::Forget(named) => format!("forget {}", futures(named)),
        Step::Schedule(_, Some(Repetition { after_failure: AfterFailure::GoOn, .. })) => {
            return Err(
                "it has `go-on`, and in Java a periodic task that throws runs no more".to_owned()
            );
        }
        Step::Schedule(one, Some(Repetition { cadence, period, .. })) => {
            format!("{} {} {}", Cadence::verb(Some(cadence)), nanos(period), submission(&one))
        }
        Step::SetPolicy(policy, on) => format!("set-policy {policy} {on}"),
        Step::Purge => "purge".to_owned(),
        Step::Offer(one) => format!("offer {}", submission(&one)),
        Step::Put(one, time) => format!("put {} {}", timeout(time), submission(&one)),
        Step::Poll => "poll".to_owned(),
        Step::Take(time) => format!("take {}", timeout(time)),
        Step::Drain => "drain".to_owned(),
        Step::SetCapacity(_) => {
            return Err("it has `set-capacity`, and no queue of Java's can be resized".to_owned());
        }
        Step::ShutdownGracefully(grace, after_force) => {
            format!("shutdown-gracefully {} {}", nanos(grace), nanos(after_force))
        }
        Step::Remove(named) => format!("remove {}", tasks(named)),
        Step::Shutdown => "shutdown".to_owned(),
        Step::ShutdownNow => "shutdown-now".to_owned(),
        Step::AwaitTermination(time) => format!("await-termination {}", timeout(time)),
        Step::Prestart => "prestart".to_owned(),
        Step::PrestartAll => "prestart-all".to_owned(),
        Step::SetCore(core) => format!("set-core {}", size(core)?),
        Step::SetMax(max) => format!("set-max {}", limit(max)?),
        Step::Resize(core, max) => format!("resize {} {}", size(core)?, limit(max)?),
        Step::SetKeepAlive(time) => format!("set-keep-alive {}", nanos(time)),
        Step::SetCoreTimeout(allow) => format!("set-core-timeout {allow}"),
        Step::Sleep(least, most) => format!("sleep {} {}", nanos(least), nanos(most)),
        Step::Work(least, most) => format!("work {} {}", nanos(least), nanos(most)),
        Step::Wait(gate) => format!("wait {}", gate.0),
        Step::Open(gate) => format!("open {}", gate.0),
        Step::Settle => "settle".to_owned(),
        Step::Panic => "panic".to_owned(),
        Step::Interrupt(Target::Thread(place)) => format!("interrupt {place}"),
        Step::Interrupt(Target::Current) => "interrupt -".to_owned(),
        Step::FailNextSpawn => "fail-next-spawn".to_owned(),
        Step::DeclineNextSpawn => "decline-next-spawn".to_owned(),
        Step::Expect(condition) => format!("expect {}", condition.0),
        Step::If(condition, ref then) => format!("if {} {}", condition.0, step(then)?),
    })
}

fn submission(submission: &Submission) -> String {
    let Submission { task, copies, every, priority, delay, first_instance } = *submission;
    let [every, delay] = [every, delay].map(timeout);
    let (first, priority) = (optional(first_instance), optional(priority));
    format!("{} {copies} {every} {first} {priority} {delay}", task.0)
}

fn invocation(submissions: &[Submission], time: Option<Duration>) -> String {
    let each: Vec<_> = submissions.iter().map(submission).collect();
    format!("{} {} {}", timeout(time), each.len(), each.join(" "))
}

fn condition(condition: &Condition) -> String {
    let all_of = |atoms: &Vec<Atom>| atoms.iter().map(atom).collect::<Vec<_>>().join(" ");
    format!("condition {}", condition.any_of.iter().map(all_of).collect::<Vec<_>>().join(" or "))
}

fn atom(atom: &Atom) -> String {
    match *atom {
        Atom::Compare(left, how, right) => {
            format!("compare {} {} {}", sign(how), quantity(left), quantity(right))
        }
        Atom::State(how, state) => format!("state {} {}", sign(how), state.name().to_lowercase()),
        Atom::Fate(named, how, fate) => format!("fate {} {fate} {}", sign(how), tasks(named)),
        Atom::Before(first, second) => {
            format!("compare < rank {} rank {}", tasks(first), tasks(second))
        }
        Atom::Last(how, result) => format!("last {} {result}", sign(how)),
    }
}

fn quantity(quantity: Quantity) -> String {
    match quantity {
        Quantity::Number(number) => format!("number {number}"),
        Quantity::Time(time) => format!("number {}", nanos(time)),
        Quantity::Gauge(gauge) => format!("gauge {gauge}"),
        Quantity::Total(fate) => format!("total {fate}"),
        Quantity::Reported => "counted reported".to_owned(),
        Quantity::Refused => "counted refused".to_owned(),
        Quantity::Calls(hook) => format!("counted {}", hook.name()),
        Quantity::Runs(named) => format!("runs {}", tasks(named)),
        Quantity::Count(named, fate) => format!("count {} {fate}", tasks(named)),
        Quantity::Now => "now".to_owned(),
        Quantity::Timers => "timers".to_owned(),
        Quantity::Started(named) => format!("started {}", tasks(named)),
    }
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "==",
        Comparison::NotEqual => "!=",
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}

fn tasks(named: TaskRef) -> String {
    format!("{} {}", named.task.0, optional(named.instance))
}

fn timeout(time: Option<Duration>) -> String {
    optional(time.map(nanos))
}

fn optional(number: Option<impl Display>) -> String {
    number.map_or_else(|| "-".to_owned(), |number| number.to_string())
}

fn nanos(time: Duration) -> i64 {
    time.as_nanos().try_into().unwrap_or(i64::MAX)
}

fn size(size: usize) -> Result<i32, String> {
    size.try_into().map_err(|_| format!("the size {size} does not fit in a Java int"))
}

fn limit(limit: Limit) -> Result<i32, String> {
    match limit {
        Limit::AtMost(most) => size(most),
        Limit::Unbounded => Ok(i32::MAX),
    }
}
