//! How a stretch of speech was said: loudness, energy, pitch, pace, pauses, and damage to the signal.
//!
//! A [`Survey`] goes over a track once and keeps a few numbers for every 10 ms. Any span can then be measured.
//! Apart from loudness and clipping, no figure depends on the level at which the track was recorded.

mod arousal;
mod energy;
mod frames;
mod loudness;
mod manner;
mod melody;

use std::ops::Range;

use audio::pitch::{Contour, FRAME_STEP, HOP, Tracker};
use audio::{Decibels, Hertz, Millis, Rate, Semitones, Span, Track, pitch, quantile};
use base::Result;
use format::evidence::{Channel, Manner, Prosody, rounded};
use frames::Frame;
use itertools::Itertools;
use language::SHORTEST_PAUSE;

use super::activity::frames::Frames;
use super::activity::{Activity, speech_in};
use super::faults::clipping;
use super::faults::stops::Stops;
use super::merged;

/// Fewer voiced frames than this give no figures for pitch.
const FEWEST_VOICED: usize = 5;
/// Ten seconds, and a whole number of frames.
const SAMPLES_PER_READ: usize = 1000 * HOP;

/// Every time that goes in or comes out counts from the start of the track.
pub struct Survey<'a> {
    track: &'a Track,
    /// The first frame is centred on its start.
    span: Span,
    frames: Vec<Frame>,
    contour: Contour,
}

impl<'a> Survey<'a> {
    /// Only the speech within `span` is measured, so that a chime or hold music is not taken for a lively voice.
    /// `heard` is speech that is known already, such as a transcript's words.
    pub fn of_speech(track: &'a Track, span: Span, heard: impl IntoIterator<Item = Span>) -> Result<Self> {
        let found = speech_in(track, span)?.into_iter().map(|speech| speech.span);
        let speech = found.chain(heard).sorted_by(|a, b| a.start.0.total_cmp(&b.start.0));
        Self::new(track, span, &merged(speech, SHORTEST_PAUSE))
    }

    /// For a track that is said to hold speech. The detector misses some that is shouted in a live room, so where it
    /// finds none, every sound counts but beeps and chimes.
    pub fn of_voice(track: &'a Track, heard: impl IntoIterator<Item = Span>) -> Result<Self> {
        let survey = Self::of_speech(track, Span::new(Millis::ZERO, track.duration()), heard)?;
        if survey.channel().is_some() {
            return Ok(survey);
        }
        let Activity { mut sounds, tones, .. } = Activity::find(track, &Frames::measure(track)?, &[])?;
        sounds.retain(|sound| {
            let toned: Millis = tones.iter().filter_map(|tone| Some(tone.overlap(*sound)?.duration())).sum();
            toned < sound.duration() * 0.5
        });
        Self::new(track, survey.span, &sounds)
    }

    /// For speech that has been found already.
    pub fn new(track: &'a Track, span: Span, speech: &[Span]) -> Result<Self> {
        let span = clamped(span, track);
        let mut tracker = Tracker::default();
        track.read_span(span, |samples| {
            tracker.push(samples);
            Ok(())
        })?;
        let contour = tracker.finish();
        let mut frames = frames::spectra(track, Rate::ANALYSIS.range_of(span))?;
        frames::mark_speech(&mut frames, &contour, speech.iter().map(|speech| speech.shifted(-span.start)));
        Ok(Self { track, span, frames, contour })
    }

    pub fn span(&self) -> Span {
        self.span
    }

    /// The pitch of all that was surveyed, speech or not.
    pub fn contour(&self) -> &Contour {
        &self.contour
    }

    /// The level beside each value of the contour.
    pub fn levels(&self) -> Vec<Decibels> {
        self.frames.iter().map(|frame| frame.level).collect()
    }

    fn indices(&self, span: Span) -> Range<usize> {
        pitch::frames_in(span.shifted(-self.span.start), self.frames.len())
    }

    fn time_of(&self, index: usize) -> Millis {
        self.span.start + FRAME_STEP * index as f64
    }

