//! Faults in a reply's sound. These need no expectation in the case.

use format::evidence::Attributed;

use super::TurnView;
use crate::check::{Check, Outcome};

/// One for each fault, or else one for them all. A call in text has none.
pub fn voice(view: &TurnView) -> Vec<Check> {
    let (name, found) = ("voice", &view.seen.voice);
    if found.was_examined && found.faults.is_empty() {
        return vec![Check::new(name, Outcome::Pass, "no fault was heard in the voice")];
    }
    let check = |Attributed { fault, excuse }: &Attributed| {
        match excuse {
            None => Check::new(name, Outcome::Fail, fault.kind.to_string()),
            Some(excuse) => Check::new(name, Outcome::Skipped, format!("{}, but {excuse}", fault.kind)),
        }
        .about(fault.kind.name())
        .at(Some(fault.span))
    };
    found.faults.iter().map(check).collect()
}
