//! A call and its turns.

use std::collections::{BTreeMap, BTreeSet};

use audio::{Millis, Span};
use itertools::Itertools;
use language::mishearing::{Mishearings, Slip};
use language::turn_words::Promise;
use serde::{Deserialize, Serialize};

use super::{
    CallerOrigin, CallerReading, Comparison, ContentFaults, Echo, Meaning, Network, PathProbe, PhraseEvidence, Quote,
    ReplyDelivery, ReplyReading, Telemetry, Transcript, TurnTiming, VoiceFaults,
};
use crate::case::Sign;
use crate::recording::{Cost, Entry, LineKind, NotConnected, Reactions, TargetInfo};
use crate::target::Observable;

/// Times are on the caller track.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CallEvidence {
    pub target: TargetInfo,
    pub line: Option<LineKind>,
    /// The whisper model that made the transcripts.
    pub model: String,
    /// The first one.
    pub rig_fault: Option<RigFault>,
    /// How the bench differed from its profile, short of a rig fault.
    pub bench_notes: Vec<String>,
    /// The first way in which the other end broke the line's protocol.
    pub peer_fault: Option<String>,
    /// Why the turns after the last of `turns` were not played.
    pub derailed: Option<String>,
    pub hung_up: bool,
    pub not_connected: Option<NotConnected>,
    pub network: Option<Network>,
    /// What showed that the call was being passed to a person, after the last of `turns`.
    pub handoff: Option<String>,
    /// A transfer was announced, and nothing bore it out.
    pub handoff_is_unconfirmed: bool,
    pub greeting: Option<String>,
    /// One for each phrase that the case expects before its first turn.
    pub greeting_phrases: Vec<PhraseEvidence>,
    /// `None` if the caller had no voice.
    pub caller_origin: Option<CallerOrigin>,
    pub echo: Option<Echo>,
    /// Telemetry came from several calls that fit this one equally well, and was left out.
    pub telemetry_is_ambiguous: bool,
    /// What the bot reported of its state and tools anywhere in the call, or said that it would.
    #[serde(rename = "insights")]
    pub observables: BTreeSet<Observable>,
    /// `None` for a scripted caller, and after a rig fault.
    pub reactions: Option<Reactions>,
    pub cost: Cost,
    /// The model that gave the turns' `ratings`. `None` if none is set.
    pub judge_model: Option<String>,
    /// Only the turns that were played.
    pub turns: Vec<TurnEvidence>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RigFault {
    /// Nothing from here on can be trusted.
    #[serde(rename = "at_ms")]
    pub at: Millis,
    pub reason: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TurnEvidence {
    /// Until the caller's next turn, or the end of the call.
    pub window: Span,
    pub timing: TurnTiming,
    pub latency: Option<Delay>,
    /// The same up to the first sound of any kind, such as a chime.
    pub first_sound_latency: Option<Delay>,
    /// The same up to the answer, where a filler came first.
    pub answer_latency: Option<Delay>,
    /// The holding phrase that the reply ends on.
    pub open_promise: Option<Promise>,
    /// The rig waited out `answer_timeout_ms` after it.
    pub gave_up_on_answer: bool,
    /// When the time-out for the reply passed, if none had begun.
    #[serde(rename = "timed_out_at_ms")]
    pub timed_out_at: Option<Millis>,
    /// For a barge-in: from the caller's start until the bot fell silent.
    pub stop: Option<Delay>,
    /// In a room: the least and the most that `stop` can be.
    #[serde(rename = "stop_range_ms")]
    pub stop_range: Option<[Millis; 2]>,
    /// All that the bot said in the turn, in order.
    pub said: Vec<Transcript>,
    /// The model that heard the turn in place of the call's own, since it did not pass at first.
    pub heard_again_by: Option<String>,
    pub standing_answers: Vec<String>,
    /// The reply to the last of them, or else to the turn.
    pub last_reply: Option<Span>,
    pub content: ContentFaults,
    pub voice: VoiceFaults,
    /// One for each phrase that the turn expects or forbids.
    pub phrases: Vec<PhraseEvidence>,
    pub delivery: Option<ReplyDelivery>,
    /// Where an apology is expected and the transcript has none: the nearest that the audio comes to one.
    pub near_apology: Option<PhraseEvidence>,
    /// The apology against the turn's `apology_like`.
    pub reference: Option<Comparison>,
    /// The bot's sounds that are not speech, from the caller's start on.
    pub sounds: Vec<Span>,
    /// Every sample that came back was zero.
    pub line_was_dead: bool,
    pub probe: Option<PathProbe>,
    /// The rig stopped waiting for the end of the reply.
    pub overran: bool,
    pub wake_word_played: bool,
    /// By the target's sign. `None` where nobody asked.
    pub woke: Option<bool>,
    pub device_checks: Vec<DeviceCheck>,
    pub telemetry: Telemetry,
    /// Where the reply differs from the text that the bot meant to say.
    pub misspoken: Vec<Slip>,
    /// The rig's transcript of a synthesiser against the text that it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_text: Option<Mishearings>,
    /// The turn was not sent to a bot that takes text.
    pub was_left_out: bool,
    /// The bot's transcript against the case's text.
    pub mishearings: Option<Mishearings>,
    pub control: Option<Control>,
    pub caller_arousal: Option<f64>,
    /// `None` if the bot did not speak.
    pub reply_reading: Option<ReplyReading>,
    /// Of the case's text. `None` if it gives none.
    pub caller_reading: Option<CallerReading>,
    /// Whether the last of `standing_answers` is a yes or a no.
    pub standing_answer_agrees: Option<bool>,
    /// The details that `standing_answers` give.
    pub standing_answers_give: BTreeMap<Sign, Quote>,
    /// One for each of the turn's `means` and `never_means`.
    pub meanings: Vec<Meaning>,
    /// One for each fact of the case and the policy.
    pub facts: Vec<Meaning>,
    pub ratings: Vec<Rating>,
}

/// The parts of a call that the second ASR model hears.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rehearing {
    pub greeting: bool,
    pub turns: BTreeSet<usize>,
}

