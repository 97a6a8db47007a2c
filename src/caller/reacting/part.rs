//! All that one case's reacting caller may say. It is settled before the call, so that it can be synthesised then.

use std::collections::BTreeMap;

use audio::Millis;
use base::{Error, Result, suggestion};
use format::case::{Caller, Case, FollowUp, Intensity, Turn};
use format::recording::Act;
use itertools::Itertools;
use language::Language;
use sha2::{Digest, Sha256};

use super::mood::Temper;
use super::repertoire::{Habit, NUMBER, Persona, Repertoire, THING, Wording, gives_number};

/// Each act, and how many of its wordings a part holds for each intensity.
const WORDINGS: [(Act, usize); 13] = [
    (Act::Detail, 2),
    (Act::GiveNumber, 1),
    (Act::WithholdNumber, 1),
    (Act::RepeatNumber, 2),
    (Act::Confirm, 1),
    (Act::Correct, 1),
    (Act::Press, 2),
    (Act::AskWhen, 1),
    (Act::Demand, 1),
    (Act::Threaten, 1),
    (Act::AskHuman, 1),
    (Act::Protest, 2),
    (Act::Accept, 1),
];
/// Between a recorded complaint and the number. A bot would take a longer one for the end of the turn.
const SHORT_PAUSE: Millis = Millis(250.0);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Line {
    pub(crate) act: Act,
    /// Its `anger` is the one that it is voiced with.
    pub(crate) turn: Turn,
    pub(crate) gives_number: bool,
}

pub(crate) struct Part {
    pub(crate) caller: Caller,
    pub(crate) language: Language,
    pub(crate) persona: Persona,
    pub(crate) habits: Vec<Habit>,
    /// The order number, as this caller says it.
    pub(crate) number: String,
    pub(crate) lines: Vec<Line>,
}

impl Part {
    /// `None` for a scripted case.
    pub(crate) fn of(case: &Case) -> Result<Option<Self>> {
        let Some(caller) = &case.caller else { return Ok(None) };
        let (repertoire, language) = (Repertoire::load(&caller.files)?, case.language().unwrap_or_default());
        if language.profile().reading.is_none() {
            let cause =
                format!("a reacting `caller` must understand the bot, and the rig cannot read {}", language.name());
            return Err(Error::input(cause));
        }
        let scenario = case.scenario.as_deref().unwrap_or_default();
        if case.turns.is_empty() && !repertoire.scenarios(language).any(|known| known == scenario) {
            let hint = suggestion(scenario, repertoire.scenarios(language));
            return Err(Error::input(format!(
                "the caller has no complaint for the `scenario` \"{scenario}\", and no turn to open with; {hint}"
            )));
        }
        let persona = caller.persona.as_ref().map(|name| repertoire.persona(name).cloned()).transpose()?;
        let persona = persona.unwrap_or_default();
        let habits: Vec<Habit> =
            persona.habits.iter().map(|name| repertoire.habit(name).cloned()).collect::<Result<_>>()?;
        let number = spelt(&caller.order_number, &habits, language);
        let mut part = Self { caller: caller.clone(), language, persona, habits, number, lines: Vec::new() };
        for (act, count) in WORDINGS {
            if act != Act::WithholdNumber || part.temper().asks_for_number > 1 {
                let lines = part.deal(&repertoire, scenario, act, count)?;
                part.lines.extend(lines);
            }
        }
        if case.turns.is_empty() {
            let complaints = part.deal(&repertoire, scenario, Act::Complain, 1)?;
            let opening = nearest(&complaints, Act::Complain, caller.anger).next().map(|(_, line)| part.opening(line));
            part.lines.extend(opening);
        }
        Ok(Some(part))
    }

    pub(super) fn temper(&self) -> Temper {
        Temper {
            asks_for_number: self.habits.iter().filter_map(|habit| habit.asks_for_number).max().unwrap_or_default(),
            favours: self.habits.iter().flat_map(|habit| habit.favours.clone()).collect(),
        }
    }

    /// A generator for one purpose, so that a change to one act's lines leaves the other choices as they were.
    pub(super) fn random(&self, purpose: &str) -> fastrand::Rng {
        fastrand::Rng::with_seed(hash(&format!("{} {purpose}", self.caller.seed)))
    }

    /// The lines of an act that suit this anger best, with their places in `lines`.
    pub(super) fn lines_for(&self, act: Act, anger: u8) -> impl Iterator<Item = (usize, &Line)> {
        nearest(&self.lines, act, anger)
    }

    pub(super) fn holds_number(&self, words: &str) -> bool {
        [&self.number, &self.caller.order_number]
            .iter()
            .any(|form| language::contains_phrase(words, form, self.language))
    }

