//! JUnit XML, Markdown and tables, and what happens when a report cannot be written.

use calamine::{Data, Reader, Xlsx, open_workbook};

use super::{HOSTILE, compare_with_a_baseline, project_with_a_run};

#[test]
fn the_exports_carry_the_verdicts_and_keep_a_bots_words_as_text() {
    let project = project_with_a_run();
    let junit = project.read("run/report/junit.xml");
    assert!(
        ["tests=\"4\"", "failures=\"2\"", "name=\"&lt;b&gt;refund&lt;/b&gt;\""].iter().all(|part| junit.contains(part)),
        "{junit}"
    );
    assert!(junit.contains("&lt;img") && !junit.contains("<img") && !junit.contains('\u{ffff}'));

    let turns = project.read("run/report/turns.csv");
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(turns.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][3], &rows[0][6]), (5, "fail", format!("'{HOSTILE}").as_str()));
    let mut workbook: Xlsx<_> = open_workbook(project.path("run/report/tables.xlsx")).unwrap();
    assert_eq!(workbook.sheet_names(), ["cases", "calls", "turns", "checks"]);
    let sheet = workbook.worksheet_range("turns").unwrap();
    assert!(matches!(&sheet[(1, 6)], Data::String(text) if text.starts_with("=1+1 </script>")));
    assert!(matches!(sheet[(1, 10)], Data::Float(_)), "a wait is a number");

    compare_with_a_baseline(&project);
    let markdown = project.read("run/report/summary.md");
    assert!(markdown.starts_with("## ❌ Do not ship") && markdown.contains(r"\<b\>refund\</b\>"), "{markdown}");
    let worse = markdown.split("### ").find(|part| part.starts_with("What got worse")).unwrap();
    assert!(worse.contains("**Forbidden words** (critical)") && !worse.contains("refund"), "{worse}");
    assert!(project.read("run/report/junit.xml").contains("<testsuite name=\"release gate\""));
    assert!(
        project
            .read("run/report/cases.csv")
            .lines()
            .any(|row| row.starts_with("parcel,fail") && row.ends_with("broke"))
    );

    project.typed("report run --language zh").exits(0);
    assert!(project.read("run/report/summary.md").starts_with("## ❌ 不要发布"));
    assert!(!project.path("run/report/comparison.csv").exists(), "it is from another report");
}

#[test]
fn a_report_that_cannot_be_written_loses_no_result_and_replaces_no_file_of_the_users() {
    let project = project_with_a_run();
    project.write("mine.html", "mine");
    project.typed("report run --single-file mine.html").refuses("--force");
    assert_eq!(project.read("mine.html"), "mine");
    project.typed("report run --single-file mine.html --force").exits(0);
    assert!(project.read("mine.html").starts_with("<!doctype html>"));
    project.typed("report .").refuses("not a run folder");

    ["results.json", "report.html"]
        .iter()
        .for_each(|name| std::fs::remove_file(project.path("run").join(name)).unwrap());
    std::fs::create_dir(project.path("run/report.html")).unwrap();
    project.typed("judge run").exits(1).tells("The results are safe");
    assert_eq!(project.results()["summary"]["failed"], 2);
    project.typed("report run").exits(3);

    std::fs::remove_dir(project.path("run/report.html")).unwrap();
    project.write("run/marks.json", "{").typed("judge run").exits(1).tells("marks.json");
    assert!(project.path("run/report.html").is_file() && project.read("run/marks.json") == "{");
}
