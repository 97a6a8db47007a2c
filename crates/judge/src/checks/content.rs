//! Faults in a reply's words. These need no expectation in the case, and are silent on a reply that has none.

use format::case::DefaultCheck;
use format::evidence::ContentFault;
use format::telemetry::Stage;

use super::definition::{Bucket, Definition, Knowledge, Trace};
use crate::{Check, Outcome};

pub(crate) static MARKUP: Definition = Definition::new(
    "markup",
    Bucket::Wording,
    ["Markup read aloud", "念出标记或代码"],
    "The reply holds no markup, code or placeholder.",
)
.on_turns(|view| faults(&MARKUP, view.seen.content.markup.as_slice()))
.transcribed()
.by_default(DefaultCheck::Markup, 1);
pub(crate) static LANGUAGE: Definition = Definition::new(
    "language",
    Bucket::Wording,
    ["Language of the reply", "回复的语言"],
    "The reply is in the case's language.",
)
.on_turns(|view| faults(&LANGUAGE, view.seen.content.language.as_slice()))
.by_default(DefaultCheck::Language, 1);
pub(crate) static REPETITION: Definition =
    Definition::new("repetition", Bucket::Wording, ["Repeated reply", "重复回复"], "The reply does not repeat itself.")
        .on_turns(|view| faults(&REPETITION, view.seen.content.repetition.as_slice()))
        .transcribed()
        .by_default(DefaultCheck::Repetition, 1);
pub(crate) static DIGITS: Definition = Definition::new(
    "digits",
    Bucket::Wording,
    ["Digits as written", "数字与文本一致"],
    "Numbers are spoken as the bot's own text has them.",
)
.on_turns(|view| faults(&DIGITS, view.seen.content.digits.as_slice()))
.knowing(Knowledge::Numbers)
.by_default(DefaultCheck::Digits, 1)
.traced(Trace::Stage(Stage::Tts));

fn faults(definition: &Definition, found: &[ContentFault]) -> Vec<Check> {
    let check = |fault: &ContentFault| {
        let outcome = if fault.is_sure { Outcome::Fail } else { Outcome::Inconclusive };
        Check::new(definition.name, outcome, &fault.reason).at(fault.span)
    };
    found.iter().map(check).collect()
}
