//! Gathers the evidence of a line that a synthesiser spoke alone.

use audio::{Millis, Span};
use base::Result;
use format::case::{Case, Turn};
use format::evidence::{CallEvidence, RigFault, TurnEvidence, TurnTiming};
use format::recording::{Event, Recording, TrackName};
use language::mishearing;

use crate::evidence::{Transcriber, delivery};

pub(super) fn gather(recording: &Recording, case: &Case, transcriber: &mut Transcriber) -> Result<CallEvidence> {
    let rig_fault = recording.entries.iter().find_map(|entry| match &entry.event {
        Event::RigFault { reason } => Some(RigFault { at: entry.at, reason: reason.clone() }),
        _ => None,
    });
    let line = recording.header.line.map(|line| line.kind);
    let turn = line.and(case.turns.first()).map(|turn| spoken(recording, case, turn, transcriber)).transpose()?;
    let language = turn.as_ref().map(|turn| turn.said[0].language).or(case.language());
    Ok(CallEvidence {
        target: recording.header.target.clone(),
        line,
        model: transcriber.model_for(language.unwrap_or_default()).into(),
        rig_fault,
        turns: Vec::from_iter(turn),
        ..CallEvidence::default()
    })
}

fn spoken(recording: &Recording, case: &Case, turn: &Turn, transcriber: &mut Transcriber) -> Result<TurnEvidence> {
    let track = recording.track(TrackName::Bot)?;
    let window = Span::new(Millis::ZERO, track.duration());
    let heard = transcriber.transcribe_all(&track, case.language())?;
    let delivery = match &turn.user {
        Some(text) => delivery::measure_scripted(&track, window, &heard, text)?,
        None => delivery::measure(&track, window, Some(&heard))?,
    };
    let against = |text: &String| mishearing::compare(text, &heard.text, heard.language, &turn.expect.says);
    Ok(TurnEvidence {
        window,
        timing: TurnTiming { reply_start: Some(window.start), reply_end: Some(window.end), ..TurnTiming::default() },
        delivery: Some(delivery),
        against_text: turn.user.as_ref().map(against),
        said: vec![heard],
        heard_again_by: transcriber.stand_in().map(String::from),
        ..TurnEvidence::default()
    })
}
