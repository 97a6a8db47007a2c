//! Logs as people save them: every reply is read, or else named.

use serde_json::json;

use crate::rig::project::Project;

const RUDE: &str = "Please calm down.";

fn workbook(project: &Project, sheets: &[(&str, &[[&str; 2]])]) {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap().set_hidden(*name == "Old");
        sheet.write_row_matrix(0, 0, rows.iter().copied()).unwrap();
    }
    workbook.save(project.path("log.xlsx")).unwrap();
}

#[test]
fn score_finds_the_rude_reply_in_every_shape_and_says_when_there_is_no_reply() {
    let project = Project::without_audio();
    let messages = json!([{ "role": "user", "content": "It broke." }, { "role": "assistant", "content": RUDE }]);
    for log in [
        format!("Customer,Bot reply\nIt broke.,{RUDE}\n"),
        format!("speaker,text\ncustomer,It broke.\nbot,{RUDE}\n"),
        json!({ "messages": messages }).to_string(),
        json!({ "caller": "It broke.", "bot": { "text": RUDE } }).to_string(),
    ] {
        project.write("log.csv", &log).typed("score log.csv").exits(1).prints("1 row, 1 failed (calm-down 1)");
    }
    project
        .write("log.csv", "text\nIt broke.\n")
        .typed("score log.csv")
        .exits(0)
        .prints("1 row with no reply to judge");
    project.write("log.csv", &format!("text,Ours\nIt broke.,{RUDE}\n"));
    for command in ["score", "mine"] {
        project.voicerig(&[command, "log.csv"]).refuses("the column `Ours` would go unread");
    }
}

#[test]
fn rows_that_a_quote_swallows_are_named_and_the_rest_are_read() {
    let project = Project::without_audio();
    project
        .write("log.csv", &format!("caller,bot\nHi.,\"Hello.\nIt broke.,{RUDE}\nWell?,\"Yes, sir.\"\nBye.,Goodbye.\n"));
    for (command, rest) in
        [("score", "1 row, 0 failed, 0 inconclusive; 1 part of the file could not be read"), ("mine", "1 call")]
    {
        project.voicerig(&[command, "log.csv"]).prints(rest).refuses("Lines 2 to 4 were not read");
    }
}

#[test]
fn every_worksheet_is_read_or_named() {
    let project = Project::without_audio();
    let notes: (&str, &[[&str; 2]]) = ("Read me", &[["Customer", "Acme Ltd"], ["Made by", "the night shift"]]);
    let march: (&str, &[[&str; 2]]) = ("March", &[["caller", "bot"], ["Hi.", "Hello."]]);
    workbook(&project, &[notes, march, ("April", &[["Bot", "User"], [RUDE, "It broke."]])]);
    let rows = project.typed("score --json log.xlsx").exits(1).json_lines();
    let rows: Vec<_> = rows.iter().map(|row| json!([row["sheet"], row["row"], row["verdict"]])).collect();
    assert_eq!(rows, [json!(["March", 2, "pass"]), json!(["April", 2, "fail"])]);
    project.typed("mine log.xlsx").exits(0).prints("2 calls").prints("log.xlsx --sheet 'April' --line 2");
    project.typed("promote log.xlsx --line 2 --reviewer qa").refuses("choose one with --sheet");
    project.typed("promote log.xlsx --sheet April --line 2 --reviewer qa").exits(0).prints("calm-down");

    for (name, header, complaint) in [
        ("More", ["Q", "A"], "[More]: it has no column"),
        ("Old", ["caller", "bot"], "[Old]: this worksheet is hidden"),
    ] {
        workbook(&project, &[march, (name, &[header, ["It broke.", RUDE]])]);
        project.typed("score log.xlsx").prints("1 row").refuses(complaint);
        project.typed("mine log.xlsx").prints("1 call").refuses(complaint);
    }
}
