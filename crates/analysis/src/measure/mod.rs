//! Measurements on audio and text: timing, prosody and mishearings.

pub mod activity;
pub mod echo;
pub mod faults;
pub mod live;
pub mod path;
pub mod prosody;
pub mod ringback;
pub mod timing;
