//! A target's `bench` table. `docs/guides/bench.md` is the reference.

use std::path::PathBuf;

use audio::{Decibels, Millis};
use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct BenchSettings {
    /// The file that `voicerig calibrate` writes.
    pub profile: Option<PathBuf>,
    #[serde(rename = "caller_db_spl")]
    pub caller_level: Option<Decibels>,
    /// Counted from 1.
    pub noise_channel: Option<usize>,
    #[serde(rename = "noise_snr_db")]
    pub snr: Option<Decibels>,
    pub noise_audio: Option<PathBuf>,
    #[serde(rename = "quiet_ms")]
    pub quiet: Option<Millis>,
    #[serde(rename = "quiet_below_db")]
    pub quiet_below: Option<Decibels>,
    #[serde(rename = "quiet_timeout_ms")]
    pub quiet_timeout: Option<Millis>,
}

impl BenchSettings {
    /// Why the settings cannot be used as written.
    pub(super) fn problem(&self) -> Option<&'static str> {
        let outside = |level: Option<Decibels>, least, most| level.is_some_and(|it| !(least..=most).contains(&it.0));
        let is_no_wait = |wait: Option<Millis>| wait.is_some_and(|wait| !(0.0..=3_600_000.0).contains(&wait.0));
        let problems = [
            (outside(self.caller_level, 20.0, 120.0), "`caller_db_spl` takes a number from 20 to 120"),
            (outside(self.snr, -20.0, 60.0), "`noise_snr_db` takes a number from -20 to 60"),
            (outside(self.quiet_below, -120.0, 0.0), "`quiet_below_db` takes a number from -120 to 0"),
            (is_no_wait(self.quiet) || is_no_wait(self.quiet_timeout), "a wait for quiet is from 0 to 3600000 ms"),
            (self.noise_channel == Some(0), "`noise_channel` is counted from 1"),
            (self.snr.is_some() && self.noise_channel.is_none(), "`noise_snr_db` needs a `noise_channel`"),
            (self.noise_audio.is_some() && self.snr.is_none(), "`noise_audio` needs a `noise_snr_db`"),
            (
                self.profile.is_none() && (self.caller_level.is_some() || self.snr.is_some()),
                "`caller_db_spl` and `noise_snr_db` need a `profile`, which `voicerig calibrate` then writes",
            ),
        ];
        problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
    }
}
