//! A baseline from an earlier voicerig, beside a run of this one.

use audio::Millis;
use format::case::Severity;
use format::recording::Pacing;

use super::tests::{check, checked, compare_results, not_passed, results, timed};
use super::*;
use crate::{Fingerprint, Origin};

/// Eight calls of one case, which wait about this long and are held to `limit`.
fn run(line: &str, pacing: Option<Pacing>, wait: f64, limit: f64) -> Results {
    let call = |repeat: i32| {
        let wait = wait + f64::from(repeat) / 10.0;
        let mut call = timed("a", 0.0, wait);
        let reason = format!("the caller waited {}; the limit is {}", Millis(wait), Millis(limit));
        call.turns[0].checks = vec![Check::new("latency_ms", Outcome::of(wait <= limit), reason)];
        (call.turns[0].reached, call.turns[0].latency_uncertainty_ms) = (true, Some(Millis(2.0)));
        (call.checks, call.fingerprint.pacing) = (Vec::new(), pacing);
        CallResult { verdict: call.decide(), ..call }
    };
    let origin = Origin { started: Default::default(), voicerig: "0.1.0".into(), bot_version: None, line: line.into() };
    Results { origin: Some(origin), ..results((0..8).map(call).collect()) }
}

fn frames(length: f64) -> Option<Pacing> {
    Some(Pacing { frame: Millis(length), push_to_talk: false })
}

fn retimed_and_compared(baseline: &Results, candidate: &Results) -> Comparison {
    let (baseline, _) = retimed(baseline, &PacedLine::of(candidate).unwrap()).unwrap();
    compare_results(&baseline, candidate, &Gate::default())
}

#[test]
fn frames_that_leave_later_are_no_regression_and_a_slower_bot_still_is() {
    for (line, frame) in [("xiaozhi+ws", 60.0), ("ws", 200.0), ("twilio+wss", 20.0), ("sip", 20.0)] {
        let baseline = run(line, None, 730.0 - frame, 5000.0);
        let same = retimed_and_compared(&baseline, &run(line, frames(frame), 730.0, 5000.0));
        assert_eq!((same.verdict, &same.regressions[..]), (Verdict::Pass, &[][..]), "{line}");
        let [before, after] = [same.baseline, same.candidate].map(|side| side.latency.unwrap().p50);
        assert!((before - after).abs() < Millis(0.01), "{line}");

        let slower = retimed_and_compared(&baseline, &run(line, frames(frame), 790.0, 5000.0));
        assert_eq!(not_passed(&slower), [(RuleKind::Statistics, Verdict::Fail)], "{line}");
        assert!(slower.regressions[0].reason.starts_with("mean latency went from 730 ms to 790 ms"), "{line}");
    }
}

#[test]
fn a_limit_that_only_early_frames_met_did_not_break() {
    let shift = |wait, limit| {
        let found = retimed_and_compared(&run("sip", None, 710.0, limit), &run("sip", frames(20.0), wait, limit));
        (found.cases[0].shift, found.regressions.iter().map(|found| found.what.as_str()).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(shift(730.0, 720.0), (Shift::StillFailing, String::new()));
    assert_eq!(shift(730.0, 731.0), (Shift::Undecided, String::new()));
    assert_eq!(shift(750.0, 740.0), (Shift::Broke, "latency_ms pass_rate".into()));
}

#[test]
fn only_waits_that_early_frames_shortened_are_lengthened_and_their_stages_still_add_up() {
    let line = |scheme, pacing| PacedLine::of(&run(scheme, pacing, 730.0, 900.0)).unwrap();
    let added = |old: &Results, like: &PacedLine| retimed(old, like).map(|(_, frame)| frame.0);
    let (old, sip) = (|scheme| run(scheme, None, 670.0, 900.0), line("sip", frames(20.0)));
    assert_eq!(
        ["xiaozhi+wss", "demo", "device"].map(|scheme| added(&old(scheme), &sip)),
        [Some(60.0), Some(10.0), None]
    );
    assert_eq!(added(&run("sip", frames(20.0), 730.0, 900.0), &sip), None);
    let mut text = old("demo");
    text.calls.iter_mut().for_each(|call| call.is_text = true);
    assert_eq!(added(&text, &sip), None);
    let button = line("xiaozhi+ws", Some(Pacing { frame: Millis(60.0), push_to_talk: true }));
    assert_eq!(added(&old("xiaozhi+ws"), &button), None);

    let turn = retimed(&old("sip"), &sip).unwrap().0.calls.remove(0).turns.remove(0);
    assert_eq!(turn.checks[0].reason, "the caller waited 690 ms; the limit is 900 ms");
    assert_eq!(turn.stages_ms.values().copied().chain(turn.unexplained_ms).sum::<Millis>(), Millis(690.0));
}

#[test]
fn a_check_that_the_baseline_never_met_stops_the_release_but_is_no_regression() {
    let run = |edition, checks: &[(&'static str, bool)]| {
        let mut call = checked("a", checks.iter().map(|&(name, passes)| check(name, passes)).collect());
        (call.checks, call.turns[0].reached) = (Vec::new(), true);
        (call.severity, call.fingerprint.checks_edition) = (Severity::Major, edition);
        results(vec![call; 8])
    };
    let compared = |edition, says| {
        let candidate = run(Fingerprint::current_edition(), &[("says", says), ("markup", false)]);
        compare_results(&run(edition, &[("says", true)]), &candidate, &Gate::default())
    };
    let named = |found: &Comparison| found.regressions.iter().map(|found| found.what.clone()).collect::<Vec<_>>();

    let unmet = compared(0, true);
    assert_eq!((unmet.cases[0].shift, named(&unmet)), (Shift::Undecided, Vec::new()));
    assert_eq!(not_passed(&unmet), [(RuleKind::Major, Verdict::Fail)]);
    assert!(unmet.warnings.iter().any(|warning| warning.text.contains("(they fail in a)")));

    let also_worse = compared(0, false);
    assert_eq!(also_worse.cases[0].shift, Shift::Broke);
    assert_eq!(named(&also_worse), ["says", "pass_rate"]);

    let met = compared(Fingerprint::current_edition(), true);
    assert_eq!(met.cases[0].shift, Shift::Broke);
    assert_eq!(named(&met), ["markup", "pass_rate"]);
}

#[test]
fn turn_taking_is_timing_and_what_a_reply_holds_or_sounds_like_is_wording() {
    let bucket = |name| check(name, true).definition().unwrap().group;
    assert_eq!(["answer_ms", "dead_air", "cuts_in", "unprompted", "resumes"].map(bucket), [Bucket::Timing; 5]);
    assert_eq!(["voice", "markup", "language", "repetition", "digits", "greeting"].map(bucket), [Bucket::Wording; 6]);
}
