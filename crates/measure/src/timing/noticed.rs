//! Which sounds a waiting caller would take for a sign of life.

use audio::{Decibels, Span, quantile};

use crate::activity::Activity;
use crate::activity::frames::{Frames, TICKS_PER_FRAME};

/// A sound must come this near to the voice's peaks. Many bots play an office's murmur and keys below that.
const UNDER_VOICE: Decibels = Decibels(-20.0);
/// And stay there for this many frames in a row, which a click does not.
const SHORTEST: usize = 5;

pub(super) fn sounds(activity: &Activity, frames: &Frames) -> Vec<Span> {
    let powers = |span: Span| {
        let ticks = frames.ticks.get(span.start.0 as usize..frames.ticks.len().min(span.end.0 as usize));
        ticks.unwrap_or_default().chunks(TICKS_PER_FRAME).map(|ticks| ticks.iter().sum::<f32>())
    };
    let peak = |span: Span| powers(span).fold(0.0, f32::max);
    let voice = quantile(activity.speech.iter().map(|speech| peak(speech.span)), 0.5);
    let is_noticed = |&sound: &Span| {
        let least = voice.unwrap_or_else(|| peak(sound)) * UNDER_VOICE.amplitude().powi(2);
        let is_loud: Vec<bool> = powers(sound).map(|power| power >= least).collect();
        is_loud.split(|is_loud| !is_loud).any(|run| run.len() >= SHORTEST)
    };
    // Keys that run into speech make one sound with it, which is as loud as the speech.
    let before_speech = |sound: &Span| {
        let speech = activity.speech.iter().find(|speech| speech.span.overlap(*sound).is_some());
        Span::new(sound.start, speech.map_or(sound.end, |speech| speech.span.start))
    };
    activity.sounds.iter().map(before_speech).filter(is_noticed).collect()
}
