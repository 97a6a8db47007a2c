//! Running cases from Rust. Everything else about a run is in its folder, as the command line leaves it.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use analysis::evidence::Transcriber;
use audio::pcm::{self, PcmReader};
use base::{Error, Result};
use format::case::{self, Filter};
use format::target;
use format::target::Kind;
use judge::{Verdict, checks};
use report::Report;
use tokio_tungstenite::tungstenite::{self, Message};

use crate::run::{Interrupt, Run};

/// How long the bot's audio may wait to be passed on. It counts in the latency.
const POLL: Duration = Duration::from_millis(1);

/// A way to reach a bot that no target's URL can name.
pub trait Line: Sync {
    /// Carries one call, on a thread of its own, until the caller's audio ends. Returning sooner hangs up.
    fn carry(&self, call: Call);
}

/// Both directions of a call, as mono samples at 16 kHz with full scale at ±1.
#[non_exhaustive]
pub struct Call {
    /// What the caller says, silence included, in real time.
    pub caller: Receiver<Vec<f32>>,
    /// For what the bot says, as it comes. A burst is timed as if it were played out in real time.
    pub bot: Sender<Vec<f32>>,
}

/// As `voicerig run CASES… --target TARGET --out DIR`, but silent. The target `demo` needs the command line.
pub fn run(cases: &[PathBuf], target: &str, out: &Path) -> Result<Verdict> {
    net::install_provider();
    let (cases, target) =
        (Filter::default().apply(case::load_all(cases, true, &checks::FIELDS)?)?, target::resolve(target, None)?);
    if target.address.kind() == Kind::Demo {
        return Err(Error::input("start the demo bot with `voicerig bot`, and give its URL"));
    }
    let mut transcriber = Transcriber::new(None, None, target.settings.glossary.clone()).with_second_opinion(None);
    let results = Run::new(&cases, &target, out, &mut transcriber, &Interrupt::default(), &|_| {}).execute()?;
    Report::of_run(out, &results).write()?;
    Ok(results.verdict)
}

/// The same over your own line, to a bot that is a black box. `options` are those that follow the `#` of a target's
/// URL, such as `reply_pause_ms=1000`.
pub fn run_over(cases: &[PathBuf], line: &impl Line, options: &str, out: &Path) -> Result<Verdict> {
    // A socket on loopback gives the line the same pacing and timing as every other.
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(Error::rig)?;
    let (address, is_over) = (listener.local_addr().map_err(Error::rig)?, AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for stream in listener.incoming().flatten().take_while(|_| !is_over.load(Ordering::Acquire)) {
                scope.spawn(|| relay(stream, line));
            }
        });
        let verdict = run(cases, &format!("ws://{address}/#{options}"), out);
        is_over.store(true, Ordering::Release);
        // Wakes the listener, so that it ends.
        let _ = TcpStream::connect(address);
        verdict
    })
}

fn relay(stream: TcpStream, line: &impl Line) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let mut socket = tungstenite::accept(stream).ok()?;
    socket.get_ref().set_nonblocking(true).ok()?;
    let is_waiting = |error: &tungstenite::Error| matches!(error, tungstenite::Error::Io(cause) if cause.kind() == ErrorKind::WouldBlock);
    let ((to_bot, caller), (bot, from_bot)) = (mpsc::channel(), mpsc::channel());
    std::thread::scope(move |scope| {
        scope.spawn(move || line.carry(Call { caller, bot }));
        let mut reader = PcmReader::default();
        loop {
            match socket.read() {
                Ok(Message::Binary(bytes)) => drop(to_bot.send(reader.push(&bytes))),
                Ok(_) => {}
                Err(error) if is_waiting(&error) => std::thread::sleep(POLL),
                Err(_) => return None,
            }
            let sent = match from_bot.try_recv() {
                Ok(samples) => socket.send(Message::binary(pcm::encode(&samples))),
                Err(TryRecvError::Empty) => socket.flush(),
                Err(TryRecvError::Disconnected) => socket.close(None),
            };
            sent.err().is_none_or(|error| is_waiting(&error)).then_some(())?;
        }
    })
}

#[cfg(test)]
mod tests {
    use audio::{Clip, Rate};

    use super::*;

    /// Says its piece once the caller has been quiet for half a second.
    struct Parrot(Vec<f32>);

    impl Line for Parrot {
        fn carry(&self, call: Call) {
            let mut quiet_for = None;
            for sample in call.caller.iter().flatten() {
                quiet_for = if sample.abs() > 0.02 { Some(0) } else { quiet_for.map(|samples| samples + 1) };
                if quiet_for == Some(8000) {
                    call.bot.send(self.0.clone()).unwrap();
                }
            }
        }
    }

    #[test]
    fn a_case_runs_over_a_line_from_outside() {
        let clip = concat!(env!("CARGO_MANIFEST_DIR"), "/audio-corpus/en/late-parcel-when.flac");
        let (folder, reply) =
            (tempfile::tempdir().unwrap(), Clip::read(clip.as_ref()).unwrap().resampled(Rate::ANALYSIS));
        let (case, out) = (folder.path().join("case.yaml"), folder.path().join("run"));
        std::fs::write(&case, format!("id: a\nlanguage: en\nturns: [{{audio: {clip:?}, expect: {{says: get here}}}}]"))
            .unwrap();
        let options = "greeting_wait_ms=0&reply_pause_ms=700&handoff_wait_ms=0";
        assert_eq!(run_over(&[case], &Parrot(reply.samples), options, &out), Ok(Verdict::Pass));
        assert!(out.join("report.html").is_file());
    }
}
