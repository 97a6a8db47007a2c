//! Transports, codecs, SRTP, keys, hold and transfer, against a real softphone.

use std::thread::sleep;
use std::time::Duration;

use super::baresip::Baresip;
use super::{WAITS, call, free_ports};
use crate::rig::process::{Process, wait_until};
use crate::rig::project::Project;

const ANSWERS: &str = "answermode=auto";
/// A second or so after the caller's question.
const REPLY_AT_MS: usize = 3000;
/// The long pause keeps the call open until baresip sends its first RTCP report, after five seconds.
const TURN: &str = "reply_pause_ms: 2500, expect: {says: on Friday}";

/// Each side must have understood the other.
fn assert_understood(project: &Project, baresip: &mut Baresip, codec: &str, encrypted: bool) {
    let network = &call(project)["network"];
    assert_eq!((&network["codec"], &network["encrypted"]), (&codec.into(), &encrypted.into()));
    assert_eq!(network["packets_lost"], 0);
    assert!(network["jitter_ms"].is_number() && network["reports_received"].as_u64().unwrap() > 0, "{network}");
    let heard = baresip.heard(project);
    assert!(heard.contains("my par"), "{heard}");
}

fn call_out(codec: &str, account: &str, target: impl Fn(u16) -> String) {
    let project = Project::new();
    let mut baresip = Baresip::start(&project, codec, &format!("{ANSWERS};{account}"), REPLY_AT_MS);
    project.case(&[TURN]).run(&format!("{}&{WAITS}", target(baresip.port))).exits(0);
    assert_understood(&project, &mut baresip, codec, account.contains("srtp"));
}

#[test]
fn mu_law_over_udp() {
    call_out("pcmu", "", |port| format!("sip:bot@127.0.0.1:{port}#"));
}

#[test]
fn a_law_over_tcp() {
    call_out("pcma", "", |port| format!("sip:bot@127.0.0.1:{port};transport=tcp#codec=opus,pcma"));
}

#[test]
fn g722_over_tls_and_srtp() {
    call_out("g722", "mediaenc=srtp-mand", |port| format!("sips:bot@127.0.0.1:{}#ca=ca.pem&srtp=true", port + 1));
}

#[test]
fn opus_over_udp() {
    call_out("opus", "", |port| format!("sip:bot@127.0.0.1:{port}#"));
}

#[test]
fn the_rig_answers_on_every_transport() {
    let calls = [("udp", "pcma", ""), ("tcp", "g722", ""), ("tls", "opus", "mediaenc=srtp-mand")];
    for (transport, codec, account) in calls {
        let (project, port) = (Project::new(), free_ports());
        let mut baresip = Baresip::start(&project, codec, account, REPLY_AT_MS);
        let url = format!("sip:rig@127.0.0.1:{port};transport={transport}");
        let identity = if transport == "tls" { "cert=cert.pem&key=key.pem" } else { "" };
        project.case(&[TURN]);
        let mut command = project.run_command("case.yaml", &format!("{url}#answer=true&{identity}&{WAITS}"));
        let mut rig = Process::start(command.stderr(std::fs::File::create(project.path("rig.log")).unwrap()));
        wait_until(|| project.read("rig.log").contains("waiting for a call") || rig.0.try_wait().unwrap().is_some());
        baresip.command("dial", &url);
        assert_eq!(rig.exit_code(), 0, "{}", project.read("rig.log"));
        assert_understood(&project, &mut baresip, codec, !account.is_empty());
    }
}

#[test]
fn an_unknown_authority_a_refused_offer_and_endless_ringing_are_told_apart() {
    let project = Project::new();
    let mut baresip = Baresip::start(&project, "pcmu", "answermode=manual", 0);
    let port = baresip.port;
    project.case(&[""]);
    for (target, cause, reason) in [
        (format!("sips:bot@127.0.0.1:{}", port + 1), "unreachable", "certificate"),
        (format!("sip:nobody@127.0.0.1:{port}"), "not_found", "404"),
        (format!("sip:bot@127.0.0.1:{port}#codec=opus"), "offer_rejected", "488"),
        (format!("sip:bot@127.0.0.1:{port}#ring_timeout_ms=1000"), "unanswered", "nobody answered"),
    ] {
        let finished = project.run(&target).exits(3);
        assert_eq!(call(&project)["not_connected"]["cause"], cause, "{}", finished.stdout);
        assert!(finished.stdout.contains(reason), "{}", finished.stdout);
        std::fs::remove_dir_all(project.path("run")).unwrap();
    }
    baresip.events_until("CALL_INCOMING");
    baresip.events_until("CALL_CLOSED");
}

#[test]
fn keys_go_both_ways_the_caller_waits_out_a_hold_and_a_transfer_ends_the_call() {
    let project = Project::new();
    let mut baresip = Baresip::start(&project, "pcmu", &format!("{ANSWERS};mediaenc=srtp-mand"), 30_000);
    project.case(&["keys: '11#'", ""]);
    let target = format!("sip:bot@127.0.0.1:{}#srtp=true&{WAITS}", baresip.port);
    let mut rig = Process::start(&mut project.run_command("case.yaml", &target));
    baresip.events_until("CALL_ESTABLISHED");
    baresip.command("hold", "");
    sleep(Duration::from_millis(1500));
    baresip.command("resume", "");
    let key = |_| baresip.events_until("CALL_DTMF_START").pop().unwrap()["param"].as_str().unwrap().to_owned();
    assert_eq!((0..3).map(key).collect::<String>(), "11#");
    baresip.command("sndcode", "4");
    sleep(Duration::from_millis(1200));
    baresip.command("transfer", &format!("sip:agent@127.0.0.1:{}", baresip.port));
    baresip.events_until("TRANSFER_FAILED");
    assert_eq!(rig.exit_code(), 3);
    assert!(!project.read("baresip.log").contains("INVITE sip:agent"));

    let call = call(&project);
    assert!(call["handoff"].as_str().unwrap().contains("REFER to agent@127.0.0.1"), "{call}");
    assert_eq!((&call["network"]["keys_received"], &call["turns"][1]["reached"]), (&"4".into(), &false.into()));
    assert_eq!(call["network"]["holds"].as_array().unwrap().len(), 1);
}
