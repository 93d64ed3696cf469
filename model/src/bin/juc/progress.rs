//! A line on stderr that shows that work is going on. It appears only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Cleared when dropped.
pub fn spinner(subject: String, unit: &str) -> ProgressBar {
    let template = format!("{{spinner}} {{prefix}}: {{human_pos}} {unit}, {{elapsed}}");
    styled(ProgressBar::no_length(), &template).with_prefix(subject)
}

/// Cleared when dropped.
pub fn bar(length: usize) -> ProgressBar {
    styled(ProgressBar::new(length as u64), "{bar:30} {pos} of {len} verdicts, {elapsed}")
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates above are sound");
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
