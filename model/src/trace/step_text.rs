use super::time;
use crate::scenario::{Scenario, Step, Target, TaskRef};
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
        match *self {
            Self::Execute(submission) => {
                let copies = Some(submission.copies).filter(|&copies| copies > 1);
                format!(
                    "execute {}{}{}",
                    scenario.tasks[submission.task.0].name,
                    copies.map_or(String::new(), |copies| format!(" x{copies}")),
                    submission
                        .every
                        .map_or(String::new(), |every| format!(" every {}", time(every))),
                )
            }
            Self::Remove(tasks) => format!("remove {}", task(tasks)),
            Self::Shutdown => "shutdown".to_owned(),
            Self::ShutdownNow => "shutdown-now".to_owned(),
            Self::AwaitTermination(None) => "await-termination".to_owned(),
            Self::AwaitTermination(Some(timeout)) => format!("await-termination {}", time(timeout)),
            Self::Prestart => "prestart".to_owned(),
            Self::PrestartAll => "prestart all".to_owned(),
            Self::SetCore(core) => format!("set-core {core}"),
            Self::SetMax(max) => format!("set-max {max}"),
            Self::Resize(core, max) => format!("resize {core} {max}"),
            Self::SetKeepAlive(keep_alive) => format!("set-keep-alive {}", time(keep_alive)),
            Self::SetCoreTimeout(on) => {
                format!("set-core-timeout {}", if on { "on" } else { "off" })
            }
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
