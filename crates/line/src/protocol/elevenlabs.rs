//! ElevenLabs agents' WebSocket: JSON events that hold audio in base64.

use audio::g711::Law;
use audio::{Millis, PcmReader, Rate};
use format::telemetry::{Report, ToolCall};
use serde_json::{Map, Value, json};

use super::chat::plain;
use super::dialect::{Dialect, Encoding, Frame, Framing, Incoming, Outgoing};

const USUAL: Encoding = Encoding::Linear(Rate(16_000));

pub(crate) struct ElevenLabs {
    tool_results: Map<String, Value>,
    /// The caller's and the bot's, once the server has named them.
    encodings: Option<[Encoding; 2]>,
    reader: PcmReader,
    /// Audio up to this event was interrupted.
    interrupted: Option<u64>,
    unsent: Vec<Frame>,
}

fn encoding(name: &Value) -> Result<Encoding, String> {
    let Some(name) = name.as_str() else { return Ok(USUAL) };
    let linear = name.strip_prefix("pcm_").and_then(|rate| Encoding::linear(rate.parse().ok()?));
    linear
        .or((name == "ulaw_8000").then_some(Encoding::Telephone(Law::Mu)))
        .ok_or_else(|| format!("its audio has the unknown format `{name}`"))
}

impl ElevenLabs {
    /// `session` holds overrides and dynamic variables.
    pub(crate) fn new(mut session: Map<String, Value>, tool_results: Map<String, Value>) -> Self {
        session.insert("type".into(), "conversation_initiation_client_data".into());
        let unsent = vec![Frame::json(session.into())];
        Self { tool_results, encodings: None, reader: PcmReader::default(), interrupted: None, unsent }
    }

    fn call_client_tool(&mut self, call: &Value) -> Vec<Incoming> {
        let name = call["tool_name"].as_str().unwrap_or_default();
        let mut messages = vec![Incoming::tool_call(name, call["parameters"].clone())];
        match self.tool_results.get(name) {
            Some(result) => self.unsent.push(Frame::json(json!({
                "type": "client_tool_result", "tool_call_id": call["tool_call_id"], "result": plain(result), "is_error": false,
            }))),
            None if call["expects_response"] == false => {}
            None => messages.push(Incoming::unanswered_tool(name)),
        }
        messages
    }
}

fn servers_tool(call: &Value, error: Option<String>) -> Vec<Incoming> {
    let (name, arguments) = (call["tool_name"].as_str().unwrap_or_default().into(), call["parameters"].clone());
    vec![Incoming::report(Report::ToolCall(Box::new(ToolCall {
        name,
        arguments,
        result: call["result"].clone(),
        error,
    })))]
}

impl Dialect for ElevenLabs {
    fn framing(&self) -> Framing {
        let [caller, bot] = self.encodings.unwrap_or([USUAL; 2]);
        Framing::new(caller.rate(), bot.rate(), Millis(20.0))
    }

