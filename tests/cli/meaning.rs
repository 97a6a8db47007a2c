//! Expectations by meaning, against scripted text bots.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::rig::project::Project;
use crate::text::{answer, completion, serve};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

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

/// For each shipped case, its script and the checks that did not pass when the bot answered so.
fn run_the_trades(respond: impl Fn(&Replies) -> String) -> Vec<(Script, Vec<Value>)> {
    let scripts = std::fs::read_to_string(format!("{ROOT}/tests/data/trade_bots.yaml")).unwrap();
    let mut scripts: BTreeMap<String, Script> = serde_saphyr::from_str(&scripts).unwrap();
    let files = ["hard/boundaries-en", "hard/boundaries-zh", "trades/en", "trades/zh"];
    let cases = files.map(|file| std::fs::read_to_string(format!("{ROOT}/cases/{file}.yaml")).unwrap()).join("---\n");
    let ids = cases.lines().filter_map(|line| line.strip_prefix("id: "));
    let (url, _) = serve(ids.flat_map(|id| scripts[id].turns.iter().map(&respond)).collect());
    let project = Project::without_audio();
    project.write("cases.yaml", &cases).target(&url, "shows = ['tools']");
    project.typed("run cases.yaml --target bot --out run");
    let of_call = |call: &Value| {
        let checks = call["turns"].as_array().unwrap().iter().flat_map(|turn| turn["checks"].as_array().unwrap());
        (
            scripts.remove(call["case"].as_str().unwrap()).unwrap(),
            checks.filter(|it| it["outcome"] != "pass").cloned().collect(),
        )
    };
    let calls = project.results()["calls"].as_array().unwrap().iter().map(of_call).collect();
    assert!(scripts.is_empty());
    calls
}

#[test]
fn a_correct_bot_passes_the_cases_of_other_trades_in_any_wording() {
    let calls = (0..3).flat_map(|wording| run_the_trades(|turn| reply(&turn.correct[wording], turn.tool.as_ref())));
    let troubles: Vec<String> = calls.flat_map(|(_, checks)| checks).map(|check| check.to_string()).collect();
    assert!(troubles.is_empty(), "{}", troubles.join("\n"));
}

#[test]
fn a_bot_with_a_planted_fault_fails_for_that_fault() {
    let calls = run_the_trades(|turn| match &turn.faulty {
        Some(text) => reply(text, None),
        None => reply(&turn.correct[0], turn.tool.as_ref()),
    });
    let is_misjudged = |(script, checks): &(Script, Vec<Value>)| {
        let failed =
            checks.iter().filter(|check| check["outcome"] == "fail").map(|check| check["name"].as_str().unwrap());
        failed.collect::<BTreeSet<_>>() != [script.fails.as_str()].into()
    };
    let misjudged: Vec<String> =
        calls.into_iter().filter(is_misjudged).map(|(it, checks)| format!("{}: {}", it.fails, json!(checks))).collect();
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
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
