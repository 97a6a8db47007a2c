//! Places the bot's audio on the call's clock as a listener would hear it: from the moment it arrives, or once what
//! came before it has played. No clock inside; every method is told the time.

use std::collections::VecDeque;

use audio::{Decibels, Millis, Rate, mean_power};
use smart_default::SmartDefault;

use super::timekeeper::{BUNCHED, Timekeeper};
use crate::protocol::dialect::{AudioPacket, Join};

/// A stream may run this late and still play without a gap, as it would through a phone's jitter buffer.
pub(crate) const JITTER_ALLOWANCE: Millis = Millis(60.0);
/// A stream that is late for this long is slow, not jittery.
const LATENESS_WINDOW: Millis = Millis(100.0);
/// Below this, a gap can be put into the stream unheard.
const QUIET: Decibels = Decibels(-50.0);
/// Sound this far under the stream's loudest, and under this level, is its background, which can be skipped as
/// silence is.
const BACKGROUND: Decibels = Decibels(20.0);
const LOUDEST_BACKGROUND: Decibels = Decibels(-30.0);
/// A shorter wait before a packet whose timestamp jumped is jitter.
const SHORTEST_PAUSE: Millis = Millis(10.0);
/// Within a burst only timestamps tell of a pause. A longer gap is a jump in the timestamps.
const LONGEST_PAUSE_IN_BURST: Millis = Millis(2000.0);
/// A stream that resumes within this was held up on the way, and will catch up.
const LONGEST_STALL: Millis = Millis(500.0);
/// A bot that has sent this much silence in real time keeps its stream flowing, so a gap in it is a stall.
const IDLE_STREAM: Millis = Millis(1000.0);
/// Silence is skipped only beyond this much, which leaves the pauses between words alone.
const SHORTEST_SKIPPED: Millis = Millis(300.0);
const LONGEST_MADE_UP: Millis = Millis(3000.0);

#[derive(SmartDefault)]
pub(crate) struct Playout {
    #[default(Rate::ANALYSIS)]
    rate: Rate,
    /// Samples handed on by `take_until`; `queue` follows them.
    taken: usize,
    queue: VecDeque<f32>,
    /// Whether the queue ends with the bot's latest audio, so that more can join it without a gap.
    streaming: bool,
    /// Since when every frame has been late, and by how many samples at least.
    late: Option<(Millis, usize)>,
    /// When the latest run of quiet frames began to arrive, and its length in samples.
    quiet: Option<(Millis, usize)>,
    /// The level of the loudest frame so far.
    #[default(QUIET)]
    loudest: Decibels,
    /// Samples by which stalls have put the stream behind. `None` until it is known to flow all the time.
    behind: Option<usize>,
    /// The samples of all frames so far, and when the latest came.
    received: (usize, Millis),
    /// Where the latest frame ended.
    frames_end: usize,
    /// Where the latest packet ended.
    packets_end: usize,
    timekeeper: Timekeeper,
}

