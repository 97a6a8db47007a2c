//! The bot's state against the expected one, field by field, and the class of a failure.

use format::case::Expect;
use format::target::Observable;
use format::telemetry::Understood;
use language::Language;
use language::mishearing::Mishearings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::definition::{Bucket, Definition, Need, Tally, Trace};
use super::memory::NO_REASK;
use super::shown::shows;
use super::view::TurnView;
use crate::value::{is_empty, is_same, is_same_name, plain};
use crate::{Check, Outcome, shown, value};

pub(crate) static INTENT: Definition =
    Definition::new("intent", Bucket::Recognition, ["Intent", "意图"], "The bot's intent is one of these.")
        .on_turns(state)
        .needs(Need::Shown(Observable::Intent, |expect| !expect.intent.is_empty()))
        .traced(Trace::Understanding)
        .counted(&[Tally::State, Tally::Substance, Tally::Intent]);
pub(crate) static SLOTS: Definition =
    Definition::new("slots", Bucket::Recognition, ["Slots", "槽位"], "Each named slot has this value (`null`: empty).")
        .on_turns(state)
        .needs(Need::Shown(Observable::Slots, |expect| !expect.slots.is_empty()))
        .traced(Trace::State)
        .counted(&[Tally::State, Tally::Substance, Tally::Parameter]);
pub(crate) static REFERS_TO: Definition =
    Definition::new("refers_to", Bucket::Recognition, ["Reference", "指代"], "The bot resolved a reference to this.")
        .on_turns(state)
        .needs(Need::Shown(Observable::RefersTo, |expect| expect.refers_to.is_some()))
        .traced(Trace::Understanding)
        .counted(&[Tally::Substance]);
pub(crate) static PENDING_CONFIRMATION: Definition = Definition::new(
    "pending_confirmation",
    Bucket::Actions,
    ["Pending confirmation", "待确认事项"],
    "This action, or `none`, awaits a yes.",
)
.on_turns(state)
.needs(Need::Shown(Observable::PendingConfirmation, |expect| expect.pending_confirmation.is_some()))
.traced(Trace::State)
.counted(&[Tally::State, Tally::Substance, Tally::Confirmation]);
pub(crate) static TOPICS: Definition = Definition::new(
    "topics",
    Bucket::Recognition,
    ["Topics", "话题"],
    "This is the whole topic stack, current topic last.",
)
.on_turns(state)
.needs(Need::Shown(Observable::Topics, |expect| expect.topics.is_some()))
.traced(Trace::State)
.counted(&[Tally::State, Tally::Substance]);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FieldDiff {
    /// Such as `intent` or `slots.order_number`.
    pub field: String,
    pub expected: Value,
    pub actual: Value,
    pub matches: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum MemoryFailure {
    #[strum(to_string = "state lost")]
    StateLost,
    #[strum(to_string = "state confused")]
    StateConfused,
    #[strum(to_string = "reference failed")]
    ReferenceFailed,
    /// The caller corrected something or changed the subject, and the bot went on as before.
    #[strum(to_string = "rigid policy")]
    RigidPolicy,
}

/// A field of the state that a turn names.
pub(crate) struct Field<'a> {
    /// Of its check.
    pub name: &'static str,
    pub slot: Option<&'a str>,
    pub observable: Observable,
    pub expected: Value,
}

pub(crate) fn expected(expect: &Expect) -> Vec<Field<'_>> {
    let field = |name, observable, expected| Field { name, slot: None, observable, expected };
    let named = |name: &String| if name.eq_ignore_ascii_case("none") { Value::Null } else { json!(name) };
    let intent = (!expect.intent.is_empty()).then(|| json!(expect.intent.join(" | ")));
    let mut fields = Vec::from_iter(intent.map(|any| field(INTENT.name, Observable::Intent, any)));
    for (slot, value) in expect.slots.iter() {
        fields.push(Field { slot: Some(slot), ..field(SLOTS.name, Observable::Slots, value.clone()) });
    }
    fields.extend(expect.refers_to.iter().map(|entity| field(REFERS_TO.name, Observable::RefersTo, named(entity))));
    let pending = expect.pending_confirmation.iter().map(named);
    fields.extend(pending.map(|action| field(PENDING_CONFIRMATION.name, Observable::PendingConfirmation, action)));
    fields.extend(expect.topics.iter().map(|topics| field(TOPICS.name, Observable::Topics, json!(topics))));
    fields
}

impl Field<'_> {
    pub(crate) fn against(&self, held: &Understood, language: Language) -> FieldDiff {
        let actual = self.in_state(held);
        FieldDiff {
            field: self.slot.map_or(self.name.into(), |slot| format!("slots.{slot}")),
            expected: self.expected.clone(),
            matches: self.accepts(&actual, language),
            actual,
        }
    }

    fn in_state(&self, held: &Understood) -> Value {
        match self.observable {
            Observable::Intent => json!(held.intent),
            Observable::RefersTo => json!(held.refers_to),
            Observable::PendingConfirmation => {
                json!(held.pending_confirmation.as_ref().filter(|action| !["none", "false"].contains(&action.as_str())))
            }
            Observable::Topics => json!(held.topics.clone().unwrap_or_default()),
            _ => value::field(&json!(held.slots), self.slot.unwrap_or_default()).clone(),
        }
    }

    fn accepts(&self, actual: &Value, language: Language) -> bool {
        match (self.observable, &self.expected, actual) {
            (Observable::Intent, Value::String(any), Value::String(intent)) => {
                any.split(" | ").any(|name| is_same_name(name, intent))
            }
            // Some bots say only that a confirmation is pending, and not of what.
            (Observable::PendingConfirmation, Value::String(_), Value::String(action)) if action == "true" => true,
            (Observable::Topics, Value::Array(wanted), Value::Array(stack)) => {
                wanted.len() == stack.len()
                    && wanted.iter().zip(stack).all(|(first, second)| is_same(first, second, language))
            }
            _ => is_same(&self.expected, actual, language),
        }
    }
}

