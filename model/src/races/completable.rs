use crate::Program;

/// The races of this part of the framework.
pub fn all() -> Vec<Program> {
    Vec::new()
}
