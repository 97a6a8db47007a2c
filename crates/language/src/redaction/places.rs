//! Postal and email addresses.

use std::sync::LazyLock;

use regex::Regex;

use super::{Finding, Kind, matches, pattern};

static EMAILS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+",
        r"(?i)\b[a-z0-9.]+(?: (?:dot|underscore|dash) [a-z0-9]+)* at [a-z0-9-]+(?:(?: dot |\.)<domain>\b)+",
    ]
    .map(pattern)
});

static ADDRESSES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let house = r"(?:[0-9]+[a-z]?|<numeral>(?:[ -]<numeral>)*)";
    let unit = format!(r"<unit>\.? (?:number |#)?{house}\b");
    // A town's name is known only by its capitals.
    let town = r"(?-i:(?:(?:,| in) [A-Z][a-z]+(?: [A-Z][a-z]+)?){0,2}(?:,? [A-Z]{2} [0-9]{5})?)";
    let count = "[0-9A-Za-z零一二三四五六七八九十百幺两〇]+";
    // A place's name holds none of the words that lead up to it.
    let name = r"[\p{Han}&&[^我你他她的是在到了住给往寄送把和从就这那个们址么吗没不走半一]]";
    let part = format!(r"(?:{name}{{1,6}}?<region>|{count}<building>)");
    let patterns = [
        format!(r"(?i)\b(?:{unit},? )?{house},? (?<named>(?:[a-z0-9']+ ){{1,3}}?)<street>\b(?:,? {unit})?{town}"),
        format!(r"\b(?:[A-Z][a-z]+ ){{1,2}}(?:Street|Road|Avenue|Lane|Boulevard|Terrace|Crescent)\b{town}"),
        format!(r"(?i)\b{unit}"),
        r"\b[A-Z]{1,2}[0-9][A-Z0-9]? [0-9][A-Z]{2}\b".into(),
        r"(?i)\b(?:i live (?:at|on|in)|(?:my|the|home|new|delivery|shipping|billing) address is) (?<it>[a-z0-9'-]+(?: [a-z0-9'-]+){0,7})".into(),
        format!(r"{part}*{name}{{1,6}}?<road>(?:{count}(?:<building>|号)){part}*(?:[0-9]{{3,4}})?"),
        format!(r"{part}*{name}{{1,6}}?<estate>{part}+(?:[0-9]{{3,4}})?"),
        format!(r"(?:{name}{{2,5}}?<region>){{2,}}{part}*"),
        format!(r"(?:{count}<building>){{2,}}(?:[0-9]{{3,4}})?"),
        r"(?:地址(?:是|改成|改到|改为|[:：])|住在|家住)(?<it>[\p{Han}0-9A-Za-z-]{2,30})".into(),
    ];
    patterns.iter().map(|source| pattern(source)).collect()
});

/// "two days on the road" is no address.
static EVERYDAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b<no-street>\b"));
static NO_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^<no-place>"));

pub(crate) fn find(text: &str) -> Vec<Finding> {
    let mut findings = matches(&*EMAILS, text, Kind::Email);
    for found in ADDRESSES.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let is_everyday = found.name("named").is_some_and(|street| EVERYDAY.is_match(street.as_str()));
        if !is_everyday && !found.name("it").is_some_and(|it| NO_PLACE.is_match(it.as_str())) {
            findings
                .push(Finding { kind: Kind::Address, bytes: found.name("it").unwrap_or(found.get_match()).range() });
        }
    }
    findings
}
