//! Posts a text line's requests to a server.

use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{StatusCode, redirect};
use url::{Host, Url};

use super::secrets::Secrets;
use super::text::{Courier, LONGEST_ANSWER, Patience, Setback, TextLine};
use super::tls;
use crate::error::{Error, Result, innermost};
use crate::protocol::chat::Chat;
use crate::target::Address;
use crate::time::Millis;

const LONGEST_CONNECT: Duration = Duration::from_secs(5);
/// Ends a request that the caller has long given up.
const LONGEST_REQUEST: Duration = Duration::from_secs(660);
/// Servers close an idle connection after as little as 2 s. A request that crosses that would look like the bot's fault.
const LONGEST_IDLE: Duration = Duration::from_secs(1);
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
        return Err(Error::input(
            "a password does not go in the URL; name its variable in `header_env` or `bearer_env`",
        ));
    }
    let mut secrets = Secrets::default();
    let headers = secrets.headers(&mut options)?;
    for (name, value) in secrets.pairs(&mut options, "query", "query_env")? {
        url.query_pairs_mut().append_pair(&name, &value);
    }
    // What OpenAI's clients call the base URL.
    let base = url.path().trim_end_matches('/').to_owned();
    if options.clone().text("request").is_none() && (base.is_empty() || base.ends_with("/v1")) {
        url.set_path(&format!("{}/chat/completions", if base.is_empty() { "/v1" } else { &base }));
    }
    let client = client(&url, headers, options.path("ca").as_deref(), LONGEST_REQUEST)?;
    TextLine::new(Box::new(Server { client, url, name }), secrets, options, true)
}

/// For posting JSON to `url`.
pub(super) fn client(url: &Url, mut headers: HeaderMap, ca: Option<&Path>, timeout: Duration) -> Result<Client> {
    headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
    let trust = tls::client_config(ca)?;
    let client = Client::builder()
        .user_agent(concat!("voicerig/", env!("CARGO_PKG_VERSION")))
        .tls_backend_preconfigured((*trust).clone())
        .default_headers(headers)
        // A redirect would take the secrets to another server.
        .redirect(redirect::Policy::none())
        .connect_timeout(LONGEST_CONNECT)
        .pool_idle_timeout(LONGEST_IDLE)
        .timeout(timeout);
    if is_local(url) { client.no_proxy() } else { client }.build().map_err(Error::rig)
}

fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

impl Courier for Server {
    fn deliver(&self, body: Vec<u8>, chat: &Chat, patience: &mut Patience) -> Result<(Vec<u8>, Millis), Setback> {
        let id: String = url::form_urlencoded::byte_serialize(chat.id.as_bytes()).collect();
        let url = CONVERSATION.iter().fold(self.url.to_string(), |url, placeholder| url.replace(placeholder, &id));
        let (request, name) = (self.client.post(url).header("X-Conversation-Id", id).body(body), self.name.clone());
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || sender.send(post(request, &name)));
        loop {
            match answers.recv_timeout(POLL) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) if patience() => {}
                Err(_) => return Err(Setback::GivenUp),
            }
        }
    }
}

fn post(request: RequestBuilder, name: &str) -> Result<(Vec<u8>, Millis), Setback> {
    let sent = Instant::now();
    let response = request.send().map_err(|error| {
        let is_unreached = error.is_connect() || error.is_builder();
        let cause = innermost(&error.without_url());
        if is_unreached {
            Setback::Rig(format!("cannot reach {name}: {cause}"), Vec::new())
        } else {
            Setback::Bot(format!("no HTTP answer came: {cause}"), Vec::new())
        }
    })?;
    let (status, mut body) = (response.status(), Vec::new());
    let read = response.take(LONGEST_ANSWER + 1).read_to_end(&mut body);
    let took = sent.elapsed().into();
    match (status, read) {
        (status, _) if status.is_server_error() => Err(Setback::Bot(format!("it answered HTTP {status}"), body)),
        (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN, _) => {
            Err(Setback::Rig(format!("{name} answered HTTP {status}; check `bearer_env` or `header_env`"), body))
        }
        (status, _) if !status.is_success() => Err(Setback::Rig(format!("{name} answered HTTP {status}"), body)),
        (_, Err(cause)) => Err(Setback::Bot(format!("the answer broke off: {}", innermost(&cause)), Vec::new())),
        (_, Ok(_)) => Ok((body, took)),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_connection_that_a_server_may_be_closing_is_not_used_again() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Url::parse(&format!("http://{}", listener.local_addr().unwrap())).unwrap();
        // It promises to keep each connection, and drops it as the second request comes.
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let mut stream = BufReader::new(stream);
                while stream.read_line(&mut String::new()).unwrap() > 2 {}
                stream.get_mut().write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi").unwrap();
                let _ = stream.read_line(&mut String::new());
            }
        });
        let client = client(&url, HeaderMap::new(), None, LONGEST_CONNECT).unwrap();
        for pause in [Duration::ZERO, LONGEST_IDLE + Duration::from_millis(200)] {
            std::thread::sleep(pause);
            assert_eq!(post(client.post(url.clone()), "it").unwrap().0, b"hi");
        }
    }
}
