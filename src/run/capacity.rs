//! What many calls at once ask of the target and of this machine.

use base::{Error, Result};
use format::target::{Kind, Target};

use super::Schedule;

/// Two tracks, the events, two sockets, a slot, and what a command needs.
#[cfg(unix)]
const FILES_PER_CALL: usize = 10;
#[cfg(unix)]
const FILES_BESIDES: usize = 64;

/// Refuses a schedule that cannot be kept. `calls` is how many the run makes.
pub(crate) fn check(schedule: &Schedule, target: &Target, calls: usize) -> Result<()> {
    let wanted = schedule.concurrency.get();
    if wanted == 1 {
        return Ok(());
    }
    if target.address.kind() == Kind::SoundCard {
        return Err(Error::input("a sound card carries one call at a time, so --concurrency must be 1"));
    }
    if let Some(cap) = target.settings.max_concurrent_calls.filter(|cap| cap.get() < wanted) {
        return Err(Error::input(format!(
            "--concurrency is {wanted}, and the target's `max_concurrent_calls` is {cap}"
        )));
    }
    allow_open_files(wanted.min(calls))
}

/// Raises the process's own limit, which is often 256 or 1,024, as far as the calls need.
#[cfg(unix)]
fn allow_open_files(calls: usize) -> Result<()> {
    let needed = (FILES_BESIDES + FILES_PER_CALL * calls) as libc::rlim_t;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each call is given a limit that lives through it.
    let is_enough = unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) != 0
            || limit.rlim_cur >= needed
            || libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: needed, ..limit }) == 0
    };
    if is_enough {
        return Ok(());
    }
    Err(Error::input(format!(
        "{calls} calls at once may need {needed} open files, and the system allows {}; raise `ulimit -Hn`, lower \
         --concurrency, or use --shard",
        if limit.rlim_max < needed { limit.rlim_max } else { limit.rlim_cur }
    )))
}

#[cfg(not(unix))]
fn allow_open_files(_calls: usize) -> Result<()> {
    Ok(())
}

/// Lets the threads that send audio go before this one, which has a queue to fall back on. What it starts, such as
/// whisper, inherits that. Only on Linux does each thread have a priority of its own.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn give_way(calls: usize) {
    // SAFETY: the parameter lives through the call, and a refusal changes nothing.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        // Each step takes a fifth off a thread's weight, so that all the calls together weigh about as much as one thread.
        libc::nice((calls as f64).log(1.25) as i32);
    }
}
