//! The turns of a call that was recorded elsewhere, with what each side said in them.

mod back_channels;

use audio::{Millis, Span, Track};
use base::Result;
use format::evidence::{Echo, TimingCaveat, Transcript, TurnTiming};
use format::recording::NoReplyDue;
use language::Language;
use language::turn_words::{Transfer, agrees_to_wait, is_farewell, punctuated, transfer};
use serde::Serialize;

use super::Transcriber;
use super::turns::{self, said_in};
use measure::Timeline;
use measure::timing::{SHORT_REMARK, excuse};

/// Kept on both sides of speech that is cut out, so that its softest sounds are not lost.
pub const MARGIN: Millis = Millis(200.0);
/// This much speech shows its language.
const SAMPLE: Millis = Millis(6000.0);

/// Every text is `None` unless the call was transcribed.
#[derive(Serialize)]
pub struct RecordedCall {
    pub duration_ms: Millis,
    pub language: Option<Language>,
    pub echo: Option<Echo>,
    pub greeting: Option<Remark>,
    pub turns: Vec<RecordedTurn>,
    /// What the caller said without taking a turn.
    pub back_channels: Vec<Remark>,
    /// The sentence in which the bot passes the call on, to the end of its speech.
    pub handoff: Option<Remark>,
}

#[derive(Serialize)]
pub struct Remark {
    #[serde(flatten)]
    pub span: Span,
    pub text: Option<String>,
}

#[derive(Default, Serialize)]
pub struct RecordedTurn {
    #[serde(flatten)]
    pub timing: TurnTiming,
    pub caller_text: Option<String>,
    #[serde(rename = "reply_text", serialize_with = "as_text")]
    pub reply: Option<Transcript>,
    pub filler: Option<String>,
    pub answer_start_ms: Option<Millis>,
    pub answer_latency_ms: Option<Millis>,
}

fn as_text<S: serde::Serializer>(reply: &Option<Transcript>, serializer: S) -> Result<S::Ok, S::Error> {
    reply.as_ref().map(|reply| &reply.text).serialize(serializer)
}

impl RecordedCall {
    /// From the sound alone.
    pub fn time(timeline: &Timeline) -> Self {
        let timings = timeline.turns();
        let remark = |span| Remark { span, text: None };
        Self {
            duration_ms: timeline.duration(),
            language: None,
            echo: timeline.echo(),
            greeting: timeline.greeting(&timings).map(remark),
            turns: timings.into_iter().map(|timing| RecordedTurn { timing, ..RecordedTurn::default() }).collect(),
            back_channels: timeline.back_channels(SHORT_REMARK).into_iter().map(remark).collect(),
            handoff: None,
        }
    }

    pub fn transcribe(
        timeline: &Timeline,
        caller: &Track,
        language: Option<Language>,
        transcriber: &mut Transcriber,
    ) -> Result<Self> {
        let bot = timeline.bot_alone();
        let language = language.map_or_else(|| language_of(timeline, caller, transcriber), Ok)?;
        let mut callers_words = CallersWords { track: caller, language, heard: Vec::new() };
        let back_channels = back_channels::find(timeline, &mut callers_words, transcriber)?;
        let timings = timeline.turns_without(&back_channels);
        let mut greeting = timeline.greeting(&timings).map(|span| Remark { span, text: None });
        if let Some(greeting) = &mut greeting {
            greeting.text = Some(said_in(transcriber, bot, greeting.span, Some(language))?.text);
        }
        let mut turns = Vec::new();
        for timing in timings {
            let caller_text = Some(callers_words.within(timing.caller_span(), transcriber)?);
            let reply = turns::reply(transcriber, bot, &timing, Some(language))?;
            let answer_start_ms = reply.as_ref().and_then(|reply| reply.answer_start);
            let answer_latency_ms = answer_start_ms.map(|start| start - timing.caller_end);
            let (reply, filler) = reply.map_or((None, None), |reply| (Some(reply.transcript), reply.filler));
            turns.push(RecordedTurn { timing, caller_text, reply, filler, answer_start_ms, answer_latency_ms });
        }
        excuse_short_holds(&mut turns, timeline.duration());
        excuse_farewells(&mut turns, language);
        let handoff = handoff(&turns);
        for turn in turns.iter_mut().filter(|turn| handoff.as_ref().is_some_and(|it| turn.is_after(it))) {
            turn.timing.caveat = Some(TimingCaveat::AfterHandoff);
        }
        let remark = |span| Ok(Remark { span, text: Some(callers_words.within(span, transcriber)?) });
        let back_channels: Vec<Remark> = back_channels.into_iter().map(remark).collect::<Result<_>>()?;
        let is_to_bot = |remark: &&Remark| handoff.as_ref().is_none_or(|it| remark.span.start < it.span.start);
        for remark in back_channels.iter().filter(is_to_bot).filter(|remark| remark.agrees_to_wait(language)) {
            turns.iter_mut().for_each(|turn| turn.wait_through(remark.span));
        }
        let (duration_ms, echo) = (timeline.duration(), timeline.echo());
        Ok(Self { duration_ms, language: Some(language), echo, greeting, turns, back_channels, handoff })
    }

