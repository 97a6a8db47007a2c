//! A matrix product for a small network. It runs on the calling thread, and takes one row as readily as many.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// Outputs whose weights lie together.
const LANES: usize = 64;
/// Rows that share each read of the weights. With their sums, they fill the registers.
const ROWS: usize = 6;

#[repr(align(64))]
struct Lanes([f32; LANES]);

pub(super) struct Dense {
    /// For each group of outputs, what each input adds to them.
    weights: Vec<Lanes>,
    inputs: usize,
    outputs: usize,
}

impl Dense {
    /// `weight` takes an output and an input. The outputs are a multiple of [`LANES`].
    pub(super) fn new(inputs: usize, outputs: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let places = (0..outputs).step_by(LANES).flat_map(|first| (0..inputs).map(move |input| (first, input)));
        let weights = places.map(|(first, input)| Lanes(std::array::from_fn(|lane| weight(first + lane, input))));
        Self { weights: weights.collect(), inputs, outputs }
    }

    /// Each row of `sums` gains the product for that row of `rows`, and gains the same whatever rows come with it.
    pub(super) fn add_to(&self, sums: &mut [f32], rows: &[f32]) {
        Product { layer: self, sums, rows }.dispatch();
    }
}

struct Product<'a> {
    layer: &'a Dense,
    sums: &'a mut [f32],
    rows: &'a [f32],
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        let count = self.rows.len() / self.layer.inputs;
        // AVX2 has half as many registers as the others.
        let is_avx2 = isa.f32().len() == 8;
        for group in 0..self.layer.outputs / LANES {
            for tile in 0..count / ROWS {
                match is_avx2 {
                    true => self.add::<I, ROWS, 2>(isa, group, tile * ROWS),
                    false => self.add::<I, ROWS, 4>(isa, group, tile * ROWS),
                }
            }
            for row in count - count % ROWS..count {
                match is_avx2 {
                    true => self.add::<I, 1, 8>(isa, group, row),
                    false => self.add::<I, 1, 4>(isa, group, row),
                }
            }
        }
    }
}

impl Product<'_> {
    /// One group of outputs for `COUNT` rows from `first`, so many vectors at a time. A closure or an iterator adapter
    /// that was not inlined would take the sums out of registers.
    #[inline(always)]
    #[expect(clippy::needless_range_loop)]
    fn add<I: Isa, const COUNT: usize, const VECTORS: usize>(&mut self, isa: I, group: usize, first: usize) {
        let (ops, inputs, outputs) = (isa.f32(), self.layer.inputs, self.layer.outputs);
        let weights = &self.layer.weights[group * inputs..][..inputs];
        let mut rows = [&self.rows[..inputs]; COUNT];
        for row in 0..COUNT {
            rows[row] = &self.rows[(first + row) * inputs..][..inputs];
        }
        for part in 0..LANES / (VECTORS * ops.len()) {
            let lane = part * VECTORS * ops.len();
            let place = first * outputs + group * LANES + lane;
            let mut sums = [[ops.zero(); VECTORS]; COUNT];
            for row in 0..COUNT {
                for vector in 0..VECTORS {
                    sums[row][vector] = ops.load(&self.sums[place + row * outputs + vector * ops.len()..]);
                }
            }
            for input in 0..inputs {
                for row in 0..COUNT {
                    let value = ops.splat(rows[row][input]);
                    for vector in 0..VECTORS {
                        let weight = ops.load(&weights[input].0[lane + vector * ops.len()..]);
                        sums[row][vector] = ops.mul_add(value, weight, sums[row][vector]);
                    }
                }
            }
            for row in 0..COUNT {
                for vector in 0..VECTORS {
                    ops.store(sums[row][vector], &mut self.sums[place + row * outputs + vector * ops.len()..]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_rows_gain_their_products_with_every_instruction_set() {
        let weight = |output: usize, input: usize| ((output * 7 + input * 3) % 11) as f32 - 5.0;
        let (layer, mut random) = (Dense::new(5, 2 * LANES, weight), fastrand::Rng::with_seed(9));
        for count in 0..3 * ROWS {
            let rows: Vec<f32> = (0..count * 5).map(|_| f32::from(random.i8(..))).collect();
            let product = |row: &[f32], output| (0..5).map(|input| row[input] * weight(output, input)).sum::<f32>();
            let expected = rows.chunks(5).flat_map(|row| (0..2 * LANES).map(move |output| 1.0 + product(row, output)));
            let expected: Vec<f32> = expected.collect();
            let check = |run: &dyn Fn(Product)| {
                let mut sums = vec![1.0; count * 2 * LANES];
                run(Product { layer: &layer, sums: &mut sums, rows: &rows });
                assert_eq!(sums, expected, "{count} rows");
            };
            check(&|product| product.dispatch());
            check(&|product| product.eval(rten_simd::isa::GenericIsa::new()));
            #[cfg(target_arch = "x86_64")]
            check(&|product| product.eval(rten_simd::isa::Avx2Isa::new().unwrap()));
        }
    }
}
