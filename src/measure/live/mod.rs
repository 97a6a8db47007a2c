//! A quick, causal detector of the far side's speech, for decisions during a call. It is not a measurement: reported
//! times come from [`crate::measure::timing`].

mod echo;
mod noise;

use std::collections::VecDeque;

use crate::measure::activity::frames::{BandMeter, Bands, FRAME_SAMPLES};
use crate::measure::activity::knob;
use crate::measure::activity::neural::NeuralDetector;
use crate::measure::activity::noise::Prominence;
use crate::measure::activity::texture::{MUSICAL, Texture, TextureMeter, musicality};
use crate::time::{Millis, Rate};
use echo::{EchoGuard, HEARD_KEPT, PLAYED_KEPT};
use noise::NoiseTracker;

/// Frames of silence after which speech has ended: longer than the closure of a stop consonant.
const HANGOVER: usize = 20;
/// Frames by which voiceless sound may lead or trail a vowel and still be speech.
const CONSONANT: usize = 30;
/// Textures, 20 ms apart, that make a vowel when they continue each other.
const VOWEL: usize = 4;
/// Textures that decide whether a vowel is a note of music instead.
const CONTEXT: usize = 40;

/// Follows a call at 16 kHz. Speech is noticed about 100 ms after its first vowel begins, and its end 200 ms after
/// its last sound; the times that it gives are dated back to the sound itself.
pub struct Listener {
    played: Vec<f32>,
    heard: Vec<f32>,
    /// Samples at the end of both buffers that make no whole frame yet.
    pending: usize,
    frames: usize,
    bands: BandMeter,
    texture: TextureMeter,
    neural: NeuralDetector,
    /// The power of the loudest frame heard lately, speech or not.
    level: f32,
    floor: f32,
    noise: NoiseTracker,
    echo: EchoGuard,
    /// Of the current sound, oldest first.
    textures: VecDeque<Texture>,
    /// A fading memory of the far side's loudest speech.
    loudest: f32,
    /// The rest are frame numbers.
    sound_start: usize,
    sound_end: Option<usize>,
    vowel_end: usize,
    speaking: bool,
    speech_start: Option<usize>,
    speech_end: usize,
    ended: Option<usize>,
}

impl Default for Listener {
    fn default() -> Self {
        Self::new()
    }
}

impl Listener {
    pub fn new() -> Self {
        Self {
            played: vec![0.0; PLAYED_KEPT],
            heard: vec![0.0; HEARD_KEPT],
            pending: 0,
            frames: 0,
            bands: BandMeter::new(),
            texture: TextureMeter::new(),
            neural: NeuralDetector::new(),
            level: 0.0,
            floor: 0.0,
            noise: NoiseTracker::new(),
            echo: EchoGuard::new(),
            textures: VecDeque::new(),
            loudest: 0.0,
            sound_start: 0,
            sound_end: None,
            vowel_end: 0,
            speaking: false,
            speech_start: None,
            speech_end: 0,
            ended: None,
        }
    }

    /// Takes what this side played and what it heard meanwhile, in pieces of any length. The two are equally long;
    /// played samples that are missing count as silence.
    pub fn push(&mut self, played: &[f32], heard: &[f32]) {
        let played = played.iter().chain(std::iter::repeat(&0.0));
        let sane = |sample: f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
        for (&played, &heard) in played.zip(heard) {
            self.played.push(sane(played));
            self.heard.push(sane(heard));
            self.pending += 1;
            if self.pending == FRAME_SAMPLES {
                self.pending = 0;
                self.step();
            }
        }
    }

    /// How much audio has been pushed. The other times are on this clock.
    pub fn now(&self) -> Millis {
        Rate::ANALYSIS.time_of(self.frames * FRAME_SAMPLES + self.pending)
    }

    pub fn is_speaking(&self) -> bool {
        self.speaking
    }

    /// When the far side last began to speak. It begins anew after every pause of 200 ms.
    pub fn speech_started(&self) -> Option<Millis> {
        self.speech_start.map(time_of)
    }

    /// When the far side last fell silent. While it speaks, this is the end of its speech before.
    pub fn speech_ended(&self) -> Option<Millis> {
        self.ended.map(time_of)
    }

