//! The machine is stepped by hand through scripted calls, 20 ms at a time.

use itertools::Itertools;

use super::*;

/// How long a transcription takes.
const ASR: f64 = 700.0;
const RING: &str = "(ring)";
const MUSIC: &str = "(music)";
/// The quick detector takes it for speech, and the careful one does not.
const BABBLE: &str = "(babble)";
/// Whisper finds a holding phrase in it only when it listens for one.
const MISHEARD: &str = "Let's meet you on that.";

fn usual() -> Wait {
    Wait {
        language: language::Language::ENGLISH,
        since: Millis::ZERO,
        must_begin: false,
        is_opening: false,
        timeout: Millis(10_000.0),
        grace: Millis(10_000.0),
        pause: Millis(2000.0),
        longest: Millis(60_000.0),
        barge_in: None,
        transcribes: true,
        answer_timeout: Some(Millis(20_000.0)),
        handoff_wait: Some(Millis(8000.0)),
    }
}

fn opening() -> Wait {
    Wait { is_opening: true, timeout: Millis(8000.0), grace: Millis::ZERO, ..usual() }
}

/// Each sound is its start and end in seconds, and its words. Gives the outcome and its second.
fn play(wait: Wait, sounds: &[(f64, f64, &str)]) -> (Heard, f64) {
    let sounds: Vec<(Span, &str)> = sounds
        .iter()
        .map(|&(start, end, text)| (Span::new(Millis((start * 1e3).round()), Millis((end * 1e3).round())), text))
        .collect();
    let (mut machine, mut job) = (TurnTaking::new(wait, Millis::ZERO), None::<(Millis, Stretch)>);
    for now in (0..20_000).map(|step| Millis(f64::from(step) * 20.0)) {
        let latest = |is_speech: bool| {
            let mut begun =
                sounds.iter().filter(|(span, text)| span.start < now && [RING, MUSIC].contains(text) != is_speech);
            begun.next_back().map(|(span, _)| Span::new(span.start, span.end.min(now)))
        };
        if let Some((_, stretch)) = job.take_if(|(ready, _)| now >= *ready) {
            machine.understand(stretch);
        }
        let speech = latest(true);
        let is_speaking = speech.is_some_and(|span| span.end == now);
        match machine.advance(Observation { now, speech, is_speaking, sound: latest(false).map(|span| span.end) }) {
            Action::Finish(heard) => return (heard, now.seconds()),
            Action::Transcribe(part) => {
                assert!(job.is_none() && wait.transcribes);
                let is_inside = |(span, _): &&(Span, &str)| span.end > part.start && span.start < part.end;
                let inside: Vec<&str> = sounds.iter().filter(is_inside).map(|(_, text)| *text).collect();
                let words = inside.iter().filter(|text| !text.starts_with('(')).join(" ");
                let words = Some(words).filter(|words| !words.is_empty());
                let promise = inside.contains(&MISHEARD).then_some(Promise::Firm);
                job = Some((now + Millis(ASR), Stretch { words, promise, has_ringback: inside.contains(&RING) }));
            }
            Action::Listen | Action::NoteTimeout => {}
        }
    }
    panic!("the wait never ended: {sounds:?}")
}

fn handoff(outcome: (Heard, f64)) -> (bool, f64) {
    let (Heard::Handoff(handoff), _) = outcome else { panic!("{outcome:?} is no handoff") };
    (handoff.is_confirmed, handoff.bot_until.seconds())
}

#[test]
fn a_plain_reply_ends_with_its_pause_and_no_later() {
    for text in ["It ships on Friday.", "No.", "I can transfer you if you like."] {
        assert_eq!(play(usual(), &[(0.8, 2.0, text)]), (Heard::Reply, 4.0), "{text}");
    }
    assert_eq!(play(Wait { transcribes: false, ..usual() }, &[(0.8, 2.0, "One moment.")]), (Heard::Reply, 4.0));
}

#[test]
fn a_holding_phrase_is_waited_on_through_silence_and_music() {
    let hold = (0.8, 2.0, "Let me check.");
    assert_eq!(play(usual(), &[hold, (9.0, 10.0, "Friday.")]), (Heard::Reply, 12.0));
    assert_eq!(play(usual(), &[(0.8, 2.0, MISHEARD), (9.0, 10.0, "Friday.")]), (Heard::Reply, 12.0));
    assert_eq!(play(usual(), &[hold, (3.0, 40.0, MUSIC), (41.0, 42.0, "Friday.")]), (Heard::Reply, 44.0));
    assert_eq!(play(usual(), &[hold, (5.0, 6.0, BABBLE), (12.0, 13.0, "Friday.")]), (Heard::Reply, 15.0));
    assert_eq!(play(usual(), &[hold, (15.0, 16.0, "Still looking."), (30.0, 31.0, "Friday.")]), (Heard::Reply, 33.0));
}

