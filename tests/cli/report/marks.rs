//! Marking verdicts on the page, saving the marks and importing them.

use super::{ENTER, LISTED, NONE, OPEN, project_with_a_run};
use crate::rig::browser::Browser;

const NOTE: &str = "document.querySelector('.remark').value";
const WRONG: &str = ".marking .choices button:last-child";

/// Gives the file's path.
fn save_as(browser: &Browser, reviewer: &str) -> String {
    browser.click("#marks");
    browser.value("document.getElementById('reviewer').select()");
    browser.press(&format!("{reviewer}{ENTER}"));
    browser.download(&format!("marks-{reviewer}.json")).display().to_string()
}

#[test]
fn marks_made_on_the_page_come_back_as_false_passes_and_disagreements() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    project.typed("marks run").refuses("has no marks");
    browser.open(&page, "view=calls");
    browser.press("rjrjrjw");
    browser.press("it opens at ten");
    let first = save_as(&browser, "qa-lead");

    // The marks outlast the page, and a second reviewer differs on the last.
    browser.open(&page, "view=calls&case=hours");
    browser.shows(".marking [aria-pressed=true]", &["Wrong"]);
    browser.click(".marking [data-verdict=pass]");
    let second = save_as(&browser, "support-lead");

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

#[test]
fn a_note_outlasts_shortcuts_further_clicks_and_a_second_tab() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    let tabs = [(); 2].map(|()| {
        let tab = browser.new_tab();
        browser.open(&page, "view=calls&call=calls/001-parcel");
        tab
    });

    // Nearly every letter of the note is also a shortcut.
    browser.switch_to(&tabs[0]);
    browser.click(WRONG);
    browser.press("words looked just right");
    browser.click(WRONG);
    browser.shows(".marking [aria-pressed=true]", &["Wrong"]);
    browser.shows(OPEN, &["parcel"]);
    browser.click("#unmark");
    browser.shows(".marking [aria-pressed=true]", &NONE);
    browser.click(WRONG);
    browser.wait_for(NOTE, "words looked just right");
    let early = project.path("early.json");
    std::fs::rename(save_as(&browser, "qa"), &early).unwrap();

    browser.switch_to(&tabs[1]);
    browser.wait_for(NOTE, "words looked just right");
    browser.click(WRONG);
    browser.press(&format!(" to me{ENTER}jr"));

    // A tab is told nothing of what it stores itself, just as one that sleeps is told nothing.
    browser.switch_to(&tabs[0]);
    browser.click(WRONG);
    browser.value("changeMark(listing.open, { note: 'words looked just right to me too' }), document.querySelector('.remark').value = 'stale'");
    browser.press("!");
    browser.shows("#marks", &["Save 2 marks"]);
    let late = save_as(&browser, "qa");

    // The earlier file has the same mark with a shorter note, and does not replace it.
    let told = project.voicerig(&["marks", "run", &late, early.to_str().unwrap()]).exits(0);
    told.tells("2 new, 0 changed")
        .tells("0 changed, 1 known")
        .prints("qa says pass: words looked just right to me too!");
    assert_eq!(browser.complaints(), NONE);
}

#[test]
fn marks_can_be_saved_where_the_browser_keeps_nothing() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    browser.open(&project.path("run/report.html"), "view=calls");
    browser.value("void (Storage.prototype.setItem = () => { throw new Error('full'); })");
    browser.press(&format!("wfine{ENTER}jrk"));
    browser.wait_for(NOTE, "fine");
    project.voicerig(&["marks", "run", &save_as(&browser, "qa")]).exits(0).tells("2 new").prints("qa says pass: fine");
}
