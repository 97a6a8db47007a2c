//! Wire formats, with no sockets or clocks inside.

pub mod audiosocket;
pub(crate) mod carrier;
pub mod chat;
pub mod dialect;
pub(crate) mod elevenlabs;
pub(crate) mod event_stream;
#[cfg(test)]
mod garbage_tests;
pub(crate) mod gemini;
pub mod ids;
pub(crate) mod livekit;
pub mod pipecat;
pub(crate) mod plivo;
pub mod raw_pcm;
pub mod realtime;
pub mod rtp;
pub mod sdp;
pub(crate) mod telnyx;
pub mod twilio;
mod wav_header;
pub(crate) mod wyoming;
pub mod xiaozhi;
