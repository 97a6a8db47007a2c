//! Takes out some of a room's late reverberation, by spectral subtraction (Lebart and others, 2001).
//!
//! A room holds a steady note and smears a gliding one, so its tail hides the melody from a pitch tracker. What is new
//! in each bin is kept. The result is for tracking pitch, not for listening, and dry speech keeps its pitch too.

use std::collections::VecDeque;

use crate::{Clip, Fourier, Rate, hann};

const WINDOW: usize = 512;
const HOP: usize = WINDOW / 4;
/// The tail is taken to be the power of this many hops ago, smoothed, and a little more to be sure of it.
const DELAY: usize = 4;
const SMOOTHING: f32 = 0.3;
const TAIL_SHARE: f32 = 1.1;
/// Of each bin's power, so that a held note stays.
const LEAST_KEPT: f32 = 0.03;
/// The sum of the squared windows that overlap at any sample.
const OVERLAP_GAIN: f32 = 1.5;

/// At [`Rate::ANALYSIS`], with no delay.
pub fn dereverberate(clip: &Clip) -> Clip {
    let padded = [&[0.0; WINDOW][..], &clip.resampled(Rate::ANALYSIS).samples, &[0.0; WINDOW]].concat();
    let (mut fourier, taper, mut output) = (Fourier::new(WINDOW), hann(WINDOW), vec![0.0; padded.len()]);
    let mut smoothed = vec![0.0; WINDOW / 2 + 1];
    let mut earlier = VecDeque::from(vec![smoothed.clone(); DELAY]);
    for (start, window) in padded.windows(WINDOW).enumerate().step_by(HOP) {
        let spectrum = fourier.spectrum(window.iter().zip(&taper).map(|(sample, weight)| sample * weight));
        smoothed.iter_mut().zip(&spectrum).for_each(|(power, bin)| *power += SMOOTHING * (bin.norm_sqr() - *power));
        earlier.push_back(smoothed.clone());
        let kept = spectrum.into_iter().zip(earlier.pop_front().unwrap_or_default()).map(|(bin, tail)| {
            bin * (1.0 - TAIL_SHARE * tail / bin.norm_sqr().max(f32::MIN_POSITIVE)).max(LEAST_KEPT).sqrt()
        });
        for ((sum, sample), weight) in output[start..].iter_mut().zip(fourier.samples(kept)).zip(&taper) {
            *sum += sample * weight / OVERLAP_GAIN;
        }
    }
    Clip::new(Rate::ANALYSIS, output[WINDOW..padded.len() - WINDOW].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mean_power;

    #[test]
    fn an_onset_stays_where_it_was_and_a_tail_is_taken_down() {
        let mut random = fastrand::Rng::with_seed(3);
        for start in [0, 333, 1700] {
            let level = |n: usize| n.checked_sub(start).map_or(0.0, |age| (-(age as f32) / 1600.0).exp());
            let samples: Vec<f32> = (0..8000).map(|n| level(n) * (random.f32() - 0.5)).collect();
            let dried = dereverberate(&Clip::new(Rate::ANALYSIS, samples.clone())).samples;
            assert_eq!(dried.len(), samples.len());
            assert!((start..start + 64).all(|n| (dried[n] - samples[n]).abs() < 0.05));
            assert!(mean_power(&dried[start + 1600..]) < 0.15 * mean_power(&samples[start + 1600..]));
        }
        assert_eq!(dereverberate(&Clip::new(Rate::ANALYSIS, vec![0.0; 5])).samples, [0.0; 5]);
    }
}
