//! Picks out the track's own speaker from voices in the background, crosstalk and what is left of an echo.

use std::ops::Range;

use super::frames::{TICKS_PER_FRAME, joined};
use super::scene::Scene;
use super::voice::{PLAIN_ODDS, Vowel};
use crate::audio::Decibels;
use crate::measure::percentiles::quantile;

/// Vowels up to this many frames apart belong to one utterance, and so share its level.
const VOWEL_GAP: usize = 45;
/// Decibels under the speaker's level from which a sound is soft, and at which it is somebody else's.
const SOFT: f32 = 10.0;
const FOREIGN: f32 = 35.0;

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
            Decibels::of_power(
                scene.prominence[vowel.frames.clone()].iter().map(|frame| frame.excess).fold(0.0, f32::max),
            )
            .0
        };
        let over_noise =
            |vowel: &Vowel| level(vowel) - Decibels::of_power(scene.background.at(vowel.frames.start).power()).0;
        let clear: Vec<&Vowel> = vowels.iter().filter(|vowel| over_noise(vowel) > 3.0).collect();
        let speaker = quantile(clear.iter().filter(|vowel| vowel.odds > 0.0).map(|vowel| level(vowel)), 0.85);
        let under_speaker = |vowel: &Vowel| speaker.map_or(0.0, |speaker| speaker - level(vowel));
        // It must be nearer to the speaker than to the noise, and the softer it is, the more like a voice.
        let is_own = |vowel: &&Vowel| {
            let under = under_speaker(vowel);
            under < over_noise(vowel).min(FOREIGN) && vowel.odds > (under - SOFT).max(0.0) / 6.0
        };
        let own: Vec<&Vowel> = clear.iter().copied().filter(is_own).collect();
        // A far end that suppresses echo lets snatches of it through, which no steady mask foresees.
        let echoing =
            (0..scene.echo.len()).map(|frame| scene.echo_at(frame * TICKS_PER_FRAME)).fold(0.0, f32::max) / 1000.0;
        let is_echo = |vowel: &&Vowel| {
            under_speaker(vowel) > SOFT && scene.echo_at(vowel.frames.start * TICKS_PER_FRAME) > echoing
        };
        let utterances = own
            .chunk_by(|earlier, later| later.frames.start <= earlier.frames.end + VOWEL_GAP)
            .filter(|utterance| !utterance.iter().all(is_echo))
            .map(|utterance| utterance.iter().map(|vowel| scene.ticks_of(&vowel.frames)).collect());
        let unsure =
            clear.iter().filter(|vowel| (-PLAIN_ODDS..=0.0).contains(&vowel.odds) && under_speaker(vowel) < SOFT);
        Self { utterances: utterances.collect(), unsure: joined(unsure.map(|vowel| scene.ticks_of(&vowel.frames)), 0) }
    }
}
