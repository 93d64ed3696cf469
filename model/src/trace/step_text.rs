use super::time;
use crate::scenario::{Cadence, Scenario, Step, Submission, Target, TaskRef};
use juc::scheduled::AfterFailure;
use std::time::Duration;

impl Step {
    /// The step as a scenario would spell it.
    pub fn text(&self, scenario: &Scenario) -> String {
        let task = |tasks: TaskRef| {
            let name = &scenario.tasks[tasks.task.0].name;
            tasks.instance.map_or(name.clone(), |number| format!("{name}#{}", number + 1))
        };
        let span = |least: Duration, most: Duration| match least == most {
            true => time(least),
            false => format!("{}..{}", time(least), time(most)),
        };
        let submissions = self.submissions().iter().map(|submission| submission.text(scenario));
        let handed_in = submissions.collect::<Vec<_>>().join(" ");
        match *self {
            Self::Execute(_) => format!("execute {handed_in}"),
            Self::Submit(_) => format!("submit {handed_in}"),
            Self::Schedule(one, repetition) => {
                let name = &scenario.tasks[one.task.0].name;
                let modifiers =
                    Submission { delay: None, ..one }.text(scenario).split_off(name.len());
                let go_on = repetition.is_some_and(|it| it.after_failure == AfterFailure::GoOn);
                format!(
                    "{} {name}{}{}{}{modifiers}",
                    Cadence::verb(repetition.map(|it| it.cadence)),
                    after(" ", one.delay),
                    after(" ", repetition.map(|it| it.period)),
                    if go_on { " go-on" } else { "" },
                )
            }
            Self::SetPolicy(policy, on) => format!("set-{policy} {}", switch(on)),
            Self::Offer(_) => format!("offer {handed_in}"),
            Self::Put(_, timeout) => format!("put {handed_in}{}", after(" within ", timeout)),
            Self::InvokeAll(_, timeout) => {
                format!("invoke-all {handed_in}{}", after(" within ", timeout))
            }
            Self::InvokeAny(_, timeout) => {
                format!("invoke-any {handed_in}{}", after(" within ", timeout))
            }
            Self::Get(named, timeout) => {
                format!("get {}{}", task(named.tasks), after(" ", timeout))
            }
            Self::Cancel(named) => format!("cancel {}", task(named.tasks)),
            Self::CancelAndInterrupt(named) => format!("cancel {} interrupt", task(named.tasks)),
            Self::Forget(named) => format!("forget {}", task(named.tasks)),
            Self::Purge => "purge".to_owned(),
            Self::Poll => "poll".to_owned(),
            Self::Take(timeout) => format!("take{}", after(" ", timeout)),
            Self::Drain => "drain".to_owned(),
            Self::SetCapacity(capacity) => format!("set-capacity {capacity}"),
            Self::ShutdownGracefully(grace, after_force) => {
                format!("shutdown-gracefully {} {}", time(grace), time(after_force))
            }
            Self::Remove(tasks) => format!("remove {}", task(tasks)),
            Self::Shutdown => "shutdown".to_owned(),
            Self::ShutdownNow => "shutdown-now".to_owned(),
            Self::AwaitTermination(timeout) => format!("await-termination{}", after(" ", timeout)),
            Self::Prestart => "prestart".to_owned(),
            Self::PrestartAll => "prestart all".to_owned(),
            Self::SetCore(core) => format!("set-core {core}"),
            Self::SetMax(max) => format!("set-max {max}"),
            Self::Resize(core, max) => format!("resize {core} {max}"),
            Self::SetKeepAlive(keep_alive) => format!("set-keep-alive {}", time(keep_alive)),
            Self::SetCoreTimeout(on) => format!("set-core-timeout {}", switch(on)),
            Self::Sleep(least, most) => format!("sleep {}", span(least, most)),
            Self::Work(least, most) => format!("work {}", span(least, most)),
            Self::Wait(gate) => format!("wait {}", scenario.gates[gate.0]),
            Self::Open(gate) => format!("open {}", scenario.gates[gate.0]),
            Self::Settle => "settle".to_owned(),
            Self::Panic => "panic".to_owned(),
            Self::Interrupt(Target::Current) => "interrupt self".to_owned(),
            Self::Interrupt(Target::Thread(place)) => {
                format!("interrupt {}", scenario.threads[place].name)
            }
            Self::FailNextSpawn => "fail-next-spawn".to_owned(),
            Self::DeclineNextSpawn => "decline-next-spawn".to_owned(),
            Self::Expect(condition) => format!("expect {}", scenario.conditions[condition.0].text),
            Self::If(condition, ref step) => {
                format!("if {}: {}", scenario.conditions[condition.0].text, step.text(scenario))
            }
        }
    }
}

impl Submission {
    fn text(&self, scenario: &Scenario) -> String {
        let copies = if self.copies > 1 { format!(" x{}", self.copies) } else { String::new() };
        let priority =
            self.priority.map(|priority| format!(" priority {priority}")).unwrap_or_default();
        let (every, delay) = (after(" every ", self.every), after(" delay ", self.delay));
        format!("{}{copies}{every}{priority}{delay}", scenario.tasks[self.task.0].name)
    }
}

impl Cadence {
    /// The verb of the step that schedules a task with `cadence`, or once.
    pub(crate) fn verb(cadence: Option<Self>) -> &'static str {
        match cadence {
            None => "schedule",
            Some(Self::FixedRate) => "schedule-at-rate",
            Some(Self::FixedDelay) => "schedule-with-delay",
        }
    }
}

fn switch(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

/// `word` and the duration, if there is one.
fn after(word: &str, duration: Option<Duration>) -> String {
    duration.map(|duration| format!("{word}{}", time(duration))).unwrap_or_default()
}
