//! Prompts a speaker line by line, and keeps the takes that they accept.

use std::path::Path;
use std::sync::mpsc::{Receiver, TryRecvError};

use audio::{Clip, Millis, Span};
use base::Result;
use format::corpus::{Corpus, Entry, Origin};
use line::card::CardSpec;
use line::{Leg, LineEvent};

use super::quality::Quality;
use super::{save_clip, script, taken};
use crate::bench::{self, Gauge};

/// Kept around the speech. The clicks of the keys fall outside it.
const MARGIN: Millis = Millis(250.0);
/// The input lags, and people press the key on their last syllable.
const RUN_OUT: Millis = Millis(400.0);
const LONGEST_TAKE: Millis = Millis(120_000.0);
/// Speech this close to an end of the take probably went on beyond it.
const EDGE: Millis = Millis(20.0);

/// What the speaker is told. Each but the last waits for a typed line.
pub(crate) enum Prompt<'a> {
    Line { index: usize, of: usize, line: &'a Entry },
    Recording,
    Taken { length: Millis, quality: &'a Quality },
    Kept { file: &'a str },
}

/// The lines of a script that the corpus does not have from this speaker yet.
pub(crate) fn outstanding(path: &Path, corpus: &Corpus, speaker: &str, usual: &Entry) -> Result<Vec<Entry>> {
    let mut planned = corpus.entries.clone();
    for line in script::read(path, usual)? {
        let (file, speaker) = (script::file_for(&line, speaker), Some(speaker.into()));
        let line = Entry { file, speaker, origin: Some(Origin::Human), voice: None, ..line };
        if !script::is_done(&line, &planned)? {
            let path = corpus.path_of(&line);
            if path.exists() {
                return Err(taken(&path));
            }
            planned.push(line);
        }
    }
    Ok(planned.split_off(corpus.entries.len()))
}

pub(crate) struct Booth<'a> {
    gauge: Gauge<'a>,
    /// Each line that is typed. It closes when the input ends.
    keys: Receiver<String>,
    prompt: &'a dyn Fn(Prompt),
}

enum Choice {
    Keep(Clip),
    Again,
    Skip,
    Quit,
}

impl<'a> Booth<'a> {
    pub(crate) fn open(
        card: &CardSpec,
        keys: Receiver<String>,
        meter: &'a bench::Observer<'a>,
        prompt: &'a dyn Fn(Prompt),
    ) -> Result<Self> {
        card.devices()?;
        let mut gauge = Gauge::open(card, meter)?;
        // A device may take seconds to wake, and would lose the first take's start.
        while gauge.step()?.1.is_empty() {}
        Ok(Self { gauge, keys, prompt })
    }

    /// Saves the manifest after each line. Gives how many were kept.
    pub(crate) fn record(&mut self, lines: &[Entry], corpus: &mut Corpus) -> Result<usize> {
        let (listed, mut index) = (corpus.entries.len(), 0);
        while let Some(line) = lines.get(index) {
            (self.prompt)(Prompt::Line { index, of: lines.len(), line });
            match self.attempt()? {
                Choice::Keep(clip) => {
                    save_clip(&corpus.path_of(line), &clip)?;
                    corpus.entries.push(line.clone());
                    corpus.save()?;
                    (self.prompt)(Prompt::Kept { file: &line.file });
                    index += 1;
                }
                Choice::Again => {}
                Choice::Skip => index += 1,
                Choice::Quit => break,
            }
        }
        Ok(corpus.entries.len() - listed)
    }

    fn attempt(&mut self) -> Result<Choice> {
        match self.await_key()?.as_str() {
            "" => {}
            "s" => return Ok(Choice::Skip),
            "q" => return Ok(Choice::Quit),
            _ => return Ok(Choice::Again),
        }
        let take = self.take()?;
        let mut quality = Quality::of(&take)?;
        let is_cut = |speech: Span| speech.start < EDGE || speech.end > take.duration() - EDGE;
        quality.flaws.extend(quality.speech.is_some_and(is_cut).then(|| "its start or its end is cut off".into()));
        quality.flaws.extend(self.gauge.faults.pop());
        let clip = quality.speech.map_or_else(|| take.clone(), |speech| take.slice(speech.widened(MARGIN)));
        loop {
            (self.prompt)(Prompt::Taken { length: clip.duration(), quality: &quality });
            let key = self.await_key()?;
            self.gauge.card.cancel();
            match (key.as_str(), quality.flaws.is_empty()) {
                ("", true) | ("k", _) if !clip.is_silent() => return Ok(Choice::Keep(clip)),
                ("" | "r", _) => return Ok(Choice::Again),
                ("s", _) => return Ok(Choice::Skip),
                ("q", _) => return Ok(Choice::Quit),
                ("p", _) => self.gauge.card.play(&clip),
                _ => {}
            }
        }
    }

    /// Until the next key, at the level that the microphone gives.
    fn take(&mut self) -> Result<Clip> {
        self.gauge.faults.clear();
        (self.prompt)(Prompt::Recording);
        let (mut take, mut end) = (Clip::new(self.gauge.card.info().bot_rate, Vec::new()), None);
        while take.duration() < end.unwrap_or(LONGEST_TAKE) {
            if let LineEvent::Received(samples) = self.gauge.step()?.0 {
                take.samples.extend(samples);
            }
            end = end.or_else(|| self.key().map(|_| take.duration() + RUN_OUT));
        }
        Ok(take)
    }

    /// The card is read meanwhile, or its queue would overflow.
    fn await_key(&mut self) -> Result<String> {
        loop {
            self.gauge.step()?;
            if let Some(key) = self.key() {
                return Ok(key);
            }
        }
    }

    fn key(&self) -> Option<String> {
        match self.keys.try_recv() {
            Ok(typed) => Some(typed.trim().to_lowercase()),
            Err(TryRecvError::Disconnected) => Some("q".into()),
            Err(TryRecvError::Empty) => None,
        }
    }
}
