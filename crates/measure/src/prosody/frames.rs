//! The few numbers that are kept for every 10 ms.

use std::f32::consts::PI;
use std::ops::Range;

use audio::pitch::{Contour, HOP};
use audio::simd::sum;
use audio::{Decibels, Hertz, Rate, Span, Spectrometer, Track, pitch, quantile};
use base::Result;

use super::SAMPLES_PER_READ;

/// 32 ms, so that single pulses of a low voice do not show in the level.
const WINDOW: usize = 512;
/// An unvoiced frame is a pause when it is this many decibels below the loud frames of its stretch of speech,
const SPEECH_RANGE: f32 = 32.0;
/// or fewer than this many above the background,
const ABOVE_BACKGROUND: f32 = 6.0;
/// unless it is this near to the loud frames: a track without pauses shows no background.
const SURELY_SPEECH: f32 = 18.0;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame {
    /// Without rumble below 60 Hz.
    pub level: Decibels,
    /// Speech, and not a pause or a closure within it.
    pub sounding: bool,
    /// `None` outside speech too.
    pub pitch: Option<Hertz>,
    /// 500 to 3,400 Hz, relative to what lies below.
    pub(crate) effort: Decibels,
    /// 500 to 3,400 Hz, where vowels are loud on every kind of line.
    pub(crate) vowel: Decibels,
    /// 2 to 3.4 kHz: the top of a phone line's band.
    pub presence: Decibels,
    /// 4.4 to 7 kHz, which a phone line does not carry.
    pub(crate) treble: Decibels,
}

pub(crate) fn background(frames: &[Frame]) -> Decibels {
    Decibels(quantile(frames.iter().map(|frame| frame.level.0), 0.1).unwrap_or_default())
}

/// `speech` is timed from the first frame.
pub(crate) fn mark_speech(frames: &mut [Frame], contour: &Contour, speech: impl Iterator<Item = Span>) {
    let background = background(frames).0;
    for span in speech {
        let range = pitch::frames_in(span, frames.len());
        let Some(loud) = quantile(frames[range.clone()].iter().map(|frame| frame.level.0), 0.95) else { continue };
        let quietest = (background + ABOVE_BACKGROUND).clamp(loud - SPEECH_RANGE, loud - SURELY_SPEECH);
        for (frame, pitch) in frames[range.clone()].iter_mut().zip(&contour[range]) {
            frame.pitch = *pitch;
            frame.sounding = pitch.is_some() || frame.level.0 > quietest.max(Decibels::SILENCE.0);
        }
    }
}

/// Frames that are not yet marked as speech.
pub(crate) fn spectra(track: &Track, range: Range<usize>) -> Result<Vec<Frame>> {
    let taper: Vec<f32> = (0..WINDOW).map(|n| (PI * n as f32 / WINDOW as f32).sin().powi(2)).collect();
    let scale = 2.0 / (WINDOW as f32 * taper.iter().map(|weight| weight * weight).sum::<f32>());
    let mut spectrometer = Spectrometer::new(WINDOW, taper);
    let bin = |hertz: usize| (hertz * WINDOW).div_ceil(Rate::ANALYSIS.0 as usize);

    let count = range.len().div_ceil(HOP);
    let mut frames = Vec::with_capacity(count);
    for first in range.step_by(SAMPLES_PER_READ) {
        let wanted = (count - frames.len()).min(SAMPLES_PER_READ / HOP);
        let mut samples = vec![0.0; (WINDOW / 2).saturating_sub(first)];
        samples.extend(track.samples(first.saturating_sub(WINDOW / 2)..first + wanted * HOP + WINDOW / 2)?);
        for window in samples.windows(WINDOW).step_by(HOP).take(wanted) {
            let powers: &[f32; WINDOW / 2] = spectrometer.powers(window);
            let band = |from: usize, to: usize| Decibels::of_power(scale * sum(&powers[bin(from)..bin(to)]));
            let vowel = band(500, 3400);
            frames.push(Frame {
                level: band(60, 8000),
                sounding: false,
                pitch: None,
                effort: Decibels(vowel.0 - band(60, 500).0),
                vowel,
                presence: band(2000, 3400),
                treble: band(4400, 7000),
            });
        }
    }
    Ok(frames)
}
