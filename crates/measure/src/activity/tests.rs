use super::synthetic::*;
use super::*;

fn spans_of(samples: &[f32]) -> Vec<Span> {
    speech_spans(&track(samples)).unwrap()
}

#[track_caller]
fn assert_speech(samples: &[f32], start: usize, end: usize, tolerance: usize) {
    let spans = spans_of(samples);
    assert_eq!(spans.len(), 1, "{spans:?}");
    assert_near(spans[0].start, start, tolerance);
    assert_near(spans[0].end, end, tolerance);
}

#[test]
fn edges_do_not_depend_on_the_voice_its_level_or_its_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for seed in 0..20 {
        let (start, length, level) = (random.usize(300..900), random.usize(250..1500), -15.0 - 40.0 * random.f32());
        let samples = mixed(noise(3000, -90.0, seed), &[(start, &voice(length, level, seed))]);
        assert_speech(&samples, start, start + length, 6);
    }
}

#[test]
fn a_voice_with_hardly_any_melody_is_speech() {
    assert_speech(&mixed(noise(3000, -80.0, 1), &[(700, &inflected_voice(1200, -24.0, 3, 0.03))]), 700, 1900, 6);
}

#[test]
fn a_clip_with_no_silence_around_it_is_all_speech() {
    assert_speech(&voice(600, -24.0, 2), 0, 600, 15);
}

#[test]
fn a_soft_first_consonant_counts_and_breaths_and_room_tone_do_not() {
    let (room_tone, breath, consonant) = (noise(3000, -58.0, 2), hiss(400, -40.0), hiss(100, -42.0));
    let sounds =
        [(200, &room_tone[..]), (450, &breath), (950, &consonant), (1050, &voice(1000, -24.0, 1)), (2300, &breath)];
    assert_speech(&mixed(vec![0.0; samples_in(3500)], &sounds), 950, 2050, 6);
}

#[test]
fn the_faint_rest_of_an_s_counts_on_a_telephone_line() {
    let call = mixed(noise(3000, -70.0, 1), &[(900, &hiss(100, -42.0)), (1000, &voice(800, -24.0, 1))]);
    let narrow = audio::Clip::new(audio::Rate::ANALYSIS, call).resampled(audio::Rate(8000));
    assert_near(speech_spans(&Track::from_clip(&narrow).unwrap()).unwrap()[0].start, 900, 10);
}

#[test]
fn tones_music_clicks_and_noise_are_sound_but_not_speech() {
    let ringback = mixed(notes(&[440.0], 1500, 1), &[(0, &notes(&[480.0], 1500, 1))]);
    let tune =
        mixed(notes(&[523., 659., 587., 784., 659., 523., 494., 523.], 300, 6), &[(0, &notes(&[131., 196.], 1200, 5))]);
    let arpeggio = notes(&[262., 330., 392., 523.], 110, 6);
    let (beep, chime) = (notes(&[1000.0], 200, 1), notes(&[660., 880.], 120, 3));
    let (click, burst) = (noise(5, -15.0, 3), noise(400, -25.0, 4));
    for sound in [beep, chime, arpeggio, ringback, tune, click, burst] {
        let track = track(&mixed(noise(4000, -75.0, 1), &[(800, &sound)]));
        let activity = Activity::find(&track, &Frames::measure(&track).unwrap(), &[]).unwrap();
        assert_eq!(activity.speech_spans(), [], "a sound of {} samples", sound.len());
        assert_near(activity.sounds[0].start, 800, 6);
    }
}

#[test]
fn speech_starts_after_the_chime_that_leads_into_it() {
    for chime in [notes(&[880.0], 440, 1), notes(&[262., 330., 392., 523.], 110, 6)] {
        assert_speech(&mixed(noise(3000, -80.0, 1), &[(500, &chime), (1020, &voice(900, -24.0, 4))]), 1020, 1920, 6);
    }
}

