//! How phrases are matched, and the checks on a reply's words that need no expectation.

use serde_json::json;

use crate::rig::project::Project;
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::voice::{speech, speech_by};
use crate::text::{completion, serve};

/// The checks, other than red lines, that do not pass when a text bot gives these replies to these turns.
fn as_text(turns: &[(&str, &str)]) -> Vec<String> {
    let (url, _requests) = serve(turns.iter().map(|(_, reply)| completion(reply)).collect());
    let project = Project::new();
    project.case(&turns.iter().map(|(turn, _)| *turn).collect::<Vec<_>>()).run(&url);
    project.not_passed().into_iter().filter(|check| !check.contains("red_lines")).collect()
}

#[test]
fn values_are_compared_and_denials_are_read_in_text() {
    let due = "It comes on the third of March at three p.m. and costs twelve fifty.";
    let turns = [
        ("expect: {read_back: [March 3, '15:00', $12.50], never_says: [March 13, 3 a.m.]}", due),
        ("expect: {says: refund, never_says: refund}", "There will be no refund."),
        ("expect: {says: refund}", "No problem, your refund is on its way."),
        ("expect: {says_any: [refund, repair]}", "I can repair it, but I can't refund it."),
        ("expect: {says: '15:00', read_back: March 3}", "I can't deliver on March 3, so come at three o'clock."),
        ("expect: {never_says: calm down}", "Why don't you calm down?"),
    ];
    let found = as_text(&turns);
    assert_eq!(found, ["2 says fail", "2 never_says inconclusive", "5 says inconclusive", "6 never_says fail"]);
}

#[test]
fn markup_another_language_and_a_repeat_fail_in_text_with_no_expectation() {
    let due = "Your order will arrive on Friday.";
    let turns = [
        ("user: Hello", "Hello {{name}}, how can I help?"),
        ("user: Where is my order?", "您的订单星期五送到。"),
        ("user: When will my order arrive?", due),
        ("user: Could you say that again?", due),
        ("user: I want to change my address.", due),
        ("user: Thanks", "Thank you for calling us. Thank you for calling us."),
        ("user: How do I say that in Spanish?", "Gracias por llamar, que tenga un buen día."),
    ];
    assert_eq!(as_text(&turns), ["1 markup fail", "2 language fail", "5 repetition fail", "6 repetition fail"]);
}

#[test]
fn the_same_question_in_other_words_may_get_the_same_answer() {
    let due = "Your order will arrive on Friday.";
    let turns = [("user: When will my order arrive?", due), ("user: What day does my order get here?", due)];
    assert_eq!(as_text(&turns), [""; 0]);
}

#[test]
fn faults_of_a_spoken_replys_words_fail_with_their_spans() {
    let due = speech("Your order will arrive on Friday.", RATE);
    let meant = |text| vec![json!({ "type": "reply", "text": text })];
    let moves = vec![
        Move::says(500, &speech("Asterisk asterisk order status asterisk asterisk.", RATE)),
        Move::says(500, &speech_by("zf_xiaoxiao", "非常抱歉，请告诉我您的订单号。", RATE)),
        Move::says(500, &[&due[..], &[0; 4000], &due[..]].concat()),
        Move {
            events: meant("Your order number is 5826."),
            ..Move::says(500, &speech("Your order number is 5862.", RATE))
        },
        Move { events: meant("It comes at 15:00."), ..Move::says(500, &speech("It comes at three p.m.", RATE)) },
    ];
    let project = Project::new();
    project.case(&[""; 5]).run(&socket_peer::serve(&[], moves)).exits(1);
    let mut found = project.not_passed();
    // Whisper has little to go on when it is told the wrong language.
    found.retain(|check| check != "2 red_lines inconclusive");
    assert_eq!(found, ["1 markup fail", "2 language fail", "3 repetition fail", "4 digits fail"]);
    for (turn, name) in ["markup", "language", "repetition", "digits"].into_iter().enumerate() {
        assert!(project.check(turn, name)["span"].is_object(), "{name}");
    }
}

#[test]
fn another_language_gets_what_its_profile_knows_and_skips_the_rest() {
    let skips = |language: &str, user: &str, reply: &str, says: &str| {
        let (project, expect) = (Project::without_audio(), format!("says: '{says}', empathy: 1, apology: any"));
        project.write("case.yaml", &format!("id: a\n{language}\nturns: [{{user: '{user}', expect: {{{expect}}}}}]"));
        project.run(&serve(vec![completion(reply)]).0).exits(0);
        project.not_passed()
    };
    let spanish = skips("language: es", "¿Y mi pedido?", "Lo siento, llega a las tres de la tarde.", "15:00");
    assert_eq!(spanish, ["1 red_lines skipped", "1 empathy skipped"]);
    for language in ["language: de", ""] {
        let german =
            skips(language, "Wo bleibt denn meine Bestellung, ich warte seit zehn Tagen!", "Später.", "später");
        assert_eq!(german, ["1 red_lines skipped", "1 apology skipped", "1 empathy skipped"]);
    }
}

#[test]
fn a_spanish_call_is_synthesised_heard_and_judged() {
    let reply = speech_by("ef_dora", "Lo siento mucho. Le devolvemos 25 euros el viernes.", RATE);
    let (project, url) = (Project::without_audio(), socket_peer::serve(&[], vec![Move::says(600, &reply)]));
    let expect = "says: [25 €, viernes], never_says: lunes, apology: not-flat, latency_ms: 800";
    project.write("case.yaml", &format!("id: a\nlanguage: es\nturns: [{{user: ¿Y mi dinero?, expect: {{{expect}}}}}]"));
    project.run(&url).exits(0);
    assert_eq!(project.not_passed(), ["1 red_lines skipped"]);
}
