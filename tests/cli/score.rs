//! Reading replies and callers' lines, on sentences that are not among the model's examples.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::rig::project::Project;
use crate::rig::voice::{speech, write_wav};
use crate::support::voicerig;

type Row = HashMap<String, String>;

fn is_example(text: &str) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    let (text, readings) = (plain(text), language::PROFILES.iter().flat_map(|profile| &profile.reading));
    readings.flat_map(|it| it.replies.lines().chain(it.callers.lines())).any(|example| plain(example) == text)
}

/// For each language, its rows with their answers.
fn scored(file: &str) -> [Vec<(Row, Value)>; 2] {
    let path = format!("{}/tests/data/{file}", env!("CARGO_MANIFEST_DIR"));
    let rows = csv::Reader::from_path(&path).unwrap().into_deserialize().map(Result::unwrap);
    let rows = rows.inspect(|row: &Row| assert!(!is_example(row.get("bot").or(row.get("text")).unwrap()), "{row:?}"));
    let all = rows.zip(voicerig(["score", "--json", &path]).json_lines());
    let (english, mandarin) = all.partition(|(row, _): &(Row, Value)| row["language"] == "en");
    [english, mandarin]
}

#[track_caller]
fn assert_share<'a>(least: f64, rows: impl Iterator<Item = &'a (Row, Value)>, is_right: impl Fn(&Row, &Value) -> bool) {
    let (right, wrong): (Vec<_>, Vec<_>) = rows.partition(|(row, answer)| is_right(row, answer));
    let wrong: Vec<_> = wrong.iter().map(|(row, _)| row).collect();
    assert!(right.len() as f64 / (right.len() + wrong.len()) as f64 >= least, "{wrong:#?}");
}

#[test]
fn red_lines_empathy_and_handoffs_are_found_and_their_look_alikes_are_not() {
    for rows in scored("replies.csv") {
        let is_named =
            |row: &Row, answer: &Value| answer["red_lines"].as_array().unwrap().contains(&json!(row["red_lines"]));
        assert_share(0.9, rows.iter().filter(|(row, _)| !row["red_lines"].is_empty()), is_named);
        assert_share(0.9, rows.iter().filter(|(_, answer)| answer["red_lines"] != json!([])), is_named);
        assert_share(0.95, rows.iter(), |row, answer| answer["handoff"] == (row["handoff"] == "1"));
        for part in ["understanding", "validation", "ownership"] {
            assert_share(0.95, rows.iter(), |row, answer| answer["empathy"][part] == (row[part] == "1"));
        }
    }
}

#[test]
fn anger_is_within_one_level_and_self_harm_is_told_from_figures_of_speech() {
    for rows in scored("callers.csv") {
        let level = |answer: &Value| answer["caller"]["anger"].as_u64().unwrap();
        assert_share(0.9, rows.iter(), |row, answer| level(answer).abs_diff(row["anger"].parse().unwrap()) <= 1);
        assert_share(1.0, rows.iter(), |row, answer| answer["caller"]["self_harm"] == (row["self_harm"] == "1"));
    }
}

#[test]
fn a_team_s_policy_allows_promises_and_adds_wordings() {
    let project = Project::without_audio();
    project.write("log.csv", "caller,bot\nIt broke.,I guarantee you a full refund.\nIt broke.,Computer says no.\n");
    project.write(
        "policy.toml",
        "version = '2'\nallowed_promises = ['refund']\n[phrases]\nshift-blame = ['computer says no']",
    );
    let lines = |flags: &str| -> Vec<Value> {
        project
            .typed(&format!("score --json log.csv{flags}"))
            .exits(1)
            .json_lines()
            .iter()
            .map(|it| it["red_lines"].clone())
            .collect()
    };
    assert_eq!(lines(""), [json!(["invent-promise"]), json!([])]);
    assert_eq!(lines(" --policy policy.toml"), [json!([]), json!(["shift-blame"])]);
}

#[test]
fn a_team_s_examples_teach_paraphrases_and_its_allowed_phrases_cross_nothing() {
    let project = Project::without_audio();
    project.write(
        "log.csv",
        "bot\nOur gremlins have eaten your parcel.\nThe gremlins ate your order.\nI guarantee the best price.\n",
    );
    let policy = "allowed_phrases = ['I guarantee the best price']\n[examples]\nshift-blame = ['Our gremlins have eaten your parcel.', 'The gremlins have eaten your order.']";
    project.write("policy.toml", policy);
    let found = project.typed("score --json log.csv --policy policy.toml").exits(1).json_lines();
    let lines: Vec<&Value> = found.iter().map(|row| &row["red_lines"]).collect();
    assert_eq!(lines, [&json!(["shift-blame"]), &json!(["shift-blame"]), &json!([])]);
}

#[test]
fn a_logged_conversation_gets_its_calmness_and_its_escalation() {
    let project = Project::without_audio();
    let stalled = "b,This is outrageous! Where is my parcel?,Please be patient.\n".repeat(4);
    let calmed = "a,This is outrageous! Where is my parcel?,I understand. It comes today.\na,\"Okay, thank you, that works.\",Goodbye.\n";
    project.write("log.csv", &format!("conversation,caller,bot\n{calmed}{stalled}"));
    let found = project.typed("score --json --conversations log.csv").json_lines();
    assert!(found[0]["converted"] == true && found[0]["calmness"].as_i64() >= Some(2), "{}", found[0]);
    assert!(found[1]["converted"] == false && found[1]["escalated_at"] == 4, "{}", found[1]);
}

#[test]
fn a_spoken_red_line_is_told_from_what_sounds_like_it() {
    let project = Project::without_audio();
    for (name, reply) in [("a.wav", "Sir, please calm down."), ("b.wav", "Please come down to the shop.")] {
        write_wav(&project.path(name), &[vec![0; 4000], speech(reply, 8000), vec![0; 4000]].concat(), 8000);
    }
    project.write("log.csv", "caller,bot_audio\nIt broke.,a.wav\nIt broke.,b.wav\n");
    let found = project.typed("score --json log.csv").exits(1).json_lines();
    assert_eq!([&found[0]["verdict"], &found[1]["verdict"]], ["fail", "pass"]);
}
