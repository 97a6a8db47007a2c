//! A rough phonetic spelling of English.

use std::sync::LazyLock;

use regex::Regex;

/// English vowels cannot be told from their spelling, so they are all one. Capitals are ch, sh, th and ng.
pub(crate) fn phones(word: &str) -> Vec<char> {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            ("^one$", "wan"),
            ("^two$", "ta"),
            ("^[kg]n|gn$", "n"),
            ("^wr", "r"),
            ("^wh", "w"),
            ("m[bn]$", "m"),
            ("al([mkf])", "a$1"),
            ("ould", "ud"),
            ("[tsc]i([oa][nlu])", "S$1"),
            ("t?ch", "C"),
            ("sh", "S"),
            ("th", "T"),
            ("ph", "f"),
            ("([aeiou])gh", "$1"),
            ("dg", "j"),
            ("ge$", "je"),
            ("ng", "N"),
            ("qu", "kw"),
            ("x", "ks"),
            ("c([eiy])", "s$1"),
            ("[cq]", "k"),
            ("([aeiouy][^aeiou]+)e$", "$1"),
            ("([aeiouy][^aeiou]*[^aeioutd])e([ds])$", "$1$2"),
            ("([aeiou])[wh]+([^aeiou]|$)", "$1$2"),
            ("^y", "Y"),
            ("[aeiouy]", "a"),
        ];
        rules.into_iter().map(|(pattern, sound)| (Regex::new(pattern).expect("the pattern is valid"), sound)).collect()
    });
    let spelled =
        RULES.iter().fold(word.to_owned(), |word, (pattern, sound)| pattern.replace_all(&word, *sound).into());
    let mut phones: Vec<char> = spelled.chars().collect();
    phones.dedup();
    phones
}
