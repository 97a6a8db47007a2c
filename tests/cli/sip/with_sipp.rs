//! Signalling against SIPp, with media whose times are exact.

use std::sync::atomic::Ordering;

use serde_json::Value;

use super::sipp::{
    Sipp, pause, receive, receive_authorized, receive_invite, request, respond, response, sdp, take_bye,
};
use super::{WAITS, call, free_ports};
use crate::rig::project::{Project, assert_near};
use crate::rig::rtp_peer::{Codec, Damage, RtpPeer, Script};
use crate::rig::voice::speech;
use crate::support::finish;

fn reply_script(codec: Codec) -> Script {
    Script::says(codec, &[640], "It arrives on Friday.")
}

fn replying() -> RtpPeer {
    reply_script(Codec::Pcmu).serve()
}

fn answer(media: &RtpPeer) -> String {
    respond("200 OK", &sdp(media.port, "sendrecv")) + &receive("ACK")
}

fn assert_exact_latency(project: &Project) {
    let turn = project.turn(0);
    assert_near(&turn["latency_ms"], 640.0, 10.0 + turn["latency_uncertainty_ms"].as_f64().unwrap());
}

#[test]
fn no_codec_adds_its_delay_to_the_latency() {
    for codec in [Codec::Pcma, Codec::G722, Codec::Opus] {
        let project = Project::new();
        project.case(&[""]).run(&reply_script(codec).serve().answer_calls()).exits(0);
        assert_exact_latency(&project);
    }
}

#[test]
fn a_greeting_in_early_media_a_move_to_a_new_port_and_media_from_another_lose_nothing() {
    let project = Project::new();
    let greeting = speech("Welcome to the shop, how can I help?", 8000);
    let (early, moved) = (Script { greeting: greeting.clone(), ..Script::silent() }.serve(), replying());
    let steps = [
        receive_invite(),
        respond("183 Session Progress", &sdp(early.port, "sendrecv")),
        pause(greeting.len() / 8 + 1200),
        respond("200 OK", "") + &receive("ACK"),
        request("INVITE", 1, "", &sdp(moved.port, "sendrecv")) + &response(200) + &request("ACK", 1, "", ""),
        take_bye(),
    ];
    let sipp = Sipp::start(&project, 1, &steps);
    project.case(&["expect: {says: on Friday}"]).run(&format!("sip:bot@{}#{WAITS}", sipp.address)).exits(0);
    sipp.passed(&project);
    let greeting = call(&project)["greeting"].as_str().unwrap().to_lowercase();
    assert!(greeting.starts_with("welcome") && greeting.contains("help"), "{greeting}");
    assert_eq!(call(&project)["network"]["packets_lost"], 0);
    assert_exact_latency(&project);
}

#[test]
fn after_hold_with_sendonly_a_reinvite_with_no_sdp_resumes_both_ways() {
    let project = Project::new();
    let (held, media) = (replying(), replying());
    let steps = [
        receive_invite(),
        answer(&media),
        request("INVITE", 1, "", &sdp(held.port, "sendonly")) + &response(200) + &request("ACK", 1, "", ""),
        pause(1500),
        request("INVITE", 2, "", "") + &response(200) + &request("ACK", 2, "", &sdp(media.port, "sendrecv")),
        request("INFO", 3, "Content-Type: application/dtmf-relay", "Signal=11\nDuration=100\n") + &response(200),
        take_bye(),
    ];
    let sipp = Sipp::start(&project, 1, &steps);
    project.case(&["expect: {says: on Friday}"]).run(&format!("sip:bot@{}#{WAITS}", sipp.address)).exits(0);
    assert!(sipp.passed(&project).contains("a=recvonly"));
    assert_eq!(held.packets.load(Ordering::Relaxed), 0);
    let network = &call(&project)["network"];
    assert_near(&network["holds"][0]["end_ms"], network["holds"][0]["start_ms"].as_f64().unwrap() + 1500.0, 300.0);
    assert_eq!(network["keys_received"], "#");
    assert_exact_latency(&project);
}

