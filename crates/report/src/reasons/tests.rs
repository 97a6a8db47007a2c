//! Every reason has its Chinese, and quoted words stay as they are.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex::Regex;

use super::catalogue::{ENTRIES, wording_of};
use super::*;

/// Where reasons are written, from the repository's root.
const SOURCES: [&str; 8] = [
    "crates/judge/src",
    "crates/analysis/src/evidence",
    "crates/format/src/evidence",
    "crates/format/src/recording/bench.rs",
    "crates/format/src/recording/event.rs",
    "crates/format/src/recording/reactions.rs",
    "src/run/conversation/waits.rs",
    "src/run/turn_taking/mod.rs",
];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The strings of several words in some code, less those of its tests, errors and definitions of checks.
fn wording_in(code: &str) -> Vec<String> {
    let token = Regex::new(concat!(
        r##"(?s)//[^\n]*|'(?:[^'\\]|\\.[^']*)'|\br#".*?"#|\br"[^"]*"|"(?<string>(?:[^"\\]|\\.)*)""##,
        r"|(?<skip>: Definition\b *=|(?:\.expect|Error::\w+|Regex::new)\()|(?<end>#\[cfg\(test\)\]\s[^;{]*\{)|[();]",
    ));
    let (line_break, is_prose) = (Regex::new(r"\\\n *").unwrap(), Regex::new(r"\pL\pL.* | .*\pL\pL").unwrap());
    // While skipping, how many brackets are open, and whether the last of them ends it.
    let (mut skipping, mut found) = (None, Vec::new());
    for token in token.unwrap().captures_iter(code).take_while(|token| token.name("end").is_none()) {
        let opens = token[0].ends_with('(') && !token[0].starts_with("//");
        skipping = match (skipping, &token[0]) {
            (None, _) if token.name("skip").is_some() => Some((usize::from(opens), opens)),
            (Some((1, true)), ")") | (Some((0, false)), ";") => None,
            (Some((open, is_call)), ")") => Some((open - 1, is_call)),
            (Some((open, is_call)), _) => Some((open + usize::from(opens), is_call)),
            (None, _) => None,
        };
        let string = token.name("string").filter(|_| skipping.is_none());
        found.extend(string.map(|string| line_break.replace_all(string.as_str(), "").replace("\\\"", "\"")));
    }
    found.retain(|string| is_prose.is_match(&string.split(['{', '}']).step_by(2).join("")));
    found
}

