//! Synthesised speech whose first and last samples are its edges, so that true times are exact.

use std::path::Path;

use crate::support::voicerig;

pub fn speech(text: &str, rate: u32) -> Vec<i16> {
    speech_by("af_heart", text, rate)
}

pub fn speech_by(voice: &str, text: &str, rate: u32) -> Vec<i16> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("speech.wav");
    voicerig(["say", text, "--voice", voice, "--out", path.to_str().unwrap()]).exits(0);
    let (source, own_rate) = read_wav(&path);
    let step = f64::from(own_rate) / f64::from(rate);
    let samples: Vec<f64> = (0..((source.len() - 1) as f64 / step) as usize)
        .map(|n| {
            let (index, part) = ((n as f64 * step) as usize, (n as f64 * step).fract());
            f64::from(source[index]) * (1.0 - part) + f64::from(source[index + 1]) * part
        })
        .collect();
    // Cut 23 dB under the peak, inside any definition of where it starts and ends.
    let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let is_loud = |sample: &f64| sample.abs() > peak / 14.0;
    let (first, last) = (samples.iter().position(is_loud).unwrap(), samples.iter().rposition(is_loud).unwrap());
    samples[first..=last].iter().map(|sample| (sample * 16_000.0 / peak) as i16).collect()
}

pub fn tone(hertz: f32, milliseconds: usize, rate: u32) -> Vec<i16> {
    let sample = |n: usize| (6000.0 * (std::f32::consts::TAU * hertz * n as f32 / rate as f32).sin()) as i16;
    (0..milliseconds * rate as usize / 1000).map(sample).collect()
}

/// One North American ring.
pub fn ringback(rate: u32) -> Vec<i16> {
    tone(440.0, 2000, rate).iter().zip(tone(480.0, 2000, rate)).map(|(a, b)| a / 2 + b / 2).collect()
}

pub fn write_wav(path: &Path, samples: &[i16], rate: u32) {
    write_channels(path, &[samples], rate);
}

/// The shorter ones end in silence.
pub fn write_channels(path: &Path, channels: &[&[i16]], sample_rate: u32) {
    let (count, sample_format) = (channels.len() as u16, hound::SampleFormat::Int);
    let spec = hound::WavSpec { channels: count, sample_rate, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::create(path, spec).unwrap();
    for n in 0..channels.iter().map(|channel| channel.len()).max().unwrap() {
        channels.iter().for_each(|channel| writer.write_sample(*channel.get(n).unwrap_or(&0)).unwrap());
    }
    writer.finalize().unwrap();
}

/// A stereo call of one turn, with this many samples of silence around each side's speech.
pub fn write_call(path: &Path, caller: &[i16], bot: &[i16], gap: usize, rate: u32) {
    let (lead, gap) = (vec![0; 2 * gap + caller.len()], vec![0; gap]);
    write_channels(path, &[&[&gap, caller].concat(), &[&lead, bot, &gap].concat()], rate);
}

/// With its rate.
pub fn read_wav(path: &Path) -> (Vec<i16>, u32) {
    let mut reader = hound::WavReader::open(path).unwrap();
    (reader.samples().map(Result::unwrap).collect(), reader.spec().sample_rate)
}

pub fn to_bytes(samples: &[i16]) -> Vec<u8> {
    samples.iter().flat_map(|sample| sample.to_le_bytes()).collect()
}

pub fn from_bytes(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks::<2>().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

/// Counts samples to find where each of the caller's utterances ended.
pub struct Endpointer {
    pub position: usize,
    last_loud: Option<usize>,
    silence: usize,
}

impl Endpointer {
    pub fn new(rate: u32) -> Self {
        Self { position: 0, last_loud: None, silence: rate as usize * 35 / 100 }
    }

    /// The index just past an utterance's last loud sample, 350 ms after it.
    pub fn push(&mut self, sample: i16) -> Option<usize> {
        self.position += 1;
        if sample.unsigned_abs() > 1000 {
            self.last_loud = Some(self.position);
        }
        self.last_loud.take_if(|end| self.position - *end >= self.silence)
    }

    pub fn is_hearing(&self) -> bool {
        self.last_loud.is_some()
    }
}
