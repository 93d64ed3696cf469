//! How a program states a claim, and shows that it has put the claim to the test.

use crate::properties::Violation;
use std::cell::RefCell;
use std::collections::BTreeMap;

const FAILED_CLAIM: &str = "it is not so that";

thread_local! {
    /// A search runs on one real thread. Programs never read this, so it is no state that they share.
    static HEARD: RefCell<Testimony> = RefCell::default();
}

/// What a program said of itself, over all the runs of a search.
#[derive(Clone, Debug, Default)]
pub struct Testimony {
    has_stated_claim: bool,
    /// What it named with [`sometimes`], and whether that was so in some run.
    pub situations: BTreeMap<&'static str, bool>,
}

impl Testimony {
    pub(super) fn of<T>(search: impl FnOnce() -> T) -> (T, Self) {
        HEARD.take();
        (search(), HEARD.take())
    }

    /// Whether no run came to a [`claim`], or none reached one of the situations.
    pub fn is_vacuous(&self) -> bool {
        !self.has_stated_claim || self.situations.values().any(|was_reached| !was_reached)
    }
}

/// Asserts what the claim says. No other panic in a program is a witness against it.
#[track_caller]
pub fn claim(is_so: bool, statement: &str) {
    HEARD.with_borrow_mut(|heard| heard.has_stated_claim = true);
    assert!(is_so, "{FAILED_CLAIM} {statement}");
}

/// Names a situation that some run must reach. Call it on a line that every run comes to.
pub fn sometimes(is_so: bool, situation: &'static str) {
    HEARD.with_borrow_mut(|heard| *heard.situations.entry(situation).or_default() |= is_so);
}

pub(super) fn is_failed_claim(violation: &Violation) -> bool {
    violation.explanation.contains(FAILED_CLAIM)
}
