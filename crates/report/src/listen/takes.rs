//! The apologies of some runs, their pairs, and their audio.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use analysis::evidence::aligned_tracks;
use audio::{Clip, Decibels, Millis, Span};
use base::{Error, Result, checksum};
use format::evidence::{Apology, Prosody};
use format::recording::{Recording, TrackName};
use itertools::Itertools;
use judge::Results;

use super::ratings::{Answer, Preference};

/// So that a soft first or last sound is heard. It fades, since it may cut into another word.
const MARGIN: Millis = Millis(80.0);
const FADE: Millis = Millis(20.0);
/// Parts the two of a pair.
const LEAD: Millis = Millis(250.0);
/// All are played equally loud, in LUFS, since listeners prefer the louder.
const LOUDNESS: Decibels = Decibels(-23.0);

/// One rendering of an apology. A bot often plays the same one in many calls.
pub(super) struct Take {
    /// One for each time that it was played. An id is a hash of the bot's track and the turn, so it gives nothing
    /// away, and holds when the run is judged again, moved or frozen.
    pub ids: Vec<String>,
    pub recording: PathBuf,
    pub case: String,
    /// From 1.
    pub turn: usize,
    pub apology: Apology,
}

#[derive(Default)]
pub(super) struct Takes {
    /// By id, which shuffles them.
    pub all: Vec<Take>,
    pub unheard: Vec<Error>,
    places: HashMap<String, usize>,
}

impl Takes {
    pub(super) fn gather(runs: &[(&Path, Results)]) -> Self {
        let (mut found, mut unheard) = (Vec::new(), Vec::new());
        let calls = runs.iter().flat_map(|(folder, results)| results.calls.iter().map(move |call| (folder, call)));
        for (folder, call) in calls.filter(|(_, call)| call.turns.iter().any(|turn| turn.apology.is_some())) {
            let recording = folder.join(&call.recording);
            let track = recording.join(TrackName::Bot.file());
            match checksum::of_file(&track) {
                Ok(hash) => found.extend(call.turns.iter().zip(1..).filter_map(|(result, turn)| {
                    let (apology, ids) = (result.apology.clone()?, vec![checksum::name_for(format!("{hash} {turn}"))]);
                    Some(Take { ids, recording: recording.clone(), case: call.case.clone(), turn, apology })
                })),
                Err(cause) => unheard.push(Error::bad_file(&track, cause)),
            }
        }
        let mut takes = Self { unheard, ..Self::default() };
        for take in found.into_iter().sorted_by(|a, b| a.ids.cmp(&b.ids)) {
            let copied = || takes.all.iter().position(|known| is_same_take(&known.apology, &take.apology));
            let place = takes.index_of(&take.ids[0]).or_else(copied).unwrap_or(takes.all.len());
            takes.places.insert(take.ids[0].clone(), place);
            match takes.all.get_mut(place) {
                Some(known) => known.ids.extend(take.ids),
                None => takes.all.push(take),
            }
        }
        takes
    }

    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        self.places.get(id).copied()
    }

    /// An answer's two takes in rising order, with its acceptances and its preference in that order. `None` if either
    /// is not among these, or both are one.
    pub(super) fn pair_of(&self, answer: &Answer) -> Option<([usize; 2], [bool; 2], Preference)> {
        let (first, second) = (self.index_of(&answer.apologies[0])?, self.index_of(&answer.apologies[1])?);
        let [one, other] = answer.accepted;
        let reversed = ([second, first], [other, one], answer.preferred.reversed());
        (first != second).then_some(if first < second {
            ([first, second], [one, other], answer.preferred)
        } else {
            reversed
        })
    }

    /// Within each language, since a figure places an apology among the speech of its own.
    pub(super) fn pairs(&self) -> Vec<[usize; 2]> {
        let groups = (0..self.all.len()).into_group_map_by(|&index| self.all[index].apology.language);
        let pairs = groups
            .into_values()
            .flat_map(|group| ring(group.len()).map(move |(round, pair)| (round, pair.map(|place| group[place]))));
        pairs.sorted().map(|(_, pair)| pair).collect()
    }
}

/// Pairs each of `count` with the two before and the two after it in a ring, each pair with its round. The first round
/// reaches nearly all of them once, and the second joins them up. No figure has a say, so judging again moves nothing.
fn ring(count: usize) -> impl Iterator<Item = (usize, [usize; 2])> {
    let pair = move |(step, first): (usize, usize)| {
        let second = (first + step) % count;
        (2 * step + first / step % 2, [first.min(second), first.max(second)])
    };
    (1..=2).cartesian_product(0..count).map(pair).filter(|(_, [a, b])| a != b).unique_by(|(_, pair)| *pair)
}

/// Copies of one rendering differ by no more than where the frames happen to fall. Counting each would make a few
/// apologies look like ample evidence.
fn is_same_take(first: &Apology, second: &Apology) -> bool {
    let is_within = |share: f32, figure: fn(&Prosody) -> Option<f32>| {
        figure(&first.prosody).zip(figure(&second.prosody)).is_some_and(|(a, b)| (a - b).abs() <= share * a.max(b))
    };
    (&first.text, first.channel, first.flat) == (&second.text, second.channel, second.flat)
        && (first.span.duration() - second.span.duration()).abs() <= Millis(40.0)
        && is_within(0.02, |prosody| Some(prosody.pitch_median_hz?.0))
        && is_within(0.05, |prosody| Some(prosody.pitch_spread_st?.0))
}

impl Take {
    pub(super) fn clip(&self) -> Result<Clip> {
        let (_, bot) = aligned_tracks(&Recording::open(&self.recording)?)?;
        let heard = self.apology.span.widened(MARGIN);
        let Clip { rate, samples } = bot.clip(Span::new(heard.start, heard.end.min(bot.duration())))?;
        let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| sample.abs().max(peak));
        let gain = self.apology.prosody.loudness_lufs.map_or(1.0, |own| (LOUDNESS - own).amplitude()).min(1.0 / peak);
        let fade = |index: usize| (index.min(samples.len() - 1 - index) as f32 / rate.samples_in(FADE) as f32).min(1.0);
        let mut clip = Clip::silence(rate, LEAD);
        clip.samples.extend(samples.iter().enumerate().map(|(index, sample)| sample * gain * fade(index)));
        Ok(clip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_apologies_meet_in_every_pair_and_many_in_four_each() {
        assert_eq!([0, 1, 2, 3, 4, 5, 6, 50].map(|count| ring(count).count()), [0, 0, 1, 3, 6, 10, 12, 100]);
        let pairs: Vec<[usize; 2]> = ring(50).sorted().map(|(_, pair)| pair).collect();
        assert!(pairs.iter().flatten().counts().values().all(|&times| times == 4));
        assert!(pairs[..25].iter().flatten().all_unique(), "who stops early has heard each once");
    }
}
