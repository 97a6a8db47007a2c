//! Changes how something is said and keeps what is said, by pitch-synchronous overlap-add.
//!
//! The voice is cut into grains of one period each, which are laid down again at the wanted spacing. The formants
//! stay where they were, so it is still the same speaker.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use smart_default::SmartDefault;

use super::pitch::{Contour, FRAME_STEP};
use super::{Hertz, Semitones, pitch, quantile};
use crate::{Clip, Decibels, Millis, Rate, mean_power};

/// The default changes nothing.
#[derive(Debug, Clone, Copy, PartialEq, SmartDefault)]
pub struct Shape {
    /// Scales the pitch's movement around its median, in semitones: 0 is a monotone.
    #[default(1.0)]
    pub pitch_range: f32,
    pub pitch_shift_st: f32,
    /// Scales the level's movement around its median, in decibels.
    #[default(1.0)]
    pub energy_range: f32,
    /// 2 is twice as fast. Taken as at least 0.25.
    #[default(1.0)]
    pub pace: f32,
}

const SLOWEST_PACE: f32 = 0.25;
const POSSIBLE_PITCHES: Range<f32> = 50.0..800.0;
/// Unvoiced grains are half to one and a half times this far apart; an even spacing would buzz.
const UNVOICED_STEP: Millis = Millis(6.0);
/// Sound this many decibels below the median voiced level is background, whose level is left alone.
const BACKGROUND_DECIBELS: f32 = 30.0;
const HIGHEST_PEAK: f32 = 0.99;

/// The result has the clip's rate and mean power, or less power if it would otherwise clip.
pub fn reshape(clip: &Clip, shape: &Shape) -> Clip {
    if *shape == Shape::default() {
        return clip.clone();
    }
    let pace = f64::from(shape.pace.max(SLOWEST_PACE));
    let contour = pitch::contour(clip);
    let mut samples = overlap_add(clip, &grains(clip, &contour, shape, pace), pace);
    follow_levels(&mut samples, clip.rate, &wanted_levels(clip, &contour, shape.energy_range), pace);
    let peak = samples.iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
    if peak > 0.0 {
        let gain = (mean_power(&clip.samples) / mean_power(&samples)).sqrt().min(HIGHEST_PEAK / peak);
        samples.iter_mut().for_each(|sample| *sample *= gain);
    }
    Clip::new(clip.rate, samples)
}

/// Positions and lengths are in samples.
struct Grain {
    from: usize,
    to: usize,
    /// How far it may reach each way without taking in the next pulse.
    reach: usize,
}

fn grains(clip: &Clip, contour: &Contour, shape: &Shape, pace: f64) -> Vec<Grain> {
    let sample_rate = f64::from(clip.rate.0);
    let usual = quantile(contour.iter().flatten().map(|pitch| pitch.0), 0.5).map(Hertz);
    let pulses = pulses(clip, contour);
    let unvoiced_step = UNVOICED_STEP.seconds() * sample_rate;
    let mut random = fastrand::Rng::with_seed(0);
    let (mut grains, mut position) = (Vec::new(), 0f64);
    loop {
        let source = (position * pace).round() as usize;
        let to = position.round() as usize;
        let voiced = pitch_at(contour, clip.rate, source).zip(usual).and_then(|(pitch, usual)| {
            let period = sample_rate / f64::from(pitch.0);
            let next = pulses.partition_point(|&pulse| pulse < source);
            let nearest = pulses[next.saturating_sub(1)..].iter().take(2).min_by_key(|pulse| pulse.abs_diff(source))?;
            let wanted = usual.raised(Semitones(pitch.above(usual).0 * shape.pitch_range + shape.pitch_shift_st));
            let step = sample_rate / f64::from(wanted.0.clamp(POSSIBLE_PITCHES.start, POSSIBLE_PITCHES.end));
            Some((Grain { from: *nearest, to, reach: period.round() as usize }, step))
        });
        let (grain, step) = voiced
            .unwrap_or_else(|| (Grain { from: source, to, reach: usize::MAX }, unvoiced_step * (0.5 + random.f64())));
        grains.push(grain);
        if source >= clip.samples.len() {
            return grains;
        }
        position += step.max(1.0);
    }
}

/// Interpolated between frames.
fn pitch_at(contour: &Contour, rate: Rate, sample: usize) -> Option<Hertz> {
    let frame = rate.time_of(sample).0 / FRAME_STEP.0;
    let at = |frame: f64| contour.get(frame as usize).copied().flatten();
    let nearest = at(frame.round())?;
    let (before, after) = (at(frame.floor()).unwrap_or(nearest), at(frame.ceil()).unwrap_or(nearest));
    Some(before.raised(Semitones(after.above(before).0 * frame.fract() as f32)))
}

