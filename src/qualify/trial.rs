//! What came of saying a line: whether the device woke, and whether it responded rightly.

use std::path::Path;

use analysis::evidence::{Transcriber, phrase, turns};
use audio::{Millis, Span, Track, ogg_opus};
use base::{Result, files};
use format::evidence::Finding;
use format::qualification::{Doubt, NoiseKind, Response, Trial, Waking, trial_file};
use format::target::WakeSign;
use measure::device::DeviceAlone;

use super::attempt::{Attempt, Conditions};
use super::signs::Signs;
use super::station::Station;
use super::utterances::{Command, Line};
use crate::run::commands::ask;

/// Where a device's sound is tried, after the speech that it would answer.
const USUAL_LATENCY: Millis = Millis(300.0);
/// A chime that comes later after the wake word had another cause.
const LATEST_WAKE: Millis = Millis(3000.0);

pub(super) struct Outcome<'a> {
    pub(super) attempt: &'a Attempt,
    pub(super) line: Line<'a>,
    pub(super) conditions: Conditions<'a>,
    pub(super) station: &'a Station,
    pub(super) signs: &'a Signs,
}

/// What the device said to a command.
struct Reply {
    start: Millis,
    text: String,
    finding: Finding,
}

impl Outcome<'_> {
    /// The trial's file is written last, so a trial that has one is whole.
    pub(super) fn save(&self, folder: &Path, cell: usize, number: usize, transcriber: &mut Transcriber) -> Result<()> {
        let trial = self.trial(cell, number, transcriber)?;
        let recording = ogg_opus::encode(&Track::from_clip(&self.attempt.excerpt.scene.microphone)?)?;
        files::write_whole(&folder.join(trial_file(cell, number, "ogg")), &recording)?;
        files::write_json(&folder.join(trial_file(cell, number, "json")), &trial)
    }

    fn trial(&self, cell: usize, number: usize, transcriber: &mut Transcriber) -> Result<Trial> {
        let Attempt { excerpt, word, .. } = self.attempt;
        let commanded = self.line.command.zip(self.attempt.command);
        // First, since what a check looks at may not last.
        let checked = self.check()?;
        let alone = excerpt.scene.device_alone()?;
        let wakes = self.signs.wakes(excerpt, &alone, Some(*word))?;
        let is_reply = self.signs.shown_by == WakeSign::Reply;
        let in_time =
            Span::new(word.start, if is_reply { excerpt.scene.microphone.duration() } else { word.end + LATEST_WAKE });
        let wake = wakes.sure.iter().map(|wake| wake.start).find(|&at| in_time.contains(at));
        let reply =
            commanded.map(|(command, span)| self.reply(command, span, &alone, transcriber)).transpose()?.flatten();
        let finding = reply.as_ref().map(|reply| reply.finding);

        // A device that gives the right reply was awake even if its sign was lost, unless the words may be a song's.
        let (is_right, is_playing) = (finding == Some(Finding::Said), self.conditions.kind() == NoiseKind::Playback);
        let may_have = is_right || wakes.possible.iter().any(|&at| in_time.contains(at));
        let said_all = self.attempt.command.filter(|_| is_reply).unwrap_or(*word).end;
        let unsure = |doubt| (Waking::Unsure, Some(doubt));
        let (waking, doubt) = match wake.is_some() || is_right && !is_playing {
            true => (Waking::Woke, None),
            false if !excerpt.scene.hears_talker => unsure(Doubt::WordNotHeard),
            false if wakes.sure.iter().any(|wake| wake.start < word.start) => unsure(Doubt::AlreadyAwake),
            false if may_have || !self.signs.would_notice_wake(excerpt, Some(*word), said_all + USUAL_LATENCY)? => {
                unsure(Doubt::Masked)
            }
            false => (Waking::Missed, None),
        };
        let responded = commanded.filter(|_| waking == Waking::Woke);
        let judged = responded.map(|(command, span)| self.response(command, span, finding, checked)).transpose()?;
        let response = judged.map(|(response, _)| response);
        // Under the device's own music, the start of its voice cannot be told.
        let is_timed = response == Some(Response::Right) && !is_playing;
        // A reply to the command says nothing of when the device woke.
        let is_prompt = |at: &Millis| !is_reply || commanded.is_none_or(|it| *at < it.1.start);
        Ok(Trial {
            cell,
            number,
            started: excerpt.started + word.start.to_duration(),
            clip: self.line.word.entry.file.clone(),
            speaker: self.line.word.entry.speaker(),
            command: self.line.command.map(|it| {
                Some(it.spoken.entry.words())
                    .filter(|it| !it.is_empty())
                    .unwrap_or_else(|| it.spoken.entry.file.clone())
            }),
            pause: self.line.pause,
            waking,
            response,
            doubt: doubt.or(judged.and_then(|(_, doubt)| doubt)),
            wake_latency: wake.filter(is_prompt).map(|at| at - word.end),
            response_latency: reply
                .as_ref()
                .zip(commanded)
                .filter(|_| is_timed)
                .map(|(it, (_, span))| it.start - span.end),
            reply: reply.map(|reply| reply.text),
        })
    }

    fn check(&self) -> Result<Option<bool>> {
        let Some((command, name)) = self.line.command.and_then(|it| Some((it, it.check.as_ref()?))) else {
            return Ok(None);
        };
        let Some(check) = self.station.target.settings.checks.get(name) else { return Ok(None) };
        let variables =
            self.conditions.variables.iter().cloned().chain([("VOICERIG_TEXT", command.spoken.entry.words())]);
        Ok(Some(ask(name, check, &self.station.target, &variables.collect())?.0))
    }

    fn reply(
        &self,
        command: &Command,
        span: Span,
        alone: &DeviceAlone,
        transcriber: &mut Transcriber,
    ) -> Result<Option<Reply>> {
        if command.replies.is_empty() {
            return Ok(None);
        }
        let speech: Vec<Span> = alone.speech()?.into_iter().filter(|speech| speech.end > span.end).collect();
        let Some((first, last)) = speech.first().zip(speech.last()) else { return Ok(None) };
        let language = command.spoken.entry.language().for_text(&command.replies[0]);
        let hear = |transcriber: &mut Transcriber| {
            let said = turns::said_in(transcriber, &alone.track, Span::new(first.start, last.end), Some(language))?;
            let mut finding = Finding::NotSaid;
            for wanted in &command.replies {
                finding = finding.max(phrase::listen_for(wanted, &said, &alone.track, transcriber)?.finding);
            }
            Ok(Reply { start: first.start, text: said.text, finding })
        };
        let heard = hear(transcriber)?;
        let again = if heard.finding == Finding::Said { None } else { transcriber.again(language, hear)? };
        Ok(again.or(Some(heard)))
    }

    fn response(
        &self,
        command: &Command,
        span: Span,
        finding: Option<Finding>,
        checked: Option<bool>,
    ) -> Result<(Response, Option<Doubt>)> {
        let unsure = |doubt| (Response::Unsure, Some(doubt));
        Ok(match finding {
            _ if checked == Some(false) => (Response::Wrong, None),
            _ if command.replies.is_empty() => (Response::Right, None),
            Some(Finding::Said) => (Response::Right, None),
            Some(Finding::Unsure) => unsure(Doubt::ReplyUnclear),
            // The words may be a song's.
            Some(Finding::NotSaid) if self.conditions.kind() == NoiseKind::Playback => unsure(Doubt::ReplyUnclear),
            None if !self.signs.would_notice_voice(&self.attempt.excerpt, span.end + USUAL_LATENCY)? => {
                unsure(Doubt::Masked)
            }
            Some(Finding::NotSaid) | None => (Response::Wrong, None),
        })
    }
}
