//! Gemini Live's `BidiGenerateContent`: JSON that holds audio in base64, in text or binary messages.

use audio::{Millis, PcmReader, Rate};
use format::telemetry::Report;
use serde_json::{Map, Value, json};

use super::dialect::{Dialect, Encoding, Frame, Framing, Incoming, Outgoing};

const CALLER: Encoding = Encoding::Linear(Rate(16_000));
const BOT: Encoding = Encoding::Linear(Rate(24_000));
const LONGEST_TEXT: usize = 32 << 10;

#[derive(Default)]
pub(crate) struct Gemini {
    tool_results: Map<String, Value>,
    greets: bool,
    push_to_talk: bool,
    is_ready: bool,
    reader: PcmReader,
    /// Transcripts come in pieces that split words, so they are reported whole.
    heard: String,
    said: String,
    unsent: Vec<Frame>,
}

/// The API takes a name in either case, and refuses a field that is given in both.
fn field<'a>(object: &'a mut Value, [camel, snake]: [&str; 2]) -> &'a mut Value {
    if !object.is_object() {
        *object = json!({});
    }
    let name = if object.get(snake).is_some() { snake } else { camel };
    &mut object[name]
}

impl Gemini {
    /// `setup` is completed to give audio and both transcripts.
    pub(crate) fn new(setup: Map<String, Value>, tool_results: Map<String, Value>, greets: bool) -> Self {
        let mut setup = Value::from(setup);
        if let Some(model) = setup["model"].as_str().filter(|model| !model.contains('/')) {
            setup["model"] = format!("models/{model}").into();
        }
        let generation = field(&mut setup, ["generationConfig", "generation_config"]);
        *field(generation, ["responseModalities", "response_modalities"]) = json!(["AUDIO"]);
        for names in [
            ["inputAudioTranscription", "input_audio_transcription"],
            ["outputAudioTranscription", "output_audio_transcription"],
        ] {
            let transcription = field(&mut setup, names);
            if transcription.is_null() {
                *transcription = json!({});
            }
        }
        let mut input = field(&mut setup.clone(), ["realtimeInputConfig", "realtime_input_config"]).take();
        let push_to_talk =
            field(&mut input, ["automaticActivityDetection", "automatic_activity_detection"])["disabled"] == true;
        Self {
            tool_results,
            greets,
            push_to_talk,
            unsent: vec![Frame::json(json!({ "setup": setup }))],
            ..Self::default()
        }
    }

    fn content(&mut self, content: &Value) -> Result<Vec<Incoming>, String> {
        let mut messages = Vec::new();
        for (text, name) in [(&mut self.heard, "inputTranscription"), (&mut self.said, "outputTranscription")] {
            text.extend(content[name]["text"].as_str().filter(|_| text.len() < LONGEST_TEXT));
        }
        let parts = content["modelTurn"]["parts"].as_array().into_iter().flatten();
        for blob in parts.filter_map(|part| part.get("inlineData")) {
            let kind = blob["mimeType"].as_str().unwrap_or_default().replace(' ', "");
            if !matches!(&*kind, "audio/pcm" | "audio/pcm;rate=24000") {
                return Ok(vec![Incoming::Refused(format!("the rig takes audio/pcm at 24 kHz, and it sent `{kind}`"))]);
            }
            messages.extend(self.take_heard());
            messages
                .push(Incoming::Audio(BOT.decode(&blob["data"], &mut self.reader).ok_or("its audio is not base64")?));
        }
        if ["generationComplete", "turnComplete", "interrupted"].iter().any(|flag| content[flag] == true) {
            // What was heard before an interruption is the interruption, and goes on.
            messages.extend(
                (content["turnComplete"] == true && !self.said.is_empty()).then(|| self.take_heard()).flatten(),
            );
            let text = std::mem::take(&mut self.said).trim().to_owned();
            messages.extend((!text.is_empty()).then(|| Incoming::report(Report::Reply { text })));
        }
        if content["interrupted"] == true {
            self.reader = PcmReader::default();
            messages.push(Incoming::Clear);
        }
        Ok(messages)
    }

    fn take_heard(&mut self) -> Option<Incoming> {
        let text = std::mem::take(&mut self.heard).trim().to_owned();
        (!text.is_empty()).then(|| Incoming::report(Report::Heard { text }))
    }

    fn call_tools(&mut self, calls: &[Value]) -> Vec<Incoming> {
        let (mut messages, mut responses) = (Vec::from_iter(self.take_heard()), Vec::new());
        for call in calls {
            let name = call["name"].as_str().unwrap_or_default();
            messages.push(Incoming::tool_call(name, call["args"].clone()));
            match self.tool_results.get(name) {
                Some(result) => {
                    let response = if result.is_object() { result.clone() } else { json!({ "output": result }) };
                    responses.push(json!({ "id": call["id"], "name": name, "response": response }));
                }
                None => messages.push(Incoming::unanswered_tool(name)),
            }
        }
        self.unsent.push(Frame::json(json!({ "toolResponse": { "functionResponses": responses } })));
        messages
    }
}

