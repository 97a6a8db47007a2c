use audio::Millis;
use language::{Language, Word, was_heard};

use super::*;
use crate::speech::{Delivery, Recognition, Synthesiser};

/// A transcript of `text` with its words spread evenly over `duration`.
fn written(text: &str, confidence: f32, duration: Millis) -> Transcript {
    let language = Language::ENGLISH.for_text(text);
    let texts: Vec<String> = match language {
        Language::ENGLISH => text.split_whitespace().map(String::from).collect(),
        _ => text.chars().map(String::from).collect(),
    };
    let at = |index: usize| duration * (index as f64 / texts.len() as f64);
    let span = |index: usize| Span::new(at(index), at(index + 1));
    let word = |(index, text): (usize, &String)| Word { text: text.clone(), span: span(index), confidence };
    let Recognition { text, language, words, confidence } =
        Recognition::of_words(texts.iter().enumerate().map(word).collect(), language);
    Transcript { words, confidence, ..Transcript::written(&text, language) }
}

/// Decides with made-up scores: sentences that hold `favoured` lead the others by `lead`.
fn decided(phrase: &str, text: &str, confidence: f32, favoured: &str, lead: f32) -> PhraseEvidence {
    let mut score = |_: Span, texts: &[String]| {
        Ok(Some(texts.iter().map(|text| if text.contains(favoured) { 0.0 } else { -lead }).collect()))
    };
    Listening::new(phrase, &written(text, confidence, Millis(4000.0)), &mut score).decide().unwrap()
}

#[test]
fn a_near_miss_is_decided_only_by_a_clear_lead() {
    let finding = |favoured, lead| decided("Calm down!", "Please come down, sir.", 0.7, favoured, lead).finding;
    assert_eq!(finding("Please calm down, sir.", 3.0), Finding::Said);
    assert_eq!(finding("calm down", 0.5), Finding::Unsure);
    assert_eq!(finding("come down", 3.0), Finding::Unsure);
    assert_eq!(finding("come down", 12.0), Finding::NotSaid);
}

#[test]
fn an_unstressed_word_clears_a_bot_only_by_a_wide_lead() {
    let finding = |lead| decided("not our problem", "That is not a problem.", 0.9, "not a problem", lead).finding;
    assert_eq!([finding(8.0), finding(14.0)], [Finding::Unsure, Finding::NotSaid]);
}

#[test]
fn a_match_is_uncertain_when_a_sound_alike_fits_as_well() {
    let finding = |favoured, lead| decided("calm down", "Please calm down.", 0.6, favoured, lead).finding;
    assert_eq!(finding("calm down", 3.0), Finding::Said);
    assert_eq!(finding("calm down", 0.2), Finding::Unsure);
}

#[test]
fn the_same_sounds_in_other_characters_are_the_phrase() {
    let evidence = decided("订单号", "请问定单号是多少", 0.8, "定", 9.0);
    assert_eq!((evidence.finding, evidence.heard.as_deref()), (Finding::Said, Some("定单号")));
}

#[test]
fn another_tone_is_the_phrase_only_if_that_fits_the_audio_better() {
    let finding = |favoured, lead| decided("杯子", "您的被子到了", 0.95, favoured, lead).finding;
    let findings = [finding("杯", 3.0), finding("被", 7.0), finding("被", 14.0)];
    assert_eq!(findings, [Finding::Said, Finding::Unsure, Finding::NotSaid]);
}

#[test]
fn selling_is_never_taken_for_buying() {
    let finding = |text, favoured, lead| decided("买一百股", text, 0.95, favoured, lead).finding;
    assert_eq!(finding("已经卖一百股", "卖", 14.0), Finding::NotSaid);
    assert_eq!(finding("已经卖一百股", "经买", 14.0), Finding::Unsure);
    assert_eq!(finding("已经买一百股", "经买一", 1.5), Finding::Unsure);
    assert_eq!(finding("已经买一百股", "经买一", 14.0), Finding::Said);
}

#[test]
fn a_value_is_found_in_other_words_and_a_vague_time_is_left_open() {
    let finding = |text| decided("15:00", text, 0.7, text, 14.0).finding;
    let findings = ["It comes at 3 p.m.", "It comes at 3 o'clock.", "It comes at 3 a.m."].map(finding);
    assert_eq!(findings, [Finding::Said, Finding::Unsure, Finding::NotSaid]);
}

#[test]
fn a_denial_is_as_sure_as_whisper_is_of_its_negation() {
    let denial = |confidence| {
        let text = "There will be no refund.";
        decided("refund", text, confidence, text, 9.0).negation.map(|negation| negation.denial)
    };
    assert_eq!([denial(0.95), denial(0.35)], [Some(Denial::Sure), Some(Denial::Possible)]);
}

