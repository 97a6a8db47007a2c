//! The audio codecs of a telephone call. All take and give mono samples at [`RATE`], so that a call can change codec.

use std::f32::consts::PI;

use audio_codec::g722::{G722Decoder, G722Encoder};
use audio_codec::pcma::{PcmaDecoder, PcmaEncoder};
use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use serde::{Deserialize, Serialize};

use crate::audio::pcm;
use crate::time::{Millis, Rate};

pub const RATE: Rate = Rate(16_000);
const LONGEST_OPUS_PACKET: Millis = Millis(120.0);
const OPUS_BITS_PER_SECOND: i32 = 32_000;
const MOST_OPUS_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Codec {
    Pcmu,
    Pcma,
    G722,
    Opus,
}

impl Codec {
    pub const ALL: [Self; 4] = [Self::Pcmu, Self::Pcma, Self::G722, Self::Opus];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|codec| codec.name().eq_ignore_ascii_case(name))
    }

    /// As SDP has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pcmu => "PCMU",
            Self::Pcma => "PCMA",
            Self::G722 => "G722",
            Self::Opus => "opus",
        }
    }

    /// What RTP timestamps count. G.722 samples at 16 kHz, but RFC 3551 gives it a clock of 8 kHz.
    pub fn clock(self) -> Rate {
        if self == Self::Opus { Rate(48_000) } else { Rate(8000) }
    }

    /// From the encoder's input to the decoder's output.
    pub fn delay(self) -> Millis {
        match self {
            Self::Pcmu | Self::Pcma => RATE.time_of(LowPass::DELAY),
            Self::G722 => RATE.time_of(22),
            Self::Opus => Millis(6.5),
        }
    }
}

pub enum Encoder {
    /// With the filter that goes before G.711's halved rate.
    Telephone(Box<dyn audio_codec::Encoder>, Option<LowPass>),
    Opus(opus::Encoder),
}

impl Encoder {
    pub fn new(codec: Codec) -> Self {
        match codec {
            Codec::Pcmu => Self::Telephone(Box::new(PcmuEncoder::new()), Some(LowPass::new())),
            Codec::Pcma => Self::Telephone(Box::new(PcmaEncoder::new()), Some(LowPass::new())),
            Codec::G722 => Self::Telephone(Box::new(G722Encoder::new()), None),
            Codec::Opus => {
                let mut encoder = opus::Encoder::new(RATE.0, opus::Channels::Mono, opus::Application::Voip)
                    .expect("Opus takes this rate");
                encoder.set_bitrate(opus::Bitrate::Bits(OPUS_BITS_PER_SECOND)).expect("Opus takes this bit rate");
                Self::Opus(encoder)
            }
        }
    }

    /// `frame` must be of a length that Opus takes, such as 20 ms.
    pub fn encode(&mut self, frame: &[f32]) -> Vec<u8> {
        match self {
            Self::Telephone(encoder, filter) => {
                let samples: Vec<i16> = match filter {
                    Some(filter) => filter.apply(frame).into_iter().step_by(2).map(pcm::to_i16).collect(),
                    None => frame.iter().copied().map(pcm::to_i16).collect(),
                };
                encoder.encode(&samples)
            }
            Self::Opus(encoder) => encoder.encode_vec_float(frame, MOST_OPUS_BYTES).expect("Opus takes this frame"),
        }
    }
}

pub enum Decoder {
    /// With the filter that follows the doubling of G.711's rate.
    Telephone(Box<dyn audio_codec::Decoder>, Option<LowPass>),
    Opus(opus::Decoder),
}

impl Decoder {
    pub fn new(codec: Codec) -> Self {
        match codec {
            Codec::Pcmu => Self::Telephone(Box::new(PcmuDecoder::new()), Some(LowPass::new())),
            Codec::Pcma => Self::Telephone(Box::new(PcmaDecoder::new()), Some(LowPass::new())),
            Codec::G722 => Self::Telephone(Box::new(G722Decoder::new()), None),
            Codec::Opus => Self::Opus(opus::Decoder::new(RATE.0, opus::Channels::Mono).expect("Opus takes this rate")),
        }
    }

