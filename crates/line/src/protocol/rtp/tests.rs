//! Two sessions, or one and crafted packets, on stepped time. `line::network` tests where the audio is heard.

use audio::codec::FRAME;

pub(crate) use super::sender::write_packet;
use super::*;

pub const BOT: SocketAddr = SocketAddr::new(IpAddr::V4(std::net::Ipv4Addr::LOCALHOST), 5000);
pub const AUDIO: u8 = 96;
const KEYS: u8 = 101;

fn agreement(codec: Codec) -> Agreement {
    let payloads = [(AUDIO, Payload::Audio(codec)), (KEYS, Payload::Keys(codec.clock())), (13, Payload::ComfortNoise)];
    Agreement {
        media: BOT,
        control: SocketAddr::new(BOT.ip(), 5001),
        is_listening: true,
        encoding: Encoding { codec, payload_type: AUDIO, keys: Some((KEYS, codec.clock())) },
        formats: payloads.map(|(payload_type, payload)| Format { payload_type, payload }).into(),
        keys: None,
    }
}

fn agreed(agreement: Agreement, seed: u64) -> Session {
    let mut session = Session::new(seed, Duration::from_secs(1_800_000_000 + seed * 977));
    session.agree(Millis::ZERO, agreement, BOT.ip());
    session
}

pub fn session(codec: Codec, seed: u64) -> Session {
    agreed(agreement(codec), seed)
}

/// The RTP of `frames` frames of silence.
fn media(session: &mut Session, frames: usize) -> Vec<Vec<u8>> {
    let datagrams = (0..frames).flat_map(|_| session.send(Millis::ZERO, &[0.0; 320]));
    datagrams.filter(|datagram| !datagram.is_control).map(|datagram| datagram.bytes).collect()
}

fn deliver(session: &mut Session, packets: &[Vec<u8>]) -> Vec<Incoming> {
    let timed = packets.iter().enumerate().map(|(index, packet)| (FRAME * index as f64, packet));
    timed.flat_map(|(now, packet)| session.receive(now, BOT, packet)).collect()
}

fn keys(messages: &[Incoming]) -> String {
    let key = |message: &Incoming| if let Incoming::Note(Event::Key { key }) = message { Some(*key) } else { None };
    messages.iter().filter_map(key).collect()
}

#[test]
fn timestamps_count_in_the_codecs_clock() {
    for (codec, step, bytes) in [(Codec::Pcma, 160, Some(160)), (Codec::G722, 160, Some(160)), (Codec::Opus, 960, None)]
    {
        let packets = media(&mut session(codec, 1), 2);
        let [first, second] = [0, 1].map(|index| rtp_types::RtpPacket::parse(&packets[index]).unwrap());
        assert_eq!(second.timestamp().wrapping_sub(first.timestamp()), step);
        assert_eq!((first.marker_bit(), second.marker_bit()), (true, false));
        assert!(bytes.is_none_or(|bytes| first.payload_len() == bytes));
    }
}

#[test]
fn a_key_whose_end_is_sent_three_times_is_one_digit() {
    let mut bot = session(Codec::Pcmu, 1);
    let mut packets = media(&mut bot, 2);
    for key in ['7', '7', '#'] {
        bot.press(key);
        packets.extend(media(&mut bot, 12));
    }
    let events: Vec<&[u8]> =
        packets.iter().filter(|packet| packet[1] & 0x7f == KEYS).map(|packet| &packet[12..]).collect();
    assert_eq!(events[0], [7, 10, 0, 160]);
    assert_eq!(events[5..8], [[7, 0x8a, 3, 192]; 3], "120 ms, ended, three times");
    let mut rig = session(Codec::Pcmu, 2);
    assert_eq!(keys(&deliver(&mut rig, &packets)), "77#");
    assert_eq!(rig.quality().unwrap().packets_lost, 0);

    // Any one packet of a press is enough, whatever the order.
    let mut random = fastrand::Rng::with_seed(3);
    for seed in 0..30 {
        let mut damaged: Vec<Vec<u8>> = packets.iter().filter(|_| random.u8(..4) > 0).cloned().collect();
        damaged.chunks_mut(3).for_each(|few| random.shuffle(few));
        assert_eq!(keys(&deliver(&mut session(Codec::Pcmu, seed), &damaged)), "77#");
    }
}

