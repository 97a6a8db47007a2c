//! The audio callbacks. They only move samples: no allocation, lock or log.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use audio::{Millis, Rate};
use base::{Error, Result};
use cpal::traits::DeviceTrait;
use cpal::{FromSample, Sample, SampleFormat, SizedSample, StreamInstant};
use format::recording::Anchor;
use rtrb::{Consumer, Producer, RingBuffer};

use super::devices::Found;

const OPEN_TIMEOUT: Duration = Duration::from_secs(5);
/// PulseAudio may call back two thousand times a second. It also hands over one buffer in several calls, and gives them
/// all the time of the first.
const ANCHOR_SPACING: Millis = Millis(20.0);

/// Calls a generic function with the sample type that a device uses.
macro_rules! for_format {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            SampleFormat::I8 => $function::<i8> $arguments,
            SampleFormat::I16 => $function::<i16> $arguments,
            SampleFormat::I24 => $function::<cpal::I24> $arguments,
            SampleFormat::I32 => $function::<i32> $arguments,
            SampleFormat::U8 => $function::<u8> $arguments,
            SampleFormat::U16 => $function::<u16> $arguments,
            SampleFormat::U24 => $function::<cpal::U24> $arguments,
            SampleFormat::U32 => $function::<u32> $arguments,
            SampleFormat::F64 => $function::<f64> $arguments,
            _ => $function::<f32> $arguments,
        }
    };
}

/// What a callback tells the line about its own clock.
pub(crate) struct StreamClock {
    origin: Instant,
    frames: usize,
    last_anchor: Millis,
    anchors: Producer<Anchor>,
    /// Set when the line has stopped emptying the queues.
    overflowed: Arc<AtomicBool>,
}

impl StreamClock {
    /// With the end of the queue from which the line reads its anchors.
    pub(crate) fn new(origin: Instant, overflowed: &Arc<AtomicBool>) -> (Self, Consumer<Anchor>) {
        let (anchors, reader) = RingBuffer::new(4096);
        (Self { origin, frames: 0, last_anchor: Millis::ZERO, anchors, overflowed: overflowed.clone() }, reader)
    }

    /// Each stream counts time from an origin of its own, so only the difference of two instants is used.
    fn anchor(&mut self, callback: StreamInstant, first_frame: StreamInstant, frames: usize, overflowed: bool) {
        let ahead = Millis::from(first_frame - callback) - Millis::from(callback - first_frame);
        self.advance(Some(ahead), frames, overflowed);
    }

    /// `ahead` is how long after now the block's first frame passes, if that is known.
    fn advance(&mut self, ahead: Option<Millis>, frames: usize, overflowed: bool) {
        let now = Millis::from(self.origin.elapsed());
        let anchor = Anchor { sample: self.frames, clock: now + ahead.unwrap_or_default() };
        self.frames += frames;
        let is_due = ahead.is_some() && now - self.last_anchor >= ANCHOR_SPACING;
        if is_due {
            self.last_anchor = now;
        }
        if (is_due && self.anchors.push(anchor).is_err()) || overflowed {
            self.overflowed.store(true, Ordering::Relaxed);
        }
    }
}

pub(crate) struct Speaker {
    pub(crate) clock: StreamClock,
    pub(crate) queued: Consumer<f32>,
    /// Each frame as it went out; `None` where nothing was queued.
    pub played: Producer<Option<f32>>,
    pub cancel: Arc<AtomicBool>,
    pub channel: Option<usize>,
    pub noise: Option<(usize, Vec<f32>)>,
}

pub(crate) struct Microphone {
    pub(crate) clock: StreamClock,
    /// The bot's channel and the loopback's.
    pub(crate) captured: Producer<[f32; 2]>,
    pub channels: [usize; 2],
    pub(crate) batching: Option<Batching>,
}

/// cpal's playback makes PulseAudio run a virtual cable in blocks of half a millisecond, and cpal asks the server for
/// the time after every block, which together take most of a core. This callback runs on an ordinary thread that reads
/// a socket, so it can rest and let the blocks come in batches.
pub(crate) struct Batching {
    rate: Rate,
    /// The least that the stream has lately trailed the clock by. A block that trails by more waited in the socket.
    least_lag: Millis,
    previous_lag: Millis,
    has_just_rested: bool,
}

impl Batching {
    const TINY_BLOCK: Millis = Millis(2.0);
    const REST: Duration = Duration::from_millis(10);
    const FRESH: Millis = Millis(1.0);
    /// How fast `least_lag` may rise, as a share of the time passed: more than any clock drifts.
    const LAG_DECAY: f64 = 0.005;
    /// After a dropout no block seems fresh, and the anchors must show it.
    const LONGEST_UNANCHORED: Millis = Millis(100.0);

    pub(crate) fn new(rate: Rate) -> Self {
        Self { rate, least_lag: Millis(f64::INFINITY), previous_lag: Millis::ZERO, has_just_rested: false }
    }

