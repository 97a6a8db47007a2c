//! Speech that is played at the wrong sample rate, and so is too fast and high, or too slow and low.
//!
//! Pace and pitch cannot show it alone: a man played half as fast again has a woman's pitch, and some people do
//! talk that fast. But his formants are out of the human range. So the speech is also recognised at other speeds.
//! It copes with a real voice some way in both directions, and with a shifted one only in the direction that undoes it.

use audio::{Clip, Hertz, Millis, Rate};
use base::Result;

/// The usual mix-ups: 16 kHz for 22.05 or 24, 8 for 16 or 24 for 48, and 8 for 24 or 16 for 48.
const RATIOS: [f32; 3] = [1.5, 2.0, 3.0];
/// In syllables a second while speaking, in both languages.
const USUAL_PACE: f32 = 4.7;
/// What the corrected speech must be like.
const PACES: [f32; 2] = [3.0, 7.2];
const PITCHES: [Hertz; 2] = [Hertz(75.0), Hertz(340.0)];
const FEWEST_SYLLABLES: usize = 5;
const UNDERSTOOD: f32 = 0.7;
/// From this confidence no word is missing, so the pace is known without hearing the speech again.
const CLEAR: f32 = 0.8;
/// Below this confidence the words are guesses, and so is their pace.
const GARBLED: f32 = 0.6;
/// A pace is looked into from this many [`steps`] off the usual one.
const SUSPECT: f32 = 0.5;
/// Few voices are lower, or higher.
const RARE_PITCHES: [Hertz; 2] = [Hertz(95.0), Hertz(260.0)];
/// The least sum of the signs, for too slow and too fast. A very fast talker shows two of them in full, since
/// nobody is understood at a yet higher pace.
const CONVINCING: [f32; 2] = [1.5, 2.05];
/// In log confidence: how much worse than corrected the speech must be when it is shifted yet further.
const LEAST_SPREAD: f32 = 0.8;

/// What a recogniser made of some speech.
#[derive(Debug, Clone, Copy)]
pub struct Heard {
    /// From 0 to 1.
    pub confidence: f32,
    pub syllables: usize,
}

impl Heard {
    /// With a floor, which also stands for no words: differences between such low confidences mean nothing.
    fn log_confidence(self) -> f32 {
        if self.syllables == 0 { 0.1 } else { self.confidence.max(0.1) }.ln()
    }
}

/// The speech as it came.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub speaking: Millis,
    pub pitch: Option<Hertz>,
    pub heard: Heard,
}

/// The clip played this many times as fast.
pub fn played_faster(clip: &Clip, ratio: f32) -> Clip {
    // Whole hundreds keep the resampler's blocks short.
    let rate = Rate((clip.rate.0 as f32 * ratio / 100.0).round() as u32 * 100);
    Clip::new(rate, clip.samples.clone()).resampled(clip.rate)
}

/// About how many times too fast the speech is, if it is wrong. `hear` plays it faster by a ratio, and recognises it.
pub fn wrong_ratio(sample: &Sample, hear: &mut dyn FnMut(f32) -> Result<Heard>) -> Result<Option<f32>> {
    let pace = |heard: Heard| heard.syllables as f32 / sample.speaking.seconds() as f32;
    let oddness = |heard: Heard| steps(pace(heard) / USUAL_PACE);
    let mut ratios: Vec<f32> = match oddness(sample.heard) {
        _ if sample.heard.confidence < GARBLED => RATIOS.iter().flat_map(|&ratio| [ratio, 1.0 / ratio]).collect(),
        oddness if oddness.abs() >= SUSPECT => vec![RATIOS[0].powf(oddness.signum())],
        _ => Vec::new(),
    };
    ratios.retain(|ratio| sample.pitch.is_none_or(|pitch| (PITCHES[0].0..=PITCHES[1].0).contains(&(pitch.0 / ratio))));
    for ratio in ratios {
        let (direction, is_fast) = (ratio.ln().signum(), usize::from(ratio > 1.0));
        let rarity = sample.pitch.map_or(0.0, |pitch| direction * steps(pitch.0 / RARE_PITCHES[is_fast].0));
        let convinces = |words: Heard, gain: f32, spread: f32| {
            // Each sign is capped, so that no one of them is enough.
            let signs = [(direction * oddness(words)).min(1.0), 2.0 * gain.min(0.4), spread.min(2.0) / 2.0];
            spread >= LEAST_SPREAD && signs.iter().sum::<f32>() + rarity.clamp(0.0, 0.5) >= CONVINCING[is_fast]
        };
        // Most brisk voices end here: no correction could gain enough on so clear a transcript.
        if sample.heard.confidence >= CLEAR && !convinces(sample.heard, -sample.heard.log_confidence(), f32::INFINITY) {
            continue;
        }
        let corrected = hear(1.0 / ratio)?;
        if corrected.confidence < UNDERSTOOD.max(sample.heard.confidence - 0.05)
            || corrected.syllables < FEWEST_SYLLABLES
            || !(PACES[0]..=PACES[1]).contains(&(pace(corrected) / ratio))
        {
            continue;
        }
        let gain = corrected.log_confidence() - hear(1.0)?.log_confidence();
        if gain < -0.03 {
            continue;
        }
        let spread = corrected.log_confidence() - hear(RATIOS[0].powf(direction))?.log_confidence();
        if convinces(corrected, gain, spread) {
            return Ok(Some(ratio));
        }
    }
    Ok(None)
}

/// A ratio in steps of the smallest of [`RATIOS`].
fn steps(ratio: f32) -> f32 {
    ratio.log(RATIOS[0])
}
