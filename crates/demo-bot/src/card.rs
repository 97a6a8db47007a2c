//! The bot on a sound card. It uses the rig's sound-card line, whose caller side here carries the bot's voice.

use std::sync::Arc;

use audio::{Millis, Rate, Resampler};
use base::{Error, Result};
use format::recording::{Anchor, Clock, Entry, Event, Side};
use line::card::Card;
use line::{Leg, LineEvent};

use super::session::{Opening, Session};
use super::{Bot, journal};

/// Anchors come late while the machine is busy, so keep enough of them to include punctual ones.
const ANCHORS_KEPT: Millis = Millis(3000.0);

/// One direction of the card, at the session's rate and on the bot's clock.
struct Stream {
    rate: Rate,
    resampler: Resampler,
    samples_given: usize,
    /// When the first sample sounded, by the latest of `anchors`.
    start: Millis,
    anchors: Vec<Anchor>,
}

impl Stream {
    fn new(rate: Rate) -> Self {
        let resampler = Resampler::new(rate, Rate::ANALYSIS);
        Self { rate, resampler, samples_given: 0, start: journal::now(), anchors: Vec::new() }
    }

    fn anchor(&mut self, anchor: Anchor) {
        self.anchors.retain(|kept| anchor.clock - kept.clock < ANCHORS_KEPT);
        self.anchors.push(anchor);
        self.start = Clock::start_by(&self.anchors, self.rate);
    }

    fn push(&mut self, samples: &[f32]) -> (Vec<f32>, Millis) {
        let at = self.start + Rate::ANALYSIS.time_of(self.samples_given);
        let samples = self.resampler.push(samples);
        self.samples_given += samples.len();
        (samples, at)
    }
}

/// Until the device fails.
pub fn serve(mut card: Card, bot: &Arc<Bot>) -> Result<()> {
    let mut session = Session::start(bot, Opening::Standing);
    let origin = journal::time_of(card.origin());
    let (mut output, mut input) = (Stream::new(card.info().caller_rate), Stream::new(card.info().bot_rate));
    let mut last_fault = String::from("the sound device has stopped");
    while let Some(event) = card.next_event() {
        match event {
            LineEvent::Sent(samples) => {
                let (samples, at) = output.push(&samples);
                session.played(&samples, at)?;
            }
            LineEvent::Received(samples) => {
                let (samples, at) = input.push(&samples);
                session.heard(&samples, at)?;
            }
            LineEvent::Note(Entry { event: Event::Anchor { side, anchor }, .. }) => {
                let stream = if side == Side::Caller { &mut output } else { &mut input };
                stream.anchor(Anchor { clock: origin + anchor.clock, ..anchor });
            }
            LineEvent::Note(Entry { event: Event::RigFault { reason }, .. }) => {
                eprintln!("the demo bot's sound card: {reason}");
                last_fault = reason;
            }
            _ => {}
        }
        session.play_on(&mut card)?;
    }
    Err(Error::rig(last_fault))
}
