//! Wire formats, with no sockets or clocks inside.

pub mod audiosocket;
pub mod chat;
pub mod dialect;
#[cfg(test)]
mod garbage_tests;
pub mod ids;
pub mod pipecat;
pub mod raw_pcm;
pub mod realtime;
pub mod rtp;
pub mod sdp;
pub mod twilio;
mod wav_header;
pub mod xiaozhi;
