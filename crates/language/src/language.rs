//! A language, by its code. What the rig knows of it is in its profile.

use std::borrow::Cow;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::is_chinese_character;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, derive_more::Display)]
pub struct Language(pub(crate) &'static str);

/// Each language that whisper knows: its code, its name, and other names that people type.
fn known() -> impl Iterator<Item = (Language, &'static str)> {
    let rows = include_str!("languages.txt").lines().filter(|line| !line.starts_with('#'));
    rows.flat_map(|line| line.split(", "))
        .filter_map(|row| row.split_once(' '))
        .map(|(code, names)| (Language(code), names))
}

impl Language {
    pub const ENGLISH: Self = Self("en");
    pub const MANDARIN: Self = Self("zh");
    /// Of a text that names no language, and is plainly in neither of those two.
    pub const UNKNOWN: Self = Self("und");
    /// Those that the rig tells apart unasked, and in which the report, the callers and the demo bot come.
    pub const BUNDLED: [Self; 2] = [Self::ENGLISH, Self::MANDARIN];

    pub fn code(self) -> &'static str {
        self.0
    }

    /// In English.
    pub fn name(self) -> &'static str {
        let names = known().find(|(language, _)| *language == self).filter(|_| self != Self::UNKNOWN);
        names.and_then(|(_, names)| names.split('/').next()).unwrap_or("an unstated language")
    }

    /// Whether its script has no spaces between words, so that its tokens are characters.
    pub fn is_unspaced(self) -> bool {
        ["zh", "ja", "th", "lo", "bo", "my", "km"].contains(&self.0)
    }

    /// What stands between its words.
    pub fn separator(self) -> &'static str {
        if self.is_unspaced() { "" } else { " " }
    }

    /// What its error rate counts.
    pub fn unit(self) -> &'static str {
        if self.is_unspaced() { "character" } else { "word" }
    }

    /// The language to read a text in, within a call in this one. English has no Chinese characters, so a text with any
    /// is Mandarin. Mandarin borrows English words, so it stays Mandarin.
    pub fn for_text(self, text: &str) -> Self {
        if self == Self::ENGLISH && text.contains(is_chinese_character) { Self::MANDARIN } else { self }
    }

    /// The same for a whole clause, which a Mandarin speaker may say in English.
    pub fn for_clause(self, clause: &str) -> Self {
        let can_switch = Self::BUNDLED.contains(&self) && clause.contains(char::is_alphabetic);
        if can_switch { Self::ENGLISH.for_text(clause) } else { self }
    }

    /// For what comes only in the bundled languages.
    pub fn parse_bundled(typed: &str) -> Result<Self, String> {
        typed.parse().ok().filter(|language| Self::BUNDLED.contains(language)).ok_or_else(|| "give en or zh".into())
    }
}

/// Takes a code, with or without a region, or a name.
impl FromStr for Language {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let word = typed.trim().split(['-', '_']).next().unwrap_or_default().to_lowercase();
        let is_typed = |(language, names): &(Self, &str)| {
            language.0 == word || names.split('/').any(|name| name.to_lowercase() == word)
        };
        let found = known().find(is_typed).map(|(language, _)| language);
        found.ok_or_else(|| format!("`{typed}` is no language that whisper knows; give a code such as en, zh or es"))
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Language {
    fn schema_name() -> Cow<'static, str> {
        "Language".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "examples": Self::BUNDLED })
    }
}

/// What a call is taken to be in while nothing shows its language.
impl Default for Language {
    fn default() -> Self {
        Self::ENGLISH
    }
}
