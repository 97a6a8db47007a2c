//! A track's power over time: in sixteen bands every 10 ms (a frame), and in total every millisecond (a tick).

use std::ops::Range;

use audio::simd::sum;
use audio::{Millis, Span, Spectrometer, Track, hann, mean_power};
use base::Result;
use smart_default::SmartDefault;

pub(crate) const FRAME_SAMPLES: usize = 160;
pub(crate) const TICKS_PER_FRAME: usize = 10;
pub(crate) const TICK_SAMPLES: usize = FRAME_SAMPLES / TICKS_PER_FRAME;
/// In ticks: speech is defined by its level over this long.
pub(crate) const MOMENT: usize = 5;

pub(crate) const BANDS: usize = 16;
/// In bins of 31.25 Hz. Hum and rumble lie below the first.
pub(crate) const BAND_EDGES: [usize; BANDS + 1] =
    [3, 6, 10, 14, 19, 25, 32, 40, 50, 62, 77, 96, 120, 150, 185, 220, 256];
/// Mean square per band, with full scale at 1.
pub(crate) type Bands = [f32; BANDS];
/// Below 16-bit rounding noise in any band. It keeps ratios finite in digital silence.
pub(crate) const LEAST_POWER: f32 = 1e-11;

#[derive(SmartDefault)]
pub(crate) struct BandMeter {
    #[default(Spectrometer::new(BandMeter::SIZE, hann(BandMeter::WINDOW)))]
    spectrometer: Spectrometer,
}

impl BandMeter {
    /// Samples per measurement: 24 ms.
    pub(crate) const WINDOW: usize = 384;
    const SIZE: usize = 512;

    pub(crate) fn measure(&mut self, samples: &[f32]) -> Bands {
        // Parseval's theorem for half a spectrum; a Hann window's mean square is 3/8.
        const SCALE: f32 = 2.0 / (BandMeter::SIZE as f32 * BandMeter::WINDOW as f32 * 0.375);
        // A caller's track is mostly digital silence.
        if samples.iter().all(|&sample| sample == 0.0) {
            return [LEAST_POWER; BANDS];
        }
        let powers: &[f32; BAND_EDGES[BANDS]] = self.spectrometer.powers(samples);
        let mut bands = [0.0; BANDS];
        for (power, [low, high]) in bands.iter_mut().zip(BAND_EDGES.array_windows()) {
            *power = (sum(&powers[*low..*high]) * SCALE).max(LEAST_POWER);
        }
        bands
    }
}

pub struct Frames {
    pub bands: Vec<Bands>,
    pub(crate) ticks: Vec<f32>,
}

impl Frames {
    pub fn measure(track: &Track) -> Result<Self> {
        const FRAMES_PER_READ: usize = 400;
        const MARGIN: usize = (BandMeter::WINDOW - FRAME_SAMPLES) / 2;
        let count = track.sample_count().div_ceil(FRAME_SAMPLES);
        let mut frames = Self { bands: Vec::with_capacity(count), ticks: Vec::with_capacity(count * TICKS_PER_FRAME) };
        let mut meter = BandMeter::default();
        for first in (0..count).step_by(FRAMES_PER_READ) {
            let length = FRAMES_PER_READ.min(count - first) * FRAME_SAMPLES;
            let start = first * FRAME_SAMPLES;
            let mut samples = padded(track, start as isize - MARGIN as isize, length + 2 * MARGIN)?;
            let real = MARGIN.saturating_sub(start)..samples.len().min(track.sample_count() + MARGIN - start);
            remove_offset(&mut samples[real]);
            let windows = samples.windows(BandMeter::WINDOW).step_by(FRAME_SAMPLES);
            frames.bands.extend(windows.map(|window| meter.measure(window)));
            frames.ticks.extend(samples[MARGIN..MARGIN + length].chunks_exact(TICK_SAMPLES).map(mean_power));
        }
        frames.ticks.truncate(track.sample_count() / TICK_SAMPLES);
        Ok(frames)
    }
}

/// `length` samples from `start`, which may lie before the track.
pub(crate) fn padded(track: &Track, start: isize, length: usize) -> Result<Vec<f32>> {
    let missing = start.min(0).unsigned_abs().min(length);
    let first = start.max(0).unsigned_abs();
    let mut samples = track.samples(first..first + length - missing)?;
    samples.splice(..0, std::iter::repeat_n(0.0, missing));
    Ok(samples)
}

/// The offset is read off the quietest frames. Speech has a mean of its own, and taking that out would put a step
/// into the silence beside it.
fn remove_offset(samples: &mut [f32]) {
    let measured = |frame: &[f32]| {
        let mean = sum(frame) / frame.len() as f32;
        (mean_power(frame) - mean * mean, mean)
    };
    let mut frames: Vec<(f32, f32)> = samples.chunks_exact(FRAME_SAMPLES).map(measured).collect();
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    let quietest = &frames[..frames.len().div_ceil(4)];
    let offset = quietest.iter().map(|(_, mean)| mean).sum::<f32>() / quietest.len().max(1) as f32;
    samples.iter_mut().for_each(|sample| *sample -= offset);
}

pub(crate) fn span_of_ticks(ticks: Range<usize>) -> Span {
    Span::new(Millis(ticks.start as f64), Millis(ticks.end as f64))
}

/// The stretches of `within` where `holds`, joined across gaps of at most `bridge`.
pub fn runs(within: Range<usize>, bridge: usize, holds: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    joined(within.filter(|&index| holds(index)).map(|index| index..index + 1), bridge)
}

/// Ordered ranges, joined across gaps of at most `bridge`.
pub fn joined(ranges: impl IntoIterator<Item = Range<usize>>, bridge: usize) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match joined.last_mut() {
            Some(last) if range.start <= last.end + bridge => last.end = last.end.max(range.end),
            _ => joined.push(range),
        }
    }
    joined
}

/// `range` with `margin` more on both sides, kept under `limit`.
pub fn widened(range: &Range<usize>, margin: usize, limit: usize) -> Range<usize> {
    range.start.saturating_sub(margin).min(limit)..(range.end + margin).min(limit)
}

/// The mean of the values within `reach` of `index`.
pub(crate) fn mean_around(values: &[f32], index: usize, reach: usize) -> f32 {
    let near = &values[widened(&(index..index + 1), reach, values.len())];
    near.iter().sum::<f32>() / near.len() as f32
}

/// Equal parts of at most `longest`.
pub fn split(range: &Range<usize>, longest: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let (start, length, count) = (range.start, range.len(), range.len().div_ceil(longest));
    (0..count).map(move |part| start + length * part / count..start + length * (part + 1) / count)
}

#[cfg(test)]
mod tests {
    use audio::{Clip, Rate};

    use super::*;

    #[test]
    fn silence_beside_a_lopsided_sound_stays_silent_on_any_offset() {
        for offset in [0.0, 2.0 / 32768.0, -0.01] {
            let lopsided = |n: usize| if (16_000..32_000).contains(&n) { (n % 100) as f32 / 200.0 } else { 0.0 };
            let clip = Clip::new(Rate::ANALYSIS, (0..96_000).map(|n| lopsided(n) + offset).collect());
            let ticks = Frames::measure(&Track::from_clip(&clip).unwrap()).unwrap().ticks;
            assert!(ticks[..1000].iter().chain(&ticks[2000..]).all(|&power| power < LEAST_POWER), "{offset}");
        }
    }
}
