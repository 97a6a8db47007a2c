//! Watches what the bot plays, for its own record of when it started and stopped.

use std::collections::VecDeque;

use audio::{Millis, Rate};

use super::journal::Moment;

/// A reply starts with its first sample of this size. It ends with its last 5 ms of this level, which is 28 dB under the
/// loudest of the bot's voice: single samples go on reaching it long after an "s" has faded.
const AUDIBLE: f32 = 0.015;
const WINDOW: usize = 80;
/// Longer than any pause within a reply.
const LONGEST_PAUSE: Millis = Millis(700.0);

#[derive(Default)]
pub(crate) struct Monitor {
    expected_chime: Option<Millis>,
    chime_end: Millis,
    last_speech: Option<Millis>,
    latest: VecDeque<f32>,
}

impl Monitor {
    /// The next sound is a chime of this length, not speech.
    pub(crate) fn expect_chime(&mut self, length: Millis) {
        self.expected_chime = Some(length);
    }

    pub(crate) fn push(&mut self, samples: &[f32], at: Millis) -> Vec<(Moment, Millis)> {
        let mut moments = Vec::new();
        for (index, sample) in samples.iter().enumerate() {
            self.latest.push_front(sample * sample);
            self.latest.truncate(WINDOW);
            let time = at + Rate::ANALYSIS.time_of(index);
            let is_held =
                self.last_speech.is_none() || self.latest.iter().sum::<f32>() >= WINDOW as f32 * AUDIBLE.powi(2);
            if sample.abs() < AUDIBLE || !is_held || time < self.chime_end {
                let stopped = self.last_speech.take_if(|last| time - *last > LONGEST_PAUSE);
                moments.extend(stopped.map(|last| (Moment::BotStopped, last)));
            } else if let Some(length) = self.expected_chime.take() {
                self.chime_end = time + length;
                moments.push((Moment::Chimed, time));
            } else if self.last_speech.replace(time).is_none() {
                moments.push((Moment::BotStarted, time));
            }
        }
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_with_a_pause_is_one_stretch_and_the_chime_is_no_part_of_it() {
        let stretches = [(0.0, 100), (0.2, 200), (0.0, 50), (0.2, 300), (0.0, 400), (0.2, 100), (0.0, 800)];
        let samples: Vec<f32> = stretches.into_iter().flat_map(|(level, length)| vec![level; length * 16]).collect();
        let mut monitor = Monitor::default();
        monitor.expect_chime(Millis(200.0));
        let moments: Vec<_> =
            monitor.push(&samples, Millis(1000.0)).into_iter().map(|(moment, at)| (moment, at.0.round())).collect();
        assert_eq!(moments, [(Moment::Chimed, 1100.0), (Moment::BotStarted, 1350.0), (Moment::BotStopped, 2150.0)]);
    }
}
