//! Loops that use the processor's widest vectors. A sum comes out the same on every processor.

use std::f32::consts::FRAC_1_SQRT_2;

use rten_simd::{Isa, SimdOp};

/// Separate running totals, which the compiler keeps in a vector.
const LANES: usize = 16;

/// Runs `work`, of which there is a compiled copy for each instruction set. Only what is inlined into it gains, so mark
/// the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }
    Work(work).dispatch()
}

/// Zero must be `join`'s identity.
#[inline(always)]
fn reduced(values: &[f32], join: impl Fn(f32, f32) -> f32) -> f32 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut totals = [0.0; LANES];
    for block in blocks {
        for lane in 0..LANES {
            totals[lane] = join(totals[lane], block[lane]);
        }
    }
    let whole = if blocks.is_empty() { 0.0 } else { totals.into_iter().fold(0.0, &join) };
    rest.iter().copied().fold(whole, join)
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    reduced(values, |total, value| total + value)
}

/// Zero if none is positive.
#[inline(always)]
pub fn greatest(values: &[f32]) -> f32 {
    reduced(values, |most, value| if value > most { value } else { most })
}

/// The sum of the products, as far as the shorter goes.
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    let length = left.len().min(right.len());
    let [(left, left_rest), (right, right_rest)] = [left, right].map(|values| values[..length].as_chunks::<LANES>());
    let mut totals = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            totals[lane] += left[lane] * right[lane];
        }
    }
    totals.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}

/// The sum of each run of values, in runs of the length that gives `COUNT` of them.
#[inline(always)]
pub fn moving_sums<const COUNT: usize>(values: &[f32]) -> [f32; COUNT] {
    let mut sums = [0.0; COUNT];
    for shifted in values.array_windows::<COUNT>() {
        for at in 0..COUNT {
            sums[at] += shifted[at];
        }
    }
    sums
}

/// A Hadamard transform of each lane's values, scaled to keep lengths. There is a power of two of them.
pub fn hadamard(values: &mut [f32]) {
    assert!(values.len().is_power_of_two());
    vectorised(
        #[inline(always)]
        || {
            for half in (LANES.ilog2()..values.len().ilog2()).map(|power| 1 << power) {
                for run in values.chunks_exact_mut(2 * half) {
                    let (firsts, seconds) = run.split_at_mut(half);
                    for (a, b) in firsts.iter_mut().zip(seconds) {
                        (*a, *b) = ((*a + *b) * FRAC_1_SQRT_2, (*a - *b) * FRAC_1_SQRT_2);
                    }
                }
            }
        },
    );
}

/// Writes each value as 128 plus its nearest number of steps, of which the largest has `most_steps`. Gives the step.
pub fn quantise(values: &[f32], most_steps: f32, bytes: &mut [u8]) -> f32 {
    // Floats of this size are whole, and their last byte counts up from 128. Unlike a cast, a sum is vectorised.
    const WHOLE: f32 = ((1 << 23) + 128) as f32;
    vectorised(
        #[inline(always)]
        || {
            let largest = reduced(values, |most, value| most.max(value.abs())).max(f32::EPSILON);
            let scale = most_steps / largest;
            for (byte, value) in bytes.iter_mut().zip(values) {
                *byte = (value * scale + WHOLE).to_bits() as u8;
            }
            scale.recip()
        },
    )
}

/// Adds to each value its whole number of steps, times its own scale, and its bias.
pub fn add_dequantised(values: &mut [f32], steps: &[i32], step: f32, scales: &[f32], biases: &[f32]) {
    vectorised(
        #[inline(always)]
        || {
            for ((value, &steps), (scale, bias)) in values.iter_mut().zip(steps).zip(scales.iter().zip(biases)) {
                *value += steps as f32 * step * scale + bias;
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_are_those_of_plain_loops_at_any_length() {
        let mut random = fastrand::Rng::with_seed(6);
        for length in 3..70 {
            let values: Vec<f32> = (0..length).map(|_| f32::from(random.i8(..))).collect();
            let found = vectorised(|| (sum(&values), greatest(&values), moving_sums::<3>(&values)));
            let runs = std::array::from_fn(|first| values[first..first + length - 2].iter().sum());
            assert_eq!(found, (values.iter().sum(), values.iter().copied().fold(0.0, f32::max), runs));
            assert_eq!(dot(&values, &values[1..]), values.windows(2).map(|pair| pair[0] * pair[1]).sum::<f32>());
        }
    }

    #[test]
    fn a_hadamard_transform_spreads_a_value_evenly_over_its_lane_and_undoes_itself() {
        let mut random = fastrand::Rng::with_seed(7);
        for length in [LANES, 4 * LANES, 1024] {
            let (mut values, at) = (vec![0.0; length], random.usize(..length));
            values[at] = 3.0;
            hadamard(&mut values);
            for (place, value) in values.iter().enumerate() {
                let size = if place % LANES == at % LANES { 3.0 / ((length / LANES) as f32).sqrt() } else { 0.0 };
                assert!((value.abs() - size).abs() < 1e-5, "{value} at {place} of {length}");
            }
            hadamard(&mut values);
            values[at] -= 3.0;
            assert!(values.iter().all(|value| value.abs() < 1e-5));
        }
    }

    #[test]
    fn bytes_are_within_half_a_step_of_their_values_and_silence_is_the_middle() {
        let mut random = fastrand::Rng::with_seed(8);
        for (length, most_steps) in [(1, 127.0), (37, 63.0), (1024, 127.0)] {
            let values: Vec<f32> = (0..length).map(|_| 40.0 * random.f32() - 25.0).collect();
            let mut bytes = vec![0; length];
            let step = quantise(&values, most_steps, &mut bytes);
            let steps = Vec::from_iter(bytes.iter().map(|&byte| f32::from(byte) - 128.0));
            assert!(steps.iter().zip(&values).all(|(steps, value)| (steps - value / step).abs() < 0.501));
            assert_eq!(steps.iter().fold(0.0, |most, steps| steps.abs().max(most)), most_steps);
            quantise(&vec![0.0; length], most_steps, &mut bytes);
            assert_eq!(bytes, vec![128; length]);
        }
    }
}
