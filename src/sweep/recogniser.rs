//! A sweep straight against a recogniser, with no bot behind it.

use analysis::evidence::Transcriber;
use audio::{Clip, Track};
use base::{Error, Result};
use format::target::UserCommand;
use judge::sweep::Trial;
use language::Language;
use net::SpeechApi;

use super::{Round, Subject};
use crate::run::Interrupt;
use crate::run::commands::output_of;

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
            // The rest of the line may hold a key.
            Engine::Command(line) => {
                format!("the command {}", line.split_whitespace().find(|word| !word.contains('=')).unwrap_or_default())
            }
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
            for (turn, clip) in played.file.case.turns.iter().zip(played.degraded(round)?) {
                let Some((said, clip)) = turn.text().zip(clip) else { continue };
                match self.engine.transcribe(&clip, language) {
                    Ok(heard) => trial.hear(&said, &heard, language, &played.keywords),
                    Err(error) => {
                        trial = Trial { fault: Some(error.to_string()), ..blank };
                        break;
                    }
                }
            }
            trials.push(trial);
            if trials.iter().rev().take_while(|trial| trial.fault.is_some()).count() >= MOST_FAULTS_IN_A_ROW {
                return Err(Error::rig(trials.pop().and_then(|trial| trial.fault).unwrap_or_default()));
            }
        }
        Ok((trials, None))
    }
}
