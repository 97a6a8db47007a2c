//! Places where the signal stops faster than a voice can: dropouts, and a cut-off ending.
//!
//! Even before a "p" or a "t", a vowel takes some 20 ms to die away. A lost packet or a closed stream takes none.

use super::{SHORTEST_PAUSE, read_span};
use crate::audio::{Decibels, Track, mean_power};
use crate::error::Result;
use crate::time::{Millis, Rate, Span};

/// 2 ms.
const BLOCK: usize = 32;
/// In blocks: the sound before a stop (a whole period of a low voice), the stop itself, and the quiet after it.
const BEFORE: usize = 6;
const FALLING: usize = 2;
const AFTER: usize = 3;
/// The least fall of a stop, in decibels.
const FALL: f32 = 35.0;
/// The sound before a stop is within this many decibels of the speech's usual level.
const LOUD_ENOUGH: f32 = 15.0;
/// Before a pause or the end it must be within this many: bots trim the fading tails of their sentences.
const LOUD_BEFORE_A_PAUSE: f32 = 9.0;
/// The speech's edges are known to a frame or two.
const MARGIN: Millis = Millis(30.0);

#[derive(Default)]
pub struct Stops {
    pub dropouts: Vec<Span>,
    pub cut_off: bool,
}

/// `spoken` runs from the first sound to the last.
pub fn find(track: &Track, spoken: Span, usual: Decibels) -> Result<Stops> {
    let mut powers = Vec::new();
    read_span(track, Span::new(spoken.start, spoken.end + MARGIN), |samples| {
        powers.extend(samples.chunks_exact(BLOCK).map(mean_power));
        Ok(())
    })?;
    let time = |block: usize| spoken.start + Rate::ANALYSIS.time_of(block * BLOCK);
    let ratio = |decibels: f32| Decibels(decibels).amplitude().powi(2);
    let (loud_enough, fall) = (ratio(usual.0 - LOUD_ENOUGH), ratio(-FALL));

    let mut stops = Stops::default();
    let mut block = BEFORE;
    while block + FALLING + AFTER <= powers.len() {
        let mean = |blocks: &[f32]| blocks.iter().sum::<f32>() / blocks.len() as f32;
        let before = mean(&powers[block - BEFORE..block]);
        // A natural decay is loud on average too, but no longer so in its last moments.
        let still_loud = mean(&powers[block - BEFORE / 2..block]) > loud_enough / 2.0;
        let quiet = block + FALLING;
        if before < loud_enough
            || !still_loud
            || powers[quiet..quiet + AFTER].iter().any(|&power| power > before * fall)
        {
            block += 1;
            continue;
        }
        let back = powers[quiet..].iter().position(|&power| power > loud_enough.min(before * fall.sqrt()));
        let in_full_voice = before > ratio(usual.0 - LOUD_BEFORE_A_PAUSE);
        let Some(back) = back else {
            stops.cut_off = in_full_voice;
            break;
        };
        let gap = Span::new(time(quiet), time(quiet + back));
        if in_full_voice || gap.duration() < SHORTEST_PAUSE {
            stops.dropouts.push(gap);
        }
        block = quiet + back + 1;
    }
    Ok(stops)
}
