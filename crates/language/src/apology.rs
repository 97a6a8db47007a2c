//! Finds which words of a transcript make an apology, from a profile's `apologies.toml`.

use std::ops::Range;

use pinyin::ToPinyin;
use regex::Regex;
use serde::{Deserialize, Deserializer};

use crate::{Language, PerLanguage, SHORTEST_PAUSE, Word, is_chinese_character, joined, untimed_words};

/// An apology runs on for at most this many words; whisper may leave out all punctuation.
const LONGEST_CLAUSE: usize = 12;

/// How many words that are on no list may stand between the speaker's "I" and the apology.
const MOST_UNLISTED: usize = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phrases {
    apologies: Vec<Phrase>,
    by_sound: Vec<Phrase>,
    look_alikes: Vec<Phrase>,
    intensifiers: Vec<Phrase>,
    lead_ins: Vec<Phrase>,
    speakers: Vec<Phrase>,
    links: Vec<Phrase>,
    faults: Vec<Phrase>,
    sequels: Vec<Phrase>,
    turns: Vec<Phrase>,
    #[serde(deserialize_with = "pattern")]
    not_after: Regex,
    #[serde(deserialize_with = "pattern")]
    not_before: Regex,
}

fn phrases(language: Language) -> Option<&'static Phrases> {
    static PHRASES: PerLanguage<Option<Phrases>> = PerLanguage::new();
    let read = |text| toml::from_str(text).expect("a test reads the phrases");
    PHRASES.get(language, |profile| profile.apologies.as_ref().map(|it| read(it.phrases))).as_ref()
}

fn pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Regex, D::Error> {
    Regex::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// A word or a Chinese character, without its punctuation.
struct Token {
    written: String,
    /// Pinyin without the tone; any other word as it is written.
    sound: String,
}

impl Token {
    fn new(word: &str) -> Self {
        let written = plain(word.trim_matches(|character: char| !character.is_alphanumeric()));
        let pinyin = written.chars().next().and_then(|character| character.to_pinyin());
        Self { sound: pinyin.map_or(written.as_str(), |pinyin| pinyin.plain()).to_owned(), written }
    }
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

#[derive(Deserialize)]
#[serde(from = "String")]
struct Phrase(Vec<Token>);

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(
            text.split_whitespace()
                .flat_map(|word| word.split_inclusive(is_chinese_character))
                .map(Token::new)
                .collect(),
        )
    }
}

impl Phrase {
    fn is_written_in(&self, tokens: &[Token]) -> bool {
        self.0.iter().map(|token| &token.written).eq(tokens.iter().take(self.0.len()).map(|token| &token.written))
    }

    fn sounds_in(&self, tokens: &[Token]) -> bool {
        self.0.iter().map(|token| &token.sound).eq(tokens.iter().take(self.0.len()).map(|token| &token.sound))
    }

    /// How many letters of pinyin differ, apart from those that are easily confused.
    fn distance_in(&self, tokens: &[Token]) -> usize {
        let blurred = |token: &Token| token.sound.replace("ng", "n").replace(['j', 'x'], "q").replace('p', "b");
        let distance = |(a, b)| strsim::levenshtein(&blurred(a), &blurred(b));
        if tokens.len() < self.0.len() { usize::MAX } else { self.0.iter().zip(tokens).map(distance).sum() }
    }

    fn nearly_sounds_in(&self, tokens: &[Token]) -> bool {
        self.sounds_in(tokens) || (self.0.len() > 1 && self.distance_in(tokens) < self.0.len())
    }
}

/// Each apology, with the words before and after it that are part of it.
pub fn locate(words: &[Word], language: Language) -> Vec<Range<usize>> {
    let tokens = words.iter().map(|word| Token::new(&word.text)).collect();
    let Some(phrases) = phrases(language) else { return Vec::new() };
    let reply = Reply { words, tokens, phrases };
    let mut apologies: Vec<Range<usize>> = Vec::new();
    for start in 0..words.len() {
        if apologies.last().is_none_or(|last| last.end <= start)
            && let Some(phrase) = reply.phrase_at(start).filter(|phrase| !reply.rules_out(phrase))
        {
            apologies.push(reply.start_of(&phrase)..reply.end_of(&phrase));
        }
    }
    apologies
}

