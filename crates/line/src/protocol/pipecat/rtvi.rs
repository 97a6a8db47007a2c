//! RTVI, the JSON messages in which a Pipecat bot tells its client what it is doing.

use audio::Millis;
use format::telemetry::{Report, Stage};
use serde_json::{Value, json};

use crate::protocol::dialect::Incoming;

const LABEL: &str = "rtvi-ai";
const KEY_ID: &str = "key";
const LONGEST_REPLY: usize = 32 << 10;

pub(crate) fn client_ready() -> Value {
    let about = json!({ "library": "voicerig", "library_version": env!("CARGO_PKG_VERSION") });
    json!({ "label": LABEL, "type": "client-ready", "id": "ready", "data": { "version": "2.1.0", "about": about } })
}

pub(crate) fn key(key: char) -> Value {
    json!({ "label": LABEL, "type": "dtmf", "id": KEY_ID, "data": { "buttons": [key] } })
}

#[derive(Default)]
pub(crate) struct Rtvi {
    /// The bot's, once it is ready.
    version: Option<Vec<u32>>,
    /// What the model has written and the rig has yet to report.
    written: String,
    /// The reply is the model's text where there is one, since the TTS reports only what it managed to say.
    model_has_written: bool,
    /// How long the recogniser says that it worked on the latest utterance.
    recognising: Option<Millis>,
}

impl Rtvi {
    pub(crate) fn is_ready(&self) -> bool {
        self.version.is_some()
    }

    pub(crate) fn takes_keys(&self) -> bool {
        self.version.as_ref().is_some_and(|version| version[..] >= [2, 1][..])
    }

    pub(crate) fn read(&mut self, message: &Value) -> Vec<Incoming> {
        let data = &message["data"];
        let field = |name: &str| data[name].as_str().unwrap_or_default().to_owned();
        match message["type"].as_str().filter(|_| message["label"] == LABEL).unwrap_or_default() {
            "bot-ready" => {
                self.version = Some(field("version").split('.').map_while(|part| part.parse().ok()).collect());
            }
            "user-transcription" if data["final"] == true => {
                return vec![Incoming::report(Report::Heard { text: field("text") })];
            }
            "user-started-speaking" => {
                self.model_has_written = false;
                // Before version 2, nothing else tells a client to stop playing.
                if self.version.as_ref().is_some_and(|version| version.first() < Some(&2)) {
                    return vec![Incoming::Clear];
                }
            }
            "bot-interrupted" => return self.reply().into_iter().chain([Incoming::Clear]).collect(),
            "bot-llm-text" if self.written.len() < LONGEST_REPLY => {
                self.model_has_written = true;
                self.written += &field("text");
            }
            "bot-llm-stopped" => return self.reply().into_iter().collect(),
            "bot-tts-text" if !self.model_has_written => {
                return vec![Incoming::report(Report::Reply { text: field("text") })];
            }
            // A bot names its tools only if its `function_call_report_level` says so.
            "llm-function-call-in-progress" | "llm-function-call" => {
                let arguments = data.get("arguments").unwrap_or(&data["args"]);
                return vec![Incoming::tool_call(&field("function_name"), arguments.clone())];
            }
            "metrics" => return self.stage_times(data),
            "error" if data["fatal"] == true => {
                return vec![Incoming::Fault(format!("it stopped with an error: {}", field("error")))];
            }
            "error" => {
                // Most name no service.
                let message = field("error");
                return vec![Incoming::report(match stage_named_in(&message) {
                    Some(stage) => Report::StageFailed { stage, message },
                    None => Report::Failed { message },
                })];
            }
            "error-response" if message["id"] == KEY_ID => {
                return vec![Incoming::Refused(format!("the bot takes no keys over RTVI: {}", field("error")))];
            }
            _ => {}
        }
        Vec::new()
    }

    fn reply(&mut self) -> Option<Incoming> {
        let text = std::mem::take(&mut self.written).trim().to_owned();
        (!text.is_empty()).then(|| Incoming::report(Report::Reply { text }))
    }

    /// Each service reports its time to first byte. A recogniser's counts from the end of the caller's speech, so it
    /// includes the endpointing, which can be told apart only if the recogniser reports its own work too.
    fn stage_times(&mut self, metrics: &Value) -> Vec<Incoming> {
        let worked = times(&metrics["processing"]).find(|(stage, _)| *stage == Stage::Asr);
        self.recognising = worked.map(|(_, time)| time).or(self.recognising);
        let mut reports = Vec::new();
        for (stage, mut time) in times(&metrics["ttfb"]) {
            if stage == Stage::Asr
                && let Some(worked) = self.recognising.take().filter(|worked| *worked <= time)
            {
                reports.push(took(Stage::Mic, time - worked));
                time = worked;
            }
            reports.push(took(stage, time));
        }
        reports
    }
}

