//! The report's wording in each language. The page reads the same files.
//!
//! An entry may name values, as `{count}`, and may give a singular and a plural, as `one|many`, which `count` chooses.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use judge::checks::CHECKS;
use language::Language;
use serde::Serialize;

use crate::reasons::Translator;

type Catalogue = BTreeMap<String, String>;

pub(crate) static CATALOGUES: LazyLock<BTreeMap<Language, Catalogue>> = LazyLock::new(|| {
    let read = |json, title: usize| {
        let mut words: Catalogue = serde_json::from_str(json).expect("a test reads the bundled wording");
        words.extend(CHECKS.iter().map(|check| (format!("check.{}", check.name), check.titles[title].into())));
        words
    };
    [(Language::ENGLISH, read(include_str!("en.json"), 0)), (Language::MANDARIN, read(include_str!("zh.json"), 1))]
        .into()
});

/// One text in every language.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Text(BTreeMap<Language, String>);

impl Text {
    /// The same in every language, as a number or a case's id is.
    pub(crate) fn plain(text: impl ToString) -> Self {
        Self::each(|_| text.to_string())
    }

    /// One that has no Chinese stays English.
    pub(crate) fn reason(reason: &str, translator: &Translator) -> Self {
        let chinese = |language| (language == Language::MANDARIN).then(|| translator.chinese(reason)).flatten();
        Self::each(|language| chinese(language).unwrap_or_else(|| reason.into()))
    }

    pub(crate) fn say(key: &str, values: &[(&str, Self)]) -> Self {
        Self::each(|language| fill(CATALOGUES[&language].get(key).map_or(key, String::as_str), values, language))
    }

    pub(crate) fn counted(key: &str, count: usize) -> Self {
        Self::say(key, &[("count", Self::plain(count))])
    }

    /// What a serialised name, such as a check's or a stage's, is called. One that has no entry stands for itself.
    pub(crate) fn name(kind: &str, name: &impl Serialize) -> Self {
        let name = super::code(name);
        Self::each(|language| CATALOGUES[&language].get(&format!("{kind}.{name}")).unwrap_or(&name).clone())
    }

    pub(crate) fn list(texts: impl Iterator<Item = Self>) -> Self {
        let texts: Vec<Self> = texts.collect();
        Self::each(|language| texts.iter().map(|text| text.get(language)).join(&CATALOGUES[&language]["comma"]))
    }

    pub(crate) fn get(&self, language: Language) -> &str {
        &self.0[&language]
    }

    fn each(text: impl Fn(Language) -> String) -> Self {
        Self(Language::BUNDLED.into_iter().map(|language| (language, text(language))).collect())
    }
}

fn fill(entry: &str, values: &[(&str, Text)], language: Language) -> String {
    let value = |wanted: &str| values.iter().find(|(name, _)| *name == wanted).map(|(_, text)| text.get(language));
    let form = entry.split_once('|').map_or(entry, |(one, many)| if value("count") == Some("1") { one } else { many });
    // Names stand at the odd places.
    let parts = form.split(['{', '}']).enumerate();
    parts.map(|(place, part)| if place % 2 == 1 { value(part).unwrap_or(part) } else { part }).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_entry_stands_in_both_languages_with_the_same_values() {
        let shape = |language| -> BTreeMap<&String, BTreeSet<&str>> {
            let entries = CATALOGUES[&language].iter();
            entries.map(|(key, entry)| (key, entry.split(['{', '}']).skip(1).step_by(2).collect())).collect()
        };
        let (english, mandarin) = (shape(Language::ENGLISH), shape(Language::MANDARIN));
        for key in english.keys().chain(mandarin.keys()) {
            assert_eq!(english.get(key), mandarin.get(key), "{key}");
        }
    }

    #[test]
    fn a_count_chooses_the_form_and_a_value_is_never_read_as_wording() {
        let entry = "{count} call by {who}|{count} calls by {who}";
        let said =
            |count| fill(entry, &[("who", Text::plain("{count}|")), ("count", Text::plain(count))], Language::ENGLISH);
        assert_eq!([said(1), said(2)], ["1 call by {count}|", "2 calls by {count}|"]);
    }
}
