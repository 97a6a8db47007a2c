use std::f32::consts::TAU;

use audio::pitch::test_voice::*;
use audio::{Clip, Shape, reshape};

use super::*;

const ALL: Span = Span { start: Millis::ZERO, end: Millis(1e9) };

fn survey<T>(clip: &Clip, ask: impl Fn(&Survey) -> T) -> T {
    let track = Track::from_clip(clip).unwrap();
    ask(&Survey::new(&track, ALL, &[ALL]).unwrap())
}

fn measure(clip: &Clip) -> Prosody {
    survey(clip, |survey| survey.measure(survey.span()).unwrap())
}

/// Two seconds and eight syllables, which begin and end softly and differ in level.
fn sentence() -> Clip {
    vowel(2.0, melody(150.0, 4.0), |time| {
        syllables(4.0)(time) * (1.0 - 0.25 * time) * (20.0 * time.min(2.0 - time)).min(1.0)
    })
}

#[test]
fn a_tone_has_the_loudness_that_the_standard_gives_it() {
    for seconds in [0.2, 3.0] {
        let tone = (0..(seconds * 16_000.0) as usize).map(|n| 0.1 * (TAU * 997.0 * n as f32 / 16_000.0).sin());
        let loudness = measure(&Clip::new(Rate::ANALYSIS, tone.collect())).loudness_lufs.unwrap();
        assert!((loudness.0 + 23.01).abs() < 0.1, "{loudness} for {seconds} s");
    }
}

#[test]
fn a_known_voice_measures_as_it_was_made() {
    let found = measure(&joined(&[silence(0.3), sentence(), silence(0.4), sentence(), silence(0.3)]));
    assert!((found.pitch_median_hz.unwrap().0 - 150.0).abs() < 5.0, "{found:?}");
    // The 10th and 90th percentiles of a sine are at 95% of its swing.
    assert!((found.pitch_spread_st.unwrap().0 - 2.0 * 4.0 * 0.951 / 2.563).abs() < 0.15, "{found:?}");
    assert!((found.syllables_per_second.unwrap() - 4.0).abs() < 0.2, "{found:?}");
    let [pause] = found.pauses[..] else { panic!("{found:?}") };
    assert!((pause.start.0 - 2300.0).abs() <= 40.0 && (pause.end.0 - 2700.0).abs() <= 40.0, "{pause:?}");
    assert!(found.energy_contour_db[0].0 > found.energy_contour_db[4].0 + 3.0, "{found:?}");
    assert_eq!((found.clipped_percent, found.dropouts.len(), found.cut_off), (0.0, 0, false));
}

#[test]
fn only_loudness_follows_the_gain() {
    let (loud, quiet) = (measure(&sentence()), measure(&scaled(&sentence(), 0.0625)));
    assert!((loud.loudness_lufs.unwrap().0 - quiet.loudness_lufs.unwrap().0 - 24.08).abs() < 0.05);
    let figures = |found: &Prosody| {
        [found.energy_range_db.unwrap().0, found.pitch_spread_st.unwrap().0, found.arousal.unwrap() as f32]
    };
    assert!(figures(&loud).iter().zip(figures(&quiet)).all(|(a, b)| (a - b).abs() < 0.01), "{loud:?} {quiet:?}");
}

#[test]
fn the_energy_range_falls_with_each_step_of_evening_out() {
    let ranges = [1.0, 0.75, 0.5, 0.25].map(|energy_range| {
        measure(&reshape(&sentence(), &Shape { energy_range, ..Shape::default() })).energy_range_db
    });
    assert!(ranges.is_sorted_by(|a, b| a.unwrap().0 > b.unwrap().0 + 2.0), "{ranges:?}");
}

