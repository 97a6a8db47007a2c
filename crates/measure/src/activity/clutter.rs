//! Tells the keys, notes and clatter of an unsteady background from the consonants that they touch.
//!
//! No steady mask covers such a background, but it repeats itself: a frame beside an utterance is clutter if its
//! spectrum is much like that of a frame where nobody speaks.

use std::ops::Range;

use super::edges::REACH;
use super::frames::{BANDS, Bands, TICKS_PER_FRAME, runs, widened};
use super::neural::UNLIKELY;
use super::scene::Scene;

/// Frames on each side in which the background's sounds are sought, and how many of them show that it has any.
const SURROUNDINGS: usize = 1500;
const FEWEST: usize = 20;
/// As shares of the utterance's peak power: a sound too faint to move an edge, and the floor under each band.
const FAINTEST: f32 = 1.6e-4;
const FLOOR: f32 = 3e-5;
/// The distance under which two frames are alike: some 2 dB in each band.
const ALIKE: f32 = 6.0;
/// The less a frame is like speech, the less like the background it need be: by this much for each step of its odds.
const LEEWAY: f32 = 1.5;
/// Being softer than a known sound sets a frame apart less than being louder does.
const SOFTER: f32 = 0.3;

pub(crate) struct Clutter<'a> {
    pub scene: &'a Scene<'a>,
    /// The frames in which nobody speaks.
    pub idle: &'a [usize],
    /// The neural detector's odds for each frame.
    pub(crate) neural: &'a [f32],
}

impl Clutter<'_> {
    /// Its frames before and after the `voiced` ticks of an utterance, whose loudest 5 ms have the power `peak`.
    pub(crate) fn around(&self, voiced: &Range<usize>, peak: f32) -> Vec<Range<usize>> {
        let voiced = voiced.start / TICKS_PER_FRAME..voiced.end.div_ceil(TICKS_PER_FRAME);
        let near = widened(&voiced, REACH / TICKS_PER_FRAME, self.neural.len());
        let before = self.among((near.start..voiced.start).rev(), peak);
        let after = self.among(voiced.end..near.end, peak);
        runs(near, 0, |frame| before.contains(&frame) || after.contains(&frame))
    }

    /// Those of `outwards`, which lead away from the utterance, that are clutter.
    fn among(&self, outwards: impl Iterator<Item = usize>, peak: f32) -> Vec<usize> {
        let (Self { scene, idle, neural }, mut outwards) = (self, outwards.peekable());
        let Some(&edge) = outwards.peek() else { return Vec::new() };
        let sounds =
            |frame: usize| scene.prominence[frame].is_sound() && scene.prominence[frame].excess > FAINTEST * peak;
        let floor = scene.background.at(edge).ceiling.map(|noise| noise + FLOOR * peak);
        let levels = |frame: usize| -> Bands {
            std::array::from_fn(|band| (scene.frames.bands[frame][band] + floor[band]).ln())
        };
        let near = idle[idle.partition_point(|frame| frame + SURROUNDINGS < edge)..].iter().copied();
        let near = near.take_while(|&frame| frame < edge + SURROUNDINGS);
        let known: Vec<Bands> = near.filter(|&frame| sounds(frame)).map(levels).collect();
        if known.len() < FEWEST {
            return Vec::new();
        }
        let is_clutter = |&frame: &usize| {
            let within = ALIKE + (LEEWAY * (UNLIKELY - neural[frame])).clamp(-LEEWAY, ALIKE);
            let own = levels(frame);
            known.iter().any(|known| distance(&own, known) < within)
        };
        outwards.filter(|&frame| sounds(frame)).filter(is_clutter).collect()
    }
}

fn distance(levels: &Bands, known: &Bands) -> f32 {
    (0..BANDS).map(|band| levels[band] - known[band]).map(|louder| louder.max(-SOFTER * louder)).sum()
}
