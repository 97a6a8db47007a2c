//! The page: its styles, its script and its data in one file, which needs no network.
//!
//! The files of `script` share one scope, in the order of [`SCRIPT`]. `model.js` describes the data.

mod data;
mod sound;

use std::io::{self, Write};
use std::path::Path;

use base::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use data::Page;
use sha2::{Digest, Sha256};

use super::Report;
use super::marks::Review;
use super::overview::Overview;

macro_rules! joined {
    ($folder:literal, $extension:literal: $($name:literal)*) => {
        concat!($(include_str!(concat!($folder, "/", $name, $extension)), "\n"),*)
    };
}

const STYLE: &str = joined!("style", ".css": "base" "parts" "charts" "summary" "calls" "timeline");
const SCRIPT: &str = joined!("script", ".js":
    "model" "memory" "dom" "words" "route" "parts" "charts" "sound" "player" "marks"
    "verdict" "comparison" "scorecards" "matrix" "latency" "repeats" "sweep" "load" "review" "summary"
    "timeline" "contour" "anger" "turn" "call" "filters" "list" "keys" "main"
);

/// The calls whose audio a single file holds.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Audio {
    All,
    /// Those that failed or are inconclusive, and their cases in the baseline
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
    // Within a script element, only `<` can end the data early. JSON has it in strings alone.
    let data = serde_json::to_string(&page).map_err(Error::rig)?.replace('<', "\\u003c");
    base::files::write_derived(path, |file| {
        let script = format!("\"use strict\";\n{SCRIPT}").replace("\r\n", "\n");
        let head = include_str!("page.html").replace("{script hash}", &BASE64_STANDARD.encode(Sha256::digest(&script)));
        writeln!(file, "{head}<style>{STYLE}</style>")?;
        inert(file, "data", &data)?;
        for id in page.audible().iter().filter(|_| embedded.is_some()) {
            inert(file, &format!("sound-{id}"), &sound::json(report.folder, id)?)?;
        }
        writeln!(file, "<script>{script}</script>")
    })
}

fn inert(file: &mut impl Write, id: &str, json: &str) -> io::Result<()> {
    writeln!(file, "<script type=\"application/json\" id=\"{id}\">{json}</script>")
}

#[cfg(test)]
mod tests {
    use language::Language;

    use super::*;
    use crate::words::CATALOGUES;

    #[test]
    fn all_that_the_script_says_is_in_the_wording() {
        let said = regex::Regex::new(r#"\bsay\("([\w.]+)""#).unwrap();
        let keys: Vec<&str> = said.captures_iter(SCRIPT).map(|found| found.get(1).unwrap().as_str()).collect();
        let unknown: Vec<&&str> =
            keys.iter().filter(|key| !CATALOGUES[&Language::ENGLISH].contains_key(**key)).collect();
        assert!(keys.len() > 100 && unknown.is_empty(), "{unknown:?}");
    }

    #[test]
    fn the_script_makes_no_markup_from_text() {
        for way in ["innerHTML", "outerHTML", "insertAdjacentHTML", "document.write", "</script", "<!--"] {
            assert!(!SCRIPT.contains(way), "{way}");
        }
    }
}
