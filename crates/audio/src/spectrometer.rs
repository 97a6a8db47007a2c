//! Power spectra of short frames, for the measures that take one every few milliseconds.
//!
//! Pairs of samples go through a complex transform of half the size, as in [`crate::Fourier`]. The step that parts its
//! bins again is written here, where it is vectorised and skips the bins that are not wanted. That is most of the work.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::{Arc, Mutex, PoisonError};

use rustfft::{Fft, FftPlanner};

use crate::Complex;
use crate::simd::vectorised;

/// What all transforms of one size share.
struct Plan {
    transform: Arc<dyn Fft<f32>>,
    /// Half the cosine and the sine of each bin's angle.
    cosines: Vec<f32>,
    sines: Vec<f32>,
}

impl Plan {
    fn of(size: usize) -> Arc<Self> {
        static PLANS: Mutex<BTreeMap<usize, Arc<Plan>>> = Mutex::new(BTreeMap::new());
        let angles = || (0..=size / 2).map(|bin| TAU * bin as f64 / size as f64);
        let new = || {
            let [cosines, sines] =
                [f64::cos, f64::sin].map(|of| angles().map(|angle| of(angle) as f32 / 2.0).collect());
            Arc::new(Self { transform: FftPlanner::new().plan_fft_forward(size / 2), cosines, sines })
        };
        PLANS.lock().unwrap_or_else(PoisonError::into_inner).entry(size).or_insert_with(new).clone()
    }
}

pub struct Spectrometer {
    plan: Arc<Plan>,
    window: Vec<f32>,
    pairs: Vec<Complex>,
    /// Of the pairs, with the first again at the end.
    bins: Vec<Complex>,
    scratch: Vec<Complex>,
    output: Vec<f32>,
}

impl Spectrometer {
    /// Frames are as long as the window, and are padded with zeros to `size`. Both are even.
    pub fn new(size: usize, window: Vec<f32>) -> Self {
        let (plan, half) = (Plan::of(size), size / 2);
        Self {
            window,
            pairs: vec![Complex::ZERO; half],
            bins: vec![Complex::ZERO; half + 1],
            scratch: vec![Complex::ZERO; plan.transform.get_outofplace_scratch_len()],
            output: vec![0.0; half + 1],
            plan,
        }
    }

    /// The squared magnitudes of a frame's lowest bins, of which there are at most `size / 2 + 1`.
    pub fn powers<const COUNT: usize>(&mut self, frame: &[f32]) -> &[f32; COUNT] {
        let (signal, padding) = bytemuck::cast_slice_mut::<_, f32>(&mut self.pairs).split_at_mut(self.window.len());
        let (frame, window) = (&frame[..signal.len()], &self.window[..]);
        vectorised(
            #[inline(always)]
            || {
                for ((tapered, sample), weight) in signal.iter_mut().zip(frame).zip(window) {
                    *tapered = sample * weight;
                }
            },
        );
        padding.fill(0.0);
        self.transformed(|real, imaginary| real * real + imaginary * imaginary)
    }

    /// The first lags of the autocorrelation, times `size`, of a signal whose lowest bins have these powers and whose
    /// others have none. There are at most `size / 2` of them.
    pub fn correlation<const COUNT: usize>(&mut self, powers: &[f32]) -> &[f32; COUNT] {
        // Each bin but the first stands for its mirror image too, and the sines cancel.
        let (signal, padding) = bytemuck::cast_slice_mut::<_, f32>(&mut self.pairs).split_at_mut(powers.len());
        signal.copy_from_slice(powers);
        signal[0] /= 2.0;
        padding.fill(0.0);
        self.transformed(|real, _| 2.0 * real)
    }

    fn transformed<const COUNT: usize>(&mut self, value_of: impl Fn(f32, f32) -> f32) -> &[f32; COUNT] {
        const FITS: &str = "there are that many bins";
        let (plan, half) = (&self.plan, self.pairs.len());
        plan.transform.process_outofplace_with_scratch(&mut self.pairs, &mut self.bins[..half], &mut self.scratch);
        self.bins[half] = self.bins[0];
        // Arrays, since a loop with a check of its bounds is not vectorised.
        let [cosines, sines] = [&plan.cosines, &plan.sines].map(|table| table.first_chunk::<COUNT>().expect(FITS));
        let (rising, falling) = self.bins.first_chunk::<COUNT>().zip(self.bins.last_chunk::<COUNT>()).expect(FITS);
        let output = self.output.first_chunk_mut::<COUNT>().expect(FITS);
        vectorised(
            #[inline(always)]
            || {
                let (output, cosines, sines, rising, falling) = (&mut *output, cosines, sines, rising, falling);
                for bin in 0..COUNT {
                    let (own, mirrored) = (rising[bin], falling[COUNT - 1 - bin].conj());
                    let (even, odd) = ((own + mirrored) * 0.5, own - mirrored);
                    output[bin] = value_of(
                        even.re - sines[bin] * odd.re + cosines[bin] * odd.im,
                        even.im - sines[bin] * odd.im - cosines[bin] * odd.re,
                    );
                }
            },
        );
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fourier, hann};

    #[test]
    fn powers_and_correlations_are_those_of_the_plain_transform() {
        let mut random = fastrand::Rng::with_seed(8);
        for (size, length) in [(128, 128), (128, 2), (512, 384), (1000, 640)] {
            let (mut quick, mut plain) = (Spectrometer::new(size, hann(length)), Fourier::new(size));
            for _ in 0..3 {
                let frame: Vec<f32> = (0..length).map(|_| random.f32() - 0.4).collect();
                let spectrum = plain.spectrum(frame.iter().zip(hann(length)).map(|(sample, weight)| sample * weight));
                let powers = *quick.powers::<65>(&frame);
                for (found, bin) in powers.iter().zip(spectrum) {
                    assert!((found.sqrt() - bin.norm()).abs() < 1e-4, "{found} is not {}", bin.norm_sqr());
                }
                let expected = plain.samples(powers[..64].iter().map(Complex::from));
                for (found, expected) in quick.correlation::<65>(&powers[..64]).iter().zip(expected) {
                    assert!((found / size as f32 - expected).abs() < 1e-4, "{found} is not {size} × {expected}");
                }
            }
        }
    }
}
