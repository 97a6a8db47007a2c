//! Works out a sound-card stream's clock from its anchors, and finds where it lost samples.
//!
//! Each anchor gives the time at which the stream's first sample must have passed, had none been lost. That time is
//! late while the machine is busy, creeps with the card's drift, and steps up for good at a dropout.

use audio::{Millis, Rate, median_by, quantile_by};

use super::Anchor;

/// Drivers report nonsense until their buffers have filled.
const SETTLING: Millis = Millis(400.0);
const WINDOW: Millis = Millis(1000.0);
/// A smaller step cannot be told from the drivers' own unsteadiness.
const SMALLEST_DROPOUT: Millis = Millis(8.0);
/// Windows for which a step must last. A busy machine can keep anchors late for many seconds.
const LASTING: usize = 20;
/// With fewer windows, drift cannot be told from a step.
const FEWEST_FOR_DRIFT: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Clock {
    /// When the track's first sample passed, on the rig's monotonic clock.
    pub start: Millis,
    /// Monotonic time per unit of track time.
    pub pace: f64,
    /// The first one. `start` and `pace` hold up to there.
    pub dropout: Option<Dropout>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dropout {
    /// The track is intact up to here.
    pub after: Millis,
    pub lost: Millis,
}

impl Clock {
    pub fn fit(anchors: &[Anchor], rate: Rate) -> Option<Self> {
        let settled = anchors.iter().position(|anchor| rate.time_of(anchor.sample) >= SETTLING).unwrap_or(0);
        let window_of = |anchor: &Anchor| (rate.time_of(anchor.sample) - SETTLING).0.div_euclid(WINDOW.0);
        let mut windows: Vec<&[Anchor]> = anchors[settled..].chunk_by(|a, b| window_of(a) == window_of(b)).collect();
        // The last window may hold too few anchors to outvote a stray one.
        if let [.., whole, last] = windows[..]
            && last.len() * 2 < whole.len()
        {
            windows.pop();
        }
        // (track time, start implied), for each window.
        let mut points: Vec<(f64, f64)> = windows
            .iter()
            .map(|window| (rate.time_of(window[window.len() / 2].sample).0, Self::start_by(window, rate).0))
            .collect();
        let creep = slope(&points, 1);
        let level: Vec<f64> = points.iter().map(|(time, start)| start - creep * time).collect();
        // The last window alone cannot show that a step lasts.
        let step = (1..level.len().saturating_sub(1)).find_map(|index| Some((index, lasting_step(&level, index)?)));
        let dropout = step.map(|(index, lost)| Dropout { after: Millis(points[index - 1].0) - WINDOW / 2.0, lost });
        points.truncate(step.map_or(points.len(), |(index, _)| index));

        let drift = slope(&points, points.len() / 2);
        let start = median(points.iter().map(|(time, start)| start - drift * time))?;
        Some(Self { start: Millis(start), pace: 1.0 + drift, dropout })
    }

    /// When the first sample passed, by about a second of anchors. It goes by the early ones, as a callback can only be
    /// held up.
    pub fn start_by(anchors: &[Anchor], rate: Rate) -> Millis {
        let starts = anchors.iter().map(|anchor| (anchor.clock - rate.time_of(anchor.sample)).0);
        Millis(quantile_by(starts, 0.2, |start| *start).unwrap_or(0.0))
    }
}

/// The median slope between points that are `apart` places apart.
fn slope(points: &[(f64, f64)], apart: usize) -> f64 {
    let slopes = points.iter().zip(points.iter().skip(apart)).map(|(a, b)| (b.1 - a.1) / (b.0 - a.0));
    median(slopes.filter(|_| points.len() >= FEWEST_FOR_DRIFT)).unwrap_or(0.0)
}

/// A step at `index` that the next windows keep. One that falls inside a window shows in full only in the next.
fn lasting_step(starts: &[f64], index: usize) -> Option<Millis> {
    let before = median(starts[index.saturating_sub(LASTING)..index].iter().copied())?;
    let least = starts[index..].iter().take(LASTING).map(|start| start - before).fold(f64::INFINITY, f64::min);
    (least >= SMALLEST_DROPOUT.0).then_some(Millis(least))
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    median_by(values, |value| *value)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Anchors 20 ms apart, with jitter and stray ones, from a stream that starts at 250 ms.
    fn anchors(seed: u64, seconds: usize, drift_ppm: f64, dropout: Option<(f64, f64)>) -> Vec<Anchor> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..seconds * 50)
            .map(|n| {
                let time = n as f64 * 20.0;
                let lost = dropout.filter(|(at, _)| time >= *at).map_or(0.0, |(_, lost)| lost);
                let noise = random.f64() * 2.0 - 0.5 + if random.u8(..) < 25 { random.f64() * 60.0 } else { 0.0 };
                Anchor { sample: n * 960, clock: Millis(250.0 + time * (1.0 + drift_ppm / 1e6) + lost + noise) }
            })
            .collect()
    }

    #[test]
    fn start_and_drift_are_found_through_jitter() {
        for seed in 0..20 {
            let drift_ppm = seed as f64 * 20.0 - 200.0;
            let clock = Clock::fit(&anchors(seed, 600, drift_ppm, None), Rate(48_000)).unwrap();
            assert_eq!(clock.dropout, None);
            assert!((clock.start.0 - 250.0).abs() < 0.5, "{clock:?}");
            assert!(((clock.pace - 1.0) * 1e6 - drift_ppm).abs() < 1.0, "{clock:?}");
        }
    }

    #[test]
    fn a_dropout_is_found_and_does_not_bend_the_clock_before_it() {
        for seed in 0..40 {
            let (at, lost) = (3000.0 + seed as f64 * 317.0, 10.0 + seed as f64 * 7.0);
            let clock = Clock::fit(&anchors(seed, 20, 0.0, Some((at, lost))), Rate(48_000)).unwrap();
            let dropout = clock.dropout.unwrap();
            assert!((at - 1600.0..=at + 20.0).contains(&dropout.after.0), "{at}: {dropout:?}");
            assert!((clock.start.0 - 250.0).abs() < 1.0, "{clock:?}");
        }
    }

    /// A virtual cable at 44.1 kHz runs this far off.
    #[test]
    fn a_steep_drift_in_a_short_call_is_followed_and_is_no_dropout() {
        let clock = Clock::fit(&anchors(1, 8, -1750.0, None), Rate(48_000)).unwrap();
        assert_eq!(clock.dropout, None);
        assert!((clock.start.0 + clock.pace * 8000.0 - 8236.0).abs() < 1.0, "{clock:?}");
    }

    #[test]
    fn a_busy_spell_is_no_dropout() {
        let mut anchors = anchors(1, 60, 0.0, None);
        anchors[1000..1500].iter_mut().for_each(|anchor| anchor.clock += Millis(25.0));
        // Held-up callbacks can also split a burst, whose later calls are dated early.
        anchors[1500..1650].iter_mut().step_by(3).for_each(|anchor| anchor.clock += Millis(-20.0));
        let clock = Clock::fit(&anchors, Rate(48_000)).unwrap();
        assert_eq!(clock.dropout, None);
        assert!((clock.start.0 - 250.0).abs() < 0.5, "{clock:?}");
    }

    #[test]
    fn no_anchors_give_no_clock() {
        assert_eq!(Clock::fit(&[], Rate(48_000)), None);
    }
}
