//! A chat endpoint on the loopback interface, for tests.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::Model;

pub(crate) struct Mock {
    pub model: Arc<Model>,
    /// The head and the body of each.
    pub requests: Receiver<(String, Value)>,
    _cache: TempDir,
}

pub(crate) fn response(status: u16, headers: &str, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} X\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// It takes 1,000 tokens in and 100 out.
pub(crate) fn completion(content: impl ToString) -> String {
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 100 });
    response(200, "", json!({ "choices": [{ "message": { "content": content.to_string() } }], "usage": usage }))
}

/// Gives its URL, and the head and the body of each request.
pub(crate) fn serve(responses: Vec<String>) -> (String, Receiver<(String, Value)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        for (stream, response) in listener.incoming().flatten().zip(responses) {
            let (mut stream, mut head) = (BufReader::new(stream), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut body).unwrap();
            let _ = sender.send((head, serde_json::from_slice(&body).unwrap()));
            let _ = stream.get_mut().write_all(response.as_bytes());
        }
    });
    (url, requests)
}

impl Mock {
    /// Gives these responses in turn. `settings` are further lines of `[model]`.
    pub(crate) fn new(settings: &str, responses: impl Into<Vec<String>>) -> Self {
        let (url, requests) = serve(responses.into());
        let settings = format!("url = '{url}'\nname = 'mock'\n{settings}");
        let cache = TempDir::new().unwrap();
        let model = Model::with_cache(&toml::from_str(&settings).unwrap(), cache.path().into()).unwrap();
        Self { model: Arc::new(model), requests, _cache: cache }
    }

    /// The bodies of the requests so far.
    pub(crate) fn bodies(&self) -> Vec<Value> {
        self.requests.try_iter().map(|(_, body)| body).collect()
    }
}
