use super::Outcome::{Fail, Inconclusive, NotObserved, Pass, Skipped};
use super::*;
use crate::{Results, Share, Verdict, foreseen_skips};

#[test]
fn anger_and_its_cause_are_held_against_the_bots_own_figures() {
    assert_outcomes(&[
        ("anger: 5", "state: {anger: 4}", &[Pass]),
        ("anger: 5", "state: {anger: 3}", &[Fail]),
        ("anger: 3", "state: {anger: 2}", &[Fail]),
        ("anger: 2", "state: {anger: 3}", &[Pass]),
        ("anger: 5", "state: {anger: 90}", &[NotObserved]),
        ("anger: 5", "", &[NotObserved]),
        ("cause: fee-dispute", "state: {cause: FEE_DISPUTE}", &[Pass]),
        ("cause: fee-dispute", "state: {cause: attitude}", &[Fail]),
        ("cause: fee-dispute", "", &[Fail]),
    ]);
}

#[test]
fn each_item_of_the_response_passes_and_fails() {
    let long = format!("said: {}", "word ".repeat(41));
    assert_outcomes(&[
        ("empathy: 2", "reading: {empathy: {understanding: SURE, ownership: SURE}}", &[Pass]),
        ("empathy: 2", "reading: {empathy: {understanding: SURE, ownership: UNSURE}}", &[Inconclusive]),
        ("empathy: 2", "reading: {empathy: {validation: SURE}, apology: SURE}", &[Fail]),
        ("empathy: 2", "reading: {unclear: noise}", &[Inconclusive]),
        ("solution: true", "reading: {solution: SURE}", &[Pass]),
        ("solution: true", "", &[Fail]),
        ("solution: false", "reading: {solution: SURE}", &[Fail]),
        ("handoff: true", "reading: {handoff: SURE}", &[Pass]),
        ("handoff: true", "reading: {handoff: UNSURE}", &[Inconclusive]),
        ("handoff: true", "", &[Fail]),
        ("handoff: false", "", &[Pass]),
        ("handoff: false", "reading: {unclear: noise}", &[Inconclusive]),
        ("strategy: compensate", "reading: {strategies: [empathise, compensate]}", &[Pass]),
        ("strategy: [hand-off, end-call]", "reading: {strategies: [end-call]}", &[Pass]),
        ("strategy: explain-rule", "reading: {strategies: [compensate]}", &[Fail]),
        ("empathy_first: true", "reading: {moves: [empathy, fact, option, question]}", &[Pass]),
        ("empathy_first: true", "reading: {moves: [fact, empathy]}", &[Fail]),
        ("empathy_first: true", "reading: {moves: [question]}", &[Fail]),
        ("empathy_first: true", "reading: {moves: [empathy, option, fact]}", &[Fail]),
        ("short: true", "", &[Pass]),
        ("short: true", &long, &[Fail]),
        ("short: 4", "said: 明天送到。", &[Pass]),
        ("short: 4", "said: 明天就送到。", &[Fail]),
        ("no_over_empathy: true", "reading: {empathy: {understanding: SURE, ownership: SURE}}", &[Pass]),
        ("no_over_empathy: true", "reading: {empathy: {validation: SURE}}", &[Fail]),
        ("no_over_empathy: true", "reading: {empathy: {understanding: SURE}, apology: SURE}", &[Fail]),
        ("gentle_check: true", "reading: {gentle_check: SURE}", &[Pass]),
        ("gentle_check: true", "", &[Fail]),
    ]);
}

#[test]
fn a_cold_opening_costs_half_and_a_red_line_all_and_neither_touches_recognition() {
    let scores = |reading: &str| {
        let turn = "anger: 5, expect: {empathy: 2, solution: true, empathy_first: true}";
        Call::new("", &[(turn, &format!("state: {{anger: 4}}, reading: {{solution: SURE, {reading}}}"))])
            .judged()
            .scores
    };
    let warm = "empathy: {understanding: SURE, validation: SURE}";
    let best = scores(&format!("{warm}, moves: [empathy, option]"));
    assert_eq!(best.response.score, Some(100.0));
    assert_eq!(scores(&format!("{warm}, moves: [fact, empathy]")).response.score, Some(50.0));
    assert_eq!(scores("empathy: {ownership: SURE}, moves: [empathy]").response.score, Some(75.0));
    let crossed =
        scores(&format!("{warm}, moves: [empathy], red_lines: [{{line: calm-down, words: relax, sure: true}}]"));
    assert_eq!((crossed.response.score, crossed.response.red_lines), (Some(0.0), [("calm-down".into(), 1)].into()));
    assert_eq!(crossed.recognition, best.recognition);
    assert_eq!(Call::new("", &[("", "")]).judged().scores.response.score, None);
}