    /// The turns that are the bot's to answer.
    pub fn bots_turns(&self) -> &[RecordedTurn] {
        let is_bots = |turn: &RecordedTurn| turn.timing.caveat != Some(TimingCaveat::AfterHandoff);
        &self.turns[..self.turns.partition_point(is_bots)]
    }
}

impl Remark {
    pub fn agrees_to_wait(&self, language: Language) -> bool {
        self.text.as_ref().is_some_and(|text| agrees_to_wait(text, language))
    }
}

impl RecordedTurn {
    /// Whether a reply, or the answer after a filler, was due and did not come.
    pub fn is_unanswered(&self) -> bool {
        let is_owed = self.timing.reply_start.is_none() || (self.filler.is_some() && self.answer_start_ms.is_none());
        is_owed && self.timing.no_reply_due.is_none()
    }

    /// Where to cut the caller's speech out.
    pub fn spoken(&self) -> Span {
        self.timing.caller_span().widened(MARGIN)
    }

    fn wait_through(&mut self, said: Span) {
        let Some((pause, reply)) = turns::pause_waited_through(&self.timing, said).zip(self.reply.as_ref()) else {
            return;
        };
        if self.answer_start_ms.is_some_and(|start| start < pause.end) {
            let before = reply.words.partition_point(|word| word.span.start < pause.start);
            self.filler = Some(punctuated(&reply.words[..before]));
            (self.answer_start_ms, self.answer_latency_ms) =
                (Some(pause.end), Some(pause.end - self.timing.caller_end));
        }
    }

    fn is_after(&self, handoff: &Remark) -> bool {
        self.timing.caller_start > handoff.span.start && self.timing.caller_end > handoff.span.end
    }
}

/// Each of the caller's remarks is transcribed once, whether it turns out to be a turn or not.
struct CallersWords<'a> {
    track: &'a Track,
    language: Language,
    heard: Vec<(Span, String)>,
}

impl CallersWords<'_> {
    fn within(&mut self, span: Span, transcriber: &mut Transcriber) -> Result<String> {
        if let Some((_, text)) = self.heard.iter().find(|(heard, _)| *heard == span) {
            return Ok(text.clone());
        }
        let text = said_in(transcriber, self.track, span, Some(self.language))?.text;
        self.heard.push((span, text.clone()));
        Ok(text)
    }
}

/// By the longest reply, since an opening may be in two languages and a lone "No" shows none. Or else by the caller.
fn language_of(timeline: &Timeline, caller: &Track, transcriber: &mut Transcriber) -> Result<Language> {
    let turns = timeline.turns();
    let replies = turns.iter().filter_map(TurnTiming::reply).map(|span| (timeline.bot_alone(), span));
    let length = |(_, span): &(&Track, Span)| span.duration().to_duration();
    let longest = replies.max_by_key(length);
    let longest = longest.or_else(|| turns.iter().map(|turn| (caller, turn.caller_span())).max_by_key(length));
    let Some((track, span)) = longest.or(timeline.greeting(&turns).map(|span| (timeline.bot_alone(), span))) else {
        return Ok(Language::default());
    };
    Ok(said_in(transcriber, track, Span::new(span.start, span.end.min(span.start + SAMPLE)), None)?.language)
}

/// The answer after a filler is missing only if the caller waited for it. The recording stops at `end`.
fn excuse_short_holds(turns: &mut [RecordedTurn], end: Millis) {
    let mut next = None;
    for RecordedTurn { timing, answer_start_ms, .. } in turns.iter_mut().rev() {
        if let Some(filler_end) = timing.reply_end.filter(|_| answer_start_ms.is_none()) {
            timing.no_reply_due = excuse(next.unwrap_or(end) - filler_end, next.is_none());
        }
        next = Some(timing.caller_start);
    }
}

/// Once either side has said goodbye, the bot may stay silent to the end.
fn excuse_farewells(turns: &mut [RecordedTurn], language: Language) {
    let answered = turns.iter().rposition(|turn| turn.reply.is_some()).map_or(0, |last| last + 1);
    let (answered, rest) = turns.split_at_mut(answered);
    let last_reply = answered.last().and_then(|turn| turn.reply.as_ref());
    let mut is_over = last_reply.is_some_and(|reply| is_farewell(&reply.text, language));
    for turn in rest {
        is_over |= turn.caller_text.as_ref().is_some_and(|text| is_farewell(text, language));
        turn.timing.no_reply_due = turn.timing.no_reply_due.or(is_over.then_some(NoReplyDue::Farewell));
    }
}

