//! The caller's side of a network call: cuts what is queued into frames, with silence where there is nothing.

use std::collections::VecDeque;

use audio::{Clip, Millis, Span, dtmf};

use crate::LineEvent;
use crate::playlist::Playlist;
use crate::protocol::dialect::{Framing, Outgoing};

pub(crate) struct Outbox {
    framing: Framing,
    /// Each sample as it is recorded, and as it is sent. A key that travels as a message is recorded as its tone.
    waiting: VecDeque<(f32, f32)>,
    /// Messages, each with the sample at which it happens.
    signals: VecDeque<(usize, Outgoing)>,
    playlist: Playlist,
}

impl Outbox {
    pub(crate) fn new(framing: Framing) -> Self {
        let playlist = Playlist::new(framing.caller_rate);
        Self { framing, waiting: VecDeque::new(), signals: VecDeque::new(), playlist }
    }

    /// When the next frame will have been spoken.
    pub(crate) fn next_frame_end(&self) -> Millis {
        self.framing.caller_rate.time_of(self.playlist.position() + self.frame_length())
    }

    pub(crate) fn play(&mut self, samples: Vec<f32>) {
        // A button held through the clip's trailing silence would add that to the latency.
        let clip = Clip::new(self.framing.caller_rate, samples);
        self.signal_around(0, clip.rate.samples_in(clip.sounding().end), Outgoing::ClipBegins, Outgoing::ClipEnded);
        self.queue(clip.samples, 1.0);
    }

    pub(crate) fn press(&mut self, keys: &str) {
        let tones = dtmf::tones(keys).resampled(self.framing.caller_rate).samples;
        if !self.framing.signals_keys {
            return self.play(tones);
        }
        let held = self.framing.caller_rate.samples_in(dtmf::KEY_TIME);
        for (index, key) in keys.chars().enumerate().filter(|(_, key)| dtmf::KEYS.contains(*key)) {
            self.signal_around(2 * index * held, held, Outgoing::KeyDown(key), Outgoing::KeyUp(key));
        }
        self.queue(tones, 0.0);
    }

    /// Gives the span of the clip that was cut short. A key that is down comes up.
    pub(crate) fn cancel(&mut self) -> Option<Span> {
        self.waiting.clear();
        let ending = self.signals.pop_front_if(|(_, signal)| is_ending(signal));
        self.signals = ending.map(|(_, signal)| (0, signal)).into_iter().collect();
        self.playlist.cancel()
    }

    /// The next frame's messages: what begins within it, its audio, and what ends with it.
    pub(crate) fn next_frame(&mut self, events: &mut Vec<LineEvent>) -> Vec<Outgoing> {
        let length = self.frame_length();
        let (mut recorded, mut sent) = (vec![0.0; length], vec![0.0; length]);
        for (at, sample) in self.waiting.drain(..length.min(self.waiting.len())).enumerate() {
            (recorded[at], sent[at]) = sample;
        }
        events.push(LineEvent::Sent(recorded));
        events.extend(self.playlist.advance_by(length).into_iter().map(LineEvent::Played));
        let end = self.playlist.position();
        let within = self.signals.iter().take_while(|(sample, _)| *sample < end).count();
        let mut messages: Vec<Outgoing> = self.signals.drain(..within).map(|(_, signal)| signal).collect();
        messages.push(Outgoing::Audio(sent));
        let ending = self.signals.pop_front_if(|(sample, signal)| *sample == end && is_ending(signal));
        messages.extend(ending.map(|(_, signal)| signal));
        messages
    }

    /// `offset` counts from the end of the queue. The second signal follows the last frame of the stretch.
    fn signal_around(&mut self, offset: usize, length: usize, before: Outgoing, after: Outgoing) {
        let start = self.playlist.position() + self.waiting.len() + offset;
        self.signals.extend([(start, before), ((start + length).next_multiple_of(self.frame_length()), after)]);
    }

    fn queue(&mut self, mut samples: Vec<f32>, gain_on_wire: f32) {
        samples.resize(samples.len().max(1), 0.0);
        self.playlist.add(samples.len());
        self.waiting.extend(samples.into_iter().map(|sample| (sample, sample * gain_on_wire)));
    }

    fn frame_length(&self) -> usize {
        self.framing.caller_rate.samples_in(self.framing.frame)
    }
}

fn is_ending(signal: &Outgoing) -> bool {
    matches!(signal, Outgoing::KeyUp(_) | Outgoing::ClipEnded)
}

#[cfg(test)]
mod tests {
    use audio::Rate;

    use super::*;

    fn outbox(signals_keys: bool) -> Outbox {
        Outbox::new(Framing { signals_keys, ..Framing::new(Rate(8000), Rate(8000), Millis(20.0)) })
    }

    /// The signals with their times, whether any sound was sent, and the events.
    fn drain(outbox: &mut Outbox, frames: usize) -> (Vec<(f64, Outgoing)>, bool, Vec<LineEvent>) {
        let (mut signals, mut sounded, mut events) = (Vec::new(), false, Vec::new());
        for _ in 0..frames {
            let time = outbox.next_frame_end().0;
            for message in outbox.next_frame(&mut events) {
                match message {
                    Outgoing::Audio(samples) => sounded |= samples.iter().any(|sample| *sample != 0.0),
                    signal => signals.push((time, signal)),
                }
            }
        }
        (signals, sounded, events)
    }

    #[test]
    fn a_key_is_a_message_or_a_tone_and_never_both() {
        let played = LineEvent::Played(Span::new(Millis::ZERO, Millis(720.0)));
        let (mut signalling, mut in_band) = (outbox(true), outbox(false));
        signalling.press("1,#");
        let (signals, sounded, events) = drain(&mut signalling, 40);
        let (down, up) = (Outgoing::KeyDown, Outgoing::KeyUp);
        assert_eq!(signals, [(20.0, down('1')), (120.0, up('1')), (500.0, down('#')), (600.0, up('#'))]);
        assert!(!sounded && events.contains(&played));

        in_band.press("1,#");
        let (signals, sounded, same_events) = drain(&mut in_band, 40);
        assert_eq!(signals, [(20.0, Outgoing::ClipBegins), (620.0, Outgoing::ClipEnded)]);
        assert!(sounded && same_events == events);
    }

    #[test]
    fn cancelling_lets_go_of_the_key_and_drops_the_rest() {
        let mut outbox = outbox(true);
        outbox.press("12");
        drain(&mut outbox, 2);
        outbox.cancel();
        assert_eq!(drain(&mut outbox, 40).0, [(60.0, Outgoing::KeyUp('1'))]);
    }

    #[test]
    fn a_button_is_let_go_right_after_the_clips_last_frame() {
        let mut outbox = outbox(false);
        outbox.play(vec![0.5; 160]);
        let expected = [Outgoing::ClipBegins, Outgoing::Audio(vec![0.5; 160]), Outgoing::ClipEnded];
        assert_eq!(outbox.next_frame(&mut Vec::new()), expected);
    }
}
