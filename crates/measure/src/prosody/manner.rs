//! How much a voice moves in pitch, energy and timing, by measures that a telephone or a room changes little.

use audio::pitch::{self, HOP};
use audio::{Clip, Decibels, Fourier, Hertz, Semitones, dereverberate, hann, mean_power, quantile};
use format::evidence::{Manner, rounded};
use itertools::Itertools;

use super::{FEWEST_VOICED, Frame, energy, mean};

const WINDOW: usize = 512;
/// Frames this many decibels under the loudest are consonants, or a room's tail.
const VOWEL_RANGE: f32 = 20.0;
/// A pitch that leaps this many semitones in 10 ms is creak or a tracking error, unless it stays there for a while.
const LEAP: f32 = 2.5;
const SHORTEST_RUN: usize = 5;
/// Of the pitches at each end, which count as no further out than the rest.
const TRIMMED: f32 = 0.1;
/// A normal distribution's standard deviation, over its mean deviation after that trimming.
const DEVIATION_SCALE: f32 = 1.42;
/// In frames. A longer time between two syllables is a pause.
const LONGEST_SYLLABLE: usize = 60;
/// In hertz, within a telephone's band.
const BAND_EDGES: [usize; 12] = [300, 420, 560, 720, 900, 1100, 1350, 1650, 2000, 2400, 2850, 3400];

/// `frames` and `spread` are the clip's own. `None` where too little of it is voiced.
pub(super) fn of(clip: &Clip, frames: &[Frame], spread: Semitones) -> Option<Manner> {
    let dried = dereverberate(clip);
    let in_semitones = |(pitch, frame): (Option<Hertz>, &Frame)| {
        pitch.filter(|_| frame.sounding).map(|pitch| pitch.above(Hertz(100.0)).0)
    };
    let pitches = pitch::contour(&dried).into_iter().zip(frames).map(in_semitones).collect_vec();
    let amplitudes = (0..pitches.len()).map(|at| mean_power(window(&dried, at)).sqrt()).collect_vec();
    let loud = quantile(amplitudes.iter().copied(), 0.9)?;
    let weighted =
        pitches.iter().zip(&amplitudes).map(|(pitch, amplitude)| (*pitch, amplitude.min(loud))).collect_vec();

    let steady =
        |a: &(Option<f32>, f32), b: &(Option<f32>, f32)| a.0.zip(b.0).is_some_and(|(a, b)| (a - b).abs() < LEAP);
    let runs = weighted.chunk_by(steady).filter(|run| run.len() >= SHORTEST_RUN);
    let voiced = runs.flatten().filter_map(|(pitch, weight)| Some(((*pitch)?, *weight))).collect_vec();
    let steps = pitches.array_windows().filter_map(|[a, b]| Some(((*a)? - (*b)?).abs())).filter(|step| *step < LEAP);

    let loudest = frames.iter().map(|frame| frame.vowel.0).fold(f32::MIN, f32::max);
    let vowels = (0..pitches.len()).filter(|&at| frames[at].sounding && frames[at].vowel.0 > loudest - VOWEL_RANGE);
    let vowel_level = |share: f32| quantile(vowels.clone().map(|at| frames[at].vowel.0), share);
    let weight_of = |is_voiced: bool| -> f32 {
        vowels.clone().filter(|&at| pitches[at].is_some() == is_voiced).map(|at| weighted[at].1).sum()
    };
    Some(Manner {
        // Each track has errors that the other lacks: creak in the plain one, and a held note's ripple in the dried one.
        melody_st: Semitones((deviation(voiced)? * spread.0).sqrt()),
        stress_db: Decibels(vowel_level(0.95)? - vowel_level(0.5)?),
        rhythm: rhythm(frames).map(|rhythm| rounded(rhythm.into())),
        glide_st_per_second: rounded(f64::from(quantile(steps, 0.5)?) / pitch::FRAME_STEP.seconds()),
        timbre_db: timbre(clip, vowels.clone().filter(|&at| pitches[at].is_some()))?,
        voiced_share: rounded((weight_of(true) / (weight_of(true) + weight_of(false))).into()),
    })
}

fn window(clip: &Clip, frame: usize) -> &[f32] {
    let end = (frame * HOP + WINDOW / 2).min(clip.samples.len());
    &clip.samples[end.saturating_sub(WINDOW)..end]
}

/// Of pitches with their weights, so that a loud vowel counts for more than a creaky ending.
fn deviation(mut pitches: Vec<(f32, f32)>) -> Option<f32> {
    pitches.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total: f32 = pitches.iter().map(|(_, weight)| weight).sum();
    let at = |share: f32| {
        let mut below = 0.0;
        pitches.iter().find_map(|(pitch, weight)| {
            below += weight;
            (below > share * total).then_some(*pitch)
        })
    };
    let (low, middle, high) = (at(TRIMMED)?, at(0.5)?, at(1.0 - TRIMMED)?);
    let sum: f32 = pitches.iter().map(|(pitch, weight)| weight * (pitch.clamp(low, high) - middle).abs()).sum();
    (pitches.len() >= FEWEST_VOICED).then(|| DEVIATION_SCALE * sum / total)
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
