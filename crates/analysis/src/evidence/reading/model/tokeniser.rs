//! SentencePiece's unigram tokeniser: the likeliest way to spell each word from the model's pieces.

use std::collections::HashMap;
use std::path::Path;

use base::{Error, Result};
use language::is_chinese_character;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

const START: u32 = 0;
const END: u32 = 2;
const UNKNOWN: u32 = 3;
/// The log-probability of a character that no piece spells.
const UNKNOWN_ODDS: f32 = -30.0;
/// In characters.
const LONGEST_PIECE: usize = 16;
/// The model was trained on no more.
const MOST_TOKENS: usize = 128;

#[derive(Deserialize)]
struct File {
    model: Unigram,
}

#[derive(Deserialize)]
struct Unigram {
    vocab: Vec<(String, f32)>,
}

pub struct Tokeniser {
    /// Each piece's token and log-probability.
    pieces: HashMap<String, (u32, f32)>,
}

impl Tokeniser {
    /// Keeps the pieces that English and Mandarin can use, which halves the time to load.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::bad_file(path, cause))?;
        let file: File = serde_json::from_slice(&bytes).map_err(|cause| Error::bad_file(path, cause))?;
        let is_used = |character: char| {
            character.is_ascii() || is_chinese_character(character) || !character.is_alphabetic() || character == 'é'
        };
        let numbered = file.model.vocab.into_iter().zip(0..).skip(UNKNOWN as usize + 1);
        let used = numbered.filter(|((piece, _), _)| piece.chars().all(is_used));
        Ok(Self { pieces: used.map(|((piece, odds), token)| (piece, (token, odds))).collect() })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (&str, f32)> {
        self.pieces.iter().map(|(piece, (_, odds))| (piece.as_str(), *odds))
    }

    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let mut tokens = vec![START];
        for word in text.nfkc().collect::<String>().split_whitespace() {
            tokens.extend(self.spell(&format!("▁{word}")));
        }
        tokens.truncate(MOST_TOKENS - 1);
        tokens.push(END);
        tokens
    }

    fn spell(&self, word: &str) -> Vec<u32> {
        let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
        // For each edge: the odds of the best spelling up to it, where its last piece starts, and that piece.
        let mut best = vec![(0.0, 0, UNKNOWN)];
        for end in 1..edges.len() {
            let mut choice = (best[end - 1].0 + UNKNOWN_ODDS, end - 1, UNKNOWN);
            for start in end.saturating_sub(LONGEST_PIECE)..end {
                let Some(&(token, odds)) = self.pieces.get(&word[edges[start]..edges[end]]) else { continue };
                if best[start].0 + odds > choice.0 {
                    choice = (best[start].0 + odds, start, token);
                }
            }
            best.push(choice);
        }
        let (mut tokens, mut at) = (Vec::new(), edges.len() - 1);
        while at > 0 {
            tokens.push(best[at].2);
            at = best[at].1;
        }
        tokens.dedup_by(|a, b| (*a, *b) == (UNKNOWN, UNKNOWN));
        tokens.reverse();
        tokens
    }
}
