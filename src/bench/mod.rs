//! A sound card with a device in front of it: its calibration, its health, and what a run makes of its profile.
//! `docs/guides/bench.md` is the manual. Levels are relative to full scale unless they say SPL.

pub(crate) mod calibration;
pub(crate) mod doctor;
mod gauge;
mod profile;
pub(crate) mod signals;
mod take;

use std::sync::Arc;

use audio::{Clip, Decibels, Millis, mean_power, speech_level};
use base::{Error, Result};
use format::recording::BenchInfo;
use format::target::{BenchSettings, Kind, Target};
pub(crate) use gauge::{Gauge, Observer, Progress, Reading, watch};
use line::Dialer;
use line::card::CardSpec;
pub(crate) use profile::Profile;
pub(crate) use take::{unspoiled, usual_level};

/// The caller's level where there is noise to set against it, and no SPL is stated.
const USUAL_LEVEL: Decibels = Decibels(-26.0);
const USUAL_QUIET: Millis = Millis(1000.0);
pub(crate) const USUAL_QUIET_TIMEOUT: Millis = Millis(30_000.0);
/// Quiet is this close to the profile's noise floor.
const QUIET_MARGIN: Decibels = Decibels(6.0);
/// Anything fainter is quiet, even on a cable whose floor is digital silence.
const FAINTEST_SOUND: Decibels = Decibels(-70.0);
const QUIET_WITHOUT_PROFILE: Decibels = Decibels(-50.0);

pub(crate) struct Bench {
    /// Without the background noise.
    card: CardSpec,
    settings: BenchSettings,
    profile: Option<Profile>,
}

/// The sound card of a `device:` target.
pub(crate) fn card_of(target: &Target) -> Result<CardSpec> {
    if target.address.kind() != Kind::SoundCard {
        return Err(Error::input(format!("`{}` is no `device:` target, so it has no bench", target.name)));
    }
    let card = CardSpec::from_options(target.address.options.clone())?;
    if let Some(channel) = target.settings.bench.noise_channel
        && card.output_channel.is_none_or(|caller| caller + 1 == channel)
    {
        return Err(Error::input("with a `noise_channel`, the caller needs another one as its `output_channel`"));
    }
    Ok(card)
}

/// The input is quiet below this.
pub(crate) fn quiet_limit(settings: &BenchSettings, profile: Option<&Profile>) -> Decibels {
    let over_floor = |profile: &Profile| Decibels((profile.noise_floor + QUIET_MARGIN).0.max(FAINTEST_SOUND.0));
    settings.quiet_below.or(profile.map(over_floor)).unwrap_or(QUIET_WITHOUT_PROFILE)
}

impl Bench {
    /// `None` for a target with no bench settings.
    pub(crate) fn open(target: &Target) -> Result<Option<Self>> {
        let settings = target.settings.bench.clone();
        if settings == BenchSettings::default() {
            return Ok(None);
        }
        let card = card_of(target)?;
        let profile = settings.profile.as_deref().map(|path| Profile::read_for(path, &card)).transpose()?;
        Ok(Some(Self { card, settings, profile }))
    }

    pub(crate) fn info(&self) -> Option<BenchInfo> {
        let BenchSettings { caller_level, snr, .. } = self.settings;
        Some(BenchInfo { path: self.profile.as_ref()?.path, caller_level, snr })
    }

    /// The line, with its background noise.
    pub(crate) fn dialer(&self) -> Result<Box<dyn Dialer>> {
        self.caller_level()?;
        CardSpec { noise: self.noise()?, ..self.card.clone() }.into_dialer()
    }

    /// Brings a clip of the caller's to the stated level, if there is one.
    pub(crate) fn set_level(&self, clip: &mut Clip) -> Result<()> {
        let Some(wanted) = self.caller_level()?.filter(|_| !clip.is_silent()) else { return Ok(()) };
        let excess = self.amplify(clip, wanted - speech_level::active_level(clip));
        match (excess, self.settings.caller_level) {
            (None, _) => Ok(()),
            (Some(excess), Some(stated)) => Err(Error::input(format!(
                "the caller would clip at {stated} SPL, and fits up to {} SPL; lower `caller_db_spl`, or turn the \
                 loudspeaker up and calibrate again",
                stated - excess
            ))),
            (Some(excess), None) => Err(Error::input(format!(
                "the caller would clip by {excess}; lower the bench's gains and calibrate again"
            ))),
        }
    }

