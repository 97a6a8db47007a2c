//! Wyoming, the protocol of Home Assistant's voice services: a line of JSON, then any more JSON, then any audio.

use audio::{PcmReader, Rate, pcm};
use serde_json::{Value, json};

/// What every service takes.
pub const CALLER_RATE: Rate = Rate(16_000);
const LONGEST_LINE: usize = 1 << 20;
const LONGEST_PART: u64 = 16 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub kind: String,
    /// An object.
    pub data: Value,
    payload: Vec<u8>,
}

impl Event {
    pub fn new(kind: &str, data: Value) -> Self {
        Self { kind: kind.into(), data, payload: Vec::new() }
    }

    pub fn audio_start() -> Self {
        Self::new("audio-start", json!({ "rate": CALLER_RATE.0, "width": 2, "channels": 1 }))
    }

    pub fn audio_chunk(samples: &[f32]) -> Self {
        Self { kind: "audio-chunk".into(), payload: pcm::encode(samples), ..Self::audio_start() }
    }

    pub fn text(&self, field: &str) -> &str {
        self.data[field].as_str().unwrap_or_default()
    }

    /// Of an `audio-chunk`, in mono. Fails with what is wrong with it.
    pub fn audio(&self) -> Result<(Rate, Vec<f32>), String> {
        let [rate, width, channels] = ["rate", "width", "channels"].map(|name| self.data[name].as_u64().unwrap_or(0));
        if !(4000..=192_000).contains(&rate) || width != 2 || !(1..=8).contains(&channels) {
            return Err(format!("it sent audio at {rate} Hz, with {channels} channels of {width} bytes"));
        }
        Ok((Rate(rate as u32), pcm::mix_down(&PcmReader::default().push(&self.payload), channels as usize)))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let line = json!({ "type": self.kind, "data": self.data, "payload_length": self.payload.len() });
        [format!("{line}\n").as_bytes(), &self.payload].concat()
    }
}

/// Finds the events in a stream, however it is cut up.
#[derive(Default)]
pub struct Reader(Vec<u8>);

impl Reader {
    /// Fails with how the other end broke the protocol.
    pub fn push(&mut self, bytes: &[u8]) -> Result<Vec<Event>, String> {
        self.0.extend(bytes);
        let events: Result<_, _> = std::iter::from_fn(|| self.next().transpose()).collect();
        events.inspect_err(|_| self.0.clear())
    }

    fn next(&mut self) -> Result<Option<Event>, String> {
        let foreign = || "it sent something that is no Wyoming event".to_owned();
        let Some(newline) = self.0.iter().position(|&byte| byte == b'\n') else {
            return if self.0.len() > LONGEST_LINE { Err(foreign()) } else { Ok(None) };
        };
        let line: Value = serde_json::from_slice(&self.0[..newline]).map_err(|_| foreign())?;
        let kind = line["type"].as_str().ok_or_else(foreign)?.into();
        let length = |name: &str| Some(line[name].as_u64().unwrap_or(0)).filter(|length| *length <= LONGEST_PART);
        let data_end = newline + 1 + length("data_length").ok_or_else(foreign)? as usize;
        let end = data_end + length("payload_length").ok_or_else(foreign)? as usize;
        if self.0.len() < end {
            return Ok(None);
        }
        let mut data = line["data"].as_object().cloned().unwrap_or_default();
        if data_end > newline + 1 {
            data.append(&mut serde_json::from_slice(&self.0[newline + 1..data_end]).map_err(|_| foreign())?);
        }
        let payload = self.0.drain(..end).skip(data_end).collect();
        Ok(Some(Event { kind, data: data.into(), payload }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_are_read_however_the_stream_is_cut_up() {
        let chunk = Event::audio_chunk(&[10.0 / 32_768.0; 40]);
        let apart = "{\"type\":\"transcript\",\"data\":{\"a\":1},\"data_length\":15}\n{\"text\":\"没\"}\n";
        let stream = [chunk.to_bytes(), apart.into(), chunk.to_bytes()].concat();
        let expected = [chunk.clone(), Event::new("transcript", json!({ "a": 1, "text": "没" })), chunk];
        for piece in 1..stream.len() {
            let mut reader = Reader::default();
            let events: Vec<Event> = stream.chunks(piece).flat_map(|bytes| reader.push(bytes).unwrap()).collect();
            assert_eq!(events, expected);
        }
    }

    #[test]
    fn what_is_no_event_or_no_audio_is_refused() {
        for foreign in ["HTTP/1.1 400\n", "{}\n", "{\"type\":\"a\",\"payload_length\":99999999999}\n"] {
            assert!(Reader::default().push(foreign.as_bytes()).is_err(), "{foreign}");
        }
        assert!(Event::new("audio-chunk", json!({ "rate": 0 })).audio().unwrap_err().contains("0 Hz"));
    }
}
