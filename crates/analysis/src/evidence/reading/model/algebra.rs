//! Matrices of `f32`, row by row in plain slices.

use std::sync::LazyLock;

use audio::simd::dot;
use base::{Error, Result};
use rten::ThreadPool;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::{Matrix, MatrixLayout};

/// Products are shared out between the pool's threads. One that waits takes up other work, so `work` must take no lock.
pub(super) fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    static POOL: LazyLock<Result<ThreadPool>> =
        LazyLock::new(|| base::threads::count().map(ThreadPool::with_num_threads));
    Ok(POOL.as_ref().map_err(Error::clone)?.run(work))
}

/// `width` columns out of rows that are `stride` long, from the start of `values`.
pub(crate) fn columns<T>(values: &[T], width: usize, stride: usize) -> Matrix<'_, T> {
    let rows = values.len().div_ceil(stride);
    Matrix::from_slice_with_strides([rows, width], values, [stride, 1]).expect("the values fill the matrix")
}

pub(crate) fn matrix<T>(values: &[T], width: usize) -> Matrix<'_, T> {
    columns(values, width, width)
}

pub(crate) fn product(left: Matrix<f32>, right: Matrix<f32>, scale: f32) -> Vec<f32> {
    let mut result = vec![0.0; left.rows() * right.cols()];
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
    GemmExecutor::<f32>::default().gemm(&mut result, left, right, options).expect("the matrices' shapes agree");
    result
}

/// Solves `square` × x = y for each row y of `targets`, by conjugate gradients. `square` is symmetric and positive
/// definite, and `size` wide.
pub(crate) fn solve(square: &[f32], size: usize, targets: &[f32]) -> Vec<f32> {
    const TOLERANCE: f32 = 1e-3;
    let (mut solutions, mut residuals, mut directions) = (vec![0.0; targets.len()], targets.to_vec(), targets.to_vec());
    for _ in 0..size {
        let images = product(matrix(&directions, size), matrix(square, size), 1.0);
        let mut is_solved = true;
        for start in (0..targets.len()).step_by(size) {
            let row = start..start + size;
            let (residual, direction) = (&mut residuals[row.clone()], &mut directions[row.clone()]);
            let error = dot(residual, residual);
            if error < TOLERANCE {
                continue;
            }
            is_solved = false;
            let step = error / dot(direction, &images[row]);
            for at in 0..size {
                solutions[start + at] += step * direction[at];
                residual[at] -= step * images[start + at];
            }
            let kept = dot(residual, residual) / error;
            direction
                .iter_mut()
                .zip(residual)
                .for_each(|(direction, residual)| *direction = *residual + kept * *direction);
        }
        if is_solved {
            break;
        }
    }
    solutions
}

pub(crate) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solution_gives_its_target_back() {
        let (mut random, size) = (fastrand::Rng::with_seed(0x9e37_79b9_7f4a_7c15), 30);
        let mut noise = |count: usize| (0..count).map(|_| random.f32() - 0.5).collect::<Vec<_>>();
        let (root, mut targets) = (noise(size * size), noise(3 * size));
        targets[..size].fill(0.0);
        let mut square = product(matrix(&root, size), matrix(&root, size).transposed(), 1.0);
        square.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal += 1.0);
        let back = product(matrix(&solve(&square, size, &targets), size), matrix(&square, size), 1.0);
        assert!(back.iter().zip(&targets).all(|(back, target)| (back - target).abs() < 0.04));
    }
}
