use format::qualification::{Limits, Outline, Tally};

use super::*;

const HOUR: Millis = Millis(3_600_000.0);

/// One letter for each trial: right, wrong, a reply that is unclear, missed, or a wake that is unsure.
fn trials(letters: &str) -> Vec<Trial> {
    let trial = |(number, letter): (usize, char)| Trial {
        cell: 0,
        number,
        started: Default::default(),
        clip: number.to_string(),
        speaker: Some(["ann", "bo"][number % 2].into()),
        command: None,
        pause: None,
        waking: [('m', Waking::Missed), ('?', Waking::Unsure)]
            .iter()
            .find(|it| it.0 == letter)
            .map_or(Waking::Woke, |it| it.1),
        response: "rwu".find(letter).map(|place| [Response::Right, Response::Wrong, Response::Unsure][place]),
        doubt: None,
        reply: None,
        wake_latency: Some(Millis(100.0 + number as f64)),
        response_latency: None,
    };
    letters.chars().enumerate().map(trial).collect()
}

fn record(trials: Vec<Trial>, decide_by: DecideBy) -> Record {
    let limits = Limits { max_missed_percent: Some(10.0), ..Limits::default() };
    let cell =
        Cell { position: "".into(), level: Decibels(60.0), noise: "silence".into(), limits, trials: trials.len() };
    let (name, source, firmware, material, sign, weighting, false_wakes, programme, targets) = Default::default();
    let outline = Outline {
        name,
        source,
        firmware,
        material,
        sign,
        weighting,
        decide_by,
        cells: vec![cell],
        programme,
        targets,
        false_wakes,
    };
    Record { outline, trials, watch: Watch::default() }
}

fn of_letters(parts: &[(&str, usize)], decide_by: DecideBy) -> Record {
    record(trials(&parts.iter().map(|(letter, count)| letter.repeat(*count)).join("")), decide_by)
}

#[test]
fn accuracy_is_over_the_wakes_and_misses_are_by_speaker() {
    let figures = Qualification::of(&record(trials("mrmrmw?u"), DecideBy::Interval)).cells.remove(0).figures;
    let counts = |rate: Rate| (rate.count, rate.of, rate.unsure);
    assert_eq!([counts(figures.missed), counts(figures.right)], [(3, 7, 1), (2, 3, 1)]);
    assert_eq!(["ann", "bo"].map(|name| counts(figures.missed_by_speaker[name])), [(3, 3, 1), (0, 4, 0)]);
    assert_eq!((figures.wake_latency.count, figures.wake_latency.median_ms.value), (4, Some(103.0)));
    // Wilson's bounds for 3 of 8, and for 4 of 8.
    assert_eq!(figures.missed.percent.bounds().map(f64::round), [14.0, 78.0]);
}

#[test]
fn a_limit_is_decided_only_where_the_trials_decide_it() {
    use DecideBy::*;
    use Verdict::*;
    for (parts, decide_by, wanted) in [
        (&[("r", 40)][..], Interval, (Pass, None)),
        (&[("r", 20)], Interval, (Inconclusive, Some(Lack::Trials))),
        (&[("r", 30), ("m", 10)], Interval, (Fail, None)),
        (&[("r", 27), ("m", 3)], Count, (Pass, None)),
        (&[("r", 26), ("m", 4)], Count, (Fail, None)),
        (&[("r", 26), ("m", 3), ("?", 1)], Count, (Inconclusive, Some(Lack::Certainty))),
        (&[("?", 40)], Interval, (Inconclusive, Some(Lack::Certainty))),
    ] {
        let found = Qualification::of(&of_letters(parts, decide_by));
        assert_eq!((found.verdict, found.cells[0].checks[0].lacks), wanted, "{parts:?}");
    }
    let mut unfinished = of_letters(&[("r", 60)], Count);
    unfinished.trials.pop();
    assert_eq!(Qualification::of(&unfinished).cells[0].checks[0].lacks, Some(Lack::Rest));
}

#[test]
fn playing_the_same_clips_again_does_not_narrow_the_interval_as_new_ones_would() {
    let width = |clips: usize| {
        let mut trials = trials(&"mrrrr".repeat(20));
        trials.iter_mut().for_each(|trial| trial.clip = (trial.number % clips).to_string());
        let [low, high] = Qualification::of(&record(trials, DecideBy::Interval)).overall.missed.percent.bounds();
        high - low
    };
    assert!(width(10) > 2.0 * width(100));
    let mut two_clips = of_letters(&[("r", 60)], DecideBy::Interval);
    two_clips.trials.iter_mut().for_each(|trial| trial.clip = (trial.number % 2).to_string());
    assert_eq!(Qualification::of(&two_clips).verdict, Verdict::Inconclusive);
}