/// The fields that the turn names and the bot shows.
fn visible<'a>(view: &TurnView<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
    let (call, fields) = (view.call, expected(&view.turn.expect));
    fields.into_iter().filter(move |field| !call.telemetry_is_ambiguous && shows(call, field.observable))
}

pub(crate) fn diff(view: &TurnView) -> Vec<FieldDiff> {
    let Some(held) = &view.seen.telemetry.understood else { return Vec::new() };
    visible(view).map(|field| field.against(held, view.language)).collect()
}

/// One class for a turn whose memory failed. `None` also where the bot's ASR is to blame.
pub(crate) fn classify(view: &TurnView, checks: &[Check]) -> Option<MemoryFailure> {
    let held = view.seen.telemetry.understood.as_ref()?;
    let has_failed = |name: &str| checks.iter().any(|check| check.name == name && check.outcome == Outcome::Fail);
    let fields: Vec<Field> = visible(view).collect();
    let wrong: Vec<&Field> =
        fields.iter().filter(|field| has_failed(field.name) && !field.against(held, view.language).matches).collect();
    if view.seen.mishearings.as_ref().is_some_and(Mishearings::matters)
        || wrong.iter().any(|field| was_misheard(view, field))
    {
        return None;
    }
    let asks_needlessly = (!fields.is_empty() && has_failed(NO_REASK.name)).then_some(MemoryFailure::RigidPolicy);
    let ranked = wrong.iter().map(|field| class_of(view, field, &field.in_state(held)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, class)| class).or(asks_needlessly)
}

/// The class comes with a rank. A lower rank explains more of the turn's other failures.
fn class_of(view: &TurnView, field: &Field, actual: &Value) -> (u8, MemoryFailure) {
    let states = view.call.turns[..view.index].iter().filter_map(|turn| turn.telemetry.understood.as_ref());
    let before: Vec<Value> = states.map(|held| field.in_state(held)).collect();
    let is_part = |(stack, wanted): (&Vec<Value>, &Vec<Value>)| {
        stack.len() < wanted.len()
            && stack.iter().all(|topic| wanted.iter().any(|other| is_same(other, topic, view.language)))
    };
    let is_lost = is_empty(actual) || actual.as_array().zip(field.expected.as_array()).is_some_and(is_part);

    let earlier = view.case.turns[..view.index].iter().flat_map(|turn| expected(&turn.expect));
    let earlier: Vec<Field> = earlier.filter(|other| (other.name, other.slot) == (field.name, field.slot)).collect();
    let was_right = match earlier.is_empty() {
        true => field.slot.is_none() || is_given(view.turn.text(), field, view.language),
        false => earlier.iter().any(|other| other.accepts(actual, view.language)),
    };
    match field.observable {
        Observable::Slots if is_lost && before.iter().any(|value| field.accepts(value, view.language)) => {
            (0, MemoryFailure::StateLost)
        }
        Observable::RefersTo => (1, MemoryFailure::ReferenceFailed),
        _ if !is_empty(actual) && before.last() == Some(actual) && was_right => (2, MemoryFailure::RigidPolicy),
        _ if is_lost => (3, MemoryFailure::StateLost),
        _ => (4, MemoryFailure::StateConfused),
    }
}

fn is_given(line: Option<String>, field: &Field, language: Language) -> bool {
    line.is_some_and(|line| language::contains_phrase(&line, &plain(&field.expected), language))
}

/// The caller said the value, and it is in none of the bot's transcripts.
fn was_misheard(view: &TurnView, field: &Field) -> bool {
    let turns = view.case.turns.iter().zip(&view.call.turns).take(view.index + 1);
    let giving = turns.filter(|(turn, _)| is_given(turn.text(), field, view.language));
    let heard = giving.filter_map(|(_, seen)| seen.telemetry.heard.clone());
    heard.map(|heard| is_given(Some(heard), field, view.language)).max() == Some(false)
}

/// One check for each field of the state that the turn names.
fn state(view: &TurnView) -> Vec<Check> {
    let check = |field: Field| {
        let check = match view.state(field.name, field.observable) {
            Ok(held) => {
                let diff = field.against(held, view.language);
                let wanted =
                    if diff.matches { String::new() } else { format!(", and should hold {}", shown(&diff.expected)) };
                view.told(field.name, diff.matches, format!("the bot holds {}{wanted}", shown(&diff.actual)))
            }
            Err(unseen) => unseen,
        };
        Check { subject: field.slot.map(String::from), ..check }
    };
    expected(&view.turn.expect).into_iter().map(check).collect()
}
