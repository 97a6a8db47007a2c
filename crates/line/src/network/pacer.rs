//! One network call's clock: what to send and when, and what the rig hears. No sockets or clocks inside.
//!
//! A frame of the caller's goes out once its last sample has been spoken, as a phone's does, and the bot's audio is
//! heard from the time it arrives. So the latency includes the network and the framing, and no jitter buffer.

use std::collections::VecDeque;

use audio::Millis;
use format::recording::{Entry, Event};

use super::outbox::Outbox;
use super::playout::{JITTER_ALLOWANCE, Playout};
use crate::LineEvent;
use crate::protocol::dialect::{Framing, Incoming, Outgoing};

/// Lateness below this is within the timer's resolution.
const NOTABLE_LATENESS: Millis = Millis(5.0);
/// Lateness that the bot could take for a pause in the caller's speech.
const DROPOUT: Millis = Millis(300.0);
/// After the rig was held up, the bot's stream gets this long to catch up.
const RECOVERY: Millis = Millis(200.0);
const LONGEST_BACKLOG: Millis = Millis(180_000.0);
const MOST_WAITING_MARKS: usize = 20_000;
const MOST_NOTES_PER_SECOND: usize = 500;

pub(crate) enum Command {
    /// At the caller's rate.
    Play(Vec<f32>),
    Press(String),
    Cancel,
}

pub(crate) struct Pacer {
    outbox: Outbox,
    playout: Playout,
    /// Samples still to be left off the start of the bot track, to make up for the codecs' delay.
    delay_left: usize,
    /// The bot's marks, and when the audio before each will have been heard.
    marks: VecDeque<(Millis, String)>,
    /// Answers to the bot, which go out with the next tick.
    answers: Vec<Outgoing>,
    /// When the rig was last held up, and for how long.
    held_up: (Millis, Millis),
    /// The current second, and the bot's notes in it.
    notes: (u64, usize),
    hung_up: bool,
    over: bool,
    events: Vec<LineEvent>,
}

impl Pacer {
    pub(crate) fn new(framing: Framing) -> Self {
        Self {
            outbox: Outbox::new(framing),
            playout: Playout::new(framing.bot_rate),
            delay_left: framing.bot_rate.samples_in(framing.codec_delay),
            marks: VecDeque::new(),
            answers: Vec::new(),
            held_up: Default::default(),
            notes: (0, 0),
            hung_up: false,
            over: false,
            events: Vec::new(),
        }
    }

    pub(crate) fn next_tick(&self) -> Millis {
        self.outbox.next_frame_end()
    }

    /// False once the bot has left, though its last words may still be playing.
    pub(crate) fn is_connected(&self) -> bool {
        !self.hung_up && !self.over
    }

    pub(crate) fn is_over(&self) -> bool {
        self.over
    }

    pub(crate) fn take_events(&mut self) -> Vec<LineEvent> {
        std::mem::take(&mut self.events)
    }

    pub(crate) fn apply(&mut self, command: Command) {
        match command {
            Command::Play(samples) => self.outbox.play(samples),
            Command::Press(keys) => self.outbox.press(&keys),
            Command::Cancel => self.events.extend(self.outbox.cancel().map(LineEvent::Played)),
        }
    }

    /// What to send at [`Pacer::next_tick`], which `now` has reached.
    pub(crate) fn tick(&mut self, now: Millis) -> Vec<Outgoing> {
        self.note_lateness(now);
        let mut messages = std::mem::take(&mut self.answers);
        while let Some((_, name)) = self.marks.pop_front_if(|(due, _)| *due <= now) {
            messages.push(Outgoing::Mark(name));
        }
        messages.extend(self.outbox.next_frame(&mut self.events));

        let (held_at, held_for) = self.held_up;
        let grace = if now - held_at < RECOVERY { held_for } else { Millis::ZERO };
        if self.hung_up && now >= self.playout.busy_until() {
            self.end(now, Event::HungUp);
        } else {
            self.hear_until(now - JITTER_ALLOWANCE - grace);
        }
        messages
    }

