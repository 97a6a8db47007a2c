//! Places where the signal stops faster than a voice can: dropouts, and words that break off.
//!
//! Even before a "p" or a "t", a vowel takes some 20 ms to die away. A lost packet or a closed stream takes none.
//! A fast stop alone proves little, though: simple synthesisers close every "t" so, and bots trim their sentences'
//! tails. Those sounds were fading already, and what follows them is a hiss or a soft onset. Formant and diphone
//! synthesisers stop even in full voice, but between two pulses, where a lost packet cuts the wave in mid-swing.

use std::ops::Range;

use audio::{Decibels, Millis, Rate, Span, Track, mean_power, quantile};
use base::Result;

use super::remarks;
use crate::timing::DEAD_AIR;

/// 2 ms.
const BLOCK: usize = 32;
/// In blocks: a period of a low voice, the time that a stop may take, and the quiet that must follow it. The last two
/// fit into one packet of 20 ms.
const PERIOD: usize = 6;
const FALLING: usize = 2;
const QUIET: usize = 7;
/// In blocks: over these a sound must have held its level.
const VOWEL: usize = 36;
const SYLLABLE: usize = 75;
/// In blocks: how long a synthesiser closes a plosive.
const CLOSURE: Range<usize> = 15..51;

// All in decibels.
/// A fall this deep leaves silence. A lesser one may leave the background that lay under the voice.
const DEEP_FALL: f32 = 34.0;
const LEAST_FALL: f32 = 16.0;
/// Against the speech's usual level: the faintest sound that counts before a dropout, and on both sides of one.
const FAINTEST: f32 = -24.0;
const CLEAR: f32 = -18.0;
/// The most that a steady sound lies under its peak within a [`VOWEL`], and within a [`SYLLABLE`].
const STEADY: [f32; 2] = [-4.0, -6.0];
/// The least [`Stop::fullness`] of a word that breaks off. It needs the second over a background, in a hiss, between two
/// pulses, and in a voice that often stops abruptly.
const FULL_VOICE: [f32; 2] = [-10.0, -4.0];
/// A deep fall from this level in mid-remark shows that the voice does so.
const HARD_STOP: f32 = -15.0;
/// The least [`Stop::swing`] of a wave that was cut. It needs the second where a plosive's release follows.
const MID_SWING: [f32; 2] = [-8.0, -2.0];
/// A release is at least this much weaker than the vowel before the closure.
const RELEASE: f32 = -8.0;
/// The greatest [`Envelope::tilt`] of a voiced sound, and the least of a release, which a murmur does not reach.
const VOICED_TILT: f32 = -2.0;
const RELEASE_TILT: f32 = -10.0;
/// The peaks of one tone, or of a telephone key's two, stand less than this above their mean power.
const TONE_CREST: f32 = 6.5;

/// Less speech than this cannot show whether the voice often stops abruptly, so it is assumed to.
const SHORTEST_SAMPLE: Millis = Millis(750.0);
/// The speech's edges are known to a frame or two.
const EDGE: Millis = Millis(60.0);
/// A longer silence may lie between two sentences.
const PAUSE: Millis = Millis(250.0);
/// A voice is choppy with this many dropouts in this time.
pub const FEWEST_DROPOUTS: usize = 3;
const CHOPPY_WITHIN: Millis = Millis(5000.0);
/// In less speech than this, too few gaps fall on vowels, so two that do not may stand in for one that does.
const SHORT_REPLY: Millis = Millis(3000.0);

#[derive(Debug, Default)]
pub struct Stops {
    gaps: Vec<Gap>,
    /// Where a word ends in full voice, and no speech follows for a while.
    pub breaks: Vec<Millis>,
    spoken: Millis,
}

#[derive(Debug)]
struct Gap {
    span: Span,
    is_silent: bool,
    /// The sound had begun to fade, as a sentence does whose tail was trimmed.
    was_fading: bool,
    /// No voice makes such a gap.
    is_dropout: bool,
}

