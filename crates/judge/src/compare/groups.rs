//! The changes in the whole, in each bucket and in each slice.

use std::collections::HashMap;

use itertools::Itertools;
use strum::VariantArray;

use super::paired::{Sample, Scope, Test, settle};
use super::{Bucket, BucketChange, Gate, Group, Metric, Pair, Played, Shift, Slice, slices};
use crate::Verdict;
use crate::checks::beyond::LATENCY_P95_MS;

pub(crate) fn changes(pairs: &[Pair], gate: &Gate) -> (Group, Vec<BucketChange>, Vec<Slice>) {
    let samples_of =
        |&metric: &Metric| pairs.iter().map(|pair| Sample::of(pair, metric, |call| metric.read(call))).collect_vec();
    let samples = Metric::VARIANTS.iter().map(samples_of).collect_vec();
    // A slice that holds every case would only repeat the whole.
    let mut slices = slices(pairs.iter().map(|pair| pair.candidate.calls[0]));
    slices.retain(|(by, _, members)| *by == "slice" || members.len() < pairs.len());
    let all: Vec<usize> = (0..pairs.len()).collect();

    // Each test, with the number of its group: the whole, then the slices, then the buckets.
    let (mut tests, mut groups) = (Vec::new(), Vec::new());
    let mut first_tests: HashMap<(&[usize], &str), usize> = HashMap::new();
    for members in [&all].into_iter().chain(slices.iter().map(|(.., members)| members)) {
        for (metric, samples) in Metric::VARIANTS.iter().copied().zip(&samples) {
            let samples: Vec<&Sample> = members.iter().filter_map(|&index| samples[index].as_ref()).collect();
            let Some(test) = Test::of(metric, &samples) else { continue };
            let scope = match *first_tests.entry((members, metric.name())).or_insert(tests.len()) {
                first if first < tests.len() => Scope::SameAs(first),
                _ if groups.is_empty() => Scope::Overall,
                _ => Scope::Slice,
            };
            tests.push((groups.len(), scope, test));
        }
        groups.push(group(members.iter().map(|&index| (&pairs[index], pairs[index].shift))));
    }
    for bucket in Bucket::VARIANTS.iter().copied() {
        let sample = |pair| Sample::of(pair, Metric::PassRate, |call| bucket.read(call));
        let samples: Vec<Sample> = pairs.iter().filter_map(sample).collect();
        let test = Test::of(Metric::PassRate, &samples.iter().collect::<Vec<_>>());
        tests.extend(test.map(|test| (groups.len(), Scope::Bucket, test)));
        let shift = |pair: &Pair| Some(Shift::of(verdict(&pair.baseline, bucket)?, verdict(&pair.candidate, bucket)?));
        groups.push(group(pairs.iter().filter_map(|pair| Some((pair, shift(pair)?)))));
    }
    let settled = settle(&tests.iter().map(|(_, scope, test)| (*scope, test)).collect::<Vec<_>>(), gate);
    tests.iter().zip(settled).for_each(|((group, ..), change)| groups[*group].changes.push(change));

    let mut groups = groups.into_iter();
    let overall = groups.next().unwrap_or_default();
    let slices = slices.into_iter().zip(&mut groups).map(|((by, name, _), group)| Slice { by: by.into(), name, group });
    let slices = slices.collect();
    let buckets = Bucket::VARIANTS.iter().copied().zip(groups).map(|(bucket, group)| BucketChange { bucket, group });
    (overall, buckets.filter(|bucket| bucket.group.cases > 0).collect(), slices)
}

/// A case that passes at its minimum pass rate fails in no bucket.
fn verdict(played: &Played, bucket: Bucket) -> Option<Verdict> {
    let over_calls = played.result.checks.iter().filter(|check| check.is(&LATENCY_P95_MS));
    let over_calls = over_calls.filter(|_| bucket == Bucket::Timing).filter_map(|check| check.verdict());
    let worst = played.calls.iter().filter_map(|call| bucket.verdict(call)).chain(over_calls).max()?;
    let whole = played.result.true_verdict();
    Some(if bucket == Bucket::OrdinaryCalls { whole } else { worst.min(whole) })
}

fn group<'a>(members: impl Iterator<Item = (&'a Pair<'a>, Shift)>) -> Group {
    let mut group = Group::default();
    for (pair, shift) in members {
        group.cases += 1;
        group.fixed.extend((shift == Shift::Fixed).then(|| pair.case().into()));
        group.broke.extend((shift == Shift::Broke).then(|| pair.case().into()));
    }
    group
}