impl Dialect for Gemini {
    fn framing(&self) -> Framing {
        Framing { push_to_talk: self.push_to_talk, ..Framing::new(CALLER.rate(), BOT.rate(), Millis(20.0)) }
    }

    fn awaits(&self) -> Option<&'static str> {
        (!self.is_ready).then_some("`setupComplete`")
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        let input = match message {
            Outgoing::Audio(samples) => {
                json!({ "audio": { "mimeType": "audio/pcm;rate=16000", "data": CALLER.encode(&samples) } })
            }
            Outgoing::ClipBegins if self.push_to_talk => json!({ "activityStart": {} }),
            Outgoing::ClipEnded if self.push_to_talk => json!({ "activityEnd": {} }),
            _ => return Vec::new(),
        };
        vec![Frame::json(json!({ "realtimeInput": input }))]
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let message: Value = match frame {
            Frame::Binary(bytes) => serde_json::from_slice(&bytes).map_err(|_| "it sent a message that is not JSON")?,
            text => text.into_json()?,
        };
        if message.get("setupComplete").is_some() && !std::mem::replace(&mut self.is_ready, true) && self.greets {
            self.unsent.push(Frame::json(json!({ "realtimeInput": { "text": "Hello?" } })));
        }
        match message["toolCall"]["functionCalls"].as_array() {
            Some(calls) => Ok(self.call_tools(calls)),
            None => self.content(&message["serverContent"]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::dialect::testing::as_json;

    fn gemini(setup: Value) -> Gemini {
        Gemini::new(setup.as_object().unwrap().clone(), Map::from_iter([("track".into(), json!("Friday"))]), false)
    }

    fn hear(gemini: &mut Gemini, message: Value) -> Vec<Incoming> {
        gemini.decode(Frame::Binary(message.to_string().into())).unwrap()
    }

    #[test]
    fn the_setup_is_completed_in_the_case_that_it_was_written_in() {
        let manual = json!({ "automatic_activity_detection": { "disabled": true } });
        let mut gemini =
            gemini(json!({ "model": "live", "generation_config": { "seed": 1 }, "realtime_input_config": manual }));
        let setup = json!({
            "model": "models/live", "generation_config": { "seed": 1, "responseModalities": ["AUDIO"] },
            "realtime_input_config": manual, "inputAudioTranscription": {}, "outputAudioTranscription": {},
        });
        assert_eq!((as_json(gemini.take_unsent()), gemini.awaits().is_some()), (vec![json!({ "setup": setup })], true));
        hear(&mut gemini, json!({ "setupComplete": {} }));
        assert_eq!(
            (gemini.awaits(), as_json(gemini.encode(Outgoing::ClipEnded))),
            (None, vec![json!({ "realtimeInput": { "activityEnd": {} } })])
        );
    }

    #[test]
    fn pieces_of_words_are_joined_and_a_tool_is_answered() {
        let mut gemini = gemini(json!({ "model": "live" }));
        gemini.take_unsent();
        let content = |content: Value| json!({ "serverContent": content });
        let audio = json!({ "inlineData": { "mimeType": "audio/pcm;rate=24000", "data": "AEA=" } });
        let messages = [
            content(json!({ "inputTranscription": { "text": " My par" } })),
            content(json!({ "inputTranscription": { "text": "cel?" } })),
            json!({ "toolCall": { "functionCalls": [{ "id": "c", "name": "track", "args": {} }] } }),
            content(
                json!({ "modelTurn": { "parts": [{ "text": "Hm", "thought": true }, audio] }, "outputTranscription": { "text": "Fri" } }),
            ),
            content(json!({ "outputTranscription": { "text": "day." }, "interrupted": true })),
        ];
        let got: Vec<Incoming> = messages.into_iter().flat_map(|message| hear(&mut gemini, message)).collect();
        let [heard, reply] = [Report::Heard { text: "My parcel?".into() }, Report::Reply { text: "Friday.".into() }]
            .map(Incoming::report);
        assert_eq!(
            got,
            [heard, Incoming::tool_call("track", json!({})), Incoming::Audio(vec![0.5]), reply, Incoming::Clear]
        );
        assert_eq!(
            as_json(gemini.take_unsent())[0]["toolResponse"]["functionResponses"][0]["response"],
            json!({ "output": "Friday" })
        );
    }
}
