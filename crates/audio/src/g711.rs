//! The telephone's two laws (ITU-T G.711): one byte for each sample.

use audio_codec::pcma::{PcmaDecoder, PcmaEncoder};
use audio_codec::pcmu::{PcmuDecoder, PcmuEncoder};
use audio_codec::{Decoder, Encoder};

use super::pcm;
use crate::Rate;

pub const RATE: Rate = Rate(8000);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Law {
    Mu,
    A,
}

impl Law {
    pub fn encode(self, samples: &[f32]) -> Vec<u8> {
        let samples = pcm::integers(samples);
        match self {
            Self::Mu => PcmuEncoder::new().encode(&samples),
            Self::A => PcmaEncoder::new().encode(&samples),
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let samples = match self {
            Self::Mu => PcmuDecoder::new().decode(bytes),
            Self::A => PcmaDecoder::new().decode(bytes),
        };
        samples.into_iter().map(pcm::from_i16).collect()
    }
}
