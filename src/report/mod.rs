//! Results, for people.

mod stages;
pub mod terminal;
