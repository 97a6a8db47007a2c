//! Calls over WebRTC to the exact peers in `tests/peers`, which are built on aiortc.

use std::net::{TcpStream, UdpSocket};
use std::process::{Command, Stdio};

use crate::rig::line_peer::SHORT_WAITS;
use crate::rig::process::{Process, free_ports, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::python::{PythonPeer, installed_by};
use crate::support::{Finished, finish};

const WAIT_MS: f64 = 700.0;
const VARIABLES: [(&str, &str); 3] = [
    ("LIVEKIT_API_KEY", "APIkey01"),
    ("LIVEKIT_API_SECRET", "hunter2-hunter2-hunter2-hunter2-01"),
    ("WRONG", "hunter2-wrong"),
];

fn start(script: &str) -> (Project, PythonPeer, String) {
    start_with(script, &[])
}

fn start_with(script: &str, variables: &[(&str, &str)]) -> (Project, PythonPeer, String) {
    let project = Project::new();
    project.case(&["expect: {heard: parcel, says: Friday}"]);
    let mut command = PythonPeer::command(&project, script, "It arrives on Friday.", 48_000);
    let mut peer = PythonPeer::start(command.arg(WAIT_MS.to_string()).envs(VARIABLES).envs(variables.to_vec()));
    let address = peer.address();
    (project, peer, address)
}

/// No secret may be printed or saved.
#[track_caller]
fn run(project: &Project, url: &str, options: &str) -> Finished {
    let _ = std::fs::remove_dir_all(project.path("run"));
    let finished = finish(project.run_command("case.yaml", &format!("{url}#{SHORT_WAITS}&{options}")).envs(VARIABLES));
    let secrets = ["hunter2", "ek_", "eyJhbGci"];
    let saved = ["results.json", "run.json"].map(|name| project.read(&format!("run/{name}"))).concat();
    for text in [&finished.stdout, &finished.stderr, &saved] {
        assert!(!secrets.iter().any(|secret| text.contains(secret)), "{text}");
    }
    finished
}

#[track_caller]
fn assert_exact(project: &Project) {
    let turn = project.turn(0);
    assert_near(&turn["latency_ms"], WAIT_MS, 12.0 + turn["latency_uncertainty_ms"].as_f64().unwrap());
}

#[test]
fn each_kind_of_offer_reaches_the_bot_and_times_it() {
    let (project, mut peer, address) = start("peers/webrtc.py");
    project.write("session.json", r#"{"instructions": "Be kind."}"#);
    for (url, options, heard, printed) in [
        (format!("webrtc+http://{address}/offer"), String::new(), true, "candidates host\nchat client-ready"),
        (format!("whip+http://{address}/whip"), String::new(), false, "deleted"),
        (
            format!("realtime+http://{address}/calls"),
            format!("session=session.json&setup_url=http://{address}/secrets"),
            true,
            "oai-events session.update",
        ),
    ] {
        run(&project, &url, &options).exits(0);
        assert_exact(&project);
        assert_eq!(project.turn(0)["heard"] == "Where is my parcel?", heard, "{url}");
        peer.prints(printed);
    }
    assert!(!peer.printed().contains("input_audio_buffer.append"));
}

#[test]
fn the_data_channel_opens_where_the_bot_waits_for_the_rig_to_begin() {
    let (project, _peer, address) = start_with("peers/webrtc.py", &[("OLD_AIORTC", "1")]);
    let (realtime, setup) = (format!("realtime+http://{address}/calls"), format!("setup_url=http://{address}/secrets"));
    for (url, options) in [(format!("webrtc+http://{address}/offer"), ""), (realtime.clone(), setup.as_str())] {
        run(&project, &url, options).exits(0);
        assert_eq!(project.turn(0)["heard"], "Where is my parcel?", "{url}");
    }
    run(&project, &realtime, &format!("{setup}&dtls_client=false&connect_timeout_ms=3000"))
        .exits(3)
        .prints("session.created");
}

#[test]
fn an_expired_token_a_failed_ice_and_a_dead_webhook_are_rig_faults_that_name_the_cause() {
    let (project, _peer, address) = start("peers/webrtc.py");
    let (dead, expired) =
        (free_ports(), format!(r#"setup_url=http://{address}/secrets&setup_body={{"expired":true}}"#));
    for (url, options, cause) in [
        (format!("realtime+http://{address}/calls"), expired, "Ephemeral token [secret] expired"),
        (format!("realtime+http://{address}/calls"), "bearer_env=WRONG".into(), "401 Unauthorized"),
        (
            format!("webrtc+http://{address}/nowhere"),
            "connect_timeout_ms=3000".into(),
            "ICE failed: nothing answered over UDP",
        ),
        (
            format!("twilio+http://127.0.0.1:{dead}/voice"),
            "auth_token_env=WRONG".into(),
            "the webhook failed: Connection refused",
        ),
        (format!("twilio+http://{address}/voice"), String::new(), "the webhook failed: it answered 404"),
        (format!("ws://{address}"), format!("setup_url=http://127.0.0.1:{dead}/hunter2"), "`setup_url`"),
    ] {
        run(&project, &url, &options).exits(3);
        let fault = project.results()["calls"][0]["rig_fault"].to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_call_goes_through_the_turn_server_that_the_target_names() {
    let ((project, mut peer, address), port) = (start("peers/webrtc.py"), free_ports());
    let settings = format!(
        "-n -L 127.0.0.1 -E 127.0.0.1 -p {port} --allow-loopback-peers --no-cli --no-tls --no-dtls --no-rfc5780 \
         -a -r test -u qa:{} --pidfile turn.pid -b turn.db -l stdout",
        VARIABLES[1].1
    );
    let mut coturn = Command::new(format!("{}/usr/bin/turnserver", installed_by("server-tools")));
    let _coturn = Process::start(coturn.args(settings.split(' ')).current_dir(project.path("")).stdout(Stdio::null()));
    wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
    let (url, turn) =
        (format!("webrtc+http://{address}/offer"), format!("turn=127.0.0.1:{port}&turn_user=qa&turn_password_env"));
    run(&project, &url, &format!("{turn}=LIVEKIT_API_SECRET&relay_only=true")).exits(0);
    assert_exact(&project);
    peer.prints("candidates relay\n");
    run(&project, &url, &format!("stun=127.0.0.1:{port}")).exits(0);
    run(&project, &url, &format!("{turn}=WRONG")).exits(3).prints("TURN server");
    let deaf = UdpSocket::bind("127.0.0.1:0").unwrap();
    run(&project, &url, &format!("stun={}", deaf.local_addr().unwrap())).exits(3).prints("it does not answer");
}

#[test]
fn a_livekit_agent_is_dispatched_heard_and_read() {
    let (project, mut peer, address) = start("peers/livekit_room.py");
    project
        .case(&["expect: {heard: parcel, says: Friday}", "keys: '7', reply_timeout_ms: 500, expect: {reply: nothing}"]);
    let url = format!("livekit+ws://{address}");
    for agent in ["support", "custom"] {
        run(&project, &url, &format!("agent={agent}&metadata=gold")).exits(0);
        assert_exact(&project);
        assert_eq!(project.turn(0)["heard"], "Where is my parcel?", "{agent}");
        // Its stream ends only in the next turn.
        assert_eq!(project.turn(0)["meant_to_say"], "It arrives on Friday.", "{agent}");
        peer.prints(&format!("dispatched {agent} gold\nsubscribed TR_voice\nreceipt\nerror 1400\nkey 7\nleft"));
    }
}

#[test]
fn a_livekit_call_that_the_bot_had_no_chance_in_is_a_rig_fault() {
    let (project, _peer, address) = start("peers/livekit_room.py");
    let url = format!("livekit+ws://{address}");
    for (options, cause) in [
        ("connect_timeout_ms=3000", "no agent joined"),
        ("connect_timeout_ms=3000&agent=private", "did not pass on the agent's microphone"),
        ("connect_timeout_ms=3000&agent=stuck", "session did not start"),
        ("agent=support&room=used", "already has a bot"),
        ("identity=listener", "refused the caller's microphone"),
        ("identity=speaker", "does not let the caller subscribe"),
        ("api_secret_env=WRONG", "invalid authorization token"),
        ("agent=closing&metadata=SERVER_SHUTDOWN", "`DisconnectReason` 3"),
    ] {
        run(&project, &url, options).exits(3).prints(cause);
    }
    run(&project, &url, "agent=closing&metadata=ROOM_DELETED").exits(1).prints("hung up");
}
