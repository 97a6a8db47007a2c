//! How the checks differ when a call was made in text.

use format::case::{ApologyExpectation, ReplyKind, Turn};
use language::apology::in_text;

use super::TurnView;
use crate::check::{Check, Outcome, Source};

/// The checks that listen to the reply or need the caller's voice.
const OF_SOUND: [&str; 6] = ["apology", "apology_like", "stops_within_ms", "keeps_talking", "transfers", "wake"];

/// `checks` are the turn's as if it had been spoken.
pub fn adapt(view: &TurnView, mut checks: Vec<Check>) -> Vec<Check> {
    if view.seen.was_left_out || view.turn.is_voice_only() {
        return vec![left_out()];
    }
    let is_replaced =
        |check: &Check| OF_SOUND.contains(&check.name) || (check.name == "reply" && expects_sound(view.turn));
    checks.retain(|check| check.outcome == Outcome::Skipped || !is_replaced(check));
    checks.extend(apology(view));
    for check in &mut checks {
        check.span = None;
        if check.source == Source::Audio && check.outcome != Outcome::Skipped {
            check.source = Source::Text;
        }
        if check.name == "reply"
            && check.outcome == Outcome::Fail
            && view.is_last_played
            && view.call.peer_fault.is_some()
        {
            (check.outcome, check.reason) = (Outcome::NotObserved, "the request failed".into());
        }
    }
    checks
}

/// What text cannot show of a turn.
pub fn skipped(turn: &Turn) -> Vec<Check> {
    if turn.is_voice_only() {
        return vec![left_out()];
    }
    let expect = &turn.expect;
    let skip = |name| Check::new(name, Outcome::Skipped, "it needs audio, and the target takes text");
    let flatness = (expect.apology == Some(ApologyExpectation::NotFlat)).then(|| skip("apology").about("not-flat"));
    let others = [
        ("apology_like", expect.apology_like.is_some()),
        ("stops_within_ms", expect.stops_within.is_some()),
        ("transfers", expect.transfers.is_some()),
        ("reply", expects_sound(turn)),
    ];
    flatness
        .into_iter()
        .chain(others.into_iter().filter(|(_, is_expected)| *is_expected).map(|(name, _)| skip(name)))
        .collect()
}

fn left_out() -> Check {
    Check::new("turn", Outcome::Skipped, "it is not sent as text: it tests silence, waking or talking on")
}

fn expects_sound(turn: &Turn) -> bool {
    matches!(turn.expect.reply, Some(ReplyKind::Chime | ReplyKind::Media))
}

/// Whether there is one, however it would sound.
fn apology(view: &TurnView) -> Option<Check> {
    let (is_wanted, name) = (view.turn.expect.apology? != ApologyExpectation::None, "apology");
    let found = view.seen.said.iter().find_map(|reply| in_text(&reply.text));
    Some(view.without_reply(name).unwrap_or_else(|| match found {
        Some(words) => Check::new(name, Outcome::of(is_wanted), format!("the bot wrote \"{words}\"")),
        None if is_wanted => Check::new(name, Outcome::Fail, "no apology came"),
        None => Check::new(name, Outcome::Pass, "the bot did not apologise"),
    }))
}
