//! Wyoming, with the rig as a voice satellite of a Home Assistant pipeline.

use audio::{LiveResampler, Millis, Rate};
use format::telemetry::{Report, Stage};
use net::wyoming::{CALLER_RATE, Event, Reader};
use serde_json::{Value, json};

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

const FRAME: Millis = Millis(20.0);
const BOT_RATE: Rate = Rate(24_000);

/// What starts a pipeline, and who decides that the caller has finished.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Each clip, as if the satellite had heard its wake word. The server.
    Auto,
    /// Each clip. The clip's end.
    Manual,
    /// The server, which listens for the wake word too.
    Wake,
}

pub(crate) struct Satellite {
    mode: Mode,
    awaited: Option<&'static str>,
    is_streaming: bool,
    reader: Reader,
    resampler: LiveResampler,
    unsent: Vec<Frame>,
}

impl Satellite {
    /// Home Assistant connects to a satellite, and tells it to run.
    pub(crate) fn new(mode: Mode, was_called: bool) -> Self {
        let (reader, resampler) = (Reader::default(), LiveResampler::new(BOT_RATE));
        let awaited = was_called.then_some("`run-satellite`");
        Self { mode, awaited, is_streaming: false, reader, resampler, unsent: Vec::new() }
    }

    fn tell(&mut self, kind: &str, data: Value) {
        self.send(&Event::new(kind, data));
    }

    fn send(&mut self, event: &Event) {
        self.unsent.push(Frame::Binary(event.to_bytes()));
    }

    fn run_pipeline(&mut self) {
        if !std::mem::replace(&mut self.is_streaming, true) {
            let wakes = self.mode == Mode::Wake;
            let start = if wakes { "wake" } else { "asr" };
            self.tell("run-pipeline", json!({ "start_stage": start, "end_stage": "tts", "restart_on_end": wakes }));
            self.send(&Event::audio_start());
        }
    }

    fn read(&mut self, event: &Event) -> Result<Vec<Incoming>, String> {
        let (text, ended) = (event.text("text").trim().to_owned(), |stage| Report::StageEnded { stage });
        if matches!(&*event.kind, "transcript" | "error") && self.mode != Mode::Wake {
            self.is_streaming = false;
        }
        let mut reports = Vec::new();
        match &*event.kind {
            "describe" => {
                let attribution = json!({ "name": "voicerig", "url": "" });
                let satellite = json!({
                    "name": "voicerig", "attribution": attribution, "installed": true,
                    "description": "A test caller", "version": env!("CARGO_PKG_VERSION"),
                });
                self.tell("info", json!({ "satellite": satellite }));
            }
            "ping" => self.tell("pong", json!({ "text": event.data["text"] })),
            // A connection that waited for this call may have been given up since.
            "run-satellite" if self.awaited.is_some() => {
                self.awaited = Some("`pong`");
                self.tell("ping", json!({}));
            }
            "pong" if self.awaited == Some("`pong`") => self.awaited = None,
            "voice-stopped" => reports.push(ended(Stage::Mic)),
            "transcript" => reports.extend([ended(Stage::Asr), Report::Heard { text }]),
            "synthesize" => reports.extend([ended(Stage::Policy), Report::Reply { text }]),
            "audio-start" => reports.push(ended(Stage::Tts)),
            "audio-chunk" => {
                let (rate, samples) = event.audio()?;
                return Ok(vec![Incoming::Audio(self.resampler.push(rate, &samples))]);
            }
            "audio-stop" => return Ok(vec![Incoming::Mark(String::new())]),
            "error" => reports.push(match event.text("code").split('-').next() {
                _ if event.text("code") == "stt-no-text-recognized" => Report::Heard { text: String::new() },
                Some("wake") => Report::StageFailed { stage: Stage::Mic, message: text },
                Some("stt") => Report::StageFailed { stage: Stage::Asr, message: text },
                Some("intent") => Report::StageFailed { stage: Stage::Nlu, message: text },
                Some("tts") => Report::StageFailed { stage: Stage::Tts, message: text },
                _ => Report::Failed { message: text },
            }),
            _ => {}
        }
        Ok(reports.into_iter().map(Incoming::report).collect())
    }
}

impl Dialect for Satellite {
    fn framing(&self) -> Framing {
        let plain = Framing::new(CALLER_RATE, BOT_RATE, FRAME);
        Framing { codec_delay: LiveResampler::DELAY, push_to_talk: self.mode == Mode::Manual, ..plain }
    }

    fn awaits(&self) -> Option<&'static str> {
        self.awaited
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        std::mem::take(&mut self.unsent)
    }

    fn encode(&mut self, message: Outgoing) -> Vec<Frame> {
        match message {
            Outgoing::Audio(samples) => {
                self.resampler.elapse(FRAME);
                if self.mode == Mode::Wake {
                    self.run_pipeline();
                }
                if self.is_streaming {
                    self.send(&Event::audio_chunk(&samples));
                }
            }
            Outgoing::ClipBegins => self.run_pipeline(),
            Outgoing::ClipEnded if self.mode == Mode::Manual && self.is_streaming => {
                self.is_streaming = false;
                self.tell("audio-stop", json!({}));
            }
            Outgoing::Mark(_) => self.tell("played", json!({})),
            _ => {}
        }
        self.take_unsent()
    }

    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        let mut messages = Vec::new();
        for event in self.reader.push(&frame.into_bytes()?)? {
            messages.extend(self.read(&event)?);
        }
        Ok(messages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What goes out for `message` and then a frame of audio.
    fn say(satellite: &mut Satellite, message: Outgoing) -> String {
        let frames = [satellite.encode(message), satellite.encode(Outgoing::Audio(vec![0.0; 320]))].concat();
        let bytes: Vec<u8> = frames.into_iter().flat_map(|frame| frame.into_bytes().unwrap()).collect();
        Reader::default().push(&bytes).unwrap().into_iter().map(|event| event.kind).collect::<Vec<_>>().join(" ")
    }

    fn hear(satellite: &mut Satellite, kind: &str, data: Value) -> Vec<Incoming> {
        satellite.decode(Frame::Binary(Event::new(kind, data).to_bytes())).unwrap()
    }

    #[test]
    fn the_microphone_is_on_from_a_clip_until_the_pipeline_has_heard_it_or_always_for_a_wake_word() {
        const START: &str = "run-pipeline audio-start audio-chunk";
        for (mode, expected) in [
            (Mode::Auto, ["", START, "audio-chunk", "played"]),
            (Mode::Manual, ["", START, "audio-stop", "played"]),
            (Mode::Wake, [START, "audio-chunk", "audio-chunk", "played audio-chunk"]),
        ] {
            let mut satellite = Satellite::new(mode, false);
            let mut sent = [Outgoing::KeyUp('1'), Outgoing::ClipBegins, Outgoing::ClipEnded]
                .map(|it| say(&mut satellite, it))
                .to_vec();
            hear(&mut satellite, "transcript", json!({ "text": "Hi" }));
            sent.push(say(&mut satellite, Outgoing::Mark(String::new())));
            assert_eq!(sent, expected);
        }
    }

    #[test]
    fn an_error_is_its_stages() {
        let got =
            hear(&mut Satellite::new(Mode::Auto, false), "error", json!({ "code": "tts-failed", "text": "No voice" }));
        assert_eq!(got, [Incoming::report(Report::StageFailed { stage: Stage::Tts, message: "No voice".into() })]);
    }
}
