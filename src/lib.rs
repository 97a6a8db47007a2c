//! A test rig for speech bots. The command line is the interface; `docs/architecture.md` describes the modules.

mod audio;
mod bench;
mod caller;
mod calllog;
mod case;
mod cli;
mod corpus;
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

pub use cli::main;
