//! Fourier transforms of real signals, and the window that goes with them.

use std::f32::consts::PI;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

pub type Complex = num_complex::Complex<f32>;

/// Planning a long transform costs more than running it, and the planner remembers its plans.
static PLANNER: LazyLock<Mutex<RealFftPlanner<f32>>> = LazyLock::new(Mutex::default);

/// Transforms of one even size. `samples(spectrum(x))` is `x`.
pub struct Fourier {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    input: Vec<f32>,
    scratch: Vec<Complex>,
}

impl Fourier {
    pub fn new(size: usize) -> Self {
        let mut planner = PLANNER.lock().unwrap_or_else(PoisonError::into_inner);
        let (forward, inverse) = (planner.plan_fft_forward(size), planner.plan_fft_inverse(size));
        drop(planner);
        let scratch = vec![Complex::ZERO; forward.get_scratch_len().max(inverse.get_scratch_len())];
        Self { forward, inverse, input: Vec::with_capacity(size), scratch }
    }

    /// The `size / 2 + 1` bins of the samples, which are cut or padded with zeros to the size.
    pub fn spectrum(&mut self, samples: impl IntoIterator<Item = f32>) -> Vec<Complex> {
        self.input.clear();
        self.input.extend(samples);
        self.input.resize(self.forward.len(), 0.0);
        let mut spectrum = self.forward.make_output_vec();
        self.forward.process_with_scratch(&mut self.input, &mut spectrum, &mut self.scratch).expect("the sizes match");
        spectrum
    }

    /// The signal with these bins; missing high bins count as zero.
    pub fn samples(&mut self, bins: impl IntoIterator<Item = Complex>) -> Vec<f32> {
        let size = self.inverse.len();
        let scale = 1.0 / size as f32;
        let mut spectrum = Vec::with_capacity(size / 2 + 1);
        spectrum.extend(bins.into_iter().map(|bin| bin * scale));
        spectrum.resize(size / 2 + 1, Complex::ZERO);
        (spectrum[0].im, spectrum[size / 2].im) = (0.0, 0.0);
        let mut samples = self.inverse.make_output_vec();
        self.inverse.process_with_scratch(&mut spectrum, &mut samples, &mut self.scratch).expect("the sizes match");
        samples
    }
}

/// A Hann window, symmetric about its middle and nowhere zero.
pub fn hann(length: usize) -> Vec<f32> {
    (0..length).map(|n| (PI * (n as f32 + 0.5) / length as f32).sin().powi(2)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_survive_the_round_trip_padded_with_zeros() {
        let mut random = fastrand::Rng::with_seed(4);
        for size in [2, 64, 1000, 4096] {
            let samples: Vec<f32> = (0..random.usize(..=size)).map(|_| random.f32() - 0.5).collect();
            let mut fourier = Fourier::new(size);
            let spectrum = fourier.spectrum(samples.iter().copied());
            for (n, sample) in fourier.samples(spectrum).into_iter().enumerate() {
                assert!((sample - samples.get(n).unwrap_or(&0.0)).abs() < 1e-5);
            }
        }
    }
}
