//! How the network treated a call over RTP, and whether that spoils it.

use audio::Millis;
use format::evidence::{RigFault, qualities};
use format::recording::{Entry, Event};

/// With more loss than this, a wrong or missing word may well be the network's doing.
const WORST_LOSS: f64 = 0.1;
/// Two seconds' worth. Over fewer, the share means little.
const FEWEST_PACKETS: u32 = 100;

/// What keeps the call from saying anything about the bot.
pub(crate) fn fault(entries: &[Entry]) -> Option<RigFault> {
    // A flood overflows the rig's socket, and garbage is not counted as media.
    if entries.iter().any(|entry| matches!(entry.event, Event::PeerFault { .. })) {
        return None;
    }
    let is_explained = |entry: &Entry| matches!(entry.event, Event::HungUp | Event::Handoff { .. });
    let (_, last) = qualities(entries).last()?;
    if last.packets_received == 0 && last.reports_received == 0 && !entries.iter().any(is_explained) {
        let reason =
            "no RTP or RTCP arrived at all; if NAT or a firewall lies between, see `advertise` and `rtp_ports`";
        return Some(RigFault { at: Millis::ZERO, reason: reason.into() });
    }
    qualities(entries).find_map(|(at, quality)| {
        let bots = (quality.packets_received >= FEWEST_PACKETS).then(|| (quality.loss(), "bot's"));
        let callers = quality.sent_loss().filter(|_| quality.packets_sent >= FEWEST_PACKETS).zip(Some("caller's"));
        let (loss, whose) = bots.into_iter().chain(callers).find(|(loss, _)| *loss > WORST_LOSS)?;
        Some(RigFault { at, reason: format!("the network lost {:.0}% of the {whose} packets", 100.0 * loss) })
    })
}

#[cfg(test)]
mod tests {
    use format::recording::Quality;

    use super::*;

    fn report(at: f64, packets_received: u32, packets_lost: u32, sent_packets_lost: u32) -> Entry {
        let (packets_sent, sent_packets_lost) = (200, Some(sent_packets_lost));
        let quality = Quality { packets_received, packets_lost, packets_sent, sent_packets_lost, ..Quality::default() };
        Entry { at: Millis(at), event: Event::Network(quality) }
    }

    #[test]
    fn heavy_loss_or_no_media_at_all_is_not_held_against_the_bot() {
        let reason = |entries: &[Entry]| fault(entries).map(|fault| (fault.at.0, fault.reason)).unwrap_or_default();
        assert_eq!(reason(&[report(1.0, 20, 10, 0), report(2.0, 190, 10, 5)]), (0.0, String::new()));
        assert_eq!(reason(&[report(2.0, 150, 50, 0)]), (2.0, "the network lost 25% of the bot's packets".into()));
        assert_eq!(reason(&[report(3.0, 200, 0, 40)]), (3.0, "the network lost 20% of the caller's packets".into()));
        assert!(reason(&[report(1.0, 0, 0, 0)]).1.contains("no RTP"));
        assert!(fault(&[report(1.0, 0, 0, 0), Entry { at: Millis(2.0), event: Event::HungUp }]).is_none());
    }

    #[test]
    fn the_events_survive_the_recording() {
        let refusal = format::recording::NotConnected::new(format::recording::Cause::Busy, "busy");
        for entry in [report(1.0, 2, 3, 4), Entry { at: Millis(1.0), event: Event::NotConnected(refusal) }] {
            assert_eq!(serde_json::from_str::<Entry>(&serde_json::to_string(&entry).unwrap()).unwrap(), entry);
        }
    }
}
