//! From a recording to evidence: timing, prosody, ASR, TTS, text models and the model cache.

pub mod evidence;
pub mod measure;
pub mod models;
pub mod speech;
