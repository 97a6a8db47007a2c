use std::path::Path;

use audio::{Decibels, Millis, Semitones, Span};
use base::Source;
use format::case::{Case, Intensity, KnownFailure, Severity};
use format::evidence::{Apology, CallEvidence, Prosody};
use format::telemetry::Stage;
use format::usage::Spend;
use language::Language;

use super::*;
use crate::{Standing, TurnResult, judge_call};

pub(crate) fn check(name: &'static str, passes: bool) -> Check {
    Check::new(name, Outcome::of(passes), "")
}

pub(crate) fn apology(spread: f32) -> Apology {
    let prosody = Prosody {
        energy_range_db: Some(Decibels(18.0)),
        pitch_spread_st: Some(Semitones(spread)),
        voiced_ms: Millis(1000.0),
        ..Prosody::default()
    };
    Apology {
        expressiveness: None,
        wrong_tone: None,
        manner: None,
        span: Span::default(),
        text: String::new(),
        flat: Some(false),
        flaws: Vec::new(),
        reason: String::new(),
        language: Language::ENGLISH,
        channel: None,
        prosody,
        rest_of_reply: None,
    }
}

/// Of a minor case.
pub(crate) fn call(id: &str, turns: Vec<TurnResult>) -> CallResult {
    let case = Case { id: id.into(), severity: Severity::Minor, ..Case::default() };
    let verdict = turns.iter().flat_map(|turn| &turn.checks).filter_map(Check::verdict).max().unwrap_or(Verdict::Pass);
    CallResult { verdict, turns, ..judge_call(&case, &CallEvidence::default(), id.into()) }
}

pub(crate) fn gate(text: &str) -> Gate {
    Gate::parse(&Source { path: Path::new("gate.toml"), text }).unwrap()
}

pub(crate) fn results(calls: Vec<CallResult>) -> Results {
    Results::new("bot".into(), calls, Vec::new(), None)
}

pub(crate) fn compare_results(baseline: &Results, candidate: &Results, gate: &Gate) -> Comparison {
    compare(Compared { name: "before", results: baseline }, Compared { name: "after", results: candidate }, gate)
}

pub(crate) fn compared(baseline: Vec<CallResult>, candidate: Vec<CallResult>, gate: &Gate) -> Comparison {
    compare_results(&results(baseline), &results(candidate), gate)
}

pub(crate) fn checked(id: &str, checks: Vec<Check>) -> CallResult {
    call(id, vec![TurnResult { checks, ..TurnResult::default() }])
}

/// A call for each mark: `+` passes, `-` fails, `?` is inconclusive and `!` crosses a red line.
fn calls(id: &str, marks: &str) -> Vec<CallResult> {
    let of_mark = |mark| match mark {
        '?' => Check::inconclusive("says", ""),
        '!' => check("red_lines", false),
        _ => check("says", mark == '+'),
    };
    marks.chars().map(|mark| checked(id, vec![of_mark(mark)])).collect()
}

fn each(mut calls: Vec<CallResult>, edit: impl Fn(&mut CallResult)) -> Vec<CallResult> {
    calls.iter_mut().for_each(edit);
    calls
}

/// Its wait lies in ASR and NLU.
pub(crate) fn timed(id: &str, asr: f64, nlu: f64) -> CallResult {
    let turn = TurnResult {
        latency_ms: Some(Millis(asr + nlu)),
        stages_ms: [(Stage::Asr, Millis(asr)), (Stage::Nlu, Millis(nlu))].into(),
        unexplained_ms: Some(Millis::ZERO),
        ..TurnResult::default()
    };
    call(id, vec![turn])
}

pub(crate) fn not_passed(comparison: &Comparison) -> Vec<(RuleKind, Verdict)> {
    comparison.rules.iter().filter(|rule| rule.verdict != Verdict::Pass).map(|rule| (rule.kind, rule.verdict)).collect()
}

fn warnings(comparison: &Comparison) -> Vec<&str> {
    comparison.warnings.iter().map(|warning| warning.about.as_str()).filter(|about| *about != "rig").collect()
}

