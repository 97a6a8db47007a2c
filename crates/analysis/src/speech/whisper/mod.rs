//! Whisper, driven token by token. whisper.cpp runs the network; the search is done here, so that it can stop where
//! the audio stops, score a given text, and skip the 30 s window that a short clip does not fill.

mod languages;
mod network;
mod repeats;
mod search;
mod sound;
mod vocabulary;
mod words;

pub(crate) use languages::Languages;
pub(crate) use network::Network;
pub(crate) use search::{likelihoods, transcribe};
pub(crate) use sound::{LONGEST_SOUND, Sound};
pub(crate) use words::words_of;