/// As [`locate`], among words that were written, where nothing can have been misheard.
pub fn locate_written(words: &[Word], language: Language) -> Vec<Range<usize>> {
    let Some(phrases) = phrases(language) else { return Vec::new() };
    let is_written = |range: &Range<usize>| {
        let tokens: Vec<Token> = words[range.clone()].iter().map(|word| Token::new(&word.text)).collect();
        (0..tokens.len()).any(|at| phrases.apologies.iter().any(|phrase| phrase.is_written_in(&tokens[at..])))
    };
    locate(words, language).into_iter().filter(is_written).collect()
}

/// The first apology in a reply that was written.
pub fn in_text(text: &str, language: Language) -> Option<String> {
    let words = untimed_words(text);
    locate_written(&words, language.for_clause(text)).into_iter().next().map(|range| joined(&words[range]))
}

/// Positions count words; position `n` lies just before word `n`.
struct Reply<'a> {
    words: &'a [Word],
    tokens: Vec<Token>,
    phrases: &'a Phrases,
}

impl Reply<'_> {
    fn phrase_at(&self, start: usize) -> Option<Range<usize>> {
        let written = self.phrases.apologies.iter().find(|phrase| phrase.is_written_in(&self.tokens[start..]));
        let misheard = || self.phrases.by_sound.iter().find(|phrase| self.is_misheard(phrase, start));
        written.or_else(misheard).map(|phrase| start..start + phrase.0.len())
    }

    /// The further the words are from the phrase's sound, the more the words around them must point to an apology.
    fn is_misheard(&self, phrase: &Phrase, start: usize) -> bool {
        let (tokens, end) = (&self.tokens[start..], start + phrase.0.len());
        if phrase.distance_in(tokens) > phrase.0.len() {
            return false;
        }
        let stressed = self.intensifier_ending_at(start).is_some();
        let fault = self.clause_holds(end, &self.phrases.faults);
        let sequel = self.phrases.sequels.iter().any(|sequel| sequel.distance_in(&self.tokens[end..]) == 0);
        let other_word = self
            .phrases
            .look_alikes
            .iter()
            .any(|word| word.is_written_in(tokens) || word.is_written_in(&self.tokens[start.saturating_sub(1)..]));
        if phrase.sounds_in(tokens) && !other_word {
            stressed || fault || sequel || (self.is_break(start) && self.is_break(end))
        } else if phrase.nearly_sounds_in(tokens) && !other_word {
            (stressed || self.is_break(start)) && (fault || sequel) || stressed && self.is_break(end)
        } else {
            stressed && fault
        }
    }

    /// It is denied, is somebody else's, or asks the caller to repeat.
    fn rules_out(&self, phrase: &Range<usize>) -> bool {
        let earliest = phrase.start.saturating_sub(LONGEST_CLAUSE);
        let clause = (earliest..=phrase.start).rfind(|&position| self.is_punctuated(position)).unwrap_or(earliest);
        let before = plain(&joined(&self.words[clause..phrase.start]));
        let onwards = plain(&joined(&self.words[phrase.end - 1..(phrase.end + LONGEST_CLAUSE).min(self.words.len())]));
        let after = onwards.split_once(&self.tokens[phrase.end - 1].written).map_or("", |(_, after)| after);
        self.phrases.not_after.is_match(&before) || self.phrases.not_before.is_match(after)
    }

    fn start_of(&self, phrase: &Range<usize>) -> usize {
        let start = self.start_of_lead_in(phrase.start);
        let mut ends = (start.saturating_sub(MOST_UNLISTED)..=start).rev().take_while(|&end| !self.is_parted(end));
        ends.find_map(|end| self.ending_at(end, &self.phrases.speakers, Phrase::is_written_in)).unwrap_or(start)
    }

    fn start_of_lead_in(&self, mut start: usize) -> usize {
        loop {
            let lead_in = || self.ending_at(start, &self.phrases.lead_ins, Phrase::sounds_in);
            let Some(earlier) = self.intensifier_ending_at(start).or_else(lead_in) else { return start };
            if let Some(parted) = (earlier + 1..=start).rfind(|&position| self.is_parted(position)) {
                return parted;
            }
            start = earlier;
        }
    }

    fn end_of(&self, phrase: &Range<usize>) -> usize {
        let linked = self.intensifier_ending_at(phrase.start).is_some()
            || self.phrases.links.iter().any(|link| link.sounds_in(&self.tokens[phrase.end..]));
        let end = if linked && !self.is_break(phrase.end) { self.end_of_clause(phrase.end) } else { phrase.end };
        let names_fault = self.clause_holds(end, &self.phrases.faults) || self.clause_holds(end, &self.phrases.sequels);
        if names_fault && !ends_sentence(&self.words[end - 1]) { self.end_of_clause(end) } else { end }
    }

    fn end_of_clause(&self, start: usize) -> usize {
        let latest = (start + LONGEST_CLAUSE).min(self.words.len());
        (start + 1..latest).find(|&position| self.is_break(position)).unwrap_or(latest)
    }

    fn clause_holds(&self, start: usize, phrases: &[Phrase]) -> bool {
        let clause = &self.tokens[start..self.end_of_clause(start)];
        (0..clause.len()).any(|start| phrases.iter().any(|phrase| phrase.distance_in(&clause[start..]) == 0))
    }

    fn intensifier_ending_at(&self, end: usize) -> Option<usize> {
        self.ending_at(end, &self.phrases.intensifiers, Phrase::nearly_sounds_in)
    }

    /// Where the longest of `phrases` that ends at `end` starts.
    fn ending_at(&self, end: usize, phrases: &[Phrase], matches: fn(&Phrase, &[Token]) -> bool) -> Option<usize> {
        let start_of =
            |phrase: &Phrase| end.checked_sub(phrase.0.len()).filter(|&start| matches(phrase, &self.tokens[start..]));
        phrases.iter().filter_map(start_of).min()
    }

    /// True at the reply's two ends too.
    fn is_punctuated(&self, position: usize) -> bool {
        position == 0 || position == self.words.len() || !self.words[position - 1].text.ends_with(char::is_alphanumeric)
    }

    fn is_parted(&self, position: usize) -> bool {
        self.is_punctuated(position)
            || self.words[position].span.start - self.words[position - 1].span.end >= SHORTEST_PAUSE
    }

    fn is_break(&self, position: usize) -> bool {
        self.is_parted(position) || self.phrases.turns.iter().any(|turn| turn.sounds_in(&self.tokens[position..]))
    }
}

