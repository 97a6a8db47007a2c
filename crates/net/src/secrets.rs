//! Secrets come only from environment variables that options name. A bot may repeat one, in an error or in its
//! telemetry, so all text from it is passed through [`Secrets::hide`].

use std::sync::{PoisonError, RwLock};

use base::{Error, Result};
use format::target::Options;
use itertools::Itertools;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

use super::escapes;

/// Anything shorter would be found in ordinary text.
const SHORTEST_HIDDEN: usize = 4;
const HIDDEN: &str = "[secret]";
/// In characters, of an answer that an error quotes.
const EXCERPT: usize = 200;

static ALL: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// All the secrets that the process has read, since a bot may tell one role what another sent.
#[derive(Clone)]
pub struct Secrets {
    shared: &'static RwLock<Vec<String>>,
    /// Those that were issued for one call. A long run would otherwise search for thousands.
    issued: Vec<String>,
}

impl Default for Secrets {
    fn default() -> Self {
        Self { shared: &ALL, issued: Vec::new() }
    }
}

impl Secrets {
    /// The value of the environment variable that `option` names.
    pub fn read(&mut self, option: &str, variable: &str) -> Result<String> {
        let value = std::env::var(variable).unwrap_or_default().trim().to_owned();
        if value.is_empty() {
            // What does not look like a name may be the secret itself.
            let is_name = variable.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
            let named = if is_name { format!("`{variable}`") } else { "that".into() };
            let refusal =
                format!("option `{option}` takes the name of an environment variable, and {named} is not set");
            return Err(Error::input(refusal));
        }
        self.remember(&value);
        Ok(value)
    }

    /// Hides a token that was made for one call, in this copy and those made from it.
    pub fn add_issued(&mut self, token: &str) {
        self.issued.extend((token.len() >= SHORTEST_HIDDEN).then(|| token.into()));
    }

    fn remember(&self, secret: &str) {
        // Of "Bearer TOKEN", a server repeats the token. A query has a plus for a space.
        let spellings = [secret, secret.rsplit(' ').next().unwrap_or_default(), &secret.replace(' ', "+")];
        let mut known = self.shared.write().unwrap_or_else(PoisonError::into_inner);
        for form in spellings.map(String::from) {
            if form.len() >= SHORTEST_HIDDEN && !known.contains(&form) {
                known.push(form);
            }
        }
    }

