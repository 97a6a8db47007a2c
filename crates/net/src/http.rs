//! The HTTP client that lines and services share.

use std::path::Path;
use std::time::Duration;

use base::{Error, Result};
use reqwest::blocking::Client;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::redirect;
use url::{Host, Url};

use super::tls;

pub const USER_AGENT: &str = concat!("voicerig/", env!("CARGO_PKG_VERSION"));
const LONGEST_CONNECT: Duration = Duration::from_secs(5);
/// Servers close an idle connection after as little as 2 s. A request that crosses that would look like the bot's fault.
const LONGEST_IDLE: Duration = Duration::from_secs(1);

/// For posting JSON to `url`.
pub fn client(url: &Url, mut headers: HeaderMap, ca: Option<&Path>, timeout: Duration) -> Result<Client> {
    headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
    let trust = tls::client_config(ca)?;
    let client = Client::builder()
        .user_agent(USER_AGENT)
        .tls_backend_preconfigured((*trust).clone())
        .default_headers(headers)
        // A redirect would take the secrets to another server.
        .redirect(redirect::Policy::none())
        .connect_timeout(LONGEST_CONNECT)
        .pool_idle_timeout(LONGEST_IDLE)
        .timeout(timeout);
    if is_local(url) { client.no_proxy() } else { client }.build().map_err(Error::rig)
}

/// Appends `endpoint` to what OpenAI's clients call a base URL: one with no path, or with one that ends in `/v1`.
pub fn complete_base_url(url: &mut Url, endpoint: &str) {
    let base = url.path().trim_end_matches('/').to_owned();
    if base.is_empty() || base.ends_with("/v1") {
        url.set_path(&format!("{}/{endpoint}", if base.is_empty() { "/v1" } else { &base }));
    }
}

pub(crate) fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

pub const LONGEST_ANSWER: u64 = 1 << 20;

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
            assert_eq!(client.post(url.clone()).send().unwrap().text().unwrap(), "hi");
        }
    }
}
