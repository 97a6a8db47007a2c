//! Whisper, driven token by token. whisper.cpp runs the network; the search is done here, so that it can stop where
//! the audio stops, score a given text, and skip the 30 s window that a short clip does not fill.

mod languages;
mod network;
mod repeats;
mod search;
mod sound;
mod vocabulary;
mod words;

pub use languages::Languages;
pub use network::Network;
pub use search::{likelihoods, transcribe};
pub use sound::{LONGEST_SOUND, Sound};
pub use words::words_of;
