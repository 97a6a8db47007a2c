//! Which stage made a turn slow: not the longest, but the one that is furthest over what is usual for it.

use audio::{Millis, median_by};
use format::telemetry::Stage;
use itertools::Itertools;

use super::{Blame, SPEECH_STAGES, TEXT_STAGES};
use crate::TurnResult;

/// A smaller excess is within what any stage varies by.
const LEAST_EXCESS: Millis = Millis(100.0);
/// How many times the next largest an excess must be, to be blamed alone.
const LEAD: f64 = 1.5;

/// A stage, or with `None` the unexplained rest.
type Part = Option<Stage>;

/// A rule of thumb for what a healthy cascade stays within.
fn allowance(stage: Stage) -> Millis {
    Millis(match stage {
        Stage::Mic | Stage::Policy => 700.0,
        Stage::Asr => 500.0,
        Stage::Tts => 300.0,
        Stage::Playback => 150.0,
        Stage::Nlu => 100.0,
    })
}

/// The rest holds the network, and the endpointing of a bot that does not time it.
fn allowance_for_rest(turn: &TurnResult) -> Millis {
    Millis(150.0) + if turn.stages_ms.contains_key(&Stage::Mic) { Millis::ZERO } else { allowance(Stage::Mic) / 2.0 }
}

/// `others` are the run's turns so far.
pub(crate) fn blame<'a>(
    turn: &TurnResult,
    limit: Millis,
    others: impl Iterator<Item = &'a TurnResult>,
    as_text: Option<&TurnResult>,
) -> Option<Blame> {
    let latency = turn.latency_ms?;
    let by_text = || by_text_run(latency, as_text?.latency_ms?);
    if turn.unexplained_ms.is_none() {
        return by_text();
    }
    let is_comparable = |other: &&TurnResult| other.stages_ms.keys().eq(turn.stages_ms.keys());
    let quick: Vec<&TurnResult> =
        others.filter(|other| other.latency_ms.is_some_and(|wait| wait <= limit)).filter(is_comparable).collect();
    let usual = |part| median_by(quick.iter().filter_map(|other| other.time_in(part)), |time| time.0);
    let allowed = |part: Part| Some(part.map_or(allowance_for_rest(turn), allowance));
    let blame = standing_out(turn, usual, "in the turns that were quick enough")
        .or_else(|| standing_out(turn, allowed, "as a rule of thumb"))
        .unwrap_or_else(|| Blame::among(&[], "no stage is slow by itself, and together they pass the limit"));
    Some(match by_text().filter(|_| blame.suspects.is_empty()) {
        Some(text) => Blame { reason: format!("{}; {}", blame.reason, text.reason), ..blame },
        None => blame,
    })
}

fn standing_out(turn: &TurnResult, usual: impl Fn(Part) -> Option<Millis>, yardstick: &str) -> Option<Blame> {
    let parts = turn.stages_ms.keys().copied().map(Some).chain([None]);
    let mut over: Vec<(Part, Millis, Millis)> =
        parts.filter_map(|part| Some((part, turn.time_in(part)?, usual(part)?))).collect();
    let excesses = over.iter().map(|(_, time, usual)| *time - *usual);
    let largest = excesses.reduce(Millis::max).filter(|&excess| excess >= LEAST_EXCESS)?;
    over.retain(|(_, time, usual)| (*time - *usual) * LEAD > largest);
    let describe = |(part, time, usual): &(Part, Millis, Millis)| match part {
        Some(stage) => format!("{stage} took {time}, against {usual}"),
        None => format!("{time} lie outside every stage that the bot reports, against {usual}"),
    };
    let reason = format!("{} {yardstick}", over.iter().map(describe).join(", and "));
    // With the rest among them, no stage can be singled out.
    let suspects: Option<Vec<Stage>> = over.iter().map(|(part, ..)| *part).collect();
    Some(Blame::among(&suspects.unwrap_or_default(), reason))
}

/// As text the whole reply is waited for, and in voice only its start, so a slow text run proves less than a quick one.
fn by_text_run(latency: Millis, as_text: Millis) -> Option<Blame> {
    let suspects: &[Stage] = match as_text.0 / latency.0 {
        share if !share.is_finite() => return None,
        ..0.35 => &SPEECH_STAGES,
        0.75.. => &TEXT_STAGES,
        _ => &[],
    };
    Some(Blame::among(suspects, format!("as text the reply took {as_text}, against {latency} in voice")))
}
