//! The sheet on which a person reviews proposed redactions and adds their own.

use std::collections::HashMap;
use std::path::Path;

use audio::{Millis, Span};
use base::{Error, Result, suggestion};
use format::corpus::{Corpus, Entry};
use format::sheet::{self, Cell, Sheet, Table};
use language::redaction::{self, Kind};
use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use crate::corpus::files;

const COLUMNS: [&str; 8] = ["file", "action", "kind", "words", "start_ms", "end_ms", "text", "heard"];
const EVERY_CLIP: &str = "*";
/// No word is shorter, so such times are seconds.
const SHORTEST_SPAN: Millis = Millis(50.0);

/// Something to take out. It has words, or a span, or both.
#[derive(Debug, Clone)]
pub(crate) struct Mark {
    pub(crate) kind: Kind,
    /// As the clip's text has them.
    pub(crate) words: Option<String>,
    pub(crate) span: Option<Span>,
}

pub(crate) struct Proposal<'a> {
    pub(crate) entry: &'a Entry,
    pub(crate) heard: String,
    pub(crate) marks: Vec<Mark>,
}

pub(crate) fn write(path: &Path, proposals: &[Proposal]) -> Result<()> {
    let mut rows = Vec::new();
    for Proposal { entry, heard, marks } in proposals {
        for mark in marks.iter().map(Some).chain(marks.is_empty().then_some(None)) {
            let span = mark.and_then(|mark| mark.span);
            rows.push(vec![
                Cell::from(entry.file.as_str()),
                mark.map(|_| "redact").into(),
                mark.map(|mark| mark.kind.to_string()).into(),
                mark.and_then(|mark| mark.words.clone()).into(),
                span.map(|span| span.start.0.floor()).into(),
                span.map(|span| span.end.0.ceil()).into(),
                entry.text.as_str().into(),
                heard.as_str().into(),
            ]);
        }
    }
    let table = Table { name: "review".into(), header: COLUMNS.map(String::from).into(), rows };
    if files::ends_in(path, &["xlsx"]) { sheet::write_xlsx(path, &[table]) } else { sheet::write_csv(path, &table) }
}

/// The marks of every clip, by its file. Whatever would leave a detail in by mistake is an error.
pub(crate) fn read(path: &Path, corpus: &Corpus) -> Result<HashMap<String, Vec<Mark>>> {
    let sheet = Sheet::open(path, &COLUMNS)?;
    let (file, words) = (sheet.require(&["file"])?, sheet.require(&["words"])?);
    let (action, kind) = (sheet.column(&["action"])?, sheet.column(&["kind"])?);
    let (start, end) = (sheet.column(&["start_ms"])?, sheet.column(&["end_ms"])?);
    let texts: HashMap<&str, &str> = corpus.entries.iter().map(|entry| (&*entry.file, &*entry.text)).collect();
    let (mut marks, mut everywhere) = (HashMap::<String, Vec<Mark>>::new(), Vec::new());
    for row in sheet {
        let row = row?;
        let name =
            row.text(file).ok_or_else(|| row.error("its `file` is empty; write * for every clip"))?.replace('\\', "/");
        let text = texts.get(name.as_str());
        if text.is_none() && name != EVERY_CLIP {
            return Err(row.error(format!("the corpus has no clip {name}")));
        }
        let span = match (row.number(start)?, row.number(end)?) {
            (None, None) => None,
            (Some(start), Some(end)) if start >= 0.0 && end - start >= SHORTEST_SPAN.0 && text.is_some() => {
                Some(Span::new(Millis(start), Millis(end)))
            }
            _ => {
                let cause = format!("a span is of one clip, in milliseconds, and lasts {SHORTEST_SPAN} or more");
                return Err(row.error(cause));
            }
        };
        let typed_kind = row.text(kind).unwrap_or("term").to_lowercase();
        let kind =
            Kind::deserialize(StrDeserializer::<ValueError>::new(&typed_kind)).map_err(|cause| row.error(cause))?;
        let mark = Mark { kind, words: row.text(words).map(String::from), span };
        let is_wanted = match row.text(action).map(str::to_lowercase).as_deref() {
            None | Some("redact") => mark.words.is_some() || mark.span.is_some(),
            Some("keep") => false,
            Some(other) => {
                return Err(row.error(format!("`{other}` is no action; {}", suggestion(other, ["redact", "keep"]))));
            }
        };
        let holds =
            |text: &&str| mark.words.as_ref().is_none_or(|words| !redaction::occurrences(text, words).is_empty());
        if is_wanted && !text.map_or_else(|| texts.values().any(holds), holds) {
            let advice = "write them as the text has them, or for audio alone give only the times";
            let cause = format!("{:?} is not in the text of {name}; {advice}", mark.words.unwrap_or_default());
            return Err(row.error(cause));
        }
        match text {
            Some(_) => marks.entry(name).or_default().extend(is_wanted.then_some(mark)),
            None if is_wanted => {
                everywhere.extend(texts.iter().filter(|(_, text)| holds(text)).map(|(file, _)| (*file, mark.clone())));
            }
            None => {}
        }
    }
    if let Some(entry) = corpus.entries.iter().find(|entry| !marks.contains_key(&entry.file)) {
        let advice = "if it holds nothing private, give it a row with its `file` alone";
        return Err(Error::bad_file(path, format!("{} has no row, so nobody has reviewed it; {advice}", entry.file)));
    }
    everywhere.into_iter().for_each(|(file, mark)| marks.entry(file.into()).or_default().push(mark));
    Ok(marks)
}
