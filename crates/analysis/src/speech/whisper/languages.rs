//! Which language whisper takes a sound for.

use language::Language;

/// Every multilingual model knows these. The newest add one, in place of what is another token in the rest.
pub(crate) const COUNT: usize = 99;

/// The probability of each of whisper's languages.
pub(crate) struct Languages(Vec<f32>);

impl Languages {
    pub(super) fn of_logits(logits: &[f32]) -> Self {
        let total = log_sum(logits);
        Self(logits.iter().map(|logit| (logit - total).exp()).collect())
    }

    pub(crate) fn of(&self, language: Language) -> f32 {
        self.0[id(language) as usize]
    }

    /// With its probability.
    pub(crate) fn likeliest(&self) -> (Language, f32) {
        let (id, share) = (0..).zip(self.0.iter().copied()).max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        (whisper_rs::get_lang_str(id).and_then(|code| code.parse().ok()).unwrap_or(Language::UNKNOWN), share)
    }
}

/// An unknown language gets this far only where nobody speaks, so any id will do for it.
pub(super) fn id(language: Language) -> i32 {
    whisper_rs::get_lang_id(language.code()).unwrap_or_default()
}

/// The logarithm of the sum of probabilities that are given as logarithms.
pub(crate) fn log_sum(logarithms: &[f32]) -> f32 {
    let greatest = logarithms.iter().copied().fold(f32::MIN, f32::max);
    let significant = logarithms.iter().map(|value| value - greatest).filter(|&value| value > -20.0);
    greatest + significant.map(f32::exp).sum::<f32>().ln()
}
