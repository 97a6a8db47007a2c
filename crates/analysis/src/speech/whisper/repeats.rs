//! Spots the repeats that whisper invents when it misses the end of the speech.

use std::sync::LazyLock;

use regex::Regex;

use super::vocabulary::Token;

/// Whether the last sentence, or any three words of it, came before. A Chinese character counts as a word.
pub(crate) fn ends_in_repeat(text: &str) -> bool {
    static WORD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\p{Han}|[\w'&&\P{Han}]+").expect("the pattern is valid"));
    let text = text.to_lowercase();
    let words: Vec<regex::Match> = WORD.find_iter(&text).collect();
    let ends_sentence =
        |at: &usize| text[words[at - 1].end()..words[*at].start()].contains(['.', '?', '!', '。', '？', '！']);
    let sentence = (1..words.len()).rfind(ends_sentence).unwrap_or(0);
    let words: Vec<&str> = words.iter().map(regex::Match::as_str).collect();
    let came_before = |at: usize, length: usize| words[..at].windows(length).any(|run| run == &words[at..at + length]);
    let length = (words.len() - sentence).min(3);
    let (first_half, second_half) = words.split_at(words.len() / 2);
    length > 0 && (first_half == second_half || (sentence..=words.len() - length).any(|at| came_before(at, length)))
}

/// The length of the tokens up to the end of the first round of the loop that they end in.
pub(crate) fn length_without_loop(tokens: &[Token]) -> usize {
    let without = |period: usize| {
        let repeated = (period..tokens.len()).rev().take_while(|&at| tokens[at] == tokens[at - period]).count();
        if repeated >= period { tokens.len() - repeated } else { tokens.len() }
    };
    (1..=tokens.len() / 2).map(without).min().unwrap_or(tokens.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_at_the_end_is_noticed() {
        let english = ["No. No.", "no no", "We are sorry about that. We are sorry"];
        for text in english.into_iter().chain(["好的。好的。", "好的好的", "实在抱歉这是失误实在抱歉"])
        {
            assert!(ends_in_repeat(text), "{text}");
        }
        let earlier_repeats = ["I can see that. I can help.", "Thank you very much. Thank you very much. Bye."];
        for text in ["", "...", "No.", "谢谢您。"].into_iter().chain(earlier_repeats) {
            assert!(!ends_in_repeat(text), "{text}");
        }
    }

    #[test]
    fn a_loop_of_any_period_is_cut_to_one_round() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let (lead, period) = (random.usize(0..6), random.usize(1..8));
            let looped = (0..period).cycle().take(random.usize(2 * period..6 * period));
            let tokens: Vec<Token> = (100..100 + lead).chain(looped).collect();
            assert_eq!(length_without_loop(&tokens), lead + period, "{tokens:?}");
            assert_eq!(length_without_loop(&tokens[..lead + period]), lead + period);
        }
    }
}
