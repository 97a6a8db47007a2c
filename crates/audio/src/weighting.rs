//! The frequency weightings of a sound level meter, as IEC 61672-1 defines them.

use serde::{Deserialize, Serialize};

use crate::{Fourier, Rate};

/// The standard's four poles.
const POLES_HZ: [f32; 4] = [20.6, 107.7, 737.9, 12_194.0];
const FRAME: usize = 8192;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, derive_more::Display)]
pub enum Weighting {
    #[serde(alias = "a")]
    A,
    #[default]
    #[serde(alias = "c")]
    C,
}

impl Weighting {
    /// The sum of the squared samples, after the weighting.
    pub fn energy(self, samples: &[f32], rate: Rate) -> f64 {
        let gain = |bin: usize| self.power_gain(bin as f32 * rate.0 as f32 / FRAME as f32) / self.power_gain(1000.0);
        let (gains, mut fourier): (Vec<f32>, _) = ((0..=FRAME / 2).map(gain).collect(), Fourier::new(FRAME));
        let of_frame = |frame: &[f32]| {
            let spectrum = fourier.spectrum(frame.iter().copied());
            f64::from(spectrum.iter().zip(&gains).map(|(bin, gain)| bin.norm_sqr() * gain).sum::<f32>())
        };
        samples.chunks(FRAME).map(of_frame).sum::<f64>() * 2.0 / FRAME as f64
    }

    fn power_gain(self, hertz: f32) -> f32 {
        let [first, second, third, top] = POLES_HZ.map(|pole| hertz.powi(2) / (hertz.powi(2) + pole.powi(2)));
        (first * (1.0 - top)).powi(2) * if self == Self::A { second * third } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tones_are_weighted_as_the_standards_table_has_it() {
        for (hertz, a, c) in [(125.9, -16.1, -0.2), (501.2, -3.2, 0.0), (1000.0, 0.0, 0.0), (3981.0, 1.0, -0.8)] {
            for rate in [16_000, 48_000] {
                let phase = |n| std::f64::consts::TAU * hertz * f64::from(n) / f64::from(rate);
                let tone: Vec<f32> = (0..rate).map(|n| phase(n).sin() as f32).collect();
                for (weighting, wanted) in [(Weighting::A, a), (Weighting::C, c)] {
                    let found = 10.0 * (2.0 * weighting.energy(&tone, Rate(rate)) / f64::from(rate)).log10();
                    assert!((found - wanted).abs() < 0.3, "{weighting} at {hertz} Hz and {rate}: {found}");
                }
            }
        }
    }
}
