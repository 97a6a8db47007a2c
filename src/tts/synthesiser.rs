//! Where a line's audio comes from.

use std::path::{Path, PathBuf};

use audio::Clip;
use base::{Error, Result, files};
use format::case::resolve;
use format::corpus::Entry;
use format::target::UserCommand;
use net::SpeechApi;

use crate::run::commands::{name_of, output_of};

pub(crate) enum Synthesiser {
    Api(Box<SpeechApi>),
    /// It says `VOICERIG_TEXT` into the file `VOICERIG_AUDIO`, or to its output.
    Command(String),
    /// It has spoken already, into each line's `file` in this folder.
    Folder(PathBuf),
}

impl Synthesiser {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Api(api) => api.name.clone(),
            Self::Command(line) => name_of(line),
            Self::Folder(folder) => folder.display().to_string(),
        }
    }

    /// What it says now is also kept in `path`, as it came.
    pub(super) fn say(&self, line: &Entry, path: &Path) -> Result<Clip> {
        let bytes = match self {
            Self::Folder(folder) => return Clip::read(&resolve(folder, Path::new(&line.file))),
            Self::Api(api) => api.speak(&line.text)?,
            Self::Command(command) => {
                let variables = vec![
                    ("VOICERIG_TEXT", line.text.clone()),
                    ("VOICERIG_LANGUAGE", line.language().to_string()),
                    ("VOICERIG_AUDIO", path.display().to_string()),
                ];
                output_of("--tts-command", &UserCommand::Shell(command.clone()), &variables)?
            }
        };
        match (path.is_file(), bytes.is_empty()) {
            (true, _) => {}
            (false, true) => return Err(Error::rig("the synthesiser gave no audio")),
            (false, false) => files::write_whole(path, &bytes)?,
        }
        // Audio that cannot be read is the synthesiser's doing, not the user's.
        Clip::read(path).map_err(Error::rig)
    }
}
