//! A turn as text: the request that carries it, and where the reply stands in the answer.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base::{Error, Result, suggestion};
use format::target::Observable;
use format::telemetry::{Report, ToolCall, Understood};
use format::usage::Usage;
use language::Language;
use regex::{Captures, Regex};
use serde_json::{Value, json};

const PLACEHOLDERS: [&str; 5] = ["text", "conversation", "language", "turn", "messages"];
const LONGEST_REPLY: usize = 32 << 10;

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{\s*(\w+)\s*\}\}").expect("the pattern is valid"));

/// A reasoning model's thoughts. They may be cut short, and a chat template may have opened them in the prompt.
static THINKING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|^(?:[^<]|<[^t])*?</think(?:ing)?>")
        .expect("the pattern is valid")
});

/// A conversation so far.
pub struct Chat {
    pub id: String,
    pub language: Language,
    /// As OpenAI's chat API has them.
    messages: Vec<Value>,
}

impl Chat {
    pub fn new(id: String, language: Language, system: Option<&str>) -> Self {
        let messages = system.map(|text| json!({ "role": "system", "content": text })).into_iter().collect();
        Self { id, language, messages }
    }

    pub(crate) fn caller_wrote(&mut self, text: &str) {
        self.messages.push(json!({ "role": "user", "content": text }));
    }

    pub(crate) fn bot_wrote(&mut self, text: &str) {
        self.messages.push(json!({ "role": "assistant", "content": text }));
    }

    pub(crate) fn has_reply(&self) -> bool {
        self.messages.iter().any(|message| message["role"] == "assistant")
    }

    /// The caller's latest message.
    pub fn text(&self) -> &str {
        self.of_caller().last().and_then(|message| message["content"].as_str()).unwrap_or_default()
    }

    fn of_caller(&self) -> impl Iterator<Item = &Value> {
        self.messages.iter().filter(|message| message["role"] == "user")
    }

    fn value(&self, placeholder: &str) -> Value {
        match placeholder {
            "text" => self.text().into(),
            "conversation" => self.id.as_str().into(),
            "language" => self.language.code().into(),
            "turn" => self.of_caller().count().into(),
            _ => self.messages.clone().into(),
        }
    }
}

/// JSON whose strings hold placeholders. They are filled in after parsing, so no text can change its shape.
pub(crate) struct Template(Value);

impl Template {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let value = serde_json::from_str(text).map_err(|cause| {
            let hint = r#"a placeholder goes in quotes: "{{text}}""#;
            Error::input(format!("option `request` is not JSON ({cause}); {hint}"))
        })?;
        let names: Vec<&str> = PLACEHOLDER.captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
        if let Some(name) = names.iter().find(|name| !PLACEHOLDERS.contains(name)) {
            let hint = suggestion(name, PLACEHOLDERS);
            return Err(Error::input(format!("option `request` has the unknown placeholder `{name}`; {hint}")));
        }
        if !names.iter().any(|name| matches!(*name, "text" | "messages")) {
            return Err(Error::input("option `request` needs \"{{text}}\" or \"{{messages}}\" in it"));
        }
        Ok(Self(value))
    }

    pub(crate) fn openai(model: Option<&str>, streams: bool) -> Self {
        let mut request = json!({ "messages": "{{messages}}", "user": "{{conversation}}" });
        if let Some(model) = model {
            request["model"] = model.into();
        }
        if streams {
            request["stream"] = true.into();
            request["stream_options"] = json!({ "include_usage": true });
        }
        Self(request)
    }

    pub(crate) fn fill(&self, chat: &Chat) -> Value {
        fill(&self.0, chat)
    }
}

fn fill(value: &Value, chat: &Chat) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| fill(item, chat)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), fill(field, chat))).collect(),
        Value::String(text) => match PLACEHOLDER.captures(text).filter(|found| found[0].len() == text.len()) {
            Some(whole) => chat.value(&whole[1]),
            None => PLACEHOLDER.replace_all(text, |found: &Captures| plain(&chat.value(&found[1]))).into(),
        },
        other => other.clone(),
    }
}

pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Where things stand in a JSON answer: names and indices with dots between, and `*` for every item of a list.
#[derive(Default)]
pub(crate) struct Paths {
    pub reply: String,
    pub observables: BTreeMap<Observable, String>,
    pub emotion: Option<String>,
    /// A list of telemetry events.
    pub events: Option<String>,
    pub conversation: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    /// Empty if the bot had nothing to say.
    pub reply: String,
    pub reports: Vec<Report>,
    /// The bot's own name for the conversation.
    pub conversation: Option<String>,
    pub usage: Option<Usage>,
}

impl Answer {
    /// The error says what is wrong with it.
    pub fn of(reply: &str) -> Result<Self, String> {
        let reply = THINKING.replace_all(reply, "");
        if reply.len() > LONGEST_REPLY {
            return Err(format!("the reply is over {} KiB of text", LONGEST_REPLY >> 10));
        }
        Ok(Self { reply: reply.trim().into(), ..Self::default() })
    }
}

impl Paths {
    /// The error says what is wrong with it.
    pub(crate) fn read(&self, answer: &Value) -> Result<Answer, String> {
        self.read_beside(&self.reply_in(answer)?, answer)
    }

    /// All that stands beside the reply.
    pub(crate) fn read_beside(&self, reply: &str, answer: &Value) -> Result<Answer, String> {
        let found = |path: Option<&String>| path.and_then(|path| select(answer, path));
        let items = |path| found(path).into_iter().flatten();
        let text = |path| items(path).find(|value| !value.is_null()).map(plain);
        let at = |observable| self.observables.get(&observable);
        let slots = items(at(Observable::Slots)).filter_map(Value::as_object).flatten();
        let understood = Understood {
            intent: text(at(Observable::Intent)),
            anger: text(at(Observable::Anger)).and_then(|level| Some(level.parse::<f64>().ok()?.round() as u8)),
            emotion: text(self.emotion.as_ref()),
            cause: text(at(Observable::Cause)),
            slots: slots.map(|(name, value)| (name.clone(), value.clone())).collect(),
            refers_to: text(at(Observable::RefersTo)),
            pending_confirmation: text(at(Observable::PendingConfirmation)),
            topics: found(at(Observable::Topics))
                .map(|topics| topics.into_iter().filter(|topic| !topic.is_null()).map(plain).collect()),
        };
        let is_reported =
            self.emotion.is_some() || self.observables.keys().any(|observable| *observable != Observable::Tools);
        let tool_calls = items(at(Observable::Tools)).filter_map(tool_call).map(Box::new).map(Report::ToolCall);
        let events = items(self.events.as_ref());
        let events: Vec<Report> = events.filter_map(|event| serde_json::from_value(event.clone()).ok()).collect();
        // A bot that lists its tool calls in both places made them once.
        let has_calls = events.iter().any(|event| matches!(event, Report::ToolCall(_)));
        let understood = is_reported.then_some(Report::Understood(understood.into()));
        Ok(Answer {
            reports: understood.into_iter().chain(tool_calls.filter(|_| !has_calls)).chain(events).collect(),
            conversation: text(self.conversation.as_ref()),
            usage: Usage::of(answer),
            ..Answer::of(reply)?
        })
    }

    /// In OpenAI's form, a message's `content` may be a list of typed parts, or give way to a `refusal` or tool calls.
    fn reply_in(&self, answer: &Value) -> Result<String, String> {
        let message = self.reply.strip_suffix(".content").and_then(|path| select(answer, path)?.pop());
        if let Some(message) = message.filter(|message| message["role"] == "assistant" && message["content"].is_null())
        {
            return Ok(message["refusal"].as_str().unwrap_or_default().into());
        }
        let parts = select(answer, &self.reply).ok_or_else(|| format!("the answer has nothing at `{}`", self.reply))?;
        let said = parts.into_iter().filter_map(|part| match part["type"].as_str() {
            Some(kind @ ("text" | "refusal")) => Some(&part[kind]),
            Some("thinking" | "reasoning") => None,
            _ => Some(part).filter(|part| !part.is_null()),
        });
        let texts: Option<Vec<&str>> = said.map(Value::as_str).collect();
        Ok(texts.ok_or_else(|| format!("the answer has no text at `{}`", self.reply))?.join(" "))
    }
}

