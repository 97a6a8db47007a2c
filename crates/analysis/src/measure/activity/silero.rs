//! The forward pass of Silero VAD 6.2: a spectrogram, four convolutions and an LSTM.
//!
//! It is written out here since a hundred calls each step it thirty times a second, on their own threads. A graph
//! runner would hand every step to its thread pool, and work out the spectrogram as a convolution.

use std::f32::consts::PI;
use std::fs;
use std::sync::LazyLock;

use audio::Fourier;
use base::{Error, Result};
use rten_onnx::onnx::ModelProto;
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use rten_vecmath::{Sigmoid, Tanh};

use crate::models;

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
/// Outputs that are summed together, in registers.
const LANES: usize = 64;

pub(crate) struct Network {
    window: Vec<f32>,
    convolutions: Vec<Dense>,
    /// The LSTM's four gates, from its input and its last output side by side.
    gates: Dense,
    output_weights: Vec<f32>,
    output_bias: f32,
}

impl Network {
    /// Fetched if need be, and loaded once for the process.
    pub(crate) fn shared() -> Result<&'static Self> {
        static SHARED: LazyLock<Result<Network>> = LazyLock::new(|| {
            let file = models::ensure(MODEL)?.join("silero_vad_16k_op15.onnx");
            let network = fs::read(file).ok().and_then(|bytes| Network::parse(&bytes));
            network
                .ok_or_else(|| Error::rig(format!("the model {MODEL} is damaged; run `voicerig models fetch {MODEL}`")))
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
        let convolution = |(layer, (inputs, outputs, _)): (usize, (usize, usize, usize))| {
            let weights = tensor(&format!("encoder.{layer}.reparam_conv.weight"), outputs * inputs * TAPS)?;
            let bias = tensor(&format!("encoder.{layer}.reparam_conv.bias"), outputs)?;
            Some(Dense::new(bias, inputs * TAPS, |to, from| {
                weights[(to * inputs + from % inputs) * TAPS + from / inputs]
            }))
        };
        let lstm = |name: &str, inputs: usize| tensor(&format!("decoder.rnn.{name}"), 4 * WIDTH * inputs);
        let weights = [lstm("weight_ih", WIDTH)?, lstm("weight_hh", WIDTH)?];
        let bias = lstm("bias_ih", 1)?.iter().zip(lstm("bias_hh", 1)?).map(|(first, second)| first + second).collect();
        Some(Self {
            window: (0..WINDOW).map(|n| (PI * n as f32 / WINDOW as f32).sin().powi(2)).collect(),
            convolutions: CONVOLUTIONS.into_iter().enumerate().map(convolution).collect::<Option<_>>()?,
            gates: Dense::new(bias, 2 * WIDTH, |to, from| weights[from / WIDTH][to * WIDTH + from % WIDTH]),
            output_weights: tensor("decoder.decoder.2.weight", WIDTH)?,
            output_bias: tensor("decoder.decoder.2.bias", 1)?[0],
        })
    }
}

/// The network's state as it follows one sound.
pub(crate) struct Silero {
    network: &'static Network,
    fourier: Fourier,
    overlap: [f32; OVERLAP],
    hidden: [f32; WIDTH],
    cell: [f32; WIDTH],
}

impl Silero {
    pub(crate) fn new(network: &'static Network) -> Self {
        let fourier = Fourier::new(WINDOW);
        Self { network, fourier, overlap: [0.0; OVERLAP], hidden: [0.0; WIDTH], cell: [0.0; WIDTH] }
    }

    /// Keeps only this share of its memory.
    pub(crate) fn fade(&mut self, share: f32) {
        self.cell = self.cell.map(|value| share * value);
    }

