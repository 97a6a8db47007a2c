//! What the bot said in each turn, and where its answer begins after a filler such as "one moment".

use audio::{Millis, Span, Track};
use base::Result;
use format::evidence::{Finding, Transcript, TurnTiming};
use language::turn_words::{Promise, is_courtesy, promise, punctuated};
use language::{Language, Word};

use crate::evidence::{Transcriber, phrase};
use measure::timing::DEAD_AIR;

/// Transcribed on both sides of speech, for its softest sounds.
const MARGIN: Millis = Millis(200.0);
/// A word's time is rough, so it may land on the wrong side of a pause by this many words.
const STRAY_WORDS: usize = 2;
/// A transcript with this confidence is not scored again.
const SURE: f32 = 0.7;
/// How many words, or Chinese characters, a lone holding phrase has.
const PHRASE_WORDS: std::ops::RangeInclusive<usize> = 3..=10;
/// What comes before so long a pause may be a holding phrase, whatever whisper wrote.
const HOLD: Millis = Millis(2000.0);

#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub transcript: Transcript,
    /// What the bot said before its answer, up to the end of a holding phrase.
    pub filler: Option<String>,
    /// The reply's start, or after a filler the start of the speech that follows; `None` if nothing follows.
    pub answer_start: Option<Millis>,
    /// If the reply ends on a holding phrase.
    pub promise: Option<Promise>,
}

/// The reply in a turn, or `None` if there was none. `bot` is the timeline's `bot_alone`.
pub fn reply(
    transcriber: &mut Transcriber,
    bot: &Track,
    turn: &TurnTiming,
    language: Option<Language>,
) -> Result<Option<Reply>> {
    let Some(span) = turn.reply() else { return Ok(None) };
    let transcript = said_in(transcriber, bot, span, language)?;
    let language = Some(transcript.language);
    let promise = promise_in(&transcript, bot, transcriber)?;
    let opening = |part| {
        let said = said_in(transcriber, bot, part, language)?;
        // "Got it" promises nothing, but before a long pause it fills the wait all the same.
        let courtesy = is_courtesy(&said.text, said.language).then_some(Promise::Loose);
        Ok(promise_in(&said, bot, transcriber)?.or(courtesy).map(|promise| (promise, said.text)))
    };
    let (filler, answer_start) = match promise {
        Some(Promise::Firm) => (Some(transcript.text.clone()), None),
        _ => split_off_filler(&transcript.words, &turn.reply_spans, transcript.language, opening)?,
    };
    Ok(Some(Reply { transcript, filler, answer_start, promise }))
}

/// Whether the speech ends on a holding phrase. On a telephone line whisper mishears so short a phrase readily
/// ("let's meet you on that"), so a short, low-confidence transcript is weighed against the commonest ones.
pub fn promise_in(said: &Transcript, track: &Track, transcriber: &mut Transcriber) -> Result<Option<Promise>> {
    let text = punctuated(&said.words);
    let mut found = promise(&text, said.language);
    if found.is_some() || said.confidence >= SURE || !PHRASE_WORDS.contains(&said.words.len()) {
        return Ok(found);
    }
    for wanted in said.language.profile().asr.holding {
        let evidence = phrase::listen_for(wanted, said, track, transcriber)?;
        let corrected = || promise(&text.replacen(evidence.heard.as_ref()?, wanted, 1), said.language);
        found = found.max(match evidence.finding {
            Finding::Said => corrected(),
            Finding::Unsure if said.caveat().is_some() => Some(Promise::Loose),
            Finding::Unsure => corrected().and(Some(Promise::Loose)),
            Finding::NotSaid => None,
        });
    }
    Ok(found)
}

/// The pause in a reply through which the caller, speaking in `said`, agreed to wait. That shows a holding phrase which
/// whisper misheard.
pub(crate) fn pause_waited_through(turn: &TurnTiming, said: Span) -> Option<Span> {
    let is_within = turn.reply()?.contains(said.start);
    turn.dead_air.iter().copied().find(|pause| is_within && pause.end > said.start)
}

