//! Fields of `expect` that only their check reads. The judge's table declares them, so that a check is one entry.

use std::collections::BTreeMap;

use base::{Result, Source, suggestion};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::Expect;

pub(super) const USE_ASCII_COLON: &str = "use an ASCII colon and a space (`: `) after a field's name, not `：`";

/// A check, as far as case files are concerned.
pub struct Field {
    pub name: &'static str,
    pub summary: &'static str,
    /// `None` if `Expect` has a field of its own for it, or it takes none.
    pub value: Option<ValueType>,
}

#[derive(Clone, Copy)]
pub struct ValueType {
    read: fn(&Value) -> serde_json::Result<()>,
    pub(super) schema: fn(&mut SchemaGenerator) -> Schema,
}

impl ValueType {
    pub const fn of<T: DeserializeOwned + JsonSchema>() -> Self {
        Self { read: |value| T::deserialize(value).map(drop), schema: SchemaGenerator::subschema_for::<T> }
    }
}

/// A case, reduced to where each of its expectations stands in the file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Places {
    turns: Vec<Holder>,
    caller: Option<Holder>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Holder {
    expect: BTreeMap<String, Spanned<IgnoredAny>>,
}

impl Places {
    /// The error for a `problem` with the field `name` of the case's `index`th `expect`, the caller's being the last.
    pub(super) fn error<T>(&self, source: &Source, index: usize, name: &str, problem: &str) -> Result<T> {
        let value = self.turns.iter().chain(&self.caller).nth(index).and_then(|holder| holder.expect.get(name));
        let lines: Vec<&str> = source.text.lines().take(value.map_or(0, |it| it.defined.line() as usize)).collect();
        let key = lines.iter().enumerate().rev().find_map(|(line, text)| Some((line, &text[..text.find(name)?])));
        Err(match key {
            Some((line, before)) => source.error_at(line + 1, before.chars().count() + 1, problem),
            None => source.error_on(name, problem),
        })
    }
}

/// The first field that the table lacks, or whose value is of the wrong kind, and what to say about it.
pub fn problem<'a>(expect: &'a Expect, fields: &[Field]) -> Option<(&'a str, String)> {
    let declared = || fields.iter().filter_map(|field| Some((field.name, field.value?)));
    expect.declared.iter().find_map(|(name, value)| {
        let problem = match declared().find(|(known, _)| known == name) {
            Some((_, kind)) => format!("`{name}`: {}", (kind.read)(value).err()?),
            None if name.contains('：') => USE_ASCII_COLON.into(),
            None => {
                let schema = schemars::schema_for!(Expect);
                let own = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|own| own.keys());
                let known = own.map(String::as_str).chain(declared().map(|(name, _)| name));
                format!("unknown field `{name}`; {}", suggestion(name, known))
            }
        };
        Some((name.as_str(), problem))
    })
}
