//! Fits the echo path to a stretch of a call: a long filter, by weighted least squares.
//!
//! The whole stretch is at hand, so unlike a live canceller this needs no time to converge. Moments where the far side
//! speaks too leave a large residual, get a small weight in the next round, and so do not bend the filter.

use std::f64::consts::PI;
use std::ops::Range;

use super::delay::Delay;
use super::ring;
use crate::audio::{Complex, Fourier, Track, mean_power};
use crate::error::Result;
use crate::measure::activity::frames::{padded, widened};
use crate::measure::percentiles::quantile;
use crate::time::Millis;

/// 640 ms, by when the reverberation of an ordinary room has fallen under its noise.
pub const TAPS: usize = 10_240;
/// Taps before the strongest arrival, which in a room need not be the first.
pub const LEAD: usize = 768;
const SIZE: usize = 32_768;
/// The most samples that one block can cover.
pub const BLOCK: usize = SIZE - TAPS;
/// Samples that share a weight.
const STRIDE: usize = 256;
/// Steps of descent after each weighing.
const ROUNDS: [usize; 3] = [3, 4, 10];

pub struct Block {
    pub start: usize,
    /// What was heard, less the echo as fitted so far.
    pub residual: Vec<f32>,
    played: Vec<Complex>,
    /// The power that was played, as it reaches each stride.
    arriving: Vec<f32>,
    weights: Vec<f32>,
}

pub struct Fit {
    fourier: Fourier,
    pub blocks: Vec<Block>,
    taps: Vec<f32>,
}

impl Fit {
    pub fn new(played: &Track, heard: &Track, delay: &Delay, ranges: &[Range<usize>]) -> Result<Self> {
        let mut fourier = Fourier::new(SIZE);
        let mut blocks = Vec::new();
        for range in ranges {
            let aligned = aligned(played, delay, range.start as isize - (TAPS - LEAD) as isize, TAPS + range.len())?;
            let arriving = aligned[TAPS - LEAD..][..range.len()].chunks(STRIDE).map(mean_power).collect();
            let (residual, played) = (heard.samples(range.clone())?, fourier.spectrum(aligned));
            blocks.push(Block { start: range.start, residual, played, arriving, weights: Vec::new() });
        }
        let mut fit = Self { fourier, blocks, taps: vec![0.0; TAPS] };
        for steps in ROUNDS {
            fit.reweigh();
            fit.descend(steps);
        }
        Ok(fit)
    }

    /// The power of the echo over the power of what was played.
    pub fn gain(&mut self) -> f32 {
        let response = self.fourier.spectrum(self.taps.iter().copied());
        let (mut echo, mut played) = (0.0, f32::MIN_POSITIVE);
        for (bin, response) in self.blocks.iter().flat_map(|block| block.played.iter().zip(&response)) {
            echo += bin.norm_sqr() * response.norm_sqr();
            played += bin.norm_sqr();
        }
        echo / played
    }

    pub fn reverberation(&self) -> Option<Millis> {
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
            let around = |stride: usize| {
                let near = &powers[widened(&(stride..stride + 1), 2, powers.len())];
                near.iter().sum::<f32>() / near.len() as f32
            };
            block.weights = (0..powers.len()).map(|stride| usual / (around(stride) + usual)).collect();
        }
    }

    /// Conjugate gradients. The preconditioner whitens the played audio and favours the taps that are large already.
    fn descend(&mut self, steps: usize) {
        let (whitening, emphasis) = (self.whitening(), self.emphasis());
        let mut direction = vec![0.0; TAPS];
        let mut last_slope = f64::INFINITY;
        for _ in 0..steps {
            let gradient = self.gradient();
            let spectrum = self.fourier.spectrum(gradient.iter().zip(&emphasis).map(|(tap, weight)| tap * weight));
            let mut steepest = self.fourier.samples(spectrum.iter().zip(&whitening).map(|(bin, weight)| bin * weight));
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
            let echo = self.fourier.samples(block.played.iter().zip(&response).map(|(bin, response)| bin * response));
            for (stride, weight) in echo[TAPS..][..block.residual.len()].chunks(STRIDE).zip(&block.weights) {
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
            block.residual.iter_mut().zip(&echo[TAPS..]).for_each(|(sample, echo)| *sample -= length * echo);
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

    fn whitening(&self) -> Vec<f32> {
        let mut powers = vec![0.0; SIZE / 2 + 1];
        for block in &self.blocks {
            powers.iter_mut().zip(&block.played).for_each(|(power, bin)| *power += bin.norm_sqr());
        }
        let least = 1e-3 * powers.iter().sum::<f32>() / powers.len() as f32 + 1e-20;

        let around = |bin: usize| {
            let near = &powers[widened(&(bin..bin + 1), 4, powers.len())];
            near.iter().sum::<f32>() / near.len() as f32
        };
        (0..powers.len()).map(|bin| 1.0 / (around(bin) + least)).collect()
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
        let between = |tap: usize| {
            let place = (tap as f32 / STRETCH as f32 - 0.5).max(0.0);
            let (below, share) = (place as usize, place.fract());
            weights[below] * (1.0 - share) + weights[(below + 1).min(weights.len() - 1)] * share
        };
        (0..TAPS).map(between).collect()
    }
}

/// `length` samples of `played` from `start`, each delayed as the echo is, by windowed-sinc interpolation.
fn aligned(played: &Track, delay: &Delay, start: isize, length: usize) -> Result<Vec<f32>> {
    const HALF: usize = 12;
    /// Samples that share a lag; the greatest drift moves it by a fiftieth of a sample meanwhile.
    const RUN: usize = 128;
    const SLACK: usize = 32;
    let whole_lag = delay.lag_at(start as f64).round();
    if delay.drift == 0.0 {
        return padded(played, start - whole_lag as isize, length);
    }
    let source = padded(played, start - whole_lag as isize - SLACK as isize, length + 2 * SLACK)?;
    let mut aligned = vec![0.0; length];
    for (index, run) in aligned.chunks_mut(RUN).enumerate() {
        let lag = delay.lag_at(start as f64 + (index * RUN + RUN / 2) as f64) - whole_lag;
        let place = (SLACK + index * RUN) as f64 - lag;
        for from in place as usize + 1 - HALF..=place as usize + HALF {
            let angle = PI * (from as f64 - place);
            let sinc = if angle.abs() < 1e-9 { 1.0 } else { angle.sin() / angle };
            let weight = (sinc * (angle / (2 * HALF) as f64).cos().powi(2)) as f32;
            run.iter_mut().zip(&source[from..]).for_each(|(sample, source)| *sample += weight * source);
        }
    }
    Ok(aligned)
}
