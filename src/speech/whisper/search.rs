//! Finds the likeliest text for a sound that the network has heard, and scores given texts.
//!
//! Whisper writes a segment at a time, and closes each with the time at which it ends. The search stops when that
//! time reaches the end of the sound. So a sentence is written twice only if there is sound left for it.

use super::knob;
use super::network::{LONGEST_SEQUENCE, Network, Odds, log_sum};
use super::repeats::{ends_in_echo, length_without_loop};
use super::sound::Sound;
use super::vocabulary::Token;
use crate::error::Result;

/// Less sound than this after a segment is its own tail.
const SHORTEST_SEGMENT_FRAMES: usize = 10;
/// Odds of about one in three million, as a natural logarithm.
const HOPELESS: f32 = 15.0;

/// One token of text.
#[derive(Clone)]
pub struct Step {
    pub token: Token,
    pub log_probability: f32,
    /// Had the text ended before this token, the odds of its ending at each frame.
    pub clock: Vec<f32>,
}

#[derive(Clone, Default)]
struct Segment {
    steps: Vec<Step>,
    score: f32,
    /// The frame at which it ends; none if it is not finished.
    end: Option<usize>,
}

impl Segment {
    fn mean_score(&self) -> f32 {
        self.score / (self.steps.len() + 1) as f32
    }
}

/// The tokens of the sound's text. A short window can make whisper say its piece twice or run on, so any sign of that
/// is checked against the full window, in which a real repeat stays.
pub fn transcribe(network: &mut Network, sound: &Sound, opening: &[Token]) -> Result<Vec<Step>> {
    let (steps, ended) = segments(network, sound, opening)?;
    let spellings: Vec<&[u8]> = steps.iter().map(|step| network.vocabulary.spelling(step.token)).collect();
    if ended && !ends_in_echo(&String::from_utf8_lossy(&spellings.concat())) {
        return Ok(steps);
    }
    if knob("K_DEBUG", 0.0) > 0.0 {
        eprintln!("FULL {}", String::from_utf8_lossy(&spellings.concat()));
    }
    network.hear_in_full(sound)?;
    let (mut steps, ended) = segments(network, sound, opening)?;
    if !ended {
        steps.truncate(length_without_loop(&steps.iter().map(|step| step.token).collect::<Vec<_>>()));
        // A looping decoder is sure of itself, which must not pass for a good transcript.
        steps.iter_mut().for_each(|step| step.log_probability = step.log_probability.min(-2.0));
    }
    Ok(steps)
}

/// Also says whether the text came to an end by itself.
fn segments(network: &mut Network, sound: &Sound, opening: &[Token]) -> Result<(Vec<Step>, bool)> {
    let (mut tokens, mut steps, mut start) = (opening.to_vec(), Vec::new(), 0);
    let untimed = knob("K_UNTIMED", 0.0) > 0.0;
    tokens.push(if untimed { network.untimed_token() } else { network.time_token(0) });
    loop {
        // Fast speech stays well under 20 tokens a second.
        let most = 8 + sound.loud_frames_from(start) * 2 / 5;
        let longest = most.min(LONGEST_SEQUENCE.saturating_sub(tokens.len() + 3));
        let segment =
            Search { network, sound, before: &tokens, start, longest, branches: Vec::new(), decoded: 0 }.best()?;
        let Some(end) = segment.end else {
            steps.extend(segment.steps);
            return Ok((steps, false));
        };
        if knob("K_DEBUG", 0.0) > 0.0 {
            eprintln!(
                "seg {start}..{end} of {} left {} score {:.2} n {}",
                sound.frames(),
                sound.loud_frames_from(end),
                segment.score,
                segment.steps.len()
            );
        }
        tokens.extend(segment.steps.iter().map(|step| step.token));
        steps.extend(segment.steps);
        if untimed || sound.loud_frames_from(end) < SHORTEST_SEGMENT_FRAMES {
            return Ok((steps, true));
        }
        tokens.push(network.time_token(end));
        let odds = network.odds_after(&tokens)?;
        let times = &odds.times[end..sound.frames()];
        if odds.end > log_sum(times) && sound.loud_frames_from(end) < knob("K_FORCE", 40.0) as usize {
            return Ok((steps, true));
        }
        start = end + likeliest(times).0;
        tokens.push(network.time_token(start));
    }
}

