//! Whether the device woke, answered in the expected way, and did what it should.

use audio::time::{Millis, Span};
use format::case::ReplyKind;
use format::recording::LineKind;
use format::target::WakeSign;

use super::TurnView;
use crate::check::{Check, Outcome, Source};

/// Sound other than speech that lasts this long is media; a chime is shorter.
const MEDIA: Millis = Millis(2500.0);

pub fn wake(view: &TurnView) -> Vec<Check> {
    let Some(woke) = view.seen.woke else { return Vec::new() };
    let by_command = view.call.target.wake_sign == Some(WakeSign::Command);
    let name = if view.turn.expect.stays_asleep { "stays_asleep" } else { "wake" };
    let check = match (view.turn.expect.stays_asleep, woke) {
        (_, false) if !by_command && let Some(caveat) = dead_input(view, name) => caveat,
        (false, true) => Check::new(name, Outcome::Pass, "the device woke"),
        // A device that rightly says nothing gives no sign either.
        (false, false)
            if !by_command
                && view.turn.expected_reply() == Some(ReplyKind::Nothing)
                && view.call.target.wake_sign == Some(WakeSign::Reply) =>
        {
            return Vec::new();
        }
        (false, false) => Check::new(name, Outcome::Fail, "the device gave no sign of waking"),
        (true, true) => Check::new(name, Outcome::Fail, "the device woke without its wake word"),
        (true, false) => Check::new(name, Outcome::Pass, "the device stayed asleep"),
    };
    vec![check.from(if by_command { Source::Command } else { Source::Audio }).at(Some(view.seen.window))]
}

pub fn reply(view: &TurnView) -> Vec<Check> {
    let (seen, name) = (view.seen, "reply");
    let Some(expected) = view.turn.expected_reply() else { return Vec::new() };
    if view.turn.expect.stays_asleep && view.turn.expect.reply.is_none() {
        return Vec::new();
    }
    let after_caller = Span::new(seen.timing.caller_end, seen.window.end);
    // A sound that began while the caller spoke is the sign of waking, not the reply.
    let sounds: Vec<Span> = seen.sounds.iter().copied().filter(|sound| after_caller.contains(sound.start)).collect();
    let sounding: Millis = sounds.iter().map(|sound| sound.duration()).sum();
    let spoke = seen.timing.reply_start.is_some();
    let came = match (spoke, sounding) {
        (_, length) if length >= MEDIA => "media",
        (true, _) => "speech",
        (false, length) if length > Millis::ZERO => "a short sound that is not speech",
        _ => "nothing",
    };
    let is_right = match expected {
        ReplyKind::Speech => spoke,
        ReplyKind::Chime => !sounds.is_empty() && sounding < MEDIA,
        ReplyKind::Media => sounding >= MEDIA,
        ReplyKind::Nothing => came == "nothing",
    };
    let check = match expected {
        ReplyKind::Speech if view.handoff().is_some() => Check::new(name, Outcome::Pass, "the bot passed the call on"),
        ReplyKind::Speech
            if let Some(timed_out) = seen.timed_out_at
                && let Some(start) = seen.timing.reply_start.filter(|&start| start > timed_out) =>
        {
            let after = (start - seen.timing.caller_end).seconds();
            Check::new(name, Outcome::Fail, format!("the reply came only after {after:.1} s, past `reply_timeout_ms`"))
        }
        ReplyKind::Speech if let Some(caveat) = view.may_be_late_reply() => {
            Check::new(name, Outcome::Inconclusive, caveat)
        }
        _ if came == "nothing"
            && let Some(caveat) = dead_input(view, name) =>
        {
            caveat
        }
        _ if !spoke
            && let Some(caveat) =
                seen.timing.caveat.filter(|_| matches!(expected, ReplyKind::Speech | ReplyKind::Nothing)) =>
        {
            Check::new(name, Outcome::Inconclusive, format!("no speech was found, but {caveat}"))
        }
        ReplyKind::Speech if seen.overran => {
            Check::new(name, Outcome::Fail, "the bot was still speaking at `longest_reply_ms`")
        }
        ReplyKind::Speech if is_right => Check::new(name, Outcome::Pass, "the bot answered"),
        _ if is_right => Check::new(name, Outcome::Pass, format!("{came} came back")),
        ReplyKind::Media if seen.overran => {
            Check::new(name, Outcome::Inconclusive, "a voice went on and on, which may be a song or speech")
        }
        _ if seen.wake_word_played && seen.woke == Some(false) => {
            Check::new(name, Outcome::NotObserved, "the device did not wake")
        }
        _ if came == "nothing" && view.call.hung_up && view.is_last_played => {
            Check::new(name, Outcome::Fail, "the bot hung up without a word").from(Source::Line)
        }
        _ if came == "nothing" => {
            Check::new(name, Outcome::Fail, format!("no reply in {:.1} s", after_caller.duration().seconds()))
        }
        _ => Check::new(name, Outcome::Fail, format!("expected {}, and {came} came back", describe(expected))),
    };
    vec![check.at(seen.timing.reply().or(Some(after_caller)))]
}

pub fn transfers(view: &TurnView) -> Vec<Check> {
    let (Some(expected), name) = (view.turn.expect.transfers, "transfers") else { return Vec::new() };
    vec![match view.handoff() {
        Some(reason) if view.call.handoff_is_unconfirmed => {
            Check::new(name, Outcome::Inconclusive, format!("the bot said {reason}"))
        }
        Some(reason) => Check::new(name, Outcome::of(expected), format!("the call was passed on: {reason}")),
        None if expected => view.missing(name, "the call was not passed on".into()),
        None => Check::new(name, Outcome::Pass, "the bot kept the call"),
    }]
}

pub fn device(view: &TurnView) -> Vec<Check> {
    let known = view.turn.expect.device.iter().filter(|name| view.call.target.device_checks.contains(name));
    let check = |name: &String| {
        match view.seen.device_checks.iter().find(|check| check.name == *name) {
            Some(check) if !check.output.is_empty() => Check::new("device", Outcome::of(check.passed), &check.output),
            Some(check) => Check::new(
                "device",
                Outcome::of(check.passed),
                if check.passed { "the command said yes" } else { "the command said no" },
            ),
            None => Check::new("device", Outcome::NotObserved, "the command was not run in this call"),
        }
        .about(name)
        .from(Source::Command)
    };
    known.map(check).collect()
}

/// A sound card gives zeros for a muted or forbidden microphone too, and only a probe tells that from a silent bot.
fn dead_input(view: &TurnView, name: &'static str) -> Option<Check> {
    let reason = "the input gave only zeros, which a silent bot and a dead microphone both do; set `loopback_channel` to tell them apart";
    let is_uncertain =
        view.call.line == Some(LineKind::SoundCard) && view.seen.line_was_dead && view.seen.probe.is_none();
    is_uncertain.then(|| Check::new(name, Outcome::Inconclusive, reason))
}

fn describe(kind: ReplyKind) -> &'static str {
    match kind {
        ReplyKind::Speech => "speech",
        ReplyKind::Chime => "a chime",
        ReplyKind::Media => "media",
        ReplyKind::Nothing => "nothing",
    }
}
