//! Exit codes.

use std::process::ExitCode;

use base::Error;
use judge::Verdict;

pub(crate) const HELP: &str =
    "Exit codes: 0 passed, 1 the bot failed, 2 bad input or usage, 3 rig fault or inconclusive.";

/// In rising precedence: where several apply, the greatest wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Passed,
    Inconclusive,
    BotFailed,
    BadInput,
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        if error.is_input() { Self::BadInput } else { Self::Inconclusive }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::Inconclusive => Self::Inconclusive,
            Verdict::Fail => Self::BotFailed,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Passed => 0,
            Exit::BotFailed => 1,
            Exit::BadInput => 2,
            Exit::Inconclusive => 3,
        })
    }
}
