//! The entries of `zh.txt`, whose head describes them.

use std::cmp::Reverse;
use std::sync::LazyLock;

use itertools::Itertools;

/// The one with the most wording first.
pub(super) static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let lines = include_str!("zh.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let entry = |line| Entry::parse(line).unwrap_or_else(|| panic!("a test reads the bundled reasons: {line}"));
    lines.map(entry).sorted_by_key(|entry| Reverse(entry.wording.concat().len())).collect()
});

pub(super) struct Entry {
    /// The English before, between and after the slots.
    pub wording: Vec<&'static str>,
    pub slots: Vec<Slot>,
    chinese: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Translated,
    /// Between two of this mark.
    Within(char),
    /// One word, kept.
    Name,
    Kept,
    Either,
    Names,
}

impl Entry {
    /// `None` unless the Chinese names each slot once.
    fn parse(line: &'static str) -> Option<Self> {
        let (english, chinese) = line.split_once("=>")?;
        let (wording, chinese) = (wording_of(english), chinese.trim());
        let named = chinese.split(['{', '}']).skip(1).step_by(2).collect_vec();
        let slot = |(index, (before, after)): (usize, (&&str, &&str))| {
            let name = named.iter().find(|name| place_of(name) == Some(index))?;
            Some(match (['"', '`'].into_iter().find(|&mark| before.ends_with(mark) && after.starts_with(mark)), name) {
                (Some(mark), _) => Slot::Within(mark),
                (_, name) if name.ends_with('=') && index == 0 && before.is_empty() => Slot::Name,
                (_, name) if name.ends_with('=') => Slot::Kept,
                (_, name) if name.ends_with('?') => Slot::Either,
                (_, name) if name.ends_with('*') => Slot::Names,
                _ => Slot::Translated,
            })
        };
        let slots: Vec<Slot> = wording.iter().tuple_windows().enumerate().map(slot).collect::<Option<_>>()?;
        (slots.len() == named.len()).then_some(Self { wording, slots, chinese })
    }

    pub(super) fn may_fit(&self, text: &str) -> bool {
        text.starts_with(self.wording[0]) && self.wording[1..].iter().all(|part| text.contains(part))
    }

    /// Where a slot must end, since Chinese that wraps or moves it would take a neighbouring clause along.
    pub(super) fn joints_ending(&self, index: usize) -> &'static [&'static str] {
        let named = self.chinese.split(['{', '}']).collect_vec();
        let is_first = index == 0 && self.wording[0].is_empty();
        let is_last = index + 1 == self.slots.len() && self.wording[index + 1].is_empty();
        match named[..] {
            _ if self.slots[index] == Slot::Names => &["; ", ": "],
            ["", name, ..] if is_first && place_of(name) == Some(index) => &[],
            [.., name, ""] if is_last && place_of(name) == Some(index) => &[],
            _ if is_first || is_last => &["; ", ": ", ", "],
            _ => &["; "],
        }
    }

    pub(super) fn filled(&self, slots: &[String]) -> String {
        // Slots stand at the odd places.
        let parts = self.chinese.split(['{', '}']).enumerate();
        parts.map(|(at, part)| place_of(part).filter(|_| at % 2 == 1).map_or(part, |place| &slots[place])).collect()
    }
}

/// What a format string has around its slots.
pub(super) fn wording_of(format: &str) -> Vec<&str> {
    format.trim().split(['{', '}']).step_by(2).collect()
}

fn place_of(name: &str) -> Option<usize> {
    name.trim_end_matches(['=', '?', '*']).parse::<usize>().ok()?.checked_sub(1)
}

/// A number, a date or a run of levels, with any unit. It is the same in Chinese.
pub(super) fn is_figure(text: &str) -> bool {
    let units = ["%", " ms", " s", " st", " dB", " Hz", " kHz", " LUFS"];
    let number = units.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    let mut parts = number.strip_prefix(['-', '+']).unwrap_or(number).split(['.', '-', '→']);
    parts.all(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
