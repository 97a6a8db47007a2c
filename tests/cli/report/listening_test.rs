//! `voicerig listen`: a team rates apologies in Chromium.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use serde_json::{Value, json};

use super::{ENTER, NONE, copy_stored_call};
use crate::rig::browser::Browser;
use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::rig::voice::{tone, write_wav};

/// Keeps the pitch of each clip that the page plays.
const LISTEN: &str = "void ((start) => AudioBufferSourceNode.prototype.start = function (...timing) {
    const samples = this.buffer.getChannelData(0), rate = this.buffer.sampleRate;
    const middle = samples.subarray(0.3 * rate, 0.5 * rate);
    if (middle.length) (window.heard ??= []).push(5 * middle.filter((it, n) => it > 0 && middle[n - 1] <= 0).length);
    start.apply(this, timing);
})(AudioBufferSourceNode.prototype.start)";

/// The runs `dull` and `lively`, with six apologies each. Apology `n` is a tone of `200 + 40 n` Hz, by which a rater
/// can tell it, and has an expressiveness of `8 n`. Each run has its last once more, in another call.
fn project_with_apologies() -> Project {
    let project = Project::without_audio();
    for (run, first) in [("dull", 0), ("lively", 6)] {
        let mut results = Value::Null;
        let call = |(place, number): (usize, usize)| {
            let recording = format!("calls/{place}");
            results = copy_stored_call(&project, &format!("{run}/{recording}"));
            let hertz = 200.0 + 40.0 * number as f32;
            write_wav(&project.path(&format!("{run}/{recording}/bot.wav")), &tone(hertz, 900 + place, 16_000), 16_000);
            let mut call = results["calls"][0].clone();
            (call["case"], call["recording"]) = (json!(format!("secret-{place}")), json!(recording));
            let own = json!({
                "start_ms": 400, "end_ms": 550, "pitch_median_hz": hertz, "expressiveness": 8 * number, "flat": number < 3
            });
            call["turns"][0]["apology"].as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
            call
        };
        let calls: Vec<Value> = (first..first + 6).chain([first + 5]).enumerate().map(call).collect();
        (results["calls"], results["cases"]) = (calls.into(), json!([]));
        project.write(&format!("{run}/results.json"), &results.to_string());
    }
    project
}

/// With the address of its page.
fn listen(project: &Project, options: &[&str]) -> (Process, String) {
    let mut command = project.command(&["listen", "dull", "lively"]);
    let mut server = Process::start(command.args(options).stdout(Stdio::piped()).stderr(Stdio::piped()));
    let mut told = String::new();
    BufReader::new(server.0.stderr.as_mut().unwrap()).read_line(&mut told).unwrap();
    let url = told.trim().strip_prefix("Each rater opens ").expect(&told).to_owned();
    (server, url)
}

fn start_as(browser: &Browser, url: &str, rater: &str) {
    browser.visit(url);
    browser.value(LISTEN);
    browser.press(&format!("{rater}{ENTER}"));
}

/// Prefers the higher tone, and accepts those from `least` on.
fn answer(browser: &Browser, pair: usize, least: f64) {
    browser.shows("h1", &[&format!("Pair {pair} of 24")]);
    browser.shows("#hint", &["Answer all three questions"]);
    let [a, b]: [f64; 2] = serde_json::from_value(browser.value("heard.splice(0)")).unwrap();
    let keys = [(a > least, "y", "n"), (b > least, "u", "m"), (a > b, "1", "3")];
    browser.press(&keys.map(|(holds, yes, no)| if holds { yes } else { no }).concat());
}

