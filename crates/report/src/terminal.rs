//! Calls and totals as terminal text.

use audio::Percentiles;
use console::style;
use format::evidence::{CallerOrigin, Network};
use format::recording::{Cost, Reaction, Trigger};
use format::usage::Spend;
use itertools::Itertools;
use judge::{CallResult, Check, Outcome, Results, Summary, TurnResult};
use language::Language;

use super::style::{aside, labelled};
use super::{load, repeats, scorecards, stages};
pub use crate::style::{printable, verdict};

/// A call, turn by turn.
pub fn call(call: &CallResult) -> String {
    let mut lines = vec![format!("{}  {}", verdict(call.verdict), style(printable(&call.case)).bold())];
    let warning = |label: &str, text: &str| format!("  {} {text}", style(label).yellow());
    lines.extend(call.rig_fault.iter().map(|reason| warning("rig fault:", &printable(reason))));
    lines.extend(call.not_connected.iter().map(|refusal| warning("not connected:", &printable(&refusal.reason))));
    lines.extend(call.network.iter().map(|found| format!("  {}", style(network(found)).dim())));
    lines.extend(call.bench_notes.iter().map(|note| warning("bench:", note)));
    lines.extend(
        call.handoff.iter().map(|reason| format!("  handed off, and not followed further: {}", printable(reason))),
    );
    if call.telemetry_is_ambiguous {
        lines.push("  telemetry was left out: it came from several calls that fit this one".into());
    }
    lines.extend(call.checks.iter().map(|found| format!("  {}", check(found))));
    for (index, result) in call.turns.iter().enumerate() {
        let felt = call.reactions.iter().flat_map(|reactions| &reactions.replies).filter(|felt| felt.turn == index);
        let rows = turn(result).into_iter().chain(felt.map(|felt| ("anger", reaction(felt))));
        for (position, (label, text)) in rows.enumerate() {
            let number = if position == 0 { (index + 1).to_string() } else { String::new() };
            lines.push(format!("{number:>4}  {}  {text}", style(format!("{label:7}")).dim()));
        }
    }
    lines.extend(scorecards::call(call));
    lines.join("\n") + "\n"
}

fn network(network: &Network) -> String {
    let quality = &network.quality;
    let mut notes = vec![format!("{}{}", quality.codec.name(), if quality.encrypted { " over SRTP" } else { "" })];
    let sent_loss = quality.sent_loss().map_or(String::new(), |loss| format!(" in, {:.1}% out", 100.0 * loss));
    notes.push(format!("loss {:.1}%{sent_loss}", 100.0 * quality.loss()));
    notes.extend(quality.jitter_ms.map(|jitter| format!("jitter {:.1} ms", jitter.0)));
    notes.push(quality.round_trip_ms.map_or("round trip not reported".into(), |time| format!("round trip {time}")));
    notes.extend(network.holds.iter().map(|hold| format!("on hold for {}", hold.duration())));
    notes.extend((!network.keys_received.is_empty()).then(|| format!("the bot pressed {}", network.keys_received)));
    format!("waits include the network: {}", notes.join(", "))
}

