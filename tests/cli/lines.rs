//! Calls over each socket protocol, against scripted peers.

use std::io::Write;
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::rig::line_peer::{Peer, Protocol, SHORT_WAITS};
use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::voice::speech;
use crate::support::{command, finish};

const REPLY: &str = "It arrives on Friday.";
const WHOLE_CALL_MS: usize = 60_000;

type Messages = Vec<(usize, Value)>;

/// `script` is given the reply's audio. The peer then listens to the end, and hands over the rig's messages.
fn serve(
    protocol: Protocol,
    script: impl Fn(&mut Peer, &[i16]) -> Option<()> + Send + 'static,
) -> (String, Receiver<Messages>) {
    let (reply, (sender, messages)) = (speech(REPLY, protocol.rate()), channel());
    let url = protocol.serve(move |peer| {
        script(peer, &reply)?;
        peer.listen(WHOLE_CALL_MS);
        sender.send(peer.messages.clone()).ok()
    });
    (url, messages)
}

fn messages_of(receiver: &Receiver<Messages>) -> Messages {
    receiver.recv_timeout(Duration::from_secs(30)).unwrap()
}

#[track_caller]
fn assert_latency(project: &Project, truth: f64) {
    let turn = project.turn(0);
    assert_near(&turn["latency_ms"], truth, 12.0 + turn["latency_uncertainty_ms"].as_f64().unwrap());
}

fn line_fault(project: &Project) -> String {
    let check = &project.results()["calls"][0]["checks"][0];
    assert_eq!([&check["name"], &check["outcome"]], ["line", "fail"]);
    check["reason"].as_str().unwrap().into()
}

#[test]
fn twilio_returns_a_mark_once_played_drops_cleared_audio_and_sends_keys() {
    let (starts, start) = channel();
    let unwanted = speech("Please calm down.", 8000);
    let (url, messages) = serve(Protocol::Twilio, move |peer, reply| {
        starts.send(peer.reply(600, reply, true)? + reply.len()).ok()?;
        peer.tell(json!({ "event": "mark", "mark": { "name": "played" } }))?;
        peer.say(&[vec![0; 24_000], unwanted.clone()].concat())?;
        peer.tell(json!({ "event": "mark", "mark": { "name": "cleared" } }))?;
        peer.listen(reply.len() / 8 + 400)?;
        peer.tell(json!({ "event": "clear" }))
    });
    let project = Project::new();
    project.case(&["expect: {says: Friday}", "keys: '1#', reply_timeout_ms: 3000, expect: {reply: nothing}"]);
    project.run(&format!("{url}&parameter=plan: gold")).exits(0);
    assert_latency(&project, 600.0);

    let messages = messages_of(&messages);
    let events: Vec<&Value> = messages.iter().map(|(_, message)| &message["event"]).collect();
    assert_eq!(events, ["connected", "start", "mark", "mark", "dtmf", "dtmf", "stop"]);
    assert_eq!(messages[1].1["start"]["customParameters"], json!({ "plan": "gold" }));
    assert_eq!([&messages[4].1["dtmf"]["digit"], &messages[5].1["dtmf"]["digit"]], ["1", "#"]);
    let reply_end = start.recv().unwrap() as f64 / 8.0;
    assert_near(&json!(messages[2].0 / 8), reply_end + 70.0, 100.0);
    assert_near(&json!(messages[3].0 / 8), reply_end + 470.0, 100.0);
}

#[test]
fn a_twilio_bot_that_waits_by_its_own_clock_reads_its_wait_and_not_a_frame_less() {
    let (url, _messages) = serve(Protocol::Twilio, |peer, reply| peer.reply_by_clock(730, reply));
    let project = Project::new();
    project.case(&[""]).run(&url).exits(0);
    assert_latency(&project, 730.0);
}

#[test]
fn a_wav_file_in_twilios_stream_is_the_bots_fault_and_not_its_reply() {
    let project = Project::new();
    let file = std::fs::read(project.path("caller.wav")).unwrap();
    let payload = BASE64_STANDARD.encode(&file[..12_000]);
    let (url, _messages) = serve(Protocol::Twilio, move |peer, _| {
        peer.reply(500, &[0], true)?;
        peer.tell(json!({ "event": "media", "media": { "payload": payload } }))
    });
    project.case(&[""]).run(&url).exits(1);
    assert!(line_fault(&project).contains("WAV header"));
    assert!(project.turn(0)["latency_ms"].is_null() && project.turn(0)["first_sound_latency_ms"].is_null());
}