#[test]
fn a_team_rates_blind_loses_nothing_to_a_crash_and_gets_its_floor() {
    let (project, browser) = (project_with_apologies(), Browser::start());
    let (server, url) = listen(&project, &["--address", "127.0.0.1:0"]);
    start_as(&browser, &url, "<b>QA</b>");
    for pair in 1..=6 {
        answer(&browser, pair, 420.0);
        browser.press(ENTER);
    }
    answer(&browser, 7, 420.0);
    let known = browser.value("document.documentElement.outerHTML + JSON.stringify(progress.pairs)").to_string();
    assert!(!known.contains("secret-") && !known.contains("sorry about that"));
    assert_eq!(browser.complaints(), NONE);

    // The answers stay on the page until they are on the disk.
    drop(server);
    browser.click("#save");
    assert!(browser.text("#problem .notice").starts_with("This pair is not saved yet"));
    project.typed("listen dull lively --results").exits(0).prints("Raters: 1").prints("No floor yet");
    let (mut server, again) = listen(&project, &["--address", url.split('/').nth(2).unwrap()]);
    assert_eq!(again, url);
    browser.click("#save");
    browser.shows("h1", &["Pair 8 of 24"]);
    start_as(&browser, &url, " <B>qa</b>");
    browser.shows("h1, .subject", &["<b>QA</b>", "Pair 8 of 24"]);

    // The second rater also accepts the best of the dull ones.
    start_as(&browser, &url, "客服");
    for pair in 1..=6 {
        answer(&browser, pair, 380.0);
        browser.press(ENTER);
    }
    browser.shows("h1", &["Pair 7 of 24"]);
    browser.click("#finish");
    assert!(browser.text(".notice").starts_with("The team's floor is 40; any from 33 to 48 fits as well."));
    browser.shows(".card:last-of-type td", &["<b>QA</b> · 客服", "11 / 12 κ 0.83", "6 / 6 κ 1.00"]);

    server.signal(libc::SIGINT);
    let mut printed = String::new();
    server.0.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
    assert!(server.exit_code() == 0 && printed.contains("--min-expressiveness 40"), "{printed}");
    let found = project.typed("listen dull lively --results --json").exits(0).json();
    assert_eq!([&found["floor"]["value"], &found["team"]["order"]["count"], &found["team"]["order"]["of"]], [40, 7, 7]);
    assert_eq!(found["team"]["flat"]["agreed"], json!({ "count": 9, "of": 11 }));
    assert_eq!(project.json("dull/ratings.json")["ratings"].as_array().unwrap().len(), 13);
}

#[test]
fn ratings_sent_at_once_are_all_kept_the_latest_counts_and_bad_ones_change_nothing() {
    let project = project_with_apologies();
    let servers = [listen(&project, &[]), listen(&project, &[])];
    assert!(servers.iter().all(|(_, url)| url.starts_with("http://127.0.0.1:")));
    net::install_provider();
    let client = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    let post = |url: &str, body: Value| client.post(format!("{url}visit")).json(&body).send().unwrap();
    let url = &servers[0].1;
    let pairs = post(url, json!({ "rater": "a" })).json::<Value>().unwrap()["pairs"].take();
    let rating = |rater: &str, apologies: &Value, is_accepted: bool| {
        let answer = json!({ "apologies": apologies, "accepted": [is_accepted, is_accepted], "preferred": "neither" });
        json!({ "rater": rater, "answer": answer })
    };
    std::thread::scope(|scope| {
        for (rater, (_, url)) in ["a", "b", "c", "d"].into_iter().zip(servers.iter().cycle()) {
            let (pairs, post, rating) = (&pairs, &post, &rating);
            scope.spawn(move || {
                for (pair, is_accepted) in (0..6).flat_map(|pair| [(pair, false), (pair, true)]) {
                    assert_eq!(post(url, rating(rater, &pairs[pair]["apologies"], is_accepted)).status(), 200);
                }
            });
        }
    });
    let kept = project.read("dull/ratings.json");
    assert_eq!(kept.matches("rated_at").count(), 48);
    project.typed("listen dull lively --results").exits(0).prints("the team accepts 12 and rejects 0");
    project.typed("listen dull --results").exits(0).prints("Ratings left out");

    let (ids, without_key) = (&pairs[0]["apologies"], url.rsplitn(3, '/').last().unwrap());
    for bad in
        [rating(" ", ids, true), rating("a", &json!([ids[0], "0"]), true), rating("a", &json!([ids[0], ids[0]]), true)]
    {
        assert_eq!(post(url, bad).status(), 400);
    }
    assert_eq!(post(&format!("{without_key}/"), rating("a", ids, true)).status(), 404);
    assert_eq!(project.read("dull/ratings.json"), kept);

    project.write("dull/ratings.json", &kept[..100]);
    assert!(post(url, rating("a", ids, true)).text().unwrap().contains("ratings.json"));
    project.typed("listen dull").refuses("ratings.json");
    assert_eq!(project.read("dull/ratings.json"), kept[..100]);
}

#[test]
fn what_cannot_be_rated_or_given_a_floor_is_explained() {
    let project = project_with_apologies();
    project.typed("listen nowhere").refuses("no such folder");
    project.typed("listen dull --address 8080").refuses("--address");
    let stored = copy_stored_call(&project, "old/calls/001-parcel");
    project.write("old/results.json", &stored.to_string()).typed("listen old").refuses("found 1 in all");

    project.write("dull/results.json", &project.read("dull/results.json").replace("\"expressiveness\"", "\"other\""));
    std::fs::remove_file(project.path("dull/calls/0/bot.wav")).unwrap();
    project.typed("listen dull --results").exits(0).tells("bot.wav").prints("Apologies: 5.").prints("voicerig judge");
}
