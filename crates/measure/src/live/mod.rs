//! A quick, causal detector of the far side's speech, for decisions during a call. It is not a measurement: reported
//! times come from [`crate::timing`].

mod echo;
mod noise;
mod sound;
#[cfg(test)]
mod tests;
mod voice;

use audio::{Decibels, Millis, Rate};
use base::Result;
use echo::{EchoGuard, HEARD_KEPT, PLAYED_KEPT};
use noise::NoiseTracker;
use smart_default::SmartDefault;
use sound::SoundTracker;
use voice::VoiceTracker;

use crate::activity::frames::{BandMeter, Bands, FRAME_SAMPLES, widened};
use crate::activity::noise::Prominence;
use crate::activity::silero::Network;
use crate::activity::speaker::{is_chatter, odds_needed_over, odds_needed_under};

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
/// The most frames that the neural detector takes to notice it.
const NEURAL_LAG: usize = 20;
/// What a frame must have over noise and echo to be sound.
const LEAST_CONTRAST: f32 = 1.5;
/// The level of a loud vowel on most lines, in decibels. It stands for the far side's until that has been heard.
const USUAL_SPEAKER: f32 = -18.0;
const SILENT_LINE: f32 = -70.0;
/// What a vowel's odds must have over those needed. Speech begins once the surplus sums to [`EVIDENCE`].
const ODDS_TO_BEGIN: f32 = 1.0;
const ODDS_TO_GO_ON: f32 = -0.5;
const EVIDENCE: f32 = 4.0;
/// The odds that a voice needs for so many frames after other sound, since a note can sound like a word.
const ODDS_AMID_MUSIC: f32 = 2.5;
const MUSIC_MEMORY: usize = 80;

/// Follows a call at 16 kHz. Speech is noticed about 100 ms after its first vowel begins, and its end 200 ms after
/// its last sound; the times that it gives are dated back to the sound itself.
#[derive(SmartDefault)]
pub struct Listener {
    #[default(vec![0.0; PLAYED_KEPT])]
    played: Vec<f32>,
    #[default(vec![0.0; HEARD_KEPT])]
    heard: Vec<f32>,
    /// Samples at the end of both buffers that make no whole frame yet.
    pending: usize,
    frames: usize,
    bands: BandMeter,
    voice: VoiceTracker,
    noise: NoiseTracker,
    echo: EchoGuard,
    sound: SoundTracker,
    /// A fading memory of the far side's loudest speech.
    loudest: f32,
    /// The same in decibels, and fading far more slowly.
    speaker: Option<f32>,
    /// A short memory of the loudest frame, in decibels.
    #[default(f32::MIN)]
    level: f32,
    /// By how much the latest vowels have beaten the odds that they needed, summed.
    evidence: f32,
    /// The rest are frame numbers.
    sound_start: usize,
    sound_end: Option<usize>,
    /// The last at which the sound could not be speech.
    unlike_speech: usize,
    vowel_end: usize,
    speaking: bool,
    speech_start: Option<usize>,
    speech_end: usize,
    ended: Option<usize>,
}

impl Listener {
    /// Fetches and loads the model. It must have succeeded before a listener is made, since no call can wait for it.
    pub fn prepare() -> Result<()> {
        Network::shared().map(drop)
    }

    pub fn new() -> Self {
        Self::default()
    }

