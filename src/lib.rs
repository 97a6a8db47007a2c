//! A test rig for speech bots. The command line is the interface. From Rust, [`run`] runs cases, and [`run_over`] runs
//! them over a [`Line`] of your own.

mod api;
mod audio;
mod bench;
mod caller;
mod calllog;
mod case;
mod cli;
mod corpus;
mod crypto;
mod degrade;
mod demo_bot;
mod error;
mod evidence;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod judge;
mod line;
mod measure;
mod models;
mod production;
mod promote;
mod protocol;
mod recording;
mod report;
mod robustness;
mod run;
mod sheet;
mod speech;
mod store;
mod studio;
mod sweep;
mod target;
mod text;
mod time;

pub use api::{Call, Line, run, run_over};
pub use cli::main;
pub use error::Error;
pub use judge::Verdict;
