//! HTTP, TLS and secrets, and the clients of services that are not lines: language models, and a team's own ASR or TTS.

mod escapes;
pub mod http;
mod http_server;
pub mod model;
mod retry;
mod secrets;
mod speech_api;
pub mod tls;

pub use http_server::{HttpServer, Request, Response};
pub use secrets::Secrets;
pub use speech_api::SpeechApi;
pub use tls::install_provider;
