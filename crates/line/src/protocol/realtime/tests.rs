use audio::Rate;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::protocol::dialect::testing::{as_json, audio_in};

fn hear(realtime: &mut Realtime, event: Value) -> Vec<Incoming> {
    realtime.decode(Frame::json(event)).unwrap()
}

fn created(settings: Settings, session: Value) -> Realtime {
    let mut realtime = Realtime::new(settings);
    hear(&mut realtime, json!({ "type": "session.created", "session": session }));
    realtime
}

fn kinds(frames: Vec<Frame>) -> Vec<Value> {
    as_json(frames).into_iter().map(|event| event["type"].clone()).collect()
}

/// One second at 24 kHz.
fn delta(kind: &str, item: &str) -> Value {
    json!({ "type": kind, "item_id": item, "content_index": 0, "delta": BASE64_STANDARD.encode(vec![1; 48_000]) })
}

#[test]
fn the_call_begins_once_the_session_is_as_asked_and_takes_its_formats() {
    let current = json!({ "audio": { "input": { "format": { "type": "audio/pcmu" } } } });
    for session in [current, json!({ "input_audio_format": "g711_ulaw", "output_audio_format": "pcm16" })] {
        let settings = Settings { session: session.as_object().cloned(), greet: true, ..Settings::default() };
        let mut realtime = created(settings, json!({}));
        assert_eq!(as_json(realtime.take_unsent()), [json!({ "type": "session.update", "session": session })]);
        assert_eq!(realtime.awaits(), Some("`session.updated`"));
        hear(&mut realtime, json!({ "type": "session.updated", "session": session }));
        assert_eq!((realtime.awaits(), kinds(realtime.take_unsent())), (None, vec![json!("response.create")]));
        assert_eq!(realtime.framing(), Framing::new(Rate(8000), Rate(24_000), Millis(20.0)));
        assert_eq!(as_json(realtime.encode(Outgoing::Audio(vec![0.0; 3])))[0]["audio"], "////");
    }
}

#[test]
fn an_interrupted_reply_is_cut_where_the_caller_stopped_hearing_it() {
    for kind in ["response.output_audio.delta", "response.audio.delta"] {
        let mut realtime = created(Settings::default(), json!({}));
        for item in ["old", "first", "first", "second"] {
            assert_eq!(audio_in(&hear(&mut realtime, delta(kind, item))).len(), 24_000);
        }
        assert_eq!(hear(&mut realtime, json!({ "type": "input_audio_buffer.speech_started" })), [Incoming::Clear]);
        assert_eq!(hear(&mut realtime, delta(kind, "second")), []);
        let cuts = as_json(realtime.encode(Outgoing::Cleared(Millis(1700.0))));
        let cuts: Vec<Value> = cuts.iter().map(|cut| json!([cut["item_id"], cut["audio_end_ms"]])).collect();
        assert_eq!(cuts, [json!(["second", 0]), json!(["first", 1300])]);
    }
}

#[test]
fn the_session_says_who_ends_a_turn_and_whether_speech_interrupts() {
    let mut manual = created(Settings::default(), json!({ "turn_detection": null }));
    assert_eq!(kinds(manual.encode(Outgoing::ClipEnded)), ["input_audio_buffer.commit", "response.create"]);
    hear(&mut manual, json!({ "type": "response.created" }));
    assert_eq!(kinds(manual.encode(Outgoing::ClipBegins)), ["response.cancel", "input_audio_buffer.clear"]);

    let input = json!({ "turn_detection": { "type": "server_vad", "interrupt_response": false } });
    let mut stubborn = created(Settings::default(), json!({ "audio": { "input": input } }));
    assert_eq!(stubborn.encode(Outgoing::ClipEnded), []);
    assert_eq!(hear(&mut stubborn, json!({ "type": "input_audio_buffer.speech_started" })), []);
}

#[test]
fn a_tool_is_answered_or_left_to_the_server_or_reported_as_missing() {
    let mut realtime = Realtime::new(Settings {
        session: json!({ "tools": [{ "name": "track" }, { "name": "refund" }] }).as_object().cloned(),
        tool_results: Map::from_iter([("track".into(), json!({ "day": "Friday" }))]),
        ..Settings::default()
    });
    let mut call = |name: &str| {
        let item = json!({ "type": "function_call", "name": name, "call_id": "c", "arguments": "{\"order\":5}" });
        let got = hear(&mut realtime, json!({ "type": "response.done", "response": { "output": [item] } }));
        assert_eq!(got[0], Incoming::tool_call(name, json!({ "order": 5 })));
        (matches!(got.last(), Some(Incoming::Refused(_))), as_json(realtime.take_unsent()))
    };
    let (_, sent) = call("track");
    assert_eq!([&sent[0]["item"]["output"], &sent[1]["type"]], ["{\"day\":\"Friday\"}", "response.create"]);
    assert_eq!([call("servers_own"), call("refund")], [(false, vec![]), (true, vec![])]);
}

#[test]
fn only_the_servers_own_failure_is_held_against_the_bot() {
    let mut realtime = created(Settings::default(), json!({}));
    let mut error = |error: Value| hear(&mut realtime, json!({ "type": "error", "error": error }));
    assert_eq!(error(json!({ "type": "invalid_request_error", "code": "response_cancel_not_active" })), []);
    assert!(matches!(error(json!({ "type": "invalid_request_error" }))[..], [Incoming::Refused(_)]));
    let failed = json!({ "status": "failed", "status_details": { "error": { "type": "server_error" } } });
    let got = hear(&mut realtime, json!({ "type": "response.done", "response": failed }));
    assert!(matches!(got[..], [Incoming::Fault(_)]));
}

