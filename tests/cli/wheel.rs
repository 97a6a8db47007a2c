//! The packages, and the wheel's API and pytest plugin in a project of a user's.

use std::process::Command;

use crate::rig::project::Project;
use crate::support::{Finished, finish};

const VERSION: &str = env!("CARGO_PKG_VERSION");

const BOT: &str = r#"
import fcntl, json
from http.server import BaseHTTPRequestHandler, HTTPServer

class Bot(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": "It arrives on Friday."}}]}).encode())

fcntl.flock(starts := open("starts", "a"), fcntl.LOCK_EX)
print("started", file=starts, flush=True)
server = HTTPServer(("127.0.0.1", 0), Bot)
print(f"listening on http://127.0.0.1:{server.server_port}")
server.serve_forever()
"#;

/// The shell makes the bot a grandchild.
const CONFTEST: &str = r#"
import pytest

@pytest.fixture(scope="session")
def voicerig_target(start_bot):
    return start_bot(["sh", "-c", "python bot.py & wait"], ready_text="listening on").ready_line.split()[-1]
"#;

const OWN_TESTS: &str = r#"
import pytest, voicerig

def test_run(voicerig_run):
    run = voicerig_run("cases/days.yaml", "--id", "周一")
    assert not run and run.verdict == "fail" and run.calls[0]["turns"][0]["reply_text"] == "It arrives on Friday."
    with pytest.raises(AssertionError, match="report.html"):
        run.assert_passed()
    with pytest.raises(voicerig.BadInput, match="missing.yaml"):
        voicerig_run("missing.yaml")
    with pytest.raises(voicerig.RigFault, match="nothing was judged"):
        voicerig_run("cases/days.yaml", "--id", "friday", "--no-judge")

def test_query():
    assert voicerig.query("wer", "--language", "en", "my parcel", "my pencil")[0]["errors"] == 1

def test_bots_that_do_not_start(start_bot, voicerig_target):
    with pytest.raises(voicerig.RigFault, match="(?s)status 7.*no key"):
        start_bot(["sh", "-c", "echo no key; exit 7"], ready_text="ready")
    with pytest.raises(voicerig.RigFault, match="not ready"):
        start_bot(["sleep", "60"], ready_text="ready", timeout_s=0.1)
    with pytest.raises(voicerig.RigFault, match="already listens"):
        start_bot(["true"], port=int(voicerig_target.split(":")[-1]))
"#;

fn package(project: &Project, program: &str) -> Finished {
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package"));
    finish(script.arg(program).current_dir(project.path("")).env("CARGO_TARGET_DIR", project.path("target")))
}

/// With the project's virtual environment active.
fn shell(project: &Project, line: &str) -> Finished {
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("PATH=$PWD/venv/bin:$PATH; {line}")]).current_dir(project.path(""));
    finish(shell.env("COLUMNS", "200"))
}

fn case(id: &str, day: &str, more: &str) -> String {
    format!("id: {id}\n{more}\nturns: [{{user: 'When will it come?', expect: {{says: {day}}}}}]\n")
}

