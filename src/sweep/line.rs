//! A sweep down a line: each condition is a run of the items, with their audio degraded.

use std::path::Path;

use analysis::evidence::Reader;
use base::{Error, Result};
use format::case::{Case, CaseFile};
use format::corpus::{Corpus, Entry};
use format::evidence::Request;
use format::target::Target;
use itertools::Itertools;
use judge::sweep::{Measure, Trial};
use judge::{CallResult, Results, Verdict};

use super::{CLIPS, Played, Round, Subject};

pub(crate) struct OverLine<'a> {
    target: &'a Target,
    reader: Reader,
    /// Calls the cases, into this folder.
    run: &'a mut dyn FnMut(&[CaseFile], &Path) -> Result<Results>,
    /// Once the bot has told what it heard, telling nothing and saying nothing means that it heard nothing.
    tells: bool,
}

impl<'a> OverLine<'a> {
    pub(crate) fn new(
        target: &'a Target,
        run: &'a mut dyn FnMut(&[CaseFile], &Path) -> Result<Results>,
    ) -> Result<Self> {
        if target.is_text() {
            return Err(Error::input("a sweep needs audio, and the target takes text"));
        }
        Ok(Self { target, reader: Reader::open(&target.policy), run, tells: false })
    }

    fn count(&self, trial: &mut Trial, played: &Played, call: &CallResult) -> Result<()> {
        let language = played.item.language;
        for (turn, result) in played.file.case.turns.iter().zip(&call.turns).filter(|(_, result)| result.reached) {
            let Some(said) = turn.text() else { continue };
            let is_unheard = self.tells && result.reply_text.is_none();
            if let Some(heard) = result.heard.as_deref().or(is_unheard.then_some("")) {
                trial.hear(&said, heard, language, &played.keywords);
            }
            let reading = result.reply_text.as_ref().map(|reply| self.reader.reply(reply, Some(&said), language));
            let asks_again = reading.transpose()?.is_some_and(|reading| reading.asks_for.contains(&Request::Repeat));
            trial.count(Measure::ReAskRate, asks_again.into(), 1);
        }
        if played.is_case && call.verdict != Verdict::Inconclusive {
            trial.count(Measure::TaskSuccess, (call.verdict == Verdict::Pass).into(), 1);
        }
        Ok(())
    }
}

impl Subject for OverLine<'_> {
    fn name(&self) -> String {
        self.target.name.clone()
    }

    fn play(&mut self, round: &Round) -> Result<(Vec<Trial>, Option<String>)> {
        let mut languages = round.items.iter().map(|played| played.item.language).sorted().dedup();
        languages.try_for_each(|language| self.reader.prepare(language))?;
        let name = round.folder_name();
        let mut corpus = Corpus { folder: round.folder.join(CLIPS).join(&name), entries: Vec::new() };
        std::fs::create_dir_all(&corpus.folder).map_err(|cause| Error::cannot_write(&corpus.folder, cause))?;
        let (mut cases, mut audio) = (Vec::new(), Vec::new());
        for played in round.items {
            let first = corpus.entries.len();
            cases.push(degraded_case(played, round, &mut corpus)?);
            audio.push(corpus.entries[first..].iter().map(|entry| format!("{CLIPS}/{name}/{}", entry.file)).collect());
        }
        corpus.save()?;
        let folder = format!("runs/{name}");
        let results = (self.run)(&cases, &round.folder.join(&folder))?;
        if let Some(reason) = results.rig_fault {
            return Err(Error::rig(reason));
        }
        self.tells |= results.calls.iter().flat_map(|call| &call.turns).any(|turn| turn.heard.is_some());
        let trial = |(played, audio): (&Played, Vec<String>)| {
            let mut trial =
                Trial { condition: round.condition.into(), item: played.item.name.clone(), audio, ..Trial::default() };
            match results.calls.iter().find(|call| call.case == played.item.name) {
                Some(CallResult { rig_fault: Some(reason), .. }) => trial.fault = Some(reason.clone()),
                Some(call) if call.not_connected.is_none() => self.count(&mut trial, played, call)?,
                _ => trial.fault = Some("the call was withheld, or did not get through".into()),
            }
            Ok(trial)
        };
        Ok((round.items.iter().zip(audio).map(trial).collect::<Result<_>>()?, Some(folder)))
    }
}

/// Without its limits on time: noise runs on past the caller's last word, so no wait could be timed from there.
fn degraded_case(played: &Played, round: &Round, corpus: &mut Corpus) -> Result<CaseFile> {
    let mut files = Vec::new();
    for clip in played.degraded(round)? {
        let file = format!("{:04}.wav", corpus.entries.len() + 1);
        let entry = Entry { file, origin: played.item.origin, ..Entry::default() };
        if let Some(clip) = &clip {
            clip.write(&corpus.folder.join(&entry.file))?;
            corpus.entries.push(entry.clone());
        }
        files.push(clip.map(|_| corpus.path_of(&entry)));
    }
    let (mut case, mut files) = (Case { latency_p95: None, ..played.file.case.clone() }, files.into_iter());
    for (turn, file) in case.turns.iter_mut().zip(&mut files).filter(|(_, file)| file.is_some()) {
        (turn.user, turn.then, turn.audio, turn.expect.latency) = (turn.text(), None, file, None);
    }
    case.standing_answers.iter_mut().zip(files).for_each(|(answer, file)| answer.audio = file);
    // A run is judged again by its case's file, which this case no longer is.
    Ok(CaseFile { path: corpus.folder.clone(), case })
}
