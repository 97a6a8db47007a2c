//! The evidence of a call that was made in text. It needs no recogniser.

use audio::{Millis, Span};
use base::Result;
use format::case::{Case, Turn};
use format::evidence::{CallEvidence, Delay, DeviceCheck, PhraseEvidence, RigFault, Transcript, TurnEvidence};
use format::recording::{Cue, Entry, Event, Recording};
use itertools::Itertools;

use super::telemetry::{CallTelemetry, Prompt};
use super::{content, readings};
use crate::evidence::Reader;

/// `case` says what to look for. It must play like the one that was recorded.
pub fn gather_text(recording: &Recording, case: &Case) -> Result<CallEvidence> {
    let mut evidence = CallEvidence { target: recording.header.target.clone(), ..CallEvidence::default() };
    let language = case.language().unwrap_or_default();
    let reader = Reader::for_language(&recording.header.target.policy, language);
    // The turn of the caller's latest message, and whether that was the turn's own.
    let (mut current, mut is_own) = (None, false);
    let mut is_waiting = false;
    for Entry { at, event } in &recording.entries {
        let (at, turns) = (*at, &mut evidence.turns);
        match event {
            Event::Wrote { cue: Cue::Turn { .. }, .. } | Event::LeftOut { .. } => {
                let was_left_out = matches!(event, Event::LeftOut { .. });
                let mut turn = TurnEvidence { window: Span::new(at, at), was_left_out, ..TurnEvidence::default() };
                (turn.timing.caller_start, turn.timing.caller_end) = (at, at);
                (current, is_own) = (Some(turns.len()), true);
                turns.push(turn);
            }
            Event::RigFault { reason } => _ = evidence.rig_fault.get_or_insert(RigFault { at, reason: reason.clone() }),
            Event::PeerFault { reason } => evidence.peer_fault = Some(reason.clone()),
            Event::Derailed { reason, .. } => evidence.derailed = Some(reason.clone()),
            _ => {}
        }
        let Some(turn) = current.and_then(|index| evidence.turns.get_mut(index)) else { continue };
        match event {
            Event::Wrote { cue: Cue::StandingAnswer { text, .. }, .. } => {
                turn.standing_answers.push(text.clone());
                is_own = false;
            }
            Event::Replied { text, took } if !text.is_empty() => {
                if is_own {
                    // The reply came somewhere from the end of its wait to the moment at which it was written down.
                    let sent = turn.timing.caller_end;
                    let ends = [Span::new(sent, sent), Span::new((sent + *took).min(at), at)];
                    let uncertainty = Some(ends.into_iter().map(|end| recording.longest_hold_up(end)).sum());
                    turn.latency = Some(Delay { value: *took, raw: *took, path_delay: None, uncertainty });
                    turn.timing.reply_start = Some(turn.timing.caller_end + *took);
                }
                turn.said.push(Transcript::written(text, language.for_text(text)));
            }
            Event::Checked { name, passed, output, .. } => {
                turn.device_checks.push(DeviceCheck { name: name.clone(), passed: *passed, output: output.clone() });
            }
            _ => {}
        }
        // A turn ends with its answer, so a hook that fails later does not spoil it.
        if is_waiting {
            turn.window.end = at;
        }
        let is_outcome =
            matches!(event, Event::Replied { .. } | Event::TimedOut | Event::PeerFault { .. } | Event::RigFault { .. });
        is_waiting = matches!(event, Event::Wrote { .. }) || (is_waiting && !is_outcome);
    }
    let sent_nothing = evidence.turns.len() == case.turns.len() && evidence.turns.iter().all(|turn| turn.was_left_out);
    if sent_nothing {
        let reason = "no turn of this case can be sent as text".into();
        evidence.rig_fault.get_or_insert(RigFault { at: Millis::ZERO, reason });
    }
    evidence.add_callers_account(&recording.entries);

    let is_sent = |entry: &&Entry| matches!(entry.event, Event::Wrote { .. });
    let sent = recording.entries.iter().filter(is_sent).map(|entry| entry.at).chain([Millis(f64::MAX)]);
    let prompt = |(start, end): (Millis, Millis)| {
        let turn = evidence.turns.iter().find(|turn| turn.window.start == start);
        let reply_start = turn.and_then(|turn| turn.timing.reply_start);
        Prompt { window: Span::new(start, end), caller_end: start, reply_start, barges_in: false }
    };
    let telemetry = CallTelemetry::place(&recording.entries, sent.tuple_windows().map(prompt).collect());
    evidence.telemetry_is_ambiguous = telemetry.is_ambiguous();
    evidence.observables = telemetry.observables();
    let ends: Vec<Millis> =
        evidence.turns.iter().skip(1).map(|turn| turn.window.start).chain([Millis(f64::MAX)]).collect();
    let turns = evidence.turns.iter_mut().zip(&case.turns).zip(ends);
    for ((seen, turn), end) in turns.filter(|((seen, _), _)| !seen.was_left_out) {
        let latency = seen.latency.map(|latency| latency.value);
        seen.telemetry = telemetry.of_turn(Span::new(seen.window.start, end), latency);
        seen.phrases = phrases(turn, &seen.said);
        let (Some(reader), words) = (&reader, turn.text()) else { continue };
        seen.reply_reading =
            seen.reply_text().map(|reply| reader.reply(&reply, words.as_deref(), language)).transpose()?;
        readings::add(reader, &recording.header.target.policy, case, turn, seen)?;
    }
    content::add_written(case, reader.as_ref(), &mut evidence)?;
    Ok(evidence)
}

fn phrases(turn: &Turn, replies: &[Transcript]) -> Vec<PhraseEvidence> {
    let look_for = |phrase: &String| {
        PhraseEvidence::of_parts(replies.iter().map(|reply| PhraseEvidence::written(phrase, reply)).collect())
    };
    turn.expect.reply_phrases().filter_map(look_for).collect()
}
