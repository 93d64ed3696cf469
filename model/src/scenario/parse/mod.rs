/// A mistake in a scenario.
#[derive(Debug)]
pub struct ScenarioError;