    /// Whether it dealt with the block. A fresh block tells the time better than cpal's estimate, which is stale.
    fn take(&mut self, clock: &mut StreamClock, frames: usize, overflowed: bool) -> bool {
        let (length, now) = (self.rate.time_of(frames), Millis::from(clock.origin.elapsed()));
        if length >= Self::TINY_BLOCK {
            return false;
        }
        let lag = now - self.rate.time_of(clock.frames);
        self.least_lag = lag.min(self.least_lag + length * Self::LAG_DECAY);
        // While the socket is being emptied, the lag falls by a block's length with each block.
        let has_caught_up = !self.has_just_rested && self.previous_lag - lag < length / 2.0;
        let is_fresh = has_caught_up && lag - self.least_lag < Self::FRESH;
        (self.previous_lag, self.has_just_rested) = (lag, is_fresh);
        let tells_time = is_fresh || now - clock.last_anchor > Self::LONGEST_UNANCHORED;
        clock.advance(tells_time.then_some(-length), frames, overflowed);
        if is_fresh {
            std::thread::sleep(Self::REST);
        }
        true
    }
}

pub(crate) struct Opening<'a> {
    pub found: &'a Found,
    pub rate: Rate,
    pub buffer: Millis,
    pub errors: SyncSender<cpal::Error>,
}

impl Opening<'_> {
    pub(crate) fn output(self, speaker: Speaker) -> Result<cpal::Stream> {
        for_format!(self.found.config.sample_format(), build_output(&self, speaker)).map_err(|cause| self.failed(cause))
    }

    pub(crate) fn input(self, microphone: Microphone) -> Result<cpal::Stream> {
        for_format!(self.found.config.sample_format(), build_input(&self, microphone))
            .map_err(|cause| self.failed(cause))
    }

    fn config(&self) -> cpal::StreamConfig {
        let frames = self.rate.samples_in(self.buffer) as u32;
        let buffer_size = match *self.found.config.buffer_size() {
            cpal::SupportedBufferSize::Range { min, max } => cpal::BufferSize::Fixed(frames.min(max).max(min)),
            cpal::SupportedBufferSize::Unknown => cpal::BufferSize::Default,
        };
        cpal::StreamConfig { channels: self.found.info.channels, sample_rate: self.rate.0, buffer_size }
    }

    fn on_error(&self) -> impl FnMut(cpal::Error) + Send + 'static {
        let errors = self.errors.clone();
        // A full queue already holds an error that says as much.
        move |error| drop(errors.try_send(error))
    }

    fn failed(&self, cause: cpal::Error) -> Error {
        Error::rig(format!("cannot open `{}` at {} Hz: {cause}", self.found.info.name, self.rate.0))
    }
}

fn build_output<T>(opening: &Opening, mut speaker: Speaker) -> Result<cpal::Stream, cpal::Error>
where
    T: SizedSample + FromSample<f32>,
{
    let channels = usize::from(opening.found.info.channels);
    let callback = move |data: &mut [T], info: &cpal::OutputCallbackInfo| {
        if speaker.cancel.load(Ordering::Acquire) {
            while speaker.queued.pop().is_ok() {}
            speaker.cancel.store(false, Ordering::Release);
        }
        let mut overflowed = false;
        for (index, frame) in data.chunks_exact_mut(channels).enumerate() {
            let sample = speaker.queued.pop().ok();
            overflowed |= speaker.played.push(sample).is_err();
            for (channel, slot) in frame.iter_mut().enumerate() {
                let value = match &speaker.noise {
                    Some((own, noise)) if *own == channel => noise[(speaker.clock.frames + index) % noise.len()],
                    _ if speaker.channel.is_none_or(|own| own == channel) => sample.unwrap_or(0.0),
                    _ => 0.0,
                };
                // Exactly 1.0 wraps round in 24-bit formats.
                *slot = T::from_sample(value.clamp(-1.0, 0.99999));
            }
        }
        let times = info.timestamp();
        speaker.clock.anchor(times.callback, times.playback, data.len() / channels, overflowed);
    };
    opening.found.device.build_output_stream(opening.config(), callback, opening.on_error(), Some(OPEN_TIMEOUT))
}

fn build_input<T>(opening: &Opening, mut microphone: Microphone) -> Result<cpal::Stream, cpal::Error>
where
    T: SizedSample,
    f32: FromSample<T>,
{
    let channels = usize::from(opening.found.info.channels);
    let callback = move |data: &[T], info: &cpal::InputCallbackInfo| {
        let mut overflowed = false;
        for frame in data.chunks_exact(channels) {
            let pair = microphone.channels.map(|channel| f32::from_sample(frame[channel]));
            overflowed |= microphone.captured.push(pair).is_err();
        }
        let times = info.timestamp();
        let (clock, frames) = (&mut microphone.clock, data.len() / channels);
        if !microphone.batching.as_mut().is_some_and(|batching| batching.take(clock, frames, overflowed)) {
            clock.anchor(times.callback, times.capture, frames, overflowed);
        }
    };
    opening.found.device.build_input_stream(opening.config(), callback, opening.on_error(), Some(OPEN_TIMEOUT))
}