impl Stops {
    /// `speech` is in order. What lies in its long pauses, such as hold music, is left out.
    pub fn find(track: &Track, speech: &[Span]) -> Result<Self> {
        let remarks = remarks(speech);
        let envelopes = remarks.iter().map(|&remark| Envelope::read(track, remark)).collect::<Result<Vec<_>>>()?;
        let mut found = Self { spoken: speech.iter().map(|span| span.duration()).sum(), ..Self::default() };
        let Some(usual) = usual_level(&envelopes) else { return Ok(found) };
        let (mut endings, mut stops_hard) = (Vec::new(), found.spoken < SHORTEST_SAMPLE);
        // The voice itself stops at once, where nothing was lost.
        let mut closes_hard = false;
        for (envelope, remark) in envelopes.iter().zip(remarks) {
            for stop in envelope.stops(track, usual) {
                let stop = stop?;
                let (at, is_silent) = (envelope.time(stop.at), stop.fall > DEEP_FALL);
                // What comes back after the remark's end is a background, such as typing.
                let back = stop.back.map(|back| envelope.time(back)).filter(|&back| back < remark.end);
                let is_ending = match back.filter(|_| at < remark.end - EDGE) {
                    Some(back) => {
                        let (span, is_dropout) = (Span::new(at, back), stop.is_dropout());
                        let is_hard = is_silent && stop.level > HARD_STOP;
                        stops_hard |= is_hard;
                        closes_hard |= is_hard && !is_dropout;
                        found.gaps.push(Gap { span, is_silent, was_fading: !stop.was_steady, is_dropout });
                        false
                    }
                    // A word that is cut as it begins is too short to have been taken for speech.
                    None if at > remark.end + EDGE => is_silent && stop.is_last && stop.is_stub,
                    None => at >= remark.end - EDGE || stop.is_last,
                };
                if is_ending && stop.leaves_background && (stop.is_voiced || (is_silent && at <= remark.end + EDGE)) {
                    endings.push((at, stop));
                }
            }
        }
        let is_break = |stop: &Stop| {
            let is_plain = stop.fall > DEEP_FALL && stop.is_voiced;
            let is_between_pulses = is_plain && stop.swing <= MID_SWING[0];
            let least = FULL_VOICE[usize::from(stops_hard || !is_plain || is_between_pulses)];
            stop.fullness > least && !(is_between_pulses && closes_hard)
        };
        found.breaks = endings.into_iter().filter(|(_, stop)| is_break(stop)).map(|(at, _)| at).collect();
        Ok(found)
    }

    /// The dropouts that leave silence, each of which is sure by itself.
    pub(crate) fn silent_dropouts(&self) -> impl Iterator<Item = Span> {
        let is_pause = |gap: &Gap| gap.was_fading && gap.span.duration() > PAUSE;
        self.gaps.iter().filter(move |gap| gap.is_dropout && gap.is_silent && !is_pause(gap)).map(|gap| gap.span)
    }

    /// The gaps that make the voice choppy; none if it is not.
    pub fn choppy(&self) -> Vec<Span> {
        let spans = |counts: fn(&Gap) -> bool| -> Vec<Span> {
            self.gaps.iter().filter(|gap| counts(gap)).map(|gap| gap.span).collect()
        };
        let (dropouts, likely) = (spans(|gap| gap.is_dropout), spans(|gap| gap.is_dropout || gap.is_silent));
        if dropouts.windows(FEWEST_DROPOUTS).any(|run| run[run.len() - 1].start - run[0].start < CHOPPY_WITHIN) {
            dropouts
        } else if self.spoken < SHORT_REPLY && dropouts.len() + 1 == FEWEST_DROPOUTS && likely.len() > FEWEST_DROPOUTS {
            likely
        } else {
            Vec::new()
        }
    }
}

/// Places are in blocks, and levels in decibels against the speech's usual one.
struct Stop {
    at: usize,
    back: Option<usize>,
    fall: f32,
    level: f32,
    is_voiced: bool,
    was_steady: bool,
    /// 0 for a sound at the usual level that has not begun to fade, and less for each decibel that either lacks.
    fullness: f32,
    /// The level of the sound's last millisecond against that of its last period.
    swing: f32,
    /// The sound comes back at once in the middle of a vowel.
    resumes_in_voice: bool,
    /// It comes back as the burst after a plosive's closure would.
    is_released: bool,
    /// Nothing stands out of the quiet after it, not even a soft "t".
    is_last: bool,
    /// It falls to silence, or at once to what lay under the voice, and does not die away there.
    leaves_background: bool,
    /// The sound began a moment ago, and is no beep.
    is_stub: bool,
}

