//! What is clicked is what is heard.

use std::io::Write;

use serde_json::{Value, json};

use crate::rig::browser::Browser;
use crate::rig::project::{Project, assert_near};
use crate::rig::socket_peer::{Move, RATE, serve};
use crate::rig::voice::{read_wav, speech, write_wav};
use crate::support::finish;

/// For each track that the page plays, keeps the length played, and where in that the first and last loud sample lie.
const LISTEN: &str = "(() => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when, offset, length) {
        const rate = this.buffer.sampleRate;
        const samples = this.buffer.getChannelData(0).subarray(offset * rate, (offset + length) * rate);
        const isLoud = (sample) => Math.abs(sample) > 0.02;
        const inMs = (index) => (index < 0 ? null : (1000 * index) / rate);
        heard.push({ when, length: 1000 * length, first: inMs(samples.findIndex(isLoud)), last: inMs(samples.findLastIndex(isLoud)) });
        start.call(this, when, offset, length);
    };
})()";
/// The page plays this much on both sides of a turn.
const MARGIN_MS: f64 = 80.0;
const HEAD_START_MS: usize = 700;

/// The caller's track and the bot's, as `act` has them played.
fn hear(browser: &Browser, act: impl FnOnce()) -> [Value; 2] {
    browser.value("window.heard = []");
    act();
    browser.wait_for("heard.length", 2);
    let tracks: [Value; 2] = serde_json::from_value(browser.value("heard")).unwrap();
    assert_eq!(tracks[0]["when"], tracks[1]["when"]);
    tracks
}

/// Makes the recording one in which the input opened before the output, as a sound card's may.
fn open_the_input_early(project: &Project) {
    let path = project.path("run/calls/001-case/bot.wav");
    write_wav(&path, &[vec![0; HEAD_START_MS * RATE as usize / 1000], read_wav(&path).0].concat(), RATE);
    let mut events =
        std::fs::File::options().append(true).open(project.path("run/calls/001-case/events.jsonl")).unwrap();
    for (side, opened) in [("caller", HEAD_START_MS), ("bot", 0)] {
        writeln!(events, "{}", json!({ "at_ms": 0, "event": "anchor", "side": side, "sample": 0, "clock_ms": opened }))
            .unwrap();
    }
}

#[test]
fn a_turn_a_wait_and_an_apology_are_heard_where_they_are_drawn_also_from_a_single_file_elsewhere() {
    let reply = speech("I am so sorry about that. It comes on Friday.", RATE);
    let url = serve(&[], vec![Move::says(900, &reply).heard("Where is my pencil?")]);
    let project = Project::new();
    project.case(&["expect: {latency_ms: 500}"]);
    finish(project.run_command("case.yaml", &url).arg("--no-judge")).exits(0);
    open_the_input_early(&project);
    project.typed("judge run").exits(1);
    project.typed("report run --baseline run --single-file sent.html").exits(0);
    let (turn, elsewhere) = (project.turn(0), tempfile::tempdir().unwrap());
    let latency = turn["latency_ms"].as_f64().unwrap();
    std::fs::rename(project.path("sent.html"), elsewhere.path().join("sent.html")).unwrap();

    let browser = Browser::start();
    for page in [project.path("run/report.html"), elsewhere.path().join("sent.html")] {
        browser.open(&page, "view=calls");
        browser.value(LISTEN);
        let [caller, bot] = hear(&browser, || browser.click(".lane.bot .speech"));
        assert!(caller["first"].is_null(), "{caller}");
        assert_near(&bot["first"], MARGIN_MS, 30.0);
        assert_near(&bot["length"], reply.len() as f64 / 16.0 + 2.0 * MARGIN_MS, 120.0);

        let [caller, bot] = hear(&browser, || browser.click(".region.wait"));
        assert_near(&bot["first"], caller["last"].as_f64().unwrap() + latency, 80.0);
        assert_eq!(browser.text(".region.wait.fail").replace(',', ""), format!("{latency:.0}\u{a0}ms"));

        let [_, bot] = hear(&browser, || browser.click(".region.apology"));
        let apology = turn["apology"]["end_ms"].as_f64().unwrap() - turn["apology"]["start_ms"].as_f64().unwrap();
        assert_near(&bot["length"], apology + 2.0 * MARGIN_MS, 1.0);
        let [caller, _] = hear(&browser, || browser.press("b"));
        assert_near(&caller["first"], MARGIN_MS, 60.0);
        browser.shows(".timeline:has(.is-playing) strong", &["Baseline"]);

        assert!(browser.text(".contour .apology").starts_with("Apology: "));
        browser.shows(".panel:first-child .slip > *", &["parcel", "pencil"]);
        assert_eq!(browser.complaints(), [""; 0]);
        // The single file must do without it.
        let _ = std::fs::rename(project.path("run"), project.path("gone"));
    }

    // Without its audio, the page says so and shows the rest.
    std::fs::remove_dir_all(project.path("gone/report")).unwrap();
    browser.open(&project.path("gone/report.html"), "view=calls");
    assert!(browser.text(".timelines .note").contains("--single-file"));
    std::fs::remove_file(project.path("gone/calls/001-case/bot.wav")).unwrap();
    project.typed("report gone").exits(0);
    browser.open(&project.path("gone/report.html"), "view=calls");
    assert!(browser.text(".listen .note").contains("bot.wav"));
    assert!(browser.text(".panel").contains("Friday"));
}
