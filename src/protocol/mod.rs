//! Wire formats, with no sockets or clocks inside.

pub mod dialect;
pub mod raw_pcm;
pub mod telemetry;
