//! Getting about the page: its history, its keys and its timeline.

use serde_json::json;

use super::{ENTER, LISTED, NONE, OPEN, copy_stored_call, project_with_a_run};
use crate::rig::browser::Browser;
use crate::rig::project::Project;

const PAGE_DOWN: &str = "\u{E00F}";
const RIGHT: &str = "\u{E014}";

#[test]
fn back_undoes_a_key_the_open_call_scrolls_and_an_unknown_call_is_named() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    for keys in ["/", "/money", "j", "jjj"] {
        browser.open(&page, "");
        browser.press(keys);
        browser.shows("h1", &NONE);
        browser.back();
        browser.shows("h1", &["Do not ship"]);
    }
    browser.open(&page, "view=calls");
    browser.press(&format!("jj/money{ENTER}"));
    for case in ["<b>refund</b>", "退货", "parcel"] {
        browser.shows(OPEN, &[case]);
        browser.back();
    }

    for (width, scrolled) in [(1200, "document.getElementById('pane').scrollTop"), (400, "scrollY")] {
        browser.resize(width, 300);
        browser.open(&page, "");
        browser.press(&format!("j{PAGE_DOWN}"));
        browser.shows(OPEN, &["parcel"]);
        browser.wait_for(&format!("{scrolled} > 100"), true);
        browser.press("j");
        browser.shows(OPEN, &["<b>refund</b>"]);
        browser.wait_for(scrolled, 0);
    }

    browser.open(&page, "call=calls/009-<i>gone");
    assert!(browser.text("#pane .notice").contains("no call “calls/009-<i>gone”"));
    browser.shows(OPEN, &NONE);
    browser.click(".back");
    browser.shows(LISTED, &["parcel", "<b>refund</b>", "退货", "hours"]);
    assert_eq!(browser.complaints(), NONE);
}

/// A stored call, with its one turn made into many short ones.
fn project_with_a_crowded_call() -> Project {
    let (project, evidence_file) = (Project::without_audio(), "run/calls/001-parcel/evidence.json");
    let mut results = copy_stored_call(&project, "run/calls/001-parcel");
    let mut evidence = project.json(evidence_file);
    let turn = |index: u32| {
        let (mut result, mut seen) = (results["calls"][0]["turns"][0].clone(), evidence["turns"][0].clone());
        for (edge, time) in [("caller_start", 0), ("caller_end", 50), ("reply_start", 100), ("reply_end", 250)] {
            seen["timing"][format!("{edge}_ms")] = json!(300 * index + time);
        }
        for (field, value) in [("start_ms", 300 * index + 100), ("end_ms", 300 * index + 200)] {
            result["apology"][field] = json!(value);
        }
        result["apology"]["expressiveness"] = json!(61.7);
        (result, seen)
    };
    let (turns, seen): (Vec<_>, Vec<_>) = (0..20).map(turn).unzip();
    (results["calls"][0]["turns"], evidence["turns"]) = (turns.into(), seen.into());
    project.write("run/results.json", &results.to_string()).write(evidence_file, &evidence.to_string());
    project.typed("report run").exits(0);
    project
}

#[test]
fn zooming_keeps_the_playhead_and_no_label_of_the_timeline_covers_another() {
    const LABELS: &str = "[...document.querySelectorAll('.reel span')]
        .filter(it => it.checkVisibility({ visibilityProperty: true })).map(it => it.getBoundingClientRect())";
    const MEET: &str = "a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom";
    const PLAYHEAD: &str = "(([head, frame]) => (head.left - frame.left) / frame.width)
        (['.reel .playhead', '.frame'].map(it => document.querySelector(it).getBoundingClientRect()))";
    let (project, browser) = (project_with_a_crowded_call(), Browser::start());
    browser.open(&project.path("run/report.html"), "view=calls");
    browser.text(".ruler span");
    let labels_are_apart = || browser.wait_for(&format!("{LABELS}.some((a, _, all) => all.some(b => {MEET}))"), false);
    labels_are_apart();
    browser.wait_for("document.querySelectorAll('.wait > :not(.is-crowded)').length > 5", true);
    assert!(browser.text(".figures .spoken").starts_with("Apology: not flat, expressiveness 61 “"));
    assert_eq!(browser.text(".contour .apology"), "Apology: not flat, expressiveness 61");

    browser.press(&RIGHT.repeat(2));
    browser.shows(".transport .time", &["0:04.0 / 0:07.7"]);
    let place = browser.value(PLAYHEAD);
    for keys in ["+", "+++", "--"] {
        browser.press(keys);
        browser.wait_for(&format!("Math.abs({PLAYHEAD} - {place}) < 0.01"), true);
        labels_are_apart();
    }
    browser.wait_for("document.querySelectorAll('.wait > .is-crowded').length", 0);
    // A step while paused, and a timeline that is drawn anew, keep it in sight too.
    for keys in [RIGHT, "l"] {
        browser.press(keys);
        browser.shows(".transport .time", &["0:06.0 / 0:07.7"]);
        browser.wait_for(&format!("Math.abs({PLAYHEAD} - 0.5) < 0.5"), true);
    }
    assert_eq!(browser.complaints(), NONE);
}
