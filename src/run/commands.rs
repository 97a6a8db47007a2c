//! Runs a target's commands. Case text reaches them in environment variables, so it stays data.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use audio::Millis;
use base::{Error, Result};
use format::case::Turn;
use format::target::{Target, UserCommand};
use net::Secrets;

const USUAL_TIMEOUT: Millis = Millis(60_000.0);
const SEARCHED_OUTPUT: i64 = 64 << 10;
const KEPT_OUTPUT: usize = 400;
/// In bytes. Enough for minutes of audio.
const MOST_PRINTED: u64 = 64 << 20;

/// Environment variables that tell a command where the run stands.
pub(crate) type Variables = Vec<(&'static str, String)>;

/// With those of the turn, if the call is at one.
pub(crate) fn variables_at(variables: &Variables, place: Option<(usize, &Turn)>) -> Variables {
    let of_turn = place.map(|(index, turn)| {
        [("VOICERIG_TURN", (index + 1).to_string()), ("VOICERIG_TEXT", turn.text().unwrap_or_default())]
    });
    variables.iter().cloned().chain(of_turn.into_iter().flatten()).collect()
}

/// Runs a command that must succeed, if the target has it.
pub(crate) fn run_hook(
    name: &str,
    command: Option<&UserCommand>,
    target: &Target,
    variables: &Variables,
) -> Result<()> {
    let Some(command) = command else { return Ok(()) };
    match run(name, command, target, variables)? {
        (Some(0), _) => Ok(()),
        (code, output) => Err(failed(name, code, &output)),
    }
}

/// Runs a command that answers yes with exit code 0 and no with 1. Gives the answer and the end of its output.
pub(crate) fn ask(name: &str, command: &UserCommand, target: &Target, variables: &Variables) -> Result<(bool, String)> {
    match run(name, command, target, variables)? {
        (Some(code @ (0 | 1)), output) => Ok((code == 0, output)),
        (code, output) => Err(failed(name, code, &output)),
    }
}

fn failed(name: &str, code: Option<i32>, output: &str) -> Error {
    let ending = code.map_or("was killed".into(), |code| format!("exited with {code}"));
    Error::rig(format!("the `{name}` command {ending}{}{output}", if output.is_empty() { "" } else { ": " }))
}

fn run(name: &str, command: &UserCommand, target: &Target, variables: &Variables) -> Result<(Option<i32>, String)> {
    let timeout = target.settings.hooks.timeout.unwrap_or(USUAL_TIMEOUT);
    finish(name, process(command, target, variables), None, timeout)
}

/// Runs a command from the command line, which must succeed. Gives what it wrote to stdout.
pub(crate) fn output_of(name: &str, command: &UserCommand, variables: &Variables) -> Result<Vec<u8>> {
    let cannot = |cause: std::io::Error| Error::rig(format!("cannot run the `{name}` command: {cause}"));
    let (mut stdout, mut printed) = (tempfile::tempfile().map_err(cannot)?, Vec::new());
    let into = stdout.try_clone().map_err(cannot)?;
    let (code, output) = finish(name, process_here(command, variables), Some(into), USUAL_TIMEOUT)?;
    if code != Some(0) {
        return Err(failed(name, code, &output));
    }
    stdout.rewind().and_then(|()| stdout.take(MOST_PRINTED).read_to_end(&mut printed)).map_err(cannot)?;
    Ok(printed)
}

/// What results call a command from the command line. The rest of the line may hold a key.
pub(crate) fn name_of(line: &str) -> String {
    format!("the command {}", line.split_whitespace().find(|word| !word.contains('=')).unwrap_or_default())
}

/// Gives the exit code, and the end of all that did not go to `stdout`.
fn finish(name: &str, mut process: Command, stdout: Option<File>, timeout: Millis) -> Result<(Option<i32>, String)> {
    let cannot = |cause: std::io::Error| Error::rig(format!("cannot run the `{name}` command: {cause}"));
    // A file, since a pipe would stay open in whatever the command leaves running, such as adb's server.
    let mut output = tempfile::tempfile().map_err(cannot)?;
    let stdout = stdout.map_or_else(|| output.try_clone(), Ok).map_err(cannot)?;
    process.stdin(Stdio::null()).stdout(stdout).stderr(output.try_clone().map_err(cannot)?);
    let (mut child, started) = (process.spawn().map_err(cannot)?, Instant::now());
    let status = loop {
        match child.try_wait().map_err(cannot)? {
            Some(status) => break status,
            None if Millis::from(started.elapsed()) < timeout => std::thread::sleep(Duration::from_millis(5)),
            None => {
                end_with_children(&mut child, Duration::ZERO);
                return Err(Error::rig(format!("the `{name}` command did not finish in {timeout}")));
            }
        }
    };
    let mut tail = Vec::new();
    // More than is kept, so that the cut leaves no half of a secret.
    output.seek(SeekFrom::End(-SEARCHED_OUTPUT)).or_else(|_| output.seek(SeekFrom::Start(0))).map_err(cannot)?;
    output.read_to_end(&mut tail).map_err(cannot)?;
    let tail = Secrets::default().hide(&String::from_utf8_lossy(&tail));
    Ok((status.code(), tail[tail.ceil_char_boundary(tail.len().saturating_sub(KEPT_OUTPUT))..].trim().into()))
}

pub(crate) fn process(command: &UserCommand, target: &Target, variables: &Variables) -> Command {
    let mut process = process_here(command, variables);
    process.current_dir(&target.folder);
    process
}

fn process_here(command: &UserCommand, variables: &Variables) -> Command {
    let mut process = match command {
        UserCommand::Shell(line) => shell(line),
        UserCommand::Program(words) => {
            let mut process = Command::new(words.first().map_or("", String::as_str));
            process.args(words.iter().skip(1));
            process
        }
    };
    process.envs(variables.iter().cloned());
    own_process_group(&mut process);
    process
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]);
    shell
}

/// `cmd` does not undo the usual escaping of quotes. With `/S` it takes off the outer two and leaves the rest.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    let mut shell = Command::new("cmd");
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/S /C \"{line}\""));
    shell
}

/// Keeps Ctrl-C from reaching the child before the rig has dealt with it.
pub(crate) fn own_process_group(process: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(process, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(process, 0x200);
}

/// For a child in a process group of its own. They are asked to end, and after `grace` are killed.
#[cfg(unix)]
pub(crate) fn end_with_children(child: &mut Child, grace: Duration) {
    let group = child.id() as libc::pid_t;
    // SAFETY: `killpg` touches no memory, and a group's id is not reused while it has a member.
    let signal = |signal| unsafe { libc::killpg(group, signal) } == 0;
    let asked = Instant::now();
    let mut any_left = signal(libc::SIGTERM);
    while any_left && asked.elapsed() < grace {
        std::thread::sleep(Duration::from_millis(10));
        let _ = child.try_wait();
        any_left = signal(0);
    }
    if any_left {
        signal(libc::SIGKILL);
    }
    let _ = child.wait();
}

#[cfg(not(unix))]
pub(crate) fn end_with_children(child: &mut Child, _grace: Duration) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    let _ = child.kill();
    let _ = child.wait();
}
