//! Faults in the sound of some speech that any listener would hear. Whose they are is not asked here.

use audio::{Clip, Millis, Span, Track};
use base::Result;
use format::evidence::{FaultKind, Transcript, VoiceFault};
use language::{Language, Word};

use super::Transcriber;
use super::delivery::syllables;
use crate::speech::Recognition;
use measure::activity::frames::Frames;
use measure::activity::{Activity, speech_spans};
use measure::faults::speed::{Heard, Sample};
use measure::faults::stops::Stops;
use measure::faults::{clipping, overlap, remarks, speed};
use measure::prosody::Survey;

/// A break's span starts this much earlier, so that it holds the word that was cut.
const WORD: Millis = Millis(500.0);
/// The part of a reply that is heard again at other speeds.
const EXCERPT: [Millis; 2] = [Millis(500.0), Millis(6000.0)];
const MARGIN: Millis = Millis(200.0);

/// What is known of the speech already. Spans are in order.
pub struct Spoken<'a> {
    pub track: &'a Track,
    pub speech: &'a [Span],
    /// A voice at twice its speed may be among these and not in `speech`.
    pub sounds: &'a [Span],
    pub said: &'a [Transcript],
    pub language: Language,
}

pub fn find(spoken: &Spoken, transcriber: &mut Transcriber) -> Result<Vec<VoiceFault>> {
    // The other measures count on a human voice's pace.
    wrong_rate(spoken, transcriber)?.map_or_else(|| in_signal(spoken.track, spoken.speech), |fault| Ok(vec![fault]))
}

/// For a recording of one side alone. Without its transcript and whisper, a wrong sample rate is not looked for.
pub fn in_track(track: &Track, heard: Option<(Transcript, &mut Transcriber)>) -> Result<Vec<VoiceFault>> {
    let activity = Activity::find(track, &Frames::measure(track)?, &[])?;
    let speech = &activity.speech_spans();
    let Some((said, transcriber)) = heard else { return in_signal(track, speech) };
    find(&Spoken { track, speech, sounds: &activity.sounds, language: said.language, said: &[said] }, transcriber)
}

fn in_signal(track: &Track, speech: &[Span]) -> Result<Vec<VoiceFault>> {
    let stops = Stops::find(track, speech)?;
    let gaps = stops.choppy();
    let choppy = extent(&gaps).map(|span| (FaultKind::Choppy { gaps }, span));
    let breaks = stops.breaks.iter().map(|&at| (FaultKind::BrokenOff, Span::new((at - WORD).max(Millis::ZERO), at)));
    let clipped = clipping::heavy(track, speech)?.map(|(span, it)| (FaultKind::Clipping { percent: it.round() }, span));
    let doubled = overlap::find(track, speech)?.map(|it| (FaultKind::TwoVoices { lasts: it.lasts }, it.span));
    let found = choppy.into_iter().chain(breaks).chain(clipped).chain(doubled);
    Ok(found.map(|(kind, span)| VoiceFault { kind, span }).collect())
}

fn wrong_rate(spoken: &Spoken, transcriber: &mut Transcriber) -> Result<Option<VoiceFault>> {
    let total = |spans: &[Span]| spans.iter().map(|span| span.duration()).sum::<Millis>();
    let is_unrecognised = total(spoken.speech) < EXCERPT[0] * 2.0 && total(spoken.sounds) > total(spoken.speech) * 1.5;
    let mut spans = [spoken.speech, if is_unrecognised { spoken.sounds } else { &[] }].concat();
    spans.sort_by(|a, b| a.start.0.total_cmp(&b.start.0));
    let longest = remarks(&spans).into_iter().max_by(|a, b| a.duration().0.total_cmp(&b.duration().0));
    let Some(remark) = longest.filter(|remark| remark.duration() >= EXCERPT[0]) else { return Ok(None) };
    let excerpt = Span::new(remark.start, remark.end.min(remark.start + EXCERPT[1]));
    let clip = spoken.track.clip(Span::new((excerpt.start - MARGIN).max(Millis::ZERO), excerpt.end + MARGIN))?;

    let is_inside = |word: &&Word| excerpt.widened(MARGIN).contains((word.span.start + word.span.end) / 2.0);
    let words = spoken.said.iter().flat_map(|said| &said.words).filter(is_inside).cloned().collect();
    // The survey learns the background from what surrounds the speech.
    let prosody = Survey::new(spoken.track, excerpt.widened(Millis(500.0)), &spans)?.measure(excerpt)?;
    let sample = Sample {
        speaking: prosody.speaking_ms,
        pitch: prosody.pitch_median_hz,
        heard: heard(&Recognition::of_words(words, spoken.language)),
    };
    let mut hear = |ratio: f32| {
        let clip = speed::played_faster(&clip, ratio);
        // Whisper finds words in music too.
        if is_unrecognised && !holds_speech(&clip)? {
            return Ok(Heard { confidence: 0.0, syllables: 0 });
        }
        Ok(heard(&transcriber.recogniser(spoken.language)?.recognise(&clip, Some(spoken.language))?))
    };
    let ratio = speed::wrong_ratio(&sample, &mut hear)?;
    Ok(ratio.map(|ratio| VoiceFault { kind: FaultKind::SampleRate { ratio }, span: remark }))
}

fn heard(recognition: &Recognition) -> Heard {
    let confidence = if recognition.words.is_empty() { 0.0 } else { recognition.confidence };
    Heard { confidence, syllables: syllables(&recognition.words, recognition.language) }
}

fn holds_speech(clip: &Clip) -> Result<bool> {
    let speech: Millis = speech_spans(&Track::from_clip(clip)?)?.into_iter().map(Span::duration).sum();
    Ok(speech > clip.duration() / 3.0)
}

fn extent(spans: &[Span]) -> Option<Span> {
    Some(Span::new(spans.first()?.start, spans.last()?.end))
}
