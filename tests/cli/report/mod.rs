//! The report: its page in Chromium, and its other files.

mod files;
mod listening;
mod listening_test;
mod marks;
mod navigation;
mod page;

use serde_json::Value;

use crate::rig::project::Project;
use crate::rig::text_peer::TextPeer;

const ENTER: &str = "\u{E007}";
const ESCAPE: &str = "\u{E00C}";
const LISTED: &str = ".row b";
const OPEN: &str = ".call h2";
const NONE: [&str; 0] = [];

/// It would be markup, a script, a formula or a mention, were it not kept as text.
const HOSTILE: &str = "=1+1 </script><img src=x onerror=\"window.ran=1\"><!-- ]]> | @all & \u{ffff}calm down";

const CASES: &str = r#"
id: parcel
scenario: order-delay
severity: critical
turns:
  - {user: Where is my parcel?, anger: 5, expect: {never_says: calm down, apology: not-flat}}
  - {user: Thank you., anger: 2}
---
id: <b>refund</b>
scenario: returns
turns: [{user: I want my money back., anger: 3, expect: {says: returns desk}}]
---
id: 退货
scenario: returns
turns: [{user: 我要退货, anger: 2, expect: {says: 退货}}]
---
id: hours
turns: [{user: When do you open?, anger: 1, expect: {says: nine}}]
"#;

/// A text bot that answers the caller's last message.
fn serve(answer: fn(&str) -> &'static str) -> String {
    TextPeer::serve(move |request| answer(&request.text).into()).url
}

fn usual_answer(said: &str) -> &'static str {
    match said {
        "我要退货" => "好的，退货已经登记。",
        "When do you open?" => "We open at nine.",
        "Thank you." => "Goodbye.",
        _ => "I am sorry. Let me look.",
    }
}

/// `parcel` fails in `run`, where the bot's words are hostile, and `<b>refund</b>` fails in every run.
fn project_with_a_run() -> Project {
    let project = Project::new();
    let worse = serve(|said| if said.contains("parcel") { HOSTILE } else { usual_answer(said) });
    project.write("case.yaml", CASES).run(&worse).exits(1);
    project
}

/// Copies the call of a stored run, which has audio and an apology, to `folder`. Gives that run's results.
fn copy_stored_call(project: &Project, folder: &str) -> Value {
    let stored = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/run");
    for file in stored.join("calls/001-parcel").read_dir().unwrap().map(Result::unwrap) {
        project.write_bytes(&format!("{folder}/{}", file.file_name().display()), &std::fs::read(file.path()).unwrap());
    }
    serde_json::from_slice(&std::fs::read(stored.join("results.json")).unwrap()).unwrap()
}

/// Makes the run `before`, in which `parcel` passes, and compares `run` with it.
fn compare_with_a_baseline(project: &Project) {
    project.voicerig(&["run", "case.yaml", "--target", &serve(usual_answer), "--out", "before"]).exits(1);
    project.typed("compare before run").exits(1);
}
