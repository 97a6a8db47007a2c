//! JSON Lines, or one JSON array of objects. A nested value is given as its JSON text.

use std::path::Path;

use serde_json::{Map, Value};

use super::{MOST_COLUMNS, Records, error_at};
use crate::error::{Error, Result};
use crate::text;

type Objects = Box<dyn Iterator<Item = Result<(usize, Map<String, Value>)>>>;

pub fn is_json(path: &Path) -> Result<bool> {
    let first = first_line(path)?;
    let rest = first.trim_start_matches(['[', ' ']);
    Ok(rest.starts_with('{') || first.starts_with('[') && matches!(rest, "" | "]"))
}

pub fn read(path: &Path) -> Result<(Vec<String>, Records)> {
    // A field may first appear in the last line.
    let mut names: Vec<String> = Vec::new();
    for object in objects(path)? {
        let (line, object) = object?;
        names.extend(object.into_iter().map(|(name, _)| name).filter(|name| !names.contains(name)).collect::<Vec<_>>());
        if names.len() > MOST_COLUMNS {
            return Err(error_at(path, line, format!("the file has more than {MOST_COLUMNS} different fields")));
        }
    }
    let columns = names.clone();
    let records = objects(path)?.map(move |object| {
        let (line, mut object) = object?;
        let cell = |name: &String| match object.get_mut(name).map(Value::take) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text,
            Some(other) => other.to_string(),
        };
        Ok((line, columns.iter().map(cell).collect()))
    });
    Ok((names, Box::new(records)))
}

fn first_line(path: &Path) -> Result<String> {
    let first = text::stream_file(path)?.find(|line| line.as_ref().map_or(true, |line| !line.trim().is_empty()));
    Ok(first.transpose().map_err(|cause| Error::bad_file(path, cause))?.unwrap_or_default().trim().into())
}

fn objects(path: &Path) -> Result<Objects> {
    if first_line(path)?.starts_with('[') {
        let objects: Vec<Map<String, Value>> =
            serde_json::from_str(&text::read_file_up_to(path, super::LARGEST_UNSTREAMED_MIB)?)
                .map_err(|cause| Error::bad_file(path, cause))?;
        return Ok(Box::new((1..).zip(objects).map(Ok)));
    }
    let (lines, path) = (text::stream_file(path)?, path.to_owned());
    Ok(Box::new((1..).zip(lines).filter_map(move |(number, line)| {
        let line = match line {
            Ok(line) => line,
            Err(cause) => return Some(Err(Error::bad_file(&path, cause))),
        };
        let line = Some(super::trimmed(&line)).filter(|line| !line.is_empty())?;
        Some(serde_json::from_str(line).map(|object| (number, object)).map_err(|cause| {
            let message = cause.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            error_at(&path, number, format!("{cause}; each line should be one JSON object"))
        }))
    })))
}
