//! The parts of a chat request that not every endpoint takes.

use serde_json::{Value, json};

/// It starts with all of them. The limit on tokens may change its name, but is never left out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Form {
    lacks_seed: bool,
    lacks_temperature: bool,
    /// OpenAI's reasoning models want this name. Other endpoints refuse it, or ignore it and set no limit.
    limits_completion_tokens: bool,
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Format {
    #[default]
    Schema,
    AnyObject,
    Text,
}

impl Form {
    /// What to try after this refusal. `None` if nothing is left to give up.
    pub(super) fn after(self, refusal: &str) -> Option<Self> {
        let names = |words: &[&str]| words.iter().any(|word| refusal.contains(word));
        let format = match self.format {
            same if !names(&["response_format", "json_schema", "json_object"]) => same,
            Format::Schema => Format::AnyObject,
            _ => Format::Text,
        };
        let named = Self {
            lacks_seed: self.lacks_seed || names(&["seed"]),
            lacks_temperature: self.lacks_temperature || names(&["temperature"]),
            limits_completion_tokens: self.limits_completion_tokens || names(&["max_completion_tokens"]),
            format,
        };
        let bare = Self { lacks_seed: true, lacks_temperature: true, format: Format::Text, ..self };
        [named, bare].into_iter().find(|form| *form != self)
    }

    /// Where the endpoint cannot be given the schema, the model is.
    pub(super) fn instructions(self, instructions: &str, schema: &Value) -> String {
        match self.format {
            Format::Schema => instructions.into(),
            _ => format!("{instructions}\n\nAnswer with one JSON object of this schema, and nothing else: {schema}"),
        }
    }

    pub(super) fn complete(self, request: &mut Value, max_tokens: u32, seed: Option<u32>, schema: &Value) {
        request[if self.limits_completion_tokens { "max_completion_tokens" } else { "max_tokens" }] = max_tokens.into();
        if !self.lacks_temperature {
            request["temperature"] = json!(if seed.is_some() { 0.8 } else { 0.0 });
        }
        if !self.lacks_seed {
            request["seed"] = seed.unwrap_or_default().into();
        }
        request["response_format"] = match self.format {
            Format::Schema => {
                json!({ "type": "json_schema", "json_schema": { "name": "answer", "strict": true, "schema": schema } })
            }
            Format::AnyObject => json!({ "type": "json_object" }),
            Format::Text => return,
        };
    }
}
