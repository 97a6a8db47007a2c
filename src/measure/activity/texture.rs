//! What a moment of sound is made of. A voice is periodic and never holds still: its partials glide, or swell and
//! fade against each other as the mouth moves. Tones and instruments hold their partials; noise has no period.

use std::collections::VecDeque;

use super::frames::{BAND_EDGES, BANDS, Bands};
use crate::audio::{Complex, Fourier, hann};
use crate::measure::percentiles::quantile;

const SIZE: usize = 1024;
const HERTZ_PER_BIN: f32 = 16_000.0 / SIZE as f32;
/// Up to 4 kHz, so that the autocorrelation comes out at 8 kHz.
const BINS: usize = SIZE / 4;
/// At 8 kHz: pitches from 615 Hz down to 60 Hz.
const PERIODS: std::ops::Range<usize> = 13..134;
const MOST_PARTIALS: usize = 12;

#[derive(Debug, Clone, Copy, Default)]
pub struct Texture {
    /// From 0 for noise to 1 for an exact repetition.
    pub periodicity: f32,
    /// In samples at 8 kHz.
    pub period: f32,
    /// The share of the partials that kept their frequency and balance over the last 40 ms.
    pub held: f32,
    /// How many partials lie within 30 dB of the strongest.
    pub partials: usize,
    /// The frequency of the strongest partial, in hertz.
    pub strongest: f32,
}

impl Texture {
    pub fn is_periodic(&self) -> bool {
        self.periodicity > super::knob("PERIODIC", 0.45)
    }

    /// A beep, a chime or a dialling tone. A hummed "m" has as few partials, but its strongest lies low.
    pub fn is_tone(&self) -> bool {
        (1..=3).contains(&self.partials) && self.strongest > 330.0 && self.held > 0.7
    }

    /// Whether this could be the same voice as `earlier`, allowing for an octave error in either.
    pub fn continues(&self, earlier: &Self) -> bool {
        let octaves = (self.period / earlier.period).log2().abs();
        self.is_periodic() && earlier.is_periodic() && (octaves < 0.25 || (octaves - 1.0).abs() < 0.1)
    }
}

#[derive(Debug, Clone, Copy)]
struct Partial {
    hertz: f32,
    /// The natural logarithm of its amplitude.
    level: f32,
}

/// Takes a window of sound every 20 ms.
pub struct TextureMeter {
    analysis: Fourier,
    correlation: Fourier,
    window: Vec<f32>,
    /// What the window alone does to the autocorrelation.
    taper: Vec<f32>,
    earlier: VecDeque<Vec<Partial>>,
}

impl TextureMeter {
    /// Samples per measurement: 48 ms.
    pub const WINDOW: usize = 768;

    pub fn new() -> Self {
        let (mut analysis, mut correlation, window) = (Fourier::new(SIZE), Fourier::new(SIZE / 2), hann(Self::WINDOW));
        let spectrum = analysis.spectrum(window.iter().copied());
        let lobe = spectrum[..BINS].iter().map(|bin| Complex::from(bin.norm_sqr().sqrt()));
        let taper = correlation.samples(lobe);
        let taper = taper[..=PERIODS.end].iter().map(|value| value / taper[0]).collect();
        Self { analysis, correlation, window, taper, earlier: VecDeque::new() }
    }

    /// To be called when windows were skipped.
    pub fn forget(&mut self) {
        self.earlier.clear();
    }

