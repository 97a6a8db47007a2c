#[path = "../../../crates/net/src/model/mock.rs"]
mod mock;

use std::path::PathBuf;

use format::case::{Caller, Case, Policy, RedLine};
use format::evidence::{Crossing, Move, Quote, ReplyReading, Request};
use format::recording::Trigger;
use itertools::Itertools;
use language::Language;
use mock::{Mock, completion, response};
use net::model::Model;

use super::mood::Temper;
use super::*;

/// A reply, with a fixed reading so that these tests are of the rules alone.
fn reply(kind: &str) -> (&'static str, ReplyReading) {
    let (plain, quote) = (ReplyReading::default(), Quote::sure("words"));
    let asks = |request| ReplyReading { asks_for: vec![request], ..ReplyReading::default() };
    let crossing = |quote| vec![Crossing { line: RedLine::CalmDown, quote }];
    let mut empathy = ReplyReading { moves: vec![Move::Empathy], ..ReplyReading::default() };
    empathy.empathy.validation = Some(quote.clone());
    match kind {
        "fact" => ("It left our warehouse on Monday.", plain),
        "news" => ("The courier has it in Leeds now.", plain),
        "red" => ("Calm down.", ReplyReading { red_lines: crossing(quote), ..empathy }),
        "unsure" => (
            "Come down to our shop tomorrow.",
            ReplyReading { red_lines: crossing(quote.with_caveat("unclear")), ..plain },
        ),
        "empathy" => ("Anyone would be upset.", empathy),
        "sympathy" => ("That sounds really annoying.", empathy),
        "stall" => ("Please be patient.", ReplyReading { stalling: Some(quote), ..plain }),
        "solution" => ("I can offer a voucher.", ReplyReading { solution: Some(quote), ..plain }),
        "handoff" => ("I will transfer you.", ReplyReading { handoff: Some(quote), ..plain }),
        "number?" => ("What is the order number?", asks(Request::OrderNumber)),
        "right?" => ("Ending in 1 8 2 6, right?", asks(Request::Confirmation)),
        "wrong?" => ("Ending in one eight two five, right?", asks(Request::Confirmation)),
        "what?" => ("What happened exactly?", asks(Request::Details)),
        "again?" => ("Say that again?", asks(Request::Repeat)),
        _ => ("", plain),
    }
}

/// The anger after each reply, and what the caller then did.
fn talk(anger: u8, asks_for_number: u8, seed: u64, replies: &str) -> (Vec<u8>, Vec<Next>) {
    let temper = Temper { asks_for_number, ..Temper::default() };
    let mut mood = Mood::new(anger, temper, "705-1826", Language::ENGLISH, fastrand::Rng::with_seed(seed));
    mood.spoke(Act::Complain, asks_for_number == 0);
    let answer = |kind| {
        let (text, reading) = reply(kind);
        mood.hear(text, &reading);
        let next = mood.next();
        if let Next::Do(act) = next {
            mood.spoke(act, repertoire::gives_number(act));
        }
        (mood.anger, next)
    };
    replies.split(' ').map(answer).unzip()
}

#[test]
fn each_rule_moves_the_anger() {
    for (opening, replies, expected) in [
        (2, "red unsure", &[4, 4][..]),
        (2, "fact fact fact fact", &[2, 2, 3, 4]),
        (2, "stall fact stall news stall stall", &[2, 2, 2, 2, 2, 3]),
        (4, "empathy fact empathy", &[3, 3, 3]),
        (4, "empathy sympathy", &[3, 4]),
        (5, "solution", &[2]),
        (2, "solution", &[1]),
        (3, "number?", &[4]),
        (3, "silence", &[4]),
    ] {
        assert_eq!(talk(opening, 0, 1, replies).0, expected, "{replies}");
    }
}

