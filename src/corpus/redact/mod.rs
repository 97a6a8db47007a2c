//! Redacts a corpus in two steps, with a person between them: `propose` writes a sheet, and `apply` obeys it.

mod locate;
mod review;

use std::collections::HashMap;
use std::path::Path;

use analysis::evidence::{Transcriber, private};
use audio::{Clip, Span, Track};
use base::{Error, Result};
use format::corpus::{Corpus, Entry};
use language::joined;
use language::redaction::{self, Finding, Kind};
use locate::Alignment;
use review::{Mark, Proposal};
use serde::Serialize;

use super::{Observer, save_bytes, save_clip};
use crate::corpus::files;

/// The manifest's column for who reviewed a clip's redaction.
pub(crate) const REVIEWER: &str = "redacted_by";

/// Writes the sheet for review, with at least one row for each clip. Gives how many spans it proposes.
pub(crate) fn propose(
    corpus: &Corpus,
    terms: &[String],
    sheet: &Path,
    whisper: &mut Transcriber,
    observer: &Observer,
) -> Result<usize> {
    if sheet.exists() {
        return Err(Error::bad_file(sheet, "it exists, and may hold someone's review; name a new file"));
    }
    let mut proposals = Vec::new();
    for (index, entry) in corpus.entries.iter().enumerate() {
        observer(index, corpus.entries.len(), &entry.file);
        let clip = Clip::read(&corpus.path_of(entry))?;
        let transcript = whisper.transcribe_all(&Track::from_clip(&clip)?, language(entry))?;
        let (heard, alignment) = (joined(&transcript.words), Alignment::new(&entry.text, &transcript, clip.duration()));
        let written = redaction::find(&entry.text, terms);
        let mark = |Finding { kind, bytes }: Finding| Mark {
            kind,
            span: Some(alignment.span_of(&bytes)),
            words: Some(entry.text[bytes].into()),
        };
        let mut marks: Vec<Mark> = written.iter().cloned().map(mark).collect();
        for Finding { kind, bytes } in redaction::find(&heard, terms) {
            let in_text = alignment.written_as(&bytes);
            let is_known = |found: &Finding| {
                in_text.as_ref().is_some_and(|it| found.bytes.start <= it.start && it.end <= found.bytes.end)
            };
            if !written.iter().any(is_known) {
                let words = in_text.map(|bytes| entry.text[bytes].into());
                marks.push(Mark { kind, words, span: private::span_of(&transcript.words, &bytes) });
            }
        }
        proposals.push(Proposal { entry, heard, marks });
    }
    review::write(sheet, &proposals)?;
    Ok(proposals.iter().map(|proposal| proposal.marks.len()).sum())
}

#[derive(Debug, Serialize)]
pub(crate) struct Redacted {
    pub(crate) file: String,
    /// In the new corpus. A clip's own name may hold what was taken out.
    pub(crate) new_file: String,
    pub(crate) text: String,
    pub(crate) spans: Vec<Span>,
    /// Redacted words that whisper hears in the new clip all the same.
    pub(crate) still_heard: Vec<String>,
}

pub(crate) struct Application<'a> {
    pub(crate) sheet: &'a Path,
    pub(crate) reviewer: &'a str,
    pub(crate) out: &'a Path,
    pub(crate) whisper: &'a mut Transcriber,
}

impl Application<'_> {
    /// Writes a new corpus, and leaves the original as it is. Gives the clips that changed.
    pub(crate) fn apply(&mut self, corpus: &Corpus, observer: &Observer) -> Result<Vec<Redacted>> {
        if self.out.is_file() || self.out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::bad_file(self.out, "it holds something already; name a new folder"));
        }
        let marks: HashMap<String, Vec<Mark>> = review::read(self.sheet, corpus)?;
        let (mut copy, mut changed) = (Corpus { folder: self.out.into(), entries: Vec::new() }, Vec::new());
        for (index, entry) in corpus.entries.iter().enumerate() {
            observer(index, corpus.entries.len(), &entry.file);
            let (path, marks) = (corpus.path_of(entry), &marks[&entry.file]);
            let mut new = without(entry, marks);
            if marks.is_empty() {
                new.file = files::inside(&entry.file);
                save_bytes(&copy.path_of(&new), &std::fs::read(&path).map_err(|cause| Error::bad_file(&path, cause))?)?;
            } else {
                let mut clip = Clip::read(&path)?;
                let spans = self.spans(entry, &clip, marks).map_err(|error| error.within(&entry.file))?;
                redaction::blank(&mut clip, &spans);
                new.file = format!("redacted/{:04}.flac", index + 1);
                save_clip(&copy.path_of(&new), &clip)?;
                let heard = self.whisper.transcribe_all(&Track::from_clip(&clip)?, language(entry))?.text;
                let words = marks.iter().filter_map(|mark| mark.words.clone());
                let still_heard = words.filter(|words| !redaction::occurrences(&heard, words).is_empty()).collect();
                let (file, new_file) = (entry.file.clone(), new.file.clone());
                changed.push(Redacted { file, new_file, text: new.text.clone(), spans, still_heard });
            }
            new.other.retain(|(name, _)| name != REVIEWER);
            new.other.push((REVIEWER.into(), self.reviewer.into()));
            copy.entries.push(new);
        }
        copy.save()?;
        Ok(changed)
    }

    /// Those that the sheet gives, and the places of words that come more often than it times them.
    fn spans(&mut self, entry: &Entry, clip: &Clip, marks: &[Mark]) -> Result<Vec<Span>> {
        let mut spans: Vec<Span> = marks.iter().filter_map(|mark| mark.span).collect();
        if let Some(late) = spans.iter().find(|span| span.start >= clip.duration()) {
            let (start, length) = (late.start, clip.duration());
            return Err(Error::input(format!("a span starts at {start}, and the clip lasts {length}")));
        }
        let mut untimed = Vec::new();
        for words in marks.iter().filter_map(|mark| mark.words.as_ref()) {
            let places = redaction::occurrences(&entry.text, words);
            let timed = marks.iter().filter(|mark| mark.span.is_some() && mark.words.as_ref() == Some(words)).count();
            untimed.extend(places.iter().filter(|_| timed < places.len()).cloned());
        }
        if !untimed.is_empty() {
            let transcript = self.whisper.transcribe_all(&Track::from_clip(clip)?, language(entry))?;
            let alignment = Alignment::new(&entry.text, &transcript, clip.duration());
            spans.extend(untimed.iter().map(|bytes| alignment.span_of(bytes)));
        }
        Ok(spans)
    }
}

fn language(entry: &Entry) -> Option<language::Language> {
    entry.language.or((!entry.text.is_empty()).then(|| entry.language()))
}

/// The entry with the marked words out of its text, its keywords and the user's own columns.
fn without(entry: &Entry, marks: &[Mark]) -> Entry {
    let marked: Vec<(Kind, &String)> =
        marks.iter().filter_map(|mark| Some((mark.kind, mark.words.as_ref()?))).collect();
    let redact = |text: &String| {
        let places = |&(kind, words): &(Kind, &String)| {
            redaction::occurrences(text, words).into_iter().map(move |bytes| Finding { kind, bytes })
        };
        redaction::replace(text, marked.iter().flat_map(places).collect())
    };
    let text = redact(&entry.text);
    let is_still_said = |keyword: &&String| marks.is_empty() || !redaction::occurrences(&text, keyword).is_empty();
    Entry {
        keywords: entry.keywords.iter().filter(is_still_said).cloned().collect(),
        other: entry.other.iter().map(|(name, cell)| (name.clone(), redact(cell))).collect(),
        text,
        ..entry.clone()
    }
}
