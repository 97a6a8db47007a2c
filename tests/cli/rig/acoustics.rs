//! What the simulated room does to a sound: reverberation and steady noise.

pub const NOISE_DB: f32 = -62.0;
pub const RATE: usize = 16_000;
/// The time in which reverberation falls by 60 dB.
const REVERBERATION_S: f32 = 0.3;
const DIRECT_TO_REVERBERANT_DB: f32 = 6.0;
/// What is lost between the device and the rig's microphone.
pub const BOT_DB: f32 = -9.0;

pub fn amplitude(decibels: f32) -> f32 {
    10f32.powf(decibels / 20.0)
}

/// Steady noise at [`NOISE_DB`], falling towards the treble as a room's does.
pub struct Hiss(fastrand::Rng, f32);

impl Hiss {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed), 0.0)
    }

    pub fn next(&mut self) -> f32 {
        // This keeps the power at one: 0.8² + 0.6² = 1.
        self.1 = 0.8 * self.1 + 0.6 * 12f32.sqrt() * (self.0.f32() - 0.5);
        self.1 * amplitude(NOISE_DB)
    }
}

/// The direct sound, and about one reflection of random sign in every millisecond after it. They come from three
/// delay loops with a dozen taps each, which is cheap enough for an unoptimised build.
pub struct Reverberation {
    direct: f32,
    loops: [DelayLoop; 3],
    position: usize,
}

struct DelayLoop {
    history: Vec<f32>,
    length: usize,
    taps: Vec<(usize, f32)>,
}

impl Reverberation {
    const KEPT: usize = 1024;
    const FIRST_REFLECTION: usize = 3 * RATE / 1000;

    pub fn new(seed: u64, gain_db: f32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut loops = [467, 593, 691].map(|length| {
            let tap = |index: usize| {
                let lag = Self::FIRST_REFLECTION + index * length / 12 + random.usize(..length / 12);
                (lag, if random.bool() { decay(lag) } else { -decay(lag) })
            };
            DelayLoop { history: vec![0.0; Self::KEPT], length, taps: (0..12).map(tap).collect() }
        });
        let energy = |it: &DelayLoop| {
            it.taps.iter().map(|(_, size)| size * size).sum::<f32>() / (1.0 - decay(it.length).powi(2))
        };
        let reverberant = loops.iter().map(energy).sum::<f32>().sqrt();
        let direct = reverberant * amplitude(DIRECT_TO_REVERBERANT_DB);
        let scale = amplitude(gain_db) / direct.hypot(reverberant);
        loops.iter_mut().flat_map(|it| &mut it.taps).for_each(|(_, size)| *size *= scale);
        Self { direct: direct * scale, loops, position: Self::KEPT }
    }

    pub fn push(&mut self, sample: f32) -> f32 {
        self.position += 1;
        let mut sum = self.direct * sample;
        for DelayLoop { history, length, taps } in &mut self.loops {
            history[self.position % Self::KEPT] =
                sample + decay(*length) * history[(self.position - *length) % Self::KEPT];
            sum += taps.iter().map(|(lag, size)| size * history[(self.position - lag) % Self::KEPT]).sum::<f32>();
        }
        sum
    }
}

/// What is left of a sound's amplitude in the room after this many samples.
fn decay(samples: usize) -> f32 {
    amplitude(-60.0 * samples as f32 / RATE as f32 / REVERBERATION_S)
}
