//! Puts the start and end of speech to the millisecond. Ranges here are in ticks unless they are called frames.

use std::ops::Range;

use audio::Decibels;

use super::frames::{BANDS, MOMENT, TICKS_PER_FRAME, joined, runs, widened};
use super::scene::Scene;

/// Speech is what lies within this much of the utterance's loudest 5 ms.
const SPEECH_RANGE: Decibels = Decibels(-28.0);
/// The longest silence inside a word: the closure of a stop consonant.
const CLOSURE: usize = 150;
/// The longest voiceless sound that stands apart from its vowel and is still a consonant. Breaths are longer.
const LONGEST_CONSONANT: usize = 260;
/// How far from its outermost vowel an utterance can reach.
pub(crate) const REACH: usize = 500;
/// A piece with this many times the power of the noise cannot be part of it.
const CLEAR: f32 = 20.0;
/// How far outside the audible part a step from silence is looked for.
const CUT_REACH: usize = 150;
/// How many times under the threshold the sound at such a step may be: 9 dB.
const CUT_RANGE: f32 = 8.0;
/// How far the window of a frame spreads a sound.
const SMEAR: usize = 16;

pub(crate) struct Edges<'a> {
    scene: &'a Scene<'a>,
    /// The frames of tones and clutter, which are never part of speech.
    foreign: &'a [Range<usize>],
    threshold: f32,
    flicker: f32,
}

impl<'a> Edges<'a> {
    /// For a sound whose loudest 5 ms have the power `peak`, on a background whose own contrast reaches `flicker`.
    pub(crate) fn new(scene: &'a Scene, foreign: &'a [Range<usize>], peak: f32, flicker: f32) -> Self {
        Self { scene, foreign, flicker, threshold: peak * SPEECH_RANGE.amplitude().powi(2) }
    }

    /// The speech around the vowels of one utterance: what is audible and joined to a vowel as a consonant would be.
    pub(crate) fn speech(&self, vowels: &[Range<usize>], within: Range<usize>) -> Vec<Range<usize>> {
        let pieces = self.audible(within.clone());
        let has_vowel =
            |piece: &Range<usize>| vowels.iter().any(|vowel| vowel.start < piece.end && piece.start < vowel.end);
        let (Some(mut first), Some(mut last)) = (pieces.iter().position(has_vowel), pieces.iter().rposition(has_vowel))
        else {
            return Vec::new();
        };
        let is_consonant = |piece: &Range<usize>, gap: usize| {
            gap <= self.longest_gap(piece) && (piece.len() <= LONGEST_CONSONANT || gap < 30)
        };
        while first > 0 && is_consonant(&pieces[first - 1], pieces[first].start - pieces[first - 1].end) {
            first -= 1;
        }
        while last + 1 < pieces.len() && is_consonant(&pieces[last + 1], pieces[last + 1].start - pieces[last].end) {
            last += 1;
        }
        let mut speech = pieces[first..=last].to_vec();
        let whole = pieces[first].start..pieces[last].end;
        let (start, end) = self.cuts(&whole, &within);
        let (hiss_start, hiss_end) = self.hisses(&whole, &within);
        speech[0].start = start.or(hiss_start).unwrap_or(whole.start).min(hiss_start.unwrap_or(usize::MAX));
        speech[last - first].end = end.max(hiss_end).unwrap_or(whole.end);
        speech
    }

    /// A piece that hardly stands out may be a flicker of the noise, so it must lie closer to count.
    fn longest_gap(&self, piece: &Range<usize>) -> usize {
        let (scene, mut frames) = (self.scene, piece.start / TICKS_PER_FRAME..piece.end.div_ceil(TICKS_PER_FRAME));
        let contrast = scene.prominence[frames.clone()].iter().map(|frame| frame.contrast).fold(0.0, f32::max);
        let is_clear = |frame: usize| scene.prominence[frame].excess > CLEAR * scene.background.at(frame).power();
        if frames.any(is_clear) {
            CLOSURE
        } else if contrast > 5.0 + 2.0 * self.flicker {
            50
        } else {
            15
        }
    }

    /// Audio that was trimmed or gated starts and stops with a step from silence. Where such a step lies just outside
    /// the audible part, at nearly its level, the step is the edge: a codec that takes a few decibels off a soft
    /// consonant then does not move the time.
    fn cuts(&self, audible: &Range<usize>, within: &Range<usize>) -> (Option<usize>, Option<usize>) {
        /// An editor or a codec rounds a step off over this long.
        const FADE: usize = 2;
        let near = widened(audible, CUT_REACH, within.end);
        let near = near.start.max(within.start)..near.end;
        let faint = self.threshold / CUT_RANGE;
        // In noise, a drip or a clink would pass for a step.
        let near = if faint > 2.0 * self.scene.noise_at(audible.start) { near } else { audible.clone() };

        let is_step = |inside: Range<usize>, outside: Range<usize>| {
            let beyond = self.scene.power(outside.clone());
            let noise = self.scene.noise_at(inside.start);
            beyond < 2.0 * noise + faint / 100.0 && self.scene.power(inside) > faint.max(8.0 * beyond.max(noise))
        };
        let start = (near.start..=audible.start).rfind(|&tick| {
            !self.is_foreign(tick) && is_step(tick..tick + 3, tick.saturating_sub(FADE + 15)..tick.saturating_sub(FADE))
        });
        let end = (audible.end..=near.end).find(|&tick| {
            !self.is_foreign(tick - 1) && is_step(tick.saturating_sub(3)..tick, tick + FADE..tick + FADE + 15)
        });
        (start, end)
    }

