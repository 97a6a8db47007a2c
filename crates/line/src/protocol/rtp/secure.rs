//! SRTP keys, as SDP's `crypto` attribute carries them (RFC 4568).

use base::{Error, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rtc_srtp::context::Context;
use rtc_srtp::crypto::default_provider;
use rtc_srtp::protection_profile::ProtectionProfile;

const KEY_BYTES: usize = 16;
const KEY_AND_SALT_BYTES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Suite {
    LongTag,
    ShortTag,
}

impl Suite {
    pub const ALL: [Self; 2] = [Self::LongTag, Self::ShortTag];

    fn name(self) -> &'static str {
        match self {
            Self::LongTag => "AES_CM_128_HMAC_SHA1_80",
            Self::ShortTag => "AES_CM_128_HMAC_SHA1_32",
        }
    }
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
        let suite = Suite::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(suite))?;
        let key = key.strip_prefix("inline:").filter(|key| !key.contains(':'))?;
        let bytes = STANDARD.decode(key.split('|').next()?).ok()?.try_into().ok()?;
        Some((tag.parse().ok()?, Self { suite, bytes }))
    }

    pub(crate) fn attribute(&self, tag: u32) -> String {
        format!("{tag} {} inline:{}", self.suite.name(), STANDARD.encode(self.bytes))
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
