//! Plays clips in one opening of a sound card, and keeps what came back. Times are on the output's clock.

use audio::{Clip, Decibels, Millis, Rate, Span, Track, quantile};
use base::{Error, Result};
use format::evidence::PathProbe;
use format::recording::{Clock, Entry, Event, Side};
use line::card::CardSpec;
use line::{Leg, LineEvent};
use measure::path;

use super::{Gauge, Observer, Reading};

/// What a card gives while its streams start is not the room.
const SETTLING: Millis = Millis(400.0);
/// With this between clips of a second or more, a probe cannot take one for the next.
const GAP: Millis = Millis(900.0);
const ATTEMPTS: usize = 3;

/// The silence before the first clip and after the last.
#[derive(Clone, Copy)]
pub(crate) struct Waits {
    pub(crate) before: Millis,
    pub(crate) after: Millis,
}

impl Waits {
    /// Long enough to hear the noise floor, and for any delay that a probe can find.
    pub(crate) const FIRST: Self = Self { before: Millis(1500.0), after: Millis(2000.0) };

    pub(crate) fn for_delay(delay: Millis) -> Self {
        Self { before: Millis(700.0), after: delay.max(Millis::ZERO) + Millis(700.0) }
    }
}

pub(crate) struct Take {
    /// Where each clip went out.
    pub(crate) spans: Vec<Span>,
    pub(crate) played: Track,
    pub(crate) input: Track,
    /// The input again, on a card with no loopback.
    pub(crate) loopback: Track,
    /// The first dropout.
    pub(crate) fault: Option<String>,
}

impl Take {
    pub(crate) fn record(card: &CardSpec, clips: &[Clip], waits: Waits, observer: &Observer) -> Result<Self> {
        let mut gauge = Gauge::open(card, observer)?;
        let line = gauge.card.info();
        let (mut played, mut input, mut loopback) = (Vec::new(), Vec::new(), Vec::new());
        let (mut spans, mut anchors) = (Vec::<Span>::new(), [Vec::new(), Vec::new()]);
        let mut next_at = Some(waits.before);
        loop {
            match gauge.step()?.0 {
                LineEvent::Sent(samples) => played.extend(samples),
                LineEvent::Received(samples) => input.extend(samples),
                LineEvent::Loopback(samples) => loopback.extend(samples),
                LineEvent::Played(span) => {
                    spans.push(span);
                    next_at = Some(span.end + if spans.len() < clips.len() { GAP } else { waits.after });
                }
                LineEvent::Note(Entry { event: Event::Anchor { side, anchor }, .. }) => {
                    anchors[usize::from(side == Side::Bot)].push(anchor);
                }
                _ => {}
            }
            if next_at.take_if(|at| line.caller_rate.time_of(played.len()) >= *at).is_some() {
                let Some(clip) = clips.get(spans.len()) else { break };
                gauge.card.play(clip);
            }
        }
        let clocks = Clock::fit(&anchors[0], line.caller_rate).zip(Clock::fit(&anchors[1], line.bot_rate));
        let offset = clocks.map_or(Millis::ZERO, |(output, input)| input.start - output.start);
        let dropout = clocks.and_then(|(output, input)| output.dropout.or(input.dropout));
        let dropout = dropout.map(|dropout| format!("dropout: the sound card lost {}", dropout.lost));
        let fault = gauge.faults.first().cloned().or(dropout);
        drop(gauge);
        let heard = |samples| Track::from_clip(&Clip::new(line.bot_rate, samples)).map(|track| track.delayed(offset));
        Ok(Self {
            spans,
            played: Track::from_clip(&Clip::new(line.caller_rate, played))?,
            loopback: heard(if line.loopback { loopback } else { input.clone() })?,
            input: heard(input)?,
            fault,
        })
    }

    /// How a track heard one of the clips.
    pub(crate) fn probe(&self, clip: usize, track: &Track) -> Result<Option<PathProbe>> {
        path::probe(&self.played, self.spans[clip], track)
    }

    /// The silence before the first clip.
    pub(crate) fn opening(&self) -> Span {
        Span::new(SETTLING, self.spans[0].start - Millis(50.0))
    }

    pub(crate) fn noise_floor(&self) -> Result<Decibels> {
        usual_level(&self.input, self.opening())
    }

    /// Whether either input reached full scale within the span.
    pub(crate) fn clips(&self, span: Span) -> Result<bool> {
        let clips = |track: &Track| Ok(Reading::of(&track.clip(span)?.samples, Rate::ANALYSIS).clips());
        Ok(clips(&self.input)? || clips(&self.loopback)?)
    }
}

/// Makes again what has a dropout in it, whatever else it holds.
pub(crate) fn unspoiled<T>(mut make: impl FnMut() -> Result<T>, dropout: impl Fn(&T) -> &Option<String>) -> Result<T> {
    let mut attempts = 1;
    loop {
        let made = make()?;
        match dropout(&made) {
            None => return Ok(made),
            Some(fault) if attempts == ATTEMPTS => {
                return Err(Error::rig(format!("{fault}, in the last of {ATTEMPTS} spoiled attempts")));
            }
            Some(_) => attempts += 1,
        }
    }
}

/// The median of a meter's readings, which a door or a cough does not move.
pub(crate) fn usual_level(track: &Track, span: Span) -> Result<Decibels> {
    let Clip { rate, samples } = track.clip(span)?;
    let levels = samples.chunks_exact(rate.samples_in(Reading::LENGTH)).map(|frame| Reading::of(frame, rate).level.0);
    Ok(quantile(levels, 0.5).map_or(Decibels::SILENCE, Decibels))
}
