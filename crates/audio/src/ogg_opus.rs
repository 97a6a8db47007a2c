//! Compresses a track to Ogg Opus (RFC 7845), which browsers decode to the same length and times.

use base::{Error, Result};
use ogg::{PacketWriteEndInfo, PacketWriter};
use opus::{Application, Bitrate, Channels, Encoder};

use super::Track;
use crate::Rate;

/// 20 ms.
const FRAME: usize = 320;
/// Ogg counts Opus in samples at 48 kHz, whatever went in.
const GRANULES_PER_SAMPLE: usize = 3;
const FRAMES_PER_PAGE: usize = 250;
/// While there is sound. Silence takes next to nothing.
const BITS_PER_SECOND: i32 = 28_000;
const LONGEST_PACKET: usize = 1275;
const STREAM: u32 = 1;

pub fn encode(track: &Track) -> Result<Vec<u8>> {
    // This mode is the fastest, and does not filter the voice as the one for telephony does.
    let mut encoder = Encoder::new(Rate::ANALYSIS.0, Channels::Mono, Application::LowDelay).map_err(failed)?;
    encoder.set_bitrate(Bitrate::Bits(BITS_PER_SECOND)).map_err(failed)?;
    encoder.set_complexity(3).map_err(failed)?;
    let delay = encoder.get_lookahead().map_err(failed)? as usize;

    let mut ogg = PacketWriter::new(Vec::new());
    for header in headers((delay * GRANULES_PER_SAMPLE) as u16) {
        ogg.write_packet(header, STREAM, PacketWriteEndInfo::EndPage, 0).map_err(failed)?;
    }
    let length = track.sample_count() + delay;
    for (index, start) in (0..length).step_by(FRAME).enumerate() {
        let end = start + FRAME;
        let packet = encoder.encode_vec_float(&track.samples(start..end)?, LONGEST_PACKET).map_err(failed)?;
        let ending = if end >= length {
            PacketWriteEndInfo::EndStream
        } else if (index + 1) % FRAMES_PER_PAGE == 0 {
            PacketWriteEndInfo::EndPage
        } else {
            PacketWriteEndInfo::NormalPacket
        };
        ogg.write_packet(packet, STREAM, ending, (end.min(length) * GRANULES_PER_SAMPLE) as u64).map_err(failed)?;
    }
    Ok(ogg.into_inner())
}

/// `skip` is the encoder's delay, which a decoder drops.
fn headers(skip: u16) -> [Vec<u8>; 2] {
    let (version, channels, no_gain_or_mapping) = (1, 1, [0; 3]);
    let rate = Rate::ANALYSIS.0.to_le_bytes();
    let head: [&[u8]; 5] = [b"OpusHead", &[version, channels], &skip.to_le_bytes(), &rate, &no_gain_or_mapping];
    let tags: [&[u8]; 4] = [b"OpusTags", &8_u32.to_le_bytes(), b"voicerig", &0_u32.to_le_bytes()];
    [head.concat(), tags.concat()]
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::rig(format!("cannot compress audio: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Clip;

    #[test]
    fn a_burst_comes_back_at_its_own_time_in_a_stream_of_the_same_length() {
        for length in [0, 280, 16_000, 100_001] {
            let burst = length / 2..length / 2 + length / 10;
            let samples = (0..length).map(|n| if burst.contains(&n) { 0.5 * (n as f32 * 0.4).sin() } else { 0.0 });
            let track = Track::from_clip(&Clip::new(Rate::ANALYSIS, samples.collect())).unwrap();
            let mut reader = ogg::PacketReader::new(std::io::Cursor::new(encode(&track).unwrap()));
            let packets: Vec<_> = std::iter::from_fn(|| reader.read_packet().unwrap()).collect();
            let skip = usize::from(u16::from_le_bytes([packets[0].data[10], packets[0].data[11]])) / 3;
            assert_eq!(packets.last().unwrap().absgp_page() as usize, (length + skip) * 3);

            let (mut decoder, mut decoded) = (opus::Decoder::new(16_000, Channels::Mono).unwrap(), Vec::new());
            for packet in &packets[2..] {
                let mut frame = [0.0; FRAME];
                decoder.decode_float(&packet.data, &mut frame, false).unwrap();
                decoded.extend(frame);
            }
            let onset = decoded[skip..].iter().position(|sample| sample.abs() > 0.25).unwrap_or(0);
            assert!(onset.abs_diff(burst.start) < 16, "{onset} for {burst:?}");
        }
    }
}
