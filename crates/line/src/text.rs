//! A bot that takes text. It has no sample clock: a turn is one request and its answer.

use audio::Millis;
use base::{Error, Result};
use format::target::{Observable, Options};
use language::Language;
use net::Secrets;
use net::http::LONGEST_ANSWER;
use serde_json::Value;

use crate::protocol::chat::{Answer, Chat, Paths, Template};
use crate::protocol::{event_stream, ids};

/// The options that say where the bot's state is in an answer.
const OBSERVABLE_PATHS: [(Observable, &str); 8] = [
    (Observable::Anger, "anger_path"),
    (Observable::Cause, "cause_path"),
    (Observable::Intent, "intent_path"),
    (Observable::Slots, "slots_path"),
    (Observable::RefersTo, "refers_to_path"),
    (Observable::PendingConfirmation, "pending_confirmation_path"),
    (Observable::Topics, "topics_path"),
    (Observable::Tools, "tool_calls_path"),
];

/// Called every few milliseconds while the bot is at work. False gives the turn up.
pub type KeepWaiting<'a> = dyn FnMut(Waiting) -> bool + 'a;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Waiting {
    ForTheBot,
    /// The server has asked the rig to come back later, which is no part of the bot's time.
    ToAskAgain,
}

pub enum Body {
    Whole(Vec<u8>),
    /// The data of server-sent events.
    Events(Vec<Value>),
}

/// Carries a request to the bot.
pub trait TextTransport: Send + Sync {
    /// Gives the answer, and how long it took.
    fn deliver(
        &self,
        request: Vec<u8>,
        chat: &Chat,
        keep_waiting: &mut KeepWaiting,
    ) -> Result<(Body, Millis), RequestError>;
}

#[derive(Debug, PartialEq)]
pub enum RequestError {
    GivenUp,
    /// The bot could not be reached, or the target's settings are wrong: why, and what came back.
    Rig(String, Vec<u8>),
    /// The bot failed: how, and what came back.
    Bot(String, Vec<u8>),
}

pub enum Outcome {
    Answered(Answer, Millis),
    GivenUp,
    RigFault(String),
    PeerFault(String),
}

pub struct TextLine {
    transport: Box<dyn TextTransport>,
    secrets: Secrets,
    /// Without them, the request and the answer are plain text.
    template: Option<Template>,
    paths: Option<Paths>,
    /// The paths are OpenAI's, so an answer that lacks them is no mistake of the user's.
    is_standard: bool,
    system: Option<String>,
    /// What the user has named a path for.
    declared: Vec<Observable>,
}

impl TextLine {
    /// Takes the rest of the options. Without a `request`, the bot is given OpenAI's if `speaks_json`, or else the text.
    pub fn new(
        transport: Box<dyn TextTransport>,
        secrets: Secrets,
        mut options: Options,
        speaks_json: bool,
    ) -> Result<Self> {
        let (request, reply) = (options.text("request"), options.text("reply_path"));
        let (model, system) = (options.text("model"), options.text("system"));
        let streams = (speaks_json && request.is_none()).then(|| options.flag("stream")).transpose()?.flatten();
        let is_standard = speaks_json && request.is_none() && reply.is_none();
        let standard = |path: &str| is_standard.then(|| format!("choices.0.message.{path}"));
        let reply = reply.or(standard("content"));
        let named =
            OBSERVABLE_PATHS.iter().filter_map(|&(observable, option)| Some((observable, options.text(option)?)));
        let mut paths = Paths {
            reply: reply.clone().unwrap_or_default(),
            observables: named.collect(),
            emotion: options.text("emotion_path"),
            events: options.text("events_path").or(is_standard.then(|| "events".into())),
            conversation: options.text("conversation_path"),
        };
        options.finish()?;
        let declared: Vec<Observable> = paths.observables.keys().copied().collect();
        // A bot that runs its own tools leaves OpenAI's list empty, so that declares nothing.
        if let Some(path) = standard("tool_calls.*.function") {
            paths.observables.entry(Observable::Tools).or_insert(path);
        }
        let others = [&paths.emotion, &paths.events, &paths.conversation];
        if reply.is_none() && (speaks_json || !declared.is_empty() || others.iter().any(|path| path.is_some())) {
            let refusal = "option `reply_path` must say where the reply is in the answer, such as `messages.*.text`";
            return Err(Error::input(refusal));
        }
        if model.is_some() && (request.is_some() || !speaks_json) {
            return Err(Error::input("option `model` is for OpenAI's request; in your own `request`, write it there"));
        }
        let template = request.as_deref().map(Template::parse).transpose()?;
        let template =
            template.or_else(|| speaks_json.then(|| Template::openai(model.as_deref(), streams == Some(true))));
        Ok(Self { transport, secrets, template, paths: reply.map(|_| paths), is_standard, system, declared })
    }

