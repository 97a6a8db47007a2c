//! The shape of each pretrained model.

use super::dense::Dense;

pub(super) struct Architecture {
    /// In the catalogue.
    pub(super) name: &'static str,
    /// The model that has its tokeniser, if it comes without.
    pub(super) tokens_of: Option<&'static str>,
    pub(super) kind: Kind,
    /// Of a token's vector.
    pub(super) width: usize,
    pub(super) heads: usize,
    /// The layers after this many are never run.
    pub(super) depth: usize,
    /// Of its tensors' names.
    pub(super) prefix: &'static str,
    /// What a norm's scale and bias are called.
    pub(super) norm: [&'static str; 2],
    pub(super) dense: fn(&[f32], Vec<f32>) -> Dense,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bert,
    Roberta,
    Deberta,
}

pub(super) const MINILM: Architecture = Architecture {
    name: "minilm",
    tokens_of: None,
    kind: Kind::Bert,
    width: 384,
    heads: 12,
    depth: 12,
    prefix: "",
    norm: ["weight", "bias"],
    dense: Dense::exact,
};
pub(super) const E5: Architecture = Architecture { name: "e5", ..MINILM };
pub(super) const MDEBERTA: Architecture =
    Architecture { name: "mdeberta", kind: Kind::Deberta, width: 768, depth: 11, prefix: "deberta.", ..MINILM };
pub(super) const DEBERTA: Architecture = Architecture { name: "deberta", ..MDEBERTA };
pub(super) const CHINESE_BERT: Architecture =
    Architecture { name: "bert-chinese", width: 768, depth: 10, prefix: "bert.", norm: ["gamma", "beta"], ..MINILM };
pub(super) const XLM_ROBERTA: Architecture = Architecture {
    name: "xlm-roberta",
    tokens_of: Some(MINILM.name),
    kind: Kind::Roberta,
    width: 1024,
    heads: 16,
    depth: 19,
    prefix: "roberta.",
    dense: Dense::quantised,
    ..MINILM
};

impl Architecture {
    /// The names of the models with its weights, and with its tokeniser.
    pub(super) fn models(&self) -> [&'static str; 2] {
        [self.name, self.tokens_of.unwrap_or(self.name)]
    }
}
