use audio::pitch::test_voice::*;
use audio::{Clip, Hertz, Millis, Rate, Track, pitch};

use super::speed::{Heard, Sample, played_faster, wrong_ratio};
use super::stops::Stops;
use super::*;

const LEAD: Millis = Millis(500.0);

/// Three seconds of some voice at some level, which begin and end softly. It has four syllables a second.
fn sentence(random: &mut fastrand::Rng) -> Clip {
    let pitch = melody(90.0 + 200.0 * random.f32(), 3.0);
    let voice = vowel(3.0, pitch, |time| syllables(4.0)(time) * (20.0 * time.min(3.0 - time)).min(1.0));
    scaled(&voice, 0.02 + 0.8 * random.f32())
}

/// After [`LEAD`], with its span, on a clean, a phone or a hissing line.
fn on_line(voice: &Clip, line: usize) -> (Track, [Span; 1]) {
    let padded = joined(&[silence(0.5), voice.clone(), silence(1.0)]);
    let heard = [padded.clone(), over_phone(&padded), in_noise(&padded, 40.0)];
    (Track::from_clip(&heard[line % 3]).unwrap(), [Span::new(LEAD, LEAD + voice.duration())])
}

fn stops(voice: &Clip, line: usize) -> Stops {
    let (track, speech) = on_line(voice, line);
    Stops::find(&track, &speech).unwrap()
}

/// Near the peak of a syllable.
fn in_vowel(syllable: usize, random: &mut fastrand::Rng) -> Millis {
    Millis(250.0 * syllable as f64 + 100.0 + 30.0 * random.f64())
}

#[test]
fn a_sound_voice_has_no_fault_on_any_line() {
    let mut random = fastrand::Rng::with_seed(1);
    for line in 0..12 {
        let voice =
            if line < 9 { sentence(&mut random) } else { in_room(&joined(&[sentence(&mut random), silence(0.5)])) };
        let (found, (track, speech)) = (stops(&voice, line), on_line(&voice, line));
        let counts = (found.silent_dropouts().count(), found.choppy().len(), found.breaks.len());
        assert_eq!(counts, (0, 0, 0), "{found:?}");
        assert_eq!(clipping::heavy(&track, &speech).unwrap(), None);
    }
}

#[test]
fn three_dropouts_are_choppy_at_their_times_and_two_are_not() {
    let mut random = fastrand::Rng::with_seed(2);
    for line in 0..12 {
        let (mut voice, mut lost) = (sentence(&mut random), Vec::new());
        for syllable in [1, 5, 9] {
            assert_eq!(stops(&voice, line).choppy(), []);
            let start = in_vowel(syllable, &mut random);
            let gap = Span::new(start, start + Millis(20.0 * random.u8(1..=3) as f64));
            voice.samples[Rate::ANALYSIS.range_of(gap)].fill(0.0);
            lost.push(gap.shifted(LEAD));
        }
        let found = stops(&voice, line);
        let is_near =
            |(found, lost): (&Span, &Span)| (found.start - lost.start).abs().0 + (found.end - lost.end).abs().0 < 20.0;
        let matched = found.choppy().iter().zip(&lost).filter(|&pair| is_near(pair)).count();
        assert_eq!(matched, 3, "{line}: {found:?} {lost:?}");
        assert_eq!(found.breaks, []);
    }
}

#[test]
fn a_cut_vowel_breaks_off_at_the_end_or_before_a_long_pause_and_a_trimmed_tail_does_not() {
    let mut random = fastrand::Rng::with_seed(3);
    for line in 0..12 {
        let (voice, end) = (sentence(&mut random), in_vowel(random.usize(4..11), &mut random));
        let cut = voice.slice(Span::new(Millis::ZERO, end));
        let (track, _) = on_line(&joined(&[cut, silence(2.0), voice.clone()]), line);
        let speech = [Span::new(Millis::ZERO, end), Span::new(end + Millis(2000.0), end + Millis(5000.0))];
        for count in [1, 2] {
            let breaks = Stops::find(&track, &speech.map(|span| span.shifted(LEAD))[..count]).unwrap().breaks;
            assert!(matches!(breaks[..], [at] if (at - LEAD - end).abs().0 < 12.0), "{line}: {breaks:?}, not {end}");
        }
        assert_eq!(stops(&voice.slice(Span::new(Millis::ZERO, Millis(2215.0))), line).breaks, []);
    }
}

