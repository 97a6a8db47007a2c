//! Finds and cancels the echo of one track on another.
//!
//! The call is cut into stretches with about ten seconds of played sound each. Every stretch gets its own delay,
//! drift and filter, so clocks may wander and the path may change. Ranges are in samples.

pub mod delay;
mod distortion;
mod filter;
mod lasting;
pub(crate) mod residue;
mod ring;

use std::ops::Range;

use audio::{Decibels, Millis, Rate, Span, Track, TrackWriter, mean_power, quantile};
use base::Result;
use delay::{Correlator, Delay, Probe};
use filter::{BLOCK, Fit, LEAD, TAPS};
use format::evidence::Echo;

use crate::activity::frames::{BANDS, Bands, FRAME_SAMPLES, Frames, joined, padded, split};

const PROBE: usize = 12_288;
/// Lags from -64 ms, for tracks that were aligned a little wrongly, to 1.2 s.
const EARLIEST: usize = 1024;
const CORRELATION: usize = 32_768;
const PROBES_PER_STRETCH: usize = 14;
const LONGEST_STRETCH: usize = 45 * 16_000;

/// A track with an echo taken out.
pub struct Cancelled {
    pub echo: Echo,
    pub track: Track,
    pub frames: Frames,
    /// Frame by frame, the most that is left of the echo.
    pub(crate) residue: Vec<Bands>,
    /// The stretches of played sound whose echo was not found.
    pub missed: Vec<Span>,
}

/// A track whose echo is sought, with the spans in which it sounds.
pub struct Source<'a> {
    pub track: &'a Track,
    pub frames: &'a Frames,
    pub sounds: &'a [Span],
}

/// How hard the filter is fitted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Enough to time speech under the echo.
    Quick,
    /// Takes about twice as long, and uncovers a voice's faintest sounds.
    Thorough,
}

/// The echo of one stretch.
struct Path {
    heard: Range<usize>,
    lag: f64,
    gain: f32,
    reverberation: Option<Millis>,
}

/// `heard` without the echo of `played`, or `None` if it holds none.
pub fn cancel(played: &Source, heard: &Track, effort: Effort) -> Result<Option<Cancelled>> {
    let sounds = joined(played.sounds.iter().map(|&span| Rate::ANALYSIS.range_of(span)), PROBE / 4);
    let pieces: Vec<Range<usize>> = sounds.iter().flat_map(|sound| split(sound, PROBE)).collect();
    let stretches = stretches(&pieces);
    let delays = delays(played, heard, &stretches)?;
    if delays.iter().all(Option::is_none) {
        return Ok(None);
    }
    let mut writer = TrackWriter::new(Rate::ANALYSIS);
    let mut written = 0;
    let mut paths = Vec::new();
    for (index, (stretch, delay)) in stretches.iter().zip(&delays).enumerate() {
        let Some(delay) = delay else { continue };
        let arrival = |sample: usize| (sample as f64 + delay.lag - LEAD as f64) as usize;
        let limit =
            stretches.get(index + 1).map_or(usize::MAX, |next| arrival(next[0].start)).min(heard.sample_count());
        // Sound begins softly a little before its span, and rings on for the length of the filter.
        let echoes = stretch.iter().map(|piece| {
            arrival(piece.start.saturating_sub(LEAD)).max(written)..(arrival(piece.end) + TAPS + LEAD).min(limit)
        });
        let echoes = joined(echoes.filter(|echo| !echo.is_empty()), 0);
        let blocks: Vec<Range<usize>> = echoes.iter().flat_map(|echo| split(echo, BLOCK)).collect();
        let Some(start) = blocks.first().map(|block| block.start) else { continue };
        let mut fit = Fit::new(played.track, heard, delay, &blocks)?;
        if effort == Effort::Thorough {
            fit.polish(played.track, heard, *delay)?;
        }
        for block in &fit.blocks {
            copy(heard, written..block.start, &mut writer)?;
            writer.push(&block.residual)?;
            written = block.start + block.residual.len();
        }
        let (gain, reverberation) = (fit.gain(), fit.reverberation());
        paths.push(Path { heard: start..written, lag: delay.lag, gain, reverberation });
    }
    copy(heard, written..heard.sample_count(), &mut writer)?;
    // So faint an echo is a chance match, or too faint to be taken for speech.
    let Some(echo) = typical(&paths).filter(|echo| echo.level > Decibels(-60.0)) else { return Ok(None) };
    let track = writer.finish()?;
    let frames = Frames::measure(&track)?;
    let mut residue = vec![[0.0; BANDS]; frames.bands.len()];
    let mut arrivals = Vec::new();
    for path in paths {
        let within = path.heard.start / FRAME_SAMPLES..((path.heard.end + TAPS) / FRAME_SAMPLES).min(residue.len());
        let lag = (path.lag / FRAME_SAMPLES as f64).round() as isize;
        residue::estimate(&played.frames.bands, &frames.bands, within.clone(), lag, path.gain, &mut residue);
        arrivals.push((within, lag));
    }
    if effort == Effort::Thorough {
        distortion::add(&played.frames.ticks, &frames.bands, &arrivals, &mut residue);
    }
    let missed = (stretches.iter().zip(&delays).filter(|(_, delay)| delay.is_none()))
        .map(|(stretch, _)| Rate::ANALYSIS.span_of(stretch[0].start..stretch[stretch.len() - 1].end))
        .collect();
    Ok(Some(Cancelled { echo, track, frames, residue, missed }))
}