#[test]
fn a_higher_livelier_or_brighter_voice_is_more_aroused() {
    let calm = vowel(1.0, melody(130.0, 1.5), |_| 1.0);
    let brighter = Clip::new(calm.rate, calm.samples.array_windows().map(|[a, b]| b - 0.9 * a).collect());
    for raised in [vowel(1.0, melody(260.0, 1.5), |_| 1.0), vowel(1.0, melody(130.0, 5.0), |_| 1.0), brighter] {
        assert!(measure(&raised).arousal > measure(&calm).arousal);
    }
}

#[test]
fn sound_outside_the_speech_does_not_count_as_melody() {
    let track = Track::from_clip(&joined(&[sentence(), vowel(1.0, |_| 150.0, syllables(4.0))])).unwrap();
    let survey = Survey::new(&track, ALL, &[Span::new(Millis(2050.0), Millis(3000.0))]).unwrap();
    assert!(survey.measure(survey.span()).unwrap().pitch_spread_st.unwrap().0 < 0.1);
}

#[test]
fn a_part_of_a_track_is_timed_from_the_start_of_the_track() {
    let track = Track::from_clip(&joined(&[sentence(), silence(1.0), sentence(), silence(1.0)])).unwrap();
    let survey = Survey::new(&track, Span::new(Millis(2503.0), Millis(5500.0)), &[ALL]).unwrap();
    let [found] = survey.stretches(ALL, SHORTEST_PAUSE)[..] else { panic!("one stretch was expected") };
    assert!((found.start.0 - 3000.0).abs() <= 30.0 && (found.end.0 - 5000.0).abs() <= 30.0, "{found:?}");
    let dip = survey.dip_near(Millis(3560.0), Span::new(Millis(3400.0), Millis(3700.0)));
    assert!((dip.0 - 3500.0).abs() <= 15.0, "{dip}");
}

#[test]
fn clipping_is_found_at_full_scale_and_after_turning_down_and_resampling() {
    let voice = sentence();
    let peak = voice.samples.iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
    let driven = |gain: f32| {
        Clip::new(voice.rate, voice.samples.iter().map(|sample| (sample * gain / peak).clamp(-1.0, 1.0)).collect())
    };
    assert_eq!(measure(&driven(1.0)).clipped_percent, 0.0);
    assert!(measure(&driven(1.5)).clipped_percent > 0.1);
    let truth = driven(6.0).samples.iter().filter(|sample| sample.abs() == 1.0).count() as f64 / 320.0;
    let turned_down = measure(&scaled(&driven(6.0), 0.2).resampled(Rate(48_000))).clipped_percent;
    assert!((turned_down / truth - 1.0).abs() < 0.3, "{turned_down}% found, {truth}% clipped");
}

#[test]
fn lost_packets_are_dropouts_at_their_times() {
    for rate in [Rate(8000), Rate(16_000), Rate(48_000)] {
        let lost = [Span::new(Millis(360.0), Millis(380.0)), Span::new(Millis(1101.0), Millis(1400.0))];
        let mut voice = sentence().resampled(rate);
        lost.iter().for_each(|&span| voice.samples[rate.range_of(span)].fill(0.0));
        let found = measure(&voice);
        assert_eq!((found.dropouts.len(), found.cut_off), (2, false), "{found:?}");
        for (found, lost) in found.dropouts.iter().zip(lost) {
            assert!((found.start - lost.start).abs().0 <= 6.0 && (found.end - lost.end).abs().0 <= 6.0, "{found:?}");
        }
    }
}

#[test]
fn an_ending_in_mid_vowel_is_cut_off_whether_or_not_silence_follows() {
    let cut = sentence().slice(Span::new(Millis::ZERO, Millis(1130.0)));
    for clip in [joined(&[cut.clone(), silence(0.5)]), cut] {
        let found = measure(&clip);
        assert!(found.cut_off && found.dropouts.is_empty(), "{found:?}");
    }
}

