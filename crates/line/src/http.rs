//! Posts a text line's requests to a server.

use std::io::Read;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use audio::Millis;
use base::{Error, Result, innermost};
use format::target::Address;
use net::Secrets;
use net::http::{LONGEST_ANSWER, client, complete_base_url};
use reqwest::StatusCode;
use reqwest::blocking::{Client, RequestBuilder};
use url::Url;

use super::text::{KeepWaiting, RequestError, TextLine, TextTransport};
use crate::protocol::chat::Chat;

/// Ends a request that the caller has long given up.
const LONGEST_REQUEST: Duration = Duration::from_secs(660);
const POLL: Duration = Duration::from_millis(5);
/// `{{conversation}}`, as a URL's path and its query hold it.
const CONVERSATION: [&str; 2] = ["%7B%7Bconversation%7D%7D", "{{conversation}}"];

struct Server {
    client: Client,
    url: Url,
    /// Safe to show.
    name: String,
}

pub fn open(address: Address) -> Result<TextLine> {
    let (name, Address { mut url, mut options }) = (address.to_string(), address);
    if url.password().is_some() {
        let refusal = "a password does not go in the URL; name its variable in `header_env` or `bearer_env`";
        return Err(Error::input(refusal));
    }
    let mut secrets = Secrets::default();
    let headers = secrets.headers(&mut options)?;
    for (name, value) in secrets.pairs(&mut options, "query", "query_env")? {
        url.query_pairs_mut().append_pair(&name, &value);
    }
    if options.clone().text("request").is_none() {
        complete_base_url(&mut url, "chat/completions");
    }
    let client = client(&url, headers, options.path("ca").as_deref(), LONGEST_REQUEST)?;
    TextLine::new(Box::new(Server { client, url, name }), secrets, options, true)
}

impl TextTransport for Server {
    fn deliver(
        &self,
        body: Vec<u8>,
        chat: &Chat,
        keep_waiting: &mut KeepWaiting,
    ) -> Result<(Vec<u8>, Millis), RequestError> {
        let id: String = url::form_urlencoded::byte_serialize(chat.id.as_bytes()).collect();
        let url = CONVERSATION.iter().fold(self.url.to_string(), |url, placeholder| url.replace(placeholder, &id));
        let (request, name) = (self.client.post(url).header("X-Conversation-Id", id).body(body), self.name.clone());
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || sender.send(post(request, &name)));
        loop {
            match answers.recv_timeout(POLL) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) if keep_waiting() => {}
                Err(_) => return Err(RequestError::GivenUp),
            }
        }
    }
}

fn post(request: RequestBuilder, name: &str) -> Result<(Vec<u8>, Millis), RequestError> {
    let sent = Instant::now();
    let response = request.send().map_err(|error| {
        let is_unreached = error.is_connect() || error.is_builder();
        let cause = innermost(&error.without_url());
        if is_unreached {
            RequestError::Rig(format!("cannot reach {name}: {cause}"), Vec::new())
        } else {
            RequestError::Bot(format!("no HTTP answer came: {cause}"), Vec::new())
        }
    })?;
    let (status, mut body) = (response.status(), Vec::new());
    let read = response.take(LONGEST_ANSWER + 1).read_to_end(&mut body);
    let took = sent.elapsed().into();
    match (status, read) {
        (status, _) if status.is_server_error() => Err(RequestError::Bot(format!("it answered HTTP {status}"), body)),
        (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => {
            Err(RequestError::Rig(format!("{name} answered HTTP {status}; check `bearer_env` or `header_env`"), body))
        }
        (status, _) if !status.is_success() => Err(RequestError::Rig(format!("{name} answered HTTP {status}"), body)),
        (_, Err(cause)) => Err(RequestError::Bot(format!("the answer broke off: {}", innermost(&cause)), Vec::new())),
        (_, Ok(_)) => Ok((body, took)),
    }
}
