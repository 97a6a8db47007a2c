//! Measurements on audio and text: timing, prosody and mishearings.
