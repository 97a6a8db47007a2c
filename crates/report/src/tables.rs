//! The results as tables, with a row for each case, call, turn and check. An empty cell was not observed.

use audio::Millis;
use format::sheet::{Cell, Table};
use format::telemetry::Stage;
use itertools::Itertools;
use judge::compare::{Change, Comparison, Group};
use judge::{CallResult, CaseResult, Check, Outcome, Results, TurnResult};

use super::code;
use super::marks::Review;

pub(crate) const NAMES: [&str; 6] = ["cases", "calls", "turns", "checks", "comparison", "marks"];

/// Each cell with its column's heading.
type Row = Vec<(&'static str, Cell)>;

/// A table that would have no row is left out.
pub(crate) fn of(results: &Results, comparison: Option<&Comparison>, review: Option<&Review>) -> Vec<Table> {
    let calls = || results.calls.iter();
    let rows: [Vec<Row>; NAMES.len()] = [
        results.cases.iter().map(|result| case(result, comparison)).collect(),
        calls().map(call).collect(),
        calls().flat_map(|call| (1..).zip(&call.turns).map(|(number, result)| turn(call, number, result))).collect(),
        calls().flat_map(checks).collect(),
        comparison.map(changes).unwrap_or_default(),
        review.map(marks).unwrap_or_default(),
    ];
    let table = |(name, rows): (&str, Vec<Row>)| {
        let header = rows.first()?.iter().map(|(heading, _)| (*heading).into()).collect();
        let rows = rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect()).collect();
        Some(Table { name: name.into(), header, rows })
    };
    NAMES.into_iter().zip(rows).filter_map(table).collect()
}

fn case(case: &CaseResult, comparison: Option<&Comparison>) -> Row {
    let mut row = vec![
        ("case", case.case.as_str().into()),
        ("verdict", name(&case.verdict)),
        ("severity", name(&case.severity)),
        ("standing", name(&case.standing)),
        ("known_failure", yes_or_no(case.excused)),
        ("passed", case.passed.into()),
        ("failed", case.failed.into()),
        ("inconclusive", case.inconclusive.into()),
        ("not_called", case.not_called.into()),
        ("pass_rate", rounded(case.pass_rate)),
        ("pass_rate_low", rounded(case.interval.map(|interval| interval.low))),
        ("pass_rate_high", rounded(case.interval.map(|interval| interval.high))),
        ("latency_p50_ms", millis(case.latency.map(|latency| latency.p50))),
        ("latency_p95_ms", millis(case.latency.map(|latency| latency.p95))),
    ];
    row.extend(comparison.map(|comparison| {
        let change = comparison.cases.iter().find(|change| change.case == case.case);
        ("against_baseline", name(&change.map(|change| change.shift)))
    }));
    row
}

fn which(call: &CallResult) -> Row {
    vec![("case", call.case.as_str().into()), ("repeat", (call.repeat + 1).into())]
}

fn call(call: &CallResult) -> Row {
    let failed = || call.all_checks().filter(|check| check.outcome == Outcome::Fail);
    let rest = vec![
        ("verdict", name(&call.verdict)),
        ("failed_checks", listed(failed().map(|check| check.name.into()))),
        ("stages", listed(failed().filter_map(|check| Some(check.stage?.to_string())))),
        ("skipped_checks", call.all_checks().filter(|check| check.outcome == Outcome::Skipped).count().into()),
        ("longest_wait_ms", millis(call.turns.iter().filter_map(|turn| turn.latency_ms).reduce(Millis::max))),
        ("response_score", rounded(call.scores.response.score)),
        ("scenario", call.scenario.as_deref().into()),
        ("intensity", name(&call.intensity)),
        ("slice", call.slice.as_deref().into()),
        ("language", name(&call.language)),
        ("severity", name(&call.severity)),
        ("priority", name(&call.priority)),
        ("tier", name(&call.tier)),
        ("tags", listed(call.tags.iter().cloned())),
        ("caller_origin", name(&call.caller_origin)),
        ("rig_fault", call.rig_fault.as_deref().into()),
        ("recording", call.recording.as_str().into()),
    ];
    [which(call), rest].concat()
}

