//! Follows the line's quietest stretches, and notices sound that rises well above them without being speech.

use std::collections::VecDeque;

const CELL_FRAMES: usize = 10;
/// Cells that make a lull: two seconds.
const LULL: usize = 20;
/// Lulls that are remembered as recent.
const RECENT: usize = 150;
/// A line may be mute for this many cells before its background sets in.
const CONNECTING: usize = 15;
/// Powers of a frame. Until a lull shows better, the background is taken to reach -42 dB relative to full scale. It
/// never counts as more than -35 dB, so that hold music from the very start is sound, nor as less than -63 dB.
const ASSUMED: f32 = 6e-5;
const LOUDEST: f32 = 3e-4;
const FAINTEST: f32 = 5e-7;
/// How many times over the background a sound is: 8 dB.
const WELL_ABOVE: f32 = 6.3;
/// Sound must be in this many of a second's cells, which a click or a clink is not.
const FEWEST: usize = 3;
const SECOND: usize = 10;
/// Cells by which sound may lead or trail speech and be part of it.
const FRINGE: usize = 4;

#[derive(Default)]
pub(crate) struct SoundTracker {
    frames: usize,
    /// The loudest frame of the cell in progress, as heard and without any echo.
    peak: f32,
    own_peak: f32,
    /// Those of the latest cells, the newest first.
    peaks: VecDeque<f32>,
    /// The loudest frame of each recent lull, the newest first; and the least of them, recently and ever.
    lulls: VecDeque<f32>,
    recent: Option<f32>,
    background: Option<f32>,
    /// Whether each of the latest cells since speech held sound, the newest first.
    sounding: VecDeque<bool>,
    spoken: Option<usize>,
    heard: Option<usize>,
}

impl SoundTracker {
    /// Takes the next frame's power, as heard and without any echo.
    pub(crate) fn advance(&mut self, power: f32, own: f32, speaking: bool) {
        self.frames += 1;
        (self.peak, self.own_peak) = (self.peak.max(power), self.own_peak.max(own));
        if speaking {
            self.sounding.clear();
            self.spoken = Some(self.frames);
        }
        if !self.frames.is_multiple_of(CELL_FRAMES) {
            return;
        }
        let (peak, own) = (std::mem::take(&mut self.peak), std::mem::take(&mut self.own_peak));
        self.learn(peak);
        if self.spoken.is_none_or(|spoken| self.frames > spoken + FRINGE * CELL_FRAMES) {
            self.sounding.truncate(FRINGE + SECOND - 1);
            self.sounding.push_front(own > WELL_ABOVE * self.background.unwrap_or(ASSUMED).clamp(FAINTEST, LOUDEST));
            let count = self.sounding.iter().skip(FRINGE).filter(|&&sounds| sounds).count();
            if count >= FEWEST && self.sounding[FRINGE] {
                self.heard = Some(self.frames - FRINGE * CELL_FRAMES);
            }
        }
    }

    fn learn(&mut self, peak: f32) {
        if self.frames <= CONNECTING * CELL_FRAMES {
            return;
        }
        self.peaks.truncate(LULL - 1);
        self.peaks.push_front(peak);
        if self.peaks.len() == LULL {
            let lull = self.peaks.iter().copied().fold(0.0, f32::max);
            self.lulls.truncate(RECENT - 1);
            self.lulls.push_front(lull);
            self.recent = self.lulls.iter().copied().reduce(f32::min);
            self.background = Some(self.background.map_or(lull, |background| background.min(lull)));
        }
    }

    /// The power of the loudest frame in the quietest two seconds of late.
    pub(crate) fn lull(&self) -> Option<f32> {
        self.recent
    }

    /// The frame at which sound that is not speech was last heard.
    pub(crate) fn heard(&self) -> Option<usize> {
        self.heard
    }
}
