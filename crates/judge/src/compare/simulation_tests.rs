//! How often the statistical checks trip for a bot that is unchanged, and for one that is a little worse.
//! `docs/accuracy.md` gives the figures for more trials, which `VOICERIG_TRIALS` sets.

use audio::Millis;
use fastrand::Rng;
use language::Language;
use language::mishearing::{self, Mishearings};

use super::tests::{apology, call, check, compared, gate};
use super::*;

#[derive(Clone, Copy)]
struct Suite {
    cases: usize,
    turns: usize,
    /// In the baseline, and in the candidate.
    repeats: [usize; 2],
    /// The share of the latency's variance that a call's turns have in common. With any, waits are skewed too, and a
    /// call's word errors and failed checks come together.
    shared: f64,
    error_rate: f64,
}

const INDEPENDENT: Suite = Suite { cases: 100, turns: 1, repeats: [1, 1], shared: 0.0, error_rate: 0.06 };
const LATENCY_SD: f64 = 200.0;

#[derive(Clone, Copy, Default)]
struct Harm {
    latency: f64,
    error_rate: f64,
}

fn normal(random: &mut Rng) -> f64 {
    (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos()
}

/// Cases differ in length, in difficulty and in speed, and fall into six scenarios and two languages.
fn run(suite: Suite, repeats: usize, harm: Harm, random: &mut Rng) -> Vec<CallResult> {
    let no_errors = mishearing::compare("", "", Language::ENGLISH, &[]);
    let mut calls = Vec::new();
    for case in (0..suite.cases).flat_map(|case| std::iter::repeat_n(case, repeats)) {
        let mood = if suite.shared > 0.0 { -(1.0 - random.f64()).ln() } else { 1.0 };
        let (length, difficulty) = (8 + case % 9, [0.5, 1.0, 1.5, 1.0][case / 2 % 4] * mood);
        let mut turn = || {
            let noise = suite.shared.sqrt() * (mood - 1.0) + (1.0 - suite.shared).sqrt() * normal(random);
            let errors = (0..length).filter(|_| random.f64() < suite.error_rate * difficulty + harm.error_rate).count();
            let names = ["intent", "tools", "tool_arguments", "confirms", "says", "never_says"];
            crate::TurnResult {
                latency_ms: Some(Millis(900.0 + 50.0 * (case % 7) as f64 + harm.latency + LATENCY_SD * noise)),
                mishearings: Some(Mishearings { errors, length, ..no_errors.clone() }),
                apology: Some(apology(3.0 + 0.4 * normal(random) as f32)),
                checks: names.map(|name| check(name, random.f64() > 0.04 * difficulty)).into(),
                ..Default::default()
            }
        };
        let mut call = call(&format!("case-{case}"), (0..suite.turns).map(|_| turn()).collect());
        call.slice = Some(format!("scenario-{}", case % 6));
        call.language = Some([Language::ENGLISH, Language::MANDARIN][case / 6 % 2]);
        calls.push(call);
    }
    calls
}

/// The share of comparisons in which `trips` holds.
fn share(name: &str, suite: Suite, harm: Harm, gate: &Gate, trips: impl Fn(&Comparison) -> bool) -> f64 {
    let trials = std::env::var("VOICERIG_TRIALS").map_or(300, |count| count.parse().unwrap());
    let mut random = Rng::with_seed(0x2545_F491_4F6C_DD1D);
    let mut trial = || {
        let baseline = run(suite, suite.repeats[0], Harm::default(), &mut random);
        trips(&compared(baseline, run(suite, suite.repeats[1], harm, &mut random), gate))
    };
    let share = (0..trials).filter(|_| trial()).count() as f64 / trials as f64;
    println!("{name}: {:.1}% of {trials}", 100.0 * share);
    share
}

#[test]
fn an_unchanged_noisy_bot_trips_the_statistical_checks_in_under_one_comparison_in_twenty() {
    // With no tolerance to hide behind.
    let strict = gate("[tolerance]\nlatency_ms = 0\nerror_rate = 0\npass_rate = 0\npitch_spread_st = 0");
    let trips = |comparison: &Comparison| {
        let slices = comparison.slices.iter().map(|slice| &slice.group);
        let buckets = comparison.buckets.iter().map(|bucket| &bucket.group);
        slices.chain(buckets).chain([&comparison.overall]).any(|group| group.worse().next().is_some())
    };
    let repeated = |repeats| Suite { cases: 12, turns: 4, repeats, shared: 0.7, ..INDEPENDENT };
    for (name, suite) in [
        ("100 independent turns", INDEPENDENT),
        ("12 cases of 4 turns, 3 repeats", repeated([3, 3])),
        ("12 cases of 4 turns, 5 repeats against 1", repeated([5, 1])),
    ] {
        assert!(share(name, suite, Harm::default(), &strict, trips) < 0.05, "{name}");
    }
}

#[test]
fn a_little_more_latency_or_a_few_more_word_errors_are_caught_in_nineteen_comparisons_of_twenty() {
    for (name, metric, harm) in [
        ("150 ms more", Metric::Latency, Harm { latency: 150.0, error_rate: 0.0 }),
        ("five points more word errors", Metric::ErrorRate, Harm { latency: 0.0, error_rate: 0.05 }),
    ] {
        let is_caught = |comparison: &Comparison| {
            let fails = |rule: &Rule| rule.kind == RuleKind::Statistics && rule.verdict == Verdict::Fail;
            comparison.rules.iter().any(fails) && comparison.overall.worse().any(|change| change.metric == metric)
        };
        assert!(share(name, INDEPENDENT, harm, &Gate::default(), is_caught) >= 0.95, "{name}");
    }
}

#[test]
fn the_interval_of_a_change_covers_the_truth_though_a_calls_turns_go_together() {
    let harm = Harm { latency: 80.0, error_rate: 0.0 };
    let covers = |comparison: &Comparison| {
        let change = comparison.overall.changes.iter().find(|change| change.metric == Metric::Latency).unwrap();
        change.interval.is_some_and(|interval| (interval.low..=interval.high).contains(&harm.latency))
    };
    for (name, cases, repeats) in [("covered without repeats", 10, [1, 1]), ("covered with repeats", 2, [6, 4])] {
        let suite = Suite { cases, turns: 4, repeats, shared: 0.7, ..INDEPENDENT };
        assert!((0.91..=0.985).contains(&share(name, suite, harm, &Gate::default(), covers)), "{name}");
    }
}
