//! A case with the caller's audio made ready, before any call starts.

pub(crate) mod reacting;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use analysis::speech::{self, Delivery, Synthesiser};
use audio::{Clip, Millis, Rate, Span};
use base::{Error, Result};
use format::case::{Case, Phrases, Turn, Utterance};
use format::corpus::{Lookup, Origin};
use format::target::Settings;
use language::Language;
use reacting::Part;

const USUAL_PAUSE: Millis = Millis(400.0);
const FADE_IN: Millis = Millis(10.0);
const CALM: u8 = 1;

pub(crate) enum Sound {
    Clip(Clip),
    Keys(String),
}

pub(crate) struct Step<'a> {
    pub(crate) turn: &'a Turn,
    pub(crate) sound: Sound,
}

pub(crate) struct Answer<'a> {
    pub(crate) when: &'a Phrases,
    pub(crate) text: &'a str,
    pub(crate) sound: Sound,
}

pub(crate) struct Script<'a> {
    pub(crate) language: Language,
    pub(crate) preamble: Vec<Step<'a>>,
    pub(crate) turns: Vec<Step<'a>>,
    pub(crate) answers: Vec<Answer<'a>>,
    pub(crate) wake_word: Option<Clip>,
    /// For a caller who reacts.
    pub(crate) part: Option<Part>,
    /// One for each of the part's lines.
    pub(crate) lines: Vec<Sound>,
    pub(crate) clip_origins: BTreeMap<PathBuf, Origin>,
}

impl<'a> Script<'a> {
    /// Decodes the case's recordings and synthesises the rest.
    pub(crate) fn prepare(case: &'a Case, target: &'a Settings, synthesiser: &Synthesiser) -> Result<Self> {
        let part = Part::of(case)?;
        let mut voice =
            Voice { synthesiser, language: case.language(), part: part.as_ref(), chosen: chosen_voice(case)? };
        let steps = |turns: &'a [Turn], name: &str| -> Result<Vec<Step<'a>>> {
            let step = |(index, turn)| {
                let sound = voice.turn(turn).map_err(|error| error.within(format!("{name} {}", index + 1)))?;
                Ok(Step { turn, sound })
            };
            turns.iter().enumerate().map(step).collect()
        };
        let (preamble, turns) = (steps(&target.preamble, "preamble step")?, steps(&case.turns, "turn")?);
        let mut answers = Vec::new();
        for answer in &case.standing_answers {
            let clip = voice.clip(Utterance::of(Some(&answer.user), answer.audio.as_deref()), CALM)?;
            answers.push(Answer { when: &answer.when, text: &answer.user, sound: Sound::Clip(clip) });
        }
        let lines =
            part.iter().flat_map(|part| &part.lines).map(|line| voice.turn(&line.turn)).collect::<Result<_>>()?;
        // A wake word is a name, said the same way whatever the case's language.
        voice.language = None;
        let wake_word =
            target.wake.as_ref().map(|wake| voice.clip(Utterance::of(Some(&wake.word), wake.audio.as_deref()), CALM));
        let wake_word = wake_word.transpose()?.map(|clip| clip.slice(clip.sounding()));
        let clip_origins = clip_origins(case, part.as_ref());
        let language = case.language().unwrap_or_default();
        Ok(Self { language, preamble, turns, answers, wake_word, part, lines, clip_origins })
    }

    /// Words that a model has found for a reacting caller.
    pub(crate) fn improvise(&self, turn: &Turn, synthesiser: &Synthesiser) -> Result<Sound> {
        let part = self.part.as_ref();
        Voice { synthesiser, language: part.map(|part| part.language), part, chosen: None }.turn(turn)
    }

    /// All that the caller may say.
    pub(crate) fn clips_mut(&mut self) -> impl Iterator<Item = &mut Clip> {
        let steps = self.preamble.iter_mut().chain(&mut self.turns).map(|step| &mut step.sound);
        let sounds = steps.chain(self.answers.iter_mut().map(|answer| &mut answer.sound)).chain(&mut self.lines);
        sounds
            .filter_map(|sound| if let Sound::Clip(clip) = sound { Some(clip) } else { None })
            .chain(&mut self.wake_word)
    }

