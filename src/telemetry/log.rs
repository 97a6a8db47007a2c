//! Follows a file to which the bot appends telemetry, one JSON object per line.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use format::telemetry::BotEvent;

const LONGEST_LINE: usize = 1 << 20;

pub(crate) struct TelemetryLog {
    path: PathBuf,
    position: u64,
    unfinished_line: Vec<u8>,
}

impl TelemetryLog {
    /// What is in the file already belongs to earlier calls. The file need not exist yet.
    pub(crate) fn follow(path: &Path) -> Self {
        Self { path: path.into(), position: path.metadata().map_or(0, |file| file.len()), unfinished_line: Vec::new() }
    }

    /// The events added since last time. Other lines are the bot's ordinary log.
    pub(crate) fn read_new(&mut self) -> Vec<BotEvent> {
        let length = self.path.metadata().map_or(0, |file| file.len());
        if length < self.position {
            // The log was rotated.
            self.position = 0;
            self.unfinished_line.clear();
        }
        if length == self.position || self.read_more().is_err() {
            return Vec::new();
        }
        let whole = self.unfinished_line.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let lines: Vec<u8> = self.unfinished_line.drain(..whole).collect();
        self.unfinished_line.truncate(LONGEST_LINE);
        let parse = |line: &str| serde_json::from_str(&line[line.find('{')?..]).ok();
        String::from_utf8_lossy(&lines).lines().filter_map(parse).collect()
    }

    fn read_more(&mut self) -> std::io::Result<()> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        self.position += file.take(LONGEST_LINE as u64).read_to_end(&mut self.unfinished_line)? as u64;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use format::telemetry::Report;

    use super::*;

    #[test]
    fn only_new_whole_events_are_read_however_they_are_written() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        writeln!(file, r#"{{"type":"heard","text":"old"}}"#).unwrap();
        let mut log = TelemetryLog::follow(file.path());
        let mut reports = Vec::new();
        for byte in "starting up\r\n12:00 INFO {\"type\":\"heard\",\"text\":\"没收到\"}\r\n".bytes() {
            file.write_all(&[byte]).unwrap();
            reports.extend(log.read_new().into_iter().map(|event| event.report));
        }
        assert_eq!(reports, [Report::Heard { text: "没收到".into() }]);
    }
}
