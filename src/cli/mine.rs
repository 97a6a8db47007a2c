//! `voicerig mine`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use analysis::evidence::{Reader, Transcriber};
use base::{Error, Result, files};
use console::style;
use format::target::load_policy;
use report::{aligned, counted, printable};

use super::{Exit, WhisperOptions, counter, output};
use crate::production::{Alert, Call, Complaints, Day, Metric, Mined, Miner, Review, Sources};

const KEYWORDS_SHOWN: usize = 4;
const REASONS_SHOWN: usize = 3;
/// Of each file.
const ERRORS_SHOWN: usize = 20;

/// Read real calls: anger and handoffs by day, an alert when they rise, and the calls most worth a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig mine logs/december.csv
  voicerig mine logs --days 2 --top 50 --keyword 'gift card' --json
  voicerig mine recordings --caller-channel right --language zh

The exit code is 1 if a figure has risen over the last days, so that a scheduler can alert.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    sources: Sources,
    /// For how many of the last days a rise must last
    #[arg(long, value_name = "N", default_value = "3")]
    days: NonZeroUsize,
    /// How many of the worst calls to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// Complaints to count besides the built-in ones
    #[arg(long = "keyword", value_name = "WORDS,…", value_delimiter = ',')]
    keywords: Vec<String>,
    /// What the bot may promise, and the team's own wordings
    #[arg(long, value_name = "FILE.toml")]
    policy: Option<PathBuf>,
    /// Print the findings as JSON, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    whisper: WhisperOptions,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let policy = arguments.policy.as_deref().map(load_policy).transpose()?.unwrap_or_default();
    let mut miner = Miner::new(Reader::open(&policy), Complaints::with(&arguments.keywords), arguments.top);
    let exit = each_call(&arguments.sources, &mut arguments.whisper.transcriber(), |call| miner.add(call))?;
    let mined = miner.finish(arguments.days.get())?;
    if mined.calls == 0 {
        return Err(Error::input("no call was found in which the caller speaks"));
    }
    output::show(arguments.json, &files::versioned(&mined), || describe(&mined, arguments.days.get()))?;
    Ok(exit.max(if mined.alerts.is_some_and(|alerts| !alerts.is_empty()) { Exit::BotFailed } else { Exit::Passed }))
}

/// A bad file or row is reported and the rest go on, but an error of `take` ends all. Gives the exit code that the bad ones call for.
pub(crate) fn each_call(
    sources: &Sources,
    transcriber: &mut Transcriber,
    mut take: impl FnMut(Call) -> Result<()>,
) -> Result<Exit> {
    let (files, count, mut exit) = (sources.files()?, counter(), Exit::Passed);
    for (index, file) in files.iter().enumerate() {
        let name = file.display().to_string();
        count(index, files.len(), &name);
        let (of, calls) = match sources.read(file, transcriber) {
            Ok(read) => read,
            Err(error) => {
                exit = exit.max(output::report_error(&error));
                continue;
            }
        };
        let mut unread = 0;
        for (done, call) in calls.enumerate() {
            if files.len() == 1 {
                count(done.min(of.saturating_sub(1)), of, &name);
            }
            match call {
                Ok(call) => {
                    call.channels
                        .iter()
                        .filter(|it| it.are_assumed())
                        .for_each(|it| output::warn(format!("{name}: {it}")));
                    take(call)?;
                }
                Err(error) => {
                    unread += 1;
                    if unread <= ERRORS_SHOWN {
                        exit = exit.max(output::report_error(&error));
                    }
                }
            }
        }
        if unread > ERRORS_SHOWN {
            output::report_error(&Error::bad_file(file, format!("{} more could not be read", unread - ERRORS_SHOWN)));
        }
    }
    Ok(exit)
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn describe(mined: &Mined, days: usize) -> String {
    let header = ["day", "calls", "angry (95%)", "intensity", "handoffs", "complaints"].map(String::from).to_vec();
    let rows: Vec<Vec<String>> = std::iter::once(header).chain(mined.days.iter().map(day)).collect();
    let totals = format!("{}, {}", counted(mined.calls, "call"), counted(mined.turns, "turn"));
    let mut parts =
        vec![format!("{}, {} with silent anger\n{}", style(totals).bold(), mined.silent_anger, aligned(&rows))];
    if !mined.worst.is_empty() {
        let calls: String = (1..).zip(&mined.worst).map(|(rank, review)| bad_call(rank, review)).collect();
        parts.push(format!("{}{calls}", style("The worst calls, with what to give `voicerig promote`").bold()));
    }
    parts.push(match mined.alerts.as_deref() {
        None => format!("No trend is judged: that takes more than {} with a date.", counted(days, "day")),
        Some([]) => format!("Nothing has risen over the last {}.", counted(days, "day")),
        Some(alerts) => alerts.iter().map(alert).collect::<Vec<_>>().join("\n"),
    });
    parts.join("\n\n")
}

fn day(day: &Day) -> Vec<String> {
    let interval =
        day.angry_interval.map_or(String::new(), |it| format!(" ({:.0}–{:.0})", 100.0 * it.low, 100.0 * it.high));
    let keywords = day.keywords.iter().take(KEYWORDS_SHOWN).map(|it| format!("{} {}", it.keyword, it.calls));
    vec![
        day.day.map_or("no date".into(), |day| day.to_string()),
        day.calls.to_string(),
        format!("{}{interval}", percent(day.angry_share)),
        format!("{:.2}", day.mean_intensity),
        percent(day.handoff_rate),
        keywords.collect::<Vec<_>>().join(", "),
    ]
}

fn bad_call(rank: usize, review: &Review) -> String {
    let place = review.line.map_or(format!("--turn {}", review.turn), |line| format!("--line {line}"));
    let place = review.sheet.iter().map(|sheet| format!("--sheet '{sheet}' ")).chain([place]).collect::<String>();
    let anger: Vec<String> = review.anger.iter().map(u8::to_string).collect();
    let title = format!("{}  {} {place}  anger {}", review.call, review.file.display(), anger.join("→"));
    let reasons = review.reasons.iter().take(REASONS_SHOWN).map(|reason| format!("\n       {}", printable(reason)));
    format!("\n  {rank:>3}. {}{}", printable(&title), reasons.collect::<String>())
}

fn alert(Alert { metric, since, usual, recent }: &Alert) -> String {
    let change = match metric {
        Metric::AngryShare => format!("angry calls rose from {} to {}", percent(*usual), percent(*recent)),
        Metric::MeanIntensity => format!("the mean intensity rose from {usual:.2} to {recent:.2}"),
        Metric::HandoffRate => format!("handoffs rose from {} to {}", percent(*usual), percent(*recent)),
    };
    format!("{}  {change}, on every day since {since}", style("ALERT").red().bold())
}