/// Follows the likeliest tokens, then goes back to where another token came close. Clear speech has no such places,
/// so it costs no more than a greedy search; a beam would cost its width everywhere.
struct Search<'a> {
    network: &'a mut Network,
    sound: &'a Sound,
    before: &'a [Token],
    start: usize,
    longest: usize,
    /// Unfinished segments, each with how far its last token fell short of the likeliest.
    branches: Vec<(f32, Segment)>,
    decoded: usize,
}

impl Search<'_> {
    fn best(mut self) -> Result<Segment> {
        let mut best = self.follow(Segment::default(), None)?;
        let budget = self.decoded + (self.decoded as f32 * knob("K_BUDGET", 0.0)) as usize;
        while best.end.is_some() && self.decoded < budget {
            self.branches.retain(|(_, branch)| branch.score > best.score);
            self.branches.sort_by(|a, b| b.0.total_cmp(&a.0));
            let Some((_, branch)) = self.branches.pop() else { break };
            let rival = self.follow(branch, Some(&best))?;
            let unheard = |segment: &Segment| segment.end.map(|end| self.sound.loud_frames_from(end));
            let covers = unheard(&rival).zip(unheard(&best)).is_some_and(|(a, b)| a < b + SHORTEST_SEGMENT_FRAMES);
            if covers
                && rival.score > best.score
                && (knob("K_MEAN", 1.0) == 0.0 || rival.mean_score() > best.mean_score())
            {
                best = rival;
            }
        }
        Ok(best)
    }

    /// Takes the likeliest token until the segment ends, grows too long, or can no longer beat `best`.
    fn follow(&mut self, mut segment: Segment, best: Option<&Segment>) -> Result<Segment> {
        while segment.steps.len() < self.longest && best.is_none_or(|best| segment.score > best.score) {
            let tokens: Vec<Token> = self.before.iter().copied().chain(segment.steps.iter().map(|s| s.token)).collect();
            let mut odds = self.network.odds_after(&tokens)?;
            self.decoded += 1;
            let (token, log_probability) = likeliest(&odds.text);
            let ending = ending(&odds);
            if ending > log_probability && !segment.steps.is_empty() {
                let later = odds.times.get(self.start + 1..).unwrap_or_default();
                let timed = log_sum(later) > odds.end;
                segment.end = Some(if timed { self.start + 1 + likeliest(later).0 } else { self.sound.frames() });
                segment.score += ending;
                break;
            }
            let clock = odds.times[..=self.sound.frames()].to_vec();
            odds.text[token] = f32::NEG_INFINITY;
            for _ in 0..2 {
                let (token, second) = likeliest(&odds.text);
                if log_probability - second > knob("K_GAP", 2.0) {
                    break;
                }
                odds.text[token] = f32::NEG_INFINITY;
                let mut branch = segment.clone();
                branch.steps.push(Step { token, log_probability: second, clock: clock.clone() });
                branch.score += second;
                self.branches.push((log_probability - second, branch));
            }
            segment.steps.push(Step { token, log_probability, clock });
            segment.score += log_probability;
        }
        Ok(segment)
    }
}

fn ending(odds: &Odds) -> f32 {
    log_sum(&[odds.end, log_sum(&odds.times)])
}

fn likeliest(odds: &[f32]) -> (usize, f32) {
    odds.iter()
        .copied()
        .enumerate()
        .fold((0, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Each text's log-likelihood as the sound's transcript, up to a constant; nothing if one is too long.
/// A text is given up once it trails an earlier one by `HOPELESS`, and scored as just that far behind.
pub fn likelihoods(network: &mut Network, opening: &[Token], texts: &[Vec<Token>]) -> Result<Option<Vec<f32>>> {
    if texts.iter().any(|text| opening.len() + 1 + text.len() > LONGEST_SEQUENCE) {
        return Ok(None);
    }
    let start = [opening, &[network.untimed_token()]].concat();
    // What all the texts begin with would add the same to each.
    let first = texts.first().map_or(&[][..], Vec::as_slice);
    let shared = (0..first.len()).take_while(|&at| texts.iter().all(|text| text.get(at) == first.get(at))).count();
    let (mut totals, mut best) = (Vec::new(), f32::NEG_INFINITY);
    for text in texts {
        let mut total = 0.0;
        for at in shared..=text.len() {
            let odds = network.odds_after(&[&start, &text[..at]].concat())?;
            total += text.get(at).map_or_else(|| ending(&odds), |&token| odds.text[token]).max(-2.0 * HOPELESS);
            if total < best - HOPELESS {
                break;
            }
        }
        best = best.max(total);
        totals.push(total.max(best - HOPELESS));
    }
    Ok(Some(totals))
}
