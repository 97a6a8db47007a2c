//! `voicerig prosody`: how recordings sound, and whether their apologies are flat.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use analysis::evidence::{Transcriber, delivery, faults};
use audio::pitch::Contour;
use audio::{Decibels, Millis, Span, Track};
use base::{Error, Result};
use format::evidence::{Apology, Comparison, Prosody, ReplyDelivery, Transcript, VoiceFault};
use language::Language;
use measure::prosody::Survey;
use serde::Serialize;

use super::{Exit, WhisperOptions, output};

/// Under this confidence whisper may have missed or misplaced an apology, so one that does not pass is heard again.
const SURE_TRANSCRIPT: f32 = 0.7;

const EXAMPLES: &str = "\
Examples:
  voicerig prosody reply.wav
  voicerig prosody --faults reply.wav
  voicerig prosody --reference approved.wav replies/*.wav
  voicerig prosody --json --no-transcribe angry-caller.flac";

/// Measure loudness, pitch, pace and arousal, and judge whether an apology sounds flat
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Recordings of one speaker each; channels are averaged
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
    /// Add the pitch and the level of every 10 ms to the JSON
    #[arg(long, requires = "json")]
    contour: bool,
    /// Do without whisper: no apology or wrong sample rate is looked for, and sentences end at pauses
    #[arg(long, conflicts_with = "reference")]
    no_transcribe: bool,
    /// Take all the speech in each file for the apology, whatever its words
    #[arg(long, requires = "language")]
    all_apology: bool,
    /// Also listen for the faults that fail a call's `voice` check, such as a choppy voice or a wrong sample rate
    #[arg(long)]
    faults: bool,
    /// A recording of an apology that you approve of, over the same kind of line, to compare with
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// The language spoken [default: detected in each file]
    #[arg(long)]
    language: Option<Language>,
    #[command(flatten)]
    whisper: WhisperOptions,
}

#[derive(Serialize)]
struct Measured {
    duration_ms: Millis,
    #[serde(flatten)]
    delivery: ReplyDelivery,
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<Vec<VoiceFault>>,
    #[serde(flatten)]
    contours: Option<Contours>,
}

#[derive(Serialize)]
struct Contours {
    pitch_hz: Contour,
    level_db: Vec<Decibels>,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let mut transcriber = (!arguments.no_transcribe).then(|| arguments.whisper.transcriber());
    // A missing model is one error, not one for each file.
    transcriber.iter_mut().try_for_each(|whisper| whisper.prepare([arguments.language.unwrap_or_default()]))?;
    let mut measure = |path: &Path| -> Result<Measured> {
        let track = Track::read_mono(path)?;
        let Some(whisper) = &mut transcriber else { return measured(&arguments, &track, None) };
        let hear = |whisper: &mut Transcriber| {
            let transcript = whisper.transcribe_all(&track, arguments.language)?;
            Ok((transcript.confidence, transcript.language, measured(&arguments, &track, Some((transcript, whisper)))?))
        };
        let (confidence, language, first) = hear(whisper)?;
        let passes = first.delivery.apology.as_ref().is_some_and(|apology| apology.flat == Some(false));
        if passes || confidence >= SURE_TRANSCRIPT {
            return Ok(first);
        }
        Ok(whisper.again(language, hear)?.map_or(first, |(_, _, second)| second))
    };
    let approved = arguments.reference.as_deref().map(|path| {
        measure(path)?.delivery.apology.ok_or_else(|| Error::bad_file(path, "no apology was heard in this reference"))
    });
    let approved = approved.transpose()?;
    let work = |path: &Path| {
        let measured = measure(path)?;
        let both = measured.delivery.apology.as_ref().zip(approved.as_ref());
        let reference = both.map(|(apology, approved)| format::evidence::compare(apology, approved));
        Ok(Measured { reference, ..measured })
    };
    output::each_file(&arguments.files, arguments.json, work, |path, measured| {
        describe(path, measured, !arguments.no_transcribe)
    })
}

fn measured(arguments: &Arguments, track: &Track, heard: Option<(Transcript, &mut Transcriber)>) -> Result<Measured> {
    let transcript = heard.as_ref().map(|(transcript, _)| transcript);
    let survey = if arguments.all_apology {
        Survey::of_voice(track, transcript.iter().flat_map(|transcript| &transcript.words).map(|word| word.span))?
    } else {
        delivery::survey(track, Span::new(Millis::ZERO, track.duration()), transcript)?
    };
    let contours =
        arguments.contour.then(|| Contours { pitch_hz: survey.contour().clone(), level_db: survey.levels() });
    let mut delivery = delivery::of_survey(&survey, transcript)?;
    if let Some(language) = arguments.language.filter(|_| arguments.all_apology) {
        delivery.apology = delivery::as_apology(&survey, language)?;
    }
    let faults = arguments.faults.then(|| faults::in_track(track, heard)).transpose()?;
    Ok(Measured { duration_ms: track.duration(), delivery, reference: None, faults, contours })
}

fn describe(path: &Path, measured: &Measured, transcribed: bool) -> String {
    let ReplyDelivery { whole, channel, apology, sentences } = &measured.delivery;
    let title = format!("{}  {:.1} s", path.display(), measured.duration_ms.seconds());
    let Some(channel) = channel else {
        let faults = measured.faults.iter().filter(|faults| !faults.is_empty()).flat_map(|faults| listed(faults));
        return [format!("{title}, no speech")].into_iter().chain(faults).collect::<Vec<_>>().join("\n");
    };
    let mut lines = vec![
        format!("{title}, {channel}"),
        columns("", ["LUFS", "energy", "pitch", "spread", "syllables/s", "pauses", "arousal"].map(String::from), ""),
        row("whole", whole, ""),
    ];
    let named = sentences.iter().filter(|sentence| sentences.len() > 1 || sentence.text.is_some());
    lines.extend(
        named.map(|sentence| row(&seconds(sentence.span), &sentence.prosody, sentence.text.as_deref().unwrap_or(""))),
    );
    lines.extend(damage(whole).map(|damage| format!("  signal: {damage}")));
    lines.extend(measured.faults.iter().flat_map(|faults| listed(faults)));
    match apology {
        Some(apology) => lines.push(judgement(apology)),
        None if transcribed => lines.push("  apology: none heard".into()),
        None => {}
    }
    if let Some(Comparison { flatter, reason }) = &measured.reference {
        let finding = flatter.map_or("not compared", |flatter| if flatter { "flatter" } else { "no flatter" });
        lines.push(format!("  reference: {finding}, {reason}"));
    }
    lines.join("\n")
}

fn row(name: &str, prosody: &Prosody, text: &str) -> String {
    fn cell(figure: Option<impl Display>) -> String {
        figure.map_or("-".into(), |figure| figure.to_string())
    }
    let cells = [
        cell(prosody.loudness_lufs.map(|loudness| format!("{:.1}", loudness.0))),
        cell(prosody.energy_range_db),
        cell(prosody.pitch_median_hz),
        cell(prosody.pitch_spread_st),
        cell(prosody.syllables_per_second.map(|rate| format!("{rate:.1}"))),
        prosody.pauses.len().to_string(),
        cell(prosody.arousal.map(|arousal| format!("{arousal:.2}"))),
    ];
    columns(name, cells, text)
}

fn columns(name: &str, cells: [String; 7], text: &str) -> String {
    let cells: String =
        cells.iter().zip([6, 9, 8, 8, 13, 8, 9]).map(|(cell, width)| format!("{cell:>width$}")).collect();
    format!("  {name:<16}{cells}  {text}").trim_end().into()
}

fn seconds(span: Span) -> String {
    format!("{:.1}–{:.1} s", span.start.seconds(), span.end.seconds())
}

fn damage(prosody: &Prosody) -> Option<String> {
    let dropouts = prosody.dropouts.first().map(|first| match prosody.dropouts.len() {
        1 => format!("a dropout at {:.2} s", first.start.seconds()),
        count => format!("{count} dropouts, the first at {:.2} s", first.start.seconds()),
    });
    let clipped =
        (prosody.clipped_percent > 0.0).then(|| format!("{:.2}% of samples clipped", prosody.clipped_percent));
    let cut_off = prosody.cut_off.then(|| "the ending is cut off".into());
    let findings: Vec<String> = [clipped, dropouts, cut_off].into_iter().flatten().collect();
    (!findings.is_empty()).then(|| findings.join("; "))
}

fn listed(faults: &[VoiceFault]) -> Vec<String> {
    if faults.is_empty() {
        return vec!["  faults: none heard".into()];
    }
    faults.iter().map(|VoiceFault { kind, span }| format!("  {}: {}, {kind}", kind.name(), seconds(*span))).collect()
}

fn judgement(apology: &Apology) -> String {
    let verdict = apology.flat.map_or("inconclusive", |flat| if flat { "flat" } else { "not flat" });
    let words = if apology.text.is_empty() { String::new() } else { format!(" \"{}\"", apology.text) };
    let tone =
        apology.wrong_tone.map_or(String::new(), |tone| format!("\n    cheerful or heated, from 0 to 1: {tone:.2}"));
    format!("  apology: {verdict}, {}{words}\n    {}{tone}", seconds(apology.span), apology.reason)
}
