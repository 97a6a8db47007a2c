//! Levels and gains.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize, Serializer};

/// A gain, or a level relative to full scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Deserialize, derive_more::Add, derive_more::Sub)]
pub struct Decibels(pub f32);

impl Decibels {
    /// Stands for digital silence, so that levels stay finite.
    pub const SILENCE: Self = Self(-150.0);

    pub fn of_power(power: f32) -> Self {
        Self((10.0 * power.log10()).max(Self::SILENCE.0))
    }

    pub fn amplitude(self) -> f32 {
        10f32.powf(self.0 / 20.0)
    }
}

impl Serialize for Decibels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64((f64::from(self.0) * 100.0).round() / 100.0)
    }
}

impl Display for Decibels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        formatter.pad(&format!("{:.1} dB", (self.0 * 10.0).round() / 10.0 + 0.0))
    }
}

/// The mean square; zero for no samples.
#[inline]
pub fn mean_power(samples: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    let (blocks, rest) = samples.as_chunks::<8>();
    let mut sums = [0f32; 8];
    for block in blocks {
        for (sum, sample) in sums.iter_mut().zip(block) {
            *sum += sample * sample;
        }
    }
    (sums.iter().sum::<f32>() + rest.iter().map(|sample| sample * sample).sum::<f32>()) / samples.len().max(1) as f32
}
