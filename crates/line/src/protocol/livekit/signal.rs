//! The parts of LiveKit's `livekit_rtc.proto` that the rig uses. In a request or response, at most one field is set.

use std::collections::BTreeMap;

use prost::Message;

/// With one peer connection to publish, and one that the server offers for what the client subscribes to.
pub(crate) const VERSION: &str = "15";
pub(crate) const MICROPHONE: i32 = 2;
pub(crate) const SUBSCRIBER: i32 = 1;

#[derive(Message)]
pub(crate) struct Request {
    #[prost(message, tag = 1)]
    pub offer: Option<Description>,
    #[prost(message, tag = 2)]
    pub answer: Option<Description>,
    #[prost(message, tag = 4)]
    pub add_track: Option<AddTrack>,
    #[prost(message, tag = 6)]
    pub subscription: Option<Subscription>,
    #[prost(message, tag = 8)]
    pub leave: Option<Leave>,
    /// In milliseconds since the Unix epoch.
    #[prost(int64, optional, tag = 14)]
    pub ping: Option<i64>,
}

#[derive(Message)]
pub(crate) struct Response {
    #[prost(message, tag = 1)]
    pub join: Option<Join>,
    #[prost(message, tag = 2)]
    pub answer: Option<Description>,
    #[prost(message, tag = 3)]
    pub offer: Option<Description>,
    #[prost(message, tag = 4)]
    pub trickle: Option<Trickle>,
    #[prost(message, tag = 5)]
    pub update: Option<Update>,
    #[prost(message, tag = 6)]
    pub published: Option<Published>,
    #[prost(message, tag = 8)]
    pub leave: Option<Leave>,
    #[prost(message, tag = 22)]
    pub outcome: Option<Outcome>,
    /// Somebody has begun to receive the client's track.
    #[prost(message, tag = 23)]
    pub track_subscribed: Option<()>,
}

#[derive(Message)]
pub(crate) struct Description {
    #[prost(string, tag = 1)]
    pub kind: String,
    #[prost(string, tag = 2)]
    pub sdp: String,
    #[prost(uint32, tag = 3)]
    pub id: u32,
}

/// Its type is audio, which is zero.
#[derive(Message)]
pub(crate) struct AddTrack {
    #[prost(string, tag = 1)]
    pub id: String,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(bool, tag = 7)]
    pub disables_dtx: bool,
    #[prost(int32, tag = 8)]
    pub source: i32,
    #[prost(bool, tag = 13)]
    pub disables_red: bool,
}

#[derive(Message)]
pub(crate) struct Published {
    #[prost(message, tag = 2)]
    pub track: Option<Track>,
}

#[derive(Message)]
pub(crate) struct Subscription {
    #[prost(string, repeated, tag = 1)]
    pub tracks: Vec<String>,
    #[prost(bool, tag = 2)]
    pub subscribes: bool,
}

#[derive(Message)]
pub(crate) struct Leave {
    #[prost(int32, tag = 2)]
    pub reason: i32,
    /// Zero unless the client is to come back.
    #[prost(int32, tag = 3)]
    pub action: i32,
}

#[derive(Message)]
pub(crate) struct Join {
    #[prost(message, tag = 2)]
    pub participant: Option<Participant>,
    #[prost(message, repeated, tag = 3)]
    pub others: Vec<Participant>,
    /// In seconds.
    #[prost(int32, tag = 11)]
    pub ping_interval: i32,
}

#[derive(Message)]
pub(crate) struct Trickle {
    /// A browser's `RTCIceCandidateInit`.
    #[prost(string, tag = 1)]
    pub json: String,
    #[prost(int32, tag = 2)]
    pub target: i32,
}

#[derive(Message)]
pub(crate) struct Update {
    #[prost(message, repeated, tag = 1)]
    pub participants: Vec<Participant>,
}

#[derive(Message)]
pub(crate) struct Participant {
    #[prost(string, tag = 2)]
    pub identity: String,
    #[prost(int32, tag = 3)]
    pub state: i32,
    #[prost(message, repeated, tag = 4)]
    pub tracks: Vec<Track>,
    #[prost(message, tag = 11)]
    pub permission: Option<Permission>,
    #[prost(int32, tag = 14)]
    pub kind: i32,
    #[prost(btree_map = "string, string", tag = 15)]
    pub attributes: BTreeMap<String, String>,
}

#[derive(Message)]
pub(crate) struct Permission {
    #[prost(bool, tag = 1)]
    pub may_subscribe: bool,
}

#[derive(Message)]
pub(crate) struct Track {
    #[prost(string, tag = 1)]
    pub id: String,
    #[prost(string, tag = 3)]
    pub name: String,
    #[prost(int32, tag = 9)]
    pub source: i32,
}

#[derive(Message)]
pub(crate) struct Outcome {
    #[prost(int32, tag = 2)]
    pub reason: i32,
    #[prost(string, tag = 3)]
    pub message: String,
    /// Set if that was the request.
    #[prost(message, tag = 5)]
    pub add_track: Option<()>,
}

impl Leave {
    /// Whether the bot's side ended the call: it removed the caller, or deleted or closed the room.
    pub(crate) fn is_hang_up(&self) -> bool {
        self.action == 0 && matches!(self.reason, 4 | 5 | 10 | 16)
    }
}

impl Outcome {
    /// The others are success, and a request that is queued.
    pub(crate) fn is_refusal(&self) -> bool {
        !matches!(self.reason, 0 | 4)
    }
}
