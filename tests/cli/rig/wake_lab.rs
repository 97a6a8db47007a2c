//! A calibrated room with PocketSphinx as the device in it, and that device's own log.

use std::process::Command;

use chrono::DateTime;
use serde_json::Value;

use super::project::Project;
use super::pulse::Pulse;
use super::python::{PythonPeer, python};
use super::room::{RIG, Room};
use super::voice::write_wav;
use crate::support::{Finished, finish};

pub struct WakeLab {
    pub device: PythonPeer,
    room: Room,
    _pulse: Pulse,
    pub project: Project,
}

impl WakeLab {
    /// The targets `chime`, `reply` and `command` differ in what shows a wake. 70 dB SPL is 26 dB under full scale.
    pub fn start(project: Project, device_arguments: &[&str]) -> Self {
        let target = |(sign, more): (&str, &str)| {
            format!(
                "[targets.{sign}]\nurl = '{RIG}'\nbot_version = '1.0'\nchecks = {{ never = 'false' }}\n\
                 wake = {{ word = 'computer', gap_ms = 700, shown_by = '{sign}'{more} }}\n\
                 bench = {{ profile = 'bench.json', noise_channel = 2 }}\n"
            )
        };
        let signs = [("chime", ""), ("reply", ""), ("command", ", command = 'test -e awake'")];
        project.write("voicerig.toml", &signs.map(target).concat());
        write_wav(&project.path("playback.wav"), &tune(1, 1200.0), 16_000);
        write_wav(&project.path("music.wav"), &tune(2, 4000.0), 16_000);
        let pulse = Pulse::start(&[]);
        let room = Room::bare(&pulse.address());
        let mut command = room.client(python("peers/wake_device.py"));
        let mut device = PythonPeer::start(command.args(device_arguments).current_dir(project.path("")));
        device.prints("ready");
        let lab = Self { device, room: room.with_air(), _pulse: pulse, project };
        lab.typed("calibrate --target chime --openings 2 --spl 70").exits(0);
        lab
    }

    pub fn command(&self, line: &str) -> Command {
        self.room.client(self.project.command(&line.split(' ').collect::<Vec<_>>()))
    }

    pub fn typed(&self, line: &str) -> Finished {
        finish(&mut self.command(line))
    }

    /// The times of the device's `wake` or `command` events, in seconds.
    pub fn logged(&self, event: &str) -> Vec<f64> {
        let printed = self.device.printed();
        let events = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|it| it["event"] == event).map(|it| it["time"].as_f64().unwrap()).collect()
    }

    /// Whether the device logged the event within some seconds of a trial's start.
    pub fn has_logged(&self, event: &str, trial: &Value, within: f64) -> bool {
        self.logged(event).iter().any(|time| (0.0..within).contains(&(time - seconds(&trial["started"]))))
    }

    /// The finished ones, in order.
    pub fn trials(&self, folder: &str) -> Vec<Value> {
        let entries = self.project.path(folder).join("trials").read_dir().into_iter().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.retain(|path| path.extension().unwrap() == "json");
        paths.sort();
        paths.iter().map(|path| serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()).collect()
    }
}

pub fn seconds(time: &Value) -> f64 {
    DateTime::parse_from_rfc3339(time.as_str().unwrap()).unwrap().timestamp_millis() as f64 / 1000.0
}

/// Twenty seconds of plucked chords.
fn tune(seed: u64, size: f32) -> Vec<i16> {
    const SCALE_HZ: [f32; 8] = [196.0, 233.1, 261.6, 311.1, 349.2, 392.0, 466.2, 523.3];
    let mut random = fastrand::Rng::with_seed(seed);
    let chord = |_| {
        let notes = [(); 3].map(|()| SCALE_HZ[random.usize(..8)]);
        (0..4000).map(move |n| {
            let time = n as f32 / 16_000.0;
            let partial = |hertz: f32, number: f32| (std::f32::consts::TAU * hertz * number * time).sin() / number;
            let sum: f32 = notes.iter().flat_map(|&hertz| [1.0, 2.0, 3.0].map(|number| partial(hertz, number))).sum();
            (size * sum * (-6.0 * time).exp()) as i16
        })
    };
    (0..80).flat_map(chord).collect()
}
