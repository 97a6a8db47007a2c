//! A name for a recorded call that stays with it when its run is judged again, moved or merged.

use std::path::Path;

use format::recording::{EVENTS_FILE, HEADER_FILE};
use judge::CallResult;
use sha2::{Digest, Sha256};

/// A call that is made again gets a new id. If the recording is gone, the id comes from the call's results.
pub(crate) fn call_id(run: &Path, call: &CallResult) -> String {
    let mut hasher = Sha256::new();
    for name in [HEADER_FILE, EVENTS_FILE] {
        let stand_in = |_| {
            let turns: Vec<_> = call.turns.iter().map(|turn| (turn.latency_ms, &turn.reply_text)).collect();
            serde_json::to_vec(&(&call.recording, turns)).unwrap_or_default()
        };
        hasher.update(std::fs::read(run.join(&call.recording).join(name)).unwrap_or_else(stand_in));
    }
    base::checksum::hexadecimal(&hasher.finalize()[..8])
}
