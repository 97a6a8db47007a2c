//! Faults in a reply's sound. These need no expectation in the case.

use super::TurnView;
use crate::judge::check::Check;

pub fn voice(_view: &TurnView) -> Vec<Check> {
    Vec::new()
}
