//! Serves POST requests, gRPC calls, and GET where asked to, with a plain function, within bounds on their size and time.

use std::io::{self, Read};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest};
use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, HeaderName};
use axum::response::IntoResponse;
use axum::routing::MethodFilter;
use axum::serve::ListenerExt;
use flate2::read::MultiGzDecoder;

use crate::grpc;

/// Before and after unpacking.
const LONGEST_BODY: usize = 8 << 20;
const LONGEST_UPLOAD: Duration = Duration::from_secs(10);
const MOST_AT_ONCE: usize = 32;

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
    methods: MethodFilter,
}

impl HttpServer {
    pub fn bind(address: impl ToSocketAddrs) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, methods: MethodFilter::POST })
    }

    /// A GET reaches `answer` as a request with no body.
    pub fn with_get(self) -> Self {
        Self { methods: self.methods.or(MethodFilter::GET), ..self }
    }

    /// Returns only if it cannot start. `answer` may block.
    pub fn serve(self, answer: impl Fn(Request) -> Response + Send + Sync + 'static) -> io::Result<()> {
        let answer = Arc::new(answer);
        let handle = async move |request: axum::extract::Request| {
            let is_grpc = header(&request, CONTENT_TYPE).starts_with(grpc::MEDIA_TYPE);
            let Response { status, content_type, body } = match read(request, is_grpc).await {
                Ok(request) => tokio::task::spawn_blocking(move || answer(request))
                    .await
                    .unwrap_or_else(|_| Response::refusal(StatusCode::INTERNAL_SERVER_ERROR, "the server failed")),
                Err(refusal) => refusal,
            };
            if is_grpc {
                grpc::respond(status, &body)
            } else {
                (status, [(CONTENT_TYPE, content_type)], body).into_response()
            }
        };
        let routes = axum::Router::new()
            .fallback(axum::routing::on(self.methods, handle))
            .layer(DefaultBodyLimit::max(LONGEST_BODY));
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(MOST_AT_ONCE).build()?;
        runtime.block_on(async {
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, routes).await
        })
    }
}

fn header(request: &axum::extract::Request, name: HeaderName) -> String {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_lowercase()
}

async fn read(request: axum::extract::Request, is_grpc: bool) -> Result<Request, Response> {
    let encoding = if is_grpc { HeaderName::from_static("grpc-encoding") } else { CONTENT_ENCODING };
    let [content_type, authorization, encoding] =
        [CONTENT_TYPE, AUTHORIZATION, encoding].map(|name| header(&request, name));
    let path = request.uri().path().into();
    let upload = tokio::time::timeout(LONGEST_UPLOAD, Bytes::from_request(request, &())).await;
    let upload = upload.map_err(|_| Response::refusal(StatusCode::REQUEST_TIMEOUT, "the body came too slowly"))?;
    let sent = upload.map_err(|refusal| Response::refusal(refusal.status(), &refusal.body_text()))?;
    let unwrapped = if is_grpc { grpc::unwrap(&sent) } else { Some((sent, true)) };
    let (sent, is_encoded) =
        unwrapped.ok_or(Response::refusal(StatusCode::BAD_REQUEST, "the body is not one message"))?;
    let mut body = Vec::new();
    match if is_encoded { encoding.as_str() } else { "" } {
        "" | "identity" => body = sent.into(),
        "gzip" => match MultiGzDecoder::new(&sent[..]).take(LONGEST_BODY as u64 + 1).read_to_end(&mut body) {
            Ok(..=LONGEST_BODY) => {}
            Ok(_) => return Err(Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, "the body is over 8 MiB")),
            Err(_) => return Err(Response::refusal(StatusCode::BAD_REQUEST, "the body is not gzip")),
        },
        _ => return Err(Response::refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, "the only compression taken is gzip")),
    }
    Ok(Request { path, content_type, authorization, body })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_may_be_packed_and_is_bounded_either_way() {
        let server = HttpServer::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/a?b", server.address).parse().unwrap();
        std::thread::spawn(|| {
            server.serve(|request| Response::ok("text/plain", format!("{} {}", request.path, request.body.len())))
        });
        let client = crate::http::client(&url, Default::default(), None, LONGEST_UPLOAD).unwrap();
        let post = |encoding: &str, body: Vec<u8>| {
            let response = client.post(url.clone()).header(CONTENT_ENCODING, encoding).body(body).send().unwrap();
            if response.status().is_success() { Ok(response.text().unwrap()) } else { Err(response.status().as_u16()) }
        };
        let packed = |length| {
            let mut bytes = Vec::new();
            flate2::read::GzEncoder::new(&vec![0; length][..], Default::default()).read_to_end(&mut bytes).unwrap();
            bytes
        };
        assert_eq!([post("identity", vec![0; 5]), post("gzip", packed(5))], [Ok("/a 5".into()), Ok("/a 5".into())]);
        assert_eq!(post("identity", vec![0; LONGEST_BODY + 1]), Err(413));
        assert_eq!(post("gzip", packed(LONGEST_BODY + 1)), Err(413));
        assert_eq!([post("gzip", vec![0; 5]), post("br", vec![0; 5])], [Err(400), Err(415)]);
    }
}
