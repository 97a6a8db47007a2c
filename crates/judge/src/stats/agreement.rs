//! How far two labellers agree beyond chance.

use std::collections::BTreeMap;

/// Below this, the labels or their guidelines need work.
pub const LEAST_KAPPA: f64 = 0.7;

/// Cohen's kappa over the two labels of each item. `None` for no items, and where both gave one label throughout,
/// since chance then explains it all.
pub fn kappa<T: Ord>(pairs: &[(T, T)]) -> Option<f64> {
    weighted_kappa(pairs, |first, second| f64::from(first != second))
}

/// `distance` says how bad each disagreement is, and is zero for equal labels.
pub fn weighted_kappa<T: Ord>(pairs: &[(T, T)], distance: impl Fn(&T, &T) -> f64) -> Option<f64> {
    let mut counts: BTreeMap<&T, [f64; 2]> = BTreeMap::new();
    for (first, second) in pairs {
        counts.entry(first).or_default()[0] += 1.0;
        counts.entry(second).or_default()[1] += 1.0;
    }
    let observed: f64 = pairs.iter().map(|(first, second)| distance(first, second)).sum();
    let mut by_chance = 0.0;
    for (first, [of_first, _]) in &counts {
        by_chance +=
            counts.iter().map(|(second, [_, of_second])| of_first * of_second * distance(first, second)).sum::<f64>();
    }
    (by_chance > 0.0).then(|| 1.0 - observed * pairs.len() as f64 / by_chance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_has_its_textbook_values() {
        let table = |cells: &[(u8, u8, usize)]| -> Vec<(u8, u8)> {
            cells.iter().flat_map(|&(first, second, count)| vec![(first, second); count]).collect()
        };
        // They agree on 70%, and would on 50% by chance.
        let pairs = table(&[(1, 1, 20), (1, 0, 5), (0, 1, 10), (0, 0, 15)]);
        assert!((kappa(&pairs).unwrap() - 0.4).abs() < 1e-12);
        assert_eq!(kappa(&table(&[(1, 0, 4), (0, 1, 4)])), Some(-1.0));
        assert_eq!([kappa(&table(&[(3, 3, 9)])), kappa(&table(&[]))], [None, None]);
        // With squares as distances it is twice the covariance over the summed variances and the means' squared gap.
        let graded = table(&[(1, 2, 1), (2, 3, 1), (3, 4, 1), (4, 5, 1)]);
        let squared = weighted_kappa(&graded, |first, second| f64::from(first.abs_diff(*second)).powi(2));
        assert!((squared.unwrap() - 2.5 / 3.5).abs() < 1e-12);
    }
}
