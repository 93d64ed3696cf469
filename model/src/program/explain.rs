//! The text of a program's failure.

use super::Sharing;
use crate::properties::Violation;
use crate::simulation::Run;
use crate::trace::schedule;
use crate::{Cutoff, Scenario};

/// `run` is `None` if the schedule did not show the violation a second time.
pub(super) fn violated(scenario: &Scenario, violation: &Violation, run: Option<&Run>) -> String {
    let property = violation.property.name(scenario);
    let explanation = textwrap::indent(&violation.explanation, "          ");
    let head = format!("violated  {property}, in {}\n{explanation}\n\n", scenario.name);
    let Some(run) = run else {
        return head
            + "  The same schedule did not fail again: the program is not deterministic.\n";
    };
    let stuck: String = run.trace.stuck.iter().map(|wait| format!("  stuck   {wait}\n")).collect();
    format!("{head}{}\n{stuck}  replay  .replay({:?})\n", run.trace, schedule::spell(&run.schedule))
}

pub(super) fn incomplete(scenario: &Scenario, cutoff: Cutoff) -> String {
    let is_cautious = scenario.code.as_ref().is_some_and(|code| code.sharing == Sharing::Anything);
    let advice = match cutoff {
        Cutoff::Nondeterminism => {
            "Each run must start afresh and do the same. Look for statics, state that the closure \
             captures, random numbers, the real clock and the order of a HashMap."
        }
        _ if is_cautious => {
            "Try fewer threads or tasks, a patient clock, `until` for a periodic task, and a wait \
             in place of a polling loop. If only checked objects are shared, say \
             `.sharing(Sharing::OnlyChecked)`."
        }
        _ => {
            "Try fewer threads or tasks, a patient clock, `until` for a periodic task, and a wait \
             in place of a polling loop."
        }
    };
    let advice = textwrap::indent(&textwrap::fill(advice, 88), "            ");
    format!("incomplete  {cutoff}, in {}\n{advice}\n", scenario.name)
}
