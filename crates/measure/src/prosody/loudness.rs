//! Loudness by ITU-R BS.1770, of the track as one channel.

use audio::{Decibels, Millis, Rate, Span, Track};
use base::{Error, Result};
use ebur128::{EbuR128, Mode};

/// The standard gates blocks of this length; a shorter span is measured as one block.
const BLOCK: Millis = Millis(400.0);
/// The standard's absolute gate.
const SILENT_LUFS: f64 = -70.0;

/// `None` for silence.
pub(crate) fn integrated(track: &Track, span: Span) -> Result<Option<Decibels>> {
    let failed = |cause| Error::rig(format!("cannot measure loudness: {cause}"));
    let mut meter = EbuR128::new(1, Rate::ANALYSIS.0, Mode::I).map_err(failed)?;
    track.read_span(span, |samples| meter.add_frames_f32(samples).map_err(failed))?;
    let lufs = if span.duration() < BLOCK {
        meter.loudness_window((span.duration().0 as u32).max(1))
    } else {
        meter.loudness_global()
    };
    Ok(Some(lufs.map_err(failed)?).filter(|&lufs| lufs > SILENT_LUFS).map(|lufs| Decibels(lufs as f32)))
}
