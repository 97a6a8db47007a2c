//! What logs call their columns and their speakers. Case, spaces, punctuation and a closing number do not count.

use std::sync::LazyLock;

use format::sheet::loose;

const CALLERS: &[&str] = &["caller", "user", "customer", "client", "visitor", "用户", "客户", "顾客"];
const BOTS: &[&str] =
    &["bot", "assistant", "agent", "ai", "chatbot", "voicebot", "model", "机器人", "客服", "助手", "智能客服"];
const QUESTIONS: &[&str] = &["question", "query", "input", "prompt", "问题", "提问", "输入"];
const REPLIES: &[&str] = &["reply", "response", "answer", "output", "回复", "回答", "答复"];
const TEXT: &[&str] =
    &["text", "content", "message", "utterance", "transcript", "said", "says", "words", "内容", "文本", "消息", "说"];

pub(crate) const CALL: &[&str] = &[
    "call",
    "call_id",
    "conversation",
    "conversation_id",
    "session",
    "session_id",
    "通话",
    "通话id",
    "会话",
    "会话id",
];
pub(crate) const SPEAKER: &[&str] = &[
    "speaker",
    "role",
    "party",
    "sender",
    "from",
    "author",
    "who",
    "side",
    "direction",
    "is_bot",
    "说话人",
    "发言人",
    "发送者",
    "角色",
];
pub(crate) const TURNS: &[&str] = &["turns", "messages"];
pub(crate) const NUMBER: &[&str] = &["turn", "turn_index", "轮次"];
pub(crate) const DATE: &[&str] = &["date", "day", "日期"];
pub(crate) const TIME: &[&str] =
    &["time", "timestamp", "datetime", "started", "started_at", "start_time", "created_at", "时间"];
pub(crate) const SCENARIO: &[&str] = &["scenario", "场景"];
pub(crate) const HANDOFF: &[&str] = &["handoff", "transferred", "转人工"];
pub(crate) const ENDED_BY: &[&str] = &["ended_by", "hung_up_by", "挂断方"];
pub(crate) const AUDIO: &[&str] = &["audio", "录音"];
pub(crate) const BOT_AUDIO: &[&str] = &["bot_audio", "reply_audio"];
pub(crate) const LANGUAGE: &[&str] = &["language", "lang"];

/// Columns and worksheets that are about the calls, and hold nothing that was said in them.
const NOTES: &[&str] = &[
    "note",
    "notes",
    "comment",
    "comments",
    "description",
    "summary",
    "readme",
    "cover",
    "about",
    "info",
    "id",
    "name",
    "label",
    "labels",
    "tags",
    "category",
    "cause",
    "reason",
    "topic",
    "intent",
    "status",
    "备注",
    "说明",
    "封面",
    "汇总",
    "姓名",
    "标签",
    "类别",
    "原因",
    "意图",
    "状态",
];

/// Whose words a column holds, by its name.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Caller,
    Bot,
    /// The caller's, unless another column says who speaks.
    Text,
}

static NAMES: LazyLock<Vec<(String, Holds)>> = LazyLock::new(|| {
    let joined = |sides: &[&str], nouns: &[&str], holds| -> Vec<(String, Holds)> {
        let of_side =
            |side| [&[""], nouns, TEXT].concat().into_iter().map(move |noun| (format!("{side}{noun}"), holds));
        sides.iter().flat_map(of_side).collect()
    };
    let texts = TEXT.iter().chain(QUESTIONS).map(|name| (name.to_string(), Holds::Text)).collect();
    let callers = joined(CALLERS, &[QUESTIONS, REPLIES].concat(), Holds::Caller);
    [callers, joined(REPLIES, &[], Holds::Bot), joined(BOTS, REPLIES, Holds::Bot), texts].concat()
});

fn plain(name: &str) -> String {
    loose(name).trim_end_matches(char::is_numeric).into()
}

pub(crate) fn holds(name: &str) -> Option<Holds> {
    let name = plain(name);
    NAMES.iter().find(|(known, _)| *known == name).map(|(_, holds)| *holds)
}

pub(crate) fn is_among(name: &str, names: &[&str]) -> bool {
    let name = plain(name);
    names.iter().any(|known| loose(known) == name)
}

pub(crate) fn is_notes(name: &str) -> bool {
    is_among(name, NOTES)
}

/// Of a column that gives a call's details, and none of its words.
pub(crate) fn is_detail(name: &str) -> bool {
    is_among(name, &[CALL, NUMBER, DATE, TIME, SCENARIO, HANDOFF, ENDED_BY, AUDIO, BOT_AUDIO, LANGUAGE].concat())
}

/// Those that a header is known by.
pub(crate) fn all() -> Vec<&'static str> {
    NAMES.iter().map(|(name, _)| name.as_str()).chain([CALL, SPEAKER, TURNS, DATE, TIME, BOT_AUDIO].concat()).collect()
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Speaker {
    Caller,
    Bot,
    /// Who took the call over from the bot.
    Person,
    /// What was never said aloud.
    System,
}

impl Speaker {
    pub(crate) fn named(typed: &str) -> Option<Self> {
        match loose(typed).as_str() {
            name if CALLERS.contains(&name) => Some(Self::Caller),
            name if BOTS.contains(&name) || REPLIES.contains(&name) => Some(Self::Bot),
            "operator" | "humanagent" | "人工" | "人工客服" | "坐席" => Some(Self::Person),
            "system" | "tool" | "function" | "developer" | "系统" => Some(Self::System),
            _ => None,
        }
    }

    pub(crate) fn parse(typed: &str) -> Result<Self, String> {
        Self::named(typed)
            .ok_or_else(|| format!("the speaker `{typed}` is unknown; write caller, bot, operator or system"))
    }
}

/// What exports write where they have no value.
pub(crate) fn is_placeholder(typed: &str) -> bool {
    typed.len() <= 12
        && matches!(loose(typed).as_str(), "" | "na" | "nan" | "nat" | "null" | "none" | "unknown" | "无" | "未知")
}
