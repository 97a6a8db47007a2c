//! Finds where a voice sounds, among all the sounds of a track.

use std::ops::Range;

use super::Scene;
use super::frames::{FRAME_SAMPLES, padded, runs, widened};
use super::texture::{Texture, TextureMeter, is_music};
use crate::audio::Track;
use crate::error::Result;

/// Frames per texture.
const STEP: usize = 2;
/// Textures in a row that make a vowel.
const SHORTEST_VOWEL: usize = 3;
/// Textures on each side of a vowel that decide whether it is a note of music instead.
const CONTEXT: usize = 40;

/// Ranges of frames, in order.
#[derive(Default)]
pub struct Voicing {
    pub vowels: Vec<Range<usize>>,
    pub tones: Vec<Range<usize>>,
}

impl Voicing {
    pub fn find(track: &Track, scene: &Scene) -> Result<Self> {
        let mut voicing = Self::default();
        let mut meter = TextureMeter::new();
        for burst in runs(0..scene.prominence.len(), 12, |frame| scene.prominence[frame].is_sound()) {
            if burst.len() >= STEP * SHORTEST_VOWEL {
                voicing.add(&burst, &textures(track, scene, &burst, &mut meter)?, scene);
            }
        }
        Ok(voicing)
    }

    fn add(&mut self, burst: &Range<usize>, textures: &[Texture], scene: &Scene) {
        let count = textures.len();
        let frame_of = |index: usize| (burst.start + index * STEP).min(burst.end);
        // A texture is held against the one 40 ms before it, which is thus part of the same tone.
        let tones: Vec<Range<usize>> = runs(0..count, 0, |index| textures[index].is_tone())
            .into_iter()
            .filter(|tone| tone.len() >= 2)
            .map(|tone| tone.start.saturating_sub(3)..(tone.end + 1).min(count))
            .collect();
        let mut is_tone = vec![false; count];
        tones.iter().for_each(|tone| is_tone[tone.clone()].fill(true));
        let is_voiced = |index: usize| !is_tone[index] && textures[index].continues(&textures[index - 1]);
        let excess = |index: usize| scene.prominence[frame_of(index)].excess;
        if std::env::var("DUMP").is_ok() {
            for (i, t) in textures.iter().enumerate() {
                eprintln!(
                    "T {} {} {} {} {} {} {}",
                    frame_of(i),
                    t.periodicity,
                    t.period,
                    t.held,
                    t.partials,
                    t.strongest,
                    excess(i)
                );
            }
        }
        for vowel in runs(1..count, 0, is_voiced).into_iter().map(|run| run.start - 1..run.end) {
            let loudest = vowel.clone().map(excess).fold(0.0, f32::max);
            let context = widened(&vowel, CONTEXT, count).filter(|&index| excess(index) > loudest / 30.0);
            let has_harmonics = textures[vowel.clone()].iter().filter(|texture| texture.partials >= 3).count() >= 2;
            if vowel.len() >= SHORTEST_VOWEL && has_harmonics && !is_music(context.map(|index| &textures[index])) {
                self.vowels.push(frame_of(vowel.start)..frame_of(vowel.end));
            }
        }
        self.tones.extend(tones.into_iter().map(|tone| frame_of(tone.start)..frame_of(tone.end)));
    }
}

fn textures(track: &Track, scene: &Scene, burst: &Range<usize>, meter: &mut TextureMeter) -> Result<Vec<Texture>> {
    const FRAMES_PER_READ: usize = 200 * STEP;
    const MARGIN: usize = (TextureMeter::WINDOW - FRAME_SAMPLES) / 2;
    meter.forget();
    let mut textures = Vec::new();
    for first in burst.clone().step_by(FRAMES_PER_READ) {
        let end = burst.end.min(first + FRAMES_PER_READ);
        let start = (first * FRAME_SAMPLES) as isize - MARGIN as isize;
        let samples = padded(track, start, (end - first) * FRAME_SAMPLES + 2 * MARGIN)?;
        for (frame, window) in
            (first..end).step_by(STEP).zip(samples.windows(TextureMeter::WINDOW).step_by(STEP * FRAME_SAMPLES))
        {
            textures.push(if scene.prominence[frame].is_sound() {
                meter.measure(window, &scene.frames.bands[frame], &scene.mask(frame))
            } else {
                meter.forget();
                Texture::default()
            });
        }
    }
    Ok(textures)
}