#[test]
fn refusals_are_inconclusive_and_each_call_has_its_caller_id_headers_and_address() {
    for (status, cause) in [("486 Busy Here", "busy"), ("503 Service Unavailable", "server_error")] {
        let project = Project::new();
        let sipp = Sipp::start(&project, 3, &[receive("INVITE"), respond(status, ""), receive("ACK")]);
        let ports = free_ports();
        let options = format!(
            "caller_id=+15550101&caller_id=102&header=X-Case: $(a) <b>&advertise=127.0.0.7&rtp_ports={ports}-{}",
            ports + 1
        );
        finish(&mut project.many_cases(3).run_command("many.yaml", &format!("sip:bot@{}#{options}", sipp.address)))
            .exits(3);
        let messages = sipp.passed(&project);
        for call in project.results()["calls"].as_array().unwrap() {
            assert_eq!((&call["verdict"], &call["not_connected"]["cause"]), (&"inconclusive".into(), &cause.into()));
            assert_eq!(call["not_connected"]["status"].to_string(), status[..3]);
        }
        let mut callers: Vec<&str> =
            messages.lines().filter_map(|line| Some(line.strip_prefix("From: <sip:")?.split_once('@')?.0)).collect();
        callers.dedup();
        assert_eq!(callers, ["+15550101", "102", "+15550101"]);
        let media = format!("m=audio {ports} ");
        for line in ["X-Case: $(a) <b>", "c=IN IP4 127.0.0.7", "Contact: <sip:voicerig@127.0.0.7:", &media] {
            assert!(messages.contains(line), "no {line} in {messages}");
        }
    }
}

#[test]
fn the_rig_registers_and_calls_with_a_password_that_it_keeps_to_itself() {
    let challenge = "401 Unauthorized\nWWW-Authenticate: Digest realm=\"shop\", nonce=\"abc\", qop=\"auth,auth-int\"";
    for (password, calls, cause) in [("s3cret word", 2, Value::Null), ("wrong", 1, "not_registered".into())] {
        let (project, media) = (Project::new(), replying());
        let steps = [
            "<recv request=\"REGISTER\" optional=\"true\" next=\"registering\"/>".into(),
            receive("INVITE") + &respond(challenge, "") + &receive("ACK"),
            receive_authorized("INVITE", "s3cret word") + &answer(&media),
            take_bye().replace("<send>", "<send next=\"end\">"),
            "<label id=\"registering\"/>".to_owned() + &respond(challenge, ""),
            receive_authorized("REGISTER", "s3cret word") + &respond("200 OK\nExpires: 60", ""),
            receive("REGISTER") + &respond("200 OK", ""),
            "<label id=\"end\"/><nop/>".into(),
        ];
        let sipp = Sipp::start(&project, calls, &steps);
        let account = "auth_user=alice&password_env=SIP_PASSWORD";
        let target = format!("sip:bot@127.0.0.8#proxy={}&register=true&user=101&{account}&{WAITS}", sipp.address);
        let finished = finish(project.case(&[""]).run_command("case.yaml", &target).env("SIP_PASSWORD", password));
        let messages = sipp.passed(&project);
        assert_eq!(call(&project)["not_connected"]["cause"], cause, "{}", finished.stdout);
        assert_eq!((finished.code == 0, messages.contains("Expires: 0")), (cause.is_null(), cause.is_null()));
        let saved = ["results.json", "calls/001-case/call.json", "calls/001-case/events.jsonl"];
        let written = saved.map(|name| project.read(&format!("run/{name}"))).concat();
        assert!(![messages, written, finished.stdout, finished.stderr].concat().contains(password));
    }
}

#[test]
fn a_role_calls_with_its_own_account() {
    let project = Project::new();
    let challenge = "401 Unauthorized\nWWW-Authenticate: Digest realm=\"shop\", nonce=\"abc\"";
    let steps = [
        receive("INVITE") + &respond(challenge, "") + &receive("ACK"),
        receive_authorized("INVITE", "the role's") + &respond("486 Busy Here", ""),
        "<label id=\"end\"/>".to_owned() + &receive("ACK"),
    ];
    let sipp = Sipp::start(&project, 1, &steps);
    let role = "roles.desk.options = { user = 'alice', password_env = 'DESK' }";
    project.target(&format!("sip:bot@{}#user=root&password_env=ROOT&{WAITS}", sipp.address), role);
    project.write("case.yaml", "id: case\nrole: desk\nlanguage: en\nturns: [{audio: caller.wav}]");
    finish(project.run_command("case.yaml", "bot").envs([("ROOT", "the target's"), ("DESK", "the role's")]));
    let messages = sipp.passed(&project);
    assert_eq!(call(&project)["not_connected"]["cause"], "busy", "{messages}");
    assert!(messages.contains("sip:alice@") && !messages.contains("root"), "{messages}");
}

