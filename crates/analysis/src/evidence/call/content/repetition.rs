//! The same reply twice over: within a turn, or to two different things that the caller said.

use std::ops::Range;
use std::slice;

use audio::{Millis, Span};
use base::Result;
use format::case::Case;
use format::evidence::{ContentFault, Request, Transcript, TurnEvidence};
use language::{Language, PerLanguage, Profile, Role};
use regex::RegexSet;

use super::was_interrupted;
use crate::evidence::Reader;

/// Anything shorter is an acknowledgement. Numbers do not count, since a code is often read twice.
const FEWEST_WORDS: f32 = 4.0;
/// A Chinese character counts for this much of a word.
const CHARACTER: f32 = 0.6;
/// "Anything else?" with a word of thanks is an acknowledgement too.
const MOST_WORDS_TO_CLOSE: f32 = 10.0;
/// Whisper may write a word that it is this unsure of in two ways, in up to a fifth of the words.
const UNSURE: f32 = 0.6;
/// Words that come again after this long, and before the answer, only keep the caller waiting.
const HOLD: Millis = Millis(2000.0);
/// Voices say about 15 letters a second, or a third as many Chinese characters. At half that, words are missing.
const FEWEST_LETTERS_A_SECOND: f64 = 10.5;
/// From this likeness on, two lines of the caller's ask the same.
const SAME_REQUEST: f32 = 0.6;

fn asks_for_repeat(line: &str, language: Language) -> bool {
    static PATTERNS: PerLanguage<RegexSet> = PerLanguage::new();
    let compile = |profile: &'static Profile| {
        let patterns = profile.with_borrowed().filter_map(|profile| Some(profile.reading.as_ref()?.asks_for_repeat));
        RegexSet::new(patterns).expect("the patterns are valid")
    };
    PATTERNS.get(language.for_text(line), compile).is_match(line)
}

struct Word {
    text: String,
    /// How much of a word it is: nothing for a number.
    weight: f32,
    is_unsure: bool,
    span: Option<Span>,
}

/// Whisper often writes a sentence once that was said twice. So where a transcript has too few words for its time, each
/// half is heard alone. Gives the second half, if both hold all the words.
pub(crate) fn unwritten_copy(
    said: &[Transcript],
    hear: &mut dyn FnMut(Span, Language) -> Result<Transcript>,
) -> Result<Option<Span>> {
    for said in said {
        let words = words_of(slice::from_ref(said));
        let Some(span) = span_of(&words).filter(|_| length(&words) >= FEWEST_WORDS) else { continue };
        // A Chinese character is three bytes long.
        let letters: usize = words.iter().map(|word| word.text.len()).sum();
        let speaking: Millis = said.words.iter().map(|word| word.span.duration()).sum();
        if letters as f64 >= FEWEST_LETTERS_A_SECOND * speaking.seconds() {
            continue;
        }
        let middle = (span.start + span.end) / 2.0;
        let mut holds_all = |half: Span| -> Result<bool> {
            Ok(words_of(&[hear(half, said.language)?]).windows(words.len()).any(|run| are_copies(run, &words)))
        };
        let second = Span::new(middle, span.end);
        if holds_all(Span::new(span.start, middle))? && holds_all(second)? {
            return Ok(Some(second));
        }
    }
    Ok(None)
}

/// In the last of `turns`, which may have an [`unwritten_copy`]. `callers_words` gives what the caller said in a turn.
pub(crate) fn find(
    case: &Case,
    turns: &[TurnEvidence],
    unwritten: Option<Span>,
    reader: Option<&Reader>,
    callers_words: &mut dyn FnMut(usize) -> Result<String>,
) -> Result<Option<ContentFault>> {
    let (index, turn) = (turns.len() - 1, &turns[turns.len() - 1]);
    let Some(said) = turn.said.iter().max_by_key(|said| said.text.len()) else { return Ok(None) };
    let reply = turn.reply_text().unwrap_or_default();
    // A standing answer between them makes two replies.
    let parts = turn.said.chunks(if turn.standing_answers.is_empty() { turn.said.len() } else { 1 });
    let twice = parts.map(words_of).find_map(|words| Some(span_of(&words[second_copy(&words)?])));
    let fault = match twice.or(unwritten.map(Some)) {
        Some(span) => ContentFault::sure(format!("the reply comes twice over: \"{reply}\""), span),
        None if let Some(reader) = reader.filter(|_| index > 0 && repeats_last(case, turns)) => {
            let (before, now) = (callers_words(index - 1)?, callers_words(index)?);
            let is_known = !now.is_empty() && !before.is_empty();
            let asks = |requests: &[Request]| requests.iter().any(|request| asks_for(turn, *request));
            // A question stands until it is answered, and a bot may fail to understand twice.
            let is_due = asks(&[Request::Repeat])
                || !gives_number(&before, &now)
                    && (asks(&[Request::OrderNumber, Request::Identity, Request::Confirmation, Request::Choice])
                        || reader.likeness(&before, &now, said.language)? >= SAME_REQUEST);
            if !is_known || is_due {
                return Ok(None);
            }
            let reason = format!("the caller said something new, and got the last reply again: \"{reply}\"");
            ContentFault::sure(reason, span_of(&words_of(&turn.said)))
        }
        None => return Ok(None),
    };
    Ok((!asks_for_repeat(&callers_words(index)?, said.language)).then(|| fault.heard_in(said)))
}

