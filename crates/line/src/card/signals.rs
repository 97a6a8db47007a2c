//! Keeps signals from the PulseAudio client's thread. It drops the connection if its wait is interrupted, as by the
//! SIGCHLD of a hook that has ended.

/// Threads that `work` starts inherit the blocking, and so never take a signal.
#[cfg(unix)]
pub(super) fn blocked_during<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: a set of signals is plain numbers, and each pointer outlives its call.
    let before = unsafe {
        let [mut all, mut before]: [libc::sigset_t; 2] = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
        before
    };
    let result = work();
    // SAFETY: as above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut()) };
    result
}

#[cfg(not(unix))]
pub(super) fn blocked_during<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_thread_that_is_started_meanwhile_takes_no_signal_and_this_one_does_again() {
        let is_blocked = || unsafe {
            let mut mask = std::mem::zeroed();
            libc::pthread_sigmask(libc::SIG_BLOCK, std::ptr::null(), &mut mask);
            libc::sigismember(&mask, libc::SIGCHLD) == 1
        };
        let started = super::blocked_during(|| std::thread::spawn(is_blocked));
        assert!(started.join().unwrap() && !is_blocked());
    }
}
