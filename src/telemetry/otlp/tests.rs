use format::telemetry::{Report, Stage};
use serde_json::json;

use super::*;

/// Each span is a name, its start and end in milliseconds, and its attributes. Gives the events as short lines.
fn read(spans: &[(&str, u64, u64, Value)]) -> Vec<String> {
    let span = |(name, start, end, attributes): &(&str, u64, u64, Value)| {
        let pair = |(key, value): (&String, &Value)| {
            let kind = match value {
                Value::String(_) => "stringValue",
                Value::Bool(_) => "boolValue",
                _ => "doubleValue",
            };
            json!({ "key": key, "value": { kind: value } })
        };
        let attributes: Vec<Value> = attributes.as_object().unwrap().iter().map(pair).collect();
        json!({ "name": name, "startTimeUnixNano": (start * 1_000_000).to_string(), "endTimeUnixNano": end * 1_000_000, "attributes": attributes })
    };
    let request =
        json!({ "resourceSpans": [{ "scopeSpans": [{ "spans": spans.iter().map(span).collect::<Vec<_>>() }] }] });
    let line = |event: BotEvent| match event.report {
        Report::Stage { stage, span } => format!("{stage} {}-{}", span.start.0, span.end.0),
        report => {
            let fields =
                json!(report).as_object().unwrap().values().map(Value::to_string).collect::<Vec<_>>().join(" ");
            format!("{} {}", event.at.unwrap().0, fields.replace('"', ""))
        }
    };
    read_json(request.to_string().as_bytes()).unwrap().into_iter().map(line).collect()
}

#[test]
fn pipecats_spans_give_the_parts_that_hold_up_the_reply() {
    let events = read(&[
        ("turn", 0, 9000, json!({})),
        ("stt", 1000, 3500, json!({ "transcript": "Hi", "metrics.ttfb": 0.5 })),
        ("llm", 3600, 5000, json!({ "output": "Hello", "metrics.ttfb": 0.25 })),
        ("tts", 4000, 6000, json!({ "text": "Hello", "metrics.ttfb": 0.25 })),
    ]);
    let expected = [
        "ASR 3000-3500",
        "3000 stage_started mic",
        "3500 heard Hi",
        "policy 3600-5000",
        "TTS 4000-4250",
        "4000 reply Hello",
    ];
    assert_eq!(events, expected);
}

#[test]
fn a_livekit_tools_personal_arguments_and_result_are_read() {
    let tool = json!({ "lk.function_tool.name": "track", "lk.pii.function_tool.arguments": "[5]", "lk.pii.function_tool.output": "Friday" });
    let attributes = serde_json::from_value(tool).unwrap();
    let span = TraceSpan { name: "function_tool".into(), trace: None, span: Span::default(), attributes, error: None };
    let call = serde_json::to_value(&conventions::events(&span)[0]).unwrap();
    assert_eq!(json!([call["arguments"], call["result"]]), json!([[5], "Friday"]));
}

#[test]
fn livekits_spans_are_read_under_their_old_names_and_their_new() {
    for prefix in ["lk", "lk.pii"] {
        let key = |name| format!("{prefix}.{name}");
        let turn = json!({ key("user_transcript"): "Hi", "lk.transcription_delay": 0.25, "lk.end_of_turn_delay": 0.5 });
        let tool = json!({ "lk.function_tool.name": "track", "lk.function_tool.is_error": true, key("function_tool.output"): "down" });
        let events = read(&[
            ("user_turn", 2000, 3500, turn),
            ("agent_turn", 3300, 5100, json!({ key("response.text"): "Hello" })),
            ("function_tool", 3750, 3950, tool),
            ("llm_node", 3950, 4850, json!({ key("response.text"): "Hello" })),
            ("tts_node", 4400, 5100, json!({ "lk.response.ttfb": 0.25 })),
            ("agent_speaking", 4800, 5100, json!({})),
        ]);
        let expected = [
            "3500 heard Hi",
            "3000 stage_started mic",
            "ASR 3000-3250",
            "mic 3250-3500",
            "3300 reply Hello",
            "3750 tool_call track down",
            "policy 3750-3950",
            "policy 3950-4850",
            "4400 stage_took tts 250.0",
            "4800 stage_ended tts",
        ];
        assert_eq!(events, expected);
    }
}

#[test]
fn protobuf_is_read_unless_it_is_cut_short() {
    let attributes = json!([{ "key": "voicerig.stage", "value": { "stringValue": "nlu" } }]);
    let span = json!({ "startTimeUnixNano": "1000000", "endTimeUnixNano": "3500000", "attributes": attributes, "status": { "code": 2, "message": "down" } });
    let request = json!({ "resourceSpans": [{ "scopeSpans": [{ "spans": [span] }] }] });
    let request = serde_json::from_value::<ExportTraceServiceRequest>(request).unwrap().encode_to_vec();
    let reports: Vec<Report> = read_protobuf(&request).unwrap().into_iter().map(|event| event.report).collect();
    let (stage, span) = (Stage::Nlu, Span::new(Millis(1.0), Millis(3.5)));
    assert_eq!(reports, [Report::Stage { stage, span }, Report::StageFailed { stage, message: "down".into() }]);
    assert!(read_protobuf(&request[..request.len() - 1]).is_none());
}
