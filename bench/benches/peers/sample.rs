//! What one process measures, and the line in which it tells.

use crate::workload::Unit;
use std::fmt;
use std::process::Command;
use std::time::{Duration, Instant};

const MEASURING: Duration = Duration::from_millis(120);

#[derive(Clone, Copy)]
pub struct Sample {
    /// For each operation, in the workload's unit.
    pub figure: f64,
    /// The share of the tasks that ran on their producer, where any can.
    pub on_caller: Option<f64>,
}

impl Sample {
    pub fn of(figure: f64) -> Self {
        Self { figure, on_caller: None }
    }

    pub fn timing(operations: u64, run: impl FnOnce()) -> Self {
        let start = Instant::now();
        run();
        Self::of(start.elapsed().as_nanos() as f64 / operations as f64)
    }

    pub fn take(unit: Unit, repetition: impl Fn() -> Self) -> Self {
        let first = repetition();
        if unit == Unit::Bytes {
            // Another repetition would use the memory that this one has freed.
            return first;
        }
        let (start, mut samples) = (Instant::now(), Vec::new());
        while samples.is_empty() || start.elapsed() < MEASURING {
            samples.push(repetition());
        }
        Self::sort_for_median(&mut samples)
    }

    pub fn sort_for_median(samples: &mut [Self]) -> Self {
        samples.sort_by(|a, b| a.figure.total_cmp(&b.figure));
        let (below, above) = (samples[(samples.len() - 1) / 2], samples[samples.len() / 2]);
        Self { figure: below.figure.midpoint(above.figure), ..above }
    }

    pub fn printed_by(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{command:?} failed: {complaint}");
        let printed = String::from_utf8_lossy(&output.stdout);
        let mut numbers =
            printed.lines().last().unwrap_or_default().split(' ').flat_map(str::parse);
        let figure = numbers.next().unwrap_or_else(|| panic!("{command:?} printed `{printed}`"));
        Self { figure, on_caller: numbers.next() }
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.figure)?;
        self.on_caller.map_or(Ok(()), |share| write!(f, " {share}"))
    }
}
