//! Measurements on audio and text: timing, prosody and mishearings.

pub mod activity;
pub mod echo;
pub mod faults;
pub(crate) mod live;
pub mod path;
pub mod prosody;
pub(crate) mod ringback;
pub(crate) mod timing;

pub use live::Listener;
pub use ringback::has_ringback;
pub use timing::Timeline;
