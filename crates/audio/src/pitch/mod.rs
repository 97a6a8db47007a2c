//! The pitch of a voice, every 10 ms, from 55 to 720 Hz.
//!
//! Each frame offers a few candidate periods ([`candidates`]), and the likeliest path through them decides both
//! pitch and voicing ([`path`]). Frame `n` is centred on `n` × 10 ms, so the contour has no delay.

mod candidates;
mod path;
pub mod test_voice;
mod units;

use std::ops::Range;

use candidates::{Analyser, Candidate, Frame, WINDOW};
pub use path::VOICING_THRESHOLD;
use smart_default::SmartDefault;
pub use units::{Hertz, Semitones};

use crate::{Clip, Decibels, Millis, Rate, Span};

pub const FRAME_STEP: Millis = Millis(10.0);
/// [`FRAME_STEP`] in samples at [`Rate::ANALYSIS`].
pub const HOP: usize = 160;

/// One value per [`FRAME_STEP`] from time zero; `None` where unvoiced.
pub type Contour = Vec<Option<Hertz>>;

pub fn contour(clip: &Clip) -> Contour {
    let mut tracker = Tracker::default();
    tracker.push(&clip.resampled(Rate::ANALYSIS).samples);
    tracker.finish()
}

/// One frame of [`guesses`].
pub struct Guess {
    pub pitch: Option<Hertz>,
    /// About 1 for a perfectly periodic frame, and 0 for noise. Under [`VOICING_THRESHOLD`], the pitch is doubtful.
    pub strength: f32,
    pub level: Decibels,
}

/// As [`contour`], but it also follows a voice that is barely periodic, as a falling one is under a room's tail.
pub fn guesses(clip: &Clip) -> Vec<Guess> {
    const THRESHOLD: f32 = 0.1;
    let mut tracker = Tracker::default();
    tracker.push(&clip.resampled(Rate::ANALYSIS).samples);
    let frames = tracker.frames();
    let guess = |(chosen, frame): (Option<Candidate>, &Frame)| Guess {
        pitch: chosen.map(Candidate::pitch),
        strength: chosen.map_or(0.0, |chosen| chosen.strength),
        level: frame.level,
    };
    path::likeliest(&frames, THRESHOLD).into_iter().zip(&frames).map(guess).collect()
}

/// Which of `count` frames are centred within `span`.
pub fn frames_in(span: Span, count: usize) -> Range<usize> {
    let index = |time: Millis| ((time.0 / FRAME_STEP.0).ceil() as usize).min(count);
    index(span.start)..index(span.end.max(span.start))
}

/// Takes audio at [`Rate::ANALYSIS`] in pieces, and keeps about 20 MB for an hour of it.
#[derive(SmartDefault)]
pub struct Tracker {
    #[default(Analyser::new())]
    analyser: Analyser,
    #[default(vec![0.0; WINDOW / 2])]
    pending: Vec<f32>,
    taken: usize,
    frames: Vec<Frame>,
}

impl Tracker {
    pub fn push(&mut self, samples: &[f32]) {
        self.taken += samples.len();
        self.pending.extend_from_slice(samples);
        let before = self.frames.len();
        self.frames.extend(self.pending.windows(WINDOW).step_by(HOP).map(|window| self.analyser.frame(window)));
        self.pending.drain(..(self.frames.len() - before) * HOP);
    }

    pub fn finish(self) -> Contour {
        path::likeliest(&self.frames(), VOICING_THRESHOLD).into_iter().map(|it| it.map(Candidate::pitch)).collect()
    }

    fn frames(mut self) -> Vec<Frame> {
        let count = self.taken.div_ceil(HOP);
        self.push(&[0.0; WINDOW / 2]);
        self.frames.truncate(count);
        self.frames
    }
}

#[cfg(test)]
mod tests {
    use super::test_voice::*;
    use super::*;

