//! Which columns of a log hold the words, by their names and by what is in them. A table whose words would go unread
//! is refused.

use base::Result;
use format::sheet::{Column, Sheet, Worksheet};
use language::is_chinese_character;

use super::names::{self, Holds, Speaker};

/// In bytes, of a speaker's name.
const LONGEST_NAME: usize = 15;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    Exchange {
        caller: Option<Column>,
        bot: Option<Column>,
    },
    Utterance {
        speaker: Column,
        text: Column,
    },
    /// A log of requests to a model has the last reply beside the list.
    Call {
        turns: Column,
        bot: Option<Column>,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wording {
    /// Numbers, codes and single words.
    #[default]
    None,
    /// As short as a person's name, and written like one.
    Name,
    Sentence,
}

impl Wording {
    pub(crate) fn of(cell: &str) -> Self {
        let words: Vec<&str> =
            cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).take(4).collect();
        let is_capitalised = |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
        match (words.len(), cell.chars().filter(|&it| is_chinese_character(it)).take(4).count()) {
            (0, _) => Self::None,
            _ if cell.ends_with(['.', '!', '?', '。', '！', '？']) => Self::Sentence,
            (4, _) | (_, 4) => Self::Sentence,
            (2.., _) if !words.iter().all(is_capitalised) => Self::Sentence,
            (2.., _) | (_, 2..) => Self::Name,
            _ => Self::None,
        }
    }
}

/// A column, and what its cells are like.
struct Seen {
    column: Column,
    name: String,
    holds: Option<Holds>,
    wording: Wording,
    names_caller: bool,
    names_bot: bool,
    has_lists: bool,
}

pub(crate) struct Survey {
    sheet: Sheet,
    /// All but those of details.
    columns: Vec<Seen>,
}

impl Survey {
    /// A bad row is left for the reading to name.
    pub(crate) fn of(worksheet: &Worksheet) -> Result<Self> {
        let mut sheet = worksheet.open()?;
        let seen = |(column, name): (Column, &str)| Seen {
            column,
            name: name.into(),
            holds: names::holds(name),
            wording: Wording::None,
            names_caller: false,
            names_bot: false,
            has_lists: false,
        };
        let mut columns: Vec<Seen> = sheet.columns().map(seen).collect();
        for row in sheet.by_ref().flatten() {
            for seen in columns.iter_mut().filter(|seen| seen.wording < Wording::Sentence || !seen.has_lists) {
                let Some(cell) = row.text(seen.column) else { continue };
                let list = cell.strip_prefix('[').map(str::trim_start);
                seen.has_lists |= list.is_some_and(|items| items.starts_with('{'));
                if seen.wording < Wording::Sentence {
                    let speaker = Some(cell).filter(|cell| cell.len() <= LONGEST_NAME).and_then(Speaker::named);
                    seen.names_caller |= speaker == Some(Speaker::Caller);
                    seen.names_bot |= speaker == Some(Speaker::Bot);
                    seen.wording = seen.wording.max(if speaker.is_some() { Wording::None } else { Wording::of(cell) });
                }
            }
        }
        columns.retain(|seen| seen.has_lists || !names::is_detail(&seen.name));
        Ok(Self { sheet, columns })
    }

    pub(crate) fn has_words(&self) -> bool {
        self.columns.iter().any(|seen| seen.has_lists || seen.wording > Wording::None && !names::is_notes(&seen.name))
    }

