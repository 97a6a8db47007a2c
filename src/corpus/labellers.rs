//! Several people's labels for the same clips, and where they differ.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base::{Error, Result};
use format::corpus::{Entry, entry, labels};
use format::sheet::Sheet;
use itertools::Itertools;
use judge::stats::agreement::{LEAST_KAPPA, kappa, weighted_kappa};
use serde::Serialize;

const USUAL_LABELS: [&str; 4] = ["anger", "cause", "aimed_at", "emotion"];
const LABELLER: [&str; 5] = ["labeller", "labeler", "annotator", "rater", "标注人"];

#[derive(Debug, Serialize)]
pub(crate) struct Agreement {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) disagreements: Vec<Disagreement>,
}

/// Two labellers on one label, over the clips that both gave it to.
#[derive(Debug, Serialize)]
pub(crate) struct Pair {
    pub(crate) label: String,
    pub(crate) labellers: [String; 2],
    pub(crate) clips: usize,
    pub(crate) agreed: usize,
    pub(crate) kappa: Option<f64>,
    /// For anger, with each disagreement counting as the square of its size.
    pub(crate) weighted_kappa: Option<f64>,
    pub(crate) too_low: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct Disagreement {
    pub(crate) file: String,
    pub(crate) text: Option<String>,
    pub(crate) label: String,
    /// By labeller.
    pub(crate) values: BTreeMap<String, String>,
}

/// By label, then by clip, then by labeller.
type Given = BTreeMap<String, BTreeMap<String, BTreeMap<String, String>>>;

impl Agreement {
    /// A sheet is one labeller's, unless it has a column that names them. With no `labels`, takes the usual ones.
    pub(crate) fn read(sheets: &[PathBuf], labels: &[String]) -> Result<Self> {
        let (given, texts) = read(sheets, labels)?;
        let (mut pairs, mut disagreements) = (Vec::new(), Vec::new());
        for (label, clips) in &given {
            let mut shared: BTreeMap<[&String; 2], Vec<(&String, &String)>> = BTreeMap::new();
            for (file, values) in clips {
                for [(first, its), (second, others)] in values.iter().array_combinations() {
                    shared.entry([first, second]).or_default().push((its, others));
                }
                if !values.values().all_equal() {
                    let (text, values) = (texts.get(file).cloned(), values.clone());
                    disagreements.push(Disagreement { file: file.clone(), text, label: label.clone(), values });
                }
            }
            pairs.extend(shared.into_iter().map(|(labellers, values)| Pair::of(label, labellers, &values)));
        }
        if pairs.is_empty() {
            let advice = "give a sheet for each labeller, or one with a `labeller` column";
            return Err(Error::input(format!("no clip has the same label from two labellers; {advice}")));
        }
        Ok(Self { pairs, disagreements })
    }
}

impl Pair {
    fn of(label: &str, labellers: [&String; 2], values: &[(&String, &String)]) -> Self {
        let level = |anger: &str| anger.parse::<f64>().unwrap_or_default();
        let squared = |first: &&String, second: &&String| (level(first) - level(second)).powi(2);
        let kappa = kappa(values);
        Self {
            label: label.into(),
            labellers: labellers.map(String::clone),
            clips: values.len(),
            agreed: values.iter().filter(|(first, second)| first == second).count(),
            kappa,
            weighted_kappa: weighted_kappa(values, squared).filter(|_| label == "anger"),
            // A kappa of exactly 0.7 may be computed as just under it.
            too_low: kappa.is_some_and(|kappa| kappa < LEAST_KAPPA - 1e-9),
        }
    }
}

fn read(sheets: &[PathBuf], asked: &[String]) -> Result<(Given, BTreeMap<String, String>)> {
    let labels: Vec<&str> =
        if asked.is_empty() { USUAL_LABELS.into() } else { asked.iter().map(String::as_str).collect() };
    let stems: Vec<_> = sheets.iter().map(|path| path.file_stem().unwrap_or_default().to_string_lossy()).collect();
    let (mut given, mut texts) = (Given::new(), BTreeMap::new());
    for (path, stem) in sheets.iter().zip(&stems) {
        let is_unique = stems.iter().filter(|other| *other == stem).count() == 1;
        let owner = if is_unique { stem.to_string() } else { path.display().to_string() };
        let sheet = Sheet::open(path, &[&entry::COLUMNS.concat()[..], &LABELLER, &labels, &["id"]].concat())?;
        let file = sheet.require(&[entry::COLUMNS[0], &["id"]].concat())?;
        let (text, labeller) = (sheet.column(entry::COLUMNS[1])?, sheet.column(&LABELLER)?);
        let mut columns = Vec::new();
        for label in &labels {
            let names =
                entry::COLUMNS.into_iter().find(|names| names[0] == *label).unwrap_or(std::slice::from_ref(label));
            let column = if asked.is_empty() { sheet.column(names)? } else { Some(sheet.require(names)?) };
            columns.extend(column.map(|column| (*label, column)));
        }
        if columns.is_empty() {
            let cause = format!("it has none of the columns {}; name yours with --label", labels.join(", "));
            return Err(Error::bad_file(path, cause));
        }
        for row in sheet {
            let row = row?;
            let file = row.text(file).ok_or_else(|| row.error("its `file` is empty"))?.replace('\\', "/");
            let who = if labeller.is_some() { row.text(labeller) } else { Some(owner.as_str()) };
            let who = who.ok_or_else(|| row.error("its `labeller` is empty"))?;
            texts.extend(row.text(text).map(|text| (file.clone(), text.to_owned())));
            for (label, typed) in columns.iter().filter_map(|(label, column)| Some((*label, row.text(*column)?))) {
                let mut entry = Entry::default();
                entry.set_label(label, typed).map_err(|cause| row.error(cause))?;
                let value = labels::plain(&entry.label(label).unwrap_or_default());
                let values = given.entry(label.into()).or_default().entry(file.clone()).or_default();
                if values.insert(who.into(), value.clone()).is_some_and(|earlier| earlier != value) {
                    return Err(row.error(format!("{who} has given {file} another {label} already")));
                }
            }
        }
    }
    Ok((given, texts))
}
