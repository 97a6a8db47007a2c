//! What the benchmarks share: the tests' peers and helpers, and the time and memory that a command takes. Unix only.

#![allow(dead_code, unreachable_pub, reason = "each benchmark uses a part")]

#[path = "../../tests/cli/rig/mod.rs"]
pub mod rig;
#[path = "../../tests/cli/support.rs"]
pub mod support;

use std::process::Command;

/// Without the flag that cargo adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|argument| argument != "--bench").collect()
}

/// This build, or the one that `VOICERIG_BINARY` names.
pub fn command() -> Command {
    Command::new(std::env::var_os("VOICERIG_BINARY").unwrap_or(env!("CARGO_BIN_EXE_voicerig").into()))
}

/// Those of `all` that the arguments name, or else all of them.
pub fn chosen<'a>(all: &[&'a str]) -> Vec<&'a str> {
    let named: Vec<&str> = all.iter().copied().filter(|name| arguments().iter().any(|own| own == name)).collect();
    if named.is_empty() { all.into() } else { named }
}

/// Whisper's errors in what it `heard`, and the length of what was said.
pub fn errors(language: &str, said: &str, heard: &serde_json::Value) -> [f64; 2] {
    let counts =
        support::voicerig(["wer", "--json", "--language", language, "--", said, heard["text"].as_str().unwrap()]);
    ["errors", "length"].map(|name| counts.json()[name].as_f64().unwrap())
}

/// What a finished process used: seconds, and its peak memory.
#[derive(Default)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

/// Runs a command that must succeed, and gives its output.
pub fn measured(command: &mut Command) -> (String, Usage) {
    let (status, output, usage) = with_status(command);
    assert_eq!(status, 0, "{command:?} failed");
    (output, usage)
}

#[expect(clippy::zombie_processes, reason = "wait4 reaps the child, and unlike `wait` reports what it used")]
pub fn with_status(command: &mut Command) -> (i32, String, Usage) {
    // On Linux a child's peak memory starts at its parent's, which may have held the whole input. This resets ours.
    std::fs::write("/proc/self/clear_refs", "5").ok();
    let started = std::time::Instant::now();
    let spawned = command.stdout(std::process::Stdio::piped()).spawn();
    let mut child = spawned.unwrap_or_else(|cause| panic!("cannot run {:?}: {cause}", command.get_program()));
    let output = std::io::read_to_string(child.stdout.take().expect("a pipe")).expect("text");
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert_ne!(libc::wait4(child.id() as _, &mut status, 0, &mut usage), -1);
        usage
    };
    let cpu = [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    let bytes = usage.ru_maxrss as f64 * if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    (status, output, Usage { wall: started.elapsed().as_secs_f64(), cpu, megabytes: bytes / 1e6 })
}
