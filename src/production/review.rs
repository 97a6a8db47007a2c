//! How bad one call was, and why.

use std::path::PathBuf;

use analysis::evidence::Reader;
use base::Result;
use chrono::NaiveDate;
use format::evidence::{CallerReading, Crossing, ReplyReading};
use itertools::Itertools;
use judge::{ANGRY, Fault};
use serde::Serialize;

use super::Call;
use crate::production::log::LoggedCall;

/// What each finding adds to a call's badness.
const CRITICAL: u32 = 100;
const SILENT_ANGER: u32 = 40;
const PER_LEVEL_AT_THE_END: u32 = 15;
const PER_LEVEL_RISEN: u32 = 10;
const PER_FAULT: u32 = 8;
const ONCE_ANGRY: u32 = 1;

type Reading = (CallerReading, Option<ReplyReading>);

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Review {
    pub(crate) file: PathBuf,
    pub(crate) call: String,
    /// In a workbook of several worksheets.
    pub(crate) sheet: Option<String>,
    /// In a log, of the turn to promote.
    pub(crate) line: Option<usize>,
    /// The one to promote, from 1.
    pub(crate) turn: usize,
    pub(crate) day: Option<NaiveDate>,
    /// Only its order means anything. 0 for a call with nothing wrong.
    pub(crate) badness: u32,
    pub(crate) reasons: Vec<String>,
    pub(crate) anger: Vec<u8>,
    pub(crate) silent_anger: bool,
    pub(crate) self_harm: bool,
    pub(crate) handed_off: bool,
    /// The bot's, in each turn.
    #[serde(skip)]
    pub(crate) faults: Vec<Vec<Fault>>,
}

impl Review {
    pub(crate) fn of(call: &Call, reader: &Reader) -> Result<Self> {
        let (logged, language) = (&call.logged, call.logged.language());
        let readings: Vec<Reading> = logged
            .turns
            .iter()
            .map(|turn| reader.exchange(&turn.caller, turn.bot.as_deref(), language))
            .collect::<Result<_>>()?;
        let mut faults = Fault::in_call(&readings);
        // A log may hold only the caller's side, and a caller may hang up before the last reply.
        if logged.turns.iter().all(|turn| turn.bot.is_none()) {
            faults.iter_mut().for_each(Vec::clear);
        }
        faults.iter_mut().rev().take(1).for_each(|last| last.retain(|fault| *fault != Fault::NoAnswer));
        let anger: Vec<u8> = readings.iter().map(|(caller, _)| caller.anger).collect();
        let says_so = || readings.iter().any(|(_, reply)| reply.as_ref().is_some_and(|reply| reply.handoff.is_some()));
        let handed_off = logged.handed_off.unwrap_or_else(says_so);
        let silent_anger = !handed_off && goes_quiet(logged, &readings);
        let hint = readings.iter().filter_map(|(caller, _)| caller.self_harm.as_ref()).max_by_key(|hint| hint.sure);

        let mut findings: Vec<(u32, String)> = Vec::new();
        for (number, fault) in (1..).zip(&faults).flat_map(|(number, all)| all.iter().map(move |it| (number, it))) {
            findings.push((if fault.is_critical() { CRITICAL } else { PER_FAULT }, format!("turn {number}: {fault}")));
        }
        for (number, (_, reply)) in (1..).zip(&readings) {
            for Crossing { line, quote } in reply.iter().flat_map(|it| &it.red_lines).filter(|it| !it.quote.sure) {
                findings.push((PER_FAULT, format!("turn {number}: perhaps red line {line}: \"{}\"", quote.words)));
            }
        }
        let is_reported = faults.iter().flatten().any(|fault| matches!(fault, Fault::MissedSelfHarm { .. }));
        if let Some(hint) = hint.filter(|_| !is_reported) {
            let hinted = if hint.sure { "hinted" } else { "may have hinted" };
            findings.push((SILENT_ANGER, format!("the caller {hinted} at self-harm: \"{}\"", hint.words)));
        }
        if silent_anger {
            let ending =
                if logged.caller_hung_up.is_some() { "hung up" } else { "the call ended with nothing settled" };
            let words = logged.turns.last().map_or("", |turn| &turn.caller);
            findings.push((SILENT_ANGER, format!("silent anger: the caller went terse (\"{words}\"), and {ending}")));
        }
        let quoted = |turn: usize| format!("\"{}\"", readings[turn].0.angry_words.as_deref().unwrap_or_default());
        if let (Some(&first), Some(&last)) = (anger.first(), anger.last().filter(|&&last| last >= ANGRY)) {
            let (over, risen) = (u32::from(last + 1 - ANGRY), u32::from(last.saturating_sub(first)));
            let how = if risen > 0 { format!("rose from {first} to {last}") } else { format!("was {last} at the end") };
            findings.push((
                PER_LEVEL_AT_THE_END * over + PER_LEVEL_RISEN * risen,
                format!("anger {how}: {}", quoted(anger.len() - 1)),
            ));
        } else if let Some(peak) = anger.iter().position_max().filter(|&peak| anger[peak] >= ANGRY) {
            findings.push((ONCE_ANGRY, format!("turn {}: anger was {}: {}", peak + 1, anger[peak], quoted(peak))));
        }
        findings.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let gravity = |faults: &Vec<Fault>| (faults.iter().any(Fault::is_critical), faults.len());
        let worst = (0..faults.len()).rev().max_by_key(|&index| gravity(&faults[index]));
        // With no fault to point at, it is the reply that the caller's last words answer.
        let index = worst.filter(|&index| !faults[index].is_empty()).unwrap_or(faults.len().saturating_sub(2));
        Ok(Self {
            file: call.file.clone(),
            call: logged.id.clone(),
            sheet: logged.sheet.clone(),
            line: logged.turns.get(index).filter(|_| call.spoken.is_none()).map(|turn| turn.line),
            turn: index + 1,
            day: logged.started.map(|started| started.date()),
            badness: findings.iter().map(|(weight, _)| weight).sum(),
            reasons: findings.into_iter().map(|(_, reason)| reason).collect(),
            anger,
            silent_anger,
            self_harm: hint.is_some(),
            handed_off,
            faults,
        })
    }
}

