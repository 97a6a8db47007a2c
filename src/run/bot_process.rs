//! A bot that the target starts for the length of a run.

use std::fs::File;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use audio::Millis;
use base::{Error, Result};
use format::target::{Start, Target};

use super::Interrupt;
use super::bot_log::BotLog;
use super::commands::{self, Variables};

const LOG_FILE: &str = "bot.log";
const READY_TIMEOUT: Millis = Millis(120_000.0);
const POLL: Millis = Millis(100.0);
/// How long the bot has to flush its log and telemetry before it is killed.
const GRACE: Duration = Duration::from_secs(5);

pub(crate) struct BotProcess {
    child: Child,
    log: PathBuf,
    output: BotLog,
}

impl BotProcess {
    /// Returns once the bot is ready. Its output is appended to a log in `run`.
    pub(crate) fn start(
        start: &Start,
        target: &Target,
        run: &Path,
        variables: &Variables,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let log = run.join(LOG_FILE);
        let cannot = |cause: std::io::Error| Error::rig(format!("cannot start the bot: {cause}"));
        let file = File::options().create(true).append(true).open(&log).map_err(cannot)?;
        let (printed, pipe) = std::io::pipe().map_err(cannot)?;
        let output = BotLog::copy(printed, file, start.ready_text.clone()).map_err(cannot)?;
        let mut process = commands::process(&start.command, target, variables);
        process.stdin(Stdio::null()).stdout(pipe.try_clone().map_err(cannot)?).stderr(pipe);
        let mut bot = Self { child: process.spawn().map_err(cannot)?, log, output };
        // It holds the pipe open.
        drop(process);

        let (began, timeout) = (Instant::now(), start.timeout.unwrap_or(READY_TIMEOUT));
        loop {
            let is_ready = match (&start.ready_text, &start.ready_command) {
                (Some(_), _) => bot.output.has_awaited(),
                (None, Some(command)) => commands::run_hook("ready", Some(command), target, variables).is_ok(),
                (None, None) => accepts_connections(target),
            };
            bot.check_running()?;
            if is_ready || interrupt.is_requested() {
                return Ok(bot);
            }
            if Millis::from(began.elapsed()) > timeout {
                return Err(Error::rig(format!("the bot was not ready in {timeout}; see {}", bot.log.display())));
            }
            interrupt.sleep(POLL);
        }
    }

    pub(crate) fn check_running(&mut self) -> Result<()> {
        match self.child.try_wait() {
            Ok(Some(status)) => Err(Error::rig(format!("the bot has stopped ({status}); see {}", self.log.display()))),
            _ => Ok(()),
        }
    }
}

impl Drop for BotProcess {
    fn drop(&mut self) {
        commands::end_with_children(&mut self.child, GRACE);
    }
}

fn accepts_connections(target: &Target) -> bool {
    let addresses = target.address.server().and_then(|server| server.to_socket_addrs().ok());
    addresses.into_iter().flatten().any(|address| TcpStream::connect_timeout(&address, Duration::from_secs(1)).is_ok())
}
