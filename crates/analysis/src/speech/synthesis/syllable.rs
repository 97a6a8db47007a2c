//! Kokoro garbles a Mandarin syllable that stands alone, and gives it no tone. So it says a second one, which is cut
//! off again, and the tone is drawn on its pitch curve.

use std::path::Path;

use audio::{Clip, Millis, Span, mean_power};
use base::Result;

use super::Delivery;
use super::kokoro::{self, Kokoro};

/// It begins with the silence of closed lips, and its tone is the voice's high level.
const CARRIER: &str = "pa→.";
/// The start, middle and end of each tone, in semitones from the high level.
const TONES: [(char, [f32; 3]); 4] =
    [('→', [0.0, 0.0, 0.0]), ('↗', [-6.0, -6.0, 0.0]), ('↓', [-6.0, -9.0, -9.0]), ('↘', [1.0, -2.0, -8.0])];
/// Any slower, and a stray vowel comes before the syllable.
const SLOWEST: f32 = 1.1;

/// How much earlier a sound comes than its token.
const LEAD: Millis = Millis(38.0);
const CLOSURE_SEARCH: Millis = Millis(45.0);
const CLOSURE: Millis = Millis(10.0);
/// Long enough to hide the lips closing for the carrier.
const FADE: Millis = Millis(50.0);

pub(crate) fn speak(kokoro: &Kokoro, phonemes: &str, voice_file: &Path, delivery: &Delivery) -> Result<Clip> {
    // Without its glide, 五 is a hum.
    let glide = if phonemes.starts_with('u') { "w" } else { "" };
    let syllable = format!("{glide}{}", phonemes.trim_end_matches(|symbol: char| symbol.is_ascii_punctuation()));
    let mut sketch = kokoro.sketch(&format!("{syllable}{CARRIER}"), voice_file, delivery.speed.max(SLOWEST))?;
    let starts = sketch.phoneme_starts()?;
    let voiceless = syllable.chars().take_while(|&symbol| "ptkfsxʂɕʦʨꭧʰ".contains(symbol)).count();
    let [start, end] = [voiceless, syllable.chars().count()].map(|phoneme| starts[phoneme] - LEAD * 2.0);
    let closure = end + LEAD;

    if let Some((_, tone)) = TONES.into_iter().find(|(arrow, _)| syllable.contains(*arrow)) {
        sketch.edit_pitch(|curve| draw(tone, Span::new(start, closure), curve))?;
    }
    let mut clip = sketch.render(delivery)?;

    let [window, fade] = [CLOSURE, FADE].map(|time| clip.rate.samples_in(time));
    let power_before = |cut: &usize| mean_power(&clip.samples[cut - window..*cut]);
    let cuts = clip.rate.range_of(Span::new(closure, closure).widened(CLOSURE_SEARCH)).step_by(window / 2);
    let cuts = cuts.filter(|cut| (window..clip.samples.len()).contains(cut));
    let cut = cuts.min_by(|left, right| power_before(left).total_cmp(&power_before(right)));
    clip.samples.truncate(cut.unwrap_or(usize::MAX));
    for (from_end, sample) in clip.samples.iter_mut().rev().take(fade).enumerate() {
        *sample *= from_end as f32 / fade as f32;
    }
    Ok(clip)
}

fn draw([first, middle, last]: [f32; 3], voiced: Span, curve: &mut [f32]) {
    let Some(high) = kokoro::median_pitch(curve) else { return };
    for (index, pitch) in curve.iter_mut().enumerate().filter(|(_, pitch)| kokoro::is_voiced(**pitch)) {
        let time = kokoro::PITCH_STEP * index as f64;
        if time > voiced.end + kokoro::PITCH_STEP {
            break;
        }
        let progress = 2.0 * ((time - voiced.start).0 / voiced.duration().0).clamp(0.0, 1.0) as f32;
        let semitones = first + (middle - first) * progress.min(1.0) + (last - middle) * (progress - 1.0).max(0.0);
        *pitch = high * (semitones / 12.0).exp2();
    }
}
