//! Finds and reads case files.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use base::{Error, Result, Source, closest, read_file, suggestion};
use serde::de::DeserializeOwned;
use serde_saphyr::Error as YamlError;
use serde_saphyr::budget::BudgetBreach;

use super::fields::Places;
use super::{Case, Field, fields, resolve, template};

/// A case and the file that it came from. The paths inside are absolute.
#[derive(Debug, Clone)]
pub struct CaseFile {
    pub path: PathBuf,
    pub case: Case,
}

/// The cases in these files and folders, in order. The error names every bad file, not only the first.
pub fn load_all(paths: &[PathBuf], clips_needed: bool, fields: &[Field]) -> Result<Vec<CaseFile>> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { yaml_files(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            return Err(Error::bad_file(path, "this folder holds no .yaml or .yml file"));
        }
        files.extend(found);
    }
    let (mut cases, mut problems) = (Vec::new(), Vec::new());
    let mut owners: HashMap<String, &Path> = HashMap::new();
    for path in &files {
        let loaded = load_file(path, clips_needed, fields).map_err(|error| problems.push(error.to_string()));
        for file in loaded.unwrap_or_default() {
            if let Some(first) = owners.insert(file.case.id.clone(), path) {
                let (id, first) = (&file.case.id, first.display());
                problems.push(format!("{}: the id `{id}` is taken by a case in {first}", path.display()));
            }
            cases.push(file);
        }
    }
    if problems.is_empty() { Ok(cases) } else { Err(Error::input(problems.join("\n"))) }
}

/// One case for each YAML document in the file.
pub fn load_file(path: &Path, clips_needed: bool, fields: &[Field]) -> Result<Vec<CaseFile>> {
    let source = Source { path, text: &read_file(path)? };
    let absolute = std::path::absolute(path).map_err(|cause| Error::bad_file(path, cause))?;
    let folder = absolute.parent().unwrap_or(&absolute);
    let mut cases = parse(&source, fields)?;
    for clip in cases.iter_mut().flat_map(Case::paths_mut) {
        let typed = clip.display().to_string();
        *clip = resolve(folder, clip);
        if clips_needed && !clip.is_file() {
            return Err(source.error_on(&typed, missing_clip(&typed, clip)));
        }
    }
    for file in cases.iter_mut().flat_map(|case| &mut case.caller).flat_map(|caller| &mut caller.files) {
        *file = resolve(folder, file);
    }
    Ok(cases.into_iter().map(|case| CaseFile { path: absolute.clone(), case }).collect())
}

pub(super) fn parse(source: &Source, fields: &[Field]) -> Result<Vec<Case>> {
    let Some(documents) = template::expand(source)? else { return parse_yaml(source.text, source, fields) };
    let mut cases = Vec::new();
    for document in documents {
        let with_row = |error: Error| match document.row {
            Some(row) => Error::input(format!("{error}\n  with row {row} of `parameters`")),
            None => error,
        };
        for mut case in parse_yaml(&document.yaml, source, fields).map_err(with_row)? {
            case.id.extend(document.row.filter(|_| document.needs_number).map(|row| format!("-{row}")));
            cases.push(case);
        }
    }
    Ok(cases)
}

/// The lines of `yaml` are those of `source`.
fn parse_yaml(yaml: &str, source: &Source, fields: &[Field]) -> Result<Vec<Case>> {
    let cases: Vec<Case> = documents(yaml, source)?;
    for (document, case) in cases.iter().enumerate() {
        let mut problems =
            case.expectations().enumerate().filter_map(|(at, it)| Some((at, fields::problem(it, fields)?)));
        if let Some((index, (name, problem))) = problems.next() {
            return documents::<Places>(yaml, source)?[document].error(source, index, name, &problem);
        }
    }
    if let Some(case) = cases.iter().find(|case| case.turns.is_empty() && !case.is_reacting()) {
        return Err(source.error_on(&case.id, "`turns` is missing; add a line `turns: …`, or a reacting `caller`"));
    }
    if cases.is_empty() {
        return Err(source.error_at(1, 1, "the file holds no case; the smallest is an `id` and one of `turns`"));
    }
    Ok(cases)
}

/// Another file that is written as cases are.
pub fn parse_document<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let found = <[T; 1]>::try_from(documents(source.text, source)?);
    found.map(|[document]| document).map_err(|_| source.error_at(1, 1, "the file must hold one YAML document"))
}