/// The first transfer that the bot announces and does not take back.
fn handoff(turns: &[RecordedTurn]) -> Option<Remark> {
    let mut found = None;
    for (timing, reply) in turns.iter().filter_map(|turn| Some((&turn.timing, turn.reply.as_ref()?))) {
        match transfer(&reply.text, reply.language) {
            Some(Transfer::Failed) => found = None,
            Some(Transfer::Announced(sentence)) if found.is_none() => {
                let start = reply.text.find(sentence).unwrap_or_default();
                let said = reply.span_of(&(start..start + sentence.len())).or(timing.reply())?;
                let pause = timing.dead_air.iter().map(|pause| pause.start).find(|&pause| pause > said.start);
                let end = pause.or(timing.reply_end)?.max(said.end);
                found = Some(Remark {
                    span: Span::new(said.start.max(timing.caller_start), end),
                    text: Some(sentence.into()),
                });
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The caller speaks in each tenth second, and the bot two seconds later.
    fn turns(exchanges: &[(&str, Option<&str>)]) -> Vec<RecordedTurn> {
        let turn = |(index, (said, reply)): (usize, &(&str, Option<&str>))| {
            let at = |second: f64| Millis(1000.0 * (10.0 * index as f64 + second));
            let [reply_start, reply_end] = [2.0, 4.0].map(|second| reply.map(|_| at(second)));
            let (caller_start, caller_end) = (at(0.0), at(1.0));
            RecordedTurn {
                timing: TurnTiming { caller_start, caller_end, reply_start, reply_end, ..TurnTiming::default() },
                caller_text: Some((*said).into()),
                reply: reply.map(|text| Transcript::written(text, Language::ENGLISH)),
                ..RecordedTurn::default()
            }
        };
        exchanges.iter().enumerate().map(turn).collect()
    }

    #[test]
    fn silence_is_excused_only_after_a_last_goodbye() {
        let excused = |exchanges: &[(&str, Option<&str>)]| {
            let mut turns = turns(exchanges);
            excuse_farewells(&mut turns, Language::ENGLISH);
            turns.iter().map(|turn| turn.timing.no_reply_due.is_some()).collect::<Vec<_>>()
        };
        assert_eq!(
            excused(&[("That's all.", Some("Have a great day.")), ("Wait, one more thing.", None)]),
            [false, true]
        );
        assert_eq!(excused(&[("Is it on its way?", None), ("Fine, bye.", None)]), [false, true]);
        assert_eq!(excused(&[("Bye.", None), ("Hello?", Some("Yes?")), ("Where is it?", None)]), [false; 3]);
    }

    #[test]
    fn a_caller_who_agrees_to_wait_shows_a_filler_that_was_misheard() {
        let span = |start, end| Span::new(Millis(start), Millis(end));
        let mut turn = turns(&[("Where is it?", Some("One mobile. On Friday."))]).remove(0);
        (turn.timing.dead_air, turn.answer_start_ms) = (vec![span(2500.0, 3500.0)], turn.timing.reply_start);
        turn.wait_through(span(100.0, 400.0));
        assert_eq!(turn.filler, None);
        turn.wait_through(span(2400.0, 3000.0));
        assert_eq!((turn.filler.is_some(), turn.answer_latency_ms), (true, Some(Millis(2500.0))));
    }

    #[test]
    fn a_filler_goes_unanswered_only_if_the_caller_waited() {
        let is_unanswered = |end| {
            let mut turns = turns(&[("Where is it?", Some("One moment."))]);
            turns[0].filler = Some("One moment.".into());
            excuse_short_holds(&mut turns, Millis(end));
            turns[0].is_unanswered()
        };
        assert_eq!([6000.0, 20_000.0].map(is_unanswered), [false, true]);
    }

    #[test]
    fn the_bots_part_ends_at_a_transfer_that_it_does_not_take_back() {
        let after = |later: &str| {
            let turns = turns(&[("A person, please.", Some("Sure. Transferring you now.")), ("Hello?", Some(later))]);
            handoff(&turns).map(|handoff| turns.iter().map(|turn| turn.is_after(&handoff)).collect::<Vec<_>>())
        };
        assert_eq!(after("This is Sam."), Some(vec![false, true]));
        assert_eq!(after("Sorry, nobody is available."), None);
    }
}
