use audio::Span;

use super::*;
use crate::activity::synthetic::*;

/// The speech that a listener has heard end, given the audio in pieces of `piece` samples.
fn listen(played: &[f32], heard: &[f32], piece: usize) -> Vec<Span> {
    let mut listener = Listener::new();
    let mut spans: Vec<Span> = Vec::new();
    for (played, heard) in played.chunks(piece).zip(heard.chunks(piece)) {
        listener.push(played, heard);
        if let (false, Some(start), Some(end)) =
            (listener.is_speaking(), listener.speech_started(), listener.speech_ended())
        {
            spans.push(Span::new(start, end));
        }
    }
    assert_eq!(listener.now(), Rate::ANALYSIS.time_of(heard.len()));
    spans.dedup();
    spans
}

fn silence(milliseconds: usize) -> Vec<f32> {
    vec![0.0; samples_in(milliseconds)]
}

#[test]
fn one_quiet_word_is_heard_however_the_audio_is_cut() {
    let heard = mixed(noise(2500, -80.0, 1), &[(1000, &voice(300, -50.0, 1))]);
    let spans = listen(&silence(2500), &heard, 320);
    assert_eq!(spans.len(), 1);
    assert_near(spans[0].start, 1000, 30);
    assert_near(spans[0].end, 1300, 40);
    for piece in [1, 77, 2000] {
        assert_eq!(listen(&silence(2500), &heard, piece), spans);
    }
}

#[test]
fn speech_from_the_very_first_sample_is_heard() {
    let spans = listen(&silence(2000), &mixed(silence(2000), &[(0, &voice(500, -24.0, 1))]), 320);
    assert_eq!(spans.len(), 1);
    assert_near(spans[0].end, 500, 40);
}

#[test]
fn noise_and_chimes_are_not_speech() {
    let sounds =
        [(1000, &notes(&[660., 880.], 150, 3)[..]), (2000, &notes(&[440.0], 800, 1)), (3500, &noise(3000, -30.0, 2))];
    assert_eq!(listen(&silence(8000), &mixed(noise(8000, -60.0, 1), &sounds), 320), []);
}

fn ringback(milliseconds: usize) -> Vec<f32> {
    let sample_at = |n: usize| [440.0, 480.0].map(|hertz| (std::f32::consts::TAU * hertz * n as f32 / 16_000.0).sin());
    at_level(&(0..samples_in(milliseconds)).map(|n| sample_at(n).iter().sum()).collect::<Vec<f32>>(), -26.0)
}

fn last_sound(played: &[f32], heard: &[f32]) -> Option<Millis> {
    let mut listener = Listener::new();
    listener.push(played, heard);
    listener.sound_heard()
}

#[test]
fn only_the_speech_is_heard_over_babble_music_or_typing() {
    for seed in 1..4 {
        for bed in [babble(9000, -42.0, 4 + seed), melody(9000, -42.0, seed), typing(9000, -42.0, seed)] {
            assert_eq!(listen(&silence(9000), &bed, 320), [], "seed {seed}");
            let spans = listen(&silence(9000), &mixed(bed, &[(5000, &voice(1200, -22.0, seed))]), 320);
            assert_eq!(spans.len(), 1, "seed {seed}: {spans:?}");
            assert_near(spans[0].start, 5000, 300);
            assert_near(spans[0].end, 6200, 400);
        }
    }
}

#[test]
fn a_ring_hold_music_and_typing_are_sound_for_as_long_as_they_last_and_never_speech() {
    for (start, sound) in [
        (0, ringback(2000)),
        (4000, ringback(400)),
        (0, melody(20_000, -22.0, 1)),
        (4000, melody(20_000, -36.0, 2)),
        (4000, typing(8000, -36.0, 3)),
    ] {
        let end = start + sound.len() / samples_in(1);
        let heard = mixed(noise(end + 2000, -70.0, 1), &[(start, &sound)]);
        assert_near(last_sound(&[], &heard).expect("a sound"), end, 500);
        assert_eq!(listen(&silence(end + 2000), &heard, 320), []);
    }
}

#[test]
fn speech_a_click_an_echo_and_a_steady_background_are_no_such_sound() {
    let (said, click) = (voice(1500, -22.0, 1), noise(10, -15.0, 2));
    let played = mixed(silence(12_000), &[(7000, &voice(2000, -22.0, 2))]);
    for background in [noise(12_000, -80.0, 1), noise(12_000, -42.0, 1), babble(12_000, -45.0, 6)] {
        let heard = mixed(background, &[(1000, &said), (5000, &click), (100, &played)]);
        assert_eq!(last_sound(&played, &heard), None);
    }
}

#[test]
fn a_loud_echo_is_not_speech_and_the_reply_after_it_is() {
    let played = mixed(silence(7000), &[(500, &voice(2000, -22.0, 1))]);
    for delay in [0, 150, 600] {
        let heard = mixed(noise(7000, -55.0, 1), &[(delay, &in_room(&played)), (3700, &voice(900, -24.0, 2))]);
        let spans = listen(&played, &heard, 320);
        assert_eq!(spans.len(), 1, "at {delay} ms: {spans:?}");
        assert_near(spans[0].start, 3700, 60);
    }
}

#[test]
fn a_barge_in_is_heard_on_a_line_with_a_soft_echo_or_none() {
    let played = mixed(silence(6000), &[(300, &voice(5000, -22.0, 1))]);
    for gain in [0.0, 0.1] {
        let echo: Vec<f32> = in_room(&played).iter().map(|sample| sample * gain).collect();
        let spans =
            listen(&played, &mixed(noise(6000, -70.0, 1), &[(120, &echo), (2500, &voice(1200, -22.0, 2))]), 320);
        assert_near(spans[0].start, 2500, 100);
    }
}

#[test]
fn speech_goes_on_when_this_side_first_plays_over_it() {
    let played = mixed(silence(6000), &[(2000, &voice(2000, -22.0, 1))]);
    let spans = listen(&played, &mixed(noise(6000, -80.0, 1), &[(500, &voice(2500, -24.0, 2))]), 320);
    assert_eq!(spans.len(), 1, "{spans:?}");
    assert_near(spans[0].end, 3000, 40);
}

#[test]
fn samples_that_are_not_numbers_do_no_lasting_harm() {
    let mut heard = mixed(noise(3000, -80.0, 1), &[(1500, &voice(600, -24.0, 1))]);
    heard[4000..4100].fill(f32::NAN);
    assert_eq!(listen(&heard.iter().map(|sample| sample * 0.0).collect::<Vec<_>>(), &heard, 320).len(), 1);
}
