//! Whisper's text tokens. A token is some bytes, and may hold only part of a Chinese character.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

pub(crate) type Token = usize;

pub(crate) struct Vocabulary {
    spellings: Vec<Vec<u8>>,
    tokens: HashMap<Vec<u8>, Token>,
}

impl Vocabulary {
    pub(crate) fn new(spellings: Vec<Vec<u8>>) -> Self {
        Self { tokens: spellings.iter().cloned().zip(0..).collect(), spellings }
    }

    /// Empty for the special tokens.
    pub(crate) fn spelling(&self, token: Token) -> &[u8] {
        self.spellings.get(token).map_or(&[], Vec::as_slice)
    }

    /// The tokens that whisper uses for notes on sounds, such as "[music]" and "♪", and for speakers' names.
    pub(crate) fn annotations(&self) -> Vec<Token> {
        let annotates = |spelling: &Vec<u8>| {
            let text = String::from_utf8_lossy(spelling);
            text.contains(|character| "()[]{}<>*_=|\\^`~\"\n♩♪♫♬♭♮♯「」『』【】《》（）".contains(character))
                || matches!(&spelling[..], b"" | b" -" | b" --" | b" '" | b"\xE2\x99" | b" \xE2\x99")
        };
        (0..self.spellings.len()).filter(|&token| annotates(&self.spellings[token])).collect()
    }

    /// Byte-pair encoding as in training. whisper.cpp's own tokeniser takes the longest match instead, which gives
    /// sequences that the model finds unlikely.
    pub(crate) fn tokenise(&self, text: &str) -> Vec<Token> {
        static PIECE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"'(?:s|t|re|ve|m|ll|d)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s").expect("the pattern is valid")
        });
        PIECE.find_iter(text).flat_map(|piece| self.merge(piece.as_str().as_bytes())).collect()
    }

    /// A token's number is also its rank among the merges.
    fn merge(&self, bytes: &[u8]) -> Vec<Token> {
        let mut cuts: Vec<usize> = (0..=bytes.len()).collect();
        let token_between = |start: usize, end: usize| self.tokens.get(&bytes[start..end]).copied();
        while let Some((_, cut)) =
            cuts.windows(3).zip(1..).filter_map(|(near, cut)| Some((token_between(near[0], near[2])?, cut))).min()
        {
            cuts.remove(cut);
        }
        cuts.windows(2).filter_map(|pair| token_between(pair[0], pair[1])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes_and(merges: &[&str]) -> Vocabulary {
        let bytes = (0..=u8::MAX).map(|byte| vec![byte]);
        Vocabulary::new(bytes.chain(merges.iter().map(|merge| merge.as_bytes().to_vec())).collect())
    }

    #[test]
    fn the_earliest_merge_wins_and_not_the_longest_match() {
        assert_eq!(bytes_and(&["bc", "ab"]).tokenise("abc"), [Token::from(b'a'), 256]);
    }

    #[test]
    fn tokens_spell_the_text_that_they_came_from() {
        let vocabulary = bytes_and(&[" a", "'s", "ab"]);
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let text: String =
                (0..12).map(|_| random.choice("ab s'没货7，\n🙂".chars().collect::<Vec<_>>()).unwrap()).collect();
            let spelled: Vec<&[u8]> =
                vocabulary.tokenise(&text).into_iter().map(|token| vocabulary.spelling(token)).collect();
            assert_eq!(spelled.concat(), text.as_bytes());
        }
    }
}
