//! One opening of the sound card, for as long as a noise or a programme must play without a break. It keeps only the
//! audio that has not been forgotten. Times are on the output's clock.

use std::collections::VecDeque;

use audio::{Clip, Decibels, Millis, Rate, Span, Track};
use base::{Error, Result};
use chrono::{DateTime, Utc};
use format::evidence::PathProbe;
use format::recording::{Anchor, Clock, Entry, Event, Side};
use line::card::{Card, CardSpec};
use line::{Leg, LineEvent};
use measure::device::Scene;
use measure::path;

use super::poller::Poller;
use super::station::Station;
use crate::bench::usual_level;
use crate::interrupt::Interrupt;
use crate::run::commands::Variables;

/// Clips that wait in the card while a feed plays.
const QUEUED: usize = 5;
/// How much later than calibrated the rig's own sound may come back, and still be cut whole.
const SLACK: Millis = Millis(300.0);

pub(super) struct Session<'a> {
    pub(super) station: &'a Station,
    card: Card,
    interrupt: &'a Interrupt,
    poller: Option<Poller>,
    /// At the output's rate.
    noise: Option<Vec<f32>>,
    played: Tape,
    input: Tape,
    /// Only where it is a channel of its own.
    loopback: Option<Tape>,
    feed: Option<Box<dyn Iterator<Item = Result<Clip>>>>,
    queued: usize,
    finished: Vec<Span>,
    fault: Option<String>,
}

/// The latest part of a stream.
struct Tape {
    rate: Rate,
    first: usize,
    samples: VecDeque<f32>,
    anchors: Vec<Anchor>,
}

/// A span of the session, timed from its own start.
pub(super) struct Excerpt {
    pub(super) scene: Scene,
    /// How the loopback, or without one the input, heard the talker.
    pub(super) probe: Option<PathProbe>,
    /// As the wake command told them.
    pub(super) wakes: Vec<Millis>,
    pub(super) started: DateTime<Utc>,
    pub(super) dropout: Option<String>,
}

impl<'a> Session<'a> {
    pub(super) fn open(
        station: &'a Station,
        spec: &CardSpec,
        variables: &Variables,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let card = Card::open(spec).map_err(Error::rig)?;
        let (line, command) = (card.info(), station.wake.command.clone());
        let tape = |rate| Tape { rate, first: 0, samples: VecDeque::new(), anchors: Vec::new() };
        Ok(Self {
            station,
            card,
            interrupt,
            poller: command.map(|command| Poller::start(command, station.target.clone(), variables.clone())),
            noise: spec.noise.as_ref().map(|(_, clip)| clip.resampled(line.caller_rate).samples),
            played: tape(line.caller_rate),
            input: tape(line.bot_rate),
            loopback: spec.loopback_channel.filter(|&it| it != spec.input_channel).map(|_| tape(line.bot_rate)),
            feed: None,
            queued: 0,
            finished: Vec::new(),
            fault: None,
        })
    }

    pub(super) fn rate(&self) -> Rate {
        self.played.rate
    }

    pub(super) fn now(&self) -> Millis {
        self.played.end()
    }

    /// Plays the clips back to back while the session is waited on. Gives the time at which the first began.
    pub(super) fn play(&mut self, clips: impl Iterator<Item = Result<Clip>> + 'static) -> Result<Millis> {
        self.feed = Some(Box::new(clips.fuse()));
        self.finished.clear();
        while self.finished.is_empty() {
            self.step()?;
            if self.queued == 0 && self.finished.is_empty() {
                return Err(Error::rig("there was nothing to play"));
            }
        }
        Ok(self.finished[0].start)
    }

    pub(super) fn wait_until(&mut self, time: Millis) -> Result<()> {
        while self.now() < time {
            self.step()?;
        }
        Ok(())
    }

    /// Keeps the card flowing during slow work. The work is finished even if the session fails meanwhile.
    pub(super) fn meanwhile<T: Send>(&mut self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        std::thread::scope(|scope| {
            let worker = scope.spawn(work);
            while !worker.is_finished() {
                self.step()?;
            }
            worker.join().map_err(|_| Error::rig("the analysis crashed"))?
        })
    }

    /// Unless a command says otherwise, it is taken to be.
    pub(super) fn is_asleep(&self) -> bool {
        self.poller.as_ref().is_none_or(Poller::is_asleep)
    }

    /// The microphone's usual level of late.
    pub(super) fn level(&self, over: Millis) -> Result<Decibels> {
        let latest = self.input.clip(Span::new(self.input.end() - over, self.input.end()));
        usual_level(&Track::from_clip(&latest)?, Span::new(Millis::ZERO, over))
    }

    /// Dropouts are forgotten too.
    pub(super) fn forget_before(&mut self, time: Millis) {
        let earlier = time - self.offset();
        self.played.forget_before(time);
        [&mut self.input].into_iter().chain(&mut self.loopback).for_each(|tape| tape.forget_before(earlier));
        self.fault = None;
    }

