//! Finds samples that were held at a ceiling: full scale, or a lower one if the audio was turned down afterwards.
//!
//! Resampling and codecs put ripples on the flat tops, so this looks for a pile-up among the largest magnitudes,
//! where unclipped speech has ever fewer samples.

use super::read_span;
use crate::audio::Track;
use crate::error::Result;
use crate::time::Span;

/// Magnitudes are counted by their exponent and the first five bits of their mantissa: about 0.2 dB to a bin.
const DROPPED_BITS: u32 = 18;
/// In bins: how far ripples may rise above the ceiling, how wide the pile is, and how far below it is compared.
const RIPPLE: usize = 12;
const PILE: usize = 4;
const GAP: usize = 8;
/// Above the ratio that the rounded tops of a steady vowel reach.
const PILE_RATIO: usize = 3;
const SMALLEST_PILE: usize = 40;
const FULL_SCALE: f32 = 0.999;
/// Audio that was only normalised touches full scale once or twice.
const FEWEST_AT_FULL_SCALE: usize = 10;

pub fn percent(track: &Track, stretches: &[Span]) -> Result<f64> {
    let bin = |sample: f32| (sample.abs().to_bits() >> DROPPED_BITS) as usize;
    let mut counts = vec![0usize; bin(f32::NAN) + PILE];
    let mut at_full_scale = 0;
    for &stretch in stretches {
        read_span(track, stretch, |samples| {
            samples.iter().for_each(|&sample| counts[bin(sample).min(bin(f32::MAX))] += 1);
            at_full_scale += samples.iter().filter(|sample| sample.abs() >= FULL_SCALE).count();
            Ok(())
        })?;
    }
    let Some(top) = counts.iter().rposition(|&count| count > 0).filter(|&top| top > RIPPLE + GAP) else {
        return Ok(0.0);
    };
    let pile = |first: usize| counts[first..first + PILE].iter().sum::<usize>();
    let ceiling = (top - RIPPLE..=top)
        .filter(|&first| pile(first) >= SMALLEST_PILE.max(PILE_RATIO * pile(first - GAP)))
        .max_by_key(|&first| pile(first));
    let clipped = match ceiling {
        Some(first) => counts[first..].iter().sum(),
        None if at_full_scale >= FEWEST_AT_FULL_SCALE => at_full_scale,
        None => 0,
    };
    Ok(100.0 * clipped as f64 / counts.iter().sum::<usize>() as f64)
}
