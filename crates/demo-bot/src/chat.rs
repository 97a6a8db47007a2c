//! The bot's dialogue as an OpenAI-compatible chat endpoint. Each request brings the whole conversation, so it keeps none.

use format::target::Observable;
use format::telemetry::{Report, Stage};
use itertools::Itertools;
use language::Language;
use net::{Request, Response};
use reqwest::StatusCode;
use serde_json::{Value, json};

use super::dialogue::{Dialogue, Exchange};
use super::register::Register;
use super::shop::Role;
use super::{Fault, Settings};

const MOST_TEXT: usize = 64 << 10;

pub struct Endpoint {
    settings: Settings,
    /// It answers in the language that it is written to in.
    follows_language: bool,
    register: Register,
}

impl Endpoint {
    pub fn new(settings: Settings, follows_language: bool) -> Self {
        Self { settings, follows_language, register: Register::default() }
    }

    pub fn answer(&self, request: &Request) -> Response {
        if !request.path.ends_with("/chat/completions") {
            return Response::refusal(StatusCode::NOT_FOUND, "post to /v1/chat/completions");
        }
        let Some(role) = Role::of(&request.authorization) else {
            return Response::refusal(StatusCode::UNAUTHORIZED, "the token is not one of the demo bot's roles");
        };
        let request: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let messages = request["messages"].as_array().into_iter().flatten();
        let texts: Vec<String> = messages.filter(|message| message["role"] == "user").map(text_of).collect();
        if texts.iter().map(String::len).sum::<usize>() > MOST_TEXT {
            return Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the conversation is too long");
        }
        let written = texts.iter().map(|text| Language::ENGLISH.for_text(text)).max().filter(|_| self.follows_language);
        let settings = Settings { language: written.unwrap_or(self.settings.language), ..self.settings.clone() };
        let mut dialogue = Dialogue::new(&settings, self.register.admit(request["user"].as_str(), role));
        let Some(exchange) = texts.iter().fold(None, |_, text| Some(dialogue.answer(&dialogue.understand(text))))
        else {
            let complaint = "the body must be JSON with a user's message in `messages`";
            return Response::refusal(StatusCode::BAD_REQUEST, complaint);
        };
        self.register.note_order(dialogue.order());
        for fault in &settings.faults {
            if let Fault::Delay(Stage::Nlu | Stage::Policy, length) = fault {
                std::thread::sleep(length.to_duration());
            }
        }
        completion(&settings, &exchange, texts.len(), request["stream"] == true)
    }
}

fn completion(settings: &Settings, exchange: &Exchange, turn: usize, is_streamed: bool) -> Response {
    let content = if settings.has(Fault::Silence) { String::new() } else { exchange.reply.text(settings.language) };
    let understood = Report::Understood(exchange.understood.clone().into());
    let state = [Report::Shows { observables: Observable::DIALOGUE.into() }, understood.clone()];
    let tool_calls = exchange.tool_calls.iter().cloned().map(Box::new).map(Report::ToolCall);
    let events: Vec<Report> = state.into_iter().chain(tool_calls).collect();
    let (kind, part) = if is_streamed { ("chat.completion.chunk", "delta") } else { ("chat.completion", "message") };
    let completion = json!({
        "id": format!("chatcmpl-{turn}"),
        "object": kind,
        "created": super::journal::now().seconds() as u64,
        "model": "voicerig-demo",
        "choices": [{ "index": 0, part: { "role": "assistant", "content": content }, "finish_reason": "stop" }],
        "understood": understood,
        "events": events,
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
    parts.chain([&message["content"]]).filter_map(Value::as_str).join(" ")
}
