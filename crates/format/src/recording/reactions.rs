//! How a reacting caller took each reply, as it decided during the call.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reactions {
    /// One for each turn that was played.
    pub replies: Vec<Reaction>,
    pub ending: Ending,
    /// The caller was still going along with the bot when the call ended.
    pub cooperated: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reaction {
    pub turn: usize,
    /// What the caller had just done.
    pub act: Act,
    /// After the reply.
    pub anger: u8,
    pub stir: Option<Stir>,
}

/// What moved the caller most in a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stir {
    pub trigger: Trigger,
    /// In levels, before the anger is held between 1 and 5.
    pub change: i8,
    /// Which red line it was, or in what way the reply held nothing new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The bot's words, as the caller understood them.
    pub quote: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    RedLine,
    /// The bot asked for the order number that it had been given.
    AskedAgain,
    HumanRefused,
    Silence,
    NothingNew,
    Empathy,
    Solution,
    Handoff,
}

/// What a line of the caller's does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Act {
    Complain,
    Detail,
    GiveNumber,
    WithholdNumber,
    RepeatNumber,
    Confirm,
    Correct,
    Press,
    AskWhen,
    Demand,
    Threaten,
    AskHuman,
    Protest,
    Accept,
    /// A turn that the case wrote out.
    Scripted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    #[strum(to_string = "the caller was offered a solution")]
    Settled,
    #[strum(to_string = "the caller was handed off")]
    HandedOff,
    /// In anger.
    #[strum(to_string = "the caller hung up in anger")]
    HungUp,
    #[strum(to_string = "the turns ran out")]
    OutOfTurns,
    /// The bot ended the call, or broke the line's protocol.
    #[strum(to_string = "the bot ended the call")]
    BotLeft,
    /// The bot ended the call while the rig kept it waiting.
    #[strum(to_string = "the bot ended the call while the rig kept it waiting")]
    LeftWaiting,
}

impl Reactions {
    /// After the last reply.
    pub fn final_anger(&self) -> u8 {
        self.replies.last().map_or(1, |reaction| reaction.anger)
    }
}