impl Stop {
    fn is_dropout(&self) -> bool {
        let is_severed = self.fall > DEEP_FALL && self.swing > MID_SWING[usize::from(self.is_released)];
        let signs = [self.is_voiced && self.was_steady, self.resumes_in_voice, is_severed];
        self.level > FAINTEST && signs.into_iter().filter(|&sign| sign).count() >= 2
    }
}

/// The power of a remark and of the pause after it, block by block and without rumble.
struct Envelope {
    start: Millis,
    /// How many of the blocks come before the pause.
    spoken: usize,
    powers: Vec<f32>,
    /// The power of the differences between samples, which is the greater the higher the sound.
    slopes: Vec<f32>,
    /// The power of the largest sample.
    crests: Vec<f32>,
}

impl Envelope {
    fn read(track: &Track, remark: Span) -> Result<Self> {
        /// A first-order high-pass filter at 100 Hz.
        const POLE: f32 = 0.96;
        let start = (remark.start - EDGE).max(Millis::ZERO);
        let spoken = Rate::ANALYSIS.samples_in(remark.end - start) / BLOCK;
        let mut envelope = Self { start, spoken, powers: Vec::new(), slopes: Vec::new(), crests: Vec::new() };
        let (mut input, mut output) = (0.0, 0.0);
        track.read_span(Span::new(start, remark.end + DEAD_AIR - EDGE), |samples| {
            for block in samples.chunks_exact(BLOCK) {
                let (mut power, mut slope, mut crest) = (0.0, 0.0, 0f32);
                for &sample in block {
                    let next = sample - input + POLE * output;
                    (power, slope) = (power + next * next, slope + (next - output).powi(2));
                    crest = crest.max(next * next);
                    // A tail that dwindles for ever would reach the slow subnormal numbers.
                    (input, output) = (sample, if next.abs() < 1e-9 { 0.0 } else { next });
                }
                envelope.powers.push(power / BLOCK as f32);
                envelope.slopes.push(slope / BLOCK as f32);
                envelope.crests.push(crest);
            }
            Ok(())
        })?;
        Ok(envelope)
    }

    fn time(&self, block: usize) -> Millis {
        self.start + Rate::ANALYSIS.time_of(block * BLOCK)
    }

    fn level(&self, blocks: Range<usize>) -> f32 {
        level_of(&self.powers, blocks)
    }

    /// The level of the loudest period among these blocks.
    fn peak(&self, blocks: Range<usize>) -> f32 {
        let starts = blocks.start..=blocks.end.saturating_sub(PERIOD);
        starts.map(|start| self.level(start..start + PERIOD)).fold(Decibels::SILENCE.0, f32::max)
    }

    /// Whether the sound lies mostly below 2 kHz, as no hiss or key click does.
    fn is_voiced(&self, blocks: Range<usize>) -> bool {
        self.tilt(blocks) < VOICED_TILT
    }

    /// The greater, the higher the sound.
    fn tilt(&self, blocks: Range<usize>) -> f32 {
        level_of(&self.slopes, blocks.clone()) - self.level(blocks)
    }

    fn stops(&self, track: &Track, usual: f32) -> impl Iterator<Item = Result<Stop>> {
        // Digital silence counts as 70 dB down, so that the fall is greatest where the sound was.
        let fall = |block: usize| {
            let before = self.level(block.saturating_sub(PERIOD)..block);
            let after = self.level(block + FALLING..block + FALLING + QUIET).max(usual - 70.0);
            if before > usual - 30.0 { before - after } else { 0.0 }
        };
        let falls: Vec<f32> = (0..self.powers.len().saturating_sub(FALLING + QUIET)).map(fall).collect();
        (2 * PERIOD..falls.len()).filter_map(move |block| {
            let fall = falls[block];
            let is_greatest = || {
                falls[block - 8..block].iter().all(|&other| other < fall)
                    && falls[block..].iter().take(12).all(|&other| other <= fall)
            };
            (fall > LEAST_FALL && is_greatest()).then(|| self.stop(track, block, fall, usual))
        })
    }