    pub(crate) fn receive(&mut self, now: Millis, message: Incoming) {
        match message {
            _ if self.over => {}
            Incoming::Audio(samples) => {
                self.playout.push(now, &samples);
                self.limit_backlog(now);
            }
            Incoming::Packet(packet) => {
                self.playout.push_packet(now, &packet);
                self.limit_backlog(now);
            }
            Incoming::Note(event) => self.note_from_bot(now, event),
            Incoming::End(reason) => self.end(now, reason),
            Incoming::Clear => {
                let dropped = self.playout.busy_until() - now;
                self.playout.clear(now);
                self.answers.extend((dropped > Millis::ZERO).then_some(Outgoing::Cleared(dropped)));
                self.answers.extend(self.marks.drain(..).map(|(_, name)| Outgoing::Mark(name)));
            }
            Incoming::Mark(_) if self.marks.len() == MOST_WAITING_MARKS => {
                self.end(now, Event::PeerFault { reason: format!("it sent over {MOST_WAITING_MARKS} marks ahead") });
            }
            Incoming::Mark(name) => self.marks.push_back((self.playout.busy_until(), name)),
            Incoming::Refused(reason) => self.end(now, Event::RigFault { reason }),
            Incoming::Telemetry(telemetry) => self.note_from_bot(now, Event::Telemetry { telemetry }),
            Incoming::Fault(reason) => self.note_from_bot(now, Event::PeerFault { reason }),
            // A bot may close the line as soon as it has sent its goodbye, which a listener still hears.
            Incoming::HungUp => self.hung_up = true,
        }
    }

    /// Ends the call for this reason, keeping the audio so far.
    pub(crate) fn end(&mut self, now: Millis, reason: Event) {
        self.hear_until(now);
        self.apply(Command::Cancel);
        self.note(now, reason);
        self.over = true;
    }

    fn limit_backlog(&mut self, now: Millis) {
        if self.playout.busy_until() - now > LONGEST_BACKLOG {
            let reason = format!("it sent over {} s of audio ahead of time", LONGEST_BACKLOG.seconds());
            self.end(now, Event::PeerFault { reason });
        }
    }

    fn hear_until(&mut self, time: Millis) {
        let mut samples = self.playout.take_until(time);
        self.delay_left -= samples.drain(..self.delay_left.min(samples.len())).len();
        self.events.push(LineEvent::Received(samples));
    }

    fn note_lateness(&mut self, now: Millis) {
        let (due, by) = (self.next_tick(), now - self.next_tick());
        // The frames that follow a hold-up are late too, but for the same reason.
        if by > NOTABLE_LATENESS && due >= self.held_up.0 {
            let (held_at, held_for) = self.held_up;
            self.held_up = (now, if now - held_at < RECOVERY { by.max(held_for) } else { by });
            self.note(now, Event::Late { by });
            if by > DROPOUT {
                let reason = format!("dropout: the rig was held up for {by}; is the machine overloaded?");
                self.note(due, Event::RigFault { reason });
            }
        }
    }

    fn note_from_bot(&mut self, now: Millis, event: Event) {
        let second = now.seconds() as u64;
        self.notes = (second, if self.notes.0 == second { self.notes.1 + 1 } else { 1 });
        if self.notes.1 > MOST_NOTES_PER_SECOND {
            let reason = format!("it sent over {MOST_NOTES_PER_SECOND} events in a second");
            self.end(now, Event::PeerFault { reason });
        } else {
            self.note(now, event);
        }
    }

    fn note(&mut self, at: Millis, event: Event) {
        self.events.push(LineEvent::Note(Entry { at, event }));
    }
}

#[cfg(test)]
mod tests {
    use audio::{Rate, Span};

    use super::*;

    fn pacer() -> Pacer {
        Pacer::new(Framing::new(Rate(1000), Rate(1000), Millis(20.0)))
    }

    fn notes(pacer: &mut Pacer) -> Vec<Entry> {
        let note = |event| if let LineEvent::Note(entry) = event { Some(entry) } else { None };
        pacer.take_events().into_iter().filter_map(note).collect()
    }

    #[test]
    fn silence_keeps_flowing_after_the_caller_has_finished() {
        let mut pacer = pacer();
        pacer.tick(pacer.next_tick());
        pacer.apply(Command::Play(vec![0.5; 30]));
        let mut sent: Vec<Outgoing> = (0..4).flat_map(|_| pacer.tick(pacer.next_tick())).collect();
        sent.retain(|message| matches!(message, Outgoing::Audio(_)));
        let frames = [vec![0.5; 20], [[0.5; 10], [0.0; 10]].concat(), vec![0.0; 20], vec![0.0; 20]];
        assert_eq!(sent, frames.map(Outgoing::Audio));
        assert!(pacer.take_events().contains(&LineEvent::Played(Span::new(Millis(20.0), Millis(50.0)))));
    }

