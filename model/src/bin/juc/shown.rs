//! The findings of any engine, as text, as JSON and on a page.

use crate::check::Checked;
use crate::trace_files::{TraceFiles, show_replay};
use crate::{json, output, page_file};
use juc::Semantics;
use juc_model::page::Tab;
use juc_model::properties::Property;
use juc_model::scenario::Clock;
use juc_model::search::Finding;
use juc_model::trace::{Detail, SavedTrace};
use juc_model::{Scenario, Verdict};
use std::path::PathBuf;

/// A longer trace would push the verdict far off the screen.
const PRINTED_ROWS: usize = 1000;

/// A finding, with its witness run again for the reader.
pub struct Shown<'a> {
    finding: &'a Finding,
    /// What else the witness violates.
    others: Vec<Property>,
    saved: Option<SavedTrace>,
    file: Option<PathBuf>,
}

impl<'a> Shown<'a> {
    pub fn new(
        finding: &'a Finding,
        scenario: &Scenario,
        semantics: Semantics,
        clock: Clock,
        detail: Detail,
    ) -> Self {
        let Some(witness) = &finding.witness else {
            return Self { finding, others: Vec::new(), saved: None, file: None };
        };
        let (saved, run) =
            SavedTrace::of_witness(scenario, semantics, clock, &finding.violation, witness, detail);
        let others = run.violations.iter().map(|violation| violation.property);
        let others = others.filter(|&other| other != finding.violation.property).collect();
        Self { finding, others, saved: Some(saved), file: None }
    }

    pub fn save(&mut self, files: &mut TraceFiles<'_>) {
        self.file = self.saved.as_ref().and_then(|saved| files.save(saved));
    }

    /// Adds the traces to the findings of `result`.
    pub fn attach(all: Vec<Self>, mut result: json::Result) -> json::Result {
        for (finding, shown) in result.findings.iter_mut().zip(all) {
            finding.trace = shown.saved.map(|saved| saved.trace);
            finding.trace_file = shown.file.map(|file| file.display().to_string());
        }
        result
    }

    /// A tab for each finding, or else one for the verdict.
    pub fn tabs(
        all: &[Self],
        checked: &dyn Checked,
        scenario: &Scenario,
        semantics: Semantics,
        detail: Detail,
    ) -> Vec<Tab> {
        let of_finding = |shown: &Self| {
            let tab = page_file::of_violation(&shown.finding.violation, scenario, semantics);
            shown.saved.iter().fold(tab, |tab, saved| page_file::with_saved(tab, saved, detail))
        };
        let tab = || Tab::new(scenario, semantics, checked.verdict(), &checked.subject());
        match checked.verdict() {
            Verdict::Violated => all.iter().map(of_finding).collect(),
            Verdict::Verified => vec![page_file::with_example(tab(), scenario, semantics, detail)],
            _ => vec![tab().with_notes(["Nothing was found, which is no proof.".to_owned()])],
        }
    }

    pub fn print(all: &[Self], scenario: &Scenario, semantics: Semantics) {
        for (place, shown) in all.iter().enumerate() {
            if place > 0 {
                output::line("");
            }
            let trace = shown.saved.as_ref().map(|saved| &saved.trace);
            let printed = trace.filter(|trace| trace.rows.len() <= PRINTED_ROWS);
            output::violation(
                &shown.finding.violation,
                &shown.others,
                printed,
                semantics,
                scenario,
            );
            if printed.is_none() && trace.is_some() {
                output::labelled(
                    "trace",
                    "too long to show here; `juc replay` and --html show more",
                );
            }
            shown.file.iter().for_each(|file| show_replay(file));
        }
    }
}
