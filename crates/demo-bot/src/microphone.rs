//! A failing microphone: a loose contact in front of a muffled, noisy capsule.

use audio::{Clip, Millis, Rate, mean_power};

const CONTACT_CYCLE: Millis = Millis(220.0);
/// The share of each cycle in which sound gets through.
const CONTACT_SHARE: f32 = 0.45;
/// Nothing above half of this rate gets through.
const MUFFLED_RATE: Rate = Rate(3000);
/// The peak of the hiss, relative to the voice.
const HISS: f32 = 0.3;

pub(crate) fn degrade(clip: &Clip) -> Clip {
    let hiss = HISS * mean_power(&clip.samples).sqrt();
    let cycle = clip.rate.samples_in(CONTACT_CYCLE);
    let mut random = fastrand::Rng::with_seed(0);
    let mut degraded = clip.resampled(MUFFLED_RATE).resampled(clip.rate);
    for (index, sample) in degraded.samples.iter_mut().enumerate() {
        let in_contact = ((index % cycle) as f32) < cycle as f32 * CONTACT_SHARE;
        *sample = if in_contact { *sample } else { 0.0 } + hiss * (2.0 * random.f32() - 1.0);
    }
    degraded
}
