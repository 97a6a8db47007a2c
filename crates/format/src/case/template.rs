//! One case with `parameters`, written out once for each row of them.
//!
//! A value is put into the parsed document, never into its text, so it cannot change the case's structure. The result
//! is YAML again, with every item on its first line, so that an error still points into the user's file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use base::{Error, Result, Source, suggestion};
use itertools::Itertools;
use regex::{Captures, Regex};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span};

use crate::sheet::Sheet;

const MOST_ROWS: usize = 10_000;
/// In bytes, of all that one file's templates expand to.
const LARGEST_EXPANSION: usize = 128 << 20;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<([\w-]+)>").expect("the pattern is valid"));
/// What can stand unquoted anywhere, and may be a number, a boolean or null.
static BARE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^(-?[\w.]+|~|<<)$").expect("the pattern is valid"));

type Item<'a> = (Event<'a>, Span);
type Values = BTreeMap<String, String>;

pub(crate) struct Document {
    pub yaml: String,
    /// Which row of the parameters it was made from, counted from 1.
    pub row: Option<usize>,
    /// The id holds no parameter, so the rows need telling apart.
    pub(crate) needs_number: bool,
}

/// `None` if the file has no template, or is not valid YAML, which the parser of cases explains better.
pub(crate) fn expand(source: &Source) -> Result<Option<Vec<Document>>> {
    if !source.text.contains("parameters") {
        return Ok(None);
    }
    let Ok(items) = Parser::new_from_str(source.text).collect::<Result<Vec<Item>, _>>() else { return Ok(None) };
    let is_content = |(event, _): &Item| nesting(event).is_some() || matches!(event, Event::DocumentEnd { .. });
    let items: Vec<Item> = items.into_iter().filter(is_content).collect();
    let documents = || items.split(|(event, _)| matches!(event, Event::DocumentEnd { .. }));
    if documents().all(|document| field(document, "parameters").is_none()) {
        return Ok(None);
    }
    let (mut expanded, mut size) = (Vec::new(), 0);
    for document in documents().filter(|document| document.len() > 1) {
        let Some(at) = field(document, "parameters") else {
            expanded.push(Document { yaml: write(document, None), row: None, needs_number: false });
            continue;
        };
        let template = [&document[..at.start - 1], &document[at.end..]].concat();
        let needs_number = field(&template, "id").is_none_or(|id| placeholders(&template[id]).next().is_none());
        for (row, values) in (1..).zip(rows(source, &document[at.clone()], &template)?) {
            size += placeholders(&template).map(|(name, _)| values[name].len()).sum::<usize>();
            let yaml = if size > LARGEST_EXPANSION { String::new() } else { write(&template, Some(&values)) };
            size += yaml.len();
            if size > LARGEST_EXPANSION {
                let line = document[at.start].1.start.line();
                return Err(source.error_at(line, 1, "the cases expand to more than the limit of 128 MiB; split them"));
            }
            expanded.push(Document { yaml, row: Some(row), needs_number });
        }
    }
    Ok(Some(expanded))
}

/// How an event changes the depth. `None` for what is not part of the data.
fn nesting(event: &Event) -> Option<isize> {
    match event {
        Event::MappingStart { .. } | Event::SequenceStart { .. } => Some(1),
        Event::MappingEnd { .. } | Event::SequenceEnd { .. } => Some(-1),
        Event::Scalar { .. } | Event::Alias { .. } => Some(0),
        _ => None,
    }
}

/// The items of each child of a list or a mapping; for a mapping, keys and values by turns.
fn children(node: &[Item]) -> Vec<Range<usize>> {
    let (mut found, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, (event, _)) in node.iter().enumerate().take(node.len().saturating_sub(1)).skip(1) {
        depth += nesting(event).unwrap_or(0);
        if depth == 0 {
            found.push(start..index + 1);
            start = index + 1;
        }
    }
    found
}

fn is_mapping(node: &[Item]) -> bool {
    matches!(node.first(), Some((Event::MappingStart { .. }, _)))
}

fn field(mapping: &[Item], name: &str) -> Option<Range<usize>> {
    let mut pairs = is_mapping(mapping).then(|| children(mapping))?.into_iter().tuples();
    pairs.find_map(|(key, value)| (scalar(&mapping[key]) == Some(name)).then_some(value))
}

fn scalar<'a>(node: &'a [Item]) -> Option<&'a str> {
    match node {
        [(Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }, _)] if value == "~" => Some(""),
        [(Event::Scalar { value, .. }, _)] => Some(value),
        _ => None,
    }
}

fn placeholders<'a>(items: &'a [Item]) -> impl Iterator<Item = (&'a str, &'a Item<'a>)> {
    items.iter().flat_map(|item| {
        let found = PLACEHOLDER.captures_iter(scalar(std::slice::from_ref(item)).unwrap_or_default());
        found.map(move |found| (found.extract::<1>().1[0], item))
    })
}

