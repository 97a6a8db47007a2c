//! What gRPC wraps around one protobuf message each way.

use axum::body::{Body, Bytes};
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::IntoResponse;
use http_body_util::{BodyExt, Full};

pub(crate) const MEDIA_TYPE: &str = "application/grpc";

/// The message in a request's body, and whether it is compressed.
pub(crate) fn unwrap(body: &Bytes) -> Option<(Bytes, bool)> {
    let (&[is_compressed, length @ ..], message) = body.split_first_chunk::<5>()?;
    (u32::from_be_bytes(length) as usize == message.len()).then(|| (body.slice(5..), is_compressed == 1))
}

pub(crate) fn respond(status: StatusCode, body: &[u8]) -> axum::response::Response {
    let code: u16 = match status {
        StatusCode::OK => 0,
        StatusCode::BAD_REQUEST => 3,
        StatusCode::PAYLOAD_TOO_LARGE => 8,
        StatusCode::NOT_FOUND | StatusCode::UNSUPPORTED_MEDIA_TYPE => 12,
        _ => 2,
    };
    let mut trailers = HeaderMap::from_iter([(HeaderName::from_static("grpc-status"), code.into())]);
    let mut message = Vec::new();
    if code == 0 {
        message = [&[0][..], &(body.len() as u32).to_be_bytes(), body].concat();
    } else if let Ok(reason) = HeaderValue::from_bytes(body) {
        trailers.insert("grpc-message", reason);
    }
    let body = Full::new(Bytes::from(message)).with_trailers(std::future::ready(Some(Ok(trailers))));
    ([(CONTENT_TYPE, MEDIA_TYPE)], Body::new(body)).into_response()
}