#[test]
fn the_shortest_pause_is_the_first_from_which_all_work() {
    let shortest = |steps: [&str; 4], sign| {
        let paused = |(step, letters): (usize, &&str)| {
            trials(letters).into_iter().map(move |trial| Trial { pause: Some(Millis(100.0 * step as f64)), ..trial })
        };
        let all = steps.iter().enumerate().flat_map(paused).collect_vec();
        let figures = Figures::of(&all.iter().collect_vec(), sign);
        assert_eq!(figures.missed.of, 0);
        let Estimate { value, low, high } = figures.pauses.unwrap().shortest_ms;
        [value, low.map(f64::round), high]
    };
    let sure = &"r".repeat(16);
    assert_eq!(shortest(["rrrrr", "wwwww", "rrrrw", sure], WakeSign::Chime), [200.0, 200.0, 300.0].map(Some));
    assert_eq!(shortest(["www", "www", "www", "wwwww"], WakeSign::Chime), [None, Some(300.0), None]);
    let steps = ["mmmmr", "rrrrr", "rrrrr", "rrrrr"];
    assert_eq!([WakeSign::Chime, WakeSign::Reply].map(|sign| shortest(steps, sign)[0]), [Some(0.0), Some(100.0)]);
}

#[test]
fn false_wakes_pass_only_after_long_enough_on_a_device_that_still_wakes() {
    use DecideBy::*;
    use Verdict::*;
    let rate = |count, hours: f64, masked: f64, proven: f64, decide_by| {
        let tally = Tally { played: HOUR * hours, masked: HOUR * masked, count, unsure: 0 };
        let watch =
            Watch { tally, wakes: Vec::new(), proofs: Vec::new(), proven: Tally { played: HOUR * proven, ..tally } };
        let plan = WatchPlan { level: Decibels(70.0), length: tally.played, max_per_day: Some(3.0) };
        let found = FalseWakeRate::of(plan, &watch, decide_by);
        (found.check.unwrap().verdict, found.check.unwrap().lacks, found.hours_to_pass.map(f64::round))
    };
    assert_eq!(rate(0, 0.5, 0.0, 0.5, Interval), (Inconclusive, Some(Lack::Hours), Some(30.0)));
    assert_eq!(rate(0, 30.0, 0.0, 30.0, Interval), (Pass, None, None));
    assert_eq!(rate(0, 30.0, 0.0, 29.0, Interval), (Inconclusive, Some(Lack::Rest), None));
    assert_eq!(rate(0, 30.0, 5.0, 30.0, Interval).0, Inconclusive);
    assert_eq!(rate(5, 0.5, 0.0, 0.0, Interval), (Fail, None, None));
    assert_eq!(rate(1, 12.0, 0.0, 12.0, Count), (Inconclusive, Some(Lack::Hours), Some(24.0)));
    assert_eq!([3, 4].map(|count| rate(count, 24.0, 0.0, 24.0, Count).0), [Pass, Fail]);
    assert_eq!(
        [0.1, 12.0, 24.0].map(|masked| rate(3, 24.0, masked, 24.0, Count).0),
        [Pass, Inconclusive, Inconclusive]
    );
    assert_eq!(rate(2, 1.0, 0.0, 1.0, Count).0, Inconclusive);

    let tally = Tally { played: HOUR * 48.0, unsure: 100, ..Tally::default() };
    let plan = WatchPlan { level: Decibels(70.0), length: tally.played, max_per_day: Some(3.0) };
    for decide_by in [Interval, Count] {
        let found = FalseWakeRate::of(plan, &Watch { tally, proven: tally, ..Watch::default() }, decide_by);
        assert_eq!(found.check.unwrap().verdict, Inconclusive);
    }
}

#[test]
fn firmware_is_worse_only_beyond_chance_and_on_the_same_material() {
    let with = |missed| of_letters(&[("r", 40 - missed), ("m", missed)], DecideBy::Interval);
    let changes = |before, after| {
        let found = Comparison::of(&with(before), &with(after)).unwrap();
        (found.verdict, found.changes.iter().map(|it| (it.figure, it.is_worse)).collect_vec())
    };
    assert_eq!(changes(2, 5), (Verdict::Pass, vec![]));
    assert_eq!(changes(2, 20), (Verdict::Fail, vec![(Figure::Missed, true)]));
    assert_eq!(changes(20, 2), (Verdict::Pass, vec![(Figure::Missed, false)]));
    let mut other = with(2);
    other.outline.material = "other".into();
    assert!(Comparison::of(&with(2), &other).is_err());
}
