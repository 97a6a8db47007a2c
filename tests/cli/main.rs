//! Tests that use the built binary as a user would. They are one crate, so that it is linked once.

mod analyze;
#[cfg(target_os = "linux")]
mod bench;
mod bot;
#[cfg(unix)]
mod callers;
#[cfg(unix)]
mod corpus;
#[cfg(target_os = "linux")]
mod doctor;
#[cfg(unix)]
mod files;
#[cfg(unix)]
mod gate;
#[cfg(unix)]
mod library;
#[cfg(unix)]
mod lines;
#[cfg(unix)]
mod load;
#[cfg(target_os = "linux")]
mod logs;
mod main_job;
#[cfg(unix)]
mod manual;
#[cfg(unix)]
mod model_judge;
mod models;
#[cfg(unix)]
mod nothing_lost;
#[cfg(unix)]
mod phrases;
#[cfg(unix)]
mod pipecat;
#[cfg(unix)]
mod production;
#[cfg(unix)]
mod promote;
mod prosody;
#[cfg(unix)]
mod report;
#[cfg(unix)]
mod rig;
#[cfg(unix)]
mod roles;
#[cfg(unix)]
mod run;
mod say;
#[cfg(unix)]
mod score;
#[cfg(unix)]
mod scripts;
#[cfg(target_os = "linux")]
mod sip;
#[cfg(target_os = "linux")]
mod sound_card;
#[cfg(unix)]
mod stages;
#[cfg(unix)]
mod stored;
mod support;
#[cfg(unix)]
mod sweep;
#[cfg(unix)]
mod targets;
#[cfg(unix)]
mod text;
#[cfg(unix)]
mod tls;
mod transcribe;
#[cfg(unix)]
mod turn_taking;
mod tutorial;
#[cfg(unix)]
mod voice;
mod wer;
