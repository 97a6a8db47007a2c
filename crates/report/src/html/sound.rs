//! A call's audio, waveforms and contours, which the page loads when the call is opened.
//!
//! A page on `file://` can load only scripts, so each call's data is written as one. Both tracks are on the caller's
//! clock, as every time in the results is.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use analysis::evidence::aligned_tracks;
use audio::pitch::{HOP, Tracker};
use audio::{Clip, Decibels, Track, mean_power, ogg_opus};
use base::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use format::recording::Recording;
use serde::Serialize;

use crate::FOLDER;

/// Within the report's folder. Its number goes up when [`Sound`] changes, since the files are kept between reports.
const SOUNDS: &str = "audio-1";
const SAMPLES_PER_READ: usize = 1000 * HOP;
const QUIETEST: f32 = -99.0;

/// Each list has a value for every 10 ms.
#[derive(Default, Serialize)]
struct Sound {
    caller: Voice,
    bot: Voice,
    /// The bot's, with 0 where it is unvoiced.
    pitch_hz: Vec<u16>,
}

#[derive(Default, Serialize)]
struct Voice {
    /// A file, in base 64.
    audio: String,
    peak_db: Vec<i8>,
    level_db: Vec<i8>,
}

/// A call that has audio.
pub(crate) struct Source<'a> {
    pub id: &'a str,
    /// The run that it belongs to, whose own report may have its file already.
    pub run: &'a Path,
    pub recording: &'a str,
}

/// Where the page finds a call's file, relative to itself.
pub(crate) fn address(id: &str) -> String {
    format!("{FOLDER}/{SOUNDS}/{id}.js")
}

/// Makes the files that the report in `folder` lacks, and removes those that it has no use for. Gives the id of each
/// call whose audio cannot be had, with the reason.
pub(crate) fn prepare(folder: &Path, sources: &[Source]) -> Vec<(String, Error)> {
    let missing = base::threads::map(sources, |source| Some((source.id.to_owned(), provide(folder, source).err()?)));
    let wanted: BTreeSet<PathBuf> = sources.iter().map(|source| folder.join(address(source.id))).collect();
    for entry in folder.join(FOLDER).join(SOUNDS).read_dir().into_iter().flatten().flatten() {
        if !wanted.contains(&entry.path()) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
    missing.into_iter().flatten().collect()
}

fn provide(folder: &Path, source: &Source) -> Result<()> {
    let path = folder.join(address(source.id));
    if path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    let script = match std::fs::read(source.run.join(address(source.id))) {
        Ok(made) if !made.is_empty() => made,
        _ => Sound::of(&Recording::open(&source.run.join(source.recording))?)?.script(source.id)?.into_bytes(),
    };
    std::fs::create_dir_all(folder.join(FOLDER).join(SOUNDS)).map_err(|cause| Error::cannot_write(&path, cause))?;
    base::files::write_derived(&path, |file| file.write_all(&script))
}

/// The script for a clip of the bot alone. It is not compressed, since it is there to be judged by ear.
pub(crate) fn of_clip(id: &str, clip: &Clip) -> Result<String> {
    let bot = Voice::of(&Track::from_clip(clip)?, &clip.wav_bytes(), |_| {})?;
    Sound { bot, ..Sound::default() }.script(id)
}

fn opening(id: &str) -> String {
    format!("receiveSound(\"{id}\",")
}

/// The JSON in a file that [`prepare`] made.
pub(crate) fn json(folder: &Path, id: &str) -> std::io::Result<String> {
    let script = std::fs::read_to_string(folder.join(address(id)))?;
    let json = script.strip_prefix(&opening(id)).and_then(|rest| rest.strip_suffix(");\n"));
    let damaged = || std::io::Error::other(format!("{} is damaged; delete it", address(id)));
    json.filter(|json| !json.contains('<')).map(String::from).ok_or_else(damaged)
}

impl Sound {
    fn of(recording: &Recording) -> Result<Self> {
        let (caller, bot) = aligned_tracks(recording)?;
        let mut pitch = Tracker::default();
        Ok(Self {
            caller: Voice::of(&caller, &ogg_opus::encode(&caller)?, |_| {})?,
            bot: Voice::of(&bot, &ogg_opus::encode(&bot)?, |samples| pitch.push(samples))?,
            pitch_hz: pitch.finish().into_iter().map(|pitch| pitch.map_or(0, |hertz| hertz.0.round() as u16)).collect(),
        })
    }

    fn script(&self, id: &str) -> Result<String> {
        Ok(format!("{}{});\n", opening(id), serde_json::to_string(self).map_err(Error::rig)?))
    }
}

impl Voice {
    /// `also` is shown every sample, in order.
    fn of(track: &Track, file: &[u8], mut also: impl FnMut(&[f32])) -> Result<Self> {
        let decibels = |power: f32| Decibels::of_power(power).0.max(QUIETEST).round() as i8;
        let (mut peak_db, mut level_db) = (Vec::new(), Vec::new());
        for start in (0..track.sample_count()).step_by(SAMPLES_PER_READ) {
            let samples = track.samples(start..track.sample_count().min(start + SAMPLES_PER_READ))?;
            also(&samples);
            for frame in samples.chunks(HOP) {
                peak_db.push(decibels(frame.iter().fold(0.0, |peak, sample| (sample * sample).max(peak))));
                level_db.push(decibels(mean_power(frame)));
            }
        }
        Ok(Self { audio: BASE64_STANDARD.encode(file), peak_db, level_db })
    }
}