fn took(stage: Stage, duration: Millis) -> Incoming {
    Incoming::report(Report::StageTook { stage, duration })
}

/// A service is known by its class's name.
fn stage_named_in(text: &str) -> Option<Stage> {
    let kinds = [("STT", Stage::Asr), ("LLM", Stage::Policy), ("TTS", Stage::Tts)];
    // "STTService" holds "TTS", and "AWSTTS" holds "STT": the last match before "Service" counts.
    let mut names = text.split([' ', '#']).flat_map(|word| word.split("Service"));
    let class = names.find(|name| kinds.iter().any(|(kind, _)| name.contains(kind)))?;
    kinds.into_iter().filter_map(|(kind, stage)| Some((class.rfind(kind)?, stage))).max().map(|(_, stage)| stage)
}

/// Every service reports zero as the pipeline starts.
fn times(list: &Value) -> impl Iterator<Item = (Stage, Millis)> {
    list.as_array().into_iter().flatten().filter_map(|metric| {
        let (name, seconds) = (metric["processor"].as_str()?, metric["value"].as_f64().filter(|time| *time > 0.0)?);
        Some((stage_named_in(name)?, Millis(seconds * 1000.0)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &[(&str, Value)]) -> Vec<Incoming> {
        let mut rtvi = Rtvi::default();
        let read = |(kind, data): &(&str, Value)| rtvi.read(&json!({ "label": LABEL, "type": kind, "data": data }));
        messages.iter().flat_map(read).collect()
    }

    #[test]
    fn a_reply_is_reported_once_and_only_a_final_transcript_counts() {
        let text = |text: &str| json!({ "text": text });
        let got = read(&[
            ("user-transcription", json!({ "text": "whe", "final": false })),
            ("user-transcription", json!({ "text": "when", "final": true })),
            ("bot-llm-text", text("On Fri")),
            ("bot-llm-text", text("day.")),
            ("bot-tts-text", text("On")),
            ("bot-llm-stopped", Value::Null),
            ("bot-tts-text", text("Friday.")),
            ("user-started-speaking", Value::Null),
            ("bot-tts-text", text("Goodbye.")),
        ]);
        let reply = |text: &str| Report::Reply { text: text.into() };
        let expected = [Report::Heard { text: "when".into() }, reply("On Friday."), reply("Goodbye.")];
        assert_eq!(got, expected.map(Incoming::report));
    }

    #[test]
    fn metrics_become_stage_times() {
        let metric =
            |kind: &str, name: &str, value: f64| ("metrics", json!({ kind: [{ "processor": name, "value": value }] }));
        let got = read(&[
            metric("ttfb", "OpenAILLMService#0", 0.0),
            metric("processing", "WhisperSTTService#0", 0.25),
            metric("ttfb", "WhisperSTTService#0", 0.75),
            metric("ttfb", "OpenAILLMService#0", 0.5),
            metric("ttfb", "AWSTTSService#0", 0.125),
        ]);
        let times = [(Stage::Mic, 500.0), (Stage::Asr, 250.0), (Stage::Policy, 500.0), (Stage::Tts, 125.0)];
        assert_eq!(got, times.map(|(stage, time)| took(stage, Millis(time))));
    }

    #[test]
    fn only_an_error_that_stops_the_bot_is_a_fault() {
        let message = "PiperTTSService#0: no voice";
        let got = read(&[false, true].map(|fatal| ("error", json!({ "error": message, "fatal": fatal }))));
        let failed = Incoming::report(Report::StageFailed { stage: Stage::Tts, message: message.into() });
        assert_eq!(got, [failed, Incoming::Fault(format!("it stopped with an error: {message}"))]);
    }

    #[test]
    fn an_error_of_no_service_and_a_tool_with_no_name_are_kept() {
        let message = "Unknown error occurred: 429";
        let got = read(&[
            ("error", json!({ "error": message })),
            ("llm-function-call-in-progress", json!({ "tool_call_id": "1" })),
        ]);
        assert_eq!(
            got,
            [Incoming::report(Report::Failed { message: message.into() }), Incoming::tool_call("", Value::Null)]
        );
    }
}
