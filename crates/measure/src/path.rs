//! Finds something that the rig played in what it recorded, and so measures the path between the two.

use audio::speech_level::band_power;
use audio::{Decibels, Millis, Rate, Span, Track, mean_power, quantile};
use base::Result;
use format::evidence::PathProbe;

use super::echo::delay::Correlator;

/// Drivers' timestamps can put a recording a little ahead; Bluetooth can put it a long way behind.
const DELAYS: Span = Span { start: Millis(-300.0), end: Millis(1500.0) };
/// In standard deviations of chance. Unrelated speech reaches about six.
const CONVINCING: f32 = 9.0;
const NEARBY: Millis = Millis(150.0);
/// A reflection can outweigh the direct sound, but comes soon after it.
const REFLECTION_LAG: Millis = Millis(20.0);

/// `None` if what `played` holds within `span`, a few seconds at most, is not in `recorded`.
pub fn probe(played: &Track, span: Span, recorded: &Track) -> Result<Option<PathProbe>> {
    let rate = Rate::ANALYSIS;
    let part = played.clip(span)?.samples;
    let first = span.start + DELAYS.start;
    let mut whole = vec![0.0; rate.samples_in(-first)];
    whole.extend(recorded.clip(Span::new(first.max(Millis::ZERO), span.end + DELAYS.end))?.samples);
    if mean_power(&part) == 0.0 || mean_power(&whole) == 0.0 {
        return Ok(None);
    }
    let correlation = Correlator::new(whole.len().next_power_of_two()).correlate(&part, &whole);
    let strength = |lag: usize| correlation[lag].abs();
    // Where most of the recording is silent, chance is greater at the lags that lay sound on sound.
    let convincing_at = |peak: usize| {
        let nearby =
            peak.saturating_sub(rate.samples_in(NEARBY))..(peak + rate.samples_in(NEARBY)).min(correlation.len());
        CONVINCING * quantile(nearby.map(strength), 0.5).map_or(1.0, |median| (median / 0.6745).max(1.0))
    };
    let strongest = |lags: std::ops::Range<usize>| lags.max_by(|&a, &b| strength(a).total_cmp(&strength(b)));
    let Some(peak) = strongest(0..correlation.len()).filter(|&peak| strength(peak) >= convincing_at(peak)) else {
        return Ok(None);
    };
    let least = convincing_at(peak).max(strength(peak) / 2.0);
    let mut earlier = peak.saturating_sub(rate.samples_in(REFLECTION_LAG))..peak;
    let first = earlier.find(|&lag| strength(lag) >= least).unwrap_or(peak);
    let direct = strongest(first..(first + rate.samples_in(Millis(0.5))).min(correlation.len())).unwrap_or(peak);
    let gain = gain(&part, &whole[direct..]);
    Ok(Some(PathProbe { delay: DELAYS.start + rate.time_of(direct), gain }))
}

/// The median over the loud frames, which neither noise nor a few words from the other side move.
fn gain(played: &[f32], recorded: &[f32]) -> Decibels {
    const FRAME: usize = 1600;
    const BAND_HZ: std::ops::Range<f32> = 300.0..3400.0;
    let power = |frame| band_power(frame, Rate::ANALYSIS, &BAND_HZ);
    let powers: Vec<(f32, f32)> = played.chunks(FRAME).map(power).zip(recorded.chunks(FRAME).map(power)).collect();
    let loud = powers.iter().fold(0.0, |most, (played, _)| played.max(most)) / 5.0;
    let ratios = powers.iter().filter(|(played, _)| *played > loud).map(|(played, recorded)| recorded / played);
    quantile(ratios, 0.5).map_or(Decibels::SILENCE, Decibels::of_power)
}

#[cfg(test)]
mod tests {
    use audio::Clip;

    use super::*;

    fn track(clip: &Clip, start: f64) -> Track {
        Track::from_clip(clip).unwrap().delayed(Millis(start))
    }

    fn hiss(seed: u64) -> Clip {
        let mut random = fastrand::Rng::with_seed(seed);
        Clip::new(Rate::ANALYSIS, (0..16_000).map(|_| random.f32() - 0.5).collect())
    }

    const SPAN: Span = Span { start: Millis(250.0), end: Millis(1250.0) };

    #[test]
    fn the_direct_sound_is_found_before_a_louder_reflection() {
        let played = hiss(1);
        for delay in [-120.0, 0.0, 37.5, 1200.0] {
            let mut recorded = played.clone();
            for n in 0..recorded.samples.len() {
                recorded.samples[n] =
                    -0.1 * played.samples[n] + 0.13 * n.checked_sub(160).map_or(0.0, |n| played.samples[n]);
            }
            let found = probe(&track(&played, 250.0), SPAN, &track(&recorded, 250.0 + delay)).unwrap().unwrap();
            assert_eq!(found.delay, Millis(delay));
            assert!((found.gain.0 + 15.7).abs() < 0.3, "{found:?}");
        }
    }

    #[test]
    fn other_sound_or_silence_is_no_path() {
        let others = (1..20).map(|n| hiss(fastrand::Rng::with_seed(n).u64(..)));
        for recorded in others.chain([Clip::silence(Rate::ANALYSIS, Millis(3000.0))]) {
            assert_eq!(probe(&track(&hiss(1), 250.0), SPAN, &track(&recorded, 300.0)).unwrap(), None);
        }
    }
}
