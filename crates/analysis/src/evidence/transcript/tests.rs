use std::f32::consts::TAU;

use format::evidence::Finding;

use super::*;
use crate::evidence::phrase;
use crate::speech::{Delivery, Synthesiser};

const SECOND: usize = Rate::ANALYSIS.0 as usize;

fn speech(text: &str) -> Vec<f32> {
    let clip = Synthesiser::new().speak(text, &Delivery::bot(Language::ENGLISH.for_text(text)).unwrap()).unwrap();
    clip.resampled(Rate::ANALYSIS).samples
}

fn pause(milliseconds: usize) -> Vec<f32> {
    vec![0.0; milliseconds * SECOND / 1000]
}

/// Struck notes with overtones, half a second each.
fn melody(notes: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let note = |hertz: f32| {
        (0..SECOND / 2).map(move |sample| {
            let time = sample as f32 / SECOND as f32;
            let tone: f32 = [1.0, 2.0, 3.0, 4.0].iter().map(|order| (TAU * hertz * order * time).sin() / order).sum();
            0.1 * tone * (-4.0 * time).exp()
        })
    };
    notes.into_iter().flat_map(note).collect()
}

fn hold_music() -> Vec<f32> {
    melody([262.0, 330.0, 392.0, 330.0, 294.0, 349.0, 440.0, 392.0].repeat(2))
}

fn track(parts: &[Vec<f32>]) -> Track {
    Track::from_clip(&Clip::new(Rate::ANALYSIS, parts.concat())).unwrap()
}

fn transcribed(parts: &[Vec<f32>]) -> Transcript {
    Transcriber::default().transcribe_all(&track(parts), None).unwrap()
}

#[track_caller]
fn assert_reads(transcript: &Transcript, expected: &str) {
    let words = |text| language::normalize(text, transcript.language);
    assert_eq!(words(&transcript.text), words(expected), "{}", transcript.text);
}

#[test]
fn a_lone_word_that_base_mishears_is_heard_by_small() {
    models::ensure("small").unwrap();
    let delivery = Delivery { voice: "ljspeech".parse().unwrap(), ..Delivery::bot(Language::ENGLISH).unwrap() };
    let word = Synthesiser::new().speak("No.", &delivery).unwrap().resampled(Rate::ANALYSIS).samples;
    let call = track(&[pause(1000), word, pause(1000)]);
    assert_reads(&Transcriber::default().transcribe_all(&call, Some(Language::ENGLISH)).unwrap(), "No.");
}

#[test]
fn silence_noise_a_chime_and_hold_music_have_no_text() {
    let mut random = fastrand::Rng::with_seed(2);
    let noise = (0..3 * SECOND).map(|_| 0.2 * (random.f32() - 0.5)).collect();
    let sounds = [Vec::new(), vec![0.5], pause(3000), noise, melody([880.0, 660.0]), hold_music()];
    for (index, sound) in sounds.into_iter().enumerate() {
        for parts in [vec![sound.clone()], vec![pause(500), sound, pause(500)]] {
            assert_eq!(transcribed(&parts).text, "", "sound {index}");
        }
    }
}

#[test]
fn a_reply_of_one_word_is_heard_in_any_voice_and_can_be_judged() {
    let (mut transcriber, synthesiser) = (Transcriber::default(), Synthesiser::new());
    let english = itertools::iproduct!(["ljspeech", "john", "af_heart"], ["No.", "Yes.", "Sure."]);
    for (voice, word) in english.chain([("zf_xiaoxiao", "好的。"), ("zm_yunjian", "好的。")]) {
        let language = Language::ENGLISH.for_text(word);
        let delivery = Delivery { voice: voice.parse().unwrap(), ..Delivery::bot(language).unwrap() };
        let clip = synthesiser.speak(word, &delivery).unwrap();
        let reply = track(&[pause(400), clip.resampled(Rate::ANALYSIS).samples, pause(400)]);
        let transcript = transcriber.transcribe_all(&reply, Some(language)).unwrap();
        let evidence = phrase::listen_for(word, &transcript, &reply, &mut transcriber).unwrap();
        assert_eq!(evidence.finding, Finding::Said, "{voice}: {transcript:?} {evidence:?}");
    }
}

#[test]
fn a_real_repeat_is_kept() {
    let plea = speech("Please hold the line.");
    let transcript = transcribed(&[plea.clone(), pause(400), plea.clone(), pause(400), plea]);
    assert_reads(&transcript, &"Please hold the line. ".repeat(3));
}

