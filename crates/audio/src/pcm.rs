//! 16-bit little-endian samples, as they travel over a line.

use crate::simd::vectorised;

#[inline(always)]
pub(crate) fn to_i16(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}

pub(crate) fn from_i16(sample: i16) -> f32 {
    f32::from(sample) / 32768.0
}

pub(crate) fn integers(samples: &[f32]) -> Vec<i16> {
    let mut integers = vec![0; samples.len()];
    // The oldest processors have no instruction for rounding.
    vectorised(
        #[inline(always)]
        || {
            for (integer, sample) in integers.iter_mut().zip(samples) {
                *integer = to_i16(*sample);
            }
        },
    );
    integers
}

pub fn encode(samples: &[f32]) -> Vec<u8> {
    integers(samples).into_iter().map(i16::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

/// The mean of interleaved channels.
pub fn mix_down(interleaved: &[f32], channels: usize) -> Vec<f32> {
    interleaved.chunks_exact(channels).map(|samples| samples.iter().sum::<f32>() / channels as f32).collect()
}

/// Decodes a byte stream whose pieces may end in the middle of a sample.
#[derive(Debug, Default)]
pub struct PcmReader {
    pending: Vec<u8>,
}

impl PcmReader {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<f32> {
        self.pending.extend_from_slice(bytes);
        let (pairs, odd) = self.pending.as_chunks::<2>();
        let samples = pairs.iter().map(|&pair| from_i16(i16::from_le_bytes(pair))).collect();
        self.pending = odd.to_vec();
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_survive_any_split_of_the_bytes() {
        let mut random = fastrand::Rng::with_seed(1);
        let samples: Vec<f32> = (0..500).map(|_| f32::from(random.i16(..)) / 32768.0).collect();
        for piece in 1..9 {
            let mut reader = PcmReader::default();
            let decoded: Vec<f32> = encode(&samples).chunks(piece).flat_map(|bytes| reader.push(bytes)).collect();
            assert_eq!(decoded, samples);
        }
    }

    #[test]
    fn overload_clips_instead_of_wrapping() {
        assert_eq!([to_i16(1.5), to_i16(-1.5)], [i16::MAX, i16::MIN]);
    }
}
