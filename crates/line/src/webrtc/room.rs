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
use crate::protocol::livekit::roster::Roster;
use crate::protocol::livekit::signal::{self, AddTrack, Description, Leave, Participant, Request, Response};

/// The server closes its peer connections just after it has said why, and that may overtake the reason.
const WAIT_FOR_REASON: Duration = Duration::from_secs(2);

pub(crate) struct Room {
    pub(crate) roster: Roster,
    /// The server's id for the caller's track.
    pub(crate) microphone: String,
    /// Whether the bot had its microphone before the caller came.
    pub(crate) was_occupied: bool,
    signalling: WebSocket,
    call: Call,
    unsent: Vec<Request>,
    ping_interval: Duration,
    next_ping: Instant,
    /// The server's latest, which names the tracks that it sends.
    offer: String,
    is_heard: bool,
    is_closed: bool,
}

impl Room {
    pub(crate) async fn join(destination: &Destination, ice: &IceSettings) -> Result<Self, String> {
        let mut signalling = websocket::connect(destination).await?;
        let join = match signalling.receive().await {
            Received::Frame(frame) => decode(frame)?.join,
            Received::Messages(_) => None,
        };
        let join = join.ok_or("it did not let the rig join")?;
        let caller = join.participant.unwrap_or_default();
        if caller.permission.is_some_and(|permission| !permission.may_subscribe) {
            return Err("the token does not let the caller subscribe".into());
        }
        let mut call = Call::new(Peer::new(ice, &destination.url).await?, Direction::Sendonly, Some("_reliable"))?;
        call.listener = Some(Peer::new(ice, &destination.url).await?);
        let (id, name) = (TRACK.into(), "microphone".into());
        let track = AddTrack { id, name, disables_dtx: true, source: signal::MICROPHONE, disables_red: true };
        let mut room = Self {
            roster: Roster { caller: caller.identity, bot: None },
            microphone: String::new(),
            was_occupied: false,
            signalling,
            call,
            unsent: vec![Request { add_track: Some(track), ..Request::default() }],
            ping_interval: Duration::from_secs(join.ping_interval.clamp(1, 30) as u64),
            next_ping: Instant::now(),
            offer: String::new(),
            is_heard: false,
            is_closed: false,
        };
        room.meet(join.others);
        room.was_occupied = room.roster.bot.is_some();
        while room.microphone.is_empty() {
            room.send(Vec::new()).await;
            let signal = room.signalling.receive().await;
            if room.follow(signal)?.is_some() {
                return Err("it hung up before the caller had a microphone".into());
            }
        }
        let offer = Some(Description { kind: "offer".into(), sdp: room.call.peer.offer()?, id: 1 });
        room.unsent.push(Request { offer, ..Request::default() });
        Ok(room)
    }

    /// Gives whether the bot has left.
    fn meet(&mut self, participants: Vec<Participant>) -> bool {
        let changes = self.roster.meet(participants).into_iter();
        self.unsent.extend(changes.map(|change| Request { subscription: Some(change), ..Request::default() }));
        self.roster.bot.as_ref().is_some_and(|bot| bot.has_left)
    }

    fn follow(&mut self, signal: Received) -> Result<Option<Incoming>, String> {
        let Received::Frame(frame) = signal else { return Err("the connection to the LiveKit server was lost".into()) };
        let listener = self.call.listener.as_mut().ok_or("the room has no subscriber")?;
        match decode(frame)? {
            Response { answer: Some(answer), .. } => self.call.peer.take_answer(&answer.sdp)?,
            Response { offer: Some(offer), .. } => {
                let answer =
                    Some(Description { kind: "answer".into(), sdp: listener.answer(&offer.sdp)?, id: offer.id });
                self.unsent.push(Request { answer, ..Request::default() });
                self.offer = offer.sdp;
            }
            Response { published: Some(published), .. } => self.microphone = published.track.unwrap_or_default().id,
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
                return Err(match outcome.add_track {
                    Some(()) => "the LiveKit server refused the caller's microphone; may the token publish?".into(),
                    None => format!("the LiveKit server refused a request: {}", outcome.message),
                });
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
        let of_bot = match &self.roster.bot {
            None => Some("no agent joined with a microphone; is its worker running, and does it need `agent=NAME`?"),
            Some(bot) if !self.offer.contains(&bot.voice) => Some("the server did not pass on the agent's microphone"),
            Some(_) if !self.is_heard => Some("the agent did not subscribe to the caller"),
            Some(bot) => bot.is_starting.then_some("the agent's session did not start: it set no `lk.agent.state`"),
        };
        self.call.complaint().or(of_bot.map(String::from))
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
                if self.is_closed { Err("the LiveKit server closed the call without a reason".into()) } else { Ok(None) }
            }
            signal = self.signalling.receive() => self.follow(signal),
            received = self.call.receive(), if !self.is_closed => match received {
                Received::Messages(messages) if messages == [Incoming::HungUp] => {
                    (self.is_closed, self.next_ping) = (true, Instant::now() + WAIT_FOR_REASON);
                    Ok(None)
                }
                received => return received,
            },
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
