//! Where RTP audio is heard, through the session and the pacer, on stepped time. Times are in milliseconds.

use audio::codec::{FRAME, RATE};
use audio::{Codec, Millis};
use itertools::Itertools;

use super::pacer::Pacer;
use crate::LineEvent;
use crate::protocol::dialect::Framing;
use crate::protocol::rtp::tests::{AUDIO, BOT, session, write_packet};

/// Arrival and bytes.
type Arrivals = Vec<(usize, Vec<u8>)>;

/// A packet every 20 ms, with a tone in these frames. It stands out from the codec's noise within a sample or two.
fn stream(codec: Codec, frames: usize, is_loud: impl Fn(usize) -> bool) -> Arrivals {
    let tone: Vec<f32> = (0..320).map(|n| 0.4 * (std::f32::consts::TAU * n as f32 / 16.0).sin()).collect();
    let mut bot = session(codec, 1);
    let mut packet = |frame| bot.send(Millis::ZERO, if is_loud(frame) { &tone } else { &[0.0; 320] }).pop().unwrap();
    (0..frames).map(|frame| (frame * 20, packet(frame).bytes)).collect()
}

/// Speech from 2000 to 3000.
fn reply() -> Arrivals {
    stream(Codec::Pcmu, 200, |frame| (100..150).contains(&frame))
}

/// Gives each packet from `first` on another source, and moves its sequence number and timestamp.
fn renumber(packets: &mut Arrivals, first: usize, ssrc: u32, sequence: u16, timestamp: u32) {
    for (_, bytes) in &mut packets[first..] {
        let old = rtp_types::RtpPacket::parse(bytes).unwrap();
        let (sequence, timestamp) =
            (old.sequence_number().wrapping_add(sequence), old.timestamp().wrapping_add(timestamp));
        *bytes = write_packet(old.ssrc() ^ ssrc, sequence, timestamp, (AUDIO, false), old.payload());
    }
}

/// The stretches of sound on the bot track, and the packets counted as lost.
fn hear(codec: Codec, mut packets: Arrivals) -> (Vec<(usize, usize)>, u32) {
    packets.sort_by_key(|(arrival, _)| *arrival);
    let (mut rig, mut pacer) = (session(codec, 2), Pacer::new(Framing::new(RATE, RATE, FRAME)));
    let end = packets.last().unwrap().0 + 6000;
    let mut packets = packets.into_iter().peekable();
    for time in 0..end {
        let now = Millis(time as f64);
        if now >= pacer.next_tick() {
            pacer.tick(now);
        }
        let mut messages = rig.release(now);
        while let Some((_, bytes)) = packets.next_if(|(arrival, _)| *arrival == time) {
            messages.extend(rig.receive(now, BOT, &bytes));
        }
        messages.into_iter().for_each(|message| pacer.receive(now, message));
    }
    let heard = |event| if let LineEvent::Received(samples) = event { samples } else { Vec::new() };
    let track: Vec<f32> = pacer.take_events().into_iter().flat_map(heard).collect();
    let mut sounds: Vec<(usize, usize)> = Vec::new();
    for time in track.chunks(16).positions(|samples| samples.iter().any(|sample| sample.abs() > 0.15)) {
        match sounds.last_mut() {
            // A decoder that starts afresh leaves a dip as long as its resampler's delay.
            Some((_, end)) if time - *end <= 2 => *end = time + 1,
            _ => sounds.push((time, time + 1)),
        }
    }
    (sounds, rig.quality().unwrap().packets_lost)
}

#[track_caller]
fn assert_heard(packets: Arrivals, expected: &[(usize, usize)], lost: u32, tolerance: usize) {
    let heard = hear(Codec::Pcmu, packets);
    let is_near = |(a, b): (&(usize, usize), &(usize, usize))| a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) <= tolerance;
    assert!(heard.0.len() == expected.len() && heard.0.iter().zip(expected).all(is_near), "{heard:?}");
    assert_eq!(heard.1, lost);
}

#[test]
fn no_codec_and_not_g722s_slow_clock_moves_the_reply() {
    for codec in Codec::ALL {
        let (sounds, _) = hear(codec, stream(codec, 200, |frame| (100..150).contains(&frame)));
        // The track is earlier by the delay on the way to the bot, which this stream has not been through.
        let outward = if matches!(codec, Codec::Pcmu | Codec::Pcma) { Millis::ZERO } else { codec.delay() };
        let start = sounds[0].0 as f64 + outward.0;
        assert!(sounds.len() == 1 && (start - 2000.0).abs() <= 2.0, "{codec:?}: {sounds:?}");
        assert!((sounds[0].1 - sounds[0].0).abs_diff(1000) <= 4, "{codec:?}: {sounds:?}");
    }
}

#[test]
fn a_timestamp_jump_or_a_new_source_leaves_the_timeline_right() {
    let mut random = fastrand::Rng::with_seed(1);
    let jumps = [(0, 0, 8000), (0, 0, 160), (0, 0, u32::MAX - 7999), (0, 5000, 0), (0, 60_000, 1 << 30)];
    let new_sources = [(9, 0, 0), (9, 77, 77)];
    for (ssrc, sequence, timestamp) in jumps.into_iter().chain(new_sources) {
        for first in [random.usize(10..100), 100, random.usize(101..150)] {
            let mut packets = reply();
            renumber(&mut packets, first, ssrc, sequence, timestamp);
            assert_heard(packets, &[(2000, 3000)], 0, 3);
        }
    }
}

#[test]
fn numbers_may_wrap() {
    let mut packets = reply();
    let middle = rtp_types::RtpPacket::parse(&packets[120].1).unwrap();
    let (sequence, timestamp) = (middle.sequence_number().wrapping_neg(), middle.timestamp().wrapping_neg());
    renumber(&mut packets, 0, 0, sequence, timestamp);
    assert_heard(packets, &[(2000, 3000)], 0, 1);
}