    fn awaits(&self) -> Option<&'static str> {
        self.encodings.is_none().then_some("`conversation_initiation_metadata`")
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        match (message, self.encodings) {
            (Outgoing::Audio(samples), Some([caller, _])) => {
                vec![Frame::json(json!({ "user_audio_chunk": caller.encode(&samples) }))]
            }
            _ => Vec::new(),
        }
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let event = frame.into_json()?;
        let kind = event["type"].as_str().unwrap_or_default();
        let body = event.get(format!("{kind}_event")).unwrap_or(&event[kind]);
        let text = |text: &Value| text.as_str().unwrap_or_default().trim().to_owned();
        Ok(match kind {
            "conversation_initiation_metadata" if self.encodings.is_none() => {
                self.encodings =
                    Some([encoding(&body["user_input_audio_format"])?, encoding(&body["agent_output_audio_format"])?]);
                Vec::new()
            }
            "audio" if self.interrupted.zip(body["event_id"].as_u64()).is_some_and(|(until, id)| id <= until) => {
                Vec::new()
            }
            "audio" => {
                let samples = self.encodings.unwrap_or([USUAL; 2])[1].decode(&body["audio_base_64"], &mut self.reader);
                vec![Incoming::Audio(samples.ok_or("its audio has no `audio_base_64`")?)]
            }
            "interruption" => {
                (self.interrupted, self.reader) = (body["event_id"].as_u64(), PcmReader::default());
                vec![Incoming::Clear]
            }
            "ping" => {
                self.unsent.push(Frame::json(json!({ "type": "pong", "event_id": body["event_id"] })));
                Vec::new()
            }
            "user_transcript" => vec![Incoming::report(Report::Heard {
                text: text(&event["user_transcription_event"]["user_transcript"]),
            })],
            "agent_response" => vec![Incoming::report(Report::Reply { text: text(&body["agent_response"]) })],
            "client_tool_call" => self.call_client_tool(body),
            // The client's tools and MCP's have events of their own, with the arguments.
            "agent_tool_response" if body["tool_type"] != "client" && body["tool_type"] != "mcp" => {
                servers_tool(body, (body["is_error"] == true).then(|| "no reason given".into()))
            }
            "mcp_tool_call" => match body["state"].as_str().unwrap_or_default() {
                "success" => servers_tool(body, None),
                "failure" => servers_tool(body, Some(text(&body["error_message"]))),
                "awaiting_approval" => {
                    vec![Incoming::Refused(format!("the MCP tool {} needs approval", body["tool_name"]))]
                }
                _ => Vec::new(),
            },
            "client_error" => {
                vec![Incoming::report(Report::Failed { message: text(&event["error_event"]["message"]) })]
            }
            _ => Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::dialect::testing::{as_json, audio_in};

    fn started() -> ElevenLabs {
        let mut agent = ElevenLabs::new(Map::new(), Map::from_iter([("track".into(), json!({ "day": 5 }))]));
        assert_eq!(as_json(agent.take_unsent()), [json!({ "type": "conversation_initiation_client_data" })]);
        let formats = json!({ "user_input_audio_format": "ulaw_8000", "agent_output_audio_format": "pcm_22050" });
        hear(&mut agent, "conversation_initiation_metadata", formats);
        agent
    }

    fn hear(agent: &mut ElevenLabs, kind: &str, body: Value) -> Vec<Incoming> {
        let field = if kind.contains("tool") { kind.into() } else { format!("{kind}_event") };
        agent.decode(Frame::json(json!({ "type": kind, field: body }))).unwrap()
    }

    #[test]
    fn the_agent_names_the_formats_and_an_interruption_drops_its_late_audio() {
        let mut agent = started();
        assert_eq!((agent.awaits(), agent.framing()), (None, Framing::new(Rate(8000), Rate(22_050), Millis(20.0))));
        assert_eq!(as_json(agent.encode(Outgoing::Audio(vec![0.0; 3]))), [json!({ "user_audio_chunk": "////" })]);
        assert_eq!(hear(&mut agent, "interruption", json!({ "event_id": 4 })), [Incoming::Clear]);
        let heard =
            [4, 5].map(|id| audio_in(&hear(&mut agent, "audio", json!({ "event_id": id, "audio_base_64": "AEA=" }))));
        assert_eq!(heard, [vec![], vec![0.5]]);
        hear(&mut agent, "ping", json!({ "event_id": 6 }));
        assert_eq!(as_json(agent.take_unsent()), [json!({ "type": "pong", "event_id": 6 })]);
    }

    #[test]
    fn each_tool_is_reported_once_and_a_clients_is_answered() {
        let mut agent = started();
        let call = |name: &str| json!({ "tool_name": name, "tool_call_id": "c", "parameters": { "order": 5 } });
        assert_eq!(
            hear(&mut agent, "client_tool_call", call("track")),
            [Incoming::tool_call("track", json!({ "order": 5 }))]
        );
        assert_eq!(as_json(agent.take_unsent())[0]["result"], r#"{"day":5}"#);
        assert_eq!(hear(&mut agent, "client_tool_call", call("refund"))[1], Incoming::unanswered_tool("refund"));
        let ran = ["client", "webhook"]
            .map(|kind| hear(&mut agent, "agent_tool_response", json!({ "tool_name": "a", "tool_type": kind })));
        assert_eq!(ran, [vec![], vec![Incoming::tool_call("a", Value::Null)]]);
    }
}