#[test]
fn the_caller_answers_what_was_asked_and_knows_when_to_stop() {
    use Act::*;
    use Next::*;
    for (asks_for_number, replies, expected) in [
        (1, "number? right? what?", &[Do(GiveNumber), Do(Confirm), Do(Detail)][..]),
        (2, "number? number? number?", &[Do(WithholdNumber), Do(GiveNumber), Do(RepeatNumber)]),
        (0, "wrong? again?", &[Do(Correct), SayAgain]),
        (0, "solution fact", &[Do(Accept), End(Ending::Settled)]),
        (0, "solution red", &[Do(Accept), Do(Protest)]),
        (0, "handoff", &[End(Ending::HandedOff)]),
        (0, "red red red", &[Do(Protest), Do(Protest), End(Ending::HungUp)]),
    ] {
        assert_eq!(talk(3, asks_for_number, 1, replies).1, expected, "{replies}");
    }
    assert_eq!(talk(3, 3, 1, "number? number? number?").0, [3, 3, 3], "the caller is the one holding things up");
}

#[test]
fn the_seed_decides_how_it_pushes_and_only_an_angry_caller_threatens() {
    let pushes = |anger| (0..60).map(|seed| talk(anger, 0, seed * 7919, "fact").1[0]).collect::<Vec<_>>();
    assert_eq!(pushes(5), pushes(5));
    for act in [Act::Threaten, Act::AskHuman] {
        assert!(pushes(5).contains(&Next::Do(act)) && !pushes(2).contains(&Next::Do(act)));
    }
}

#[test]
fn a_human_refused_provokes_and_nobody_provoked_has_cooperated() {
    let after = |kind| {
        let mut mood = Mood::new(3, Temper::default(), "1", Language::ENGLISH, fastrand::Rng::with_seed(1));
        mood.spoke(Act::AskHuman, false);
        let stir = mood.hear(reply(kind).0, &reply(kind).1);
        (stir.map(|stir| stir.trigger), mood.cooperated(mood.ending(Ending::OutOfTurns)))
    };
    assert_eq!(after("fact"), (Some(Trigger::HumanRefused), false));
    assert_eq!(after("handoff"), (Some(Trigger::Handoff), false));
    assert_eq!(after("solution"), (Some(Trigger::Solution), true));
    assert_eq!(after("number?"), (None, false));
}

fn part(language: Language, scenario: &str, persona: Option<&str>, files: &[PathBuf]) -> Result<Part> {
    let caller = Caller { persona: persona.map(Into::into), files: files.into(), ..Caller::default() };
    let (language, scenario) = (Some(language), Some(scenario.into()));
    Part::of(&Case { language, scenario, caller: Some(caller), ..Case::default() }).map(Option::unwrap)
}

fn words(part: &Part, act: Act, anger: u8) -> String {
    part.lines_for(act, anger).filter_map(|(_, line)| line.turn.text()).join(" | ")
}

#[test]
fn every_persona_can_play_every_scenario_in_both_languages() {
    let repertoire = Repertoire::load(&[]).unwrap();
    assert_eq!(repertoire.persona_names().count(), 4);
    for language in Language::BUNDLED {
        assert_eq!(repertoire.scenarios(language).count(), 6);
        let personas: Vec<Option<&str>> = repertoire.persona_names().map(Some).chain([None]).collect();
        for (scenario, persona) in repertoire.scenarios(language).cartesian_product(personas) {
            let part = part(language, scenario, persona, &[]).unwrap();
            assert!(part.lines.len() <= 60);
            assert_ne!(words(&part, Act::Press, 2), words(&part, Act::Press, 5));
            for line in &part.lines {
                let words = line.turn.text().unwrap();
                assert!(Language::ENGLISH.for_text(&words) == language && !words.contains('{'), "{words}");
                assert_eq!(line.gives_number, part.holds_number(&words), "{words}");
            }
        }
    }
}

