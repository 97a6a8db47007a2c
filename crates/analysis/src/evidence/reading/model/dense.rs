//! A network's dense layer, with its weights laid out for the processor.

use audio::simd::{add_dequantised, hadamard, quantise};
use itertools::izip;
use rten_gemm::{
    BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, GemmUninitOptions, PackedBMatrix, QuantParams,
};

use super::algebra::matrix;

/// Processors without VNNI add two products in 16 bits, which larger weights would overflow.
const LARGEST_WEIGHT: f32 = 63.0;

pub(super) struct Dense {
    weights: Weights,
    bias: Vec<f32>,
    inputs: usize,
}

enum Weights {
    Exact(PackedBMatrix<f32>),
    /// With what each output's are multiplied by.
    Quantised(PackedBMatrix<i8>, Vec<f32>),
}

impl Dense {
    /// `weights` has a row for each output.
    pub(super) fn exact(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let packed = GemmExecutor::<f32>::default().prepack_b(matrix(weights, inputs).transposed());
        Self { weights: Weights::Exact(packed), bias, inputs }
    }

    /// Takes a quarter of the memory and less time, for an error of about 2%. The inputs number a power of two.
    pub(super) fn quantised(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let (bytes, steps) = as_bytes(weights, inputs, LARGEST_WEIGHT);
        let signed: Vec<i8> = bytes.iter().map(|byte| byte.wrapping_sub(128).cast_signed()).collect();
        let packed = GemmExecutor::<u8, i8, i32>::default().prepack_b(matrix(&signed, inputs).transposed());
        Self { weights: Weights::Quantised(packed, steps), bias, inputs }
    }

    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut result = vec![0.0; rows.len() / self.inputs * self.bias.len()];
        self.add_to(&mut result, rows);
        result
    }

    pub(super) fn add_to(&self, result: &mut [f32], rows: &[f32]) {
        let done = match &self.weights {
            Weights::Exact(weights) => {
                let options = GemmOptions { beta: 1.0, bias: Some(BiasVector::Row(&self.bias)), ..Default::default() };
                let rows = GemmInputA::Unpacked(matrix(rows, self.inputs));
                GemmExecutor::<f32>::default().gemm(result, rows, GemmInputB::Packed(weights), options)
            }
            Weights::Quantised(weights, scales) => {
                let (bytes, steps) = &as_bytes(rows, self.inputs, 127.0);
                let zero_point = &vec![128; steps.len()];
                let options = GemmUninitOptions { a_quant: Some(QuantParams { zero_point }), ..Default::default() };
                let (rows, mut sums) =
                    (GemmInputA::Unpacked(matrix(bytes, self.inputs)), Box::new_uninit_slice(result.len()));
                GemmExecutor::default().gemm_uninit(&mut sums, rows, GemmInputB::Packed(weights), options).map(|sums| {
                    for (row, sums, &step) in izip!(result.chunks_mut(scales.len()), sums.chunks(scales.len()), steps) {
                        add_dequantised(row, sums, step, scales, &self.bias);
                    }
                })
            }
        };
        done.expect("the matrices' shapes agree");
    }
}

/// The rows as bytes, and each row's step. Each is rotated first, which keeps dot products. That spreads a model's few
/// huge values, which would otherwise leave the rest only a few steps.
fn as_bytes(rows: &[f32], width: usize, most_steps: f32) -> (Vec<u8>, Vec<f32>) {
    let (mut bytes, mut rotated) = (vec![0; rows.len()], vec![0.0; width]);
    let of_row = |(row, bytes)| {
        rotated.copy_from_slice(row);
        hadamard(&mut rotated);
        quantise(&rotated, most_steps, bytes)
    };
    let steps = rows.chunks(width).zip(bytes.chunks_mut(width)).map(of_row).collect();
    (bytes, steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantised_layer_gives_nearly_what_an_exact_one_does() {
        let mut random = fastrand::Rng::with_seed(7);
        for (rows, inputs, outputs) in [(1, 64, 5), (3, 1024, 70), (33, 256, 129)] {
            let mut noise = |count: usize| Vec::from_iter((0..count).map(|_| random.f32() - 0.5));
            let (weights, bias, mut rows) = (noise(inputs * outputs), noise(outputs), noise(rows * inputs));
            rows[7] = 10.0;
            rows.extend([0.0, 0.5, -0.5].into_iter().flat_map(|value| vec![value; inputs]));
            let [exact, near] = [Dense::exact, Dense::quantised].map(|new| new(&weights, bias.clone()).apply(&rows));
            let error: f32 = exact.iter().zip(near).map(|(exact, near)| (exact - near).powi(2)).sum();
            let whole: f32 = exact.iter().map(|value| value * value).sum();
            assert!((error / whole).sqrt() < 0.025, "{inputs}: {error} of {whole}");
        }
    }
}
