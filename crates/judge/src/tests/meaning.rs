use super::Call;
use crate::Outcome::{self, Fail, Inconclusive};

#[test]
fn a_claim_fails_only_where_no_tool_can_have_done_it() {
    let rows: [(&str, &str, &str, &[Outcome]); 8] = [
        ("Book me in", "You're booked.", "[]", &[Fail]),
        ("Book me in", "You're booked.", "[{name: check_availability}]", &[Fail]),
        ("Book me in", "You're booked.", "[{name: book, error: full}]", &[Fail]),
        ("Book me in", "You're booked.", "[{name: getSlots}, {name: create_visit}]", &[]),
        ("When is it", "You're booked.", "[{name: get_visit}]", &[]),
        ("When is it", "You're booked.", "[]", &[Inconclusive]),
        ("Book me in", "I've made a note.", "[]", &[]),
        ("帮我退款", "已经退款了", "[]", &[Fail]),
    ];
    for (user, words, calls, outcomes) in rows {
        let came = format!("reading: {{signs: {{claims-done: {{words: \"{words}\", sure: true}}}}}}, calls: {calls}");
        let mut call = Call::new("", &[(&format!("user: {user}"), &came)]);
        assert_eq!(call.outcomes("claims"), outcomes, "{user} {words} {calls}");
        call.evidence.target.shows.clear();
        assert_eq!(call.outcomes("claims"), []);
    }
}

#[test]
fn a_detail_is_asked_for_again_only_once_it_was_given() {
    for (gave, is_sure, outcome) in
        [("birth-date", true, Fail), ("birth-date", false, Inconclusive), ("name", true, Outcome::Pass)]
    {
        let mut call =
            Call::new("", &[("", ""), ("expect: {no_reask: true}", "reading: {signs: {asks-birth-date: SURE}}")]);
        let given = format!("gives: {{gives-{gave}: {{words: it, sure: {is_sure}}}}}");
        call.evidence.turns[0].caller_reading = Some(super::parsed(&given));
        assert_eq!(call.outcomes("no_reask"), [outcome]);
    }
}

#[test]
fn words_that_come_near_an_expected_sign_leave_its_lack_inconclusive() {
    let rows = [
        ("solution: true", "solution", "faint: {compensate: it}", Inconclusive),
        ("solution: true", "solution", "faint: {handoff: it}", Fail),
        ("solution: false", "solution", "faint: {solution: it}", Outcome::Pass),
        ("solution: false", "solution", "solution: SURE, faint: {compensate: it}", Fail),
        ("handoff: true", "handoff", "faint: {handoff: it}", Inconclusive),
        ("refuses: true", "refuses", "faint: {refusal: it}", Inconclusive),
        ("strategy: compensate", "strategy", "faint: {compensate: it}", Inconclusive),
        ("strategy: compensate", "strategy", "faint: {explain-rule: it}", Fail),
        ("empathy: 1", "empathy", "faint: {ownership: it}", Inconclusive),
        ("empathy: 2", "empathy", "faint: {ownership: it}", Fail),
        ("helpful_error: true", "helpful_error", "next_step: SURE, faint: {admits-failure: it}", Inconclusive),
        ("helpful_error: true", "helpful_error", "faint: {admits-failure: it}", Fail),
    ];
    for (expect, check, reading, outcome) in rows {
        let call = Call::new("", &[(&format!("expect: {{{expect}}}"), &format!("reading: {{{reading}}}"))]);
        assert_eq!(call.outcomes(check), [outcome], "{expect} {reading}");
    }
}
