//! The bot's dialogue as an OpenAI-compatible chat endpoint. Each request brings the whole conversation, so it keeps none.

use reqwest::StatusCode;
use serde_json::{Value, json};

use super::dialogue::Dialogue;
use super::{Fault, Settings};
use crate::line::http_server::{Request, Response};
use crate::protocol::telemetry::Stage;

const MOST_TEXT: usize = 64 << 10;

pub fn answer(settings: &Settings, request: &Request) -> Response {
    if !request.path.ends_with("/chat/completions") {
        return Response::refusal(StatusCode::NOT_FOUND, "post to /v1/chat/completions");
    }
    let request: Value = serde_json::from_slice(&request.body).unwrap_or_default();
    let messages = request["messages"].as_array().into_iter().flatten();
    let texts: Vec<String> = messages.filter(|message| message["role"] == "user").map(text_of).collect();
    if texts.iter().map(String::len).sum::<usize>() > MOST_TEXT {
        return Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the conversation is too long");
    }
    let mut dialogue = Dialogue::new(settings);
    let exchanges = texts.iter().map(|text| {
        let understood = dialogue.understand(text);
        (dialogue.report(&understood), dialogue.answer(&understood))
    });
    let Some((understood, reply)) = exchanges.collect::<Vec<_>>().pop() else {
        return Response::refusal(StatusCode::BAD_REQUEST, "the body must be JSON with a user's message in `messages`");
    };
    for fault in &settings.faults {
        if let Fault::Delay(Stage::Nlu | Stage::Policy, length) = fault {
            std::thread::sleep(length.to_duration());
        }
    }
    let content = if settings.has(Fault::Silence) { String::new() } else { reply.text(settings.language) };
    let is_streamed = request["stream"] == true;
    let (kind, part) = if is_streamed { ("chat.completion.chunk", "delta") } else { ("chat.completion", "message") };
    let completion = json!({
        "id": format!("chatcmpl-{}", texts.len()),
        "object": kind,
        "created": super::journal::now().seconds() as u64,
        "model": "voicerig-demo",
        "choices": [{ "index": 0, part: { "role": "assistant", "content": content }, "finish_reason": "stop" }],
        "understood": understood,
    });
    if is_streamed {
        Response::ok("text/event-stream", format!("data: {completion}\n\ndata: [DONE]\n\n"))
    } else {
        Response::ok("application/json", completion.to_string())
    }
}

/// Content is a string, or a list of parts.
fn text_of(message: &Value) -> String {
    let parts = message["content"].as_array().into_iter().flatten().map(|part| &part["text"]);
    parts.chain([&message["content"]]).filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}