    /// The quietest moment of `within`, with a preference for those near `time`.
    pub fn dip_near(&self, time: Millis, within: Span) -> Millis {
        const DECIBELS_PER_MILLISECOND: f64 = 0.08;
        let cost = |index: usize| {
            f64::from(self.frames[index].level.0) + DECIBELS_PER_MILLISECOND * (self.time_of(index) - time).abs().0
        };
        self.indices(within).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).map_or(time, |index| self.time_of(index))
    }

    /// The kind of line that the speech came over, as far as its spectrum shows. `None` without speech.
    pub fn channel(&self) -> Option<Channel> {
        /// Even speech without a fricative has treble within this many decibels of the band below.
        const FAINTEST_TREBLE: f32 = 30.0;
        let loud = |band: fn(&Frame) -> f32| quantile(self.frames.iter().filter(|frame| frame.sounding).map(band), 0.9);
        let missing = loud(|frame| frame.presence.0)? - loud(|frame| frame.treble.0)?;
        Some(if missing > FAINTEST_TREBLE { Channel::PhoneBand } else { Channel::WideBand })
    }

    /// The stretches of speech within `span` that lie between pauses of at least `pause`.
    pub fn stretches(&self, span: Span, pause: Millis) -> Vec<Span> {
        let starts = self.indices(span).filter(|&index| self.frames[index].sounding).map(|index| self.time_of(index));
        merged(starts.map(|start| Span::new(start, (start + FRAME_STEP).min(span.end))), pause)
    }

    /// `None` with too little voice. It tracks the pitch a second time, so it is for short spans.
    pub fn manner(&self, span: Span) -> Result<Option<Manner>> {
        let indices = self.indices(span);
        let clip = self.track.clip(Span::new(self.time_of(indices.start), self.time_of(indices.end)))?;
        Ok(manner::of(&clip, &self.frames[indices], frames::background(&self.frames)))
    }

    /// The speaking rate comes from peaks of the level, which miss some syllables of quick speech.
    pub fn measure(&self, span: Span) -> Result<Prosody> {
        let frames = &self.frames[self.indices(span)];
        let stretches = self.stretches(span, SHORTEST_PAUSE);
        let sounding: Vec<&Frame> = frames.iter().filter(|frame| frame.sounding).collect();
        let level_at = |share: f32| quantile(sounding.iter().map(|frame| frame.level.0), share);
        let effort = mean(sounding.iter().map(|frame| frame.effort.0)).map(Decibels);
        let voiced = || frames.iter().filter_map(|frame| frame.pitch);
        let enough_voiced = voiced().count() >= FEWEST_VOICED;
        let pitch_at = |share: f32| quantile(voiced().map(|pitch| pitch.0), share).filter(|_| enough_voiced).map(Hertz);
        let stops = Stops::find(self.track, &stretches)?;
        let resumed = |at: Millis| Some(Span::new(at, stretches.iter().find(|next| next.start > at)?.start));
        let mut dropouts: Vec<Span> = stops.silent_dropouts().collect();
        dropouts.extend(stops.breaks.iter().copied().filter_map(resumed));
        dropouts.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
        let prosody = Prosody {
            loudness_lufs: loudness::integrated(self.track, span)?,
            energy_range_db: level_at(0.9).zip(level_at(0.1)).map(|(high, low)| Decibels(high - low)),
            energy_contour_db: energy::contour(&sounding),
            effort_db: effort,
            pitch_median_hz: pitch_at(0.5),
            // In a normal distribution these percentiles are 2.563 standard deviations apart.
            pitch_spread_st: pitch_at(0.9).zip(pitch_at(0.1)).map(|(high, low)| Semitones(high.above(low).0 / 2.563)),
            arousal: effort.zip(pitch_at(0.5)).and_then(|(effort, pitch)| arousal::score(frames, effort, pitch)),
            syllables_per_second: None,
            speaking_ms: stretches.iter().map(|stretch| stretch.duration()).sum(),
            voiced_ms: FRAME_STEP * voiced().count() as f64,
            pauses: stretches.array_windows().map(|[before, after]| Span::new(before.end, after.start)).collect(),
            clipped_percent: rounded(clipping::percent(self.track, &stretches)?),
            dropouts,
            cut_off: stops.breaks.last().is_some_and(|&at| resumed(at).is_none()),
        };
        Ok(prosody.with_syllables(energy::syllables(frames).len()))
    }
}

fn clamped(span: Span, track: &Track) -> Span {
    span.overlap(Span::new(Millis::ZERO, track.duration())).unwrap_or_default()
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f32> {
    let (sum, count) = values.fold((0f64, 0usize), |(sum, count), value| (sum + f64::from(value), count + 1));
    (count > 0).then(|| (sum / count as f64) as f32)
}

#[cfg(test)]
mod tests;
