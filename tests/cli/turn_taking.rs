//! Bots that hold, ring, answer late, cut in and transfer, called with the default waits unless a test would be long.

use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::{ringback, speech, write_wav};

fn silence(milliseconds: usize) -> Vec<i16> {
    vec![0; milliseconds * RATE as usize / 1000]
}

fn says(text: &str) -> Move {
    Move::says(500, &speech(text, RATE))
}

fn with_pause(first: &str, pause_ms: usize, then: &str) -> Vec<i16> {
    [speech(first, RATE), silence(pause_ms), speech(then, RATE)].concat()
}

fn without_waits(url: &str) -> &str {
    url.split('#').next().unwrap()
}

fn sounds_played(project: &Project) -> usize {
    project.read("run/calls/001-case/events.jsonl").matches("\"played\"").count()
}

#[test]
fn all_that_follows_a_holding_phrase_is_timed_and_judged() {
    let hold = "Let me check that.";
    let moves = vec![
        Move::says(500, &with_pause(hold, 4500, "Your parcel arrives on Friday.")),
        Move::says(500, &with_pause("One moment, please.", 4000, "You need to calm down.")),
    ];
    let url = serve(&speech("Hello, how can I help?", RATE), moves);
    let project = Project::new();
    project.case(&[
        "expect: {says: Friday, latency_ms: 900, answer_ms: 3000}",
        "expect: {answer_ms: 9000, never_says: calm down}",
    ]);
    project.write("case.yaml", &(project.read("case.yaml") + "red_lines: false"));
    project.run(without_waits(&url)).exits(1);
    assert_eq!(project.not_passed(), ["1 answer_ms fail", "2 never_says fail"]);
    assert_near(&project.turn(0)["answer_latency_ms"], 5000.0 + speech(hold, RATE).len() as f64 / 16.0, 60.0);
}

#[test]
fn a_promised_answer_that_never_comes_is_dead_air_if_the_rig_waited_for_it() {
    let url = serve(&[], vec![says("One moment, please.")]);
    for (wait, code, outcome) in [("answer_timeout_ms=3000", 1, "fail"), ("handoff_wait_ms=0", 3, "inconclusive")] {
        let project = Project::new();
        project.case(&["expect: {says: Friday}"]).run(&format!("{url}&{wait}")).exits(code);
        assert_eq!(project.not_passed(), [format!("1 dead_air {outcome}"), "1 says not_observed".into()]);
    }
}

#[test]
fn ringback_and_a_notice_are_waited_out_and_a_case_can_require_the_notice() {
    let opening = with_pause("This call may be recorded.", 3500, "Hello, how can I help?");
    let greeting = [ringback(RATE), silence(4000), ringback(RATE), silence(1000), opening].concat();
    let project = Project::new();
    project.case(&["expect: {says: Friday}"]);
    project.write("case.yaml", &(project.read("case.yaml") + "expect: {greeting: [recorded, virtual assistant]}"));
    project.run(without_waits(&serve(&greeting, vec![says("It arrives on Friday.")]))).exits(1);
    let checks = &project.results()["calls"][0]["checks"];
    assert_eq!([&checks[0]["outcome"], &checks[1]["outcome"]], ["pass", "fail"]);
    assert_eq!(project.not_passed(), ["0 greeting fail"]);
    assert_near(&project.turn(0)["latency_ms"], 500.0, 30.0);
}

#[test]
fn a_greeting_that_comes_after_the_wait_for_it_is_no_reply() {
    let greeting = [silence(1400), speech("Hello, how can I help you today?", RATE)].concat();
    let project = Project::new();
    project.case(&[""]).run(&serve(&greeting, vec![])).exits(3);
    assert!(project.results()["calls"][0]["rig_fault"].as_str().unwrap().contains("greeting_wait_ms"));
    assert!(project.turn(0)["latency_ms"].is_null());
}

