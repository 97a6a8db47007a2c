//! Whisper on a clip of speech. It finds words in any sound, so the caller must know that somebody speaks.

use std::num::NonZeroUsize;
use std::ops::Range;

use audio::{Clip, Millis, Rate, mean_power};
use base::{Error, Result};
use language::{Language, Word, joined};

use super::whisper::{self, LONGEST_SOUND, Languages, Network, Sound};

/// The glossary shares the decoder's 448 tokens with the transcript.
const GLOSSARY_TOKENS: usize = 120;
/// Alone, "No." is far commoner than "Now.", which whisper does not allow for. So a listed short answer gets this
/// bonus to its log-likelihood.
const ANSWER_BONUS: f32 = 1.5;

pub struct Recogniser {
    model: String,
    network: Network,
    glossary: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Recognition {
    /// Mandarin is in simplified script.
    pub text: String,
    pub language: Language,
    /// Timed from the start of the clip.
    pub words: Vec<Word>,
    /// From 0 to 1: the geometric mean of the words' probabilities, and 1 where there are none.
    pub confidence: f32,
}

impl Recognition {
    pub(crate) fn of_words(words: Vec<Word>, language: Language) -> Self {
        let log_confidence: f32 = words.iter().map(|word| word.confidence.max(0.001).ln()).sum();
        // A number is as many words as it has digits.
        let count: usize = words.iter().map(|word| word.text.chars().filter(char::is_ascii_digit).count().max(1)).sum();
        let confidence = ((log_confidence / count.max(1) as f32).exp() * 1000.0).round() / 1000.0;
        Self { text: joined(&words), language, words, confidence }
    }
}

/// Whether a text is one of the commonest short answers, and nothing else.
pub(crate) fn is_short_answer(words: &str, language: Language) -> bool {
    let words = language::normalize(words, language);
    language.profile().asr.short_answers.iter().any(|answer| language::normalize(answer, language) == words)
}

impl Recogniser {
    /// `model` is a catalogue name, which is fetched if it is missing, or a ggml file, or a folder of safetensors.
    /// It runs on `VOICERIG_THREADS` threads, or else on up to four.
    pub fn load(model: &str) -> Result<Self> {
        let threads = base::threads::count()?;
        let network = Network::load(&models::ensure_whisper(model)?)?;
        Ok(Self { model: model.into(), network, glossary: Vec::new() }.with_threads(threads))
    }

    /// Never more than there are processors, since whisper's threads spin while they wait for each other.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.network.threads = threads.clamp(1, std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self
    }

    /// For a second opinion, which many turns may wait for.
    pub(crate) fn hurried(mut self, is_hurried: bool) -> Self {
        self.network.is_hurried = is_hurried;
        self
    }

    /// Names and terms that whisper should expect, spelled as they should be written.
    pub(crate) fn with_glossary(mut self, terms: &[String]) -> Result<Self> {
        self.glossary = terms.iter().map(|term| term.trim().to_owned()).filter(|term| !term.is_empty()).collect();
        let tokens = self.network.vocabulary.tokenise(&self.glossary.join(", ")).len();
        if tokens > GLOSSARY_TOKENS {
            let excess = format!("the glossary is {tokens} tokens long and {GLOSSARY_TOKENS} fit");
            return Err(Error::input(format!("{excess}; keep the terms that whisper gets wrong")));
        }
        Ok(self)
    }

    /// Fails for any other language on a model that was trained on English alone.
    pub fn require(&self, language: Language) -> Result<()> {
        let refusal = || Error::input(format!("the model {} knows only English", self.model));
        self.network.knows(language).then_some(()).ok_or_else(refusal)
    }

    /// The likeliest bundled language; nothing for silence. Recognising the same clip next reuses this work.
    pub(crate) fn language_of(&mut self, clip: &Clip) -> Result<Option<Language>> {
        let Some(sound) = first_sound(clip) else { return Ok(None) };
        self.network.hear(&sound)?;
        self.network.language().map(Some)
    }

    /// The odds of every language that whisper knows. Recognising the same clip next reuses this work, unless it is
    /// done `in_full`, which is slower and surer.
    pub(crate) fn languages_of(&mut self, clip: &Clip, in_full: bool) -> Result<Option<Languages>> {
        let Some(sound) = first_sound(clip) else { return Ok(None) };
        if in_full { self.network.hear_in_full(&sound) } else { self.network.hear(&sound) }?;
        self.network.languages()
    }

    /// With no language given, takes the likeliest bundled one. The clip may have any rate and length.
    pub fn recognise(&mut self, clip: &Clip, mut language: Option<Language>) -> Result<Recognition> {
        language.map_or(Ok(()), |language| self.require(language))?;
        let samples = clip.resampled(Rate::ANALYSIS).samples;
        let mut words = Vec::new();
        for part in parts(&samples) {
            let offset = Rate::ANALYSIS.time_of(part.start);
            let Some(sound) = Sound::new(&samples[part]) else { continue };
            self.network.hear(&sound)?;
            let spoken = language.map_or_else(|| self.network.language(), Ok)?;
            language = Some(spoken);
            let opening = self.network.opening(&self.prompt(spoken), spoken);
            let steps = whisper::transcribe(&mut self.network, &sound, &opening)?;
            let heard = whisper::words_of(&steps, &self.network.vocabulary, &sound);
            words.extend(heard.into_iter().map(|word| Word { span: word.span.shifted(offset), ..word }));
        }
        let language = language.unwrap_or_default();
        (language.profile().asr.tidy)(&mut words);
        Ok(Recognition::of_words(words, language))
    }

