//! Follows the steady background causally, as the lowest smoothed power of the last few seconds.

use std::collections::VecDeque;

use crate::activity::frames::{BANDS, Bands};

const CELL_FRAMES: usize = 25;
const CELLS: usize = 16;
/// Frames before the smoothed power means anything.
const SETTLING: usize = 8;
/// The far side may speak from the first sample, so for these frames the line is taken to be quiet.
const OPENING: usize = 60;
const QUIET_LINE: f32 = 1e-8;
/// The noise at its loudest, over its lowest smoothed power.
pub(crate) const MARGIN: f32 = 6.0;

#[derive(Default)]
pub(crate) struct NoiseTracker {
    smoothed: Bands,
    /// The least smoothed power in each cell, the current one last.
    lows: VecDeque<Bands>,
    frames: usize,
}

impl NoiseTracker {
    /// Whether the line is only assumed to be quiet.
    pub(crate) fn is_opening(&self) -> bool {
        self.frames < OPENING
    }

    /// Takes the next frame, and gives what the noise in each band seldom exceeds.
    pub(crate) fn advance(&mut self, power: &Bands) -> Bands {
        self.frames += 1;
        let share = 1.0 / self.frames.min(SETTLING) as f32;
        self.smoothed = std::array::from_fn(|band| self.smoothed[band] + share * (power[band] - self.smoothed[band]));

        if self.frames < SETTLING {
            return [QUIET_LINE; BANDS];
        }
        if (self.frames - SETTLING).is_multiple_of(CELL_FRAMES) {
            if self.lows.len() == CELLS {
                self.lows.pop_front();
            }
            self.lows.push_back(self.smoothed);
        }
        if let Some(low) = self.lows.back_mut() {
            *low = lesser(low, &self.smoothed);
        }
        let assumed = if self.frames < OPENING { [QUIET_LINE; BANDS] } else { self.smoothed };
        self.lows.iter().fold(assumed, |least, low| lesser(&least, low)).map(|power| MARGIN * power)
    }
}

fn lesser(a: &Bands, b: &Bands) -> Bands {
    std::array::from_fn(|band| a[band].min(b[band]))
}
