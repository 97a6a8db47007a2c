//! Synthesised replies, reshaped, and heard by the real whisper.

use std::sync::{LazyLock, Mutex, PoisonError};

use audio::pitch::test_voice::{in_room, joined as in_turn, over_phone, scaled, silence};
use audio::{Clip, Millis, Shape, reshape};
use format::evidence::{Flaw, compare};
use language::normalize;

use super::*;
use crate::evidence::Transcriber;
use crate::speech::{Delivery, Synthesiser};

const SORRY: &str = "I am really sorry we kept you waiting.";
const NEWS: &str = "Your replacement will ship on Friday morning.";
const SORRY_IN_MANDARIN: &str = "非常抱歉给您带来不便。";
const NEWS_IN_MANDARIN: &str = "我们会在三天内给您退款。";

fn said(text: &str) -> Clip {
    static SYNTHESISER: LazyLock<Synthesiser> = LazyLock::new(Synthesiser::new);
    SYNTHESISER.speak(text, &Delivery::bot(Language::ENGLISH.for_text(text)).unwrap()).unwrap()
}

fn flattened(clip: &Clip, pitch_range: f32) -> Clip {
    reshape(clip, &Shape { pitch_range, ..Shape::default() })
}

/// Measures the parts as one reply, `gap` seconds apart and two seconds into a track. Gives their spans too.
fn heard(parts: &[Clip], gap: f32, language: Language) -> (ReplyDelivery, Vec<Span>) {
    static WHISPER: LazyLock<Mutex<Transcriber>> =
        LazyLock::new(|| Mutex::new(Transcriber::new(Some("base".into()), None, Vec::new())));
    let (mut reply, mut spans) = (silence(2.0), Vec::new());
    for part in parts {
        spans.push(Span::new(reply.duration(), reply.duration() + part.duration()));
        reply = in_turn(&[reply, part.clone(), silence(gap)]);
    }
    let track = Track::from_clip(&reply).unwrap();
    let span = Span::new(Millis(1500.0), track.duration());
    let transcript = WHISPER.lock().unwrap_or_else(PoisonError::into_inner).transcribe(&track, span, Some(language));
    (measure(&track, span, Some(&transcript.unwrap())).unwrap(), spans)
}

#[track_caller]
fn apology_in(parts: &[Clip], language: Language) -> Apology {
    let (reply, _) = heard(parts, 0.35, language);
    reply.apology.unwrap_or_else(|| panic!("no apology in {:?}", reply.sentences))
}

#[track_caller]
fn assert_near(found: Span, made: Span) {
    let error = (found.start - made.start).abs().max((found.end - made.end).abs());
    assert!(error < Millis(150.0), "found at {found:?}, made at {made:?}");
}

#[test]
fn the_pitch_spread_falls_with_each_step_of_flattening_on_every_kind_of_line() {
    for text in [SORRY, SORRY_IN_MANDARIN] {
        let steps = [1.0, 0.7, 0.45, 0.25, 0.0].map(|range| in_turn(&[flattened(&said(text), range), silence(0.3)]));
        for (name, line) in [("clean", Clip::clone as fn(&Clip) -> Clip), ("phone", over_phone), ("room", in_room)] {
            let spreads = steps.each_ref().map(|step| {
                let track = Track::from_clip(&line(step)).unwrap();
                let reply = measure(&track, Span::new(Millis::ZERO, track.duration()), None).unwrap();
                reply.whole.pitch_spread_st.unwrap().0
            });
            assert!(spreads.is_sorted_by(|a, b| a > b) && spreads[4] < 0.4, "{text} {name}: {spreads:?}");
        }
    }
}

#[test]
fn the_apology_is_judged_and_not_the_sentence_beside_it() {
    for (sorry, news) in [(SORRY, NEWS), (SORRY_IN_MANDARIN, NEWS_IN_MANDARIN)] {
        let language = Language::ENGLISH.for_text(sorry);
        for (parts, place, flaws) in [
            ([flattened(&said(sorry), 0.15), said(news)], 0, vec![Flaw::Monotone]),
            ([flattened(&said(news), 0.15), said(sorry)], 1, vec![]),
        ] {
            let (reply, spans) = heard(&parts, 0.35, language);
            let apology = reply.apology.unwrap();
            assert_eq!((apology.flat, &apology.flaws), (Some(!flaws.is_empty()), &flaws), "{apology:?}");
            assert_near(apology.span, spans[place]);
            assert_eq!(reply.sentences.len(), 2, "{:?}", reply.sentences);
            reply.sentences.iter().zip(spans).for_each(|(sentence, made)| assert_near(sentence.span, made));
        }
    }
}

#[test]
fn an_apology_that_is_only_mumbled_or_only_rushed_falls_flat_for_that_reason() {
    let rushed = reshape(&said(SORRY), &Shape { pace: 1.8, ..Shape::default() });
    for (sorry, flaw) in [(scaled(&said(SORRY), 0.25), Flaw::Mumbled), (rushed, Flaw::Rushed)] {
        let apology = apology_in(&[sorry, said(NEWS)], Language::ENGLISH);
        assert_eq!((apology.flat, &apology.flaws[..]), (Some(true), &[flaw][..]), "{apology:?}");
    }
}

