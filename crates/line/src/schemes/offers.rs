//! WebRTC lines whose offer and answer are one HTTP request.

use base::Result;
use format::target::{Address, Observable};
use reqwest::Method;
use reqwest::header::LOCATION;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::websockets::{json_object, realtime_settings};
use crate::network::destination::Destination;
use crate::network::runtime;
use crate::network::server::Server;
use crate::protocol::pipecat::channel::Channel;
use crate::protocol::realtime::{self, Realtime};
use crate::webrtc::{Call, Direction, IceSettings, Peer};
use crate::{Dialer, Leg};

enum Signalling {
    /// As Pipecat's SmallWebRTC has it, with any `request_data`.
    Json(Option<Map<String, Value>>),
    Realtime(realtime::Settings),
    /// With the WHEP URL at which the bot is heard, if it does not answer on the same connection.
    Whip(Option<String>),
}

struct OfferDialer {
    server: Server,
    ice: IceSettings,
    signalling: Signalling,
}

pub(super) fn json(mut address: Address) -> Result<Box<dyn Dialer>> {
    dialer(Signalling::Json(json_object(&mut address.options, "session")?), address)
}

pub(super) fn realtime(mut address: Address) -> Result<Box<dyn Dialer>> {
    let settings = realtime::Settings { has_audio_track: true, ..realtime_settings(&mut address.options)? };
    dialer(Signalling::Realtime(settings), address)
}

pub(super) fn whip(mut address: Address) -> Result<Box<dyn Dialer>> {
    dialer(Signalling::Whip(address.options.text("whep")), address)
}

fn dialer(signalling: Signalling, mut address: Address) -> Result<Box<dyn Dialer>> {
    let mut server = Server::new(&mut address)?;
    let mut ice = IceSettings::new(&mut address.options, &mut server.destination.secrets)?;
    // The library begins SCTP only as the DTLS client, and aiortc up to 1.15 never does when it answers, so no data
    // channel would open. Hosted services, which could not be tried, get the offer that a browser makes.
    ice.dtls_client.get_or_insert(match signalling {
        Signalling::Json(_) => true,
        Signalling::Realtime(_) => server.destination.url.scheme() == "http",
        Signalling::Whip(_) => false,
    });
    address.options.finish()?;
    Ok(Box::new(OfferDialer { server, ice, signalling }))
}

impl OfferDialer {
    fn connect(&self, destination: &Destination) -> Result<Box<dyn Leg>, String> {
        let (endpoint, secrets) = (&self.server.endpoint, &destination.secrets);
        let new_peer = |server: &Destination| endpoint.wait_for(Peer::new(&self.ice, &server.url));
        let new_call = |direction, channel| Call::new(new_peer(destination)?, direction, channel);
        match &self.signalling {
            Signalling::Json(data) => {
                let mut call = new_call(Direction::Sendrecv, Some("chat"))?;
                let mut offer = json!({ "sdp": call.peer.offer()?, "type": "offer" });
                if let Some(data) = data {
                    offer["request_data"] = json!(data);
                }
                let answer = destination.request(Method::POST, "application/json", &offer.to_string())?;
                let answer: Value = serde_json::from_slice(&answer.body).unwrap_or_default();
                take_answer(&mut call.peer, answer["sdp"].as_str().ok_or("its answer is not JSON with an `sdp`")?)?;
                endpoint.begin(call, Channel::new(answer["pc_id"].is_string()), secrets)
            }
            Signalling::Realtime(settings) => {
                let mut call = new_call(Direction::Sendrecv, Some("oai-events"))?;
                exchange(&mut call.peer, destination)?;
                endpoint.begin(call, Realtime::new(settings.clone()), secrets)
            }
            Signalling::Whip(whep) => {
                let mut call = new_call(if whep.is_some() { Direction::Sendonly } else { Direction::Sendrecv }, None)?;
                call.goodbyes.extend(exchange(&mut call.peer, destination)?.map(deletion));
                if let Some(whep) = whep {
                    let mut source = destination.clone();
                    source.move_to(whep, &destination.url)?;
                    let listener = call.listener.insert(new_peer(&source)?);
                    listener.add_track(0, Direction::Recvonly)?;
                    call.goodbyes.extend(
                        exchange(listener, &source).map_err(|cause| format!("for WHEP, {cause}"))?.map(deletion),
                    );
                }
                endpoint.begin(call, Channel::new(false), secrets)
            }
        }
    }
}

/// Posts the offer as SDP. Gives where the server keeps the session, if it says.
fn exchange(peer: &mut Peer, destination: &Destination) -> Result<Option<Destination>, String> {
    let answer = destination.request(Method::POST, "application/sdp", &peer.offer()?)?;
    take_answer(peer, &String::from_utf8_lossy(&answer.body))?;
    let mut session = destination.clone();
    let location = answer.headers.get(LOCATION).and_then(|location| location.to_str().ok());
    Ok(location.and_then(|location| session.move_to(location, &destination.url).ok()).map(|()| session))
}

fn take_answer(peer: &mut Peer, sdp: &str) -> Result<(), String> {
    // It may open sockets.
    let _within_runtime = runtime().map_err(|cause| cause.to_string())?.enter();
    peer.take_answer(sdp)
}

fn deletion(session: Destination) -> Box<dyn FnOnce() + Send> {
    Box::new(move || drop(session.request(Method::DELETE, "application/sdp", "")))
}

impl Dialer for OfferDialer {
    fn shows(&self) -> &'static [Observable] {
        match self.signalling {
            Signalling::Json(_) => Observable::VARIANTS,
            Signalling::Realtime(_) => &Observable::SPEECH_AND_TOOLS,
            Signalling::Whip(_) => &[],
        }
    }

    fn dial(&self) -> Result<Box<dyn Leg>> {
        self.server.call(|destination| self.connect(destination))
    }
}
