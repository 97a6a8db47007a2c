//! Measurements on audio and text: timing, prosody and mishearings.

pub mod pitch;
pub mod reshape;
