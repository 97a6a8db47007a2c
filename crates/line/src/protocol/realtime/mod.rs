//! OpenAI's Realtime API: JSON events, which over a WebSocket hold the audio too. Both the current names and the
//! beta's are read; what the rig sends is the same in both.

mod session;
#[cfg(test)]
mod tests;
mod tools;

use audio::{Millis, PcmReader};
use format::telemetry::{Report, Stage};
use serde_json::{Map, Value, json};
use session::Session;
use smart_default::SmartDefault;
use tools::Tools;

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

/// Races between client and server that leave the call as it was.
const HARMLESS_ERRORS: [&str; 3] =
    ["response_cancel_not_active", "conversation_already_has_active_response", "input_audio_buffer_commit_empty"];
const FRAME: Millis = Millis(20.0);
/// More than could be waiting to be heard at once.
const MOST_ITEMS: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// The `session` of a `session.update`.
    pub session: Option<Map<String, Value>>,
    /// What each tool answers.
    pub(crate) tool_results: Map<String, Value>,
    /// Whether to ask for a greeting.
    pub(crate) greet: bool,
    pub(crate) approves_mcp: bool,
    /// As over WebRTC, where the server also cuts an interrupted reply short itself.
    pub(crate) has_audio_track: bool,
}

/// A piece of the bot's audio that can be cut short.
struct Item {
    id: Value,
    content_index: u64,
    length: Millis,
}

#[derive(SmartDefault)]
pub struct Realtime {
    settings: Settings,
    #[default(Session::USUAL)]
    session: Session,
    /// The event that ends the handshake.
    awaited: Option<&'static str>,
    reader: PcmReader,
    tools: Tools,
    items: Vec<Item>,
    /// What was playing when the caller last interrupted.
    interrupted: Vec<Item>,
    is_responding: bool,
    /// From the end of the caller's turn until the first audio of the answer.
    is_thinking: bool,
    unsent: Vec<Frame>,
}

impl Realtime {
    pub fn new(settings: Settings) -> Self {
        Self { settings, awaited: Some("`session.created`"), ..Self::default() }
    }

    fn tell(&mut self, kind: &str) {
        self.unsent.push(Frame::json(json!({ "type": kind })));
    }

    fn take_session(&mut self, stated: &Value, is_new: bool) -> Result<Vec<Incoming>, String> {
        let session = self.session.updated(stated)?;
        self.tools.note_session(stated);
        let rates = |session: Session| [session.input.rate(), session.output.rate()];
        if self.awaited.is_none() && rates(session) != rates(self.session) {
            return Ok(vec![Incoming::Refused("the session changed its sample rate in the middle of the call".into())]);
        }
        self.session = session;
        let update = session::update_for(stated, self.settings.session.clone());
        if let Some(update) = update.filter(|_| is_new && self.awaited.is_some()) {
            self.tools.note_session(&update);
            self.unsent.push(Frame::json(json!({ "type": "session.update", "session": update })));
            self.awaited = Some("`session.updated`");
        } else if self.awaited.take().is_some() && self.settings.greet {
            self.tell("response.create");
        }
        Ok(Vec::new())
    }

    fn audio(&mut self, event: &Value) -> Result<Vec<Incoming>, String> {
        let (id, format) = (&event["item_id"], self.session.output);
        let samples = format.decode(&event["delta"], &mut self.reader);
        let samples = samples.ok_or("its audio has no `delta` in base64")?;
        if self.interrupted.iter().any(|item| item.id == *id) {
            return Ok(Vec::new());
        }
        let length = format.rate().time_of(samples.len());
        match self.items.last_mut() {
            Some(item) if item.id == *id => item.length += length,
            _ if id.is_string() => {
                self.items.drain(..self.items.len().saturating_sub(MOST_ITEMS));
                let content_index = event["content_index"].as_u64().unwrap_or(0);
                self.items.push(Item { id: id.clone(), content_index, length });
            }
            _ => {}
        }
        Ok(self.begin_speaking().into_iter().chain([Incoming::Audio(samples)]).collect())
    }

    fn interrupt(&mut self) -> Vec<Incoming> {
        if self.settings.has_audio_track {
            return Vec::new();
        }
        if !self.items.is_empty() {
            self.interrupted = std::mem::take(&mut self.items);
        }
        self.reader = PcmReader::default();
        vec![Incoming::Clear]
    }

    /// Tells the server how much was heard, so that the model does not believe that it said the rest.
    fn truncate(&mut self, mut dropped: Millis) {
        for item in self.interrupted.iter_mut().rev() {
            let cut = dropped.min(item.length);
            if cut > Millis::ZERO {
                (item.length, dropped) = (item.length - cut, dropped - cut);
                self.unsent.push(Frame::json(json!({
                    "type": "conversation.item.truncate",
                    "item_id": item.id,
                    "content_index": item.content_index,
                    "audio_end_ms": item.length.0 as u64,
                })));
            }
        }
    }

