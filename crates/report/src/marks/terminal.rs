//! A review as terminal text.

use console::style;
use judge::Share;

use super::{Dispute, Review};
use crate::{code, printable};

pub fn review(review: &Review) -> String {
    let reviewers = printable(&review.reviewers.join(", "));
    let mut lines = vec![format!("Marked calls: {}. Reviewers: {reviewers}.", review.calls.len())];
    let decidable = review.calls.iter().filter(|call| call.disputes.contains(&Dispute::Decidable)).count();
    let marked = |share: Share, which: &str| format!("{} of the {} marked {which}", share.count, share.of);
    let parts = [
        (Dispute::FalsePass, "false passes", marked(review.false_passes, "that pass")),
        (Dispute::FalseFailure, "false failures", marked(review.false_failures, "that fail")),
        (Dispute::Decidable, "decided by ear", format!("{decidable} that the rig left inconclusive")),
        (Dispute::Disagreement, "disagreements", marked(review.disagreements, "by several")),
    ];
    for (dispute, label, count) in parts.into_iter().filter(|part| part.0 != Dispute::Decidable || decidable > 0) {
        lines.push(format!("{}  {count}", style(format!("{label:14}")).bold()));
        for call in review.calls.iter().filter(|call| call.disputes.contains(&dispute)) {
            lines.push(format!("  {}  {}", printable(&call.case), style(printable(&call.recording)).dim()));
            lines.extend(call.marks.iter().map(|mark| {
                let note =
                    if mark.note.trim().is_empty() { String::new() } else { format!(": {}", printable(&mark.note)) };
                format!("    {} says {}{note}", printable(&mark.reviewer), code(&mark.verdict))
            }));
        }
    }
    for pair in &review.pairs {
        let kappa = pair
            .kappa
            .map_or("no kappa, as both gave one verdict throughout".into(), |kappa| format!("kappa {kappa:.2}"));
        let advice = if pair.is_low { ", which is low: settle what counts as a pass" } else { "" };
        let (names, agreed) = (printable(&pair.reviewers.join(" and ")), pair.agreed);
        lines.push(format!("{names} agree on {} of {}; {kappa}{}", agreed.count, agreed.of, style(advice).yellow()));
    }
    if review.outdated > 0 {
        lines.push(format!("Left out, as their calls have been made again since: {} marks.", review.outdated));
    }
    lines.join("\n")
}
