//! Retires a case by adding a line to its file, so that comments and layout stay as they are.

use std::path::Path;

use base::{Error, Result, Source, files, read_file};

use super::load::parse;
use super::{Case, Field, Retired};

/// Gives the ids that were retired: more than one for a template, whose rows go together.
pub fn retire(path: &Path, id: &str, retired: &Retired, checks: &[Field]) -> Result<Vec<String>> {
    let text = read_file(path)?;
    let (edited, ids) = with_retirement(&Source { path, text: &text }, id, retired, checks)?;
    let has_crlf = std::fs::read(path).is_ok_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
    let edited = if has_crlf { edited.replace('\n', "\r\n") } else { edited };
    // Through a link, and with the permissions that the file had.
    let real = path.canonicalize().map_err(|cause| Error::bad_file(path, cause))?;
    let permissions = real.metadata().map_err(|cause| Error::bad_file(path, cause))?.permissions();
    files::write_whole(&real, edited.as_bytes())?;
    std::fs::set_permissions(&real, permissions).map_err(|cause| Error::cannot_write(path, cause))?;
    Ok(ids)
}

/// Tries each place where the field could go, and takes the first at which the file reads as before but for that.
fn with_retirement(source: &Source, id: &str, retired: &Retired, checks: &[Field]) -> Result<(String, Vec<String>)> {
    let before = parse(source, checks)?;
    let quoted = |text: &String| serde_json::Value::from(text.as_str()).to_string();
    let mut fields = vec![format!("reason: {}", quoted(&retired.reason))];
    fields.extend(retired.reviewer.iter().map(|reviewer| format!("reviewer: {}", quoted(reviewer))));
    fields.extend(retired.date.map(|date| format!("date: {date}")));
    let field = format!("retired: {{{}}}", fields.join(", "));

    let mut start = 0;
    for line in source.text.split_inclusive('\n') {
        let (content, end) = (line.trim_start_matches("---").trim_start(), start + line.len());
        let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
        let insertions = if content.starts_with('{') {
            vec![(end - content.len() + 1, format!("{field}, "))]
        } else if content.trim_start_matches(['"', '\'']).starts_with("id") {
            [end, start].map(|at| (at, format!("{indent}{field}\n"))).into()
        } else {
            Vec::new()
        };
        start = end;
        for (at, insertion) in insertions {
            let edited = format!("{}{insertion}{}", &source.text[..at], &source.text[at..]);
            let Ok(after) = parse(&Source { text: &edited, ..*source }, checks) else { continue };
            let changed: Vec<(&Case, &Case)> = before.iter().zip(&after).filter(|(old, new)| old != new).collect();
            let is_only_retired =
                |(old, new): &(&Case, &Case)| **new == Case { retired: Some(retired.clone()), ..(*old).clone() };
            let ids: Vec<String> = changed.iter().map(|(old, _)| old.id.clone()).collect();
            if after.len() == before.len() && changed.iter().all(is_only_retired) && ids.iter().any(|own| own == id) {
                return Ok((edited, ids));
            }
        }
    }
    Err(Error::bad_file(source.path, format!("no safe place for the line was found; add this to `{id}`: {field}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_is_added_to_the_right_case_and_all_else_stays() {
        let retired =
            Retired { reason: "the \"offer\" ended: #1".into(), date: "2026-03-31".parse().ok(), reviewer: None };
        let field = r#"retired: {reason: "the \"offer\" ended: #1", date: 2026-03-31}"#;
        let first = "# Ours.\nid: a  # keep\ndescription: |\n  id: b\nturns: [{user: hi}]\n---\n";
        for second in [
            "id: b\n@\n# Why.\nturns: [{user: hi}]\n",
            "  turns:\n  - user: hi\n  @\n  'id': b",
            "@\nid:\n  b\nturns: [{user: hi}]",
            "{@, id: b, turns: [{user: hi}]}",
        ] {
            let plain = second.replace("  @\n", "").replace("@\n", "").replace("@, ", "");
            let source = Source { path: Path::new("a.yaml"), text: &format!("{first}{plain}") };
            let expected = (format!("{first}{}", second.replace('@', field)), vec!["b".to_owned()]);
            assert_eq!(with_retirement(&source, "b", &retired, &[]).unwrap(), expected);
        }
    }
}
