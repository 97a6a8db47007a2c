//! A simulated room between the rig and a device, on virtual cables. It shares no code with the rig: it records through
//! `parec` and plays through `pacat`.
//!
//! ```text
//! loudspeakers ─▶ (delay) ─▶ air, channel 1 ─▶ the device ─▶ air, channel 2
//!                              └─▶ reverberation ─▶ + ◀─ reverberation ◀─┘
//!                                                   └─▶ noise, drift, (delay) ─▶ microphone
//! ```
//!
//! The two delays stand for the rig's own playback and capture, and the caller's leak passes through both. The device
//! hears the direct sound, as from behind a beamformer, so that reverberation does not blur its own record.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use super::acoustics::{BOT_DB, Hiss, RATE, Reverberation, amplitude};
use super::process::{Process, wait_until};

/// The line of a rig that stands in the room. Its microphone is its loopback.
pub const RIG: &str = "device:?output=loudspeakers&output_channel=1&input=microphone.monitor&loopback_channel=1";
/// The arguments of a demo bot that stands in the room, as a black box.
pub const BOT: [&str; 6] = [
    "--listen",
    "device:?input=air.monitor&input_channel=1&output=air&output_channel=2",
    "--wake-word",
    "Hey Marvin",
    "--confirm-number",
    "--no-telemetry",
];

/// The microphone's clock runs this much fast.
pub const DRIFT_PPM: f64 = 100.0;
/// The second loudspeaker, against the first.
pub const SECOND_LOUDSPEAKER_DB: f32 = -6.0;

const BLOCK: usize = RATE / 100;
/// What each player has in hand, which is most of each delay.
const RESERVE_MS: usize = 200;
/// The bot speaks 3 dB over a calm caller, so at this gain the two reach the microphone equally loud.
pub const LEAK_DB: f32 = -6.0;

pub struct Room {
    server: String,
    tools: Vec<Process>,
}

impl Room {
    /// Every hold-up from now on adds to the delay for good, so start a bot first.
    pub fn with_air(mut self) -> Self {
        let mut hiss = Hiss::new(1);
        self.connect("loudspeakers.monitor", "air", 2, move |[caller, noise], output| {
            output.extend([caller + noise * amplitude(SECOND_LOUDSPEAKER_DB) + hiss.next() / 4.0, 0.0]);
        });
        let (mut leak, mut voice) = (Reverberation::new(2, LEAK_DB), Reverberation::new(3, BOT_DB));
        let (mut hiss, mut clock) = (Hiss::new(4), FastClock::default());
        self.connect("air.monitor", "microphone", 1, move |[caller, bot], output| {
            clock.push(leak.push(caller) + voice.push(bot) + hiss.next(), output);
        });
        self
    }

    /// Instead of a room, a phone whose noise suppressor mutes whatever keeps a steady level.
    pub fn with_phone(mut self) -> Self {
        // A held vowel keeps its level for a frame or two, and must pass.
        const STEADY_FRAMES: usize = 4;
        let (mut frame, mut last_peak, mut steady) = (Vec::new(), 0.0, 0);
        self.connect("loudspeakers.monitor", "microphone", 1, move |[caller, _], output| {
            frame.push(caller);
            if frame.len() == 2 * BLOCK {
                let peak = frame.iter().fold(0.0, |peak: f32, sample| sample.abs().max(peak));
                let is_steady = (peak - std::mem::replace(&mut last_peak, peak)).abs() < peak / 50.0;
                steady = if is_steady { steady + 1 } else { 0 };
                let gain = if steady >= STEADY_FRAMES { 0.01 } else { 0.5 };
                output.extend(frame.drain(..).map(|sample| sample * gain));
            }
        });
        self
    }

    /// Instead of a room, a cable that takes this much longer than the players do.
    pub fn with_cable_of(mut self, milliseconds: usize) -> Self {
        let mut under_way = VecDeque::from(vec![0.0; milliseconds * RATE / 1000]);
        self.connect("loudspeakers.monitor", "microphone", 1, move |[caller, _], output| {
            under_way.push_back(caller);
            output.extend(under_way.pop_front());
        });
        self
    }

