//! Wire formats, with no sockets or clocks inside.

pub mod telemetry;