    /// Takes the next [`CHUNK`] samples, and gives the natural logarithm of the odds that they are speech.
    pub(crate) fn step(&mut self, chunk: &[f32]) -> f32 {
        let network = self.network;
        let mut samples = [&self.overlap, chunk].concat();
        samples.extend(chunk.iter().rev().skip(1).take(OVERLAP));
        self.overlap.copy_from_slice(&chunk[CHUNK - OVERLAP..]);
        let mut values = Vec::with_capacity(4 * BINS);
        for part in samples.windows(WINDOW).step_by(WINDOW / 2) {
            let spectrum =
                self.fourier.spectrum(part.iter().zip(&network.window).map(|(sample, weight)| sample * weight));
            values.extend(spectrum.iter().map(|bin| bin.norm_sqr().sqrt()));
        }
        for (layer, (inputs, _, stride)) in network.convolutions.iter().zip(CONVOLUTIONS) {
            let margin = &[0.0; BINS][..inputs];
            let padded = [margin, &values, margin].concat();
            values.clear();
            padded.windows(TAPS * inputs).step_by(stride * inputs).for_each(|taps| layer.append(taps, &mut values));
            values.iter_mut().for_each(|value| *value = value.max(0.0));
        }
        values.extend(self.hidden);
        let mut gates = Vec::with_capacity(4 * WIDTH);
        network.gates.append(&values, &mut gates);
        let [input, forget, candidate, output] = gates.as_chunks_mut::<WIDTH>().0 else { unreachable!("four gates") };
        for gate in [&mut *input, &mut *forget, &mut *output] {
            Sigmoid {}.map_mut(gate);
        }
        Tanh {}.map_mut(candidate);
        self.cell = std::array::from_fn(|at| forget[at] * self.cell[at] + input[at] * candidate[at]);
        self.hidden = self.cell;
        Tanh {}.map_mut(&mut self.hidden);
        self.hidden.iter_mut().zip(&*output).for_each(|(hidden, gate)| *hidden *= gate);
        let terms = self.hidden.iter().zip(&network.output_weights).map(|(hidden, weight)| hidden.max(0.0) * weight);
        terms.sum::<f32>() + network.output_bias
    }
}

#[repr(align(64))]
struct Lanes([f32; LANES]);

struct Dense {
    /// For each group of outputs, what each input adds to them.
    weights: Vec<Lanes>,
    bias: Vec<f32>,
}

impl Dense {
    /// `weight` takes an output and an input.
    fn new(bias: Vec<f32>, inputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let places = (0..bias.len()).step_by(LANES).flat_map(|first| (0..inputs).map(move |input| (first, input)));
        let weights = places.map(|(first, input)| Lanes(std::array::from_fn(|lane| weight(first + lane, input))));
        Self { weights: weights.collect(), bias }
    }

    fn append(&self, inputs: &[f32], outputs: &mut Vec<f32>) {
        Product { layer: self, inputs, outputs }.dispatch();
    }
}

struct Product<'a> {
    layer: &'a Dense,
    inputs: &'a [f32],
    outputs: &'a mut Vec<f32>,
}

impl SimdOp for Product<'_> {
    type Output = ();

    /// Plain loops, which are compiled once for each instruction set and give the same sums in all. An iterator adapter
    /// that is not inlined would take the sums out of registers.
    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        // Most inputs are zero, after a rectifier or as padding.
        let (mut active, mut count) = (vec![(0, 0.0); self.inputs.len()], 0);
        for input in 0..self.inputs.len() {
            active[count] = (input, self.inputs[input]);
            count += usize::from(self.inputs[input] != 0.0);
        }
        for (weights, bias) in self.layer.weights.chunks(self.inputs.len()).zip(self.layer.bias.as_chunks().0) {
            let mut sums: [f32; LANES] = *bias;
            for &(input, value) in &active[..count] {
                let weights = &weights[input].0;
                for lane in 0..LANES {
                    sums[lane] += value * weights[lane];
                }
            }
            self.outputs.extend(sums);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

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
        let mut silero = Silero::new(Network::shared().unwrap());
        for (chunk, expected) in samples.chunks(CHUNK).zip(expected) {
            let found = 1.0 / (1.0 + (-silero.step(chunk)).exp());
            assert!((found - expected).abs() < 0.001, "found {found}, expected {expected}");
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
