use std::collections::BTreeSet;

use crate::checks::definition::{Applies, Run};
use crate::checks::response::HELPFUL_ERROR;
use crate::checks::{Bucket, CHECKS, Definition, FIELDS};

fn row(check: &&Definition) -> String {
    let applies = match (check.applies, check.run) {
        (Applies::ByDefault { .. }, _) => " (default)",
        (Applies::Automatically, _) => " (automatic)",
        (_, Run::Call(_)) => " (call)",
        _ => "",
    };
    let knowledge =
        check.knowledge.map(|knowledge| format!("*{knowledge:?}*").replace("TurnWords", "turn words").to_lowercase());
    let need = Some(check.need.to_string()).filter(|need| !need.is_empty());
    let needs = need.into_iter().chain(knowledge).collect::<Vec<_>>().join(", ");
    format!("| `{}`{applies} | {} | {} | {needs} |\n", check.name, check.summary, check.group).replace("|  |", "| |")
}

#[test]
fn the_manual_has_the_table_of_checks() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let (start, end) = (manual.find("<!-- checks -->").unwrap(), manual.find("<!-- /checks -->").unwrap());
    let head = "<!-- checks -->\n| Check | Passes when | Bucket | Needs |\n| --- | --- | --- | --- |\n";
    let table = head.to_owned() + &CHECKS.iter().map(row).collect::<String>();
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        std::fs::write(path, [&manual[..start], &table, &manual[end..]].concat()).unwrap();
    }
    assert!(manual[start..end] == table, "the manual's table is stale; run this test with UPDATE_MANUAL=1");
}

#[test]
fn every_expectation_has_one_check_and_its_summary_in_the_schema() {
    assert_eq!(CHECKS.iter().map(|check| check.name).collect::<BTreeSet<_>>().len(), CHECKS.len());
    let schema = format::case::schema(&FIELDS).to_value();
    for holder in ["Expect", "ConversationExpect"] {
        let fields = schema["definitions"][holder]["properties"].as_object().unwrap();
        for (name, field) in fields.iter().filter(|(name, _)| *name != "completes_task") {
            let check = CHECKS.iter().find(|check| check.name == name).unwrap_or_else(|| panic!("{name} has no check"));
            assert_eq!(field["description"], check.summary);
        }
    }
}

#[test]
fn a_helpful_error_is_compared_among_the_actions() {
    assert_eq!(HELPFUL_ERROR.group, Bucket::Actions);
}
