//! Gathers the evidence of a finished voice call, with the offline detectors and the models.

use std::path::Path;

use audio::{Millis, Rate, Span, Track};
use base::{Error, Result};
use format::case::{Case, ReplyKind, Turn};
use format::evidence::{
    Apology, CallEvidence, CallerOrigin, Control, DeviceCheck, Finding, Network, Rehearing, RigFault, Transcript,
    TurnEvidence, TurnTiming,
};
use format::recording::{Cue, Entry, Event, LineKind, Recording, TrackName};
use format::target::WakeSign;
use language::{Language, mishearing, was_heard};

use super::alignment::Alignment;
use super::surveyed::Call;
use super::telemetry::{CallTelemetry, Prompt};
use super::{content, gather_text, imported, network, opening, readings, synthesised, voice};
use crate::evidence::{Reader, Transcriber, delivery, turns};
use measure::echo::Effort;
use measure::timing::{Stop, Timeline, stop_of};

/// A sound played for the bot, with what came back.
struct Exchange<'a> {
    cue: &'a Cue,
    played: Span,
    timing: TurnTiming,
    /// When the caller's next sound went out.
    until: Millis,
}

impl Exchange<'_> {
    fn prompt(&self) -> Prompt {
        let TurnTiming { caller_end, reply_start, barge_in, .. } = self.timing;
        let window = Span::new(self.played.start, self.until);
        Prompt { window, caller_end, reply_start, barges_in: barge_in.is_some() }
    }
}

