//! Fits the echo path to a stretch of a call: a long filter, by weighted least squares.
//!
//! The whole stretch is at hand, so unlike a live canceller this needs no time to converge. Moments where the far side
//! speaks too leave a large residual, get a small weight in the next round, and so do not bend the filter.

use std::f64::consts::PI;
use std::ops::Range;

use audio::{Complex, Decibels, Fourier, Millis, Track, mean_power, quantile};
use base::Result;

use super::delay::{Delay, MAX_DRIFT};
use super::ring;
use crate::activity::frames::{mean_around, padded};

/// 640 ms, by when the reverberation of an ordinary room has fallen under its noise.
pub(crate) const TAPS: usize = 10_240;
/// Taps before the strongest arrival, which in a room need not be the first.
pub(crate) const LEAD: usize = 768;
const SIZE: usize = 32_768;
/// The most samples that one block can cover.
pub(crate) const BLOCK: usize = SIZE - TAPS;
/// Samples that share a weight.
const STRIDE: usize = 256;
/// Conjugate-gradient steps after each reweighting.
const ROUNDS: [usize; 3] = [3, 4, 10];
/// The same after each correction of the drift.
const POLISHING_STEPS: usize = 24;
const MOST_POLISHING_ROUNDS: usize = 6;
/// Polishing ends with the round that lowers the residual of the average stride by less than this.
const SETTLED: Decibels = Decibels(0.3);

pub(crate) struct Block {
    pub start: usize,
    /// What was heard, less the echo as fitted so far.
    pub(crate) residual: Vec<f32>,
    played: Vec<Complex>,
    /// The power that was played, as it reaches each stride.
    arriving: Vec<f32>,
    weights: Vec<f32>,
}

impl Block {
    /// With nothing taken out yet.
    fn read(played: &Track, heard: &Track, delay: &Delay, range: Range<usize>, fourier: &mut Fourier) -> Result<Self> {
        let aligned = aligned(played, delay, range.start as isize - (TAPS - LEAD) as isize, TAPS + range.len())?;
        let arriving = aligned[TAPS - LEAD..][..range.len()].chunks(STRIDE).map(mean_power).collect();
        let (start, played) = (range.start, fourier.spectrum(aligned));
        Ok(Self { start, residual: heard.samples(range)?, played, arriving, weights: Vec::new() })
    }

    /// What was played, through a filter of this frequency response, in step with `residual`.
    fn filtered(&self, response: &[Complex], fourier: &mut Fourier) -> Vec<f32> {
        let mut samples = fourier.samples(self.played.iter().zip(response).map(|(bin, response)| bin * response));
        samples.truncate(TAPS + self.residual.len());
        samples.drain(..TAPS);
        samples
    }

    /// The spectrum of what was played, as far as it counts in the fit. A pitch that only a shout reaches leaves a large
    /// residual and so gets little weight; whitening by this lets the fit learn it all the same.
    fn played_as_weighed(&self, fourier: &mut Fourier) -> Vec<Complex> {
        let played = fourier.samples(self.played.iter().copied());
        let gains: Vec<f32> = self.weights.iter().map(|weight| weight.sqrt()).collect();
        let arriving = played[TAPS - LEAD..][..self.residual.len()].iter().enumerate();
        fourier.spectrum(arriving.map(|(index, sample)| sample * interpolated(&gains, STRIDE, index)))
    }
}

pub(crate) struct Fit {
    fourier: Fourier,
    pub(crate) blocks: Vec<Block>,
    taps: Vec<f32>,
}

impl Fit {
    pub(crate) fn new(played: &Track, heard: &Track, delay: &Delay, ranges: &[Range<usize>]) -> Result<Self> {
        let mut fourier = Fourier::new(SIZE);
        let blocks = ranges.iter().map(|range| Block::read(played, heard, delay, range.clone(), &mut fourier));
        let blocks = blocks.collect::<Result<_>>()?;
        let mut fit = Self { fourier, blocks, taps: vec![0.0; TAPS] };
        let whitening = whitening(fit.blocks.iter().map(|block| &block.played));
        for steps in ROUNDS {
            fit.reweigh();
            fit.descend(steps, &whitening);
        }
        Ok(fit)
    }

    /// Fits on until little but noise is left. A drift that is off by one part in a million leaves bursts of echo that
    /// are as loud as a soft consonant, so the drift is fitted too.
    pub(crate) fn polish(&mut self, played: &Track, heard: &Track, mut delay: Delay) -> Result<()> {
        for _ in 0..MOST_POLISHING_ROUNDS {
            let before = self.residual_level();
            delay = self.corrected(delay);
            let response = self.fourier.spectrum(self.taps.iter().copied());
            for block in &mut self.blocks {
                let range = block.start..block.start + block.residual.len();
                *block = Block::read(played, heard, &delay, range, &mut self.fourier)?;
                let echo = block.filtered(&response, &mut self.fourier);
                block.residual.iter_mut().zip(echo).for_each(|(sample, echo)| *sample -= echo);
            }
            self.reweigh();
            let weighted: Vec<_> = self.blocks.iter().map(|block| block.played_as_weighed(&mut self.fourier)).collect();
            self.descend(POLISHING_STEPS, &whitening(&weighted));
            if before - self.residual_level() < SETTLED.0 {
                break;
            }
        }
        Ok(())
    }

