//! How much a voice moves in pitch, energy and timing, by measures that a telephone or a room changes little.

use audio::pitch::{self, Guess, HOP, VOICING_THRESHOLD};
use audio::{Clip, Decibels, Fourier, Hertz, dereverberate, hann, quantile};
use format::evidence::{Manner, rounded};
use itertools::Itertools;

use super::{Frame, energy, mean, melody};

const WINDOW: usize = 512;
/// Frames this many decibels under the loudest are consonants, or a room's tail.
const VOWEL_RANGE: f32 = 20.0;
/// A pitch that leaps this many semitones in 10 ms is creak or a tracking error.
const LEAP: f32 = 2.5;
/// Frames this many decibels over the background are the speaker's own, and so are those this near to the loud ones.
const CLEAR: f32 = 9.0;
const NEARLY_LOUD: f32 = 3.0;
/// In frames. A longer time between two syllables is a pause.
const LONGEST_SYLLABLE: usize = 60;
/// In hertz, within a telephone's band.
const BAND_EDGES: [usize; 12] = [300, 420, 560, 720, 900, 1100, 1350, 1650, 2000, 2400, 2850, 3400];

/// `frames` are the clip's own. `None` where too little of it is voiced.
pub(super) fn of(clip: &Clip, frames: &[Frame], background: Decibels) -> Option<Manner> {
    let mut guesses = pitch::guesses(&dereverberate(clip));
    guesses.truncate(frames.len());
    guesses.iter_mut().zip(frames).filter(|(_, frame)| !frame.sounding).for_each(|(guess, _)| guess.pitch = None);
    let sure = |guess: &Guess| Some(guess.pitch.filter(|_| guess.strength > VOICING_THRESHOLD)?.above(Hertz(100.0)).0);
    let pitches = guesses.iter().map(sure).collect_vec();
    let steps = pitches.array_windows().filter_map(|[a, b]| Some(((*a)? - (*b)?).abs())).filter(|step| *step < LEAP);

    let loudest = frames.iter().map(|frame| frame.vowel.0).fold(f32::MIN, f32::max);
    let vowels = (0..pitches.len()).filter(|&at| frames[at].sounding && frames[at].vowel.0 > loudest - VOWEL_RANGE);
    let vowel_level = |share: f32| quantile(vowels.clone().map(|at| frames[at].vowel.0), share);
    let amplitude = |at: usize| 10f32.powf(guesses[at].level.0 / 20.0);
    let weight_of = |is_voiced: bool| -> f32 {
        vowels.clone().filter(|&at| pitches[at].is_some() == is_voiced).map(amplitude).sum()
    };
    Some(Manner {
        melody_st: melody::spread(&guesses)?,
        clear_melody_st: melody::spread(&clear_of_noise(&guesses, frames, background)?),
        stress_db: Decibels(vowel_level(0.95)? - vowel_level(0.5)?),
        rhythm: rhythm(frames).map(|rhythm| rounded(rhythm.into())),
        glide_st_per_second: rounded(f64::from(quantile(steps, 0.5)?) / pitch::FRAME_STEP.seconds()),
        timbre_db: timbre(clip, vowels.clone().filter(|&at| pitches[at].is_some()))?,
        voiced_share: rounded((weight_of(true) / (weight_of(true) + weight_of(false))).into()),
    })
}

fn clear_of_noise(guesses: &[Guess], frames: &[Frame], background: Decibels) -> Option<Vec<Guess>> {
    let least = (background.0 + CLEAR).min(quantile(frames.iter().map(|frame| frame.level.0), 0.9)? - NEARLY_LOUD);
    let clear =
        |(guess, frame): (&Guess, &Frame)| Guess { pitch: guess.pitch.filter(|_| frame.level.0 > least), ..*guess };
    Some(guesses.iter().zip(frames).map(clear).collect())
}

fn window(clip: &Clip, frame: usize) -> &[f32] {
    let end = (frame * HOP + WINDOW / 2).min(clip.samples.len());
    &clip.samples[end.saturating_sub(WINDOW)..end]
}

fn rhythm(frames: &[Frame]) -> Option<f32> {
    let lengths = energy::syllables(frames).into_iter().tuple_windows().map(|(start, end)| end - start);
    let logarithms = lengths.filter(|length| *length < LONGEST_SYLLABLE).map(|it| (it as f32).ln()).collect_vec();
    let usual = mean(logarithms.iter().copied()).filter(|_| logarithms.len() > 2)?;
    mean(logarithms.iter().map(|logarithm| (logarithm - usual).powi(2))).map(f32::sqrt)
}

fn timbre(clip: &Clip, frames: impl Iterator<Item = usize>) -> Option<Vec<Decibels>> {
    let (mut fourier, taper) = (Fourier::new(WINDOW), hann(WINDOW));
    let bins = BAND_EDGES.map(|hertz| hertz * WINDOW / clip.rate.0 as usize);
    let levels = frames.map(|at| {
        let spectrum = fourier.spectrum(window(clip, at).iter().zip(&taper).map(|(sample, weight)| sample * weight));
        let level =
            |[from, to]: &[usize; 2]| Decibels::of_power(spectrum[*from..*to].iter().map(|it| it.norm_sqr()).sum());
        bins.array_windows().map(level).collect_vec()
    });
    let levels = levels.collect_vec();
    let bands: Vec<f32> =
        (0..bins.len() - 1).map(|band| mean(levels.iter().map(|it| it[band].0))).collect::<Option<_>>()?;
    let whole = mean(bands.iter().copied())?;
    Some(bands.into_iter().map(|band| Decibels(band - whole)).collect())
}
