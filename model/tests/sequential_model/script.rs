//! Turns calls into a scenario that expects, after each, what the reference says.

use crate::reference::{End, Reference, Settings};
use juc_model::scenario::{Fate, Policy, StepResult};
use proptest::sample::Index;
use std::fmt::Write;

/// One thing that the only client does. An [`Index`] picks among whatever there is at the time.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    Execute(End),
    Finish(Index),
    Remove(Index),
    Shutdown,
    ShutdownNow,
    Prestart,
    SetCore(usize),
    SetMax(usize),
    Resize(usize, usize),
    SetCoreTimeout(bool),
    OutlastKeepAlive,
}

/// The `[pool]` table. `queue` is the kind to use unless the capacity is 0.
pub fn pool(settings: &Settings, queue: &str) -> String {
    let Settings { core, max, capacity, core_timeout, policy, .. } = *settings;
    let queue = match capacity {
        0 => "queue = 'handoff'".to_owned(),
        _ => format!("queue = '{queue}'\ncapacity = {capacity}"),
    };
    let policy = match policy {
        Policy::Abort => "abort",
        Policy::CallerRuns => "caller-runs",
        Policy::Discard => "discard",
        Policy::DiscardOldest => "discard-oldest",
    };
    format!(
        "[pool]\ncore = {core}\nmax = {max}\n{queue}\nkeep-alive = '1s'\n\
         core-timeout = {core_timeout}\nreject = '{policy}'\n"
    )
}

/// The `[threads]` and `[tasks]` tables. Each task waits at its own gate until it is to finish.
pub fn client(settings: Settings, calls: &[Call]) -> String {
    let mut reference = Reference::new(settings);
    let mut steps = Vec::new();
    // The last call lets go of the tasks that still wait.
    for &call in calls.iter().chain([&Call::ShutdownNow]) {
        if let Some(result) = make(call, &mut reference, &mut steps) {
            steps.extend([format!("expect last is {result}"), "settle".to_owned()]);
            steps.push(expectation(&reference));
        }
    }
    let mut text = format!("[threads]\nclient = {steps:#?}\n[tasks]\n");
    for (task, (end, _)) in reference.tasks.iter().enumerate() {
        let end = if *end == End::Panics { ", 'panic'" } else { "" };
        writeln!(text, "T{task} = ['wait G{task}'{end}]").unwrap();
    }
    text
}

/// Makes `call` on the reference and adds its steps, unless it cannot be made now.
fn make(call: Call, reference: &mut Reference, steps: &mut Vec<String>) -> Option<StepResult> {
    let among = |index: Index, count| (count > 0).then(|| index.index(count));
    let mut result = StepResult::Ok;
    let step = match call {
        Call::Execute(_) if reference.execute_would_recurse() => return None,
        Call::Execute(end) => {
            let task = reference.tasks.len();
            result = reference.execute(end);
            if matches!(reference.tasks[task].1, Fate::RanOnCaller | Fate::Failed) {
                // The client cannot open the gate while it waits there itself.
                steps.push(format!("open G{task}"));
            }
            format!("execute T{task}")
        }
        Call::Finish(index) => {
            let place = among(index, reference.running.len())?;
            let task = reference.running[place];
            reference.finish(place);
            format!("open G{task}")
        }
        Call::Remove(index) => {
            let task = among(index, reference.tasks.len())?;
            result = reference.remove(task);
            format!("remove T{task}")
        }
        Call::Shutdown => {
            reference.shutdown();
            "shutdown".to_owned()
        }
        Call::ShutdownNow => {
            reference.shutdown_now();
            "shutdown-now".to_owned()
        }
        Call::Prestart => {
            reference.prestart();
            "prestart".to_owned()
        }
        Call::SetCore(core) => {
            result = reference.set_sizes(core, reference.settings.max);
            format!("set-core {core}")
        }
        Call::SetMax(max) => {
            result = reference.set_sizes(reference.settings.core, max);
            format!("set-max {max}")
        }
        Call::Resize(core, max) => {
            result = reference.resize(core, max);
            format!("resize {core} {max}")
        }
        Call::SetCoreTimeout(allowed) => {
            reference.settings.core_timeout = allowed;
            format!("set-core-timeout {}", if allowed { "on" } else { "off" })
        }
        Call::OutlastKeepAlive => {
            reference.outlast_keep_alive();
            "sleep 1500ms".to_owned()
        }
    };
    steps.push(step);
    Some(result)
}

fn expectation(reference: &Reference) -> String {
    let figures = [
        ("workers", reference.threads()),
        ("pool-size", reference.threads()),
        ("active", reference.running.len()),
        ("queued", reference.queue.len()),
        ("largest", reference.largest),
        ("completed", reference.completed),
        ("core", reference.settings.core),
        ("max", reference.settings.max),
    ];
    let mut text = format!("expect state is {}", reference.state());
    for (name, figure) in figures {
        write!(text, " and {name} == {figure}").unwrap();
    }
    for (task, (_, fate)) in reference.tasks.iter().enumerate() {
        write!(text, " and T{task} is {fate}").unwrap();
    }
    text
}
