//! A LiveKit room: its signalling, around a call with one peer connection each way.

use std::time::{Duration, UNIX_EPOCH};

use prost::Message;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use super::peer::TRACK;
use super::{Call, Direction, IceSettings, Peer};
use crate::network::destination::Destination;
use crate::network::spoken::{Received, Socket};
use crate::network::websocket::{self, WebSocket};
use crate::protocol::dialect::{Frame, Framing, Incoming};
use crate::protocol::livekit::signal::{
    self, AddTrack, Description, Leave, Participant, Request, Response, Subscription,
};

pub(crate) struct Room {
    /// The caller's.
    pub(crate) identity: String,
    signalling: WebSocket,
    call: Call,
    unsent: Vec<Request>,
    ping_interval: Duration,
    next_ping: Instant,
    /// Whose microphone the rig hears, and that track.
    bot: Option<(String, String)>,
    is_heard: bool,
}

impl Room {
    pub(crate) async fn join(destination: &Destination, ice: &IceSettings) -> Result<Self, String> {
        let mut signalling = websocket::connect(destination).await?;
        let join = match signalling.receive().await {
            Received::Frame(frame) => decode(frame)?.join,
            Received::Messages(_) => None,
        };
        let join = join.ok_or("it did not let the rig join")?;
        let mut call = Call::new(Peer::new(ice, &destination.url).await?, Direction::Sendonly, Some("_reliable"))?;
        call.listener = Some(Peer::new(ice, &destination.url).await?);
        let (id, name) = (TRACK.into(), "microphone".into());
        let track = AddTrack { id, name, disables_dtx: true, source: signal::MICROPHONE, disables_red: true };
        let offer = Description { kind: "offer".into(), sdp: call.peer.offer()?, id: 1 };
        let mut room = Self {
            identity: join.participant.unwrap_or_default().identity,
            signalling,
            call,
            unsent: vec![
                Request { add_track: Some(track), ..Request::default() },
                Request { offer: Some(offer), ..Request::default() },
            ],
            ping_interval: Duration::from_secs(join.ping_interval.clamp(1, 30) as u64),
            next_ping: Instant::now(),
            bot: None,
            is_heard: false,
        };
        room.meet(join.others);
        Ok(room)
    }

    /// Subscribes to the bot's microphone alone, since background sound is a track of its own. Gives whether it has left.
    fn meet(&mut self, mut participants: Vec<Participant>) -> bool {
        participants.retain(|other| {
            other.identity != self.identity && self.bot.as_ref().is_none_or(|bot| bot.0 == other.identity)
        });
        participants.sort_by_key(|other| other.kind != signal::AGENT);
        let has_left = |other: &Participant| other.state == signal::DISCONNECTED;
        let microphone = |other: &Participant| {
            let track = other.tracks.iter().find(|track| track.source == signal::MICROPHONE && !has_left(other))?;
            Some((other.identity.clone(), track.id.clone()))
        };
        if let Some(bot) = participants.iter().find_map(microphone).filter(|bot| Some(bot) != self.bot.as_ref()) {
            let subscription = Some(Subscription { tracks: vec![bot.1.clone()], subscribes: true });
            self.unsent.push(Request { subscription, ..Request::default() });
            self.bot = Some(bot);
            return false;
        }
        self.bot.is_some() && participants.iter().any(has_left)
    }

    fn follow(&mut self, response: Response) -> Result<Option<Incoming>, String> {
        let listener = self.call.listener.as_mut().ok_or("the room has no subscriber")?;
        match response {
            Response { answer: Some(answer), .. } => self.call.peer.take_answer(&answer.sdp)?,
            Response { offer: Some(offer), .. } => {
                let answer =
                    Some(Description { kind: "answer".into(), sdp: listener.answer(&offer.sdp)?, id: offer.id });
                self.unsent.push(Request { answer, ..Request::default() });
            }
            Response { trickle: Some(trickle), .. } => {
                let peer = if trickle.target == signal::SUBSCRIBER { listener } else { &mut self.call.peer };
                let json: Value = serde_json::from_str(&trickle.json).unwrap_or_default();
                peer.add_candidate(json["candidate"].as_str().unwrap_or_default().into());
            }
            Response { update: Some(update), .. } => {
                return Ok(self.meet(update.participants).then_some(Incoming::HungUp));
            }
            Response { leave: Some(leave), .. } if leave.is_hang_up() => return Ok(Some(Incoming::HungUp)),
            Response { leave: Some(leave), .. } => {
                return Err(format!(
                    "the LiveKit server dropped the rig, with the `DisconnectReason` {}",
                    leave.reason
                ));
            }
            Response { outcome: Some(outcome), .. } if outcome.is_refusal() => {
                return Err(format!("the LiveKit server refused a request: {}", outcome.message));
            }
            Response { track_subscribed, .. } => self.is_heard |= track_subscribed.is_some(),
        }
        Ok(None)
    }
}

fn decode(frame: Frame) -> Result<Response, String> {
    Response::decode(&frame.into_bytes()?[..]).map_err(|_| "it sent a message that is not LiveKit's".into())
}

impl Socket for Room {
    fn framing(&self, of_dialect: Framing) -> Framing {
        self.call.framing(of_dialect)
    }

    fn complaint(&self) -> Option<String> {
        self.call.complaint().or_else(|| match (&self.bot, self.is_heard) {
            (None, _) => {
                Some("no agent joined with a microphone; is its worker running, and does it need `agent=NAME`?".into())
            }
            (Some(_), false) => Some("the agent did not subscribe to the caller".into()),
            (Some(_), true) => None,
        })
    }

    fn send_audio(&mut self, frame: &[f32]) {
        self.call.send_audio(frame);
    }

    /// The signalling goes out here too, since this is never cancelled for a message that comes in.
    async fn send(&mut self, frames: Vec<Frame>) {
        self.call.send(frames).await;
        let requests = self.unsent.drain(..).map(|request| Frame::Binary(request.encode_to_vec())).collect();
        self.signalling.send(requests).await;
    }

    async fn receive(&mut self) -> Received {
        let followed = tokio::select! {
            biased;
            () = sleep_until(self.next_ping) => {
                self.next_ping = Instant::now() + self.ping_interval;
                let ping = Some(UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64);
                self.unsent.push(Request { ping, ..Request::default() });
                Ok(None)
            }
            signal = self.signalling.receive() => match signal {
                Received::Frame(frame) => decode(frame).and_then(|response| self.follow(response)),
                Received::Messages(_) => Err("the connection to the LiveKit server was lost".into()),
            },
            received = self.call.receive() => return received,
        };
        // The server is not the bot, so its failures are not held against that.
        Received::Messages(followed.unwrap_or_else(|reason| Some(Incoming::Refused(reason))).into_iter().collect())
    }

    async fn close(&mut self) {
        self.unsent.push(Request { leave: Some(Leave { reason: 1, action: 0 }), ..Request::default() });
        self.send(Vec::new()).await;
        self.call.close().await;
        Socket::close(&mut self.signalling).await;
    }
}
