//! The wake words and commands, and what each trial plays of them.

use std::path::{Path, PathBuf};

use audio::{Clip, Decibels, Millis, Span, Track};
use base::{Error, Result, checksum};
use format::corpus::{Corpus, Entry};
use format::qualification::Plan;
use format::target::WakeSign;
use itertools::Itertools;
use language::contains_phrase;
use measure::activity::speech_spans;

use super::station::{Loudness, Station};
use crate::bench::signals::{NOISE_LEVEL, amplify, noise};

/// Kept on both sides of the speech, for its softest sounds.
const MARGIN: Millis = Millis(200.0);
/// The noise that trains the AEC, and the silence after it.
const TRAINING: [Millis; 2] = [Millis(4000.0), Millis(1500.0)];

/// A clip of a corpus. Its audio stays on the disk.
pub(super) struct Spoken {
    pub(super) entry: Entry,
    path: PathBuf,
    speech: Span,
    loudness: Loudness,
}

pub(super) struct Command {
    pub(super) spoken: Spoken,
    /// The reply must hold one of these.
    pub(super) replies: Vec<String>,
    /// The name of one of the target's `checks`.
    pub(super) check: Option<String>,
}

pub(super) struct Utterances {
    pub(super) words: Vec<Spoken>,
    pub(super) commands: Vec<Command>,
}

/// What one trial says.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) word: &'a Spoken,
    pub(super) command: Option<&'a Command>,
    /// In place of the target's usual one.
    pub(super) pause: Option<Millis>,
    /// Begins with noise, from which the AEC learns the room well enough to leave the device's sound as it is.
    pub(super) trains_aec: bool,
}

/// A line's audio, and where the speech lies in it.
pub(super) struct Utterance {
    pub(super) clip: Clip,
    pub(super) word: Span,
    pub(super) command: Option<Span>,
}

impl Utterances {
    pub(super) fn read(plan: &Plan, station: &Station) -> Result<Self> {
        let word = &station.wake.word;
        let is_the_word = |entry: &Entry| entry.text.is_empty() || contains_phrase(&entry.text, word, entry.language());
        let words = read_corpus(&plan.wake_words, plan, is_the_word)?;
        if words.is_empty() {
            return Err(Error::bad_file(&plan.wake_words, format!("no clip's `text` has the wake word \"{word}\"")));
        }
        let mut commands = Vec::new();
        if let Some(path) = &plan.commands {
            for spoken in read_corpus(path, plan, |_| true)? {
                let file = spoken.entry.file.clone();
                commands
                    .push(Command::of(spoken, station).map_err(|it| Error::bad_file(path, format!("{file}: {it}")))?);
            }
            if commands.is_empty() {
                return Err(Error::bad_file(path, "it holds no command"));
            }
        }
        Ok(Self { words: taking_turns(words), commands })
    }

    /// Every cell has the same lines, so that cells differ only in their conditions.
    pub(super) fn lines(&self, plan: &Plan) -> Vec<Line<'_>> {
        let usual = (0..plan.trials.map_or(self.words.len(), usize::from)).map(|number| self.line(number));
        let pauses = plan.pauses.iter().cartesian_product(0..plan.pause_trials.get());
        usual.chain(pauses.map(|(&pause, number)| Line { pause: Some(pause), ..self.line(number) })).collect()
    }

    pub(super) fn line(&self, number: usize) -> Line<'_> {
        let command = number.checked_rem(self.commands.len()).map(|index| &self.commands[index]);
        Line { word: &self.words[number % self.words.len()], command, pause: None, trains_aec: false }
    }

    pub(super) fn are_answered_in_words(&self) -> bool {
        self.commands.iter().any(|command| !command.replies.is_empty())
    }

    fn all(&self) -> impl Iterator<Item = &Spoken> {
        self.words.iter().chain(self.commands.iter().map(|command| &command.spoken))
    }

    /// Refuses a level at which any clip would distort.
    pub(super) fn check_level(&self, station: &Station, level: Decibels) -> Result<()> {
        let peakiest = self.all().max_by(|a, b| a.crest().total_cmp(&b.crest()));
        peakiest.into_iter().try_for_each(|spoken| spoken.gain(station, level).map(drop))
    }

    /// Of the audio, and of what counts as a right response.
    pub(super) fn digests(&self) -> Result<Vec<String>> {
        let sum = |it: &Spoken| checksum::of_file(&it.path).map_err(|cause| Error::bad_file(&it.path, cause));
        let expected = self.commands.iter().map(|it| Ok(it.replies.iter().chain(&it.check).join("|")));
        self.all().map(sum).chain(expected).collect()
    }
}

