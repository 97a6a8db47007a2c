//! A sweep, for the terminal and as tables.

use std::collections::BTreeSet;
use std::iter::once;
use std::path::Path;

use console::style;
use format::sheet::{Cell, Table};
use itertools::Itertools;
use judge::Verdict;
use judge::sweep::compare::{ALL_CONDITIONS, Comparison, Trend, WorseTrial};
use judge::sweep::{Estimate, Facet, Figures, Group, Measure, Point, Sweep};

use super::columns::table;
use super::terminal::verdict;
use super::{code, counted, printable};

const CONFUSIONS_SHOWN: usize = 8;
const WORSE_TRIALS_SHOWN: usize = 5;
/// A table by a label with more values than this is left to the report.
const MOST_COLUMNS: usize = 6;

fn title(measure: Measure) -> &'static str {
    match measure {
        Measure::ErrorRate => "error rate",
        Measure::KeywordErrors => "keyword errors",
        Measure::IdentifierErrors => "order numbers",
        Measure::AmountErrors => "amounts",
        Measure::NegationErrors => "negations",
        Measure::TaskSuccess => "task success",
        Measure::ReAskRate => "re-asked",
    }
}

fn rate(figures: &Figures, measure: Measure) -> String {
    let shown = |it: &Estimate| format!("{:.1}% ({:.0}–{:.0})", 100.0 * it.value, 100.0 * it.low, 100.0 * it.high);
    figures.rates.get(&measure).map_or("-".into(), shown)
}

fn block(heading: &str, rows: Vec<Vec<String>>) -> String {
    let lines: String = table(rows, 1).iter().map(|line| format!("\n  {line}")).collect();
    format!("{}{lines}", style(heading).bold())
}

/// `by` is the label for the table of conditions against groups.
pub fn terminal(sweep: &Sweep, by: Option<Facet>) -> String {
    let measures: BTreeSet<Measure> = sweep.points().flat_map(|point| point.figures.rates.keys().copied()).collect();
    let across = |name: String, figures: &Figures| -> Vec<String> {
        once(printable(&name)).chain(measures.iter().map(|&measure| rate(figures, measure))).collect()
    };
    let header = || once(String::new()).chain(measures.iter().map(|&it| title(it).into())).collect();
    let named = |point: &Point| format!("{}{}", point.condition, if point.searched { " (search)" } else { "" });
    let with: String = sweep.base.iter().map(|base| format!(", with {base}")).collect();
    let heading = format!("{}: {}, seed {}{with}", sweep.subject, counted(sweep.items.len(), "item"), sweep.seed);
    let rows = sweep.points().map(|point| across(named(point), &point.figures));
    let mut parts = vec![block(&printable(&heading), once(header()).chain(rows).collect())];

    let by = by.unwrap_or(Facet::Emotion);
    let names: Vec<&String> = sweep.clean.groups.iter().filter(|it| it.by == by).map(|it| &it.name).collect();
    if let Some(&measure) = measures.first().filter(|_| (1..=MOST_COLUMNS).contains(&names.len())) {
        let row = |point: &Point| {
            let rates = point.groups.iter().filter(|group| group.by == by).map(|group| rate(&group.figures, measure));
            once(printable(&named(point))).chain(rates).collect()
        };
        let header = once(String::new()).chain(names.iter().map(|name| printable(name))).collect();
        let rows = once(header).chain(sweep.points().map(row)).collect();
        parts.push(block(&format!("The {} by {}", title(measure), code(&by)), rows));
    }
    if !sweep.groups.is_empty() {
        let row = |group: &Group| across(format!("{} {}", code(&group.by), group.name), &group.figures);
        let rows = once(header()).chain(sweep.groups.iter().map(row));
        parts.push(block("Over all conditions", rows.collect()));
    }
    let findings = sweep.curves.iter().flat_map(|curve| {
        curve.breaking_points.iter().map(|point| format!("\n  {}: {}", printable(&curve.name), point.finding))
    });
    if let Some(limit) = sweep.curves.iter().flat_map(|curve| &curve.breaking_points).map(|point| point.limit).next() {
        let heading = style(format!("Breaking points, at over {:.0}% wrong", 100.0 * limit)).bold();
        parts.push(format!("{heading}{}", findings.collect::<String>()));
    }
    if !sweep.confusions.is_empty() {
        let side = |words: &str| if words.is_empty() { "(nothing)".into() } else { printable(words) };
        let rows = sweep.confusions.iter().take(CONFUSIONS_SHOWN);
        let rows = rows.map(|it| vec![format!("{} → {}", side(&it.said), side(&it.heard)), format!("{}×", it.count)]);
        parts.push(block("Commonest confusions", rows.collect()));
    }
    parts.push(caveats(sweep).join("\n"));
    parts.join("\n\n")
}

