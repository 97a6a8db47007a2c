//! Which models read a text.

use language::Language;

use super::architecture::{CHINESE_BERT, DEBERTA, E5, MDEBERTA, MINILM, XLM_ROBERTA};
use super::view::View;

/// English has models of its own, which read it better and are half as much to fetch.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Family {
    English,
    #[default]
    Multilingual,
}

pub(crate) struct Views {
    pub(crate) quick: &'static [View],
    /// Five times as slow. DeBERTa's last layers are given over to entailment, and tell red lines apart no better.
    pub(crate) careful: &'static [View],
    /// For a reply paired with a `means`. Learning from these is right on a tenth more pairs than the model's own verdict.
    /// Mandarin needs a large model, and gains again from reading the pair in both orders.
    pub(crate) meanings: &'static [View],
    /// For a reply paired with a fact. Every fact is held against every reply, so the large model would be too slow.
    pub(crate) facts: &'static [View],
    /// The quick model's cosines that count as a likeness of 0 and of 1.
    pub(super) cosines: [f32; 2],
}

/// The last layer alone is trained to blur who did what, and finds a tenth fewer of the Mandarin red lines.
const QUICK_LAYERS: &[usize] = &[8, 10, 12];
const E5_VIEW: View = View::of(E5, QUICK_LAYERS);
const MINILM_VIEW: View = View::of(MINILM, QUICK_LAYERS);
const ENGLISH_PAIRS: &[View] = &[View::of(DEBERTA, &[9, 11])];
const XLM_VIEW: View = View::of(XLM_ROBERTA, &[15, 17, 19]);

const ENGLISH: Views = Views {
    quick: &[E5_VIEW],
    careful: &[E5_VIEW, View::of(DEBERTA, &[7, 9])],
    meanings: ENGLISH_PAIRS,
    facts: ENGLISH_PAIRS,
    // So stretched, about as many pairs of the examples pass each limit on likeness as with MiniLM.
    cosines: [0.735, 0.963],
};
const MULTILINGUAL: Views = Views {
    quick: &[MINILM_VIEW],
    careful: &[MINILM_VIEW, View::of(MDEBERTA, &[7, 9])],
    meanings: &[XLM_VIEW, View { swaps: true, ..XLM_VIEW }],
    facts: &[View::of(MDEBERTA, &[8, 10, 11]), View { swaps: true, ..View::of(MDEBERTA, &[9, 11]) }],
    cosines: [0.0, 1.0],
};
/// The multilingual models read a Mandarin caller's mood better beside one that knows only Chinese.
pub(crate) const MANDARIN_CALLERS: &[View] = &[MINILM_VIEW, View::of(CHINESE_BERT, &[10])];

impl Family {
    /// In the order of their numbers.
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Multilingual];

    /// For texts that are read together, in a call of this language.
    pub(crate) fn of<'a>(language: Language, texts: impl IntoIterator<Item = &'a str>) -> Self {
        if texts.into_iter().fold(language, Language::for_text) == Language::ENGLISH {
            Self::English
        } else {
            Self::Multilingual
        }
    }

    /// Whether it is the one for calls in this language.
    pub(crate) fn reads(self, language: Language) -> bool {
        Self::of(language, []) == self
    }

    /// Multilingual models give a sentence and its translation much the same vector, so they learn from every language.
    pub(crate) fn learns(self, language: Language) -> bool {
        self == Self::Multilingual || language == Language::ENGLISH
    }

    pub(crate) fn views(self) -> &'static Views {
        match self {
            Self::English => &ENGLISH,
            Self::Multilingual => &MULTILINGUAL,
        }
    }
}
