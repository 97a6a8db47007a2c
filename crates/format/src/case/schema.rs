//! The JSON Schema of a case file, for editors.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::transform::{Transform, transform_subschemas};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Case, Field, Phrases};

pub fn schema(checks: &[Field]) -> Schema {
    let mut generator = SchemaSettings::draft07().into_generator();
    let declare = |check: &Field| Some((check.name.into(), (check.value?.schema)(&mut generator).into()));
    let declared: Vec<(String, Value)> = checks.iter().filter_map(declare).collect();
    let mut schema = generator.into_root_schema_for::<Case>();
    for (holder, declared) in [("Expect", declared), ("ConversationExpect", Vec::new())] {
        let Some(Value::Object(fields)) = schema.pointer_mut(&format!("/definitions/{holder}/properties")) else {
            continue;
        };
        fields.extend(declared);
        for check in checks {
            fields.get_mut(check.name).into_iter().for_each(|field| field["description"] = check.summary.into());
        }
    }
    AsTyped.transform(&mut schema);
    schema.insert("title".into(), "A voicerig case".into());
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        let parameters = json!({
            "description": "Rows of values for each `<name>` in the case, or a CSV or xlsx sheet of them.",
            "type": ["string", "array"],
            "items": { "type": "object" },
        });
        fields.insert("parameters".into(), parameters);
    }
    schema
}

/// Allows what the reader of cases allows: a number where text is due, and a `<parameter>` for any value.
#[derive(Clone)]
struct AsTyped;

impl Transform for AsTyped {
    fn transform(&mut self, schema: &mut Schema) {
        transform_subschemas(self, schema);
        // A parameter fits several of the choices at once.
        if let Some(choices) = schema.remove("oneOf") {
            schema.insert("anyOf".into(), choices);
        }
        let kinds = schema.get("type").map(|kinds| kinds.as_array().cloned().unwrap_or_else(|| vec![kinds.clone()]));
        let Some(mut kinds) = kinds.filter(|kinds| !kinds.iter().any(|kind| kind == "object" || kind == "array"))
        else {
            return;
        };
        if kinds.contains(&"string".into()) && schema.get("enum").or(schema.get("const")).is_none() {
            kinds.push("number".into());
            schema.insert("type".into(), kinds.into());
        } else if schema.get("const").is_none() && kinds != ["null"] {
            let description = schema.remove("description");
            *schema = json_schema!({ "anyOf": [schema, { "type": "string", "pattern": "<[^<>]+>" }] });
            schema.ensure_object().extend(description.map(|text| ("description".into(), text)));
        }
    }
}

impl JsonSchema for Phrases {
    fn schema_name() -> Cow<'static, str> {
        "Phrases".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["string", "number", "array", "null"], "items": { "type": "string" } })
    }
}
