//! What the bot heard, by its telemetry or by what it reads back.

use audio::Span;
use format::case::Expect;
use format::evidence::Finding;
use format::recording::TargetInfo;
use format::target::Observable;
use language::was_heard;

use super::definition::{Bucket, Definition, Need, Tally, Trace};
use super::view::TurnView;
use super::wording::repeated;
use crate::{Check, Outcome, Source};

pub(crate) static HEARD: Definition = Definition::new(
    "heard",
    Bucket::Recognition,
    ["Hearing the caller", "听清来电者"],
    "The bot's own transcript holds every phrase.",
)
.on_turns(heard)
.needs(Need::Other("telemetry", unshown))
.traced(Trace::Hearing);
pub(crate) static READ_BACK: Definition =
    Definition::new("read_back", Bucket::Recognition, ["Reading back", "复述确认"], "The reply repeats every value.")
        .on_turns(read_back)
        .traced(Trace::Repeated)
        .counted(&[Tally::Substance]);

fn heard(view: &TurnView) -> Vec<Check> {
    if !view.call.target.shows.contains(&Observable::Heard) {
        return Vec::new();
    }
    let (name, seen) = (HEARD.name, view.seen);
    let reports_hearing = view.call.turns.iter().any(|turn| turn.telemetry.heard.is_some());
    let check = |phrase: &String| {
        match seen.telemetry.heard.as_deref() {
            Some(heard) if was_heard(phrase, heard, view.turn.text().as_deref(), view.language) => {
                Check::pass(name, format!("the bot heard \"{heard}\""))
            }
            Some(heard) => {
                let alike =
                    language::near_misses(heard, phrase, view.language).into_iter().find(|miss| miss.same_sound);
                let reason = match alike {
                    Some(miss) => format!("the bot heard \"{}\", which sounds the same", miss.heard),
                    None if heard.trim().is_empty() => "the bot made out no words".into(),
                    None => format!("the bot heard \"{heard}\""),
                };
                unless_clip_is_bad(view, phrase, Check::fail(name, reason))
            }
            None if seen.wake_word_played && seen.woke == Some(false) => {
                Check::not_observed(name, "the device did not wake")
            }
            None if reports_hearing && seen.said.is_empty() => {
                unless_clip_is_bad(view, phrase, Check::fail(name, "the bot reported hearing nothing in this turn"))
            }
            None if reports_hearing => {
                Check::not_observed(name, "the bot answered, but sent no transcript of this turn")
            }
            None => {
                Check::not_observed(name, "the bot sent no transcript; if it never does, give its target `shows = []`")
            }
        }
        .about(phrase)
        .from(Source::Telemetry)
        .at(Some(Span::new(seen.timing.caller_start, seen.timing.caller_end)))
    };
    view.turn.expect.heard.iter().map(check).collect()
}

fn unshown(expect: &Expect, target: &TargetInfo) -> Vec<Check> {
    let skip = Check::skipped(HEARD.name, "the target does not show what it heard").from(Source::Telemetry);
    let unheard = expect.heard.iter().filter(|_| !target.shows.contains(&Observable::Heard));
    unheard.map(|phrase| skip.clone().about(phrase)).collect()
}

/// Whether the bot's transcript lacks something that the turn needs it to hear.
pub(crate) fn misheard(view: &TurnView) -> bool {
    heard(view).iter().any(|check| matches!(check.outcome, Outcome::Fail | Outcome::Inconclusive))
}

fn read_back(view: &TurnView) -> Vec<Check> {
    let check = |value: &String| {
        let mut check = repeated(view, READ_BACK.name, view.seen.phrase(value)).about(value).from(Source::Inference);
        if check.outcome == Outcome::Fail {
            check.reason = format!("the bot said \"{}\"", view.seen.reply_text().unwrap_or_default());
            // A value from an earlier turn is not in this turn's clip.
            if view.turn.text().is_none_or(|text| language::contains_phrase(&text, value, view.language)) {
                return unless_clip_is_bad(view, value, check);
            }
        }
        check
    };
    view.turn.expect.read_back.iter().map(check).collect()
}

/// A bot is blamed for missing a phrase only if the rig's own recogniser finds it in the caller's audio.
fn unless_clip_is_bad(view: &TurnView, phrase: &str, failure: Check) -> Check {
    let Some(control) = &view.seen.control else { return failure };
    if control.phrases.iter().any(|evidence| evidence.phrase == phrase && evidence.finding == Finding::Said) {
        return failure;
    }
    let caveat = format!("the clip may be to blame: the rig's own whisper takes it for \"{}\"", control.text);
    Check { outcome: Outcome::Inconclusive, reason: format!("{}, but {caveat}", failure.reason), ..failure }
}
