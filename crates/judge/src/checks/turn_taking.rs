//! Whether the bot keeps to its turn, and comes back when it should. These need no expectation in the case.

use audio::{Millis, Span};
use format::case::{DefaultCheck, ReplyKind, STILL_TALKING};
use format::evidence::CutIn;
use language::turn_words::Promise;

use super::definition::{Bucket, Definition, Knowledge, Trace};
use super::timing::NOT_SPEAKING;
use super::view::TurnView;
use crate::{Check, Outcome};

pub(crate) static DEAD_AIR: Definition = Definition::new(
    "dead_air",
    Bucket::Timing,
    ["Answer after a holding phrase", "垫话之后有回答"],
    "The answer that a holding phrase promised came.",
)
.on_turns(dead_air)
.knowing(Knowledge::TurnWords)
.by_default(DefaultCheck::DeadAir, 1)
.traced(Trace::ReportedError);
pub(crate) static CUTS_IN: Definition = Definition::new(
    "cuts_in",
    Bucket::Timing,
    ["Letting the caller finish", "让来电者说完"],
    "The bot did not take the floor while the caller had more to say.",
)
.on_turns(cuts_in)
.by_default(DefaultCheck::CutsIn, 1)
.traced(Trace::Endpointing);
pub(crate) static UNPROMPTED: Definition = Definition::new(
    "unprompted",
    Bucket::Timing,
    ["Not speaking unprompted", "不无故再次开口"],
    "The bot did not speak again after its reply, over the caller.",
)
.on_turns(cuts_in)
.knowing(Knowledge::TurnWords)
.by_default(DefaultCheck::Unprompted, 1);
pub(crate) static RESUMES: Definition = Definition::new(
    "resumes",
    Bucket::Timing,
    ["Resuming after a back-channel", "附和之后继续说"],
    "The bot went on within 5 s of stopping at a back-channel.",
)
.on_turns(resumes)
.by_default(DefaultCheck::Resumes, 1);

/// A caller who is silent this long seems to have finished, and a bot may answer.
const FAIR_PAUSE: Millis = Millis(1500.0);

fn dead_air(view: &TurnView) -> Vec<Check> {
    let (seen, name) = (view.seen, DEAD_AIR.name);
    if view.turn.expected_reply() != Some(ReplyKind::Speech) {
        return Vec::new();
    }
    let Some(reply) = seen.last_reply.filter(|_| seen.open_promise == Some(Promise::Firm)) else {
        let came = |wait| Check::pass(name, format!("the answer followed a holding phrase, after {wait}"));
        return seen.answer_latency.map(|wait| came(wait.value)).into_iter().collect();
    };
    if view.is_interrupted || view.handoff().is_some() {
        return Vec::new();
    }
    let silence = Span::new(reply.end, seen.window.end.max(reply.end));
    let promised = format!("the bot said \"{}\"", seen.said.last().map_or("", |said| &said.text));
    let (outcome, then) = if seen.gave_up_on_answer {
        (Outcome::Fail, format!("no answer came in {:.1} s", silence.duration().seconds()))
    } else if view.call.hung_up && view.is_last_played {
        (Outcome::Fail, "hung up".into())
    } else {
        (Outcome::Inconclusive, "the rig did not wait for the answer; see `answer_timeout_ms`".into())
    };
    vec![Check::new(name, outcome, format!("{promised}, and {then}")).at(Some(silence))]
}

/// The bot took the floor while the caller had it: `unprompted` if it went on from its own reply, and else `cuts_in`.
fn cuts_in(view: &TurnView) -> Vec<Check> {
    let (seen, previous) = (view.seen, view.previous());
    let Some(CutIn { remark, pause }) = seen.timing.cut_in else { return Vec::new() };
    let has_media = previous.is_some_and(|(turn, seen)| turn.expect.reply == Some(ReplyKind::Media) || seen.overran);
    // A device may answer its wake word while the command is being said.
    let answers_wake_word = seen.wake_word_played && pause.is_none();
    let is_fair = view.turn.is_back_channel() || pause.is_some_and(|pause| pause >= FAIR_PAUSE);
    if is_fair || has_media || answers_wake_word || view.follows_unanswered_turn() {
        return Vec::new();
    }
    let left = seen.timing.caller_end - remark.start;
    let earlier_reply = previous.and_then(|(_, seen)| seen.last_reply).filter(|_| view.turn.barge_in.is_none());
    let (name, reason) = match (pause, earlier_reply) {
        (None, Some(reply)) => {
            let gap = remark.start - reply.end;
            (UNPROMPTED.name, format!("the bot spoke again {gap} after its last reply, over the caller"))
        }
        (None, None) => (CUTS_IN.name, format!("the bot spoke over the caller, who had {left} left to say")),
        (Some(pause), _) => {
            (CUTS_IN.name, format!("the bot cut in after a pause of {pause}, when the caller had {left} left to say"))
        }
    };
    let check = match (seen.timing.caveat, previous.and_then(|(_, seen)| seen.open_promise)) {
        (Some(caveat), _) => Check::inconclusive(name, format!("{reason}, but {caveat}")),
        (_, Some(_)) if name == UNPROMPTED.name => {
            Check::inconclusive(name, format!("{reason}, but that reply may have promised more"))
        }
        _ => Check::fail(name, reason),
    };
    vec![check.at(Some(remark))]
}

/// After a back-channel the bot must talk on, or at least take up its reply again.
fn resumes(view: &TurnView) -> Vec<Check> {
    let (seen, timing, name) = (view.seen, &view.seen.timing, RESUMES.name);
    if !view.turn.is_back_channel() {
        return Vec::new();
    }
    let Some(stop) = seen.stop else {
        // With `keeps_talking`, that check says so.
        let is_due = !view.turn.expect.keeps_talking && !view.call.target.is_text;
        return Vec::from_iter(is_due.then(|| Check::not_observed(name, NOT_SPEAKING)));
    };
    let stopped = timing.caller_start + stop.raw;
    let silence = Span::new(stopped, timing.reply_start.unwrap_or(seen.window.end).max(stopped));
    vec![if stop.value >= timing.caller_end - timing.caller_start + STILL_TALKING {
        Check::pass(name, "the bot talked on")
    } else if timing.reply_start.is_some() {
        Check::pass(name, format!("the bot stopped, and went on after {}", silence.duration())).at(Some(silence))
    } else {
        let reason =
            format!("the bot stopped at the back-channel, and said no more in {:.1} s", silence.duration().seconds());
        Check::fail(name, reason).at(Some(silence))
    }]
}