    fn stop(&self, track: &Track, block: usize, fall: f32, usual: f32) -> Result<Stop> {
        let audible = Decibels(self.level(block - PERIOD..block) - (fall / 2.0).min(15.0)).amplitude().powi(2);
        let sounds = |block: &usize| self.powers[*block] > audible;
        let at = (block - PERIOD..=block + FALLING).rfind(sounds).map_or(block, |last| last + 1);
        let back = (block + FALLING + QUIET..self.powers.len()).find(sounds);
        let last = |blocks: usize| at.saturating_sub(blocks)..at;
        let level = self.level(last(PERIOD));
        // One period of a very low voice may fall between its pulses.
        let (longer, syllable) = (self.level(last(10)), self.peak(last(SYLLABLE)));
        let resumes_in_voice = back.is_some_and(|back| {
            let (first, gap) = (back..back + PERIOD, (back - 9).max(at + 1)..back - 1);
            let resumed = self.level(first.clone());
            level > usual + CLEAR
                && resumed > usual + CLEAR + 3.0
                && resumed > self.level(gap) + LEAST_FALL
                && resumed > self.peak(back..back + VOWEL) + STEADY[0]
                && self.is_voiced(first)
        });
        let after = block + FALLING..block + FALLING + 2 * SYLLABLE;
        let periods = after.clone().step_by(PERIOD).map(|start| self.level(start..start + PERIOD));
        let background = quantile(periods, 0.5).unwrap_or(level);
        let crest = self.crests[last(10)].iter().copied().fold(0.0, f32::max);
        let is_release = |back: usize| {
            let burst = back..back + PERIOD;
            CLOSURE.contains(&(back - at))
                && self.tilt(burst.clone()) > RELEASE_TILT
                && self.level(burst) < level + RELEASE
        };
        let around = Span::new(self.time(last(PERIOD).start), self.time(at + FALLING));
        Ok(Stop {
            at,
            back,
            fall,
            level: level - usual,
            is_voiced: self.is_voiced(last(PERIOD)),
            was_steady: level > self.peak(last(VOWEL)) + STEADY[0] && longer > syllable + STEADY[1],
            fullness: [usual, syllable].into_iter().map(|full| (level.max(longer) - full).min(0.0)).sum(),
            swing: swing(&track.clip(around)?.samples),
            resumes_in_voice,
            is_released: back.is_some_and(is_release),
            is_last: self.peak(after.clone()) < level - (fall - 10.0).min(DEEP_FALL),
            leaves_background: fall > DEEP_FALL
                || (fall > LEAST_FALL + 3.0 && self.level(after.start..after.start + QUIET) < background + 5.0),
            is_stub: self.level(last(SYLLABLE + VOWEL).start..last(SYLLABLE).start) < level - LEAST_FALL
                && Decibels::of_power(crest).0 > longer + TONE_CREST,
        })
    }
}

/// `samples` are a sound's last [`PERIOD`], and the blocks in which it falls. A phone's high-pass filter rings on after a
/// cut, and hiss drowns the treble, so either the wave or its treble may show it.
fn swing(samples: &[f32]) -> f32 {
    /// Even between pulses, the treble ends a little more abruptly than the wave.
    const TREBLE_ALLOWANCE: f32 = 3.0;
    // The sound ends with its last sample over this share of the period's power.
    let last_millisecond = |samples: &[f32], share: f32| {
        let period = mean_power(&samples[..samples.len().min(PERIOD * BLOCK)]);
        let end = samples.iter().rposition(|sample| sample * sample > period * share).map_or(0, |last| last + 1);
        Decibels::of_power(mean_power(&samples[end.saturating_sub(BLOCK / 2)..end])).0 - Decibels::of_power(period).0
    };
    let treble: Vec<f32> = samples.array_windows().map(|[a, b, c]| a - 2.0 * b + c).collect();
    last_millisecond(samples, 0.01).max(last_millisecond(&treble, 0.04) - TREBLE_ALLOWANCE)
}

/// Beyond the powers' end there is silence.
fn level_of(powers: &[f32], blocks: Range<usize>) -> f32 {
    let known = &powers[blocks.start.min(powers.len())..blocks.end.min(powers.len())];
    Decibels::of_power(known.iter().sum::<f32>() / blocks.len().max(1) as f32).0
}

/// The level that a quarter of the speech exceeds, pauses left out.
fn usual_level(envelopes: &[Envelope]) -> Option<f32> {
    let frames = envelopes.iter().flat_map(|envelope| envelope.powers.windows(16).take(envelope.spoken).step_by(5));
    let levels: Vec<f32> = frames.map(|frame| level_of(frame, 0..frame.len())).collect();
    let loudest = quantile(levels.iter().copied(), 0.98)?;
    quantile(levels.into_iter().filter(|&level| level > loudest - 25.0), 0.75)
}
