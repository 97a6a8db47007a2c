//! How many threads a speech model runs on.

use std::num::NonZeroUsize;

use crate::{Error, Result};

const USUAL: usize = 4;

/// `VOICERIG_THREADS`, or else four, but never more than there are processors.
pub fn count() -> Result<usize> {
    let wanted = match std::env::var("VOICERIG_THREADS").ok().filter(|value| !value.is_empty()) {
        Some(value) => value
            .parse()
            .map(NonZeroUsize::get)
            .map_err(|_| Error::input(format!("VOICERIG_THREADS must be a whole number from 1 up, not `{value}`")))?,
        None => USUAL,
    };
    Ok(wanted.min(std::thread::available_parallelism().map_or(1, NonZeroUsize::get)))
}