    /// The share of frames, leaving out the ends, that are voiced and within `tolerance` semitones of the truth.
    fn share_right(clip: &Clip, truth: impl Fn(f32) -> f32, tolerance: f32) -> f32 {
        let found = contour(clip);
        let inner = 3..found.len() - 3;
        let right = |&frame: &usize| {
            found[frame].is_some_and(|pitch| pitch.above(Hertz(truth(frame as f32 / 100.0))).0.abs() < tolerance)
        };
        inner.clone().filter(right).count() as f32 / inner.len() as f32
    }

    #[test]
    fn follows_low_high_and_shouting_voices_on_every_kind_of_line() {
        for centre in [80.0, 120.0, 210.0, 330.0, 560.0] {
            let voice = vowel(1.5, melody(centre, 3.0), |_| 1.0);
            for (line, clip, tolerance, least) in [
                ("clean", voice.clone(), 0.25, 1.0),
                ("quiet", scaled(&voice, 0.003), 0.25, 1.0),
                ("phone", over_phone(&voice), 0.25, 1.0),
                ("noise", in_noise(&voice, 5.0), 0.5, 0.97),
                ("room", in_room(&voice), 2.0, 0.75),
            ] {
                let right = share_right(&clip, melody(centre, 3.0), tolerance);
                assert!(right >= least, "{centre} Hz, {line}: {right} of the frames are right");
            }
        }
    }

    #[test]
    fn an_emphatic_leap_is_not_folded_down_an_octave() {
        let steady = |hertz: f32, seconds| vowel(seconds, |_| hertz, |_| 1.0);
        let clip = joined(&[steady(150.0, 0.8), silence(0.1), steady(310.0, 0.25), silence(0.1), steady(150.0, 0.8)]);
        let leap = contour(&clip)[102].unwrap();
        assert!((leap.0 - 310.0).abs() < 2.0, "{leap}");
    }

    #[test]
    fn voicing_starts_and_ends_with_the_voice() {
        let found = contour(&joined(&[silence(0.5), vowel(0.5, |_| 140.0, |_| 1.0), silence(0.5)]));
        let (first, last) = (found.iter().position(Option::is_some), found.iter().rposition(Option::is_some));
        assert!(first.unwrap().abs_diff(50) <= 1 && last.unwrap().abs_diff(100) <= 1, "{first:?} to {last:?}");
    }

    #[test]
    fn faint_voicing_under_a_loud_hiss_is_not_pitch() {
        let mut hiss = in_noise(&Clip::new(Rate::ANALYSIS, vec![0.01; 3204]), 0.0);
        for _ in 0..4 {
            hiss.samples = hiss.samples.array_windows().map(|[a, b]| b - a).collect();
        }
        let faint = vowel(0.2, |_| 300.0, |_| 0.003);
        hiss.samples.iter_mut().zip(&faint.samples).for_each(|(hiss, faint)| *hiss += faint);
        let steady = vowel(0.3, |_| 200.0, |_| 1.0);
        assert_eq!(contour(&joined(&[steady.clone(), hiss, steady]))[34..46], [None; 12]);
    }

    #[test]
    fn silence_noise_and_a_steady_offset_have_no_pitch() {
        let offset = Clip::new(Rate::ANALYSIS, vec![0.3; 32_000]);
        for clip in [silence(1.0), in_noise(&offset, 0.0), over_phone(&in_noise(&offset, 0.0)), offset] {
            let voiced = contour(&clip).iter().flatten().count();
            assert!(voiced <= 2, "{voiced} frames are voiced");
        }
    }

    #[test]
    fn there_is_one_value_for_every_step_however_the_audio_is_fed() {
        let mut random = fastrand::Rng::with_seed(7);
        let voice = vowel(0.3, melody(180.0, 2.0), |_| 1.0);
        for length in (0..40).map(|_| random.usize(..voice.samples.len())).chain([0, 1, HOP]).collect::<Vec<_>>() {
            let samples = &voice.samples[..length];
            let mut tracker = Tracker::default();
            samples.chunks(random.usize(1..900)).for_each(|piece| tracker.push(piece));
            let found = tracker.finish();
            assert_eq!(found.len(), length.div_ceil(HOP));
            assert_eq!(found, contour(&Clip::new(Rate::ANALYSIS, samples.to_vec())));
        }
    }
}