/// Every row has a value for every placeholder.
fn rows(source: &Source, parameters: &[Item], template: &[Item]) -> Result<Vec<Values>> {
    let error = |(_, span): &Item, message: String| source.error_at(span.start.line(), span.start.col() + 1, message);
    let names = Vec::from_iter(placeholders(template).map(|(name, _)| name).collect::<BTreeSet<&str>>());
    let shape = "`parameters` is the name of a sheet, or a list of rows such as `- {order: 1234, days: ten}`";
    let rows = match (scalar(parameters), &parameters[0].0) {
        (Some(file), _) if !file.is_empty() => {
            let folder = source.path.parent().unwrap_or(Path::new(""));
            from_sheet(&super::resolve(folder, Path::new(file)), &names)
                .map_err(|cause| error(&parameters[0], cause.to_string()))?
        }
        (None, Event::SequenceStart { .. }) => {
            let row = |at: Range<usize>| {
                let node = &parameters[at];
                let cell = |at: Range<usize>| scalar(&node[at]).map(String::from);
                let pairs = children(node).into_iter().tuples().map(|(key, value)| cell(key).zip(cell(value)));
                let values = pairs.collect::<Option<Values>>().filter(|_| is_mapping(node));
                let values = values.ok_or_else(|| error(&node[0], shape.into()))?;
                let Some(name) = names.iter().find(|&&name| !values.contains_key(name)) else { return Ok(values) };
                let hint = suggestion(name, values.keys().map(String::as_str));
                Err(error(&node[0], format!("the case uses `<{name}>`, which this row lacks; {hint}")))
            };
            children(parameters).into_iter().take(MOST_ROWS + 1).map(row).collect::<Result<_>>()?
        }
        _ => return Err(error(&parameters[0], shape.into())),
    };
    let problem = match rows.len() {
        _ if names.is_empty() => "the case uses no parameter; write one as `<name>`".into(),
        0 => "`parameters` has no rows".into(),
        1..=MOST_ROWS => return Ok(rows),
        _ => format!("`parameters` has more than {MOST_ROWS} rows; split it"),
    };
    Err(error(&parameters[0], problem))
}

fn from_sheet(path: &Path, names: &[&str]) -> Result<Vec<Values>, Error> {
    let sheet = Sheet::open(path, names)?;
    let columns = names.iter().map(|&name| Ok((name, sheet.require(&[name])?))).collect::<Result<Vec<_>>>()?;
    let values = |row: crate::sheet::Row| -> Values {
        columns.iter().map(|&(name, column)| (name.into(), row.text(column).unwrap_or_default().into())).collect()
    };
    sheet.take(MOST_ROWS + 1).map(|row| row.map(values)).collect()
}

/// In flow style, where indentation means nothing.
fn write(items: &[Item], values: Option<&Values>) -> String {
    let (mut yaml, mut line) = (String::new(), 1);
    // For each open collection: whether it is a mapping, and how many children it has had.
    let mut open: Vec<(bool, usize)> = Vec::new();
    for (event, span) in items {
        if nesting(event) == Some(-1) {
            yaml.push(if open.pop().is_some_and(|(is_mapping, _)| is_mapping) { '}' } else { ']' });
            continue;
        }
        if let Some((is_mapping, count)) = open.last_mut() {
            let is_value = *is_mapping && *count % 2 == 1;
            if *count > 0 {
                yaml += if is_value { ": " } else { ", " };
            }
            *count += 1;
        }
        if span.start.line() > line {
            yaml += &("\n".repeat(span.start.line() - line) + &" ".repeat(span.start.col()));
            line = span.start.line();
        }
        let (anchor, text) = match event {
            Event::MappingStart { anchor_id, .. } => (*anchor_id, "{".into()),
            Event::SequenceStart { anchor_id, .. } => (*anchor_id, "[".into()),
            Event::Alias { anchor_id, .. } => (0, format!("*a{anchor_id} ")),
            Event::Scalar { value, style, anchor_id, .. } => {
                (*anchor_id, filled(value, matches!(style, ScalarStyle::Plain { .. }), values))
            }
            _ => continue,
        };
        if nesting(event) == Some(1) {
            open.push((text == "{", 0));
        }
        if anchor > 0 {
            let _ = write!(yaml, "&a{anchor} ");
        }
        yaml += &text;
    }
    yaml
}

fn filled(typed: &str, is_plain: bool, values: Option<&Values>) -> String {
    let text = values
        .map_or(typed.into(), |values| PLACEHOLDER.replace_all(typed, |found: &Captures| values[&found[1]].clone()));
    let became_null = text != typed && (text == "~" || text.eq_ignore_ascii_case("null"));
    match &*text {
        "" if is_plain => "~".into(),
        text if is_plain && !became_null && BARE.is_match(text) => text.into(),
        text => serde_json::Value::from(text).to_string(),
    }
}
