//! What a moment of sound is made of. A voice is periodic and never holds still: its partials glide, or swell and
//! fade against each other as the mouth moves. Tones and instruments hold their partials; noise has no period.

use std::collections::VecDeque;
use std::ops::Range;

use audio::simd::{greatest, moving_sums, sum, vectorised};
use audio::{Decibels, Spectrometer, hann, mean_power, quantile};
use rten_simd::SimdUnaryOp;
use rten_vecmath::Ln;

use super::frames::{BAND_EDGES, BANDS, Bands};

const SIZE: usize = 1024;
const HERTZ_PER_BIN: f32 = 16_000.0 / SIZE as f32;
/// Up to 4 kHz, so that the autocorrelation comes out at 8 kHz.
const BINS: usize = SIZE / 4;
/// At 8 kHz: pitches from 615 Hz down to 60 Hz.
const PERIODS: Range<usize> = 13..134;
const MOST_PARTIALS: usize = 12;
/// The bands under 1.25 kHz, and under 3.75 kHz.
const LOW_BANDS: usize = 7;
const TELEPHONE_BANDS: usize = 12;
/// A held partial keeps its level beside the others to within this natural logarithm: 1.3 dB.
const BALANCE: f32 = 0.15;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Texture {
    /// The power over the mask.
    pub excess: f32,
    /// From 0 for noise to 1 for an exact repetition.
    pub(crate) periodicity: f32,
    /// In samples at 8 kHz.
    pub(crate) period: f32,
    /// The share of the partials that kept their frequency and balance over the last 40 ms.
    pub held: f32,
    /// How many partials lie within 30 dB of the strongest.
    pub(crate) partials: usize,
    /// The frequency of the strongest partial, in hertz.
    pub(crate) strongest: f32,
    /// From 0 to 1: how like the fine structure of the spectrum is to that of 40 ms ago.
    pub(crate) likeness: f32,
    /// The mean change of the bands over the last 80 ms, in decibels.
    pub change: f32,
    /// The share of the power over the mask that lies under 1.25 kHz, as most of a vowel's does.
    pub(crate) low_share: f32,
    /// The neural detector's odds that this is speech, as a natural logarithm.
    pub voice: f32,
}

impl Texture {
    fn is_periodic(&self) -> bool {
        self.periodicity > 0.45
    }

    /// Whether this could be a vowel too creaky, hoarse or reverberant to show its period.
    pub(crate) fn is_rough_vowel(&self) -> bool {
        self.voice > -0.5 && self.low_share > 0.25
    }

    /// A beep, a chime or a dialling tone. A hummed "m" has as few partials, but its strongest lies low.
    pub(crate) fn is_tone(&self) -> bool {
        (1..=3).contains(&self.partials) && self.strongest > 330.0 && self.held > 0.7
    }

    /// Whether this could be the same voice as `earlier`, allowing for an octave error in either.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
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

struct Moment {
    partials: Vec<Partial>,
    ripple: [f32; BINS],
    power: Bands,
}

/// Takes a window of sound every 20 ms.
pub(crate) struct TextureMeter {
    analysis: Spectrometer,
    correlation: Spectrometer,
    /// What the window alone does to the autocorrelation.
    taper: [f32; PERIODS.end + 1],
    /// The newest first.
    earlier: VecDeque<Moment>,
}

impl Default for TextureMeter {
    fn default() -> Self {
        let mut analysis = Spectrometer::new(SIZE, hann(Self::WINDOW));
        let mut correlation = Spectrometer::new(SIZE / 2, Vec::new());
        let taper = *correlation.correlation(&analysis.powers::<BINS>(&[1.0; Self::WINDOW]).map(f32::sqrt));
        Self { analysis, correlation, taper: taper.map(|value| value / taper[0]), earlier: VecDeque::new() }
    }
}

impl TextureMeter {
    /// Samples per measurement: 48 ms.
    pub(crate) const WINDOW: usize = 768;

    /// To be called when windows were skipped.
    pub(crate) fn forget(&mut self) {
        self.earlier.clear();
    }

    /// Bands where `power` does not rise over `mask` are left out. `voice` comes from a [`super::neural::NeuralDetector`].
    pub(crate) fn measure(&mut self, samples: &[f32], power: &Bands, mask: &Bands, voice: f32) -> Texture {
        vectorised(
            #[inline(always)]
            || self.texture(samples, power, mask, voice),
        )
    }

