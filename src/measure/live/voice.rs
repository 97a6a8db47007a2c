//! Decides, every 20 ms and from the past alone, whether a vowel is sounding.

use std::collections::VecDeque;

use super::last;
use crate::measure::activity::frames::{Bands, FRAME_SAMPLES};
use crate::measure::activity::neural::NeuralDetector;
use crate::measure::activity::texture::{Texture, TextureMeter, is_chime, voice_odds};

/// Textures of the current sound that are judged together, and the fewest that can be.
const CONTEXT: usize = 30;
const FEWEST: usize = 5;
/// Steps for which music, once heard, raises the odds that a voice needs.
const MUSIC_MEMORY: usize = 75;
/// The odds that a voice needs while music is remembered.
const ODDS_AMID_MUSIC: f32 = 3.0;

pub struct VoiceTracker {
    meter: TextureMeter,
    /// `None` between sounds, where it would only cost time.
    neural: Option<NeuralDetector>,
    /// Oldest first.
    textures: VecDeque<Texture>,
    /// A fading memory of the loudest frame.
    level: f32,
    music_steps: usize,
}

impl VoiceTracker {
    pub fn new() -> Self {
        Self { meter: TextureMeter::new(), neural: None, textures: VecDeque::new(), level: 0.0, music_steps: 0 }
    }

    pub fn begin_sound(&mut self) {
        self.textures.clear();
    }

    /// `heard` ends with the newest samples. `clear` is their power and mask, if they stand out enough to be a vowel.
    pub fn hears_vowel(&mut self, heard: &[f32], clear: Option<(&Bands, &Bands)>, speaking: bool) -> bool {
        self.music_steps = self.music_steps.saturating_sub(1);
        self.level = (self.level * 0.98).max(clear.map_or(1e-9, |(power, _)| power.iter().sum()));
        let texture = self.measure(heard, clear);
        if self.textures.len() == CONTEXT {
            self.textures.pop_front();
        }
        self.textures.push_back(texture);
        let textures = &*self.textures.make_contiguous();
        let count = textures.iter().filter(|texture| texture.partials > 0).count();
        if texture.partials == 0 || count < if speaking { 3 } else { FEWEST } {
            return false;
        }
        let odds = voice_odds(textures);
        if is_chime(textures) || count > CONTEXT / 2 && odds < -3.0 && textures.iter().any(|texture| texture.held > 0.5)
        {
            self.music_steps = MUSIC_MEMORY;
            return false;
        }
        // The less there is to go on, the better the odds must be.
        let needed = if speaking {
            -1.0
        } else if self.music_steps > 0 {
            ODDS_AMID_MUSIC
        } else {
            100.0 / (count * count) as f32
        };
        let is_voiced =
            |pair: &[Texture]| !pair[1].is_tone() && (pair[1].continues(&pair[0]) || pair[1].is_rough_vowel());
        odds > needed && textures.windows(2).rev().take(2).all(is_voiced)
    }

    fn measure(&mut self, heard: &[f32], clear: Option<(&Bands, &Bands)>) -> Texture {
        const RUN_UP: usize = 2048;
        const STEP: usize = 2 * FRAME_SAMPLES;
        let Some((power, mask)) = clear else {
            self.meter.forget();
            if self.textures.iter().rev().take(6).all(|texture| texture.partials == 0) {
                self.neural = None;
            } else if let Some(neural) = &mut self.neural {
                neural.push(last(heard, STEP), self.level);
            }
            return Texture::default();
        };
        let fresh = last(heard, if self.neural.is_none() { RUN_UP } else { STEP });
        let voice = self.neural.get_or_insert_with(NeuralDetector::new).push(fresh, self.level);
        self.meter.measure(last(heard, TextureMeter::WINDOW), power, mask, voice)
    }
}
