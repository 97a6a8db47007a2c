//! Small values of a case, checked as they are read so that an error points at them.

use std::fmt;

use audio::{Millis, dtmf};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const LONGEST_TIME: Millis = Millis(600_000.0);

/// One phrase or a list of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, derive_more::Deref)]
pub struct Phrases(Vec<String>);

impl Phrases {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PhrasesVisitor).map(Self)
    }
}

struct PhrasesVisitor;

impl<'de> Visitor<'de> for PhrasesVisitor {
    type Value = Vec<String>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a phrase in quotes, or a list such as [sorry, 12.50]")
    }

    fn visit_str<E: de::Error>(self, phrase: &str) -> Result<Self::Value, E> {
        // A phrase with no words would be found in every reply, or in none.
        if !phrase.chars().any(char::is_alphanumeric) {
            return Err(E::custom(format!("the phrase `{phrase}` has no word in it")));
        }
        // A list typed with a Chinese keyboard is one long phrase to YAML.
        if phrase.starts_with(['【', '［']) {
            return Err(E::custom("write a list with ASCII brackets and commas: [甲, 乙]"));
        }
        Ok(vec![phrase.replace(['，', '、'], " ")])
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(vec![number.to_string()])
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut phrases = Vec::new();
        while let Some(phrase) = list.next_element::<String>()? {
            // As one phrase, `never_says: [冷静，别急]` would pass a bot that said either.
            if phrase.contains(['，', '、']) {
                let advice = "separate phrases with an ASCII comma; within a phrase, punctuation can be left out";
                return Err(de::Error::custom(format!("`{phrase}` may be one phrase or several: {advice}")));
            }
            phrases.extend(Self.visit_str::<A::Error>(&phrase)?);
        }
        Ok(phrases)
    }
}

/// One plain sentence or a list of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, derive_more::Deref)]
#[serde(try_from = "Value")]
pub struct Sentences(Vec<String>);

impl Sentences {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl TryFrom<Value> for Sentences {
    type Error = String;

    fn try_from(typed: Value) -> Result<Self, String> {
        let joined = |parts: Vec<Value>| {
            parts
                .into_iter()
                .map(|part| Ok(Self::try_from(part)?.0))
                .collect::<Result<Vec<_>, _>>()
                .map(|all| Self(all.concat()))
        };
        match typed {
            Value::Null => Ok(Self::default()),
            Value::String(text) if text.contains(char::is_alphabetic) => Ok(Self(vec![text.trim().into()])),
            Value::Array(items) => joined(items),
            // To YAML, "Opening hours: 9 to 5" is a mapping.
            Value::Object(pairs) if pairs.values().all(|value| value.is_string() || value.is_number()) => {
                let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
                joined(pairs.iter().map(|(name, value)| format!("{name}: {}", plain(value)).into()).collect())
            }
            _ => Err(format!("{typed} is no sentence; write one in plain words, or a list of them")),
        }
    }
}

pub(crate) fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err(de::Error::custom("an id is one line of text, such as `late-parcel`"));
    }
    Ok(name)
}

/// One name or a list of them.
pub(crate) fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let typed = Phrases::deserialize(deserializer)?;
    Ok(typed.iter().flat_map(|names| names.split(',')).map(|name| name.trim().into()).collect())
}

pub(crate) fn anger<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    let typed = as_text(deserializer)?.trim().to_owned();
    let refusal = || de::Error::custom(format!("anger is `{typed}`; it runs from 1 (calm) to 5 (furious)"));
    typed.parse().ok().filter(|level| (1..=5).contains(level)).map(Some).ok_or_else(refusal)
}

pub(crate) fn expressiveness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let typed = as_text(deserializer)?.trim().to_owned();
    let advice = "write a floor from 1 to 100, such as 35; people's median is 50";
    let refusal = || de::Error::custom(format!("expressiveness is `{typed}`; {advice}"));
    typed.parse().ok().filter(|floor| (1.0..=100.0).contains(floor)).map(Some).ok_or_else(refusal)
}

pub(crate) fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Millis>, D::Error> {
    let typed = as_text(deserializer)?.trim().to_owned();
    let number = typed.strip_suffix("ms").unwrap_or(&typed).trim().parse::<f64>().ok();
    // A fraction is seconds typed by mistake, or 1.500 for fifteen hundred.
    let time = number.filter(|number| number.fract() == 0.0).map(Millis);
    let advice = format!("write whole milliseconds from 0 to {}, such as 1500", LONGEST_TIME.0);
    let refusal = || de::Error::custom(format!("`{typed}` is not a time; {advice}"));
    time.filter(|time| (Millis::ZERO..=LONGEST_TIME).contains(time)).map(Some).ok_or_else(refusal)
}

pub(crate) fn keys<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let keys = String::deserialize(deserializer)?.to_uppercase();
    let is_key = |key| dtmf::KEYS.contains(key);
    if !keys.contains(is_key) || keys.contains(|key| !is_key(key) && !" ,".contains(key)) {
        let advice = "use 0-9, *, #, A-D, and a comma for a pause";
        return Err(de::Error::custom(format!("`{keys}` cannot be keyed; {advice}")));
    }
    Ok(Some(keys))
}

/// A number or a string, as text.
pub(super) fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let value = Value::deserialize(deserializer)?;
    Ok(value.as_str().map_or_else(|| value.to_string(), String::from))
}
