//! Turns a bad call into a case. `docs/guides/real-calls.md#promoting-a-call` describes what it writes.

mod drafts;
mod faults;
mod from_log;
mod from_recording;
mod from_run;
mod privacy;
mod sounds;

use std::path::{Path, PathBuf};

use analysis::evidence::{Reader, Transcriber};
use audio::Clip;
use base::{Error, Result};
use format::case::{self, Case, Promoted, Severity, Turn};
pub(crate) use from_log::{Position, from_log};
pub(crate) use from_recording::from_recording;
pub(crate) use from_run::from_run;
pub(crate) use privacy::Privacy;
use serde::Serialize;
use serde_json::{Map, Value};
use sounds::Sounds;

use crate::corpus::files::name_for_id;

/// Which call and turn of a source. What is not given is the one that went wrong.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub(crate) call: Option<&'a str>,
    /// From 1.
    pub(crate) turn: Option<usize>,
}

/// A conversation up to the turn that went wrong, which is its last.
pub(crate) struct BadCall {
    source: String,
    /// Its id is a suggestion.
    pub(crate) case: Case,
    /// One for each turn.
    exchanges: Vec<Exchange>,
    /// What was wrong with the last reply.
    faults: Vec<String>,
    is_logged: bool,
}

#[derive(Default)]
struct Exchange {
    /// The caller's sound, where the turn names no file for it.
    clip: Option<Clip>,
    reply: Option<String>,
    reply_clip: Option<Clip>,
}

pub(crate) struct Promotion<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) id: Option<String>,
    pub(crate) slice: Option<String>,
    pub(crate) severity: Option<Severity>,
    /// More checks for the bad turn, as a case writes them.
    pub(crate) expect: Map<String, Value>,
    pub(crate) reviewer: String,
    /// `None` leaves private details in. The list holds rare words to take out besides those that are found.
    pub(crate) redact: Option<&'a [String]>,
    pub(crate) reader: &'a Reader,
}

/// What was written.
#[derive(Serialize)]
pub(crate) struct Written {
    pub(crate) file: PathBuf,
    pub(crate) case: Case,
    pub(crate) neighbour: Option<PathBuf>,
    pub(crate) control: Option<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Choice<'_> {
    /// From 0, if a turn was named.
    fn turn_among(self, count: usize) -> Result<Option<usize>> {
        match self.turn {
            Some(turn) if !(1..=count).contains(&turn) => {
                Err(Error::input(format!("there is no turn {turn}; the call has turns 1 to {count}")))
            }
            turn => Ok(turn.map(|turn| turn - 1)),
        }
    }
}

impl Promotion<'_> {
    pub(crate) fn write(self, bad: BadCall, transcriber: &mut Transcriber) -> Result<Written> {
        let BadCall { source, mut case, mut exchanges, faults, is_logged } = bad;
        if faults.is_empty() && self.expect.is_empty() {
            let advice = "say what it should have done, such as --expect '{says: refund, handoff: true}'";
            return Err(Error::input(format!("the rig finds nothing wrong with turn {}; {advice}", case.turns.len())));
        }
        let last = case.turns.len() - 1;
        case.turns[last] = expecting(&case.turns[last], &self.expect).map_err(|error| error.within("--expect"))?;
        let mut replies: Vec<String> = exchanges.iter().map(|said| said.reply.clone().unwrap_or_default()).collect();
        case.promoted = Some(Promoted {
            from: source,
            turn: last + 1,
            bad_reply: replies.pop().unwrap_or_default(),
            earlier_replies: replies,
            faults,
            reviewer: self.reviewer.clone(),
            date: audio::today(),
            ..Promoted::default()
        });
        case.id = self.id.clone().unwrap_or(case.id);
        case.slice = self.slice.clone().or(case.slice().map(String::from)).or(Some("promoted".into()));
        case.severity = self.severity.unwrap_or(case.severity);
        case.language = case.language();
        case.tags.extend((!case.tags.iter().any(|tag| tag == "promoted")).then(|| "promoted".into()));

        let name = name_for_id(&case.id);
        let [file, neighbour, control] =
            ["", "-neighbour", "-control"].map(|end| self.folder.join(format!("{name}{end}.yaml")));
        if let Some(taken) = [&file, &neighbour, &control, &self.folder.join(&name)].iter().find(|path| path.exists()) {
            return Err(Error::bad_file(taken, "it exists already; give another --id"));
        }
        let mut sounds = Sounds::of(&mut case, &mut exchanges)?;
        let mut warnings = Vec::new();
        if let Some(terms) = self.redact {
            (case, warnings) = Privacy { terms, transcriber, is_logged }.redact(case, &mut sounds)?;
        }
        sounds.save(&mut case, self.folder, &name)?;
        let drafts = [drafts::neighbour(&case)?, drafts::control(&case, self.reader)?];
        case::save(&file, &case)?;
        warnings.extend(match drafts {
            [_, None] => Some("neighbours and controls are drafted only in English and Mandarin".into()),
            [None, _] => Some("the turn has no words to vary, so it has no near neighbour".into()),
            _ => None,
        });
        let save = |draft: &Option<Case>, path: PathBuf| {
            draft.as_ref().map(|it| case::save(&path, it).map(|()| path)).transpose()
        };
        Ok(Written {
            file,
            case,
            neighbour: save(&drafts[0], neighbour)?,
            control: save(&drafts[1], control)?,
            warnings,
        })
    }
}

/// The turn with these checks besides its own, or in place of those of the same name.
fn expecting(turn: &Turn, checks: &Map<String, Value>) -> Result<Turn> {
    let mut fields = serde_json::to_value(turn).map_err(Error::rig)?;
    checks.iter().for_each(|(name, value)| fields["expect"][name] = value.clone());
    let turn: Turn = serde_json::from_value(fields).map_err(Error::input)?;
    let unknown = format::case::field_problem(&turn.expect, &judge::checks::FIELDS).map(|(_, problem)| problem);
    unknown.or(turn.problem().map(String::from)).map_or(Ok(turn), |problem| Err(Error::input(problem)))
}
