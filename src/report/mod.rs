//! Results, for people.

pub mod exchanges;
mod load;
pub mod scorecards;
mod stages;
pub mod terminal;
