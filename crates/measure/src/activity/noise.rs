//! The steady background of a track, learnt afresh every half second from the nearest quiet frames.

use std::ops::Range;

use audio::Decibels;
use audio::simd::sum;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Ln;

use super::frames::{BANDS, Bands, LEAST_POWER, mean_around, runs, widened};

const CELL_FRAMES: usize = 50;
/// A level that lasts this long is background: nobody speaks for six seconds without a dip.
const LASTING_CELLS: usize = 12;
const SHORTEST_LULL: usize = 15;
const FRAMES_WANTED: usize = 200;
const FRAMES_NEEDED: usize = 12;
/// How far over the lowest level nearby a frame may be and still be quiet.
const QUIET_MARGIN: Decibels = Decibels(6.0);
/// What a frame must have to be more than a flutter of the noise.
const LEAST_CONTRAST: f32 = 1.0;

#[derive(Debug, Clone, Copy)]
pub struct Noise {
    pub mean: Bands,
    /// What the noise in each band seldom exceeds.
    pub(crate) ceiling: Bands,
}

impl Noise {
    /// From the natural logarithms of the band powers of frames that hold only noise.
    fn of<'a>(logarithms: impl Iterator<Item = &'a Bands>) -> Self {
        let (mut sums, mut squares, mut count) = ([0f32; BANDS], [0f32; BANDS], 0.0);
        for frame in logarithms {
            for band in 0..BANDS {
                sums[band] += frame[band];
                squares[band] += frame[band] * frame[band];
            }
            count += 1.0;
        }
        let centre = sums.map(|sum| sum / count);
        let spread: Bands = std::array::from_fn(|band| (squares[band] / count - centre[band].powi(2)).max(0.0).sqrt());
        Self {
            mean: std::array::from_fn(|band| (centre[band] + (0.4 * spread[band].powi(2)).min(1.0)).exp()),
            ceiling: std::array::from_fn(|band| (centre[band] + (2.3 * spread[band]).clamp(0.7, 2.8)).exp()),
        }
    }

    /// For sound with no quiet stretch, such as a tightly trimmed clip: the noise lies under all of it.
    fn beneath(frames: &[Bands]) -> Self {
        let least = |band: usize| frames.iter().map(|frame| frame[band]).fold(f32::INFINITY, f32::min);
        let ceiling: Bands = std::array::from_fn(|band| (least(band) / 2.0).max(2.0 * LEAST_POWER));
        Self { mean: ceiling.map(|power| power / 4.0), ceiling }
    }

    pub(crate) fn power(&self) -> f32 {
        self.mean.iter().sum()
    }
}

pub struct Background {
    cells: Vec<Noise>,
}

impl Background {
    pub(crate) fn learn(frames: &[Bands]) -> Self {
        let levels = without_dropouts(smoothed_levels(frames));
        let lows = lasting_lows(&levels);
        let is_low = |frame: usize| levels[frame] < lows[frame / CELL_FRAMES] + QUIET_MARGIN.0;
        // The ends of a lull belong to the sound around it, and a short lull is only a dip between syllables.
        let lulls = runs(0..frames.len(), 0, is_low).into_iter().filter(|lull| lull.len() >= SHORTEST_LULL);
        let quiet: Vec<usize> = lulls.flat_map(|lull| lull.start + 3..lull.end - 3).collect();
        let mut logarithms: Vec<Bands> = quiet.iter().map(|&frame| frames[frame]).collect();
        Ln {}.map_mut(logarithms.as_flattened_mut());
        let noise_of = |cell: usize| {
            let own = cell * CELL_FRAMES..(cell + 1) * CELL_FRAMES;
            // The lowest of the neighbours, so that a sound which then lasts is still heard to begin.
            let low = lows[widened(&(cell..cell + 1), 1, lows.len())].iter().copied().fold(f32::INFINITY, f32::min);
            let rise = |index: usize| lows[quiet[index] / CELL_FRAMES] - low;
            let mut chosen = nearest(&quiet, &own, 600, |index| rise(index).abs() < QUIET_MARGIN.0);
            if chosen.len() < FRAMES_NEEDED {
                chosen = nearest(&quiet, &own, 6000, |index| rise(index) < QUIET_MARGIN.0);
            }
            if chosen.len() < FRAMES_NEEDED {
                return Noise::beneath(&frames[widened(&own, 300, frames.len())]);
            }
            Noise::of(chosen.iter().map(|&index| &logarithms[index]))
        };
        Self { cells: (0..lows.len()).map(noise_of).collect() }
    }