    /// The pairs of two repeatable options: `plain` is `NAME: VALUE`, and `secret` is `NAME: VARIABLE`.
    pub fn pairs(
        &mut self,
        options: &mut Options,
        plain: &'static str,
        secret: &'static str,
    ) -> Result<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        for (option, form) in [(plain, "NAME: VALUE"), (secret, "NAME: VARIABLE")] {
            for typed in options.all(option) {
                let pair = typed.split_once(':').map(|(name, value)| (name.trim(), value.trim()));
                let (name, value) = (pair.filter(|(name, _)| !name.is_empty()))
                    .ok_or_else(|| Error::input(format!("option `{option}` takes `{form}`")))?;
                pairs.push((name.into(), if option == secret { self.read(option, value)? } else { value.into() }));
            }
        }
        Ok(pairs)
    }

    /// HTTP headers, from the options `header`, `header_env` and `bearer_env`.
    pub fn headers(&mut self, options: &mut Options) -> Result<HeaderMap> {
        self.headers_from(options, ["header", "header_env", "bearer_env"])
    }

    /// The same from options of other names.
    pub fn headers_from(&mut self, options: &mut Options, names: [&'static str; 3]) -> Result<HeaderMap> {
        let [plain, secret, bearer] = names;
        let mut pairs = self.pairs(options, plain, secret)?;
        if let Some(variable) = options.text(bearer) {
            pairs.push(("Authorization".into(), format!("Bearer {}", self.read(bearer, &variable)?)));
        }
        let check = |(name, value): (String, String)| {
            let name = HeaderName::try_from(name)
                .map_err(|_| Error::input("a header's name may hold only letters, digits and dashes"))?;
            let value = HeaderValue::try_from(value).ok().filter(|value| value.as_bytes().is_ascii());
            let refusal = || Error::input(format!("the header `{name}` may hold only printable ASCII, on one line"));
            Ok((name.clone(), value.ok_or_else(refusal)?))
        };
        pairs.into_iter().map(check).collect()
    }

    /// Also where one is escaped.
    pub fn hide(&self, text: &str) -> String {
        let known = [&self.shared.read().unwrap_or_else(PoisonError::into_inner)[..], &self.issued].concat();
        let places = if known.is_empty() { Vec::new() } else { escapes::find(text, &known) };
        let (mut hidden, mut done) = (String::new(), 0);
        for place in places {
            hidden.extend([&text[done..place.start], HIDDEN]);
            done = place.end;
        }
        hidden + &text[done..]
    }

    /// Secrets are hidden before the answer is cut short, which could leave half of one.
    pub fn quote(&self, reason: &str, answer: &[u8]) -> String {
        let mut json = serde_json::from_slice::<Value>(answer).ok();
        json.iter_mut().for_each(|json| self.hide_within(json));
        let text = self.hide(&json.map_or_else(|| String::from_utf8_lossy(answer).into(), |json| json.to_string()));
        let excerpt: String = text.split_whitespace().join(" ").chars().take(EXCERPT).collect();
        let reason = self.hide(reason);
        if excerpt.is_empty() { reason } else { format!("{reason}: {excerpt}") }
    }

    pub fn hide_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_within(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.hide_within(field));
                *fields = std::mem::take(fields).into_iter().map(|(name, field)| (self.hide(&name), field)).collect();
            }
            // Only the whole number, or a short PIN would spoil the times that hold its digits.
            Value::Number(number) if self.hide(&number.to_string()) == HIDDEN => *value = HIDDEN.into(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use format::target::Address;

    use super::*;

    fn headers(options: &str) -> Result<(HeaderMap, Secrets)> {
        let (mut address, mut secrets) = (Address::parse(&format!("ws://bot/#{options}"))?, Secrets::default());
        Ok((secrets.headers(&mut address.options)?, secrets))
    }

    #[test]
    fn a_secret_is_sent_and_then_hidden_wherever_it_comes_back() {
        let secret = std::env::var("PATH").unwrap();
        let (headers, secrets) = headers("bearer_env=PATH&header=X-Team: a: $(b)").unwrap();
        assert_eq!(headers["authorization"], format!("Bearer {secret}"));
        assert_eq!(headers["x-team"], "a: $(b)");
        let mut echoed = serde_json::json!({ "slots": [{ "key": format!("bad key {secret}.") }] });
        secrets.hide_within(&mut echoed);
        assert_eq!(echoed["slots"][0]["key"], "bad key [secret].");
    }

    #[test]
    fn a_secret_is_hidden_when_escaped_and_as_a_name_or_a_number() {
        static OWN: RwLock<Vec<String>> = RwLock::new(Vec::new());
        let secrets = Secrets { shared: &OWN, issued: Vec::new() };
        ["Key a/b\"c+d", "90210417"].into_iter().for_each(|secret| secrets.remember(secret));
        let escaped = r#"{"key": "a\/b\"c\u002bd"} ?k=Key+a%2fb%22c%2Bd."#;
        assert_eq!(secrets.hide(escaped), r#"{"key": "[secret]"} ?k=[secret]."#);
        let mut echoed = serde_json::json!({ "a/b\"c+d": [90_210_417, 1_902_104_170, r#"{"k":"a\/b\"c+d"}"#] });
        secrets.hide_within(&mut echoed);
        assert_eq!(echoed, serde_json::json!({ "[secret]": ["[secret]", 1_902_104_170, r#"{"k":"[secret]"}"#] }));
    }

    #[test]
    fn a_bad_header_is_refused_without_being_shown() {
        for (options, complaint) in [
            ("header=X-A: hunter2%0D%0AX-B: c", "on one line"),
            ("header=hunter2", "takes `NAME: VALUE`"),
            ("header=Bearer hunter2: a", "a header's name"),
            ("bearer_env=sk-hunter2", "that is not set"),
            ("header_env=X-Key: VOICERIG_NO_SUCH_KEY", "`VOICERIG_NO_SUCH_KEY` is not set"),
        ] {
            let message = headers(options).err().unwrap().to_string();
            assert!(message.contains(complaint) && !message.contains("hunter2"), "{message}");
        }
    }
}