#[test]
fn a_registered_rig_takes_a_call_that_makes_no_offer() {
    let (project, media) = (Project::new(), replying());
    let in_dialog =
        |step: String| step.replace("To:[$From]", "[last_To:]").replace("From:[$To]", "From: <sip:bot@shop>");
    let steps = [
        "<recv request=\"REGISTER\" rrs=\"true\"/>".to_owned() + &respond("200 OK", ""),
        in_dialog(request("INVITE", 1, "", "")).replace("[last_To:]", "To: <sip:rig@shop>"),
        "<recv response=\"100\" optional=\"true\"/><recv response=\"180\" optional=\"true\"/>".to_owned()
            + &response(200),
        in_dialog(request("ACK", 1, "", &sdp(media.port, "sendrecv"))),
        take_bye(),
        receive("REGISTER") + &respond("200 OK", ""),
    ];
    let sipp = Sipp::start(&project, 1, &steps);
    project.case(&[""]).run(&format!("sip:rig@{}#answer=true&register=true&{WAITS}", sipp.address)).exits(0);
    sipp.passed(&project);
    assert_exact_latency(&project);
}

#[test]
fn an_offer_of_fax_is_refused_and_an_endless_hold_fails_the_call() {
    let (project, media) = (Project::new(), Script::silent().serve());
    let fax = sdp(media.port, "sendrecv").replace("audio", "image").replace("RTP/AVP 0", "udptl t38");
    let steps = [
        receive_invite(),
        answer(&media),
        request("INVITE", 1, "", &fax) + &response(488) + &request("ACK", 1, "", "").replace("[branch]", "[branch-3]"),
        request("INVITE", 2, "", &sdp(media.port, "inactive")) + &response(200) + &request("ACK", 2, "", ""),
        take_bye(),
    ];
    let sipp = Sipp::start(&project, 1, &steps);
    let finished = project.case(&[""]).run(&format!("sip:bot@{}#longest_hold_ms=1000", sipp.address)).exits(1);
    sipp.passed(&project);
    assert!(finished.stdout.contains("on hold for over 1000 ms"), "{}", finished.stdout);
}

#[test]
fn a_refer_is_declined_and_ends_the_call_and_so_does_a_bye() {
    let refer =
        request("REFER", 1, "Refer-To: \"Desk\" <sip:agent:s3cret@127.0.0.1:9?X=y>", "") + &response(603) + &take_bye();
    for (ending, handoff) in [
        (refer, Value::from("the bot sent a REFER to agent@127.0.0.1:9")),
        (request("BYE", 1, "", "") + &response(200), Value::Null),
    ] {
        let (project, media) = (Project::new(), Script::silent().serve());
        let sipp = Sipp::start(&project, 1, &[receive_invite(), answer(&media), pause(3000), ending]);
        let finished = project.case(&["", ""]).run(&format!("sip:bot@{}#{WAITS}", sipp.address));
        sipp.passed(&project);
        assert_eq!((&call(&project)["handoff"], &project.turn(1)["reached"]), (&handoff, &false.into()));
        assert_eq!(finished.stdout.contains("the bot hung up"), handoff.is_null(), "{}", finished.stdout);
    }
}

#[test]
fn gaps_that_the_network_made_are_not_the_bots_choppy_voice() {
    let damage = |count, packet| if count % 13 == 12 { Vec::new() } else { vec![packet] };
    let script = Script::says(Codec::Pcmu, &[640], "Your parcel left our warehouse and arrives on Friday.");
    let (project, media) = (Project::new(), Script { damage, ..script }.serve());
    let sipp = Sipp::start(&project, 1, &[receive("INVITE"), answer(&media), take_bye()]);
    project.case(&[""]).run(&format!("sip:bot@{}#{WAITS}", sipp.address)).exits(0);
    let check = project.check(0, "voice");
    assert_eq!([&check["subject"], &check["outcome"]], ["choppy", "skipped"], "{check}");
}

#[test]
fn media_that_stalls_is_lost_floods_or_is_garbage_gives_a_clear_result_and_a_recording() {
    let troubles: [(Damage, i32, &str); 5] = [
        (|count, packet| if count < 20 { vec![packet] } else { Vec::new() }, 1, "FAIL reply"),
        (|_, _| Vec::new(), 3, "no RTP or RTCP arrived"),
        (|count, packet| if count % 4 == 1 { Vec::new() } else { vec![packet] }, 3, "the network lost 25%"),
        (|_, _| vec![b"certainly not a media packet".to_vec()], 1, "are not RTP"),
        (|_, packet| vec![[packet, vec![0x55; 1200]].concat(); 60], 1, "flooded"),
    ];
    for (damage, code, message) in troubles {
        let (project, media) = (Project::new(), Script { damage, ..reply_script(Codec::Pcmu) }.serve());
        let sipp = Sipp::start(&project, 1, &[receive("INVITE"), answer(&media), take_bye()]);
        let finished = project.case(&[""]).run(&format!("sip:bot@{}#{WAITS}", sipp.address)).exits(code);
        sipp.passed(&project);
        assert!(finished.stdout.contains(message), "{}", finished.stdout);
        assert!(hound::WavReader::open(project.path("run/calls/001-case/bot.wav")).unwrap().duration() > 0);
    }
}
