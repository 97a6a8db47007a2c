//! The time and memory that a command takes.

use std::process::Command;

/// What a finished process used: seconds, and its peak memory.
#[derive(Default)]
pub struct Usage {
    pub wall: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

/// Runs a command that must succeed, and gives its output.
#[cfg(unix)]
#[expect(clippy::zombie_processes, reason = "wait4 reaps the child, and unlike `wait` reports what it used")]
pub fn run(command: &mut Command) -> (String, Usage) {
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
    assert_eq!(status, 0, "{command:?} failed");
    let cpu = [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum();
    let bytes = usage.ru_maxrss as f64 * if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    (output, Usage { wall: started.elapsed().as_secs_f64(), cpu, megabytes: bytes / 1e6 })
}

#[cfg(not(unix))]
pub fn run(_: &mut Command) -> (String, Usage) {
    panic!("this benchmark reads CPU time and peak memory with wait4, which only Unix has")
}
