//! Where one call goes, and the HTTP requests that lead there.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use base::innermost;
use net::http::{LONGEST_ANSWER, client};
use net::{Secrets, retry};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, StatusCode};
use url::Url;

const MOST_RETRIES: u8 = 3;
/// In an issued URL, a part of this length is taken for a token.
const SHORTEST_TOKEN: usize = 16;

#[derive(Clone)]
pub(crate) struct Destination {
    pub url: Url,
    pub headers: HeaderMap,
    pub secrets: Secrets,
    pub ca: Option<PathBuf>,
    pub timeout: Duration,
}

pub(crate) struct Answer {
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Destination {
    /// Safe to show.
    pub(crate) fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Unless an option has set it.
    pub(crate) fn add_header(&mut self, name: &'static str, value: &str) {
        if let Ok(value) = HeaderValue::try_from(value) {
            self.headers.entry(HeaderName::from_static(name)).or_insert(value);
        }
    }

    pub(crate) fn set_token(&mut self, token: &str) -> Result<(), String> {
        self.secrets.add_issued(token);
        let value = HeaderValue::try_from(format!("Bearer {token}")).map_err(|_| "its token is not printable")?;
        self.headers.insert(AUTHORIZATION, value);
        Ok(())
    }

    /// To a URL that `issuer` gave out. The target's headers stay with its host, and with its encryption.
    pub(crate) fn move_to(&mut self, issued: &str, issuer: &Url) -> Result<(), String> {
        let mut url = issuer.join(issued.trim()).map_err(|_| "the address that it gave is no URL")?;
        // A server that expects a TLS proxy in front of it names its own plain port with `wss`.
        let is_own_port = url.host() == issuer.host() && url.port_or_known_default() == issuer.port_or_known_default();
        if is_own_port && issuer.scheme() == "http" && url.scheme() == "wss" {
            let _ = url.set_scheme("ws");
        }
        let is_secure = |url: &Url| matches!(url.scheme(), "https" | "wss");
        if url.host() != self.url.host() || (is_secure(&self.url) && !is_secure(&url)) {
            self.headers.clear();
        }
        let in_path = url.path_segments().into_iter().flatten().map(String::from);
        for part in in_path.chain(url.query_pairs().map(|(_, value)| value.into())) {
            if part.len() >= SHORTEST_TOKEN {
                self.secrets.add_issued(&part);
            }
        }
        self.url = url;
        Ok(())
    }

    /// Blocks, and waits out a 429. Fails with what went wrong.
    pub(crate) fn request(&self, method: Method, content_type: &str, body: &str) -> Result<Answer, String> {
        let client =
            client(&self.url, HeaderMap::new(), self.ca.as_deref(), self.timeout).map_err(|it| it.to_string())?;
        let mut retries = 0;
        loop {
            let request = client.request(method.clone(), self.url.clone()).header(CONTENT_TYPE, content_type);
            let response = request.headers(self.headers.clone()).body(body.to_owned()).send().map_err(|cause| {
                if cause.is_timeout() { "no answer came in time".into() } else { innermost(&cause.without_url()) }
            })?;
            let (status, headers, mut body) = (response.status(), response.headers().clone(), Vec::new());
            let read = response.take(LONGEST_ANSWER).read_to_end(&mut body);
            if status.is_success() {
                return read.map(|_| Answer { headers, body }).map_err(|cause| innermost(&cause));
            }
            let is_busy = status == StatusCode::TOO_MANY_REQUESTS && retries < MOST_RETRIES;
            let wait = retry::wait(Some(status), retry::asked_by(&headers), retries).filter(|_| is_busy);
            std::thread::sleep(wait.ok_or_else(|| self.refusal(status, &body))?);
            retries += 1;
        }
    }

    pub(crate) fn refusal(&self, status: StatusCode, body: &[u8]) -> String {
        let meaning = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => ", so the credentials are missing, wrong or expired",
            _ => "",
        };
        self.secrets.quote(&format!("it answered {status}{meaning}"), body)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_issued_url_gets_no_other_hosts_headers_and_its_tokens_are_hidden() {
        let moved = |from: &str, issued: &str| {
            let (url, headers): (Url, _) = (from.parse().unwrap(), HeaderMap::new());
            let mut destination = Destination {
                url: url.clone(),
                headers,
                secrets: Secrets::default(),
                ca: None,
                timeout: Duration::ZERO,
            };
            destination.add_header("x-key", "mine");
            destination.move_to(issued, &url).unwrap();
            (destination.secrets.hide(destination.url.as_str()), destination.headers.len())
        };
        assert_eq!(moved("https://a/voice", "wss://a/ws?t=0123456789abcdef"), ("wss://a/ws?t=[secret]".into(), 1));
        assert_eq!(moved("https://a/voice", "wss://b/0123456789abcdef/ws"), ("wss://b/[secret]/ws".into(), 0));
        assert_eq!(moved("https://a/voice", "ws://a/ws"), ("ws://a/ws".into(), 0));
        assert_eq!(moved("http://a:7860/", "wss://a:7860/ws"), ("ws://a:7860/ws".into(), 1));
        assert_eq!(moved("http://a:7860/", "wss://a/ws"), ("wss://a/ws".into(), 1));
    }
}
