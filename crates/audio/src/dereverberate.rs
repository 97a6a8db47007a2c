//! Takes out some of a room's late reverberation, by weighted prediction error (WPE; Nakatani and others, 2010).
//!
//! A room holds a steady note and smears a gliding one, so its tail hides the melody from a pitch tracker. In each bin,
//! what can be predicted from earlier frames is subtracted. The result is for tracking pitch, not for listening.

use bytemuck::cast_slice;

use crate::fourier::Complex;
use crate::simd::dot;
use crate::{Clip, Fourier, Rate, hann};

const WINDOW: usize = 512;
const HOP: usize = 192;
/// Those below 4 kHz, which is as far as a pitch tracker looks.
const BINS: usize = WINDOW / 4;
/// In hops. Frames that are nearer than this share samples, so they would predict the direct sound.
const DELAY: usize = 3;
/// The prediction reaches 300 ms further back, or less in a clip too short to tell so many taps.
const MOST_TAPS: usize = 25;
const FRAMES_PER_TAP: usize = 4;
const ROUNDS: usize = 2;
/// Of the mean power and of the mean correlation: keeps near-silent frames and a singular system in bounds.
const FLOOR: f32 = 1e-3;
/// Of the prediction. A held note is wholly predictable, and must keep its pitch.
const REMOVED: f32 = 0.9;

/// At [`Rate::ANALYSIS`], with no delay.
pub fn dereverberate(clip: &Clip) -> Clip {
    let padded = [&[0.0; WINDOW][..], &clip.resampled(Rate::ANALYSIS).samples, &[0.0; WINDOW]].concat();
    let (mut fourier, taper) = (Fourier::new(WINDOW), hann(WINDOW));
    let spectrum = |window: &[f32]| fourier.spectrum(window.iter().zip(&taper).map(|(sample, weight)| sample * weight));
    let mut frames: Vec<Vec<Complex>> = padded.windows(WINDOW).step_by(HOP).map(spectrum).collect();
    for bin in 0..BINS {
        let heard: Vec<Complex> = frames.iter().map(|frame| frame[bin]).collect();
        frames.iter_mut().zip(late_part(&heard)).for_each(|(frame, late)| frame[bin] -= late * REMOVED);
    }
    let mut output = vec![(0.0, 0.0); padded.len()];
    for (start, frame) in (0..).step_by(HOP).zip(frames) {
        for (((sum, gain), sample), weight) in output[start..].iter_mut().zip(fourier.samples(frame)).zip(&taper) {
            *sum += sample * weight;
            *gain += weight * weight;
        }
    }
    Clip::new(Rate::ANALYSIS, output[WINDOW..padded.len() - WINDOW].iter().map(|(sum, gain)| sum / gain).collect())
}

/// Of one bin's frames. Each counts inversely to its direct sound's power, so the gaps between sounds teach the most.
fn late_part(heard: &[Complex]) -> Vec<Complex> {
    let taps = MOST_TAPS.min(heard.len() / FRAMES_PER_TAP);
    let padded = [&vec![Complex::ZERO; DELAY + taps][..], heard].concat();
    let earlier: Vec<&[Complex]> = (0..taps).map(|tap| &padded[taps - tap..][..heard.len()]).collect();
    let mut late = vec![Complex::ZERO; heard.len()];
    for _ in 0..ROUNDS {
        let powers: Vec<f32> = heard.iter().zip(&late).map(|(heard, late)| (heard - late).norm_sqr()).collect();
        let least = (FLOOR * powers.iter().sum::<f32>() / powers.len() as f32).max(1e-14);
        let equation = |(row, frames): (usize, &&[Complex])| {
            let weighted: Vec<Complex> = frames.iter().zip(&powers).map(|(it, power)| it / (power + least)).collect();
            let turned: Vec<Complex> = weighted.iter().map(|it| it * Complex::I).collect();
            let correlation = |other: &[Complex]| {
                Complex::new(dot(cast_slice(&weighted), cast_slice(other)), dot(cast_slice(&turned), cast_slice(other)))
            };
            (earlier[..=row].iter().map(|other| correlation(other)).collect(), correlation(heard))
        };
        let (matrix, wanted) = earlier.iter().enumerate().map(equation).unzip();
        late.fill(Complex::ZERO);
        for (gain, frames) in solved(matrix, wanted).into_iter().zip(&earlier) {
            late.iter_mut().zip(*frames).for_each(|(late, frame)| *late += gain * frame);
        }
    }
    late
}

/// By Cholesky's method, given the lower triangle of a matrix of correlations.
fn solved(mut lower: Vec<Vec<Complex>>, mut values: Vec<Complex>) -> Vec<Complex> {
    let size = values.len();
    let load = FLOOR * (0..size).map(|at| lower[at][at].re).sum::<f32>() / size as f32 + 1e-9;
    for row in 0..size {
        for column in 0..=row {
            let known: Complex = (0..column).map(|at| lower[row][at] * lower[column][at].conj()).sum();
            let rest = lower[row][column] - known;
            lower[row][column] =
                if row == column { (rest.re.max(0.0) + load).sqrt().into() } else { rest / lower[column][column].re };
        }
        let known: Complex = (0..row).map(|at| lower[row][at] * values[at]).sum();
        values[row] = (values[row] - known) / lower[row][row].re;
    }
    for row in (0..size).rev() {
        let known: Complex = (row + 1..size).map(|at| lower[at][row].conj() * values[at]).sum();
        values[row] = (values[row] - known) / lower[row][row].re;
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mean_power;
    use crate::pitch::contour;
    use crate::pitch::test_voice::vowel;

    #[test]
    fn a_ringing_echo_is_taken_down_and_the_direct_sound_stays_where_it_was() {
        let mut random = fastrand::Rng::with_seed(3);
        for delay in [900, 1536, 3000] {
            let mut noise = |n: usize| if n % 8000 < 800 { random.f32() - 0.5 } else { 0.0 };
            let bursts = Clip::new(Rate(8000), (0..40_000).map(|n| noise(2 * n)).collect());
            let direct = bursts.resampled(Rate::ANALYSIS).samples;
            let mut heard = direct.clone();
            (delay..heard.len()).for_each(|n| heard[n] += 0.5 * heard[n - delay]);
            let error = |samples: &[f32]| mean_power(&Vec::from_iter(samples.iter().zip(&direct).map(|(a, b)| a - b)));
            let dried = dereverberate(&Clip::new(Rate::ANALYSIS, heard.clone())).samples;
            assert_eq!(dried.len(), heard.len());
            assert!(error(&dried) < 0.2 * error(&heard), "{delay}: {} of {}", error(&dried), error(&heard));
        }
    }

    #[test]
    fn a_held_note_keeps_its_pitch_and_silence_stays_silent() {
        for hertz in [83.0, 125.0, 217.0] {
            let pitches = contour(&dereverberate(&vowel(2.0, |_| hertz, |_| 1.0)));
            let kept = pitches.iter().flatten().filter(|pitch| (pitch.0 / hertz - 1.0).abs() < 0.01).count();
            assert!(kept > 180, "{hertz}: {kept}");
        }
        for length in [0, 5, 9000] {
            assert_eq!(dereverberate(&Clip::new(Rate::ANALYSIS, vec![0.0; length])).samples, vec![0.0; length]);
        }
    }
}
