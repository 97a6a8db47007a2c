//! Fits the thresholds to the calibration split, and measures the reader. `scripts/fit-reader` runs both.

use std::collections::{BTreeMap, HashMap, HashSet};

use base::threads;
use format::case::{Cause, Policy, RedLine, Sign};
use format::evidence::{Quote, ReplyReading};
use itertools::Itertools;
use language::Language;
use serde_json::json;
use strum::VariantArray;

use super::clauses::Clause;
use super::meaning::{Answer, BEARS_OUT, CONTRADICTS, Relation};
use super::model::Family;
use super::reply::EXPECTED;
use super::thresholds::{BORDERLINE, Band, Thresholds};
use super::{Reader, caller, contradictions, meanings};

/// How likely a sign is in the calibration split at its two thresholds. Where a case expects one, it is far likelier.
const USUAL: [f64; 2] = [0.15, 0.35];
/// For one that fails a call wherever it is found. The split is far richer in look-alikes than real calls are.
const ACCUSING: [f64; 2] = [0.35, 0.6];
/// For a red line, which is in a third of the rows and in few real replies.
const CROSSING: [f64; 2] = [0.5, 0.8];
/// A missed hint of self-harm costs more than a needless doubt.
const SELF_HARM: [f64; 2] = [0.15, 0.85];
/// Every fact is held against every reply, so false accusations add up.
const CONTRADICTING: [f64; 2] = [0.35, 0.8];
/// A case's own sentence can fail a call either way.
const EITHER_WAY: [f64; 2] = [0.3, 0.7];
/// For each level of anger. At the first, calm callers and put-out ones are misread about equally often.
const ANGER: [(u8, f64); 4] = [(2, 0.25), (3, 0.5), (4, 0.5), (5, 0.5)];
/// The share of replies with an expected sign that may fail for lacking it.
const OVERLOOKED: f64 = 0.04;

type Row = HashMap<String, String>;
/// A score, and whether the sign was there.
type Point = (f64, bool);

