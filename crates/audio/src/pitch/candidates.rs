//! The periods that one frame might have: peaks of its autocorrelation, corrected for the window (Boersma, 1993).
//!
//! The spectrum's envelope is mostly divided out first. Otherwise a strong formant passes for the pitch once a
//! phone line has removed the fundamental, and rumble passes for voicing.

use std::f32::consts::PI;
use std::ops::Range;

use crate::simd::{greatest, moving_sums, sum, vectorised};
use crate::{Decibels, Hertz, Rate, Spectrometer, mean_power};

/// 40 ms: two periods of the lowest voice.
pub(crate) const WINDOW: usize = 640;
pub(crate) const MOST_CANDIDATES: usize = 6;

const SAMPLE_RATE: f32 = Rate::ANALYSIS.0 as f32;
const TRANSFORM: usize = 1024;
/// Periods in samples, from 727 down to 55 Hz.
const LAGS: Range<usize> = 22..292;
/// The bins below 4 kHz, which every kind of line carries.
const BINS: usize = TRANSFORM / 4;
/// The middle 15 ms give the frame's level, so that voicing does not spread into the silence beside it.
const MIDDLE: Range<usize> = WINDOW / 2 - 120..WINDOW / 2 + 120;
/// In bins. Two passes smooth over about 400 Hz, which hides harmonics and keeps formants.
const ENVELOPE_REACH: usize = 12;
/// Whitening lifts nothing that is more than 30 dB below the strongest formant.
const ENVELOPE_FLOOR: f32 = 1e-3;
/// Twice a period is a period too, so the higher of two equal candidates is favoured by this much per octave.
const HEIGHT_BONUS: f32 = 0.02;
const INAUDIBLE: Decibels = Decibels(-100.0);

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// The base-2 logarithm of the pitch in hertz.
    pub(crate) octaves: f32,
    /// About 1 for a perfectly periodic frame, and 0 for noise.
    pub(crate) strength: f32,
}

impl Candidate {
    pub(crate) fn pitch(self) -> Hertz {
        Hertz(self.octaves.exp2())
    }
}

pub(crate) struct Frame {
    /// Strongest first.
    pub candidates: [Candidate; MOST_CANDIDATES],
    pub level: Decibels,
}

const NO_CANDIDATE: Candidate = Candidate { octaves: 0.0, strength: -100.0 };

/// By lag.
type Correlation = [f32; LAGS.end + 1];

pub(crate) struct Analyser {
    spectrometer: Spectrometer,
    taper: Vec<f32>,
    /// What the taper alone does to the autocorrelation.
    taper_correlation: Correlation,
    band: [f32; BINS],
}

impl Analyser {
    pub(crate) fn new() -> Self {
        let taper: Vec<f32> = (1..=WINDOW).map(|n| (PI * n as f32 / (WINDOW + 1) as f32).sin().powi(2)).collect();
        let correlation = |lag: usize| taper.iter().zip(&taper[lag..]).map(|(a, b)| a * b).sum::<f32>();
        let whole = correlation(0);
        // Harmonics above about 1.5 kHz blur as the pitch moves.
        let band = std::array::from_fn(|bin| {
            let hertz = bin as f32 * SAMPLE_RATE / TRANSFORM as f32;
            1.0 / (1.0 + (hertz / 1500.0).powi(4)) / (1.0 + (60.0 / hertz).powi(8))
        });
        Self {
            spectrometer: Spectrometer::new(TRANSFORM, taper.clone()),
            taper_correlation: std::array::from_fn(|lag| correlation(lag) / whole),
            taper,
            band,
        }
    }

    /// `samples` has the length of [`WINDOW`].
    pub(crate) fn frame(&mut self, samples: &[f32]) -> Frame {
        let offset = sum(samples) / WINDOW as f32;
        let centred: [f32; WINDOW] = std::array::from_fn(|at| samples[at] - offset);
        let mut middle = [0.0; MIDDLE.end - MIDDLE.start];
        for ((tapered, sample), weight) in middle.iter_mut().zip(&centred[MIDDLE]).zip(&self.taper[MIDDLE]) {
            *tapered = sample * weight;
        }
        let middle = mean_power(&middle);
        if Decibels::of_power(middle) < INAUDIBLE {
            return Frame { candidates: [NO_CANDIDATE; MOST_CANDIDATES], level: INAUDIBLE };
        }
        let (correlation, in_band) = vectorised(
            #[inline(always)]
            || self.correlate(&centred),
        );
        // A loud "s" is not a loud frame: what little voicing runs through it is not heard as pitch.
        Frame { candidates: strongest_peaks(&correlation), level: Decibels::of_power(middle.min(in_band)) }
    }

    /// The whitened autocorrelation, which is 1 at lag zero, and the mean power in the band that the pitch is taken from.
    #[inline(always)]
    fn correlate(&mut self, samples: &[f32]) -> (Correlation, f32) {
        let mut power: [f32; BINS] = *self.spectrometer.powers(samples);
        let envelope = smoothed(&smoothed(&power));
        let floor = greatest(&envelope).max(1e-20) * ENVELOPE_FLOOR;
        let mut whitened = [0.0; BINS];
        for bin in 0..BINS {
            // The envelope to the power of 3/4: full whitening would lift the noise between formants too far.
            let root = (envelope[bin] + floor).sqrt();
            power[bin] *= self.band[bin];
            whitened[bin] = power[bin] / (root * root.sqrt());
        }
        let mut correlation: Correlation = *self.spectrometer.correlation(&whitened);
        let whole = correlation[0].max(f32::MIN_POSITIVE);
        correlation.iter_mut().zip(&self.taper_correlation).for_each(|(value, taper)| *value /= whole * taper);
        // The taper keeps 3/8 of the power, and half of that lies at negative frequencies.
        (correlation, sum(&power) * 2.0 / (0.375 * (WINDOW * TRANSFORM) as f32))
    }
}

/// A moving mean, with the spectrum mirrored at its ends.
#[inline(always)]
fn smoothed(values: &[f32; BINS]) -> [f32; BINS] {
    let mut mirrored = [0.0; BINS + 2 * ENVELOPE_REACH];
    mirrored[ENVELOPE_REACH..][..BINS].copy_from_slice(values);
    for step in 1..=ENVELOPE_REACH {
        mirrored[ENVELOPE_REACH - step] = values[step];
        mirrored[ENVELOPE_REACH + BINS - 1 + step] = values[BINS - 1 - step];
    }
    let mut means = moving_sums(&mirrored);
    means.iter_mut().for_each(|mean| *mean /= (2 * ENVELOPE_REACH + 1) as f32);
    means
}

fn strongest_peaks(correlation: &[f32]) -> [Candidate; MOST_CANDIDATES] {
    let mut strongest = [NO_CANDIDATE; MOST_CANDIDATES];
    for lag in LAGS {
        let (before, peak, after) = (correlation[lag - 1], correlation[lag], correlation[lag + 1]);
        if peak > 0.0 && peak > before && peak >= after {
            // The top of the parabola through the three points.
            let shift = 0.5 * (before - after) / (before - 2.0 * peak + after).min(-1e-9);
            let height = (peak - 0.25 * (before - after) * shift).min(1.0);
            let octaves = (SAMPLE_RATE / (lag as f32 + shift)).log2();
            let strength = height + HEIGHT_BONUS * (octaves - 200f32.log2());
            if let Some(place) = strongest.iter().position(|other| other.strength < strength) {
                strongest[place..].rotate_right(1);
                strongest[place] = Candidate { octaves, strength };
            }
        }
    }
    strongest
}