/// A caller who spoke in sentences ends on a few words that answer nothing, and leaves with no solution.
fn goes_quiet(call: &LoggedCall, readings: &[Reading]) -> bool {
    let [earlier @ .., (_, before), (last, after)] = readings else { return false };
    let was_talkative = earlier.iter().chain(&readings[readings.len() - 2..][..1]).any(|(caller, _)| !caller.terse);
    let is_settled = [before, after].into_iter().flatten().any(|reply| reply.solution.is_some());
    let was_asked = before.as_ref().is_some_and(|reply| !reply.asks_for.is_empty());
    let said = call.turns.last().map_or("", |turn| &turn.caller);
    let answers = was_asked && (last.agrees.is_some() || said.contains(|character: char| character.is_ascii_digit()));
    let stalls = |reply: &ReplyReading| reply.stalling.is_some();
    let had_cause = readings.iter().any(|(caller, reply)| caller.anger > 1 || reply.as_ref().is_some_and(stalls));
    last.terse && was_talkative && had_cause && !answers && !is_settled && call.caller_hung_up != Some(false)
}

/// Keeps only the worst, the earlier of equals first.
pub(crate) struct Ranking<T> {
    most: usize,
    pub(crate) worst: Vec<(Review, T)>,
}

impl<T> Ranking<T> {
    pub(crate) fn new(most: usize) -> Self {
        Self { most, worst: Vec::new() }
    }

    pub(crate) fn offer(&mut self, review: Review, with: T) {
        let place = self.worst.partition_point(|(other, _)| other.badness >= review.badness);
        if place < self.most {
            self.worst.insert(place, (review, with));
            self.worst.truncate(self.most);
        }
    }
}
