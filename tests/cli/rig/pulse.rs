//! A PulseAudio server of the test's own, with virtual cables.

use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::process::{Process, wait_until};

pub struct Pulse {
    pub server: Process,
    home: TempDir,
}

impl Pulse {
    /// Two cables, `to_bot` and `to_rig`, each on a clock of its own and with its own rate and sample format. What is
    /// played into one is recorded from its `.monitor`.
    pub fn with_separate_cables() -> Self {
        Self::start(&[
            "module-null-sink sink_name=to_bot rate=44100 channels=1 format=s16le norewinds=1",
            "module-null-sink sink_name=to_rig rate=48000 channels=1 format=float32le norewinds=1",
        ])
    }

    /// Two cables on one clock, as the channels of `pair`: the first leads to the bot and the second to the rig.
    pub fn with_paired_cables() -> Self {
        Self::start(&["module-null-sink sink_name=pair rate=48000 channels=2 norewinds=1"])
    }

    pub fn start(modules: &[&str]) -> Self {
        let home = TempDir::new().unwrap();
        let socket = format!("module-native-protocol-unix auth-anonymous=1 socket={}/socket", home.path().display());
        let mut command = Command::new("pulseaudio");
        command.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"]);
        command.args(modules.iter().chain([&socket.as_str()]).flat_map(|module| ["-L", module]));
        command
            .envs(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, home.path())))
            .stderr(Stdio::null());
        let pulse = Self { server: Process::start(&mut command), home };
        // The socket takes connections before the server answers on it.
        wait_until(|| pulse.client(Command::new("pactl")).arg("info").output().unwrap().status.success());
        pulse
    }

    pub fn address(&self) -> String {
        format!("unix:{}/socket", self.home.path().display())
    }

    /// Points a command at this server.
    pub fn client(&self, mut command: Command) -> Command {
        command.env("PULSE_SERVER", self.address());
        command
    }

    /// Plays a file into a cable until the result is dropped.
    pub fn play(&self, file: &std::path::Path, cable: &str) -> Process {
        let player = Process::start(self.client(Command::new("paplay")).args(["-d", cable]).arg(file));
        let listed = || self.client(Command::new("pactl")).args(["list", "short", "sink-inputs"]).output().unwrap();
        wait_until(|| !listed().stdout.is_empty());
        player
    }

    pub fn control(&self, arguments: &[&str]) {
        assert!(self.client(Command::new("pactl")).args(arguments).stdout(Stdio::null()).status().unwrap().success());
    }
}
