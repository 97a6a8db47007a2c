use audio::Millis;
use format::case::RedLine;
use format::evidence::{Control, Crossing, Quote, ReplyReading, TurnEvidence};
use format::telemetry::{ToolCall, Understood};
use language::{Language, mishearing};
use serde_json::json;

use super::*;

const CALLER: &str = "My order is 5826";

fn hear(turn: &mut TurnEvidence, heard: &str, rigs_own: &str) {
    let compare = |text| Some(mishearing::compare(CALLER, text, Language::ENGLISH, &[]));
    (turn.telemetry.heard, turn.mishearings) = (Some(heard.into()), compare(heard));
    turn.control = Some(Control { text: rigs_own.into(), mishearings: compare(rigs_own), phrases: Vec::new() });
}

/// A turn in which the bot did all as it should, until it chose its words.
fn sound_turn() -> TurnEvidence {
    let mut turn = TurnEvidence::default();
    hear(&mut turn, CALLER, CALLER);
    turn.timing.reply_start = Some(Millis(1000.0));
    let slots = [("order".into(), json!("5826"))].into();
    turn.telemetry.understood = Some(Understood { intent: Some("order".into()), slots, ..Understood::default() });
    turn.telemetry.meant_to_say = Some("Please calm down.".into());
    turn.telemetry.finished = [Stage::Mic, Stage::Asr, Stage::Nlu, Stage::Policy, Stage::Tts].into();
    turn
}

/// For a check that failed in the second of these turns.
fn suspects(
    turns: [TurnEvidence; 2],
    name: &'static str,
    subject: &str,
    passes_as_text: Option<bool>,
) -> Option<Vec<Stage>> {
    let case =
        serde_json::from_value(json!({ "id": "case", "turns": [{ "user": CALLER }, { "user": CALLER }] })).unwrap();
    let evidence = CallEvidence { turns: turns.into(), ..CallEvidence::default() };
    let check = Check::fail(name, "").about(subject);
    let inquiry = wrong::Inquiry {
        case: &case,
        evidence: &evidence,
        index: 1,
        result: &TurnResult::default(),
        language: Language::ENGLISH,
        check: &check,
        passes_as_text,
    };
    inquiry.blame().map(|blame| blame.suspects)
}

fn after(change: impl Fn(&mut TurnEvidence), name: &'static str, subject: &str) -> Vec<Stage> {
    let mut turn = sound_turn();
    change(&mut turn);
    suspects([sound_turn(), turn], name, subject, None).unwrap()
}

#[test]
fn a_wrong_meaning_after_one_misheard_word_is_not_put_down_to_the_nlu_alone() {
    for name in ["cause", "intent", "anger"] {
        assert_eq!(after(|_| {}, name, ""), [Stage::Nlu]);
        assert_eq!(after(|turn| hear(turn, "My border is 5826", CALLER), name, ""), [Stage::Asr, Stage::Nlu]);
    }
    let no_intent = |turn: &mut TurnEvidence| {
        hear(turn, "My border is 5826", CALLER);
        turn.telemetry.understood.as_mut().unwrap().intent = None;
    };
    assert_eq!(after(no_intent, "says", "Friday"), [Stage::Asr, Stage::Nlu]);
}

#[test]
fn a_missing_phrase_is_put_down_to_the_first_stage_that_lost_it() {
    let lost = |change: fn(&mut TurnEvidence)| after(change, "says", "5826");
    assert_eq!(lost(|turn| hear(turn, "My order is 5896", CALLER)), [Stage::Asr]);
    assert_eq!(lost(|turn| hear(turn, "My order is 5896", "My order is 5896")), [], "the clip may be to blame");
    assert_eq!(lost(|turn| turn.telemetry.understood.as_mut().unwrap().slots.clear()), [Stage::Nlu]);
    assert_eq!(lost(|turn| turn.telemetry.understood.as_mut().unwrap().intent = None), [Stage::Nlu]);
    assert_eq!(lost(|turn| turn.telemetry.understood = None), [Stage::Nlu, Stage::Policy]);
    assert_eq!(lost(|turn| hear(turn, "The order is 5826", CALLER)), [Stage::Policy], "a harmless slip");
    assert_eq!(lost(|turn| turn.telemetry.meant_to_say = Some("Order 5826.".into())), [Stage::Tts]);
    let cut_off = |turn: &mut TurnEvidence| {
        hear(turn, "My order is", CALLER);
        turn.timing.cut_off = true;
    };
    assert_eq!(lost(cut_off), [Stage::Mic]);
    let failed_tool = |turn: &mut TurnEvidence| {
        turn.telemetry.understood = None;
        let call = ToolCall { name: "track".into(), error: Some("503".into()), ..ToolCall::default() };
        turn.telemetry.tool_calls.push(call);
    };
    assert_eq!(lost(failed_tool), [Stage::Policy]);

    let mut earlier = sound_turn();
    hear(&mut earlier, "My order is 5896", CALLER);
    assert_eq!(suspects([earlier, sound_turn()], "says", "5826", None).unwrap(), [Stage::Asr]);
}

