//! The languages that the rig speaks and understands.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum, JsonSchema,
)]
pub enum Language {
    #[serde(rename = "en", alias = "EN", alias = "en-US", alias = "en-GB", alias = "english", alias = "English")]
    #[value(name = "en")]
    English,
    #[serde(rename = "zh", alias = "ZH", alias = "zh-CN", alias = "mandarin", alias = "Mandarin", alias = "中文")]
    #[value(name = "zh")]
    Mandarin,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Mandarin];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Mandarin => "zh",
        }
    }

    /// Mandarin if the text holds any Chinese character, since Mandarin borrows English words and not the reverse.
    pub fn of_text(text: &str) -> Self {
        if text.chars().any(is_chinese_character) { Self::Mandarin } else { Self::English }
    }
}

impl Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}

pub fn is_chinese_character(character: char) -> bool {
    matches!(character, '〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}
