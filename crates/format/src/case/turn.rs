//! One turn of the caller's.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use audio::Millis;
use regex::Regex;
use schemars::JsonSchema;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize, de};

use super::{Expect, Phrases, ReplyKind, values};

/// A bot that is still speaking this long after a cough or a "mhmm" has not been stopped by it.
pub const STILL_TALKING: Millis = Millis(1000.0);

/// Sounds that only show attention. "Okay" and "yes" may be answers.
static BACK_CHANNEL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)^(\W|m+h*m+|h+m+|u+h+|huh|aha|嗯|哼|唔)+$").expect("the pattern is valid"));

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Turn {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio: Option<PathBuf>,
    #[serde(deserialize_with = "values::anger", skip_serializing_if = "Option::is_none")]
    pub anger: Option<u8>,
    /// A second utterance, with no wait for a reply to the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<FollowUp>,
    #[serde(rename = "silence_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub silence: Option<Millis>,
    #[serde(deserialize_with = "values::keys", skip_serializing_if = "Option::is_none")]
    pub keys: Option<String>,
    /// Whether the target's wake word comes first, where that differs from the target's rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wake: Option<bool>,
    /// The caller waits until the bot has said one of these.
    #[serde(skip_serializing_if = "Phrases::is_empty")]
    pub wait_for: Phrases,
    /// The caller starts this long into the bot's previous reply.
    #[serde(rename = "barge_in_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub barge_in: Option<Millis>,
    #[serde(rename = "reply_timeout_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub reply_timeout: Option<Millis>,
    #[serde(rename = "reply_pause_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub reply_pause: Option<Millis>,
    pub expect: Expect,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct FollowUp {
    #[serde(rename = "pause_ms", deserialize_with = "values::time", skip_serializing_if = "Option::is_none")]
    pub pause: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio: Option<PathBuf>,
}

/// What the caller says whenever the bot asks something that the script does not plan for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StandingAnswer {
    /// Any of these in a reply calls for the answer.
    pub when: Phrases,
    pub user: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub audio: Option<PathBuf>,
}

/// A recording if there is one, and otherwise text to synthesise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Utterance<'a> {
    Recorded(&'a Path),
    Synthesised(&'a str),
}

impl<'a> Utterance<'a> {
    pub fn of(user: Option<&'a str>, audio: Option<&'a Path>) -> Option<Self> {
        let text = user.filter(|text| text.chars().any(char::is_alphanumeric));
        audio.map(Self::Recorded).or(text.map(Self::Synthesised))
    }
}

impl FollowUp {
    pub fn utterance(&self) -> Option<Utterance<'_>> {
        Utterance::of(self.user.as_deref(), self.audio.as_deref())
    }
}

impl Turn {
    pub fn utterance(&self) -> Option<Utterance<'_>> {
        Utterance::of(self.user.as_deref(), self.audio.as_deref())
    }

    /// The caller's words, where the case gives them.
    pub fn text(&self) -> Option<String> {
        let second = self.then.as_ref().and_then(|then| then.user.as_ref());
        self.user.as_ref().map(|first| second.map_or(first.clone(), |second| format!("{first} {second}")))
    }

    /// What a bot that takes text is sent. `None` unless the case gives all the words.
    pub fn as_text(&self) -> Option<String> {
        let is_whole = self.then.as_ref().is_none_or(|then| then.user.is_some());
        self.text().filter(|text| is_whole && !text.trim().is_empty()).or(self.keys.clone())
    }

    /// Whether the turn tests silence, waking or talking on, which a bot that takes text has none of.
    pub fn is_voice_only(&self) -> bool {
        self.silence.is_some() || self.expect.stays_asleep || self.expect.keeps_talking
    }

    /// Whether the caller breaks in with no wish to take the floor.
    pub fn is_back_channel(&self) -> bool {
        let has_other_aim = self.expect.stops_within.is_some() || self.expect.reply.is_some();
        let is_murmur = self.barge_in.is_some() && self.text().is_some_and(|text| BACK_CHANNEL.is_match(&text));
        self.expect.keeps_talking || (is_murmur && !has_other_aim)
    }

    /// `None` where any reply, or none, will do.
    pub fn expected_reply(&self) -> Option<ReplyKind> {
        let silent = self.expect.stays_asleep.then_some(ReplyKind::Nothing);
        self.expect.reply.or(silent).or((!self.is_back_channel()).then_some(ReplyKind::Speech))
    }

    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let second = self.then.as_mut().and_then(|then| then.audio.as_mut());
        self.audio.iter_mut().chain(second).chain(&mut self.expect.apology_like)
    }

    pub(super) fn plays_like(&self, other: &Self) -> bool {
        // A clip may have moved with its folder, and its transcript may have been corrected.
        let sound = |utterance: Option<Utterance>| match utterance? {
            Utterance::Recorded(path) => path.file_name().map(ToOwned::to_owned),
            Utterance::Synthesised(text) => Some(text.into()),
        };
        let played = |turn: &Self| {
            let second = sound(turn.then.as_ref().and_then(FollowUp::utterance));
            (sound(turn.utterance()), second, turn.silence, turn.keys.clone(), turn.barge_in)
        };
        played(self) == played(other)
    }

    /// Why the turn cannot be played as written.
    pub fn problem(&self) -> Option<&'static str> {
        let is_spoken = self.utterance().is_some();
        let kinds = [is_spoken, self.silence.is_some(), self.keys.is_some()].into_iter().filter(|&kind| kind).count();
        let has_bad_then = self.then.as_ref().is_some_and(|then| then.utterance().is_none() || !is_spoken);
        let (stops, talks_on) = (self.expect.stops_within.is_some(), self.expect.keeps_talking);
        let lacks_barge_in = (stops || talks_on) && self.barge_in.is_none();
        let problems = [
            (kinds == 0, "a turn needs `user` (the caller's words), `audio`, `silence_ms` or `keys`"),
            (kinds > 1, "a turn is speech, `silence_ms` or `keys`; split it in two"),
            (has_bad_then, "`then` follows a spoken turn, and needs `user` or `audio`"),
            (lacks_barge_in, "`stops_within_ms` and `keeps_talking` need `barge_in_ms`"),
            (stops && talks_on, "a bot cannot both stop and keep talking"),
            (self.barge_in.is_some() && !self.wait_for.is_empty(), "a turn either barges in or waits for a phrase"),
            (self.expect.stays_asleep && self.wake == Some(true), "`stays_asleep` is played with no wake word"),
            (self.expect.has_lost_digits(), "put a long number in quotes, or it loses digits"),
        ];
        problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
    }
}

/// Checks each turn as it is parsed, so that an error has that turn's line.
pub(crate) fn playable_turns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Turn>, D::Error> {
    let turns: Vec<Turn> = Vec::<Playable>::deserialize(deserializer)?.into_iter().map(|turn| turn.0).collect();
    if turns.is_empty() {
        return Err(de::Error::custom("there must be at least one turn, such as `- user: Where is my parcel?`"));
    }
    Ok(turns)
}

struct Playable(Turn);

impl<'de> Deserialize<'de> for Playable {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PlayableVisitor)
    }
}

struct PlayableVisitor;

impl<'de> Visitor<'de> for PlayableVisitor {
    type Value = Playable;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a turn, such as `- user: Where is my parcel?`")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Playable, A::Error> {
        let turn = Turn::deserialize(de::value::MapAccessDeserializer::new(map))?;
        turn.problem().map_or(Ok(Playable(turn)), |problem| Err(de::Error::custom(problem)))
    }
}
