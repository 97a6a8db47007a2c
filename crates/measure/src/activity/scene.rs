//! A track's power beside the noise and the echo that mask it.

use std::ops::Range;

use super::frames::{Bands, Frames, TICKS_PER_FRAME, widened};
use super::noise::{Background, Prominence};

pub struct Scene<'a> {
    pub frames: &'a Frames,
    pub echo: &'a [Bands],
    pub background: Background,
    pub(crate) prominence: Vec<Prominence>,
}

impl<'a> Scene<'a> {
    pub fn new(frames: &'a Frames, echo: &'a [Bands]) -> Self {
        let mut scene = Self { frames, echo, background: Background::learn(&frames.bands), prominence: Vec::new() };
        scene.prominence =
            frames.bands.iter().enumerate().map(|(frame, power)| Prominence::of(power, &scene.mask(frame))).collect();
        scene
    }

    pub(crate) fn mask(&self, frame: usize) -> Bands {
        let noise = self.background.at(frame).ceiling;
        self.echo.get(frame).map_or(noise, |echo| std::array::from_fn(|band| noise[band] + echo[band]))
    }

    /// Whether a frame stands out enough to be a vowel.
    pub(crate) fn is_clear(&self, frame: usize) -> bool {
        self.prominence[frame].excess > self.background.at(frame).power()
    }

    /// Whether a frame stands out by more than any background does by itself.
    pub(crate) fn is_loud(&self, frame: usize) -> bool {
        self.prominence[frame].excess > 10.0 * self.background.at(frame).power()
    }

    pub(crate) fn noise_at(&self, tick: usize) -> f32 {
        self.background.at(tick / TICKS_PER_FRAME).power()
    }

    pub(crate) fn echo_at(&self, tick: usize) -> f32 {
        self.echo.get(tick / TICKS_PER_FRAME).map_or(0.0, |echo| echo.iter().sum())
    }

    /// The mean over these ticks, with silence beyond the track.
    pub(crate) fn power(&self, ticks: Range<usize>) -> f32 {
        self.frames.ticks[widened(&ticks, 0, self.frames.ticks.len())].iter().sum::<f32>() / ticks.len().max(1) as f32
    }

    /// The power of the loudest 5 ms that start in these ticks.
    pub fn peak(&self, ticks: &Range<usize>) -> f32 {
        ticks.clone().map(|tick| self.power(tick..tick + 5)).fold(0.0, f32::max)
    }

    pub(crate) fn ticks_of(&self, frames: &Range<usize>) -> Range<usize> {
        widened(&(frames.start * TICKS_PER_FRAME..frames.end * TICKS_PER_FRAME), 0, self.frames.ticks.len())
    }
}
