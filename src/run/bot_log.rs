//! Copies what a bot prints into its log, without the secrets that the rig sent it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use net::Secrets;

/// For the last lines. A process that outlives the bot may keep its output open.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

pub(super) struct BotLog {
    has_awaited: Arc<AtomicBool>,
    /// Closes when the output has ended.
    copying: Receiver<()>,
}

impl BotLog {
    /// `awaited` is looked for even in a line that has not ended.
    pub(super) fn copy(output: impl Read + Send + 'static, mut log: File, awaited: Option<String>) -> io::Result<Self> {
        let (has_awaited, (is_copying, copying)) = (Arc::new(AtomicBool::new(false)), channel());
        let found = has_awaited.clone();
        std::thread::Builder::new().spawn(move || {
            let (mut output, mut unwritten) = (BufReader::new(output), Vec::new());
            while let Ok(bytes @ [_, ..]) = output.fill_buf() {
                let count = bytes.len();
                unwritten.extend_from_slice(bytes);
                output.consume(count);
                if awaited.as_ref().is_some_and(|text| String::from_utf8_lossy(&unwritten).contains(text)) {
                    found.store(true, Ordering::Relaxed);
                }
                // Whole lines, since a secret may come in two pieces.
                let end = unwritten.iter().rposition(|byte| b"\r\n".contains(byte)).map_or(0, |at| at + 1);
                write_hidden(&mut log, unwritten.drain(..end).as_slice());
            }
            write_hidden(&mut log, &unwritten);
            drop(is_copying);
        })?;
        Ok(Self { has_awaited, copying })
    }

    pub(super) fn has_awaited(&self) -> bool {
        self.has_awaited.load(Ordering::Relaxed)
    }
}

impl Drop for BotLog {
    fn drop(&mut self) {
        let _ = self.copying.recv_timeout(LONGEST_WAIT);
    }
}

/// Bytes that are not UTF-8 are kept as they are. A full disk must not stop the reading, or the bot would block.
fn write_hidden(log: &mut File, bytes: &[u8]) {
    let hidden =
        |part: std::str::Utf8Chunk| [Secrets::default().hide(part.valid()).as_bytes(), part.invalid()].concat();
    let _ = log.write_all(&bytes.utf8_chunks().flat_map(hidden).collect::<Vec<_>>());
}
