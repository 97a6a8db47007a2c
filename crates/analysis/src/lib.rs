//! From a recording to evidence: ASR, TTS, the text models, and what the measurements mean for a call.

pub mod evidence;
pub mod speech;