    /// Whether the caller must understand the bot during the call.
    pub(crate) fn listens(&self) -> bool {
        self.part.is_some()
            || !self.answers.is_empty()
            || self.preamble.iter().chain(&self.turns).any(|step| !step.turn.wait_for.is_empty())
    }
}

/// Whose voice each clip is, where a corpus's manifest says.
fn clip_origins(case: &Case, part: Option<&Part>) -> BTreeMap<PathBuf, Origin> {
    // A large manifest is read once, before the first call.
    static MANIFESTS: LazyLock<Mutex<Lookup>> = LazyLock::new(Mutex::default);
    let mut all = case.clone();
    all.turns.extend(part.iter().flat_map(|part| &part.lines).map(|line| line.turn.clone()));
    let mut manifests = MANIFESTS.lock().unwrap_or_else(PoisonError::into_inner);
    all.paths_mut().filter_map(|clip| manifests.origin(clip).map(|origin| (clip.clone(), origin))).collect()
}

/// The voice that the case names, if it can say the case's words.
fn chosen_voice(case: &Case) -> Result<Option<speech::Voice>> {
    let Some(voice) = case.voice.as_deref().map(str::parse::<speech::Voice>).transpose()? else { return Ok(None) };
    match case.language().filter(|&language| language != voice.language()) {
        Some(language) => Err(Error::input(format!("the voice {voice} speaks {}, not {language}", voice.language()))),
        None => Ok(Some(voice)),
    }
}

struct Voice<'a> {
    synthesiser: &'a Synthesiser,
    part: Option<&'a Part>,
    language: Option<Language>,
    chosen: Option<speech::Voice>,
}

impl Voice<'_> {
    fn turn(&self, turn: &Turn) -> Result<Sound> {
        if let Some(keys) = &turn.keys {
            return Ok(Sound::Keys(keys.clone()));
        }
        if let Some(length) = turn.silence {
            return Ok(Sound::Clip(Clip::silence(Rate::ANALYSIS, length)));
        }
        let anger = turn.anger.unwrap_or(CALM);
        let mut clip = self.clip(turn.utterance(), anger)?;
        if let Some(then) = &turn.then {
            // The stated pause is from sound to sound, so the silence around each clip goes.
            let second = self.clip(then.utterance(), anger)?.resampled(clip.rate);
            clip = clip.slice(Span::new(Millis::ZERO, clip.sounding().end));
            clip.samples.extend(Clip::silence(clip.rate, then.pause.unwrap_or(USUAL_PAUSE)).samples);
            clip.samples.extend(second.slice(Span::new(second.sounding().start, second.duration())).samples);
        }
        if turn.barge_in.is_some() {
            clip = clip.slice(Span::new(clip.sounding().start, clip.duration()));
            // An abrupt cut would be timed as the start of the speech, however faint what follows it.
            let fade = clip.rate.samples_in(FADE_IN);
            clip.samples.iter_mut().take(fade).enumerate().for_each(|(n, sample)| *sample *= n as f32 / fade as f32);
        }
        Ok(Sound::Clip(clip))
    }

    fn clip(&self, utterance: Option<Utterance>, anger: u8) -> Result<Clip> {
        match utterance {
            Some(Utterance::Recorded(path)) => {
                let clip = Clip::read(path)?;
                if clip.is_silent() {
                    return Err(Error::bad_file(path, "the clip is silent; for a silent turn, use `silence_ms`"));
                }
                Ok(clip)
            }
            Some(Utterance::Synthesised(text)) => {
                let language = self.language.unwrap_or_default().for_text(text);
                let usual = Delivery::caller(language, anger)?;
                // A wake word or a preamble may be in the other language.
                let chosen = self.chosen.filter(|voice| voice.language() == language);
                let persona = self.part.map(|part| &part.persona);
                let own =
                    persona.and_then(|persona| persona.voice.get(&language)).map(|name| name.parse()).transpose()?;
                let speed = usual.speed * persona.and_then(|persona| persona.pace).unwrap_or(1.0);
                self.synthesiser.speak(text, &Delivery { voice: chosen.or(own).unwrap_or(usual.voice), speed, ..usual })
            }
            None => Err(Error::input("there are no words to say")),
        }
    }
}
