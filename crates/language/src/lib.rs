//! Reading, normalising and aligning text. Each language is one folder, which fills in a [`Profile`].
//!
//! Normalising reads a text aloud and then writes it down again in one fixed way: `fold` evens out script and width,
//! `written` turns digits and symbols into words, `term` splits the words, the profile finds the numbers in them, and
//! `token` spells each number from its value. So two forms that are read alike end alike. Forms that are read
//! differently and mean the same are left to `value`.

mod align;
pub mod apology;
mod en;
mod es;
mod fold;
mod foreign;
mod language;
mod lexicon;
mod marked;
pub mod mishearing;
mod negation;
mod phrase;
mod profile;
pub mod question;
pub mod redaction;
mod respace;
mod scan;
mod script;
mod sound;
mod term;
#[cfg(test)]
mod tests;
mod token;
pub mod turn_words;
mod untimed;
mod value;
mod word;
mod written;
mod zh;

use std::sync::OnceLock;

pub use align::{Pair, align};
pub use en::Price;
pub use foreign::{asks_for_language, foreign_language};
pub use language::Language;
pub use lexicon::Class;
pub use marked::is_same_value;
pub use negation::{Denial, Negation, affirms, negation, negation_at, was_heard};
pub use phrase::{contains_phrase, find_phrase, find_vaguely, near_misses, sound_alikes};
pub use profile::{Apologies, Profile, Reading, Voices};
pub use script::{is_chinese_character, is_unspaced};
pub use sound::same_sound;
pub use token::{Role, Token, digits, normalize, numbers, searchable, tokenize};
pub use untimed::untimed_words;
pub use word::{SHORTEST_PAUSE, Word, joined};
pub use written::spoken;
pub use zh::{Speller, same_tones, simplified, tonal_opposites};

pub const PROFILES: &[&Profile] = &[&en::PROFILE, &zh::PROFILE, &es::PROFILE];

impl Language {
    pub fn profile(self) -> &'static Profile {
        PROFILES.iter().find(|profile| profile.language == self).map_or(&profile::PLAIN, |profile| profile)
    }
}

/// Something that is made from a profile when it is first needed.
pub struct PerLanguage<T>([OnceLock<T>; PROFILES.len() + 1]);

impl<T> PerLanguage<T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; PROFILES.len() + 1])
    }

    pub fn get(&self, language: Language, make: impl FnOnce(&'static Profile) -> T) -> &T {
        let place = PROFILES.iter().position(|profile| profile.language == language);
        self.0[place.unwrap_or(PROFILES.len())].get_or_init(|| make(language.profile()))
    }
}

impl<T> Default for PerLanguage<T> {
    fn default() -> Self {
        Self::new()
    }
}
