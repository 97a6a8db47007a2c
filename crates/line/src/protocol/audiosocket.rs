//! Asterisk's AudioSocket, with the rig as Asterisk. On a TCP stream, each message is a kind (one byte), a length
//! (two, big-endian) and a payload. Audio is 16-bit little-endian, and its kind tells its rate.

use audio::{LiveResampler, Millis, PcmReader, Rate, pcm};

use super::dialect::{Dialect, Frame, Framing, Incoming, Outgoing};

const HANG_UP: u8 = 0x00;
const UUID: u8 = 0x01;
const KEY: u8 = 0x03;
const FIRST_AUDIO: u8 = 0x10;
const ERROR: u8 = 0xff;
/// The rates of the kinds from [`FIRST_AUDIO`] on.
pub(crate) const RATES: [u32; 9] = [8000, 12_000, 16_000, 24_000, 32_000, 44_100, 48_000, 96_000, 192_000];

pub struct AudioSocket {
    rate: Rate,
    audio_kind: u8,
    uuid: Option<u128>,
    unread: Vec<u8>,
    reader: PcmReader,
    resampler: LiveResampler,
}

impl AudioSocket {
    /// `None` for a rate that is not in [`RATES`].
    pub fn new(rate: Rate, uuid: u128) -> Option<Self> {
        let audio_kind = FIRST_AUDIO + RATES.iter().position(|known| *known == rate.0)? as u8;
        let (reader, resampler) = (PcmReader::default(), LiveResampler::new(rate));
        Some(Self { rate, audio_kind, uuid: Some(uuid), unread: Vec::new(), reader, resampler })
    }
}

fn message(kind: u8, payload: &[u8]) -> Frame {
    Frame::Binary([&[kind][..], &(payload.len() as u16).to_be_bytes(), payload].concat())
}

fn rate_of(kind: u8) -> Option<Rate> {
    RATES.get(usize::from(kind.checked_sub(FIRST_AUDIO)?)).copied().map(Rate)
}

impl Dialect for AudioSocket {
    fn framing(&self) -> Framing {
        let plain = Framing::new(self.rate, self.rate, Millis(20.0));
        Framing { signals_keys: true, codec_delay: LiveResampler::DELAY, ..plain }
    }

    fn take_unsent(&mut self) -> Vec<Frame> {
        self.uuid.take().map(|uuid| message(UUID, &uuid.to_be_bytes())).into_iter().collect()
    }

    fn encode(&mut self, outgoing: Outgoing) -> Vec<Frame> {
        match outgoing {
            Outgoing::Audio(samples) => {
                self.resampler.elapse(self.rate.time_of(samples.len()));
                vec![message(self.audio_kind, &pcm::encode(&samples))]
            }
            Outgoing::KeyUp(key) => vec![message(KEY, &[key as u8])],
            Outgoing::HangUp => vec![message(HANG_UP, &[])],
            _ => Vec::new(),
        }
    }

    /// `frame` is any piece of the stream.
    fn decode(&mut self, frame: Frame) -> Result<Vec<Incoming>, String> {
        self.unread.extend(frame.into_bytes()?);
        let (mut rest, mut messages) = (&self.unread[..], Vec::new());
        while let [kind, high, low, after @ ..] = rest {
            // Asterisk ends the call on anything but audio, and a stream that is out of step stays so.
            let Some(rate) = rate_of(*kind) else {
                messages.extend(match *kind {
                    HANG_UP => None,
                    ERROR => Some(Incoming::Fault("it reported an error".into())),
                    kind => Some(Incoming::Fault(format!("it sent a message of kind {kind:#04x}, which is not audio"))),
                });
                messages.push(Incoming::HungUp);
                rest = &[];
                break;
            };
            let Some((payload, after)) = after.split_at_checked(u16::from_be_bytes([*high, *low]).into()) else {
                break;
            };
            messages.push(Incoming::Audio(self.resampler.push(rate, &self.reader.push(payload))));
            rest = after;
        }
        self.unread = rest.into();
        Ok(messages)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::dialect::testing::{audio_in, faults_in};

    #[test]
    fn a_call_reads_as_asterisk_writes_it() {
        let mut socket = AudioSocket::new(Rate(16_000), 0x0102).unwrap();
        let mut frames = socket.take_unsent();
        for message in [Outgoing::Audio(vec![0.5]), Outgoing::KeyDown('7'), Outgoing::KeyUp('7'), Outgoing::HangUp] {
            frames.extend(socket.encode(message));
        }
        let bytes: Vec<u8> = frames.into_iter().flat_map(|frame| frame.into_bytes().unwrap()).collect();
        assert_eq!(bytes, [&[1, 0, 16][..], &[0; 14], &[1, 2, 0x12, 0, 2, 0, 0x40, 3, 0, 1, b'7', 0, 0, 0]].concat());
    }

    #[test]
    fn messages_survive_any_split_of_the_stream() {
        let stream = [&[0x10, 1, 64][..], &[0x10; 320], &[0x12, 2, 128], &[0x10; 640], &[0, 0, 0]].concat();
        for piece in 1..40 {
            let mut socket = AudioSocket::new(Rate(8000), 0).unwrap();
            let got: Vec<_> =
                stream.chunks(piece).flat_map(|bytes| socket.decode(Frame::Binary(bytes.into())).unwrap()).collect();
            assert_eq!((audio_in(&got).len(), faults_in(&got).len(), got.last()), (320, 0, Some(&Incoming::HungUp)));
        }
    }

    #[test]
    fn another_protocol_ends_the_call_as_a_fault() {
        let got = AudioSocket::new(Rate(8000), 0).unwrap().decode(Frame::Binary(b"HTTP/1.1 400".into())).unwrap();
        assert!(faults_in(&got)[0].contains("0x48") && got[1] == Incoming::HungUp);
    }
}
