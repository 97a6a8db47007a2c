//! Whether the device woke, answered in the expected way, and did what it should.

use audio::{Millis, Span};
use format::case::{Expect, ReplyKind};
use format::recording::{LineKind, TargetInfo};
use format::target::WakeSign;

use super::definition::{Bucket, Definition, Knowledge, Need, Tally, Trace};
use super::view::TurnView;
use crate::{Check, Outcome, Source};

pub(crate) static WAKE: Definition =
    Definition::new("wake", Bucket::Recognition, ["Waking", "唤醒"], "The wake word woke the device.")
        .on_turns(wake)
        .automatic();
pub(crate) static STAYS_ASLEEP: Definition = Definition::new(
    "stays_asleep",
    Bucket::Recognition,
    ["Staying asleep", "误唤醒"],
    "The turn, played without a wake word, did not wake the device.",
)
.on_turns(wake);
pub static REPLY: Definition =
    Definition::new("reply", Bucket::Actions, ["Replying", "是否回复"], "The expected kind of reply came.")
        .on_turns(reply)
        .automatic()
        .needs(Need::Audio(|expect| matches!(expect.reply, Some(ReplyKind::Chime | ReplyKind::Media))))
        .traced(Trace::Silence);
pub(crate) static TRANSFERS: Definition =
    Definition::new("transfers", Bucket::Actions, ["Transfer", "转接"], "The call was passed on, or not.")
        .on_turns(transfers)
        .knowing(Knowledge::TurnWords)
        .needs(Need::Audio(|expect| expect.transfers.is_some()))
        .traced(Trace::Action)
        .counted(&[Tally::Substance, Tally::Action]);
pub(crate) static DEVICE: Definition = Definition::new(
    "device",
    Bucket::Actions,
    ["Device state", "设备状态"],
    "These check commands succeed after the reply.",
)
.on_turns(device)
.needs(Need::Other("check commands", unknown_commands))
.traced(Trace::Action)
.counted(&[Tally::Substance, Tally::Action]);

/// Sound other than speech that lasts this long is media; a chime is shorter.
const MEDIA: Millis = Millis(2500.0);

fn wake(view: &TurnView) -> Vec<Check> {
    let Some(woke) = view.seen.woke.filter(|_| !view.call.target.is_text) else { return Vec::new() };
    let by_command = view.call.target.wake_sign == Some(WakeSign::Command);
    let name = if view.turn.expect.stays_asleep { STAYS_ASLEEP.name } else { WAKE.name };
    let check = match (view.turn.expect.stays_asleep, woke) {
        (_, false) if !by_command && let Some(caveat) = dead_input(view, name) => caveat,
        (false, true) => Check::pass(name, "the device woke"),
        // A device that rightly says nothing gives no sign either.
        (false, false)
            if !by_command
                && view.turn.expected_reply() == Some(ReplyKind::Nothing)
                && view.call.target.wake_sign == Some(WakeSign::Reply) =>
        {
            return Vec::new();
        }
        (false, false) => Check::fail(name, "the device gave no sign of waking"),
        (true, true) => Check::fail(name, "the device woke without its wake word"),
        (true, false) => Check::pass(name, "the device stayed asleep"),
    };
    vec![check.from(if by_command { Source::Command } else { Source::Audio }).at(Some(view.seen.window))]
}

