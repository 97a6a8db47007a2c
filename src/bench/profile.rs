//! What `voicerig calibrate` stores. Channels are counted from 1, as users type them.

use std::path::Path;
use std::time::{Duration, SystemTime};

use audio::{Decibels, Millis};
use base::{Error, Result, files};
use format::recording::RoundTrip;
use line::card::CardSpec;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(crate) made_unix_s: u64,
    pub(crate) card: Wiring,
    pub(crate) signal: Signal,
    #[serde(flatten)]
    pub(crate) path: RoundTrip,
    /// One for each opening of the streams.
    #[serde(rename = "delays_ms")]
    pub(crate) delays: Vec<Millis>,
    #[serde(rename = "noise_floor_db")]
    pub(crate) noise_floor: Decibels,
    /// The highest peak that came back undistorted. `None` where full scale did.
    #[serde(rename = "clips_above_db")]
    pub(crate) clips_above: Option<Decibels>,
    pub(crate) response: Vec<Band>,
    /// What the meter would read for a signal at full scale.
    #[serde(rename = "full_scale_db_spl")]
    pub(crate) full_scale: Option<Decibels>,
    pub(crate) noise: Option<NoiseChannel>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Signal {
    Sweep,
    Speech,
}

/// An octave of the frequency response.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Band {
    pub(crate) centre_hz: u32,
    /// `None` where what came back was lost in the noise.
    #[serde(rename = "gain_db")]
    pub(crate) gain: Option<Decibels>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct NoiseChannel {
    pub(crate) channel: usize,
    /// At the microphone, against the caller's channel.
    #[serde(rename = "gain_db")]
    pub(crate) gain: Decibels,
}

/// All that the measurements depend on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wiring {
    pub(crate) host: String,
    pub(crate) output: String,
    pub(crate) output_channel: Option<usize>,
    pub(crate) output_rate: u32,
    pub(crate) input: String,
    pub(crate) input_channel: usize,
    pub(crate) input_rate: u32,
    /// Where the path was measured.
    pub(crate) loopback_channel: usize,
    #[serde(rename = "buffer_ms")]
    pub(crate) buffer: Millis,
}

impl Wiring {
    pub(crate) fn of(card: &CardSpec) -> Result<Self> {
        let (output, input) = card.devices()?;
        Ok(Self {
            host: output.host,
            output: output.name,
            output_channel: card.output_channel.map(|channel| channel + 1),
            output_rate: card.rate.map_or(output.rate, |rate| rate.0),
            input: input.name,
            input_channel: card.input_channel + 1,
            input_rate: card.rate.map_or(input.rate, |rate| rate.0),
            loopback_channel: card.loopback_channel.unwrap_or(card.input_channel) + 1,
            buffer: card.buffer,
        })
    }

    /// Each field that `now` has changed.
    fn changes(&self, now: &Self) -> Vec<String> {
        let (then, now) = (serde_json::json!(self), serde_json::json!(now));
        let changed = then.as_object().into_iter().flatten().filter(|(name, then)| now[name] != **then);
        changed.map(|(name, then)| format!("`{name}` was {then} and is {}", now[name])).collect()
    }
}

impl Profile {
    /// Refuses a profile that was made for another card, or for other settings of it.
    pub(crate) fn read_for(path: &Path, card: &CardSpec) -> Result<Self> {
        let mut wiring = Wiring::of(card)?;
        if !path.exists() {
            return Err(Error::bad_file(path, "there is no such profile yet; run `voicerig calibrate`"));
        }
        let profile: Self = files::read_json(path)?;
        // A loopback may be wired for the calibration alone.
        if card.loopback_channel.is_none() {
            wiring.loopback_channel = profile.card.loopback_channel;
        }
        let changes = profile.card.changes(&wiring).join(", ");
        if !changes.is_empty() {
            let cause = format!("the profile is of another set-up ({changes}); run `voicerig calibrate`");
            return Err(Error::bad_file(path, cause));
        }
        Ok(profile)
    }

    pub(crate) fn age(&self) -> Duration {
        unix_time().saturating_sub(Duration::from_secs(self.made_unix_s))
    }
}

pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
