//! Checks a synthesiser alone: whether its words come through, and how they sound.

use std::path::Path;

use analysis::evidence::{Transcriber, delivery};
use audio::{Millis, Span, Track};
use base::{Error, Result, files};
use format::corpus::Entry;
use format::evidence::ReplyDelivery;
use format::target::UserCommand;
use judge::checks::apology::APOLOGY;
use judge::checks::beyond::{INTELLIGIBLE, SIGNAL};
use judge::{Check, Outcome, Verdict};
use language::apology::in_text;
use language::mishearing::{self, Mishearings};
use net::SpeechApi;
use serde::Serialize;

use crate::run::commands::output_of;

/// Whisper is this sure of a reply that it has heard well.
const SURE: f32 = 0.8;
/// In percent of the samples. Less can be a peak that merely touches full scale.
const AUDIBLE_CLIPPING: f64 = 0.1;

pub(crate) enum Synthesiser {
    Api(Box<SpeechApi>),
    /// It says `VOICERIG_TEXT` into the file `VOICERIG_AUDIO`, or to its output.
    Command(String),
}

#[derive(Serialize)]
pub(crate) struct Spoken {
    pub(crate) text: String,
    pub(crate) verdict: Verdict,
    pub(crate) heard: String,
    pub(crate) duration_ms: Millis,
    pub(crate) mishearings: Mishearings,
    pub(crate) checks: Vec<Check>,
    #[serde(flatten)]
    pub(crate) delivery: ReplyDelivery,
}

impl Synthesiser {
    pub(crate) fn say(&self, line: &Entry, path: &Path) -> Result<()> {
        let bytes = match self {
            Self::Api(api) => api.speak(&line.text)?,
            Self::Command(command) => {
                let variables = vec![
                    ("VOICERIG_TEXT", line.text.clone()),
                    ("VOICERIG_LANGUAGE", line.language().to_string()),
                    ("VOICERIG_AUDIO", path.display().to_string()),
                ];
                output_of("--tts-command", &UserCommand::Shell(command.clone()), &variables)?
            }
        };
        match (path.is_file(), bytes.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err(Error::rig("the synthesiser gave no audio")),
            (false, false) => files::write_whole(path, &bytes),
        }
    }
}

/// `max_error_rate` is a fraction, of words or of Chinese characters.
pub(crate) fn check(line: &Entry, audio: &Path, max_error_rate: f64, transcriber: &mut Transcriber) -> Result<Spoken> {
    let (track, language) = (Track::read_mono(audio)?, line.language());
    let transcript = transcriber.transcribe_all(&track, Some(language))?;
    let delivery = delivery::measure(&track, Span::new(Millis::ZERO, track.duration()), Some(&transcript))?;
    let mishearings = mishearing::compare(&line.words(), &transcript.text, language, &line.keywords);
    let is_uncertain = !transcript.words.is_empty() && transcript.confidence < SURE;
    let mut checks = vec![intelligible(&mishearings, max_error_rate, is_uncertain), undamaged(&delivery)];
    match &delivery.apology {
        Some(found) => {
            let outcome = found.flat.map_or(Outcome::Inconclusive, |flat| Outcome::of(!flat));
            checks.push(Check::new(APOLOGY.name, outcome, found.reason.clone()).at(Some(found.span)));
        }
        None if in_text(&line.text, language).is_some() => {
            let reason = "the line apologises, but no apology was heard";
            checks.push(Check::new(APOLOGY.name, Outcome::Inconclusive, reason));
        }
        None => {}
    }
    let verdict = checks.iter().filter_map(Check::verdict).max().unwrap_or(Verdict::Inconclusive);
    let (text, heard) = (line.text.clone(), transcript.text);
    Ok(Spoken { text, verdict, heard, duration_ms: track.duration(), mishearings, checks, delivery })
}

/// Words that sound alike are no fault of a voice. A wrong number, negation or keyword is one, however long the line.
fn intelligible(found: &Mishearings, max_error_rate: f64, is_uncertain: bool) -> Check {
    let errors = found.errors - found.same_sound_errors;
    let summary = format!("{errors} of {} wrong", found.length);
    if errors as f64 > max_error_rate * found.length as f64 {
        return Check::new(INTELLIGIBLE.name, Outcome::Fail, summary);
    }
    match found.slips.iter().find(|slip| !slip.importance.is_empty() && !slip.same_sound) {
        Some(slip) => {
            let outcome = if is_uncertain { Outcome::Inconclusive } else { Outcome::Fail };
            let caveat = if is_uncertain { ", though whisper was unsure" } else { "" };
            Check::new(INTELLIGIBLE.name, outcome, format!("\"{}\" was heard as \"{}\"{caveat}", slip.said, slip.heard))
        }
        None => Check::new(INTELLIGIBLE.name, Outcome::Pass, summary),
    }
}

fn undamaged(ReplyDelivery { whole, .. }: &ReplyDelivery) -> Check {
    let flaws = [
        (whole.clipped_percent > AUDIBLE_CLIPPING, "it clips"),
        (!whole.dropouts.is_empty(), "it drops out"),
        (whole.cut_off, "its ending is cut off"),
    ];
    let flaws: Vec<&str> = flaws.into_iter().filter_map(|(is_found, flaw)| is_found.then_some(flaw)).collect();
    let reason = if flaws.is_empty() { "no clipping, dropout or cut".into() } else { flaws.join(", and ") };
    Check::new(SIGNAL.name, Outcome::of(flaws.is_empty()), reason)
}
