//! Posts a text line's requests to a server.

use std::io::{self, BufReader, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use audio::Millis;
use base::{Error, Result, innermost};
use format::target::Address;
use net::http::{LONGEST_ANSWER, client, complete_base_url};
use net::{Secrets, retry};
use reqwest::StatusCode;
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::CONTENT_TYPE;
use url::Url;

use super::text::{Body, KeepWaiting, RequestError, TextLine, TextTransport, Waiting};
use crate::protocol::chat::Chat;
use crate::protocol::event_stream;

/// Ends a request that the caller has long given up.
const LONGEST_REQUEST: Duration = Duration::from_secs(660);
const MOST_RETRIES: u8 = 5;
/// Each token comes wrapped in some hundred bytes.
const LONGEST_STREAM: u64 = 16 * LONGEST_ANSWER;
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
    ) -> Result<(Body, Millis), RequestError> {
        let id: String = url::form_urlencoded::byte_serialize(chat.id.as_bytes()).collect();
        let url = CONVERSATION.iter().fold(self.url.to_string(), |url, placeholder| url.replace(placeholder, &id));
        let mut retries = 0;
        loop {
            let request = self.client.post(&url).header("X-Conversation-Id", &id).body(body.clone());
            let (name, (sender, answers)) = (self.name.clone(), mpsc::channel());
            std::thread::spawn(move || sender.send(post(request, &name, retries)));
            let wait = loop {
                match answers.recv_timeout(POLL) {
                    Ok(Ok(Posted::Answered(body, took))) => return Ok((body, took)),
                    Ok(Ok(Posted::Busy(wait))) => break wait,
                    Ok(Err(failure)) => return Err(failure),
                    Err(RecvTimeoutError::Timeout) if keep_waiting(Waiting::ForTheBot) => {}
                    Err(_) => return Err(RequestError::GivenUp),
                }
            };
            let until = Instant::now() + wait;
            while Instant::now() < until {
                std::thread::sleep(POLL);
                keep_waiting(Waiting::ToAskAgain).then_some(()).ok_or(RequestError::GivenUp)?;
            }
            retries += 1;
        }
    }
}

enum Posted {
    Answered(Body, Millis),
    /// It may be asked again after this long.
    Busy(Duration),
}

fn post(request: RequestBuilder, name: &str, retries: u8) -> Result<Posted, RequestError> {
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
    let (status, headers, mut body) = (response.status(), response.headers(), Vec::new());
    let broke =
        |cause: io::Error| RequestError::Bot(format!("the answer broke off: {}", innermost(&cause)), Vec::new());
    if status == StatusCode::TOO_MANY_REQUESTS
        && retries < MOST_RETRIES
        && let Some(wait) = retry::wait(Some(status), retry::asked_by(headers), retries)
    {
        return Ok(Posted::Busy(wait));
    }
    if status.is_success()
        && headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
    {
        let mut stream = BufReader::new(response.take(LONGEST_STREAM));
        let events = event_stream::read(&mut stream).map_err(broke)?;
        if stream.get_ref().limit() == 0 {
            return Err(RequestError::Bot(format!("the answer is over {} MiB", LONGEST_STREAM >> 20), Vec::new()));
        }
        return Ok(Posted::Answered(Body::Events(events), sent.elapsed().into()));
    }
    let read = response.take(LONGEST_ANSWER + 1).read_to_end(&mut body);
    let took = sent.elapsed().into();
    match status {
        status if status.is_server_error() => Err(RequestError::Bot(format!("it answered HTTP {status}"), body)),
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            Err(RequestError::Rig(format!("{name} answered HTTP {status}; check `bearer_env` or `header_env`"), body))
        }
        status if !status.is_success() => Err(RequestError::Rig(format!("{name} answered HTTP {status}"), body)),
        _ => read.map(|_| Posted::Answered(Body::Whole(body), took)).map_err(broke),
    }
}