/// The same point in every period, found outwards from the highest peak of each voiced stretch.
fn pulses(clip: &Clip, contour: &Contour) -> Vec<usize> {
    let samples = &clip.samples;
    let edge = |frame: usize| clip.rate.samples_in(FRAME_STEP * (frame as f64 - 0.5)).min(samples.len());
    let (mut pulses, mut frame) = (Vec::new(), 0);
    for run in contour.chunk_by(|a, b| a.is_some() == b.is_some()) {
        let stretch = edge(frame)..edge(frame + run.len());
        frame += run.len();
        let highest = stretch.clone().max_by(|&a, &b| samples[a].abs().total_cmp(&samples[b].abs()));
        let Some(highest) = highest.filter(|_| run[0].is_some()) else { continue };
        for direction in [-1, 1] {
            let next = |&pulse: &usize| {
                let period = clip.rate.0 as f32 / pitch_at(contour, clip.rate, pulse)?.0;
                next_pulse(samples, pulse, period.round() as usize, direction).filter(|next| stretch.contains(next))
            };
            pulses.extend(std::iter::successors(Some(highest), next));
        }
    }
    pulses.sort_unstable();
    pulses.dedup();
    pulses
}

/// Where, about a period away, the waveform is most like that around `pulse`.
fn next_pulse(samples: &[f32], pulse: usize, period: usize, direction: isize) -> Option<usize> {
    let around = |centre: usize| samples.get(centre.checked_sub(period / 2)?..centre + period / 2);
    let model = around(pulse)?;
    let correlations = ((period - period / 6).max(1)..=period + period / 6).filter_map(|distance| {
        let centre = pulse.checked_add_signed(direction * distance as isize)?;
        let other = around(centre)?;
        let product: f32 = model.iter().zip(other).map(|(a, b)| a * b).sum();
        Some((centre, product / mean_power(other).sqrt().max(1e-9)))
    });
    correlations.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(centre, _)| centre)
}

/// Each grain fades out as the next fades in.
fn overlap_add(clip: &Clip, grains: &[Grain], pace: f64) -> Vec<f32> {
    let mut output = vec![0.0; (clip.samples.len() as f64 / pace).round() as usize];
    let mut add = |grain: &Grain, offset: isize, reach: usize| {
        let sample = grain.from.checked_add_signed(offset).and_then(|index| clip.samples.get(index));
        let target = grain.to.checked_add_signed(offset).and_then(|index| output.get_mut(index));
        if let (Some(sample), Some(target)) = (sample, target) {
            *target += sample * (FRAC_PI_2 * offset as f32 / reach as f32).cos().powi(2);
        }
    };
    for [earlier, later] in grains.array_windows() {
        let gap = later.to - earlier.to;
        let (fall, rise) = (gap.min(earlier.reach), gap.min(later.reach));
        (0..fall).for_each(|offset| add(earlier, offset as isize, fall));
        (1..rise).for_each(|offset| add(later, -(offset as isize), rise));
    }
    output
}

/// The level over 40 ms around each frame.
fn levels(samples: &[f32], rate: Rate) -> Vec<f32> {
    let index = |frame: f64| rate.samples_in(FRAME_STEP * frame).min(samples.len());
    let frames = (rate.time_of(samples.len()).0 / FRAME_STEP.0) as usize + 2;
    let level = |frame: f64| Decibels::of_power(mean_power(&samples[index(frame - 2.0)..index(frame + 2.0)])).0;
    (0..frames).map(|frame| level(frame as f64)).collect()
}

fn wanted_levels(clip: &Clip, contour: &Contour, energy_range: f32) -> Vec<f32> {
    let levels = levels(&clip.samples, clip.rate);
    let voiced = levels.iter().zip(contour).filter_map(|(level, pitch)| pitch.map(|_| *level));
    let Some(usual) = quantile(voiced, 0.5) else { return levels };
    let wanted = |level: f32| {
        // Quiet sounds move less and less towards the background, so that pauses do not fill with hiss.
        let movable = (level - usual).max((usual - level - BACKGROUND_DECIBELS).min(0.0));
        level + (energy_range - 1.0) * movable
    };
    levels.into_iter().map(wanted).collect()
}