    #[inline(always)]
    fn texture(&mut self, samples: &[f32], power: &Bands, mask: &Bands, voice: f32) -> Texture {
        let spectrum: [f32; BINS + 1] = *self.analysis.powers(samples);
        let mut unmasked = [0f32; BINS];
        unmasked.iter_mut().zip(&spectrum).for_each(|(amplitude, power)| *amplitude = power.sqrt());
        let (mut amplitudes, mut ripple) = ([0f32; BINS], ripple(&unmasked));
        ripple[..2 * BAND_EDGES[0]].fill(0.0);
        for band in 0..BANDS {
            let gain = (1.0 - mask[band] / power[band]).max(0.0);
            for bin in 2 * BAND_EDGES[band]..(2 * BAND_EDGES[band + 1]).min(BINS) {
                amplitudes[bin] = gain * unmasked[bin];
                ripple[bin] *= gain;
            }
        }
        let (periodicity, period) = self.periodicity(&amplitudes);
        let now = Moment { partials: partials(&amplitudes, &spectrum), ripple, power: *power };
        let excess = |bands: Range<usize>| bands.map(|band| (power[band] - mask[band]).max(0.0)).sum::<f32>();
        let recent = self.earlier.get(1);
        let texture = Texture {
            excess: excess(0..BANDS),
            periodicity,
            period,
            held: recent.map_or(0.0, |earlier| held_share(&now.partials, &earlier.partials)),
            partials: now.partials.len(),
            strongest: now.partials.first().map_or(0.0, |partial| partial.hertz),
            likeness: recent.map_or(0.0, |earlier| cosine(&now.ripple, &earlier.ripple)),
            change: self.earlier.back().map_or(0.0, |earlier| change(power, &earlier.power)),
            low_share: excess(0..LOW_BANDS) / excess(0..BANDS).max(f32::MIN_POSITIVE),
            voice,
        };
        self.earlier.truncate(3);
        self.earlier.push_front(now);
        texture
    }

    /// Correlating amplitudes rather than powers keeps one strong formant from passing for a period.
    #[inline(always)]
    fn periodicity(&mut self, amplitudes: &[f32; BINS]) -> (f32, f32) {
        let correlation: &[f32; PERIODS.end + 1] = self.correlation.correlation(amplitudes);
        let (lags, count) = peaks(correlation, PERIODS, |_| true);
        let best = lags[..count].iter().map(|&lag| usize::from(lag));
        let best = best.max_by(|&a, &b| correlation[a].total_cmp(&correlation[b]));
        best.map_or((0.0, 0.0), |lag| (correlation[lag] / correlation[0] / self.taper[lag].max(0.5), lag as f32))
    }
}

/// The places of the local maxima that count, and how many there are. It has no branch, since none could be predicted.
#[inline(always)]
fn peaks(values: &[f32], within: Range<usize>, counts: impl Fn(usize) -> bool) -> ([u8; BINS], usize) {
    let (mut is_peak, mut places, mut count) = ([false; BINS], [0; BINS], 0u8);
    for at in within.clone() {
        is_peak[at] = counts(at) & (values[at] > values[at - 1]) & (values[at] >= values[at + 1]);
    }
    for at in within {
        places[usize::from(count)] = at as u8;
        count += u8::from(is_peak[at]);
    }
    (places, count.into())
}

/// The spectral peaks within 30 dB of the strongest, strongest first.
#[inline(always)]
fn partials(amplitudes: &[f32; BINS], spectrum: &[f32; BINS + 1]) -> Vec<Partial> {
    let least = greatest(amplitudes) / 30.0;
    let power = |bin: usize| spectrum[bin].max(f32::MIN_POSITIVE);
    let (bins, count) = peaks(spectrum, 1..BINS, |bin| amplitudes[bin] > least);
    let mut peaks: Vec<usize> = bins[..count].iter().map(|&bin| bin.into()).collect();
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
        let tolerance = 1.0 + 0.001 * partial.hertz;
        let same = earlier.iter().find(|other| (other.hertz - partial.hertz).abs() < tolerance)?;
        Some((weight(partial), partial.level - same.level))
    };
    let changes: Vec<(f32, f32)> = partials.iter().filter_map(change).collect();
    let Some(common) = quantile(changes.iter().map(|&(_, change)| change), 0.5) else { return 0.0 };
    let held = changes.iter().filter(|(_, change)| (change - common).abs() < BALANCE);
    held.map(|(weight, _)| weight).sum::<f32>() / partials.iter().map(weight).sum::<f32>()
}

