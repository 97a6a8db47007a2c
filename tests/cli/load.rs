//! Repeats, calls at once, and shards.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::{Arc, Barrier};
use std::time::Duration;

use serde_json::{Value, json};

use crate::rig::process::{Process, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::text_peer::{TextPeer, echo_cases, timeless};
use crate::rig::voice::speech;
use crate::support::{Finished, finish};

fn project(peer: &TextPeer, settings: &str, ids: &[&str]) -> Project {
    let project = Project::without_audio();
    project.target(&peer.url, settings).write("cases.yaml", &echo_cases(ids));
    project
}

fn command(project: &Project, options: &str) -> Command {
    project.command(&format!("run cases.yaml --target bot {options}").split(' ').collect::<Vec<_>>())
}

fn run(project: &Project, options: &str) -> Finished {
    finish(&mut command(project, options))
}

fn calls(results: &Value) -> Vec<String> {
    let name = |call: &Value| format!("{} {}", call["case"].as_str().unwrap(), call["repeat"]);
    results["calls"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn chosen_cases_are_repeated_and_those_that_failed_can_be_called_again() {
    let peer = TextPeer::echo();
    let project = project(&peer, "bot_version = 'from-target'", &["apple", "badger", "cherry"]);
    let options = "--out first --tag a,b --repeat 2 --bot-version 2.4";
    run(&project, options).exits(1);
    let first = project.results_in("first");
    assert_eq!(calls(&first), ["apple 0", "badger 0", "apple 1", "badger 1"]);
    assert_eq!([&first["origin"]["bot_version"], &first["load"]], [&json!("2.4"), &Value::Null]);
    let fingerprint = |call: usize| &first["calls"][call]["fingerprint"]["case"];
    assert!(fingerprint(0) == fingerprint(2) && fingerprint(0) != fingerprint(1));

    run(&project, &(options.replace("2.4", "2.5") + " --resume")).refuses("--bot-version `2.4`, not");
    run(&project, &(options.replace("repeat 2", "repeat 3") + " --resume")).refuses("--repeat 2, not 3");
    run(&project, "--out first --rerun-failed first --resume").refuses("never replaced");
    run(&project, "--out none --rerun-failed first --tag a").refuses("not among the cases chosen: badger");

    run(&project, "--out again --rerun-failed first --repeat 2").exits(1);
    std::fs::remove_dir_all(project.path("again/calls/001-badger_2")).unwrap();
    peer.requests();
    run(&project, "--out again --rerun-failed first --repeat 2 --resume").exits(1);
    assert_eq!(peer.requests().len(), 1);
    assert_eq!(calls(&project.results_in("again")), ["badger 0", "badger 1"]);
    assert_eq!(project.results_in("again")["origin"]["bot_version"], "from-target");
    assert_eq!(project.results_in("first"), first);
}

#[test]
fn a_bot_that_gives_way_under_load_shows_where() {
    // The first call is alone, and the next four wait for each other.
    let together = Barrier::new(4);
    let peer = TextPeer::serve(move |request| {
        if request.text == "alone" {
            return request.text.clone();
        }
        together.wait();
        std::thread::sleep(Duration::from_millis(600));
        "busy".into()
    });
    let project = project(&peer, "", &["alone", "b", "c", "d", "e"]);
    let finished = run(&project, "--out run --concurrency 4 --ramp-up 900ms").exits(1);
    let requests = peer.requests();
    assert_eq!(requests.iter().map(|request| request.in_progress).collect::<Vec<_>>(), [1, 1, 2, 3, 4]);
    assert!(requests[4].at - requests[0].at > Duration::from_millis(600), "the calls did not ramp up");

    let load = &project.results()["load"];
    let levels = load["levels"].as_array().unwrap();
    let (least, most) = (&levels[0], levels.last().unwrap());
    let turns = |level: &Value, kind: &str| level[kind].as_u64().unwrap() + level["rig_behind"].as_u64().unwrap();
    assert_eq!([&load["peak_calls"], &least["most_calls"], &most["fewest_calls"]], [4, 1, 4]);
    assert!(turns(least, "passed") == 1 && turns(most, "failed") >= 2 && most["passed"] == 0, "{load}");
    assert!(finished.stdout.contains("up to 4 calls at once"), "{}", finished.stdout);
}

#[test]
fn a_rig_that_is_held_up_says_so_and_does_not_blame_the_bot() {
    let (asked, stopped) = (Arc::new(Barrier::new(3)), Arc::new(Barrier::new(3)));
    let barriers = [asked.clone(), stopped.clone()];
    let peer = TextPeer::serve(move |_| barriers.iter().map(|barrier| barrier.wait()).map(|_| "Yes.").collect());
    let project = project(&peer, "", &[]);
    project.write("cases.yaml", "id: a\nturns: [{user: hi, reply_timeout_ms: 900, expect: {latency_ms: 800}}]");
    let mut rig = Process::start(&mut command(&project, "--out run --repeat 2 --concurrency 2"));
    asked.wait();
    std::thread::sleep(Duration::from_millis(100));
    rig.signal(libc::SIGSTOP);
    stopped.wait();
    std::thread::sleep(Duration::from_millis(1200));
    rig.signal(libc::SIGCONT);
    assert_eq!(rig.exit_code(), 3);
    assert_eq!(project.not_passed(), ["1 latency_ms inconclusive"]);
    assert_eq!(project.results()["load"]["rig_behind"]["turns"], 2);

    // A slow disk can put off the reply's entry until well after the hold-up.
    let events = "run/calls/001-a/events.jsonl";
    let put_off = |line: &str| {
        let mut entry: serde_json::Value = serde_json::from_str(line).unwrap();
        if entry["event"] == "replied" {
            entry["at_ms"] = (entry["at_ms"].as_f64().unwrap() + 200.0).into();
        }
        format!("{entry}\n")
    };
    project.write(events, &project.read(events).lines().map(put_off).collect::<String>());
    project.typed("judge run").exits(3).prints("the rig itself fell behind in 2 turns");
}

#[test]
fn voice_calls_overlap_and_keep_their_own_times() {
    let url = socket_peer::serve(&[], vec![Move::says(640, &speech("Got it.", RATE)).heard("Where is my parcel?")]);
    let project = Project::new();
    project.target(&format!("{url}&handoff_wait_ms=0"), "telemetry_log = 'bot.jsonl'");
    project.write(
        "cases.yaml",
        "id: a\nturns: [{user: 'Where is my parcel?', audio: caller.wav, expect: {heard: parcel}}]",
    );
    run(&project, "--out run --repeat 3 --concurrency 3").exits(0).tells("not read while calls overlap");
    for call in project.results()["calls"].as_array().unwrap() {
        let turn = &call["turns"][0];
        assert_near(&turn["latency_ms"], 640.0, 8.0 + turn["latency_uncertainty_ms"].as_f64().unwrap());
        assert_eq!([&turn["calls_in_progress"], &turn["heard"]], [&json!(3), &json!("Where is my parcel?")]);
        assert!(call["fingerprint"]["clips"].is_string() && call["fingerprint"]["models"][0] == "base");
    }
}

#[test]
fn a_load_that_cannot_be_carried_is_refused_before_any_call() {
    let peer = TextPeer::echo();
    let project = project(&peer, "max_concurrent_calls = 50\nmax_calls = 99", &["a"]);
    run(&project, "--out run --concurrency 51").refuses("`max_concurrent_calls` is 50");
    run(&project, "--out run --repeat 100 --shard 1/2").refuses("`max_calls` is 99");
    run(&project, "--out run --concurrency 2 --ramp-up 30").refuses("with its unit");
    let on_a_card = ["run", "cases.yaml", "--target", "device:", "--out", "run", "--concurrency", "2"];
    project.voicerig(&on_a_card).refuses("one call at a time");

    let with_files = |soft, hard| {
        let mut command = command(&project, "--out run --repeat 40 --concurrency 40 --no-judge");
        let limit = libc::rlimit { rlim_cur: soft, rlim_max: hard };
        let set_limit = move || match unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &limit) } {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error()),
        };
        unsafe { command.pre_exec(set_limit) };
        finish(&mut command)
    };
    with_files(30, 100).refuses("open files");
    assert!(peer.requests().is_empty() && !project.path("run").exists());
    with_files(30, 1000).exits(0);
}