    /// For a clip of a word or two. Whisper has no sentence to go by there, so it is told of other short answers.
    pub(crate) fn recognise_answer(&mut self, clip: &Clip, language: Language) -> Result<Recognition> {
        let Some(sound) = first_sound(clip) else { return Ok(Recognition::of_words(Vec::new(), language)) };
        self.network.hear_word(&sound)?;
        let (lead, answers) = (language.separator(), language.profile().asr.short_answers);
        let prompt = format!("{}{lead}{}", self.prompt(language), answers.join(lead));
        let opening = self.network.opening(&prompt, language);
        let steps = whisper::transcribe(&mut self.network, &sound, &opening)?;
        let mut words = whisper::words_of(&steps, &self.network.vocabulary, &sound);
        (language.profile().asr.tidy)(&mut words);
        if let [word] = &mut words[..] {
            let alikes = language::sound_alikes(&word.text, language);
            let words_of = |wording: &str| language::normalize(wording, language);
            let sounds_alike = |answer: &&str| alikes.iter().any(|alike| words_of(alike) == words_of(answer));
            if let Some(answer) = answers.iter().copied().find(sounds_alike) {
                let texts =
                    [word.text.as_str(), answer].map(|text| self.network.vocabulary.tokenise(&format!("{lead}{text}")));
                let odds = whisper::likelihoods(&mut self.network, &opening, &texts)?;
                if let Some(lead) = odds.map(|odds| odds[1] - odds[0]).filter(|lead| *lead > -ANSWER_BONUS) {
                    // What whisper gave to either spelling goes to the answer.
                    (word.text, word.confidence) = (answer.into(), (word.confidence * (1.0 + lead.exp())).min(1.0));
                }
            }
        }
        Ok(Recognition::of_words(words, language))
    }

    /// Each text's natural log-likelihood as the clip's whole transcript; only their differences count. Gives nothing
    /// for silence, or if the clip or a text does not fit whisper's window.
    pub(crate) fn likelihoods(
        &mut self,
        clip: &Clip,
        language: Language,
        texts: &[String],
    ) -> Result<Option<Vec<f32>>> {
        self.require(language)?;
        let sound = Sound::new(&clip.resampled(Rate::ANALYSIS).samples);
        let Some(sound) = sound.filter(|_| clip.duration() <= LONGEST_SOUND) else { return Ok(None) };
        self.network.hear(&sound)?;
        let opening = self.network.opening(&self.prompt(language), language);
        // Whisper starts with a space in a language that has them.
        let lead = language.separator();
        let tokenise = |text: &String| self.network.vocabulary.tokenise(&format!("{lead}{text}"));
        let texts: Vec<_> = texts.iter().map(tokenise).collect();
        whisper::likelihoods(&mut self.network, &opening, &texts)
    }

    fn prompt(&self, language: Language) -> String {
        (language.profile().asr.prompt)(&self.glossary)
    }
}

fn first_sound(clip: &Clip) -> Option<Sound> {
    let samples = clip.resampled(Rate::ANALYSIS).samples;
    parts(&samples).into_iter().find_map(|part| Sound::new(&samples[part]))
}

/// Cuts samples at their quietest moments into parts that fit whisper's window.
fn parts(samples: &[f32]) -> Vec<Range<usize>> {
    let [longest, pause] = [LONGEST_SOUND, Millis(200.0)].map(|time| Rate::ANALYSIS.samples_in(time));
    let (mut parts, mut start) = (Vec::new(), 0);
    while samples.len() - start > longest {
        let power_around = |at: &usize| mean_power(&samples[at - pause / 2..at + pause / 2]);
        let cuts = (start + longest / 2..start + longest - 5 * pause).step_by(pause / 4);
        let cut = cuts.min_by(|a, b| power_around(a).total_cmp(&power_around(b))).unwrap_or(start + longest);
        parts.push(start..cut);
        start = cut;
    }
    parts.push(start..samples.len());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_clip_is_cut_at_its_pause() {
        let mut samples = vec![0.1; 40 * 16_000];
        samples[18 * 16_000..18 * 16_000 + 3200].fill(0.0);
        assert_eq!(parts(&samples), [0..289_600, 289_600..samples.len()]);
    }

    #[test]
    fn silence_and_scraps_of_audio_at_any_rate_do_no_harm() {
        let mut recogniser = Recogniser::load("base").unwrap();
        for samples in [vec![], vec![0.0; 8000], vec![0.5], vec![0.5; 300]] {
            assert_eq!(recogniser.recognise(&Clip::new(Rate(11_025), samples), None).unwrap().text, "");
        }
    }
}
