//! Phonemes, from the espeak-ng program.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use base::{Error, Result};

/// Joins the letters of one sound, as in `a^ɪ`.
pub(crate) const TIE: char = '^';

pub fn require_espeak() -> Result<()> {
    phonemes("a", "en-us").map(drop)
}

/// The IPA of `text` in an accent such as `en-us`, with a space between words.
pub(crate) fn phonemes(text: &str, accent: &str) -> Result<String> {
    // espeak-ng takes "[[" and control characters as commands.
    let plain = text.replace(|character: char| character.is_control() || "[]".contains(character), " ");
    let mut process = Command::new("espeak-ng")
        .args(["-q", "--ipa", &format!("--tie={TIE}"), "-b", "1", "-v", accent, "--stdin"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => Error::rig(
                "this voice needs the espeak-ng program, which is not on the PATH; install it with \
                 `apt install espeak-ng`, `brew install espeak-ng` or `winget install eSpeak-NG.eSpeak-NG`",
            ),
            _ => Error::rig(format!("cannot start espeak-ng: {cause}")),
        })?;
    let mut input = process.stdin.take().expect("stdin is piped");
    let output = std::thread::scope(|scope| {
        // From another thread, since long text fills both pipes. A failure shows in the exit status.
        scope.spawn(move || writeln!(input, "{plain}"));
        process.wait_with_output()
    })
    .map_err(|cause| Error::rig(format!("espeak-ng failed: {cause}")))?;
    if !output.status.success() {
        return Err(Error::rig(format!("espeak-ng failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    // A change of language is marked in brackets, as in "(fr)".
    let marked = String::from_utf8_lossy(&output.stdout);
    let unmarked: String = marked.split(['(', ')']).step_by(2).collect();
    Ok(unmarked.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_and_commands_in_the_text_are_read_as_words() {
        assert_eq!(phonemes("--version", "en-us").unwrap(), phonemes("version", "en-us").unwrap());
        assert_eq!(phonemes("[[cat]] \u{1}", "en-us").unwrap(), "kˈæt");
    }
}
