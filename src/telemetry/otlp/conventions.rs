//! What the spans of Pipecat, of LiveKit Agents and of a bot with `voicerig.*` attributes say about a turn.

use audio::{Millis, Span};
use format::telemetry::{BotEvent, Report, Stage, ToolCall, Understood};
use serde_json::Value;

use super::TraceSpan;

type Reports = Vec<(Millis, Report)>;

pub(super) fn events(span: &TraceSpan) -> Vec<BotEvent> {
    let (own, mut reports) = (voicerig(span), Reports::new());
    // Both frameworks keep one trace for a call. Any other bot may start one for each turn.
    let mut call = span.text("voicerig.call");
    if own.is_empty() {
        reports.extend(pipecat(span).into_iter().chain(livekit(span)));
        call = call.or(span.trace.clone().filter(|_| !reports.is_empty()));
    }
    let event = |(at, report)| BotEvent { at: Some(at), call: call.clone(), report };
    own.into_iter().chain(reports).chain(tool(span)).map(event).collect()
}

fn voicerig(span: &TraceSpan) -> Reports {
    let stage = span.attributes.get("voicerig.stage").and_then(|name| serde_json::from_value(name.clone()).ok());
    let understood = Understood {
        intent: span.text("voicerig.intent"),
        anger: span.attributes.get("voicerig.anger").and_then(|level| level.as_u64()?.try_into().ok()),
        emotion: span.text("voicerig.emotion"),
        cause: span.text("voicerig.cause"),
        slots: span.text("voicerig.slots").and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default(),
        refers_to: span.text("voicerig.refers_to"),
        pending_confirmation: span.text("voicerig.pending_confirmation"),
        topics: span.text("voicerig.topics").and_then(|json| serde_json::from_str(&json).ok()),
    };
    let understood = (understood != Understood::default()).then_some(Report::Understood(understood.into()));
    let heard = span.text("voicerig.heard").map(|text| Report::Heard { text });
    let reply = span.text("voicerig.reply").map(|text| Report::Reply { text });
    let mut reports: Reports =
        [heard, understood, reply].into_iter().flatten().map(|report| (span.span.end, report)).collect();
    reports.extend(stage.into_iter().flat_map(|stage| span.ran(stage, Some(span.span))));
    reports
}

fn pipecat(span: &TraceSpan) -> Reports {
    let Span { start, end } = span.span;
    let first_byte = span.seconds("metrics.ttfb");
    let until_first_byte = first_byte.map(|wait| Span::new(start, start + wait));
    let reply = |key| span.text(key).map(|text| (start, Report::Reply { text }));
    match span.name.as_str() {
        // It opens with the caller's speech and closes with the transcript. Its first byte counts from the end of
        // the speech, so it includes the wait of the voice detector.
        "stt" => {
            let recognising = first_byte.map(|wait| Span::new(end - wait, end));
            let mut reports = span.ran(Stage::Asr, recognising);
            reports.extend(recognising.map(|span| (span.start, Report::StageStarted { stage: Stage::Mic })));
            reports.extend(span.text("transcript").map(|text| (end, Report::Heard { text })));
            reports
        }
        "llm" => span.ran(Stage::Policy, Some(span.span)),
        "tts" => span.ran(Stage::Tts, until_first_byte).into_iter().chain(reply("text")).collect(),
        // A speech-to-speech model has no stages to tell apart.
        "llm_response" => reply("output").into_iter().collect(),
        _ => Reports::new(),
    }
}

fn livekit(span: &TraceSpan) -> Reports {
    let Span { start, end } = span.span;
    match span.name.as_str() {
        // It closes when the turn is declared over. Both delays count from the end of the speech, and the second
        // includes the wait for the transcript.
        "user_turn" => {
            let mut reports: Reports =
                span.livekit_text("user_transcript").map(|text| (end, Report::Heard { text })).into_iter().collect();
            if let Some(speech_end) = span.seconds("lk.end_of_turn_delay").map(|delay| end - delay) {
                let transcribed = (speech_end + span.seconds("lk.transcription_delay").unwrap_or_default()).min(end);
                reports.push((speech_end, Report::StageStarted { stage: Stage::Mic }));
                reports.extend(span.ran(Stage::Asr, Some(Span::new(speech_end, transcribed))));
                reports.push((end, Report::Stage { stage: Stage::Mic, span: Span::new(transcribed, end) }));
            }
            reports
        }
        "llm_node" => span.ran(Stage::Policy, Some(span.span)),
        // It opens long before it has a sentence to work on.
        "tts_node" => {
            let took =
                span.seconds("lk.response.ttfb").map(|duration| Report::StageTook { stage: Stage::Tts, duration });
            span.ran(Stage::Tts, None).into_iter().chain(took.map(|took| (start, took))).collect()
        }
        "agent_speaking" => vec![(start, Report::StageEnded { stage: Stage::Tts })],
        "agent_turn" | "assistant_turn" => {
            let reply = span.livekit_text("response.text").filter(|text| !text.is_empty());
            reply.map(|text| (start, Report::Reply { text })).into_iter().collect()
        }
        _ => Reports::new(),
    }
}

/// By OpenTelemetry's own names, or by those that LiveKit had before.
fn tool(span: &TraceSpan) -> Reports {
    let is_tool =
        span.name == "function_tool" || span.text("gen_ai.operation.name").is_some_and(|name| name == "execute_tool");
    let name = span.text("gen_ai.tool.name").or_else(|| span.livekit_text("function_tool.name"));
    let Some(name) = name.filter(|_| is_tool) else { return Reports::new() };
    let unpack =
        |json: Option<String>| json.map_or(Value::Null, |json| serde_json::from_str(&json).unwrap_or(json.into()));
    let arguments =
        unpack(span.text("gen_ai.tool.call.arguments").or_else(|| span.livekit_text("function_tool.arguments")));
    let is_error = span.attributes.get("lk.function_tool.is_error") == Some(&Value::Bool(true));
    let output = span.livekit_text("function_tool.output");
    let result = unpack(span.text("gen_ai.tool.call.result").or(output.clone().filter(|_| !is_error)));
    let error = output.filter(|_| is_error).or(span.error.clone()).or_else(|| span.text("error.type"));
    vec![
        (span.span.start, Report::ToolCall(Box::new(ToolCall { name, arguments, result, error }))),
        (span.span.end, Report::Stage { stage: Stage::Policy, span: span.span }),
    ]
}

impl TraceSpan {
    fn text(&self, key: &str) -> Option<String> {
        self.attributes.get(key)?.as_str().map(String::from)
    }

    /// Later versions mark what is personal.
    fn livekit_text(&self, key: &str) -> Option<String> {
        self.text(&format!("lk.pii.{key}")).or_else(|| self.text(&format!("lk.{key}")))
    }

    /// The frameworks write zero where they did not measure.
    fn seconds(&self, key: &str) -> Option<Millis> {
        let seconds = self.attributes.get(key)?.as_f64().filter(|seconds| *seconds > 0.0 && *seconds < 3600.0)?;
        Some(Millis(seconds * 1000.0))
    }

    /// When the stage held up the reply, if that is known, and whether it failed.
    fn ran(&self, stage: Stage, holding_up: Option<Span>) -> Reports {
        let ran = holding_up.map(|span| (span.end, Report::Stage { stage, span }));
        let failed = self.error.clone().map(|message| (self.span.end, Report::StageFailed { stage, message }));
        ran.into_iter().chain(failed).collect()
    }
}
