//! HTTP, TLS and secrets, and the clients of services that are not lines: language models, and a team's own ASR or TTS.

pub mod crypto;
mod escapes;
pub mod http;
pub mod http_server;
pub mod model;
mod retry;
pub mod secrets;
pub mod speech_api;
pub mod tls;
