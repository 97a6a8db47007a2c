//! The demo bot, called by a bare WebSocket client. The bot's clock is the audio it gets, so calls run in bursts.

use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::rig::process::Process;
use crate::rig::voice::{speech_by, to_bytes};
use crate::support::{command, voicerig};

const BYTES_PER_SECOND: f64 = 32_000.0;

struct Bot(Process, String);

impl Bot {
    fn start(options: &[&str]) -> Self {
        let (process, url) = Process::bot(&mut command(), &[&["--listen", "ws://127.0.0.1:0"], options].concat());
        Self(process, url)
    }

    fn call(&self) -> Call {
        let stream = TcpStream::connect(self.1.strip_prefix("ws://").unwrap()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        Call { socket: tungstenite::client(&self.1, stream).unwrap().0 }
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        // Waiting closes its stdin, which must end it.
        self.0.exit_code();
    }
}

struct Call {
    socket: WebSocket<TcpStream>,
}

impl Call {
    fn pause(&mut self, seconds: f64) {
        self.socket.send(Message::binary(vec![0; (seconds * BYTES_PER_SECOND) as usize & !1])).unwrap();
    }

    fn say(&mut self, text: &str) {
        for frame in to_bytes(&speech_by("ljspeech", text, 16_000)).chunks(640) {
            self.socket.send(Message::binary(frame.to_vec())).unwrap();
        }
        self.pause(1.0);
    }

    /// The text frames up to the next audio.
    fn events_before_audio(&mut self) -> Vec<Value> {
        let frames = std::iter::repeat_with(|| self.socket.read().unwrap()).take_while(|frame| !frame.is_binary());
        frames.map(|frame| serde_json::from_str(frame.to_text().unwrap()).unwrap()).collect()
    }

    /// The next run of text frames that has a reply in it, read up to the first audio after it.
    fn next_turn(&mut self) -> Vec<Value> {
        let mut events = Vec::new();
        while !events.iter().any(|event: &Value| event["type"] == "reply") {
            events.extend(self.events_before_audio());
        }
        events
    }

    fn ask(&mut self, text: &str) -> String {
        self.pause(15.0);
        self.say(text);
        text_of(&self.next_turn(), "reply")
    }
}

fn text_of(events: &[Value], kind: &str) -> String {
    events.iter().find(|event| event["type"] == kind).unwrap()["text"].as_str().unwrap().into()
}

fn kinds_in(file: &Path) -> Vec<String> {
    let lines = std::fs::read_to_string(file).unwrap();
    lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["type"].as_str().unwrap().into()).collect()
}

#[test]
fn it_greets_reports_each_stage_and_keeps_two_calls_apart() {
    let bot = Bot::start(&["--fault", "delay=policy:300"]);
    let (mut first, mut second) = (bot.call(), bot.call());
    assert!(first.events_before_audio().is_empty() && second.events_before_audio().is_empty());

    first.pause(3.0);
    first.say("My package is late again, this is ridiculous.");
    let events = first.next_turn();
    assert!(
        text_of(&events, "heard").contains("package") && text_of(&events, "reply").contains("so sorry"),
        "{events:?}"
    );
    let stages: Vec<&Value> = events.iter().filter(|event| event["type"] == "stage").collect();
    assert_eq!(
        stages.iter().map(|stage| stage["stage"].as_str().unwrap()).collect::<Vec<_>>(),
        ["mic", "asr", "nlu", "policy", "tts"]
    );
    assert!(stages.windows(2).all(|pair| pair[0]["end_ms"] == pair[1]["start_ms"]));
    assert!(stages[3]["end_ms"].as_f64().unwrap() - stages[3]["start_ms"].as_f64().unwrap() >= 300.0);

    assert!(first.ask("The number is 7 3 9 1.").contains("7 3 9 1"));
    assert!(second.ask("When will it come?").contains("order number?"));
    assert!(first.ask("When will it come?").contains("7 3 9 1"));
}

#[test]
fn it_wakes_to_its_word_and_stops_for_an_interruption_but_not_for_a_short_noise() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("events.jsonl");
    let bot = Bot::start(&["--wake-word", "hello computer", "--prepare-all", "--events", log.to_str().unwrap()]);
    let mut call = bot.call();
    assert!(call.ask("Hello computer, what is your returns policy?").contains("thirty days"));

    call.pause(1.5);
    call.say("Okay.");
    call.say("Please let me speak to a real person.");
    let events = call.next_turn();
    assert_eq!(events.iter().filter(|event| event["type"] == "clear").count(), 1, "{events:?}");
    assert!(text_of(&events, "reply").contains("human agent"), "{events:?}");

    let mut moments = kinds_in(&log);
    moments.retain(|kind| ["caller_started", "chimed", "interrupted"].contains(&kind.as_str()));
    // A pause can split an utterance in two.
    moments.dedup();
    assert_eq!(moments, ["caller_started", "chimed", "caller_started", "interrupted"]);
}

#[test]
fn bad_input_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = format!("ws://{}", taken.local_addr().unwrap());
    for (options, complaint) in [
        (["--listen", taken.as_str()], "cannot listen"),
        (["--listen", "8765"], "ws://HOST:PORT"),
        (["--listen", "device:?inptu=x"], "did you mean `input`"),
        (["--fault", "delay=brain:5"], "delay=asr:1500"),
        (["--listen=ws://127.0.0.1:0", "--wake-word=!"], "holds no word"),
        (["--listen=ws://127.0.0.1:0", "--events=missing/events.jsonl"], "missing/events.jsonl"),
    ] {
        voicerig(["bot"].iter().chain(&options)).refuses(complaint);
    }
}
