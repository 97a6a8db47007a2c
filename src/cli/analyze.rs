//! `voicerig analyze`: the turns and latencies of calls recorded elsewhere.

use std::path::{Path, PathBuf};

use analysis::evidence::{Sides, Transcriber, turns};
use analysis::measure::Timeline;
use audio::{Millis, Percentiles, Span, Track};
use base::{Error, Result};
use clap::Args;
use format::evidence::{Echo, TurnTiming};
use itertools::Itertools;
use language::Language;
use serde::Serialize;

use super::{Exit, WhisperOptions, output};

/// Find the turns of recorded calls, and time the bot's replies
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig analyze call.wav
  voicerig analyze --json --no-transcribe --caller-channel right calls/*.flac
  voicerig analyze caller.wav --bot agent.wav --bot-offset-ms 2051 --language en")]
pub(crate) struct Arguments {
    /// Stereo calls with one side on each channel; or with --bot, the caller's side of one call
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Give times only, and load no recogniser
    #[arg(long)]
    no_transcribe: bool,
    /// Without it, each call's language is detected
    #[arg(long)]
    language: Option<Language>,
    /// Print one JSON object per call
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    whisper: WhisperOptions,
}

#[derive(Serialize)]
struct Call {
    duration_ms: Millis,
    echo: Option<Echo>,
    greeting: Option<Greeting>,
    turns: Vec<Turn>,
    /// Over the turns that have a reply and no caveat.
    latency: Option<Percentiles>,
}

#[derive(Serialize)]
struct Greeting {
    #[serde(flatten)]
    span: Span,
    text: Option<String>,
}

#[derive(Serialize)]
struct Turn {
    #[serde(flatten)]
    timing: TurnTiming,
    reply_text: Option<String>,
    filler: Option<String>,
    answer_start_ms: Option<Millis>,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    if arguments.sides.bot.is_some() && arguments.files.len() > 1 {
        return Err(Error::input("--bot names the other side of one call, so give one FILE with it"));
    }
    let mut transcriber = (!arguments.no_transcribe).then(|| arguments.whisper.transcriber());
    if let Some(transcriber) = &mut transcriber {
        transcriber.prepare([arguments.language.unwrap_or_default()])?;
    }
    let work = |path: &Path| {
        let (caller, bot) = arguments.sides.read(path)?;
        analyze(&caller, &bot, transcriber.as_mut(), arguments.language)
    };
    output::each_file(&arguments.files, arguments.json, work, describe)
}

fn analyze(
    caller: &Track,
    bot: &Track,
    mut transcriber: Option<&mut Transcriber>,
    mut language: Option<Language>,
) -> Result<Call> {
    let timeline = Timeline::survey(caller, bot)?;
    let timings = timeline.turns();
    let mut greeting = timeline.greeting(&timings).map(|span| Greeting { span, text: None });
    let latency = Percentiles::of(timings.iter().filter(|turn| turn.caveat.is_none()).filter_map(|turn| turn.latency));
    let untranscribed = |timing| Turn { timing, reply_text: None, filler: None, answer_start_ms: None };
    let mut turns: Vec<Turn> = timings.into_iter().map(untranscribed).collect();
    if let Some(transcriber) = &mut transcriber {
        // Longest first: that reply settles the language, which a lone "No" could not.
        let length = |turn: &Turn| turn.timing.reply().unwrap_or_default().duration().to_duration();
        for turn in turns.iter_mut().sorted_by_key(|turn| std::cmp::Reverse(length(turn))) {
            let Some(reply) = turns::reply(transcriber, timeline.bot_alone(), &turn.timing, language)? else {
                continue;
            };
            language = Some(reply.transcript.language);
            (turn.reply_text, turn.filler, turn.answer_start_ms) =
                (Some(reply.transcript.text), reply.filler, reply.answer_start);
        }
        if let Some(greeting) = &mut greeting {
            greeting.text = Some(turns::said_in(transcriber, timeline.bot_alone(), greeting.span, language)?.text);
        }
    }
    Ok(Call { duration_ms: caller.duration().max(bot.duration()), echo: timeline.echo(), greeting, turns, latency })
}

fn describe(path: &Path, call: &Call) -> String {
    let mut lines = vec![format!("{} ({:.1} s)", path.display(), call.duration_ms.seconds())];
    if let Some(echo) = call.echo {
        lines.push(format!("  echo of the caller, cancelled: {} late at {}", echo.delay, echo.level));
    }
    if let Some(Greeting { span, text }) = &call.greeting {
        let text = text.as_deref().unwrap_or_default();
        lines.push(format!("  greeting from {:.2} to {:.2} s  {text}", span.start.seconds(), span.end.seconds()));
    }
    let heading = "  turn   caller (s)       latency  reply";
    lines.push(if call.turns.is_empty() { "  the caller never speaks" } else { heading }.into());
    for (number, turn) in (1..).zip(&call.turns) {
        let TurnTiming { caller_start, caller_end, latency, .. } = turn.timing;
        let caller = format!("{:.2}–{:.2}", caller_start.seconds(), caller_end.seconds());
        let latency = latency.map_or("no reply".into(), |latency| latency.to_string());
        let length = turn.timing.reply().map(|reply| format!("{:.1} s long", reply.duration().seconds()));
        let reply = turn.reply_text.clone().or(length).unwrap_or_default();
        lines.push(format!("  {number:>4}   {caller:<15} {latency:>8}  {reply}"));
        lines.extend(notes(turn).into_iter().map(|note| format!("{:35}! {note}", "")));
    }
    lines.extend(call.latency.map(|latency| format!("  latency {latency}")));
    lines.iter().map(|line| line.trim_end()).join("\n")
}

fn notes(Turn { timing, filler, answer_start_ms, .. }: &Turn) -> Vec<String> {
    let after_caller = |time: Millis| time - timing.caller_end;
    let early_sound =
        timing.first_sound.filter(|&sound| timing.reply_start.is_none_or(|start| start - sound > Millis(100.0)));
    let notes = [
        timing.caveat.map(|caveat| format!("doubtful: {caveat}")),
        timing.barge_in.map(|barge_in| format!("the caller broke in, and the bot spoke on for {}", barge_in.stop)),
        timing.cut_off.then(|| format!("the bot cut the caller off, with {} of talk-over", timing.talk_over)),
        early_sound.map(|sound| format!("a sound that is not speech after {}", after_caller(sound))),
        filler.as_ref().map(|_| match answer_start_ms {
            Some(start) => format!("a filler first; the answer after {}", after_caller(*start)),
            None => "a filler, and no answer".into(),
        }),
    ];
    let dead_air = |pause: &Span| format!("{} of dead air at {:.2} s", pause.duration(), pause.start.seconds());
    notes.into_iter().flatten().chain(timing.dead_air.iter().map(dead_air)).collect()
}
