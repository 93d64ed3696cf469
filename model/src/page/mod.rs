//! Results as one web page that needs no other file: a timeline, a stepper and plots.

mod plots;
mod recorder;
mod steps;

use crate::load::Point;
use crate::sim::Scheduler;
use crate::{Scenario, Simulation, Verdict};
use juc::Semantics;
use plots::Plots;
use recorder::Recorder;
use serde::Serialize;
use steps::Steps;

/// A run with no more tasks than this is plain enough from its timeline.
const UNPLOTTED_TASKS: u64 = 12;

/// One scenario under one semantics, as a tab of the page.
///
/// ```
/// use juc::Semantics;
/// use juc_model::page::{self, Tab};
/// use juc_model::sim::Seeded;
/// use juc_model::{Scenario, Simulation, Verdict};
///
/// let text = "pool = { core = 1, capacity = 1 }\nthreads.client = ['execute A', 'shutdown']";
/// let scenario = Scenario::parse("one.toml", text)?;
/// let tab = Tab::new(&scenario, Semantics::Jdk, Verdict::Sampled, "one schedule")
///     .with_run(&Simulation::new(&scenario, Semantics::Jdk), &mut Seeded::new(0));
/// assert!(page::html(&[tab]).contains("execute A"));
/// # Ok::<(), juc_model::scenario::ScenarioError>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Tab {
    file: String,
    about: String,
    semantics: &'static str,
    verdict: &'static str,
    subject: String,
    notes: Vec<String>,
    figures: Vec<(&'static str, String)>,
    plots: Option<Plots>,
    run: Option<Steps>,
}

impl Tab {
    /// A tab that gives `verdict`, and what that is about, such as a property.
    pub fn new(scenario: &Scenario, semantics: Semantics, verdict: Verdict, subject: &str) -> Self {
        Self {
            file: scenario.name.clone(),
            about: scenario.about.clone(),
            semantics: semantics.name(),
            verdict: verdict.name(),
            subject: subject.to_owned(),
            notes: Vec::new(),
            figures: Vec::new(),
            plots: None,
            run: None,
        }
    }

    /// Adds paragraphs under the verdict.
    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Runs `simulation`, and adds its first 10,000 moves and each state that violates something.
    /// A run of many tasks also gets its [`Load`](crate::load::Load), and plots of all of it.
    pub fn with_run(mut self, simulation: &Simulation<'_>, scheduler: &mut dyn Scheduler) -> Self {
        let mut recorder = Recorder::new(simulation);
        simulation.run_observed(scheduler, &mut recorder);
        let (steps, meter) = recorder.finish();
        let (load, series) = meter.finish();
        if load.handed_in.max(load.finished) > UNPLOTTED_TASKS {
            self.figures = load.summary();
            self.plots = series.and_then(|series| Plots::over_time(&series, steps.first_violation));
        }
        Self { run: Some(steps), ..self }
    }

    /// Adds plots of `points`, which are for the values of `key`.
    pub fn with_sweep(self, key: &str, points: &[Point]) -> Self {
        Self { plots: Some(Plots::over_values(key, points)), ..self }
    }
}

/// The text of the page. It loads nothing, and whatever a scenario names is shown as text.
pub fn html(tabs: &[Tab]) -> String {
    let data = serde_json::to_string(tabs).expect("a tab is plain data");
    format!(
        include_str!("assets/page.html"),
        style = include_str!("assets/page.css"),
        // Within a script element only `<` can begin markup, and JSON has it only in strings.
        data = data.replace('<', "\\u003c"),
        script = concat!(
            include_str!("assets/elements.js"),
            include_str!("assets/plots.js"),
            include_str!("assets/timeline.js"),
            include_str!("assets/state.js"),
            include_str!("assets/page.js"),
        ),
    )
}