/// The logarithm of the spectrum, down to 40 dB under its peak, less its local mean.
#[inline(always)]
fn ripple(amplitudes: &[f32; BINS]) -> [f32; BINS] {
    const HALF: usize = 6;
    let least = greatest(amplitudes).max(1e-9) / 100.0;
    let mut levels = [0.0; BINS + 2 * HALF];
    levels[HALF..].iter_mut().zip(amplitudes).for_each(|(level, amplitude)| *level = amplitude + least);
    Ln {}.map_mut(&mut levels[HALF..][..BINS]);
    let mut ripple: [f32; BINS] = moving_sums(&levels);
    for bin in 0..BINS as i32 {
        let (at, half) = (bin as usize, HALF as i32);
        ripple[at] = levels[HALF + at] - ripple[at] / ((bin + half + 1).min(BINS as i32) - (bin - half).max(0)) as f32;
    }
    ripple
}

#[inline(always)]
fn cosine(a: &[f32; BINS], b: &[f32; BINS]) -> f32 {
    let mut products = *a;
    products.iter_mut().zip(b).for_each(|(product, b)| *product *= b);
    let product = sum(&products);
    product / a.len() as f32 / (mean_power(a) * mean_power(b)).sqrt().max(f32::MIN_POSITIVE)
}

fn change(now: &Bands, earlier: &Bands) -> f32 {
    let least = now.iter().chain(earlier).copied().fold(0.0, f32::max) / 10_000.0;
    let changes =
        now.iter().zip(earlier).map(|(now, earlier)| Decibels::of_power(now.max(least) / earlier.max(least)).0.abs());
    changes.take(TELEPHONE_BANDS).sum::<f32>() / TELEPHONE_BANDS as f32
}

/// Whether an unbroken sound is a few exact notes. Quick ones change enough to win fair odds as a voice.
pub(crate) fn is_chime(textures: &[Texture]) -> bool {
    let exact = textures.iter().filter(|texture| texture.held > 0.85).count();
    let neural = || quantile(textures.iter().map(|texture| texture.voice), 0.7).unwrap_or(0.0);
    exact >= 3 && exact * 4 >= textures.len() && voice_odds(neural(), textures) < 1.5
}

/// The natural logarithm of the odds that a sound is a voice, from the neural detector's odds and the textures around it.
///
/// The neural detector is the better judge. The textures speak for a voice unlike those that it was trained on, such
/// as one that is shouted, clipped or played too fast, and against the notes that it takes for a word.
pub(crate) fn voice_odds(neural: f32, textures: &[Texture]) -> f32 {
    neural + (texture_odds(textures) / 2.0).clamp(-6.0, 6.0)
}

/// For each of [`features`], by logistic regression. `fit.rs` fits them to other clips, and compares the two.
pub(super) const WEIGHTS: Features = [-6.5, -7.8, -9.4, 0.37, 5.95, 0.61, 17.9, -14.8];

pub(super) type Features = [f32; 8];

fn texture_odds(textures: &[Texture]) -> f32 {
    features(textures)
        .map_or(0.0, |features| features.iter().zip(WEIGHTS).map(|(feature, weight)| weight * feature).sum())
}

/// No one feature tells: a monotone voice holds its partials, and a voice in a hall its timbre. The last is the bias.
pub(super) fn features(textures: &[Texture]) -> Option<Features> {
    let mut textures: Vec<&Texture> = textures.iter().filter(|texture| texture.likeness != 0.0).collect();
    let loudest = textures.iter().map(|texture| texture.excess).reduce(f32::max)?;
    textures.retain(|texture| texture.excess > loudest / 50.0);
    let at = |share: f32, feature: fn(&Texture) -> f32| {
        quantile(textures.iter().map(|texture| feature(texture)), share).unwrap_or(0.0)
    };
    Some([
        at(0.5, |texture| texture.likeness),
        at(0.5, |texture| texture.held),
        at(0.8, |texture| texture.held),
        at(0.5, |texture| texture.change).min(12.0),
        at(0.9, |texture| texture.low_share) - at(0.1, |texture| texture.low_share),
        at(0.5, |texture| texture.partials as f32),
        at(0.7, |texture| texture.periodicity),
        1.0,
    ])
}
