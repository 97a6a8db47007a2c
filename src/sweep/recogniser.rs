//! A sweep straight against a recogniser, with no bot behind it.

use analysis::evidence::Transcriber;
use audio::{Clip, Track, flac};
use base::{Error, Result, files};
use format::target::UserCommand;
use judge::sweep::{Measure, Trial};
use language::Language;
use net::SpeechApi;

use super::{CLIPS, Round, Subject};
use crate::corpus::files::name_for_id;
use crate::run::Interrupt;
use crate::run::commands::{name_of, output_of};

/// A recogniser that fails this often in a row is down, and the rest would only wait for it.
const MOST_FAULTS_IN_A_ROW: usize = 5;

pub(crate) enum Engine {
    Whisper(Box<Transcriber>),
    Api(Box<SpeechApi>),
    /// It reads the file in `VOICERIG_AUDIO`, and prints the words.
    Command(String),
}

pub(crate) struct Recogniser<'a> {
    pub(crate) engine: Engine,
    pub(crate) interrupt: &'a Interrupt,
    /// Gets how many items are done, of how many, and the condition.
    pub(crate) on_item: &'a dyn Fn(usize, usize, &str),
}

impl Engine {
    fn transcribe(&mut self, clip: &Clip, language: Language) -> Result<String> {
        match self {
            Self::Whisper(whisper) => Ok(whisper.transcribe_all(&Track::from_clip(clip)?, Some(language))?.text),
            Self::Api(api) => api.transcribe(clip, language),
            Self::Command(line) => {
                let folder = tempfile::tempdir().map_err(|cause| Error::cannot_write(&std::env::temp_dir(), cause))?;
                let path = folder.path().join("clip.wav");
                clip.write(&path)?;
                let variables =
                    vec![("VOICERIG_AUDIO", path.display().to_string()), ("VOICERIG_LANGUAGE", language.to_string())];
                let printed = output_of("--asr-command", &UserCommand::Shell(line.clone()), &variables)?;
                let text = String::from_utf8(printed).map_err(|_| Error::rig("the command's output is not UTF-8"))?;
                Ok(text.trim_start_matches('\u{FEFF}').trim().into())
            }
        }
    }
}

impl Subject for Recogniser<'_> {
    fn name(&self) -> String {
        match &self.engine {
            Engine::Whisper(whisper) => {
                let mut models = Language::BUNDLED.map(|language| whisper.model_for(language)).to_vec();
                models.dedup();
                format!("whisper {}", models.join(" and "))
            }
            Engine::Api(api) => api.name.clone(),
            Engine::Command(line) => name_of(line),
        }
    }

    fn play(&mut self, round: &Round) -> Result<(Vec<Trial>, Option<String>)> {
        let mut trials: Vec<Trial> = Vec::new();
        for (done, played) in round.items.iter().enumerate() {
            if self.interrupt.is_requested() {
                return Err(Error::rig("it was interrupted"));
            }
            (self.on_item)(done, round.items.len(), round.condition);
            let blank = Trial { condition: round.condition.into(), item: played.item.name.clone(), ..Trial::default() };
            let (mut trial, language) = (blank.clone(), played.item.language);
            let mut clips = Vec::new();
            for (turn, clip) in played.file.case.turns.iter().zip(played.degraded(round)?) {
                let Some((said, clip)) = turn.text().zip(clip) else { continue };
                match self.engine.transcribe(&clip, language) {
                    Ok(heard) => trial.hear(&said, &heard, language, &played.keywords),
                    Err(error) => {
                        trial = Trial { fault: Some(error.to_string()), ..blank };
                        break;
                    }
                }
                clips.push(clip);
            }
            // Only a trial with an error can be worse than a baseline's.
            if trial.counts.get(&Measure::ErrorRate).is_some_and(|&(errors, _)| errors > 0) {
                trial.audio = keep(&clips, &format!("{:04}-{}", done + 1, name_for_id(&trial.item)), round)?;
            }
            trials.push(trial);
            if trials.iter().rev().take_while(|trial| trial.fault.is_some()).count() >= MOST_FAULTS_IN_A_ROW {
                return Err(Error::rig(trials.pop().and_then(|trial| trial.fault).unwrap_or_default()));
            }
        }
        Ok((trials, None))
    }
}

/// Gives the files, relative to the sweep's folder.
fn keep(clips: &[Clip], name: &str, round: &Round) -> Result<Vec<String>> {
    let folder = format!("{CLIPS}/{}", round.folder_name());
    let path = round.folder.join(&folder);
    std::fs::create_dir_all(&path).map_err(|cause| Error::cannot_write(&path, cause))?;
    let write = |(clip, turn): (&Clip, usize)| {
        let file = if turn == 1 { format!("{folder}/{name}.flac") } else { format!("{folder}/{name}_{turn}.flac") };
        files::write_whole(&round.folder.join(&file), &flac::encode(clip)?).map(|()| file)
    };
    clips.iter().zip(1..).map(write).collect()
}