    /// Returns once the input has been quiet for long enough, or at once if `is_interrupted`.
    pub(crate) fn await_quiet(&self, is_interrupted: impl Fn() -> bool) -> Result<()> {
        let settings = &self.settings;
        let is_wanted = self.profile.is_some() || settings.quiet_below.is_some() || settings.quiet_timeout.is_some();
        let needed = settings.quiet.unwrap_or(if is_wanted { USUAL_QUIET } else { Millis::ZERO });
        if needed == Millis::ZERO {
            return Ok(());
        }
        let (limit, timeout) =
            (quiet_limit(settings, self.profile.as_ref()), settings.quiet_timeout.unwrap_or(USUAL_QUIET_TIMEOUT));
        let (mut waited, mut quiet_for, mut last_sound) = (Millis::ZERO, Millis::ZERO, limit);
        watch(&self.card, &|_| {}, |reading| {
            waited += Reading::LENGTH;
            quiet_for += Reading::LENGTH;
            if reading.level > limit {
                (quiet_for, last_sound) = (Millis::ZERO, reading.level);
            }
            quiet_for < needed && waited - quiet_for <= timeout && !is_interrupted()
        })?;
        if waited - quiet_for > timeout {
            return Err(Error::rig(format!(
                "the bench did not get quiet in {timeout}: the input is at {last_sound}, and quiet is below {limit}; \
                 stop the device in a `reset` command, or raise `quiet_below_db`"
            )));
        }
        Ok(())
    }

    /// Of active speech. `None` plays each clip as it is.
    fn caller_level(&self) -> Result<Option<Decibels>> {
        let Some(stated) = self.settings.caller_level else { return Ok(self.settings.snr.map(|_| USUAL_LEVEL)) };
        match self.profile.as_ref().and_then(|profile| profile.full_scale) {
            Some(full_scale) => Ok(Some(stated - full_scale)),
            None => Err(Error::input("`caller_db_spl` needs a meter's reading: run `voicerig calibrate` with --spl")),
        }
    }

    fn noise(&self) -> Result<Option<(usize, Arc<Clip>)>> {
        let Some((snr, caller)) = self.settings.snr.zip(self.caller_level()?) else { return Ok(None) };
        let measured = self.profile.as_ref().and_then(|profile| profile.noise);
        let Some(measured) = measured.filter(|noise| Some(noise.channel) == self.settings.noise_channel) else {
            return Err(Error::input("the profile did not measure this `noise_channel`; run `voicerig calibrate`"));
        };
        let mut clip = signals::noise_from(self.settings.noise_audio.as_deref())?;
        let gain = caller - snr - measured.gain - Decibels::of_power(mean_power(&clip.samples));
        match self.amplify(&mut clip, gain) {
            None => Ok(Some((measured.channel - 1, Arc::new(clip)))),
            Some(excess) => Err(Error::input(format!(
                "the noise would clip by {excess}; raise `noise_snr_db`, or turn its loudspeaker up and calibrate again"
            ))),
        }
    }

    /// Gives how far the result lies over what the bench plays cleanly, if it does.
    fn amplify(&self, clip: &mut Clip, gain: Decibels) -> Option<Decibels> {
        signals::amplify(clip, gain);
        let clean_peak = self.profile.as_ref().and_then(|profile| profile.clips_above).unwrap_or_default();
        Some(speech_level::peak(&clip.samples) - clean_peak).filter(|excess| excess.0 > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use format::target;

    use super::*;

    #[test]
    fn every_target_in_the_hardware_manual_loads() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("hardware/voicerig.toml");
        let config: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        let manual = std::fs::read_to_string(path.with_file_name("README.md")).unwrap();
        let names: Vec<&String> = config["targets"].as_table().unwrap().keys().collect();
        assert!(names.len() >= 6);
        for name in names {
            card_of(&target::resolve(name, Some(&path)).unwrap()).unwrap();
            assert!(manual.contains(&format!("`{name}`")), "the manual does not describe {name}");
        }
    }
}
