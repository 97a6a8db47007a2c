//! RTCP sender and receiver reports (RFC 3550, section 6), from which come the round trip and the far end's loss.

use std::time::Duration;

use audio::{Millis, Rate};

use super::receiver::Receiver;
use super::sender::Sender;

const SENDER_REPORT: u8 = 200;
const RECEIVER_REPORT: u8 = 201;
const SOURCE_DESCRIPTION: u8 = 202;
const CANONICAL_NAME: u8 = 1;
const NTP_EPOCH_TO_UNIX: Duration = Duration::from_secs(2_208_988_800);
/// What the middle half of an NTP time counts.
const SHORT_NTP: Rate = Rate(65_536);
/// A longer one comes of a report that echoes the wrong time.
const LONGEST_ROUND_TRIP: Millis = Millis(5000.0);

/// RTCP's packet types lie where no RTP payload type may (RFC 5761).
pub(crate) fn is_control(bytes: &[u8]) -> bool {
    matches!(bytes, [0x80..=0xbf, 192..=223, ..])
}

#[derive(Default)]
pub(crate) struct Control {
    /// The time since the Unix epoch at which the call's clock read zero.
    start: Duration,
    /// The far end's latest sender report: its time in short form, and when it came.
    last_report: Option<(u32, Millis)>,
    /// Packets received and lost, as last reported.
    reported: (u32, u32),
    round_trips: (Millis, u32),
    pub reports: u32,
    /// How many of the rig's packets the far end says it missed.
    pub(crate) far_end_lost: Option<u32>,
    pub(crate) far_end_jitter: Option<Millis>,
}

impl Control {
    pub(crate) fn new(start: Duration) -> Self {
        Self { start, ..Self::default() }
    }

    /// The mean.
    pub(crate) fn round_trip(&self) -> Option<Millis> {
        let (sum, count) = self.round_trips;
        (count > 0).then(|| sum / f64::from(count))
    }

    /// A compound packet. `sender` must be about to send the frame that belongs to `now`.
    pub(crate) fn report(&mut self, now: Millis, sender: &Sender, receiver: &Receiver, clock: Rate) -> Vec<u8> {
        let time = self.ntp_time(now);
        let mut words =
            vec![sender.ssrc, (time >> 32) as u32, time as u32, sender.timestamp, sender.packets, sender.payload_bytes];
        if let Some((source, highest)) = receiver.position() {
            let counts = receiver.counts;
            let (received, lost) = (counts.received - self.reported.0, counts.lost - self.reported.1);
            self.reported = (counts.received, counts.lost);
            let fraction = (u64::from(lost) * 256 / u64::from(lost + received).max(1)).min(255) as u32;
            let (echo, held) =
                self.last_report.map_or((0, 0), |(time, arrival)| (time, SHORT_NTP.samples_in(now - arrival) as u32));
            let jitter = clock.samples_in(counts.jitter) as u32;
            words.extend([source, fraction << 24 | counts.lost.min(0x7f_ffff), highest, jitter, echo, held]);
        }
        let blocks = u8::from(receiver.position().is_some());
        let report: Vec<u8> = words.into_iter().flat_map(u32::to_be_bytes).collect();

        let name = format!("voicerig-{:08x}", sender.ssrc);
        let mut description =
            [&sender.ssrc.to_be_bytes()[..], &[CANONICAL_NAME, name.len() as u8], name.as_bytes()].concat();
        description.resize((description.len() + 1).next_multiple_of(4), 0);
        [packet(SENDER_REPORT, blocks, &report), packet(SOURCE_DESCRIPTION, 1, &description)].concat()
    }

    /// Reads what a compound packet says about the stream from `own_ssrc`, which counts in `clock`.
    pub(crate) fn receive(&mut self, now: Millis, bytes: &[u8], own_ssrc: u32, clock: Rate) {
        let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_be_bytes).collect();
        let mut rest = &words[..];
        while let Some((header, tail)) = rest.split_first()
            && let Some((body, tail)) = tail.split_at_checked((header & 0xffff) as usize)
        {
            rest = tail;
            let [count, kind, ..] = header.to_be_bytes();
            let blocks = match (kind, body) {
                (SENDER_REPORT, [_, seconds, fraction, _, _, _, blocks @ ..]) => {
                    self.last_report = Some((seconds << 16 | fraction >> 16, now));
                    blocks
                }
                (RECEIVER_REPORT, [_, blocks @ ..]) => blocks,
                _ => continue,
            };
            self.reports = self.reports.saturating_add(1);
            let mut blocks = blocks.as_chunks::<6>().0.iter().take(usize::from(count & 0x1f));
            let Some(&[_, loss, _, jitter, echo, held]) = blocks.find(|block| block[0] == own_ssrc) else { continue };
            // A signed 24-bit count, which duplicates make negative.
            self.far_end_lost = Some(((loss << 8) as i32 >> 8).max(0) as u32);
            self.far_end_jitter = Some(clock.time_of(jitter as usize));
            let ticks = ((self.ntp_time(now) >> 16) as u32).wrapping_sub(echo).wrapping_sub(held) as i32;
            let round_trip = SHORT_NTP.time_of(1) * f64::from(ticks);
            // An end that counts in milliseconds can claim to have held a report for slightly too long.
            if echo != 0 && (-2.0..LONGEST_ROUND_TRIP.0).contains(&round_trip.0) {
                self.round_trips = (self.round_trips.0 + round_trip.max(Millis::ZERO), self.round_trips.1 + 1);
            }
        }
    }

    fn ntp_time(&self, now: Millis) -> u64 {
        let time = NTP_EPOCH_TO_UNIX + self.start + now.to_duration();
        ((time.as_nanos() << 32) / 1_000_000_000) as u64
    }
}

fn packet(kind: u8, count: u8, body: &[u8]) -> Vec<u8> {
    [&[0x80 | count, kind][..], &((body.len() / 4) as u16).to_be_bytes(), body].concat()
}