    fn deal(&self, repertoire: &Repertoire, scenario: &str, act: Act, count: usize) -> Result<Vec<Line>> {
        let own_thing = self.habits.iter().rev().find_map(|habit| habit.thing.get(&self.language));
        let thing = own_thing.filter(|_| act != Act::Complain).map(String::as_str);
        let thing = thing.unwrap_or(repertoire.thing(self.language, scenario));
        let suits = |wording: &&Wording| wording.habit.as_ref().is_none_or(|habit| self.persona.habits.contains(habit));
        let mut random = self.random(&format!("{act:?}"));
        for pools in repertoire.pools(self.language, scenario, act) {
            let mut lines = Vec::new();
            for (&intensity, pool) in pools {
                let mut pool: Vec<&Wording> = pool.iter().filter(suits).collect();
                random.shuffle(&mut pool);
                pool.sort_by_key(|wording| wording.habit.is_none());
                lines.extend(pool.into_iter().take(count).map(|wording| self.line(act, intensity, wording, thing)));
            }
            if !lines.is_empty() {
                return Ok(lines);
            }
        }
        Err(Error::input(format!("this caller has no line for {} in `{}`", serde_json::json!(act), self.language)))
    }

    fn line(&self, act: Act, intensity: Intensity, wording: &Wording, thing: &str) -> Line {
        let mut user = capitalised(&wording.user.replace(NUMBER, &self.number).replace(THING, thing));
        let is_talk = matches!(act, Act::Detail | Act::Press | Act::AskWhen | Act::Demand);
        if wording.audio.is_none() && is_talk && intensity != Intensity::Furious {
            // By the words and not by the seed, so that other calls find the line in the speech cache.
            let mut random = fastrand::Rng::with_seed(hash(&user));
            for habit in &self.habits {
                let mut aside = |asides: &BTreeMap<Language, Vec<String>>| {
                    random.choice(asides.get(&self.language)?).filter(|_| random.bool()).cloned()
                };
                user = self.joined([aside(&habit.before), Some(user), aside(&habit.after)]);
            }
        }
        let anger = match intensity {
            Intensity::Calm => 1,
            Intensity::Mild => 2,
            Intensity::Accusing => 4,
            Intensity::Furious => 5,
        };
        let turn = Turn { user: Some(user), audio: wording.audio.clone(), anger: Some(anger), ..Turn::default() };
        Line { act, gives_number: gives_number(act) || wording.user.contains(NUMBER), turn }
    }

    /// The complaint, with the order number unless a habit keeps it back.
    fn opening(&self, complaint: &Line) -> Line {
        let mut opening = complaint.clone();
        let is_volunteered = self.temper().asks_for_number == 0 && !opening.gives_number;
        if let Some((_, number)) = self.lines_for(Act::GiveNumber, self.caller.anger).next().filter(|_| is_volunteered)
        {
            let Turn { user, audio, .. } = number.turn.clone();
            opening.gives_number = true;
            if opening.turn.audio.is_some() || audio.is_some() {
                opening.turn.then = Some(FollowUp { pause: Some(SHORT_PAUSE), user, audio });
            } else {
                opening.turn.user = Some(self.joined([opening.turn.user.take(), user]));
            }
        }
        opening
    }

    fn joined(&self, sentences: impl IntoIterator<Item = Option<String>>) -> String {
        sentences.into_iter().flatten().join(self.language.separator())
    }
}

fn nearest(lines: &[Line], act: Act, anger: u8) -> impl Iterator<Item = (usize, &Line)> {
    let rank = |anger| Intensity::of_anger(anger) as u8;
    let distance = move |line: &Line| (rank(line.turn.anger.unwrap_or(1)).abs_diff(rank(anger)), line.turn.anger);
    let of_act = lines.iter().enumerate().filter(move |(_, line)| line.act == act);
    let least = of_act.clone().map(|(_, line)| distance(line)).min();
    of_act.filter(move |(_, line)| Some(distance(line)) == least)
}

/// Digit by digit, as on the telephone.
fn spelt(number: &str, habits: &[Habit], language: Language) -> String {
    let words = language.digit_by_digit("0123456789");
    let word = |character: char| {
        let own = habits.iter().rev().find_map(|habit| habit.digits.get(&language)?.get(&character.to_string()));
        let usual = character.to_digit(10).map(|digit| words[digit as usize].to_owned());
        own.cloned().or(usual).unwrap_or(character.to_ascii_uppercase().into())
    };
    number.chars().filter(char::is_ascii_alphanumeric).map(word).join(language.separator())
}

/// A placeholder may stand at the start of a sentence.
fn capitalised(text: &str) -> String {
    let mut is_start = true;
    let follow = |character: char| {
        let written = if is_start { character.to_ascii_uppercase() } else { character };
        is_start = ".!?".contains(character) || (is_start && character == ' ');
        written
    };
    text.chars().map(follow).collect()
}

fn hash(text: &str) -> u64 {
    Sha256::digest(text)[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}
