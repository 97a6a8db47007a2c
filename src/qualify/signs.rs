//! How the rig tells that the device woke, and whether it could have told.

use std::path::{Path, PathBuf};

use audio::{Clip, Decibels, Millis, Span, mean_power};
use base::{Result, files};
use format::target::WakeSign;
use itertools::Itertools;
use measure::device::{Chime, DeviceAlone, Sounding};

use super::session::Excerpt;

/// Of the device's voice, this much is kept. A reply is seldom shorter.
const VOICE_LENGTH: Millis = Millis(1000.0);
/// Anything shorter is a click.
const SHORTEST_CHIME: Millis = Millis(40.0);
/// A sound this far under the wake word may be what is left of its echo.
const UNDER_WORD: Decibels = Decibels(-25.0);
/// The chime is the device's first sound that comes this near to its loudest.
const UNDER_LOUDEST: Decibels = Decibels(-15.0);

/// The device's sounds, as the microphone heard them in silence before the first trial.
pub(super) struct Signs {
    pub(super) shown_by: WakeSign,
    pub(super) chime: Option<Chime>,
    pub(super) voice: Option<Clip>,
}

pub(super) struct Wakes {
    /// Each starts as the device shows a wake, and only a remark's lasts.
    pub(super) sure: Vec<Span>,
    pub(super) possible: Vec<Millis>,
}

fn paths(folder: &Path, position: usize) -> [PathBuf; 2] {
    [format!("wake-sound-{}.wav", position + 1), "voice.wav".into()].map(|name| folder.join(name))
}

impl Signs {
    /// Those that the folder has. The room changes a chime, so each position has its own.
    pub(super) fn read(folder: &Path, position: usize, shown_by: WakeSign) -> Result<Self> {
        let read = |path: PathBuf| path.exists().then(|| Clip::read(&path)).transpose();
        let [chime, voice] = paths(folder, position).map(read);
        Ok(Self { shown_by, chime: chime?.as_ref().map(Chime::new), voice: voice? })
    }

    pub(super) fn save(&self, folder: &Path, position: usize) -> Result<()> {
        let clips =
            paths(folder, position).into_iter().zip([self.chime.as_ref().map(Chime::clip), self.voice.as_ref()]);
        clips
            .filter_map(|(path, clip)| Some((path, clip?)))
            .try_for_each(|(path, it)| files::write_whole(&path, &it.wav_bytes()))
    }

    /// `word` is the wake word, if one was played.
    pub(super) fn wakes(&self, excerpt: &Excerpt, alone: &DeviceAlone, word: Option<Span>) -> Result<Wakes> {
        let moment = |time: Millis| Span::new(time, time);
        let (sure, possible) = match (self.shown_by, &self.chime) {
            (WakeSign::Command, _) => (excerpt.wakes.iter().copied().map(moment).collect(), Vec::new()),
            (WakeSign::Chime, Some(chime)) => {
                let part = |it: Sounding| if it.is_sure { Ok(moment(it.start)) } else { Err(it.start) };
                alone.chimes(chime, word)?.into_iter().map(part).partition_result()
            }
            (WakeSign::Chime, None) => Default::default(),
            (WakeSign::Reply, _) => (alone.remarks()?, Vec::new()),
        };
        Ok(Wakes { sure, possible })
    }

    /// Whether a wake at this time would have been noticed, if only as a possible one.
    pub(super) fn would_notice_wake(&self, excerpt: &Excerpt, word: Option<Span>, at: Millis) -> Result<bool> {
        match (self.shown_by, &self.chime) {
            (WakeSign::Command, _) => Ok(true),
            (WakeSign::Chime, Some(chime)) => {
                let found = excerpt.scene.device_alone_with(chime.clip(), at)?.chimes(chime, word)?;
                Ok(found.iter().any(|it| (it.start - at).abs() < chime.clip().duration()))
            }
            (WakeSign::Chime, None) => Ok(false),
            (WakeSign::Reply, _) => self.would_notice_voice(excerpt, at),
        }
    }

    pub(super) fn would_notice_voice(&self, excerpt: &Excerpt, at: Millis) -> Result<bool> {
        let Some(voice) = &self.voice else { return Ok(false) };
        let speech = excerpt.scene.device_alone_with(voice, at)?.speech()?;
        Ok(speech.iter().any(|span| span.overlap(Span::new(at, at + voice.duration())).is_some()))
    }
}

/// What may be the chime that answered the word.
pub(super) fn first_sound(excerpt: &Excerpt, alone: &DeviceAlone, word: Span) -> Result<Option<Chime>> {
    let level = |clip: &Clip| Decibels::of_power(mean_power(&clip.samples));
    let is_sound = |span: &Span| span.start > word.start && span.duration() >= SHORTEST_CHIME;
    let sounds = alone.sounds()?.into_iter().filter(is_sound).map(|span| Ok(Chime::new(&alone.track.clip(span)?)));
    let sounds = sounds.collect::<Result<Vec<Chime>>>()?;
    let near_loudest = sounds.iter().map(|sound| (level(sound.clip()) + UNDER_LOUDEST).0);
    let least = near_loudest.fold((level(&excerpt.scene.microphone.slice(word)) + UNDER_WORD).0, f32::max);
    Ok(sounds.into_iter().find(|sound| level(sound.clip()).0 >= least))
}

/// The start of the first thing that the device said after a time.
pub(super) fn first_words(alone: &DeviceAlone, after: Millis) -> Result<Option<Clip>> {
    let remark = alone.remarks()?.into_iter().find(|remark| remark.end > after);
    remark.map(|it| alone.track.clip(Span::new(it.start, it.end.min(it.start + VOICE_LENGTH)))).transpose()
}
