//! The checker.
pub mod properties;
pub mod scenario;
mod worded;
