//! People's names: those that something announces, and common given names.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::{Finding, Kind, matches, pattern, words};

const MOST_WORDS: usize = 3;

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Latin}+(?:['’-]\p{Latin}+)*"));
/// After these comes a name, even in a transcript with no capitals.
static SURE_CUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b<name-cue>[.,:]? $"));
/// After these, a word with a capital is one.
static CUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b<capital-cue>,? $"));
static GIVEN: LazyLock<HashSet<&str>> = LazyLock::new(|| words("given").collect());
static FAMILY: LazyLock<HashSet<&str>> = LazyLock::new(|| words("family").collect());
static EVERYDAY: LazyLock<HashSet<&str>> = LazyLock::new(|| words("everyday").collect());

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let given = r"[\p{Han}&&[^的了是我你他她啊呀吧呢吗在不没就也都还请电订手帮给说想要们这那]]";
    let patterns = [
        r"\b[A-Za-z](?:-[A-Za-z]){2,}\b".into(),
        format!(
            r"(?:我叫|名字叫|名字是|姓名是|姓名|[收寄]件人是?|收货人是?|联系人是?|户名是?)[:： ]?(?<it>(?:<xing>|{given}){given}{{1,2}})"
        ),
        format!(r"(?:我是|名叫|那个叫|叫做?|找)(?<it><xing>{given}{{1,2}})(?:$|[^\p{{Han}}]|[的我啊])"),
        r"(?:我|他|她|免贵)姓(?<it><xing>|\p{Han})".into(),
        format!(r"(?<it><xing>{given}{{0,2}}?)<title>"),
    ];
    patterns.iter().map(|source: &String| pattern(source)).collect()
});
static NO_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("^<no-name>"));

pub(crate) fn find(text: &str) -> Vec<Finding> {
    let mut findings = matches(&PATTERNS, text, Kind::Name);
    findings.retain(|finding| !NO_NAME.is_match(&text[finding.bytes.start..]));
    let all: Vec<regex::Match> = WORD.find_iter(text).collect();
    let stem = |index: usize| all[index].as_str().trim_end_matches("'s").trim_end_matches("’s").to_lowercase();
    let is_everyday = |index: usize| EVERYDAY.contains(stem(index).split(['\'', '’']).next().unwrap_or_default());
    let has_capital = |index: usize| all[index].as_str().starts_with(char::is_uppercase);
    for (first, word) in all.iter().enumerate().filter(|(first, _)| !is_everyday(*first)) {
        let lead = &text[text.floor_char_boundary(word.start().saturating_sub(30))..word.start()];
        let is_sure = SURE_CUE.is_match(lead);
        let is_shouted = !word.as_str().contains(char::is_lowercase);
        if !(is_sure || GIVEN.contains(&*stem(first)) || has_capital(first) && !is_shouted && CUE.is_match(lead)) {
            continue;
        }
        let goes_on = |next: &usize| {
            let fits = if has_capital(first) { has_capital(*next) } else { is_sure && *next == first + 1 };
            &text[all[next - 1].end()..all[*next].start()] == " "
                && !is_everyday(*next)
                && (fits || FAMILY.contains(&*stem(*next)))
        };
        let last = (first + 1..all.len().min(first + MOST_WORDS)).take_while(goes_on).last().unwrap_or(first);
        findings.push(Finding { kind: Kind::Name, bytes: word.start()..all[last].end() });
    }
    // A name that was announced once is a name wherever it comes.
    let known: HashSet<&str> = findings.iter().flat_map(|name| text[name.bytes.clone()].split(' ')).collect();
    let again = all.iter().filter(|word| known.contains(word.as_str())).map(regex::Match::range);
    let long_chinese = known.iter().filter(|name| !name.is_ascii() && name.chars().count() > 1);
    let again = again.chain(long_chinese.flat_map(|name| text.match_indices(name)).map(|(at, it)| at..at + it.len()));
    let again: Vec<Finding> = again.map(|bytes| Finding { kind: Kind::Name, bytes }).collect();
    [findings, again].concat()
}
