//! baresip as the bot. It plays a file once a call is up, and saves what it hears. It knows no host but loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::free_ports;
use crate::rig::process::{Process, wait_until};
use crate::rig::project::Project;
use crate::rig::voice::{speech, write_wav};
use crate::support::finish;

pub struct Baresip {
    /// For UDP and TCP. TLS is on the next.
    pub port: u16,
    control: BufReader<TcpStream>,
    _process: Process,
}

/// Writes `ca.pem`, and for 127.0.0.1 `cert.pem`, `key.pem` and the two as `both.pem`.
pub fn make_certificates(project: &Project) {
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    let leaf = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for arguments in [
        format!("{new} -subj /CN=authority -keyout ca.key -out ca.pem"),
        format!("{new} -subj /CN=peer -keyout key.pem -out cert.pem {leaf}"),
    ] {
        finish(Command::new("openssl").args(arguments.split(' ')).current_dir(project.path(""))).exits(0);
    }
    project.write("both.pem", &(project.read("cert.pem") + &project.read("key.pem")));
}

impl Baresip {
    /// It says "Your parcel arrives on Friday." after `reply_at_ms` of its call. `account` is more of its parameters.
    pub fn start(project: &Project, codec: &str, account: &str, reply_at_ms: usize) -> Self {
        let (format, rate) = match codec {
            "opus" => ("opus/48000/1", 48_000),
            "g722" => ("G722/16000/1", 16_000),
            g711 => (g711, 8000),
        };
        let silence = |milliseconds: usize| vec![0; milliseconds * rate as usize / 1000];
        let script = [silence(reply_at_ms), speech("Your parcel arrives on Friday.", rate), silence(20_000)].concat();
        write_wav(&project.path("script.wav"), &script, rate);
        make_certificates(project);
        let (port, media) = (free_ports(), free_ports());
        let modules = ["g711", "g722", "opus", "srtp", "aufile", "aubridge", "sndfile"];
        let config = [
            format!("net_interface 127.0.0.1\nsip_listen 127.0.0.1:{port}\nctrl_tcp_listen 127.0.0.1:{}", port + 2),
            // No name is ever looked up, but if one were, it would be here.
            format!("dns_server 127.0.0.1:{}\nrtp_ports {media}-{}", port + 3, media + 7),
            "sip_certificate both.pem\nsip_cafile ca.pem\nopus_stereo no\nopus_sprop_stereo no\nsnd_path .".into(),
            "audio_source aufile,script.wav\naudio_player aubridge,none\naudio_alert aubridge,alert".into(),
            "module_path /usr/lib/baresip/modules".into(),
            modules.map(|name| format!("module {name}.so")).join("\n"),
            "module_tmp account.so\nmodule_app menu.so\nmodule_app ctrl_tcp.so\n".into(),
        ];
        project.write("config", &config.join("\n"));
        project.write("accounts", &format!("<sip:bot@127.0.0.1>;regint=0;audio_codecs={format};{account}\n"));
        let log = std::fs::File::create(project.path("baresip.log")).unwrap();
        let mut command = Command::new("baresip");
        command.args(["-4", "-s", "-f", "."]).current_dir(project.path("")).stdin(Stdio::null());
        let _process = Process::start(command.stderr(log.try_clone().unwrap()).stdout(log));
        let mut control = None;
        wait_until(|| {
            control = TcpStream::connect(("127.0.0.1", port + 2)).ok();
            control.is_some()
        });
        let control = control.unwrap();
        control.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self { port, control: BufReader::new(control), _process }
    }

    pub fn command(&mut self, command: &str, params: &str) {
        let message = json!({ "command": command, "params": params }).to_string();
        self.control.get_mut().write_all(format!("{}:{message},", message.len()).as_bytes()).unwrap();
    }

    /// The events up to and including the next of this type.
    pub fn events_until(&mut self, kind: &str) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        while events.last().is_none_or(|event| event["type"] != kind) {
            let mut length = Vec::new();
            self.control.read_until(b':', &mut length).unwrap_or_else(|_| panic!("no {kind} in {events:?}"));
            let mut message =
                vec![0; String::from_utf8(length).unwrap().trim_end_matches(':').parse::<usize>().unwrap() + 1];
            self.control.read_exact(&mut message).unwrap();
            events.push(serde_json::from_slice(&message[..message.len() - 1]).unwrap());
        }
        events
    }

    /// What the rig's recogniser makes of the audio that baresip decoded, once the call has ended.
    pub fn heard(&mut self, project: &Project) -> String {
        self.events_until("CALL_CLOSED");
        // It closes the file before it takes the next command.
        self.command("listcalls", "");
        self.control.fill_buf().unwrap();
        let names = std::fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().file_name());
        let dump = names.flat_map(|name| name.into_string()).find(|name| name.ends_with("-dec.wav")).unwrap();
        project.voicerig(&["transcribe", "--language", "en", &dump]).exits(0).stdout.to_lowercase()
    }
}
