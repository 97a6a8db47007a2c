//! Sample-rate conversion that keeps time: output sample `n` is the sound at `n / rate`, with no filter delay.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler as _, WindowFunction};

use crate::Rate;

/// The filter's length at the lower rate: sharp enough for speech, yet only 10 ms at 16 kHz.
const SHORTEST_BLOCK: usize = 160;

/// Converts a mono stream. Output trails input by about a block and a half until [`Resampler::finish`].
pub struct Resampler {
    /// `None` when the rates are equal.
    filter: Option<Fft<f32>>,
    ratio: f64,
    pending: Vec<f32>,
    delay_left: usize,
    taken: usize,
    given: usize,
}

impl Resampler {
    /// Both rates must be above zero; whatever reads a rate from outside checks that.
    pub fn new(from: Rate, to: Rate) -> Self {
        let filter = (from != to).then(|| {
            let (from, to) = (from.0 as usize, to.0 as usize);
            let common = greatest_common_divisor(from, to);
            // An even block makes the delay a whole number of samples at both rates.
            let periods = SHORTEST_BLOCK.div_ceil(from.min(to) / common).next_multiple_of(2);
            Fft::new_custom(from, to, periods * from / common, 1, 1, WindowFunction::BlackmanHarris2, FixedSync::Both)
                .expect("rates are above zero")
        });
        let delay_left = filter.as_ref().map_or(0, |filter| filter.output_delay());
        Self { filter, ratio: f64::from(to.0) / f64::from(from.0), pending: Vec::new(), delay_left, taken: 0, given: 0 }
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        self.taken += samples.len();
        let output = self.convert(samples);
        self.given += output.len();
        output
    }

    /// The rest of the output, up to the length of the input.
    pub fn finish(mut self) -> Vec<f32> {
        let missing = ((self.taken as f64 * self.ratio).round() as usize).saturating_sub(self.given);
        let mut output = Vec::new();
        while output.len() < missing {
            output.extend(self.convert(&[0.0; 256]));
        }
        output.truncate(missing);
        output
    }

    fn convert(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.pending.extend_from_slice(samples);
        let (block_in, block_out) = (filter.input_frames_next(), filter.output_frames_next());
        let blocks = self.pending.len() / block_in;
        let mut output = vec![0.0; blocks * block_out];
        for (from, to) in self.pending.chunks_exact(block_in).zip(output.chunks_exact_mut(block_out)) {
            let from = InterleavedSlice::new(from, 1, block_in).expect("the block has the stated length");
            let mut to = InterleavedSlice::new_mut(to, 1, block_out).expect("the block has the stated length");
            filter.process_into_buffer(&from, &mut to, None).expect("the filter asked for these block sizes");
        }
        self.pending.drain(..blocks * block_in);
        let early = self.delay_left.min(output.len());
        self.delay_left -= early;
        output.drain(..early);
        output
    }
}

pub(crate) fn greatest_common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATES: [u32; 7] = [8000, 11025, 16000, 22050, 24000, 44100, 48000];

    fn tone(rate: u32, length: usize) -> Vec<f32> {
        (0..length).map(|n| (std::f64::consts::TAU * 997.0 * n as f64 / f64::from(rate)).sin() as f32).collect()
    }

    #[test]
    fn a_tone_keeps_its_length_level_and_phase_however_it_is_fed() {
        let mut random = fastrand::Rng::with_seed(2);
        for (from, to) in RATES.into_iter().flat_map(|from| RATES.map(|to| (from, to))) {
            let mut resampler = Resampler::new(Rate(from), Rate(to));
            let input = tone(from, from as usize / 5);
            let mut output: Vec<f32> =
                input.chunks(random.usize(1..900)).flat_map(|piece| resampler.push(piece)).collect();
            output.extend(resampler.finish());
            let expected = tone(to, to as usize / 5);
            assert_eq!(output.len(), expected.len());
            let middle = output.len() / 4..output.len() * 3 / 4;
            let worst = middle.map(|n| (output[n] - expected[n]).abs()).fold(0.0, f32::max);
            assert!(worst < 0.002, "{from} to {to} Hz is off by {worst}");
        }
    }
}
