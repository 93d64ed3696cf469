//! Rust closures under the engines.
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "this is a user's code")]

mod extended_pools;
mod failures;
mod inbox;
mod primitives;
mod unseen_state;

use juc_model::{Program, Verdict};

/// What the first violation is, and why.
#[track_caller]
fn violation(program: &Program) -> String {
    let report = program.search();
    assert_eq!(report.verdict(), Verdict::Violated, "{:?}", report.coverage);
    let text = program.explain(&report.findings[0]);
    assert!(text.contains(".replay("), "{text}");
    text
}
