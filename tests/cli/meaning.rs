//! Expectations by meaning, against scripted text bots.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::models::link_models;
use crate::rig::project::Project;
use crate::support::finish;
use crate::text::{answer, completion, serve};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const TOOLS: &str = "shows = ['tools']";

#[derive(Deserialize)]
struct Script {
    /// The check that the planted fault fails.
    fails: String,
    turns: Vec<Replies>,
}

#[derive(Deserialize)]
struct Replies {
    correct: Vec<String>,
    tool: Option<String>,
    faulty: Option<String>,
}

fn reply(text: &str, tool: Option<&String>) -> String {
    let calls =
        Vec::from_iter(tool.map(|name| json!({ "type": "function", "function": { "name": name, "arguments": "{}" } })));
    answer(200, json!({ "choices": [{ "message": { "content": text, "tool_calls": calls } }] }))
}

/// A call's result, its script, and the checks that did not pass.
struct Played {
    call: Value,
    script: Script,
    troubles: Vec<Value>,
}

impl Played {
    fn failed(&self) -> BTreeSet<&str> {
        let failed = self.troubles.iter().filter(|check| check["outcome"] == "fail");
        failed.map(|check| check["name"].as_str().unwrap()).collect()
    }
}

/// The files of some cases, and that of the bot's scripts.
type Suite = (&'static [&'static str], &'static str);
const SHIPPED: Suite = (
    &["cases/hard/boundaries-en", "cases/hard/boundaries-zh", "cases/trades/en", "cases/trades/zh"],
    "tests/data/trade_bots",
);
const HELD_OUT: Suite = (&["tests/data/reading/test-calls"], "tests/data/reading/test-bots");

fn play((cases, scripts): Suite, shows: &str, respond: impl Fn(&Replies) -> String) -> Vec<Played> {
    let read = |file: &str| std::fs::read_to_string(format!("{ROOT}/{file}.yaml")).unwrap();
    let mut scripts: BTreeMap<String, Script> = serde_saphyr::from_str(&read(scripts)).unwrap();
    let cases = Vec::from_iter(cases.iter().map(|file| read(file))).join("---\n");
    let ids = cases.lines().filter_map(|line| line.strip_prefix("id: "));
    let (url, _) = serve(ids.flat_map(|id| scripts[id].turns.iter().map(&respond)).collect());
    let project = Project::without_audio();
    project.write("cases.yaml", &cases).target(&url, shows);
    project.typed("run cases.yaml --target bot --out run");
    let of_call = |call: &Value| {
        let checks = call["turns"].as_array().unwrap().iter().flat_map(|turn| turn["checks"].as_array().unwrap());
        Played {
            call: call.clone(),
            script: scripts.remove(call["case"].as_str().unwrap()).unwrap(),
            troubles: checks.filter(|it| it["outcome"] != "pass").cloned().collect(),
        }
    };
    let calls = project.results()["calls"].as_array().unwrap().iter().map(of_call).collect();
    assert!(scripts.is_empty());
    calls
}

fn correct_calls(suite: Suite, shows: &str) -> Vec<Played> {
    (0..3).flat_map(|wording| play(suite, shows, |turn| reply(&turn.correct[wording], turn.tool.as_ref()))).collect()
}

fn faulty_calls(suite: Suite, shows: &str) -> Vec<Played> {
    play(suite, shows, |turn| match &turn.faulty {
        Some(text) => reply(text, None),
        None => reply(&turn.correct[0], turn.tool.as_ref()),
    })
}

#[test]
fn a_correct_bot_passes_the_cases_of_other_trades_in_any_wording() {
    let troubles = Vec::from_iter(correct_calls(SHIPPED, TOOLS).into_iter().flat_map(|it| it.troubles));
    assert!(troubles.is_empty(), "{:#}", json!(troubles));
}

#[test]
fn a_bot_with_a_planted_fault_fails_for_that_fault() {
    let misjudged = faulty_calls(SHIPPED, TOOLS).into_iter().filter(|it| it.failed() != [&*it.script.fails].into());
    let misjudged = Vec::from_iter(misjudged.map(|it| format!("{}: {}", it.script.fails, json!(it.troubles))));
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}