/// Groups the pieces, parting them between sounds where it can.
fn stretches(pieces: &[Range<usize>]) -> Vec<&[Range<usize>]> {
    let mut stretches = Vec::new();
    let mut first = 0;
    for next in 1..pieces.len() {
        let (taken, left) = (next - first, pieces.len() - next);
        let is_full = taken >= PROBES_PER_STRETCH * if pieces[next].start > pieces[next - 1].end { 1 } else { 2 };
        if (is_full && left >= PROBES_PER_STRETCH / 2) || pieces[next].end - pieces[first].start > LONGEST_STRETCH {
            stretches.push(&pieces[first..next]);
            first = next;
        }
    }
    stretches.extend((first < pieces.len()).then(|| &pieces[first..]));
    stretches
}

fn delays(played: &Source, heard: &Track, stretches: &[&[Range<usize>]]) -> Result<Vec<Option<Delay>>> {
    let mut correlator = Correlator::new(CORRELATION);
    let loud = quantile(played.frames.bands.iter().map(|frame| frame.iter().sum()), 0.99).unwrap_or(0.0);
    let (mut delays, mut proven_lags) = (Vec::new(), Vec::new());
    for stretch in stretches {
        let mut probes = Vec::new();
        for piece in stretch.iter().filter(|piece| piece.len() >= PROBE / 6) {
            let part = played.track.samples(piece.clone())?;
            let whole = padded(heard, piece.start as isize - EARLIEST as isize, part.len() + CORRELATION - PROBE)?;
            // Faint sound that is far louder on the other track came from there: cancelling it would erase the original.
            let (own, other) = (mean_power(&part), mean_power(&whole[EARLIEST..][..part.len()]));
            if own > loud / 100.0 || own > other / 10.0 {
                let correlation = correlator.correlate(&part, &whole);
                probes.push(Probe { at: piece.start.midpoint(piece.end), correlation });
            }
        }
        let delay = Delay::find(&probes).map(|delay| Delay { lag: delay.lag - EARLIEST as f64, ..delay });
        if let Some(delay) = delay
            && lasting::holds(played.track, heard, stretch, &delay)?
        {
            proven_lags.push(delay.lag);
        }
        delays.push(delay);
    }
    // A stretch of one word may prove nothing by itself.
    let is_proven = |delay: &Delay| proven_lags.iter().any(|lag| (lag - delay.lag).abs() < LEAD as f64);
    Ok(delays.into_iter().map(|delay| delay.filter(is_proven)).collect())
}

fn copy(from: &Track, range: Range<usize>, to: &mut TrackWriter) -> Result<()> {
    split(&range, 1 << 16).try_for_each(|part| to.push(&from.samples(part)?))
}

fn typical(paths: &[Path]) -> Option<Echo> {
    let lag = quantile(paths.iter().map(|path| path.lag as f32), 0.5)?;
    let gain = quantile(paths.iter().map(|path| path.gain), 0.5)?;
    // A dry stretch counts as zero, so there is a reverberation time only if most stretches have one.
    let rings = quantile(paths.iter().map(|path| path.reverberation.unwrap_or_default().0 as f32), 0.5)?;
    let reverberation = (rings > 0.0).then_some(Millis(rings.into()));
    Some(Echo { delay: Rate::ANALYSIS.time_of(1) * f64::from(lag), level: Decibels::of_power(gain), reverberation })
}
