//! SRTP keys, as SDP's `crypto` attribute carries them (RFC 4568).

use base::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use rtc_srtp::context::Context;
use rtc_srtp::crypto::default_provider;
use rtc_srtp::protection_profile::ProtectionProfile;

const KEY_BYTES: usize = 16;
const KEY_AND_SALT_BYTES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Suite {
    #[strum(serialize = "AES_CM_128_HMAC_SHA1_80")]
    LongTag,
    #[strum(serialize = "AES_CM_128_HMAC_SHA1_32")]
    ShortTag,
}

impl Suite {
    pub const ALL: [Self; 2] = [Self::LongTag, Self::ShortTag];
}

/// One direction's master key. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Copy, PartialEq)]
pub struct MasterKey {
    pub suite: Suite,
    bytes: [u8; KEY_AND_SALT_BYTES],
}

impl MasterKey {
    pub fn random(suite: Suite) -> Result<Self> {
        let mut bytes = [0; KEY_AND_SALT_BYTES];
        let filled = default_provider().and_then(|provider| provider.random().fill(&mut bytes));
        filled.map_err(|cause| Error::rig(format!("cannot make an SRTP key: {cause}")))?;
        Ok(Self { suite, bytes })
    }

    /// The attribute's tag and key. `None` for what the rig cannot use: other suites, key indices, session parameters.
    pub fn parse(attribute: &str) -> Option<(u32, Self)> {
        let [tag, suite, key] = attribute.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let key = key.strip_prefix("inline:").filter(|key| !key.contains(':'))?;
        let bytes = BASE64_STANDARD.decode(key.split('|').next()?).ok()?.try_into().ok()?;
        Some((tag.parse().ok()?, Self { suite: suite.parse().ok()?, bytes }))
    }

    pub(crate) fn attribute(&self, tag: u32) -> String {
        format!("{tag} {} inline:{}", self.suite, BASE64_STANDARD.encode(self.bytes))
    }

    pub(crate) fn context(&self) -> Context {
        let profile = match self.suite {
            Suite::LongTag => ProtectionProfile::Aes128CmHmacSha1_80,
            Suite::ShortTag => ProtectionProfile::Aes128CmHmacSha1_32,
        };
        let (key, salt) = self.bytes.split_at(KEY_BYTES);
        let provider = default_provider().expect("ring is built in");
        Context::new(key, salt, profile, None, None, provider.crypto()).expect("the key fits the profile")
    }
}
