//! Whether a text denies a phrase that it holds: "there will be no refund", 无法为您退款, "a refund is not possible".
//!
//! A negation reaches to the end of its clause or to a word that starts a new statement, as in NegEx. It surely denies
//! the phrase only where nothing but light words stand between them.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::term::Gap;
use super::{Class, Language, PerLanguage, Role, Token, contains_phrase, find_phrase, is_unspaced, token};

/// In tokens.
const LONGEST_WORDING: usize = 5;
const LONGEST_REACH: usize = 24;

/// In rising order of certainty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Denial {
    /// The phrase is in a negation's reach, which may be about something else; or it is denied once and once not.
    Possible,
    Sure,
    /// "Not" stands right before it, as when a value is corrected.
    Outright,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Negation {
    pub denial: Denial,
    /// The phrase with what negates it, as the text has them.
    pub words: String,
}

impl Negation {
    /// What several mentions of a phrase come to, each with its negation or none.
    pub fn of_all(mentions: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mentions: Vec<Option<Self>> = mentions.into_iter().collect();
        let weakest = mentions.iter().map(|mention| mention.as_ref().map(|negation| negation.denial)).min()?;
        let strongest = mentions.into_iter().flatten().max_by_key(|negation| negation.denial)?;
        let denial = weakest.or((strongest.denial > Denial::Possible).then_some(Denial::Possible))?;
        Some(Self { denial, ..strongest })
    }
}

/// How the text negates the phrase, if it holds it and does.
pub fn negation(text: &str, phrase: &str, language: Language) -> Option<Negation> {
    negation_at(text, &find_phrase(text, phrase, language), phrase, language)
}

/// Whether the text holds the phrase, and does not surely deny it.
pub fn affirms(text: &str, phrase: &str, language: Language) -> bool {
    let places = find_phrase(text, phrase, language);
    !places.is_empty() && negation_at(text, &places, phrase, language).is_none_or(|it| it.denial == Denial::Possible)
}

/// The same as [`negation`], where the phrase is known to stand at these bytes.
pub fn negation_at(text: &str, places: &[Range<usize>], phrase: &str, language: Language) -> Option<Negation> {
    let wanted = token::tokenize(phrase, language);
    // Such a phrase asks for the denial.
    if wanted.iter().any(is_negator) {
        return None;
    }
    // "I cannot deliver order 5826" denies no number.
    let is_code = wanted.iter().all(|token| token.role == Some(Role::Identifier))
        || phrase.len() > 3 && phrase.bytes().all(|byte| byte.is_ascii_digit());
    let reading = Reading { text, language, tokens: token::tokenize(text, language) };
    Negation::of_all(places.iter().map(|place| {
        let tokens = &reading.tokens;
        let own = tokens.partition_point(|token| token.source.end <= place.start)
            ..tokens.partition_point(|token| token.source.start < place.end);
        let (denial, all) = reading.denial(own).filter(|(denial, _)| !is_code || *denial == Denial::Outright)?;
        Some(Negation { denial, words: text[tokens[all.start].source.start..tokens[all.end - 1].source.end].into() })
    }))
}

fn is_negator(token: &Token) -> bool {
    token.role == Some(Role::Negation)
}

struct Reading<'a> {
    text: &'a str,
    language: Language,
    tokens: Vec<Token>,
}

/// A negation that has not ended yet.
#[derive(Clone, Copy)]
struct Reach {
    start: usize,
    is_sure: bool,
    /// It negates a noun, as "no" does, and not the clause.
    is_of_noun: bool,
}

