//! The forward pass of Silero VAD 6.2: a spectrogram, four convolutions and an LSTM.
//!
//! It is written out here since hundreds of calls each step it thirty times a second, on their own threads. A graph
//! runner would hand every step to its thread pool, and work out the spectrogram as a convolution.

use std::f32::consts::PI;
use std::fs;
use std::sync::LazyLock;

use audio::Spectrometer;
use audio::simd::{sum, vectorised};
use base::Result;
use rten_onnx::onnx::ModelProto;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Sigmoid, Tanh};

use super::dense::Dense;

const MODEL: &str = "silero-vad";
/// Samples per step: 32 ms.
pub(crate) const CHUNK: usize = 512;
/// Samples of the chunk before that a step sees too. As many are mirrored at its end.
const OVERLAP: usize = 64;
const WINDOW: usize = 256;
const BINS: usize = WINDOW / 2 + 1;
/// The inputs, outputs and stride of each convolution.
const CONVOLUTIONS: [(usize, usize, usize); 4] = [(BINS, 128, 1), (128, 64, 2), (64, 64, 2), (64, WIDTH, 1)];
const TAPS: usize = 3;
const WIDTH: usize = 128;
/// The LSTM's four gates, side by side.
const GATES: usize = 4 * WIDTH;

pub(crate) struct Network {
    window: Vec<f32>,
    convolutions: Vec<Convolution>,
    /// What the LSTM's input, and its last output, add to its gates.
    input: Dense,
    recurrence: Dense,
    gate_bias: Vec<f32>,
    output_weights: Vec<f32>,
    output_bias: f32,
}

impl Network {
    /// Fetched if need be, and loaded once for the process.
    pub(crate) fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<Network>> = LazyLock::new(|| {
            let file = models::ensure(MODEL)?.join("silero_vad_16k_op15.onnx");
            let network = fs::read(file).ok().and_then(|bytes| Network::parse(&bytes));
            network.ok_or_else(|| models::damaged(&[MODEL], "it is not the expected network"))
        });
        SHARED.as_ref().map_err(Clone::clone)
    }

    fn parse(onnx: &[u8]) -> Option<Self> {
        let tensors = ModelProto::parse_buf(onnx).ok()?.graph?.initializer;
        let tensor = |name: &str, length: usize| {
            let tensor = tensors.iter().find(|tensor| tensor.name == Some(format!("model.{name}")))?;
            let bytes = tensor.raw_data.as_ref()?.borrow();
            let values: Vec<f32> = bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect();
            (values.len() == length).then_some(values)
        };
        let convolution = |(layer, (inputs, outputs, stride)): (usize, (usize, usize, usize))| {
            let weights = tensor(&format!("encoder.{layer}.reparam_conv.weight"), outputs * inputs * TAPS)?;
            let bias = tensor(&format!("encoder.{layer}.reparam_conv.bias"), outputs)?;
            let tap = |tap| Dense::new(inputs, outputs, |to, from| weights[(to * inputs + from) * TAPS + tap]);
            Some(Convolution { taps: std::array::from_fn(tap), bias, stride })
        };
        let lstm = |name: &str, inputs: usize| tensor(&format!("decoder.rnn.{name}"), GATES * inputs);
        let to_gates = |name| lstm(name, WIDTH).map(|it| Dense::new(WIDTH, GATES, |to, from| it[to * WIDTH + from]));
        let bias = lstm("bias_ih", 1)?.iter().zip(lstm("bias_hh", 1)?).map(|(first, second)| first + second).collect();
        Some(Self {
            window: (0..WINDOW).map(|n| (PI * n as f32 / WINDOW as f32).sin().powi(2)).collect(),
            convolutions: CONVOLUTIONS.into_iter().enumerate().map(convolution).collect::<Option<_>>()?,
            input: to_gates("weight_ih")?,
            recurrence: to_gates("weight_hh")?,
            gate_bias: bias,
            output_weights: tensor("decoder.decoder.2.weight", WIDTH)?,
            output_bias: tensor("decoder.decoder.2.bias", 1)?[0],
        })
    }
}

/// For each place in time within a chunk, a row of values for each chunk.
type Features = Vec<Vec<f32>>;

struct Convolution {
    taps: [Dense; TAPS],
    bias: Vec<f32>,
    stride: usize,
}

impl Convolution {
    /// With its rectifier, and zeros beyond both ends.
    fn apply(&self, features: &Features, chunks: usize) -> Features {
        let around = |middle: usize| {
            let mut sums = self.bias.repeat(chunks);
            for (tap, dense) in self.taps.iter().enumerate() {
                if let Some(rows) = (middle + tap).checked_sub(1).and_then(|place| features.get(place)) {
                    dense.add_to(&mut sums, rows);
                }
            }
            sums.iter_mut().for_each(|sum| *sum = sum.max(0.0));
            sums
        };
        (0..features.len()).step_by(self.stride).map(around).collect()
    }
}

/// The network's state as it follows one sound.
pub(crate) struct Silero {
    network: &'static Network,
    spectrometer: Spectrometer,
    overlap: [f32; OVERLAP],
    hidden: [f32; WIDTH],
    cell: [f32; WIDTH],
}