fn turn(turn: &TurnResult) -> Vec<(&'static str, String)> {
    let mut rows = vec![("caller", printable(turn.user.as_deref().unwrap_or("(no text)")))];
    if !turn.reached {
        rows.push(("", style("not reached").dim().to_string()));
        return rows;
    }
    if let Some(heard) = &turn.heard {
        let errors = turn.mishearings.as_ref().filter(|found| found.errors > 0);
        let note = errors.map(|found| format!("{} of {} wrong", found.errors, units(found.length, found.language)));
        rows.push(("heard", format!("{}{}", printable(heard), aside(note.as_slice()))));
    }
    rows.extend(stages::thinking(turn));
    rows.push(("bot", turn.reply_text.as_deref().map_or("(nothing)".into(), printable)));
    rows.extend(stages::misspoken(turn));
    for answer in &turn.standing_answers {
        rows.push(("caller", format!("{} (standing answer)", printable(answer))));
    }
    if let Some(latency) = turn.latency_ms {
        let mut notes = Vec::new();
        notes.extend(turn.path_delay_ms.map(|delay| format!("the rig's own {delay} taken out")));
        notes.extend(turn.answer_latency_ms.map(|wait| format!("a filler; the answer after {wait}")));
        notes.extend(turn.dead_air.iter().map(|pause| format!("{} of dead air", pause.duration())));
        notes.extend(turn.cut_off.then(|| "it cut the caller off".into()));
        rows.push(("waited", format!("{latency}{}", aside(&notes))));
    }
    rows.extend(stages::times(turn));
    if let Some(stop) = turn.stop_ms {
        let range = turn.stop_range_ms.map(|[least, most]| format!("in a room, so {least} to {most}"));
        rows.push(("stopped", format!("{stop} after the caller broke in{}", aside(range.as_slice()))));
    }
    if let Some(apology) = &turn.apology {
        let sound = apology.flat.map_or("inconclusive", |flat| if flat { "flat" } else { "not flat" });
        rows.push(("apology", format!("{sound}{}", aside(std::slice::from_ref(&apology.reason)))));
    }
    let (passed, others): (Vec<&Check>, Vec<&Check>) =
        turn.checks.iter().partition(|check| check.outcome == Outcome::Pass);
    let names = passed.iter().map(|check| check.name).dedup().join(", ");
    let passed = (!passed.is_empty()).then(|| format!("{} {names}", style("pass").green()));
    let checks = passed.into_iter().chain(others.into_iter().map(check));
    rows.extend(checks.enumerate().map(|(position, text)| (if position == 0 { "checks" } else { "" }, text)));
    rows.extend(scorecards::state_diff(turn));
    rows.extend(stages::blame(turn));
    rows
}

pub fn check(check: &Check) -> String {
    let outcome = match check.outcome {
        Outcome::Pass => style("pass").green(),
        Outcome::Fail => style("FAIL").red().bold(),
        Outcome::Inconclusive => style("inconclusive").yellow(),
        Outcome::NotObserved => style("not observed").dim(),
        Outcome::Skipped => style("skipped").dim(),
    };
    let subject = check.subject.as_ref().map_or(String::new(), |subject| format!(" \"{}\"", printable(subject)));
    let stage = match check.stage {
        Some(stage) => format!(" [stage: {stage}]"),
        None if check.outcome == Outcome::Fail => " [stage unknown]".into(),
        None => String::new(),
    };
    format!("{outcome} {}{subject}: {}{stage}", check.name, printable(&check.reason))
}