    fn finish_response(&mut self, response: &Value) -> Vec<Incoming> {
        self.is_responding = false;
        if response["status"] == "failed" {
            return error(&response["status_details"]["error"]);
        }
        let output = response["output"].as_array().into_iter().flatten();
        let calls = output.filter(|item| item["type"] == "function_call" && response["status"] != "cancelled");
        calls.flat_map(|call| self.tools.call_function(call, &self.settings)).collect()
    }

    fn answer_tools(&mut self) {
        for item in std::mem::take(&mut self.tools.answers) {
            self.unsent.push(Frame::json(json!({ "type": "conversation.item.create", "item": item })));
        }
        if !self.is_responding && self.tools.take_response_due() {
            self.tell("response.create");
        }
    }

    /// One model does all from hearing to speaking.
    fn begin_speaking(&mut self) -> Option<Incoming> {
        std::mem::take(&mut self.is_thinking).then(|| Incoming::report(Report::StageEnded { stage: Stage::Policy }))
    }
}

/// Only the server's own failure counts against the bot: a bad key or setting, or a spent quota, does not.
fn error(error: &Value) -> Vec<Incoming> {
    let message = reason_in(error);
    if HARMLESS_ERRORS.iter().any(|code| error["code"] == *code) {
        Vec::new()
    } else if error["type"] == "server_error" {
        vec![Incoming::Fault(format!("it reported an error: {message}"))]
    } else {
        vec![Incoming::Refused(format!("the server refused: {message}"))]
    }
}

fn reason_in(error: &Value) -> &str {
    error["message"].as_str().or(error["code"].as_str()).unwrap_or("no reason given")
}

impl Dialect for Realtime {
    fn framing(&self) -> Framing {
        let plain = Framing::new(self.session.input.rate(), self.session.output.rate(), FRAME);
        Framing { push_to_talk: !self.session.detects_turns, ..plain }
    }

    fn awaits(&self) -> Option<&'static str> {
        self.awaited
    }

    fn overdue(&mut self) -> Option<Incoming> {
        self.tools.overdue()
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        match message {
            Outgoing::Audio(samples) => {
                self.tools.elapse(FRAME);
                if !self.settings.has_audio_track {
                    let audio = self.session.input.encode(&samples);
                    self.unsent.push(Frame::json(json!({ "type": "input_audio_buffer.append", "audio": audio })));
                }
            }
            Outgoing::ClipBegins if !self.session.detects_turns => {
                if self.is_responding {
                    self.tell("response.cancel");
                }
                if self.settings.has_audio_track {
                    self.tell("output_audio_buffer.clear");
                }
                self.tell("input_audio_buffer.clear");
            }
            Outgoing::ClipEnded if !self.session.detects_turns => {
                self.tell("input_audio_buffer.commit");
                self.tell("response.create");
            }
            Outgoing::Cleared(dropped) if !self.session.is_qwen => self.truncate(dropped),
            _ => {}
        }
        self.take_unsent()
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let event = frame.into_json()?;
        let transcript = || event["transcript"].as_str().unwrap_or_default().trim().to_owned();
        let messages = match event["type"].as_str().unwrap_or_default() {
            "session.created" => self.take_session(&event["session"], true)?,
            "session.updated" => self.take_session(&event["session"], false)?,
            "response.output_audio.delta" | "response.audio.delta" => self.audio(&event)?,
            "input_audio_buffer.speech_started" if self.session.yields => self.interrupt(),
            "input_audio_buffer.cleared" if !self.session.detects_turns => self.interrupt(),
            "input_audio_buffer.committed" => {
                self.is_thinking = true;
                let moments = [Report::StageEnded { stage: Stage::Mic }, Report::StageStarted { stage: Stage::Policy }];
                moments.map(Incoming::report).into()
            }
            "conversation.item.input_audio_transcription.completed" => {
                vec![Incoming::report(Report::Heard { text: transcript() })]
            }
            "conversation.item.input_audio_transcription.failed" => {
                let message = reason_in(&event["error"]).into();
                vec![Incoming::report(Report::StageFailed { stage: Stage::Asr, message })]
            }
            "response.output_audio_transcript.done" | "response.audio_transcript.done" => {
                vec![Incoming::report(Report::Reply { text: transcript() })]
            }
            "response.created" => {
                self.is_responding = true;
                self.tools.note_progress();
                Vec::new()
            }
            "output_audio_buffer.started" => self.begin_speaking().into_iter().collect(),
            "response.output_item.added" => {
                match &event["item"] {
                    item if item["type"] == "message" => self.tools.note_progress(),
                    item => self.tools.begin_item(item),
                }
                Vec::new()
            }
            "response.output_item.done" if event["item"]["type"] == "mcp_call" => {
                self.tools.end_item(&event["item"], &self.settings)
            }
            "conversation.item.done" if event["item"]["type"] == "mcp_approval_request" => {
                self.tools.end_item(&event["item"], &self.settings)
            }
            "mcp_list_tools.failed" => {
                vec![Incoming::report(Report::StageFailed {
                    stage: Stage::Policy,
                    message: "an MCP server's tools could not be listed".into(),
                })]
            }
            "response.done" => self.finish_response(&event["response"]),
            "error" => error(&event["error"]),
            _ => Vec::new(),
        };
        self.answer_tools();
        Ok(messages)
    }
}
