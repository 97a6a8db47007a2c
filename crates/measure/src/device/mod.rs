//! Listens to a device across a room, through a talker and a noise that the rig itself plays.

mod chime;

use audio::{Clip, Millis, Rate, Span, Track};
use base::Result;
pub use chime::{Chime, Sounding};

use super::activity::Activity;
use super::activity::frames::{Bands, Frames};
use super::echo::{self, Effort, Source};
use super::merged;

/// A shorter silence lies within one remark.
const REMARK_PAUSE: Millis = Millis(1000.0);
/// A device may know its word this long before the end.
const EARLIEST_WAKE: Millis = Millis(300.0);

/// What the rig played, and what its microphone heard, with the rig's own delay taken out.
pub struct Scene {
    pub talker: Track,
    pub noise: Option<Track>,
    pub microphone: Clip,
    /// Whether the talker is known to reach the microphone.
    pub hears_talker: bool,
}

/// The microphone without what the rig played.
pub struct DeviceAlone {
    pub track: Track,
    /// Without the noise alone.
    with_talker: Clip,
    frames: Frames,
    residue: Vec<Bands>,
    /// Where the talker's echo is still in it.
    uncancelled: Vec<Span>,
}

impl Scene {
    pub fn device_alone(&self) -> Result<DeviceAlone> {
        self.cancel(&self.microphone)
    }

    /// As it would be had the device made this sound. Whether that is then noticed tells a silent device from one that
    /// the noise hides.
    pub fn device_alone_with(&self, sound: &Clip, at: Millis) -> Result<DeviceAlone> {
        let mut microphone = self.microphone.clone();
        let later = microphone.samples.iter_mut().skip(Rate::ANALYSIS.samples_in(at));
        later.zip(&sound.samples).for_each(|(sample, added)| *sample += added);
        self.cancel(&microphone)
    }

    fn cancel(&self, microphone: &Clip) -> Result<DeviceAlone> {
        let track = Track::from_clip(microphone)?;
        let (frames, with_talker) = (Frames::measure(&track)?, microphone.clone());
        let mut alone = DeviceAlone { frames, track, with_talker, residue: vec![], uncancelled: vec![] };
        if let Some(noise) = &self.noise {
            alone.cancel(noise, &Frames::measure(noise)?, &[Span::new(Millis::ZERO, noise.duration())])?;
            alone.with_talker = alone.whole()?;
        }
        let frames = Frames::measure(&self.talker)?;
        // By level, and not by VAD: a broadcast's music echoes as its speech does.
        let sounds = sounding(&frames);
        let uncancelled = alone.cancel(&self.talker, &frames, &sounds)?;
        Ok(DeviceAlone { uncancelled: if self.hears_talker { uncancelled } else { Vec::new() }, ..alone })
    }
}

/// The milliseconds within 50 dB of the loudest.
fn sounding(frames: &Frames) -> Vec<Span> {
    let least = frames.ticks.iter().fold(0.0, |most, power| power.max(most)) * 1e-5;
    let loud = frames.ticks.iter().enumerate().filter(|(_, power)| **power > least);
    merged(loud.map(|(tick, _)| Span::new(Millis(tick as f64), Millis(tick as f64 + 1.0))), Millis(100.0))
}

impl DeviceAlone {
    /// Gives the sounds whose echo was not found.
    fn cancel(&mut self, track: &Track, frames: &Frames, sounds: &[Span]) -> Result<Vec<Span>> {
        let Some(found) = echo::cancel(&Source { track, frames, sounds }, &self.track, Effort::Thorough)? else {
            return Ok(sounds.into());
        };
        let earlier = std::mem::replace(&mut self.residue, found.residue);
        let bands = self.residue.as_flattened_mut().iter_mut().zip(earlier.as_flattened());
        bands.for_each(|(band, earlier)| *band += earlier);
        (self.track, self.frames) = (found.track, found.frames);
        Ok(found.missed)
    }

    fn activity(&self) -> Result<Activity> {
        Activity::find(&self.track, &self.frames, &self.residue)
    }

    fn is_own(&self, span: &Span) -> bool {
        !self.uncancelled.iter().any(|talker| talker.overlap(*span).is_some())
    }

    /// What the device said, in spans without a pause.
    pub fn speech(&self) -> Result<Vec<Span>> {
        Ok(self.activity()?.speech_spans().into_iter().filter(|span| self.is_own(span)).collect())
    }

    pub fn remarks(&self) -> Result<Vec<Span>> {
        Ok(merged(self.speech()?, REMARK_PAUSE))
    }

    /// All that stands out from the background.
    pub fn sounds(&self) -> Result<Vec<Span>> {
        Ok(self.activity()?.sounds.into_iter().filter(|span| self.is_own(span)).collect())
    }

    /// One `word` is too short to fit the AEC on, which then takes part of a chime that follows for its echo. So the
    /// chime is also sought after that word with the talker left in. Those soundings come first.
    pub fn chimes(&self, chime: &Chime, word: Option<Span>) -> Result<Vec<Sounding>> {
        let after_word = word.iter().flat_map(|word| {
            chime.soundings(&self.with_talker.samples).into_iter().filter(|it| it.start > word.end - EARLIEST_WAKE)
        });
        Ok(after_word.chain(chime.soundings(&self.whole()?.samples)).collect())
    }

    fn whole(&self) -> Result<Clip> {
        self.track.clip(Span::new(Millis::ZERO, self.track.duration()))
    }
}
