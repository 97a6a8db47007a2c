//! A test rig for speech bots. The command line is the interface. From Rust, [`run`] runs cases, and [`run_over`] runs
//! them over a [`Line`] of your own.

mod android;
mod api;
mod bench;
mod caller;
mod cli;
mod corpus;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod interrupt;
mod production;
mod qualify;
mod run;
mod store;
mod sweep;
mod telemetry;
mod tts;

pub use api::{Call, Line, run, run_over};
pub use base::Error;
pub use cli::main;
pub use judge::Verdict;
