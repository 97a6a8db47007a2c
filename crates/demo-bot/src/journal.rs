//! The bot's clock, and its events as a file of JSON Lines.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Instant, SystemTime};

use audio::Millis;
use base::{Error, Result};
use serde::Serialize;

/// Milliseconds since the Unix epoch, on a clock that does not jump when the system's is set.
pub(crate) fn time_of(instant: Instant) -> Millis {
    static ORIGIN: LazyLock<(Instant, Millis)> =
        LazyLock::new(|| (Instant::now(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().into()));
    let (origin, time) = *ORIGIN;
    time + Millis::from(instant - origin) - Millis::from(origin - instant)
}

pub(crate) fn now() -> Millis {
    time_of(Instant::now())
}

/// The bot's own record of the sound, against which a rig's timing can be checked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Moment {
    CallerStarted,
    CallerStopped,
    BotStarted,
    BotStopped,
    /// It decided to stop for a caller who talked over it.
    Interrupted,
    Chimed,
}

pub struct Journal {
    file: Option<(PathBuf, Mutex<File>)>,
}

impl Journal {
    /// Without a path, events are dropped.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| match File::options().create(true).append(true).open(path) {
            Ok(file) => Ok((path.into(), Mutex::new(file))),
            Err(cause) => Err(Error::bad_file(path, cause)),
        };
        Ok(Self { file: path.map(open).transpose()? })
    }

    /// `event` is a JSON object, to which the number of the call is added.
    pub fn write(&self, call: usize, event: &impl Serialize) -> Result<()> {
        let Some((path, file)) = &self.file else { return Ok(()) };
        let mut line = serde_json::to_value(event).map_err(Error::rig)?;
        line["call"] = call.into();
        // One write for each line, so that a reader never waits for half of one.
        let written = file.lock().unwrap_or_else(PoisonError::into_inner).write_all(format!("{line}\n").as_bytes());
        written.map_err(|cause| Error::cannot_write(path, cause))
    }

    pub(crate) fn mark(&self, call: usize, moment: Moment, at: Millis) -> Result<()> {
        self.write(call, &serde_json::json!({ "at_ms": at, "type": moment }))
    }
}
