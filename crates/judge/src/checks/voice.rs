//! Faults in a reply's sound. These need no expectation in the case.

use format::case::DefaultCheck;
use format::evidence::Attributed;
use format::telemetry::Stage;

use super::definition::{Bucket, Definition, Trace};
use super::view::TurnView;
use crate::Check;

pub(crate) static VOICE: Definition =
    Definition::new("voice", Bucket::Wording, ["Sound of the voice", "音质"], "The voice has no audible fault.")
        .on_turns(voice)
        .by_default(DefaultCheck::Voice, 1)
        .traced(Trace::Stage(Stage::Tts));

/// One for each fault, or else one for them all. A call in text has none.
fn voice(view: &TurnView) -> Vec<Check> {
    let (name, found) = (VOICE.name, &view.seen.voice);
    if found.was_examined && found.faults.is_empty() {
        return vec![Check::pass(name, "no fault was heard in the voice")];
    }
    let check = |Attributed { fault, excuse }: &Attributed| {
        match excuse {
            None => Check::fail(name, fault.kind.to_string()),
            Some(excuse) => Check::skipped(name, format!("{}, but {excuse}", fault.kind)),
        }
        .about(fault.kind.name())
        .at(Some(fault.span))
    };
    found.faults.iter().map(check).collect()
}