    #[test]
    fn a_frame_leaves_once_it_has_been_spoken_so_an_exact_peer_reads_its_own_wait() {
        for (frame, spoken) in [10, 20, 60].into_iter().flat_map(|frame| (1000..1060).map(move |end| (frame, end))) {
            let mut pacer = Pacer::new(Framing::new(Rate(1000), Rate(1000), Millis(frame.into())));
            pacer.apply(Command::Play(vec![0.5; spoken]));
            let mut reply_at = None;
            for now in (0..3000).map(|time| Millis(time.into())) {
                for message in if now >= pacer.next_tick() { pacer.tick(now) } else { Vec::new() } {
                    let Outgoing::Audio(samples) = message else { continue };
                    // The peer knows only when a frame came, and how much silence ends it.
                    let silence = samples.iter().rev().position(|sample| *sample != 0.0);
                    reply_at = silence.map(|silence| now + Millis(730.0 - silence as f64)).or(reply_at);
                }
                if reply_at.take_if(|due| now >= *due).is_some() {
                    pacer.receive(now, Incoming::Audio(vec![0.5; 100]));
                }
            }
            let heard = |event| if let LineEvent::Received(samples) = event { samples } else { Vec::new() };
            let reply_start = pacer.take_events().into_iter().flat_map(heard).position(|sample| sample > 0.0);
            assert_eq!(reply_start, Some(spoken + 730), "frames of {frame} ms");
        }
    }

    /// Ticks up to `until`. Gives all but the audio, with the times.
    fn answers(pacer: &mut Pacer, until: f64) -> Vec<(f64, Outgoing)> {
        let mut sent = Vec::new();
        while pacer.next_tick().0 < until {
            let now = pacer.next_tick();
            sent.extend(pacer.tick(now).into_iter().map(|message| (now.0, message)));
        }
        sent.retain(|(_, message)| !matches!(message, Outgoing::Audio(_)));
        sent
    }

    #[test]
    fn a_mark_returns_once_its_audio_has_played_or_was_cleared() {
        let (mut pacer, mark) = (pacer(), |name: &str| Outgoing::Mark(name.into()));
        for (name, length) in [("idle", 0), ("first", 490), ("second", 1000)] {
            pacer.receive(Millis::ZERO, Incoming::Audio(vec![0.5; length]));
            pacer.receive(Millis::ZERO, Incoming::Mark(name.into()));
        }
        assert_eq!(answers(&mut pacer, 800.0), [(20.0, mark("idle")), (500.0, mark("first"))]);
        pacer.receive(Millis(790.0), Incoming::Clear);
        assert_eq!(answers(&mut pacer, 2000.0), [(800.0, Outgoing::Cleared(Millis(700.0))), (800.0, mark("second"))]);
    }

    #[test]
    fn the_codecs_delay_is_not_the_bots() {
        let plain = Framing::new(Rate(1000), Rate(1000), Millis(20.0));
        let mut pacer = Pacer::new(Framing { codec_delay: Millis(33.0), ..plain });
        answers(&mut pacer, 500.0);
        pacer.receive(Millis(500.0), Incoming::Audio(vec![0.5; 100]));
        answers(&mut pacer, 1000.0);
        let heard = |event| if let LineEvent::Received(samples) = event { samples } else { Vec::new() };
        assert_eq!(pacer.take_events().into_iter().flat_map(heard).position(|sample| sample > 0.0), Some(467));
    }

    #[test]
    fn a_goodbye_sent_in_a_burst_is_heard_before_the_hang_up() {
        let mut pacer = pacer();
        pacer.receive(Millis::ZERO, Incoming::Audio(vec![0.5; 1000]));
        pacer.receive(Millis::ZERO, Incoming::HungUp);
        while !pacer.is_over() {
            pacer.tick(pacer.next_tick());
        }
        assert_eq!(notes(&mut pacer), [Entry { at: Millis(1000.0), event: Event::HungUp }]);
    }

    #[test]
    fn a_hold_up_is_noted_once_and_a_long_one_is_the_rigs_fault() {
        for (held, faults) in [(100.0, 0), (400.0, 1)] {
            let mut pacer = pacer();
            while pacer.next_tick().0 < 1000.0 {
                pacer.tick(pacer.next_tick().max(Millis(20.0 + held)));
            }
            let notes = notes(&mut pacer);
            assert_eq!(notes[0].event, Event::Late { by: Millis(held) });
            assert_eq!(notes.iter().filter(|entry| matches!(entry.event, Event::RigFault { .. })).count(), faults);
            assert_eq!(notes.len(), 1 + faults);
        }
    }

    #[test]
    fn a_flood_ends_the_call_as_the_peers_fault() {
        let mut pacer = pacer();
        (0..200).for_each(|_| pacer.receive(Millis(5.0), Incoming::Audio(vec![0.5; 1000])));
        assert!(pacer.is_over());
        assert!(matches!(notes(&mut pacer)[..], [Entry { event: Event::PeerFault { .. }, .. }]));
    }
}
