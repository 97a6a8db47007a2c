//! How many threads heavy work runs on.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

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

/// The result for each item, in order. These are threads of their own and no pool's, since a pool's thread takes up
/// other work while it waits, which may want a lock that it holds.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_on(count().unwrap_or(1), items, work)
}

/// The same on up to so many threads, for work that mostly waits.
pub fn map_on<T: Sync, R: Send + Sync>(threads: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (next, results) = (AtomicUsize::new(0), Vec::from_iter(items.iter().map(|_| OnceLock::new())));
    let work_through = || {
        for at in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|at| *at < items.len()) {
            results[at].get_or_init(|| work(&items[at]));
        }
    };
    std::thread::scope(|scope| {
        (1..threads.min(items.len())).for_each(|_| drop(scope.spawn(work_through)));
        work_through();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_item_gets_its_own_result_in_order() {
        for length in [0, 1, 1000] {
            let items = Vec::from_iter(0..length);
            assert_eq!(super::map(&items, |item| 2 * item), Vec::from_iter((0..2 * length).step_by(2)));
        }
    }
}
