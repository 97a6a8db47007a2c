//! Joins a new LiveKit room for each call, with a token that dispatches the agent.

use audio::Millis;
use base::Result;
use format::target::{Address, Observable};
use serde_json::{Map, Value, json};

use crate::network::destination::Destination;
use crate::network::server::Server;
use crate::network::spoken::Endpoint;
use crate::protocol::livekit::data::RoomData;
use crate::protocol::livekit::{signal, token};
use crate::webrtc::IceSettings;
use crate::webrtc::room::Room;
use crate::{Dialer, Leg};

/// A worker may have to start a process for the agent.
const WAIT_FOR_AGENT: Millis = Millis(30_000.0);

struct LiveKit {
    server: Server,
    ice: IceSettings,
    /// `None` where the token comes from elsewhere.
    issuer: Option<Issuer>,
}

struct Issuer {
    key: String,
    secret: String,
    room: Option<String>,
    /// All but the room.
    claims: Value,
}

pub(super) fn dialer(mut address: Address) -> Result<Box<dyn Dialer>> {
    Endpoint::allow(&mut address, WAIT_FOR_AGENT);
    let mut server = Server::new(&mut address)?;
    let (has_token, secrets, options) = (server.has_token(), &mut server.destination.secrets, &mut address.options);
    let ice = IceSettings::new(options, secrets)?;
    let mut issuer = None;
    if !has_token {
        let mut read = |option, usual: &str| secrets.read(option, &options.text(option).unwrap_or(usual.into()));
        let (key, secret) = (read("api_key_env", "LIVEKIT_API_KEY")?, read("api_secret_env", "LIVEKIT_API_SECRET")?);
        let attributes = secrets.pairs(options, "attribute", "attribute_env")?;
        let attributes: Map<String, Value> = attributes.into_iter().map(|(name, value)| (name, value.into())).collect();
        let mut claims =
            json!({ "sub": options.text("identity").unwrap_or("voicerig".into()), "attributes": attributes });
        let (agent, metadata) = (options.text("agent"), options.text("metadata"));
        if agent.is_some() || metadata.is_some() {
            let dispatch = json!({ "agentName": agent.unwrap_or_default(), "metadata": metadata.unwrap_or_default() });
            claims["roomConfig"] = json!({ "agents": [dispatch] });
        }
        issuer = Some(Issuer { key, secret, room: options.text("room"), claims });
    }
    address.options.finish()?;
    Ok(Box::new(LiveKit { server, ice, issuer }))
}

impl Issuer {
    fn dispatches_to_named_room(&self) -> bool {
        self.room.is_some() && self.claims.get("roomConfig").is_some()
    }

    fn token(&self) -> String {
        // An agent is dispatched only as a room is made.
        let room = self.room.clone().unwrap_or_else(|| format!("voicerig-{:016x}", fastrand::u64(..)));
        let mut claims = self.claims.clone();
        claims["video"] =
            json!({ "roomJoin": true, "room": room, "canPublish": true, "canSubscribe": true, "canPublishData": true });
        token(&self.key, &self.secret, claims)
    }
}

impl LiveKit {
    fn join(&self, destination: &mut Destination) -> Result<Box<dyn Leg>, String> {
        self.issuer.iter().try_for_each(|issuer| destination.set_token(&issuer.token()))?;
        let url = &mut destination.url;
        // LiveKit's own clients take the server's HTTP address too.
        let _ = url.set_scheme(&url.scheme().replace("http", "ws"));
        url.set_path(&format!("{}/rtc", url.path().trim_end_matches('/')));
        url.query_pairs_mut().extend_pairs([("protocol", signal::VERSION), ("auto_subscribe", "0")]);
        let room = self.server.endpoint.wait_for(Room::join(destination, &self.ice))?;
        // It is an earlier call's, whose session is over, so every turn would fail.
        if room.was_occupied && self.issuer.as_ref().is_some_and(Issuer::dispatches_to_named_room) {
            return Err("the room already has a bot, and only a new room gets an agent; leave `room` out".into());
        }
        let data = RoomData::new(room.roster.caller.clone(), room.microphone.clone());
        self.server.endpoint.begin(room, data, &destination.secrets)
    }
}

impl Dialer for LiveKit {
    fn shows(&self) -> &'static [Observable] {
        &[Observable::Heard, Observable::Tools]
    }

    fn dial(&self) -> Result<Box<dyn Leg>> {
        self.server.call(|destination| self.join(destination))
    }
}