#[test]
fn a_case_passes_at_its_minimum_rate_only_if_the_undecided_calls_could_not_change_that() {
    for (marks, least, verdict, standing) in [
        ("+++++", None, Verdict::Pass, Standing::Steady),
        ("++++-", None, Verdict::Fail, Standing::Flaky),
        ("-----", Some(0.2), Verdict::Fail, Standing::Broken),
        ("++++-", Some(0.8), Verdict::Pass, Standing::Flaky),
        ("+++++++---", Some(0.7), Verdict::Pass, Standing::Flaky),
        ("+++?-", Some(0.8), Verdict::Inconclusive, Standing::Flaky),
        ("++?--", Some(0.8), Verdict::Fail, Standing::Flaky),
        ("++++!", Some(0.8), Verdict::Fail, Standing::Flaky),
        ("??", Some(0.5), Verdict::Inconclusive, Standing::Undecided),
    ] {
        let found = results(each(calls("a", marks), |call| call.terms.min_pass_rate = least));
        assert_eq!((found.verdict, found.cases[0].standing), (verdict, standing), "{marks} at {least:?}");
    }
}

#[test]
fn a_known_failure_is_excused_through_its_last_day_but_not_by_the_gate() {
    let marked = |days| {
        let until = audio::today() + chrono::TimeDelta::days(days);
        each(calls("a", "-"), |call| {
            (call.terms.known_failure, call.severity) = (Some(KnownFailure { until, reason: None }), Severity::Major);
        })
    };
    assert_eq!([0, -1].map(|days| results(marked(days)).verdict), [Verdict::Pass, Verdict::Fail]);
    assert_eq!(not_passed(&compared(marked(9), marked(9), &Gate::default())), [(RuleKind::Major, Verdict::Fail)]);
}

#[test]
fn p95_forgives_one_slow_turn_in_twenty_and_not_two() {
    let verdict = |slow| {
        let calls = (0..20).map(|index| timed("a", 0.0, if index < slow { 3000.0 } else { 500.0 })).collect();
        results(each(calls, |call| call.terms.latency_p95 = Some(Millis(1000.0)))).verdict
    };
    assert_eq!([1, 2].map(verdict), [Verdict::Pass, Verdict::Fail]);
    let unmeasured = each(calls("a", "+"), |call| call.terms.latency_p95 = Some(Millis(1000.0)));
    assert_eq!(results(unmeasured).verdict, Verdict::Inconclusive);
}

#[test]
fn only_a_major_failure_can_be_explained_and_only_while_the_explanation_holds() {
    let explained = "[[explanation]]\ncase = 'a'\nreason = 'known'\nreviewer = 'qa-lead'\ndate = 2026-01-05\n";
    for (severity, marks, settings, fails) in [
        (Severity::Minor, "-", "".to_owned(), None),
        (Severity::Minor, "!", explained.into(), Some(RuleKind::Critical)),
        (Severity::Critical, "-", explained.into(), Some(RuleKind::Critical)),
        (Severity::Major, "-", "".into(), Some(RuleKind::Major)),
        (Severity::Major, "-", explained.into(), None),
        (Severity::Major, "-", format!("{explained}checks = ['says']"), None),
        (Severity::Major, "-", format!("{explained}checks = ['latency_ms']"), Some(RuleKind::Major)),
        (Severity::Major, "-", format!("{explained}until = '2026-02-01'"), Some(RuleKind::Major)),
    ] {
        let candidate = each(calls("a", marks), |call| call.severity = severity);
        let found = not_passed(&compared(calls("a", "+"), candidate, &gate(&settings)));
        assert_eq!(found, Vec::from_iter(fails.map(|kind| (kind, Verdict::Fail))), "{severity:?} {marks} {settings}");
    }
}

