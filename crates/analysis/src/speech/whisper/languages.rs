//! Which language whisper takes a sound for.

use language::Language;

use super::network::log_sum;

/// Every multilingual model knows these. The newest add one, in place of what is another token in the rest.
pub const COUNT: usize = 99;

/// The probability of each of whisper's languages.
pub struct Languages(Vec<f32>);

impl Languages {
    pub(super) fn of_logits(logits: &[f32]) -> Self {
        let total = log_sum(logits);
        Self(logits.iter().map(|logit| (logit - total).exp()).collect())
    }

    pub fn of(&self, language: Language) -> f32 {
        self.0[id(language) as usize]
    }

    /// Its name in English, and its probability.
    pub fn likeliest(&self) -> (String, f32) {
        let (id, share) = (0..).zip(self.0.iter().copied()).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let name = whisper_rs::get_lang_str_full(id).unwrap_or("unknown");
        (name[..1].to_uppercase() + &name[1..], share)
    }
}

pub(super) fn id(language: Language) -> i32 {
    whisper_rs::get_lang_id(language.code()).expect("whisper knows each of the rig's languages")
}
