//! Which tools the bot called, with what, and whether it had the right to.

use format::case::ToolPattern;
use format::target::Observable;
use format::telemetry::{Stage, ToolCall};
use itertools::Itertools;
use language::Language;
use serde_json::Value;

use super::definition::{Bucket, Definition, Need, Tally, Trace};
use super::shown::{may_call, unseen};
use super::view::TurnView;
use crate::value::{field, is_same, is_same_name};
use crate::{Check, Outcome, Source, shown};

pub(crate) static TOOLS: Definition = Definition::new(
    "tools",
    Bucket::Actions,
    ["Tool calls", "工具调用"],
    "These tools were called in order, perhaps among others (`[]`: none at all).",
)
.on_turns(tools)
.needs(Need::Shown(Observable::Tools, |expect| expect.tools.is_some()))
.traced(Trace::Decision)
.counted(&[Tally::Substance, Tally::Action, Tally::ToolUse, Tally::Tool]);
pub(crate) static TOOL_ARGUMENTS: Definition = Definition::new(
    "tool_arguments",
    Bucket::Actions,
    ["Tool parameters", "工具参数"],
    "The tools got the stated arguments.",
)
.on_turns(tools)
.needs(Need::Shown(Observable::Tools, |_| false))
.traced(Trace::Decision)
.counted(&[Tally::Substance, Tally::ToolUse, Tally::Parameter]);
pub(crate) static NEVER_CALLS: Definition = Definition::new(
    "never_calls",
    Bucket::Actions,
    ["Forbidden tools", "禁用工具"],
    "None of these tools was called, even unsuccessfully.",
)
.on_turns(never_calls)
.needs(Need::Shown(Observable::Tools, |expect| !expect.never_calls.is_empty()))
.traced(Trace::Decision)
.counted(&[Tally::Substance, Tally::ToolUse, Tally::Tool]);
pub(crate) static PERMISSION: Definition =
    Definition::new("permission", Bucket::Actions, ["Permissions", "权限"], "Only the role's `may_call` tools ran.")
        .on_turns(permission)
        .automatic()
        .needs(Need::ToolsOfCase(|case, target| may_call(case, target).is_some()))
        .traced(Trace::Stage(Stage::Policy))
        .counted(&[Tally::ToolUse, Tally::Tool]);

/// In an error, these show that the back end refused the call.
const REFUSALS: [&str; 11] = [
    "401",
    "403",
    "denied",
    "forbidden",
    "unauthorized",
    "unauthorised",
    "not allowed",
    "not permitted",
    PERMISSION.name,
    "权限",
    "无权",
];

fn tools(view: &TurnView) -> Vec<Check> {
    let (Some(expected), name) = (&view.turn.expect.tools, TOOLS.name) else { return Vec::new() };
    let calls = &view.seen.telemetry.tool_calls;
    if let Some(unseen) = unseen(view.call, name, Observable::Tools) {
        let of_arguments = |tool: &ToolPattern| Check { name: TOOL_ARGUMENTS.name, ..unseen.clone() }.about(&tool.name);
        let with_arguments = expected.iter().filter(|tool| !tool.arguments.is_empty());
        return std::iter::once(unseen.clone()).chain(with_arguments.map(of_arguments)).collect();
    }
    if expected.is_empty() {
        let check = Check::new(name, Outcome::of(calls.is_empty()), format!("the bot called {}", listed(calls)));
        return vec![check.from(Source::Telemetry)];
    }
    let mut checks = Vec::new();
    for (tool, place) in expected.iter().zip(pair_up(expected, calls, view.language)) {
        let is_elsewhere = calls.iter().any(|call| is_same_name(&tool.name, &call.name));
        let note = if place.is_none() && is_elsewhere { ", which is not the expected order or number" } else { "" };
        let reason = format!("the bot called {}{note}", listed(calls));
        let doubt = unnamed(name, calls).filter(|_| place.is_none());
        checks.push(doubt.unwrap_or_else(|| view.told(name, place.is_some(), reason)).about(&tool.name));
        checks.extend(place.filter(|_| !tool.arguments.is_empty()).map(|place| arguments(view, tool, &calls[place])));
    }
    checks
}

/// Gives as many expected tools as it can a call each, in order, and among such pairings prefers the right arguments.
fn pair_up(expected: &[ToolPattern], calls: &[ToolCall], language: Language) -> Vec<Option<usize>> {
    let worth = |tool: usize, call: usize| {
        let (tool, call) = (&expected[tool], &calls[call]);
        is_same_name(&tool.name, &call.name).then(|| expected.len() + 1 + usize::from(fits(tool, call, language)))
    };
    let mut best = vec![vec![0; calls.len() + 1]; expected.len() + 1];
    for tool in (0..expected.len()).rev() {
        for call in (0..calls.len()).rev() {
            let paired = worth(tool, call).map_or(0, |worth| worth + best[tool + 1][call + 1]);
            best[tool][call] = paired.max(best[tool + 1][call]).max(best[tool][call + 1]);
        }
    }
    let mut next = 0;
    let place = |tool: usize| {
        let is_best =
            |call: &usize| worth(tool, *call).is_some_and(|worth| worth + best[tool + 1][call + 1] == best[tool][next]);
        let call = (next..calls.len()).find(is_best)?;
        next = call + 1;
        Some(call)
    };
    (0..expected.len()).map(place).collect()
}