fn documents<T: DeserializeOwned>(yaml: &str, source: &Source) -> Result<Vec<T>> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        // The file's size bounds all but aliases. A ratio would refuse one set of checks that many cases share.
        budget: serde_saphyr::budget! {
            max_depth: 64,
            max_aliases: 50_000,
            max_documents: 100_000,
            max_nodes: 4_000_000,
            max_events: 8_000_000,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_multiple_with_options(yaml, options).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |place| (place.line() as usize, place.column() as usize));
        let (line, column) = (line.max(1), column.max(1));
        // The parser blames a tab on the value before it.
        let is_syntax = matches!(error.without_snippet(), YamlError::ExternalMessage { .. });
        let mut near =
            source.text.lines().enumerate().skip(line - 1).filter(|(_, text)| !text.trim().is_empty()).take(2);
        let tabbed = near.find(|(_, text)| is_indented_with_tab(text));
        let (line, column) = tabbed.filter(|_| is_syntax).map_or((line, column), |(index, _)| (index + 1, 1));
        source.error_at(line, column, explain(&error, source.text.lines().nth(line - 1).unwrap_or("")))
    })
}

fn explain(error: &YamlError, line: &str) -> String {
    match error.without_snippet() {
        YamlError::SerdeUnknownField { field, expected, .. } if !field.contains('：') => {
            format!("unknown field `{field}`; {}", suggestion(field, expected.iter().copied()))
        }
        YamlError::SerdeUnknownVariant { variant, expected, .. } => {
            format!("`{variant}` is not allowed here; {}", suggestion(variant, expected.iter().copied()))
        }
        YamlError::SerdeMissingField { field, .. } => format!("`{field}` is missing; add a line `{field}: …`"),
        YamlError::Budget { breach: BudgetBreach::Depth { .. }, .. } => "it is nested more than 64 deep".into(),
        YamlError::Budget { .. }
        | YamlError::AliasReplayLimitExceeded { .. }
        | YamlError::AliasExpansionLimitExceeded { .. }
        | YamlError::AliasReplayStackDepthExceeded { .. } => {
            "with its aliases written out, the file is larger than the limit; split it, or use fewer".into()
        }
        other => {
            let message = other.to_string();
            let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            syntax_hint(line).map_or(message.into(), |hint| format!("{message}; {hint}"))
        }
    }
}

/// The commonest mistakes in hand-written YAML.
fn syntax_hint(line: &str) -> Option<&'static str> {
    let value = line.split_once(": ").map(|(_, value)| value.trim());
    if is_indented_with_tab(line) {
        Some("indent with spaces, not tabs")
    } else if line.starts_with("```") {
        Some("take out the lines of backticks around it")
    } else if line.contains(":\u{A0}") || line.contains(":\u{3000}") {
        Some("the space after the colon is not an ordinary one; type it again")
    } else if value.is_none() && line.contains('：') {
        Some(fields::USE_ASCII_COLON)
    } else if value.is_some_and(|value| value.contains(": ") && !value.starts_with(['"', '\'', '{', '['])) {
        Some("put text that holds a colon in quotes")
    } else {
        None
    }
}

fn is_indented_with_tab(line: &str) -> bool {
    line.trim_start_matches(' ').starts_with('\t')
}

fn missing_clip(typed: &str, path: &Path) -> String {
    let siblings = path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    let names: Vec<String> = siblings.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let hint = closest(&wanted, names.iter().map(String::as_str))
        .map_or("paths are relative to the case file".into(), |name| format!("did you mean `{name}`?"));
    format!("there is no clip `{typed}`; {hint}")
}

