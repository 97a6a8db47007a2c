//! Looks for what enrages callers, and reduces each cause to a scripted case.
//! `docs/guides/callers.md` is the reference.

mod findings;
mod shrink;

use std::collections::BTreeMap;
use std::path::Path;

use base::{Error, Result, files};
use findings::Exchange;
pub(crate) use findings::{Finding, Shortest};
use format::case::{self, Caller, Case, CaseFile, Turn};
use format::recording::{Cost, Ending, Recording};
use judge::{CallResult, Results, Verdict};
use language::Language;
use serde::Serialize;
use shrink::{Form, Shrinker};

use crate::caller::reacting::{Part, Repertoire};
use crate::store::RunFolder;

const CONVERSATIONS: &str = "conversations";
const OPENING_ANGERS: [u8; 4] = [3, 4, 2, 5];
/// Further calls with each shortest form, which tell a steady fault from a rare one.
const CONFIRMATIONS: usize = 2;

/// Makes a run of these cases in this folder, and judges it.
type Runner<'a> = dyn FnMut(&[CaseFile], &Path) -> Result<Results> + 'a;

pub(crate) struct Exploration<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) language: Language,
    /// Empty for all that there are.
    pub(crate) scenarios: &'a [String],
    pub(crate) personas: &'a [String],
    /// Each conversation varies its persona, anger and seed.
    pub(crate) caller: Caller,
    pub(crate) conversations: usize,
    /// How many of the causes to shrink.
    pub(crate) top: usize,
    /// The target's cap, which holds for all the runs together.
    pub(crate) max_calls: Option<usize>,
    /// What the target adds to each run.
    pub(crate) warm_up_calls: usize,
}

/// `explore.json`.
#[derive(Debug, Serialize)]
pub(crate) struct Explored {
    pub(crate) target: String,
    /// It fails if anything enraged a caller.
    pub(crate) verdict: Verdict,
    pub(crate) conversations: usize,
    pub(crate) endings: BTreeMap<Ending, usize>,
    /// Conversations that were not made, or that a rig fault spoiled.
    pub(crate) unfinished: usize,
    /// The first reason for that.
    pub(crate) rig_fault: Option<String>,
    /// With those made to shrink.
    pub(crate) calls: usize,
    pub(crate) cost: Cost,
    pub(crate) findings: Vec<Finding>,
}

/// A finding on its way to a case.
struct Attempt {
    played: Case,
    shrinker: Shrinker,
    /// With the best form.
    exchanges: Vec<Exchange>,
    reproduced: usize,
    tries: usize,
}