fn read_corpus(path: &Path, plan: &Plan, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Spoken>> {
    let corpus = Corpus::open(path)?;
    let read = |entry: &Entry| {
        let path = corpus.path_of(entry);
        let clip = Clip::read(&path)?;
        let spans = speech_spans(&Track::from_clip(&clip)?)?;
        let speech = spans.first().zip(spans.last()).map(|(first, last)| Span::new(first.start, last.end));
        let speech = speech.ok_or_else(|| Error::bad_file(&path, "nobody speaks in it; take it out of the corpus"))?;
        let loudness = Loudness::of_speech(&clip.slice(speech.widened(MARGIN)), plan.weighting);
        Ok(Spoken { entry: entry.clone(), path, speech, loudness })
    };
    corpus.entries.iter().filter(|entry| is_wanted(entry)).map(read).collect()
}

/// Each speaker's first clip, then each one's second, so that fewer trials than clips still hear every speaker.
fn taking_turns(words: Vec<Spoken>) -> Vec<Spoken> {
    let mut heard = std::collections::HashMap::new();
    let round = |spoken: &Spoken| *heard.entry(spoken.entry.speaker()).and_modify(|count| *count += 1).or_insert(0);
    let rounds: Vec<usize> = words.iter().map(round).collect();
    rounds.into_iter().zip(words).sorted_by_key(|(round, _)| *round).map(|(_, spoken)| spoken).collect()
}

impl Spoken {
    fn crest(&self) -> f32 {
        (self.loudness.peak - self.loudness.level).0
    }

    fn gain(&self, station: &Station, level: Decibels) -> Result<Decibels> {
        station.gain(self.loudness, level).map_err(|error| error.within(self.path.display()))
    }

    /// With its speech from [`MARGIN`] on.
    fn at(&self, station: &Station, level: Decibels) -> Result<Clip> {
        let cut = Clip::read(&self.path)?.slice(self.speech.widened(MARGIN));
        let mut clip = Clip::silence(cut.rate, (MARGIN - self.speech.start).max(Millis::ZERO));
        clip.samples.extend(cut.samples);
        amplify(&mut clip, self.gain(station, level)?);
        Ok(clip)
    }
}

impl Command {
    fn of(spoken: Spoken, station: &Station) -> Result<Self, String> {
        let own = |column: &str| spoken.entry.other.iter().find(|(name, _)| name.eq_ignore_ascii_case(column));
        let cell = |column| own(column).map(|(_, cell)| cell.trim().to_owned()).filter(|cell| !cell.is_empty());
        let (reply, check) = (cell("reply").unwrap_or_default(), cell("check"));
        let replies =
            reply.split(['|', '｜']).map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect_vec();
        match &check {
            Some(name) if !station.target.settings.checks.contains_key(name) => {
                Err(format!("the target has no `{name}` under `checks`"))
            }
            None if replies.is_empty() => Err("it needs a `reply` or a `check`, to tell a right response by".into()),
            _ if replies.is_empty() && station.wake.shown_by == WakeSign::Reply => {
                Err("it needs a `reply`, as the target's `wake.shown_by` is \"reply\"".into())
            }
            _ => Ok(Self { spoken, replies, check }),
        }
    }
}

impl Line<'_> {
    fn spans(&self, station: &Station) -> (Span, Option<Span>) {
        let word = Span::new(MARGIN, MARGIN + self.word.speech.duration());
        let start = word.end + self.pause.unwrap_or(station.wake.gap);
        (word, self.command.map(|command| Span::new(start, start + command.spoken.speech.duration())))
    }

    pub(super) fn length(&self, station: &Station) -> Millis {
        let (word, command) = self.spans(station);
        command.unwrap_or(word).end + MARGIN
    }

    /// The pause runs from speech to speech, so the clips' margins may overlap.
    pub(super) fn utter(&self, station: &Station, level: Decibels) -> Result<Utterance> {
        let ((word, command), mut clip) = (self.spans(station), self.word.at(station, level)?);
        if let Some((span, command)) = command.zip(self.command) {
            let added = command.spoken.at(station, level)?;
            let rate = if added.rate.0 > clip.rate.0 { added.rate } else { clip.rate };
            let (added, start) = (added.resampled(rate).samples, rate.samples_in(span.start - MARGIN));
            clip = clip.resampled(rate);
            clip.samples.resize(clip.samples.len().max(start + added.len()), 0.0);
            clip.samples[start..].iter_mut().zip(added).for_each(|(sample, added)| *sample += added);
        }
        let mut whole = Clip::new(clip.rate, Vec::new());
        if self.trains_aec {
            whole = noise().slice(Span::new(Millis::ZERO, TRAINING[0])).resampled(clip.rate);
            amplify(&mut whole, self.word.loudness.level + self.word.gain(station, level)? - NOISE_LEVEL);
            whole.samples.extend(Clip::silence(clip.rate, TRAINING[1]).samples);
        }
        let later = whole.duration();
        whole.samples.extend(clip.samples);
        Ok(Utterance { clip: whole, word: word.shifted(later), command: command.map(|span| span.shifted(later)) })
    }
}
