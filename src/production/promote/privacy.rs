//! Takes private details out of a case and its audio. A case must still be playable, so each detail gets a stand-in,
//! the same one wherever it occurs: in the caller's words, in the bot's, and in what is expected.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use analysis::evidence::{Transcriber, private};
use audio::{Clip, Track};
use base::{Error, Result};
use format::case::{Case, Promoted};
use itertools::Itertools;
use language::Language;
use language::redaction::{self, Kind};
use serde_json::Value;

use super::Exchange;
use super::sounds::{Place, Sounds};

/// Bots read back this many of a number's last digits.
const ENDING: usize = 4;
/// The fields of a case that hold no speech, whose numbers and names are the team's own.
const NOT_SPEECH: [&str; 7] = ["id", "audio", "apology_like", "reviewer", "date", "from", "policy_version"];

pub(crate) struct Privacy<'a> {
    pub(crate) terms: &'a [String],
    pub(crate) transcriber: &'a mut Transcriber,
    /// The words are a log's, which may mask details that its audio still has.
    pub(crate) is_logged: bool,
}

struct Detail {
    kind: Kind,
    words: String,
    stand_in: String,
}

struct Details(Vec<Detail>);

impl Privacy<'_> {
    /// For a case that is to be played, and the bot's `replies` in the call that it was made of. `clips` are for the
    /// turns that name no file. Blanked audio is saved in `folder`, under the case's id.
    pub(crate) fn redact_call(
        self,
        mut case: Case,
        clips: Vec<Option<Clip>>,
        replies: &mut Vec<String>,
        folder: &Path,
    ) -> Result<(Case, Vec<String>)> {
        let mut exchanges: Vec<Exchange> =
            clips.into_iter().map(|clip| Exchange { clip, ..Exchange::default() }).collect();
        let mut sounds = Sounds::of(&mut case, &mut exchanges)?;
        case.promoted = Some(Promoted { earlier_replies: std::mem::take(replies), ..Promoted::default() });
        let (mut case, notes) = self.redact(case, &mut sounds)?;
        *replies = case.promoted.take().unwrap_or_default().earlier_replies;
        let name = case.id.clone();
        sounds.save(&mut case, folder, &name)?;
        Ok((case, notes))
    }

    /// Gives the case, and notes on what became of its audio.
    pub(super) fn redact(self, mut case: Case, sounds: &mut Sounds) -> Result<(Case, Vec<String>)> {
        let language = case.language().unwrap_or_default();
        let promoted = case.promoted.clone().unwrap_or_default();
        let turns = case.turns.iter().filter_map(|turn| turn.text().or(turn.keys.clone()));
        let answers = case.standing_answers.iter().map(|answer| answer.user.clone());
        let said: Vec<String> =
            turns.chain(answers).chain(promoted.earlier_replies).chain([promoted.bad_reply.clone()]).collect();
        let details = Details::in_texts(&said, self.terms, language);
        let known: Vec<String> =
            details.0.iter().map(|detail| detail.words.clone()).chain(self.terms.to_vec()).collect();
        let mut kinds: BTreeSet<Kind> = details.0.iter().map(|detail| detail.kind).collect();

        let (mut notes, mut kept) = (Vec::new(), Vec::new());
        for mut sound in sounds.0.drain(..) {
            let words = sound.place.in_case(&mut case).and_then(|(words, _)| words);
            let is_reply = sound.place == Place::BadReply;
            let text = if is_reply { Some(promoted.bad_reply.clone()) } else { words.as_deref().cloned() };
            let written = text.as_deref().map(|text| details.places(text));
            if !self.is_logged && written.as_ref().is_some_and(Vec::is_empty) {
                kept.push(sound);
                continue;
            }
            let transcript = self.transcriber.transcribe_all(&Track::from_clip(&sound.clip)?, Some(language))?;
            let (heard, written) = (private::details(&transcript, &known), written.unwrap_or_default());
            kinds.extend(heard.iter().map(|detail| detail.kind));
            redaction::blank(&mut sound.clip, &heard.iter().map(|detail| detail.span).collect::<Vec<_>>());
            let name = sound.place.name();
            if heard.len() < written.len() {
                notes
                    .push(format!("{name}: its audio is left out, since whisper could not place every private detail"));
                continue;
            }
            let is_needed = written.iter().any(|(_, detail)| detail.kind != Kind::Name);
            let rest = text.map(|text| replaced(&text, &written, |_| ""));
            match words {
                Some(words) if !is_needed && rest.as_ref().is_some_and(|rest| rest.contains(char::is_alphanumeric)) => {
                    *words = rest.unwrap_or_default().split_whitespace().join(" ");
                }
                Some(_) => {
                    sound.is_played = false;
                    notes.push(format!(
                        "{name} will be synthesised with stand-ins; its blanked audio is kept beside it"
                    ));
                }
                None => {}
            }
            kept.push(sound);
        }
        sounds.0 = kept;

        case.private = Default::default();
        if let Some(promoted) = &mut case.promoted {
            promoted.from = redaction::redact(&promoted.from, &known);
            // A fault may quote what the bot misheard, which is a form of the detail that nobody said.
            for fault in promoted.faults.iter_mut().filter(|fault| fault.starts_with("heard")) {
                *fault = redaction::redact(fault, &known);
            }
            promoted.redacted = kinds.iter().map(ToString::to_string).collect();
        }
        let mut fields = serde_json::to_value(&case).map_err(Error::rig)?;
        details.replace_within(&mut fields);
        let case = serde_json::from_value(fields)
            .map_err(|cause| Error::input(format!("once redacted, {cause}; try --no-redact")))?;
        Ok((case, notes))
    }
}