    /// `None` if the payload is not of this codec.
    pub fn decode(&mut self, payload: &[u8]) -> Option<Vec<f32>> {
        match self {
            Self::Telephone(decoder, filter) => {
                let samples = decoder.decode(payload).into_iter().map(|sample| f32::from(sample) / 32768.0);
                Some(match filter {
                    Some(filter) => filter.apply(&samples.flat_map(|sample| [2.0 * sample, 0.0]).collect::<Vec<_>>()),
                    None => samples.collect(),
                })
            }
            Self::Opus(decoder) => {
                let mut samples = vec![0.0; RATE.samples_in(LONGEST_OPUS_PACKET)];
                let length = decoder.decode_float(payload, &mut samples, false).ok()?;
                samples.truncate(length);
                Some(samples)
            }
        }
    }
}

/// Keeps the telephone band. Unlike the crate's resampler, which works in blocks, it answers each frame with a frame.
pub struct LowPass {
    taps: Vec<f32>,
    history: Vec<f32>,
}

impl LowPass {
    /// In samples.
    const DELAY: usize = 32;
    const CUT_OFF_HZ: f32 = 3750.0;

    fn new() -> Self {
        let band = 2.0 * Self::CUT_OFF_HZ / RATE.0 as f32;
        let tap = |index: usize| {
            let offset = index as f32 - Self::DELAY as f32;
            let hamming = 0.54 + 0.46 * (PI * offset / Self::DELAY as f32).cos();
            if index == Self::DELAY { band } else { hamming * (PI * band * offset).sin() / (PI * offset) }
        };
        Self { taps: (0..=2 * Self::DELAY).map(tap).collect(), history: vec![0.0; 2 * Self::DELAY] }
    }

    fn apply(&mut self, samples: &[f32]) -> Vec<f32> {
        self.history.extend(samples);
        let weighted = |window: &[f32]| window.iter().zip(&self.taps).map(|(sample, tap)| sample * tap).sum();
        let output = self.history.windows(self.taps.len()).map(weighted).collect();
        self.history.drain(..samples.len());
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::mean_power;

    fn through(codec: Codec, samples: &[f32]) -> Vec<f32> {
        let (mut encoder, mut decoder) = (Encoder::new(codec), Decoder::new(codec));
        samples.chunks(320).flat_map(|frame| decoder.decode(&encoder.encode(frame)).unwrap()).collect()
    }

    #[test]
    fn each_codec_keeps_length_and_level_and_has_the_delay_that_it_states() {
        let seconds = |n: usize| n as f32 / RATE.0 as f32;
        let sweep: Vec<f32> =
            (0..8000).map(seconds).map(|t| 0.3 * (2.0 * PI * t * (400.0 + 2400.0 * t)).sin()).collect();
        for codec in Codec::ALL {
            let output = through(codec, &sweep);
            assert_eq!(output.len(), sweep.len());
            assert!((mean_power(&output) / mean_power(&sweep) - 1.0).abs() < 0.2, "{codec:?}");
            let likeness = |lag: &usize| sweep.iter().zip(&output[*lag..]).map(|(a, b)| a * b).sum::<f32>();
            let lag = (0..200).max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap();
            // The pair of filters around G.711 is the rig's, one each way.
            let expected = codec.delay() * if matches!(codec, Codec::Pcmu | Codec::Pcma) { 2.0 } else { 1.0 };
            assert!((RATE.time_of(lag) - expected).abs().0 < 0.2, "{codec:?}: {lag} samples");
        }
    }

    #[test]
    fn g711_does_not_fold_high_sounds_into_the_band() {
        let hiss: Vec<f32> = (0..3200).map(|n| 0.5 * (2.0 * PI * 5000.0 * n as f32 / 16_000.0).sin()).collect();
        assert!(mean_power(&through(Codec::Pcmu, &hiss)[320..]) < 1e-5);
    }
}