#[test]
fn habits_show_in_the_words() {
    let of = |language, persona| part(language, "order-delay", Some(persona), &[]).unwrap();
    let (vague, expert) = (of(Language::ENGLISH, "elderly-vague"), of(Language::ENGLISH, "terse-expert"));
    assert!(words(&vague, Act::GiveNumber, 3).contains("seven O five one"));
    assert!(words(&of(Language::MANDARIN, "elderly-vague"), Act::GiveNumber, 3).contains("七洞五幺"));
    assert!(words(&vague, Act::Press, 5).contains("sort it out") && words(&vague, Act::Complain, 4).contains("parcel"));
    assert!(!vague.holds_number(&words(&vague, Act::Complain, 4)));
    assert!(words(&expert, Act::Complain, 4).ends_with("Order seven zero five one eight two six."));
}

#[test]
fn a_teams_file_adds_to_what_ships_and_a_mistake_in_it_gets_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let load = |text: &str| {
        let path = folder.path().join("ours.yaml");
        std::fs::write(&path, text).unwrap();
        part(Language::ENGLISH, "pizza", Some("ours"), &[path])
    };
    let ours = "habits: {nought: {digits: {en: {'0': nought}}}}\npersonas: {ours: {habits: [nought, withholds-number]}}\n\
                things: {en: {pizza: my pizza}}\nlines: {en: {pizza: {complain: {mild: ['{thing} is cold.']}}}}\n";
    let part = load(ours).unwrap();
    assert_eq!(words(&part, Act::Complain, 5), "My pizza is cold.");
    assert!(words(&part, Act::GiveNumber, 1).contains("seven nought five"));
    for (old, new, complaint) in [
        ("[nought,", "[nougt,", "ours.yaml:2:28: there is no habit `nougt`; did you mean `nought`?"),
        ("complain", "complian", "did you mean `complain`?"),
        ("complain", "give-number", "must give the order number"),
        ("{thing}", "{name}", "no other gap"),
        ("'{thing} is cold.'", "{user: Cold., audio: none.wav}", "there is no clip"),
        ("habits: [nought, withholds-number]", "voice: {en: zf_xiaoni}", "does not speak `en`"),
        ("{ours:", "{our:", "no persona `ours`; did you mean `our`?"),
        ("{pizza: {complain", "{piza: {complain", "did you mean `piza`?"),
        ("habits: {", "version: 2\nhabits: {", "upgrade"),
    ] {
        let message = load(&ours.replacen(old, new, 1)).err().expect(new).to_string();
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn a_model_finds_the_words_within_the_rules() {
    let part = part(Language::ENGLISH, "returns", Some("detailed-emotional"), &[]).unwrap();
    let lines = ["These shoes are no good!", "I won't tell you.", "It's 7051826, I said!"];
    let answers = lines.iter().map(|line| completion(json!({ "line": line }))).chain([response(404, "", "")]);
    let mock = Mock::new("", answers.collect::<Vec<_>>());
    let mut caller = Reacting::with(&part, Reader::open(&Policy::default()), Some(mock.model.clone()));
    let mut said = Vec::new();
    for _ in lines {
        let Utterance { turn, prepared } = caller.next().unwrap().unwrap();
        said.push((turn.user.unwrap(), turn.anger.unwrap(), prepared.is_some()));
        caller.hear(Some(&["What is your order number?".into()])).unwrap();
    }
    let own = words(&part, Act::GiveNumber, 4);
    assert_eq!(said, [(lines[0].into(), 4, false), (own, 4, true), (lines[2].into(), 5, false)]);
    let refusal = Event::LineRefused { turn: 1, reason: "it lacks the order number".into() };
    assert!(caller.take_events().contains(&refusal));
    let messages = &mock.bodies()[2]["messages"];
    let (direction, data) = (messages[0]["content"].as_str().unwrap(), messages[1]["content"].as_str().unwrap());
    assert!(direction.contains("anger is 5") && direction.contains("takes it all to heart"), "{direction}");
    assert!(data.contains("What is your order number?") && !direction.contains("What is your"));
    assert!(matches!(caller.next(), Err(Error::Rig(_))));
}