/// A name, or an object with `name` and any of `result`, `error` and `arguments`, which may be JSON within a string.
fn tool_call(call: &Value) -> Option<ToolCall> {
    let name = call.as_str().or(call["name"].as_str())?.into();
    let unpacked = call["arguments"].as_str().and_then(|json| serde_json::from_str(json).ok());
    let error = Some(&call["error"]).filter(|error| !matches!(error, Value::Null | Value::Bool(false))).map(plain);
    let arguments = unpacked.unwrap_or_else(|| call["arguments"].clone());
    Some(ToolCall { name, arguments, result: call["result"].clone(), error })
}

/// `None` if the path leads nowhere. A list's items need not all have what follows `*`. A list at the end counts as
/// its items.
pub(crate) fn select<'a>(value: &'a Value, path: &str) -> Option<Vec<&'a Value>> {
    let (step, rest) = path.split_once('.').unwrap_or((path, ""));
    match (step, value) {
        ("", Value::Array(items)) => Some(items.iter().collect()),
        ("", _) => Some(vec![value]),
        ("*", Value::Array(items)) => Some(items.iter().filter_map(|item| select(item, rest)).flatten().collect()),
        (index, Value::Array(items)) => select(items.get(index.parse::<usize>().ok()?)?, rest),
        (name, _) => select(value.get(name)?, rest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_stays_data() {
        let template = Template::parse(r#"{"q": "{{text}}", "in": ["{{ turn }}", "{{language}}/{{text}}"]}"#).unwrap();
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let pieces = ["\"", "\\", "{{conversation}}", "}", "\n", "$1", "没", "\0", ","];
            let text: String = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
            let mut chat = Chat::new("id".into(), Language::ENGLISH, None);
            chat.caller_wrote(&text);
            assert_eq!(template.fill(&chat), json!({ "q": text, "in": [1, format!("en/{text}")] }));
        }
    }

    #[test]
    fn a_bad_template_is_refused() {
        for (template, complaint) in
            [(r#"{"q": {{text}}}"#, "goes in quotes"), (r#""{{txet}}""#, "did you mean `text`"), ("{}", "needs")]
        {
            let message = Template::parse(template).err().unwrap().to_string();
            assert!(message.contains(complaint), "{message}");
        }
    }

    #[test]
    fn a_reply_is_found_by_its_path() {
        let read = |path: &str, answer: Value| {
            Paths { reply: path.into(), ..Paths::default() }.read(&answer).map(|answer| answer.reply)
        };
        let parts = json!([{ "text": "Sorry." }, { "image": 1 }, { "text": "Why?" }]);
        assert_eq!(read("*.text", parts), Ok("Sorry. Why?".into()));
        assert_eq!(read("a.0.b", json!({ "a": [{ "b": ["x", "y"] }] })), Ok("x y".into()));
        assert_eq!(read("*.text", json!([])), Ok(String::new()));
        assert_eq!(read("a", json!({ "a": null })), Ok(String::new()));
        assert!(read("a.1", json!({ "a": ["x"] })).unwrap_err().contains("nothing at `a.1`"));
        assert!(read("a", json!({ "a": {} })).unwrap_err().contains("no text"));

        let thought = json!({ "type": "thinking", "thinking": "Calm down." });
        for (mut message, reply) in [
            (json!({ "content": [thought, { "type": "text", "text": "Sorry." }] }), "Sorry."),
            (json!({ "content": null, "refusal": "I can't." }), "I can't."),
            (json!({ "tool_calls": [] }), ""),
        ] {
            message["role"] = "assistant".into();
            let answer = json!({ "choices": [{ "message": message }] });
            assert_eq!(read("choices.0.message.content", answer), Ok(reply.into()));
        }
    }

    #[test]
    fn thinking_is_never_the_reply() {
        for (written, reply) in [
            ("<think>\nTell them to calm down.\n</think>\n\nI'm sorry.", "I'm sorry."),
            ("If 1 < 2, calm down.</think>I'm sorry.", "I'm sorry."),
            ("I'm sorry. <thinking>Hm.</thinking>Friday.<think>Calm", "I'm sorry. Friday."),
            ("<think>Calm down, and", ""),
            ("I think <b>so</b>.", "I think <b>so</b>."),
        ] {
            assert_eq!(Answer::of(written).unwrap().reply, reply);
        }
    }
}
