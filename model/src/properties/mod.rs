//! Properties.
mod built_in;
pub use built_in::BuiltIn;
