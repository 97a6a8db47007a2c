//! Asks a command, over and over, whether the device is awake.

use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};

use base::Result;
use format::target::{Target, UserCommand};

use crate::run::commands::{Variables, ask};

const REST: Duration = Duration::from_millis(50);

/// Its thread ends when it is dropped.
pub(super) struct Poller {
    answers: Receiver<Result<(Instant, bool)>>,
    last: Option<(Instant, bool)>,
    /// Each is halfway between a no and the yes after it.
    pub(super) wakes: Vec<Instant>,
}

impl Poller {
    pub(super) fn start(command: UserCommand, target: Target, variables: Variables) -> Self {
        let (sender, answers) = sync_channel(64);
        std::thread::spawn(move || {
            loop {
                let asked = Instant::now();
                let answer = ask("wake", &command, &target, &variables);
                if sender.send(answer.map(|(is_awake, _)| (asked + asked.elapsed() / 2, is_awake))).is_err() {
                    return;
                }
                std::thread::sleep(REST);
            }
        });
        Self { answers, last: None, wakes: Vec::new() }
    }

    pub(super) fn collect(&mut self) -> Result<()> {
        for answer in self.answers.try_iter() {
            let (at, is_awake) = answer?;
            if let Some((before, false)) = self.last.replace((at, is_awake))
                && is_awake
            {
                self.wakes.push(before + (at - before) / 2);
            }
        }
        Ok(())
    }

    pub(super) fn is_asleep(&self) -> bool {
        matches!(self.last, Some((_, false)))
    }
}
