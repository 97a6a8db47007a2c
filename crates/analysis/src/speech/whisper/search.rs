//! Finds the likeliest text for a sound that the network has heard, and scores given texts.
//!
//! Whisper writes a segment at a time, and closes each with the time at which it ends. The search stops when that
//! time reaches the end of the sound. So a sentence is written twice only if there is sound left for it.

use base::Result;

use super::languages::log_sum;
use super::network::{LONGEST_SEQUENCE, Odds};
use super::repeats::{ends_in_repeat, length_without_loop};
use super::vocabulary::Token;
use super::{Network, Sound};

/// Less sound than this after a segment is its own tail.
const SHORTEST_SEGMENT_FRAMES: usize = 10;
/// With more sound left than this, whisper must go on even if it would rather stop.
const LONGEST_TAIL_FRAMES: usize = 40;
/// Odds of about one in three million, as a natural logarithm.
const PRUNING_MARGIN: f32 = 15.0;

/// One token of text.
pub(crate) struct Step {
    pub token: Token,
    pub(crate) log_probability: f32,
    /// Had the text ended before this token, the odds of its ending at each frame.
    pub clock: Vec<f32>,
}

/// The tokens of the sound's text. A short window can make whisper repeat itself or run on, so any sign of that
/// is checked against the full window, in which a real repeat stays.
pub(crate) fn transcribe(network: &mut Network, sound: &Sound, opening: &[Token]) -> Result<Vec<Step>> {
    let (steps, ended) = segments(network, sound, opening)?;
    let spellings: Vec<&[u8]> = steps.iter().map(|step| network.vocabulary.spelling(step.token)).collect();
    if ended && !ends_in_repeat(&String::from_utf8_lossy(&spellings.concat())) {
        return Ok(steps);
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
    loop {
        tokens.push(network.time_token(start));
        let Some(end) = segment(network, sound, start, &mut tokens, &mut steps)? else { return Ok((steps, false)) };
        let unheard = sound.loud_frames_from(end);
        if unheard < SHORTEST_SEGMENT_FRAMES {
            return Ok((steps, true));
        }
        tokens.push(network.time_token(end));
        let odds = network.odds_after(&tokens)?;
        let starts = &odds.times[end..sound.frames()];
        if odds.end > log_sum(starts) && unheard < LONGEST_TAIL_FRAMES {
            return Ok((steps, true));
        }
        start = end + likeliest(starts).0;
    }
}

/// Adds the likeliest tokens until a segment ends, and gives the frame at which it does; none if it runs on.
fn segment(
    network: &mut Network,
    sound: &Sound,
    start: usize,
    tokens: &mut Vec<Token>,
    steps: &mut Vec<Step>,
) -> Result<Option<usize>> {
    // Fast speech stays well under 20 tokens a second.
    let most = 8 + sound.loud_frames_from(start) * 2 / 5;
    for written in 0..most.min(LONGEST_SEQUENCE.saturating_sub(tokens.len() + 2)) {
        let odds = network.odds_after(tokens)?;
        let (token, log_probability) = likeliest(&odds.text);
        if written > 0 && ending(&odds) > log_probability {
            let later = &odds.times[start + 1..];
            return Ok(Some(if log_sum(later) > odds.end { start + 1 + likeliest(later).0 } else { sound.frames() }));
        }
        tokens.push(token);
        steps.push(Step { token, log_probability, clock: odds.times[..=sound.frames()].to_vec() });
    }
    Ok(None)
}

fn ending(odds: &Odds) -> f32 {
    log_sum(&[odds.end, log_sum(&odds.times)])
}

fn likeliest(odds: &[f32]) -> (usize, f32) {
    let indexed = odds.iter().copied().enumerate();
    indexed.fold((0, f32::NEG_INFINITY), |best, next| if next.1 > best.1 { next } else { best })
}

/// Each text's log-likelihood as the sound's transcript, up to a constant; nothing if one is too long.
/// A text is given up once it trails an earlier one by `PRUNING_MARGIN`, and scored as just that far behind.
pub(crate) fn likelihoods(network: &mut Network, opening: &[Token], texts: &[Vec<Token>]) -> Result<Option<Vec<f32>>> {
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
            total += text.get(at).map_or_else(|| ending(&odds), |&token| odds.text[token]).max(-2.0 * PRUNING_MARGIN);
            if total < best - PRUNING_MARGIN {
                break;
            }
        }
        best = best.max(total);
        totals.push(total.max(best - PRUNING_MARGIN));
    }
    Ok(Some(totals))
}
