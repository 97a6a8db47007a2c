//! An entry of a production log.

use std::path::Path;

use super::faults::{Heard, bad_call};
use super::{BadCall, Choice, Exchange};
use crate::calllog::{CallLog, LoggedCall};
use crate::case::Turn;
use crate::error::{Error, Result};
use crate::evidence::reading::Reader;

/// `line` is a line or row of the file, which chooses both the call and the turn.
pub fn from_log(path: &Path, mut choice: Choice, line: Option<usize>, reader: &Reader) -> Result<BadCall> {
    let call = chosen_call(path, choice.call, line)?;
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
    let source = format!("{}, line {}", path.file_name().unwrap_or_default().display(), call.line);
    let mut bad = bad_call(source, heard.collect(), call.language(), choice, reader)?;
    bad.case.scenario = call.scenario;
    Ok(bad)
}

fn chosen_call(path: &Path, id: Option<&str>, line: Option<usize>) -> Result<LoggedCall> {
    let is_on_line = |call: &LoggedCall, line| call.line == line || call.turns.iter().any(|turn| turn.line == line);
    let is_chosen =
        |call: &LoggedCall| id.is_none_or(|id| call.id == id) && line.is_none_or(|line| is_on_line(call, line));
    // An error is kept, so that it is reported.
    let mut chosen = CallLog::open(path, None)?.filter(|call| call.as_ref().map_or(true, is_chosen));
    let Some(call) = chosen.next().transpose()? else {
        let named = id
            .map(|id| format!(" `{id}`"))
            .into_iter()
            .chain(line.map(|line| format!(" that starts or has a caller's turn on line {line}")));
        return Err(Error::bad_file(path, format!("it has no call{}", named.collect::<String>())));
    };
    if id.is_none() && line.is_none() && chosen.next().is_some() {
        return Err(Error::bad_file(
            path,
            "it holds several calls; choose one with --call or --line, as `voicerig mine` lists them",
        ));
    }
    Ok(call)
}
