//! A text bot that takes any number of calls at once, and notes each request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub text: String,
    pub at: Instant,
    /// This one included.
    pub in_progress: usize,
}

pub struct TextPeer {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl TextPeer {
    pub fn serve(answer: impl Fn(&Request) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let peer = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, in_progress) = (peer.requests.clone(), AtomicUsize::new(0));
        let converse = move |mut stream: TcpStream| {
            let text = last_message(&stream)?;
            let request =
                Request { text, at: Instant::now(), in_progress: in_progress.fetch_add(1, Ordering::SeqCst) + 1 };
            requests.lock().unwrap().push(request.clone());
            let body = json!({ "choices": [{ "message": { "content": answer(&request) } }] }).to_string();
            in_progress.fetch_sub(1, Ordering::SeqCst);
            let head = format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            stream.write_all((head + &body).as_bytes()).ok()
        };
        std::thread::spawn(move || {
            std::thread::scope(|scope| {
                for stream in listener.incoming().flatten() {
                    scope.spawn(|| converse(stream));
                }
            })
        });
        peer
    }

    pub fn echo() -> Self {
        Self::serve(|request| request.text.clone())
    }

    /// Since it was last asked.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

/// A request's head and body. `None` if the rig was killed as it wrote.
pub fn read_request(stream: &TcpStream) -> Option<(String, Vec<u8>)> {
    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while stream.read_line(&mut head).ok()? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.or(head.starts_with("GET").then_some("0"))?.parse().ok()?];
    stream.read_exact(&mut body).ok()?;
    Some((head, body))
}

/// Any other HTTP service, one request at a time. `answer` takes the head and the body, and gives a status and a body.
pub fn serve_http(mut answer: impl FnMut(&str, &[u8]) -> (u16, Vec<u8>) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let Some((head, body)) = read_request(&stream) else { continue };
            let (status, body) = answer(&head, &body);
            let head = format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    url
}

fn last_message(stream: &TcpStream) -> Option<String> {
    let (_, body) = read_request(stream)?;
    let request: Value = serde_json::from_slice(&body).ok()?;
    Some(request["messages"].as_array()?.last()?["content"].as_str()?.into())
}

/// One case for each id, in which the caller writes the id and expects it back. One that starts with `bad` expects
/// something else.
pub fn echo_cases(ids: &[&str]) -> String {
    let case = |id: &&str| {
        let expected = if id.starts_with("bad") { "refund" } else { id };
        format!("id: {id}\ntags: {}\nturns: [{{user: {id}, expect: {{says: {expected}}}}}]\n", &id[..1])
    };
    ids.iter().map(case).collect::<Vec<_>>().join("---\n")
}

/// Results without what differs from one run to the next: dates and measured times.
pub fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            let is_time = |name: &str| ["started", "latency", "span"].contains(&name) || name.ends_with("_ms");
            fields.retain(|name, _| !is_time(name));
            fields.values_mut().for_each(|field| *field = timeless(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        _ => {}
    }
    value
}
