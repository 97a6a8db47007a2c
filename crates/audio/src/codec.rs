//! The audio codecs of a telephone call. All take and give mono samples at [`RATE`], so that a call can change codec.

use audio_codec::g722::{G722Decoder, G722Encoder};
use audio_codec::{Decoder as _, Encoder as _};
use serde::{Deserialize, Serialize};

use crate::g711::Law;
use crate::{LiveResampler, Millis, Rate, g711, pcm};

pub const RATE: Rate = Rate(16_000);
pub const FRAME: Millis = Millis(20.0);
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
            Self::Pcmu | Self::Pcma => LiveResampler::DELAY,
            Self::G722 => RATE.time_of(22),
            Self::Opus => Millis(6.5),
        }
    }
}

pub enum Encoder {
    G711(Law, LiveResampler),
    G722(Box<G722Encoder>),
    Opus(opus::Encoder),
}

impl Encoder {
    pub fn new(codec: Codec) -> Self {
        match codec {
            Codec::Pcmu => Self::G711(Law::Mu, LiveResampler::new(g711::RATE)),
            Codec::Pcma => Self::G711(Law::A, LiveResampler::new(g711::RATE)),
            Codec::G722 => Self::G722(Box::default()),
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
            Self::G711(law, resampler) => law.encode(&resampler.push(RATE, frame)),
            Self::G722(encoder) => encoder.encode(&frame.iter().copied().map(pcm::to_i16).collect::<Vec<_>>()),
            Self::Opus(encoder) => encoder.encode_vec_float(frame, MOST_OPUS_BYTES).expect("Opus takes this frame"),
        }
    }
}

pub enum Decoder {
    G711(Law, LiveResampler),
    G722(Box<G722Decoder>),
    Opus(opus::Decoder),
}

impl Decoder {
    pub fn new(codec: Codec) -> Self {
        match codec {
            Codec::Pcmu => Self::G711(Law::Mu, LiveResampler::new(RATE)),
            Codec::Pcma => Self::G711(Law::A, LiveResampler::new(RATE)),
            Codec::G722 => Self::G722(Box::default()),
            Codec::Opus => Self::Opus(opus::Decoder::new(RATE.0, opus::Channels::Mono).expect("Opus takes this rate")),
        }
    }

    /// `None` if the payload is not of this codec.
    pub fn decode(&mut self, payload: &[u8]) -> Option<Vec<f32>> {
        match self {
            Self::G711(law, resampler) => Some(resampler.push(g711::RATE, &law.decode(payload))),
            Self::G722(decoder) => Some(decoder.decode(payload).into_iter().map(pcm::from_i16).collect()),
            Self::Opus(decoder) => {
                let mut samples = vec![0.0; RATE.samples_in(LONGEST_OPUS_PACKET)];
                let length = decoder.decode_float(payload, &mut samples, false).ok()?;
                samples.truncate(length);
                Some(samples)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;
    use crate::mean_power;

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
            let correlation = |lag: &usize| sweep.iter().zip(&output[*lag..]).map(|(a, b)| a * b).sum::<f32>();
            let lag = (0..200).max_by(|a, b| correlation(a).total_cmp(&correlation(b))).unwrap();
            // The resamplers around G.711 are both the rig's, one each way.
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
