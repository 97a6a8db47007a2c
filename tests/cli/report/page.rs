//! Reading, finding and marking calls on the page.

use super::{HOSTILE, compare_with_a_baseline, project_with_a_run};
use crate::rig::browser::Browser;

const ENTER: &str = "\u{E007}";
const ESCAPE: &str = "\u{E00C}";
const TAB: &str = "\u{E004}";
const LISTED: &str = ".row b";
const OPEN: &str = ".call h2";
const NONE: [&str; 0] = [];

#[test]
fn the_page_says_what_got_worse_and_leads_to_the_calls_by_pointer_and_by_key_in_either_language() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    browser.open(&page, "");
    browser.shows(".decision :is(h1, p)", &["Do not ship", "2 of 4 cases failed, 1 of them critical."]);
    let caveats = browser.text(".caveats");
    assert!(
        ["1 check was skipped", "calls were text", "no baseline"].iter().all(|told| caveats.contains(told)),
        "{caveats}"
    );

    compare_with_a_baseline(&project);
    browser.open(&page, "");
    let worse = browser.text(".finding-list");
    assert!(worse.contains("Forbidden words") && !worse.contains("Required words"), "{worse}");
    browser.shows(".finding-list ~ .finding-list .what", &["Required words"]);
    browser.shows(".matrix tbody tr:nth-child(2) .cell", &["1 / 1", "0 / 1", "1 / 2"]);
    browser.click(".finding-list .what");
    browser.shows(LISTED, &["parcel"]);

    // The bot's words stand beside the baseline's, and as text.
    browser.shows(
        ".turn[data-turn='0'] .spoken",
        &["Where is my parcel?", HOSTILE, "Where is my parcel?", "I am sorry. Let me look."],
    );
    assert_eq!(
        browser.value("[window.ran, document.querySelectorAll('img, .row b b').length]"),
        serde_json::json!([null, 0])
    );

    browser.click(".filters a");
    browser.shows(LISTED, &["parcel", "<b>refund</b>", "退货", "hours"]);
    browser.click("select[name=scenario] [value=returns]");
    browser.shows(LISTED, &["<b>refund</b>", "退货"]);
    browser.click(".filters button[value=pass]");
    browser.shows(LISTED, &["退货"]);
    browser.press(&format!("c/MONEY desk{ENTER}"));
    browser.shows(LISTED, &["<b>refund</b>"]);
    browser.press(&format!("/\"desk money\"{ENTER}"));
    browser.shows(LISTED, &NONE);
    browser.press(&format!("/登记{ENTER}"));
    browser.shows(OPEN, &["退货"]);

    browser.press("c");
    browser.shows(OPEN, &["parcel"]);
    browser.press("jjjjk");
    browser.shows(OPEN, &["退货"]);
    browser.press(TAB);
    assert_eq!(browser.value("getComputedStyle(document.activeElement).outlineStyle"), "solid");
    browser.press("?");
    assert!(browser.text("dialog[open]").contains("The next call"));
    browser.press(ESCAPE);
    browser.shows("dialog", &NONE);
    browser.press("ls");
    browser.shows("h1", &["不要发布"]);

    browser.resize(360, 700);
    for fragment in ["", "view=calls", "view=calls&call=calls/001-parcel"] {
        browser.open(&page, fragment);
        browser.wait_for("document.documentElement.scrollWidth <= innerWidth", true);
    }
    project.typed("report run --language en").exits(0);
    browser.open(&page, "");
    browser.shows("h1", &["Do not ship"]);
    assert_eq!(browser.complaints(), NONE);
}

#[test]
fn marks_made_on_the_page_come_back_as_false_passes_and_disagreements() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    project.typed("marks run").refuses("has no marks");
    let save_as = |reviewer: &str| {
        browser.click("#marks");
        browser.value("document.getElementById('reviewer').select()");
        browser.press(&format!("{reviewer}{ENTER}"));
        browser.download(&format!("marks-{reviewer}.json")).display().to_string()
    };
    browser.open(&page, "view=calls");
    browser.press("rjrjrjw");
    browser.click(".remark");
    browser.press("it opens at ten");
    let first = save_as("qa-lead");

    // The marks outlast the page, and a second reviewer differs on the last.
    browser.open(&page, "view=calls&case=hours");
    browser.shows(".marking [aria-pressed=true]", &["Wrong"]);
    browser.click(".marking [data-verdict=pass]");
    let second = save_as("support-lead");

    let told = project.voicerig(&["marks", "run", &first, &second]).exits(1).stdout;
    for line in ["false passes    1 of the 2", "qa-lead says fail: it opens at ten", "agree on 3 of 4; kappa 0.50"] {
        assert!(told.contains(line), "{told}");
    }
    project.voicerig(&["marks", "run", &first]).exits(1).tells("0 new, 0 changed, 4 known");
    browser.open(&page, "");
    browser.shows("#part-review .tile .value", &["1 / 2", "0 / 2", "1 / 4"]);
    browser.click(".caveats a");
    browser.shows(LISTED, &["hours"]);
    assert_eq!(browser.complaints(), NONE);

    // Marks hold when the run is judged again: now the rig sides with the first reviewer.
    project.write("case.yaml", &super::CASES.replace("says: nine", "says: ten")).typed("judge run").exits(1);
    let review = &project.typed("marks run --json").exits(0).json();
    assert_eq!([&review["false_passes"]["count"], &review["false_failures"]["count"]], [0, 1]);

    // They are for these recordings alone, and a bad file keeps a good one out.
    let kept = project.read("run/marks.json");
    project
        .write("stray.json", &kept.replace("\"call\": \"", "\"call\": \"0"))
        .write("new.json", &kept.replace("qa-lead", "ops"));
    project.typed("marks run new.json stray.json").refuses("none of its marks");
    assert_eq!(project.read("run/marks.json"), kept);
}
