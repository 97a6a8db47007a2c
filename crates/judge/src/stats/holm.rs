//! Holm's step-down correction with weights, which bounds the chance of any false alarm among many tests, however they
//! depend on each other.

/// The adjusted p-value for each `(p, weight)`. A test of no weight gets 1.
pub(crate) fn holm(tests: &[(f64, f64)]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..tests.len()).filter(|&index| tests[index].1 > 0.0).collect();
    let weighed = |index: usize| tests[index].0 / tests[index].1;
    order.sort_by(|&a, &b| weighed(a).total_cmp(&weighed(b)));
    let mut weight_left: f64 = order.iter().map(|&index| tests[index].1).sum();
    let (mut adjusted, mut so_far) = (vec![1.0; tests.len()], 0.0_f64);
    for index in order {
        so_far = so_far.max(weighed(index) * weight_left).min(1.0);
        adjusted[index] = so_far;
        weight_left -= tests[index].1;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_weights_give_holms_own_values_and_a_heavy_test_pays_less() {
        let rounded = |tests: &[(f64, f64)]| holm(tests).iter().map(|p| (p * 1e4).round() / 1e4).collect::<Vec<_>>();
        assert_eq!(rounded(&[(0.01, 1.0), (0.04, 1.0), (0.03, 1.0), (0.005, 1.0)]), [0.03, 0.06, 0.06, 0.02]);
        assert_eq!(rounded(&[(0.02, 0.8), (0.5, 0.2), (0.0001, 0.0)]), [0.025, 0.5, 1.0]);
    }
}