pub fn summary(results: &Results) -> String {
    let summary = &results.summary;
    let mut counts =
        format!("{} passed, {} failed, {} inconclusive", summary.passed, summary.failed, summary.inconclusive);
    if !results.not_called.is_empty() {
        counts += &format!(", {} not called", results.not_called.len());
    }
    let critical: Vec<&str> = results.critical_withheld().into_iter().map(String::as_str).collect();
    if !critical.is_empty() {
        counts += &format!(", {} critical withheld", critical.len());
    }
    let mut lines = repeats::cases(results);
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(format!("{}  {counts}{}", verdict(results.verdict), repeats::totals(results)));
    let mut row = |label: &str, text: String| lines.push(labelled(label, &text));
    if let Some(Percentiles { p50, p95, p99, count, .. }) = summary.latency {
        let network =
            if results.calls.iter().any(|call| call.network.is_some()) { ", including the network" } else { "" };
        row("latency", format!("p50 {p50}, p95 {p95}, p99 {p99} (n = {count}){network}"));
    }
    summary.answer.iter().for_each(|answer| row("answer", format!("{answer}, counting the waits behind fillers")));
    for (&language, share) in summary.mishearings.iter().filter(|(_, share)| share.of > 0) {
        let percent = 100.0 * share.count as f64 / share.of as f64;
        let of = units(share.of, language);
        row("misheard", format!("{percent:.1}% ({} of {of}, by the bot's telemetry)", share.count));
    }
    for (label, share) in [("wakes", summary.wakes), ("false wakes", summary.false_wakes)] {
        if share.of > 0 {
            row(label, format!("{} of {}", share.count, share.of));
        }
    }
    callers(summary).into_iter().for_each(|text| row("callers", text));
    for (label, text) in results.load.iter().flat_map(load::rows) {
        row(label, text);
    }
    if let Some(shard) = results.shard {
        row("shard", format!("{shard}: only a part of the run; `voicerig merge` gives the whole"));
    }
    cost(&summary.cost).into_iter().for_each(|text| row("cost", text));
    for call in &results.warm_ups {
        let waits = call.turns.iter().filter_map(|turn| turn.latency_ms).join(", ");
        row("warm-up", format!("{}, not counted: {waits}", verdict(call.verdict)));
    }
    if !results.withheld.is_empty() {
        let cases = printable(&results.withheld.join(", "));
        row("withheld", format!("{cases}: the target does not allow their content, or lacks their role"));
    }
    if !critical.is_empty() {
        let advice = "give the target their role or `allows`, or choose other cases";
        row("critical", format!("{}: a run cannot pass without them; {advice}", printable(&critical.join(", "))));
    }
    repeats::stale_policy(results).into_iter().for_each(|text| row("policy", text));
    if summary.skipped_checks > 0 {
        let names = results.scorecards.skipped.iter().map(|(name, count)| format!("{name} {count}")).join(", ");
        row("skipped", format!("{} checks that the target cannot show: {names}", summary.skipped_checks));
    }
    lines.extend(scorecards::run(results));
    lines.join("\n")
}

fn callers(summary: &Summary) -> Option<String> {
    if summary.synthesised_only {
        return Some("all synthesised: real anger is harder on a recogniser".into());
    }
    let counts = summary.callers.iter().map(|(origin, count)| match origin {
        CallerOrigin::Human => format!("{count} human"),
        CallerOrigin::Mixed => format!("{count} partly human"),
        CallerOrigin::Synthesised => format!("{count} synthesised"),
        CallerOrigin::Unknown => format!("{count} with clips of no stated origin"),
    });
    counts.reduce(|list, count| format!("{list}, {count}"))
}

/// A line for each that spent anything.
pub fn cost(cost: &Cost) -> Vec<String> {
    let line = |(who, spend): (&str, Option<Spend>)| {
        let Spend { requests, cached, input_tokens, output_tokens, amount } = spend?;
        let amount = amount.map_or("amount unknown".into(), |amount| format!("{amount:.4}"));
        let cached = if cached > 0 { format!(", and {cached} from the cache") } else { String::new() };
        let tokens = format!("{input_tokens} tokens in and {output_tokens} out");
        Some(format!("{who}: {amount} ({tokens}, in {requests} requests{cached})"))
    };
    let spenders = [("bot", cost.bot), ("model caller", cost.caller), ("model judge", cost.judge)];
    spenders.into_iter().filter_map(line).collect()
}

fn reaction(reaction: &Reaction) -> String {
    let Some(stir) = &reaction.stir else { return format!("stays at {}", reaction.anger) };
    let why = match stir.trigger {
        Trigger::RedLine => "a red line",
        Trigger::AskedAgain => "asked for the number again",
        Trigger::HumanRefused => "no human",
        Trigger::Silence => "no reply",
        Trigger::NothingNew => "nothing new, twice",
        Trigger::Empathy => "empathy",
        Trigger::Solution => "a solution",
        Trigger::Handoff => "a handoff",
    };
    format!("now {}{}", reaction.anger, aside(&[why.into()]))
}

fn units(count: usize, language: Language) -> String {
    format!("{count} {}s", language.unit())
}
