//! Compares texts by the values that their tokens are marked with.

use std::collections::HashSet;
use std::sync::Arc;

use crate::value::{Fit, Value};
use crate::{Language, Token, token};

fn are_one(first: &Token, second: &Token) -> bool {
    first.value.as_ref().zip(second.value.as_ref()).is_some_and(|(first, second)| Arc::ptr_eq(first, second))
}

/// The value that starts at a token, and how many tokens it takes.
pub(crate) fn starting_at(tokens: &[Token], at: usize) -> Option<(&Value, usize)> {
    let first = tokens.get(at).filter(|first| at == 0 || !are_one(&tokens[at - 1], first))?;
    Some((first.value.as_deref()?, tokens[at..].iter().take_while(|token| are_one(first, token)).count()))
}

/// Whether each text is one value and nothing else, and they are the same.
pub fn is_same_value(first: &str, second: &str, language: Language) -> bool {
    let [first, second] = [first, second].map(|text| token::searchable(text, language));
    let [first, second] = [&first, &second].map(|all| starting_at(all, 0).filter(|(_, length)| *length == all.len()));
    first.zip(second).is_some_and(|((first, _), (second, _))| first.fit(second) == Some(Fit::Same))
}

/// Whether a stretch that ends here takes the 10 of 10k.
pub(crate) fn splits_thousands(tokens: &[Token], end: usize) -> bool {
    let is_thousand =
        |token: &Token| token.language.lexicon().wordings("thousand").split('|').any(|word| word == token.text);
    tokens.get(end).is_some_and(|next| is_thousand(next) && are_one(&tokens[end - 1], next))
}

/// Puts each value of `tokens` in the words that `model` has for the same value.
pub(crate) fn restate(tokens: Vec<Token>, model: &[Token]) -> Vec<Token> {
    fn words(tokens: &[Token]) -> Vec<&str> {
        tokens.iter().map(|token| token.text.as_str()).collect()
    }
    let mut known = HashSet::new();
    let mut forms: Vec<&[Token]> = model.chunk_by(are_one).filter(|form| form[0].value.is_some()).collect();
    forms.retain(|form| known.insert(words(form)));
    let restated = |own: &[Token]| {
        let value = own[0].value.as_ref().filter(|_| !known.contains(&words(own)))?;
        let is_same = |form: &&&[Token]| form[0].value.as_ref().and_then(|other| other.fit(value)) == Some(Fit::Same);
        let source = own[0].source.start..own[own.len() - 1].source.end;
        Some(
            forms.iter().find(is_same)?.iter().map(|token| Token { source: source.clone(), ..token.clone() }).collect(),
        )
    };
    tokens.chunk_by(are_one).flat_map(|own| restated(own).unwrap_or_else(|| own.to_vec())).collect()
}
