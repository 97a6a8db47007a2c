//! Damage to a voice: dropouts, a cut ending, clipping, a wrong sample rate, and a second voice.
//! `docs/reference.md#voice-faults` gives the rules.

pub mod clipping;
pub mod overlap;
pub mod speed;
pub(crate) mod stops;
#[cfg(test)]
mod tests;

use audio::Span;

use super::timing::DEAD_AIR;

/// Stretches of speech, in the order of their starts, joined across every pause that is short of dead air.
pub(crate) fn remarks(speech: &[Span]) -> Vec<Span> {
    let mut remarks = speech.to_vec();
    remarks.dedup_by(|next, remark| {
        let joins = next.start - remark.end < DEAD_AIR;
        if joins {
            remark.end = remark.end.max(next.end);
        }
        joins
    });
    remarks
}