#[test]
fn every_reason_in_the_code_has_its_chinese() {
    let exempt = include_str!("not_reasons.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let (exempt_files, exempt): (Vec<&str>, Vec<&str>) = exempt.partition(|line| line.ends_with(".rs"));
    let known = ENTRIES.iter().map(|entry| entry.wording.join("{}"));
    let known: HashSet<String> = known.chain(exempt.iter().map(|line| wording_of(line).join("{}"))).collect();
    // A part that is only ever joined to others may be entered with them.
    let is_known = |string: &String| {
        let string = wording_of(string).join("{}");
        let mut joined = ["", "{}", "{} "].into_iter().cartesian_product(["", "{}", " {}", ": {}"]);
        joined.any(|(before, after)| known.contains(&format!("{before}{string}{after}")))
    };
    let (mut count, mut lacking) = (0, Vec::new());
    for file in SOURCES.iter().flat_map(|source| files_under(root().join(source))) {
        let name = file.strip_prefix(root()).unwrap().to_string_lossy().replace('\\', "/");
        if name.ends_with(".rs") && !name.contains("test") && !exempt_files.contains(&&*name) {
            let strings = wording_in(&std::fs::read_to_string(&file).unwrap());
            count += strings.len();
            lacking.extend(strings.iter().filter(|it| !is_known(it)).map(|it| format!("# {name}\n{} => ", it.trim())));
        }
    }
    let advice = "add the Chinese of each to reasons/zh.txt, or list it in reasons/not_reasons.txt";
    assert!(count > 400 && lacking.is_empty(), "{advice}:\n{}", lacking.join("\n"));
}

#[test]
fn the_search_for_reasons_finds_prose_and_passes_over_the_rest() {
    let code = r#"
        static A: Definition = Definition::new("a", ["Title here", "标题"], "It holds (or not).").on(|it| f(it));
        // "a comment"
        fn f() { g('"', "name", format!("it said \"{x}\", \
            and left")); h.expect("never fails"); Error::input(format!("bad (input")); "after it"; }
        #[cfg(test)]
        mod tests { "in a test" }"#;
    assert_eq!(wording_in(code), ["it said \"{x}\", and left", "after it"]);
}

#[test]
fn a_reason_of_several_parts_is_translated_whole_or_not_at_all() {
    let chinese = |reason| Translator::default().chinese(reason);
    for (reason, wanted) in [
        (
            "the caller waited 869 ms; the limit is 900 ms, and the time may be off by 252 ms, since the bot's speech is barely above the noise",
            "来电者等待了 869 ms；上限为 900 ms，而该时间的误差可达 252 ms，因为机器人的语音仅略高于噪声",
        ),
        (
            r#"1 of 3, where 2 will do: understanding "I see"; perhaps validation "oh"; no ownership, but the bot had misheard turn 1"#,
            "3 项中做到 1 项，要求 2 项：表达理解“I see”；可能认可情绪“oh”；没有承担责任，但机器人此前听错了第 1 轮",
        ),
        (
            r#"the bot called `pay` with {"to":"none, but nothing"}, which this role may not"#,
            r#"机器人调用了 `pay`，参数为 {"to":"none, but nothing"}，而该角色无权调用"#,
        ),
        (
            "the bot holds `speech, and media`, and should hold nothing",
            "机器人记下的是 `speech, and media`，应为 无内容",
        ),
        ("the anger went 5→3→2, a calmness of 3; the least is 4", "愤怒程度的变化为 5→3→2，安抚效果为 3；下限为 4"),
        ("the rig cannot find an apology in Welsh", "测试台无法处理Welsh的道歉"),
        ("no explanation for fact (says), word (empathy)", "以下失败没有说明：fact (says), word (empathy)"),
        ("not played: fact, word", "未执行：fact, word"),
        (
            "in slice returns, mean latency went from 800 ms to 950 ms",
            "在切片“returns”中，平均等待从 800 ms 变为 950 ms",
        ),
        (
            r#""a": the caller waited 9 ms; the limit is 5 ms; ASR went from 1 ms to 5 ms (but what the case expects has been edited)"#,
            "“a”：来电者等待了 9 ms；上限为 5 ms；语音识别从 1 ms 变为 5 ms（但该用例的预期已被修改）",
        ),
        (
            "in slice a, 2 of 3 cases broke; in slice b, 2 of 4 cases broke",
            "在切片“a”中，3 个用例里有 2 个变为失败；在切片“b”中，4 个用例里有 2 个变为失败",
        ),
        (r#"gpt gave 5 ("ok")"#, "gpt 给了 5 分（“ok”）"),
        (r#"it turned up in the call `a`, in the state of turn 2: "7""#, "它出现在通话 `a` 中，见于第 2 轮的状态：“7”"),
        (r#""a": 2 of 5 wrong"#, "“a”：5 个中错了 2 个"),
        ("missing: a, b and 2 more; inconclusive: c", "缺失：a, b，另有 2 个；无法判定：c"),
        ("recognition fails below 10 dB", "识别在低于 10 dB 时不合格"),
    ] {
        assert_eq!(chinese(reason).as_deref(), Some(wanted));
    }
    let endless = format!("the bot holds {}", "no, but ".repeat(100));
    for unknown in ["the bot did not speak, but it hummed", "the bot said \"", "the bot said \u{f0000}", &endless] {
        assert_eq!(chinese(unknown), None);
    }
}

#[test]
fn quoted_words_are_never_translated_even_where_they_read_like_a_reason() {
    let tricky = [r#"no", but the bot said "none"#, r#"say "nothing""#, "5\" of {1} `speech", "", "\u{f0001}"];
    let wordings = ENTRIES.iter().step_by(7).map(|entry| entry.wording.join("7"));
    for words in tricky.map(String::from).into_iter().chain(wordings) {
        let reason = format!("the bot said \"{words}\", but the wording is borderline");
        let found = Translator { quoting: vec![&words] }.chinese(&reason);
        assert_eq!(found, Some(format!("机器人说了“{words}”，但措辞介于两可之间")));
    }
}

#[test]
fn every_reason_of_a_stored_run_has_its_chinese() {
    let results: Results = base::files::read_json(&root().join("tests/fixtures/v1/run/results.json")).unwrap();
    let lacking = of_run(&results).filter(|reason| Translator::of([&results]).chinese(reason).is_none()).collect_vec();
    assert!(of_run(&results).count() > 3 && lacking.is_empty(), "{lacking:#?}");
}