    pub fn at(&self, frame: usize) -> &Noise {
        &self.cells[frame / CELL_FRAMES]
    }
}

/// The level in decibels over 70 ms around each frame.
fn smoothed_levels(frames: &[Bands]) -> Vec<f32> {
    let powers: Vec<f32> = frames.iter().map(|frame| frame.iter().sum()).collect();
    (0..powers.len()).map(|frame| Decibels::of_power(mean_around(&powers, frame, 3)).0).collect()
}

/// Blanks short holes in a steady background, such as lost packets leave: they say nothing of its level.
fn without_dropouts(mut levels: Vec<f32>) -> Vec<f32> {
    const LONGEST: usize = 40;
    const FLANK: usize = 40;
    /// Frames over which smoothing spreads the hole's edge.
    const SLOPE: usize = 7;
    let range = |levels: &[f32]| {
        levels.iter().fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), &level| (low.min(level), high.max(level)))
    };
    let mut frame = FLANK + SLOPE;
    while frame < levels.len() {
        if levels[frame] < levels[frame - SLOPE] - QUIET_MARGIN.0 {
            let (low, high) = range(&levels[frame - SLOPE - FLANK..frame - SLOPE]);
            let is_sunk = |level: &&f32| **level < low - QUIET_MARGIN.0 / 2.0;
            let length = levels[frame..].iter().take(LONGEST).take_while(is_sunk).count();
            if high - low < 1.5 * QUIET_MARGIN.0 && (1..LONGEST).contains(&length) && frame + length < levels.len() {
                // Level with the flank, so that the next hole is found too, but never quiet itself.
                levels[frame - SLOPE / 2..frame + length].fill(low + 1.25 * QUIET_MARGIN.0);
                frame += length;
            }
        }
        frame += 1;
    }
    levels
}

/// For each cell, the highest level that some long stretch around it never falls below. Unlike a plain running
/// minimum, this follows a noise that switches on or off from that very cell.
fn lasting_lows(levels: &[f32]) -> Vec<f32> {
    let least = |values: &[f32]| values.iter().copied().fold(f32::INFINITY, f32::min);
    let cells: Vec<f32> = levels.chunks(CELL_FRAMES).map(least).collect();
    let length = LASTING_CELLS.min(cells.len()).max(1);
    let stretches: Vec<f32> = cells.windows(length).map(least).collect();
    let covering = |cell: usize| &stretches[(cell + 1).saturating_sub(length)..(cell + 1).min(stretches.len())];
    (0..cells.len()).map(|cell| covering(cell).iter().copied().fold(f32::NEG_INFINITY, f32::max)).collect()
}

/// Indices into `quiet` of the suitable frames nearest to `cell`, at most `reach` frames away.
fn nearest(quiet: &[usize], cell: &Range<usize>, reach: usize, suits: impl Fn(usize) -> bool) -> Vec<usize> {
    let middle = cell.start.midpoint(cell.end);
    let split = quiet.partition_point(|&frame| frame < middle);
    let distance = |index: &usize| quiet[*index].abs_diff(middle);
    let mut before = (0..split).rev().peekable();
    let mut after = (split..quiet.len()).peekable();
    let outwards = std::iter::from_fn(|| match (before.peek(), after.peek()) {
        (Some(earlier), Some(later)) if distance(later) < distance(earlier) => after.next(),
        _ => before.next().or_else(|| after.next()),
    });
    outwards.take_while(|index| distance(index) <= reach).filter(|&index| suits(index)).take(FRAMES_WANTED).collect()
}

/// How a frame stands out from what masks it.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Prominence {
    /// The power above the mask.
    pub excess: f32,
    /// The sum over bands of the natural logarithm of power over mask, where that is positive.
    pub(crate) contrast: f32,
}

impl Prominence {
    pub(crate) fn of(power: &Bands, mask: &Bands) -> Self {
        let excess: Bands = std::array::from_fn(|band| (power[band] - mask[band]).max(0.0));
        // One logarithm of the product, which only double precision can hold.
        let ratios: Bands = std::array::from_fn(|band| (power[band] / mask[band]).max(1.0));
        Self { excess: sum(&excess), contrast: ratios.into_iter().map(f64::from).product::<f64>().ln() as f32 }
    }

    pub(crate) fn is_sound(self) -> bool {
        self.contrast > LEAST_CONTRAST
    }
}
