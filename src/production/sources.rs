//! Streams the calls in logs and recordings.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use analysis::evidence::{Channel, Channels, RecordedCall, RecordedTurn, Sides, Tracks, Transcriber};
use audio::Span;
use base::{Error, Result};
use chrono::{DateTime, Local, NaiveDate, NaiveDateTime};
use format::sheet::DateOrder;
use language::Language;
use measure::Timeline;
use regex::Regex;

use crate::corpus::files;
use crate::production::log::{CallLog, LoggedCall, LoggedTurn, Wanted};

type Calls = Box<dyn Iterator<Item = Result<Call>>>;

#[derive(clap::Args)]
pub(crate) struct Sources {
    /// Logs (CSV, xlsx or JSON Lines), stereo recordings, or folders of them
    #[arg(required = true, value_name = "LOG|RECORDING")]
    paths: Vec<PathBuf>,
    /// How to read 01/02/2026, where no date in a log shows it
    #[arg(long, value_name = "ORDER")]
    dates: Option<DateOrder>,
    /// In a recording, the channel that holds the caller [default: told from the words, or else left]
    #[arg(long, value_name = "SIDE")]
    caller_channel: Option<Channel>,
    /// Of the recordings [default: detected in each]
    #[arg(long)]
    language: Option<Language>,
}

pub(crate) struct Call {
    pub(crate) file: PathBuf,
    pub(crate) logged: LoggedCall,
    /// For a recording, where the caller speaks in each turn.
    pub(crate) spoken: Option<Vec<Span>>,
    pub(crate) channels: Option<Channels>,
}

impl Sources {
    /// A folder that holds logs gives only those, since its recordings are likely the clips that they name.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        let mut all = Vec::new();
        for path in &self.paths {
            let found = if path.is_dir() { files::listed(path)? } else { vec![path.clone()] };
            let (recordings, others): (Vec<PathBuf>, Vec<PathBuf>) =
                found.into_iter().partition(|it| files::is_audio(it));
            let is_log = |file: &PathBuf| {
                file == path || files::is_sheet(file) || files::ends_in(file, &["jsonl", "ndjson", "json"])
            };
            let logs: Vec<PathBuf> = others.into_iter().filter(is_log).collect();
            if logs.is_empty() && recordings.is_empty() {
                return Err(Error::bad_file(path, "this folder holds no log or recording"));
            }
            all.extend(if logs.is_empty() { recordings } else { logs });
        }
        Ok(all)
    }

    /// How many calls the file has, and the calls, of which only the one in hand is in memory. An error stands in place
    /// of a part of a log that cannot be read.
    pub(crate) fn read(&self, file: &Path, transcriber: &mut Transcriber) -> Result<(usize, Calls)> {
        if files::is_audio(file) {
            return Ok((1, Box::new(std::iter::once(Ok(self.recording(file, transcriber)?)))));
        }
        let (log, file) = (CallLog::open(file, Wanted::Details(self.dates))?, file.to_owned());
        let call = move |logged| Call { file: file.clone(), logged, spoken: None, channels: None };
        Ok((log.call_count, Box::new(log.calls.map(move |logged| logged.map(&call)))))
    }

    fn recording(&self, path: &Path, transcriber: &mut Transcriber) -> Result<Call> {
        let sides = Sides { caller_channel: self.caller_channel, ..Sides::default() };
        let Tracks { caller, bot, channels } = sides.read(path, Some(transcriber), self.language)?;
        let timeline = Timeline::survey(&caller, &bot)?;
        let call = RecordedCall::transcribe(&timeline, &caller, self.language, transcriber)?;
        let turns = call.bots_turns();
        let spoken = turns.iter().map(RecordedTurn::spoken).collect();
        let logged = |turn: &RecordedTurn| LoggedTurn {
            caller: turn.caller_text.clone().unwrap_or_default(),
            bot: turn.reply.as_ref().map(|reply| reply.text.clone()),
            ..LoggedTurn::default()
        };
        let logged = LoggedCall {
            id: path.file_stem().unwrap_or_default().display().to_string(),
            started: recorded_at(path),
            turns: turns.iter().map(logged).collect(),
            ..LoggedCall::default()
        };
        Ok(Call { file: path.into(), logged, spoken: Some(spoken), channels })
    }
}

/// The date in the file's name, or else when it was last written.
fn recorded_at(path: &Path) -> Option<NaiveDateTime> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|\D)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:\d{6})?(?:\D|$)").expect("the pattern is valid")
    });
    let name = path.file_name()?.to_string_lossy();
    let named = DATE.captures_iter(&name).find_map(|found| {
        NaiveDate::from_ymd_opt(found[1].parse().ok()?, found[2].parse().ok()?, found[3].parse().ok()?)
    });
    named
        .map(Into::into)
        .or_else(|| Some(DateTime::<Local>::from(path.metadata().ok()?.modified().ok()?).naive_local()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recording_is_dated_by_its_name_and_not_by_a_number_in_it() {
        let day = |name: &str| recorded_at(Path::new(name)).map(|at| at.date().to_string());
        for name in ["2026-03-09 call.wav", "in_20260309_1402.wav", "13820261101-20260309140259.wav"] {
            assert_eq!(day(name).as_deref(), Some("2026-03-09"), "{name}");
        }
        assert_eq!(day("order-20269999.wav"), None);
    }
}