#[test]
fn a_key_is_a_tone_where_events_were_not_agreed() {
    let encoding = Encoding { codec: Codec::Pcmu, payload_type: AUDIO, keys: None };
    let mut rig = agreed(Agreement { encoding, ..agreement(Codec::Pcmu) }, 1);
    rig.press('5');
    let loud = |packet: &Vec<u8>| packet[12..].iter().filter(|&&byte| byte & 0x7f < 0x50).count() > 80;
    let are_loud: Vec<bool> = media(&mut rig, 8).iter().map(loud).collect();
    assert_eq!(are_loud, [true, true, true, true, true, true, false, false]);
}

#[test]
fn loss_jitter_and_round_trip_are_those_of_the_network() {
    let keys = [Suite::LongTag; 2].map(|suite| MasterKey::random(suite).unwrap());
    let secure = |own: usize| Agreement { keys: Some((keys[own], keys[1 - own])), ..agreement(Codec::G722) };
    let mut ends = [agreed(secure(0), 1), agreed(secure(1), 2)];
    let mut in_flight: Vec<(u32, usize, Vec<u8>)> = Vec::new();
    for now in 0..10_000 {
        let (time, frame) = (Millis(now.into()), now / 20);
        for from in (0..2).filter(|_| now % 20 == 0) {
            for datagram in ends[from].send(time, &[0.0; 320]) {
                // Out: 30 ms, losing 1 in 25. Back: 45 ms, 6 more for every other packet, losing 1 in 50.
                let (delay, one_in) = if from == 0 { (30, 25) } else { (45 + frame % 2 * 6, 50) };
                if datagram.is_control || frame % one_in != 7 {
                    in_flight.push((now + delay, 1 - from, datagram.bytes));
                }
            }
        }
        for (_, to, bytes) in in_flight.extract_if(.., |(due, ..)| *due == now) {
            ends[to].receive(time, BOT, &bytes);
        }
    }
    let quality = ends[0].quality().unwrap();
    assert_eq!((quality.packets_lost, quality.sent_packets_lost, quality.encrypted), (10, Some(16), true));
    assert!((quality.jitter_ms.unwrap().0 - 6.0).abs() < 0.2, "{quality:?}");
    assert!((quality.round_trip_ms.unwrap().0 - 75.0).abs() < 0.1, "{quality:?}");
    assert_eq!(quality.sent_jitter_ms, Some(Millis::ZERO));
}

#[test]
fn on_hold_nothing_is_sent_and_the_clock_runs_on() {
    let mut rig = session(Codec::Pcmu, 1);
    let before = media(&mut rig, 1);
    rig.agree(Millis::ZERO, Agreement { is_listening: false, ..agreement(Codec::Pcmu) }, BOT.ip());
    assert!(media(&mut rig, 10).is_empty());
    let moved = SocketAddr::new(BOT.ip(), 6000);
    rig.agree(Millis::ZERO, Agreement { media: moved, ..agreement(Codec::Pcmu) }, BOT.ip());
    let after = rig.send(Millis::ZERO, &[0.0; 320]).remove(0);
    let [first, second] = [&before[0], &after.bytes].map(|bytes| rtp_types::RtpPacket::parse(bytes).unwrap());
    assert_eq!((after.to, second.timestamp().wrapping_sub(first.timestamp())), (moved, 11 * 160));
    assert_eq!(second.sequence_number().wrapping_sub(first.sequence_number()), 1);
}

#[test]
fn media_that_overtakes_its_answer_is_kept() {
    let mut rig = Session::new(2, Duration::ZERO);
    assert!(deliver(&mut rig, &media(&mut session(Codec::Pcmu, 1), 5)).is_empty());
    assert_eq!(rig.agree(Millis(110.0), agreement(Codec::Pcmu), BOT.ip()).len(), 5);
}

#[test]
fn a_peer_behind_nat_is_answered_where_it_is_and_a_stranger_is_not_heard() {
    let hidden = "10.0.0.5:4000".parse().unwrap();
    let mut rig = agreed(Agreement { media: hidden, ..agreement(Codec::Pcmu) }, 2);
    let destination = |rig: &mut Session| rig.send(Millis::ZERO, &[0.0; 320]).pop().unwrap().to;
    assert_eq!(destination(&mut rig), hidden);
    assert_eq!(deliver(&mut rig, &media(&mut session(Codec::Pcmu, 1), 1)).len(), 1);
    let strange = media(&mut session(Codec::Pcmu, 3), 1).remove(0);
    assert!(rig.receive(FRAME, "127.0.0.9:4000".parse().unwrap(), &strange).is_empty());
    assert_eq!(destination(&mut rig), BOT);
}

