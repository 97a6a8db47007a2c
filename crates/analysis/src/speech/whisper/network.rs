//! The model itself: encodes a sound once, then gives the probabilities of the next token after any tokens.

use std::path::Path;

use base::{Error, Result};
use language::Language;
use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters, WhisperError, WhisperState};

use super::languages::log_sum;
use super::vocabulary::{Token, Vocabulary};
use super::{Languages, Sound, languages};

/// The frames in whisper's full window.
const FULL_WINDOW: usize = 1500;
/// Wider margins, up to 5 s, were measured to read no better.
const MARGIN_FRAMES: usize = 48;
/// In a window that it nearly fills, a lone word comes out as any syllable: "shuo" for "sure".
const WINDOW_FOR_A_WORD: usize = 400;
/// A model of this many layers reads best in the full window, and repeats itself in one under this.
const LEAST_WINDOW_IF_LARGE: usize = 256;
const LAYERS_IF_LARGE: i32 = 32;
/// The most tokens that the decoder can hold, the prompt included.
pub(crate) const LONGEST_SEQUENCE: usize = 448;

pub(crate) struct Network {
    context: WhisperContext,
    state: WhisperState,
    pub(crate) vocabulary: Vocabulary,
    annotations: Vec<Token>,
    pub threads: usize,
    /// A large model then hears a short sound in a sixth of the time, and a little less well.
    pub(crate) is_hurried: bool,
    /// The tokens whose keys and values the decoder has cached.
    decoded: Vec<Token>,
    /// The window and the samples that the encoder's output stands for. Phrases are often scored on one sound.
    encoded: Option<(usize, Vec<f32>)>,
}

/// Natural logarithms of the next token's probabilities.
pub(crate) struct Odds {
    /// By token.
    pub text: Vec<f32>,
    /// That the transcript ends here, with no time.
    pub end: f32,
    /// That a sentence starts or ends here, by the frame at which it does.
    pub times: Vec<f32>,
}

