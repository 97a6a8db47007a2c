//! Results, for people.

pub mod scorecards;
mod stages;
pub mod terminal;
