//! The servers, peers and folders that tests of whole calls set up.

pub mod cable_peer;
pub mod line_peer;
pub mod process;
pub mod project;
pub mod pulse;
pub mod room;
pub mod socket_peer;
pub mod voice;
