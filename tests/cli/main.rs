//! Tests that use the built binary as a user would. They are one crate, so that it is linked once.

#![cfg(unix)]
#![allow(unreachable_pub, reason = "nothing uses a crate of tests")]

mod analyze;
#[cfg(target_os = "linux")]
mod bench;
mod bot;
mod callers;
mod corpus;
#[cfg(target_os = "linux")]
mod doctor;
mod files;
mod gate;
mod library;
mod lines;
mod load;
#[cfg(target_os = "linux")]
mod logs;
mod main_job;
mod manual;
mod meaning;
mod model_judge;
mod models;
mod nothing_lost;
mod phone;
mod phrases;
mod pipecat;
mod production;
mod promote;
mod prosody;
mod public_sets;
#[cfg(target_os = "linux")]
mod qualify;
mod report;
mod rig;
mod roles;
mod run;
mod say;
mod score;
mod scripts;
mod second_opinion;
#[cfg(target_os = "linux")]
mod sip;
#[cfg(target_os = "linux")]
mod sound_card;
mod stages;
mod stored;
mod support;
mod sweep;
mod targets;
mod text;
mod tls;
mod transcribe;
mod tts;
mod turn_taking;
mod tutorial;
mod voice;
mod webrtc;
mod wer;
#[cfg(target_os = "linux")]
mod wheel;
mod wyoming;
