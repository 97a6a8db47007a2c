//! The sound-card line. Output and input are separate streams, each on its own clock; their anchors let a recording
//! be aligned afterwards.

pub mod devices;
mod signals;
mod spec;
mod streams;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use audio::{Clip, Millis, Rate};
use base::{Error, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use devices::{Direction, is_pulseaudio};
use format::recording::{Anchor, Entry, Event, LineInfo, LineKind, Side};
use format::target::Address;
use rtrb::{Consumer, Producer, RingBuffer};
pub use spec::CardSpec;
use streams::{Batching, Microphone, Opening, Speaker, StreamClock};

use super::playlist::Playlist;
use super::{Dialer, Leg, LineEvent};

/// How long the callbacks can run without the line being read.
const QUEUE_LENGTH: Millis = Millis(10_000.0);
const POLL: Duration = Duration::from_millis(5);
/// A stream that delivers nothing for this long has died. PulseAudio can take 2 s to wake an idle device.
const LONGEST_STALL: Duration = Duration::from_secs(4);
const PRESENCE_CHECK: Duration = Duration::from_millis(500);

pub fn dialer(address: Address) -> Result<Box<dyn Dialer>> {
    CardSpec::from_options(address.options)?.into_dialer()
}

impl CardSpec {
    pub fn into_dialer(self) -> Result<Box<dyn Dialer>> {
        self.devices()?;
        Ok(Box::new(self))
    }
}

impl Dialer for CardSpec {
    fn dial(&self) -> Result<Box<dyn Leg>> {
        // The devices were there when the run began, so their absence now is no typing mistake.
        Ok(Box::new(Card::open(self).map_err(Error::rig)?))
    }
}

/// An open output and input. Use it through [`Leg`].
pub struct Card {
    _streams: [cpal::Stream; 2],
    host: Arc<cpal::Host>,
    devices: [cpal::Device; 2],
    info: LineInfo,
    backlog: VecDeque<f32>,
    queued: Producer<f32>,
    played: Consumer<Option<f32>>,
    captured: Consumer<[f32; 2]>,
    anchors: [(Side, Consumer<Anchor>, Instant); 2],
    cancel: Arc<AtomicBool>,
    cancelling: bool,
    overflowed: Arc<AtomicBool>,
    errors: Receiver<cpal::Error>,
    playlist: Playlist,
    events: VecDeque<LineEvent>,
    origin: Instant,
    presence_checked: Instant,
    dead: bool,
}

impl Card {
    pub fn open(spec: &CardSpec) -> Result<Self> {
        let host = devices::host_for(spec.host.as_deref(), Direction::Output)?;
        let (output, input) = spec.find_devices()?;
        let [caller_rate, bot_rate] = [&output, &input].map(|found| spec.rate.unwrap_or(Rate(found.info.rate)));
        let origin = Instant::now();
        let (cancel, overflowed) = (Arc::<AtomicBool>::default(), Arc::<AtomicBool>::default());
        let (output_clock, output_anchors) = StreamClock::new(origin, &overflowed);
        let (input_clock, input_anchors) = StreamClock::new(origin, &overflowed);
        let (queued, queued_reader) = RingBuffer::new(caller_rate.samples_in(QUEUE_LENGTH));
        let (played_writer, played) = RingBuffer::new(caller_rate.samples_in(QUEUE_LENGTH));
        let (captured_writer, captured) = RingBuffer::new(bot_rate.samples_in(QUEUE_LENGTH));
        let (error_sender, errors) = sync_channel(16);
        let opening = |found, rate| Opening { found, rate, buffer: spec.buffer, errors: error_sender.clone() };

        let noise = spec.noise.as_ref().map(|(channel, clip)| (*channel, clip.resampled(caller_rate).samples));
        let output_stream = opening(&output, caller_rate).output(Speaker {
            clock: output_clock,
            queued: queued_reader,
            played: played_writer,
            cancel: cancel.clone(),
            channel: spec.output_channel,
            noise: noise.filter(|(_, samples)| !samples.is_empty()),
        })?;
        let input_stream = opening(&input, bot_rate).input(Microphone {
            clock: input_clock,
            captured: captured_writer,
            batching: is_pulseaudio(&host).then(|| Batching::new(bot_rate)),
            channels: [spec.input_channel, spec.loopback_channel.unwrap_or(spec.input_channel)],
        })?;
        // Input first: an echo then never comes earlier on its track than the sound that caused it.
        for (stream, found) in [(&input_stream, &input), (&output_stream, &output)] {
            stream.play().map_err(|cause| Error::rig(format!("cannot start `{}`: {cause}", found.info.name)))?;
        }
        let (now, loopback) = (Instant::now(), spec.loopback_channel.is_some());
        Ok(Self {
            _streams: [output_stream, input_stream],
            host,
            devices: [output.device, input.device],
            info: LineInfo { kind: LineKind::SoundCard, caller_rate, bot_rate, loopback },
            backlog: VecDeque::new(),
            queued,
            played,
            captured,
            anchors: [(Side::Caller, output_anchors, now), (Side::Bot, input_anchors, now)],
            cancel,
            cancelling: false,
            overflowed,
            errors,
            playlist: Playlist::new(caller_rate),
            events: VecDeque::new(),
            origin,
            presence_checked: now,
            dead: false,
        })
    }

    /// The moment from which the anchors' clock counts.
    pub fn origin(&self) -> Instant {
        self.origin
    }

    fn pump(&mut self) {
        let cancel_done = self.cancelling && !self.cancel.load(Ordering::Acquire);
        self.collect_played();
        if cancel_done {
            self.cancelling = false;
            self.events.extend(self.playlist.cancel().map(LineEvent::Played));
        }
        self.feed();
        self.collect_captured();
        self.collect_anchors();
        self.check_health();
    }

    fn feed(&mut self) {
        let count = self.queued.slots().min(self.backlog.len());
        if let Some(chunk) = self.queued.write_chunk_uninit(count).ok().filter(|_| !self.cancelling) {
            chunk.fill_from_iter(self.backlog.drain(..count));
        }
    }

    fn collect_played(&mut self) {
        let (mut samples, mut finished, mut starved) = (Vec::new(), Vec::new(), false);
        while let Ok(sample) = self.played.pop() {
            starved |= sample.is_none() && self.playlist.is_within_clip() && !self.cancelling;
            finished.extend(self.playlist.advance(sample.is_some()).map(LineEvent::Played));
            samples.push(sample.unwrap_or(0.0));
        }
        if !samples.is_empty() {
            self.events.push_back(LineEvent::Sent(samples));
        }
        self.events.extend(finished);
        if starved {
            self.fault("dropout: the rig fell behind in the middle of a clip".into());
        }
    }

    fn collect_captured(&mut self) {
        let (bot, loopback): (Vec<f32>, Vec<f32>) =
            std::iter::from_fn(|| self.captured.pop().ok()).map(|[bot, loopback]| (bot, loopback)).unzip();
        if !bot.is_empty() {
            self.events.push_back(LineEvent::Received(bot));
            self.events.extend(self.info.loopback.then_some(LineEvent::Loopback(loopback)));
        }
    }

    fn collect_anchors(&mut self) {
        let at = self.now();
        for (side, anchors, last_seen) in &mut self.anchors {
            while let Ok(anchor) = anchors.pop() {
                *last_seen = Instant::now();
                self.events.push_back(LineEvent::Note(Entry { at, event: Event::Anchor { side: *side, anchor } }));
            }
        }
    }

    fn check_health(&mut self) {
        while let Ok(error) = self.errors.try_recv() {
            match error.kind() {
                cpal::ErrorKind::RealtimeDenied => {}
                cpal::ErrorKind::Xrun => self.fault("dropout: the sound card lost samples; raise `buffer_ms`".into()),
                _ => return self.fail(format!("the sound device failed: {error}")),
            }
        }
        if self.overflowed.swap(false, Ordering::Relaxed) {
            self.fault("dropout: the rig fell too far behind the sound card".into());
        }
        if let Some(index) = self.anchors.iter().position(|(_, _, last_seen)| last_seen.elapsed() > LONGEST_STALL) {
            return self.fail(format!("the sound device `{}` has stopped", self.devices[index]));
        }
        // PulseAudio moves the streams of an unplugged device to another one and reports nothing.
        if is_pulseaudio(&self.host) && self.presence_checked.elapsed() > PRESENCE_CHECK {
            self.presence_checked = Instant::now();
            let is_gone =
                |device: &&cpal::Device| device.id().ok().and_then(|id| self.host.device_by_id(&id)).is_none();
            if let Some(device) = self.devices.iter().find(is_gone) {
                self.fail(format!("the sound device `{device}` was removed"));
            }
        }
    }

    fn now(&self) -> Millis {
        self.info.caller_rate.time_of(self.playlist.position())
    }

    fn fault(&mut self, reason: String) {
        self.events.push_back(LineEvent::Note(Entry { at: self.now(), event: Event::RigFault { reason } }));
    }

    fn fail(&mut self, reason: String) {
        self.fault(reason);
        self.dead = true;
    }
}

impl Leg for Card {
    fn info(&self) -> LineInfo {
        self.info
    }

    fn play(&mut self, clip: &Clip) {
        // What a cancel is about to drop must be gone before this clip joins the queue.
        while self.cancelling && !self.dead {
            std::thread::sleep(POLL);
            self.pump();
        }
        let mut samples = clip.resampled(self.info.caller_rate).samples;
        samples.resize(samples.len().max(1), 0.0);
        self.playlist.add(samples.len());
        self.backlog.extend(samples);
        self.feed();
    }

    fn cancel(&mut self) {
        self.backlog.clear();
        self.cancelling = true;
        self.cancel.store(true, Ordering::Release);
    }

    fn next_event(&mut self) -> Option<LineEvent> {
        while self.events.is_empty() && !self.dead {
            std::thread::sleep(POLL);
            self.pump();
        }
        self.events.pop_front()
    }
}
