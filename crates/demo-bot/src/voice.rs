//! Replies as sound. They are put together from fixed fragments, so that answering needs no synthesis.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use analysis::speech::{Delivery, Synthesiser};
use audio::{Clip, Millis, Rate, Shape, reshape};
use base::Result;
use itertools::Itertools;

use super::dialogue::Reply;
use super::script::{NUMBER, Phrase, Script};
use super::{Fault, Settings, recorded};

const PHRASE_PAUSE: Millis = Millis(150.0);
const DIGIT_PAUSE: Millis = Millis(60.0);
/// An apology gets more melody than the rest.
const APOLOGY_PITCH_RANGE: f32 = 1.3;
/// Only apologies are flattened: Mandarin without its tones would be misheard too, which is another fault.
const FLAT: Shape = Shape { pitch_range: 0.05, pitch_shift_st: 0.0, energy_range: 0.7, pace: 1.0 };

const CHIME_NOTES_HZ: [f32; 2] = [880.0, 1320.0];
const CHIME_NOTE: Millis = Millis(110.0);

/// A piece of a reply, and the pause before it.
pub(crate) struct Fragment {
    pub(crate) text: String,
    pause: Millis,
}

pub(crate) struct Voice {
    settings: Settings,
    script: &'static Script,
    recorded: HashMap<&'static str, Clip>,
    synthesiser: Synthesiser,
    sounds: Mutex<HashMap<String, Vec<f32>>>,
}

impl Voice {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        let (script, recorded) = (Script::of(settings.language), recorded::phrases(settings.language)?);
        let (synthesiser, sounds) = Default::default();
        Ok(Self { settings: settings.clone(), script, recorded, synthesiser, sounds })
    }

    /// What to make ready before the first call. Any other fragment is synthesised when it is first needed.
    pub(crate) fn fragments_to_prepare(&self, everything: bool) -> Vec<Fragment> {
        let mut phrases = self.script.common_phrases(&self.settings);
        phrases.extend(self.script.healthy_phrases().filter(|_| everything));
        let fragments = self.fragments(&Reply { phrases, digits: "0123456789".into() }).into_iter();
        fragments.sorted_by_key(|fragment| fragment.text.clone()).unique_by(|fragment| fragment.text.clone()).collect()
    }

    pub(crate) fn fragments(&self, reply: &Reply) -> Vec<Fragment> {
        let mut fragments = Vec::new();
        for phrase in &reply.phrases {
            let pause = if fragments.is_empty() { Millis::ZERO } else { PHRASE_PAUSE };
            let Some((before, after)) = phrase.split_once(NUMBER) else {
                fragments.push(Fragment { text: (*phrase).into(), pause });
                continue;
            };
            // The comma keeps the voice from falling as at the end of a sentence.
            fragments.push(Fragment { text: format!("{},", before.trim()), pause });
            let names = reply.digits.bytes().map(|digit| &self.script.digits[usize::from(digit - b'0')]);
            fragments.extend(names.map(|name| Fragment { text: name.clone(), pause: DIGIT_PAUSE }));
            let after = after.trim_start_matches(|character: char| !character.is_alphanumeric());
            fragments.extend((!after.is_empty()).then(|| Fragment { text: after.into(), pause: PHRASE_PAUSE }));
        }
        fragments
    }

    /// The fragment with its pause, at [`Rate::ANALYSIS`].
    pub(crate) fn say(&self, fragment: &Fragment) -> Result<Vec<f32>> {
        // The lock is not held while synthesising, which would hold up other calls.
        let sounds = || self.sounds.lock().unwrap_or_else(PoisonError::into_inner);
        if !sounds().contains_key(&fragment.text) {
            let sound = self.sound_of(&fragment.text)?;
            sounds().insert(fragment.text.clone(), sound);
        }
        Ok([&vec![0.0; Rate::ANALYSIS.samples_in(fragment.pause)][..], &sounds()[&fragment.text]].concat())
    }

    fn sound_of(&self, text: &str) -> Result<Vec<f32>> {
        let clip =
            self.recorded.get(text).cloned().map_or_else(|| self.synthesise(text), Ok)?.resampled(Rate::ANALYSIS);
        let is_flat = self.is_apology(text) && self.settings.has(Fault::FlatVoice);
        Ok(if is_flat { reshape(&clip, &FLAT) } else { clip }.samples)
    }

    pub(crate) fn synthesise(&self, text: &str) -> Result<Clip> {
        let pitch_range = if self.is_apology(text) { APOLOGY_PITCH_RANGE } else { 1.0 };
        self.synthesiser.speak(text, &Delivery { pitch_range, ..Delivery::bot(self.settings.language)? })
    }

    fn is_apology(&self, text: &str) -> bool {
        [Phrase::Apology, Phrase::MildApology].iter().any(|&phrase| text == self.script.say(phrase))
    }
}

/// Two rising notes, which say that the wake word was heard.
pub(crate) fn chime() -> Vec<f32> {
    let length = Rate::ANALYSIS.samples_in(CHIME_NOTE);
    let note = |hertz: f32| {
        (0..length).map(move |sample| {
            let swell = (std::f32::consts::PI * sample as f32 / length as f32).sin().sqrt();
            0.12 * swell * (std::f32::consts::TAU * hertz * sample as f32 / Rate::ANALYSIS.0 as f32).sin()
        })
    };
    CHIME_NOTES_HZ.into_iter().flat_map(note).collect()
}