#[test]
fn realtime_takes_a_session_and_truncates_an_interrupted_reply() {
    let (url, messages) = serve(Protocol::Realtime, |peer, reply| {
        peer.reply(700, &[reply, &[0; 48_000], reply].concat(), true)?;
        let kind = "conversation.item.input_audio_transcription.completed";
        peer.tell(json!({ "type": kind, "transcript": "Where is my parcel?" }))?;
        peer.listen(1500)?;
        peer.tell(json!({ "type": "input_audio_buffer.speech_started" }))
    });
    let project = Project::new();
    project.write("session.json", r#"{"type": "realtime", "instructions": "Be kind."}"#);
    project.case(&["expect: {heard: parcel, says: Friday}"]).run(&format!("{url}&session=session.json")).exits(0);
    assert_latency(&project, 700.0);
    assert_eq!(project.turn(0)["heard"], "Where is my parcel?");
    let messages = messages_of(&messages);
    assert_eq!(messages[0].1["session"]["instructions"], "Be kind.");
    assert_eq!(messages[1].1["type"], "conversation.item.truncate");
    assert_near(&messages[1].1["audio_end_ms"], 1500.0, 150.0);
}

#[test]
fn xiaozhi_is_timed_without_its_codecs_delay() {
    let (url, messages) = serve(Protocol::Xiaozhi, |peer, reply| {
        peer.reply(650, reply, false)?;
        peer.tell(json!({ "type": "stt", "text": "Where is my parcel" }))
    });
    let project = Project::new();
    project.case(&["expect: {heard: parcel, says: Friday}"]).run(&url).exits(0);
    assert_latency(&project, 650.0);
    assert_eq!(project.turn(0)["heard"], "Where is my parcel");
    assert_eq!(messages_of(&messages)[1].1["mode"], "realtime");
}

#[test]
fn elevenlabs_and_gemini_are_timed_and_read() {
    let words = "Where is my parcel?";
    for (protocol, heard) in [
        (
            Protocol::ElevenLabs,
            json!({ "type": "user_transcript", "user_transcription_event": { "user_transcript": words } }),
        ),
        (Protocol::Gemini, json!({ "serverContent": { "inputTranscription": { "text": words } } })),
    ] {
        let (url, _messages) = serve(protocol, move |peer, reply| {
            peer.listen(1500)?;
            peer.tell(heard.clone())?;
            peer.reply(650, reply, true).map(drop)
        });
        let project = Project::new();
        project.case(&["expect: {says: Friday}"]).run(&url).exits(0);
        assert_latency(&project, 650.0);
        assert_eq!(project.turn(0)["heard"], words);
    }
}

#[test]
fn each_xiaozhi_call_is_a_new_device_and_a_refusal_is_shown() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, heads)) = (format!("xiaozhi+ws://{}", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut head = [0; 1000];
            stream.peek(&mut head).unwrap();
            sender.send(String::from_utf8_lossy(&head).to_lowercase()).unwrap();
            let mut socket = tokio_tungstenite::tungstenite::accept(stream).unwrap();
            socket.send(Message::text("认证失败")).unwrap();
            while socket.read().is_ok() {}
        }
    });
    finish(&mut Project::new().many_cases(2).run_command("many.yaml", &url)).exits(3).prints("认证失败");
    let heads: Vec<String> = heads.try_iter().collect();
    let [first, second] =
        [0, 1].map(|call| heads[call].lines().find(|line| line.starts_with("device-id: 02:")).unwrap());
    assert!(first != second && heads[0].contains("user-agent: voicerig/"), "{heads:?}");
}

#[test]
fn audiosocket_names_its_call_and_a_burst_is_heard_at_a_listeners_pace() {
    let (url, messages) = serve(Protocol::AudioSocket, |peer, reply| peer.reply(550, reply, true).map(drop));
    let project = Project::new();
    let url = url.replace("/#", "/00000000-0000-4000-8000-0000000000ff#");
    project.case(&["expect: {says: Friday}"]).run(&url).exits(0);
    assert_latency(&project, 550.0);
    let messages = messages_of(&messages);
    assert_eq!([&messages[0].1["kind"], &messages[0].1["payload"][15], &messages[1].1["kind"]], [1, 255, 0]);
}