#[test]
fn a_role_keeps_to_its_rate_and_holds_up_no_other() {
    let peer = TextPeer::echo();
    let project = project(&peer, "roles = { analyst = { calls_per_minute = 60 }, guest = {} }", &[]);
    let case = |role| format!("id: {role}\nrole: {role}\nturns: [{{user: {role}}}]\n");
    project.write("cases.yaml", &["analyst", "guest"].map(case).join("---\n"));
    run(&project, "--out run --rate analist=5").refuses("did you mean `analyst`?");
    run(&project, "--out run --repeat 2 --no-judge").exits(0);
    let requests = peer.requests();
    assert_eq!(
        requests.iter().map(|request| &request.text).collect::<Vec<_>>(),
        ["analyst", "guest", "guest", "analyst"]
    );
    assert!(requests[3].at - requests[0].at > Duration::from_millis(700));
}

#[test]
fn ctrl_c_starts_no_more_calls() {
    let peer = TextPeer::echo();
    let project = project(&peer, "", &["a"]);
    let mut rig = Process::start(&mut command(&project, "--out run --repeat 3 --concurrency 3 --rate 1"));
    wait_until(|| project.path("run/calls/001-a").exists());
    rig.signal(libc::SIGINT);
    assert_eq!(rig.exit_code(), 3);
    assert_eq!(project.results()["not_called"], json!(["a", "a"]));
}

