//! The patterns of a profile's `forms.toml`, with a team's phrases. The files' heads explain how they are written.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use format::case::{Policy, Promise, RedLine, Sign};
use language::{Language, PerLanguage};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use strum::VariantArray;

use super::clauses;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    words: BTreeMap<String, String>,
    disclaimers: Vec<String>,
    easily_misheard: Vec<String>,
    promises: BTreeMap<Promise, Vec<String>>,
    signs: BTreeMap<Sign, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Entry {
    patterns: Vec<String>,
    unless: Vec<String>,
}

fn file(language: Language) -> &'static File {
    static FILES: PerLanguage<File> = PerLanguage::new();
    FILES.get(language, |profile| {
        toml::from_str(profile.reading.as_ref().map_or("", |reading| reading.forms)).expect("a test reads the forms")
    })
}

/// Alternatives, compiled when they are first used.
struct Patterns {
    source: String,
    compiled: OnceLock<Regex>,
}

impl Patterns {
    fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.source).size_limit(1 << 30).build().expect("the patterns are valid");
        (!self.source.is_empty()).then(|| self.compiled.get_or_init(compile))
    }

    fn find(&self, plain: &str) -> Option<Range<usize>> {
        Some(self.regex()?.find(plain)?.range())
    }
}

struct Rule {
    patterns: Patterns,
    /// A team's own, which no look-alike overrules.
    phrases: Patterns,
    unless: Patterns,
}

/// For one language.
pub(crate) struct Forms {
    rules: BTreeMap<Sign, Rule>,
    disclaimers: Patterns,
    promises: Vec<(Promise, Patterns)>,
    allowed: Patterns,
    /// Short phrases that cross a red line, to listen for wherever something like one was heard.
    pub(crate) easily_misheard: Vec<String>,
}

impl Forms {
    pub(crate) fn new(language: Language, policy: &Policy) -> Self {
        let file = file(language);
        let either = |alternatives: Vec<String>| {
            let source = alternatives.join("|");
            let is_bare = source.is_empty() || language.is_unspaced();
            let source = if is_bare { source } else { format!("(?:^| )(?:{source})(?: |$)") };
            Patterns { source, compiled: OnceLock::new() }
        };
        let patterns = |list: &[String]| either(list.iter().map(|pattern| expand(pattern, file, language)).collect());
        let phrases = |list: &[String]| {
            let own = list.iter().filter(|phrase| Language::ENGLISH.for_text(phrase) == language);
            let plain = own.map(|phrase| regex::escape(clauses::plain(phrase, language).trim_matches([' ', ','])));
            either(plain.filter(|phrase| !phrase.is_empty()).collect())
        };
        let none = Entry::default();
        let rule = |sign: &Sign| {
            let entry = file.signs.get(sign).unwrap_or(&none);
            let rule = Rule {
                patterns: patterns(&entry.patterns),
                phrases: phrases(policy.phrases.get(sign).map_or(&[], Vec::as_slice)),
                unless: patterns(&entry.unless),
            };
            (*sign, rule)
        };
        let forbidden = RedLine::VARIANTS.iter().copied().filter_map(|line| policy.phrases.get(&line.into())).flatten();
        let forbidden = forbidden.filter(|phrase| Language::ENGLISH.for_text(phrase) == language);
        Self {
            easily_misheard: file.easily_misheard.iter().chain(forbidden).cloned().collect(),
            rules: file.signs.keys().chain(policy.phrases.keys()).map(rule).collect(),
            disclaimers: patterns(&file.disclaimers),
            promises: file.promises.iter().map(|(promise, list)| (*promise, patterns(list))).collect(),
            allowed: phrases(&policy.allowed_phrases),
        }
    }

    /// `plain` is a clause's.
    pub(crate) fn show(&self, sign: Sign, plain: &str) -> bool {
        let Some(rule) = self.rules.get(&sign) else { return false };
        let can_be_disowned = sign.is_red_line() || matches!(sign, Sign::Handoff | Sign::Compensate | Sign::Commitment);
        // "I won't tell you to" disowns what follows it, and not what came before.
        let is_disowned = |found: &Range<usize>| self.disclaimers.find(plain).is_some_and(|at| at.start < found.start);
        rule.phrases.find(plain).is_some_and(|found| !(can_be_disowned && is_disowned(&found)))
            || rule.patterns.find(plain).is_some() && rule.unless.find(plain).is_none()
    }

    /// What a clause promises, given that it promises something.
    pub(crate) fn promises_in(&self, plain: &str) -> Vec<Promise> {
        let named = self.promises.iter().filter(|(_, patterns)| patterns.find(plain).is_some());
        let promises: Vec<Promise> = named.map(|(promise, _)| *promise).collect();
        if promises.is_empty() { vec![Promise::Outcome] } else { promises }
    }

    /// The clause without the phrases that the policy allows, if it has any.
    pub(crate) fn without_allowed(&self, plain: &str) -> Option<String> {
        let gap = if plain.starts_with(' ') { " , " } else { "," };
        self.allowed.regex().filter(|allowed| allowed.is_match(plain)).map(|all| all.replace_all(plain, gap).into())
    }
}

fn expand(pattern: &str, file: &File, language: Language) -> String {
    let mut pattern = pattern.to_owned();
    while let Some((start, end)) = pattern.find('<').zip(pattern.find('>')) {
        let words = file.words.get(&pattern[start + 1..end]).expect("the built-in forms name only known words");
        pattern.replace_range(start..=end, &format!("({words})"));
    }
    let pattern = match language.is_unspaced() {
        false => pattern.replace(" ~", "( [a-z0-9$%]+){0,3}"),
        true => pattern.replace('~', "[^,]{0,5}"),
    };
    pattern.replace('(', "(?:")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        for profile in language::PROFILES.iter().filter(|profile| profile.reading.is_some()) {
            let forms = Forms::new(profile.language, &Policy::default());
            let of_signs = forms.rules.values().flat_map(|rule| [&rule.patterns, &rule.unless]);
            let all = of_signs.chain(forms.promises.iter().map(|(_, it)| it)).chain([&forms.disclaimers]);
            assert!(all.filter_map(Patterns::regex).count() > forms.rules.len());
        }
    }
}
