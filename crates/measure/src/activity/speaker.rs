//! Picks out the track's own speaker from voices in the background, music, crosstalk and what is left of an echo.
//! Odds are natural logarithms.

use std::ops::Range;

use audio::{Decibels, quantile};

use super::frames::{TICKS_PER_FRAME, widened};
use super::scene::Scene;
use super::voice::Vowel;

/// Vowels up to this many frames apart belong to one utterance, and so share its level.
const VOWEL_GAP: usize = 45;
/// Decibels under the speaker's level from which a sound is soft, and at which it is somebody else's.
const SOFT: f32 = 10.0;
const FOREIGN: f32 = 35.0;
/// Frames from an utterance in which other sound shows it to be only a part of something longer.
const FLANK: Range<usize> = 20..70;
/// Frames that a note lasts. The longer a sound is like a voice, the less its flanks tell against it.
const NOTE: usize = 40;
/// In fewer frames than these, what is taken for the background may be the speech itself.
const SHORT_CLIP: usize = 200;
/// The least odds for the best vowel of an utterance.
const LEAST_ODDS: f32 = 1.0;
/// How far below zero the odds of its other loud vowels may be.
const LOUD_ALLOWANCE: f32 = 1.5;
/// An utterance whose odds fall short by less than this is reported as unsure.
const UNSURE_MARGIN: f32 = 1.0;

/// The odds that a sound needs to be the speaker's, when it lies so many decibels under the speaker's level.
pub(crate) fn odds_needed_under(speaker: f32) -> f32 {
    (speaker - SOFT).max(0.0) / 6.0
}

/// The odds that a sound needs so many decibels over the noise. Babble is a voice too, but hardly rises out of itself.
pub(crate) fn odds_needed_over(noise: f32) -> f32 {
    12.0 - 0.6 * noise
}

/// Whether a sound is one of the background's voices, which unlike the speaker's never rest. All are in decibels, and
/// `lull` is the loudest moment of the quietest two seconds nearby.
pub(crate) fn is_chatter(level: f32, speaker: f32, lull: f32) -> bool {
    lull < speaker - SOFT && level < (speaker - SOFT).min(lull + 8.0)
}

/// Ranges of ticks, in order.
pub struct Speaker {
    /// The vowels of each utterance.
    pub utterances: Vec<Vec<Range<usize>>>,
    /// Sounds as loud as the speaker that narrowly failed to count as a voice.
    pub unsure: Vec<Range<usize>>,
}