#[test]
fn the_demo_bot_passes_its_case_as_a_twilio_bot() {
    let project = Project::new();
    let log = project.path("bot.jsonl");
    let listen = ["--listen", "twilio+ws://127.0.0.1:0", "--events", log.to_str().unwrap()];
    let (_bot, url) = Process::bot(&mut command(), &listen);
    let case = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/late-parcel-en.yaml");
    let target = format!("{url}#telemetry_log=bot.jsonl&reply_pause_ms=1000&handoff_wait_ms=0");
    finish(&mut project.run_command(case, &target)).exits(0);
    assert!(project.not_passed().is_empty() && project.turn(2)["heard"].is_string());
}

/// The peer answers the first turn, and then misbehaves. Gives the output.
fn misbehave(project: &Project, protocol: Protocol, mischief: fn(&mut Peer) -> Option<()>) -> String {
    let reply = speech(REPLY, protocol.rate());
    let url = protocol.serve(move |peer| {
        peer.reply(500, &reply, false)?;
        peer.listen(1200)?;
        mischief(peer)
    });
    let finished = project.case(&["expect: {says: Friday}", ""]).run(&url).exits(1);
    assert_eq!(project.turn(0)["verdict"], "pass", "the call so far is kept and judged");
    finished.stdout
}

#[test]
fn a_refusal_in_the_middle_of_a_turn_is_never_the_bots_silence() {
    let url = Protocol::Realtime.serve(|peer| {
        peer.reply(400, &[0], true)?;
        std::thread::sleep(Duration::from_millis(7));
        peer.tell(json!({ "type": "error", "error": { "message": "no quota" } }))?;
        peer.listen(WHOLE_CALL_MS)
    });
    let project = Project::new();
    project.case(&[""]).run(&url).exits(3).prints("no quota");
}

#[test]
fn a_peer_that_stalls_gave_no_reply() {
    let project = Project::new();
    misbehave(&project, Protocol::Realtime, |_| {
        std::thread::sleep(Duration::from_secs(30));
        None
    });
    assert_eq!(project.not_passed(), ["2 reply fail"]);
}

#[test]
fn a_peer_that_drops_the_connection_hung_up() {
    let output = misbehave(&Project::new(), Protocol::AudioSocket, |peer| peer.stream.write_all(&[0x10, 1]).ok());
    assert!(output.contains("hung up"), "{output}");
}

#[test]
fn a_peer_that_floods_is_cut_off() {
    let project = Project::new();
    misbehave(&project, Protocol::Raw, |peer| {
        loop {
            peer.say(&[0; 16_000])?;
        }
    });
    assert!(line_fault(&project).contains("of audio ahead of time"));
}

#[test]
fn a_peer_that_sends_garbage_broke_the_protocol() {
    let project = Project::new();
    misbehave(&project, Protocol::Pipecat, |peer| {
        peer.send(Message::binary(vec![0xff; 40]))?;
        peer.stream.write_all(&[0xf7; 40]).ok()?;
        peer.listen(WHOLE_CALL_MS)
    });
    assert!(line_fault(&project).contains("not a Pipecat frame"));
}

#[test]
fn a_peer_that_never_gets_ready_is_inconclusive() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let other_protocol = Protocol::Raw.serve(|peer| {
        peer.tell(json!({ "type": "welcome" }))?;
        peer.listen(WHOLE_CALL_MS)
    });
    for (url, complaint) in [
        (format!("twilio+ws://{}#{SHORT_WAITS}", silent.local_addr().unwrap()), "no answer in 1000 ms"),
        (format!("realtime+{other_protocol}"), "it sent no `session.created`"),
    ] {
        Project::new().case(&[""]).run(&format!("{url}&connect_timeout_ms=1000")).exits(3).prints(complaint);
    }
}

#[test]
fn a_bad_option_is_reported_before_any_call() {
    let project = Project::new();
    project.case(&[""]).write("list.json", "[]");
    for (target, complaint) in [
        ("twillio+ws://127.0.0.1:1", "did you mean `twilio+ws`?"),
        ("xiaozhi+ws://127.0.0.1:1#mode=push", "it takes `auto` or `manual` or `realtime`"),
        ("realtime+ws://127.0.0.1:1#session=list.json", "list.json"),
        ("pipecat+wss://127.0.0.1:1#ca=list.json", "no certificate"),
        ("ws://127.0.0.1:1#ca=list.json", "write `wss`"),
        ("audiosocket://127.0.0.1:1#rate=11025", "option `rate` takes one of"),
        ("audiosocket://127.0.0.1:1/7", "HOST:PORT/UUID"),
    ] {
        project.run(target).refuses(complaint);
    }
}
