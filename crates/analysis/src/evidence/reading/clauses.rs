//! Cuts text into clauses, and writes each in the one form that patterns are matched against.

use std::iter::repeat;
use std::ops::Range;
use std::sync::LazyLock;

use audio::Span;
use format::case::Sign;
use language::{Language, is_chinese_character};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::model::{Family, Scores};

/// Text with no punctuation at all is cut after this many bytes.
const LONGEST_CLAUSE: usize = 300;

#[derive(Debug, Clone)]
pub(crate) struct Clause<'a> {
    pub written: &'a str,
    /// Where it stands in the whole text.
    pub bytes: Range<usize>,
    /// Where its sentence starts.
    pub(crate) sentence: usize,
    pub language: Language,
    /// Without what it quotes.
    pub own: String,
    /// That, by [`plain`].
    pub plain: String,
    pub(crate) has_question_mark: bool,
    /// Empty until the model has read it.
    pub scores: Scores<Sign>,
    /// The models that gave them.
    pub(crate) family: Family,
    /// Where it was heard.
    pub span: Option<Span>,
}

fn regex(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| regex(r#""[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|\B['‘]\b(?:[^'’]|\b['’]\b)*['’]\B"#));
static BREAK: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?<full>[!?;。！？；…\n]+|\.+(?:\s|$))|(?<turn>(?i: but | however | and (?:I|we)(?-u:\b))|但是|不过|可是)|[,:]\s|[，：—–]| - |,",
    )
});
/// A clause that opens so means little without the next.
static DEPENDENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^\W*(?i:(?:but |and |so )?(?:if|had you|once|unless|in your|next time)\b|(?:但是?|不过)?(?:如果|要是|假如|若|只要|一旦|[换要][了作做成是]))",
    )
});

/// A short piece, such as "Sir," or "好的，", stays with its neighbour in the sentence.
pub(crate) fn split(text: &str, language: Language) -> Vec<Clause<'_>> {
    let quoted = quotations(text);
    let mut pieces: Vec<(Range<usize>, usize)> = Vec::new();
    let (mut start, mut sentence_start) = (0, 0);
    let mut close = |piece: Range<usize>, sentence_start: usize| match pieces.last_mut() {
        Some((last, _)) if last.start >= sentence_start && is_short(&text[piece.clone()]) => last.end = piece.end,
        _ => pieces.push((piece, sentence_start)),
    };
    for found in BREAK.captures_iter(text) {
        let mark = found.get_match();
        let (before, after) = (&text[start..mark.start()], &text[mark.end()..]);
        let is_in_number = mark.len() == 1
            && before.ends_with(|last: char| last.is_ascii_digit())
            && after.starts_with(|next: char| next.is_ascii_digit());
        if is_in_number || quoted.iter().any(|quotation| quotation.contains(&mark.start())) {
            continue;
        }
        let (is_full, is_turn) = (found.name("full").is_some(), found.name("turn").is_some());
        let leans_on = is_short(before) || (DEPENDENT.is_match(before) && !before.contains([',', '，']));
        if is_full || !leans_on {
            let end = if is_turn { mark.start() } else { mark.end() };
            close(start..end, sentence_start);
            start = end;
            if is_full {
                sentence_start = end;
            }
        }
    }
    close(start..text.len(), sentence_start);
    let pieces = pieces.into_iter().flat_map(|(piece, at)| within_length(text, piece).into_iter().zip(repeat(at)));
    pieces
        .filter_map(|(piece, sentence)| Some(Clause { sentence, ..clause(text, piece, &quoted, language)? }))
        .collect()
}

/// Runs of clauses of up to `length` bytes. A sentence is kept whole unless it is very long.
pub(crate) fn passages(text: &str, language: Language, length: usize) -> Vec<&str> {
    let mut passages: Vec<(Range<usize>, usize)> = Vec::new();
    for Clause { bytes, sentence, .. } in split(text, language) {
        match passages.last_mut() {
            Some((last, of)) if bytes.end - last.start <= if *of == sentence { LONGEST_CLAUSE } else { length } => {
                (last.end, *of) = (bytes.end, sentence);
            }
            _ => passages.push((bytes, sentence)),
        }
    }
    passages.into_iter().map(|(bytes, _)| &text[bytes]).collect()
}

/// These bytes of the text, without what they quote.
pub(crate) fn own_words(text: &str, bytes: Range<usize>) -> String {
    unquoted(text, bytes, &quotations(text))
}

