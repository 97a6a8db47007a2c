//! The regression loop over audio, with the commands and the expected lines of `docs/tutorial.md`.

use std::process::Command;

use regex::Regex;

use crate::support::{Finished, finish};

/// The inside of each fenced block of this kind.
fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

#[test]
fn the_gate_names_a_flat_voice_and_a_slow_nlu_and_passes_once_they_are_fixed() {
    let page = include_str!("../../docs/tutorial.md");
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("cases")).unwrap();
    std::fs::write(folder.path().join("cases/late-parcel.yaml"), blocks(page, "yaml").next().unwrap()).unwrap();

    let session = format!("\n{}", blocks(page, "console").collect::<String>());
    let mut steps = session.split("\n$ ").skip(1).map(|step| step.split_once('\n').unwrap_or((step, ""))).peekable();
    let mut verbs = Vec::new();
    while let Some((line, shown)) = steps.next() {
        let code = steps.next_if(|(next, _)| *next == "echo $?").map_or(0, |(_, code)| code.trim().parse().unwrap());
        let arguments = line.strip_prefix("voicerig ").unwrap();
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path()).args(["-c", &format!("\"$0\" {arguments}"), env!("CARGO_BIN_EXE_voicerig")]);
        let Finished { stdout, .. } = finish(&mut shell).exits(code);
        for expected in shown.lines().filter(|line| !line.is_empty()) {
            let pattern = Regex::new(&format!("(?m)^{}", regex::escape(expected).replace('…', ".*"))).unwrap();
            assert!(pattern.is_match(&stdout), "`{line}` did not print\n{expected}\nbut\n{stdout}");
        }
        verbs.push(arguments.split(' ').next().unwrap());
    }
    assert_eq!(verbs, ["run", "baseline", "run", "compare", "promote", "run", "compare", "history"]);

    for file in ["baselines/v1/calls/001-late-parcel/bot.wav", "cases/promoted/late-parcel-turn-1/bad-reply.wav"] {
        assert!(folder.path().join(file).metadata().unwrap().len() > 50_000, "{file}");
    }
    let promoted = std::fs::read_to_string(folder.path().join("cases/promoted/late-parcel-turn-1.yaml")).unwrap();
    assert!(promoted.contains("audio: late-parcel-turn-1/turn-1.wav"), "{promoted}");
    assert!(std::fs::read_to_string(folder.path().join("runs/2/report/summary.md")).unwrap().contains("NLU"));
}
