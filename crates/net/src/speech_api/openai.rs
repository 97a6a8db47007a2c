//! A recogniser or a synthesiser alone, behind OpenAI's `audio/transcriptions` or `audio/speech`.

use std::io::Read;

use audio::Clip;
use base::{Error, Result, innermost};
use format::target::{Address, Kind};
use language::Language;
use reqwest::StatusCode;
use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::{Value, json};
use url::Url;

use super::{LONGEST_ANSWER, TIMEOUT};
use crate::http::{client, complete_base_url};
use crate::{Secrets, retry};

const MOST_RETRIES: u8 = 3;

pub(super) struct OpenAi {
    client: Client,
    url: Url,
    model: String,
    voice: String,
    secrets: Secrets,
    /// Safe to show.
    pub(super) name: String,
}

impl OpenAi {
    pub(super) fn open(address: Address, endpoint: &str, usual_model: &str) -> Result<Self> {
        let (place, kind, Address { mut url, mut options }) = (address.to_string(), address.kind(), address);
        if kind != Kind::Http || url.password().is_some() {
            let forms = "http://localhost:8000/v1 or wyoming://localhost:10300";
            return Err(Error::input(format!("give a URL like {forms}, and any key by #bearer_env=VARIABLE")));
        }
        let mut secrets = Secrets::default();
        let headers = secrets.headers(&mut options)?;
        let model = options.text("model").unwrap_or(usual_model.into());
        let voice = (endpoint == "speech").then(|| options.text("voice")).flatten().unwrap_or("alloy".into());
        complete_base_url(&mut url, &format!("audio/{endpoint}"));
        let client = client(&url, headers, options.path("ca").as_deref(), TIMEOUT)?;
        options.finish()?;
        Ok(Self { client, url, name: format!("{model} at {place}"), model, voice, secrets })
    }

    pub(super) fn transcribe(&self, clip: &Clip, language: Language) -> Result<String> {
        let answer = self.post(|request| {
            let file = Part::bytes(clip.wav_bytes()).file_name("clip.wav").mime_str("audio/wav").expect("a valid type");
            let form = Form::new().text("model", self.model.clone()).text("language", language.code());
            request.multipart(form.text("response_format", "json").part("file", file))
        })?;
        let text =
            serde_json::from_slice::<Value>(&answer).ok().and_then(|json| json["text"].as_str().map(String::from));
        let missing = || Error::rig(self.secrets.quote(&format!("{} answered with no `text`", self.name), &answer));
        text.map(|text| self.secrets.hide(text.trim())).ok_or_else(missing)
    }

    /// The bytes of an audio file.
    pub(super) fn speak(&self, text: &str) -> Result<Vec<u8>> {
        let body = json!({ "model": self.model, "voice": self.voice, "input": text, "response_format": "wav" });
        self.post(|request| request.json(&body))
    }

    fn post(&self, fill: impl Fn(RequestBuilder) -> RequestBuilder) -> Result<Vec<u8>> {
        let mut retries = 0;
        loop {
            let response = match fill(self.client.post(self.url.clone())).send() {
                Ok(response) => response,
                Err(cause) => {
                    // One dropped connection should not cost a sweep of hours.
                    let may_pass = !cause.is_connect() && !cause.is_timeout() && retries < MOST_RETRIES;
                    let reason = format!("no answer from {}: {}", self.name, innermost(&cause.without_url()));
                    let wait = retry::wait(None, None, retries).filter(|_| may_pass);
                    std::thread::sleep(wait.ok_or(Error::rig(reason))?);
                    retries += 1;
                    continue;
                }
            };
            let (status, mut body) = (response.status(), Vec::new());
            let after = retry::asked_by(response.headers());
            let read = response.take(LONGEST_ANSWER + 1).read_to_end(&mut body);
            if body.len() as u64 > LONGEST_ANSWER {
                return Err(Error::rig(format!("the answer of {} is over {} MiB", self.name, LONGEST_ANSWER >> 20)));
            }
            if status.is_success() {
                let broke = |cause| Error::rig(format!("the answer of {} broke off: {}", self.name, innermost(&cause)));
                return read.map(|_| body).map_err(broke);
            }
            let Some(wait) = retry::wait(Some(status), after, retries).filter(|_| retries < MOST_RETRIES) else {
                let is_refused = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
                let advice = if is_refused { "; check `bearer_env` or `header_env`" } else { "" };
                let reason = format!("{} answered HTTP {status}{advice}", self.name);
                return Err(Error::rig(self.secrets.quote(&reason, &body)));
            };
            std::thread::sleep(wait);
            retries += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::mock::{response, serve};

    #[test]
    fn a_dropped_connection_is_tried_again_and_an_answer_is_never_cut_short() {
        let too_long = response(200, "", "a".repeat(LONGEST_ANSWER as usize + 1));
        let (url, _requests) = serve(vec![String::new(), response(200, "", "RIFF"), too_long]);
        let api = crate::SpeechApi::synthesiser(&url).unwrap();
        assert_eq!(api.speak("Sorry.").unwrap(), b"RIFF");
        assert!(api.speak("Sorry.").unwrap_err().to_string().contains("over 64 MiB"));
    }
}