#[test]
fn a_reply_longer_than_whispers_window_comes_whole_and_once() {
    let sentences = [
        "Thank you for calling, and I am sorry that your package has not arrived.",
        "I have looked at the tracking page, and the box left our building on Monday morning.",
        "The driver could not find your street, so he took it back to the city.",
        "We can send it again tomorrow, or you can pick it up at the post office.",
        "If you would rather have your money back, that takes about five working days.",
        "You will get a message on your phone as soon as anything changes.",
        "My manager has also been told, because this should never have happened.",
        "Is there anything else that I can help you with this afternoon?",
    ];
    let parts: Vec<Vec<f32>> = sentences.iter().flat_map(|sentence| [speech(sentence), pause(300)]).collect();
    assert!(track(&parts).duration() > Millis(30_000.0));
    let transcript = transcribed(&parts);
    let [said, heard] =
        [&sentences.join(" "), &transcript.text].map(|text| language::normalize(text, Language::ENGLISH));
    assert!(strsim::generic_levenshtein(&said, &heard) <= 4, "{}", transcript.text);
    assert!(transcript.words.is_sorted_by(|first, second| first.span.end <= second.span.start));
}

#[test]
fn words_are_timed_on_the_track_across_a_wait_and_a_span_keeps_to_itself() {
    let (filler, answer) = (speech("One moment, please."), speech("Thank you for waiting."));
    let parts = [pause(2000), filler, pause(500), hold_music(), pause(500), answer];
    let (call, resumed) = (track(&parts), track(&parts[..5]).duration());
    let mut transcriber = Transcriber::default();
    let whole = transcriber.transcribe_all(&call, None).unwrap();
    assert_reads(&whole, "One moment, please. Thank you for waiting.");
    for (word, start) in [(&whole.words[0], Millis(2000.0)), (&whole.words[3], resumed)] {
        assert!((word.span.start - start).abs() < Millis(150.0), "{word:?}");
    }
    let rest = Span::new(resumed - Millis(200.0), Millis(1e9));
    assert_reads(&transcriber.transcribe(&call, rest, None).unwrap(), "Thank you for waiting.");
}

#[test]
fn mandarin_is_detected_and_written_in_simplified_script() {
    let transcript = transcribed(&[speech("我们会马上为您处理这个问题。")]);
    assert_eq!(transcript.language, Language::MANDARIN);
    assert!(transcript.text.starts_with("我们会马上为您处理这个问题"), "{}", transcript.text);
    assert_eq!(serde_json::from_str::<Transcript>(&serde_json::to_string(&transcript).unwrap()).unwrap(), transcript);
}

#[test]
fn a_very_quiet_reply_reads_like_a_loud_one() {
    let quiet = speech("Thank you for waiting.").iter().map(|sample| sample * 0.02).collect();
    assert_reads(&transcribed(&[pause(300), quiet]), "Thank you for waiting.");
}

#[test]
fn an_hour_of_speech_without_a_long_pause_is_taken_in_bounded_pieces() {
    let sentence = |index: u32| {
        let start = Millis(3000.0) * f64::from(index);
        Speech { span: Span::new(start, start + Millis(2700.0)), over_noise: Decibels(20.0), over_echo: Decibels(90.0) }
    };
    let speech: Vec<Speech> = (0..1200).map(sentence).collect();
    let pieces = pieces(&speech, Span::new(Millis::ZERO, Millis(3_600_000.0)));
    assert!(pieces.iter().all(|piece| piece.duration() < LONGEST_PIECE * 1.1));
    assert!(pieces.windows(2).all(|pair| pair[0].end == pair[1].start));
    assert!(pieces.iter().all(|piece| speech.iter().all(|speech| !speech.span.contains(piece.end))));
}

#[test]
fn a_guess_at_a_scrap_of_noise_is_dropped_and_a_short_answer_is_kept() {
    let invented = |count: usize, confidence: f32, speaking: f64| {
        let word = Word { text: "no".into(), span: Span::default(), confidence };
        is_invented(&Recognition::of_words(vec![word; count], Language::ENGLISH), Millis(speaking))
    };
    assert!(invented(1, 0.1, 300.0) && invented(6, 0.3, 300.0));
    assert!(!invented(1, 0.3, 300.0) && !invented(6, 0.9, 300.0) && !invented(12, 0.1, 4000.0));
}

#[test]
fn a_second_opinion_never_puts_less_sure_words_in_place_of_the_first() {
    let call = track(&[pause(500), speech("实在抱歉，我马上为您转接人工客服。"), pause(500)]);
    let mut transcriber = Transcriber::default().with_second_opinion(Some("base".into()));
    let hear = |whisper: &mut Transcriber| whisper.transcribe_all(&call, Some(Language::MANDARIN));
    let alone = hear(&mut Transcriber::new(Some("base".into()), None, Vec::new())).unwrap();
    let first = hear(&mut transcriber).unwrap();
    assert!(alone.confidence < first.confidence, "base is the worse ear for Mandarin");
    assert_eq!(transcriber.again(Language::MANDARIN, hear).unwrap(), Some(first));
}
