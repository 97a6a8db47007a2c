//! A failed turn of a run or a baseline.

use std::path::Path;

use audio::Millis;
use base::{Error, Result, files, suggestion};
use format::case::{self, Case};
use format::evidence::{CallEvidence, EVIDENCE_FILE};
use format::recording::{Cue, Event, Recording, TrackName};
use judge::compare::some_of;
use judge::{CallResult, Check, Fingerprint, Outcome, Results, Verdict, checks};

use super::{BadCall, Choice, Exchange};
use crate::store::read_results;

/// The bot's track is cut on its own clock, which on a sound card is a little off the caller's.
const MARGIN: Millis = Millis(400.0);

pub(crate) fn from_run(folder: &Path, choice: Choice) -> Result<BadCall> {
    let results = read_results(folder)?;
    let call = chosen_call(&results, choice.call).map_err(|error| error.within(folder.display()))?;
    let recording = Recording::open(&folder.join(&call.recording))?;
    let mut case = as_judged(&recording, call);
    let reached = call.turns.iter().take(case.turns.len()).take_while(|turn| turn.reached).count();
    if reached == 0 {
        return Err(Error::bad_file(&recording.folder, "this call played no turn, so there is nothing to promote"));
    }
    let first_failed = call.turns.iter().position(|turn| turn.verdict == Some(Verdict::Fail));
    let last = choice.turn_among(reached)?.or(first_failed).unwrap_or(reached - 1);
    // A failure of the call as a whole may lie in the turns that it never reached.
    let is_of_call = choice.turn.is_none() && first_failed.is_none();
    let checks = if is_of_call { &call.checks } else { &call.turns[last].checks };
    let count = if is_of_call { case.turns.len() } else { last + 1 };
    if count < case.turns.len() {
        case.turns.truncate(count);
        case.expect = Default::default();
    }
    let replies = call.turns.iter().take(count).map(|turn| turn.reply_text.clone());
    let mut exchanges: Vec<Exchange> = replies.map(|reply| Exchange { reply, ..Exchange::default() }).collect();
    cut_audio(&recording, &mut case, &mut exchanges)?;
    let case = Case {
        id: format!("{}-turn-{count}", case.id),
        description: None,
        caller: None,
        known_failure: None,
        retired: None,
        policy_version: call.policy.current.clone().or(case.policy_version),
        ..case
    };
    let run = std::path::absolute(folder).unwrap_or_default().file_name().unwrap_or_default().display().to_string();
    let faults = checks.iter().filter(|check| check.outcome == Outcome::Fail).map(fault).collect();
    Ok(BadCall { source: format!("the run {run}, {}", call.recording), case, exchanges, faults, is_logged: false })
}

fn fault(check: &Check) -> String {
    let subject = check.subject.as_ref().map_or(String::new(), |subject| format!(" \"{subject}\""));
    let stage = check.stage.map_or(String::new(), |stage| format!(" [stage: {stage}]"));
    format!("{}{subject}: {}{stage}", check.name, check.reason)
}

/// By its case or its folder. Of a case's repeats, the first that failed.
fn chosen_call<'a>(results: &'a Results, name: Option<&str>) -> Result<&'a CallResult> {
    let has_failed = |call: &&CallResult| call.verdict == Verdict::Fail;
    if let Some(name) = name {
        let mut named =
            results.calls.iter().filter(|call| call.case == name || Path::new(&call.recording).ends_with(name));
        let hint = || suggestion(name, results.cases.iter().map(|case| case.case.as_str()));
        let found = named.clone().find(has_failed).or_else(|| named.next());
        return found.ok_or_else(|| Error::input(format!("it has no call of `{name}`; {}", hint())));
    }
    let failed: Vec<&String> = results.cases.iter().filter(|case| case.failed > 0).map(|case| &case.case).collect();
    match (results.calls.iter().find(has_failed), failed.len()) {
        (Some(call), 1) => Ok(call),
        (Some(_), _) => {
            Err(Error::input(format!("several cases failed; choose one with --call: {}", some_of(&failed))))
        }
        (None, _) => Err(Error::input("no call failed; for one that passed wrongly, give --call, --turn and --expect")),
    }
}

/// The case may have been edited, and the call judged again, since it was played.
fn as_judged(recording: &Recording, call: &CallResult) -> Case {
    let recorded = &recording.header.case;
    let edited = case::load_file(&recording.header.case_file, false, &checks::FIELDS).unwrap_or_default();
    let is_it = |case: &Case| Fingerprint::of_case(case) == call.fingerprint.case;
    edited.iter().filter_map(|file| file.case.as_played(recorded)).find(is_it).unwrap_or_else(|| recorded.clone())
}

/// A turn keeps its own clips where they still exist. Otherwise it gets what really went out on the line.
fn cut_audio(recording: &Recording, case: &mut Case, exchanges: &mut [Exchange]) -> Result<()> {
    let track =
        |name: TrackName| recording.folder.join(name.file()).is_file().then(|| recording.track(name)).transpose();
    let (caller, bot) = (track(TrackName::Caller)?, track(TrackName::Bot)?);
    let exists = |file: &Option<std::path::PathBuf>| file.as_ref().is_some_and(|file| file.is_file());
    for (index, (turn, exchange)) in case.turns.iter_mut().zip(&mut *exchanges).enumerate() {
        if turn.utterance().is_none()
            || (exists(&turn.audio) && turn.then.as_ref().is_none_or(|then| exists(&then.audio)))
        {
            continue;
        }
        let played = recording.entries.iter().find_map(|entry| match entry.event {
            Event::Played { cue: Cue::Turn { turn }, span } if turn == index => Some(span),
            _ => None,
        });
        exchange.clip = caller.as_ref().zip(played).map(|(track, span)| track.clip(span)).transpose()?;
        if exchange.clip.is_some() {
            (turn.user, turn.then) = (turn.text(), None);
        } else if turn.as_text().is_some() {
            turn.audio.take_if(|file| !file.is_file());
            turn.then.iter_mut().for_each(|then| drop(then.audio.take_if(|file| !file.is_file())));
        }
    }
    case.standing_answers.iter_mut().for_each(|answer| drop(answer.audio.take_if(|file| !file.is_file())));
    if let Some(bot) = bot {
        let evidence: CallEvidence = files::read_json(&recording.folder.join(EVIDENCE_FILE))?;
        let last = exchanges.len() - 1;
        let reply = evidence.turns.get(last).and_then(|turn| turn.timing.reply());
        exchanges[last].reply_clip = reply.map(|span| bot.clip(span.widened(MARGIN))).transpose()?;
    }
    Ok(())
}
