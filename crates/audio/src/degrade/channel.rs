//! The line: its band, its codec, and the packets that it loses.

use std::ops::RangeInclusive;
use std::str::FromStr;

use fastrand::Rng;

use super::{RATE, filtered, roll_off};
use crate::codec::{Codec, Decoder, Encoder, FRAME};

const PHONE_BAND_HZ: [f32; 2] = [300.0, 3400.0];
const OPUS_KILOBITS: RangeInclusive<u8> = 6..=128;

#[derive(Debug, Clone, Copy, PartialEq, derive_more::Display)]
pub enum Channel {
    /// 300 to 3400 Hz, and then G.711 μ-law.
    #[display("phone")]
    Phone,
    #[display("{}", _0.name().to_lowercase())]
    Codec(Codec),
    /// In kilobits a second.
    #[display("opus-{_0}k")]
    OpusAt(u8),
}

/// Packets of 20 ms, lost in bursts of random length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Loss {
    pub percent: f32,
    /// In packets; at least 1.
    pub mean_burst: f32,
}

impl Channel {
    fn codec(self) -> Codec {
        match self {
            Self::Phone => Codec::Pcmu,
            Self::Codec(codec) => codec,
            Self::OpusAt(_) => Codec::Opus,
        }
    }
}

impl FromStr for Channel {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let lower = name.trim().to_lowercase();
        let kilobits = lower.strip_prefix("opus-").and_then(|rate| rate.strip_suffix('k')?.parse().ok());
        (Codec::named(&lower).map(Self::Codec))
            .or((lower == "phone").then_some(Self::Phone))
            .or(kilobits.filter(|rate| OPUS_KILOBITS.contains(rate)).map(Self::OpusAt))
            .ok_or_else(|| format!("`{name}` is no codec; give phone, pcmu, pcma, g722, opus, or opus-6k to opus-128k"))
    }
}

/// Opus conceals a lost packet in its own way. With any other codec, or none, it is silence.
pub(super) fn transmit(mut samples: Vec<f32>, channel: Option<Channel>, loss: Option<Loss>, random: Rng) -> Vec<f32> {
    let (length, frame) = (samples.len(), RATE.samples_in(FRAME));
    let lost = loss.map_or_else(Vec::new, |loss| loss.packets(length.div_ceil(frame), random));
    let Some(channel) = channel else {
        samples.chunks_mut(frame).zip(lost).filter(|(_, lost)| *lost).for_each(|(packet, _)| packet.fill(0.0));
        return samples;
    };
    if channel == Channel::Phone {
        let [low, high] = PHONE_BAND_HZ;
        samples = filtered(&samples, |hertz| roll_off(low / hertz.max(1.0), 4) * roll_off(hertz / high, 12));
    }
    let codec = channel.codec();
    let (mut encoder, mut decoder) = (Encoder::new(codec), Decoder::new(codec));
    if let (Encoder::Opus(opus), Channel::OpusAt(kilobits)) = (&mut encoder, channel) {
        opus.set_bitrate(opus::Bitrate::Bits(1000 * i32::from(kilobits))).expect("Opus takes this bit rate");
    }
    // G.711 is resampled on its way in, and again on its way out.
    let delay = RATE.samples_in(codec.delay() * if matches!(encoder, Encoder::G711(..)) { 2.0 } else { 1.0 });
    samples.resize((length + delay).next_multiple_of(frame), 0.0);
    let mut output = Vec::with_capacity(samples.len());
    for (index, packet) in samples.chunks(frame).enumerate() {
        let (payload, is_lost) = (encoder.encode(packet), lost.get(index) == Some(&true));
        let mut heard = vec![0.0; frame];
        match &mut decoder {
            Decoder::Opus(opus) if is_lost => drop(opus.decode_float(&[], &mut heard, false)),
            Decoder::G711(law, _) if is_lost => {
                let silence = law.encode(&vec![0.0; payload.len()]);
                heard = decoder.decode(&silence).unwrap_or(heard);
            }
            Decoder::G722(_) if is_lost => {}
            _ => heard = decoder.decode(&payload).unwrap_or(heard),
        }
        output.extend(heard);
    }
    output.resize(length + delay, 0.0);
    output.split_off(delay)
}

impl Loss {
    /// Which packets are lost. The share is met to within a packet, which chance alone would not do in a short clip.
    pub(super) fn packets(self, count: usize, mut random: Rng) -> Vec<bool> {
        let wanted = ((count as f32 * self.percent / 100.0 + random.f32()) as usize).min(count);
        let (mut lost, mut place) = (vec![false; count], 0);
        for index in 0..wanted {
            if index == 0 || random.f32() * self.mean_burst < 1.0 {
                place = random.u64(..count as u64) as usize;
            }
            while lost[place] {
                place = (place + 1) % count;
            }
            lost[place] = true;
        }
        lost
    }
}