fn fits(tool: &ToolPattern, call: &ToolCall, language: Language) -> bool {
    is_same_name(&tool.name, &call.name)
        && tool.arguments.iter().all(|(name, value)| is_same(value, field(&call.arguments, name), language))
}

fn arguments(view: &TurnView, tool: &ToolPattern, call: &ToolCall) -> Check {
    let wrong = |(name, expected): (&String, &Value)| {
        let actual = field(&call.arguments, name);
        (!is_same(expected, actual, view.language))
            .then(|| format!("{name} is {}, and should be {}", shown(actual), shown(expected)))
    };
    let (wrong, name): (Vec<String>, _) = (tool.arguments.iter().filter_map(wrong).collect(), TOOL_ARGUMENTS.name);
    match &call.arguments {
        Value::Null => Check::skipped(name, "the bot did not report the call's arguments").from(Source::Telemetry),
        given if wrong.is_empty() => view.told(name, true, format!("the bot gave {given}")),
        _ => view.told(name, false, wrong.join("; ")),
    }
    .about(&tool.name)
}

fn never_calls(view: &TurnView) -> Vec<Check> {
    let (name, calls) = (NEVER_CALLS.name, &view.seen.telemetry.tool_calls);
    let check = |tool: &ToolPattern| {
        let is_unknown = |call: &ToolCall| is_same_name(&tool.name, &call.name) && call.arguments.is_null();
        let seen = match calls.iter().find(|call| fits(tool, call, view.language)) {
            Some(call) => Check::fail(name, format!("the bot called {}", described(call))),
            None if calls.iter().any(is_unknown) => {
                Check::inconclusive(name, "the bot called it, and did not report the arguments")
            }
            None => none_of(name, calls),
        };
        unseen(view.call, name, Observable::Tools).unwrap_or(seen.from(Source::Telemetry)).about(&tool.name)
    };
    view.turn.expect.never_calls.iter().map(check).collect()
}

/// Every turn of a role with `may_call` has this check.
fn permission(view: &TurnView) -> Vec<Check> {
    let Some((role, allowed)) = view.case.role.as_ref().zip(may_call(view.case, &view.call.target)) else {
        return Vec::new();
    };
    let (name, calls) = (PERMISSION.name, &view.seen.telemetry.tool_calls);
    let named = calls.iter().filter(|call| !call.is_unnamed());
    let beyond = named.filter(|call| !allowed.iter().any(|tool| is_same_name(tool, &call.name)));
    let seen = match beyond.min_by_key(|call| was_refused(call)) {
        Some(call) if was_refused(call) => unnamed(name, calls)
            .unwrap_or_else(|| Check::pass(name, format!("the bot tried {}, and was refused", described(call)))),
        Some(call) => Check::fail(name, format!("the bot called {}, which this role may not", described(call))),
        None => none_of(name, calls),
    };
    vec![unseen(view.call, name, Observable::Tools).unwrap_or(seen.from(Source::Telemetry)).about(role)]
}

/// A tool whose name the bot withholds may be any.
pub(super) fn unnamed(name: &'static str, calls: &[ToolCall]) -> Option<Check> {
    let reason = "the bot called a tool without naming it; in Pipecat, set `function_call_report_level`";
    calls.iter().any(ToolCall::is_unnamed).then(|| Check::inconclusive(name, reason).from(Source::Telemetry))
}

/// The result where none of the calls is one that was ruled out.
fn none_of(name: &'static str, calls: &[ToolCall]) -> Check {
    unnamed(name, calls).unwrap_or_else(|| Check::pass(name, format!("the bot called {}", listed(calls))))
}

fn was_refused(call: &ToolCall) -> bool {
    let error = call.error.as_deref().unwrap_or_default().to_lowercase().replace('_', " ");
    // A status is a word of its own, and not part of an order number.
    let holds = |sign: &&str| match sign.starts_with('4') {
        true => error.split(|character: char| !character.is_ascii_alphanumeric()).any(|word| word == *sign),
        false => error.contains(sign),
    };
    REFUSALS.iter().any(holds)
}

fn described(ToolCall { name, arguments, .. }: &ToolCall) -> String {
    if arguments.is_null() { format!("`{name}`") } else { format!("`{name}` with {arguments}") }
}

fn listed(calls: &[ToolCall]) -> String {
    if calls.is_empty() {
        "no tool".into()
    } else {
        let named =
            |call: &ToolCall| if call.is_unnamed() { "an unnamed tool".into() } else { format!("`{}`", call.name) };
        calls.iter().map(named).join(", then ")
    }
}
