//! Levels of speech and of frequency bands, relative to full scale.

use std::ops::Range;

use crate::audio::{Clip, Decibels, Fourier, mean_power};
use crate::time::{Millis, Rate};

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

/// The level while the speech is active, after ITU-T P.56: pauses do not lower it, and gaps between words do.
pub fn active_level(clip: &Clip) -> Decibels {
    const FRAME: Millis = Millis(20.0);
    const HANGOVER_FRAMES: usize = 10;
    const MARGIN: Decibels = Decibels(-15.9);
    let powers: Vec<f32> = clip.samples.chunks(clip.rate.samples_in(FRAME).max(1)).map(mean_power).collect();
    let energy: f32 = powers.iter().sum();
    // Each round raises the level, until the threshold that follows from it leaves the same frames active.
    let mut active = powers.len().max(1);
    loop {
        let threshold = energy / active as f32 * MARGIN.amplitude().powi(2);
        let is_active =
            |frame: &usize| powers[frame.saturating_sub(HANGOVER_FRAMES)..=*frame].iter().any(|&it| it > threshold);
        match (0..powers.len()).filter(is_active).count() {
            fewer if (1..active).contains(&fewer) => active = fewer,
            _ => return Decibels::of_power(energy / active as f32),
        }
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
        assert!((active_level(&Clip::new(Rate::ANALYSIS, padded)).0 + 23.2).abs() < 0.1);
        for samples in [vec![], vec![0.0; 1000]] {
            assert_eq!(active_level(&Clip::new(Rate::ANALYSIS, samples)), Decibels::SILENCE);
        }
    }
}
