//! Findings that need audio or a model. The judge works from these alone.

pub mod apology;
pub mod call;
pub mod delivery;
pub mod faults;
pub mod phrase;
pub mod private;
pub mod reading;
pub mod rubric;
pub mod sides;
pub mod transcript;
pub mod turns;
