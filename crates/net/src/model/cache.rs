//! A model's answers on the disk, named by a hash of the endpoint and the whole request.

use std::path::{Path, PathBuf};

use base::files;
use serde_json::{Value, json};

pub(crate) struct Entry(PathBuf);

impl Entry {
    pub(crate) fn of(folder: &Path, endpoint: &str, request: &Value) -> Self {
        let name = base::checksum::name_for(format!("{endpoint} {request}"));
        Self(folder.join(format!("{name}.json")))
    }

    /// `None` for a missing or damaged file.
    pub(crate) fn read(&self) -> Option<Value> {
        files::read_json::<Value>(&self.0).ok()?.get("answer").cloned()
    }

    /// An answer that cannot be kept is still good, and is only asked for again next time.
    pub(crate) fn write(&self, answer: &Value) {
        let _ = self.0.parent().map(std::fs::create_dir_all);
        let _ = files::write_json(&self.0, &json!({ "answer": answer }));
    }
}