impl Network {
    /// `path` must have passed the checks of `models::ensure_whisper`.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        models::require_processor()?;
        // With no logger behind them, these hooks silence whisper.cpp.
        whisper_rs::install_logging_hooks();
        let unusable = |cause| Error::bad_file(path, format!("whisper.cpp cannot load this model: {cause}"));
        let context = WhisperContext::new_with_params(path, WhisperContextParameters::default()).map_err(unusable)?;
        let state = context.create_state().map_err(unusable)?;
        let spellings = (0..context.token_eot()).map(|token| context.token_to_bytes(token).map(<[u8]>::to_vec));
        let vocabulary = Vocabulary::new(spellings.collect::<Result<_, _>>().map_err(unusable)?);
        let annotations = vocabulary.annotations();
        Ok(Self {
            context,
            state,
            vocabulary,
            annotations,
            threads: 1,
            is_hurried: false,
            decoded: Vec::new(),
            encoded: None,
        })
    }

    pub(crate) fn knows(&self, language: Language) -> bool {
        language == Language::ENGLISH || self.context.is_multilingual()
    }

    /// Encodes the sound and a margin of silence, which takes a fraction of the time of the full window.
    pub(crate) fn hear(&mut self, sound: &Sound) -> Result<()> {
        let if_large = if self.is_hurried { LEAST_WINDOW_IF_LARGE } else { FULL_WINDOW };
        let least = if self.context.model_n_audio_layer() >= LAYERS_IF_LARGE { if_large } else { 0 };
        // ggml's matrix kernels are quickest on whole blocks.
        self.encode(sound, (sound.frames() + MARGIN_FRAMES).next_multiple_of(32).max(least))
    }

    /// Encodes a word or two with seconds of silence after them.
    pub(crate) fn hear_word(&mut self, sound: &Sound) -> Result<()> {
        self.encode(sound, WINDOW_FOR_A_WORD.max(sound.frames() + MARGIN_FRAMES))
    }

    /// Encodes the full window, as in training.
    pub(crate) fn hear_in_full(&mut self, sound: &Sound) -> Result<()> {
        self.encode(sound, FULL_WINDOW)
    }

    fn encode(&mut self, sound: &Sound, window: usize) -> Result<()> {
        let window = window.min(FULL_WINDOW);
        if self.encoded.as_ref().is_some_and(|encoded| encoded.0 == window && encoded.1 == sound.samples) {
            return Ok(());
        }
        self.encoded = None;
        // Only `full` can set the window. Given 100 ms to transcribe, it does that, computes the spectrogram of all
        // the samples, and returns before it runs the model.
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
        parameters.set_audio_ctx(window as i32);
        parameters.set_duration_ms(100);
        parameters.set_n_threads(self.threads as i32);
        self.state.full(parameters, &sound.samples).map_err(failed)?;
        self.decoded.clear();
        self.state.encode(0, self.threads).map_err(failed)?;
        self.encoded = Some((window, sound.samples.clone()));
        Ok(())
    }

    /// For what was last heard. Nothing from a model that knows only English.
    pub(crate) fn languages(&mut self) -> Result<Option<Languages>> {
        if !self.context.is_multilingual() {
            return Ok(None);
        }
        let first = self.context.token_lang(0) as Token;
        let logits = self.logits_after(&[self.context.token_sot() as Token])?;
        Ok(Some(Languages::of_logits(&logits[first..first + languages::COUNT])))
    }

    /// The likelier of the bundled languages for what was last heard.
    pub(crate) fn language(&mut self) -> Result<Language> {
        let likelier =
            |odds: Languages| Language::BUNDLED.into_iter().max_by(|&a, &b| odds.of(a).total_cmp(&odds.of(b)));
        Ok(self.languages()?.and_then(likelier).unwrap_or_default())
    }

    fn language_token(&self, language: Language) -> Token {
        self.context.token_lang(languages::id(language)) as Token
    }

    /// The tokens that come before a transcript. Whisper takes `earlier` as what was said before the sound.
    pub(crate) fn opening(&self, earlier: &str, language: Language) -> Vec<Token> {
        let mut tokens = self.vocabulary.tokenise(earlier);
        if !tokens.is_empty() {
            tokens.insert(0, self.context.token_prev() as Token);
        }
        tokens.push(self.context.token_sot() as Token);
        if self.context.is_multilingual() {
            tokens.extend([self.language_token(language), self.context.token_transcribe() as Token]);
        }
        tokens
    }

    pub(crate) fn untimed_token(&self) -> Token {
        self.context.token_not() as Token
    }

    pub(crate) fn time_token(&self, frame: usize) -> Token {
        self.context.token_beg() as Token + frame.min(FULL_WINDOW)
    }

    pub(crate) fn odds_after(&mut self, tokens: &[Token]) -> Result<Odds> {
        let (end, first_time) = (self.context.token_eot() as Token, self.time_token(0));
        let mut odds = self.logits_after(tokens)?.to_vec();
        self.annotations.iter().copied().chain(end + 1..first_time).for_each(|token| odds[token] = f32::NEG_INFINITY);
        let total = log_sum(&odds);
        odds.iter_mut().for_each(|logit| *logit -= total);
        let (times, end_odds) = (odds.split_off(first_time), odds[end]);
        odds.truncate(end);
        Ok(Odds { text: odds, end: end_odds, times })
    }

    /// Decodes only the tokens that differ from the last call's.
    fn logits_after(&mut self, tokens: &[Token]) -> Result<&[f32]> {
        assert!((1..=LONGEST_SEQUENCE).contains(&tokens.len()));
        let last = tokens.len() - 1;
        let shared = self.decoded.iter().zip(&tokens[..last]).take_while(|(old, new)| old == new).count();
        self.decoded.clear();
        // whisper-rs shows only a batch's first row of logits, so the last token is a batch of its own.
        for batch in [shared..last, last..last + 1].into_iter().filter(|batch| !batch.is_empty()) {
            let ids: Vec<i32> = tokens[batch.clone()].iter().map(|&token| token as i32).collect();
            self.state.decode(&ids, batch.start, self.threads).map_err(failed)?;
        }
        self.decoded.extend(tokens);
        self.state.get_logits().map_err(failed)
    }
}

fn failed(cause: WhisperError) -> Error {
    Error::rig(format!("whisper failed: {cause}"))
}
