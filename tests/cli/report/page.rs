//! Reading and finding calls on the page.

use super::{ENTER, ESCAPE, HOSTILE, LISTED, NONE, OPEN, compare_with_a_baseline, project_with_a_run};
use crate::rig::browser::Browser;

const TAB: &str = "\u{E004}";

#[test]
fn the_page_says_what_got_worse_and_leads_to_the_calls_by_pointer_and_by_key_in_either_language() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    let page = project.path("run/report.html");
    browser.open(&page, "");
    browser.shows(".decision :is(h1, p)", &["Do not ship", "2 of 4 cases failed, 1 of them critical."]);
    browser.shows(".finding-list .cases a", &["parcel", "parcel", "parcel", "<b>refund</b>"]);
    browser.shows(".caveats .cases", &["parcel"]);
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
fn a_search_finds_labels_in_either_language_and_shows_where_each_word_is() {
    const HIGHLIGHTED: &str =
        "[...CSS.highlights.get('found')].map(it => it.startContainer.data.slice(it.startOffset, it.endOffset))";
    let (project, browser) = (project_with_a_run(), Browser::start());
    let mut results = project.results();
    results["calls"][1]["priority"] = "P0".into();
    // Folding makes two letters of the first, and of the second.
    results["calls"][3]["turns"][0]["reply_text"] = "The ofﬁce in İzmir opens at ＮＩＮＥ.".into();
    let checks = results["calls"][1]["turns"][0]["checks"].as_array_mut().unwrap();
    checks.iter_mut().for_each(|check| check["stage"] = "mic".into());
    project.write("run/results.json", &results.to_string()).typed("report run").exits(0);
    browser.open(&project.path("run/report.html"), "");
    for (search, case, place) in [
        ("critical", "parcel", "Severity: critical"),
        ("p0", "<b>refund</b>", "Priority: P0"),
        ("endpointing", "<b>refund</b>", "Stage: Endpointing"),
        ("端点", "<b>refund</b>", "Stage: 端点检测"),
        ("goodbye", "parcel", "Turn 2 · Bot: Goodbye."),
        ("office nine", "hours", "Turn 1 · Bot: The ofﬁce in İzmir opens at ＮＩＮＥ."),
    ] {
        browser.press(&format!("/{search}{ENTER}"));
        browser.shows(LISTED, &[case]);
        browser.shows(".row .hit", &[place]);
    }
    browser.shows(".hit mark", &["ofﬁce", "ＮＩＮＥ"]);
    browser.wait_for(HIGHLIGHTED, &["ofﬁce", "ＮＩＮＥ"][..]);
    assert_eq!(browser.complaints(), NONE);
}

#[test]
fn in_chinese_every_reason_is_chinese_and_the_bots_words_are_its_own() {
    let (project, browser) = (project_with_a_run(), Browser::start());
    compare_with_a_baseline(&project);
    project.typed("report run --baseline before --language zh").exits(0);
    assert!(project.read("run/report/summary.md").contains("回复中没有这句话"));
    browser.open(&project.path("run/report.html"), "");
    browser.shows(".finding-list ~ .finding-list .reason", &["回复中没有这句话"]);
    let untranslated = "[...CALLS.flatMap(checksOf), ...DATA.overview.worse, ...COMPARISON.rules]
        .map(it => it.reason).filter(it => !CHINESE_REASONS.has(it))";
    browser.wait_for(untranslated, &NONE[..]);
    browser.press(&format!("/机器人写了{ENTER}"));
    browser.shows(OPEN, &["parcel"]);
    assert!(browser.text(".checks").contains("机器人写了“calm down”"));
    browser.press("l");
    assert!(browser.text(".checks").contains("the bot wrote \"calm down\""));
}
