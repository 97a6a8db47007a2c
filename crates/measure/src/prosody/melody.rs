//! How far a voice's pitch moves, with each frame counting as much as a listener in any room would hear of it.

use audio::pitch::Guess;
use audio::{Hertz, Semitones, quantile};
use itertools::Itertools;

use super::{FEWEST_VOICED, mean};

/// Frames this many decibels under the loudest are left out.
const RANGE: f32 = 25.0;
/// A room's tail is taken to be the power of this many frames ago, smoothed by this much a frame.
const TAIL_DELAY: usize = 5;
const TAIL_SMOOTHING: f32 = 0.17;
/// Noise alone is about this periodic.
const LEAST_STRENGTH: f32 = 0.1;
/// The weighted pitches are summed up by so many quantiles.
const QUANTILES: usize = 100;
/// In semitones. Added to a distance before its logarithm is taken, since a smaller one is not heard.
const LEAST_DISTANCE: f32 = 0.3;
/// Makes the result a standard deviation, for normally distributed pitches of an ordinary spread.
const DEVIATION_SCALE: f32 = 1.2;

/// The geometric mean of the distances between frames, which a stretch of creak or a wrong octave moves little.
/// `None` where too few frames have a pitch.
pub(super) fn spread(guesses: &[Guess]) -> Option<Semitones> {
    let audible = guesses.iter().zip(audibility(guesses)?).filter(|(_, weight)| *weight > 0.0);
    let voiced = audible.filter_map(|(guess, weight)| Some((guess.pitch?, guess.strength, weight))).collect_vec();
    if voiced.len() < FEWEST_VOICED {
        return None;
    }
    // A weak frame is a tracking error on a clean line, but as good as any in a room.
    let usual = quantiles(voiced.iter().map(|&(_, strength, weight)| (strength, weight)), 1)[0].max(LEAST_STRENGTH);
    let weighted = |&(pitch, strength, weight): &(Hertz, f32, f32)| {
        (pitch.above(Hertz(100.0)).0, weight * (strength / usual).clamp(0.0, 1.0))
    };
    let pitches = quantiles(voiced.iter().map(weighted), QUANTILES);
    let distances = pitches.iter().array_combinations().map(|[low, high]| (high - low + LEAST_DISTANCE).ln());
    Some(Semitones(DEVIATION_SCALE * (mean(distances)?.exp() - LEAST_DISTANCE).max(0.0)))
}

/// Loud frames count most. A soft one just after a loud one counts little: a room would hide it, so a clean line must
/// not be given credit for it either.
fn audibility(guesses: &[Guess]) -> Option<Vec<f32>> {
    let powers = guesses.iter().map(|guess| 10f32.powf(guess.level.0 / 10.0)).collect_vec();
    let loud = quantile(powers.iter().copied(), 0.9)?;
    let quietest = quantile(guesses.iter().map(|guess| guess.level.0), 1.0)? - RANGE;
    let mut tail = 0.0;
    let weight = |(at, (guess, &power)): (usize, (&Guess, &f32))| {
        tail += TAIL_SMOOTHING * (at.checked_sub(TAIL_DELAY).map_or(0.0, |earlier| powers[earlier]) - tail);
        if guess.level.0 > quietest { power.min(loud).powf(0.25) * power / (power + tail) } else { 0.0 }
    };
    Some(guesses.iter().zip(&powers).enumerate().map(weight).collect())
}

/// Of at least one value with its weight: the middles of so many parts that weigh the same, in order.
fn quantiles(weighted: impl Iterator<Item = (f32, f32)>, count: usize) -> Vec<f32> {
    let mut total = 0.0;
    let running = |(value, weight): (f32, f32)| {
        total += weight;
        (value, total)
    };
    let sums = weighted.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(running).collect_vec();
    let middle = |part: usize| sums.partition_point(|(_, sum)| *sum < total * (part as f32 + 0.5) / count as f32);
    (0..count).map(|part| sums[middle(part)].0).collect()
}

#[cfg(test)]
mod tests {
    use audio::Decibels;

    use super::*;

    fn frames(count: usize, decibels: f32, mut semitones: impl FnMut() -> f32) -> Vec<Guess> {
        let mut pitch = || Some(Hertz(150.0 * (semitones() / 12.0).exp2()));
        (0..count).map(|_| Guess { pitch: pitch(), strength: 0.9, level: Decibels(decibels) }).collect()
    }

    #[test]
    fn the_spread_is_about_a_standard_deviation_at_any_level() {
        let mut random = fastrand::Rng::with_seed(1);
        for (deviation, decibels) in [(1.0, -10.0), (2.5, -60.0), (5.0, -30.0)] {
            let normal = || deviation * ((0..12).map(|_| random.f32()).sum::<f32>() - 6.0);
            let found = spread(&frames(2000, decibels, normal)).unwrap().0;
            assert!((found / deviation - 1.0).abs() < 0.12, "{found} for {deviation}");
        }
        assert!(spread(&frames(100, -20.0, || 3.0)).unwrap().0 < 0.01);
        assert_eq!(spread(&frames(4, -20.0, || 3.0)), None);
        assert_eq!(spread(&[]), None);
    }

    #[test]
    fn a_creaky_ending_does_not_make_a_monotone_lively() {
        let mut guesses = frames(90, -20.0, || 0.0);
        guesses.extend(frames(20, -26.0, || -12.0));
        assert!(spread(&guesses).unwrap().0 < 0.3);
    }
}