    /// Waits for the span to come back. The rig's delay is measured on the first of `spoken` that can be found.
    pub(super) fn cut(&mut self, span: Span, spoken: &[Span]) -> Result<Excerpt> {
        let calibrated = self.station.profile.path.delay;
        while self.input.end() + self.offset() < span.end + calibrated + SLACK {
            self.step()?;
        }
        let heard =
            |tape: &Tape, delay: Millis| tape.clip(span.shifted(delay - self.offset())).resampled(Rate::ANALYSIS);
        let talker = Track::from_clip(&self.played.clip(span))?;
        let probe_on = |tape: &Tape| -> Result<Option<PathProbe>> {
            let track = Track::from_clip(&heard(tape, calibrated))?;
            let mut probes = spoken.iter().map(|part| path::probe(&talker, part.shifted(-span.start), &track));
            let found = probes.find_map(Result::transpose).transpose()?;
            Ok(found.map(|probe| PathProbe { delay: probe.delay + calibrated, ..probe }))
        };
        let on_input = probe_on(&self.input)?;
        let probe = self.loopback.as_ref().map_or(Ok(on_input), probe_on)?;
        let microphone = heard(&self.input, probe.map_or(calibrated, |probe| probe.delay));
        let looped = |noise: &Vec<f32>| {
            let samples = self.rate().range_of(span).map(|index| noise[index % noise.len()]).collect();
            Track::from_clip(&Clip::new(self.rate(), samples))
        };
        let noise = self.noise.as_ref().map(looped).transpose()?;

        let (origin, start) = (self.card.origin(), self.played.start() + span.start);
        let wakes = self.poller.iter().flat_map(|poller| &poller.wakes).map(|at| Millis::from(*at - origin) - start);
        let lost =
            [&self.played, &self.input].into_iter().find_map(|tape| Clock::fit(&tape.anchors, tape.rate)?.dropout);
        Ok(Excerpt {
            scene: Scene { talker, noise, microphone, hears_talker: on_input.is_some() },
            probe,
            wakes: wakes.filter(|&at| at >= Millis::ZERO && at < span.duration()).collect(),
            started: Utc::now() - origin.elapsed().saturating_sub(start.to_duration()),
            dropout: self.fault.clone().or(lost.map(|it| format!("dropout: the sound card lost {}", it.lost))),
        })
    }

    /// From a time on the input's clock to the output's.
    fn offset(&self) -> Millis {
        self.input.start() - self.played.start()
    }

    fn step(&mut self) -> Result<()> {
        if self.interrupt.is_requested() {
            return Err(Error::rig("interrupted"));
        }
        if let Some(clip) = self.feed.as_mut().filter(|_| self.queued < QUEUED).and_then(Iterator::next) {
            self.card.play(&clip?);
            self.queued += 1;
        }
        let Some(event) = self.card.next_event() else {
            return Err(Error::rig(self.fault.take().unwrap_or_else(|| "the sound device has stopped".into())));
        };
        match event {
            LineEvent::Sent(samples) => self.played.samples.extend(samples),
            LineEvent::Received(samples) => self.input.samples.extend(samples),
            LineEvent::Loopback(samples) => self.loopback.iter_mut().for_each(|tape| tape.samples.extend(&samples)),
            LineEvent::Played(span) => {
                self.finished.push(span);
                self.queued -= 1;
            }
            LineEvent::Note(Entry { event: Event::Anchor { side, anchor }, .. }) => {
                (if side == Side::Bot { &mut self.input } else { &mut self.played }).anchors.push(anchor);
            }
            LineEvent::Note(Entry { event: Event::RigFault { reason }, .. }) => self.fault = Some(reason),
            _ => {}
        }
        self.poller.iter_mut().try_for_each(Poller::collect)
    }
}

impl Tape {
    fn end(&self) -> Millis {
        self.rate.time_of(self.first + self.samples.len())
    }

    /// When its first sample would have passed, by the anchors that are left. That follows the clock's drift.
    fn start(&self) -> Millis {
        Clock::start_by(&self.anchors, self.rate)
    }

    /// With silence where it has nothing.
    fn clip(&self, span: Span) -> Clip {
        let start = (span.start.seconds() * f64::from(self.rate.0)).round() as isize - self.first as isize;
        let sample = |index: usize| index.checked_add_signed(start).and_then(|index| self.samples.get(index));
        let samples = (0..self.rate.samples_in(span.duration())).map(|index| sample(index).copied().unwrap_or(0.0));
        Clip::new(self.rate, samples.collect())
    }

    fn forget_before(&mut self, time: Millis) {
        let count = self.rate.samples_in(time.max(Millis::ZERO)).saturating_sub(self.first).min(self.samples.len());
        self.samples.drain(..count);
        self.first += count;
        let first = self.first;
        self.anchors.retain(|anchor| anchor.sample >= first);
    }
}
