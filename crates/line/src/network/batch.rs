//! Joins a line's frames of audio into fewer events, and keeps every other event in its place among them.

use crate::LineEvent;

#[derive(Default)]
pub(super) struct Batch {
    sent: Vec<f32>,
    received: Vec<f32>,
}

impl Batch {
    /// Gives the events that are due. Audio is held back until `least_sent` samples have gone out.
    pub(super) fn pass(&mut self, events: Vec<LineEvent>, least_sent: usize) -> Vec<LineEvent> {
        let mut due = Vec::new();
        for event in events {
            match event {
                LineEvent::Sent(samples) => self.sent.extend_from_slice(&samples),
                LineEvent::Received(samples) => self.received.extend_from_slice(&samples),
                other => {
                    self.flush(&mut due);
                    due.push(other);
                }
            }
        }
        if self.sent.len() >= least_sent {
            self.flush(&mut due);
        }
        due
    }

    fn flush(&mut self, due: &mut Vec<LineEvent>) {
        // The buffers keep their room for the next batch.
        due.extend((!self.sent.is_empty()).then(|| LineEvent::Sent(self.sent.split_off(0))));
        due.extend((!self.received.is_empty()).then(|| LineEvent::Received(self.received.split_off(0))));
    }
}

#[cfg(test)]
mod tests {
    use audio::Span;

    use super::*;

    #[test]
    fn no_sample_is_lost_and_other_events_follow_the_audio_before_them() {
        let mut random = fastrand::Rng::with_seed(11);
        for least_sent in [0, 7, 1000] {
            let event = |number: usize| match random.u8(..9) {
                0 => LineEvent::Played(Span::default()),
                1..5 => LineEvent::Sent(vec![number as f32; 3]),
                _ => LineEvent::Received(vec![number as f32; 2]),
            };
            // Both tracks, and how long they were at each other event.
            let account = |events: &[LineEvent]| {
                let (mut sent, mut received, mut lengths) = (Vec::<f32>::new(), Vec::<f32>::new(), Vec::new());
                for event in events {
                    match event {
                        LineEvent::Sent(samples) => sent.extend(samples),
                        LineEvent::Received(samples) => received.extend(samples),
                        _ => lengths.push((sent.len(), received.len())),
                    }
                }
                (sent, received, lengths)
            };
            let (events, mut batch): (Vec<_>, _) = ((0..300).map(event).collect(), Batch::default());
            let (expected, count) = (account(&events), events.len());
            let mut passed: Vec<_> = events.into_iter().flat_map(|event| batch.pass(vec![event], least_sent)).collect();
            passed.extend(batch.pass(Vec::new(), 0));
            assert_eq!(account(&passed), expected);
            assert_eq!(passed.len() < count, least_sent > 0);
        }
    }
}