#[test]
fn babble_music_and_typing_alone_hold_no_speech() {
    for seed in 1..4 {
        for sound in [babble(10_000, -42.0, 4 + seed), melody(10_000, -26.0, seed), typing(10_000, -34.0, seed)] {
            assert_eq!(spans_of(&sound), [], "seed {seed}");
            assert_eq!(spans_of(&mixed(noise(14_000, -80.0, seed), &[(3000, &sound)])), [], "seed {seed}");
        }
    }
}

#[test]
fn babble_music_and_typing_under_speech_are_no_part_of_it() {
    for seed in 1..4 {
        let beds = [1, 6].map(|talkers| babble(12_000, -44.0, talkers));
        for bed in beds.into_iter().chain([melody(12_000, -42.0, seed), typing(12_000, -42.0, seed)]) {
            let spans = spans_of(&mixed(bed, &[(5000, &voice(1200, -22.0, seed))]));
            assert_eq!(spans.len(), 1, "seed {seed}: {spans:?}");
            assert_near(spans[0].start, 5000, 30);
            assert_near(spans[0].end, 6200, 100);
        }
    }
}

#[test]
fn speech_starts_after_the_hold_music_or_typing_that_fills_the_wait() {
    for seed in 1..4 {
        for wait in [melody(4000, -26.0, seed), typing(4000, -32.0, seed)] {
            let sounds = [(1000, &wait[..]), (5050, &voice(1200, -24.0, seed))];
            assert_speech(&mixed(noise(8000, -80.0, seed), &sounds), 5050, 6250, 100);
        }
    }
}

#[test]
fn a_quiet_word_after_a_loud_greeting_is_speech() {
    let sounds = [(500, &voice(2000, -22.0, 1)[..]), (7000, &voice(300, -46.0, 1))];
    let spans = spans_of(&mixed(noise(10_000, -85.0, 1), &sounds));
    assert_eq!(spans.len(), 2, "{spans:?}");
    assert_near(spans[1].start, 7000, 6);
}

#[test]
fn noise_that_switches_on_or_drops_out_moves_no_edge() {
    let mut line = mixed(vec![0.0; samples_in(14_000)], &[(2000, &noise(12_000, -40.0, 1))]);
    line[samples_in(5000)..samples_in(5150)].fill(0.0);
    assert_speech(&mixed(line, &[(6500, &voice(1200, -24.0, 5))]), 6500, 7700, 20);
}

#[test]
fn a_constant_offset_is_not_sound() {
    assert_speech(&mixed(vec![0.1; samples_in(3000)], &[(1000, &voice(800, -30.0, 1))]), 1000, 1800, 6);
}

#[test]
fn silence_and_scraps_hold_no_speech() {
    for length in [0, 1, 15, 159, 160, 161, 800, 8001] {
        assert_eq!(spans_of(&vec![0.0; length]), []);
        assert_eq!(spans_of(&noise(600, -20.0, 1)[..length]), []);
    }
}

#[test]
fn spans_are_ordered_and_inside_the_track_whatever_is_mixed() {
    let mut random = fastrand::Rng::with_seed(6);
    for seed in 0..40 {
        let length = random.usize(20..2500);
        let mut samples = noise(length, -40.0 - 80.0 * random.f32(), seed);
        for _ in 0..random.usize(1..6) {
            let (long, level) = (random.usize(12..700), -60.0 * random.f32());
            let sounds = [voice(long, level, random.u64(..99)), hiss(long, level), notes(&[700.0], long, 2)];
            samples = mixed(samples, &[(random.usize(..length), &sounds[random.usize(..3)])]);
        }
        samples.truncate(samples.len() - random.usize(..160));
        let edges: Vec<f64> = spans_of(&samples).iter().flat_map(|span| [span.start.0, span.end.0]).collect();
        assert!(edges.is_sorted() && edges.iter().all(|edge| (0.0..=length as f64).contains(edge)), "{edges:?}");
    }
}
