//! Caps how many runs on this machine call a target at once.

use std::fs::File;

use audio::Millis;
use base::files::cache_folder;
use base::{Error, Result};
use format::target::Target;

use super::Interrupt;

/// Waits for one of the target's lock files, and holds it until dropped. `None` if there is no cap, or on Ctrl-C.
pub(crate) fn take(target: &Target, interrupt: &Interrupt, on_wait: impl Fn()) -> Result<Option<File>> {
    let Some(slots) = target.settings.max_concurrent_calls else { return Ok(None) };
    let folder = cache_folder()?.join("locks");
    std::fs::create_dir_all(&folder).map_err(|cause| Error::cannot_write(&folder, cause))?;
    let name = &base::checksum::name_for(target.address.to_string())[..16];
    let mut on_wait = Some(on_wait);
    while !interrupt.is_requested() {
        for slot in 0..slots.get() {
            let path = folder.join(format!("{name}-{slot}"));
            let file = File::create(&path).map_err(|cause| Error::cannot_write(&path, cause))?;
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(std::fs::TryLockError::WouldBlock) => {}
                Err(std::fs::TryLockError::Error(cause)) => return Err(Error::cannot_write(&path, cause)),
            }
        }
        on_wait.take().inspect(|tell| tell());
        interrupt.sleep(Millis(200.0));
    }
    Ok(None)
}