#[test]
fn an_answer_that_never_comes_is_given_up_on_and_only_a_firm_promise_owes_one() {
    assert_eq!(play(usual(), &[(0.8, 2.0, "One moment.")]), (Heard::Unanswered, 22.0));
    assert_eq!(play(usual(), &[(0.8, 2.0, "One moment."), (3.0, 300.0, MUSIC)]).0, Heard::Unanswered);
    assert_eq!(play(usual(), &[(0.8, 2.0, "It left today. I'll look into it.")]), (Heard::Reply, 9.0));
}

#[test]
fn a_late_reply_is_heard_out_and_noise_is_none() {
    assert_eq!(play(usual(), &[(12.0, 14.0, "Friday.")]), (Heard::Reply, 16.0));
    assert_eq!(play(usual(), &[(1.0, 2.0, BABBLE), (7.0, 8.0, "Friday.")]), (Heard::Reply, 10.0));
    assert_eq!(play(usual(), &[]), (Heard::Nothing, 20.0));
}

#[test]
fn ringback_a_notice_and_a_late_greeting_are_waited_out() {
    let hello = |start: f64| (start, start + 2.0, "Hello, how can I help?");
    assert_eq!(play(opening(), &[hello(6.0)]), (Heard::Reply, 10.0));
    let ringing = [(0.0, 2.0, RING), (6.0, 8.0, RING), (12.0, 14.0, RING), hello(18.0)];
    assert_eq!(play(opening(), &ringing), (Heard::Reply, 22.0));
    assert_eq!(play(opening(), &[(0.3, 2.0, "This call may be recorded."), hello(8.0)]), (Heard::Reply, 12.0));
    let put_through = [(0.3, 2.0, "Connecting you now."), (3.0, 5.0, RING), hello(11.0)];
    assert_eq!(play(opening(), &put_through), (Heard::Reply, 15.0));
    assert_eq!(play(opening(), &[(0.3, 2.0, "Welcome to Acme."), hello(5.0)]), (Heard::Reply, 9.0));
    assert_eq!(play(opening(), &[]), (Heard::Nothing, 8.02));
}

#[test]
fn after_an_announced_transfer_only_its_failure_gives_the_caller_the_floor() {
    let announced = (0.8, 2.0, "I'm transferring you now.");
    assert_eq!(handoff(play(usual(), &[announced])), (false, 2.6));
    assert_eq!(handoff(play(usual(), &[announced, (4.5, 6.5, RING)])), (true, 2.6));
    assert_eq!(handoff(play(usual(), &[announced, (7.0, 9.0, "Hi, this is Sam speaking.")])), (true, 2.6));
    assert_eq!(handoff(play(usual(), &[announced, (7.0, 9.0, "Yes, what is it?")])), (false, 2.6));
    assert_eq!(handoff(play(usual(), &[announced, (3.0, 4.0, "Goodbye!")])), (false, 4.6));
    assert_eq!(play(usual(), &[announced, (7.0, 9.0, "Sorry, nobody is available.")]), (Heard::Reply, 11.0));
    let impatient = Wait { barge_in: Some(Millis(4000.0)), ..usual() };
    assert_eq!(handoff(play(impatient, &[announced, (7.0, 9.0, "Hello?")])), (true, 2.6));
}

#[test]
fn a_hold_or_an_offer_that_turns_into_a_transfer_is_one() {
    let hold = (0.8, 2.0, "Please hold.");
    assert_eq!(handoff(play(usual(), &[hold, (3.0, 5.0, RING)])), (true, 2.6));
    assert_eq!(handoff(play(usual(), &[hold, (3.0, 9.0, MUSIC), (10.0, 11.0, "Hi, my name is Sam.")])), (true, 2.6));
    assert_eq!(handoff(play(usual(), &[(0.8, 2.0, "I can put you through."), (2.5, 9.0, MUSIC)])), (true, 2.6));
}

#[test]
fn the_caller_barges_in_on_time_and_an_endless_bot_is_left() {
    let talk = [(1.0, 300.0, "And so on.")];
    assert_eq!(play(Wait { barge_in: Some(Millis(1500.0)), ..usual() }, &talk), (Heard::Speaking, 2.5));
    assert_eq!(play(usual(), &talk).0, Heard::Endless);
}

#[test]
fn any_call_ends_and_never_gives_the_caller_the_floor_over_speech() {
    let texts = [
        "One moment.",
        "Friday.",
        "Connecting you.",
        "I can transfer you.",
        "Hello?",
        "Calls are recorded.",
        RING,
        MUSIC,
    ];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..100 {
        let mut now = 0.0;
        let sounds: Vec<_> = (0..random.usize(..7))
            .map(|_| {
                let start = now + 0.3 + 6.0 * random.f64().powi(2);
                now = start + 0.3 + 3.0 * random.f64();
                (start, now, texts[random.usize(..texts.len())])
            })
            .collect();
        let (heard, at) = play(if random.bool() { usual() } else { opening() }, &sounds);
        let is_near =
            |&(start, end, text): &(f64, f64, &str)| !text.starts_with('(') && start + 0.03 < at && at < end + 1.97;
        assert!(matches!(heard, Heard::Handoff(_)) || !sounds.iter().any(is_near), "{heard:?} at {at} in {sounds:?}");
    }
}