fn turn(call: &CallResult, number: usize, turn: &TurnResult) -> Row {
    let stage = |stage| millis(turn.stages_ms.get(&stage).copied());
    let (misheard, apology) = (turn.mishearings.as_ref(), turn.apology.as_ref());
    let rest = vec![
        ("turn", number.into()),
        ("verdict", if turn.reached { name(&turn.verdict) } else { "not reached".into() }),
        ("caller_said", turn.user.as_deref().into()),
        ("bot_heard", turn.heard.as_deref().into()),
        ("bot_said", turn.reply_text.as_deref().into()),
        ("intent", turn.understood.as_ref().and_then(|understood| understood.intent.as_deref()).into()),
        ("hearing_errors", misheard.map(|misheard| misheard.errors).into()),
        ("hearing_length", misheard.map(|misheard| misheard.length).into()),
        ("latency_ms", millis(turn.latency_ms)),
        ("mic_ms", stage(Stage::Mic)),
        ("asr_ms", stage(Stage::Asr)),
        ("nlu_ms", stage(Stage::Nlu)),
        ("policy_ms", stage(Stage::Policy)),
        ("tts_ms", stage(Stage::Tts)),
        ("playback_ms", stage(Stage::Playback)),
        ("unexplained_ms", millis(turn.unexplained_ms)),
        ("apology_is_flat", apology.map(|apology| apology.flat.map_or("inconclusive".into(), yes_or_no)).into()),
        ("blamed_stage", name(&turn.blame.as_ref().and_then(|blame| blame.stage))),
    ];
    [which(call), rest].concat()
}

fn checks(call: &CallResult) -> Vec<Row> {
    let of_turns =
        (1..).zip(&call.turns).flat_map(|(number, turn)| turn.checks.iter().map(move |check| (Some(number), check)));
    let row = |(turn, check): (Option<usize>, &Check)| {
        let rest = vec![
            ("turn", turn.into()),
            ("check", check.name.into()),
            ("subject", check.subject.as_deref().into()),
            ("outcome", name(&check.outcome)),
            ("stage", name(&check.stage)),
            ("reason", check.reason.as_str().into()),
            ("source", name(&check.source)),
            ("start_ms", millis(check.span.map(|span| span.start))),
            ("end_ms", millis(check.span.map(|span| span.end))),
        ];
        [which(call), rest].concat()
    };
    call.checks.iter().map(|check| (None, check)).chain(of_turns).map(row).collect()
}

fn changes(comparison: &Comparison) -> Vec<Row> {
    let buckets = comparison.buckets.iter().map(|bucket| ("bucket", code(&bucket.bucket), &bucket.group));
    let slices = comparison.slices.iter().map(|slice| (slice.by.as_str(), slice.name.clone(), &slice.group));
    let row = |by: &str, part: &str, group: &Group, change: &Change| -> Row {
        vec![
            ("by", by.into()),
            ("name", part.into()),
            ("metric", name(&change.metric)),
            ("baseline", rounded(Some(change.baseline))),
            ("candidate", rounded(Some(change.candidate))),
            ("change_low", rounded(change.interval.map(|interval| interval.low))),
            ("change_high", rounded(change.interval.map(|interval| interval.high))),
            ("adjusted_p", change.adjusted_p.into()),
            ("trend", name(&change.trend)),
            ("cases", change.cases.into()),
            ("broke", group.broke.len().into()),
            ("fixed", group.fixed.len().into()),
        ]
    };
    let groups = [("all", String::new(), &comparison.overall)].into_iter().chain(buckets).chain(slices);
    let mut rows = Vec::new();
    for (by, part, group) in groups {
        rows.extend(group.changes.iter().map(|change| row(by, &part, group, change)));
    }
    rows
}

fn marks(review: &Review) -> Vec<Row> {
    let marks = review.calls.iter().flat_map(|call| call.marks.iter().map(move |mark| (call, mark)));
    let rows = marks.map(|(call, mark)| {
        vec![
            ("case", call.case.as_str().into()),
            ("verdict", name(&call.verdict)),
            ("reviewer", mark.reviewer.as_str().into()),
            ("reviewer_verdict", name(&mark.verdict)),
            ("note", mark.note.as_str().into()),
            ("disputes", listed(call.disputes.iter().map(code))),
            ("marked_at", name(&mark.marked_at)),
            ("recording", call.recording.as_str().into()),
        ]
    });
    rows.collect()
}

fn name(name: &impl serde::Serialize) -> Cell {
    Some(code(name)).filter(|code| !code.is_empty()).into()
}

fn yes_or_no(holds: bool) -> Cell {
    if holds { "yes" } else { "no" }.into()
}

fn millis(time: Option<Millis>) -> Cell {
    time.map(|time| time.0.round() + 0.0).into()
}

fn rounded(number: Option<f64>) -> Cell {
    number.map(|number| (number * 1e4).round() / 1e4).into()
}

fn listed(names: impl Iterator<Item = String>) -> Cell {
    let names = names.sorted().dedup().collect_vec();
    (!names.is_empty()).then(|| names.join(", ")).into()
}
