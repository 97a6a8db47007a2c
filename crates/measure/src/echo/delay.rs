//! Finds an echo's delay, and how it drifts, by whitened cross-correlation. Lags are in samples.

use std::f64::consts::TAU;
use std::ops::Range;

use audio::{Complex, Fourier, hann, mean_power};

/// Lags are pooled in slots of 4 ms, within which drift does not matter.
pub(crate) const SLOT: usize = 64;
/// No estimate of drift goes beyond this, however little sound it rests on. The filter can follow no more.
pub(crate) const MAX_DRIFT: f64 = 500e-6;

pub(crate) struct Correlator {
    fourier: Fourier,
    size: usize,
    fade: Vec<f32>,
}

impl Correlator {
    /// `size` is at least the length of the longer signal.
    pub(crate) fn new(size: usize) -> Self {
        Self { fourier: Fourier::new(size), size, fade: hann(512) }
    }

    /// How well `part` matches `whole` at each offset where it fits, in standard deviations of chance. Only phases
    /// from 200 to 3,600 Hz count, so neither the voice's spectrum nor the line's colours the result.
    pub(crate) fn correlate(&mut self, part: &[f32], whole: &[f32]) -> Vec<f32> {
        let phases = self.phases(part, whole).map(|(_, phase)| phase);
        let mut correlation = self.fourier.samples(std::iter::repeat_n(Complex::ZERO, self.band().start).chain(phases));
        let scale = 1.0 / (mean_power(&correlation).sqrt() + 1e-12);
        correlation.truncate(whole.len() - part.len());
        correlation.iter_mut().for_each(|value| *value *= scale);
        correlation
    }

    /// For each bin that counts, the phase of `other` relative to `own`.
    pub(super) fn phases(&mut self, own: &[f32], other: &[f32]) -> impl Iterator<Item = (usize, Complex)> + use<> {
        let (own, other) = (self.faded_spectrum(own), self.faded_spectrum(other));
        self.band().map(move |bin| {
            let cross = other[bin] * own[bin].conj();
            (bin, cross / (cross.norm_sqr().sqrt() + 1e-18))
        })
    }

    fn band(&self) -> Range<usize> {
        self.size * 200 / 16_000..self.size * 3600 / 16_000
    }

    /// Abrupt ends would correlate with each other.
    fn faded_spectrum(&mut self, samples: &[f32]) -> Vec<Complex> {
        let mut faded = samples.to_vec();
        let rise = &self.fade[..self.fade.len() / 2];
        faded.iter_mut().zip(rise).for_each(|(sample, weight)| *sample *= weight);
        faded.iter_mut().rev().zip(rise).for_each(|(sample, weight)| *sample *= weight);
        self.fourier.spectrum(faded)
    }
}

/// The greatest squared correlation in each slot.
pub(crate) fn slot_strengths(correlation: &[f32]) -> Vec<f32> {
    correlation.chunks(SLOT).map(|slot| slot.iter().fold(0.0, |most, value| (value * value).max(most))).collect()
}

/// The correlation of one piece of the played audio with what was heard.
pub struct Probe {
    /// The sample at the piece's middle.
    pub at: usize,
    pub(crate) correlation: Vec<f32>,
}

/// A delay that changes steadily, as it does between two clocks.
#[derive(Debug, Clone, Copy)]
pub struct Delay {
    /// The lag at the sample `at`.
    pub lag: f64,
    pub at: f64,
    /// Samples of lag gained per sample.
    pub(crate) drift: f64,
}

