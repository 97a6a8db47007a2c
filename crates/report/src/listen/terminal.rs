//! The findings of a listening test as terminal text.

use console::style;
use judge::Share;
use language::Language;

use super::Findings;
use super::findings::{Agreement, WithRig};
use crate::{aligned, printable};

pub fn findings(Findings { summary, apologies }: &Findings) -> String {
    let mut parts =
        vec![format!("Apologies: {}. Pairs: {}. Raters: {}.", apologies.len(), summary.pairs, summary.raters.len())];
    let with_rig = |name: &str, pairs: String, found: &WithRig| {
        let interval = found.order_interval.map(|it| format!(" ({:.0}% to {:.0}%)", 100.0 * it.low, 100.0 * it.high));
        vec![printable(name), pairs, share(found.order) + &interval.unwrap_or_default(), agreement(&found.flat)]
    };
    let mut rows: Vec<_> =
        summary.raters.iter().map(|rater| with_rig(&rater.name, rater.pairs.to_string(), &rater.with_rig)).collect();
    rows.extend((rows.len() > 1).then(|| with_rig("(majority)", String::new(), &summary.team)));
    parts.extend(table(&["with the rig", "pairs", "prefers the higher figure", "rejects just what is flat"], rows));

    let rows = summary.between_raters.iter().map(|between| {
        vec![printable(&between.raters.join(" and ")), agreement(&between.accepted), agreement(&between.preferred)]
    });
    parts.extend(table(&["with each other", "on what is good enough", "on the more expressive"], rows.collect()));

    parts.push(style(summary.conclusion.get(Language::ENGLISH)).bold().to_string());
    if let Some(floor) = summary.floor {
        let rows = apologies.iter().filter_map(|apology| {
            let (figure, is_accepted) = apology.settled()?;
            let place = printable(&format!("{}, turn {}", apology.recording.display(), apology.turn));
            let row = vec![place, figure.floor().to_string(), share(apology.accepted), printable(&apology.text)];
            ((figure >= f64::from(floor.value)) != is_accepted).then_some(row)
        });
        parts.extend(table(&["on the wrong side of it", "figure", "accepted by", ""], rows.collect()));
    }
    if summary.left_out > 0 {
        parts.push(format!("Ratings left out, as these runs lack their apologies: {}.", summary.left_out));
    }
    parts.join("\n\n")
}

fn table(headings: &[&str], rows: Vec<Vec<String>>) -> Option<String> {
    let headings = headings.iter().map(|heading| heading.to_string()).collect();
    (!rows.is_empty()).then(|| aligned(&[vec![headings], rows].concat()))
}

fn share(Share { count, of }: Share) -> String {
    if of == 0 { "-".into() } else { format!("{count} of {of}") }
}

fn agreement(Agreement { agreed, kappa }: &Agreement) -> String {
    share(*agreed) + &kappa.map_or(String::new(), |kappa| format!(", kappa {kappa:.2}"))
}