/// `case` says what to listen for. It must play like the one that was recorded.
pub fn gather(
    recording: &Recording,
    case: &Case,
    transcriber: &mut Transcriber,
    again: &Rehearing,
) -> Result<CallEvidence> {
    if recording.header.target.is_text {
        return gather_text(recording, case);
    }
    if recording.header.target.synthesis.is_some() {
        return synthesised::gather(recording, case, transcriber);
    }
    let mut evidence = CallEvidence {
        target: recording.header.target.clone(),
        line: recording.header.line.map(|line| line.kind),
        model: transcriber.model_for(case.language().unwrap_or_default()).into(),
        ..CallEvidence::default()
    };
    let (mut cues, mut played, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    let mut bot_until = None;
    for entry in &recording.entries {
        match &entry.event {
            Event::Played { cue, span } => {
                cues.push(cue);
                played.push(*span);
            }
            Event::RigFault { reason } => faults.push(RigFault { at: entry.at, reason: reason.clone() }),
            Event::PeerFault { reason } => evidence.peer_fault = evidence.peer_fault.or(Some(reason.clone())),
            Event::Derailed { reason, .. } => evidence.derailed = Some(reason.clone()),
            Event::Handoff { reason } => evidence.handoff = Some(reason.clone()),
            Event::Transferred { bot_until: until, confirmed } => {
                (bot_until, evidence.handoff_is_unconfirmed) = (Some(*until), !confirmed);
            }
            Event::NotConnected(refusal) => evidence.not_connected = Some(refusal.clone()),
            Event::HungUp => evidence.hung_up = true,
            _ => {}
        }
    }
    if evidence.line.is_some() && evidence.not_connected.is_none() {
        evidence.network = Network::of(&recording.entries);
        faults.extend(network::fault(&recording.entries));
        let caller = recording.track(TrackName::Caller)?;
        let (alignment, bot) = Alignment::of(recording, &caller, &played)?;
        // The rig did not choose when its caller spoke, and its times are to be those that `analyze` gave.
        let is_imported = evidence.line == Some(LineKind::Imported);
        let timeline =
            Timeline::survey_with(&caller, &bot, if is_imported { Effort::Quick } else { Effort::Thorough })?;
        let is_owed =
            |index: usize, timing: &TurnTiming| !is_imported && is_owed(cues[index], timing, case, &recording.entries);
        let timings = timeline.turns_in_call(&played, is_owed, bot_until);
        let preamble =
            cues.iter().zip(&timings).filter(|(cue, _)| cue.turn().is_none()).map(|(_, timing)| timing.reply());
        let spoken: Vec<Option<Span>> = [timeline.greeting(&timings)].into_iter().chain(preamble).collect();
        let end = caller.duration().max(bot.duration());
        // A fault that ends the call is noted a moment after the tracks' last samples, and spoils the turn that it cut.
        let during_call = recording.entries.iter().take_while(|entry| entry.event != Event::Ended);
        faults.extend(during_call.filter_map(|entry| match &entry.event {
            Event::RigFault { reason } if entry.at > end => Some(RigFault { at: end, reason: reason.clone() }),
            _ => None,
        }));
        let exchanges: Vec<Exchange> = (cues.into_iter().zip(timings).enumerate())
            .map(|(index, (cue, timing))| Exchange {
                cue,
                played: played[index],
                timing,
                until: played.get(index + 1).map_or(end, |next| next.start),
            })
            .collect();
        faults.extend(uncancelled_leak(&exchanges, &alignment, &timeline));
        let telemetry = CallTelemetry::place(&recording.entries, exchanges.iter().map(Exchange::prompt).collect());
        evidence.telemetry_is_ambiguous = telemetry.is_ambiguous();
        evidence.observables = telemetry.observables();
        let mut call = Call {
            telemetry,
            recording,
            case,
            caller: &caller,
            bot: &bot,
            timeline: &timeline,
            alignment: &alignment,
            transcriber,
        };
        call.transcriber.hear_again(again.greeting);
        opening::add(&mut call, &mut evidence, &spoken)?;
        for (index, turn) in case.turns.iter().enumerate() {
            let own: Vec<&Exchange> = exchanges.iter().filter(|exchange| exchange.cue.turn() == Some(index)).collect();
            let Some(main) = own.iter().position(|exchange| matches!(exchange.cue, Cue::Turn { .. })) else { break };
            call.transcriber.hear_again(again.turns.contains(&index));
            let found = call.turn(index, turn, &own, main)?;
            faults.extend(talked_over(case, &evidence.turns, own[0]).filter(|_| !is_imported));
            if found.line_was_dead && alignment.probe_failed(own[main].played) {
                let reason = "the input gave only zeros, and the loopback probe failed; check the cables and the microphone's permission";
                faults.push(RigFault { at: found.window.start + Millis(1.0), reason: reason.into() });
            }
            evidence.turns.push(found);
        }
        if is_imported {
            imported::add(&recording.entries, &mut evidence);
        } else {
            faults.extend(opening::late_greeting(&call, &evidence));
        }
        content::add(&mut call, &mut evidence)?;
        call.transcriber.hear_again(false);
        voice::add(&mut call, &mut evidence)?;
        faults.extend(alignment.faults(timeline.echo()));
        evidence.bench_notes = alignment.notes();
        evidence.echo = timeline.echo();
        // A bot that fills the caller's pause has left no dead air.
        for Entry { event, .. } in recording.entries.iter().filter(|_| case.is_reacting()) {
            let Event::Paused { span } = event else { continue };
            for turn in &mut evidence.turns {
                turn.timing.dead_air.retain(|gap| gap.end <= span.start || span.end <= gap.start);
            }
        }
    }
    evidence.rig_fault = faults.into_iter().min_by(|a, b| a.at.0.total_cmp(&b.at.0));
    evidence.add_callers_account(&recording.entries);
    let played: Vec<&[String]> = evidence.turns.iter().map(|turn| &turn.standing_answers[..]).collect();
    evidence.caller_origin = CallerOrigin::of(&recording.header.case, &recording.header.clip_origins, &played);
    Ok(evidence)
}

/// Whether the caller went on without the reply, or the promised answer, to this sound.
fn is_owed(cue: &Cue, timing: &TurnTiming, case: &Case, entries: &[Entry]) -> bool {
    let Cue::Turn { turn } = *cue else { return false };
    let wants_speech = case.turns.get(turn).is_some_and(|turn| turn.expected_reply() == Some(ReplyKind::Speech));
    wants_speech
        && (timing.reply_start.is_none() || entries.iter().any(|entry| entry.event == Event::Unanswered { turn }))
}

/// A leak that could not be cancelled would be timed and transcribed as the bot.
fn uncancelled_leak(exchanges: &[Exchange], alignment: &Alignment, timeline: &Timeline) -> Option<RigFault> {
    let first = exchanges.iter().find(|exchange| timeline.may_mistake_caller(&exchange.timing))?;
    let reason = "the microphone hears the caller, and that echo could not be told from the bot; damp the room, or \
                  give the caller a longer line";
    alignment.hears_caller().then(|| RigFault { at: first.played.start + Millis(1.0), reason: reason.into() })
}

/// The quick detector can take a pause for the end of a reply. Speaking then is the rig's fault, not the bot's.
fn talked_over(case: &Case, earlier: &[TurnEvidence], first: &Exchange) -> Option<RigFault> {
    let (index, previous) = (earlier.len(), earlier.last());
    let after_media = index > 0 && case.turns[index - 1].expect.reply == Some(ReplyKind::Media);
    let was_meant = case.turns[index].barge_in.is_some() || after_media || previous.is_some_and(|turn| turn.overran);
    first.timing.barge_in.filter(|_| !was_meant)?;
    let at = first.played.start;
    // A reply that missed its time-out has failed all the same, but one that was cut short cannot be judged.
    let (at, setting) = match previous.map(|turn| turn.timing.reply_start) {
        Some(Some(start)) if start < at - Millis(500.0) => (at - Millis(1.0), "reply_pause_ms"),
        Some(_) => (at + Millis(1.0), "reply_timeout_ms"),
        None => (at, "greeting_wait_ms` or `reply_pause_ms"),
    };
    let reason = format!("the rig began turn {} while the bot was speaking; raise `{setting}`", index + 1);
    Some(RigFault { at, reason })
}

impl Call<'_> {
    /// `exchanges[main]` is the turn itself. A wake word comes before it, and standing answers after.
    fn turn(&mut self, index: usize, turn: &Turn, exchanges: &[&Exchange], main: usize) -> Result<TurnEvidence> {
        let (exchange, bot_alone) = (exchanges[main], self.timeline.bot_alone());
        let timing = &exchange.timing;
        let since_caller = |time: Option<Millis>| time.map(|time| self.alignment.delay(timing.caller_end, time));
        let mut found = TurnEvidence {
            window: Span::new(exchanges[0].played.start, exchanges[exchanges.len() - 1].until),
            timing: timing.clone(),
            latency: since_caller(timing.reply_start),
            first_sound_latency: since_caller(timing.first_sound),
            sounds: self.timeline.other_sounds(Span::new(timing.caller_start, exchange.until)),
            line_was_dead: is_all_zeros(self.bot, Span::new(timing.caller_end, exchange.until))?,
            probe: self.alignment.probe(exchange.played),
            heard_again_by: self.transcriber.stand_in().map(String::from),
            wake_word_played: main > 0,
            last_reply: exchanges[exchanges.len() - 1].timing.reply(),
            ..TurnEvidence::default()
        };
        let latency = found.latency.map(|latency| latency.value);
        found.telemetry = self.telemetry.of_turn(Span::new(exchange.played.start, found.window.end), latency);
        // With a wake word, it is the wake word that interrupts.
        let opening = &exchanges[0].timing;
        if let Some(Stop { at, between }) = self.silent_at(opening)? {
            let since_start = |time: Millis| self.alignment.delay(opening.caller_start, time);
            found.stop = Some(since_start(at));
            found.stop_range = between.map(|span| [span.start, span.end].map(|time| since_start(time).value));
        }
        found.timing.barge_in = opening.barge_in;

        let interjection = self.timeline.speech_before_reply(timing);
        if let Some(span) = interjection {
            found.said.push(turns::said_in(self.transcriber, bot_alone, span, self.case.language())?);
        }
        for (position, exchange) in exchanges[main..].iter().enumerate() {
            if let Cue::StandingAnswer { text, .. } = exchange.cue {
                found.standing_answers.push(text.clone());
            }
            let reply = turns::reply(self.transcriber, bot_alone, &exchange.timing, self.case.language())?;
            let Some((reply, span)) = reply.zip(exchange.timing.reply()) else { continue };
            if position == 0 && reply.filler.is_some() {
                found.answer_latency = since_caller(reply.answer_start);
            }
            found.open_promise = reply.promise.filter(|_| main + position + 1 == exchanges.len());
            // The first reply stands for the turn, unless the apology comes only after a standing answer.
            if found.delivery.as_ref().is_none_or(|first| first.apology.is_none()) {
                let delivery = delivery::measure(bot_alone, span.widened(Millis(100.0)), Some(&reply.transcript))?;
                found.delivery = found.delivery.filter(|_| delivery.apology.is_none()).or(Some(delivery));
            }
            found.said.push(reply.transcript);
        }
        for wanted in turn.expect.reply_phrases() {
            found.phrases.extend(self.listen_for(wanted, &found.said, bot_alone)?);
        }
        let apology = found.delivery.as_ref().and_then(|delivery| delivery.apology.as_ref());
        if apology.is_none() && turn.expect.concerns_apology() {
            let mut nearest = Vec::new();
            let apologies = found.said.first().and_then(|said| said.language.profile().apologies.as_ref());
            for word in apologies.map_or(&[][..], |it| it.commonest) {
                nearest.extend(self.listen_for(word, &found.said, bot_alone)?);
            }
            // A word that was plainly heard is known to be no apology: "Sorry?" asks the caller to repeat.
            nearest.retain(|evidence| !evidence.scores.is_empty());
            found.near_apology = nearest.into_iter().max_by_key(|evidence| evidence.finding);
        }
        if let Some((path, apology)) = turn.expect.apology_like.as_ref().zip(apology) {
            let approved = approved_apology(path, self.case.language(), self.transcriber)?;
            found.reference = Some(format::evidence::compare(apology, &approved));
        }
        self.add_commands(index, &mut found);
        if found.woke.is_none() && (found.wake_word_played || turn.expect.stays_asleep) {
            found.woke = self.woke(&found, exchanges[0]);
        }
        self.add_hearing(turn, &mut found)?;
        self.add_readings(turn, &mut found)?;
        Ok(found)
    }

    /// When an interrupted bot fell silent. The room's reverberation is not counted as its speech.
    fn silent_at(&self, turn: &TurnTiming) -> Result<Option<Stop>> {
        if self.recording.header.line.is_some_and(|line| line.kind == LineKind::SoundCard) {
            return self.timeline.silent_in_room(turn);
        }
        Ok(stop_of(turn))
    }

    fn add_readings(&mut self, turn: &Turn, found: &mut TurnEvidence) -> Result<()> {
        let (language, words) = (self.case.language().unwrap_or_default(), turn.text());
        let policy = &self.recording.header.target.policy;
        let Some(reader) = Reader::for_language(policy, language) else { return Ok(()) };
        if !found.said.is_empty() {
            let track = self.timeline.bot_alone();
            found.reply_reading = Some(reader.spoken_reply(&found.said, words.as_deref(), track, self.transcriber)?);
        }
        readings::add(&reader, policy, self.case, turn, found)
    }

    fn add_commands(&self, index: usize, found: &mut TurnEvidence) {
        for entry in &self.recording.entries {
            match &entry.event {
                Event::Overran { turn } if *turn == index => found.overran = true,
                Event::Unanswered { turn } if *turn == index => found.gave_up_on_answer = true,
                Event::TimedOut if found.window.contains(entry.at) => {
                    found.timed_out_at = found.timed_out_at.or(Some(entry.at));
                }
                Event::Awake { turn, awake } if *turn == index => found.woke = Some(*awake),
                Event::Checked { turn, name, passed, output } if *turn == index => {
                    let check = DeviceCheck { name: name.clone(), passed: *passed, output: output.clone() };
                    found.device_checks.push(check);
                }
                _ => {}
            }
        }
    }

    fn woke(&self, found: &TurnEvidence, first: &Exchange) -> Option<bool> {
        let replied = !found.said.is_empty() || first.timing.reply_start.is_some();
        let sounded = |until| !self.timeline.other_sounds(Span::new(first.timing.caller_start, until)).is_empty();
        match self.recording.header.target.wake_sign.unwrap_or_default() {
            WakeSign::Reply => Some(replied || found.sounds.iter().any(|sound| sound.end > found.timing.caller_end)),
            // A device that answers was awake, even if its chime was lost under the caller's voice.
            WakeSign::Chime => Some(replied || sounded(found.window.end)),
            WakeSign::Command => None,
        }
    }

    /// What the bot misheard and, where it seems to have, whether the clip is to blame.
    fn add_hearing(&mut self, turn: &Turn, found: &mut TurnEvidence) -> Result<()> {
        if !found.timing.caller_spoke {
            return Ok(());
        }
        let spoken = found.timing.caller_span();
        found.caller_arousal = delivery::measure(self.caller, spoken.widened(Millis(100.0)), None)?.whole.arousal;
        let (text, heard) = (turn.text(), found.telemetry.heard.as_deref());
        let language = self.case.language().unwrap_or_else(|| Language::detect(heard.unwrap_or("")));
        let against_text =
            |other: &str| text.as_ref().map(|text| mishearing::compare(text, other, language, &turn.expect.heard));
        found.mishearings = heard.and_then(against_text);

        let expects_telemetry = !self.recording.header.target.shows.is_empty();
        let is_unheard =
            |phrase: &&String| expects_telemetry && !was_heard(phrase, heard.unwrap_or(""), text.as_deref(), language);
        let is_not_read_back = |value: &&String| found.phrase(value).is_some_and(|it| it.finding != Finding::Said);
        let unheard = turn.expect.heard.iter().filter(is_unheard);
        let missed: Vec<&String> = unheard.chain(turn.expect.read_back.iter().filter(is_not_read_back)).collect();
        if missed.is_empty() && found.mishearings.as_ref().is_none_or(|mishearings| mishearings.errors == 0) {
            return Ok(());
        }
        let control = [turns::said_in(self.transcriber, self.caller, spoken, self.case.language())?];
        let mut phrases = Vec::new();
        for wanted in missed {
            phrases.extend(self.listen_for(wanted, &control, self.caller)?);
        }
        let [Transcript { text, .. }] = control;
        found.control = Some(Control { mishearings: against_text(&text), text, phrases });
        Ok(())
    }
}

/// The apology in a recording that the user approved.
pub fn approved_apology(path: &Path, language: Option<Language>, transcriber: &mut Transcriber) -> Result<Apology> {
    let track = Track::read_mono(path)?;
    let transcript = transcriber.transcribe_all(&track, language)?;
    let delivery = delivery::measure(&track, Span::new(Millis::ZERO, track.duration()), Some(&transcript))?;
    delivery.apology.ok_or_else(|| Error::bad_file(path, "no apology was heard in this reference"))
}

fn is_all_zeros(track: &Track, span: Span) -> Result<bool> {
    const BLOCK: usize = 1 << 16;
    let range = Rate::ANALYSIS.range_of(span);
    for start in range.clone().step_by(BLOCK) {
        if track.samples(start..range.end.min(start + BLOCK))?.iter().any(|&sample| sample != 0.0) {
            return Ok(false);
        }
    }
    Ok(true)
}
