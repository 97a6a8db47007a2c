//! A peer on paired cables that answers an exact number of samples after the caller ends.
//!
//! It shares no code with the rig: it plays through `pacat` and records both cables through `parec`. It first plays a
//! click, to learn how the two streams lie, and from then on only counts samples.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use super::process::Process;
use super::pulse::Pulse;
use super::voice::{Endpointer, from_bytes, to_bytes};

pub const RATE: u32 = 48_000;
const BLOCK: usize = 480;
/// How far playback is kept ahead of recording.
const LEAD: usize = 19_200;
/// Late enough for both streams to have settled.
const CLICK_AT: usize = 2 * RATE as usize;

pub struct CablePeer {
    _tools: [Process; 2],
    /// For each reply: the samples between the caller's end and the reply's start, as recorded from the cables.
    pub true_waits: mpsc::Receiver<usize>,
}

impl CablePeer {
    pub fn start(pulse: &Pulse, reply: Vec<i16>, waits: Vec<usize>) -> Self {
        let tool = |name: &str, device: &str| {
            let mut command = pulse.client(Command::new(name));
            command.args("--raw --format=s16le --rate=48000 --channels=2 --latency-msec=100 -d".split(' ')).arg(device);
            Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
        };
        let (mut player, mut recorder) = (tool("pacat", "pair"), tool("parec", "pair.monitor"));
        let (mut output, mut input) = (player.0.stdin.take().unwrap(), recorder.0.stdout.take().unwrap());
        let ((ready, is_ready), (report, true_waits)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || {
            // What to play, by output sample.
            let mut plan = vec![0; 600 * RATE as usize];
            plan[CLICK_AT] = 20_000;
            let (mut written, mut lag, mut unanswered) = (0, None, None);
            let (mut endpointer, mut waits, mut block) = (Endpointer::new(RATE), waits.into_iter(), [0; BLOCK * 4]);
            while input.read_exact(&mut block).is_ok() {
                for &[caller, own] in from_bytes(&block).as_chunks::<2>().0 {
                    let position = endpointer.position;
                    if own != 0 && lag.is_none() {
                        lag = Some(position as isize - CLICK_AT as isize);
                        ready.send(()).unwrap();
                    }
                    if let Some(end) = unanswered.take_if(|_| own != 0) {
                        let _ = report.send(position - end);
                    }
                    if let Some(end) = endpointer.push(caller)
                        && let Some(wait) = waits.next()
                    {
                        let start = (end + wait).saturating_add_signed(-lag.unwrap());
                        plan[start..start + reply.len()].copy_from_slice(&reply);
                        unanswered = Some(end);
                    }
                }
                let until = endpointer.position + LEAD;
                let frames: Vec<i16> = plan[written..until].iter().flat_map(|&sample| [0, sample]).collect();
                written = until;
                if output.write_all(&to_bytes(&frames)).is_err() {
                    break;
                }
            }
        });
        is_ready.recv().unwrap();
        Self { _tools: [player, recorder], true_waits }
    }
}
