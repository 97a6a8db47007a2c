//! LiveKit's client protocol: the token, the signalling messages, who the bot is, and the data packets.

pub(crate) mod data;
pub(crate) mod roster;
pub(crate) mod signal;

use std::time::{Duration, UNIX_EPOCH};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::hmac;
use serde_json::{Value, json};

/// It is needed only to join.
const TOKEN_LIFETIME: Duration = Duration::from_secs(600);

/// A JSON Web Token with these claims, which is valid from now on.
pub(crate) fn token(key: &str, secret: &str, mut claims: Value) -> String {
    claims["iss"] = key.into();
    claims["exp"] = (UNIX_EPOCH.elapsed().unwrap_or_default() + TOKEN_LIFETIME).as_secs().into();
    let parts =
        [json!({ "alg": "HS256", "typ": "JWT" }), claims].map(|part| BASE64_URL_SAFE_NO_PAD.encode(part.to_string()));
    let signature = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes()), parts.join(".").as_bytes());
    format!("{}.{}", parts.join("."), BASE64_URL_SAFE_NO_PAD.encode(signature))
}