impl Exploration<'_> {
    pub(crate) fn execute(&self, run: &mut Runner) -> Result<Explored> {
        RunFolder::check_free(self.folder)?;
        let results = self.run(run, CONVERSATIONS, self.cases()?)?;
        let mut endings = BTreeMap::new();
        for reactions in results.calls.iter().filter_map(|call| call.reactions.as_ref()) {
            *endings.entry(reactions.ending).or_default() += 1;
        }
        let unfinished = self.conversations - endings.values().sum::<usize>();
        let findings = findings::rank(&results.calls, CONVERSATIONS);
        let is_sure = unfinished == 0 && !endings.contains_key(&Ending::LeftWaiting);
        let has_failed = !findings.is_empty() || endings.contains_key(&Ending::BotLeft);
        let otherwise = if is_sure { Verdict::Pass } else { Verdict::Inconclusive };
        let mut explored = Explored {
            verdict: if has_failed { Verdict::Fail } else { otherwise },
            conversations: self.conversations,
            endings,
            unfinished,
            rig_fault: results.calls.iter().find_map(|call| call.rig_fault.clone()).or(results.rig_fault),
            calls: results.calls.len() + results.warm_ups.len(),
            cost: results.summary.cost,
            target: results.target,
            findings,
        };
        self.shrink(run, &mut explored)?;
        files::write_json(&self.folder.join("explore.json"), &explored)?;
        Ok(explored)
    }

    /// Every pair of a scenario and a persona has its turn before any has a second.
    fn cases(&self) -> Result<Vec<Case>> {
        let repertoire = Repertoire::load(&self.caller.files)?;
        let or_all = |chosen: &[String], all: Vec<&str>| match chosen {
            [] => all.into_iter().map(String::from).collect(),
            chosen => chosen.to_vec(),
        };
        let scenarios = or_all(self.scenarios, repertoire.scenarios(self.language).collect());
        let personas = or_all(self.personas, repertoire.persona_names().collect());
        let case = |index: usize| {
            let (lap, persona) = (index / personas.len(), &personas[index % personas.len()]);
            let (round, scenario) = (lap / scenarios.len(), (lap + index % personas.len()) % scenarios.len());
            let seed = self.caller.seed.wrapping_add(index as u64);
            let anger = OPENING_ANGERS[(round + lap % scenarios.len()) % OPENING_ANGERS.len()];
            let case = Case {
                id: format!("{}-{persona}-{seed}", scenarios[scenario]),
                language: Some(self.language),
                scenario: Some(scenarios[scenario].clone()),
                caller: Some(Caller { persona: Some(persona.clone()), anger, seed, ..self.caller.clone() }),
                ..Case::default()
            };
            Part::of(&case).map(|_| case)
        };
        (0..self.conversations).map(case).collect()
    }

    fn run(&self, run: &mut Runner, name: &str, cases: Vec<Case>) -> Result<Results> {
        let path = self.folder.join(name);
        run(&cases.into_iter().map(|case| CaseFile { path: path.clone(), case }).collect::<Vec<_>>(), &path)
    }

    /// Each round is one run, with what every finding has to try next.
    fn shrink(&self, run: &mut Runner, explored: &mut Explored) -> Result<()> {
        let begin = |finding: &Finding| {
            let played = Recording::open(&self.folder.join(&finding.paths[0].recording))?.header.case;
            let shrinker = Shrinker::new(finding.paths[0].turn);
            Ok(Attempt { played, shrinker, exchanges: Vec::new(), reproduced: 1, tries: 1 })
        };
        let mut attempts: Vec<Attempt> = explored.findings.iter().take(self.top).map(begin).collect::<Result<_>>()?;
        let mut stopped = None;
        for round in 1.. {
            let mut forms: Vec<Vec<Form>> = attempts.iter_mut().map(|attempt| attempt.shrinker.next_forms()).collect();
            let is_last = forms.iter().all(Vec::is_empty);
            if is_last {
                let again =
                    |attempt: &Attempt| attempt.shrinker.best.iter().cycle().take(CONFIRMATIONS).cloned().collect();
                forms = attempts.iter().map(again).collect();
            }
            let name = if is_last { "confirm".into() } else { format!("shrink-{round}") };
            stopped = self.round(run, &name, &forms, &mut attempts, explored).err();
            if is_last || stopped.is_some() {
                break;
            }
        }
        for (finding, attempt) in explored.findings.iter_mut().zip(attempts) {
            finding.note = stopped.as_ref().map(|error| format!("shrinking stopped early: {error}"));
            let check = finding.cause.check().0.name;
            let Some(form) = &attempt.shrinker.best else {
                finding.note.get_or_insert(format!("called again with the same lines, the bot did not fail `{check}`"));
                continue;
            };
            let case = self.scripted(finding, &attempt.played, form)?;
            let file = format!("cases/{}.yaml", case.id);
            case::save(&self.folder.join(&file), &case)?;
            let Attempt { exchanges: turns, reproduced, tries, .. } = attempt;
            finding.shortest = Some(Shortest { file, check, turns, reproduced, tries });
        }
        Ok(())
    }

    fn round(
        &self,
        run: &mut Runner,
        name: &str,
        forms: &[Vec<Form>],
        attempts: &mut [Attempt],
        explored: &mut Explored,
    ) -> Result<()> {
        let (mut cases, mut trials) = (Vec::new(), Vec::new());
        for (index, form) in
            forms.iter().enumerate().flat_map(|(index, forms)| forms.iter().map(move |form| (index, form)))
        {
            let case = self.scripted(&explored.findings[index], &attempts[index].played, form)?;
            let id = format!("{}-{}", case.id, cases.len() + 1);
            trials.push((id.clone(), index, form));
            cases.push(Case { id, ..case });
        }
        if cases.is_empty() {
            return Ok(());
        }
        if let Some(cap) = self.max_calls.filter(|&cap| explored.calls + self.warm_up_calls + cases.len() > cap) {
            return Err(Error::input(format!("it would pass the target's `max_calls` of {cap}")));
        }
        let results = self.run(run, name, cases)?;
        explored.calls += results.calls.len() + results.warm_ups.len();
        explored.cost = explored.cost + results.summary.cost;
        let sound: Vec<&CallResult> = results.calls.iter().filter(|call| call.rig_fault.is_none()).collect();
        for (id, index, form) in &trials {
            let Some(call) = sound.iter().find(|call| call.case == *id) else { continue };
            let (attempt, fails) = (&mut attempts[*index], explored.findings[*index].cause.fails(call));
            if attempt.shrinker.best.as_ref() == Some(form) {
                attempt.tries += 1;
                attempt.reproduced += usize::from(fails);
            } else if fails && attempt.shrinker.failed(form) {
                let turns =
                    call.turns.iter().map(|turn| Exchange { caller: turn.user.clone(), bot: turn.reply_text.clone() });
                attempt.exchanges = turns.collect();
            }
        }
        if sound.len() < trials.len() {
            let fault = results.calls.iter().find_map(|call| call.rig_fault.as_ref()).or(results.rig_fault.as_ref());
            return Err(Error::rig(fault.map_or("it was interrupted", String::as_str)));
        }
        Ok(())
    }

    /// The kept turns of the path, the last of which expects what the bot failed to do.
    fn scripted(&self, finding: &Finding, played: &Case, form: &Form) -> Result<Case> {
        let (cause, path) = (&finding.cause, &finding.paths[0]);
        let mut turns: Vec<Turn> = form.iter().filter_map(|&turn| played.turns.get(turn).cloned()).collect();
        turns.last_mut().into_iter().for_each(|turn| turn.expect = cause.check().1);
        let said = if path.quote.is_empty() { "nothing".into() } else { format!("\"{}\"", path.quote) };
        Ok(Case {
            id: format!("{}-{}", cause.name(), self.language),
            description: Some(format!("Found by `voicerig explore` in {}, where the bot said {said}", path.case)),
            language: Some(self.language),
            scenario: played.scenario.clone(),
            tags: vec!["explored".into()],
            turns,
            ..Case::default()
        })
    }
}
