//! Neural text-to-speech: Piper and Kokoro, in the voices of each profile.

mod cache;
mod clauses;
mod delivery;
mod espeak;
mod kokoro;
mod mandarin;
mod network;
mod piper;
mod syllable;
mod voice;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, PoisonError};

use audio::{Clip, Millis};
use base::{Error, Result};
use clauses::Clause;
pub use delivery::Delivery;
pub use espeak::require_espeak;
use kokoro::Kokoro;
use piper::Piper;
pub use voice::Voice;

/// The most phonemes that a model gets at once: about 12 s of speech, which bounds its memory.
const LONGEST_PIECE: usize = 200;
const SENTENCE_PAUSE: Millis = Millis(220.0);

/// Loads each model when a text first needs it, and frees them all when dropped.
#[derive(Default)]
pub struct Synthesiser {
    engines: Mutex<Engines>,
}

#[derive(Default)]
struct Engines {
    pipers: HashMap<Voice, Piper>,
    kokoro: Option<Kokoro>,
}

impl Synthesiser {
    pub fn new() -> Self {
        Self::default()
    }

    /// The speech at the voice's own rate, with about 20 ms of silence at each end. It is the same every time.
    pub fn speak(&self, text: &str, delivery: &Delivery) -> Result<Clip> {
        let entry = cache::Entry::of(text, delivery)?;
        if let Some(clip) = entry.read() {
            return Ok(clip);
        }
        let clip = self.engines.lock().unwrap_or_else(PoisonError::into_inner).speak(text, delivery)?;
        entry.write(&clip)
    }
}

impl Engines {
    fn speak(&mut self, text: &str, delivery: &Delivery) -> Result<Clip> {
        let voice = delivery.voice;
        if voice.set().espeak.is_some() && text.contains(language::is_chinese_character) {
            return Err(Error::input(format!("{voice} speaks {}, and cannot say {text:?}", voice.language().name())));
        }
        let clauses = clauses::split(&language::spoken(&language::simplified(text), voice.language()))
            .into_iter()
            .map(|clause| Ok(Clause { text: self.phonemes(&clause.text, voice)?, ..clause }))
            .collect::<Result<Vec<_>>>()?;
        let mut whole: Option<Clip> = None;
        for piece in clauses::pack(&clauses, LONGEST_PIECE) {
            let clip = delivery.finish(self.speak_piece(&piece, delivery)?);
            match &mut whole {
                Some(whole) => {
                    let pause = clip.rate.samples_in(SENTENCE_PAUSE / f64::from(delivery.speed));
                    whole.samples.extend(std::iter::repeat_n(0.0, pause).chain(clip.samples));
                }
                None => whole = Some(clip),
            }
        }
        let spoken = whole.filter(|clip| !clip.samples.is_empty());
        spoken.ok_or_else(|| Error::input(format!("{text:?} holds no word to say")))
    }

    fn phonemes(&mut self, text: &str, voice: Voice) -> Result<String> {
        match voice.set().espeak {
            None => mandarin::phonemes(text),
            Some(_) if voice.is_kokoro() => kokoro::phonemes(text, voice.language()),
            Some(_) => self.piper(voice)?.phonemes(text),
        }
    }

    fn speak_piece(&mut self, phonemes: &str, delivery: &Delivery) -> Result<Clip> {
        if !delivery.voice.is_kokoro() {
            return self.piper(delivery.voice)?.speak(phonemes, delivery);
        }
        let voice_file = models::ensure(delivery.voice.set().pack)?.join(format!("{}.bin", delivery.voice));
        let kokoro = match &mut self.kokoro {
            Some(kokoro) => kokoro,
            missing => missing.insert(Kokoro::load(&models::ensure("kokoro")?)?),
        };
        if delivery.voice.set().espeak.is_none() && mandarin::is_one_syllable(phonemes) {
            return syllable::speak(kokoro, phonemes, &voice_file, delivery);
        }
        kokoro.sketch(phonemes, &voice_file, delivery.speed)?.render(delivery)
    }

    fn piper(&mut self, voice: Voice) -> Result<&Piper> {
        Ok(match self.pipers.entry(voice) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Piper::load(&models::ensure(&format!("piper-{voice}"))?, voice)?),
        })
    }
}
