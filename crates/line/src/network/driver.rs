//! Runs a [`Pacer`] against a real socket and a real clock.

use std::pin::pin;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use audio::{Clip, Millis};
use base::{Error, Result};
use format::recording::{Entry, Event, LineInfo, LineKind, Pacing};
use tokio::runtime::Runtime;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until, timeout};

use super::batch::Batch;
use super::pacer::{Command, Pacer};
use crate::protocol::dialect::{Framing, Incoming, Outgoing};
use crate::{Leg, LineEvent};

/// About twenty seconds of a call.
const EVENT_QUEUE: usize = 4096;
const COMMAND_QUEUE: usize = 64;
/// Sending blocks only once the peer has left the socket's buffers full.
const LONGEST_SEND: Duration = Duration::from_millis(250);
pub(super) const LONGEST_GOODBYE: Duration = Duration::from_secs(2);
/// With more lines open than this, waking each call's thread for every frame would cost more than all its work.
const FEW_LINES: usize = 16;
/// How long events may then take to reach it. They keep their own times, so this delays only the caller's next move.
const LEAST_DELAY: Millis = Millis(60.0);
/// The more calls there are, the less of each is still in the processor's cache when its thread wakes.
const DELAY_PER_LINE: Millis = Millis(0.6);
/// The share of that delay for which frames are joined. For the rest, the thread sleeps.
const JOINING: f64 = 0.25;

static OPEN_LINES: AtomicUsize = AtomicUsize::new(0);

fn allowed_delay() -> Millis {
    match OPEN_LINES.load(Ordering::Relaxed) {
        ..=FEW_LINES => Millis::ZERO,
        lines => LEAST_DELAY.max(DELAY_PER_LINE * lines as f64),
    }
}

/// A connected call in some protocol.
pub(crate) trait Transport: Send + 'static {
    /// Whether the call starts unanswered, until an [`Event::Answered`].
    const RINGS: bool = false;

    fn framing(&self) -> Framing;

    /// Failures show up in [`Transport::receive`].
    fn send(&mut self, message: Outgoing) -> impl Future<Output = ()> + Send;

    /// Must be safe to cancel.
    fn receive(&mut self) -> impl Future<Output = Vec<Incoming>> + Send;
}

/// The runtime that all network lines share.
pub(crate) fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    RUNTIME.get_or_init(Runtime::new).as_ref().map_err(|cause| Error::rig(format!("cannot start threads: {cause}")))
}

pub(crate) struct NetworkLine {
    framing: Framing,
    runtime: &'static Runtime,
    commands: mpsc::Sender<Command>,
    events: mpsc::Receiver<LineEvent>,
    task: JoinHandle<()>,
    is_answered: bool,
    is_held: bool,
}

impl NetworkLine {
    pub(crate) fn start<T: Transport>(transport: T) -> Result<Self> {
        let (runtime, framing) = (runtime()?, transport.framing());
        let (commands, command_queue) = mpsc::channel(COMMAND_QUEUE);
        let (event_queue, events) = mpsc::channel(EVENT_QUEUE);
        let task = runtime.spawn(drive(transport, command_queue, event_queue));
        OPEN_LINES.fetch_add(1, Ordering::Relaxed);
        Ok(Self { framing, runtime, commands, events, task, is_answered: !T::RINGS, is_held: false })
    }

    fn command(&self, command: Command) {
        // If the call is over, `next_event` says so.
        let _ = self.commands.blocking_send(command);
    }
}

impl Leg for NetworkLine {
    fn info(&self) -> LineInfo {
        let Framing { caller_rate, bot_rate, .. } = self.framing;
        LineInfo { kind: LineKind::Network, caller_rate, bot_rate, loopback: false }
    }

    fn play(&mut self, clip: &Clip) {
        self.command(Command::Play(clip.resampled(self.framing.caller_rate).samples));
    }

    fn press(&mut self, keys: &str) {
        self.command(Command::Press(keys.into()));
    }

    fn cancel(&mut self) {
        self.command(Command::Cancel);
    }

    fn is_through(&self) -> bool {
        self.is_answered && !self.is_held
    }

    fn next_event(&mut self) -> Option<LineEvent> {
        if self.events.is_empty() {
            std::thread::sleep((allowed_delay() * (1.0 - JOINING)).to_duration());
        }
        let event = self.events.blocking_recv()?;
        match event {
            LineEvent::Note(Entry { event: Event::Answered, .. }) => self.is_answered = true,
            LineEvent::Note(Entry { event: Event::Held, .. }) => self.is_held = true,
            LineEvent::Note(Entry { event: Event::Resumed, .. }) => self.is_held = false,
            _ => {}
        }
        Some(event)
    }
}

impl Drop for NetworkLine {
    fn drop(&mut self) {
        OPEN_LINES.fetch_sub(1, Ordering::Relaxed);
        self.events.close();
        let _ = self.runtime.block_on(&mut self.task);
    }
}

async fn drive(mut transport: impl Transport, mut commands: mpsc::Receiver<Command>, events: mpsc::Sender<LineEvent>) {
    let framing @ Framing { frame, push_to_talk, .. } = transport.framing();
    let paced = Entry { at: Millis::ZERO, event: Event::Paced(Pacing { frame, push_to_talk }) };
    let _ = events.send(LineEvent::Note(paced)).await;
    let mut pacer = Pacer::new(framing);
    let start = Instant::now();
    let now = || Millis::from(start.elapsed());
    let mut batch = Batch::default();
    let mut tick = pin!(sleep_until(start + pacer.next_tick().to_duration()));
    while !pacer.is_over() && !events.is_closed() {
        tokio::select! {
            // In this order, so that a flood from the peer cannot hold up the caller's audio.
            biased;
            Some(command) = commands.recv() => pacer.apply(command),
            () = &mut tick => {
                for message in pacer.tick(now()) {
                    if pacer.is_connected() && timeout(LONGEST_SEND, transport.send(message)).await.is_err() {
                        pacer.end(now(), Event::PeerFault { reason: "it stopped reading the caller's audio".into() });
                    }
                }
                tick.as_mut().reset(start + pacer.next_tick().to_duration());
            }
            // A timer fires only once the runtime gets a turn, which a socket that is always ready would put off.
            messages = transport.receive(), if pacer.is_connected() && now() < pacer.next_tick() => {
                let arrival = now();
                messages.into_iter().for_each(|message| pacer.receive(arrival, message));
            }
        }
        let joined = if pacer.is_over() { 0 } else { framing.caller_rate.samples_in(allowed_delay() * JOINING) };
        for event in batch.pass(pacer.take_events(), joined) {
            // A full queue holds up the next tick, which the pacer reports.
            let _ = events.send(event).await;
        }
    }
    let _ = timeout(LONGEST_GOODBYE, transport.send(Outgoing::HangUp)).await;
}
