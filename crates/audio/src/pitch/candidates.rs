//! The periods that one frame might have: peaks of its autocorrelation, corrected for the window (Boersma, 1993).
//!
//! The spectrum's envelope is mostly divided out first. Otherwise a strong formant passes for the pitch once a
//! phone line has removed the fundamental, and rumble passes for voicing.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::Arc;

use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use crate::{Decibels, Rate, mean_power};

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

pub(crate) struct Frame {
    /// Strongest first.
    pub candidates: [Candidate; MOST_CANDIDATES],
    pub level: Decibels,
}

const NO_CANDIDATE: Candidate = Candidate { octaves: 0.0, strength: -100.0 };

pub(crate) struct Analyser {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    taper: Vec<f32>,
    /// What the taper alone does to the autocorrelation, by lag.
    taper_correlation: Vec<f32>,
    band: [f32; BINS],
    signal: Vec<f32>,
    spectrum: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Analyser {
    pub(crate) fn new() -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(TRANSFORM), planner.plan_fft_inverse(TRANSFORM));
        let taper: Vec<f32> = (1..=WINDOW).map(|n| (PI * n as f32 / (WINDOW + 1) as f32).sin().powi(2)).collect();
        let correlation = |lag: usize| taper.iter().zip(&taper[lag..]).map(|(a, b)| a * b).sum::<f32>();
        let whole = correlation(0);
        // Harmonics above about 1.5 kHz blur as the pitch moves.
        let band = std::array::from_fn(|bin| {
            let hertz = bin as f32 * SAMPLE_RATE / TRANSFORM as f32;
            1.0 / (1.0 + (hertz / 1500.0).powi(4)) / (1.0 + (60.0 / hertz).powi(8))
        });
        Self {
            taper_correlation: (0..=LAGS.end).map(|lag| correlation(lag) / whole).collect(),
            taper,
            band,
            signal: forward.make_input_vec(),
            spectrum: forward.make_output_vec(),
            scratch: vec![Complex32::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())],
            forward,
            inverse,
        }
    }

    /// `samples` has the length of [`WINDOW`].
    pub(crate) fn frame(&mut self, samples: &[f32]) -> Frame {
        let offset = samples.iter().sum::<f32>() / WINDOW as f32;
        for ((tapered, sample), weight) in self.signal.iter_mut().zip(samples).zip(&self.taper) {
            *tapered = (sample - offset) * weight;
        }
        self.signal[WINDOW..].fill(0.0);
        let middle = mean_power(&self.signal[MIDDLE]);
        if Decibels::of_power(middle) < INAUDIBLE {
            return Frame { candidates: [NO_CANDIDATE; MOST_CANDIDATES], level: INAUDIBLE };
        }
        // A loud "s" is not a loud frame: what little voicing runs through it is not heard as pitch.
        let level = Decibels::of_power(middle.min(self.correlate()));
        Frame { candidates: strongest_peaks(&self.signal), level }
    }

    /// Replaces the tapered signal by its whitened autocorrelation, which is 1 at lag zero.
    /// Returns the signal's mean power in the band that the pitch is taken from.
    fn correlate(&mut self) -> f32 {
        self.forward
            .process_with_scratch(&mut self.signal, &mut self.spectrum, &mut self.scratch)
            .expect("the buffers have the planned lengths");
        let power: [f32; BINS] = std::array::from_fn(|bin| self.spectrum[bin].norm_sqr());
        let envelope = smoothed(&smoothed(&power));
        let floor = envelope.into_iter().fold(1e-20, f32::max) * ENVELOPE_FLOOR;
        self.spectrum.fill(Complex32::ZERO);
        for bin in 0..BINS {
            // The envelope to the power of 3/4: full whitening would lift the noise between formants too far.
            let root = (envelope[bin].max(0.0) + floor).sqrt();
            self.spectrum[bin].re = power[bin] * self.band[bin] / (root * root.sqrt());
        }
        self.inverse
            .process_with_scratch(&mut self.spectrum, &mut self.signal, &mut self.scratch)
            .expect("the buffers have the planned lengths, and the spectrum is real");
        let whole = self.signal[0].max(f32::MIN_POSITIVE);
        self.signal.iter_mut().zip(&self.taper_correlation).for_each(|(value, taper)| *value /= whole * taper);
        // The taper keeps 3/8 of the power, and half of that lies at negative frequencies.
        let in_band: f32 = power.iter().zip(&self.band).map(|(power, weight)| power * weight).sum();
        in_band * 2.0 / (0.375 * (WINDOW * TRANSFORM) as f32)
    }
}

/// A moving mean, with the spectrum mirrored at its ends.
fn smoothed(values: &[f32; BINS]) -> [f32; BINS] {
    let at = |bin: isize| {
        let bin = bin.unsigned_abs();
        values[bin.min(2 * (BINS - 1) - bin)]
    };
    let reach = ENVELOPE_REACH as isize;
    let mut sum: f32 = (-reach..reach).map(at).sum();
    std::array::from_fn(|bin| {
        let whole = sum + at(bin as isize + reach);
        sum = whole - at(bin as isize - reach);
        whole / (2 * ENVELOPE_REACH + 1) as f32
    })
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
