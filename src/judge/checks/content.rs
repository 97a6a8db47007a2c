//! Faults in a reply's words. These need no expectation in the case.

use super::TurnView;
use crate::judge::check::Check;

pub fn content(_view: &TurnView) -> Vec<Check> {
    Vec::new()
}
