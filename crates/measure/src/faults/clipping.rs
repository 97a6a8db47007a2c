//! Finds samples that were held at a ceiling: full scale, or a lower one if the audio was turned down afterwards.
//!
//! Resampling and codecs put ripples on the flat tops, so this looks for a pile-up among the largest magnitudes,
//! where unclipped speech has ever fewer samples.

use audio::{Millis, Span, Track};
use base::Result;

use super::remarks;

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

/// In percent of the samples: where a voice is plainly distorted.
const HEAVY: f64 = 4.0;
/// A phone line or a background blurs the ceiling. Then this share of the samples lies within [`NEAR`] bins, or 3 dB,
/// of the top, and about two thirds of them were clipped.
const CROWDED: f64 = 14.0;
const NEAR: usize = 16;
const CLIPPED_OF_CROWD: f64 = 0.67;
/// One steady vowel, as in "no", can have either look by itself.
const SHORTEST_HEAVY: Millis = Millis(800.0);

pub fn percent(track: &Track, stretches: &[Span]) -> Result<f64> {
    Ok(Magnitudes::count(track, stretches)?.at_ceiling())
}

/// The worst remark that is heavily clipped, with the percentage of its samples that are. `speech` is in order.
pub fn heavy(track: &Track, speech: &[Span]) -> Result<Option<(Span, f64)>> {
    let mut clipped = Vec::new();
    for remark in remarks(speech) {
        let stretches: Vec<Span> = speech.iter().filter_map(|stretch| stretch.overlap(remark)).collect();
        if stretches.iter().map(|stretch| stretch.duration()).sum::<Millis>() >= SHORTEST_HEAVY {
            let magnitudes = Magnitudes::count(track, &stretches)?;
            let sharp = Some(magnitudes.at_ceiling()).filter(|&percent| percent >= HEAVY);
            let blurred = Some(magnitudes.near_top()).filter(|&percent| percent >= CROWDED);
            clipped.extend(sharp.or(blurred.map(|crowd| crowd * CLIPPED_OF_CROWD)).map(|percent| (remark, percent)));
        }
    }
    Ok(clipped.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)))
}

/// A histogram of the samples' magnitudes.
struct Magnitudes {
    counts: Vec<usize>,
    at_full_scale: usize,
}

impl Magnitudes {
    fn count(track: &Track, stretches: &[Span]) -> Result<Self> {
        let bin = |sample: f32| (sample.abs().to_bits() >> DROPPED_BITS) as usize;
        let (mut counts, mut at_full_scale) = (vec![0; bin(f32::NAN) + PILE], 0);
        for &stretch in stretches {
            track.read_span(stretch, |samples| {
                samples.iter().for_each(|&sample| counts[bin(sample).min(bin(f32::MAX))] += 1);
                at_full_scale += samples.iter().filter(|sample| sample.abs() >= FULL_SCALE).count();
                Ok(())
            })?;
        }
        Ok(Self { counts, at_full_scale })
    }

    fn percent(&self, count: usize) -> f64 {
        100.0 * count as f64 / self.counts.iter().sum::<usize>().max(1) as f64
    }

    fn at_ceiling(&self) -> f64 {
        let counts = &self.counts;
        let Some(top) = counts.iter().rposition(|&count| count > 0).filter(|&top| top > RIPPLE + GAP) else {
            return 0.0;
        };
        let pile = |first: usize| counts[first..first + PILE].iter().sum::<usize>();
        let ceiling = (top - RIPPLE..=top)
            .filter(|&first| pile(first) >= SMALLEST_PILE.max(PILE_RATIO * pile(first - GAP)))
            .max_by_key(|&first| pile(first));
        self.percent(match ceiling {
            Some(first) => counts[first..].iter().sum(),
            // Flat tops without ripples all fall into one bin.
            None if counts[top] >= SMALLEST_PILE.max(pile(top - GAP)) => counts[top],
            None if self.at_full_scale >= FEWEST_AT_FULL_SCALE => self.at_full_scale,
            None => 0,
        })
    }

    /// The top leaves out the two highest samples in a thousand, which may be clicks or ripples.
    fn near_top(&self) -> f64 {
        let (strays, mut above) = (self.counts.iter().sum::<usize>() / 500, 0);
        let top = self.counts.iter().rposition(|&count| {
            above += count;
            above > strays
        });
        top.and_then(|top| top.checked_sub(NEAR))
            .map_or(0.0, |least| self.percent(self.counts[least + 1..].iter().sum()))
    }
}