impl Silero {
    pub(crate) fn new(network: &'static Network) -> Self {
        let spectrometer = Spectrometer::new(WINDOW, network.window.clone());
        Self { network, spectrometer, overlap: [0.0; OVERLAP], hidden: [0.0; WIDTH], cell: [0.0; WIDTH] }
    }

    /// Gives, for each of the next chunks, the natural logarithm of the odds that it is speech. `kept` takes those odds,
    /// and gives the share of its memory that the network keeps. Chunks that come together share each read of the weights.
    pub(crate) fn steps(&mut self, chunks: &[[f32; CHUNK]], kept: impl Fn(f32) -> f32) -> Vec<f32> {
        let network = self.network;
        let spectra = self.spectra(chunks);
        let features = network.convolutions.iter().fold(spectra, |features, it| it.apply(&features, chunks.len()));
        let mut gates = network.gate_bias.repeat(chunks.len());
        network.input.add_to(&mut gates, &features[0]);
        let step = |gates: &mut [f32; GATES]| {
            let odds = self.step(gates);
            let share = kept(odds);
            self.cell.iter_mut().for_each(|value| *value *= share);
            odds
        };
        gates.as_chunks_mut().0.iter_mut().map(step).collect()
    }

    fn spectra(&mut self, chunks: &[[f32; CHUNK]]) -> Features {
        let mut spectra: Features = (0..2 * CHUNK / WINDOW).map(|_| Vec::with_capacity(chunks.len() * BINS)).collect();
        let mut samples = [0.0; CHUNK + 2 * OVERLAP];
        for chunk in chunks {
            samples[..OVERLAP].copy_from_slice(&self.overlap);
            samples[OVERLAP..][..CHUNK].copy_from_slice(chunk);
            samples[OVERLAP + CHUNK..].copy_from_slice(&chunk[CHUNK - 1 - OVERLAP..CHUNK - 1]);
            samples[OVERLAP + CHUNK..].reverse();
            self.overlap.copy_from_slice(&chunk[CHUNK - OVERLAP..]);
            for (place, rows) in spectra.iter_mut().enumerate() {
                rows.extend(self.spectrometer.powers::<BINS>(&samples[place * WINDOW / 2..]));
            }
        }
        vectorised(
            #[inline(always)]
            || {
                for rows in &mut spectra {
                    for power in rows {
                        *power = power.sqrt();
                    }
                }
            },
        );
        spectra
    }

    /// `gates` hold what the chunk itself adds to them.
    fn step(&mut self, gates: &mut [f32; GATES]) -> f32 {
        self.network.recurrence.add_to(gates, &self.hidden);
        let [input, forget, candidate, output] = gates.as_chunks_mut::<WIDTH>().0 else { unreachable!("four gates") };
        for gate in [&mut *input, &mut *forget, &mut *output] {
            Sigmoid {}.map_mut(gate);
        }
        Tanh {}.map_mut(candidate);
        self.cell = std::array::from_fn(|at| forget[at] * self.cell[at] + input[at] * candidate[at]);
        self.hidden = self.cell;
        Tanh {}.map_mut(&mut self.hidden);
        self.hidden.iter_mut().zip(&*output).for_each(|(hidden, gate)| *hidden *= gate);
        let mut terms = self.hidden;
        terms.iter_mut().zip(&self.network.output_weights).for_each(|(term, weight)| *term = term.max(0.0) * weight);
        sum(&terms) + self.network.output_bias
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use itertools::Itertools;

    use super::*;

    #[test]
    fn a_rising_buzz_gets_the_probabilities_that_onnx_runtime_gives() {
        let expected = [0.0017, 0.0069, 0.8064, 0.7468, 0.7129, 0.6053, 0.606, 0.6139, 0.067, 0.0099, 0.0416, 0.0322];
        let sample_at = |n: usize| {
            let time = n as f64 / 16_000.0;
            let partials = (1..=20).map(f64::from).map(|k| (TAU * k * (120.0 + 150.0 * time) * time).sin() / k);
            if (1024..4096).contains(&n) { 0.05 * partials.sum::<f64>() as f32 } else { 0.0 }
        };
        let samples: Vec<f32> = (0..CHUNK * expected.len()).map(sample_at).collect();
        for at_once in [1, 7, 12] {
            let mut silero = Silero::new(Network::shared().unwrap());
            let odds = samples.as_chunks().0.chunks(at_once).flat_map(|chunks| silero.steps(chunks, |_| 1.0));
            for (odds, expected) in odds.zip_eq(expected) {
                let found = 1.0 / (1.0 + (-odds).exp());
                assert!((found - expected).abs() < 0.001, "found {found}, expected {expected}");
            }
        }
    }

    #[test]
    fn a_file_that_is_cut_short_is_refused() {
        let whole = fs::read(models::ensure(MODEL).unwrap().join("silero_vad_16k_op15.onnx")).unwrap();
        for length in [0, 1, 1000, whole.len() / 2] {
            assert!(Network::parse(&whole[..length]).is_none(), "{length} bytes");
        }
    }
}
