//! A test rig for speech bots. The command line is the interface; `docs/architecture.md` describes the modules.

mod audio;
mod cli;
mod demo_bot;
mod error;
mod evidence;
mod line;
mod measure;
mod models;
mod protocol;
mod recording;
mod speech;
mod target;
mod text;
mod time;

pub use cli::main;
