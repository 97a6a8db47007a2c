//! A Wyoming ASR or TTS service, asked as Home Assistant asks it.

use std::io::{Read, Write};
use std::net::TcpStream;

use audio::{Clip, Rate};
use base::{Error, Result};
use format::target::Address;
use language::Language;
use serde_json::json;

use super::{LONGEST_ANSWER, TIMEOUT};
use crate::wyoming::{CALLER_RATE, Event, Reader};

const SAMPLES_IN_A_CHUNK: usize = 1024;

pub(super) struct Wyoming {
    server: String,
    model: Option<String>,
    voice: Option<String>,
    speaker: Option<String>,
    pub(super) name: String,
}

impl Wyoming {
    pub(super) fn open(address: Address) -> Result<Self> {
        let server = address.server().ok_or_else(|| Error::input("a Wyoming address is wyoming://HOST:PORT"))?;
        let (place, mut options) = (address.to_string(), address.options);
        let [model, voice, speaker] = ["model", "voice", "speaker"].map(|name| options.text(name));
        options.finish()?;
        let name = model.as_ref().or(voice.as_ref()).map_or(place.clone(), |chosen| format!("{chosen} at {place}"));
        Ok(Self { server, model, voice, speaker, name })
    }

    pub(super) fn transcribe(&self, clip: &Clip, language: Language) -> Result<String> {
        let samples = clip.resampled(CALLER_RATE).samples;
        let opening = [
            Event::new("transcribe", json!({ "name": self.model, "language": language.code() })),
            Event::audio_start(),
        ];
        let request = opening.into_iter().chain(samples.chunks(SAMPLES_IN_A_CHUNK).map(Event::audio_chunk));
        let events = self.ask(request.chain([Event::new("audio-stop", json!({}))]), "transcript")?;
        Ok(events.last().map_or("", |event| event.text("text")).trim().into())
    }

    pub(super) fn speak(&self, text: &str) -> Result<Vec<u8>> {
        let mut request = json!({ "text": text });
        if self.voice.is_some() || self.speaker.is_some() {
            request["voice"] = json!({ "name": self.voice, "speaker": self.speaker });
        }
        let mut clip = Clip::new(Rate::ANALYSIS, Vec::new());
        for chunk in
            self.ask([Event::new("synthesize", request)], "audio-stop")?.iter().filter(|it| it.kind == "audio-chunk")
        {
            let (rate, samples) = chunk.audio().map_err(|flaw| self.failed(flaw))?;
            clip.rate = rate;
            clip.samples.extend(samples);
        }
        Ok(if clip.samples.is_empty() { Vec::new() } else { clip.wav_bytes() })
    }

    /// The answer's events, up to the one of the kind `last`.
    fn ask(&self, request: impl IntoIterator<Item = Event>, last: &str) -> Result<Vec<Event>> {
        let sent: Vec<u8> = request.into_iter().flat_map(|event| event.to_bytes()).collect();
        let connect = || {
            let mut stream = TcpStream::connect(&self.server)?;
            stream.set_read_timeout(Some(TIMEOUT))?;
            stream.set_write_timeout(Some(TIMEOUT))?;
            stream.write_all(&sent).map(|()| stream)
        };
        let mut stream = connect().map_err(|cause| self.failed(cause))?.take(LONGEST_ANSWER);
        let (mut reader, mut events, mut block) = (Reader::default(), Vec::new(), vec![0; 1 << 16]);
        while let length @ 1.. = stream.read(&mut block).map_err(|cause| self.failed(cause))? {
            for event in reader.push(&block[..length]).map_err(|flaw| self.failed(flaw))? {
                if event.kind == "error" {
                    return Err(self.failed(format!("it reported an error: {:.200}", event.text("text"))));
                }
                let is_last = event.kind == last;
                events.push(event);
                if is_last {
                    return Ok(events);
                }
            }
        }
        Err(self.failed(format!("it ended with no `{last}`")))
    }

    fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Error::rig(format!("no answer from {}: {cause}", self.name))
    }
}