fn caveats(sweep: &Sweep) -> Vec<String> {
    let faults: Vec<&String> = sweep.trials.iter().filter_map(|trial| trial.fault.as_ref()).collect();
    let caveats = [
        Some("In brackets are 95% intervals, with each clip or case as one sample.".into()),
        sweep.black_box.then(|| "The bot did not tell what it heard, so there are no error rates.".into()),
        sweep.synthesised_only.then(|| "This rests on synthesised callers alone.".into()),
        faults.first().map(|first| format!("{} gave no result; the first: {first}", counted(faults.len(), "trial"))),
        sweep.stopped.as_ref().map(|reason| format!("The sweep is not whole: {reason}")),
    ];
    caveats.into_iter().flatten().map(|line: String| printable(&line)).collect()
}

/// `folder` is the candidate's.
pub fn comparison(comparison: &Comparison, folder: &Path) -> String {
    let shown = comparison.changes.iter().filter(|it| it.trend != Trend::Same || it.condition == ALL_CONDITIONS);
    let rows = shown.map(|change| {
        let (before, after) = (100.0 * change.baseline, 100.0 * change.candidate);
        let name = format!("{}, {}", printable(&change.condition), title(change.measure));
        vec![name, format!("{before:.1}% → {after:.1}%"), code(&change.trend)]
    });
    let lines = table(rows.collect(), 1).into_iter().chain(comparison.caveats.iter().map(|caveat| printable(caveat)));
    let lines: String = lines.map(|line| format!("\n  {line}")).collect();
    let mut parts = vec![format!("{}  against the baseline{lines}", verdict(comparison.verdict))];
    if comparison.verdict != Verdict::Pass && !comparison.worse.is_empty() {
        let shown = comparison.worse.iter().take(WORSE_TRIALS_SHOWN).map(|trial| worse_trial(trial, folder)).join("\n");
        let heading = format!("{} got worse", counted(comparison.worse.len(), "trial"));
        let order =
            if comparison.worse.len() > WORSE_TRIALS_SHOWN { "; these most, and the report has more" } else { "" };
        parts.push(format!("{}{order}\n{shown}", style(heading).bold()));
    }
    parts.join("\n\n")
}

fn worse_trial(trial: &WorseTrial, folder: &Path) -> String {
    let measures = trial.measures.iter().map(|&measure| title(measure)).join(", ");
    let words =
        |heard: &Option<String>| Some(heard.clone()?).map(|it| if it.is_empty() { "(nothing)".into() } else { it });
    let texts =
        [("said", Some(trial.said.clone())), ("baseline", words(&trial.baseline_heard)), ("now", words(&trial.heard))];
    let audio = trial.audio.iter().map(|file| ("audio", Some(folder.join(file).display().to_string())));
    let rows = texts
        .into_iter()
        .chain(audio)
        .filter_map(|(label, text)| Some(format!("    {label:8}  {}", printable(&text?))));
    once(format!("  {}, {}: {measures}", printable(&trial.item), printable(&trial.condition))).chain(rows).join("\n")
}

/// Every rate, every transcript, and every trial that is worse than the baseline's.
pub(super) fn tables(sweep: &Sweep, comparison: Option<&Comparison>) -> Vec<Table> {
    let mut rates = Vec::new();
    for point in sweep.points() {
        let groups = point.groups.iter().map(|group| (code(&group.by), group.name.as_str(), &group.figures));
        for (by, name, figures) in once((String::new(), "", &point.figures)).chain(groups) {
            rates.extend(figures.rates.iter().map(|(measure, it)| {
                let labels = [point.condition.as_str().into(), point.level.into(), by.as_str().into(), name.into()];
                let shares = [it.value, it.low, it.high].map(Cell::from);
                let counts = [it.count, it.of, it.units].map(Cell::from);
                labels.into_iter().chain([code(measure).into()]).chain(shares).chain(counts).collect()
            }));
        }
    }
    let trials = sweep.trials.iter().map(|trial| {
        let said = sweep.items.iter().find(|item| item.name == trial.item).map(|item| item.text.clone());
        let (errors, length) = trial.counts.get(&Measure::ErrorRate).copied().unzip();
        let texts =
            [Some(trial.condition.clone()), Some(trial.item.clone()), said, trial.heard.clone(), trial.fault.clone()];
        texts.map(Cell::from).into_iter().chain([errors.into(), length.into()]).collect()
    });
    let table = |name: &str, header: &str, rows| Table {
        name: name.into(),
        header: header.split(' ').map(String::from).collect(),
        rows,
    };
    let worse = |trial: &WorseTrial| {
        let WorseTrial { condition, item, said, baseline_heard, heard, measures, audio } = trial;
        let (measures, audio) = (measures.iter().map(code).join(" "), audio.join(" "));
        let texts = [
            Some(condition),
            Some(item),
            Some(said),
            baseline_heard.as_ref(),
            heard.as_ref(),
            Some(&measures),
            Some(&audio),
        ];
        texts.map(|text| Cell::from(text.cloned())).into()
    };
    let compared = comparison.map(|comparison| {
        let header = "condition item said baseline_heard heard worse_in audio";
        table("comparison", header, comparison.worse.iter().map(worse).collect())
    });
    [
        table("rates", "condition level by group measure rate low high count of items", rates),
        table("trials", "condition item said heard fault errors length", trials.collect()),
    ]
    .into_iter()
    .chain(compared)
    .collect()
}
