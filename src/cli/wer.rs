//! `voicerig wer`: compares what was heard with what was said.

use base::{Error, Result};
use language::Language;
use language::mishearing::{self, Mishearings};
use serde::Serialize;

use super::{Exit, output};

const EXAMPLES: &str = "Examples:
  voicerig wer \"I never got my parcel\" \"I ever got my parcel\"
  voicerig wer --json --language zh --keyword 退款 我要退款 我要退还";

/// Count the words misheard (characters, for Mandarin), and name the errors that matter
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// What was said
    #[arg(allow_hyphen_values = true)]
    reference: String,
    /// What was heard
    #[arg(allow_hyphen_values = true)]
    hypothesis: String,
    /// [default: zh if either text holds a Chinese character, else en]
    #[arg(long)]
    language: Option<Language>,
    /// A word or phrase whose errors are important, as those in negations and numbers are; may be repeated
    #[arg(long = "keyword", value_name = "PHRASE")]
    keywords: Vec<String>,
    /// Print one JSON object, with the alignment
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    mishearings: &'a Mishearings,
    rate: Option<f64>,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let Arguments { reference, hypothesis, language, keywords, json } = arguments;
    let language = language.unwrap_or_else(|| Language::detect(&format!("{reference} {hypothesis}")));
    for keyword in &keywords {
        if language::normalize(keyword, language).is_empty() {
            return Err(Error::input(format!("--keyword {keyword:?} holds no word")));
        }
        if ![&reference, &hypothesis].iter().any(|text| language::contains_phrase(text, keyword, language)) {
            output::note(format!("note: the keyword {keyword:?} is in neither text"));
        }
    }
    let mishearings = mishearing::compare(&reference, &hypothesis, language, &keywords);
    if json {
        output::print_json(&Answer { mishearings: &mishearings, rate: mishearings.rate() })?;
        return Ok(Exit::Passed);
    }
    output::print(mishearings.summary());
    if mishearings.errors > 0 {
        output::print(format!("\n{}\n", mishearings.side_by_side()));
        mishearings.slips.iter().for_each(output::print);
    }
    Ok(Exit::Passed)
}
