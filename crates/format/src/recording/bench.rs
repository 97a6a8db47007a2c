//! What a call keeps of the bench's profile, and how far its own probes may differ from that.

use audio::{Decibels, Millis};
use serde::{Deserialize, Serialize};

/// Beyond the profile's own uncertainty: what is reported, and what means that this is no longer the same bench.
const DELAY_LIMITS: [Millis; 2] = [Millis(15.0), Millis(150.0)];
/// One voice comes through a loudspeaker and a room a few decibels louder than another.
const LEVEL_LIMITS: [Decibels; 2] = [Decibels(4.0), Decibels(10.0)];

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BenchInfo {
    #[serde(flatten)]
    pub path: RoundTrip,
    #[serde(rename = "caller_db_spl")]
    pub caller_level: Option<Decibels>,
    #[serde(rename = "noise_snr_db")]
    pub snr: Option<Decibels>,
}

/// From the rig's output back to its input, as calibrated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct RoundTrip {
    /// Beyond what the drivers' timestamps explain.
    #[serde(rename = "delay_ms")]
    pub delay: Millis,
    #[serde(rename = "delay_uncertainty_ms")]
    pub uncertainty: Millis,
    /// How much faster the input's clock runs than the output's.
    pub drift_ppm: f64,
    /// For speech.
    #[serde(rename = "gain_db")]
    pub gain: Decibels,
}

/// A way in which the bench is no longer as it was calibrated.
#[derive(Debug, Clone, PartialEq)]
pub struct Departure {
    pub reason: String,
    /// Large enough to be a rig fault.
    pub is_large: bool,
}

impl BenchInfo {
    pub fn departures(&self, delay: Millis, gain: Decibels) -> Vec<Departure> {
        let mut departures = Vec::new();
        let moved = (delay - self.path.delay).abs() - self.path.uncertainty;
        if moved > DELAY_LIMITS[0] {
            let reason = format!("the loopback's delay is {delay}, and was {} at calibration", self.path.delay);
            departures.push(Departure { reason, is_large: moved > DELAY_LIMITS[1] });
        }
        // Background noise can only add to what a probe hears.
        let by_noise = self.snr.map_or(0.0, |snr| Decibels::of_power(1.0 + snr.amplitude().powi(-2)).0);
        let change = gain.0 - self.path.gain.0;
        let (moved, way) = if change > 0.0 { (change - by_noise, "louder") } else { (-change, "quieter") };
        if moved > LEVEL_LIMITS[0].0 {
            let reason = format!("the loopback is {} {way} than at calibration", Decibels(change.abs()));
            departures.push(Departure { reason, is_large: moved > LEVEL_LIMITS[1].0 });
        }
        departures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn departures_are_graded_beyond_the_uncertainty_and_the_noise() {
        let path = RoundTrip { delay: Millis(200.0), uncertainty: Millis(50.0), drift_ppm: 0.0, gain: Decibels(-20.0) };
        for (delay, gain, snr, expected) in [
            (260.0, -23.0, None, &[][..]),
            (120.0, -15.0, None, &[false, false]),
            (420.0, -20.0, None, &[true]),
            (200.0, -14.0, Some(0.0), &[]),
            (200.0, -31.0, Some(0.0), &[true]),
        ] {
            let bench = BenchInfo { path, caller_level: None, snr: snr.map(Decibels) };
            let found = bench.departures(Millis(delay), Decibels(gain));
            assert_eq!(found.iter().map(|departure| departure.is_large).collect::<Vec<_>>(), expected, "{found:?}");
        }
    }
}
