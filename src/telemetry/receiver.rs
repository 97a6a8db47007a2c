//! Takes telemetry over HTTP: OTLP at `/v1/traces` or by gRPC, and the rig's own JSON events at `/events`.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use base::{Error, Result};
use format::recording::Event;
use format::telemetry::BotEvent;
use net::{HttpServer, Request, Response};
use reqwest::StatusCode;
use serde_json::Value;

use crate::telemetry::otlp;

/// Of events as JSON: hours of an ordinary bot's.
const MOST_BYTES_IN_A_CALL: usize = 8 << 20;

/// It listens for as long as the rig runs.
#[derive(Clone, Default)]
pub(crate) struct Receiver(Arc<Mutex<Inbox>>);

#[derive(Default)]
pub(super) struct Inbox {
    pub(crate) events: Vec<Event>,
    pub(crate) last_export: Option<Instant>,
    pub(crate) has_had_events: bool,
    bytes: usize,
}

impl Receiver {
    /// `address` is a port on the loopback interface, or `HOST:PORT`.
    pub(crate) fn listen(address: &str) -> Result<Self> {
        let whole = if address.contains(':') { address.into() } else { format!("127.0.0.1:{address}") };
        let server = HttpServer::bind(&whole).map_err(|cause| {
            Error::input(format!("cannot take telemetry at `{whole}` (`telemetry_listen`): {cause}"))
        })?;
        let receiver = Self::default();
        let serving = receiver.clone();
        std::thread::spawn(move || server.serve(move |request| serving.take(&request)));
        Ok(receiver)
    }

    /// What has come so far belongs to earlier calls.
    pub(super) fn begin_call(&self) {
        let mut inbox = self.inbox();
        (inbox.events, inbox.bytes) = (Vec::new(), 0);
    }

    pub(super) fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self, request: &Request) -> Response {
        let is_json = request.content_type.contains("json");
        let accepted =
            if is_json { Response::ok("application/json", "{}") } else { Response::ok("application/x-protobuf", "") };
        let path = match request.path.strip_prefix("/opentelemetry.proto.collector.") {
            Some("trace.v1.TraceService/Export") => "/v1/traces",
            Some(_) => return accepted,
            None => &request.path,
        };
        let is_export = path == "/v1/traces";
        let events = match path {
            "/v1/traces" if is_json => otlp::read_json(&request.body).ok_or("the body is not OTLP in JSON".into()),
            "/v1/traces" => otlp::read_protobuf(&request.body).ok_or("the body is not OTLP in protobuf".into()),
            "/events" => own_events(&request.body).map_err(|cause| cause.to_string()),
            // An exporter that is given one endpoint sends these too, and would complain of a refusal.
            "/v1/metrics" | "/v1/logs" => return accepted,
            _ => return Response::refusal(StatusCode::NOT_FOUND, "post OTLP to /v1/traces, or JSON events to /events"),
        };
        let events = match events {
            Ok(events) => events,
            Err(reason) => return Response::refusal(StatusCode::BAD_REQUEST, &reason),
        };
        let bytes: usize = events.iter().map(|event| serde_json::to_vec(event).map_or(0, |json| json.len())).sum();
        let mut inbox = self.inbox();
        if inbox.bytes + bytes > MOST_BYTES_IN_A_CALL {
            return Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, "this call has had its 8 MiB of telemetry");
        }
        inbox.bytes += bytes;
        if is_export {
            inbox.last_export = Some(Instant::now());
            inbox.events.extend(events.into_iter().map(|telemetry| Event::Exported { telemetry }));
        } else {
            inbox.has_had_events = true;
            inbox.events.extend(events.into_iter().map(|telemetry| Event::Telemetry { telemetry }));
        }
        accepted
    }
}

/// One event, a list of them, or one on each line.
fn own_events(body: &[u8]) -> serde_json::Result<Vec<BotEvent>> {
    let mut events = Vec::new();
    for value in serde_json::Deserializer::from_slice(body).into_iter() {
        match value? {
            list @ Value::Array(_) => events.extend(serde_json::from_value::<Vec<BotEvent>>(list)?),
            one => events.push(serde_json::from_value(one)?),
        }
    }
    Ok(events)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(receiver: &Receiver, path: &str, body: &str) -> u16 {
        let request = Request {
            path: path.into(),
            content_type: "application/json".into(),
            authorization: String::new(),
            body: body.into(),
        };
        receiver.take(&request).status.as_u16()
    }

    #[test]
    fn events_are_taken_in_any_grouping_and_mistakes_are_refused() {
        let (receiver, event) = (Receiver::default(), r#"{"type":"heard","text":"hi"}"#);
        assert_eq!(post(&receiver, "/events", &format!("{event}\n[{event},{event}]")), 200);
        assert_eq!(post(&receiver, "/events", r#"{"type":"herd"}"#), 400);
        assert_eq!(post(&receiver, "/v1/traces", "["), 400);
        assert_eq!(post(&receiver, "/", event), 404);
        assert_eq!(receiver.inbox().events.len(), 3);
    }

    #[test]
    fn a_flood_is_cut_off_until_the_next_call() {
        let receiver = Receiver::default();
        let event = format!(r#"{{"type":"reply","text":"{}"}}"#, "a".repeat(MOST_BYTES_IN_A_CALL * 2 / 3));
        assert_eq!([(); 2].map(|()| post(&receiver, "/events", &event)), [200, 413]);
        receiver.begin_call();
        assert_eq!(post(&receiver, "/events", &event), 200);
    }
}
