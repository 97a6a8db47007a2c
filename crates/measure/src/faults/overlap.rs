//! Where two voices speak at once, by pyannote's speaker segmentation model.

use std::fmt::Display;
use std::sync::{Arc, OnceLock};

use audio::{Decibels, Millis, Rate, Span, Track, mean_power, quantile};
use base::{Error, Result};
use rten::{Model, RunOptions, ThreadPool};
use rten_tensor::Tensor;

use super::remarks;

const MODEL: &str = "pyannote";
/// What the model was trained on.
const WINDOW: Millis = Millis(10_000.0);
/// Shown on both sides of the speech.
const CONTEXT: Millis = Millis(500.0);
/// The model's frames are this many samples apart, and the first is centred on this sample.
const STEP: usize = 270;
const FIRST_CENTRE: usize = 495;
/// Each frame has the log-probabilities of nobody, of three speakers alone, and of their three pairs.
const CLASSES: usize = 7;
const PAIRS: usize = 4;
/// A window must hold two voices with each of these probabilities for this long.
const ENOUGH: [(f32, Millis); 2] = [(0.5, Millis(800.0)), (0.8, Millis(500.0))];
/// In a room where no sound dies away by this much in 100 ms, the model takes a voice's ringing for a second voice.
const DRY: Decibels = Decibels(17.0);

#[derive(Debug, PartialEq)]
pub struct Overlap {
    /// From the first moment of it to the last.
    pub span: Span,
    pub lasts: Millis,
}

/// `speech` is in order.
pub fn find(track: &Track, speech: &[Span]) -> Result<Option<Overlap>> {
    let mut doubled = Vec::new();
    for remark in remarks(speech).into_iter().filter(|remark| remark.duration() >= ENOUGH[0].1) {
        let count = (remark.duration().0 / (WINDOW - CONTEXT * 2.0).0).ceil();
        for index in 0..count as usize {
            let [start, end] = [index, index + 1].map(|edge| remark.start + remark.duration() * (edge as f64 / count));
            doubled.extend(doubled_frames(track, Span::new(start, end))?);
        }
    }
    let lasts = Rate::ANALYSIS.time_of(STEP * doubled.len());
    Ok(doubled.first().zip(doubled.last()).map(|(&first, &last)| Overlap { span: Span::new(first, last), lasts }))
}

/// The times of the frames with two voices, if there are enough of them.
fn doubled_frames(track: &Track, part: Span) -> Result<Vec<Millis>> {
    let shown = Span::new((part.start - CONTEXT).max(Millis::ZERO), part.end + CONTEXT);
    let samples = track.clip(shown)?.samples;
    if steepest_decay(&samples) < DRY {
        return Ok(Vec::new());
    }
    let times = (0..).map(|frame| shown.start + Rate::ANALYSIS.time_of(FIRST_CENTRE + frame * STEP));
    let frames: Vec<(Millis, f32)> = times.zip(two_speak(samples)?).filter(|&(time, _)| part.contains(time)).collect();
    let above = |least: f32| frames.iter().filter(move |(_, probability)| *probability > least).map(|&(time, _)| time);
    let is_enough = ENOUGH.iter().all(|&(least, time)| Rate::ANALYSIS.time_of(STEP * above(least).count()) >= time);
    Ok(if is_enough { above(ENOUGH[0].0).collect() } else { Vec::new() })
}

/// The most that the level falls in 100 ms. Differences of samples leave out the bass, which rings longest.
fn steepest_decay(samples: &[f32]) -> Decibels {
    let slopes: Vec<f32> = samples.array_windows().map(|[a, b]| b - a).collect();
    let levels: Vec<f32> = slopes.windows(320).step_by(160).map(|it| Decibels::of_power(mean_power(it)).0).collect();
    let audible = quantile(levels.iter().copied(), 0.95).unwrap_or_default() - 25.0;
    let falls = levels.windows(11).filter(|levels| levels[0] > audible).map(|levels| levels[0] - levels[10]);
    Decibels(falls.fold(0.0, f32::max))
}

/// For each of the model's frames, the probability that two speak.
fn two_speak(mut samples: Vec<f32>) -> Result<Vec<f32>> {
    static NETWORK: OnceLock<Result<(Model, Arc<ThreadPool>)>> = OnceLock::new();
    let load = || {
        let model = Model::load_file(models::ensure(MODEL)?.join("model.onnx")).map_err(failure)?;
        Ok((model, Arc::new(ThreadPool::with_num_threads(1))))
    };
    let (model, threads) = NETWORK.get_or_init(load).as_ref().map_err(Error::clone)?;
    // The model evens out the level itself, but not that of a very quiet voice.
    let gain = Decibels(-24.0 - Decibels::of_power(mean_power(&samples)).0).amplitude();
    samples.iter_mut().for_each(|sample| *sample *= gain);
    let input = Tensor::from_data(&[1, 1, samples.len()], samples);
    let options = RunOptions::default().with_thread_pool(Some(threads.clone()));
    let output: Tensor<f32> =
        model.run_one(input.into(), Some(options)).map_err(failure)?.try_into().map_err(failure)?;
    let two = |frame: &[f32]| frame[PAIRS..].iter().map(|odds| odds.exp()).sum();
    Ok(output.into_data().chunks_exact(CLASSES).map(two).collect())
}

fn failure(cause: impl Display) -> Error {
    Error::rig(format!("the model {MODEL} failed: {cause}; run `voicerig models fetch {MODEL}`"))
}
