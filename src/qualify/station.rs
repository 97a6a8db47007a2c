//! A talker's position: its sound card, and the calibration that turns SPL into a level to play.

use std::sync::Arc;

use audio::{Clip, Decibels, Weighting, speech_level};
use base::{Error, Result};
use format::qualification::{Noise, NoiseKind};
use format::target::{Target, Wake};
use line::card::CardSpec;

use crate::bench::{Profile, card_of, signals};

pub(crate) struct Station {
    pub(super) target: Target,
    pub(super) wake: Wake,
    pub(super) card: CardSpec,
    pub(super) profile: Profile,
    full_scale: Decibels,
}

/// A sound as it is stored, relative to full scale.
#[derive(Debug, Clone, Copy)]
pub(super) struct Loudness {
    /// With the plan's weighting.
    pub(super) level: Decibels,
    pub(super) peak: Decibels,
}

impl Loudness {
    /// While the speech is active.
    pub(super) fn of_speech(clip: &Clip, weighting: Weighting) -> Self {
        let by_weighting = Self::of(clip, weighting).level - Decibels::of_power(audio::mean_power(&clip.samples));
        Self { level: speech_level::active_level(clip) + by_weighting, peak: speech_level::peak(&clip.samples) }
    }

    fn of(clip: &Clip, weighting: Weighting) -> Self {
        let power = weighting.energy(&clip.samples, clip.rate) / clip.samples.len() as f64;
        Self { level: Decibels::of_power(power as f32), peak: speech_level::peak(&clip.samples) }
    }
}

impl Station {
    pub(crate) fn open(target: Target) -> Result<Self> {
        let card = card_of(&target)?;
        let lacks = |what: &str| Error::input(format!("the target `{}` needs {what}", target.name));
        let wake = target.settings.wake.clone().ok_or_else(|| lacks("a `wake` table, to say what shows a wake"))?;
        if !(0.0..=10_000.0).contains(&wake.gap.0) {
            return Err(lacks("a `wake.gap_ms` from 0 to 10000"));
        }
        let path = target.settings.bench.profile.as_ref();
        let profile = Profile::read_for(path.ok_or_else(|| lacks("a `bench.profile`, to set levels by"))?, &card)?;
        let full_scale = profile.full_scale.ok_or_else(|| lacks("a meter's reading: calibrate it with --spl"))?;
        Ok(Self { target, wake, card, profile, full_scale })
    }

    /// What brings a sound to `level` dB SPL from the talker's loudspeaker.
    pub(super) fn gain(&self, sound: Loudness, level: Decibels) -> Result<Decibels> {
        self.gain_through(Decibels(0.0), sound, level)
    }

    /// `channel` is how much louder than the talker's the loudspeaker is.
    fn gain_through(&self, channel: Decibels, sound: Loudness, level: Decibels) -> Result<Decibels> {
        let gain = level - self.full_scale - channel - sound.level;
        let excess = sound.peak + gain - self.profile.clips_above.unwrap_or_default();
        if excess.0 > 0.0 {
            return Err(Error::input(format!(
                "it would clip at {level} SPL, and fits up to {} SPL; turn the loudspeaker up and calibrate `{}` again",
                level - excess,
                self.target.name
            )));
        }
        Ok(gain)
    }

    /// The card, playing this noise if it is the rig's to play.
    pub(super) fn card_with(&self, noise: &Noise, weighting: Weighting) -> Result<CardSpec> {
        let (NoiseKind::Steady | NoiseKind::Music, Some(level)) = (noise.kind, noise.level) else {
            return Ok(self.card.clone());
        };
        let stated = self.target.settings.bench.noise_channel;
        let Some(measured) = self.profile.noise.filter(|measured| Some(measured.channel) == stated) else {
            let name = &self.target.name;
            return Err(Error::input(format!(
                "the target `{name}` needs a `bench.noise_channel`, and a calibration with it"
            )));
        };
        let mut clip = signals::noise_from(noise.audio.as_deref())?;
        let gain = self.gain_through(measured.gain, Loudness::of(&clip, weighting), level);
        signals::amplify(&mut clip, gain.map_err(|error| error.within(format!("the noise `{}`", noise.name())))?);
        Ok(CardSpec { noise: Some((measured.channel - 1, Arc::new(clip))), ..self.card.clone() })
    }
}