#[test]
fn a_trimmed_tail_is_neither_a_dropout_nor_cut_off() {
    let trimmed = vowel(1.2, melody(150.0, 3.0), |time| (1.0 - 3.8 * (time - 1.0)).min(1.0));
    let found = measure(&joined(&[trimmed.clone(), silence(0.3), trimmed, silence(0.3)]));
    assert!(!found.cut_off && found.dropouts.is_empty(), "{found:?}");
}

#[test]
fn a_phone_line_is_told_from_a_wide_one() {
    assert_eq!(survey(&sentence(), |survey| survey.channel()), Some(Channel::WideBand));
    assert_eq!(survey(&over_phone(&sentence()), |survey| survey.channel()), Some(Channel::PhoneBand));
}

#[test]
fn silence_has_no_figures() {
    for clip in [silence(0.0), silence(0.0001), silence(1.0)] {
        let found = measure(&clip);
        assert_eq!((found.loudness_lufs, found.pitch_spread_st, found.arousal), (None, None, None));
        assert_eq!((found.speaking_ms, survey(&clip, |survey| survey.channel())), (Millis::ZERO, None));
    }
}

#[test]
fn any_span_gives_figures_that_survive_being_saved() {
    let mut random = fastrand::Rng::with_seed(9);
    let track = Track::from_clip(&in_noise(&sentence(), 20.0)).unwrap();
    let survey = Survey::new(&track, ALL, &[Span::new(Millis(100.0), Millis(9000.0))]).unwrap();
    for _ in 0..200 {
        let start = Millis(2400.0 * random.f64() - 200.0);
        let found = survey.measure(Span::new(start, start + Millis(1500.0 * random.f64().powi(3) - 5.0))).unwrap();
        let saved = serde_json::to_string(&found).unwrap();
        assert_eq!(serde_json::to_string(&serde_json::from_str::<Prosody>(&saved).unwrap()).unwrap(), saved);
    }
}

#[test]
fn the_melody_is_much_the_same_on_every_line_and_noise_is_kept_out_of_the_clear_one() {
    let manner = |clip: &Clip| survey(clip, |survey| survey.manner(survey.span()).unwrap().unwrap());
    let said = |swing: f32| joined(&[silence(0.3), vowel(2.0, melody(170.0, swing), syllables(4.0)), silence(0.3)]);
    let clean = manner(&said(3.0)).melody_st.0;
    for line in [over_phone, in_room] {
        let heard = manner(&line(&said(3.0))).melody_st.0;
        assert!((heard / clean - 1.0).abs() < 0.25, "{heard} for {clean}");
        assert!(manner(&line(&said(0.0))).melody_st.0 < 0.3);
    }

    let mut amid_voices = vowel(3.0, melody(260.0, 5.0), |_| 0.25);
    let monotone = vowel(3.0, |_| 130.0, |time| f32::from(time % 0.6 < 0.25));
    amid_voices.samples.iter_mut().zip(monotone.samples).for_each(|(heard, own)| *heard += own);
    let Manner { melody_st, clear_melody_st, .. } = manner(&amid_voices);
    assert!(melody_st.0 > 0.5 && clear_melody_st.unwrap().0 < 0.1, "{melody_st} {clear_melody_st:?}");
}

#[test]
fn in_a_track_that_is_said_to_hold_speech_any_sound_but_a_beep_is_measured() {
    let mut random = fastrand::Rng::with_seed(2);
    let rush = (0..16_000).map(|_| 0.3 * (random.f32() - 0.5)).collect();
    let beep = (0..16_000).map(|n| 0.3 * (TAU * 880.0 * n as f32 / 16_000.0).sin()).collect();
    for (samples, is_measured) in [(rush, true), (beep, false)] {
        let track =
            Track::from_clip(&joined(&[silence(1.0), Clip::new(Rate::ANALYSIS, samples), silence(1.0)])).unwrap();
        assert_eq!(Survey::of_speech(&track, ALL, []).unwrap().channel(), None);
        assert_eq!(Survey::of_voice(&track, []).unwrap().channel().is_some(), is_measured);
    }
}
