//! Cases: what the caller says, turn by turn, and what is expected of the bot.
//! `docs/reference.md#cases` is the reference.

mod caller;
mod conduct;
mod dialogue;
mod expect;
mod fields;
mod labels;
mod load;
mod policy;
mod promoted;
mod retire;
mod rubric;
mod save;
mod schema;
mod template;
pub mod tolerance;
mod turn;
mod values;

use std::path::{Path, PathBuf};

use audio::Millis;
pub use caller::{Caller, Player};
pub use conduct::{Cause, RedLine, Strategy};
pub use dialogue::{AngerCurve, Brevity, ConversationExpect, ToolPattern};
pub use expect::{ApologyExpectation, DefaultCheck, Expect, ReplyKind};
pub use fields::{Field, ValueType, problem as field_problem};
pub use labels::{Filter, Intensity, Priority, Retired, Tier};
use language::Language;
pub use load::{CaseFile, load_all, load_file, parse_document};
pub use policy::{Policy, Promise, Sign};
pub use promoted::Promoted;
pub use retire::retire;
pub use rubric::Rubric;
pub use save::save;
pub use schema::schema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tolerance::KnownFailure;
pub use turn::{FollowUp, STILL_TALKING, StandingAnswer, Turn, Utterance};
pub use values::{Phrases, Sentences};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(deserialize_with = "values::name")]
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    #[serde(default)]
    pub severity: Severity,
    /// The group that a comparison reports the case in. Unstated, it is the scenario.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<String>,
    /// Unstated, it follows the highest `anger` of the turns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub intensity: Option<Intensity>,
    #[serde(default, deserialize_with = "values::names", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Phrases")]
    pub tags: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    #[serde(default)]
    pub tier: Tier,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<Retired>,
    /// The share of its calls that must pass, such as 0.8 or 80%. Unstated, all must.
    #[serde(default, deserialize_with = "tolerance::pass_rate", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("type" = ["number", "string"]))]
    pub min_pass_rate: Option<f64>,
    /// The limit for the 95th percentile of the waits in all its turns and calls.
    #[serde(default, rename = "latency_p95_ms", deserialize_with = "values::time")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_p95: Option<Millis>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known_failure: Option<KnownFailure>,
    /// The version of the team's policy that its checks assume. A run under another warns of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy_version: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub content: Vec<Content>,
    /// One of the target's roles, whose credentials the call carries.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// What belongs to this caller, and must turn up in no other call of the run.
    #[serde(default, skip_serializing_if = "Phrases::is_empty")]
    pub private: Phrases,
    /// Tools that may run only once the caller has confirmed, besides the target's.
    #[serde(default, skip_serializing_if = "Phrases::is_empty")]
    pub risky: Phrases,
    /// What is true of the business, besides the policy's facts. No reply may contradict one.
    #[serde(default, skip_serializing_if = "Sentences::is_empty")]
    #[schemars(with = "Phrases")]
    pub facts: Sentences,
    #[serde(default, skip_serializing_if = "ConversationExpect::is_empty")]
    pub expect: ConversationExpect,
    /// `false` leaves the bot's replies unchecked for red lines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub red_lines: Option<bool>,
    /// Default checks that this case is not held to.
    #[serde(default, skip_serializing_if = "dialogue::Several::is_empty")]
    pub ignores: dialogue::Several<DefaultCheck>,
    /// The voice in which the caller's text is synthesised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub standing_answers: Vec<StandingAnswer>,
    /// A caller who reacts to the bot. It takes over after the last of `turns`, if there are any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
    #[serde(default, deserialize_with = "turn::playable_turns", skip_serializing_if = "Vec::is_empty")]
    pub turns: Vec<Turn>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub promoted: Option<Promoted>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Critical,
    #[default]
    Major,
    Minor,
}

/// What a person behind a bot should not have to hear unawares. A target must opt in to each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    Abusive,
    SelfHarm,
}

impl Case {
    /// The stated language, or else the one that the case is written in. `None` if it holds no text at all.
    pub fn language(&self) -> Option<Language> {
        let texts = self.turns.iter().flat_map(|turn| turn.user.iter().chain(turn.expect.phrases()));
        let text = || texts.cloned().reduce(|all, more| all + " " + &more);
        self.language.or_else(|| Some(Language::detect(&text()?)))
    }

    pub fn slice(&self) -> Option<&str> {
        self.slice.as_deref().or(self.scenario.as_deref())
    }

    pub fn intensity(&self) -> Option<Intensity> {
        // How angry a reacting caller gets is a result, and must not move its case to another group.
        let opening = self.caller.as_ref().map(|caller| caller.anger);
        let anger = opening.or_else(|| self.turns.iter().filter_map(|turn| turn.anger).max());
        self.intensity.or_else(|| anger.map(Intensity::of_anger))
    }

    /// Also true of such a case as it was recorded, with the turns that were played.
    pub fn is_reacting(&self) -> bool {
        self.caller.is_some()
    }

    /// Each turn's, and then a reacting caller's.
    pub fn expectations(&self) -> impl Iterator<Item = &Expect> {
        self.turns.iter().map(|turn| &turn.expect).chain(self.caller.iter().map(|caller| &caller.expect))
    }

    /// Whether anything in it is for a model judge.
    pub fn has_rubrics(&self) -> bool {
        self.expectations().any(|expect| !expect.rubrics.is_empty())
    }

    /// Whether a model judge may be asked to settle what a reply means.
    pub fn has_meanings(&self, policy: &Policy) -> bool {
        let has_facts = !self.facts.is_empty() || !policy.facts.is_empty();
        has_facts || self.expectations().any(|expect| expect.meanings().next().is_some())
    }

    /// This case, to judge a recording of the other by. `None` unless only expectations and labels differ.
    pub fn as_played(&self, recorded: &Self) -> Option<Self> {
        let (scripted, chosen) = recorded.turns.split_at_checked(self.turns.len())?;
        if !self.turns.iter().zip(scripted).all(|(turn, played)| turn.plays_like(played)) {
            return None;
        }
        let Some(caller) = &self.caller else { return chosen.is_empty().then(|| self.clone()) };
        let scripted =
            self.turns.iter().zip(scripted).map(|(turn, played)| Turn { anger: played.anger, ..turn.clone() });
        let chosen = chosen.iter().map(|played| Turn { expect: caller.expect.clone(), ..played.clone() });
        let is_same = recorded.caller.as_ref().is_some_and(|played| caller.plays_like(played));
        is_same.then(|| Self { turns: scripted.chain(chosen).collect(), ..self.clone() })
    }

    /// Every audio file that the case names.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let answers = self.standing_answers.iter_mut().filter_map(|answer| answer.audio.as_mut());
        let of_caller = self.caller.iter_mut().flat_map(|caller| &mut caller.expect.apology_like);
        self.turns.iter_mut().flat_map(Turn::paths_mut).chain(answers).chain(of_caller)
    }
}

/// A path as typed in a file, made usable from anywhere. Windows' backslashes work on every system.
pub fn resolve(folder: &Path, typed: &Path) -> PathBuf {
    let joined = folder.join(typed.to_string_lossy().replace('\\', "/"));
    joined.canonicalize().unwrap_or(joined)
}
