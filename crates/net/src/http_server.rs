//! A small HTTP/1.1 server: one request for each connection, with bounds on its size, its time and their number.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::{Duration, Instant};

use flate2::read::MultiGzDecoder;
use reqwest::StatusCode;

const LONGEST_HEAD: u64 = 16 << 10;
/// Before and after unpacking.
const LONGEST_BODY: u64 = 8 << 20;
const MOST_CONNECTIONS: usize = 32;
const LONGEST_REQUEST: Duration = Duration::from_secs(10);

pub struct Request {
    /// Without the query.
    pub path: String,
    pub content_type: String,
    /// In lower case, as is `content_type`. Empty if there is none.
    pub authorization: String,
    pub body: Vec<u8>,
}

pub struct Response {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub body: Vec<u8>,
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: StatusCode::OK, content_type, body: body.into() }
    }

    pub fn refusal(status: StatusCode, reason: &str) -> Self {
        let body = serde_json::json!({ "error": { "message": reason } }).to_string();
        Self { status, ..Self::ok("application/json", body) }
    }
}

pub struct HttpServer {
    listener: TcpListener,
    pub address: SocketAddr,
}

impl HttpServer {
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    /// Answers POST requests, each on a thread of its own. Never returns.
    pub fn serve(self, answer: impl Fn(Request) -> Response + Send + Sync + 'static) {
        let answer = Arc::new(answer);
        for stream in self.listener.incoming() {
            let Ok(stream) = stream else {
                std::thread::sleep(Duration::from_millis(20));
                continue;
            };
            if Arc::strong_count(&answer) <= MOST_CONNECTIONS {
                let answer = answer.clone();
                std::thread::spawn(move || converse(&stream, &*answer));
            }
        }
    }
}

fn converse(mut stream: &TcpStream, answer: &dyn Fn(Request) -> Response) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(LONGEST_REQUEST))?;
    let mut input = BufReader::new(Deadline { stream, until: Instant::now() + LONGEST_REQUEST });
    let Response { status, content_type, body } =
        read_request(&mut input, &mut stream).map_or_else(|refusal| refusal, answer);
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body].concat())?;
    // Closing with input unread would reset the connection, and the client would never see the refusal.
    stream.shutdown(std::net::Shutdown::Write)?;
    io::copy(&mut input, &mut io::sink()).map(drop)
}

fn read_request(input: &mut impl BufRead, output: &mut impl Write) -> Result<Request, Response> {
    let malformed = || Response::refusal(StatusCode::BAD_REQUEST, "this is not a whole HTTP request");
    let too_large = || Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the body is over 8 MiB");
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        let room = LONGEST_HEAD - head.len() as u64;
        input.take(room).read_until(b'\n', &mut head).ok().filter(|&length| length > 0).ok_or_else(malformed)?;
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(|_| malformed())?;
    if request.method != Some("POST") {
        return Err(Response::refusal(StatusCode::METHOD_NOT_ALLOWED, "only POST is served"));
    }
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map_or(String::new(), |header| String::from_utf8_lossy(header.value).trim().to_lowercase())
    };
    if header("expect") == "100-continue" {
        output.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(|_| malformed())?;
    }

    let (is_chunked, mut body) = (header("transfer-encoding") == "chunked", Vec::new());
    loop {
        let length =
            if is_chunked { chunk_length(input, !body.is_empty()) } else { header("content-length").parse().ok() };
        let length: u64 = length.ok_or_else(malformed)?;
        if length > LONGEST_BODY - body.len() as u64 {
            return Err(too_large());
        }
        input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length).ok_or_else(malformed)?;
        if !is_chunked || length == 0 {
            break;
        }
    }
    match header("content-encoding").as_str() {
        "" | "identity" => {}
        "gzip" => {
            let packed = std::mem::take(&mut body);
            let unpacked = MultiGzDecoder::new(&packed[..]).take(LONGEST_BODY + 1).read_to_end(&mut body);
            if unpacked.map_err(|_| Response::refusal(StatusCode::BAD_REQUEST, "the body is not gzip"))? as u64
                > LONGEST_BODY
            {
                return Err(too_large());
            }
        }
        _ => return Err(Response::refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the only compression taken is gzip")),
    }
    let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default().into();
    Ok(Request { path, content_type: header("content-type"), authorization: header("authorization"), body })
}

fn chunk_length(input: &mut impl BufRead, follows_chunk: bool) -> Option<u64> {
    let mut line = Vec::new();
    for _ in 0..=usize::from(follows_chunk) {
        line.clear();
        input.take(256).read_until(b'\n', &mut line).ok()?;
    }
    match httparse::parse_chunk_size(&line).ok()? {
        httparse::Status::Complete((_, length)) => Some(length),
        httparse::Status::Partial => None,
    }
}

/// A time-out for each read would let a client that drips bytes hold its thread for ever.
struct Deadline<'a> {
    stream: &'a TcpStream,
    until: Instant,
}

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A time-out of zero is an error, which is what is wanted.
        self.stream.set_read_timeout(Some(self.until.saturating_duration_since(Instant::now())))?;
        self.stream.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    fn read(headers: &str, body: &[u8]) -> Result<Vec<u8>, u16> {
        let request = [format!("POST /a?b HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes(), body].concat();
        let read = read_request(&mut &request[..], &mut io::sink());
        read.inspect(|request| assert_eq!(request.path, "/a"))
            .map(|request| request.body)
            .map_err(|refusal| refusal.status.as_u16())
    }

    fn read_packed(body: &[u8]) -> Result<Vec<u8>, u16> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(body).unwrap();
        let packed = packer.finish().unwrap();
        read(&format!("Content-Encoding: gzip\r\nContent-Length: {}", packed.len()), &packed)
    }

    #[test]
    fn a_body_may_come_whole_in_chunks_or_packed() {
        assert_eq!(read("content-length: 5", b"hello"), Ok(b"hello".into()));
        assert_eq!(read("Transfer-Encoding: Chunked", b"2\r\nhe\r\n3;x=y\r\nllo\r\n0\r\n\r\n"), Ok(b"hello".into()));
        assert_eq!(read_packed(b"hello"), Ok(b"hello".into()));
    }

    #[test]
    fn what_is_cut_short_or_too_large_is_refused() {
        assert_eq!(read("Content-Length: 6", b"hello"), Err(400));
        assert_eq!(read("Content-Length: 99999999999", b""), Err(413));
        assert_eq!(read("Transfer-Encoding: chunked", b"ffffffffffffffff\r\n"), Err(413));
        assert_eq!(read(&format!("X: {}", "a".repeat(20_000)), b""), Err(400));
        assert_eq!(read_packed(&vec![0; LONGEST_BODY as usize + 1]), Err(413));
        let whole = b"2\r\nhe\r\n3\r\nllo\r\n0\r\n";
        for length in 0..whole.len() {
            assert_eq!(read("Transfer-Encoding: chunked", &whole[..length]), Err(400));
        }
    }
}