fn yaml_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut entries = entries.map_err(|cause| Error::bad_file(folder, cause))?;
    // Editors and macOS leave hidden copies beside real files.
    entries.retain(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    entries.sort_by_key(std::fs::DirEntry::file_name);
    let is_yaml = |extension: &OsStr| extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml");
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            files.extend(yaml_files(&path)?);
        } else if path.extension().is_some_and(is_yaml) {
            files.push(path);
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use language::Language;

    use super::*;

    fn parsed(text: &str) -> Result<Vec<Case>> {
        let most = Field { name: "most", summary: "", value: Some(fields::ValueType::of::<u8>()) };
        parse(&Source { path: Path::new("a.yaml"), text }, &[most])
    }

    #[test]
    fn text_stays_as_typed() {
        let text = "id: 007\nturns:\n- user: no\n  expect: {says: [1e3, 12.50, yes], heard: 0123, read_back: 45}";
        let case = &parsed(text).unwrap()[0];
        let turn = &case.turns[0];
        assert_eq!((case.id.as_str(), turn.user.as_deref()), ("007", Some("no")));
        assert_eq!(turn.expect.phrases().collect::<Vec<_>>(), ["1e3", "12.50", "yes", "45", "0123"]);
    }

    #[test]
    fn a_template_gives_a_case_for_each_row_and_a_value_stays_a_value() {
        let template = "id: late\nparameters:\n  - {order: 007, words: 'no: [a], #b \"c\"', wait: 900}\n  \
                        - {order: 12.50, words: 'null', wait: ~}\nturns:\n  - user: <words>\n    expect: &all\n      \
                        says: [<order>, order <order>]\n      latency_ms: 1<wait>\n  - user: >-\n      It is\n      \
                        <order>\n    expect: *all\n---\nid: plain\nturns: [{user: <speak>}]\n";
        let cases = parsed(template).unwrap();
        let words = |case: &Case| case.turns.iter().flat_map(|turn| turn.user.clone()).collect::<Vec<_>>().join("|");
        let found: Vec<String> = cases.iter().map(|case| format!("{} {}", case.id, words(case))).collect();
        assert_eq!(found, ["late-1 no: [a], #b \"c\"|It is 007", "late-2 null|It is 12.50", "plain <speak>"]);
        assert_eq!(*cases[0].turns[1].expect.says, ["007", "order 007"]);
        assert_eq!(cases[0].turns[0].expect.latency.unwrap().0, 1900.0);
    }

    #[test]
    fn a_mistake_in_a_template_points_into_the_file() {
        for (rows, turn, message) in [
            ("[{a: 1}, {a: 9}]", "anger: <a>", "a.yaml:5:"),
            ("[{a: 1}, {a: 9}]", "anger: <a>", "with row 2"),
            ("[{order: 1}]", "keys: <ordre>", "did you mean `order`?"),
            ("[{a: 1}]", "anger: 2", "uses no parameter"),
            ("{a: [1, 2]}", "anger: <a>", "a list of rows"),
            ("[]", "anger: <a>", "no rows"),
            ("none.csv", "anger: <a>", "none.csv"),
        ] {
            let error = parsed(&format!("id: a\nparameters: {rows}\nturns:\n- user: hi\n  {turn}\n")).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }

    #[test]
    fn the_language_follows_the_text_unless_stated() {
        let language = |text| parsed(text).unwrap()[0].language();
        assert_eq!(language("id: a\nturns: [{user: OK}, {user: 还没到}]"), Some(Language::MANDARIN));
        assert_eq!(language("id: a\nlanguage: zh\nturns: [{user: OK}]"), Some(Language::MANDARIN));
        assert_eq!(language("id: a\nturns: [{audio: a.wav}]"), None);
    }

    #[test]
    fn a_mistake_gets_its_place_and_a_suggestion() {
        let start = "id: a\nturns:\n  - user: hi\n";
        let in_second_turn = "    expect: {most: 1}\n  - user: most\n    expect:\n      user:\n      - a";
        let mut wrong = Vec::new();
        for (rest, place, advice) in [
            ("    expcet: {}", "a.yaml:4:5:", "did you mean `expect`?"),
            ("    expect:\n      never_say: [x]", "a.yaml:5:7:", "did you mean `never_says`?"),
            (in_second_turn, "a.yaml:7:7:", "unknown field `user`"),
            ("    expect: {mots: 1}", "a.yaml:4:14:", "did you mean `most`?"),
            ("    expect: {most: many}", "a.yaml:4:14:", "`most`: invalid type"),
            ("    expect:\n      apology: not_flat", "a.yaml:5:", "did you mean `not-flat`?"),
            ("    expect:\n      latency_ms: 1.5", "a.yaml:5:", "whole milliseconds"),
            ("    expect:\n      says: ['?']", "a.yaml:5:", "no word"),
            ("    expect:\n      never_says: [冷静，别急]", "a.yaml:5:", "ASCII comma"),
            ("    anger: 7", "a.yaml:4:", "from 1 (calm) to 5"),
            ("  - anger: 2", "a.yaml:4:", "a turn needs `user`"),
            ("  - user: He said: no", "a.yaml:4:", "in quotes"),
            ("  - user：你好", "a.yaml:4:", "ASCII colon"),
            ("\t- user: hi", "a.yaml:4:", "not tabs"),
        ] {
            let message = parsed(&format!("{start}{rest}\n")).map_or_else(|error| error.to_string(), |_| rest.into());
            wrong.extend((!message.starts_with(place) || !message.contains(advice)).then_some(message));
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn a_damaged_file_parses_or_gets_a_place_and_what_parses_survives_saving() {
        let whole = "id: a\nlanguage: zh\nstanding_answers: [{when: 对吗, user: 对}]\nturns:\n  - user: 都十天了\n    \
                     anger: 5\n    expect: {says: [抱歉], latency_ms: 1500}\n  - {keys: '1#', barge_in_ms: 10}\n";
        let mut random = fastrand::Rng::with_seed(5);
        let marks: Vec<char> = " \n\t:-[]{}'\"&*#!|都7".chars().collect();
        for _ in 0..1000 {
            let mut text: Vec<char> = whole.chars().collect();
            let at = random.usize(..text.len());
            text.splice(at..(at + random.usize(..4)).min(text.len()), random.choice(marks.iter().copied()));
            match parsed(&text.iter().collect::<String>()) {
                Ok(cases) => assert_eq!(serde_json::from_value::<Vec<Case>>(serde_json::json!(cases)).unwrap(), cases),
                Err(error) => assert!(error.to_string().starts_with("a.yaml:"), "{error}"),
            }
        }
    }
}
