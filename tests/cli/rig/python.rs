//! The peers in `tests/pipecat` and `tests/peers`, which run on other people's libraries.

use std::fs::File;
use std::process::Command;

use super::process::{Process, wait_until};
use super::project::Project;
use super::voice::{speech, write_wav};
use crate::support::finish;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folder that one of the `scripts` installs into.
pub fn installed_by(script: &str) -> String {
    finish(&mut Command::new(format!("{ROOT}/scripts/{script}"))).exits(0).stdout.trim().into()
}

/// `script` is under `tests`.
pub fn python(script: &str) -> Command {
    let mut python = Command::new(format!("{}/python", installed_by("python-tools")));
    python.arg(format!("{ROOT}/tests/{script}"));
    python
}

pub struct PythonPeer {
    log: tempfile::NamedTempFile,
    process: Process,
}

impl PythonPeer {
    /// Its first argument is a file in which `reply` is said at `rate`.
    pub fn command(project: &Project, script: &str, reply: &str, rate: u32) -> Command {
        let path = project.path("reply.wav");
        if !path.exists() {
            write_wav(&path, &speech(reply, rate), rate);
        }
        let mut command = python(script);
        command.arg(path);
        command
    }

    pub fn start(command: &mut Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        Self { process: Process::start(command.stdout(File::create(log.path()).unwrap())), log }
    }

    /// Its first line.
    pub fn address(&mut self) -> String {
        self.prints("\n");
        self.printed().lines().next().unwrap().into()
    }

    pub fn printed(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    #[track_caller]
    pub fn prints(&mut self, expected: &str) {
        wait_until(|| {
            assert!(self.process.0.try_wait().unwrap().is_none(), "the peer has stopped");
            self.printed().contains(expected)
        });
    }
}