    /// Only the cables. `server` is the address of a running PulseAudio or PipeWire server.
    pub fn bare(server: &str) -> Self {
        let room = Self { server: server.into(), tools: Vec::new() };
        // A null sink rounds each block down to whole microseconds, and so runs fast unless a frame is a whole number.
        for cable in ["loudspeakers channels=2", "air channels=2", "microphone channels=1"] {
            room.control(&["load-module", "module-null-sink", &format!("sink_name={cable} rate=40000 norewinds=1")]);
        }
        room
    }

    /// Points a command at the room's server.
    pub fn client(&self, mut command: Command) -> Command {
        command.env("PULSE_SERVER", &self.server);
        command
    }

    fn control(&self, arguments: &[&str]) -> String {
        let output = self.client(Command::new("pactl")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Passes each frame of a stereo cable through `filter` into a cable of `channels`.
    fn connect(
        &mut self,
        from: &str,
        to: &str,
        channels: usize,
        mut filter: impl FnMut([f32; 2], &mut Vec<f32>) + Send + 'static,
    ) {
        let tool = |name: &str, device: &str, channels: usize, latency_ms: usize| {
            let options = format!("--raw --format=float32le --rate={RATE} --channels={channels} -d {device}");
            let mut command = self.client(Command::new(name));
            command.args(options.split(' ')).arg(format!("--latency-msec={latency_ms}"));
            Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))
        };
        // A player that came up after its recorder would add the wait to the delay.
        let players = || self.control(&["list", "short", "sink-inputs"]).lines().count();
        let (before, mut player) = (players(), tool("pacat", to, channels, RESERVE_MS));
        wait_until(|| players() > before);
        let mut recorder = tool("parec", from, 2, 20);
        let (mut input, mut output) = (recorder.0.stdout.take().unwrap(), player.0.stdin.take().unwrap());
        let tools = [player.0.id(), recorder.0.id()];
        std::thread::spawn(move || {
            // Air is never late. Where it is allowed, this thread and its tools take the priority that PulseAudio does.
            for id in [0, tools[0], tools[1]] {
                unsafe { libc::setpriority(libc::PRIO_PROCESS, id, -11) };
            }
            let (mut block, mut samples) = ([0; BLOCK * 8], vec![0.0; RESERVE_MS * RATE / 1000 * channels]);
            while input.read_exact(&mut block).is_ok() {
                for frame in block.as_chunks::<4>().0.as_chunks::<2>().0 {
                    filter(frame.map(f32::from_le_bytes), &mut samples);
                }
                let bytes: Vec<u8> = samples.drain(..).flat_map(f32::to_le_bytes).collect();
                if output.write_all(&bytes).is_err() {
                    break;
                }
            }
        });
        self.tools.extend([player, recorder]);
    }
}

/// Takes [`DRIFT_PPM`] more samples than it is given, by windowed-sinc interpolation.
#[derive(Default)]
struct FastClock {
    latest: VecDeque<f32>,
    /// Where the next sample falls, past the middle of `latest`.
    phase: f64,
    /// The weights, and the phase that they were made for.
    kernel: Option<(Vec<f32>, f64)>,
}

impl FastClock {
    const HALF: usize = 16;

    fn push(&mut self, sample: f32, output: &mut Vec<f32>) {
        self.latest.push_front(sample);
        self.latest.resize(2 * Self::HALF, 0.0);
        while self.phase < 1.0 {
            let weight = |age: usize| {
                let angle = std::f32::consts::PI * (age as f32 - Self::HALF as f32 + self.phase as f32);
                let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
                sinc * (angle / (2 * Self::HALF) as f32).cos().powi(2)
            };
            self.kernel.take_if(|(_, phase)| (*phase - self.phase).abs() > 0.002);
            let (weights, _) =
                self.kernel.get_or_insert_with(|| ((0..2 * Self::HALF).map(weight).collect(), self.phase));
            output.push(self.latest.iter().zip(weights).map(|(sample, weight)| sample * *weight).sum());
            self.phase += 1.0 / (1.0 + DRIFT_PPM / 1e6);
        }
        self.phase -= 1.0;
    }
}
