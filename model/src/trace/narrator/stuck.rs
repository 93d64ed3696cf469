//! Says who waits for whom at the end of a run.

use super::Narrator;
use crate::properties::Instance;
use crate::scenario::{Step, TaskId};
use crate::sim::{Op, ThreadId};
use crate::trace::Trace;

impl Narrator<'_> {
    /// `stuck` are the threads that will never move again.
    pub(crate) fn finish(mut self, stuck: impl Iterator<Item = (ThreadId, Op)>) -> Trace {
        for (thread, op) in stuck.filter(|_| !self.trace.truncated) {
            let voice = &self.voices[thread.0];
            let running = voice.running.last().map(|task| task.name(self.scenario));
            let running = running.map_or(String::new(), |task| format!(", running {task},"));
            let wait = match (op, voice.steps.last()) {
                _ if let Some(call) = voice.calls.last() => format!("waits at {}", call.text),
                _ if self.scenario.code.is_some() => "waits".to_owned(),
                (Op::Lock(_), _) => "waits for the pool's main lock".to_owned(),
                (_, Some(Some(Step::AwaitTermination(_)))) => "waits for termination".to_owned(),
                (_, Some(Some(Step::Wait(gate)))) => {
                    format!("waits for {} to be opened", self.scenario.gates[gate.0])
                }
                (_, Some(Some(Step::Get(named, _)))) => self.wait_for(&[named.tasks.task]),
                (_, Some(Some(step @ (Step::InvokeAll(..) | Step::InvokeAny(..))))) => self
                    .wait_for(&step.submissions().iter().map(|one| one.task).collect::<Vec<_>>()),
                (_, Some(None)) => "waits for room in the queue".to_owned(),
                (_, Some(Some(step))) => format!("waits in {}", step.text(self.scenario)),
                _ => "waits".to_owned(),
            };
            self.trace.stuck.push(format!("{}{running} {wait}", self.trace.threads[thread.0]));
        }
        self.trace
    }

    /// Says whom a thread that waits for the results of `tasks` is waiting for.
    fn wait_for(&self, tasks: &[TaskId]) -> String {
        let wanted = |instance: &&Instance| tasks.contains(&instance.task);
        let queued =
            self.queue.iter().find(wanted).map(|&task| (task, "is queued for a worker".to_owned()));
        let running = self.voices.iter().zip(&self.trace.threads).find_map(|(voice, thread)| {
            Some((*voice.running.iter().find(wanted)?, format!("is running on {thread}")))
        });
        match queued.or(running) {
            Some((task, place)) => format!("waits for {}, which {place}", task.name(self.scenario)),
            None => {
                let names: Vec<_> =
                    tasks.iter().map(|task| &*self.scenario.tasks[task.0].name).collect();
                format!("waits for a result of {} that will never come", names.join(" or "))
            }
        }
    }
}
