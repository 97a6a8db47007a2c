//! A child process that ends with the test that started it.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

pub struct Process(pub Child);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|cause| panic!("cannot start {command:?} ({cause}); scripts/test installs it")),
        )
    }

    /// Starts `voicerig bot` and waits until it is ready. Gives the address that it listens on.
    pub fn bot(command: &mut Command, arguments: &[&str]) -> (Self, String) {
        command.args(["bot", "--exit-with-stdin"]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut bot = Self::start(command);
        let mut line = String::new();
        BufReader::new(bot.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim().strip_prefix("listening on ").expect("the bot did not start").to_owned();
        (bot, address)
    }

    pub fn signal(&self, signal: i32) {
        assert_eq!(unsafe { libc::kill(self.0.id() as i32, signal) }, 0);
    }

    pub fn exit_code(&mut self) -> i32 {
        self.0.wait().unwrap().code().expect("the process was killed")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(180), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The first of eight ports that are free for UDP and TCP, below those that the system hands out.
pub fn free_ports() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let is_free = |port| UdpSocket::bind(("127.0.0.1", port)).is_ok() && TcpListener::bind(("127.0.0.1", port)).is_ok();
    let base = 20_000 + (std::process::id() % 12) as u16 * 1000;
    let mut candidates = std::iter::repeat_with(|| base + NEXT.fetch_add(8, Ordering::Relaxed));
    candidates.find(|&first| (first..first + 8).all(is_free)).unwrap()
}
