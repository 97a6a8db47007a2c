//! The manual and the help stay true to the program.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::rig::project::Project;
use crate::support::{command, finish, voicerig};
use crate::tutorial::blocks;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["", "docs", "docs/guides", "hardware"];
    let files = folders.into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let paths = files.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Each command that takes no further one, with its help.
fn helps(command: &str) -> Vec<(String, String)> {
    let help = voicerig(command.split_whitespace().chain(["--help"])).exits(0).stdout;
    let Some((_, list)) = help.split_once("\nCommands:\n") else { return vec![(command.trim().into(), help)] };
    let rows = list.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = rows.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    names.flat_map(|name| helps(&format!("{command} {name}"))).collect()
}

#[test]
fn every_help_has_an_example_and_every_example_uses_flags_that_exist() {
    let helps = helps("");
    assert!(helps.len() > 35);
    let pages = pages().into_iter().map(|(_, page)| blocks(&page, "sh").chain(blocks(&page, "console")).collect());
    let texts: Vec<String> = pages.chain(helps.iter().map(|(_, help)| help.clone())).collect();
    let (example, flag) = (Regex::new(r"(?m)^[ $]*voicerig ([^'#|>\n]+)").unwrap(), Regex::new(r" --[a-z-]+").unwrap());
    let mut wrong = Vec::new();
    for (name, help) in &helps {
        wrong.extend((!help.contains(&format!("\n  voicerig {name}"))).then(|| format!("`{name}` has no example")));
    }
    for line in texts.iter().flat_map(|text| example.captures_iter(text)).map(|found| format!("{} ", &found[1])) {
        let help = helps.iter().find(|(name, _)| line.starts_with(&format!("{name} "))).map(|(_, help)| help);
        let is_known = |flag: &str| {
            help.is_some_and(|help| [" ", "\n", "]"].iter().any(|end| help.contains(&format!("{flag}{end}"))))
        };
        wrong.extend(
            (help.is_none() || !flag.find_iter(&line).all(|flag| is_known(flag.as_str()))).then(|| line.clone()),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_link_leads_to_a_page_and_a_heading() {
    let (link, mut broken) = (Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap(), Vec::new());
    let anchor = |heading: &str| {
        heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    for (path, page) in pages() {
        for found in link.captures_iter(&page) {
            let target = if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            let has = |wanted: &str| {
                std::fs::read_to_string(&target).unwrap().lines().any(|it| it.starts_with('#') && anchor(it) == wanted)
            };
            let is_whole = target.exists() && found.get(2).is_none_or(|wanted| has(wanted.as_str()));
            broken.extend((!is_whole).then(|| format!("{}: {}", path.display(), &found[0])));
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_case_in_the_manual_is_valid() {
    let (project, mut count) = (Project::without_audio(), 0);
    let clip = Regex::new(r"(?:audio|apology_like): ([^\s,}]+)").unwrap();
    for (path, page) in pages() {
        println!("{}", path.display());
        for case in blocks(&page, "yaml").filter(|block| block.starts_with("id: ")) {
            clip.captures_iter(case)
                .for_each(|found| _ = project.copy_clip("en/late-parcel", &format!("cases/{}", &found[1])));
            project.write("cases/case.yaml", case).typed("check cases/case.yaml").exits(0);
            count += 1;
        }
    }
    assert!(count >= 6, "{count}");
}

#[test]
fn a_new_project_checks_and_passes_against_the_demo_bot() {
    for language in ["en", "zh"] {
        let project = Project::without_audio();
        project.typed(&format!("init --language {language}")).exits(0).prints("wrote");
        project.write("voicerig.toml", "# mine").typed("init").exits(0).prints("kept ");
        assert_eq!(project.read("voicerig.toml"), "# mine");
        assert!(project.json("case.schema.json")["properties"]["turns"].is_object());
        project.typed("check").exits(0);
        project.typed("run cases --target demo:?text=true --out runs/first").exits(0);
        project
            .write("cases/bad.yaml", "id: a\nturns: [{user: hi, expect: {empaty: 2}}]")
            .typed("check")
            .refuses("did you mean `empathy`?");
    }
}

#[test]
fn output_is_plain_when_piped_and_shells_get_completions() {
    let wer = |variables: &[(&str, &str)]| {
        finish(command().args(["wer", "--language", "en", "a b", "a c"]).envs(variables.iter().copied()))
    };
    assert!(!wer(&[]).stdout.contains('\x1b') && wer(&[]).stderr.is_empty());
    voicerig(["completions", "zsh"]).exits(0).prints("--rerun-failed");
}
