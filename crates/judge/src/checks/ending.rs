//! How the call ended. One that ended early is reported once, by the first of these checks that applies.

use format::recording::Ending;

use super::reply::REPLY;
use super::view::CallView;
use super::{Bucket, Definition};
use crate::{Check, Outcome, Source};

pub(crate) static LINE: Definition =
    Definition::new("line", Bucket::Actions, ["Line protocol", "线路协议"], "The bot kept to the protocol.")
        .on_calls(ending)
        .automatic();
pub(crate) static SCRIPT: Definition = Definition::new(
    "script",
    Bucket::Actions,
    ["Following the script", "对话未偏离脚本"],
    "The conversation did not derail.",
)
.on_calls(ending)
.automatic();
pub(crate) static CALLER: Definition = Definition::new(
    "caller",
    Bucket::Wording,
    ["Keeping the caller", "来电者未愤而挂断"],
    "A reacting caller's call ended well.",
)
.on_calls(ending)
.automatic();

fn ending(view: &CallView) -> Vec<Check> {
    let (call, played, planned) = (view.call, view.call.turns.len(), view.case.turns.len());
    let hung_up_early = call.hung_up && played < planned && !view.last_checks.iter().any(|check| check.fails(&REPLY));
    let script = |outcome, reason: String| Check::new(SCRIPT.name, outcome, reason);
    let check = if let Some(reason) = &call.peer_fault {
        Check::fail(LINE.name, format!("the bot broke the line's protocol: {reason}")).from(Source::Line)
    } else if let Some(reason) = &call.derailed {
        script(Outcome::Fail, format!("the conversation derailed: {reason}"))
    } else if call.handoff.is_some() && played < planned {
        let was = if call.handoff_is_unconfirmed { "may have been" } else { "was" };
        script(Outcome::Inconclusive, format!("the call {was} passed on before turn {}", played + 1))
    } else if hung_up_early {
        script(Outcome::Fail, format!("the bot hung up before turn {}", played + 1)).from(Source::Line)
    } else if let Some(reactions) = &call.reactions {
        let outcome = match reactions.ending {
            Ending::Settled | Ending::HandedOff | Ending::OutOfTurns => Outcome::Pass,
            Ending::HungUp | Ending::BotLeft => Outcome::Fail,
            Ending::LeftWaiting => Outcome::Inconclusive,
        };
        let reason = format!("{}, with anger at {}", reactions.ending, reactions.final_anger());
        Check::new(CALLER.name, outcome, reason).from(Source::Inference)
    } else if planned == 0 {
        script(Outcome::Inconclusive, "the call ended before the caller could speak".into())
    } else {
        return Vec::new();
    };
    Vec::from_iter(call.rig_fault.is_none().then_some(check))
}