    fn step(&mut self) {
        let played = self.bands.measure(last(&self.played, BandMeter::WINDOW));
        let heard = self.bands.measure(last(&self.heard, BandMeter::WINDOW));
        let noise = self.noise.advance(&heard);
        self.floor = noise.iter().sum();
        let hears_sound = Prominence::of(&heard, &noise).contrast > 3.0;
        self.echo.probe(last(&self.played, PLAYED_KEPT), last(&self.heard, HEARD_KEPT), hears_sound);
        let echo = self.echo.advance(played, &heard);
        let mask: Bands = std::array::from_fn(|band| noise[band] + echo[band]);
        let prominence = Prominence::of(&heard, &mask);
        self.loudest *= 0.998;
        let is_sound = prominence.contrast > knob("LC", 1.5) && prominence.excess > self.loudest / 1000.0;
        if is_sound {
            if self.sound_end.is_none_or(|end| self.frames > end + 8) {
                self.sound_start = self.frames;
                self.textures.clear();
            }
            self.sound_end = Some(self.frames + 1);
        }
        self.level = (self.level * 0.99).max(heard.iter().sum());
        if self.frames.is_multiple_of(2) {
            let is_clear = is_sound
                && prominence.excess > knob("LSNR", 1.0) * noise.iter().sum::<f32>()
                && prominence.excess > knob("LE", 0.1) * heard.iter().sum::<f32>();
            self.listen_for_vowel(is_clear.then_some((&heard, &mask)), prominence.excess);
        }
        self.frames += 1;
        if self.speaking && is_sound && self.frames <= self.vowel_end + CONSONANT {
            self.speech_end = self.frames;
        }
        if self.speaking && self.frames >= self.speech_end + HANGOVER {
            self.speaking = false;
            self.ended = Some(self.speech_end);
        }
        for (buffer, kept) in [(&mut self.played, PLAYED_KEPT), (&mut self.heard, HEARD_KEPT)] {
            if buffer.len() > kept + HEARD_KEPT {
                buffer.drain(..buffer.len() - kept);
            }
        }
    }

    /// `sound` is the frame's power and mask, if it is clear enough to be a vowel.
    fn listen_for_vowel(&mut self, sound: Option<(&Bands, &Bands)>, excess: f32) {
        if self.textures.len() == CONTEXT {
            self.textures.pop_front();
        }
        let Some((power, mask)) = sound else {
            if knob("NALL", 1.0) > 0.0 {
                self.neural
                    .push(last(&self.heard, 2 * FRAME_SAMPLES), self.level.max(knob("NMIN", 100.0) * self.floor));
            }
            self.texture.forget();
            self.textures.push_back(Texture::default());
            return;
        };
        let voice = self.neural.push(last(&self.heard, 2 * FRAME_SAMPLES), self.level);
        self.textures.push_back(self.texture.measure(last(&self.heard, TextureMeter::WINDOW), power, mask, voice));
        let textures = self.textures.make_contiguous();
        let Some(latest) = textures.last_chunk::<VOWEL>() else { return };
        let is_periodic =
            latest.windows(2).all(|pair| pair[1].continues(&pair[0])) && latest[VOWEL - 1].voice > knob("LPV", 0.6);
        let is_vowel = (is_periodic || latest.iter().all(Texture::is_rough_vowel))
            && latest.iter().filter(|texture| texture.partials >= 3).count() >= 3
            && !latest.iter().any(Texture::is_tone)
            && musicality(&*textures) < MUSICAL - if self.speaking { 0.0 } else { knob("LMUS", 0.1) };
        if !is_vowel {
            return;
        }
        self.vowel_end = self.frames;
        self.speech_end = self.frames;
        self.loudest = self.loudest.max(excess);
        if !self.speaking {
            let earliest = self.frames.saturating_sub(2 * VOWEL + CONSONANT).max(self.ended.unwrap_or(0));
            self.speech_start = Some(self.sound_start.max(earliest));
            self.speaking = true;
        }
    }
}

fn last(samples: &[f32], count: usize) -> &[f32] {
    &samples[samples.len() - count..]
}

fn time_of(frame: usize) -> Millis {
    Rate::ANALYSIS.time_of(frame * FRAME_SAMPLES)
}