#[test]
fn old_and_new_streams_that_overlap_are_not_both_heard() {
    let (old, mut new) = (reply(), reply());
    renumber(&mut new, 0, 9, 500, 500);
    assert_heard([&old[..98], &new[90..]].concat(), &[(2000, 3000)], 0, 21);
}

#[test]
fn a_stray_packet_from_another_source_costs_no_more_than_its_length() {
    let mut packets = reply();
    packets.push((1005, write_packet(9, 9, 9, (AUDIO, false), &[0xff; 160])));
    assert_heard(packets, &[(2000, 3000)], 0, 2);
}

#[test]
fn silence_may_be_comfort_noise_or_no_packets_at_all() {
    for (comfort_noise, timestamps_run_on) in [(true, true), (false, true), (false, false)] {
        let mut packets = Arrivals::new();
        for (start, frames) in [(300, 10), (2013, 50), (3107, 5)] {
            for (offset, bytes) in stream(Codec::Pcmu, frames, |_| true) {
                let timestamp = if timestamps_run_on { (start + offset) * 8 } else { packets.len() * 160 };
                let packet =
                    write_packet(1, packets.len() as u16, timestamp as u32, (AUDIO, offset == 0), &bytes[12..]);
                packets.push((start + offset, packet));
            }
            let end = start + frames * 20;
            let noise = write_packet(1, packets.len() as u16, end as u32 * 8, (13, false), &[70]);
            packets.extend(comfort_noise.then_some((end, noise)));
        }
        assert_heard(packets, &[(300, 500), (2013, 3013), (3107, 3207)], 0, 4);
    }
}

#[test]
fn reordering_duplicates_and_jitter_neither_move_nor_break_the_reply() {
    for seed in 0..10 {
        let (mut random, mut packets) = (fastrand::Rng::with_seed(seed), reply());
        packets.iter_mut().skip(1).filter(|(time, _)| time % 80 != 0).for_each(|packet| packet.0 += random.usize(..45));
        let duplicates: Arrivals = packets.iter().step_by(7).map(|(time, bytes)| (time + 30, bytes.clone())).collect();
        // Few packets come undelayed here, so the reply is held to the bar for latency, not to the millisecond.
        assert_heard([packets, duplicates].concat(), &[(2000, 3000)], 0, 10);
    }
}

#[test]
fn lost_packets_are_counted_and_leave_a_gap_of_their_length() {
    let mut packets = reply();
    packets.retain(|(time, _)| ![1000, 2200].contains(time) && !(2500..2700).contains(time));
    assert_heard(packets, &[(2000, 2200), (2220, 2500), (2700, 3000)], 12, 4);
}

#[test]
fn a_burst_is_heard_from_its_arrival_with_its_pauses() {
    for speed in [2, 1000] {
        let mut packets = stream(Codec::Pcmu, 250, |frame| !(100..150).contains(&frame));
        packets.iter_mut().for_each(|packet| packet.0 = 700 + packet.0 / speed);
        assert_heard(packets, &[(700, 2700), (3700, 5700)], 0, 4);
    }
}

#[test]
fn a_late_start_or_a_stall_does_not_count_towards_later_replies() {
    for (from, until) in [(0, 45), (0, 400), (300, 700), (1700, 1950)] {
        let mut packets = reply();
        packets.iter_mut().filter(|packet| (from..until).contains(&packet.0)).for_each(|packet| packet.0 = until);
        assert_heard(packets, &[(2000, 3000)], 0, 2);
    }
}

#[test]
fn a_late_first_packet_is_made_up_for_through_jitter() {
    let (mut random, mut packets) = (fastrand::Rng::with_seed(2), reply());
    packets.iter_mut().for_each(|packet| packet.0 += if packet.0 % 60 == 20 { 100 } else { 100 + random.usize(..15) });
    packets[0].0 = 114;
    assert_heard(packets, &[(2100, 3100)], 0, 2);
}

#[test]
fn a_stream_that_comes_in_bunches_is_heard_from_the_first_of_each() {
    for bunch in [40, 100, 500] {
        let mut packets = reply();
        packets.iter_mut().for_each(|packet| packet.0 = 100 + packet.0 / bunch * bunch);
        assert_heard(packets, &[(2100, 3100)], 0, 2);
    }
}

#[test]
fn a_senders_clock_may_be_slow_or_fast() {
    for per_thousand in [995, 1005] {
        let mut packets = stream(Codec::Pcmu, 550, |frame| (500..510).contains(&frame));
        packets.iter_mut().for_each(|packet| packet.0 = packet.0 * per_thousand / 1000);
        assert_heard(packets, &[(10 * per_thousand, 10 * per_thousand + 200)], 0, 3);
    }
}

#[test]
fn whatever_the_stalls_no_reply_is_heard_before_it_was_sent() {
    let sent = stream(Codec::Pcmu, 400, |frame| frame % 100 >= 80);
    for seed in 0..12 {
        let (mut random, mut packets, mut last) = (fastrand::Rng::with_seed(seed), sent.clone(), 0);
        for packet in &mut packets {
            last = last.max(packet.0 + if random.u8(..25) == 0 { random.usize(..350) } else { random.usize(..8) });
            packet.0 = last;
        }
        let mut heard = 0;
        for (start, end) in hear(Codec::Pcmu, packets).0 {
            assert!(start + 2 >= 1600 + (heard + 20) / 400 * 2000, "seed {seed}: at {start}");
            heard += end - start;
        }
        assert!(heard.abs_diff(1600) < 40, "seed {seed}: {heard} ms were heard");
    }
}
