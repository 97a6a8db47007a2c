//! The report's page, the listening test's and a qualification's, each with its styles, its script and its data in one file.
//!
//! The files of `script` share one scope, in the order that each page lists them. `model.js` describes the report's data.

mod data;
mod sound;
mod sweep;

use std::io::Write;
use std::path::Path;

use base::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use data::Page;
use language::Language;
use serde::Serialize;
use sha2::{Digest, Sha256};
pub(crate) use sound::of_clip as sound_of_clip;

use super::Report;
use super::marks::Review;
use super::overview::Overview;
use super::words::CATALOGUES;

macro_rules! joined {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        concat!($(include_str!(concat!($folder, "/", $name, $extension)), "\n"),*)
    };
}

const STYLE: &str = joined!("style", ".css": "base" "parts" "charts" "summary" "calls" "timeline");
const SCRIPT: &str = joined!("script", ".js":
    "data" "model" "memory" "dom" "words" "route" "parts" "tools" "charts" "sound" "player" "marks"
    "verdict" "comparison" "scorecards" "matrix" "latency" "repeats" "sweep" "swept" "load" "review" "summary"
    "timeline" "contour" "anger" "turn" "call" "search" "filters" "list" "keys" "main"
);
const LISTENING_STYLE: &str = joined!("style", ".css": "base" "parts" "listening");
const LISTENING_SCRIPT: &str = joined!("script", ".js":
    "data" "memory" "dom" "words" "parts" "tools" "sound" "player" "findings" "listening"
);
const QUALIFICATION_STYLE: &str = joined!("style", ".css": "base" "parts" "summary" "qualification");
const QUALIFICATION_SCRIPT: &str = joined!("script", ".js":
    "data" "memory" "dom" "words" "parts" "tools" "qualification"
);

/// The calls whose audio a single file holds.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Audio {
    All,
    /// Those that failed, are inconclusive or got worse, and their cases in the baseline
    NotPassed,
    None,
}

/// With `embedded`, the page needs no other file.
pub(crate) fn write(
    path: &Path,
    report: &Report,
    overview: Option<&Overview>,
    review: Option<&Review>,
    embedded: Option<Audio>,
) -> Result<()> {
    let page = Page::gather(report, overview, review, embedded);
    let [opening, script] = frame(STYLE, SCRIPT, "media-src data:", &page)?;
    base::files::write_derived(path, |file| {
        file.write_all(opening.as_bytes())?;
        for id in page.audible().iter().filter(|_| embedded.is_some()) {
            file.write_all(inert(&format!("sound-{id}"), &sound::json(report.folder, id)?).as_bytes())?;
        }
        file.write_all(script.as_bytes())
    })
}

/// It asks the server that it came from for all else.
pub(crate) fn listening_page(language: Option<Language>) -> Result<String> {
    let data = serde_json::json!({ "language": language, "words": &*CATALOGUES });
    Ok(frame(LISTENING_STYLE, LISTENING_SCRIPT, "media-src data:; connect-src 'self'", &data)?.concat())
}

/// It plays the recordings from the files beside it.
pub(crate) fn qualification_page(data: &impl Serialize) -> Result<String> {
    Ok(frame(QUALIFICATION_STYLE, QUALIFICATION_SCRIPT, "media-src 'self' file:", data)?.concat())
}

/// A page up to the end of its data, and its script. `sources` is what its security policy lets it load.
fn frame(style: &str, script: &str, sources: &str, data: &impl Serialize) -> Result<[String; 2]> {
    // Within a script element, only `<` can end the data early. JSON has it in strings alone.
    let data = serde_json::to_string(data).map_err(Error::rig)?.replace('<', "\\u003c");
    let script = format!("\"use strict\";\n{script}").replace("\r\n", "\n");
    let hash = BASE64_STANDARD.encode(Sha256::digest(&script));
    let head = include_str!("page.html").replace("{script hash}", &hash).replace("{sources}", sources);
    Ok([format!("{head}<style>{style}</style>\n{}", inert("data", &data)), format!("<script>{script}</script>\n")])
}

fn inert(id: &str, json: &str) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{json}</script>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_the_script_says_is_in_the_wording() {
        let said = regex::Regex::new(r#"\bsay\("([\w.]+)""#).unwrap();
        let found = [SCRIPT, LISTENING_SCRIPT].into_iter().flat_map(|script| said.captures_iter(script));
        let keys: Vec<&str> = found.map(|found| found.get(1).unwrap().as_str()).collect();
        let unknown: Vec<&&str> =
            keys.iter().filter(|key| !CATALOGUES[&Language::ENGLISH].contains_key(**key)).collect();
        assert!(keys.len() > 100 && unknown.is_empty(), "{unknown:?}");
    }

    #[test]
    fn the_script_makes_no_markup_from_text() {
        for way in ["innerHTML", "outerHTML", "insertAdjacentHTML", "document.write", "</script", "<!--"] {
            assert!(!SCRIPT.contains(way) && !LISTENING_SCRIPT.contains(way), "{way}");
        }
    }
}
