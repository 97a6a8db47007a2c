//! What is stored, as types that both write and read it.

pub mod case;
pub mod corpus;
pub mod evidence;
#[cfg(test)]
mod library_tests;
pub mod qualification;
pub mod recording;
pub mod sheet;
pub mod target;
pub mod telemetry;
pub mod usage;