#[test]
fn a_failed_transcription_is_reported_and_the_call_goes_on() {
    let failed = json!({ "type": "conversation.item.input_audio_transcription.failed", "error": { "message": "429" } });
    let reported = Report::StageFailed { stage: Stage::Asr, message: "429".into() };
    assert_eq!(hear(&mut created(Settings::default(), json!({})), failed), [Incoming::report(reported)]);
}

#[test]
fn an_update_names_the_sessions_type_only_where_the_server_has_one() {
    for (created_as, kind) in [(json!({ "type": "realtime" }), json!("realtime")), (json!({}), Value::Null)] {
        let settings =
            Settings { session: json!({ "instructions": "Hi" }).as_object().cloned(), ..Settings::default() };
        assert_eq!(as_json(created(settings, created_as).take_unsent())[0]["session"]["type"], kind);
    }
}

#[test]
fn qwen_hears_16_khz_by_any_name_and_is_not_asked_to_truncate() {
    for (input, output) in [("pcm16", "pcm24"), ("pcm", "pcm"), ("pcm16", "pcm16")] {
        let session =
            json!({ "model": "qwen3-omni-flash-realtime", "input_audio_format": input, "output_audio_format": output });
        let mut qwen = created(Settings::default(), session);
        assert_eq!(qwen.framing(), Framing::new(Rate(16_000), Rate(24_000), FRAME));
        hear(&mut qwen, delta("response.audio.delta", "reply"));
        hear(&mut qwen, json!({ "type": "input_audio_buffer.speech_started" }));
        assert_eq!(qwen.encode(Outgoing::Cleared(Millis(500.0))), []);
    }
    let stated = json!({ "audio": { "output": { "format": { "type": "pcm", "sample_rate": 48_000 } } } });
    assert_eq!(created(Settings::default(), stated).framing().bot_rate, Rate(48_000));
}

#[test]
fn the_model_is_asked_to_go_on_once_its_response_and_all_its_mcp_calls_have_ended() {
    let item =
        |id: &str| json!({ "type": "mcp_call", "id": id, "name": "track", "arguments": "{}", "output": "Friday" });
    let [added, done] = ["added", "done"]
        .map(|state| move |id| json!({ "type": format!("response.output_item.{state}"), "item": item(id) }));
    let ended = || json!({ "type": "response.done", "response": {} });
    for last in [[ended(), done("a"), done("b")], [done("a"), done("b"), ended()]] {
        let (mut realtime, mut asked, mut calls) = (created(Settings::default(), json!({})), Vec::new(), 0);
        for event in [json!({ "type": "response.created" }), added("a"), added("b")].into_iter().chain(last) {
            calls += hear(&mut realtime, event).len();
            asked.push(kinds(realtime.take_unsent()) == ["response.create"]);
        }
        assert_eq!((asked, calls), (vec![false, false, false, false, false, true], 2));
    }
}

#[test]
fn an_mcp_tool_is_approved_only_when_the_target_says_so() {
    let request = json!({ "type": "conversation.item.done", "item": { "type": "mcp_approval_request", "id": "r", "name": "refund" } });
    let got = hear(&mut created(Settings::default(), json!({})), request.clone());
    assert!(matches!(&got[..], [_, Incoming::Refused(reason)] if reason.contains("approve_mcp")));
    let mut willing = created(Settings { approves_mcp: true, ..Settings::default() }, json!({}));
    hear(&mut willing, request);
    assert_eq!(as_json(willing.take_unsent())[0]["item"]["approval_request_id"], "r");
}

#[test]
fn a_stored_prompts_tool_that_nobody_answers_is_not_the_bots_silence() {
    for server_answers in [false, true] {
        let mut realtime = created(Settings::default(), json!({ "prompt": { "id": "pmpt_1" } }));
        let item = json!({ "type": "function_call", "name": "track", "call_id": "c", "arguments": "{}" });
        hear(&mut realtime, json!({ "type": "response.done", "response": { "output": [item] } }));
        if server_answers {
            hear(&mut realtime, json!({ "type": "response.created" }));
        }
        let wait = |_| {
            realtime.encode(Outgoing::Audio(Vec::new()));
            realtime.overdue()
        };
        let found: Vec<Incoming> = (0..450).filter_map(wait).collect();
        assert_eq!(found, Vec::from_iter((!server_answers).then(|| Incoming::unanswered_tool("track"))));
    }
}

#[test]
fn a_server_that_leaves_its_formats_unset_is_told_them_beside_the_users_own() {
    let unset =
        json!({ "audio": { "input": { "format": null, "turn_detection": null }, "output": { "format": null } } });
    let own = json!({ "audio": { "output": { "format": { "type": "audio/pcmu" } } } });
    let settings = Settings { session: own.as_object().cloned(), ..Settings::default() };
    let input =
        json!({ "format": { "type": "audio/pcm", "rate": 24_000 }, "turn_detection": { "type": "server_vad" } });
    let sent = as_json(created(settings, unset.clone()).take_unsent());
    assert_eq!(sent[0]["session"]["audio"], json!({ "output": own["audio"]["output"], "input": input }));
    assert_eq!(created(Settings::default(), unset).awaits(), Some("`session.updated`"));
}
