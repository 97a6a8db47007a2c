//! A client for an OpenAI-compatible chat endpoint, shared by the model judge and the model caller.

mod cache;
mod form;
#[cfg(test)]
pub mod mock;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use base::{Error, Result, innermost};
use cache::Entry;
use form::Form;
use format::target::{self, Address, Kind, ModelSettings};
use format::usage::{Spend, Usage};
use reqwest::StatusCode;
use reqwest::blocking::Client;
use serde_json::{Value, json};
use url::Url;

use super::Secrets;
use crate::http::{LONGEST_ANSWER, client};
use crate::retry;

/// After this many questions in a row without an answer, the rest would only wait for the same.
const MOST_FAILURES_IN_A_ROW: usize = 3;
/// What a chat template may add to a request.
const TEMPLATE_TOKENS: u64 = 100;

pub struct Model {
    settings: ModelSettings,
    client: Client,
    url: Url,
    /// The endpoint, safe to show.
    place: String,
    secrets: Secrets,
    cache: PathBuf,
    /// Includes the most that each request under way can cost.
    spent: Mutex<f64>,
    failures_in_a_row: AtomicUsize,
    /// What the endpoint last took.
    form: Mutex<Form>,
}

pub struct Question<'a> {
    pub instructions: &'a str,
    /// What the instructions are about. Nobody's words go anywhere else.
    pub data: Value,
    /// Of the JSON object that is wanted back.
    pub schema: Value,
    /// For varied words. Without it, the model gives its likeliest answer.
    pub seed: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    /// The endpoint gave no answer, or was not asked.
    Unanswered(String),
    /// Its answer is not what was asked for.
    Malformed(String),
}

pub struct Asked<T> {
    pub answer: Result<T, Failure>,
    /// `None` if nothing was sent, or nothing can have been charged.
    pub spend: Option<Spend>,
}

struct RequestError {
    reason: String,
    /// The whole of it, of which `reason` may quote the start.
    answer: String,
    /// `None` if no HTTP answer came.
    status: Option<StatusCode>,
    retry_after: Option<Duration>,
    /// The endpoint may have done the work, and charge for it.
    was_taken: bool,
}

impl Model {
    /// One for the whole process, so that its callers and its judge spend from one `max_cost`.
    pub fn shared(settings: &ModelSettings) -> Result<Arc<Self>> {
        static OPENED: Mutex<Option<Arc<Model>>> = Mutex::new(None);
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(model) = opened.as_ref().filter(|model| model.settings == *settings) {
            return Ok(model.clone());
        }
        let usual = || base::files::cache_folder().map(|folder| folder.join("answers"));
        let model = Self::with_cache(settings, settings.cache.clone().map_or_else(usual, Ok)?);
        Ok(opened.insert(Arc::new(model.map_err(|error| error.within("in `[model]`"))?)).clone())
    }

