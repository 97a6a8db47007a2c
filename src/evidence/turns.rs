//! What the bot said in each turn, and where its answer begins after a filler such as "one moment".

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::audio::Track;
use crate::error::Result;
use crate::evidence::transcript::{Transcriber, Transcript};
use crate::measure::timing::TurnTiming;
use crate::text::Language;
use crate::time::{Millis, Span};

/// Transcribed on both sides of speech, for its softest sounds.
const MARGIN: Millis = Millis(200.0);

/// Phrases that ask the caller to wait. All patterns are matched in lower case, without spaces or punctuation.
const WAITS: &str = "(just|giveme|wait|for)*(one|1|a)(moment|minute|sec|second)|justamo|(hold|hang)on|pleasehold|pleasewait|\
    bearwithme|(letme|lemme|ill|iwill|whilei|illjust|letmejust|im|iam)(see|think|check(ing)?(on)?|look(ing)?(into|up|at)?|\
    (take|have)alook(at)?|pull(ing)?(up)?|find(out)?)(that|this|it|(your|the)(order|account|details|booking|status))?(up)?|\
    checking|u+[hm]+|hm+|erm?|\
    稍等|稍候|稍后|等一下|等一等|等等|(让我|我来|我|正在|这边|马上)+(帮|为|给)?(您|你)?(查询|查看|查查|查|看看|看|核实|确认)(一下)?(您的订单)?|嗯+|呃+";
/// Words that may go with them and answer nothing either.
const COURTESIES: &str = "ok|okay|sure|alright|allright|right|well|so|oh|ofcourse|certainly|absolutely|gotit|please|foryou|now|\
    thanks|thankyou|and|好的|好|请|麻烦|您|你|一下|片刻|一会儿?|哦|啊|哈|呢|吧|收到|明白";

static OPENS_WITH_FILLER: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^({COURTESIES})*({WAITS})")));
static SAYS_NOTHING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^({COURTESIES}|{WAITS})*$")));

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub transcript: Transcript,
    /// What the bot said before its answer only to fill the wait.
    pub filler: Option<String>,
    /// The reply's start, or after a filler the start of the speech that follows; `None` if nothing follows.
    #[serde(rename = "answer_start_ms")]
    pub answer_start: Option<Millis>,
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
    // Word times are too coarse for a latency, so the reply is parted only at its measured pauses.
    let (filler, answer_start) =
        part_filler(&transcript.text, &turn.reply_spans, |part| Ok(said_in(transcriber, bot, part, language)?.text))?;
    Ok(Some(Reply { transcript, filler, answer_start }))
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

/// The filler that a reply opens with, and where the answer starts.
fn part_filler(
    text: &str,
    spans: &[Span],
    mut text_of: impl FnMut(Span) -> Result<String>,
) -> Result<(Option<String>, Option<Millis>)> {
    let start = spans.first().map(|span| span.start);
    if !OPENS_WITH_FILLER.is_match(&letters(text)) {
        return Ok((None, start));
    }
    if SAYS_NOTHING.is_match(&letters(text)) {
        return Ok((Some(text.to_owned()), None));
    }
    let mut found = (None, start);
    for pair in spans.windows(2) {
        let opening = text_of(Span::new(spans[0].start, pair[0].end))?;
        if !SAYS_NOTHING.is_match(&letters(&opening)) {
            break;
        }
        if OPENS_WITH_FILLER.is_match(&letters(&opening)) {
            found = (Some(opening), Some(pair[1].start));
        }
    }
    Ok(found)
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each part is spoken from a whole second, for half a second. Gives the filler and the answer's second.
    fn parted(parts: &[&str]) -> (Option<String>, Option<f64>) {
        let spans: Vec<Span> = (0..parts.len())
            .map(|n| Span::new(Millis::ZERO, Millis(500.0)).shifted(Millis(1000.0) * n as f64))
            .collect();
        let text_of = |span: Span| Ok(parts[..=span.end.seconds() as usize].join(" "));
        let (filler, answer) = part_filler(&parts.join(" "), &spans, text_of).unwrap();
        (filler, answer.map(Millis::seconds))
    }

    #[test]
    fn the_answer_starts_after_the_last_part_that_only_fills_the_wait() {
        for filler in [
            "One moment, please.",
            "Sure, let me look that up for you.",
            "Just a second while I check your order.",
            "Um,",
            "请稍等。",
            "好的，我帮您查一下。",
            "正在为您查询，请稍候。",
        ] {
            assert_eq!(parted(&[filler, "It ships today."]), (Some(filler.into()), Some(1.0)));
        }
        assert_eq!(parted(&["Okay.", "Hold on.", "It ships today."]), (Some("Okay. Hold on.".into()), Some(2.0)));
    }

    #[test]
    fn a_reply_that_says_something_at_once_has_no_filler() {
        for opening in [
            "Okay.",
            "No.",
            "I'm sorry. One moment.",
            "One moment, it ships today.",
            "Error five.",
            "好的。",
            "稍后会有专员联系您。",
        ] {
            assert_eq!(parted(&[opening, "Goodbye."]), (None, Some(0.0)), "{opening}");
        }
    }

    #[test]
    fn a_filler_alone_is_no_answer() {
        assert_eq!(parted(&["One moment."]), (Some("One moment.".into()), None));
    }
}
