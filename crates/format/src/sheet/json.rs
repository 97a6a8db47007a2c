//! JSON Lines, a JSON array of objects, or indented objects. A nested value is given as its JSON text.

use std::path::Path;

use base::{Error, Result, read_file_up_to, start_of_file, stream_file};
use serde_json::{Map, Value};

use super::{MOST_COLUMNS, Records, error_at};

type Objects = Box<dyn Iterator<Item = Result<(usize, Map<String, Value>)>>>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Array,
    Lines,
    /// One object or several, each over many lines.
    Indented,
}

impl Layout {
    /// `None` if the file is not JSON.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>> {
        let start = start_of_file(path)?;
        let start = start.trim_start();
        Ok(match start.strip_prefix('[').map(str::trim_start) {
            Some(items) => (items.is_empty() || items.starts_with(['{', ']'])).then_some(Self::Array),
            None if start.lines().next().is_some_and(|line| line.trim() == "{") => Some(Self::Indented),
            None => start.starts_with('{').then_some(Self::Lines),
        })
    }
}

pub(crate) fn read(path: &Path, layout: Layout) -> Result<(Vec<String>, Records)> {
    // A field may first appear in the last line. A bad line is named in its place, unless there is no other.
    let (mut names, mut first_error) = (Vec::<String>::new(), None);
    for object in objects(path, layout)? {
        let Ok((line, object)) = object.map_err(|error| _ = first_error.get_or_insert(error)) else { continue };
        names.extend(object.into_iter().map(|(name, _)| name).filter(|name| !names.contains(name)).collect::<Vec<_>>());
        if names.len() > MOST_COLUMNS {
            return Err(error_at(path, line, format!("the file has more than {MOST_COLUMNS} different fields")));
        }
    }
    if let Some(error) = first_error.filter(|_| names.is_empty()) {
        return Err(error);
    }
    let columns = names.clone();
    let records = objects(path, layout)?.map(move |object| {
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

fn objects(path: &Path, layout: Layout) -> Result<Objects> {
    if layout != Layout::Lines {
        let whole = read_file_up_to(path, super::LARGEST_UNSTREAMED_MIB)?;
        let objects: serde_json::Result<Vec<Map<String, Value>>> = match layout {
            Layout::Array => serde_json::from_str(&whole),
            _ => serde_json::Deserializer::from_str(&whole).into_iter().collect(),
        };
        return Ok(Box::new((1..).zip(objects.map_err(|cause| Error::bad_file(path, cause))?).map(Ok)));
    }
    let (lines, path) = (stream_file(path)?, path.to_owned());
    Ok(Box::new((1..).zip(lines).filter_map(move |(number, line)| {
        let line = match &line {
            Ok(line) => Some(super::trimmed(line)).filter(|line| !line.is_empty())?,
            Err(cause) => return Some(Err(Error::bad_file(&path, cause))),
        };
        Some(serde_json::from_str(line).map(|object| (number, object)).map_err(|cause| {
            let message = cause.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            error_at(&path, number, format!("{cause}; each line should be one JSON object"))
        }))
    })))
}