    /// A telephone line takes 20 dB or more off an "s", whose power lies above its band. So on such a line, hiss that
    /// runs into the speech for no longer than a consonant is part of it, however faint.
    fn hisses(&self, audible: &Range<usize>, within: &Range<usize>) -> (Option<usize>, Option<usize>) {
        const FROM_1500_HZ: usize = 8;
        const FROM_4700_HZ: usize = 13;
        let excess_from = |frame: usize, band: usize| {
            let (power, mask) = (&self.scene.frames.bands[frame], self.scene.mask(frame));
            (band..BANDS).map(|band| (power[band] - mask[band]).max(0.0)).sum::<f32>()
        };
        let frames = audible.start / TICKS_PER_FRAME..audible.end.div_ceil(TICKS_PER_FRAME);
        if frames.clone().any(|frame| excess_from(frame, FROM_4700_HZ) > self.threshold / 300.0) {
            return (None, None);
        }
        let is_hiss = |frame: usize| {
            let high = excess_from(frame, FROM_1500_HZ);
            self.scene.prominence[frame].contrast > self.flicker.max(0.4)
                && high > self.threshold / 1000.0
                && 2.0 * high > self.scene.prominence[frame].excess.max(self.scene.echo_at(frame * TICKS_PER_FRAME))
        };
        let reach = LONGEST_CONSONANT / TICKS_PER_FRAME;
        let (first, end) = (within.start.div_ceil(TICKS_PER_FRAME), within.end / TICKS_PER_FRAME);
        let is_consonant = |hiss: &Range<usize>| (2..reach).contains(&hiss.len());
        let before = runs(frames.start.saturating_sub(reach + 5).max(first)..frames.start, 2, is_hiss).pop();
        let after = runs(frames.end..(frames.end + reach + 5).min(end), 2, is_hiss).into_iter().next();
        let before = before.filter(|hiss| is_consonant(hiss) && hiss.end + 3 >= frames.start);
        let after = after.filter(|hiss| is_consonant(hiss) && hiss.start <= frames.end + 3);
        (before.map(|hiss| hiss.start * TICKS_PER_FRAME + 3), after.map(|hiss| hiss.end * TICKS_PER_FRAME))
    }

    fn stands_out(&self, frame: usize) -> bool {
        let prominence = self.scene.prominence[frame];
        // What is left of an echo pokes through its mask in a band here and there.
        let is_over_echo = prominence.excess > self.scene.echo_at(frame * TICKS_PER_FRAME) / 2.0;
        prominence.is_sound() && is_over_echo && (prominence.contrast > self.flicker || self.scene.is_loud(frame))
    }

    /// The stretches of `within` that are loud enough to count.
    pub(crate) fn audible(&self, within: Range<usize>) -> Vec<Range<usize>> {
        let threshold = self.threshold;
        let window = |tick: usize| self.scene.power(tick.saturating_sub(MOMENT / 2)..tick + MOMENT.div_ceil(2));
        let counts = |tick: usize| {
            let prominence = self.scene.prominence[tick / TICKS_PER_FRAME];
            self.stands_out(tick / TICKS_PER_FRAME)
                && prominence.excess > threshold / 10.0
                && window(tick) >= threshold
                && !self.is_foreign(tick)
        };
        let tightened = runs(within, 0, counts).into_iter().map(|piece| self.tightened(piece));
        joined(tightened, 10)
    }

    /// Windows smear a sound outwards, and where noise hides the threshold, only the long windows of the frames found
    /// it. So each edge moves in to the first tick that is itself loud, if there is one within half such a window.
    fn tightened(&self, piece: Range<usize>) -> Range<usize> {
        let reach = piece.len().min(SMEAR);
        let is_loud =
            |&tick: &usize| self.scene.frames.ticks[tick] >= self.threshold.max(4.0 * self.scene.noise_at(tick));
        let start = (piece.start..piece.start + reach).find(is_loud).unwrap_or(piece.start);
        let end = (piece.end - reach..piece.end).rfind(is_loud).map_or(piece.end, |tick| tick + 1);
        start..end.max(start + 1)
    }

    fn is_foreign(&self, tick: usize) -> bool {
        let frame = tick / TICKS_PER_FRAME;
        let next = self.foreign.partition_point(|sound| sound.end <= frame);
        self.foreign.get(next).is_some_and(|sound| sound.contains(&frame))
    }
}