impl Delay {
    /// `None` where no lag stands out from chance.
    pub fn find(probes: &[Probe]) -> Option<Self> {
        let strengths: Vec<Vec<f32>> = probes.iter().map(|probe| slot_strengths(&probe.correlation)).collect();
        let count = probes.len() as f32;
        // Roots are averaged, so that one chance match between two clicks does not decide.
        let pooled =
            |slot: usize| strengths.iter().map(|probe| probe[slot].max(probe[slot + 1]).sqrt()).sum::<f32>() / count;
        let slot = (0..strengths.first()?.len() - 1).max_by(|&a, &b| pooled(a).total_cmp(&pooled(b)))?;
        // Chance reaches about 3 on average, and far more for a single probe.
        if pooled(slot) < 3.6 + 6.0 / count.sqrt() {
            return None;
        }
        let at = probes.iter().map(|probe| probe.at as f64).sum::<f64>() / f64::from(count);
        let rough = strongest_lag(probes, slot * SLOT..(slot + 2) * SLOT, &vec![0; probes.len()])?;
        let drift = drift(probes, rough, at).clamp(-MAX_DRIFT, MAX_DRIFT);
        // Under drift, that lag is of wherever the probes crowd, and not the lag at `at`.
        let moves: Vec<isize> = probes.iter().map(|probe| (drift * (probe.at as f64 - at)).round() as isize).collect();
        let reach = moves.iter().map(|moved| moved.unsigned_abs()).max()?;
        let lag = strongest_lag(probes, rough.saturating_sub(reach)..rough + reach + 1, &moves)?;
        Some(Self { lag: lag as f64, at, drift })
    }

    pub(crate) fn lag_at(&self, sample: f64) -> f64 {
        self.lag + self.drift * (sample - self.at)
    }
}

/// The lag at which the probes match best, when each is read its own number of samples further on.
fn strongest_lag(probes: &[Probe], lags: Range<usize>, moves: &[isize]) -> Option<usize> {
    let strength = |lag: &usize| {
        let along = probes.iter().zip(moves);
        let values = along.filter_map(|(probe, moved)| probe.correlation.get(lag.checked_add_signed(*moved)?));
        values.map(|value| value * value).sum::<f32>()
    };
    lags.max_by(|a, b| strength(a).total_cmp(&strength(b)))
}

/// The drift at which the probes' correlations around `lag` add up best.
fn drift(probes: &[Probe], lag: usize, middle: f64) -> f64 {
    const SIZE: usize = 1024;
    const GREATEST: f64 = 300e-6;
    let mut fourier = Fourier::new(SIZE);
    let first = lag.saturating_sub(SIZE / 4);
    let around_lag = |probe: &Probe| fourier.spectrum(probe.correlation.iter().copied().skip(first).take(SIZE * 3 / 4));
    let spectra: Vec<Vec<Complex>> = probes.iter().map(around_lag).collect();
    let agreement = |drift: f64, bins: usize| {
        let mut sum = vec![Complex::ZERO; bins];
        for (probe, spectrum) in probes.iter().zip(&spectra) {
            let step = Complex::cis((TAU * drift * (probe.at as f64 - middle) / SIZE as f64) as f32);
            let mut rotation = Complex::ONE;
            for (sum, bin) in sum.iter_mut().zip(spectrum) {
                *sum += bin * rotation;
                rotation *= step;
            }
        }
        sum.iter().map(Complex::norm_sqr).sum::<f32>()
    };
    let best = |centre: f64, step: f64, steps: i32, bins: usize| {
        let scored =
            (-steps..=steps).map(|n| centre + step * f64::from(n)).map(|drift| (agreement(drift, bins), drift));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(centre, |(_, drift)| drift)
    };
    let reach = probes.iter().map(|probe| (probe.at as f64 - middle).abs()).fold(0.0, f64::max);
    if reach == 0.0 {
        return 0.0;
    }
    // First on the low frequencies, whose peak is broad, in steps that move the farthest probe by two samples.
    let mut step = 2.0 / reach;
    let mut drift = best(0.0, step, (GREATEST / step).ceil() as i32, SIZE / 12);
    for _ in 0..4 {
        step /= 4.0;
        drift = best(drift, step, 3, SIZE / 4);
    }
    // Most lines have one clock, and there an estimate could only add error.
    if agreement(drift, SIZE / 4) > 1.01 * agreement(0.0, SIZE / 4) { drift } else { 0.0 }
}
