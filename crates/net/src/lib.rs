//! HTTP, TLS and secrets, and the clients of services that are not lines: language models, and a team's own ASR or TTS.

mod escapes;
mod grpc;
pub mod http;
mod http_server;
pub mod model;
pub mod proxy;
pub mod retry;
mod secrets;
mod speech_api;
pub mod tls;
pub mod wyoming;

pub use http_server::{HttpServer, Request, Response};
pub use secrets::Secrets;
pub use speech_api::SpeechApi;
pub use tls::install_provider;
