//! Streams a call to the disk as it goes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use audio::WavWriter;
use base::{Error, Result, files};

use super::{Entry, Header};
use crate::case::Turn;

pub const HEADER_FILE: &str = "call.json";
pub const EVENTS_FILE: &str = "events.jsonl";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TrackName {
    Caller,
    Bot,
    Loopback,
}

impl TrackName {
    pub fn file(self) -> &'static str {
        match self {
            Self::Caller => "caller.wav",
            Self::Bot => "bot.wav",
            Self::Loopback => "loopback.wav",
        }
    }
}

/// Writes into `FOLDER.partial`, which becomes `FOLDER` only when the call is finished.
pub struct Recorder {
    folder: PathBuf,
    draft: PathBuf,
    tracks: Vec<(TrackName, WavWriter)>,
    events: BufWriter<File>,
    /// Kept for a reacting caller, whose turns are known only as it says them.
    header: Option<Header>,
}

impl Recorder {
    pub fn create(folder: &Path, header: &Header) -> Result<Self> {
        let draft = folder.with_added_extension("partial");
        std::fs::create_dir_all(&draft).map_err(|cause| Error::cannot_write(&draft, cause))?;
        files::write_json(&draft.join(HEADER_FILE), header)?;
        let mut tracks = Vec::new();
        if let Some(line) = header.line {
            let sides = [(TrackName::Caller, line.caller_rate), (TrackName::Bot, line.bot_rate)];
            for (name, rate) in sides.into_iter().chain(line.loopback.then_some((TrackName::Loopback, line.bot_rate))) {
                tracks.push((name, WavWriter::create(&draft.join(name.file()), rate)?));
            }
        }
        let events = File::create(draft.join(EVENTS_FILE)).map_err(|cause| Error::cannot_write(&draft, cause))?;
        let header = header.case.is_reacting().then(|| header.clone());
        Ok(Self { header, folder: folder.into(), draft, tracks, events: BufWriter::new(events) })
    }

    pub fn audio(&mut self, track: TrackName, samples: &[f32]) -> Result<()> {
        self.tracks.iter_mut().filter(|(name, _)| *name == track).try_for_each(|(_, writer)| writer.write(samples))
    }

    pub fn note(&mut self, entry: &Entry) -> Result<()> {
        let written =
            serde_json::to_writer(&mut self.events, entry).map_err(Into::into).and_then(|()| writeln!(self.events));
        written.map_err(|cause| Error::cannot_write(&self.draft.join(EVENTS_FILE), cause))
    }

    /// A reacting caller's turn, as it was really played.
    pub fn turn(&mut self, index: usize, turn: Turn) {
        let Some(Header { case, .. }) = &mut self.header else { return };
        match case.turns.get_mut(index) {
            Some(scripted) => *scripted = turn,
            None => case.turns.push(turn),
        }
    }

    pub fn finish(self) -> Result<()> {
        self.header.iter().try_for_each(|header| files::write_json(&self.draft.join(HEADER_FILE), header))?;
        self.tracks.into_iter().try_for_each(|(_, writer)| writer.finish())?;
        let synced = self.events.into_inner().map_err(Into::into).and_then(|file| file.sync_all());
        synced.map_err(|cause| Error::cannot_write(&self.draft.join(EVENTS_FILE), cause))?;
        files::sync_folder(&self.draft);
        files::commit(&self.draft, &self.folder)
    }
}
