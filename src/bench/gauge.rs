//! Reads the level of a sound card's input as it comes in.

use std::ops::Range;

use audio::{Decibels, Millis, Rate, speech_level};
use base::{Error, Result};
use format::recording::{Entry, Event};
use line::card::{Card, CardSpec};
use line::{Leg, LineEvent};

/// Rumble and a converter's offset say nothing about a call.
const AUDIBLE_HZ: Range<f32> = 100.0..7000.0;

/// What a measurement tells as it goes.
pub(crate) enum Progress {
    Step(String),
    Input(Reading),
    Loopback(Reading),
}

pub(crate) type Observer<'a> = dyn Fn(Progress) + 'a;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) level: Decibels,
    pub(crate) peak: Decibels,
}

impl Reading {
    /// A sound level meter's "fast".
    pub(crate) const LENGTH: Millis = Millis(125.0);

    pub(super) fn of(samples: &[f32], rate: Rate) -> Self {
        Self {
            level: Decibels::of_power(speech_level::band_power(samples, rate, &AUDIBLE_HZ)),
            peak: speech_level::peak(samples),
        }
    }

    pub(crate) fn clips(&self) -> bool {
        self.peak > Decibels(-0.2)
    }
}

/// An open card whose levels go to an observer.
pub(crate) struct Gauge<'a> {
    pub(crate) card: Card,
    /// Each dropout or failure so far.
    pub(crate) faults: Vec<String>,
    observer: &'a Observer<'a>,
    has_own_loopback: bool,
    pending: [Vec<f32>; 2],
}

impl<'a> Gauge<'a> {
    pub(crate) fn open(spec: &CardSpec, observer: &'a Observer<'a>) -> Result<Self> {
        let has_own_loopback = spec.loopback_channel.is_some_and(|channel| channel != spec.input_channel);
        let card = Card::open(spec)?;
        Ok(Self { card, faults: Vec::new(), observer, has_own_loopback, pending: Default::default() })
    }

    /// The card's next event, and the readings of the input that it completed.
    pub(crate) fn step(&mut self) -> Result<(LineEvent, Vec<Reading>)> {
        let Some(event) = self.card.next_event() else {
            return Err(Error::rig(self.faults.pop().unwrap_or_else(|| "the sound device has stopped".into())));
        };
        let mut readings = Vec::new();
        match &event {
            LineEvent::Received(samples) => readings = self.read(0, samples),
            LineEvent::Loopback(samples) if self.has_own_loopback => {
                self.read(1, samples).into_iter().map(Progress::Loopback).for_each(self.observer);
            }
            LineEvent::Note(Entry { event: Event::RigFault { reason }, .. }) => self.faults.push(reason.clone()),
            _ => {}
        }
        readings.iter().copied().map(Progress::Input).for_each(self.observer);
        Ok((event, readings))
    }

    fn read(&mut self, channel: usize, samples: &[f32]) -> Vec<Reading> {
        let (rate, pending) = (self.card.info().bot_rate, &mut self.pending[channel]);
        let length = rate.samples_in(Reading::LENGTH);
        pending.extend(samples);
        let readings: Vec<Reading> = pending.chunks_exact(length).map(|frame| Reading::of(frame, rate)).collect();
        pending.drain(..readings.len() * length);
        readings
    }
}

/// Listens for as long as `goes_on` says so of each reading of the input.
pub(crate) fn watch(card: &CardSpec, observer: &Observer, mut goes_on: impl FnMut(Reading) -> bool) -> Result<()> {
    let mut gauge = Gauge::open(card, observer)?;
    while gauge.step()?.1.into_iter().all(&mut goes_on) {}
    Ok(())
}
