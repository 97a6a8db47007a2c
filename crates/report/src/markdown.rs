//! A summary for a pull request. Its lists are cut short, so that it always fits a comment.

use judge::compare::{Change, Comparison, Metric};
use judge::{Results, Summary, Verdict};
use language::Language;

use super::overview::{Finding, Overview};
use super::printable;
use super::reasons::Translator;
use super::words::Text;

const MOST_ROWS: usize = 12;
const MOST_CASES: usize = 3;
const LONGEST_TEXT: usize = 240;

pub(crate) fn summary(
    results: &Results,
    comparison: Option<&Comparison>,
    overview: &Overview,
    language: Language,
) -> String {
    let page = Page(language, Translator::of([results]));
    let Summary { passed, failed, inconclusive, .. } = results.summary;
    let counts = [("passed", passed), ("failed", failed), ("inconclusive", inconclusive)];
    let counts = counts.map(|(name, count)| (name, Text::plain(count)));
    let mut figures = vec![page.text(&Text::say("markdown.calls", &counts))];
    figures.extend(results.summary.latency.map(|latency| format!("{}: {latency}", page.say("part.latency"))));
    let mut parts = vec![
        format!("## {} {}", sign(overview.verdict), page.text(&overview.headline)),
        format!("{}  \n{}", page.text(&overview.grounds), figures.join(" · ")),
    ];
    parts.extend(page.findings("findings.worse", &overview.worse));
    let failing_title = if comparison.is_some() { "findings.also" } else { "findings.failing" };
    parts.extend(page.findings(failing_title, &overview.failing));
    if let Some(comparison) = comparison {
        let rules = comparison.rules.iter().filter(|rule| rule.verdict != Verdict::Pass).map(|rule| {
            let name = page.text(&Text::name("rule", &rule.kind));
            vec![format!("{} {name}", sign(rule.verdict)), page.reason(&rule.reason)]
        });
        parts.extend(page.table("part.gate", &["column.rule", "column.reason"], rules.collect()));
        let headings = ["column.metric", "run.baseline", "run.candidate", "column.trend"];
        let changes = comparison.overall.changes.iter().map(|change| page.change(change));
        parts.extend(page.table("part.comparison", &headings, changes.collect()));
    }
    if !overview.caveats.is_empty() {
        let caveats =
            overview.caveats.iter().take(2 * MOST_ROWS).map(|caveat| format!("- {}\n", page.text(&caveat.text)));
        parts.push(format!("### {}\n\n{}", page.say("caveats.title"), caveats.collect::<String>().trim_end()));
    }
    parts.push(page.text(&Text::say("markdown.footer", &[("target", Text::plain(&results.target))])));
    parts.join("\n\n") + "\n"
}

struct Page<'a>(Language, Translator<'a>);

impl Page<'_> {
    fn text(&self, text: &Text) -> String {
        escaped(text.get(self.0))
    }

    fn say(&self, key: &str) -> String {
        self.text(&Text::say(key, &[]))
    }

    fn reason(&self, reason: &str) -> String {
        self.text(&Text::reason(reason, &self.1))
    }

    fn findings(&self, title: &str, findings: &[Finding]) -> Option<String> {
        let row = |finding: &Finding| {
            let mut cases: Vec<String> = finding.cases.iter().take(MOST_CASES).map(|case| escaped(case)).collect();
            cases.extend(self.rest(finding.cases.len(), MOST_CASES));
            cases.extend(finding.slice.as_deref().map(escaped));
            let critical =
                if finding.is_critical { format!(" ({})", self.say("severity.critical")) } else { String::new() };
            vec![
                format!("**{}**{critical}", self.text(&finding.title)),
                finding.stage.map_or(self.say("stage.unknown"), |stage| self.text(&Text::name("stage", &stage))),
                cases.join(", "),
                self.reason(&finding.reason),
            ]
        };
        let headings = ["column.what", "column.stage", "column.cases", "column.reason"];
        self.table(title, &headings, findings.iter().map(row).collect())
    }

    fn change(&self, change: &Change) -> Vec<String> {
        let value = |value: f64| match change.metric {
            Metric::Latency => format!("{value:.0} ms"),
            Metric::PitchSpread => format!("{value:.1} st"),
            _ => format!("{:.1}%", 100.0 * value),
        };
        let (metric, trend) = (Text::name("metric", &change.metric), Text::name("trend", &change.trend));
        vec![self.text(&metric), value(change.baseline), value(change.candidate), self.text(&trend)]
    }

    /// `None` for no rows.
    fn table(&self, title: &str, headings: &[&str], rows: Vec<Vec<String>>) -> Option<String> {
        let line = |cells: &[String]| format!("| {} |", cells.join(" | "));
        let mut lines = vec![format!("### {}\n", self.say(title))];
        lines.push(line(&headings.iter().map(|heading| self.say(heading)).collect::<Vec<_>>()));
        lines.push(line(&vec!["---".into(); headings.len()]));
        lines.extend(rows.iter().take(MOST_ROWS).map(|row| line(row)));
        lines.extend(self.rest(rows.len(), MOST_ROWS).map(|rest| format!("\n{rest}")));
        (!rows.is_empty()).then(|| lines.join("\n"))
    }

    fn rest(&self, count: usize, shown: usize) -> Option<String> {
        (count > shown).then(|| self.text(&Text::counted("markdown.more", count - shown)))
    }
}

fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✅",
        Verdict::Fail => "❌",
        Verdict::Inconclusive => "❔",
    }
}

/// A bot's words must not become markup or a link, nor notify anybody or point at an issue.
fn escaped(text: &str) -> String {
    const ZERO_WIDTH_SPACE: &str = "&#8203;";
    let text = printable(text);
    let mut safe = String::new();
    for character in text.chars().take(LONGEST_TEXT) {
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '$' => safe.extend(['\\', character]),
            '@' | '#' => safe += &format!("\\{character}{ZERO_WIDTH_SPACE}"),
            _ => safe.push(character),
        }
    }
    let cut = if text.chars().count() > LONGEST_TEXT { "…" } else { "" };
    safe.replace("://", &format!(":{ZERO_WIDTH_SPACE}//")).replace("www.", &format!("www{ZERO_WIDTH_SPACE}.")) + cut
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_on_its_line_and_in_its_cell_and_links_to_nothing() {
        assert_eq!(escaped("a|b\n<img> ![x](y) `c`"), r"a\|b \<img\> !\[x\](y) \`c\`");
        assert_eq!(escaped("@all #1 http://a www.b"), r"\@&#8203;all \#&#8203;1 http:&#8203;//a www&#8203;.b");
        assert_eq!(escaped(&"退".repeat(1000)), "退".repeat(LONGEST_TEXT) + "…");
    }
}