impl Playout {
    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, ..Self::default() }
    }

    pub(crate) fn push(&mut self, now: Millis, samples: &[f32]) {
        if samples.is_empty() {
            return;
        }
        let lateness = self.rate.samples_in(now).saturating_sub(self.end());
        let gap = if self.streaming { self.slip(now, lateness, samples) } else { lateness };
        self.queue.extend(std::iter::repeat_n(0.0, gap));
        let stall = self.end().saturating_sub(self.frames_end);
        if !self.streaming && self.rate.time_of(stall) < LONGEST_MADE_UP {
            self.behind = self.behind.map(|behind| behind + stall);
        }
        let skipped = self.make_up(now, samples);
        self.queue.extend(&samples[skipped..]);
        (self.streaming, self.frames_end, self.received) = (true, self.end(), (self.received.0 + samples.len(), now));
    }

    /// How much of a quiet frame to skip, so that one stall does not make every later reply late.
    fn make_up(&mut self, now: Millis, samples: &[f32]) -> usize {
        let (since, length) = self.quiet.take().unwrap_or((now, 0));
        let level = Decibels::of_power(mean_power(samples)).0;
        self.loudest = Decibels(self.loudest.0.max(level));
        if level >= (self.loudest.0 - BACKGROUND.0).clamp(QUIET.0, LOUDEST_BACKGROUND.0) {
            return 0;
        }
        self.quiet = Some((since, length + samples.len()));
        let length = self.rate.time_of(length);
        if length >= IDLE_STREAM && now - since >= length * 0.9 {
            self.behind.get_or_insert(0);
        }
        let ahead = self.end().saturating_sub(self.rate.samples_in(now));
        let stalled = self.behind.filter(|_| length >= SHORTEST_SKIPPED).unwrap_or(0);
        let started_late = if now - since >= IDLE_STREAM { self.late_start(now, samples.len()) } else { 0 };
        let skipped = samples.len().min(ahead).min(stalled.max(started_late));
        self.behind = self.behind.map(|behind| behind.saturating_sub(skipped));
        skipped
    }

    /// A stream that has sent as much as the call has lasted began with the call, so any gaps in it were stalls, the
    /// wait for its first frame too. Gives their length. Only the first of a bunch says how much it has sent by now.
    fn late_start(&self, now: Millis, frame: usize) -> usize {
        let (received, last_arrival) = self.received;
        let keeps_time = received.abs_diff(self.rate.samples_in(now)) <= frame + self.rate.samples_in(JITTER_ALLOWANCE);
        if keeps_time && now - last_arrival > BUNCHED { self.end().saturating_sub(received) } else { 0 }
    }

    /// Speech is heard from when its first packet arrives. From there on, timestamps say where each packet goes.
    pub(crate) fn push_packet(&mut self, now: Millis, packet: &AudioPacket) {
        let (rate, arrival, mut samples) = (self.rate, now - packet.age, &packet.samples[..]);
        let lateness = arrival - rate.time_of(self.packets_end);
        let is_in_burst = lateness < -JITTER_ALLOWANCE;
        let gap = match packet.join {
            Join::Continues => Some(Millis::ZERO),
            Join::AfterLoss(gap) | Join::AfterPause(gap) if is_in_burst && gap <= LONGEST_PAUSE_IN_BURST => Some(gap),
            Join::AfterLoss(gap) if gap <= lateness + JITTER_ALLOWANCE => Some(gap),
            _ => (lateness < SHORTEST_PAUSE).then_some(Millis::ZERO),
        };
        let mut start = None;
        if let Some(gap) = gap {
            let shift = self.timekeeper.shift(arrival, lateness - gap, samples, rate.time_of(samples.len()));
            samples = &samples[rate.samples_in(-shift).min(samples.len())..];
            let is_missable = lateness < LONGEST_STALL && Decibels::of_power(mean_power(&packet.samples)) < QUIET;
            let place = self.packets_end + rate.samples_in(gap) + rate.samples_in(shift);
            start = (place >= self.end() || is_missable).then_some(place);
        }
        let start = start.unwrap_or_else(|| {
            self.timekeeper.restart();
            rate.samples_in(arrival).max(self.end())
        });
        self.packets_end = start + samples.len();
        let missed = self.end().saturating_sub(start);
        self.queue.extend(std::iter::repeat_n(0.0, start.saturating_sub(self.end())));
        self.queue.extend(samples.iter().skip(missed));
    }

    /// The gap that puts a steadily slow stream back on time.
    fn slip(&mut self, now: Millis, lateness: usize, samples: &[f32]) -> usize {
        let (since, least) = self.late.take().unwrap_or((now, lateness));
        let least = least.min(lateness);
        if now - since >= LATENESS_WINDOW && Decibels::of_power(mean_power(samples)) < QUIET {
            return lateness.min(least + self.rate.samples_in(LATENESS_WINDOW) / 20);
        }
        self.late = (least > 0).then_some((since, least));
        0
    }

    /// Drops what has not been heard yet.
    pub(crate) fn clear(&mut self, now: Millis) {
        self.queue.truncate(self.rate.samples_in(now).saturating_sub(self.taken));
        self.stop_streaming();
    }

    /// When the last of the queued audio will have been heard.
    pub(crate) fn busy_until(&self) -> Millis {
        self.rate.time_of(self.end())
    }

    /// The bot track up to `time`, from where the last call left off.
    pub(crate) fn take_until(&mut self, time: Millis) -> Vec<f32> {
        let count = self.rate.samples_in(time).saturating_sub(self.taken);
        if count > self.queue.len() {
            self.queue.resize(count, 0.0);
            self.stop_streaming();
        }
        self.taken += count;
        let (front, back) = self.queue.as_slices();
        let samples = [&front[..count.min(front.len())], &back[..count.saturating_sub(front.len())]].concat();
        self.queue.drain(..count);
        samples
    }

    fn stop_streaming(&mut self) {
        (self.streaming, self.late) = (false, None);
    }

    fn end(&self) -> usize {
        self.taken + self.queue.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One sample a millisecond. Returns the track after 10 s.
    fn play(arrivals: impl IntoIterator<Item = (f64, Vec<f32>)>) -> Vec<f32> {
        let mut playout = Playout::new(Rate(1000));
        let mut track = Vec::new();
        for (at, samples) in arrivals {
            track.extend(playout.take_until(Millis(at) - JITTER_ALLOWANCE));
            playout.push(Millis(at), &samples);
        }
        track.extend(playout.take_until(Millis(10_000.0)));
        track
    }

    fn sounding(track: &[f32]) -> (usize, usize, usize) {
        let loud = |sample: &f32| *sample != 0.0;
        let count = track.iter().filter(|sample| loud(sample)).count();
        (track.iter().position(loud).unwrap(), track.iter().rposition(loud).unwrap() + 1, count)
    }

    #[test]
    fn a_burst_starts_when_it_arrives_and_takes_its_full_time() {
        let track = play((0..250).map(|n| (700.0 + f64::from(n) * 0.01, vec![0.5; 20])));
        assert_eq!(sounding(&track), (700, 5700, 5000));
    }

    #[test]
    fn jitter_neither_moves_a_stream_nor_breaks_it() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut last = 0.0f64;
        let track = play((0..200).map(|n| {
            last = last.max(f64::from(n * 20) + if n % 7 == 3 { random.f64() * 55.0 } else { 0.0 });
            (last, vec![if (100..150).contains(&n) { 0.5 } else { 0.0 }; 20])
        }));
        assert_eq!(sounding(&track), (2000, 3000, 1000));
    }

    #[test]
    fn a_stall_does_not_make_later_replies_late() {
        for stall in [80.0, 400.0, 900.0] {
            let track = play((0..300).map(|n| {
                let due = f64::from(n * 20);
                (if due >= 2000.0 { due.max(2000.0 + stall) } else { due }, vec![if n >= 250 { 0.5 } else { 0.0 }; 20])
            }));
            assert_eq!(sounding(&track), (5000, 6000, 1000), "after a stall of {stall} ms");
        }
    }

    /// Frames of 20 ms, with a reply in those that are due from 3000 to 4000.
    fn reply_in_stream(arrival: impl Fn(f64) -> f64) -> (usize, usize, usize) {
        let frame = |n: i32| vec![if (150..200).contains(&n) { 0.5 } else { 0.0 }; 20];
        sounding(&play((0..250).map(|n| (arrival(f64::from(n * 20)), frame(n)))))
    }

    #[test]
    fn a_stream_that_is_held_up_at_its_start_and_catches_up_does_not_make_every_reply_late() {
        for (from, until) in [(0.0, 27.0), (0.0, 430.0), (0.0, 900.0), (200.0, 600.0)] {
            let arrival = |due: f64| if due >= from { (due + 20.0).max(until) } else { due + 20.0 };
            assert_eq!(reply_in_stream(arrival), (3020, 4020, 1000), "held up from {from} to {until}");
        }
    }

    #[test]
    fn a_late_start_is_made_up_under_ambience_too_and_never_in_soft_speech() {
        let reply_start = |under: f32| {
            let frame = |n: i32| vec![if n < 10 || (150..200).contains(&n) { 0.5 } else { under }; 20];
            let track = play((0..250).map(|n| ((f64::from(n * 20) + 20.0).max(430.0), frame(n))));
            1000 + track[1000..].iter().position(|&sample| sample == 0.5).unwrap()
        };
        assert_eq!([0.008, 0.05].map(reply_start), [3020, 3430]);
    }

    #[test]
    fn a_stream_that_is_sent_ahead_or_in_bunches_is_heard_as_a_listener_would() {
        assert_eq!(reply_in_stream(|due| 500.0 + (due - 200.0).max(0.0)), (3500, 4500, 1000));
        assert_eq!(reply_in_stream(|due| (due - 40.0).max(0.0)), (3000, 4000, 1000));
        assert_eq!(reply_in_stream(|due| 30.0 + (due / 60.0).floor() * 60.0), (3030, 4030, 1000));
    }

    #[test]
    fn a_slow_stream_is_never_heard_long_before_it_arrived() {
        for first in 100..120 {
            let track = play((0..200).map(|n| (f64::from(n) * 21.0, vec![if n >= first { 0.5 } else { 0.0 }; 20])));
            let early = first as usize * 21 - sounding(&track).0;
            assert!(early <= 7, "{early} ms early");
        }
    }

    #[test]
    fn clearing_drops_only_what_was_not_yet_heard() {
        let mut playout = Playout::new(Rate(1000));
        playout.push(Millis(100.0), &[0.5; 5000]);
        playout.clear(Millis(400.0));
        assert_eq!(sounding(&playout.take_until(Millis(6000.0))), (100, 400, 300));
    }
}
