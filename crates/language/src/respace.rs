//! Spaces are not heard: "log in" is "login", and "U S A" is "USA", and "order's" may be "order is".

use std::collections::{HashMap, HashSet};

use super::term::Gap;
use super::{Role, Token};

const MOST_PARTS: usize = 12;

/// Joins and splits the words of `tokens` where that makes them words of `model`.
pub(crate) fn respace(tokens: Vec<Token>, model: &[Token]) -> Vec<Token> {
    let words: HashSet<&str> = model.iter().map(|token| token.text.as_str()).collect();
    let tokens = recontract(tokens, model, &words);
    let splits: HashMap<String, &[Token]> =
        (0..model.len()).flat_map(|start| compounds(&model[start..])).map(|parts| (joined(parts), parts)).collect();
    let mut result = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let Some(first) = rest.first() {
        let is_joined_in_model = |parts: &&[Token]| {
            let word = joined(parts);
            words.contains(word.as_str()) && !splits.contains_key(&word)
        };
        let whole = compounds(rest).filter(is_joined_in_model).last();
        match (whole, splits.get(&first.text)) {
            (Some(parts), _) => {
                let source = first.source.start..parts[parts.len() - 1].source.end;
                result.push(Token { text: joined(parts), source, ..first.clone() });
            }
            (None, Some(parts)) if !words.contains(first.text.as_str()) => {
                result.extend(parts.iter().map(|part| Token { text: part.text.clone(), ..first.clone() }));
            }
            _ => result.push(first.clone()),
        }
        rest = &rest[whole.map_or(1, <[Token]>::len)..];
    }
    result
}

/// Writes out the 's after a noun where `model` has that noun alone, and contracts it where `model` does.
fn recontract(tokens: Vec<Token>, model: &[Token], words: &HashSet<&str>) -> Vec<Token> {
    fn stem(token: &Token) -> Option<&str> {
        token.text.strip_suffix('s').filter(|_| token.may_be_contracted)
    }
    let is_verb = |token: &Token| ["is", "has"].contains(&token.text.as_str()) && token.gap <= Gap::Space;
    let contracted: HashSet<&str> = model.iter().filter_map(stem).collect();
    let in_full: HashSet<&str> = model.windows(2).filter(|pair| is_verb(&pair[1])).map(|pair| &*pair[0].text).collect();
    let mut result: Vec<Token> = Vec::with_capacity(tokens.len());
    for token in tokens {
        match (result.last_mut(), stem(&token)) {
            (Some(noun), _)
                if is_verb(&token) && contracted.contains(&*noun.text) && !in_full.contains(&*noun.text) =>
            {
                noun.text.push('s');
                noun.source.end = token.source.end;
            }
            (_, Some(noun)) if words.contains(noun) && !words.contains(&*token.text) => {
                result.push(Token { text: noun.into(), ..token.clone() });
                result.push(Token { text: "is".into(), or_else: Some("has"), gap: Gap::Space, ..token });
            }
            _ => result.push(token),
        }
    }
    result
}

fn joined(parts: &[Token]) -> String {
    parts.iter().map(|part| part.text.as_str()).collect()
}

/// The starts of `tokens` that would sound the same as one word. "so on" and "not ice" would not.
fn compounds(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    (2..=tokens.len().min(MOST_PARTS)).map(|length| &tokens[..length]).filter(|parts| {
        let is_spelled = parts.iter().all(|part| part.text.len() == 1);
        let is_hyphened = parts[1..].iter().all(|part| part.gap == Gap::Hyphen);
        let is_compound = matches!(parts, [first, second] if first.text.len() >= 3
            && (second.text.len() >= 3 || ["in", "up", "on"].contains(&second.text.as_str()))
            && second.gap <= Gap::Space
            && first.role != Some(Role::Negation));
        let is_prefixed = matches!(parts, [first, _] if ["re", "co", "e", "un"].contains(&first.text.as_str()))
            || matches!(parts, [first, second] if ["i", "on", "up"].contains(&first.text.as_str()) && second.text.len() >= 4);
        (is_spelled || is_hyphened || is_compound || is_prefixed) && parts.iter().all(|part| part.text.is_ascii())
    })
}