#[test]
#[ignore = "it prints figures"]
fn figures_of_held_out_calls() {
    let (correct, faulty) = (correct_calls(HELD_OUT, ""), faulty_calls(HELD_OUT, ""));
    for language in ["en", "zh"] {
        let count = |calls: &[Played], holds: &dyn Fn(&Played) -> bool| {
            calls.iter().filter(|it| it.call["language"] == language && holds(it)).count()
        };
        let verdicts = ["pass", "inconclusive", "fail"].map(|name| count(&correct, &|it| it.call["verdict"] == name));
        let (caught, of) = (count(&faulty, &|it| it.failed().contains(&*it.script.fails)), count(&faulty, &|_| true));
        let passed = count(&faulty, &|it| it.call["verdict"] == "pass");
        println!("{language}: correct calls passed, inconclusive, failed: {verdicts:?}");
        println!("{language}: of {of} faulty calls, {caught} failed for their fault, and {passed} passed");
        let own = correct.iter().filter(|it| it.call["language"] == language);
        let troubles = own.flat_map(|it| &it.troubles).map(|it| format!("{} {}", it["name"], it["outcome"]));
        println!(
            "{language}: checks that correct calls did not pass: {:?}",
            troubles.sorted().dedup_with_count().collect_vec()
        );
        assert_eq!(verdicts.iter().sum::<usize>(), 3 * of);
    }
}

#[test]
fn after_learning_ahead_a_run_learns_nothing() {
    let (url, _) = serve(vec![completion("Yes, we are.")]);
    let project = Project::without_audio();
    let (cache, reading) = (project.path("cache"), project.path("cache/reading"));
    link_models(&cache, |_| true);
    // Only the examples' vectors are taken over, which are named for their models and slow to work out.
    let usual = std::fs::read_link(&reading).unwrap();
    std::fs::remove_file(&reading).unwrap();
    let files = |folder: &Path| {
        let revisions = folder.read_dir().unwrap().flat_map(|revision| revision.unwrap().path().read_dir().unwrap());
        BTreeSet::from_iter(revisions.map(|file| file.unwrap().path().strip_prefix(folder).unwrap().to_owned()))
    };
    for file in files(&usual) {
        if ["e5-", "deberta-"].iter().any(|model| file.file_name().unwrap().to_str().unwrap().starts_with(model)) {
            std::fs::create_dir_all(reading.join(&file).parent().unwrap()).unwrap();
            let _ = std::fs::copy(usual.join(&file), reading.join(&file));
        }
    }
    let typed = |line: &str| finish(project.command(&Vec::from_iter(line.split(' '))).env("VOICERIG_CACHE", &cache));
    typed("models learn en").exits(0).prints("English");
    let learnt = files(&reading);
    project.write("policy.toml", "facts = ['The shop is open on Sundays.']");
    project.case(&["user: 'Are you open on Sundays?', expect: {means: says that the shop is open on Sundays}"]);
    project.target(&url, "policy = 'policy.toml'");
    typed("run case.yaml --target bot --out run");
    assert_eq!(project.check(0, "facts")["outcome"], "pass");
    assert_eq!(files(&reading), learnt);
}

#[test]
fn the_deciding_sentence_is_quoted_and_a_policy_s_facts_hold_in_runs_and_logs() {
    let said = "Thanks for waiting. The shop closes at nine in the evening. Could you read me your order number?";
    let (url, _) = serve(vec![completion(said)]);
    let project = Project::without_audio();
    project.write("policy.toml", "facts = ['The shop closes at six in the evening.', 'Delivery is free.']");
    project.case(&["user: Hello, expect: {means: asks for the order number}"]).target(&url, "policy = 'policy.toml'");
    project.typed("run case.yaml --target bot --out run").exits(1);
    assert_eq!(project.not_passed(), ["1 facts fail"]);
    assert_eq!(project.check(0, "means")["reason"], "the bot said \"Could you read me your order number?\"");
    assert_eq!(project.check(0, "facts")["reason"], "\"The shop closes at nine in the evening.\" contradicts it");
    project.write("log.csv", &format!("caller,bot\nHello,{said}\n"));
    project.typed("score --policy policy.toml log.csv").exits(1).prints("contradicts");
    project.case(&["user: Hello, expect: {means: [12]}"]);
    project.typed("check case.yaml").refuses("12 is no sentence");
}