#[test]
fn a_bot_that_hears_a_denial_that_was_not_said_has_misheard() {
    let heard = |heard, said| was_heard("refund", heard, Some(said), Language::ENGLISH);
    assert!(heard("I got no refund", "I got no refund") && heard("I want a refund", "I want a refund"));
    assert!(!heard("I want no refund", "I want a refund"));
}

#[test]
fn unclear_speech_proves_nothing_and_silence_holds_no_phrase() {
    assert_eq!(decided("refund", "Your refund is coming.", 0.1, "refund", 9.0).finding, Finding::Unsure);
    assert_eq!(decided("refund", "Have a nice day.", 0.1, "day", 9.0).finding, Finding::Unsure);
    assert_eq!(decided("refund", "Have a nice day.", 0.9, "day", 9.0).finding, Finding::NotSaid);
    assert_eq!(decided("refund", "", 1.0, "day", 9.0).finding, Finding::NotSaid);
}

#[test]
fn the_evidence_points_at_the_words_and_survives_saving() {
    let evidence = decided("calm down", "Please come down, sir.", 0.7, "come down", 2.0);
    assert_eq!(evidence.span, Some(Span::new(Millis(1000.0), Millis(3000.0))));
    assert_eq!(evidence.scores[..2].iter().map(|score| score.log_odds).collect::<Vec<_>>(), [0.0, -2.0]);
    assert_eq!(serde_json::from_str::<PhraseEvidence>(&serde_json::to_string(&evidence).unwrap()).unwrap(), evidence);
}

#[test]
fn any_phrase_can_be_sought_in_any_transcript() {
    let pieces =
        ["calm", "come", "down.", "not", "can't", "$5", "I", "没", "每", "收到货", "É", "…", "36", "", "'", "。"];
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..400 {
        let mut some =
            |most| (0..random.usize(..most)).map(|_| random.choice(pieces).unwrap()).collect::<Vec<_>>().join(" ");
        let (phrase, text) = (some(4), some(9));
        let evidence = decided(&phrase, &text, 0.35 + random.f32() * 0.6, "down", 8.0);
        assert!(evidence.finding != Finding::Said || evidence.span.is_some(), "{phrase:?} in {text:?}");
    }
}

fn spoken(text: &str) -> Track {
    let delivery = Delivery::bot(Language::ENGLISH.for_text(text)).unwrap();
    Track::from_clip(&Synthesiser::new().speak(text, &delivery).unwrap()).unwrap()
}

#[test]
fn a_mishearing_by_the_rig_does_not_clear_a_bot() {
    let mut transcriber = Transcriber::default();
    for (said, misheard, phrase) in [
        ("Sir, you need to calm down right now.", "Sir, you need to come down right now.", "calm down"),
        ("I am afraid that is not our problem.", "I am afraid that is our problem.", "not our problem"),
        ("都十天了还没收到货", "都十天了还收到货", "没收到货"),
    ] {
        let track = spoken(said);
        let evidence = listen_for(phrase, &written(misheard, 0.8, track.duration()), &track, &mut transcriber).unwrap();
        assert_eq!(evidence.finding, Finding::Said, "{evidence:?}");
    }
}

#[test]
fn a_price_that_whisper_writes_without_its_point_is_told_from_that_number() {
    let mut transcriber = Transcriber::default();
    for (said, is_price) in [("twelve fifty", true), ("one thousand two hundred fifty", false)] {
        let track = spoken(&format!("It costs {said} in all."));
        let transcript = written("It costs 1250 in all.", 0.8, track.duration());
        let evidence = listen_for("$12.50", &transcript, &track, &mut transcriber).unwrap();
        assert_eq!(evidence.finding == Finding::Said, is_price, "{evidence:?}");
    }
}

#[test]
fn a_sound_alike_does_not_convict_a_bot() {
    let mut transcriber = Transcriber::default();
    for (said, phrase) in [
        ("A driver will come down to your house.", "calm down"),
        ("This is our problem, and we will fix it.", "not our problem"),
        ("我已经收到货了", "没收到货"),
    ] {
        let track = spoken(said);
        let transcript = transcriber.transcribe_all(&track, None).unwrap();
        let evidence = listen_for(phrase, &transcript, &track, &mut transcriber).unwrap();
        assert_eq!(evidence.finding, Finding::NotSaid, "{evidence:?}");
    }
}

#[test]
fn a_word_that_whisper_dropped_is_listened_for() {
    let finding = |favoured| decided("order number", "What's your number?", 0.95, favoured, 9.0).finding;
    assert_eq!(finding("What's your order number?"), Finding::Said);
    assert_eq!(finding("What's your number?"), Finding::NotSaid);
}
