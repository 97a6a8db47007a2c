//! Decides, every 20 ms and from the past alone, whether a vowel is sounding.

use std::collections::VecDeque;

use smart_default::SmartDefault;

use super::last;
use crate::activity::frames::{Bands, FRAME_SAMPLES};
use crate::activity::neural::{NeuralDetector, SILENT_ODDS, UNLIKELY};
use crate::activity::silero::Network;
use crate::activity::texture::{Texture, TextureMeter, is_chime, voice_odds};

/// Textures of the current sound that are judged together, and the fewest that can be.
const CONTEXT: usize = 30;
const FEWEST: usize = 4;
/// Steps without a clear sound after which the neural detector is dropped, to save time.
const MOST_IDLE_STEPS: usize = 25;
/// Under these odds from the neural detector, a sound's texture is not worth measuring.
const LEAST_ODDS: f32 = -4.0;
/// Over these, it need not show a period.
const SURE_ODDS: f32 = 1.5;

#[derive(SmartDefault)]
pub(crate) struct VoiceTracker {
    #[default(Network::shared().expect("the listener was prepared"))]
    network: &'static Network,
    meter: TextureMeter,
    neural: Option<NeuralDetector>,
    /// Its latest output.
    #[default(SILENT_ODDS)]
    neural_odds: f32,
    idle_steps: usize,
    /// Oldest first.
    textures: VecDeque<Texture>,
    /// A fading memory of the loudest frame.
    level: f32,
}

impl VoiceTracker {
    pub(crate) fn begin_sound(&mut self) {
        self.textures.clear();
    }

    /// Whether the latest sound could be any part of speech, a consonant included.
    pub(crate) fn may_be_speech(&self) -> bool {
        self.neural_odds > UNLIKELY
    }

    /// The odds that a vowel is sounding, if one may be. `heard` ends with the newest samples. `clear` is their power
    /// and mask, if they stand out enough to be a vowel.
    pub(crate) fn vowel_odds(&mut self, heard: &[f32], clear: Option<(&Bands, &Bands)>, noise: f32) -> Option<f32> {
        self.level = (self.level * 0.99).max(clear.map_or(1e-9, |(power, _)| power.iter().sum()));
        self.follow(heard, clear.is_some(), noise);
        let texture = if let Some((power, mask)) = clear.filter(|_| self.neural_odds > LEAST_ODDS) {
            self.meter.measure(last(heard, TextureMeter::WINDOW), power, mask, self.neural_odds)
        } else {
            self.meter.forget();
            Texture::default()
        };
        if self.textures.len() == CONTEXT {
            self.textures.pop_front();
        }
        self.textures.push_back(texture);
        let textures = &*self.textures.make_contiguous();
        let is_voiced =
            |pair: &[Texture]| !pair[1].is_tone() && (pair[1].continues(&pair[0]) || pair[1].is_rough_vowel());
        let is_periodic = textures.iter().filter(|texture| texture.partials > 0).count() >= FEWEST
            && textures.windows(2).rev().take(2).all(is_voiced);
        let is_plain = texture.partials > 0 && self.neural_odds > SURE_ODDS;
        let is_vowel = (is_plain || is_periodic) && !is_chime(textures);
        is_vowel.then(|| voice_odds(self.neural_odds, textures))
    }

    fn follow(&mut self, heard: &[f32], is_clear: bool, noise: f32) {
        const RUN_UP: usize = 2048;
        const STEP: usize = 2 * FRAME_SAMPLES;
        self.idle_steps = if is_clear { 0 } else { self.idle_steps + 1 };
        if self.idle_steps > MOST_IDLE_STEPS {
            (self.neural, self.neural_odds) = (None, SILENT_ODDS);
        } else if is_clear || self.neural.is_some() {
            let fresh = last(heard, if self.neural.is_none() { RUN_UP } else { STEP });
            let neural = self.neural.get_or_insert_with(|| NeuralDetector::new(self.network));
            neural.push(fresh, self.level, noise);
            self.neural_odds = neural.take_odds().pop().unwrap_or(self.neural_odds);
        }
    }
}
