//! Finds listed complaints in a caller's words. A list, unlike the commonest words, can hold nobody's name.

use language::{is_chinese_character, simplified};

/// Each with its wordings, as [`plain`] gives them.
pub(crate) struct Complaints(Vec<(String, Vec<String>)>);

impl Complaints {
    /// Those that are built in, and the user's own.
    pub(crate) fn with(own: &[String]) -> Self {
        let lines = include_str!("complaints.txt").lines().filter(|line| !line.starts_with('#'));
        let listed = lines.filter_map(|line| line.split_once(": "));
        let wording = |typed: &str| {
            let words = plain(typed);
            let words = if typed.ends_with(' ') { &words } else { words.trim_end() };
            if words.contains(is_chinese_character) { words.trim().to_owned() } else { words.to_owned() }
        };
        let all = listed.chain(own.iter().map(|words| (words.as_str(), words.as_str())));
        Self(all.map(|(name, wordings)| (name.into(), wordings.split('|').map(wording).collect())).collect())
    }

    pub(crate) fn found_in(&self, said: &str) -> impl Iterator<Item = &str> {
        let said = plain(said);
        let is_said = move |wordings: &[String]| wordings.iter().any(|it| !it.trim().is_empty() && said.contains(it));
        self.0.iter().filter(move |(_, wordings)| is_said(wordings)).map(|(name, _)| name.as_str())
    }
}

/// In lower case and simplified script, with a space before and after every word.
fn plain(text: &str) -> String {
    let (lower, mut plain) = (simplified(text).to_lowercase().replace('’', "'"), String::from(" "));
    let is_in_word = |character: char| character.is_alphanumeric() || character == '\'';
    for word in lower.split(|character| !is_in_word(character)).filter(|word| !word.is_empty()) {
        let characters: Vec<char> = word.chars().collect();
        for run in characters.chunk_by(|a, b| is_chinese_character(*a) == is_chinese_character(*b)) {
            plain.extend(run.iter().chain(&[' ']));
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wording_matches_from_the_start_of_a_word() {
        let complaints = Complaints::with(&["Model X".into()]);
        let found = |said| complaints.found_in(said).collect::<Vec<_>>();
        assert_eq!(found("It hasn’t arrived. I want to be REFUNDED for my model x!"), ["refund", "late", "Model X"]);
        assert_eq!(found("I feel the chocolate issue can wait until later"), [""; 0]);
        assert_eq!(found("再不退錢我就打12315！"), ["退款", "投诉"]);
    }
}
