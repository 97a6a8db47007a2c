//! Measurements on audio and text: timing, prosody and mishearings.

pub mod activity;
pub mod echo;
pub mod faults;
pub mod level;
pub mod live;
pub mod mishearing;
pub mod path;
pub mod percentiles;
pub mod pitch;
pub mod prosody;
pub mod reshape;
pub mod ringback;
pub mod timing;
