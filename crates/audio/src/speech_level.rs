//! Levels of speech and of frequency bands, relative to full scale.

use std::ops::Range;

use crate::{Clip, Decibels, Fourier, Millis, Rate, mean_power};

/// The mean power of the part of the samples that lies in a band.
pub fn band_power(samples: &[f32], rate: Rate, band_hz: &Range<f32>) -> f32 {
    let size = samples.len().next_multiple_of(2).max(2);
    let spectrum = Fourier::new(size).spectrum(samples.iter().copied());
    let bin = |hertz: f32| ((hertz * size as f32 / rate.0 as f32).round() as usize).min(spectrum.len());
    let energy: f32 = spectrum[bin(band_hz.start)..bin(band_hz.end)].iter().map(|bin| bin.norm_sqr()).sum();
    2.0 * energy / (size as f32).powi(2)
}

pub fn peak(samples: &[f32]) -> Decibels {
    Decibels::of_power(samples.iter().fold(0.0, |most, sample| (sample * sample).max(most)))
}

/// The level while the speech is active: pauses do not lower it, and gaps between words do.
pub fn active_level(clip: &Clip) -> Decibels {
    ActiveSpeech::of(clip).level
}

/// When speech is active, after ITU-T P.56, to the millisecond.
pub(crate) struct ActiveSpeech {
    pub level: Decibels,
    /// In samples.
    step: usize,
    is_active: Vec<bool>,
}

impl ActiveSpeech {
    pub(crate) fn of(clip: &Clip) -> Self {
        const SMOOTHING: Millis = Millis(30.0);
        const HANGOVER: Millis = Millis(200.0);
        const MARGIN: Decibels = Decibels(-15.9);
        let step = clip.rate.samples_in(Millis(1.0)).max(1);
        let (keep, hangover) =
            ((-clip.rate.time_of(step).0 / SMOOTHING.0).exp() as f32, clip.rate.samples_in(HANGOVER));
        let (mut first, mut second) = (0.0, 0.0);
        let smooth = |samples: &[f32]| {
            first = keep * first + (1.0 - keep) * samples.iter().map(|sample| sample.abs()).sum::<f32>() / step as f32;
            second = keep * second + (1.0 - keep) * first;
            second
        };
        let envelope: Vec<f32> = clip.samples.chunks(step).map(smooth).collect();
        let energy: f32 = clip.samples.chunks(step).map(mean_power).sum();
        // Each round raises the level, until the threshold that follows from it leaves the same steps active.
        let (mut is_active, mut count) = (vec![true; envelope.len()], envelope.len().max(1));
        loop {
            let (threshold, mut quiet) = ((energy / count as f32).sqrt() * MARGIN.amplitude(), hangover);
            let holds = |&level: &f32| {
                quiet = if level > threshold { 0 } else { quiet + step };
                quiet <= hangover
            };
            let fewer: Vec<bool> = envelope.iter().map(holds).collect();
            match fewer.iter().filter(|&&active| active).count() {
                left if (1..count).contains(&left) => (is_active, count) = (fewer, left),
                _ => return Self { level: Decibels::of_power(energy / count as f32), step, is_active },
            }
        }
    }

    /// The level of another sound, at the clip's rate, while the speech is active.
    pub(crate) fn level_of(&self, samples: &[f32]) -> Decibels {
        let active = samples.chunks(self.step).zip(&self.is_active).filter(|(_, active)| **active);
        let (energy, count) = active.fold((0.0, 0), |(sum, count), (step, _)| (sum + mean_power(step), count + 1));
        Decibels::of_power(energy / count.max(1) as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(hertz: f32, seconds: usize) -> Vec<f32> {
        (0..seconds * 16_000).map(|n| 0.1 * (std::f32::consts::TAU * hertz * n as f32 / 16_000.0).sin()).collect()
    }

    #[test]
    fn a_band_holds_only_its_own_tones() {
        let level = |band| Decibels::of_power(band_power(&tone(1000.0, 1), Rate::ANALYSIS, &band)).0;
        assert!((level(700.0..1400.0) + 23.0).abs() < 0.1);
        assert!(level(1400.0..99_000.0) < -80.0);
        assert_eq!(band_power(&[], Rate::ANALYSIS, &(0.0..100.0)), 0.0);
    }

    #[test]
    fn silence_around_speech_does_not_lower_its_level() {
        let padded = [vec![0.0; 48_000], tone(300.0, 4), vec![0.0001; 160_000]].concat();
        assert!((active_level(&Clip::new(Rate::ANALYSIS, padded)).0 + 23.3).abs() < 0.1);
        for samples in [vec![], vec![0.0; 1000]] {
            assert_eq!(active_level(&Clip::new(Rate::ANALYSIS, samples)), Decibels::SILENCE);
        }
    }
}