#[test]
fn the_wheel_installs_the_program_and_pytest_plays_cases_to_the_users_bot() {
    let project = Project::without_audio();
    package(&project, env!("CARGO_BIN_EXE_voicerig")).exits(0).prints("-py3-none-manylinux_2_").prints("Containerfile");
    // The system's Python, for its pytest.
    shell(&project, "/usr/bin/python3 -m venv --system-site-packages venv; pip install --no-index target/dist/*.whl")
        .exits(0);
    shell(&project, "command -v voicerig; voicerig --version; ls venv/lib/*/site-packages/voicerig/py.typed")
        .exits(0)
        .prints(&format!("venv/bin/voicerig\nvoicerig {VERSION}"));
    shell(
        &project,
        "tar -xzf target/dist/*.tar.gz -C target; target/voicerig-*/voicerig check target/voicerig-*/cases",
    )
    .exits(0);

    let marked = [
        case("known", "Monday", "known_failure: {until: 2999-01-01, reason: Late.}"),
        case("rude", "Friday", "content: [abusive]"),
    ];
    project
        .write("pyproject.toml", "[tool.pytest.ini_options]\ntestpaths = ['tests']\nvoicerig_cases = ['cases']")
        .write("bot.py", BOT)
        .write("conftest.py", CONFTEST)
        .write("tests/test_own.py", OWN_TESTS)
        .write("tests/no-case.yaml", "services: {}")
        .write("cases/days.yaml", &[case("friday", "Friday", ""), case("周一", "Monday", "")].join("---\n"))
        .write("cases/more/marked.yml", &marked.join("---\n"))
        .write("cases/old.yaml", &case("old", "Monday", "retired: {reason: Gone., reviewer: qa, date: 2026-01-01}"));
    shell(&project, "python -m pytest -v --voicerig-out runs")
        .exits(1)
        .prints("cases/days.yaml::friday PASSED")
        .prints("cases/days.yaml::周一 FAILED")
        .prints("::known XFAIL")
        .prints("::rude FAILED")
        .prints("does not list under `allows`")
        .prints("2 failed, 4 passed, 1 xfailed")
        .prints("1  caller   When will it come?\n      bot      It arrives on Friday.")
        .prints("FAIL says \"Monday\"")
        .prints("runs/周一/report.html");
    assert!(project.path("runs/周一/report.html").exists());
    // The bot holds the lock for as long as it lives.
    assert_eq!(shell(&project, "flock --wait 60 starts cat starts").exits(0).stdout, "started\n");

    project.target("command:?run=echo Friday", "hooks.reset = 'exit 1'");
    shell(&project, "python -m pytest --voicerig-target bot -o voicerig_filter='--id friday' -m voicerig")
        .exits(1)
        .prints("rig fault: the `reset` command")
        .prints("1 failed, 3 deselected");
    assert_eq!(project.read("starts"), "started\n");

    project.write("cases/slip.yaml", "id: slip\nturns: [{user: hi, expect: {empaty: 2}}]");
    shell(&project, "python -m pytest")
        .exits(2)
        .prints("slip.yaml")
        .prints("did you mean `empathy`?")
        .prints("1 error");
    shell(&project, "python -m pytest -o voicerig_cases=kases").exits(4).tells("kases does not exist");
}

/// The programs are headers alone, which is all that is read of them.
#[test]
fn a_program_for_another_system_gets_that_systems_packages() {
    let project = Project::without_audio();
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let windows = [b"MZ".as_slice(), &[0; 58], &words(&[64]), b"PE\0\0\x64\x86"].concat();
    let macos_14_2 = words(&[0xfeed_facf, 0x0100_000c, 0, 2, 1, 24, 0, 0, 0x32, 24, 1, 0x000e_0200, 0, 0]);
    project.write_bytes("win/built.exe", &windows).write("win/libstdc++-6.dll", "").write_bytes("mac", &macos_14_2);
    package(&project, "win/built.exe").exits(0);
    let names =
        ["darwin-arm64.tar.gz", "py3-none-macosx_15_0_arm64.whl", "py3-none-win_amd64.whl", "windows-x86_64.zip"];
    assert_eq!(
        package(&project, "mac").exits(0).stdout,
        names.map(|name| format!("voicerig-{VERSION}-{name}\n")).concat()
    );
    for archive in ["*win_amd64.whl", "*.zip"] {
        shell(&project, &format!("python3 -m zipfile --list target/dist/{archive}"))
            .prints("/voicerig.exe")
            .prints("/libstdc++-6.dll");
    }
    package(&project, "win/libstdc++-6.dll").refuses("not a program for Linux, macOS or Windows");
    package(&project, "missing").refuses("missing: no such file");
}