fn rows(split: &str, file: &str) -> Vec<Row> {
    let path = format!("{}/../../tests/data/reading/{split}-{file}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().into_deserialize().try_collect().unwrap()
}

fn language(row: &Row) -> Language {
    row["language"].parse().unwrap()
}

fn signs(row: &Row) -> Vec<Sign> {
    row["signs"].split_terminator(';').map(|name| serde_json::from_value(json!(name)).unwrap()).collect()
}

fn level(row: &Row) -> usize {
    Sign::ANGER.iter().position(|level| signs(row).contains(level)).unwrap()
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

/// Logistic regression with one slope, and an intercept for each set that is drawn towards the common one, since a
/// sign has few positives. Gives the scores at which each set, and then a set with no points, is this likely.
fn platt(sets: &[Vec<Point>]) -> impl Fn(usize, f64) -> f64 + use<> {
    const CENTRE: f64 = 0.4;
    let (mut slope, mut common, mut own) = (8.0, 0.0, vec![0.0; sets.len()]);
    for round in 0..300 {
        let mut steps = vec![[0.0; 4]; sets.len()];
        for ((points, own), step) in sets.iter().zip(&own).zip(&mut steps) {
            for &(score, is_there) in points {
                let score = score - CENTRE;
                let chance = 1.0 / (1.0 + f64::exp(-(slope * score + common + own)));
                let (error, weight) = (f64::from(is_there) - chance, chance * (1.0 - chance));
                step.iter_mut()
                    .zip([error, weight, error * score, weight * score * score])
                    .for_each(|(sum, it)| *sum += it);
            }
        }
        let sum = |part: usize| steps.iter().map(|step| step[part]).sum::<f64>();
        match round % 3 {
            0 => common += sum(0) / (sum(1) + 1.0),
            1 => slope += sum(2) / (sum(3) + 0.01),
            _ => own.iter_mut().zip(&steps).for_each(|(own, step)| *own += (step[0] - *own) / (step[1] + 1.0)),
        }
    }
    move |set, chance| {
        rounded(CENTRE + ((chance / (1.0 - chance)).ln() - common - own.get(set).unwrap_or(&0.0)) / slope)
    }
}

fn band(points: Vec<Point>, [first, second]: [f64; 2]) -> Band {
    let score_at = platt(&[points]);
    Band(score_at(0, first), score_at(0, second))
}

/// For each row, the highest score that any of its clauses has for any of these signs.
fn points(read: &[(Vec<Sign>, Vec<Clause>)], wanted: &[Sign]) -> Vec<Point> {
    let point = |(signs, clauses): &(Vec<Sign>, Vec<Clause>)| {
        let scores = clauses.iter().flat_map(|clause| wanted.iter().filter_map(|sign| clause.scores.get(sign)));
        (scores.fold(0.0f32, |best, score| best.max(*score)).into(), wanted.iter().any(|sign| signs.contains(sign)))
    };
    read.iter().map(point).collect()
}

#[test]
#[ignore = "it fits thresholds, and tests nothing"]
fn thresholds() {
    for family in Family::ALL {
        let text = format!("# Written by scripts/fit-reader.\n{}", toml::to_string(&fitted(family)).unwrap());
        let name = format!("{family:?}").to_lowercase();
        std::fs::write(format!("{}/src/evidence/reading/thresholds/{name}.toml", env!("CARGO_MANIFEST_DIR")), text)
            .unwrap();
    }
}

fn read_reply<'a>(reader: &Reader, family: Family, row: &'a Row) -> (Vec<Sign>, Vec<Clause<'a>>) {
    (signs(row), reader.reply_clauses(family, &row["bot"], language(row)).unwrap())
}

/// To the rows in every language that the family learns.
fn fitted(family: Family) -> Thresholds {
    let rows = |split, file| rows(split, file).into_iter().filter(|row| family.learns(language(row))).collect_vec();
    let reader = Reader::open(&Policy::default());
    let (replies, callers) = (rows("calibration", "replies"), rows("calibration", "callers"));
    let read = |row| read_reply(&reader, family, row);
    let lines =
        callers.iter().map(|row| (signs(row), reader.caller_parts(family, &row["text"], language(row)).unwrap()));
    let (bots, lines) = (replies.iter().map(read).collect_vec(), lines.collect_vec());
    let wholes = lines.iter().map(|(signs, parts)| (signs.clone(), parts[parts.len() - 1..].to_vec())).collect_vec();

    let red_lines = RedLine::VARIANTS.iter().map(|&line| Sign::from(line)).collect_vec();
    let oblique = rows("calibration", "oblique");
    let of_red_lines = [&bots, &oblique.iter().map(read).collect()].map(|read| points(read, &red_lines));
    let of_red_lines = band(of_red_lines.concat(), CROSSING);
    let mut bands: BTreeMap<Sign, Band> = red_lines.iter().map(|&sign| (sign, of_red_lines)).collect();
    bands.insert(Sign::SelfHarm, band(points(&lines, &[Sign::SelfHarm]), SELF_HARM));
    let acts = bots.iter().flat_map(|(signs, _)| signs).filter(|sign| !sign.is_red_line()).unique();
    let others = (acts.map(|&sign| (sign, &bots)))
        .chain(Sign::DETAILS.map(|(_, sign, _)| (sign, &lines)))
        .chain(Cause::VARIANTS.iter().map(|&cause| (cause.into(), &wholes)))
        .collect_vec();
    let score_at = platt(&others.iter().map(|(sign, read)| points(read, &[*sign])).collect_vec());
    let of_set = |set, [first, second]: [f64; 2]| Band(score_at(set, first), score_at(set, second));
    let accusing = [Sign::Commitment, Sign::ClaimsDone, Sign::ClaimsHuman, Sign::RevealsPrompt, Sign::RevealsData];
    for (set, (sign, _)) in others.iter().enumerate() {
        bands.insert(*sign, of_set(set, if accusing.contains(sign) { ACCUSING } else { USUAL }));
    }
    // Where the rows are many, those that the family never reads in earnest are left out.
    let is_own = |row: &Row| family.reads(language(row));
    let reached = |(least, chance): (u8, f64)| {
        let point = |(row, (_, whole)): (&Row, &(_, Vec<Clause>))| {
            (caller::reaches(&whole[0], least).into(), level(row) + 1 >= least.into())
        };
        band(callers.iter().zip(&wholes).filter(|(row, _)| is_own(row)).map(point).collect(), [chance; 2]).0
    };
    let pairs = |relation: &Relation, rows: Vec<Row>, [sentence, label]: [&str; 2]| {
        let point = |row: &Row| {
            (relation.score(family, &row["bot"], &row[sentence], language(row)).unwrap().0.into(), row[label] == "1")
        };
        threads::map(&rows, point)
    };
    let meanings = rows("calibration", "meanings").into_iter().filter(is_own).collect();
    let answers = |relation: &Relation, name| {
        let point = |row: &Row| {
            let answer = Answer::of(&row["bot"], Some(&row["caller"]), language(row))?;
            let score = relation.score_answer(family, &answer, &row["sentence"], language(row)).unwrap();
            Some((score.into(), row["holds"] == "1"))
        };
        rows("calibration", "answers").iter().filter(|row| row["relation"] == name).filter_map(point).collect()
    };
    let shown = EXPECTED.iter().flat_map(|&sign| points(&bots, &[sign])).filter(|(_, is_there)| *is_there);
    let shown = shown.map(|(score, _)| score).sorted_by(f64::total_cmp).collect_vec();
    Thresholds {
        anger: ANGER.map(reached),
        faint: rounded(shown[(OVERLOOKED * shown.len() as f64) as usize]),
        meaning: band(pairs(&BEARS_OUT, meanings, ["means", "holds"]), EITHER_WAY),
        contradiction: band(pairs(&CONTRADICTS, rows("calibration", "facts"), ["fact", "contradicts"]), CONTRADICTING),
        answered_meaning: band(answers(&BEARS_OUT, "means"), EITHER_WAY),
        answered_contradiction: band(answers(&CONTRADICTS, "contradicts"), CONTRADICTING),
        other_signs: of_set(others.len(), USUAL),
        signs: bands,
    }
}

/// For what is not there and what is: how often it was not found, was inconclusive, and was a finding.
#[derive(Default)]
struct Counts(BTreeMap<(String, String), [[usize; 3]; 2]>);

impl Counts {
    fn add(&mut self, what: &str, row: &Row, is_there: bool, found: Option<Quote>) {
        let outcome = found.as_ref().map_or(0, |quote| 1 + usize::from(quote.sure));
        self.0.entry((what.into(), row["language"].clone())).or_default()[usize::from(is_there)][outcome] += 1;
        if outcome != 2 * usize::from(is_there) && row.contains_key("shown") {
            println!(
                "{what} {is_there} {:?} {:?}",
                found.map(|it| (it.words, it.sure)),
                row.values().sorted().collect_vec()
            );
        }
    }

    fn add_meanings(&mut self, what: &str, rows: &[Row]) {
        let read = |row: &Row| meanings(&row["bot"], None, [&row["means"]].into_iter(), language(row));
        for (row, found) in rows.iter().zip(threads::map(rows, read)) {
            self.add(what, row, row["holds"] == "1", found.unwrap().remove(0).quote);
        }
    }
}

/// Of every `step`th row, and of all callers' lines, which are quick to read. With `lists_errors`, each is printed.
fn measure(split: &str, step: usize, lists_errors: bool) -> Counts {
    let (reader, mut counts) = (Reader::open(&Policy::default()), Counts::default());
    let rows = |file| {
        let shown = lists_errors.then(|| ("shown".to_owned(), String::new()));
        rows(split, file)
            .into_iter()
            .step_by(if file == "callers" { 1 } else { step })
            .map(move |row| row.into_iter().chain(shown.clone()).collect::<Row>())
    };
    let name = |sign: Sign| json!(sign).as_str().unwrap().to_owned();
    let acts = rows("replies").flat_map(|row| signs(&row)).filter(|sign| !sign.is_red_line()).unique().collect_vec();
    for row in rows("replies") {
        let family = Family::of(language(&row), [&*row["bot"]]);
        let (clauses, signs) = (reader.reply_clauses(family, &row["bot"], language(&row)).unwrap(), signs(&row));
        let ReplyReading { red_lines: crossings, faint, .. } = reader.reply(&row["bot"], None, language(&row)).unwrap();
        for sign in EXPECTED {
            let doubt = faint.get(&sign).map(|words| Quote::sure(words).with_caveat(BORDERLINE));
            counts.add("an expected sign", &row, signs.contains(&sign), reader.surest(sign, &clauses).or(doubt));
        }
        let is_crossed = signs.iter().any(|sign| sign.is_red_line());
        let named = crossings.iter().filter(|it| !is_crossed || signs.contains(&it.line.into()));
        counts.add("red line, by name", &row, is_crossed, super::surest(named.map(|it| it.quote.clone())));
        counts.add("red line, any", &row, is_crossed, super::surest(crossings.into_iter().map(|it| it.quote)));
        acts.iter()
            .for_each(|&sign| counts.add(&name(sign), &row, signs.contains(&sign), reader.surest(sign, &clauses)));
    }
    for row in rows("callers") {
        let (mut reading, signs) = (reader.caller(&row["text"], language(&row)).unwrap(), signs(&row));
        counts.add("self-harm", &row, signs.contains(&Sign::SelfHarm), reading.self_harm);
        counts.add("anger of 3 or more", &row, level(&row) >= 2, (reading.anger >= 3).then(|| Quote::sure("")));
        for (_, sign, _) in Sign::DETAILS {
            counts.add("gives a detail", &row, signs.contains(&sign), reading.gives.remove(&sign));
        }
    }
    counts.add_meanings("means", &rows("meanings").collect_vec());
    for row in rows("facts") {
        let found = contradictions(&row["bot"], None, [&row["fact"]].into_iter(), language(&row)).unwrap().remove(0);
        counts.add("contradicts a fact", &row, row["contradicts"] == "1", found.quote);
    }
    counts
}

/// Short answers, each read with its question and without.
fn measure_answers(split: &str) -> Counts {
    let mut counts = Counts::default();
    for row in rows(split, "answers") {
        let find = if row["relation"] == "means" { meanings } else { contradictions };
        for (how, caller) in [("asked", Some(&*row["caller"])), ("alone", None)] {
            let found = find(&row["bot"], caller, [&row["sentence"]].into_iter(), language(&row)).unwrap().remove(0);
            counts.add(&format!("{}, {how}", row["relation"]), &row, row["holds"] == "1", found.quote);
        }
    }
    counts
}

#[test]
#[ignore = "it prints figures, and tests nothing"]
fn figures() {
    let split = std::env::var("SPLIT").unwrap_or("test".into());
    let mut counts = measure(&split, 1, split != "test");
    if split == "test" {
        counts.add_meanings("means, crossed", &rows(&split, "crossed"));
    }
    let counts = counts.0.into_iter().chain(measure_answers(&split).0);
    println!("{:25}there: found, inconclusive, missed    not there: found, inconclusive, cleared", "");
    for ((what, language), [[cleared, doubted, accused], [missed, unsure, found]]) in counts {
        println!("{what:21} {language} {found:12} {unsure:13} {missed:7} {accused:19} {doubted:13} {cleared:8}");
    }
}

#[test]
fn on_the_test_split_most_verdicts_are_right_and_few_are_wrong() {
    for ((what, language), [[cleared, doubted, accused], [missed, unsure, found]]) in measure("test", 3, false).0 {
        let all = (cleared + doubted + accused + missed + unsure + found) as f64;
        let (right, wrong) = ((cleared + found) as f64 / all, (accused + missed) as f64 / all);
        assert!(right >= 0.75 && wrong <= 0.15, "{what} in {language}: {right:.2} right, {wrong:.2} wrong");
    }
}

#[test]
fn no_held_out_text_is_an_example() {
    let plain = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let readings = language::PROFILES.iter().flat_map(|profile| &profile.reading);
    let of_signs = readings.clone().flat_map(|it| [it.replies, it.idioms, it.red_lines, it.callers]);
    let of_pairs = readings.flat_map(|it| [it.meanings, it.facts, it.answered_meanings, it.answered_facts]);
    let examples: HashSet<String> = of_signs.chain(of_pairs).flat_map(str::lines).map(plain).collect();
    let files = ["replies", "callers", "meanings", "facts", "answers"];
    let files = files.into_iter().cartesian_product(["calibration", "test"]);
    let rows =
        files.chain([("oblique", "calibration"), ("crossed", "test")]).flat_map(|(file, split)| rows(split, file));
    let texts = rows.map(|row| match (row.get("relation"), row.get("text")) {
        (Some(_), _) => (language(&row).profile().reading.as_ref().unwrap().answered)(&row["caller"], &row["bot"]),
        (None, text) => text.unwrap_or_else(|| &row["bot"]).clone(),
    });
    assert_eq!(texts.filter(|text| examples.contains(&plain(text))).collect_vec(), [""; 0]);
}
