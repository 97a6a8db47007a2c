//! The shape of the level over time.

use audio::Decibels;

use super::{Frame, mean};

const CONTOUR_POINTS: usize = 10;
/// The level falls and rises by at least this many decibels between two syllables.
const SYLLABLE_DIP: f32 = 2.0;

/// Empty if there are fewer frames than points.
pub(crate) fn contour(sounding: &[&Frame]) -> Vec<Decibels> {
    let level =
        |frames: &[&Frame]| mean(frames.iter().map(|frame| frame.level.amplitude().powi(2))).map(Decibels::of_power);
    let edge = |point: usize| point * sounding.len() / CONTOUR_POINTS;
    let whole = level(sounding);
    let relative = |point| Some(Decibels(level(&sounding[edge(point)..edge(point + 1)])?.0 - whole?.0));
    (0..CONTOUR_POINTS).map(relative).collect::<Option<_>>().unwrap_or_default()
}

/// The frames of the voiced peaks of the level in the band of the vowels, where nasals and glides make dips too.
pub(crate) fn syllables(frames: &[Frame]) -> Vec<usize> {
    let vowel_level = |frame: &Frame| frame.level.0 - 10.0 * (1.0 + 10f32.powf(-frame.effort.0 / 10.0)).log10();
    let (mut peaks, mut valley) = (Vec::new(), f32::MIN);
    let mut peak: Option<(f32, usize)> = None;
    for (at, [before, frame, after]) in (1..).zip(frames.array_windows()) {
        let level = (vowel_level(before) + 2.0 * vowel_level(frame) + vowel_level(after)) / 4.0;
        match peak {
            Some((top, at)) if level < top - SYLLABLE_DIP => {
                peaks.push(at);
                (peak, valley) = (None, level);
            }
            Some((top, _)) if level <= top => {}
            None if level < valley + SYLLABLE_DIP => valley = valley.min(level),
            _ => peak = Some((level, at)),
        }
    }
    peaks.into_iter().chain(peak.map(|(_, at)| at)).filter(|&at| frames[at].pitch.is_some()).collect()
}
