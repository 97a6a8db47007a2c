//! Predicts, frame by frame, how much of what is heard could be the echo of what was played.

use std::collections::VecDeque;

use audio::{mean_power, quantile};
use smart_default::SmartDefault;

use crate::activity::frames::{BANDS, Bands, FRAME_SAMPLES};
use crate::echo::delay::{Correlator, SLOT, slot_strengths};
use crate::echo::residue::Envelope;

/// Samples of played audio that a probe looks back over, and of heard audio that it looks for in them.
pub(crate) const PLAYED_KEPT: usize = 16_384;
pub(crate) const HEARD_KEPT: usize = 4096;
/// 768 ms.
const LONGEST_LAG: usize = (PLAYED_KEPT - HEARD_KEPT) / FRAME_SAMPLES;
const FRAMES_PER_PROBE: usize = 12;
/// Probes of heard sound that must match nothing played before the line is taken to have no echo.
const PROBES_TO_CLEAR: f32 = 3.0;
/// Ratios of heard to played power that are remembered for each band.
const RATIOS_KEPT: usize = 100;
/// Played power under which no echo is expected: -60 dB relative to full scale.
const SILENT: f32 = 1e-6;
/// The share of earlier matches that each probe keeps.
const MEMORY: f32 = 0.93;
/// The power of an echo over that of what was played, until it has been measured.
const UNKNOWN_GAIN: f32 = 30.0;
/// An echo at its loudest, over its usual power.
const MARGIN: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Path {
    /// Any sound soon after something was played may be its echo.
    Unknown,
    Absent,
    /// The echo comes this many frames late.
    Found(usize),
}

#[derive(SmartDefault)]
pub(crate) struct EchoGuard {
    #[default(Path::Unknown)]
    path: Path,
    #[default(Correlator::new(PLAYED_KEPT))]
    correlator: Correlator,
    /// For each slot of lag, a fading sum of how well the probes matched.
    #[default(vec![0.0; (PLAYED_KEPT - HEARD_KEPT) / SLOT])]
    matches: Vec<f32>,
    /// The fading count of those probes.
    probes: f32,
    frames_to_probe: usize,
    /// Frames in a row in which an echo was due and nothing was heard.
    silent_frames: usize,
    /// Frames in a row in which nothing was played. It spares measuring a second of silence at every frame.
    idle_frames: usize,
    /// The newest first.
    #[default(vec![[0.0; BANDS]; LONGEST_LAG + 4].into())]
    played: VecDeque<Bands>,
    envelope: Envelope,
    ratios: [VecDeque<f32>; BANDS],
    #[default([UNKNOWN_GAIN; BANDS])]
    gains: Bands,
}

impl EchoGuard {
    /// Looks for the echo's delay now and then, while something is heard that could be an echo.
    pub(crate) fn probe(&mut self, played: &[f32], heard: &[f32], hears_sound: bool) {
        let is_idle = played[played.len() - FRAME_SAMPLES..].iter().all(|&sample| sample == 0.0);
        self.idle_frames = if is_idle { self.idle_frames + 1 } else { 0 };
        self.frames_to_probe = self.frames_to_probe.saturating_sub(1);
        let is_loud = |frame: &Bands| frame.iter().sum::<f32>() > SILENT;
        if !hears_sound {
            self.silent_frames += usize::from(is_loud(&self.played[LONGEST_LAG]));
            if self.path == Path::Unknown && self.silent_frames > 10 {
                self.path = Path::Absent;
            }
            return;
        }
        self.silent_frames = 0;
        if self.frames_to_probe > 0 || self.idle_frames * FRAME_SAMPLES >= PLAYED_KEPT || mean_power(played) < SILENT {
            return;
        }
        self.frames_to_probe = FRAMES_PER_PROBE;
        let strengths = slot_strengths(&self.correlator.correlate(heard, played));

        self.matches.iter_mut().zip(strengths).for_each(|(sum, strength)| *sum = *sum * MEMORY + strength.sqrt());
        self.probes = self.probes * MEMORY + 1.0;
        let (slot, best) = self.matches.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1)).expect("there are slots");
        // One probe can match by chance, which must not overturn a line that was seen to be free of echo.
        let (by_chance, fewest) = if self.path == Path::Absent { (4.0, PROBES_TO_CLEAR) } else { (3.0, 0.0) };
        if self.probes > fewest && best / self.probes > by_chance + 3.5 / self.probes.sqrt() {
            self.found((PLAYED_KEPT - HEARD_KEPT - slot * SLOT) / FRAME_SAMPLES);
        } else if self.path == Path::Unknown && self.probes > PROBES_TO_CLEAR {
            self.path = Path::Absent;
        }
    }

    fn found(&mut self, lag: usize) {
        if !matches!(self.path, Path::Found(known) if known.abs_diff(lag) <= 5) {
            self.ratios = Default::default();
            self.gains = [UNKNOWN_GAIN; BANDS];
        }
        self.path = Path::Found(lag);
    }

    /// Takes the next frame of each signal, and gives the most echo that the heard one can hold. While the path is
    /// unknown, speech that was under way before anything was played is assumed not to be echo.
    pub(crate) fn advance(&mut self, played: Bands, heard: &Bands, speaking: bool) -> Bands {
        self.played.pop_back();
        self.played.push_front(played);
        match self.path {
            Path::Absent => return [0.0; BANDS],
            Path::Unknown if speaking => return [0.0; BANDS],
            Path::Unknown => self.envelope.advance(&self.played),
            Path::Found(lag) => {
                self.envelope.advance(self.played.range(lag.saturating_sub(3)..=lag + 3));
                self.learn(self.played[lag], heard);
            }
        }
        std::array::from_fn(|band| self.gains[band] * self.envelope.power[band])
    }

    fn learn(&mut self, arriving: Bands, heard: &Bands) {
        let total: f32 = arriving.iter().sum();
        for (band, ratios) in self.ratios.iter_mut().enumerate() {
            let envelope = self.envelope.power[band];
            if total > SILENT && arriving[band] > envelope / 4.0 {
                if ratios.len() == RATIOS_KEPT {
                    ratios.pop_front();
                }
                ratios.push_back(heard[band] / envelope);
                if ratios.len() >= 15 {
                    self.gains[band] = MARGIN * quantile(ratios.iter().copied(), 0.5).unwrap_or(0.0);
                }
            }
        }
    }
}
