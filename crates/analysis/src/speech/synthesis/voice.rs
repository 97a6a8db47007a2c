//! The voices, by name.

use std::str::FromStr;

use base::{Error, Result};
use language::{Language, PROFILES, Voices};

/// A voice that a language profile lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, derive_more::Display)]
pub struct Voice(&'static str);

fn all() -> impl Iterator<Item = (&'static str, Language, &'static Voices)> {
    let voiced = PROFILES.iter().filter_map(|profile| Some((profile.language, profile.voices.as_ref()?)));
    voiced.flat_map(|(language, voices)| voices.names.iter().map(move |name| (*name, language, voices)))
}

impl Voice {
    pub(super) fn of(language: Language, role: fn(&Voices) -> &'static str) -> Result<Self> {
        let advice = if language == Language::UNKNOWN { "state the `language`" } else { "give the words as `audio`" };
        let voice = language.profile().voices.as_ref().map(role).map(Self);
        voice.ok_or_else(|| Error::input(format!("the rig has no voice for {}; {advice}", language.name())))
    }

    pub fn language(self) -> Language {
        self.entry().1
    }

    pub(super) fn set(self) -> &'static Voices {
        self.entry().2
    }

    pub(super) fn is_kokoro(self) -> bool {
        self.0.contains('_')
    }

    fn entry(self) -> (&'static str, Language, &'static Voices) {
        all().find(|(name, ..)| *name == self.0).expect("a voice comes from a profile")
    }
}

impl FromStr for Voice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names: Vec<&str> = all().map(|(name, ..)| name).collect();
        let known = names.iter().find(|known| **known == name).map(|name| Self(name));
        known.ok_or_else(|| Error::input(format!("no voice is called {name:?}; the voices are {}", names.join(", "))))
    }
}