    /// The observables that the user has named a path for.
    pub fn declared(&self) -> &[Observable] {
        &self.declared
    }

    /// The observables that an answer may hold.
    pub fn carries(&self) -> Vec<Observable> {
        match &self.paths {
            Some(paths) if paths.events.is_some() => Observable::DIALOGUE.into(),
            _ => self.declared.clone(),
        }
    }

    pub fn begin(&self, language: Language) -> Chat {
        // A bot that names its conversations takes an empty name for a new one.
        let is_named_by_bot = self.paths.as_ref().is_some_and(|paths| paths.conversation.is_some());
        let id = if is_named_by_bot { String::new() } else { ids::uuid_text(ids::uuid()) };
        Chat::new(id, language, self.system.as_deref())
    }

    pub fn ask(&self, chat: &mut Chat, text: &str, keep_waiting: &mut KeepWaiting) -> Outcome {
        chat.caller_wrote(text);
        let request = self.template.as_ref().map_or(text.into(), |template| template.fill(chat).to_string());
        let answered = self.transport.deliver((request + "\n").into_bytes(), chat, keep_waiting);
        let read = |(body, took)| match body {
            Body::Whole(bytes) => Ok((self.read(bytes, chat)?, took)),
            Body::Events(events) => Ok((self.read_events(&events, chat)?, took)),
        };
        match answered.and_then(read) {
            Ok((answer, took)) => {
                chat.id = answer.conversation.clone().unwrap_or(std::mem::take(&mut chat.id));
                if !answer.reply.is_empty() {
                    chat.bot_wrote(&answer.reply);
                }
                Outcome::Answered(answer, took)
            }
            Err(RequestError::GivenUp) => Outcome::GivenUp,
            Err(RequestError::Rig(reason, bytes)) => Outcome::RigFault(self.secrets.quote(&reason, &bytes)),
            Err(RequestError::Bot(reason, bytes)) => Outcome::PeerFault(self.secrets.quote(&reason, &bytes)),
        }
    }

    fn read(&self, bytes: Vec<u8>, chat: &Chat) -> Result<Answer, RequestError> {
        if bytes.len() as u64 > LONGEST_ANSWER {
            return Err(RequestError::Bot(format!("the answer is over {} MiB", LONGEST_ANSWER >> 20), Vec::new()));
        }
        let Ok(text) = str::from_utf8(&bytes) else {
            return Err(RequestError::Bot("the answer is not UTF-8 text".into(), Vec::new()));
        };
        let Some(paths) = &self.paths else {
            return Answer::of(&self.secrets.hide(text)).map_err(|reason| RequestError::Bot(reason, Vec::new()));
        };
        let Ok(mut answer) = serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}')) else {
            return Err(RequestError::Bot("the answer is not JSON".into(), bytes));
        };
        self.secrets.hide_within(&mut answer);
        paths.read(&answer).map_err(|reason| self.unreadable(reason, &answer, chat))
    }

    fn read_events(&self, events: &[Value], chat: &Chat) -> Result<Answer, RequestError> {
        if let Some(error) = event_stream::error_in(events) {
            return Err(RequestError::Bot("its stream reported an error".into(), error.to_string().into_bytes()));
        }
        let no_paths = Paths::default();
        let paths = self.paths.as_ref().unwrap_or(&no_paths);
        let completion = event_stream::completion(events).filter(|_| paths.reply.contains(".message."));
        let mut answer = completion.clone().unwrap_or_else(|| event_stream::merged(events));
        // Only now, since a secret may have been split between events.
        self.secrets.hide_within(&mut answer);
        let read = match event_stream::text_at(events, &paths.reply) {
            _ if completion.is_some() => paths.read(&answer),
            Some(reply) => paths.read_beside(&self.secrets.hide(&reply), &answer),
            None => Err(format!("no event of the answer has anything at `{}`", paths.reply)),
        };
        read.map_err(|reason| self.unreadable(reason, &answer, chat))
    }

    /// Until a path of the user's has worked once, it is the likelier to be wrong.
    fn unreadable(&self, reason: String, answer: &Value, chat: &Chat) -> RequestError {
        let failure = if self.is_standard || chat.has_reply() { RequestError::Bot } else { RequestError::Rig };
        failure(reason, answer.to_string().into_bytes())
    }
}
