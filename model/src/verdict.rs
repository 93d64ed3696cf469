use crate::worded::worded;

worded! {
    /// What a search or a simulation says of a scenario.
    Verdict {
        /// Every interleaving was covered, and none violates a property.
        Verified = "verified",
        /// Nothing is violated up to a bound on preemptions.
        Bounded = "bounded",
        /// Some schedules were tried, and none violates a property. That proves nothing.
        Sampled = "sampled",
        /// Nothing was found before a limit was reached.
        Incomplete = "incomplete",
        /// Some schedule violates a property.
        Violated = "violated",
    }
}