    /// In decibels. A mean of levels, not of powers, so that the far side's speech does not drown it.
    fn residual_level(&self) -> f32 {
        let strides = || self.blocks.iter().flat_map(|block| block.residual.chunks(STRIDE));
        strides().map(|stride| Decibels::of_power(mean_power(stride)).0).sum::<f32>() / strides().count() as f32
    }

    /// An echo that comes a little later than fitted leaves a residual in proportion to its own slope. This fits a line
    /// to that lateness over the stretch.
    fn corrected(&mut self, delay: Delay) -> Delay {
        let mut response = self.fourier.spectrum(self.taps.iter().copied());
        for (bin, response) in response.iter_mut().enumerate() {
            *response *= Complex::new(0.0, (-2.0 * PI * bin as f64 / SIZE as f64) as f32);
        }
        // For each stride: its time, its weight in the regression, and that weight times its lateness.
        let mut points: Vec<[f64; 3]> = Vec::new();
        for block in &self.blocks {
            let slopes = block.filtered(&response, &mut self.fourier);
            let strides = slopes.chunks(STRIDE).zip(block.residual.chunks(STRIDE)).zip(&block.weights);
            for (index, ((slopes, residual), weight)) in strides.enumerate() {
                let along =
                    |other: &[f32]| f64::from(weight * slopes.iter().zip(other).map(|(a, b)| a * b).sum::<f32>());
                points.push([(block.start + index * STRIDE) as f64, along(slopes), along(residual)]);
            }
        }
        let sum = |term: &dyn Fn([f64; 3]) -> f64| points.iter().copied().map(term).sum::<f64>();
        let middle = sum(&|[time, weight, _]| time * weight) / sum(&|[_, weight, _]| weight);
        let change =
            sum(&|[time, _, late]| (time - middle) * late) / sum(&|[time, weight, _]| (time - middle).powi(2) * weight);
        if !change.is_normal() {
            return delay;
        }
        let drift = (delay.drift + change).clamp(-MAX_DRIFT, MAX_DRIFT);
        Delay { lag: delay.lag_at(middle), at: middle, drift }
    }

    /// The power of the echo over the power of what was played.
    pub(crate) fn gain(&mut self) -> f32 {
        let response = self.fourier.spectrum(self.taps.iter().copied());
        let (mut echo, mut played) = (0.0, f32::MIN_POSITIVE);
        for (bin, response) in self.blocks.iter().flat_map(|block| block.played.iter().zip(&response)) {
            echo += bin.norm_sqr() * response.norm_sqr();
            played += bin.norm_sqr();
        }
        echo / played
    }

    pub(crate) fn reverberation(&self) -> Option<Millis> {
        // A drifting or fractional delay spreads the strongest arrival over a few taps.
        ring::reverberation(&self.taps[LEAD - 16..])
    }

    /// Weighs each stride by the inverse of its residual, which is taken to be no less than is usual under echo.
    fn reweigh(&mut self) {
        let powers: Vec<Vec<f32>> =
            self.blocks.iter().map(|block| block.residual.chunks(STRIDE).map(mean_power).collect()).collect();
        let arriving = || self.blocks.iter().flat_map(|block| block.arriving.iter().copied());
        let loud = quantile(arriving(), 0.95).unwrap_or(0.0) / 100.0;
        let under_echo = powers.iter().flatten().zip(arriving()).filter(|(_, arriving)| *arriving >= loud);
        let usual = quantile(under_echo.map(|(power, _)| *power), 0.3).unwrap_or(0.0).max(1e-12);
        for (block, powers) in self.blocks.iter_mut().zip(&powers) {
            block.weights = (0..powers.len()).map(|stride| usual / (mean_around(powers, stride, 2) + usual)).collect();
        }
    }

    /// Conjugate gradients. The preconditioner whitens the played audio and favours the taps that are large already.
    fn descend(&mut self, steps: usize, whitening: &[f32]) {
        let emphasis = self.emphasis();
        let mut direction = vec![0.0; TAPS];
        let mut last_slope = f64::INFINITY;
        for _ in 0..steps {
            let gradient = self.gradient();
            let spectrum = self.fourier.spectrum(gradient.iter().zip(&emphasis).map(|(tap, weight)| tap * weight));
            let mut steepest = self.fourier.samples(spectrum.iter().zip(whitening).map(|(bin, weight)| bin * weight));
            steepest.iter_mut().zip(&emphasis).for_each(|(tap, weight)| *tap *= weight);
            let slope: f64 = gradient.iter().zip(&steepest).map(|(a, b)| f64::from(*a) * f64::from(*b)).sum();
            let kept = (slope / last_slope) as f32;
            direction.iter_mut().zip(&steepest).for_each(|(tap, steepest)| *tap = steepest + kept * *tap);
            last_slope = slope;
            if !self.step(&direction, slope) {
                return;
            }
        }
    }

