//! Whether a clip is fit to play to a bot.

use audio::speech_level::{active_level, peak};
use audio::{Clip, Decibels, Span, Track};
use base::Result;
use measure::activity::Activity;
use measure::activity::frames::Frames;
use measure::faults::clipping;

const QUIETEST: Decibels = Decibels(-42.0);
/// Of the loudest moment over the background. Less, and a sweep's gentler noise is lost in the clip's own.
const LEAST_CLEARANCE: Decibels = Decibels(25.0);
const MOST_CLIPPED_PERCENT: f64 = 0.02;

pub(crate) struct Quality {
    /// From the first speech to the last.
    pub(crate) speech: Option<Span>,
    pub(crate) level: Decibels,
    pub(crate) peak: Decibels,
    pub(crate) flaws: Vec<String>,
}

impl Quality {
    pub(crate) fn of(clip: &Clip) -> Result<Self> {
        let track = Track::from_clip(clip)?;
        let activity = Activity::find(&track, &Frames::measure(&track)?, &[])?;
        let spans = activity.speech_spans();
        let speech = spans.first().zip(spans.last()).map(|(first, last)| Span::new(first.start, last.end));
        let spoken = speech.map_or_else(|| clip.clone(), |speech| clip.slice(speech));
        let (level, clipped) = (active_level(&spoken), clipping::percent(&track, &spans)?.max(at_full_scale(&spoken)));
        let clearance = activity.speech.iter().map(|speech| speech.over_noise.0).reduce(f32::max).map(Decibels);
        let flaws = [
            clip.is_silent().then(|| "it holds only zeros".into()),
            (speech.is_none() && !clip.is_silent()).then(|| "no speech was found in it".into()),
            (clipped > MOST_CLIPPED_PERCENT).then(|| format!("it is clipped, in {clipped:.2}% of its samples")),
            (speech.is_some() && level < QUIETEST)
                .then(|| format!("it is too quiet, at {level} where {QUIETEST} is the least")),
            clearance
                .filter(|it| *it < LEAST_CLEARANCE)
                .map(|it| format!("it is noisy: its speech peaks {it} over the background")),
        ];
        Ok(Self { speech, level, peak: peak(&spoken.samples), flaws: flaws.into_iter().flatten().collect() })
    }
}

/// In percent, at the clip's own rate, where no resampling has blurred the flat tops. One sample is a normalised peak.
fn at_full_scale(clip: &Clip) -> f64 {
    let held = clip.samples.array_windows::<2>().filter(|pair| pair.iter().all(|sample| sample.abs() >= 0.999));
    100.0 * held.count() as f64 / clip.samples.len().max(1) as f64
}