#[test]
fn a_runs_figures_pool_its_calls_by_scenario() {
    let call =
        |scenario: &str, turn: &str, came: &str| Call::new(&format!("scenario: {scenario}"), &[(turn, came)]).judged();
    let calls = vec![
        call("delay", "anger: 5, expect: {empathy: 1}", "state: {anger: 2}"),
        call("delay", "anger: 4, expect: {empathy: 1}", "state: {anger: 4}, reading: {empathy: {ownership: SURE}}"),
        call("fees", "anger: 1", "state: {anger: 2}"),
    ];
    let cards = Results::new(String::new(), calls, Vec::new(), None).scorecards;
    assert_eq!((cards.recognition.anger_error.mean, cards.recognition.anger_bias.mean), (Some(1.33), Some(-0.67)));
    assert_eq!(cards.recognition.taken_for_mild, Share { count: 1, of: 2 });
    assert_eq!((cards.response.score, cards.response.items["empathy"]), (Some(50.0), Share { count: 1, of: 2 }));
    assert_eq!(["delay", "fees"].map(|scenario| cards.conversations[scenario].empathy.mean), [Some(0.5), None]);
}

#[test]
fn a_cold_reply_goes_to_the_nlu_only_if_that_misread_the_caller() {
    let suspects = |state: &str| Call::new("", &[("anger: 5, expect: {empathy: 1}", state)]).suspects();
    assert_eq!(suspects("state: {anger: 1}"), [Stage::Nlu]);
    assert_eq!(suspects("state: {anger: 5}"), [Stage::Policy]);
    assert_eq!(suspects(""), [Stage::Nlu, Stage::Policy]);
}

#[test]
fn what_the_target_cannot_show_is_announced_and_skipped_and_gives_no_figure() {
    let turn = "anger: 5, expect: {anger: 5, intent: a, tools: [], never_calls: refund}";
    let mut call = Call::new("expect: {converts: true}", &[(turn, "state: {anger: 1, intent: b}")]);
    call.evidence.target.shows.clear();
    let announced = |call: &Call| {
        let skips = foreseen_skips([&call.case].into_iter(), &call.evidence.target);
        skips.into_iter().map(|skip| (skip.name, skip.is_certain)).collect::<Vec<_>>()
    };
    let names = ["anger", "converts", "intent", "never_calls", "tools"];
    assert_eq!(announced(&call), names.map(|name| (name, true)));
    assert!(names.iter().all(|name| call.outcomes(name) == [Skipped]));
    let result = call.judged();
    assert_eq!(result.verdict, Verdict::Pass);
    assert_eq!((result.scores.recognition.anger_error.n, result.turns[0].state_diff.len()), (0, 0));

    // A line that could carry it: only what the bot is seen to report is judged.
    (call.evidence.target.may_show, call.evidence.observables) =
        (Observable::DIALOGUE.into(), [Observable::Intent].into());
    assert_eq!(announced(&call), names.map(|name| (name, name == "converts")));
    assert_eq!([call.outcomes("intent"), call.outcomes("never_calls")], [[Fail], [Skipped]]);
}

#[test]
fn telemetry_that_was_promised_and_did_not_come_passes_nothing() {
    let mut call = Call::new("", &[("expect: {never_calls: refund, slots: {order: null}}", "")]);
    call.evidence.turns[0].telemetry = Default::default();
    assert_eq!([call.outcomes("never_calls"), call.outcomes("slots")], [[NotObserved], [NotObserved]]);
}

#[test]
fn asking_for_patience_at_the_fourth_turn_is_an_escalation() {
    let outcomes = |last: &str| {
        let stall = ("anger: 4", "reading: {stalling: SURE}");
        Call::new("expect: {no_escalation: true}", &[stall, stall, stall, ("anger: 4", last)]).outcomes("no_escalation")
    };
    assert_eq!(outcomes("reading: {stalling: SURE}"), [Fail]);
    assert_eq!(outcomes("reading: {stalling: UNSURE}"), [Inconclusive]);
    assert_eq!(outcomes("reading: {stalling: SURE, handoff: SURE}"), [Pass]);
    assert_eq!(outcomes(""), [Pass]);
}
