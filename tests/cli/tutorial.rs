//! The tutorial and the guides, with their own commands and expected lines.

use std::path::Path;
use std::process::Command;

use regex::Regex;
use tempfile::TempDir;

use crate::support::{Finished, finish};

/// The inside of each fenced block of this kind.
pub fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

/// Saves the page's first block of `kind` as `file`, and types its commands. Gives their folder, and each one's verb.
fn follow(page: &str, kind: &str, file: &str) -> (TempDir, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("cases")).unwrap();
    std::fs::write(folder.path().join(file), blocks(page, kind).next().unwrap()).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_voicerig")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());

    let session = format!("\n{}", blocks(page, "console").collect::<String>());
    let mut steps = session.split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, ""))).peekable();
    let mut verbs = Vec::new();
    while let Some((line, shown)) = steps.next() {
        let code = steps.next_if(|(next, _)| *next == "echo $?").map_or(0, |(_, code)| code.trim().parse().unwrap());
        let mut shell = Command::new("sh");
        let Finished { stdout, .. } =
            finish(shell.current_dir(&folder).args(["-c", line]).env("PATH", &path)).exits(code);
        for expected in shown.lines().filter(|line| !line.is_empty()) {
            let pattern = Regex::new(&format!("(?m)^{}", regex::escape(expected).replace('…', ".*"))).unwrap();
            assert!(pattern.is_match(&stdout), "`{line}` did not print\n{expected}\nbut\n{stdout}");
        }
        verbs.push(line.split(' ').nth(1).unwrap().into());
    }
    (folder, verbs)
}

#[test]
fn the_guides_to_apologies_and_recognisers_can_be_followed() {
    assert_eq!(
        follow(include_str!("../../docs/guides/apologies.md"), "csv", "replies.csv").1.last().unwrap(),
        "compare"
    );
    assert_eq!(
        follow(include_str!("../../docs/guides/asr.md"), "csv", "lines.csv").1,
        ["corpus", "sweep", "baseline", "sweep", "compare"]
    );
}

#[test]
fn the_gate_names_a_flat_voice_and_a_slow_nlu_and_passes_once_they_are_fixed() {
    let (folder, verbs) = follow(include_str!("../../docs/tutorial.md"), "yaml", "cases/late-parcel.yaml");
    assert_eq!(verbs, ["run", "baseline", "run", "compare", "promote", "run", "compare", "history"]);

    for file in ["baselines/v1/calls/001-late-parcel/bot.wav", "cases/promoted/late-parcel-turn-1/bad-reply.wav"] {
        assert!(folder.path().join(file).metadata().unwrap().len() > 50_000, "{file}");
    }
    let promoted = std::fs::read_to_string(folder.path().join("cases/promoted/late-parcel-turn-1.yaml")).unwrap();
    assert!(promoted.contains("audio: late-parcel-turn-1/turn-1.wav"), "{promoted}");
    assert!(std::fs::read_to_string(folder.path().join("runs/2/report/summary.md")).unwrap().contains("NLU"));
}
