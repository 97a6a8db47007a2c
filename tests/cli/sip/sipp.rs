//! SIPp as the bot's signalling, and the steps of its scenarios.

use std::net::UdpSocket;
use std::process::{Command, Stdio};

use super::free_ports;
use crate::rig::process::{Process, wait_until};
use crate::rig::project::Project;

pub struct Sipp {
    pub address: String,
    process: Process,
}

impl Sipp {
    /// Plays the steps for so many Call-IDs, over UDP.
    pub fn start(project: &Project, calls: usize, steps: &[String]) -> Self {
        let port = free_ports();
        let steps = steps.join("\n");
        project
            .write("scenario.xml", &format!("<?xml version=\"1.0\"?>\n<scenario name=\"bot\">\n{steps}\n</scenario>"));
        let arguments = format!(
            "-sf scenario.xml -m {calls} -nostdin -timeout 170 -timeout_error -trace_msg -message_file sipp.log \
             -i 127.0.0.1 -bind_local -p {port} -mi 127.0.0.1 -mp {} -ci 127.0.0.1 -cp {}",
            port + 2,
            port + 1,
        );
        let mut command = Command::new("sipp");
        command.args(arguments.split_whitespace()).current_dir(project.path("")).stdout(Stdio::null());
        let mut process = Process::start(&mut command);
        let is_bound = || std::fs::read_to_string("/proc/net/udp").unwrap().contains(&format!("0100007F:{port:04X}"));
        wait_until(|| is_bound() || process.0.try_wait().unwrap().is_some());
        assert!(UdpSocket::bind(("127.0.0.1", port)).is_err(), "SIPp did not start");
        Self { address: format!("127.0.0.1:{port}"), process }
    }

    /// Every message must have come as the scenario says. Gives them all.
    #[track_caller]
    pub fn passed(mut self, project: &Project) -> String {
        assert_eq!(self.process.exit_code(), 0, "{}", project.read("sipp.log"));
        project.read("sipp.log")
    }
}

pub fn sdp(port: u16, direction: &str) -> String {
    format!(
        "v=0\no=- 1 [cseq] IN IP4 127.0.0.1\ns=-\nc=IN IP4 127.0.0.1\nt=0 0\nm=audio {port} RTP/AVP 0\na={direction}\n"
    )
}

fn send(head: &str, body: &str) -> String {
    let content = if body.starts_with("v=0") { "Content-Type: application/sdp\n" } else { "" };
    let contact = "Contact: <sip:bot@[local_ip]:[local_port]>";
    format!("<send><![CDATA[\n{}\n{contact}\n{content}Content-Length: [len]\n\n{body}\n]]></send>", head.trim_end())
}

pub fn receive(method: &str) -> String {
    format!("<recv request=\"{method}\"/>")
}

/// Keeps what [`request`] needs.
pub fn receive_invite() -> String {
    let keep = |name: &str| format!("<ereg regexp=\".*\" search_in=\"hdr\" header=\"{name}:\" assign_to=\"{name}\"/>");
    format!("<recv request=\"INVITE\" rrs=\"true\"><action>{}{}</action></recv>", keep("From"), keep("To"))
}

/// Goes on only if the digest is right for this password.
pub fn receive_authorized(method: &str, password: &str) -> String {
    let verify = format!("<verifyauth assign_to=\"valid\" username=\"alice\" password=\"{password}\"/>");
    let refuse = respond("403 Forbidden", "").replace("<send>", "<send next=\"end\">");
    format!(
        "<recv request=\"{method}\" test=\"valid\" next=\"{method}\"><action>{verify}</action></recv>\n{refuse}\n<label id=\"{method}\"/>"
    )
}

/// To a request that is in no dialog yet. More headers may follow the status.
pub fn respond(status: &str, body: &str) -> String {
    send(
        &format!("SIP/2.0 {status}\n[last_Via:]\n[last_From:]\n[last_To:];tag=bot\n[last_Call-ID:]\n[last_CSeq:]"),
        body,
    )
}

pub fn take_bye() -> String {
    receive("BYE") + &respond("200 OK", "").replace(";tag=bot", "")
}

/// Within the dialog.
pub fn request(method: &str, number: u32, headers: &str, body: &str) -> String {
    let via = "Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]";
    let dialog = "From:[$To];tag=bot\nTo:[$From]\nCall-ID: [call_id]";
    send(&format!("{method} [next_url] SIP/2.0\n{via}\n{dialog}\nCSeq: {number} {method}\n{headers}"), body)
}

pub fn response(status: u16) -> String {
    format!("<recv response=\"100\" optional=\"true\"/><recv response=\"{status}\"/>")
}

pub fn pause(milliseconds: usize) -> String {
    format!("<pause milliseconds=\"{milliseconds}\"/>")
}
