//! An entry of a production log.

use std::path::Path;

use analysis::evidence::Reader;
use base::{Error, Result};
use format::case::Turn;

use super::faults::{Heard, bad_call};
use super::{BadCall, Choice, Exchange};
use crate::production::log::{CallLog, LoggedCall, Wanted};

/// Where in a log. A line or row chooses both the call and the turn.
#[derive(Clone, Copy)]
pub(crate) struct Position<'a> {
    pub(crate) sheet: Option<&'a str>,
    pub(crate) line: Option<usize>,
}

/// `unread` is told of each part of the log that cannot be read.
pub(crate) fn from_log(
    path: &Path,
    mut choice: Choice,
    position: Position,
    reader: &Reader,
    unread: impl FnMut(Error),
) -> Result<BadCall> {
    let (call, line) = (chosen_call(path, choice.call, position, unread)?, position.line);
    let on_line: Vec<usize> =
        (1..).zip(&call.turns).filter(|(_, turn)| Some(turn.line) == line).map(|(at, _)| at).collect();
    if let [turn] = on_line[..] {
        choice.turn = choice.turn.or(Some(turn));
    }
    let heard = call.turns.iter().map(|logged| Heard {
        turn: Turn { user: Some(logged.caller.clone()), audio: logged.audio.clone(), ..Turn::default() },
        exchange: Exchange { reply: logged.bot.clone(), ..Exchange::default() },
        latency: None,
        apology: None,
    });
    let sheet = call.sheet.as_ref().map_or(String::new(), |sheet| format!("[{sheet}]"));
    let source = format!("{}{sheet}, line {}", path.file_name().unwrap_or_default().display(), call.line);
    let mut bad = bad_call(source, heard.collect(), call.language(), choice, reader)?;
    (bad.case.scenario, bad.is_logged) = (call.scenario, true);
    Ok(bad)
}

fn chosen_call(path: &Path, id: Option<&str>, position: Position, mut unread: impl FnMut(Error)) -> Result<LoggedCall> {
    let Position { sheet, line } = position;
    let is_on_line = |call: &LoggedCall, line| call.line == line || call.turns.iter().any(|turn| turn.line == line);
    let is_chosen = |call: &LoggedCall| {
        id.is_none_or(|id| call.id == id)
            && line.is_none_or(|line| is_on_line(call, line))
            && sheet.is_none_or(|sheet| call.sheet.as_deref() == Some(sheet))
    };
    let calls = CallLog::open(path, Wanted::Words)?.calls.filter_map(|call| call.map_err(&mut unread).ok());
    let mut chosen = calls.filter(is_chosen);
    let Some(call) = chosen.next() else {
        let id = id.map_or(String::new(), |id| format!(" `{id}`"));
        let line = line.map_or(String::new(), |line| format!(" that starts or has a caller's turn on line {line}"));
        let sheet = sheet.map_or(String::new(), |sheet| format!(" in the worksheet `{sheet}`"));
        return Err(Error::bad_file(path, format!("it has no call{id}{line}{sheet}")));
    };
    let advice = match chosen.next() {
        None => return Ok(call),
        Some(other) if other.sheet != call.sheet => "several worksheets have such a call; choose one with --sheet",
        Some(_) => "it holds several calls; choose one with --call or --line",
    };
    Err(Error::bad_file(path, format!("{advice}, as `voicerig mine` lists them")))
}
