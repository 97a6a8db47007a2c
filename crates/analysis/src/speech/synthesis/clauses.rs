//! Cuts text at its punctuation, and phonemes into pieces that a model can take.

/// Text up to a punctuation mark.
#[derive(Debug, PartialEq)]
pub(crate) struct Clause {
    pub text: String,
    /// One of `,.!?`
    pub mark: char,
}

/// A full stop after these ends no sentence.
const TITLES: [&str; 6] = ["mr", "mrs", "ms", "dr", "prof", "vs"];

/// The clauses that hold a letter or digit.
pub(crate) fn split(text: &str) -> Vec<Clause> {
    let mut clauses = Vec::new();
    let mut current = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // The marks in "3.5", "10:30" and "shop.example" are part of a word.
        let inside_word = current.ends_with(|last: char| last.is_ascii_alphanumeric())
            && characters.peek().is_some_and(char::is_ascii_alphanumeric);
        let after_title =
            || TITLES.iter().any(|title| current.rsplit(' ').next().unwrap_or("").eq_ignore_ascii_case(title));
        let mark = match character {
            '.' | ':' if inside_word => None,
            ',' if inside_word && characters.peek().is_some_and(char::is_ascii_digit) => None,
            '.' if after_title() => None,
            '.' | '。' | '…' | '\n' => Some('.'),
            '!' | '！' => Some('!'),
            '?' | '？' => Some('?'),
            ',' | ';' | ':' | '—' | '，' | '、' | '；' | '：' => Some(','),
            _ => None,
        };
        match mark {
            Some(mark) => clauses.push(Clause { text: std::mem::take(&mut current).trim().into(), mark }),
            None => current.push(character),
        }
    }
    clauses.push(Clause { text: current.trim().into(), mark: '.' });
    clauses.retain(|clause| clause.text.chars().any(char::is_alphanumeric));
    clauses
}

/// Joins clauses of phonemes into sentences, and cuts those that are longer than `limit` characters.
pub(crate) fn pack(clauses: &[Clause], limit: usize) -> Vec<String> {
    let mut pieces = vec![String::new()];
    for clause in clauses.iter().filter(|clause| !clause.text.is_empty()) {
        let marked: Vec<char> = clause.text.chars().chain([clause.mark]).collect();
        let mut rest = marked.as_slice();
        while !rest.is_empty() {
            let end = if rest.len() <= limit {
                rest.len()
            } else {
                rest[..limit].iter().rposition(|&character| character == ' ').map_or(limit - 1, |space| space + 1)
            };
            let part: String = rest[..end].iter().collect();
            match pieces.last_mut() {
                Some(piece) if piece.chars().count() + end < limit => *piece = format!("{piece} {part}").trim().into(),
                _ => pieces.push(part.trim().into()),
            }
            rest = &rest[end..];
        }
        if clause.mark != ',' {
            pieces.push(String::new());
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_inside_words_and_after_titles_end_nothing() {
        let pieces = pack(&split("Mr. Lee paid 1,200.50 at 10:30, twice!! Why? 好的，谢谢。..."), 100);
        assert_eq!(pieces, ["Mr. Lee paid 1,200.50 at 10:30, twice!", "Why?", "好的, 谢谢."]);
    }

    #[test]
    fn pieces_keep_every_letter_and_the_limit() {
        let mut random = fastrand::Rng::with_seed(3);
        let letters = |text: &str| text.chars().filter(|character| character.is_alphabetic()).collect::<String>();
        for _ in 0..300 {
            let alphabet: Vec<char> = "abc你好ɑɪxyz ,。".chars().take(random.usize(8..14)).collect();
            let text: String = (0..random.usize(..200)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let pieces = pack(&split(&text), 20);
            assert_eq!(letters(&pieces.concat()), letters(&text));
            assert!(pieces.iter().all(|piece| piece.chars().count() <= 20), "{pieces:?}");
        }
    }
}
