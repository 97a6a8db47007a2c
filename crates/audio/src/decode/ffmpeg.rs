//! Rare codecs, through the user's own ffmpeg.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{LONGEST, Opened, Refusal, wav};

/// `codec` is its name, for a message.
pub(crate) fn open(path: &Path, codec: &str) -> Result<Opened, String> {
    let scratch = |cause: std::io::Error| format!("cannot use a temporary file: {cause}");
    let decoded = tempfile::tempfile().map_err(scratch)?;
    // With the prefix and the list, neither a file's name nor its content can send ffmpeg to the network.
    let mut input = OsString::from("file:");
    input.push(path);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "error", "-protocol_whitelist", "file", "-i"]).arg(input);
    ffmpeg.args(["-map", "0:a:0", "-t", &(LONGEST.seconds() + 1.0).to_string(), "-c:a", "pcm_f32le", "-f", "wav", "-"]);
    let finished = match ffmpeg.stdin(Stdio::null()).stdout(decoded.try_clone().map_err(scratch)?).output() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            return Err(format!("it is in {codec}; install ffmpeg, which is then used for it, or convert it to WAV"));
        }
        finished => finished.map_err(|cause| format!("it is in {codec}, and ffmpeg cannot be run: {cause}"))?,
    };
    if !finished.status.success() {
        let said = String::from_utf8_lossy(&finished.stderr);
        let last_line = said.lines().last().unwrap_or("it failed");
        return Err(format!("it is in {codec}, and ffmpeg cannot read it: {last_line}"));
    }
    wav::open(decoded)
        .map_err(|(Refusal::Codec(cause) | Refusal::Other(cause))| format!("ffmpeg gave no audio: {cause}"))
}
