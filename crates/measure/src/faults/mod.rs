//! Damage to a voice: dropouts, a cut ending, clipping, a wrong sample rate, and a second voice.
//! `docs/reference.md#voice-faults` gives the rules.

pub mod clipping;
pub mod overlap;
pub mod speed;
pub mod stops;
#[cfg(test)]
mod tests;

use audio::Span;

use super::timing::DEAD_AIR;

/// Stretches of speech, in the order of their starts, joined across every pause that is short of dead air.
pub fn remarks(speech: &[Span]) -> Vec<Span> {
    super::merged(speech.iter().copied(), DEAD_AIR)
}