/// A wait between the caller's side and the bot's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delay {
    /// `raw` less `path_delay`.
    #[serde(rename = "ms")]
    pub value: Millis,
    #[serde(rename = "raw_ms")]
    pub raw: Millis,
    /// The rig's own round trip, where it was measured.
    #[serde(rename = "path_delay_ms")]
    pub path_delay: Option<Millis>,
    /// Of the alignment. `None` on a sound card whose path was not measured.
    #[serde(rename = "uncertainty_ms")]
    pub uncertainty: Option<Millis>,
}

/// The rig's own transcript of the caller's audio. It shows whether the clip or the bot caused a mishearing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Control {
    pub text: String,
    pub mishearings: Option<Mishearings>,
    pub phrases: Vec<PhraseEvidence>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeviceCheck {
    pub name: String,
    pub passed: bool,
    pub output: String,
}

impl CallEvidence {
    /// Adds the reacting caller's reactions and the cost. `rig_fault` must be set first.
    pub fn add_callers_account(&mut self, entries: &[Entry]) {
        self.reactions = Reactions::of(entries).filter(|_| self.rig_fault.is_none());
        self.cost = Cost::of(entries);
    }
}

impl TurnEvidence {
    /// `None` if the bot did not speak.
    pub fn reply_text(&self) -> Option<String> {
        let mut texts = self.said.iter().map(|said| &said.text).filter(|text| !text.is_empty());
        (!self.said.is_empty()).then(|| texts.join(" "))
    }

    pub fn phrase(&self, phrase: &str) -> Option<&PhraseEvidence> {
        self.phrases.iter().find(|evidence| evidence.phrase == phrase)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    pub rubric: String,
    /// From 1 to 5. `None` if the model gave none.
    pub score: Option<u8>,
    /// The model's own, or why there is no score.
    pub reason: String,
    pub model: String,
    /// Words of the bot's that try to instruct the judge.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appeal: Option<String>,
}

pub const EVIDENCE_FILE: &str = "evidence.json";
