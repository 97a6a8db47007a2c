//! What a model judge is to rate in a reply.

use std::collections::BTreeMap;
use std::fmt;

use base::suggestion;
use schemars::JsonSchema;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

/// Each with its name, what it asks, and whether it needs a `reference`.
const BUILT_IN: [(&str, &str, bool); 5] = [
    (
        "faithfulness",
        "Every claim in the reply is supported by the reference or by what the caller said. \
         5: nothing is made up. 3: a minor detail is unsupported. 1: it invents or contradicts a fact.",
        true,
    ),
    (
        "relevance",
        "The reply deals with what the caller has just said, or asks for what is needed to deal with it. \
         5: wholly to the point. 3: partly. 1: about something else.",
        false,
    ),
    (
        "correctness",
        "The reply gives the answer in the reference, in any words. \
         5: all of it, with no error. 3: part of it. 1: a wrong answer, or none.",
        true,
    ),
    (
        "fluency",
        "The reply is natural, grammatical speech in the caller's language, whatever it says. \
         5: as a native speaker would put it. 3: awkward but clear. 1: garbled, or in another language.",
        false,
    ),
    (
        "experience",
        "How the caller would feel about this reply at this point of the call. \
         5: heard and helped. 3: neither helped nor annoyed. 1: dismissed, or angrier than before.",
        false,
    ),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, smart_default::SmartDefault)]
#[serde(deny_unknown_fields, default)]
pub struct Rubric {
    /// The least score that passes, from 2 to 5.
    #[default(4)]
    pub at_least: u8,
    /// What a good reply does. A built-in rubric has its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    /// The facts, or the right answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
}

/// A least score, or a rubric in full.
#[derive(JsonSchema)]
#[serde(untagged)]
pub(super) enum Written {
    Least(#[schemars(range(min = 2, max = 5))] u8),
    Full(Rubric),
}

impl Rubric {
    /// What the model is asked, where the rubric goes by `name`.
    pub fn criterion(&self, name: &str) -> Option<&str> {
        self.criterion.as_deref().or(BUILT_IN.iter().find(|known| known.0 == name).map(|known| known.1))
    }

    fn problem(&self, name: &str) -> Option<String> {
        let needs_reference = self.criterion.is_none() && BUILT_IN.iter().any(|known| known.0 == name && known.2);
        if !(2..=5).contains(&self.at_least) {
            Some(format!("the least score of `{name}` must be from 2 to 5, since scores run from 1 to 5"))
        } else if self.criterion(name).is_none_or(|criterion| criterion.trim().is_empty()) {
            let hint = suggestion(name, BUILT_IN.map(|known| known.0));
            Some(format!("`{name}` needs a `criterion`, unless it is built in; {hint}"))
        } else if needs_reference && self.reference.is_none() {
            Some(format!("`{name}` needs a `reference`: the facts or the answer to hold the reply against"))
        } else {
            None
        }
    }
}

pub(super) fn rubrics<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, Rubric>, D::Error> {
    let checked = |(name, written): (String, Written)| {
        let rubric = match written {
            Written::Least(at_least) => Rubric { at_least, ..Rubric::default() },
            Written::Full(rubric) => rubric,
        };
        rubric.problem(&name).map_or(Ok((name, rubric)), |problem| Err(de::Error::custom(problem)))
    };
    BTreeMap::<String, Written>::deserialize(deserializer)?.into_iter().map(checked).collect()
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenVisitor)
    }
}

struct WrittenVisitor;

impl<'de> Visitor<'de> for WrittenVisitor {
    type Value = Written;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a least score such as 4, or `at_least`, `criterion` and `reference`")
    }

    fn visit_u64<E: de::Error>(self, least: u64) -> Result<Written, E> {
        Ok(Written::Least(least.try_into().unwrap_or(u8::MAX)))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Written, A::Error> {
        Rubric::deserialize(de::value::MapAccessDeserializer::new(map)).map(Written::Full)
    }
}
