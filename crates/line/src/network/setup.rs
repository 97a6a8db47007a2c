//! An HTTP request before each call, whose answer holds that call's URL or token.

use base::{Error, Result};
use format::target::Options;
use reqwest::Method;
use serde_json::Value;
use url::Url;

use super::destination::Destination;
use crate::protocol::chat::{plain, select};

/// Where Pipecat's runner, Vapi, ElevenLabs and LiveKit's token endpoints put them.
const USUAL_URLS: [&str; 6] = ["wsUrl", "transport.websocketCallUrl", "signed_url", "server_url", "serverUrl", "url"];
/// The last is OpenAI's.
const USUAL_TOKENS: [&str; 4] = ["token", "participant_token", "participantToken", "value"];

pub(super) struct Setup {
    issuer: Destination,
    method: Method,
    body: String,
    url_path: Option<String>,
    token_path: Option<String>,
}

impl Setup {
    /// `None` if the target has no such step. The request has its own credentials, and none of the target's.
    pub(super) fn new(options: &mut Options, target: &Destination) -> Result<Option<Self>> {
        let Some(url) = options.text("setup_url") else { return Ok(None) };
        let url = Url::parse(&url).ok().filter(|url| url.scheme().starts_with("http") && url.password().is_none());
        let url =
            url.ok_or_else(|| Error::input("option `setup_url` takes an http:// or https:// URL with no password"))?;
        let mut issuer = Destination { url, ..target.clone() };
        issuer.headers =
            issuer.secrets.headers_from(options, ["setup_header", "setup_header_env", "setup_bearer_env"])?;
        let is_get = options.choice("setup_method", &[("POST", false), ("GET", true)])?.unwrap_or(false);
        let body = options.text("setup_body").unwrap_or(if is_get { "" } else { "{}" }.into());
        if !is_get && let Err(cause) = serde_json::from_str::<Value>(&body) {
            return Err(Error::input(format!("option `setup_body` is not JSON ({cause})")));
        }
        let method = if is_get { Method::GET } else { Method::POST };
        Ok(Some(Self {
            issuer,
            method,
            body,
            url_path: options.text("url_path"),
            token_path: options.text("token_path"),
        }))
    }

    /// Blocks. Fails with what went wrong.
    pub(super) fn apply(&self, destination: &mut Destination) -> Result<(), String> {
        let answer = self.issuer.request(self.method.clone(), "application/json", &self.body);
        // An answer is never quoted, since it holds the token.
        let json = answer.and_then(|answer| serde_json::from_slice(&answer.body).map_err(|_| "it gave no JSON".into()));
        json.and_then(|json| self.read(&json, destination))
            .map_err(|cause| format!("the request to `setup_url` ({}) failed: {cause}", self.issuer.origin()))
    }

    fn read(&self, answer: &Value, destination: &mut Destination) -> Result<(), String> {
        let at = |path: &str| select(answer, path)?.into_iter().find(|value| !value.is_null()).map(plain);
        let missing = |what: &str| {
            let names: Vec<&String> = answer.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
            format!("its answer has {what}; its fields are {names:?}")
        };
        let named = |path: &str| at(path).ok_or_else(|| missing(&format!("nothing at `{path}`")));
        let find = |path: &Option<String>, usual: &[&str]| match path.as_deref() {
            Some("") => Ok(None),
            Some(path) => named(path).map(Some),
            None => Ok(usual.iter().find_map(|path| at(path))),
        };
        let (url, token) = (find(&self.url_path, &USUAL_URLS)?, find(&self.token_path, &USUAL_TOKENS)?);
        // A URL's path escapes the braces, and its query does not.
        let template = destination.url.as_str().replace("%7B%7B", "{{").replace("%7D%7D", "}}");
        let mut filled = template.clone();
        for (path, _) in template.split("{{").skip(1).filter_map(|rest| rest.split_once("}}")) {
            let value = named(path)?;
            destination.secrets.add_issued(&value);
            let escaped: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
            filled = filled.replace(&format!("{{{{{path}}}}}"), &escaped);
        }
        if filled != template {
            destination.url = Url::parse(&filled).map_err(|_| "its answer makes the target no URL")?;
        } else if let Some(url) = &url {
            destination.move_to(url, &self.issuer.url)?;
        } else if token.is_none() {
            return Err(missing("no URL or token in a usual place, so it needs `url_path` or `token_path`"));
        }
        token.map_or(Ok(()), |token| destination.set_token(&token))
    }
}

#[cfg(test)]
mod tests {
    use format::target::Address;
    use serde_json::json;

    use super::*;
    use crate::network::server::Server;

    /// The URL and the token, as they are used and as they are shown.
    fn read(target: &str, answer: Value) -> Result<[String; 2], String> {
        let server =
            Server::new(&mut Address::parse(&format!("{target}&setup_url=https://api/start")).unwrap()).unwrap();
        let mut destination = server.destination.clone();
        server.setup.unwrap().read(&answer, &mut destination)?;
        let token = destination.headers.get("authorization").map_or("", |value| value.to_str().unwrap());
        let used = format!("{} {token}", destination.url).trim().to_owned();
        Ok([used.clone(), destination.secrets.hide(&used)])
    }

    #[test]
    fn the_url_and_token_are_found_in_their_usual_places_or_where_the_target_says() {
        let pipecat = read("wss://api#", json!({ "wsUrl": "wss://bot/ws", "token": "abcdef" }));
        assert_eq!(pipecat.unwrap(), ["wss://bot/ws Bearer abcdef", "wss://bot/ws Bearer [secret]"]);
        let vapi = read("wss://api#", json!({ "transport": { "websocketCallUrl": "wss://bot/1/transport" } }));
        assert_eq!(vapi.unwrap()[0], "wss://bot/1/transport");
        let filled = read("wss://api/{{call.id}}/ws?key={{key}}#", json!({ "call": { "id": 7 }, "key": "a&b/c" }));
        assert_eq!(filled.unwrap(), ["wss://api/7/ws?key=a%26b%2Fc", "wss://api/7/ws?key=[secret]"]);
        assert_eq!(
            read("wss://api#token_path=a.b", json!({ "a": { "b": "abcd" } })).unwrap()[0],
            "wss://api/ Bearer abcd"
        );
    }

    #[test]
    fn an_answer_without_them_is_described_and_not_quoted() {
        for target in ["wss://api#", "wss://api#url_path=where", "wss://api/{{id}}#"] {
            let complaint = read(target, json!({ "ticket": "hunter2" })).unwrap_err();
            assert!(complaint.contains("[\"ticket\"]") && !complaint.contains("hunter2"), "{complaint}");
        }
    }
}
