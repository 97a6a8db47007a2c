//! What a filter cannot remove: a loudspeaker's distortion, a codec's noise, a path that moves, the end of a long
//! reverberation. It follows the played audio in power though not in waveform, so it is masked instead.

use std::ops::Range;

use audio::quantile;

use crate::activity::frames::{BANDS, Bands, widened};

/// The fall in power per frame of a room that rings for a second.
pub(super) const DECAY: f32 = 0.87;
/// Frames by which the echo may come earlier or later than its delay says.
pub(super) const DELAY_TOLERANCE: usize = 2;
/// The residue at its worst, over its usual power.
const MARGIN: f32 = 10.0;
/// No filter is trusted to leave less than this share of the echo.
const LEAST_LEAK: f32 = 0.001;

/// The shape that an echo of the played audio could have, band by band.
#[derive(Default)]
pub(crate) struct Envelope {
    pub power: Bands,
}

impl Envelope {
    /// Steps on by one frame, in which any of `arriving` may be heard.
    pub(crate) fn advance<'a>(&mut self, arriving: impl IntoIterator<Item = &'a Bands>) {
        self.power = self.power.map(|power| (power * DECAY).max(1e-20));
        for frame in arriving {
            self.power.iter_mut().zip(frame).for_each(|(power, arriving)| *power = power.max(*arriving));
        }
    }
}

/// Writes into `residue`, over `frames`, the most that can be left in `heard` of an echo `lag` frames behind `played`.
/// `gain` is that echo's power before cancelling.
pub(crate) fn estimate(
    played: &[Bands],
    heard: &[Bands],
    frames: Range<usize>,
    lag: isize,
    gain: f32,
    residue: &mut [Bands],
) {
    let source = |frame: usize| frame.saturating_add_signed(-lag);
    let mut envelope = Envelope::default();
    let mut advance = |frame: usize| {
        envelope.advance(&played[widened(&(source(frame)..source(frame) + 1), DELAY_TOLERANCE, played.len())]);
        envelope.power
    };
    let envelopes: Vec<Bands> = frames.clone().map(&mut advance).collect();
    let leak_in = |band: usize| {
        let noise = quantile(heard[frames.clone()].iter().map(|frame| frame[band]), 0.2)?;
        let strong = quantile(envelopes.iter().map(|envelope| envelope[band]), 0.95)? / 10.0;
        let ratios = frames.clone().zip(&envelopes).filter_map(|(frame, envelope)| {
            let arriving = played.get(source(frame))?[band];
            (arriving >= strong.max(envelope[band] / 2.0))
                .then(|| (heard[frame][band] - noise).max(0.0) / envelope[band])
        });
        // A low quantile, since the far side may speak through much of the echo.
        quantile(ratios, 0.3)
    };
    let leak: Bands =
        std::array::from_fn(|band| (MARGIN * leak_in(band).unwrap_or(0.0)).clamp(gain * LEAST_LEAK, gain * 10.0));
    for (residue, envelope) in residue[frames].iter_mut().zip(&envelopes) {
        for band in 0..BANDS {
            residue[band] = residue[band].max(leak[band] * envelope[band]);
        }
    }
}
