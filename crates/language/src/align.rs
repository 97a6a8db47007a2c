//! Lines up two rows of tokens with the fewest substitutions, deletions and insertions.

use std::collections::HashMap;
use std::ops::Range;

use super::{Token, sound};

/// Limits time, and memory at a byte each. Texts that need more are searched in a band around the diagonal, so
/// their count of errors can be too high, but only if one runs far ahead of the other.
const MOST_CELLS: usize = 64 << 20;
/// The cost of one error. What is added to it only breaks ties.
const ERROR: u64 = 1 << 24;
const UNREACHED: u64 = u64::MAX / 2;

/// Indices into the reference and the hypothesis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pair {
    Same(usize, usize),
    Substituted(usize, usize),
    Deleted(usize),
    Inserted(usize),
}

#[derive(Clone, Copy)]
enum Move {
    Both,
    Reference,
    Hypothesis,
}

/// A token as numbers, which compare quickly.
struct Symbol {
    word: usize,
    or_else: usize,
    sound: usize,
    cost_to_skip: u64,
}

impl Symbol {
    /// Among alignments with equally few errors, prefers more matches, and pairs words that sound alike.
    fn cost_to_pair(&self, other: &Self) -> u64 {
        if self.word == other.word || self.or_else == other.word || self.word == other.or_else {
            0
        } else if self.sound == other.sound {
            ERROR
        } else {
            ERROR + 1
        }
    }
}

/// Skipping an optional token is free, and shows as a deletion or an insertion.
pub fn align(reference: &[Token], hypothesis: &[Token]) -> Vec<Pair> {
    align_within(reference, hypothesis, MOST_CELLS)
}

fn align_within(reference: &[Token], hypothesis: &[Token], most_cells: usize) -> Vec<Pair> {
    let mut numbers = HashMap::new();
    let [rows, columns] = [reference, hypothesis].map(|tokens| symbols(tokens, &mut numbers));
    let band = |row: usize| band(row, rows.len(), columns.len(), most_cells);
    let mut moves: Vec<Vec<Move>> = Vec::with_capacity(rows.len() + 1);
    let (mut above, mut above_start) = (Vec::new(), 0);
    for row in 0..=rows.len() {
        let band = band(row);
        let cost_above = |column: usize| above.get(column.wrapping_sub(above_start)).copied().unwrap_or(UNREACHED);
        let (mut costs, mut chosen) = (Vec::with_capacity(band.len()), Vec::with_capacity(band.len()));
        for column in band.clone() {
            let (said, heard) = (rows.get(row.wrapping_sub(1)), columns.get(column.wrapping_sub(1)));
            let mut best = match (said, heard) {
                (Some(said), Some(heard)) => (cost_above(column - 1) + said.cost_to_pair(heard), Move::Both),
                (None, None) => (0, Move::Both),
                _ => (UNREACHED, Move::Both),
            };
            if let Some(cost) = said.map(|said| cost_above(column) + said.cost_to_skip).filter(|&cost| cost < best.0) {
                best = (cost, Move::Reference);
            }
            let from_left = heard.zip(costs.last()).map(|(heard, left)| left + heard.cost_to_skip);
            if let Some(cost) = from_left.filter(|&cost| cost < best.0) {
                best = (cost, Move::Hypothesis);
            }
            costs.push(best.0);
            chosen.push(best.1);
        }
        (above, above_start) = (costs, band.start);
        moves.push(chosen);
    }
    let (mut row, mut column) = (rows.len(), columns.len());
    let mut pairs = Vec::new();
    while row > 0 || column > 0 {
        let chosen = moves[row][column - band(row).start];
        row -= usize::from(!matches!(chosen, Move::Hypothesis));
        column -= usize::from(!matches!(chosen, Move::Reference));
        pairs.push(match chosen {
            Move::Both if rows[row].cost_to_pair(&columns[column]) == 0 => Pair::Same(row, column),
            Move::Both => Pair::Substituted(row, column),
            Move::Reference => Pair::Deleted(row),
            Move::Hypothesis => Pair::Inserted(column),
        });
    }
    pairs.reverse();
    pairs
}

fn symbols<'a>(tokens: &'a [Token], numbers: &mut HashMap<&'a str, usize>) -> Vec<Symbol> {
    let mut number = |word: &'a str| {
        let next = numbers.len();
        *numbers.entry(word).or_insert(next)
    };
    let symbol = |token: &'a Token| Symbol {
        word: number(&token.text),
        or_else: number(token.or_else.unwrap_or(&token.text)),
        sound: number(sound::key(&token.text, token.language)),
        cost_to_skip: if token.is_optional { 1 } else { ERROR },
    };
    tokens.iter().map(symbol).collect()
}

/// The columns searched in a row. Each band reaches the next, so there is always a way through.
fn band(row: usize, rows: usize, columns: usize, most_cells: usize) -> Range<usize> {
    if rows.saturating_mul(columns) <= most_cells {
        return 0..columns + 1;
    }
    let reach = most_cells / rows / 2;
    (row * columns / rows).saturating_sub(reach)..((row + 1) * columns / rows + reach).min(columns) + 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, tokenize};

    fn random_tokens(random: &mut fastrand::Rng) -> Vec<Token> {
        let text: String =
            (0..random.usize(..30)).filter_map(|_| random.choice(['没', '每', '收', '到', '货'])).collect();
        tokenize(&text, Language::MANDARIN)
    }

    fn errors(pairs: &[Pair]) -> usize {
        pairs.iter().filter(|pair| !matches!(pair, Pair::Same(..))).count()
    }

    #[test]
    fn finds_the_edit_distance_and_a_narrow_band_still_covers_both_texts() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..500 {
            let (said, heard) = (random_tokens(&mut random), random_tokens(&mut random));
            let [first, second] =
                [&said, &heard].map(|tokens| tokens.iter().map(|token| &*token.text).collect::<String>());
            let fewest = strsim::levenshtein(&first, &second);
            assert_eq!(errors(&align(&said, &heard)), fewest, "{first} / {second}");

            let banded = align_within(&said, &heard, random.usize(..100));
            assert!(errors(&banded) >= fewest);
            assert_eq!(banded.iter().filter(|pair| !matches!(pair, Pair::Inserted(_))).count(), said.len());
            assert_eq!(banded.iter().filter(|pair| !matches!(pair, Pair::Deleted(_))).count(), heard.len());
        }
    }

    #[test]
    fn pairs_the_words_that_sound_alike() {
        let [said, heard] = ["没收", "每啊收"].map(|text| tokenize(text, Language::MANDARIN));
        assert_eq!(align(&said, &heard), [Pair::Substituted(0, 0), Pair::Inserted(1), Pair::Same(1, 2)]);
    }
}