fn unquoted(text: &str, bytes: Range<usize>, quoted: &[Range<usize>]) -> String {
    let is_own = |at: usize| !quoted.iter().any(|quotation| quotation.contains(&(bytes.start + at)));
    text[bytes.clone()].char_indices().filter(|(at, _)| is_own(*at)).map(|(_, character)| character).collect()
}

/// All the text as one clause.
pub(crate) fn whole(text: &str, language: Language) -> Option<Clause<'_>> {
    clause(text, 0..text.len(), &quotations(text), language)
}

fn is_short(piece: &str) -> bool {
    match piece.chars().filter(|&character| is_chinese_character(character)).count() {
        0 => piece.split_whitespace().count() < 3,
        characters => characters < 4,
    }
}

/// A reply that is all in quotation marks quotes nobody.
fn quotations(text: &str) -> Vec<Range<usize>> {
    let has_words = |part: &str| part.contains(char::is_alphanumeric);
    let found = QUOTED.find_iter(text).map(|found| found.range());
    found.filter(|found| has_words(&text[..found.start]) || has_words(&text[found.end..])).collect()
}

fn within_length(text: &str, mut piece: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    while piece.len() > LONGEST_CLAUSE {
        let limit = text.floor_char_boundary(piece.start + LONGEST_CLAUSE);
        let end = text[piece.start..limit].rfind(' ').filter(|&at| at > 0).map_or(limit, |at| piece.start + at);
        parts.push(piece.start..end);
        piece.start = end;
    }
    parts.push(piece);
    parts
}

fn clause<'a>(text: &'a str, piece: Range<usize>, quoted: &[Range<usize>], language: Language) -> Option<Clause<'a>> {
    let is_edge = |character: char| character.is_whitespace() || ",，:：;；—–-".contains(character);
    let rest = text[piece.clone()].trim_start_matches(is_edge);
    let (start, written) = (piece.end - rest.len(), rest.trim_end_matches(is_edge));
    let own = unquoted(text, start..start + written.len(), quoted);
    let language = if language.profile().reading.is_some() { language } else { Language::ENGLISH }.for_clause(written);
    written.contains(char::is_alphanumeric).then(|| Clause {
        written,
        bytes: start..start + written.len(),
        sentence: 0,
        language,
        plain: plain(&own, language),
        has_question_mark: own.contains(['?', '？']),
        own,
        scores: Scores::new(),
        family: Family::default(),
        span: None,
    })
}

/// Lower case, simplified script, 你 for 您 and contractions written out. A comma stands for any punctuation, and for
/// both ends. In English every word and comma has a space on each side.
pub(crate) fn plain(text: &str, language: Language) -> String {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| regex(r"[a-z0-9]+(?:'[a-z]+|[.,][0-9]+)*|[$£€¥%]|[,.!?;:。、—–]|[\pL--[a-z]]"));
    let folded = language::simplified(text).nfkc().collect::<String>().to_lowercase().replace(['’', '‘'], "'");
    let mut tokens = vec![",".to_owned()];
    for token in TOKEN.find_iter(&folded).map(|found| found.as_str()).chain([","]) {
        match token {
            "您" | "妳" => tokens.push("你".into()),
            _ if !",.!?;:。、—–".contains(token) => tokens.push(written_out(token).replace([',', '\''], "")),
            _ if tokens.last().is_some_and(|last| last != ",") => tokens.push(",".into()),
            _ => {}
        }
    }
    let space = language.separator();
    format!("{space}{}{space}", tokens.join(space))
}

fn written_out(word: &str) -> String {
    const ENDINGS: [(&str, &str); 6] =
        [("n't", "not"), ("'m", "am"), ("'re", "are"), ("'ll", "will"), ("'ve", "have"), ("'d", "would")];
    match word {
        "can't" | "cant" | "cannot" => "can not".into(),
        "won't" | "wont" => "will not".into(),
        "let's" | "lets" => "let us".into(),
        "im" => "i am".into(),
        "youre" => "you are".into(),
        "ma'am" => "madam".into(),
        "gonna" => "going to".into(),
        "wanna" => "want to".into(),
        "ok" => "okay".into(),
        "dont" | "didnt" | "doesnt" | "isnt" | "wasnt" => format!("{} not", &word[..word.len() - 2]),
        "it's" | "that's" | "there's" | "here's" | "what's" | "he's" | "she's" | "who's" | "where's" | "thats" => {
            format!("{} is", word[..word.len() - 1].trim_end_matches('\''))
        }
        _ => (ENDINGS.iter())
            .find_map(|(ending, full)| Some(format!("{} {full}", word.strip_suffix(ending)?)))
            .unwrap_or_else(|| word.into()),
    }
}
