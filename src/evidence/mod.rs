//! Findings that need audio or a model. The judge works from these alone.

pub mod transcript;
pub mod turns;