    /// Takes what this side played and what it heard meanwhile, in pieces of any length. The two are equally long;
    /// played samples that are missing count as silence.
    pub fn push(&mut self, played: &[f32], heard: &[f32]) {
        let sane = |sample: &f32| if sample.is_finite() { sample.clamp(-4.0, 4.0) } else { 0.0 };
        let mut taken = 0;
        while taken < heard.len() {
            let piece = taken..heard.len().min(taken + FRAME_SAMPLES - self.pending);
            let length = self.played.len() + piece.len();
            self.played.extend(played[widened(&piece, 0, played.len())].iter().map(sane));
            self.played.resize(length, 0.0);
            self.heard.extend(heard[piece.clone()].iter().map(sane));
            (taken, self.pending) = (piece.end, (self.pending + piece.len()) % FRAME_SAMPLES);
            if self.pending == 0 {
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

    /// When sound that is not speech was last heard well above the line's steady background: a ring, music or typing,
    /// but not one click. It is known 400 ms later, once it has not turned out to be the start of a word.
    pub fn sound_heard(&self) -> Option<Millis> {
        self.sound.heard().map(time_of)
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
            // The tracker's lowest power is about half the mean.
            let noise = 2.0 * noise.iter().sum::<f32>() / noise::MARGIN;
            let odds = self.voice.vowel_odds(&self.heard, clear, noise);
            self.weigh(odds, prominence.excess, noise);
        }
        if !self.voice.may_be_speech() {
            self.unlike_speech = self.frames;
        }
        self.frames += 1;
        self.sound.advance(heard.iter().sum(), Prominence::of(&heard, &echo).excess, self.speaking);
        if self.speaking && is_sound && self.voice.may_be_speech() && self.frames <= self.vowel_end + CONSONANT {
            self.speech_end = self.frames;
        }
        if self.speaking && self.frames >= self.speech_end + HANGOVER {
            self.speaking = false;
            self.ended = Some(self.speech_end);
            self.evidence = 0.0;
        }
        for (buffer, kept) in [(&mut self.played, PLAYED_KEPT), (&mut self.heard, HEARD_KEPT)] {
            if buffer.len() > kept + HEARD_KEPT {
                buffer.drain(..buffer.len() - kept);
            }
        }
    }

    /// Takes the odds that this step is a vowel, with its power and the noise's.
    fn weigh(&mut self, odds: Option<f32>, power: f32, noise: f32) {
        let decibels = |power: f32| Decibels::of_power(power.max(1e-12)).0;
        self.level = (self.level - 0.5).max(decibels(power));
        self.speaker = self.speaker.map(|speaker| speaker - 0.002);
        self.evidence *= 0.9;
        let Some(odds) = odds else { return };
        // On a silent line there is no background that a soft first voice could belong to.
        let is_silent = decibels(noise) < SILENT_LINE && !self.noise.is_opening();
        let speaker = self.speaker.unwrap_or(if is_silent { self.level } else { USUAL_SPEAKER });
        let (under, over) = (speaker - self.level, self.level - decibels(noise));
        if let Some(speaker) = self.speaker
            && (under > over || self.sound.lull().is_some_and(|lull| is_chatter(self.level, speaker, decibels(lull))))
        {
            return;
        }
        let mut needed = odds_needed_under(under).max(odds_needed_over(over));
        if self.noise.is_opening() {
            // A soft voice this early may be babble that has yet to be learnt as noise.
            needed += 2.0 * odds_needed_under(under);
        }
        if !self.speaking && self.sound.heard().is_some_and(|heard| self.frames < heard + MUSIC_MEMORY) {
            needed = needed.max(ODDS_AMID_MUSIC);
        }
        self.evidence = (self.evidence + odds - needed - ODDS_TO_BEGIN).max(0.0);
        let is_speech = if self.speaking { odds > needed + ODDS_TO_GO_ON } else { self.evidence > EVIDENCE };
        if is_speech {
            self.vowel(power);
        }
    }

    fn vowel(&mut self, power: f32) {
        self.speaker = Some(self.speaker.map_or(self.level, |speaker| speaker + 0.2 * (self.level - speaker).max(0.0)));
        self.vowel_end = self.frames;
        self.speech_end = self.frames;
        self.loudest = self.loudest.max(power);
        if !self.speaking {
            let earliest = self.frames.saturating_sub(LONGEST_ONSET).max(self.ended.unwrap_or(0));
            self.speech_start = Some(self.sound_start.max(earliest).max(self.unlike_speech.saturating_sub(NEURAL_LAG)));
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