fn reply(view: &TurnView) -> Vec<Check> {
    let (seen, name) = (view.seen, REPLY.name);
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
        ReplyKind::Speech if view.handoff().is_some() => Check::pass(name, "the bot passed the call on"),
        ReplyKind::Speech if let Some(because) = seen.timing.no_reply_due.filter(|_| !spoke) => {
            Check::pass(name, format!("none was due: {because}"))
        }
        ReplyKind::Speech
            if let Some(timed_out) = seen.timed_out_at
                && let Some(start) = seen.timing.reply_start.filter(|&start| start > timed_out) =>
        {
            let after = (start - seen.timing.caller_end).seconds();
            Check::fail(name, format!("the reply came only after {after:.1} s, past `reply_timeout_ms`"))
        }
        ReplyKind::Speech if let Some(caveat) = view.may_be_late_reply() => Check::inconclusive(name, caveat),
        _ if came == "nothing"
            && let Some(caveat) = dead_input(view, name) =>
        {
            caveat
        }
        _ if !spoke
            && let Some(caveat) =
                seen.timing.caveat.filter(|_| matches!(expected, ReplyKind::Speech | ReplyKind::Nothing)) =>
        {
            Check::inconclusive(name, format!("no speech was found, but {caveat}"))
        }
        ReplyKind::Speech if seen.overran => Check::fail(name, "the bot was still speaking at `longest_reply_ms`"),
        ReplyKind::Speech if is_right => Check::pass(name, "the bot answered"),
        _ if is_right => Check::pass(name, format!("{came} came back")),
        ReplyKind::Media if seen.overran => {
            Check::inconclusive(name, "a voice went on and on, which may be a song or speech")
        }
        _ if seen.wake_word_played && seen.woke == Some(false) => Check::not_observed(name, "the device did not wake"),
        _ if came == "nothing" && view.call.hung_up && view.is_last_played => {
            Check::fail(name, "the bot hung up without a word").from(Source::Line)
        }
        _ if came == "nothing" => Check::fail(name, format!("no reply in {:.1} s", after_caller.duration().seconds())),
        _ => Check::fail(name, format!("expected {}, and {came} came back", describe(expected))),
    };
    vec![check.at(seen.timing.reply().or(Some(after_caller)))]
}

fn transfers(view: &TurnView) -> Vec<Check> {
    let (Some(expected), name) = (view.turn.expect.transfers, TRANSFERS.name) else { return Vec::new() };
    vec![match view.handoff() {
        Some(reason) if view.call.handoff_is_unconfirmed => Check::inconclusive(name, format!("the bot said {reason}")),
        Some(reason) => Check::new(name, Outcome::of(expected), format!("the call was passed on: {reason}")),
        None if expected => view.missing(name, "the call was not passed on".into()),
        None => Check::pass(name, "the bot kept the call"),
    }]
}

fn device(view: &TurnView) -> Vec<Check> {
    let known = view.turn.expect.device.iter().filter(|name| view.call.target.device_checks.contains(name));
    let check = |name: &String| {
        match view.seen.device_checks.iter().find(|check| check.name == *name) {
            Some(check) => {
                let answer = if check.passed { "the command said yes" } else { "the command said no" };
                let reason = if check.output.is_empty() { answer } else { &check.output };
                Check::new(DEVICE.name, Outcome::of(check.passed), reason)
            }
            None => Check::not_observed(DEVICE.name, "the command was not run in this call"),
        }
        .about(name)
        .from(Source::Command)
    };
    known.map(check).collect()
}

fn unknown_commands(expect: &Expect, target: &TargetInfo) -> Vec<Check> {
    let skip = Check::skipped(DEVICE.name, "the target has no check command of this name");
    let unknown = expect.device.iter().filter(|name| !target.device_checks.contains(name));
    unknown.map(|name| skip.clone().about(name).from(Source::Command)).collect()
}

/// A sound card gives zeros for a muted or forbidden microphone too, and only a probe tells that from a silent bot.
fn dead_input(view: &TurnView, name: &'static str) -> Option<Check> {
    let reason = "the input gave only zeros, which a silent bot and a dead microphone both do; set `loopback_channel` to tell them apart";
    let is_uncertain =
        view.call.line == Some(LineKind::SoundCard) && view.seen.line_was_dead && view.seen.probe.is_none();
    is_uncertain.then(|| Check::inconclusive(name, reason))
}

fn describe(kind: ReplyKind) -> &'static str {
    match kind {
        ReplyKind::Speech => "speech",
        ReplyKind::Chime => "a chime",
        ReplyKind::Media => "media",
        ReplyKind::Nothing => "nothing",
    }
}
