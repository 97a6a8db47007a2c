use language::mishearing;

use super::Outcome::{Fail, Pass};
use super::*;
use crate::MemoryFailure::{self, ReferenceFailed, RigidPolicy, StateConfused, StateLost};
use crate::Share;

const GIVES: (&str, &str) =
    ("user: It is order 4821, expect: {slots: {order: 4821}}", "state: {slots: {order: '4821'}}");

#[test]
fn each_field_of_the_state_passes_and_fails() {
    assert_outcomes(&[
        ("intent: [refund, cancel_order]", "state: {intent: CancelOrder}", &[Pass]),
        ("intent: cancel_order", "state: {intent: cancel}", &[Fail]),
        ("slots: {day: Friday, order: 4821}", "state: {slots: {day: monday, order: '4821', more: 1}}", &[Fail, Pass]),
        ("slots: {day: null}", "", &[Pass]),
        ("slots: {day: null}", "state: {slots: {day: monday}}", &[Fail]),
        ("refers_to: 4821", "state: {refers_to: 4821}", &[Pass]),
        ("refers_to: kettle", "state: {refers_to: toaster}", &[Fail]),
        ("pending_confirmation: refund", "state: {pending_confirmation: refund}", &[Pass]),
        ("pending_confirmation: none", "state: {pending_confirmation: false}", &[Pass]),
        ("pending_confirmation: none", "state: {pending_confirmation: refund}", &[Fail]),
        ("topics: [delay, returns]", "state: {topics: [delay, returns]}", &[Pass]),
        ("topics: [delay, returns]", "state: {topics: [returns, delay]}", &[Fail]),
        ("no_reask: true", "reading: {asks_for: [order-number]}", &[Pass]),
        ("no_reask: true", "reading: {asks_for: [repeat]}", &[Fail]),
    ]);
}

#[test]
fn only_a_number_that_was_given_can_be_asked_for_again() {
    for (line, outcome) in
        [("It is 4821", Fail), ("单号是四八二一", Fail), ("I paid 1200 dollars", Pass), ("It has been 10 days", Pass)]
    {
        let turns =
            [(&*format!("user: {line}"), ""), ("expect: {no_reask: true}", "reading: {asks_for: [order-number]}")];
        assert_eq!(Call::new("", &turns).outcomes("no_reask"), [outcome], "{line}");
    }
}

#[test]
fn a_failure_gets_its_class_and_its_stage() {
    let after = |turn: &str, came: &str| -> (Option<MemoryFailure>, Vec<Stage>) {
        let call = Call::new("", &[GIVES, (turn, came)]);
        (call.judged().turns[1].memory_failure, call.suspects())
    };
    let (recalls, corrects) = ("expect: {slots: {order: 4821}}", "user: 'No, 5930', expect: {slots: {order: 5930}}");
    assert_eq!(after(recalls, ""), (Some(StateLost), vec![Stage::Policy]));
    assert_eq!(after(recalls, "state: {slots: {order: Friday}}"), (Some(StateConfused), vec![Stage::Policy]));
    assert_eq!(after(corrects, GIVES.1), (Some(RigidPolicy), vec![Stage::Nlu, Stage::Policy]));
    assert_eq!(after(corrects, "state: {slots: {order: 59}}"), (Some(StateConfused), vec![Stage::Nlu]));
    let refers = "expect: {refers_to: 4821, slots: {order: 4821}}";
    assert_eq!(
        after(refers, "state: {refers_to: 5930, slots: {order: 5930}}"),
        (Some(ReferenceFailed), vec![Stage::Nlu])
    );
    assert_eq!(after(refers, "").0, Some(StateLost), "there was nothing left to refer to");
    let asks = "state: {intent: track, slots: {order: 4821}}, reading: {asks_for: [order-number]}";
    assert_eq!(after("expect: {slots: {order: 4821}, no_reask: true}", asks), (Some(RigidPolicy), vec![Stage::Policy]));
}

#[test]
fn a_misheard_value_is_no_failure_of_memory() {
    let wrong = "state: {slots: {order: 4829}}";
    let mut call = Call::new("", &[(GIVES.0, wrong), ("expect: {slots: {order: 4821}}", wrong)]);
    let (first, heard) = (&mut call.evidence.turns[0], "It is order 4829");
    first.mishearings = Some(mishearing::compare("It is order 4821", heard, Language::ENGLISH, &[]));
    first.telemetry.heard = Some(heard.into());
    assert!(call.judged().scores.memory.failures.is_empty());
    assert_eq!(call.suspects(), [Stage::Asr]);
}

#[test]
fn the_diff_has_every_expected_field() {
    let call = Call::new("", &[("expect: {intent: track, slots: {order: 4821}}", "state: {intent: track}")]);
    assert_eq!(
        json!(call.judged().turns[0].state_diff),
        json!([
            { "field": "intent", "expected": "track", "actual": "track", "matches": true },
            { "field": "slots.order", "expected": 4821, "actual": null, "matches": false },
        ])
    );
}

#[test]
fn the_metrics_count_turns_and_tasks() {
    let share = |count, of| Share { count, of };
    let turns = [
        GIVES,
        ("expect: {slots: {order: 4821}}", "reading: {asks_for: [order-number]}"),
        (
            "expect: {refers_to: kettle, tools: refund, completes_task: true}",
            "state: {refers_to: kettle}, calls: [{name: refund}]",
        ),
        ("", ""),
    ];
    let mut call = Call::new("", &turns);
    call.evidence.turns[1].standing_answers.push("4821".into());
    let memory = call.judged().scores.memory;
    assert_eq!((memory.task_completion, memory.mean_turns.mean), (share(1, 1), Some(4.0)));
    assert_eq!(
        (memory.state_accuracy, memory.reference_accuracy, memory.reask_rate),
        (share(1, 2), share(1, 1), share(1, 4))
    );
    assert_eq!((memory.by_depth, memory.dominant), (vec![share(1, 1), share(0, 1), share(1, 1)], vec![StateLost]));

    let completion = |call: &Call| call.judged().scores.memory.task_completion;
    call.evidence.target.shows.retain(|observable| *observable != Observable::Tools);
    assert_eq!(completion(&call), share(0, 0), "the refund cannot be seen");
    call.evidence.turns.truncate(2);
    call.evidence.hung_up = true;
    assert_eq!(completion(&call), share(0, 1));
}
