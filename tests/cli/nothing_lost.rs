//! A run that is killed, or that fills the disk, keeps its finished calls and can be resumed.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::text_peer::{TextPeer, echo_cases, timeless};
use crate::rig::voice::speech;
use crate::support::finish;

const IDS: [&str; 6] = ["apple", "cherry", "damson", "elder", "fig", "grape"];
const CALLS: usize = 2 * IDS.len();

struct Suite {
    project: Project,
    peer: TextPeer,
    /// The results of a run that nothing disturbed.
    expected: Value,
    /// While this is locked, the last case gets no reply.
    last_reply: Arc<Mutex<()>>,
}

impl Suite {
    /// The reply to the last case is long, so that its files are the largest of any call.
    fn new() -> Self {
        let last_reply = Arc::<Mutex<()>>::default();
        let held = last_reply.clone();
        let peer = TextPeer::serve(move |request| {
            if request.text != "grape" {
                return request.text.clone();
            }
            drop(held.lock());
            request.text.clone() + &"!".repeat(9000)
        });
        let project = Project::without_audio();
        project.write("cases.yaml", &echo_cases(&IDS));
        let mut suite = Self { project, peer, expected: Value::Null, last_reply };
        finish(&mut suite.command()).exits(0);
        suite.expected = timeless(suite.project.results());
        suite.clear();
        suite
    }

    fn command(&self) -> Command {
        let mut command = self.project.run_command("cases.yaml", &self.peer.url);
        command.args(["--repeat", "2", "--resume"]);
        command
    }

    fn clear(&self) {
        std::fs::remove_dir_all(self.project.path("run")).unwrap();
    }

    /// Kills the run this long after the path appears.
    fn kill_after(&self, path: &str, delay: Duration) {
        let rig = Process::start(self.command().stdout(Stdio::null()).stderr(Stdio::null()));
        let started = Instant::now();
        while !self.project.path(path).exists() {
            assert!(started.elapsed() < Duration::from_secs(120), "{path} never appeared");
            std::thread::sleep(Duration::from_micros(50));
        }
        std::thread::sleep(delay);
        drop(rig);
    }

    /// What was recorded of each finished call.
    fn finished(&self) -> BTreeMap<PathBuf, [Vec<u8>; 2]> {
        let folders =
            self.project.path("run/calls").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        let files =
            |folder: &PathBuf| ["call.json", "events.jsonl"].map(|name| std::fs::read(folder.join(name)).unwrap());
        folders.filter(|folder| folder.extension().is_none()).map(|folder| (folder.clone(), files(&folder))).collect()
    }

    /// Gives how many calls had been finished.
    fn assert_resumes(&self) -> usize {
        let before = self.finished();
        if self.project.path("run/results.json").exists() {
            assert!(self.project.results()["verdict"] != "pass" || before.len() == CALLS);
        }
        finish(&mut self.command()).exits(0);
        assert_eq!(timeless(self.project.results()), self.expected);
        let after = self.finished();
        assert!(before.iter().all(|(folder, files)| after[folder] == *files), "a finished call was changed");
        self.clear();
        before.len()
    }
}

#[test]
fn a_run_that_is_killed_at_any_moment_is_completed_by_resuming() {
    let (suite, mut random) = (Suite::new(), fastrand::Rng::with_seed(0x9e37_79b9_7f4a_7c15));
    let mut up_to = |micros| Duration::from_micros(random.u64(..micros));
    // While the folder is made, and while judging.
    for (path, within) in [("run", 500), ("run/calls/001-apple/evidence.json", 10_000)] {
        for _ in 0..4 {
            suite.kill_after(path, up_to(within));
            suite.assert_resumes();
        }
    }
    // While calling. With a reply held back, the run cannot end before the kill, however late that comes.
    for (index, id) in IDS[..IDS.len() - 1].iter().enumerate() {
        let held = suite.last_reply.lock();
        suite.kill_after(&format!("run/calls/{:03}-{id}", index + 1), up_to(2000));
        drop(held);
        let kept = suite.assert_resumes();
        assert!((index + 1..IDS.len()).contains(&kept), "{kept} calls were kept after that of {id}");
    }

    // Killed again and again, each time a little further on.
    for path in ["run/.lock", "run/calls/002-cherry", "run/calls/003-damson_2", "run/calls/004-elder/evidence.json"] {
        suite.kill_after(path, Duration::ZERO);
    }
    assert_eq!(suite.assert_resumes(), CALLS);
}