    pub fn with_cache(settings: &ModelSettings, cache: PathBuf) -> Result<Self> {
        let is_web = |address: &Address| address.kind() == Kind::Http;
        let mut address = (Address::parse(&settings.url).ok())
            .filter(|address| is_web(address) && address.url.password().is_none())
            .ok_or_else(|| Error::input("`url` must be like \"http://localhost:8080/v1\", with no password"))?;
        settings.header_env.iter().for_each(|header| address.options.add("header_env", header.clone()));
        let mut secrets = Secrets::default();
        if let Some(variable) = &settings.key_env {
            // Read under this name first, so that an error gives the one that the user typed.
            secrets.read("key_env", variable)?;
            address.options.add("bearer_env", variable.clone());
        }
        let (place, headers) = (address.to_string(), secrets.headers(&mut address.options)?);
        address.options.finish()?;
        let client = client(&address.url, headers, settings.ca.as_deref(), settings.timeout.to_duration())?;
        let mut url = address.url;
        let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
        url.set_path(&format!("{}/chat/completions", if url.path() == "/" { "/v1" } else { &base }));
        let (spent, failures_in_a_row, form) = Default::default();
        Ok(Self { settings: settings.clone(), client, url, place, secrets, cache, spent, failures_in_a_row, form })
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// `read` takes the answer's JSON object, or says what is wrong with it. Only an answer that it takes is cached.
    pub fn ask<T>(&self, question: &Question, read: impl Fn(&Value) -> Result<T, String>) -> Asked<T> {
        let entry = Entry::of(&self.cache, &self.place, &self.request(question, Form::default()));
        if let Some(answer) = entry.read().and_then(|answer| read(&answer).ok()) {
            let amount = self.settings.prices.map(|_| 0.0);
            return Asked { answer: Ok(answer), spend: Some(Spend { cached: 1, amount, ..Spend::default() }) };
        }
        let mut spend = None;
        let answer = self.complete(question, &mut spend).map_err(Failure::Unanswered).and_then(|completion| {
            let object = object_in(&completion).map_err(Failure::Malformed)?;
            let answer = read(&object).map_err(Failure::Malformed)?;
            entry.write(&object);
            Ok(answer)
        });
        Asked { answer, spend }
    }

    fn request(&self, question: &Question, form: Form) -> Value {
        let messages = json!([
            { "role": "system", "content": form.instructions(question.instructions, &question.schema) },
            { "role": "user", "content": inert(&question.data).to_string() },
        ]);
        let mut request = json!({ "model": self.settings.name, "messages": messages });
        form.complete(&mut request, self.settings.max_tokens, question.seed, &question.schema);
        request
    }

    fn complete(&self, question: &Question, spend: &mut Option<Spend>) -> Result<Value, String> {
        if self.failures_in_a_row.load(Ordering::Relaxed) >= MOST_FAILURES_IN_A_ROW {
            return Err(format!("{} failed {MOST_FAILURES_IN_A_ROW} times in a row, and was not asked", self.place));
        }
        let (mut form, mut retries) = (*self.form.lock().unwrap_or_else(PoisonError::into_inner), 0);
        loop {
            let failure = match self.post_within_cap(self.request(question, form).to_string(), spend)? {
                Ok(completion) => {
                    self.failures_in_a_row.store(0, Ordering::Relaxed);
                    *self.form.lock().unwrap_or_else(PoisonError::into_inner) = form;
                    return Ok(completion);
                }
                Err(failure) => failure,
            };
            if matches!(failure.status, Some(StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY))
                && let Some(simpler) = form.after(&failure.answer)
            {
                form = simpler;
                continue;
            }
            let wait = retry::wait(failure.status, failure.retry_after, retries);
            let Some(wait) = wait.filter(|_| retries < self.settings.retries) else {
                self.failures_in_a_row.fetch_add(1, Ordering::Relaxed);
                let tries = if retries > 0 { format!(" ({} tries)", u32::from(retries) + 1) } else { String::new() };
                return Err(failure.reason + &tries);
            };
            std::thread::sleep(wait);
            retries += 1;
        }
    }

    /// Sets aside the most that the request can cost, so that the cap holds however many are under way.
    fn post_within_cap(&self, body: String, spend: &mut Option<Spend>) -> Result<Result<Value, RequestError>, String> {
        let ModelSettings { prices, max_cost, max_tokens, .. } = self.settings;
        // No token is shorter than a byte.
        let most = Usage { input_tokens: body.len() as u64 + TEMPLATE_TOKENS, output_tokens: max_tokens.into() };
        let most = prices.map_or(0.0, |prices| prices.of(most));
        {
            let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
            if let Some(cap) = max_cost.filter(|&cap| *spent + most > cap) {
                return Err(format!("one more request could pass the `max_cost` of {cap}"));
            }
            *spent += most;
        }
        let posted = self.post(body);
        let charged = match &posted {
            Ok(completion) => Some(target::spend(Usage::of(completion), prices)),
            Err(failure) => failure.was_taken.then(|| target::spend(None, prices)),
        };
        let amount = charged.map_or(0.0, |charged| charged.amount.unwrap_or(most));
        *self.spent.lock().unwrap_or_else(PoisonError::into_inner) += amount - most;
        *spend = spend.iter().copied().chain(charged).reduce(|sum, charged| sum + charged);
        Ok(posted)
    }

    fn post(&self, body: String) -> Result<Value, RequestError> {
        let broke = |cause: String, was_taken| RequestError {
            reason: self.secrets.hide(&format!("no answer came from {}: {cause}", self.place)),
            answer: String::new(),
            status: None,
            retry_after: None,
            was_taken,
        };
        let response = self.client.post(self.url.clone()).body(body).send().map_err(|error| {
            let was_taken = !error.is_connect() && !error.is_builder();
            broke(innermost(&error.without_url()), was_taken)
        })?;
        let retry_after = retry::asked_by(response.headers());
        let (status, mut bytes) = (response.status(), Vec::new());
        let read = response.take(LONGEST_ANSWER).read_to_end(&mut bytes);
        if !status.is_success() {
            let advice = if matches!(status.as_u16(), 401 | 403) { "; check `key_env`" } else { "" };
            let reason = self.secrets.quote(&format!("{} answered HTTP {status}{advice}", self.place), &bytes);
            let answer = String::from_utf8_lossy(&bytes).into();
            return Err(RequestError { reason, answer, status: Some(status), retry_after, was_taken: false });
        }
        read.map_err(|cause| broke(innermost(&cause), true))?;
        let mut completion = serde_json::from_slice(&bytes).unwrap_or_default();
        self.secrets.hide_within(&mut completion);
        Ok(completion)
    }
}

/// A server may take `<|im_end|>` or `[INST]` within a message for the end of it, so such brackets become look-alikes.
fn inert(data: &Value) -> Value {
    match data {
        Value::String(text) => text.replace('<', "‹").replace('>', "›").replace('[', "(").replace(']', ")").into(),
        Value::Array(items) => items.iter().map(inert).collect(),
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), inert(field))).collect(),
        other => other.clone(),
    }
}

/// The object must be all of the answer: one found among other words might be a quotation of the bot's.
fn object_in(completion: &Value) -> Result<Value, String> {
    let choice = &completion["choices"][0];
    let content = choice["message"]["content"].as_str();
    let text = content.unwrap_or_default().trim();
    let text = text.strip_prefix("<think>").and_then(|rest| rest.split_once("</think>")).map_or(text, |(_, rest)| rest);
    let text = text.trim().trim_start_matches("```json").trim_matches('`');
    serde_json::from_str(text).ok().filter(Value::is_object).ok_or_else(|| match content {
        _ if choice["finish_reason"] == "length" => "the answer was cut short; raise `max_tokens`".into(),
        Some(content) => Secrets::default().quote("the answer is not one JSON object", content.as_bytes()),
        None => "the answer is not a chat completion with text in it".into(),
    })
}
