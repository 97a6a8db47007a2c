//! The values of expectations about a conversation, the bot's state and its tools.
//! `docs/reference.md#memory-and-tools` is the reference.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Expected values by name. Null expects none.
pub(crate) type Fields = BTreeMap<String, Value>;

/// What is expected of a conversation as a whole.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ConversationExpect {
    #[serde(skip_serializing_if = "super::Phrases::is_empty")]
    pub greeting: super::Phrases,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub no_escalation: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anger_curve: Option<AngerCurve>,
    #[serde(deserialize_with = "calmness", skip_serializing_if = "Option::is_none")]
    pub calmness: Option<i8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub converts: bool,
}

impl ConversationExpect {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// `falls`, or the most anger for each turn, such as [5, 4, 4, 2].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value", into = "Value")]
#[schemars(extend("anyOf" = [{ "const": "falls" }, { "type": "array", "minItems": 2, "items": { "enum": [1, 2, 3, 4, 5] } }]))]
pub enum AngerCurve {
    Falls,
    Under(Vec<u8>),
}

impl TryFrom<Value> for AngerCurve {
    type Error = String;

    fn try_from(typed: Value) -> Result<Self, String> {
        let levels = Vec::<u8>::deserialize(&typed).ok();
        let advice = "write `falls`, or levels from 1 to 5 such as [5, 4, 4, 2]";
        match levels.filter(|levels| levels.len() > 1 && levels.iter().all(|level| (1..=5).contains(level))) {
            Some(levels) => Ok(Self::Under(levels)),
            None if typed == "falls" => Ok(Self::Falls),
            None => Err(format!("{typed} is no anger curve; {advice}")),
        }
    }
}

impl From<AngerCurve> for Value {
    fn from(curve: AngerCurve) -> Self {
        match curve {
            AngerCurve::Falls => "falls".into(),
            AngerCurve::Under(levels) => levels.into(),
        }
    }
}

/// `true`, or the most words; for Mandarin, characters.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value", into = "Value")]
#[schemars(extend("anyOf" = [{ "const": true }, { "type": "integer", "minimum": 1 }]))]
pub enum Brevity {
    Usual,
    AtMost(u64),
}

impl TryFrom<Value> for Brevity {
    type Error = String;

    fn try_from(typed: Value) -> Result<Self, String> {
        match typed.as_u64() {
            Some(most) if most > 0 => Ok(Self::AtMost(most)),
            _ if typed == true => Ok(Self::Usual),
            _ => Err(format!("`short` is {typed}; write `true`, or the most words or characters, such as 30")),
        }
    }
}

impl From<Brevity> for Value {
    fn from(brevity: Brevity) -> Self {
        match brevity {
            Brevity::Usual => true.into(),
            Brevity::AtMost(most) => most.into(),
        }
    }
}

/// A tool's name, or its name and some of its arguments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, remote = "Self")]
#[schemars(extend("type" = ["string", "object"]))]
pub struct ToolPattern {
    pub name: String,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    pub arguments: Fields,
}

impl Serialize for ToolPattern {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.arguments.is_empty() { self.name.serialize(serializer) } else { Self::serialize(self, serializer) }
    }
}

impl<'de> Deserialize<'de> for ToolPattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ToolVisitor)
    }
}

struct ToolVisitor;

impl<'de> Visitor<'de> for ToolVisitor {
    type Value = ToolPattern;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a tool's name, or {name: cancel_order, arguments: {order_number: 4821}}")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<ToolPattern, E> {
        if name.contains(['，', '、', ',', '(']) || !name.chars().any(char::is_alphanumeric) {
            return Err(E::invalid_value(de::Unexpected::Str(name), &self));
        }
        Ok(ToolPattern { name: name.into(), arguments: Fields::new() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ToolPattern, A::Error> {
        ToolPattern::deserialize(MapAccessDeserializer::new(map))
    }
}

/// A list, whose brackets may be left out around a single item.
#[derive(Debug, Clone, PartialEq, Serialize, derive_more::From, derive_more::Deref, smart_default::SmartDefault)]
pub struct Several<T>(Vec<T>);

impl<T> Several<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Several<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SeveralVisitor(PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for Several<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Several{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}

struct SeveralVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SeveralVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a name, or a list of them in brackets")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        Ok(vec![T::deserialize(StrDeserializer::<E>::new(text))?])
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
        Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list))
    }
}

pub(crate) fn empathy<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    let typed = Value::deserialize(deserializer)?;
    let advice =
        "it counts understanding, validation and ownership, so write 1, 2 or 3; for none, `no_over_empathy: true`";
    let points = u8::deserialize(&typed).ok().filter(|points| (1..=3).contains(points));
    points.map(Some).ok_or_else(|| de::Error::custom(format!("empathy is {typed}; {advice}")))
}

fn calmness<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<i8>, D::Error> {
    let typed = Value::deserialize(deserializer)?;
    let fall = i8::deserialize(&typed).ok().filter(|fall| (-4..=4).contains(fall));
    fall.map(Some).ok_or_else(|| de::Error::custom(format!("calmness is {typed}; write levels of anger, from -4 to 4")))
}

/// Whether a number was too long to be read digit for digit.
pub(super) fn has_lost_digits(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64() && number.as_f64().is_some_and(|number| number.abs() >= 1e15),
        Value::Array(items) => items.iter().any(has_lost_digits),
        Value::Object(fields) => fields.values().any(has_lost_digits),
        _ => false,
    }
}
