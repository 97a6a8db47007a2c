//! How long a room rings, and where a sound stopped under that ringing.

use crate::audio::{Decibels, Track, mean_power};
use crate::error::Result;
use crate::measure::activity::frames::{BANDS, BandMeter, Bands, FRAME_SAMPLES};
use crate::measure::percentiles::quantile;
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

/// When a voice that was heard until `end` stopped at its source, in a room that rings for `reverberation`.
///
/// A voice that is cut off may end on a soft consonant under the ringing of its vowel, or on the first moment of a word
/// after a pause. Neither is speech by itself, so sound that the ringing cannot explain counts too, up to `limit`.
/// `residue` is, frame by frame, the most that is left of an echo.
pub fn voice_end(
    track: &Track,
    end: Millis,
    limit: Millis,
    reverberation: Millis,
    residue: &[Bands],
) -> Result<Millis> {
    let by_level = source_end(track, end, reverberation)?;
    Ok(last_fresh_sound(track, end, limit, reverberation, residue)?.map_or(by_level, |fresh| fresh.max(by_level)))
}

/// The end of the last sound that, band by band, rises out of the ringing, the noise and the echo.
fn last_fresh_sound(
    track: &Track,
    end: Millis,
    limit: Millis,
    reverberation: Millis,
    residue: &[Bands],
) -> Result<Option<Millis>> {
    /// Read before `end`, for the voice's level and the room's noise.
    const CONTEXT: Millis = Millis(1500.0);
    const HOP: Millis = Millis(5.0);
    /// Ringing is foretold from what is at least this many hops old, so that a held sound does not hide itself.
    const LAG: usize = 8;
    /// How many times its foretold power the ringing may reach in a band, and the noise that of its quietest moments.
    const RING_MARGIN: f32 = 2.0;
    const NOISE_MARGIN: f32 = 6.0;
    /// `residue` bounds what could pass for speech. A single frame of a shouting caller's echo can stand above that.
    const ECHO_MARGIN: f32 = 2.5;
    /// Under the loudest frame. It is 28 dB, less what a frame's window takes off a moment's sound.
    const FAINTEST: Decibels = Decibels(-33.0);
    let start = (end - CONTEXT).max(Millis::ZERO);
    let samples = track.clip(Span::new(start, limit.max(end) + CONTEXT / 3.0))?.samples;
    let mut meter = BandMeter::new();
    let windows = samples.windows(BandMeter::WINDOW).step_by(RATE.samples_in(HOP));
    let frames: Vec<Bands> = windows.map(|window| meter.measure(window)).collect();
    let noise: Bands = std::array::from_fn(|band| quantile(frames.iter().map(|it| it[band]), 0.1).unwrap_or(0.0));
    let loudest = frames.iter().map(|frame| frame.iter().sum::<f32>()).fold(0.0, f32::max);
    let decay = Decibels((-60.0 * HOP.0 / reverberation.0) as f32).amplitude().powi(2);

    let (mut held, mut last) = ([0.0; BANDS], None);
    for (index, (frame, earlier)) in frames.iter().skip(LAG).zip(&frames).enumerate() {
        held = std::array::from_fn(|band| earlier[band].max(held[band] * decay));
        let time = start + HOP * (index + LAG) as f64 + RATE.time_of(BandMeter::WINDOW / 2);
        let echo = residue.get(RATE.samples_in(time) / FRAME_SAMPLES).unwrap_or(&[0.0; BANDS]);
        let ringing = |band: usize| RING_MARGIN * held[band] * decay.powi(LAG as i32);
        let mask = |band: usize| ringing(band) + NOISE_MARGIN * noise[band] + ECHO_MARGIN * echo[band];
        let over = (0..BANDS).filter(|&band| frame[band] > mask(band));
        let (power, masked) = over.fold((0.0, 0.0), |sum, band| (sum.0 + frame[band], sum.1 + mask(band)));
        if time <= limit.max(end) && power - masked > masked.max(loudest * FAINTEST.amplitude().powi(2)) {
            last = Some(time - HOP);
        }
    }
    Ok(last)
}

/// By its level alone. Add the room's rate of decay to the level, and the sum rises while the source sounds and stays
/// put while the room rings. A last sound that is fainter than the ringing of the one before is missed.
fn source_end(track: &Track, end: Millis, reverberation: Millis) -> Result<Millis> {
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

    #[test]
    fn a_moment_of_voice_after_a_pause_is_where_it_stopped() {
        for seed in 1..4 {
            let (said, resumed) = (voice(1200, -22.0, seed), voice(900, -22.0, seed + 9));
            let heard = in_room(&mixed(
                vec![0.0; samples_in(3500)],
                &[(500, &said), (2050, &resumed[samples_in(60)..samples_in(90)])],
            ));
            let heard = track(&mixed(noise(3500, -70.0, seed), &[(0, &heard[..samples_in(3500)])]));
            let end = |limit| voice_end(&heard, Millis(1850.0), Millis(limit), Millis(500.0), &[]).unwrap();
            assert_near(end(2500.0), 2080, 30);
            assert_near(end(1950.0), 1700, 50);
        }
    }

    #[test]
    fn a_moment_of_echo_a_little_over_its_residue_is_not_the_voice() {
        let (said, leaked) = (voice(1200, -22.0, 1), voice(900, -40.0, 10));
        let leak = mixed(vec![0.0; samples_in(3500)], &[(2050, &leaked[samples_in(60)..samples_in(120)])]);
        let heard = in_room(&mixed(vec![0.0; samples_in(3500)], &[(500, &said)]));
        let heard = track(&mixed(noise(3500, -70.0, 1), &[(0, &heard[..samples_in(3500)]), (0, &leak)]));
        let mut meter = BandMeter::new();
        let frames = leak.windows(BandMeter::WINDOW).step_by(40).map(|window| meter.measure(window));
        let peak = frames.fold([0.0; BANDS], |peak: Bands, frame| std::array::from_fn(|it| peak[it].max(frame[it])));
        let end = |share: f32| {
            let residue = vec![peak.map(|power| power * share); 350];
            voice_end(&heard, Millis(1850.0), Millis(2500.0), Millis(500.0), &residue).unwrap()
        };
        assert_near(end(0.3), 1700, 50);
        assert_near(end(0.0), 2110, 30);
    }
}