/// By its punctuation.
pub fn ends_sentence(word: &Word) -> bool {
    const ABBREVIATIONS: [&str; 6] = ["mr.", "mrs.", "ms.", "dr.", "a.m.", "p.m."];
    let text = word.text.trim_end_matches(['"', '”', '’', ')', '）', '」']);
    text.ends_with(['.', '!', '?', '。', '！', '？']) && !ABBREVIATIONS.contains(&text.to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use audio::{Millis, Span};

    use super::*;

    /// `|` stands for a pause.
    fn found_in(text: &str) -> Vec<String> {
        let (mut words, mut time) = (Vec::<Word>::new(), Millis::ZERO);
        for piece in text.split_whitespace().flat_map(|word| word.split_inclusive(is_chinese_character)) {
            let (punctuation, word) = piece.split_at(piece.find(char::is_alphanumeric).unwrap_or(piece.len()));
            if let Some(last) = words.last_mut().filter(|_| punctuation != "|") {
                last.text.push_str(punctuation);
            }
            let span = Span::new(time, time + Millis(200.0));
            time = span.end;
            words.extend((!word.is_empty()).then(|| Word { text: word.into(), span, confidence: 1.0 }));
        }
        locate(&words, Language::ENGLISH.for_text(text)).into_iter().map(|range| joined(&words[range])).collect()
    }

    #[test]
    fn an_apology_is_its_own_words_and_no_more() {
        for (reply, apology) in [
            ("I'm so sorry about that. Your parcel ships today.", "I'm so sorry about that."),
            ("It ships today. I am really sorry we kept you waiting.", "I am really sorry we kept you waiting."),
            ("We sincerely apologise for the delay, and will refund you.", "We sincerely apologise for the delay,"),
            ("It left late, sorry, but it comes today.", "sorry,"),
            ("I’m sorry but that is all I have", "I’m sorry"),
            ("i'm sorry for the wait | your parcel ships today", "i'm sorry for the wait"),
            ("I'm sorry, that was our mistake. It ships today.", "I'm sorry, that was our mistake."),
            ("No, I'm sorry. It is not here.", "I'm sorry."),
            ("I can't apologize enough.", "I can't apologize enough."),
            ("很抱歉耽误了您的时间。", "很抱歉耽误了您的时间。"),
            ("抱歉，没能帮您解决问题。", "抱歉，没能帮您解决问题。"),
            ("我们向您诚恳道歉，明天就送到。", "我们向您诚恳道歉，"),
            ("Thank you sorry for the wait", "sorry for the wait"),
            ("Please accept our sincere apologies.", "Please accept our sincere apologies."),
            ("非常抱歉给您带来不便。我们会退款。", "非常抱歉给您带来不便。"),
            ("请告诉我订单号 | 真的很对不起,让您久等了", "真的很对不起,让您久等了"),
            ("对不起，我马上为您转接。", "对不起，"),
            ("您的订单晚了抱歉明天就到", "抱歉"),
            ("特别抱歉给您添麻烦了我们会退款", "特别抱歉给您添麻烦了"),
        ] {
            assert_eq!(found_in(reply), [apology], "in {reply}");
        }
    }

    #[test]
    fn mandarin_that_whisper_misspelt_is_found_by_its_sound() {
        for reply in [
            "非常报歉给您带来不变",
            "时在爆欠,这是我们的食物",
            "真的很对不齐,让你就等了",
            "非常包间给您带来不便",
            "报欠。",
            "我们向您成肯到钱。",
            "食材冒险这是我们的食物。",
        ] {
            assert_eq!(found_in(reply), [reply]);
        }
    }

    #[test]
    fn what_only_looks_like_an_apology_is_left_alone() {
        for reply in [
            "",
            "Sorry?",
            "I'm sorry? Which order?",
            "Sorry, could you repeat that?",
            "Sorry, I didn't catch that.",
            "I'm not sorry.",
            "We aren't really sorry about it.",
            "I won't apologize for our policy.",
            "There's no need to apologize.",
            "Don't be sorry.",
            "You'll be sorry.",
            "Better safe than sorry.",
            "我不会道歉。",
            "您不用说对不起。",
            "不好意思，请您再说一遍。",
            "抱歉？",
            "请确保签收。",
            "红包钱没能退回。",
            "这样做非常保险。",
            "保险给您带来保障。",
            "请到前台办理。",
            "非常高兴给您带来好消息。",
            "这很常见，让您放心。",
            "很保险，让您放心。",
            "这个包间给您留着。",
        ] {
            assert_eq!(found_in(reply), [""; 0], "in {reply}");
        }
    }

    #[test]
    fn any_words_give_ranges_within_them() {
        let mut random = fastrand::Rng::with_seed(10);
        let pieces =
            ["sorry", "so", "not", "for", "İ", "?", ",", ".", "|", "抱", "歉", "很", "对不", "起", "让您", "7"];
        for _ in 0..2000 {
            let text: Vec<&str> = (0..random.usize(..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(found_in(&text.join(" ")).iter().all(|apology| !apology.is_empty()), "{text:?}");
        }
    }
}