    /// Bands where `power` does not rise over `mask` are left out.
    pub fn measure(&mut self, samples: &[f32], power: &Bands, mask: &Bands) -> Texture {
        let spectrum = self.analysis.spectrum(samples.iter().zip(&self.window).map(|(sample, weight)| sample * weight));
        let mut amplitudes = [0f32; BINS];
        for band in 0..BANDS {
            let gain = (1.0 - mask[band] / power[band]).max(0.0);
            for bin in 2 * BAND_EDGES[band]..(2 * BAND_EDGES[band + 1]).min(BINS) {
                amplitudes[bin] = gain * spectrum[bin].norm_sqr().sqrt();
            }
        }
        let (periodicity, period) = self.periodicity(&amplitudes);
        let partials = partials(&amplitudes, &spectrum);
        let held = if self.earlier.len() == 2 { self.earlier.pop_front() } else { None }
            .map_or(0.0, |earlier| held_share(&partials, &earlier));
        let strongest = partials.first().map_or(0.0, |partial| partial.hertz);
        let texture = Texture { periodicity, period, held, partials: partials.len(), strongest };
        self.earlier.push_back(partials);
        texture
    }

    /// Correlating amplitudes rather than powers keeps one strong formant from passing for a period.
    fn periodicity(&mut self, amplitudes: &[f32; BINS]) -> (f32, f32) {
        let correlation = self.correlation.samples(amplitudes.iter().map(|&amplitude| Complex::from(amplitude)));
        let is_peak =
            |&lag: &usize| correlation[lag] > correlation[lag - 1] && correlation[lag] >= correlation[lag + 1];
        let best = PERIODS.filter(is_peak).max_by(|&a, &b| correlation[a].total_cmp(&correlation[b]));
        best.map_or((0.0, 0.0), |lag| (correlation[lag] / correlation[0] / self.taper[lag].max(0.5), lag as f32))
    }
}

/// The spectral peaks within 30 dB of the strongest, strongest first.
fn partials(amplitudes: &[f32; BINS], spectrum: &[Complex]) -> Vec<Partial> {
    let least = amplitudes.iter().copied().fold(0.0, f32::max) / 30.0;
    let power = |bin: usize| spectrum[bin].norm_sqr().max(f32::MIN_POSITIVE);
    let mut peaks: Vec<usize> = (1..BINS)
        .filter(|&bin| amplitudes[bin] > least && power(bin) > power(bin - 1) && power(bin) >= power(bin + 1))
        .collect();
    peaks.sort_unstable_by(|&a, &b| amplitudes[b].total_cmp(&amplitudes[a]));
    let interpolated = |&bin: &usize| {
        let [below, at, above] = [bin - 1, bin, bin + 1].map(|bin| power(bin).ln() / 2.0);
        let offset = 0.5 * (below - above) / (below - 2.0 * at + above).min(-1e-6);
        Partial { hertz: (bin as f32 + offset) * HERTZ_PER_BIN, level: at - 0.25 * (below - above) * offset }
    };
    peaks.iter().take(MOST_PARTIALS).map(interpolated).collect()
}

fn held_share(partials: &[Partial], earlier: &[Partial]) -> f32 {
    let weight = |partial: &Partial| (partial.level / 2.0).exp();
    let change = |partial: &Partial| {
        let tolerance = super::knob("HZ", 1.0) + super::knob("REL", 0.001) * partial.hertz;
        let same = earlier.iter().find(|other| (other.hertz - partial.hertz).abs() < tolerance)?;
        Some((weight(partial), partial.level - same.level))
    };
    let changes: Vec<(f32, f32)> = partials.iter().filter_map(change).collect();
    let Some(common) = quantile(changes.iter().map(|&(_, change)| change), 0.5) else { return 0.0 };
    let held = changes.iter().filter(|(_, change)| (change - common).abs() < super::knob("BAL", 0.15));
    held.map(|(weight, _)| weight).sum::<f32>() / partials.iter().map(weight).sum::<f32>()
}

/// Whether a stretch of sound, given as its textures, holds its partials as music does.
pub fn is_music<'a>(textures: impl IntoIterator<Item = &'a Texture>) -> bool {
    quantile(textures.into_iter().map(|texture| texture.held), super::knob("MQ", 0.6))
        .is_some_and(|held| held > super::knob("MUSIC", 0.6))
}