/// What is said in a span that the timeline found.
pub fn said_in(
    transcriber: &mut Transcriber,
    track: &Track,
    span: Span,
    language: Option<Language>,
) -> Result<Transcript> {
    let transcript = transcriber.transcribe(track, span.widened(MARGIN), language)?;
    // The timeline heard speech here, so finding no words is a failure to understand it, and no proof of silence.
    Ok(if transcript.words.is_empty() { Transcript { confidence: 0.0, ..transcript } } else { transcript })
}

/// The filler, and where the answer starts. Word times are too coarse for a latency, so the reply is split only at a
/// measured pause: the last at which all that was said still promised more.
fn split_off_filler(
    words: &[Word],
    spans: &[Span],
    language: Language,
    mut promise_of: impl FnMut(Span) -> Result<Option<(Promise, String)>>,
) -> Result<(Option<String>, Option<Millis>)> {
    for pair in spans.windows(2).rev() {
        let pause = Span::new(pair[0].end, pair[1].start);
        let is_long = pause.duration() >= DEAD_AIR;
        let holds = |promise: Promise| promise == Promise::Firm || is_long;
        let holds_after = |count: usize| promise(&punctuated(&words[..count]), language).is_some_and(holds);
        let before = words.partition_point(|word| word.span.start < pause.start);
        if is_long && before < words.len() && holds_after(before) {
            return Ok((Some(punctuated(&words[..before])), Some(pause.end)));
        }
        let mut counts = before.saturating_sub(STRAY_WORDS)..=words.len().min(before + STRAY_WORDS);
        if (pause.duration() >= HOLD || counts.any(holds_after))
            && let Some((promise, opening)) = promise_of(Span::new(spans[0].start, pause.start))?
            && holds(promise)
        {
            return Ok((Some(opening), Some(pause.end)));
        }
    }
    Ok((None, spans.first().map(|span| span.start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn word(text: &str, span: Span) -> Word {
        Word { text: text.into(), span, confidence: 1.0 }
    }

    /// Each part is spoken from a whole second, for half a second. Gives the filler and the answer's second.
    fn parted(parts: &[&str]) -> (Option<String>, Option<f64>) {
        let span = |second: usize| Span::new(Millis::ZERO, Millis(500.0)).shifted(Millis(1000.0) * second as f64);
        let spans: Vec<Span> = (0..parts.len()).map(span).collect();
        let words: Vec<Word> = parts.iter().zip(&spans).map(|(text, &span)| word(text, span)).collect();
        let opening = |span: Span| {
            let text = parts[..=span.end.seconds() as usize].join(" ");
            Ok(promise(&text, Language::ENGLISH).map(|promise| (promise, text)))
        };
        let (filler, answer) = split_off_filler(&words, &spans, Language::ENGLISH, opening).unwrap();
        (filler, answer.map(Millis::seconds))
    }

    #[test]
    fn the_answer_starts_after_the_last_part_that_only_fills_the_wait() {
        for filler in ["One moment, please.", "I'm sorry. Let me look that up for you.", "好的，我帮您查一下。"]
        {
            assert_eq!(parted(&[filler, "It ships today.", "Goodbye."]), (Some(filler.into()), Some(1.0)));
        }
        let twice = parted(&["Hold on.", "Still looking.", "It ships today."]);
        assert_eq!(twice, (Some("Hold on. Still looking.".into()), Some(2.0)));
    }

    #[test]
    fn a_filler_before_a_long_pause_needs_only_one_of_its_two_transcripts() {
        let spans = [Span::new(Millis::ZERO, Millis(900.0)), Span::new(Millis(5000.0), Millis(6000.0))];
        for (first, alone) in [("Let me check.", None), ("Let's meet you.", Some((Promise::Firm, String::new())))] {
            let words = [word(first, spans[0]), word("Friday.", spans[1])];
            let (_, answer_start) = split_off_filler(&words, &spans, Language::ENGLISH, |_| Ok(alone.clone())).unwrap();
            assert_eq!(answer_start, Some(Millis(5000.0)));
        }
    }

    #[test]
    fn a_reply_that_says_something_at_once_has_no_filler() {
        for opening in ["Okay.", "No.", "One moment, it ships today.", "好的。", "稍后会有专员联系您。"] {
            assert_eq!(parted(&[opening, "Goodbye."]), (None, Some(0.0)), "{opening}");
        }
    }
}