#[test]
fn merged_shards_equal_the_unsharded_run() {
    let peer = TextPeer::echo();
    let project = project(&peer, "warm_up_calls = 1", &["apple", "badger", "cherry", "damson"]);
    run(&project, "--out whole --repeat 2").exits(1);
    run(&project, "--out 1 --repeat 2 --shard 1/3").exits(0);
    run(&project, "--out 2 --repeat 2 --shard 2/3 --no-judge").exits(0);
    run(&project, "--out 3 --repeat 2 --shard 3/3").exits(1);
    assert_eq!(project.results_in("3")["shard"], json!({ "index": 3, "count": 3 }));
    project.typed("merge 3 1 2 --out merged").exits(1);
    let merged = project.results_in("merged");
    assert_eq!(timeless(merged.clone()), timeless(project.results_in("whole")));

    // It is a run like any other, and needs its shards no more.
    ["1", "2", "3"].iter().for_each(|shard| std::fs::remove_dir_all(project.path(shard)).unwrap());
    project.typed("judge merged").exits(1);
    assert_eq!(project.results_in("merged"), merged);
}

#[test]
fn shards_that_are_missing_doubled_or_of_another_run_never_pass() {
    let peer = TextPeer::echo();
    let project = project(&peer, "", &["apple", "cherry"]);
    let merge = |shards: &[&str]| project.voicerig(&[&["merge", "--out", "run"], shards].concat());
    for options in [
        "--out one --shard 1/2",
        "--out twin --shard 1/2",
        "--out third --shard 2/3",
        "--out newer --shard 2/2 --bot-version 2",
        "--out whole",
    ] {
        run(&project, &format!("{options} --no-judge")).exits(0);
    }
    project.write("cases.yaml", &echo_cases(&["apple", "cherry"]).replace("says: cherry", "says: plum"));
    run(&project, "--out edited --shard 2/2 --no-judge").exits(0);
    for (other, complaint) in [
        ("one", "this is shard 1/2, and so is one"),
        ("twin", "this is shard 1/2, and so is one"),
        ("third", "is one of 3, not of 2"),
        ("newer", "--bot-version `2`"),
        ("edited", "another version of the cases"),
        ("whole", "without --shard"),
    ] {
        merge(&["one", other]).refuses(complaint);
    }
    assert!(!project.path("run").exists());
    merge(&["one"]).exits(3).tells("Shard 2/2 is missing");
    assert_eq!(project.results()["not_called"], json!(["cherry"]));
    merge(&["one"]).refuses("holds a run already");

    project.write("cases.yaml", &echo_cases(&["apple", "cherry"]));
    run(&project, "--out one --shard 2/2 --resume").refuses("is shard 1/2, not shard 2/2");
    run(&project, "--out run --resume").exits(0);
}

#[test]
fn shards_that_run_side_by_side_add_up_to_one_load() {
    let together = Barrier::new(4);
    let peer = TextPeer::serve(move |request| {
        together.wait();
        std::thread::sleep(Duration::from_millis(600));
        request.text.clone()
    });
    let project = project(&peer, "", &["a"]);
    let start = |shard| {
        let options = format!("--out {shard} --shard {shard}/2 --repeat 4 --concurrency 2 --no-judge");
        Process::start(&mut command(&project, &options))
    };
    assert_eq!([start(1), start(2)].map(|mut shard| shard.exit_code()), [0, 0]);
    project.typed("merge 1 2 --out run").exits(0);
    assert_eq!(project.results()["load"]["peak_calls"], 4);
}