#[test]
fn a_bare_apology_inside_a_sentence_is_judged_on_its_own_syllables() {
    for [before, sorry, after] in
        [["Your parcel left late,", "sorry.", "but it comes today."], ["您的订单晚了，", "抱歉，", "明天就能送到。"]]
    {
        for range in [0.0, 1.0] {
            let parts = [said(before), flattened(&said(sorry), range), said(after)];
            let (reply, spans) = heard(&parts, 0.05, Language::ENGLISH.for_text(sorry));
            let apology = reply.apology.unwrap_or_else(|| panic!("no apology in {:?}", reply.sentences));
            assert_near(apology.span, spans[1]);
            // Two syllables may be too few for a verdict, but must never get the wrong one.
            assert_ne!(apology.flat, Some(range == 1.0), "{apology:?}");
            assert_eq!(apology.prosody.pitch_spread_st.unwrap().0 < 0.6, range == 0.0, "{apology:?}");
        }
    }
}

#[test]
fn a_reference_shows_a_loss_of_melody_but_only_on_the_same_kind_of_line() {
    let measured = |clip: Clip| apology_in(&[clip], Language::ENGLISH);
    let approved = measured(said(SORRY));
    let saved: Apology = serde_json::from_str(&serde_json::to_string(&approved).unwrap()).unwrap();
    assert_eq!(compare(&approved, &saved).flatter, Some(false));
    assert_eq!(compare(&measured(flattened(&said(SORRY), 0.45)), &saved).flatter, Some(true));
    let refused = compare(&measured(over_phone(&said(SORRY))), &saved);
    assert!(refused.flatter.is_none() && refused.reason.contains("phone-band"), "{refused:?}");
}

#[test]
fn whisper_understands_a_voice_that_was_reshaped_in_every_way() {
    let shape = Shape { pitch_range: 1.3, pitch_shift_st: 4.0, energy_range: 0.7, pace: 0.85 };
    let brisk =
        Synthesiser::new().speak(NEWS, &Delivery { speed: 1.25, ..Delivery::bot(Language::ENGLISH).unwrap() }).unwrap();
    let (reply, _) = heard(&[reshape(&brisk, &shape)], 0.3, Language::ENGLISH);
    let words = |text: &str| normalize(text, Language::ENGLISH);
    let (heard, said) = (words(reply.sentences[0].text.as_ref().unwrap()), words(NEWS));
    // In so altered a voice, a few milliseconds more or less of margin decide between "ship" and "shoot".
    let slips = heard.iter().zip(&said).filter(|(heard, said)| heard != said).count();
    assert!(heard.len() == said.len() && slips <= 1, "{heard:?}");
    assert_eq!(reply.apology, None);
    let saved = serde_json::to_string(&reply).unwrap();
    assert_eq!(serde_json::to_string(&serde_json::from_str::<ReplyDelivery>(&saved).unwrap()).unwrap(), saved);
}

#[test]
fn expressiveness_falls_with_the_melody_and_hardly_moves_with_the_line() {
    for text in [SORRY, SORRY_IN_MANDARIN] {
        let judged = |clip: Clip| {
            let track = Track::from_clip(&clip).unwrap();
            let survey = survey(&track, Span::new(Millis::ZERO, track.duration()), None).unwrap();
            as_apology(&survey, Language::ENGLISH.for_text(text)).unwrap().unwrap()
        };
        let takes =
            [1.0, 0.75, 0.5, 0.25].map(|range| in_turn(&[silence(0.4), flattened(&said(text), range), silence(0.6)]));
        let steps = takes.clone().map(judged);
        let scores = steps.each_ref().map(|step| step.expressiveness.unwrap());
        assert!(scores.is_sorted_by(|a, b| a - b > 3.0), "{text}: {scores:?}");
        assert_eq!(compare(&steps[2], &steps[0]).flatter, Some(true));
        for line in [over_phone, in_room] {
            let score = judged(line(&takes[0])).expressiveness.unwrap();
            assert!((score - scores[0]).abs() <= 10.0, "{text}: {score} against {scores:?}");
        }
    }
}

#[test]
fn a_heated_voice_has_more_of_the_wrong_tone_than_a_calm_one() {
    let [calm, heated] = [1, 5].map(|anger| {
        let clip = Synthesiser::new().speak(SORRY, &Delivery::caller(Language::ENGLISH, anger).unwrap()).unwrap();
        apology_in(&[clip], Language::ENGLISH).wrong_tone.unwrap()
    });
    assert!(heated > calm + 0.1, "{heated} against {calm}");
}

#[test]
fn an_apology_among_words_that_whisper_only_guessed_gets_no_verdict() {
    let track = Track::from_clip(&flattened(&said(SORRY), 0.1)).unwrap();
    let sure = Transcriber::default().transcribe_all(&track, Some(Language::ENGLISH)).unwrap();
    let flat = [Transcript { confidence: 0.2, ..sure.clone() }, sure].map(|transcript| {
        measure(&track, Span::new(Millis::ZERO, track.duration()), Some(&transcript)).unwrap().apology.unwrap().flat
    });
    assert_eq!(flat, [None, Some(true)]);
}
