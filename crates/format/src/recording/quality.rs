//! How an RTP stream fared.

use audio::{Codec, Millis};
use serde::{Deserialize, Serialize};

/// How the network has treated the call so far.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, smart_default::SmartDefault)]
pub struct Quality {
    #[default(Codec::Pcmu)]
    pub codec: Codec,
    pub encrypted: bool,
    pub packets_received: u32,
    /// Of the bot's: those that never came, or came too late to be heard.
    pub packets_lost: u32,
    /// The mean change in transit time from one of the bot's packets to the next.
    pub jitter_ms: Option<Millis>,
    pub packets_sent: u32,
    /// The rest is known only from the other end's RTCP reports.
    pub reports_received: u32,
    pub sent_packets_lost: Option<u32>,
    pub sent_jitter_ms: Option<Millis>,
    pub round_trip_ms: Option<Millis>,
}

impl Quality {
    /// The share of the bot's packets that were lost.
    pub fn loss(&self) -> f64 {
        f64::from(self.packets_lost) / (f64::from(self.packets_lost) + f64::from(self.packets_received)).max(1.0)
    }

    /// The share of the rig's.
    pub fn sent_loss(&self) -> Option<f64> {
        // An end that reports more than was sent has miscounted.
        let lost = self.sent_packets_lost.filter(|&lost| lost <= self.packets_sent)?;
        Some(f64::from(lost) / f64::from(self.packets_sent.max(1)))
    }
}