impl Details {
    fn in_texts(texts: &[String], terms: &[String], language: Language) -> Self {
        let found = texts.iter().flat_map(|text| {
            redaction::find(text, terms).into_iter().map(|finding| (finding.kind, text[finding.bytes].to_owned()))
        });
        let digits = |words: &str| -> String {
            language::numbers(words, language.for_text(words)).into_iter().map(|(digits, _)| digits).collect()
        };
        // Longest first, so that "ending 5826" follows the number that it is the end of.
        let found = found.sorted_by_cached_key(|(_, words)| Reverse(digits(words).len()));
        let (mut details, mut numbers) = (Vec::new(), Vec::<(String, String)>::new());
        for (kind, words) in found {
            let own = digits(&words);
            if !matches!(kind, Kind::Phone | Kind::Number) || own.is_empty() {
                details.push(Detail { kind, words, stand_in: stand_in(kind, language).into() });
                continue;
            }
            if !numbers.iter().any(|(whole, _)| whole.ends_with(&own)) {
                let mut made_up = (numbers.len()..).map(|number| made_up(kind, own.len(), number));
                numbers.push((own.clone(), made_up.find(|made_up| *made_up != own).unwrap_or_default()));
            }
            let whole = numbers.iter().find(|(whole, _)| whole.ends_with(&own)).map_or("", |(_, stand_in)| stand_in);
            let end = |digits: &str, count: usize| digits[digits.len().saturating_sub(count)..].to_owned();
            details.push(Detail { kind, words, stand_in: end(whole, own.len()) });
            for count in [own.len(), ENDING.min(own.len())] {
                details.push(Detail { kind, words: end(&own, count), stand_in: end(whole, count) });
            }
        }
        Self(details)
    }

    /// In order, and with no overlap.
    fn places(&self, text: &str) -> Vec<(Range<usize>, &Detail)> {
        let mut places = Vec::new();
        for detail in &self.0 {
            places.extend(redaction::occurrences(text, &detail.words).into_iter().map(|bytes| (bytes, detail)));
        }
        places.sort_by_key(|(bytes, detail)| (bytes.start, Reverse(bytes.end), Reverse(detail.stand_in.len())));
        places.dedup_by(|(next, _), (last, _)| {
            let overlaps = next.start < last.end;
            last.end = if overlaps { last.end.max(next.end) } else { last.end };
            overlaps
        });
        places
    }

    fn replace_within(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = replaced(text, &self.places(text), |detail| &detail.stand_in),
            Value::Number(number) if number.is_u64() => {
                let detail = self.0.iter().find(|detail| detail.words == number.to_string());
                detail.into_iter().for_each(|detail| *value = detail.stand_in.clone().into());
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.replace_within(item)),
            Value::Object(fields) => {
                let speech = fields.iter_mut().filter(|(name, _)| !NOT_SPEECH.contains(&name.as_str()));
                speech.for_each(|(_, value)| self.replace_within(value));
            }
            _ => {}
        }
    }
}

fn replaced<'a>(text: &str, places: &[(Range<usize>, &'a Detail)], with: impl Fn(&'a Detail) -> &'a str) -> String {
    let mut text = text.to_owned();
    places.iter().rev().for_each(|(bytes, detail)| text.replace_range(bytes.clone(), with(detail)));
    text
}

/// The `number`th stand-in of this length. It owes nothing to the digits that it replaces.
fn made_up(kind: Kind, length: usize, number: usize) -> String {
    // The numbers that are set aside for fiction in North America, and a Chinese operator's own.
    let start = match (kind, length) {
        (Kind::Phone, 10) => "20255501",
        (Kind::Phone, 11) => "138001380",
        _ => "",
    };
    let digits = (0..).map(|place| char::from(b'1' + ((3 + number + place * (4 + number / 9)) % 9) as u8));
    start.chars().chain(digits).take(length).collect()
}

fn stand_in(kind: Kind, language: Language) -> &'static str {
    let (english, mandarin) = match kind {
        Kind::Email => ("caller@example.com", "caller@example.com"),
        Kind::Address => ("1 Example Street", "示例路一号"),
        Kind::Name => ("Doe", "某某"),
        Kind::Phone | Kind::Number | Kind::Term => ("something", "某个"),
    };
    if language == Language::MANDARIN { mandarin } else { english }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_number_has_one_stand_in_however_it_is_written_and_wherever_it_stands() {
        let said = ["My order number is seven seven three zero five eight two six.", "The order ending 5826 is late."];
        let details = Details::in_texts(&said.map(String::from), &[], Language::ENGLISH);
        let mut case = json!({ "said": said, "says": ["5826"], "slots": { "order": 77305826 }, "latency_ms": 5826.0 });
        details.replace_within(&mut case);
        let expected = json!({
            "said": ["My order number is 48372615.", "The order ending 2615 is late."],
            "says": ["2615"], "slots": { "order": "48372615" }, "latency_ms": 5826.0,
        });
        assert_eq!(case, expected);
    }
}