#[test]
fn a_mistake_in_the_gates_file_gets_its_place() {
    let start = "[[explanation]]\ncase = 'a'\nreason = 'known'\n";
    for (text, message) in [
        (format!("{start}date = 2026-01-05"), "missing field `reviewer`"),
        (format!("{start}reviewer = ' '\ndate = 2026-01-05"), "gate.toml:4:12: this is empty"),
        (format!("{start}reviewer = 'qa'\ndate = '5/1/26'"), "gate.toml:5:8: `5/1/26` is not a date"),
        ("min_slice_pass_rate = 80".into(), "such as 0.8, or 80%"),
        ("max_cost_per_call = nan".into(), "a number from 0 up"),
        ("max_latency = 3".into(), "unknown field `max_latency`"),
    ] {
        let error = Gate::parse(&Source { path: Path::new("gate.toml"), text: &text }).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_missing_inconclusive_or_no_longer_observed_case_is_not_a_pass_but_a_retired_one_is_not_missed() {
    let baseline = results([calls("a", "+"), calls("b", "+")].concat());
    let skipped = vec![checked("b", vec![Check::skipped("says", "")])];
    for other in [Vec::new(), calls("b", "?"), skipped] {
        let found = compare_results(&baseline, &results([calls("a", "+"), other].concat()), &Gate::default());
        assert_eq!(not_passed(&found), [(RuleKind::Complete, Verdict::Inconclusive)]);
        assert_eq!(found.verdict, Verdict::Inconclusive);
        assert_eq!(found.rules.last().unwrap().cases, ["b"]);
    }
    let retired = Results { retired: vec!["b".into()], ..results(calls("a", "+")) };
    assert_eq!(compare_results(&baseline, &retired, &Gate::default()).verdict, Verdict::Pass);
    assert_eq!(compared(calls("a", "+"), calls("a2", "+"), &Gate::default()).verdict, Verdict::Inconclusive);
}

#[test]
fn a_slice_that_gets_worse_is_named_though_the_average_stays() {
    let run = |is_after: bool| {
        let case = |index: usize| {
            let (slice, step) = if index < 16 { ("elderly", 300.0) } else { ("rest", -100.0) };
            let nlu = 400.0 + (index * if is_after { 37 } else { 53 } % 40) as f64 + if is_after { step } else { 0.0 };
            CallResult { slice: Some(slice.into()), ..timed(&index.to_string(), 500.0, nlu) }
        };
        (0..64).map(case).collect::<Vec<_>>()
    };
    let found = compared(run(false), run(true), &Gate::default());
    assert_eq!(not_passed(&found), [(RuleKind::Slices, Verdict::Fail)]);
    let named: Vec<_> = found.regressions.iter().map(|found| (found.slice.as_deref(), found.stage)).collect();
    assert_eq!(named, [(Some("slice elderly"), Some(Stage::Nlu))]);
}

#[test]
fn a_small_slice_cannot_hide_either() {
    let run = |small: &str, rest: &str| {
        let slice = |name: &str, marks: &str| {
            let cases =
                marks.chars().enumerate().flat_map(|(index, mark)| calls(&format!("{name}{index}"), &mark.to_string()));
            each(cases.collect(), |call| call.slice = Some(name.into()))
        };
        [slice("small", small), slice("rest", rest)].concat()
    };
    let fails = |small, settings| not_passed(&compared(run("+++", "---++"), run(small, "+++++"), &gate(settings)));
    assert_eq!(fails("+--", ""), [(RuleKind::Slices, Verdict::Fail)]);
    assert_eq!(fails("++-", ""), []);
    assert_eq!(fails("++-", "min_slice_pass_rate = '80%'"), [(RuleKind::Slices, Verdict::Fail)]);
}

#[test]
fn the_caps_hold_in_each_slice_and_what_is_not_reported_does_not_pass() {
    let run = |slow: f64, cost: Option<f64>| {
        let case = |index: usize| {
            let mut call = timed(&index.to_string(), 0.0, if index == 0 { slow } else { 500.0 });
            call.slice = Some((index == 0).to_string());
            call.cost.bot = Some(Spend { amount: cost, ..Spend::default() });
            call
        };
        (0..40).map(case).collect::<Vec<_>>()
    };
    let caps = gate("max_latency_p95_ms = 1000\nmax_cost_per_call = 0.01");
    let fails = |slow, cost| not_passed(&compared(run(slow, cost), run(slow, cost), &caps));
    assert_eq!(fails(900.0, Some(0.01)), []);
    assert_eq!(fails(1100.0, Some(0.02)), [(RuleKind::LatencyCap, Verdict::Fail), (RuleKind::CostCap, Verdict::Fail)]);
    assert_eq!(fails(900.0, None), [(RuleKind::CostCap, Verdict::Inconclusive)]);
}

#[test]
fn the_stage_that_slowed_is_named_and_not_the_longest_nor_one_of_two() {
    let stage = |asr, nlu| {
        let mut slow = timed("a", asr, nlu);
        (slow.turns[0].checks, slow.verdict) = (vec![check("latency_ms", false)], Verdict::Fail);
        compared(vec![timed("a", 2000.0, 10.0)], vec![slow], &Gate::default()).regressions[0].stage
    };
    assert_eq!([stage(2100.0, 600.0), stage(2500.0, 600.0)], [Some(Stage::Nlu), None]);
}

#[test]
fn a_flatter_apology_fails_the_gate_though_no_case_checks_it() {
    let run = |spread| vec![call("a", vec![TurnResult { apology: Some(apology(spread)), ..TurnResult::default() }])];
    let found = compared(run(3.5), run(1.8), &Gate::default());
    assert_eq!(not_passed(&found), [(RuleKind::Prosody, Verdict::Fail)]);
    assert_eq!(found.regressions[0].stage, Some(Stage::Tts));
    assert_eq!(compared(run(3.5), run(3.0), &Gate::default()).verdict, Verdict::Pass);
}

#[test]
fn one_flatter_line_fails_a_synthesiser_and_one_that_lost_its_apology_is_inconclusive() {
    let run = |first: Option<f32>, origin: Option<crate::Origin>| {
        let spreads = [first].into_iter().chain([Some(3.5); 7]).enumerate();
        let line = |(id, spread): (usize, Option<f32>)| {
            call(&id.to_string(), vec![TurnResult { apology: spread.map(apology), ..TurnResult::default() }])
        };
        Results { origin, ..results(spreads.map(line).collect()) }
    };
    let verdict = |first, is_synthesis: bool, limits: &str| {
        let origin = || is_synthesis.then(|| crate::Origin::of_synthesis(None));
        compare_results(&run(Some(3.5), origin()), &run(first, origin()), &gate(limits)).verdict
    };
    assert_eq!(
        [Some(3.5), Some(1.5), None].map(|first| verdict(first, true, "")),
        [Verdict::Pass, Verdict::Fail, Verdict::Inconclusive]
    );
    assert_eq!(verdict(Some(1.5), true, "max_flatter_apologies = 0.2"), Verdict::Pass);
    assert_eq!([Some(1.5), None].map(|first| verdict(first, false, "")), [Verdict::Pass; 2]);
}

#[test]
fn a_bucket_shows_its_own_fixes_and_breaks() {
    let run = |heard, says| {
        let angry = checked("angry", vec![check("heard", heard), check("says", says)]);
        vec![CallResult { intensity: Some(Intensity::Furious), ..angry }, checked("calm", vec![check("intent", says)])]
    };
    let found = compared(run(false, true), run(true, false), &Gate::default());
    let moved: Vec<String> = (found.buckets.iter())
        .map(|bucket| format!("{} +{} -{}", bucket.bucket, bucket.group.fixed.concat(), bucket.group.broke.concat()))
        .collect();
    assert_eq!(moved, ["recognition +angry -calm", "wording + -angry", "actions + -", "ordinary calls + -calm"]);
    let intent = found.overall.changes.iter().find(|change| change.metric == Metric::Intent).unwrap();
    assert_eq!((intent.baseline, intent.candidate, intent.trend), (1.0, 0.0, Trend::Unclear));
}

#[test]
fn many_turns_of_one_call_prove_nothing_and_repeats_of_it_do() {
    let slowed = |turns: usize, repeats: usize| {
        let run = |wait: f64| {
            let turn =
                |repeat: usize| TurnResult { latency_ms: Some(Millis(wait + repeat as f64)), ..TurnResult::default() };
            (0..repeats).map(|repeat| call("a", vec![turn(repeat); turns])).collect()
        };
        let found = compared(run(500.0), run(900.0), &Gate::default());
        (found.verdict, warnings(&found).contains(&"power"))
    };
    assert_eq!([slowed(50, 1), slowed(1, 8)], [(Verdict::Pass, true), (Verdict::Fail, false)]);
}

#[test]
fn each_difference_besides_the_bot_is_warned_of() {
    let run = || each((0..8).map(|_| timed("a", 500.0, 0.0)).collect(), |call| call.fingerprint.case = "1".into());
    type Edit = fn(&mut CallResult);
    let edits: [(Edit, &[&str]); 8] = [
        (|_| {}, &[]),
        (|call| call.fingerprint.case = "2".into(), &["cases"]),
        (|call| call.turns[0].user = Some("other words".into()), &["cases"]),
        (|call| call.fingerprint.clips = Some("2".into()), &["corpus"]),
        (|call| call.fingerprint.models = vec!["small".into()], &["models"]),
        (|call| call.fingerprint.bench = Some("2".into()), &["bench"]),
        (|call| call.policy.current = Some("2".into()), &["policy"]),
        (|call| call.is_text = true, &["line"]),
    ];
    for (edit, expected) in edits {
        assert_eq!(warnings(&compared(run(), each(run(), edit), &Gate::default())), expected);
    }
}

#[test]
fn a_drop_in_expressiveness_counts_only_between_takes_of_the_same_words() {
    let take = |text: &str, score| Apology { text: text.into(), expressiveness: score, ..apology(2.5) };
    let flatter = |text, score| format::evidence::compare(&take(text, score), &take("So sorry!", Some(60.0))).flatter;
    assert_eq!(flatter("so sorry", Some(45.0)), Some(true));
    assert_eq!([flatter("So sorry!", Some(50.0)), flatter("My apologies.", Some(45.0))], [Some(false); 2]);
    assert_eq!(flatter("So sorry!", None), Some(false), "an older run has no figure");
}
