//! Faults in a reply's words. These need no expectation in the case, and are silent on a reply that has none.

use format::evidence::{ContentFault, ContentFaults};

use super::TurnView;
use crate::check::{Check, Outcome};

pub fn content(view: &TurnView) -> Vec<Check> {
    let ContentFaults { markup, language, repetition, digits } = &view.seen.content;
    let faults = [
        ("markup", markup.as_slice()),
        ("language", language.as_slice()),
        ("repetition", repetition.as_slice()),
        ("digits", digits.as_slice()),
    ];
    let check = |name, fault: &ContentFault| {
        let outcome = if fault.is_sure { Outcome::Fail } else { Outcome::Inconclusive };
        Check::new(name, outcome, &fault.reason).at(fault.span)
    };
    faults.into_iter().flat_map(|(name, faults)| faults.iter().map(move |fault| check(name, fault))).collect()
}