/// No file can grow beyond this, as on a disk that is full. That takes no privilege.
fn limit_files(command: &mut Command, bytes: libc::rlim_t) -> &mut Command {
    let limit = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
    let apply = move || {
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &limit) }, 0);
        Ok(())
    };
    unsafe { command.pre_exec(apply) }
}

#[test]
fn a_full_disk_is_reported_and_loses_no_finished_call() {
    let suite = Suite::new();
    // The first file not to fit is the plan, then the sixth call, then the results.
    for (bytes, kept) in [(100, 0), (8000, 5), (30_000, CALLS)] {
        finish(limit_files(&mut suite.command(), bytes)).exits(3).tells("cannot write");
        assert_eq!(suite.assert_resumes(), kept);
    }
    // Its own log may be on that disk.
    let log = std::fs::File::create(suite.project.path("log")).unwrap();
    finish(limit_files(&mut suite.command(), 10).stdout(log.try_clone().unwrap()).stderr(log)).exits(3);
    suite.assert_resumes();
}

#[test]
fn a_voice_call_that_fills_the_disk_is_not_taken_for_a_finished_one() {
    let url = socket_peer::serve(&[], vec![Move::says(500, &speech("Got it.", RATE))]) + "&handoff_wait_ms=0";
    let project = Project::new();
    let run = || {
        let mut command = project.case(&[""]).run_command("case.yaml", &url);
        command.args(["--no-judge", "--resume"]);
        command
    };
    finish(limit_files(&mut run(), 20_000)).exits(3).tells(".wav");
    assert!(!project.path("run/calls/001-case").exists());
    finish(&mut run()).exits(0);
    assert!(project.path("run/calls/001-case/bot.wav").exists());
}

#[test]
fn a_folder_that_holds_anything_is_never_written_into() {
    let peer = TextPeer::echo();
    let project = Project::without_audio();
    std::fs::create_dir(project.path("run")).unwrap();
    project.write("case.yaml", &echo_cases(&["apple"])).write("run/.lock", "").write("run/results.json", "mine");
    for options in [&[][..], &["--resume"]] {
        finish(project.run_command("case.yaml", &peer.url).args(options)).refuses("not empty");
    }
    assert_eq!(project.read("run/results.json"), "mine");

    // What a kill leaves before there is a plan is nobody's.
    std::fs::rename(project.path("run/results.json"), project.path("run/run.json.partial")).unwrap();
    project.run(&peer.url).exits(0);
    let results = project.read("run/results.json");
    project.run(&peer.url).refuses("holds a run already");
    assert_eq!(project.read("run/results.json"), results);
}

#[test]
fn a_folder_in_the_first_format_is_judged_and_resumed() {
    let peer = TextPeer::echo();
    let project = Project::without_audio();
    std::fs::create_dir_all(project.path("run/calls/001-apple")).unwrap();
    let call =
        |folder: &str| format!(r#"{{"case": "{}", "folder": "calls/{folder}", "warm_up": false}}"#, &folder[4..]);
    let calls = ["001-apple", "002-fig"].map(call).join(",");
    let header = r#"{"version": 1, "case": {"id": "apple", "severity": "major", "turns": [{"user": "apple"}]},
        "case_file": "/gone.yaml", "target": {"name": "bot", "is_text": true}, "line": null}"#;
    let events = r#"{"at_ms": 1.0, "event": "wrote", "cue": {"kind": "turn", "turn": 0}, "text": "apple"}
        {"at_ms": 9.0, "event": "replied", "text": "apple", "took_ms": 8.0}"#;
    project.target(&peer.url, "").write("case.yaml", &echo_cases(&["apple", "fig"]));
    project.write("run/run.json", &format!(r#"{{"version": 1, "target": "bot", "calls": [{calls}], "withheld": []}}"#));
    project.write("run/calls/001-apple/call.json", header).write("run/calls/001-apple/events.jsonl", events);
    project.typed("judge run").exits(3);
    finish(project.run_command("case.yaml", "bot").arg("--resume")).exits(0);
    assert_eq!(peer.requests().iter().map(|request| &request.text).collect::<Vec<_>>(), ["fig"]);
}