    /// Moves the taps to the least error along `direction`; false if there is nowhere to go.
    fn step(&mut self, direction: &[f32], slope: f64) -> bool {
        let response = self.fourier.spectrum(direction.iter().copied());
        let mut curvature = 0.0;
        let mut echoes = Vec::new();
        for block in &self.blocks {
            let echo = block.filtered(&response, &mut self.fourier);
            for (stride, weight) in echo.chunks(STRIDE).zip(&block.weights) {
                curvature += f64::from(weight * mean_power(stride)) * stride.len() as f64;
            }
            echoes.push(echo);
        }
        let length = (slope / curvature) as f32;
        if !length.is_normal() {
            return false;
        }
        self.taps.iter_mut().zip(direction).for_each(|(tap, change)| *tap += length * change);
        for (block, echo) in self.blocks.iter_mut().zip(echoes) {
            block.residual.iter_mut().zip(echo).for_each(|(sample, echo)| *sample -= length * echo);
        }
        true
    }

    fn gradient(&mut self) -> Vec<f32> {
        let mut sum = vec![Complex::ZERO; SIZE / 2 + 1];
        let mut weighted = vec![0.0; SIZE];
        for block in &self.blocks {
            let strides = weighted[TAPS..].chunks_mut(STRIDE).zip(block.residual.chunks(STRIDE));
            for ((weighted, residual), weight) in strides.zip(&block.weights) {
                weighted.iter_mut().zip(residual).for_each(|(weighted, sample)| *weighted = sample * weight);
            }
            let spectrum = self.fourier.spectrum(weighted[..TAPS + block.residual.len()].iter().copied());
            for ((sum, residual), played) in sum.iter_mut().zip(&spectrum).zip(&block.played) {
                *sum += residual * played.conj();
            }
        }
        let mut gradient = self.fourier.samples(sum);
        gradient.truncate(TAPS);
        gradient
    }

    /// Follows the envelope of the taps so far; before there are any, that of a typical room.
    fn emphasis(&self) -> Vec<f32> {
        const STRETCH: usize = 128;
        let mut powers: Vec<f32> = self.taps.chunks(STRETCH).map(mean_power).collect();
        if powers.iter().all(|&power| power == 0.0) {
            for (index, power) in powers.iter_mut().enumerate() {
                let after = index as f32 - (LEAD / STRETCH) as f32;
                *power = if after < -1.0 { 0.03 } else { (-0.12 * after).exp() };
            }
        }
        let most = powers.iter().copied().fold(0.0, f32::max);
        let weights: Vec<f32> = powers.iter().map(|power| (power / most).powf(0.15)).collect();
        (0..TAPS).map(|tap| interpolated(&weights, STRETCH, tap)).collect()
    }
}

/// The value at `index`, where each of `values` stands for `run` indices.
fn interpolated(values: &[f32], run: usize, index: usize) -> f32 {
    let place = (index as f32 / run as f32 - 0.5).max(0.0);
    let (below, share) = (place as usize, place.fract());
    values[below] * (1.0 - share) + values[(below + 1).min(values.len() - 1)] * share
}

/// The inverse of the power in each bin of these spectra.
fn whitening<'a>(spectra: impl IntoIterator<Item = &'a Vec<Complex>>) -> Vec<f32> {
    let mut powers = vec![0.0; SIZE / 2 + 1];
    for spectrum in spectra {
        powers.iter_mut().zip(spectrum).for_each(|(power, bin)| *power += bin.norm_sqr());
    }
    let least = 1e-3 * powers.iter().sum::<f32>() / powers.len() as f32 + 1e-20;
    (0..powers.len()).map(|bin| 1.0 / (mean_around(&powers, bin, 4) + least)).collect()
}

/// `length` samples of `played` from `start`, each delayed as the echo is, by windowed-sinc interpolation.
fn aligned(played: &Track, delay: &Delay, start: isize, length: usize) -> Result<Vec<f32>> {
    const HALF: usize = 12;
    /// Samples that share a lag; the greatest drift moves it by a fiftieth of a sample meanwhile.
    const RUN: usize = 128;
    const PADDING: usize = 32;
    let whole_lag = delay.lag_at(start as f64).round();
    if delay.drift == 0.0 {
        return padded(played, start - whole_lag as isize, length);
    }
    let source = padded(played, start - whole_lag as isize - PADDING as isize, length + 2 * PADDING)?;
    let mut aligned = vec![0.0; length];
    for (index, run) in aligned.chunks_mut(RUN).enumerate() {
        let lag = delay.lag_at(start as f64 + (index * RUN + RUN / 2) as f64) - whole_lag;
        let place = (PADDING + index * RUN) as f64 - lag;
        for from in place as usize + 1 - HALF..=place as usize + HALF {
            let angle = PI * (from as f64 - place);
            let sinc = if angle.abs() < 1e-9 { 1.0 } else { angle.sin() / angle };
            let weight = (sinc * (angle / (2 * HALF) as f64).cos().powi(2)) as f32;
            run.iter_mut().zip(&source[from..]).for_each(|(sample, source)| *sample += weight * source);
        }
    }
    Ok(aligned)
}
