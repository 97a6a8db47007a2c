//! The hours of speech that must not wake a device. They are decoded as they are played.

use std::path::{Path, PathBuf};

use audio::{Clip, Decibels, Decoder, Millis, Rate, Resampler, Weighting, speech_level};
use base::{Error, Result};
use format::qualification::FalseWakes;
use itertools::Itertools;

use super::station::{Loudness, Station};
use crate::corpus::files::audio_in;

const HOUR: Millis = Millis(3_600_000.0);
pub(super) const BLOCK: Millis = Millis(1000.0);

pub(super) struct Programme {
    items: Vec<Item>,
    /// In whole milliseconds, as it is stored.
    pub(super) length: Millis,
}

#[derive(Clone)]
struct Item {
    path: PathBuf,
    start: Millis,
    length: Millis,
    gain: Decibels,
}

impl Programme {
    /// Reads every file through, so that a bad one is found now and not in the night.
    pub(super) fn measure(
        plan: &FalseWakes,
        weighting: Weighting,
        station: &Station,
        on_file: impl Fn(&Path),
    ) -> Result<Self> {
        let listed = |path: &PathBuf| if path.is_dir() { audio_in(path) } else { Ok(vec![path.clone()]) };
        let paths: Vec<PathBuf> = plan.audio.iter().map(listed).flatten_ok().try_collect()?;
        let (wanted, mut items, mut start) = (plan.hours.map(|hours| HOUR * hours), Vec::new(), Millis::ZERO);
        for path in paths.into_iter().unique() {
            if wanted.is_some_and(|wanted| start >= wanted) {
                break;
            }
            on_file(&path);
            let (length, loudness) = measure_file(&path, weighting)?;
            let gain = station.gain(loudness, plan.level).map_err(|error| error.within(path.display()))?;
            items.push(Item { path, start, length, gain });
            start += length;
        }
        let length = Millis(wanted.map_or(start.0.floor(), |wanted| wanted.0.round()));
        if length > start || length < BLOCK {
            return Err(Error::input(format!(
                "`false_wakes` has only {:.2} hours of audio; add more, or ask for fewer `hours`, since audio that is \
                 played twice proves nothing new",
                start.0 / HOUR.0
            )));
        }
        Ok(Self { items, length })
    }

    pub(super) fn digests(&self) -> impl Iterator<Item = String> {
        self.items.iter().map(|item| format!("{} {:.0}", name_of(&item.path), item.length.seconds()))
    }

    /// The file that plays at a time, and the place in it.
    pub(super) fn place(&self, time: Millis) -> (String, Millis) {
        let item = &self.items[self.items.partition_point(|item| item.start <= time).saturating_sub(1)];
        (name_of(&item.path), (time - item.start).max(Millis::ZERO).min(item.length))
    }

    /// At its level, in blocks that join without a seam.
    pub(super) fn blocks(&self, from: Millis, rate: Rate) -> impl Iterator<Item = Result<Clip>> + Send + use<> {
        let items = self.items.iter().filter(|item| item.start + item.length > from).cloned().collect_vec();
        let mut samples = items.into_iter().flat_map(move |item| item.samples(from, rate)).flatten_ok();
        let mut left = rate.samples_in(self.length - from);
        std::iter::from_fn(move || {
            let block: Result<Vec<f32>> = samples.by_ref().take(rate.samples_in(BLOCK).min(left)).collect();
            left -= block.as_ref().map_or(0, Vec::len);
            block.map(|block| (!block.is_empty()).then(|| Clip::new(rate, block))).transpose()
        })
    }
}

impl Item {
    /// From a time of the programme on.
    fn samples(self, from: Millis, rate: Rate) -> Box<dyn Iterator<Item = Result<Vec<f32>>> + Send> {
        let mut decoder = match Decoder::open(&self.path) {
            Ok(decoder) => decoder,
            Err(error) => return Box::new(std::iter::once(Err(error))),
        };
        let mut to_skip = decoder.rate().samples_in((from - self.start).max(Millis::ZERO));
        let (mut resampler, factor) = (Some(Resampler::new(decoder.rate(), rate)), self.gain.amplitude());
        Box::new(std::iter::from_fn(move || match decoder.next_mono() {
            Ok(Some(block)) => {
                let skipped = to_skip.min(block.len());
                to_skip -= skipped;
                let block = block[skipped..].iter().map(|sample| sample * factor).collect_vec();
                Some(Ok(resampler.as_mut()?.push(&block)))
            }
            Ok(None) => Some(Ok(resampler.take()?.finish())),
            Err(error) => Some(Err(error)),
        }))
    }
}

/// Its length, and its mean level as a meter would read it.
fn measure_file(path: &Path, weighting: Weighting) -> Result<(Millis, Loudness)> {
    const AT_ONCE: usize = 1 << 18;
    let mut decoder = Decoder::open(path)?;
    let (rate, mut pending, mut count, mut energy, mut peak) = (decoder.rate(), Vec::new(), 0, 0.0, Decibels::SILENCE);
    loop {
        let block = decoder.next_mono()?;
        pending.extend(block.iter().flatten());
        if block.is_none() || pending.len() >= AT_ONCE {
            (count, energy) = (count + pending.len(), energy + weighting.energy(&pending, rate));
            peak = Decibels(peak.0.max(speech_level::peak(&pending).0));
            pending.clear();
        }
        match block {
            Some(_) => {}
            None if energy == 0.0 => return Err(Error::bad_file(path, "it is silent")),
            None => {
                let level = Decibels::of_power((energy / count as f64) as f32);
                return Ok((rate.time_of(count), Loudness { level, peak }));
            }
        }
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