#[test]
fn a_word_that_is_cut_as_it_begins_breaks_off_and_a_beep_does_not() {
    let mut random = fastrand::Rng::with_seed(7);
    for line in 0..6 {
        let (voice, peak) = (sentence(&mut random), in_vowel(4, &mut random));
        let stub = voice.slice(Span::new(peak - Millis(30.0), peak));
        let size = (2.0 * audio::mean_power(&stub.samples)).sqrt();
        let beep = Clip::new(voice.rate, (0..1600).map(|n| size * (0.4 * n as f32).sin()).collect());
        for (sound, count) in [(stub, 1), (beep, 0)] {
            let (track, _) = on_line(&joined(&[voice.clone(), silence(0.35), sound]), line);
            let found = Stops::find(&track, &[Span::new(LEAD, LEAD + voice.duration())]).unwrap();
            assert_eq!(found.breaks.len(), count, "{line}: {found:?}");
        }
    }
}

#[test]
fn heavy_clipping_is_found_at_any_level_and_rate_and_a_few_peaks_are_not() {
    let mut random = fastrand::Rng::with_seed(4);
    for rate in [8000, 16_000, 24_000].repeat(3) {
        let voice = sentence(&mut random);
        let found = |share: f32| {
            let ceiling = audio::quantile(voice.samples.iter().map(|it| it.abs()), 1.0 - share).unwrap();
            let clipped = Clip::new(voice.rate, voice.samples.iter().map(|it| it.clamp(-ceiling, ceiling)).collect());
            let (track, speech) = on_line(&clipped.resampled(Rate(rate)), 0);
            clipping::heavy(&track, &speech).unwrap().map(|(_, percent)| percent)
        };
        assert_eq!(found(0.005), None);
        assert!(found(0.2).is_some_and(|percent| (10.0..30.0).contains(&percent)), "{rate}: {:?}", found(0.2));
    }
}

#[test]
fn playing_faster_raises_the_pitch_and_shortens_the_clip_alike() {
    for ratio in [0.5, 1.0 / 1.5, 1.5, 3.0] {
        let played = played_faster(&vowel(1.5, |_| 160.0, |_| 1.0), ratio);
        assert!((played.duration().seconds() as f32 * ratio / 1.5 - 1.0).abs() < 0.01);
        assert!((pitch::contour(&played)[25].unwrap().0 / ratio / 160.0 - 1.0).abs() < 0.01);
    }
}

#[test]
fn only_a_voice_that_is_understood_better_at_another_speed_has_the_wrong_rate() {
    // A recogniser that copes with a shift of up to half as much again. Gives the ratio found and the passes made.
    let judge = |pitch: f32, pace: f32, shift: f32| {
        let heard =
            |ratio: f32| Heard { confidence: 0.95 * (-12.0 * (shift * ratio).ln().powi(4)).exp(), syllables: 12 };
        let speaking = Millis(f64::from(12_000.0 / pace / shift));
        let (sample, mut passes) = (Sample { speaking, pitch: Some(Hertz(pitch * shift)), heard: heard(1.0) }, 0);
        let mut hear = |ratio| {
            passes += 1;
            Ok(heard(ratio))
        };
        (wrong_ratio(&sample, &mut hear).unwrap(), passes)
    };
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let (pitch, pace) = (120.0 + 130.0 * random.f32(), 4.3 + random.f32());
        // Neither a usual pace nor a brisk one that is plainly understood costs a pass.
        assert_eq!([pace, pace + 1.3].map(|pace| judge(pitch, pace, 1.0)), [(None, 0); 2]);
        assert_eq!(judge(pitch, 2.0 + 6.0 * random.f32(), 1.0).0, None);
        for shift in [0.5, 1.0 / 1.5, 1.5, 2.0, 3.0] {
            let found = judge(pitch, pace, shift).0;
            assert!(found.is_some_and(|found| (found / shift).ln().abs() < 0.45), "{pitch} {pace} {shift}: {found:?}");
        }
    }
}

#[test]
fn silence_scraps_and_spans_beyond_the_track_have_no_fault() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..50 {
        let track = Track::from_clip(&silence(random.f32().powi(4))).unwrap();
        let start = Millis(1000.0 * random.f64().powi(2));
        let speech = [Span::new(start, start + Millis(2000.0 * random.f64().powi(3)))];
        for speech in [&speech[..], &[]] {
            let found = Stops::find(&track, speech).unwrap();
            assert!(found.choppy().is_empty() && found.breaks.is_empty());
            assert_eq!(clipping::heavy(&track, speech).unwrap(), None);
            assert_eq!(overlap::find(&track, speech).unwrap(), None);
        }
    }
}
