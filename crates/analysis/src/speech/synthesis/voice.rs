//! The voices, by name.

use std::fmt::{self, Display};
use std::str::FromStr;

use base::{Error, Result};
use language::Language;

/// A Piper voice, or a Kokoro voice. Kokoro's names begin with the accent (`a` for American,
/// `z` for Mandarin) and the sex (`f`, `m`).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Voice(&'static str);

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "ljspeech", "john",
    "af_heart", "af_bella", "am_michael", "am_fenrir",
    "zf_xiaobei", "zf_xiaoni", "zf_xiaoxiao", "zf_xiaoyi", "zm_yunjian", "zm_yunxi", "zm_yunxia", "zm_yunyang",
];

impl Voice {
    pub(super) fn caller(language: Language) -> Self {
        Self(match language {
            Language::English => "john",
            Language::Mandarin => "zm_yunjian",
        })
    }

    pub(super) fn bot(language: Language) -> Self {
        Self(match language {
            Language::English => "ljspeech",
            Language::Mandarin => "zf_xiaoxiao",
        })
    }

    pub fn language(self) -> Language {
        if self.0.starts_with('z') { Language::Mandarin } else { Language::English }
    }

    pub(super) fn is_kokoro(self) -> bool {
        self.0.contains('_')
    }
}

impl FromStr for Voice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = NAMES.iter().find(|known| **known == name);
        known
            .map(|name| Self(name))
            .ok_or_else(|| Error::input(format!("no voice is called {name:?}; the voices are {}", NAMES.join(", "))))
    }
}

impl Display for Voice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}
