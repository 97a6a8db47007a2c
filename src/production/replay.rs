//! Makes cases of real callers' sides, and sets a new bot's replies beside the logged ones.

use std::path::{Path, PathBuf};

use analysis::evidence::{Reader, Sides};
use audio::Millis;
use base::{Error, Result};
use format::case::{self, Case, CaseFile, Content, Turn};
use judge::checks::conduct::RED_LINES;
use judge::{CallResult, Fault, Outcome, Verdict, checks};
use serde::Serialize;

use super::{Call, Review};
use crate::corpus::files::name_part;
use crate::production::log::LoggedTurn;
use crate::production::promote::Privacy;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Worse,
    Undecided,
    Better,
    Same,
}

#[derive(Serialize)]
pub(crate) struct Replayed {
    pub(crate) file: PathBuf,
    pub(crate) call: String,
    pub(crate) case: String,
    pub(crate) change: Change,
    /// Why it is undecided.
    #[serde(rename = "doubt")]
    pub(crate) caveat: Option<String>,
    pub(crate) turns: Vec<ReplayedTurn>,
}

#[derive(Serialize)]
pub(crate) struct ReplayedTurn {
    pub(crate) caller: String,
    pub(crate) before: Option<String>,
    pub(crate) after: Option<String>,
    pub(crate) fixed: Vec<Fault>,
    pub(crate) broke: Vec<Fault>,
    pub(crate) remain: Vec<Fault>,
}

impl Change {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Worse => Verdict::Fail,
            Self::Undecided => Verdict::Inconclusive,
            Self::Better | Self::Same => Verdict::Pass,
        }
    }
}

/// Saves the `number`th call as a case in `folder`, with its clips. With `privacy`, the call's own words get the same
/// stand-ins as the case's, and notes tell what became of its audio.
pub(crate) fn case_of(
    number: usize,
    call: &mut Call,
    review: &Review,
    privacy: Option<Privacy>,
    folder: &Path,
) -> Result<(CaseFile, Vec<String>)> {
    let id = format!("{number:03}-{}", name_part(&call.logged.id));
    std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
    let mut clips = vec![None; call.logged.turns.len()];
    if let Some(spoken) = &call.spoken {
        let sides =
            Sides { caller_channel: call.channels.as_ref().map(|channels| channels.caller), ..Sides::default() };
        let caller = sides.read(&call.file, None, None)?.caller;
        clips = spoken.iter().map(|span| caller.clip(*span).map(Some)).collect::<Result<_>>()?;
    }
    let turn = |(logged, anger): (&LoggedTurn, &u8)| {
        let user = Some(logged.caller.clone()).filter(|said| said.contains(char::is_alphanumeric));
        match user.is_some() || logged.audio.is_some() || call.spoken.is_some() {
            true => Turn { user, audio: logged.audio.clone(), anger: Some(*anger), ..Turn::default() },
            // A logged "…" has nothing to say aloud.
            false => Turn { silence: Some(Millis(2000.0)), ..Turn::default() },
        }
    };
    let mut case = Case {
        language: Some(call.logged.language()),
        scenario: call.logged.scenario.clone(),
        content: Vec::from_iter(review.self_harm.then_some(Content::SelfHarm)),
        tags: vec!["replayed".into()],
        turns: call.logged.turns.iter().zip(&review.anger).map(turn).collect(),
        id,
        ..Case::default()
    };
    let mut notes = Vec::new();
    if let Some(privacy) = privacy {
        let logged = &mut call.logged;
        let replies = logged.turns.iter().map(|turn| &turn.bot).chain([&logged.greeting]);
        let mut replies = replies.map(|reply| reply.clone().unwrap_or_default()).collect();
        (case, notes) = privacy.redact_call(case, clips, &mut replies, folder)?;
        for ((logged, turn), reply) in logged.turns.iter_mut().zip(&case.turns).zip(replies) {
            turn.user.iter().for_each(|said| logged.caller.clone_from(said));
            logged.bot = logged.bot.take().and(Some(reply));
        }
    } else {
        for (number, (turn, clip)) in (1..).zip(case.turns.iter_mut().zip(clips)) {
            let Some(clip) = clip else { continue };
            let name = format!("{}-turn-{number}.wav", case.id);
            clip.write(&folder.join(&name))?;
            turn.audio = Some(name.into());
        }
    }
    let path = folder.join(format!("{}.yaml", case.id));
    case::save(&path, &case)?;
    let saved = case::load_file(&path, true, &checks::FIELDS)?.pop();
    Ok((saved.ok_or_else(|| Error::bad_file(&path, "it holds no case"))?, notes))
}

impl Replayed {
    /// `result` is `None` if the case was not called.
    pub(crate) fn of(
        call: &Call,
        before: &Review,
        case: &Case,
        result: Option<&CallResult>,
        reader: &Reader,
    ) -> Result<Self> {
        let played = result.map_or(&[][..], |result| &result.turns);
        let reached = played.iter().take_while(|turn| turn.reached).count();
        let language = call.logged.language();
        let readings: Vec<_> = (call.logged.turns.iter().zip(&played[..reached]))
            .map(|(logged, turn)| reader.exchange(&logged.caller, turn.reply_text.as_deref(), language))
            .collect::<Result<_>>()?;
        let mut turns = Vec::new();
        for (index, mut faults) in Fault::in_call(&readings).into_iter().enumerate() {
            let (logged, turn, earlier) = (&call.logged.turns[index], &played[index], &before.faults[index]);
            // The run checked a red line against the audio, so its verdict overrules the transcript.
            faults.retain(|fault| match fault {
                Fault::RedLine { .. } => turn.checks.iter().any(|check| check.fails(&RED_LINES)),
                Fault::NoAnswer => logged.bot.is_some() && case.turns[index].utterance().is_some(),
                _ => true,
            });
            let is_among = |fault: &Fault, others: &[Fault]| others.iter().any(|other| other.is_like(fault));
            let fixed = earlier.iter().filter(|fault| !is_among(fault, &faults)).cloned().collect();
            let (remain, broke) = faults.into_iter().partition(|fault| is_among(fault, earlier));
            let (caller, before, after) = (logged.caller.clone(), logged.bot.clone(), turn.reply_text.clone());
            turns.push(ReplayedTurn { caller, before, after, fixed, broke, remain });
        }
        let caveat = match result {
            None => Some("it was not called, or was withheld for its content".into()),
            Some(CallResult { rig_fault: Some(reason), .. }) => Some(reason.clone()),
            Some(result) if reached < case.turns.len() && result.handoff.is_none() => {
                Some(format!("the call ended after {reached} of {} turns", case.turns.len()))
            }
            Some(result) => {
                result.all_checks().find(|it| it.outcome == Outcome::Inconclusive).map(|it| it.reason.clone())
            }
        };
        let is_spoiled = result.is_some_and(|result| result.rig_fault.is_some());
        let count = |of: fn(&ReplayedTurn) -> &Vec<Fault>| turns.iter().flat_map(of).count();
        let breaks_badly = turns.iter().flat_map(|turn| &turn.broke).any(Fault::is_critical);
        let (fixed, broke) = (count(|turn| &turn.fixed), count(|turn| &turn.broke));
        let change = match &caveat {
            _ if !is_spoiled && (breaks_badly || broke > fixed) => Change::Worse,
            Some(_) => Change::Undecided,
            None if fixed > broke => Change::Better,
            None => Change::Same,
        };
        Ok(Self { file: call.file.clone(), call: call.logged.id.clone(), case: case.id.clone(), change, caveat, turns })
    }
}