#[test]
fn a_stream_of_garbage_is_one_fault_and_keep_alives_are_none() {
    let key = MasterKey::random(Suite::ShortTag).unwrap();
    let secure = Agreement { keys: Some((key, key)), ..agreement(Codec::Pcmu) };
    for (agreement, packet, flaw) in [
        (agreement(Codec::Pcmu), b"hello, hello, hello".to_vec(), Some("are not RTP")),
        (agreement(Codec::Pcmu), write_packet(1, 1, 1, (18, false), &[0; 20]), Some("payload type 18")),
        (secure, write_packet(1, 1, 1, (AUDIO, false), &[0; 160]), Some("do not decrypt")),
        (agreement(Codec::Opus), write_packet(1, 1, 1, (AUDIO, false), &[0xff; 3]), Some("cannot be decoded")),
        (agreement(Codec::Pcmu), vec![0, 1, 0, 0], None),
        (agreement(Codec::Pcmu), Vec::new(), None),
    ] {
        match (&deliver(&mut agreed(agreement, 1), &vec![packet; 100])[..], flaw) {
            ([Incoming::Fault(reason)], Some(flaw)) => assert!(reason.contains(flaw), "{reason}"),
            (messages, flaw) => assert!(messages.is_empty() && flaw.is_none(), "{flaw:?}: {messages:?}"),
        }
    }
}

#[test]
fn a_flood_ends_the_call_and_a_minute_in_one_burst_does_not() {
    let (mut rig, noise) = (session(Codec::Pcmu, 1), write_packet(1, 1, 1, (13, false), &[70; 160]));
    let mut is_over = |now| matches!(rig.receive(Millis(now), BOT, &noise)[..], [Incoming::End(_)]);
    assert!(![0.0, 60_000.0, 120_000.0].into_iter().any(|now| (0..3000).any(|_| is_over(now))));
    assert!((0..4000).any(|_| is_over(120_001.0)));
}

#[test]
fn a_call_can_change_codec_and_key() {
    let (mut bot, mut rig) = (session(Codec::Pcmu, 1), session(Codec::Pcmu, 2));
    for codec in [Codec::Opus, Codec::G722, Codec::Pcma] {
        let key = MasterKey::random(Suite::ShortTag).unwrap();
        for end in [&mut bot, &mut rig] {
            end.agree(Millis::ZERO, Agreement { keys: Some((key, key)), ..agreement(codec) }, BOT.ip());
        }
        let is_frame = |message: &&Incoming| matches!(message, Incoming::Packet(packet) if packet.samples.len() == 320);
        assert_eq!(deliver(&mut rig, &media(&mut bot, 5)).iter().filter(is_frame).count(), 5, "{codec:?}");
    }
}

#[test]
fn damaged_packets_never_keep_sound_ones_from_being_heard_afterwards() {
    let mut random = fastrand::Rng::with_seed(6);
    for (seed, codec) in (0..24).zip(Codec::ALL.into_iter().cycle()) {
        let key = MasterKey::random(Suite::LongTag).unwrap();
        let terms = Agreement { keys: (seed % 3 == 0).then_some((key, key)), ..agreement(codec) };
        let (mut bot, mut rig, mut heard) = (agreed(terms.clone(), seed), agreed(terms, 99), 0);
        for frame in 0..150 {
            let now = FRAME * f64::from(frame);
            for Datagram { mut bytes, .. } in bot.send(now, &[0.0; 320]) {
                if frame <= 100 && random.bool() {
                    let place = random.usize(..bytes.len().min(16));
                    bytes[place] = random.u8(..);
                    bytes.truncate(random.usize(..4 * bytes.len()));
                }
                let messages = rig.receive(now, BOT, &bytes);
                heard +=
                    messages.iter().filter(|message| frame >= 130 && matches!(message, Incoming::Packet(_))).count();
            }
            rig.send(now, &[0.0; 320]);
        }
        assert_eq!(heard, 20, "seed {seed}");
    }
}
