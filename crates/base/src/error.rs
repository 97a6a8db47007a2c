//! The two ways a command can go wrong that are not the bot's fault.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, derive_more::Display)]
#[non_exhaustive]
pub enum Error {
    /// The user must fix a file, flag or name: exit code 2.
    Input(String),
    /// The rig or its surroundings failed: exit code 3.
    Rig(String),
}

impl Error {
    pub fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    pub fn rig(message: impl Display) -> Self {
        Self::Rig(message.to_string())
    }

    /// The user must fix something, as against a fault of the rig.
    pub fn is_input(&self) -> bool {
        matches!(self, Self::Input(_))
    }

    /// A file that the user named cannot be used.
    pub fn bad_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    /// The rig could not write a file of its own.
    pub fn cannot_write(path: &Path, cause: impl Display) -> Self {
        Self::Rig(format!("cannot write {}: {cause}", path.display()))
    }

    /// The same error, with the place or the task in front.
    pub fn within(self, context: impl Display) -> Self {
        match self {
            Self::Input(message) => Self::Input(format!("{context}: {message}")),
            Self::Rig(message) => Self::Rig(format!("{context}: {message}")),
        }
    }
}

impl std::error::Error for Error {}

/// The innermost cause of a library's error, which is the one that says what happened.
pub fn innermost(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), innermost)
}
