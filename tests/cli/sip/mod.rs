//! Calls over SIP, all on loopback: to baresip, through Kamailio, to SIPp with scripted media, and to the demo bot.

mod baresip;
mod sipp;
mod with_baresip;
mod with_kamailio;
mod with_sipp;

use std::net::UdpSocket;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::rig::process::{Process, free_ports, wait_until};
use crate::rig::project::Project;
use crate::support::finish;

const WAITS: &str = "greeting_wait_ms=700&reply_pause_ms=700&reply_timeout_ms=3000";

fn call(project: &Project) -> Value {
    project.results()["calls"][0].clone()
}

#[test]
fn the_late_parcel_case_passes_against_the_demo_bot() {
    let project = Project::new();
    let listen = ["--listen", "sip:bot@127.0.0.1:0", "--events", "bot.jsonl"];
    let (_bot, url) = Process::bot(&mut project.command(&[]), &listen);
    let case = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/late-parcel-en.yaml");
    let target = format!("{url}#telemetry_log=bot.jsonl&reply_pause_ms=1000");
    finish(&mut project.run_command(case, &target)).exits(0).prints("waits include the network: G722, loss 0.0%");
    assert!(project.turn(1)["heard"].is_string() && call(&project)["greeting"].is_string());
}

#[test]
fn a_port_that_is_taken_or_a_password_in_the_url_is_bad_input() {
    let project = Project::new();
    let taken = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    project.case(&[""]).run(&format!("sip:rig@{address}#answer=true")).refuses("cannot listen");
    let finished = project.run(&format!("sip:rig:s3cret@{address}")).exits(2);
    assert!(finished.stderr.contains("password_env") && !finished.stderr.contains("s3cret"), "{}", finished.stderr);
}

#[test]
fn the_rig_shows_its_certificate_to_a_server_that_asks() {
    let (project, port) = (Project::new(), free_ports());
    baresip::make_certificates(&project);
    let arguments = format!("s_server -accept 127.0.0.1:{port} -cert both.pem -CAfile ca.pem -Verify 1");
    let mut command = Command::new("openssl");
    command.args(arguments.split(' ')).current_dir(project.path("")).stdin(Stdio::piped()).stderr(Stdio::null());
    let _server = Process::start(command.stdout(std::fs::File::create(project.path("server.log")).unwrap()));
    wait_until(|| project.read("server.log").contains("ACCEPT"));
    let target = format!("sips:bot@127.0.0.1:{port}#ca=ca.pem&cert=cert.pem&ring_timeout_ms=300");
    project.case(&[""]).run(&format!("{target}&key=ca.key")).refuses("and its key");
    project.run(&format!("{target}&key=key.pem")).exits(3);
    wait_until(|| project.read("server.log").contains("INVITE sips:bot@"));
}

#[test]
fn silence_garbage_and_nobody_calling_are_inconclusive() {
    let babbler = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (babbling, port) = (babbler.local_addr().unwrap(), free_ports());
    std::thread::spawn(move || {
        let (_, rig) = babbler.recv_from(&mut [0; 2000]).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for start in ["", "SIP/2.0 200 OK\r\n", "INVITE sip:a SIP/2.0\r\nVia: ", "SIP/2.0 \u{1b}"].repeat(500) {
            let noise: Vec<u8> = (0..random.usize(..300)).map(|_| random.u8(..)).collect();
            babbler.send_to(&[start.as_bytes(), &noise, b"\r\n\r\n"].concat(), rig).unwrap();
        }
    });
    for (target, cause, reason) in [
        (format!("sip:bot@{babbling}#ring_timeout_ms=500"), "unreachable", "no SIP response"),
        (format!("sip:bot@127.0.0.1:{port}#transport=tcp"), "unreachable", "refused"),
        (format!("sip:rig@127.0.0.1:{port}#answer=true&ring_timeout_ms=300"), "unanswered", "nobody called"),
    ] {
        let project = Project::new();
        let finished = project.case(&[""]).run(&target).exits(3);
        assert_eq!(call(&project)["not_connected"]["cause"], cause);
        assert!(finished.stdout.contains(reason), "{}", finished.stdout);
    }
}

#[test]
fn a_nat_is_kept_open_and_media_is_taken_on_every_interface_that_bind_names() {
    let (project, server, media) = (Project::new(), UdpSocket::bind("127.0.0.1:0").unwrap(), free_ports());
    server.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    let options = format!("bind=0.0.0.0&keepalive_ms=200&rtp_ports={media}-{}", media + 1);
    let target = format!("sip:bot@{}#{options}", server.local_addr().unwrap());
    let _rig = Process::start(project.case(&[""]).run_command("case.yaml", &target).stdout(Stdio::null()));
    for awaited in ["INVITE ", "\r\n\r\n"] {
        let mut bytes = [0; 2000];
        while !bytes.starts_with(awaited.as_bytes()) {
            server.recv(&mut bytes).unwrap();
        }
    }
    assert!(UdpSocket::bind(("127.0.0.2", media)).is_err(), "the port is free on another interface");
}