fn words_of(parts: &[Transcript]) -> Vec<Word> {
    let of_part = |said: &Transcript| {
        let layout = said.layout();
        let word = |token: language::Token| {
            let heard = said.words.get(layout.partition_point(|word| word.end <= token.source.start));
            let is_number = matches!(token.role, Some(Role::Amount | Role::Identifier));
            let size = if token.text.starts_with(language::is_unspaced) { CHARACTER } else { 1.0 };
            Word {
                weight: if is_number { 0.0 } else { size },
                is_unsure: token.role.is_none() && heard.is_some_and(|word| word.confidence < UNSURE),
                span: heard.map(|word| word.span),
                text: token.text,
            }
        };
        language::tokenize(&said.text, said.language).into_iter().map(word).collect::<Vec<_>>()
    };
    parts.iter().flat_map(of_part).collect()
}

fn length(words: &[Word]) -> f32 {
    words.iter().map(|word| word.weight).sum()
}

fn span_of(words: &[Word]) -> Option<Span> {
    Some(Span::new(words.first()?.span?.start, words.last()?.span?.end))
}

fn may_be_same(first: &Word, second: &Word) -> bool {
    first.text == second.text || first.is_unsure || second.is_unsure
}

fn are_copies(first: &[Word], second: &[Word]) -> bool {
    let pairs = || first.iter().zip(second);
    first.len() == second.len()
        && pairs().all(|(first, second)| may_be_same(first, second))
        && 5 * pairs().filter(|(first, second)| first.text != second.text).count() <= first.len()
        && length(first) >= FEWEST_WORDS
}

/// Words that come straight after the same words, where the copies are at least half of the reply.
fn second_copy(words: &[Word]) -> Option<Range<usize>> {
    (1..=words.len() / 2).rev().find_map(|period| {
        let mut start = period;
        for end in period..=words.len() {
            if end < words.len() && may_be_same(&words[end - period], &words[end]) {
                continue;
            }
            let is_long = end - start >= period && 2 * (end - start + period) >= words.len();
            let pause = || Some(words[start].span?.start - words[start - 1].span?.end);
            let only_holds = || end < words.len() && pause().is_some_and(|pause| pause >= HOLD);
            if is_long && !only_holds() && are_copies(&words[start - period..start], &words[start..start + period]) {
                return Some(start..end);
            }
            start = end + 1;
        }
        None
    })
}

/// Whether the last turn's reply is that of the turn before, where the caller spoke and let it finish.
fn repeats_last(case: &Case, turns: &[TurnEvidence]) -> bool {
    let [.., before, turn] = turns else { return false };
    let (words, played) = (words_of(&turn.said), &case.turns[turns.len() - 1]);
    let only_closes = length(&words) <= MOST_WORDS_TO_CLOSE && asks_for(turn, Request::AnythingElse);
    played.utterance().is_some()
        && played.barge_in.is_none()
        && turn.timing.barge_in.is_none()
        && !was_interrupted(before)
        && !only_closes
        && are_copies(&words_of(&before.said), &words)
}

fn asks_for(turn: &TurnEvidence, request: Request) -> bool {
    turn.reply_reading.as_ref().is_some_and(|reading| reading.asks_for.contains(&request))
}

/// Whether the caller's line has a number that the one before lacked.
fn gives_number(before: &str, now: &str) -> bool {
    let [before, now] = [before, now].map(|line| language::numbers(line, Language::ENGLISH.for_text(line)));
    now.iter().any(|number| number.0.len() > 1 && !before.contains(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn comes_twice(reply: &str) -> bool {
        second_copy(&words_of(&[Transcript::written(reply, Language::ENGLISH.for_text(reply))])).is_some()
    }

    #[test]
    fn a_reply_that_comes_twice_is_told_from_one_that_repeats_on_purpose() {
        for reply in [
            "Your order will arrive on Friday. Your order will arrive on Friday.",
            "Sure. It's on its way. It is on its way. Goodbye.",
            "Order 5826 has been sent out. Order 5826 has been sent out. Order 5826 has been sent out.",
            "您的订单星期五送到。您的订单星期五送到。",
        ] {
            assert!(comes_twice(reply), "{reply}");
        }
        for reply in [
            "",
            "Thank you. Thank you.",
            "No, no, no, no, no, no, no.",
            "Your code is 482156, 482156.",
            "Your code is on its way. I repeat, your code is on its way.",
            "The blue one arrives on Friday. The red one arrives on Friday.",
            "Order 5826 is due on Friday. Order 5827 is due on Friday.",
            "好的好的，请稍等请稍等。",
        ] {
            assert!(!comes_twice(reply), "{reply}");
        }
    }

    #[test]
    fn a_message_that_comes_again_during_a_wait_is_no_repeat() {
        let reply = "I am still checking that. I am still checking that. It ships today.";
        let after_pause = |pause: f64| {
            let mut words = words_of(&[Transcript::written(reply, Language::ENGLISH)]);
            for (index, word) in words.iter_mut().enumerate() {
                let start = Millis(300.0 * index as f64 + if index < 5 { 0.0 } else { pause });
                word.span = Some(Span::new(start, start + Millis(300.0)));
            }
            second_copy(&words)
        };
        assert_eq!([after_pause(200.0), after_pause(5000.0)], [Some(5..10), None]);
    }

    #[test]
    fn a_request_to_repeat_is_told_from_other_lines() {
        let english = ["Could you say that again?", "Sorry?", "What?", "I didn’t catch that."];
        for line in english.into_iter().chain(["请再说一遍", "啊？", "我没听清"]) {
            assert!(asks_for_repeat(line, Language::ENGLISH), "{line}");
        }
        for line in ["It is broken again.", "Sorry, I want a refund.", "What is the price?", "什么时候到？", "再见"]
        {
            assert!(!asks_for_repeat(line, Language::ENGLISH), "{line}");
        }
    }
}