    pub(crate) fn shape(&self) -> Result<Shape> {
        let is_spoken = |seen: Option<&Seen>| seen.is_some_and(|seen| seen.wording == Wording::Sentence);
        let column = |seen: Option<&Seen>| seen.map(|seen| seen.column);
        let (caller, bot) = (self.holding(Holds::Caller)?, self.holding(Holds::Bot)?);
        if is_spoken(caller) && is_spoken(bot) {
            return Ok(Shape::Exchange { caller: column(caller), bot: column(bot) });
        }
        let lists = || self.columns.iter().filter(|seen| seen.has_lists);
        let turns = lists().find(|seen| names::is_among(&seen.name, names::TURNS));
        if let Some(turns) = turns.or_else(|| lists().find(|seen| names::is_among(&seen.name, names::CALL))) {
            return Ok(Shape::Call { turns: turns.column, bot: column(bot).filter(|_| is_spoken(bot)) });
        }
        let text = self.holding(Holds::Text)?;
        if let Some(speaker) = self.speaker().filter(|speaker| speaker.names_bot || !is_spoken(bot)) {
            let mut sentences = self.unread(&[Some(speaker)]).filter(|seen| seen.wording == Wording::Sentence);
            // Under a speaker's own name, the header may be the first utterance.
            let is_plain = speaker.names_bot && Speaker::named(&speaker.name).is_none();
            let only = sentences.next().filter(|_| is_plain && sentences.next().is_none());
            if let Some(text) = if is_spoken(text) { text } else { only.or(text) } {
                self.refuse_unread(text.wording == Wording::Sentence, &[Some(speaker), Some(text)])?;
                return Ok(Shape::Utterance { speaker: speaker.column, text: text.column });
            }
        }
        let caller = if is_spoken(text) && !is_spoken(caller) { text } else { caller.or(text) };
        let has_audio = self.sheet.column(names::BOT_AUDIO)?.is_some();
        if caller.or(bot).is_none() && !has_audio {
            return Err(self.sheet.lacking("caller"));
        }
        self.refuse_unread(is_spoken(caller) && (is_spoken(bot) || has_audio), &[caller, bot])?;
        Ok(Shape::Exchange { caller: column(caller), bot: column(bot) })
    }

    /// Of those so named, the one with sentences: `agent` may be a name, beside `answer`.
    fn holding(&self, holds: Holds) -> Result<Option<&Seen>> {
        let mut named: Vec<&Seen> = self.columns.iter().filter(|seen| seen.holds == Some(holds)).collect();
        named.sort_by_key(|seen| std::cmp::Reverse(seen.wording));
        match named[..] {
            [first, second, ..] if second.wording == Wording::Sentence => {
                let what = if holds == Holds::Bot { "the bot's replies" } else { "the caller's words" };
                let (first, second) = (&first.name, &second.name);
                Err(self.sheet.error(format!("both `{first}` and `{second}` could hold {what}; rename one `notes`")))
            }
            _ => Ok(named.first().copied()),
        }
    }

    /// One that names both sides is the speaker's under any name.
    fn speaker(&self) -> Option<&Seen> {
        let is_named = |seen: &Seen| names::is_among(&seen.name, names::SPEAKER);
        let has_both = |seen: &Seen| seen.names_bot && seen.names_caller && seen.wording < Wording::Sentence;
        let possible = self.columns.iter().rev().filter(|seen| is_named(seen) || has_both(seen));
        possible.max_by_key(|seen| (seen.names_bot, seen.names_caller, is_named(seen)))
    }

    fn unread(&self, read: &[Option<&Seen>]) -> impl Iterator<Item = &Seen> + use<'_> {
        let read: Vec<Column> = read.iter().flatten().map(|seen| seen.column).collect();
        self.columns.iter().filter(move |seen| !read.contains(&seen.column) && !names::is_notes(&seen.name))
    }

    /// Where a side's words were not found, they may be in any column that has some.
    fn refuse_unread(&self, is_complete: bool, read: &[Option<&Seen>]) -> Result<()> {
        let is_suspect = |seen: &&Seen| match seen.wording {
            Wording::Sentence => true,
            Wording::Name => seen.holds.is_none() && !names::is_among(&seen.name, names::SPEAKER),
            Wording::None => seen.names_bot,
        };
        let Some(seen) = self.unread(read).find(is_suspect).filter(|_| !is_complete) else { return Ok(()) };
        let name = match seen.name.as_str() {
            "" => format!("{}, which has no name,", seen.column),
            name => format!("`{name}`"),
        };
        let advice = "name it `caller`, `bot` or `speaker`, or else `notes`";
        Err(self.sheet.error(format!("the column {name} would go unread, and may hold a part of the calls; {advice}")))
    }
}
