//! Results, for people.

mod load;
pub mod scorecards;
mod stages;
pub mod terminal;
