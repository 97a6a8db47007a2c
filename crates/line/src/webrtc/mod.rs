//! A call over WebRTC: Opus on a track each way, and a data channel for a dialect. Signalling is up to each line.

mod paths;
mod peer;
pub(crate) mod room;

use std::time::UNIX_EPOCH;

use audio::Millis;
use audio::codec::{FRAME, RATE};
use format::recording::{Event, Quality};
pub(crate) use paths::IceSettings;
pub(crate) use peer::{Direction, Peer};
use peer::{OPUS, PeerEvent};
use tokio::time::{Instant, sleep_until};

use crate::network::spoken::{Received, Socket};
use crate::protocol::dialect::{Frame, Framing, Incoming};
use crate::protocol::rtp::{Session, TUNNEL};

/// The recording ends without warning, so it is given the running figures this often.
const QUALITY_INTERVAL: Millis = Millis(1000.0);

pub(crate) struct Call {
    /// It carries the caller, and the bot too unless `listener` does.
    pub(crate) peer: Peer,
    pub(crate) listener: Option<Peer>,
    session: Session,
    start: Instant,
    next_quality: Millis,
    /// Until the call's clock starts, the track carries silence, since a server may take it for a track only then.
    next_silence: Option<Millis>,
    /// Blocks. For a server that wants to be told of the hang-up.
    pub(crate) goodbyes: Vec<Box<dyn FnOnce() + Send>>,
}

impl Call {
    /// `direction` is that of the caller's connection, and `channel` the label of any data channel.
    pub(crate) fn new(mut peer: Peer, direction: Direction, channel: Option<&str>) -> Result<Self, String> {
        let mut session = Session::new(fastrand::u64(..), UNIX_EPOCH.elapsed().unwrap_or_default());
        peer.add_track(session.agree_in_tunnel(OPUS), direction)?;
        channel.map_or(Ok(()), |label| peer.add_channel(label))?;
        let (start, next_silence) = (Instant::now(), Some(Millis::ZERO));
        Ok(Self {
            peer,
            listener: None,
            session,
            start,
            next_quality: QUALITY_INTERVAL,
            next_silence,
            goodbyes: Vec::new(),
        })
    }

    fn now(&self) -> Millis {
        self.start.elapsed().into()
    }

    fn speak(&mut self, frame: &[f32]) {
        for datagram in self.session.send(self.now(), frame) {
            self.peer.send_media(&datagram.bytes, datagram.is_control);
        }
    }

    fn on_time(&mut self) -> Vec<Incoming> {
        let now = self.now();
        if let Some(due) = self.next_silence.filter(|due| now >= *due) {
            self.next_silence = Some(due.max(now - FRAME) + FRAME);
            if self.peer.complaint().is_none() {
                self.speak(&vec![0.0; RATE.samples_in(FRAME)]);
            }
        }
        let mut messages = self.session.release(now);
        if now >= self.next_quality {
            self.next_quality = now + QUALITY_INTERVAL;
            // ICE vouches for the path, so a bot that sends nothing is silent and not cut off.
            let quality = self.session.quality().filter(|quality| quality.packets_received > 0);
            messages
                .extend(quality.map(|quality| Incoming::Note(Event::Network(Quality { encrypted: true, ..quality }))));
        }
        messages
    }
}

impl Socket for Call {
    fn framing(&self, of_dialect: Framing) -> Framing {
        // Each packet allows for the codecs' delay.
        Framing { caller_rate: RATE, bot_rate: RATE, frame: FRAME, codec_delay: Millis::ZERO, ..of_dialect }
    }

    fn complaint(&self) -> Option<String> {
        self.peer.complaint().or_else(|| self.listener.as_ref()?.complaint())
    }

    fn send_audio(&mut self, frame: &[f32]) {
        self.next_silence = None;
        self.speak(frame);
    }

    async fn send(&mut self, frames: Vec<Frame>) {
        self.peer.send_data(frames);
    }

    async fn receive(&mut self) -> Received {
        let wake =
            [self.session.deadline(), self.next_silence].into_iter().flatten().fold(self.next_quality, Millis::min);
        let listening = async {
            match &mut self.listener {
                Some(listener) => listener.next_event().await,
                None => std::future::pending().await,
            }
        };
        let event = tokio::select! {
            // In this order, so that a flood of media cannot hold up the rest.
            biased;
            () = sleep_until(self.start + wake.to_duration()) => return Received::Messages(self.on_time()),
            event = self.peer.next_event() => event,
            event = listening => event,
        };
        Received::Messages(match event {
            PeerEvent::Data(frame) => return Received::Frame(frame),
            PeerEvent::Media(bytes) => self.session.receive(self.now(), TUNNEL, &bytes),
            PeerEvent::Connected => Vec::new(),
            PeerEvent::Lost(reason) => vec![Incoming::Refused(reason)],
            PeerEvent::Closed => vec![Incoming::HungUp],
        })
    }

    async fn close(&mut self) {
        self.listener.iter_mut().chain([&mut self.peer]).for_each(Peer::close);
        for goodbye in std::mem::take(&mut self.goodbyes) {
            let _ = tokio::task::spawn_blocking(goodbye).await;
        }
    }
}
