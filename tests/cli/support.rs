//! Runs the binary and reads what it printed.

use std::ffi::OsStr;
use std::process::Command;

use serde_json::Value;

pub struct Finished {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn refuses(self, complaint: &str) {
        self.exits(2).tells(complaint);
    }

    /// On stderr.
    #[track_caller]
    pub fn tells(self, expected: &str) -> Self {
        assert!(self.stderr.contains(expected), "no `{expected}` in\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, expected: &str) -> Self {
        assert!(self.stdout.contains(expected), "no `{expected}` in\n{}", self.stdout);
        self
    }

    /// The first line.
    pub fn json(&self) -> Value {
        self.json_lines().remove(0)
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The binary, started in the project's root.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voicerig"));
    // The large model takes most of a minute for each planted fault, so only its own tests ask it.
    command.current_dir(env!("CARGO_MANIFEST_DIR")).env("VOICERIG_SECOND_OPINION", "off");
    command
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    Finished {
        code: output.status.code().expect("the process was killed"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn voicerig(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Finished {
    finish(command().args(arguments))
}