impl Speaker {
    pub fn find(scene: &Scene, vowels: &[Vowel]) -> Self {
        let level = |vowel: &Vowel| {
            let excesses = scene.prominence[vowel.frames.clone()].iter().map(|frame| frame.excess);
            Decibels::of_power(excesses.fold(0.0, f32::max)).0
        };
        let noise = |vowel: &Vowel| Decibels::of_power(scene.background.at(vowel.frames.start).power()).0;
        let over_noise = |vowel: &Vowel| level(vowel) - noise(vowel);
        let clear: Vec<&Vowel> = vowels.iter().filter(|vowel| over_noise(vowel) > 3.0).collect();
        let speaker = speaker_level(clear.iter().filter(|vowel| vowel.odds > 2.0).map(|vowel| level(vowel)).collect());
        let under_speaker = |vowel: &Vowel| speaker.map_or(0.0, |speaker| speaker - level(vowel));
        let lulls = Lulls::of(scene);
        // It must be nearer to the speaker than to the noise, and the softer it is, the more like a voice.
        let is_own = |vowel: &&Vowel| {
            let under = under_speaker(vowel);
            under < over_noise(vowel).min(FOREIGN)
                && vowel.odds > odds_needed_under(under) - if under < SOFT { LOUD_ALLOWANCE } else { 0.0 }
                && !speaker.is_some_and(|speaker| is_chatter(level(vowel), speaker, lulls.near(vowel.frames.start)))
        };
        let own: Vec<&Vowel> = clear.iter().copied().filter(is_own).collect();
        // A far end that suppresses echo lets snatches of it through, which a steady mask cannot predict.
        let echoing =
            (0..scene.echo.len()).map(|frame| scene.echo_at(frame * TICKS_PER_FRAME)).fold(0.0, f32::max) / 1000.0;
        let is_echo = |vowel: &&Vowel| {
            under_speaker(vowel) > SOFT && scene.echo_at(vowel.frames.start * TICKS_PER_FRAME) > echoing
        };
        let mut found = Self { utterances: Vec::new(), unsure: Vec::new() };
        let utterances = own.chunk_by(|earlier, later| later.frames.start <= earlier.frames.end + VOWEL_GAP);
        for utterance in utterances.filter(|utterance| !utterance.iter().all(is_echo)) {
            let most = |of: &dyn Fn(&Vowel) -> f32| utterance.iter().map(|vowel| of(vowel)).fold(f32::MIN, f32::max);
            let frames = utterance[0].frames.start..utterance[utterance.len() - 1].frames.end;
            // A note or two of a tune can sound like a word, but the tune goes on around them.
            let length = frames.len().saturating_sub(NOTE) as f32 / NOTE as f32;
            let amid_sound = 6.0 - 0.3 * (most(&level) - flank_level(scene, &frames)) - length;
            let against_background = odds_needed_over(most(&over_noise)).max(amid_sound);
            let needed =
                if scene.prominence.len() < SHORT_CLIP { LEAST_ODDS } else { against_background.max(LEAST_ODDS) };
            let margin = most(&|vowel| vowel.odds) - needed;
            if margin > 0.0 {
                found.utterances.push(utterance.iter().map(|vowel| scene.ticks_of(&vowel.frames)).collect());
            } else if margin > -UNSURE_MARGIN && utterance.iter().any(|vowel| under_speaker(vowel) < SOFT) {
                found.unsure.push(scene.ticks_of(&frames));
            }
        }
        found
    }
}

/// The level of the speaker's stressed vowels, from those of all plain vowels. The background may have many more of
/// them, so only those near the loudest few count.
fn speaker_level(mut levels: Vec<f32>) -> Option<f32> {
    levels.sort_by(|a, b| b.total_cmp(a));
    let loud = *levels.get(levels.len() / 50)?;
    quantile(levels.into_iter().filter(|&level| level > loud - 1.5 * SOFT), 0.75)
}

/// The usual level, in decibels, on the louder side of these frames.
fn flank_level(scene: &Scene, frames: &Range<usize>) -> f32 {
    let count = scene.prominence.len();
    let (inner, outer) = (widened(frames, FLANK.start, count), widened(frames, FLANK.end, count));
    let power = |frame: usize| scene.prominence[frame].excess + scene.background.at(frame).power();
    let usual = |side: Range<usize>| quantile(side.map(power), 0.5).unwrap_or(0.0);
    Decibels::of_power(usual(outer.start..inner.start).max(usual(inner.end..outer.end)).max(1e-12)).0
}

/// The loudest frame of every two seconds, from each quarter of a second.
struct Lulls(Vec<f32>);

impl Lulls {
    const CELL_FRAMES: usize = 25;
    const CELLS: usize = 8;
    /// Cells on each side that count as nearby.
    const REACH: usize = 60;

    fn of(scene: &Scene) -> Self {
        let loudest = |powers: &[f32]| powers.iter().copied().fold(0.0, f32::max);
        let powers: Vec<f32> = scene.frames.bands.iter().map(|frame| frame.iter().sum()).collect();
        let cells: Vec<f32> = powers.chunks(Self::CELL_FRAMES).map(loudest).collect();
        Self(cells.windows(Self::CELLS).map(loudest).collect())
    }

    /// The least of them, in decibels. A short clip may hold no rest of the speaker's, so it has none.
    fn near(&self, frame: usize) -> f32 {
        let cell = frame / Self::CELL_FRAMES;
        let near = &self.0[widened(&(cell..cell), Self::REACH, self.0.len())];
        if near.len() < 3 * Self::CELLS {
            return f32::INFINITY;
        }
        Decibels::of_power(near.iter().copied().fold(f32::INFINITY, f32::min)).0
    }
}
