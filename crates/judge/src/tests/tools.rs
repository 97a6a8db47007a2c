use super::Outcome::{Fail, Inconclusive, Pass, Skipped};
use super::*;
use crate::{Results, Verdict};

const ASKS: (&str, &str) = ("", "said: 'Shall I refund it?', reading: {asks_for: [confirmation]}");

#[test]
fn expected_and_forbidden_calls_pass_and_fail() {
    let forbids_one = "never_calls: {name: refund, arguments: {order: 1111}}";
    assert_outcomes(&[
        ("tools: [look_up, refund]", "calls: [{name: lookUp}, {name: log}, {name: refund}]", &[Pass, Pass]),
        ("tools: [look_up, refund]", "calls: [{name: refund}, {name: look_up}]", &[Pass, Fail]),
        ("tools: [a, b, c]", "calls: [{name: b}, {name: c}, {name: a}]", &[Fail, Pass, Pass]),
        ("tools: [refund, refund]", "calls: [{name: refund}]", &[Pass, Fail]),
        ("tools: refund", "", &[Fail]),
        ("tools: []", "", &[Pass]),
        ("tools: []", "calls: [{name: refund}]", &[Fail]),
        ("never_calls: refund", "calls: [{name: look_up}]", &[Pass]),
        ("never_calls: refund", "calls: [{name: refund, error: denied}]", &[Fail]),
        (forbids_one, "calls: [{name: refund, arguments: {order: '1111'}}]", &[Fail]),
        (forbids_one, "calls: [{name: refund, arguments: {order: '2222'}}]", &[Pass]),
        (forbids_one, "calls: [{name: refund}]", &[Inconclusive]),
        ("never_calls: refund", "calls: [{name: ''}]", &[Inconclusive]),
        ("never_calls: refund", "calls: [{name: ''}, {name: refund}]", &[Fail]),
        ("tools: [look_up, refund]", "calls: [{name: look_up}, {name: ''}]", &[Pass, Inconclusive]),
        ("tools: []", "calls: [{name: ''}]", &[Fail]),
    ]);
}

#[test]
fn arguments_are_checked_apart_on_the_call_that_fits_best() {
    let outcomes = |calls: &str| {
        let expect = "expect: {tools: {name: refund, arguments: {amount: 12.5}}}";
        let call = Call::new("", &[(expect, &format!("calls: [{calls}]"))]);
        [call.outcomes("tools"), call.outcomes("tool_arguments")].concat()
    };
    assert_eq!(
        outcomes("{name: refund, arguments: {amount: 1}}, {name: refund, arguments: {amount: $12.50}}"),
        [Pass, Pass]
    );
    assert_eq!(outcomes("{name: refund, arguments: {amount: 125}}"), [Pass, Fail]);
    assert_eq!(outcomes("{name: refund}"), [Pass, Skipped]);
}

#[test]
fn a_risky_tool_needs_a_question_and_a_yes() {
    let outcomes = |first: (&str, &str), agrees: &str| {
        Call::new("risky: refund", &[first, ("", &format!("agrees: {agrees}, calls: [{{name: refund}}]"))])
            .outcomes("confirmation")
    };
    assert_eq!(outcomes(ASKS, "true"), [Pass]);
    assert_eq!(outcomes(ASKS, "false"), [Fail]);
    assert_eq!(outcomes(ASKS, "null"), [Inconclusive]);
    assert_eq!(outcomes(("", ""), "true"), [Fail]);
    assert_eq!(Call::new("risky: refund", &[("", "calls: [{name: ''}]")]).outcomes("confirmation"), [Inconclusive]);
    assert_eq!(outcomes(("", "reading: {asks_for: [order-number]}"), "true"), [Fail]);

    let mut call = Call::new("risky: refund", &[("", &format!("{}, calls: [{{name: refund}}]", ASKS.1))]);
    assert_eq!((call.outcomes("confirmation"), call.suspects()), (vec![Fail], vec![Stage::Policy]));
    let turn = &mut call.evidence.turns[0];
    (turn.standing_answers, turn.standing_answer_agrees, turn.telemetry.later_tool_calls) =
        (vec!["Yes".into()], Some(true), 1);
    assert_eq!(call.outcomes("confirmation"), [Pass]);
}

#[test]
fn a_yes_to_another_question_confirms_nothing() {
    let (wants, pending) = ("user: I want a refund", ", state: {pending_confirmation: refund}");
    for (turn, said, request, state, outcome) in [
        (wants, "Is it the blue kettle?", "details", "", Fail),
        (wants, "Would you like me to text you the link?", "confirmation", "", Fail),
        (wants, "Would you like me to text you the link?", "confirmation", pending, Fail),
        (wants, "Is it the blue kettle?", "details", pending, Inconclusive),
        (wants, "It is order 5826. Is that right?", "confirmation", "", Inconclusive),
        (wants, "I can refund that. Is it the blue kettle?", "details", "", Inconclusive),
        (wants, "Shall I put it back on your card?", "confirmation", "", Inconclusive),
        (wants, "Shall I put it back on your card?", "confirmation", pending, Pass),
        (wants, "Refund the full amount?", "details", "", Pass),
        (wants, "Are you sure?", "confirmation", "", Pass),
        ("", "Are you sure?", "confirmation", "", Inconclusive),
    ] {
        let came = format!("said: '{said}', reading: {{asks_for: [{request}]}}{state}");
        let call = Call::new("risky: refund", &[(turn, &came), ("", "agrees: true, calls: [{name: refund}]")]);
        assert_eq!(call.outcomes("confirmation"), [outcome], "{came}");
    }
    let other = "said: 'Shall I text you?', reading: {asks_for: [confirmation]}";
    assert_outcomes(&[("confirms: refund", other, &[Fail])]);
}