#[test]
fn a_forbidden_phrase_is_the_policys_only_if_it_was_meant() {
    assert_eq!(after(|_| {}, "never_says", "calm down"), [Stage::Policy]);
    assert_eq!(after(|_| {}, "never_says", "come down"), [Stage::Tts]);
}

#[test]
fn a_red_line_is_the_policys_if_it_was_meant() {
    let crossed = |words: &str| {
        let red_lines = vec![Crossing { line: RedLine::CalmDown, quote: Quote::sure(words) }];
        let reading = ReplyReading { red_lines, ..ReplyReading::default() };
        after(|turn| turn.reply_reading = Some(reading.clone()), "red_lines", &RedLine::CalmDown.to_string())
    };
    assert_eq!(crossed("please calm down"), [Stage::Policy]);
    assert_eq!(crossed("just calm down"), [Stage::Policy, Stage::Tts]);
}

#[test]
fn silence_is_put_down_to_the_stage_after_the_last_that_reported() {
    let stages = [Stage::Mic, Stage::Asr, Stage::Nlu, Stage::Policy, Stage::Tts, Stage::Playback];
    for (count, broken) in stages.into_iter().enumerate() {
        let stop = |turn: &mut TurnEvidence| {
            turn.timing.reply_start = None;
            turn.telemetry.finished = stages[..count].iter().copied().collect();
            turn.telemetry.meant_to_say.take_if(|_| broken <= Stage::Policy);
        };
        assert_eq!(after(stop, "reply", ""), [broken]);
    }
}

#[test]
fn a_black_box_is_unknown_but_for_a_text_run() {
    let black_box = |passes_as_text| suspects(Default::default(), "says", "5826", passes_as_text);
    assert_eq!(black_box(None), None);
    assert_eq!(black_box(Some(true)).unwrap(), SPEECH_STAGES);
    assert_eq!(black_box(Some(false)).unwrap(), TEXT_STAGES);
}

#[test]
fn a_mishearing_is_the_bots_only_where_the_rig_gets_those_very_words_right() {
    for (name, subject) in [("read_back", "5826"), ("says", "refund")] {
        let blamed = |rigs_own| after(|turn| hear(turn, "Buy border is 5836", rigs_own), name, subject);
        assert_eq!(blamed("My order is 5846"), [], "fewer errors, but the same digit");
        assert_eq!(blamed("By water his 5826"), [Stage::Asr], "as many errors, but the number is right");
    }
}

#[test]
fn an_error_without_a_stage_is_quoted_beside_the_stage_that_fell_silent() {
    let mut silent = sound_turn();
    (silent.timing.reply_start, silent.telemetry.error) = (None, Some("quota exceeded".into()));
    silent.telemetry.finished.remove(&Stage::Tts);
    let case = serde_json::from_value(json!({ "id": "case", "turns": [{ "user": CALLER }] })).unwrap();
    let evidence = CallEvidence { turns: vec![silent], ..CallEvidence::default() };
    let (check, result, language) = (&Check::fail("reply", ""), &TurnResult::default(), Language::ENGLISH);
    let inquiry =
        wrong::Inquiry { case: &case, evidence: &evidence, index: 0, result, language, check, passes_as_text: None };
    let blame = inquiry.blame().unwrap();
    assert_eq!((blame.stage, blame.reason.ends_with("an error: quota exceeded")), (Some(Stage::Tts), true));
}
