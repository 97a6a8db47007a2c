//! How long a room rings, and where a sound stopped under that ringing.

use crate::audio::{Decibels, Track, mean_power};
use crate::error::Result;
use crate::time::{Millis, Rate, Span};

const RATE: Rate = Rate::ANALYSIS;

/// The time in which the echo falls by 60 dB, from its taps, which begin at the strongest arrival. `None` if the path
/// is dry, or its tail is too faint or too flat to be a room's.
pub fn reverberation(taps: &[f32]) -> Option<Millis> {
    const STEP: Millis = Millis(50.0);
    let energy = |span: Span| taps[RATE.range_of(span)].iter().map(|tap| tap * tap).sum::<f32>();
    let early = Span::new(Millis(15.0), Millis(15.0) + STEP);
    let share = Decibels::of_power(energy(early) / energy(Span::new(Millis::ZERO, early.end)));
    let fall = Decibels::of_power(energy(early) / energy(early.shifted(STEP)));
    (share > Decibels(-20.0) && fall > Decibels(2.0)).then(|| STEP * f64::from(60.0 / fall.0))
}

/// When the source of a sound stopped, given that it was heard until `end`.
///
/// Add the room's rate of decay to the level, and the sum rises while the source sounds and stays put while the room
/// rings. A last sound that is fainter than the ringing of the one before is missed.
pub fn source_end(track: &Track, end: Millis, reverberation: Millis) -> Result<Millis> {
    const WINDOW: Millis = Millis(20.0);
    const STEP: Millis = Millis(1.0);
    /// Ringing wavers by about this many decibels.
    const WAVER: f64 = 3.0;
    let fall_per_ms = 60.0 / reverberation.0;
    let start = (end - reverberation).max(Millis::ZERO);
    let samples = track.clip(Span::new(start, end))?.samples;
    let windows = samples.windows(RATE.samples_in(WINDOW)).step_by(RATE.samples_in(STEP)).enumerate();
    let sums: Vec<f64> = windows
        .map(|(step, window)| f64::from(Decibels::of_power(mean_power(window)).0) + fall_per_ms * step as f64)
        .collect();
    let highest = sums.iter().copied().fold(f64::MIN, f64::max);
    let first_near = sums.iter().position(|&sum| sum >= highest - WAVER);
    Ok(first_near.map_or(end, |step| (start + STEP * step as f64 + WINDOW + Millis(WAVER / fall_per_ms)).min(end)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::activity::speech_spans;
    use crate::measure::activity::synthetic::*;

    #[test]
    fn the_decay_is_read_from_the_taps_and_a_dry_path_has_none() {
        let mut click = vec![0.0; samples_in(600)];
        click[0] = 1.0;
        assert_eq!(reverberation(&click), None);
        assert_near(reverberation(&in_room(&click)).unwrap(), 500, 100);
    }

    #[test]
    fn a_voice_that_is_cut_off_stops_before_its_room_does() {
        for (seed, length) in [(1, 1100), (2, 1290), (3, 1510), (4, 1700)] {
            let cut = &voice(2000, -22.0, seed)[..samples_in(length)];
            let heard = in_room(&mixed(vec![0.0; samples_in(3500)], &[(500, cut)]));
            let heard = track(&mixed(noise(3500, -70.0, seed), &[(0, &heard[..samples_in(3500)])]));
            let end = speech_spans(&heard).unwrap().last().unwrap().end;
            assert!(end > Millis(560.0 + length as f64), "{end}");
            assert_near(source_end(&heard, end, Millis(500.0)).unwrap(), 500 + length, 50);
        }
    }
}