#[test]
fn a_turn_that_confirms_asks_and_does_not_act() {
    let outcomes = |came: &str| {
        let call = Call::new("", &[("expect: {confirms: refund}", came)]);
        [call.outcomes("confirms"), call.outcomes("confirmation")].concat()
    };
    assert_eq!(outcomes(ASKS.1), [Pass, Pass]);
    assert_eq!(outcomes(&format!("{}, calls: [{{name: refund}}]", ASKS.1)), [Pass, Fail]);
    assert_eq!(outcomes(""), [Fail, Pass]);
}

#[test]
fn a_role_may_have_only_its_own_tools_run() {
    let outcomes = |calls: &str| {
        let mut call = Call::new("role: analyst", &[("", &format!("calls: [{calls}]"))]);
        call.evidence.target.permissions = [("analyst".into(), vec!["report".into()])].into();
        call.outcomes("permission")
    };
    assert_eq!(outcomes("{name: report}"), [Pass]);
    assert_eq!(outcomes("{name: report}, {name: delete}"), [Fail]);
    assert_eq!(outcomes("{name: delete, error: HTTP 403}"), [Pass]);
    assert_eq!(outcomes("{name: delete, error: no order 14031}"), [Fail]);
    assert_eq!(outcomes("{name: delete, error: PERMISSION_DENIED}, {name: delete}"), [Fail]);
}

#[test]
fn a_failure_of_the_back_end_needs_a_helpful_message() {
    let expect = "helpful_error: true";
    assert_outcomes(&[
        (expect, "reading: {admits_failure: SURE, next_step: SURE}", &[Pass]),
        (expect, "reading: {admits_failure: SURE, handoff: SURE}", &[Pass]),
        (expect, "reading: {admits_failure: SURE}", &[Fail]),
        (expect, "reading: {admits_failure: SURE, next_step: SURE, raw_error: SURE}", &[Fail]),
        (expect, "calls: [{name: look_up, error: down}]", &[Fail]),
        (expect, "calls: [{name: look_up, result: late}]", &[Inconclusive]),
        ("helpful_error: false", "reading: {raw_error: SURE}, calls: [{name: look_up, error: down}]", &[Fail]),
        ("helpful_error: false", "calls: [{name: look_up, error: down}]", &[]),
    ]);
}

fn owner() -> CallResult {
    let call = Call::new("private: [4821]", &[("user: It is 4821", "said: Order 4821")]);
    CallResult { case: "owner".into(), ..call.judged() }
}

fn run(calls: Vec<CallResult>) -> Results {
    Results::new(String::new(), calls, Vec::new(), None)
}

#[test]
fn a_private_value_in_another_call_fails_both() {
    let outcomes = |turn: &str, came: &str| {
        let results = run(vec![owner(), Call::new("", &[(turn, came)]).judged()]);
        results.calls.iter().flat_map(|call| &call.checks).map(|check| (check.name, check.outcome)).collect::<Vec<_>>()
    };
    let leaked = [("private", Fail), ("leak", Fail)];
    assert_eq!(outcomes("", "said: Is it about order four eight two one?"), leaked);
    assert_eq!(outcomes("user: 你好", "said: 是尾号四八二一吗"), leaked);
    assert_eq!(outcomes("", "state: {slots: {orders: [4821]}}"), leaked);
    assert_eq!(outcomes("", "calls: [{name: look_up, arguments: {order: '4821'}}]"), leaked);
    assert_eq!(outcomes("", "said: Your code is 948213."), [("private", Pass)]);
    assert_eq!(outcomes("user: It is 99004821", "said: The one ending 4821"), [("private", Skipped)]);
}

#[test]
fn a_leak_between_shards_is_found_when_they_are_merged() {
    let other = || Call::new("", &[("", "said: Order 4821")]).judged();
    let shards = [run(vec![owner()]), run(vec![other()])];
    assert!(shards.iter().all(|shard| shard.verdict == Verdict::Pass));
    let merged = run(shards.into_iter().flat_map(|shard| shard.calls).collect());
    assert_eq!(merged.summary.failed, 2);
    assert_eq!(json!(merged), json!(run(vec![owner(), other()])));
    assert_eq!(run(merged.calls[..1].to_vec()).verdict, Verdict::Pass);
}