/// Also undoes the changes of level that come from spacing the grains differently.
fn follow_levels(samples: &mut [f32], rate: Rate, wanted: &[f32], pace: f64) {
    const GREATEST_CHANGE: f32 = 15.0;
    let changes: Vec<f32> = (levels(samples, rate).into_iter().enumerate())
        .map(|(frame, level)| {
            let source = ((frame as f64 * pace).round() as usize).min(wanted.len() - 1);
            (wanted[source] - level).clamp(-GREATEST_CHANGE, GREATEST_CHANGE)
        })
        .collect();
    let gain = |frame: usize| {
        let nearby = &changes[frame.saturating_sub(1)..(frame + 2).min(changes.len())];
        Decibels(nearby.iter().sum::<f32>() / nearby.len() as f32).amplitude()
    };
    let gains: Vec<f32> = (0..changes.len()).map(gain).collect();
    for (index, sample) in samples.iter_mut().enumerate() {
        let frame = rate.time_of(index).0 / FRAME_STEP.0;
        let (before, after) = (gains[frame as usize], gains[frame as usize + 1]);
        *sample *= before + (after - before) * frame.fract() as f32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pitch::test_voice::*;

    #[test]
    fn the_melody_is_scaled_shifted_and_paced_as_asked() {
        for (centre, rate) in [(110.0, 16_000), (220.0, 24_000)] {
            let voice = vowel(2.0, melody(centre, 4.0), syllables(4.0)).resampled(Rate(rate));
            for (pitch_range, pitch_shift_st, pace) in
                [(0.0, 0.0, 1.0), (0.5, -3.0, 0.7), (1.0, 0.0, 1.6), (1.4, 5.0, 1.15)]
            {
                let shape = Shape { pitch_range, pitch_shift_st, pace, ..Shape::default() };
                let reshaped = reshape(&voice, &shape);
                assert!((reshaped.duration().0 - 2000.0 / f64::from(pace)).abs() < 1.0);
                let wanted = melody(Hertz(centre).raised(Semitones(pitch_shift_st)).0, 4.0 * pitch_range);
                let found = pitch::contour(&reshaped);
                let right = found.iter().enumerate().filter(|(frame, pitch)| {
                    pitch.is_some_and(|pitch| pitch.above(Hertz(wanted(*frame as f32 / 100.0 * pace))).0.abs() < 0.7)
                });
                let right = right.count();
                assert!(right * 100 > found.len() * 90, "{centre} Hz, {shape:?}: {right} of {}", found.len());
            }
        }
    }

    #[test]
    fn the_energy_range_is_scaled_and_the_power_kept() {
        let voice = vowel(2.0, |_| 150.0, syllables(2.0));
        let range = |clip: &Clip| {
            let mut levels = levels(&clip.samples, clip.rate);
            levels.sort_by(f32::total_cmp);
            levels[180] - levels[20]
        };
        let even = reshape(&voice, &Shape { energy_range: 0.5, ..Shape::default() });
        assert!((range(&even) / range(&voice) - 0.5).abs() < 0.08, "{} dB of {}", range(&even), range(&voice));
        assert!((mean_power(&even.samples) / mean_power(&voice.samples) - 1.0).abs() < 0.01);
    }

    #[test]
    fn unvoiced_sound_passes_a_change_of_pitch_untouched() {
        let noise = in_noise(&Clip::new(Rate::ANALYSIS, vec![0.1; 8000]), 0.0);
        let reshaped = reshape(&noise, &Shape { pitch_shift_st: 4.0, ..Shape::default() });
        assert!(noise.samples.iter().zip(&reshaped.samples).all(|(before, after)| (before - after).abs() < 1e-3));
    }

    #[test]
    fn any_clip_and_shape_give_finite_samples_within_full_scale() {
        let mut random = fastrand::Rng::with_seed(8);
        let voice = scaled(&vowel(0.25, melody(160.0, 3.0), |_| 1.0), 2.0);
        for round in 0..60 {
            let length = if round < 3 { round } else { random.usize(..voice.samples.len()) };
            let rate = Rate([1000, 8000, 16_000, 44_100][round % 4]);
            let clip = Clip::new(Rate::ANALYSIS, voice.samples[..length].to_vec()).resampled(rate);
            let mut factor = || 4.0 * random.f32();
            let (pitch_range, pitch_shift_st) = (factor(), 12.0 * factor() - 24.0);
            let shape = Shape { pitch_range, pitch_shift_st, energy_range: factor(), pace: factor() };
            assert!(reshape(&clip, &shape).samples.iter().all(|sample| sample.abs() <= 1.0), "{shape:?}");
        }
    }
}