impl Reading<'_> {
    fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.text)
    }

    fn is(&self, class: Class, at: usize) -> bool {
        self.language.lists(class, self.word(at))
    }

    /// With the tokens that show it.
    fn denial(&self, phrase: Range<usize>) -> Option<(Denial, Range<usize>)> {
        // The "can" of "can't".
        if self.tokens.get(phrase.clone()).filter(|own| !own.is_empty())?.iter().any(is_negator) {
            return Some((Denial::Sure, phrase));
        }
        let before = self.negated_from(phrase.start).map(|(denial, start)| (denial, start..phrase.end));
        before.or_else(|| Some((Denial::Sure, phrase.start..self.denied_until(phrase.end)?)))
    }

    /// Whether punctuation parts this token from the one before. The commas of a list do not.
    fn starts_clause(&self, at: usize) -> bool {
        let Some((before, token)) = self.tokens.get(at.wrapping_sub(1)).zip(self.tokens.get(at)) else { return true };
        let between = self.text.get(before.source.end..token.source.start).unwrap_or("");
        let is_item = |at: &usize| {
            ![Class::Subject, Class::Determiner, Class::Auxiliary].iter().any(|class| self.is(*class, *at))
        };
        let is_in_list = || {
            let mut items = (at..self.tokens.len().min(at + 4)).take_while(is_item);
            between == "、" || !is_negator(before) && items.any(|at| self.is(Class::ListEnd, at))
        };
        match token.gap {
            Gap::Stop => true,
            Gap::Comma => !is_in_list(),
            Gap::Space if before.text.contains(is_unspaced) && token.text.contains(is_unspaced) => {
                !between.is_empty() && before.role.is_none() && token.role.is_none()
            }
            _ => between.contains(['(', ')']) || between.len() > 1 && between.contains(['-', '–']),
        }
    }

    /// The longest wording of these kinds that lies at the start of a stretch: the first kind that it has, and its end.
    fn wording(&self, stretch: Range<usize>, kinds: &[&'static str]) -> Option<(&'static str, usize)> {
        static KINDS: PerLanguage<HashMap<String, Vec<&'static str>>> = PerLanguage::new();
        let all = KINDS.get(self.language, |profile| {
            let (mut kinds, language) = (HashMap::<_, Vec<_>>::new(), profile.language);
            for (kind, wording) in language.lexicon().all_wordings() {
                kinds.entry(token::normalize(wording, language.for_clause(wording)).join(" ")).or_default().push(kind);
            }
            kinds
        });
        (stretch.start + 1..=stretch.end.min(stretch.start + LONGEST_WORDING)).rev().find_map(|end| {
            let words: Vec<&str> = (stretch.start..end).map(|at| self.word(at)).collect();
            let own = all.get(&words.join(" "))?;
            Some((*kinds.iter().find(|kind| own.contains(kind))?, end))
        })
    }

    fn is_empty_negation(&self, at: usize, clause_start: usize) -> bool {
        let clause: Vec<&str> = (clause_start..=at + 1).map(|at| self.word(at)).collect();
        self.language.profile().with_borrowed().any(|profile| (profile.negating.is_empty)(&clause, at - clause_start))
    }

    fn is_outright(&self, stretch: Range<usize>) -> bool {
        self.wording(stretch.clone(), &["outright"]).is_some_and(|(_, end)| end == stretch.end)
    }

    /// The start of the negation that reaches this token.
    fn negated_from(&self, phrase: usize) -> Option<(Denial, usize)> {
        let earliest = phrase.saturating_sub(LONGEST_REACH);
        let clause_start = (earliest..=phrase).rfind(|&at| self.starts_clause(at)).unwrap_or(earliest);
        let (mut reach, mut is_supposed, mut at) = (None::<Reach>, false, clause_start);
        while at < phrase {
            let listed = self.wording(at..phrase, &["negator", "idiom", "boundary", "condition", "light"]);
            let negates = is_negator(&self.tokens[at]) && !self.is_empty_negation(at, clause_start);
            let (kind, end) = listed.unwrap_or((if negates { "negator" } else { "" }, at + 1));
            match (kind, &mut reach) {
                ("negator", _) => {
                    let is_of_noun = listed.is_none() && self.is(Class::NounNegation, at);
                    // Two negations may cancel, unless they are "neither" and "nor".
                    let is_sure = !is_supposed && (reach.is_none() || self.is(Class::SecondNegation, at));
                    reach = Some(Reach { start: at, is_sure, is_of_noun });
                }
                ("idiom" | "boundary" | "condition", _) => (reach, is_supposed) = (None, kind == "condition"),
                // "No fee for the refund".
                (_, Some(open)) if open.is_of_noun && self.is(Class::Preposition, at) => reach = None,
                ("light", _) | (_, None) => {}
                (_, Some(open)) => open.is_sure = false,
            }
            // "A no-cost replacement".
            let is_hyphened = |at: usize| self.tokens[at].gap == Gap::Hyphen;
            reach = reach.filter(|open| !is_hyphened(open.start + 1) || is_hyphened(end));
            at = end;
        }
        let Reach { start, is_sure, .. } = reach?;
        let denial = match is_sure {
            false => Denial::Possible,
            true if self.is_outright(start..phrase) => Denial::Outright,
            true => Denial::Sure,
        };
        Some((denial, start))
    }

    /// The end of the words that deny what ends here, as its predicate.
    fn denied_until(&self, phrase_end: usize) -> Option<usize> {
        let latest = self.tokens.len().min(phrase_end + LONGEST_REACH);
        let clause_end = (phrase_end..latest).find(|&at| self.starts_clause(at)).unwrap_or(latest);
        let mut at = phrase_end;
        if at < clause_end && self.is_outright(at..at + 1) && self.is(Class::Auxiliary, at - 1) {
            return Some(at + 1);
        }
        // "A refund for this order is…"
        if self.is(Class::Preposition, at) {
            at = (at..clause_end.min(at + 5)).find(|&at| self.is(Class::Auxiliary, at))?;
        }
        let mut is_negated = false;
        while at < clause_end {
            let kinds: &[_] = if is_negated { &["granted", "link", "idiom"] } else { &["refused", "link", "idiom"] };
            match self.wording(at..clause_end, kinds) {
                Some(("granted" | "refused", end)) => return Some(end),
                Some(("link", end)) => at = end,
                None if !is_negated && is_negator(&self.tokens[at]) && !self.is_empty_negation(at, phrase_end) => {
                    is_negated = true;
                    at = self.wording(at..clause_end, &["negator"]).map_or(at + 1, |(_, end)| end);
                }
                _ => return None,
            }
        }
        None
    }
}

#[cfg(test)]
mod tests;

/// Whether the bot's transcript holds a phrase, and denies it only if the caller's own words do.
pub fn was_heard(phrase: &str, heard: &str, said: Option<&str>, language: Language) -> bool {
    let is_plain = |said| contains_phrase(said, phrase, language) && negation(said, phrase, language).is_none();
    if said.is_some_and(is_plain) { affirms(heard, phrase, language) } else { contains_phrase(heard, phrase, language) }
}
