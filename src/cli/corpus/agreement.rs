//! `voicerig corpus agreement`

use std::path::PathBuf;

use base::Result;
use judge::stats::agreement::LEAST_KAPPA;
use report::{aligned, printable};

use super::{Exit, counted, output};
use crate::corpus::labellers::{Agreement, Disagreement, Pair};

/// With fewer clips, kappa moves by 0.2 or more by chance.
const FEWEST_CLIPS: usize = 30;

/// Give Cohen's kappa between labellers, warn below 0.7, and list their disagreements
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig corpus agreement labeller-a.xlsx labeller-b.xlsx
  voicerig corpus agreement all-labels.csv --label anger,sarcasm")]
pub(crate) struct Arguments {
    /// A sheet for each labeller, or sheets with a `labeller` column. Rows are matched by `file` or `id`
    #[arg(required = true, value_name = "SHEET")]
    sheets: Vec<PathBuf>,
    /// The columns to compare [default: anger, cause, aimed_at and emotion]
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',')]
    label: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(Arguments { sheets, label, json }: Arguments) -> Result<Exit> {
    let agreement = Agreement::read(&sheets, &label)?;
    output::show(json, &agreement, || describe(&agreement))?;
    for Pair { label, labellers: [first, second], kappa, .. } in agreement.pairs.iter().filter(|pair| pair.too_low) {
        let finding = format!("kappa for {label} between {first} and {second} is {}", figure(*kappa));
        output::warn(format!("{}, below {LEAST_KAPPA}; settle the guidelines, and label again", printable(&finding)));
    }
    if agreement.pairs.iter().any(|pair| pair.clips < FEWEST_CLIPS) {
        output::note(format!("A kappa over fewer than {FEWEST_CLIPS} clips is only a rough one."));
    }
    Ok(Exit::Passed)
}

/// Rounded down, so that one under the limit is never shown as the limit.
fn figure(kappa: Option<f64>) -> String {
    kappa.map_or("undefined".into(), |kappa| format!("{:.2}", (kappa * 100.0 + 1e-7).floor() / 100.0))
}

fn describe(Agreement { pairs, disagreements }: &Agreement) -> String {
    let header = ["label", "labellers", "clips", "agreed", "kappa", "weighted"].map(String::from).to_vec();
    let row = |pair: &Pair| {
        let weighted = pair.weighted_kappa.map(|kappa| figure(Some(kappa))).unwrap_or_default();
        let (clips, agreed) = (pair.clips.to_string(), pair.agreed.to_string());
        vec![pair.label.clone(), pair.labellers.join(", "), clips, agreed, figure(pair.kappa), weighted]
    };
    let difference = |Disagreement { file, text, label, values }: &Disagreement| {
        let values: Vec<String> = values.iter().map(|(labeller, value)| format!("{labeller}: {value}")).collect();
        vec![label.clone(), file.clone(), values.join(", "), text.clone().unwrap_or_default()]
    };
    let table = aligned(&std::iter::once(header).chain(pairs.iter().map(row)).collect::<Vec<_>>());
    let list = aligned(&disagreements.iter().map(difference).collect::<Vec<_>>());
    format!("{table}\n\n{}\n{list}", counted(disagreements.len(), "disagreement")).trim_end().into()
}
