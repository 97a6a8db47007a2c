//! How a text is said.

use audio::{Clip, Decibels, Millis, Span, mean_power};
use base::Result;
use language::Language;

use super::Voice;

#[derive(Debug, Clone, PartialEq)]
pub struct Delivery {
    pub voice: Voice,
    /// 1 is the voice's own pace.
    pub speed: f32,
    pub pitch_shift_semitones: f32,
    /// Scales the melody around its median: 0 is a monotone, 1 the voice's own.
    pub pitch_range: f32,
    /// Vocal effort, as the lift of the band where a raised voice gains most, about 1 to 4 kHz.
    pub effort: Decibels,
    /// The level of the speech, pauses left out.
    pub level: Decibels,
}

const FRAME: Millis = Millis(10.0);
/// Frames this far under the loudest are silence.
const SPEECH_RANGE: Decibels = Decibels(-45.0);
/// Kept around the speech, for the softest consonants.
const EDGE: Millis = Millis(20.0);
const EFFORT_BAND_HZ: [f32; 2] = [1000.0, 4000.0];
/// Peaks above this are rounded off rather than clipped.
const LIMITER_KNEE: f32 = 0.6;
const LIMITER_CEILING: f32 = 0.9;

impl Delivery {
    /// The voice as it is.
    pub fn plain(voice: Voice) -> Self {
        let (effort, level) = (Decibels(0.0), Decibels(-24.0));
        Self { voice, speed: 1.0, pitch_shift_semitones: 0.0, pitch_range: 1.0, effort, level }
    }

    /// A caller, from calm at 1 to furious at 5: higher, wider, faster, harsher and louder with each step.
    pub fn caller(language: Language, anger: u8) -> Result<Self> {
        let steps = f32::from(anger.clamp(1, 5) - 1);
        Ok(Self {
            voice: Voice::of(language, |voices| voices.caller)?,
            speed: 1.0 + 0.025 * steps,
            pitch_shift_semitones: 1.1 * steps,
            pitch_range: 1.0 + 0.06 * steps,
            effort: Decibels(2.5 * steps),
            level: Decibels(-24.0 + 2.0 * steps),
        })
    }

    /// A brisk, friendly service voice.
    pub fn bot(language: Language) -> Result<Self> {
        Ok(Self { speed: 1.1, level: Decibels(-21.0), ..Self::plain(Voice::of(language, |voices| voices.bot)?) })
    }

    /// Gives a model's output its effort and level, and cuts the silence around it.
    pub(super) fn finish(&self, mut clip: Clip) -> Clip {
        let [low, high] = EFFORT_BAND_HZ.map(|hertz| 1.0 - (-std::f32::consts::TAU * hertz / clip.rate.0 as f32).exp());
        let lift = self.effort.amplitude() - 1.0;
        let (mut bass, mut band) = (0.0, 0.0);
        for sample in &mut clip.samples {
            bass += low * (*sample - bass);
            band += high * (*sample - bass - band);
            *sample += 2.0 * lift * band;
        }

        let powers: Vec<f32> = clip.samples.chunks(clip.rate.samples_in(FRAME)).map(mean_power).collect();
        let floor = powers.iter().copied().fold(0.0, f32::max) * SPEECH_RANGE.amplitude().powi(2);
        let speech: Vec<usize> = (0..powers.len()).filter(|&frame| powers[frame] > floor).collect();
        let (Some(&first), Some(&last)) = (speech.first(), speech.last()) else {
            return Clip::new(clip.rate, Vec::new());
        };
        let power = speech.iter().map(|&frame| powers[frame]).sum::<f32>() / speech.len() as f32;
        let gain = self.level.amplitude() / power.sqrt();

        let frame = clip.rate.time_of(clip.rate.samples_in(FRAME));
        let mut clip = clip.slice(Span::new(frame * first as f64, frame * (last + 1) as f64).widened(EDGE));
        clip.samples.iter_mut().for_each(|sample| *sample = limited(*sample * gain));
        clip
    }
}

fn limited(sample: f32) -> f32 {
    let (excess, room) = (sample.abs() - LIMITER_KNEE, LIMITER_CEILING - LIMITER_KNEE);
    if excess > 0.0 { (LIMITER_KNEE + room * (excess / room).tanh()).copysign(sample) } else { sample }
}