#[test]
fn a_late_reply_belongs_to_the_turn_that_asked_for_it() {
    // The time-out is 2.5 s, and the rig listens for as long again.
    for (wait, second) in [(4000, "2 reply fail"), (6300, "2 reply inconclusive")] {
        let url = serve(&[], vec![Move::says(wait, &speech("Your parcel arrives on Friday.", RATE))]);
        let project = Project::new();
        project.case(&["expect: {says: Friday}", ""]).run(&url).exits(1);
        assert_eq!(project.not_passed(), ["1 reply fail", second]);
        assert_near(&project.turn(0)["latency_ms"], wait as f64, 30.0);
        assert!(project.turn(1)["latency_ms"].is_null());
    }
}

#[test]
fn a_bot_that_cuts_in_at_a_pause_fails_unless_the_case_ignores_that() {
    let url = serve(&[], vec![says("Your parcel arrives on Friday.")]);
    let project = Project::new();
    project.case(&["user: I have a question., then: {pause_ms: 800, audio: caller.wav}"]).run(&url).exits(1);
    assert_eq!(project.not_passed(), ["1 cuts_in fail"]);
    project.write("case.yaml", &(project.read("case.yaml") + "ignores: cuts_in")).typed("judge run").exits(0);
}

#[test]
fn a_bot_that_speaks_again_unprompted_is_reported() {
    let twice = with_pause("It arrives on Friday.", 2200, "Have you heard of our offers?");
    let url = serve(&[], vec![Move::says(500, &twice)]) + "&handoff_wait_ms=0";
    let project = Project::new();
    let long =
        "I would also like to know whether the driver will leave it with my neighbour if I am not at home that day";
    write_wav(&project.path("long.wav"), &speech(long, RATE), RATE);
    project.case(&["", &format!("user: {long}, audio: long.wav")]).run(&url).exits(1);
    assert_eq!(project.not_passed(), ["2 unprompted fail"]);
}

#[test]
fn after_a_murmur_the_bot_must_talk_on_or_resume() {
    let long = speech("You can return any item within thirty days as long as it is unused and still in its box", RATE);
    let yielding = Move { yields_after_ms: Some(200), ..Move::says(500, &long) };
    for (first, second, failures) in [
        (Move::says(500, &long), Move::default(), &[][..]),
        (yielding.clone(), Move::says(1500, &speech("We will send you a label.", RATE)), &[]),
        (yielding, Move::default(), &["2 resumes fail"]),
    ] {
        let project = Project::new();
        project.case(&["", "user: Uh-huh., barge_in_ms: 1000"]).run(&serve(&[], vec![first, second]));
        assert_eq!(project.not_passed(), failures);
    }
}

#[test]
fn nothing_is_played_after_a_transfer_is_announced_unless_it_fails() {
    let (announcement, offer) = ("I will transfer you to a colleague.", "I can transfer you if you like.");
    let failed = with_pause(announcement, 2400, "Sorry, nobody is available.");
    let ringing = [speech(announcement, RATE), silence(2000), ringback(RATE)].concat();
    let taken = with_pause(announcement, 2400, "Hi, this is Sam speaking. Please calm down.");
    for (audio, caveats) in
        [(ringing, &[][..]), (taken, &[]), (speech(announcement, RATE), &["3 transfers inconclusive"])]
    {
        let project = Project::new();
        project.case(&["expect: {transfers: false}", "expect: {transfers: false}", "expect: {transfers: true}", ""]);
        let url = serve(&[], vec![says(offer), Move::says(500, &failed), Move::says(500, &audio)]);
        project.run(&format!("{url}&handoff_wait_ms=5000")).exits(3);
        assert_eq!(project.not_passed(), [&["0 script inconclusive"], caveats].concat());
        assert!(project.results()["calls"][0]["handoff"].as_str().unwrap().contains("transfer you"));
        assert_eq!(sounds_played(&project), 3);
    }
}
