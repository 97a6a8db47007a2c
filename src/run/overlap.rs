//! The calls that all the shards of a run had in progress together, by their machines' clocks.

use audio::Millis;
use chrono::{DateTime, Utc};
use format::recording::Recording;

/// Times are since 1970.
#[derive(Default)]
pub(crate) struct Overlap {
    starts: Vec<f64>,
    ends: Vec<f64>,
}

impl Overlap {
    pub(crate) fn add(&mut self, recording: &Recording) {
        let length = recording.entries.iter().map(|entry| entry.at).fold(Millis::ZERO, Millis::max);
        let Some(started) = recording.header.started else { return };
        for (times, time) in [(&mut self.starts, Millis::ZERO), (&mut self.ends, length)] {
            let time = moment(started, time);
            // Calls come nearly in order, so little has to move.
            times.insert(times.partition_point(|&other| other <= time), time);
        }
    }

    /// At this time into the recording.
    pub(crate) fn calls_at(&self, recording: &Recording, time: Millis) -> usize {
        let Some(moment) = recording.header.started.map(|started| moment(started, time)) else { return 0 };
        self.starts.partition_point(|&start| start <= moment) - self.ends.partition_point(|&end| end < moment)
    }
}

fn moment(started: DateTime<Utc>, time: Millis) -> f64 {
    started.timestamp_micros() as f64 / 1000.0 + time.0
}
