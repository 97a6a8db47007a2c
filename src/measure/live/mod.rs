//! A quick, causal detector of the far side's speech, for decisions during a call. It is not a measurement: reported
//! times come from [`crate::measure::timing`].

mod echo;
mod noise;
#[cfg(test)]
mod tests;
mod voice;

use crate::measure::activity::frames::{BandMeter, Bands, FRAME_SAMPLES};
use crate::measure::activity::noise::Prominence;
use crate::time::{Millis, Rate};
use echo::{EchoGuard, HEARD_KEPT, PLAYED_KEPT};
use noise::NoiseTracker;
use voice::VoiceTracker;

/// An echo that comes later than this, counted in the samples pushed, passes for the far side's speech.
pub const LATEST_ECHO: Millis = Millis(750.0);

/// Frames of silence after which speech has ended: longer than the closure of a stop consonant.
const HANGOVER: usize = 20;
/// Frames by which voiceless sound may lead or trail a vowel and still be speech.
const CONSONANT: usize = 30;
/// Frames of silence after which a sound is a new one.
const BREAK: usize = 4;
/// The most frames by which the start of speech is dated back.
const LONGEST_ONSET: usize = 50;
/// What a frame must have over noise and echo to be sound.
const LEAST_CONTRAST: f32 = 1.5;

/// Follows a call at 16 kHz. Speech is noticed about 100 ms after its first vowel begins, and its end 200 ms after
/// its last sound; the times that it gives are dated back to the sound itself.
pub struct Listener {
    played: Vec<f32>,
    heard: Vec<f32>,
    /// Samples at the end of both buffers that make no whole frame yet.
    pending: usize,
    frames: usize,
    bands: BandMeter,
    voice: VoiceTracker,
    noise: NoiseTracker,
    echo: EchoGuard,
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
            voice: VoiceTracker::new(),
            noise: NoiseTracker::new(),
            echo: EchoGuard::new(),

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

        let hears_sound = Prominence::of(&heard, &noise).contrast > 3.0;
        self.echo.probe(last(&self.played, PLAYED_KEPT), last(&self.heard, HEARD_KEPT), hears_sound);
        let echo = self.echo.advance(played, &heard, self.speaking);
        let mask: Bands = std::array::from_fn(|band| noise[band] + echo[band]);
        let prominence = Prominence::of(&heard, &mask);
        self.loudest *= 0.998;
        let is_sound = prominence.contrast > LEAST_CONTRAST && prominence.excess > self.loudest / 1000.0;
        if is_sound {
            if self.sound_end.is_none_or(|end| self.frames > end + BREAK) {
                self.sound_start = self.frames;
                self.voice.begin_sound();
            }
            self.sound_end = Some(self.frames + 1);
        }
        if self.frames.is_multiple_of(2) {
            let least = noise.iter().sum::<f32>().max(heard.iter().sum::<f32>() / 10.0);
            let clear = (is_sound && prominence.excess > least).then_some((&heard, &mask));
            if self.voice.hears_vowel(&self.heard, clear, self.speaking) {
                self.vowel(prominence.excess);
            }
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

    fn vowel(&mut self, power: f32) {
        self.vowel_end = self.frames;
        self.speech_end = self.frames;
        self.loudest = self.loudest.max(power);
        if !self.speaking {
            let earliest = self.frames.saturating_sub(LONGEST_ONSET).max(self.ended.unwrap_or(0));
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
