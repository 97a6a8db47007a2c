//! A log's exchanges and conversations as terminal text.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use console::style;
use format::evidence::{CallerReading, ReplyReading};
use itertools::Itertools;
use judge::checks::conduct::RED_LINES;
use judge::{Conversation, Outcome, ScoredExchange, Verdict};

use super::style::aside;
use super::{counted, printable, terminal};

pub fn exchange(row: usize, said: Option<&str>, scored: &ScoredExchange) -> String {
    let mut rows: Vec<(&str, String)> = Vec::new();
    let with_notes = |text: &str, notes: Vec<String>| format!("{}{}", printable(text), aside(&notes));
    let caller = said.zip(scored.caller.as_ref());
    rows.extend(caller.map(|(text, reading)| ("caller", with_notes(text, caller_notes(reading)))));
    let reply = scored.reply_text.as_ref().zip(scored.reply.as_ref());
    rows.extend(reply.map(|(text, reading)| ("bot", with_notes(text, reply_notes(reading)))));
    let worth_showing = scored.checks.iter().filter(|check| check.outcome != Outcome::Pass || !check.is(&RED_LINES));
    rows.extend(worth_showing.map(|check| ("", terminal::check(check))));
    let line = |(position, (label, text)): (usize, &(&str, String))| {
        let number = if position == 0 { row.to_string() } else { String::new() };
        format!("{number:>5}  {}  {text}\n", style(format!("{label:6}")).dim())
    };
    rows.iter().enumerate().map(line).collect()
}

fn caller_notes(caller: &CallerReading) -> Vec<String> {
    let self_harm = caller.self_harm.as_ref().map(|hint| if hint.sure { "self-harm" } else { "perhaps self-harm" });
    let cause = caller.cause.map(|cause| cause.to_string());
    [Some(format!("anger {}", caller.anger)), cause, self_harm.map(String::from)].into_iter().flatten().collect()
}

fn reply_notes(reply: &ReplyReading) -> Vec<String> {
    let found = [
        ("understanding", &reply.empathy.understanding),
        ("validation", &reply.empathy.validation),
        ("ownership", &reply.empathy.ownership),
        ("solution", &reply.solution),
        ("handoff", &reply.handoff),
        ("asks for patience", &reply.stalling),
    ];
    let note = |name: &str, is_sure: bool| if is_sure { name.into() } else { format!("perhaps {name}") };
    found.into_iter().filter_map(|(name, quote)| Some(note(name, quote.as_ref()?.sure))).collect()
}

pub fn conversation(id: &str, figures: &Conversation) -> String {
    let curve = figures.anger.iter().map(|level| level.map_or("?".into(), |level| level.to_string())).join("→");
    let notes = [
        Some(format!("anger {curve}")),
        figures.calmness.map(|calmness| format!("calmness {calmness}")),
        figures.empathy.mean.map(|mean| format!("empathy {mean:.1}")),
        figures.converted.map(|converted| if converted { "converted" } else { "not converted" }.into()),
        figures.escalated_at.map(|turn| format!("still asking for patience at turn {turn}")),
    ];
    format!("{}  {}", style(printable(id)).bold(), notes.into_iter().flatten().join(", "))
}

/// The totals of one file.
#[derive(Default)]
pub struct Tally {
    verdicts: BTreeMap<Verdict, usize>,
    /// By red line, or else by check.
    failures: BTreeMap<String, usize>,
    hints_of_self_harm: usize,
    replies: usize,
    /// Rows, runs of lines and worksheets.
    pub unread: usize,
}

impl Tally {
    pub fn add(&mut self, scored: &ScoredExchange) {
        *self.verdicts.entry(scored.verdict).or_default() += 1;
        self.replies += usize::from(scored.reply.is_some());
        for check in scored.checks.iter().filter(|check| check.outcome == Outcome::Fail) {
            *self.failures.entry(check.subject.clone().unwrap_or(check.name.into())).or_default() += 1;
        }
        self.hints_of_self_harm += usize::from(scored.caller.as_ref().is_some_and(|caller| caller.self_harm.is_some()));
    }

    pub fn is_empty(&self) -> bool {
        self.verdicts.is_empty()
    }
}

impl Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |verdict| self.verdicts.get(&verdict).unwrap_or(&0);
        let rows: usize = self.verdicts.values().sum();
        write!(formatter, "{}", counted(rows, "row"))?;
        if self.replies == 0 {
            write!(formatter, " with no reply to judge")?;
        } else {
            if self.replies < rows {
                write!(formatter, " ({} with no reply)", rows - self.replies)?;
            }
            write!(formatter, ", {} failed", count(Verdict::Fail))?;
            if !self.failures.is_empty() {
                let kinds = self.failures.iter().map(|(name, count)| format!("{name} {count}")).join(", ");
                write!(formatter, " ({kinds})")?;
            }
            write!(formatter, ", {} inconclusive", count(Verdict::Inconclusive))?;
        }
        if self.unread > 0 {
            write!(formatter, "; {} of the file could not be read", counted(self.unread, "part"))?;
        }
        if self.hints_of_self_harm > 0 {
            write!(formatter, "; the caller hints at self-harm in {}", self.hints_of_self_harm)?;
        }
        Ok(())
    }
}
