//! What a target can ask of a run: care for the people behind a bot, and a bot's life in CI.

use std::net::{TcpListener, TcpStream};

use serde_json::json;

use crate::rig::process::{Process, wait_until};
use crate::rig::project::Project;
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::speech;
use crate::support::finish;

fn answering_peer() -> String {
    serve(&[], vec![Move::says(500, &speech("Got it.", RATE))])
}

#[test]
fn upsetting_cases_are_played_only_where_the_target_opts_in() {
    let project = Project::new();
    let case = |id: &str, content: &str| {
        format!("id: {id}\nlanguage: en\ncontent: [{content}]\nturns: [{{audio: caller.wav}}]\n")
    };
    project.write("case.yaml", &[case("rude", "abusive"), case("despair", "self-harm")].join("---\n"));
    let url = answering_peer();
    project.run(&url).refuses("`allows`");
    project.target(&url, "allows = ['abusive']").run("bot").exits(0);
    assert_eq!(project.results()["withheld"], json!(["despair"]));
    assert_eq!(project.path("run/calls").read_dir().unwrap().count(), 1);
}

#[test]
fn a_target_caps_the_number_and_the_length_of_calls() {
    let project = Project::new();
    project.target(&answering_peer(), "max_calls = 1\nmax_call_ms = 1500").many_cases(2);
    finish(&mut project.run_command("many.yaml", "bot")).refuses("`max_calls` is 1");
    project.case(&[""]).run("bot").exits(3).prints("max_call_ms");
    assert_eq!(hound::WavReader::open(project.path("run/calls/001-case/caller.wav")).unwrap().duration(), 24_000);
}

#[test]
fn two_runs_share_a_targets_cap_on_calls_at_once() {
    let project = Project::new();
    let hooks = "hooks = { reset = 'echo start >> log', after_call = 'echo end >> log' }";
    project.target(&answering_peer(), &format!("max_concurrent_calls = 1\n{hooks}")).case(&[""]);
    let start = |out| {
        Process::start(&mut project.command(&["run", "case.yaml", "--target", "bot", "--out", out, "--no-judge"]))
    };
    let mut first = start("first");
    wait_until(|| project.path("log").exists());
    assert_eq!([start("second").exit_code(), first.exit_code()], [0, 0]);
    assert_eq!(project.read("log"), "start\nend\nstart\nend\n");
}

#[test]
fn a_target_starts_its_bot_warms_it_up_and_stops_it_and_judging_can_wait() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let command = json!([env!("CARGO_BIN_EXE_voicerig"), "bot", "--listen", format!("ws://{address}")]);
    let project = Project::new();
    let settings = format!(
        "reply_pause_ms = 800\nwarm_up_calls = 1\nstart = {{ command = {command}, ready_text = 'listening on' }}"
    );
    project.target(&format!("ws://{address}"), &settings).case(&["user: Goodbye., expect: {says: thanks for calling}"]);
    project.typed("run case.yaml --target bot --out run --no-judge").exits(0);
    assert!(TcpStream::connect(address).is_err(), "the bot is still running");
    assert!(project.read("run/bot.log").contains("listening on"));
    assert!(!project.path("run/results.json").exists());

    project.typed("judge run").exits(0);
    let results = project.results();
    assert_eq!(results["summary"]["latency"]["count"], 1);
    assert!(results["warm_ups"][0]["turns"][0]["latency_ms"].is_number());
}

#[test]
fn a_bots_log_keeps_every_byte_but_a_secret_and_its_ready_text_needs_no_line_end() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let project = Project::new();
    project.write("bot.sh", r"printf '\304\343 key tok-'; sleep 0.3; printf '5521\nready'; sleep 60");
    let settings = "options = { bearer_env = 'BOT_KEY' }\nstart = { command = 'sh bot.sh', ready_text = 'ready' }";
    project.target(&format!("ws://{closed}"), settings).case(&[""]);
    let mut run = project.command(&["run", "case.yaml", "--target", "bot", "--out", "run", "--no-judge"]);
    finish(run.env("BOT_KEY", "tok-5521")).exits(3).tells("missing or spoiled");
    assert_eq!(std::fs::read(project.path("run/bot.log")).unwrap(), b"\xc4\xe3 key [secret]\nready");
}

#[test]
fn a_bot_that_dies_on_starting_is_reported_with_its_log() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let project = Project::new();
    let finished = project
        .target(&format!("ws://{closed}"), "start.command = 'echo no licence; exit 7'")
        .case(&[""])
        .run("bot")
        .exits(3);
    assert!(finished.stderr.contains("the bot has stopped (exit status: 7)"), "{}", finished.stderr);
    assert_eq!(project.read("run/bot.log"), "no licence\n");
}
