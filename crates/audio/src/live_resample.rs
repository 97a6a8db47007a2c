//! Sample-rate conversion for audio that is timed by its arrival. [`super::Resampler`] holds back whole blocks, by
//! an amount that varies; this gives out as much as it takes in, always [`LiveResampler::DELAY`] late.

use std::f64::consts::PI;

use crate::resample::greatest_common_divisor;
use crate::simd::dot;
use crate::{Millis, Rate};

/// An output sample's place between two input samples is rounded to one of at most this many, which is exact for the
/// usual rates.
const MOST_PHASES: usize = 480;

/// A stream that falls this far behind a listener has stopped.
const PAUSE: Millis = Millis(100.0);

pub struct LiveResampler {
    from: Rate,
    to: Rate,
    /// For each phase, the weights of the latest input samples, oldest first.
    filters: Vec<Vec<f32>>,
    history: Vec<f32>,
    /// When the next output sample is due, after the next input sample, in units of `1 / (from * to)` seconds.
    due: usize,
    /// How far the stream is ahead of a listener.
    lead: Millis,
}

impl LiveResampler {
    pub const DELAY: Millis = Millis(2.0);

    pub fn new(to: Rate) -> Self {
        let history = vec![0.0; to.samples_in(Self::DELAY)];
        Self { from: to, to, filters: vec![vec![1.0]], history, due: 0, lead: Millis::ZERO }
    }

    /// `from` is above zero, and may change between calls.
    pub fn push(&mut self, from: Rate, samples: &[f32]) -> Vec<f32> {
        if from != self.from {
            *self = if from == self.to { Self::new(from) } else { Self::between(from, self.to) };
        }
        let (step, period) = (from.0 as usize, self.to.0 as usize);
        self.history.extend(samples);
        let mut output = Vec::with_capacity((samples.len() * period).div_ceil(step));
        while self.due < samples.len() * period {
            let weights = &self.filters[self.due % period * self.filters.len() / period];
            output.push(dot(&self.history[self.due / period..], weights));
            self.due += step;
        }
        self.due -= samples.len() * period;
        self.history.drain(..samples.len());
        self.lead = self.lead.max(Millis::ZERO) + from.time_of(samples.len());
        output
    }

    /// A listener has heard this much more. Once the stream has stopped, what is held back is forgotten.
    pub fn elapse(&mut self, time: Millis) {
        self.lead = self.lead - time;
        if self.lead < -PAUSE {
            self.forget();
        }
    }

    /// Drops what is held back, which would otherwise be a click before the next sound.
    pub fn forget(&mut self) {
        self.history.fill(0.0);
        self.lead = Millis::ZERO;
    }

    /// A sinc under a Hann window.
    fn between(from: Rate, to: Rate) -> Self {
        let reach = from.samples_in(Self::DELAY).max(1);
        let phases = MOST_PHASES.min(to.0 as usize / greatest_common_divisor(from.0 as usize, to.0 as usize));
        let band = 0.95 * f64::from(to.0.min(from.0)) / f64::from(from.0);
        let weight = |distance: f64| {
            let sinc = if distance == 0.0 { band } else { (PI * band * distance).sin() / (PI * distance) };
            (sinc * (PI / 2.0 * (distance / reach as f64).clamp(-1.0, 1.0)).cos().powi(2)) as f32
        };
        let filter = |phase: usize| {
            (0..=2 * reach).map(|tap| weight(tap as f64 - reach as f64 - phase as f64 / phases as f64)).collect()
        };
        Self { from, to, filters: (0..phases).map(filter).collect(), history: vec![0.0; 2 * reach], ..Self::new(to) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_of_one_sound_joins_the_next_only_if_there_was_no_pause() {
        for (elapsed, joins) in [(1050.0, true), (1150.0, false)] {
            let mut resampler = LiveResampler::new(Rate(8000));
            resampler.push(Rate(8000), &[0.5; 8000]);
            resampler.elapse(Millis(elapsed));
            assert_eq!(resampler.push(Rate(8000), &[0.0; 100])[0] != 0.0, joins);
        }
    }

    #[test]
    fn a_tone_comes_out_whole_and_just_as_late_as_stated_however_it_is_fed() {
        let tone = |seconds: f64| (std::f64::consts::TAU * 440.0 * seconds).sin() as f32;
        let mut random = fastrand::Rng::with_seed(3);
        for (from, to) in [
            (8000, 16000),
            (16000, 24000),
            (22050, 24000),
            (16000, 22050),
            (8010, 16000),
            (24000, 24000),
            (48000, 8000),
        ] {
            let input: Vec<f32> = (0..from / 10).map(|n| tone(f64::from(n) / f64::from(from))).collect();
            let mut resampler = LiveResampler::new(Rate(to));
            let output: Vec<f32> =
                input.chunks(random.usize(1..500)).flat_map(|piece| resampler.push(Rate(from), piece)).collect();
            assert_eq!(output.len(), to as usize / 10);
            for (n, sample) in output.iter().enumerate().skip(to as usize / 100) {
                let expected = tone((Rate(to).time_of(n) - LiveResampler::DELAY).seconds());
                assert!((sample - expected).abs() < 0.02, "{from} to {to} Hz, sample {n}: {sample} for {expected}");
            }
        }
    }
}
