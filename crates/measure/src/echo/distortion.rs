//! What a loudspeaker adds to a shouting caller. No filter removes it, it spills into bands that the caller left empty,
//! and it grows faster than the voice does.

use std::ops::Range;

use audio::quantile;

use super::residue::{DECAY, DELAY_TOLERANCE};
use crate::activity::frames::{BANDS, Bands, TICKS_PER_FRAME, widened};

/// Distortion is measured in the frames that strain the loudspeaker more than this share of all do.
const STRONG: f32 = 0.98;
/// A little under the median, since the far side may speak through much of the shouting.
const TYPICAL: f32 = 0.4;
/// How much more than the typical shout one may spill, as a ratio of powers.
const MARGIN: f32 = 10.0;
/// What lasts through half of this many frames on each side is the far side or noise: a peak of shouting is shorter.
const AROUND: usize = 40;

/// Raises `residue` by the most that distortion can add to `heard`. `played` is the power of each millisecond, and each
/// of `arrivals` the frames in which a stretch of it is heard, with their lag. There is one loudspeaker, so the whole
/// call tells how much it distorts.
pub(crate) fn add(played: &[f32], heard: &[Bands], arrivals: &[(Range<usize>, isize)], residue: &mut [Bands]) {
    let strains: Vec<f32> =
        played.chunks(TICKS_PER_FRAME).map(|ticks| ticks.iter().map(|power| power * power).sum()).collect();
    let (mut arriving, mut envelope) = (vec![0.0; heard.len()], vec![0.0; heard.len()]);
    for (frames, lag) in arrivals {
        let mut held = 0.0;
        for frame in frames.clone() {
            let source = frame.saturating_add_signed(-lag);
            let near = &strains[widened(&(source..source + 1), DELAY_TOLERANCE, strains.len())];
            held = near.iter().copied().fold(held * DECAY, f32::max);
            arriving[frame] = strains.get(source).copied().unwrap_or(0.0);
            envelope[frame] = held.max(envelope[frame]);
        }
    }
    let frames = || arrivals.iter().flat_map(|(frames, _)| frames.clone());
    let Some(strong) = quantile(frames().map(|frame| arriving[frame]), STRONG).filter(|&strong| strong > 0.0) else {
        return;
    };
    let strained: Vec<usize> = frames().filter(|&frame| arriving[frame] >= strong.max(envelope[frame] / 2.0)).collect();
    for band in 0..BANDS {
        let noise = quantile(frames().map(|frame| heard[frame][band]), 0.2).unwrap_or(0.0);
        let spilt = |&frame: &usize| {
            let around = &heard[widened(&(frame..frame + 1), AROUND, heard.len())];
            let lasting = quantile(around.iter().map(|bands| bands[band]), 0.5).unwrap_or(0.0);
            (heard[frame][band] - lasting.max(2.0 * noise)).max(0.0) / envelope[frame]
        };
        let spill = MARGIN * quantile(strained.iter().map(spilt), TYPICAL).unwrap_or(0.0);
        for (residue, strain) in residue.iter_mut().zip(&envelope) {
            residue[band] = residue[band].max(spill * strain);
        }
    }
}
