//! The servers, peers and folders that tests of whole calls set up.

pub mod acoustics;
pub mod browser;
pub mod cable_peer;
pub mod line_peer;
pub mod process;
pub mod project;
pub mod pulse;
pub mod python;
pub mod room;
#[cfg(target_os = "linux")]
pub mod rtp_peer;
pub mod socket_peer;
pub mod text_peer;
pub mod voice;
pub mod wake_lab;
