//! The containers and codecs that symphonia reads, and Opus in any of those containers.

use std::io::ErrorKind;

use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error as MediaError;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;

use super::{Block, Opened, Refusal, Source, plain};
use crate::Rate;

const OPUS_RATE: Rate = Rate(48_000);
/// 120 ms.
const LONGEST_OPUS_PACKET: usize = 5760;

struct Media {
    container: Box<dyn FormatReader>,
    track_id: u32,
    codec: Codec,
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Opus),
}

struct Opus {
    decoder: opus::Decoder,
    channels: usize,
    /// What is left of the encoder's delay.
    to_skip: usize,
}

pub(crate) fn open(file: Box<dyn MediaSource>) -> Result<Opened, Refusal> {
    let stream = MediaSourceStream::new(file, Default::default());
    let container = symphonia::default::get_probe()
        .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
        .map_err(|cause| Refusal::Other(format!("not an audio file that can be read ({cause}); {}", plain::ADVICE)))?;
    let (track_id, parameters) = container
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or_else(|| Refusal::Codec("a codec that is not built in, or holds no audio".into()))?;
    let mut rate = Rate(parameters.sample_rate.unwrap_or(0));
    let mut channels = parameters.channels.as_ref().map_or(1, |channels| channels.count());
    let codec = if parameters.codec == CODEC_ID_OPUS {
        let opus = Opus::new(parameters.extra_data.as_deref().unwrap_or_default())?;
        (rate, channels) = (OPUS_RATE, opus.channels);
        Codec::Opus(opus)
    } else {
        let made = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        Codec::Symphonia(made.map_err(|cause| Refusal::Codec(format!("a codec that is not built in ({cause})")))?)
    };
    Ok(Opened { source: Box::new(Media { container, track_id, codec }), rate, channels, frames: None })
}

impl Opus {
    /// From the identification header of RFC 7845, section 5.1.
    fn new(head: &[u8]) -> Result<Self, Refusal> {
        let Some(&[_, count, skip_low, skip_high, _, _, _, _, gain_low, gain_high, mapping, ..]) =
            head.strip_prefix(b"OpusHead")
        else {
            return Err(Refusal::Codec("Opus with an unusual header".into()));
        };
        let channels = match (count, mapping) {
            (1, 0) => opus::Channels::Mono,
            (2, 0) => opus::Channels::Stereo,
            _ => return Err(Refusal::Codec("Opus in several streams".into())),
        };
        let failed = |cause: opus::Error| Refusal::Other(cause.to_string());
        let mut decoder = opus::Decoder::new(OPUS_RATE.0, channels).map_err(failed)?;
        decoder.set_gain(i16::from_le_bytes([gain_low, gain_high]).into()).map_err(failed)?;
        Ok(Self { decoder, channels: count.into(), to_skip: u16::from_le_bytes([skip_low, skip_high]).into() })
    }

    fn decode(&mut self, packet: &Packet) -> Result<Block, opus::Error> {
        if packet.data.is_empty() {
            return Ok(Block::new());
        }
        let mut samples = vec![0.0; LONGEST_OPUS_PACKET * self.channels];
        let frames = self.decoder.decode_float(&packet.data, &mut samples, false)?;
        let skipped = self.to_skip.min(frames);
        self.to_skip -= skipped;
        let end = frames.saturating_sub(packet.trim_end.get() as usize).max(skipped);
        let kept = &samples[skipped * self.channels..end * self.channels];
        Ok((0..self.channels).map(|index| kept.iter().skip(index).step_by(self.channels).copied().collect()).collect())
    }
}

impl Source for Media {
    fn next_block(&mut self) -> Result<Option<(Rate, Block)>, String> {
        let packet = loop {
            match self.container.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => break packet,
                Ok(Some(_)) => {}
                Ok(None) => return Ok(None),
                // A recorder that was stopped leaves a header that promises more than the file holds.
                Err(MediaError::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return Ok(None),
                Err(cause) => return Err(cause.to_string()),
            }
        };
        match &mut self.codec {
            Codec::Opus(opus) => Ok(Some((OPUS_RATE, opus.decode(&packet).map_err(|cause| cause.to_string())?))),
            Codec::Symphonia(codec) => {
                let (decoded, mut block) = (codec.decode(&packet).map_err(|cause| cause.to_string())?, Block::new());
                decoded.copy_to_vecs_planar(&mut block);
                Ok(Some((Rate(decoded.spec().rate()), block)))
            }
        }
    }
}
