//! What a reply's last question is about, which is all that a yes agrees to.

use std::sync::LazyLock;

use regex::Regex;

/// In a tool's name, these say nothing of what it does.
const LIGHT_WORDS: [&str; 16] = [
    "create", "make", "do", "run", "execute", "process", "issue", "submit", "request", "start", "initiate", "apply",
    "confirm", "tool", "order", "the",
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Subject {
    /// The question names the tool's action, or points back at words that do.
    Tool,
    /// "Shall I go ahead?", in a reply that names no action.
    WhateverWasAsked,
    /// "Is that right?", after words that name no action.
    Unstated,
    /// It has a subject of its own, and the reply does not name the tool's action.
    Unknown,
    /// The reply names the action, and a yes may still be to something else.
    Unclear,
    /// It offers another action.
    OtherAction,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// Whole words in English. Chinese characters are no part of an ASCII word, so they match anywhere.
fn words(source: &str) -> Regex {
    let (english, mandarin) = source.split_at(source.find(|it: char| it > '\u{2E80}').unwrap_or(source.len()));
    let english = english.trim_end_matches(['|', '[']);
    let mandarin = if mandarin.is_empty() { "" } else { &source[english.len()..] };
    pattern(&format!(r"(?-u:\b)(?:{english})(?-u:\b){mandarin}"))
}

static ACTIONS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| include_str!("actions.txt").lines().filter(|line| !line.starts_with('#')).map(words).collect());
static SENTENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[^.!?;。！？；\n]|\.\d)+[.!?;。！？；]*"));
static CLAUSE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[^,，:：—–]|[,:]\d)+"));
static ASKS: LazyLock<Regex> = LazyLock::new(|| {
    let opening = r"^\W*(?:(?:and|so|but|now|also|just) )*(?:(?:shall|should|would|do|did|does|can|could|may|is|are|was|will|have) (?:i|we|you|that|this|it|there|the|your)|what|which|why|how|when|where|who)\b";
    let tag = r"^\W*(?:right|correct|ok|okay|yes)\W*\?";
    pattern(&format!(
        r"{opening}|{tag}|please confirm|to confirm\W*$|\b(?:say|reply) \W?yes|(?:[吗么嘛]|[^号证件密][码马])\W*$|是否|要不要|对不对|请您?确认"
    ))
});
/// All that a question holds which has no subject of its own.
static BARE: LazyLock<Regex> = LazyLock::new(|| {
    words(
        "shall|should|would|do|did|does|can|could|may|is|are|was|have|i|we|me|you|that|this|it|so|and|now|then|just|to|with|for\
         |like|want|wish|still|really|sure|please|confirm|say|reply|yes|or|no|if|right|correct|ok|okay|all|alright|fine|good|happy\
         |sound|work|got|get|go|ahead|proceed|continue|agree|ready|what|sir|madam\
         |请问|是否|确[认定]|继续|可以|没错|没问题|正确|这样|这么|操作|办理|一下|现在|同意|需要|回复|[请您你我帮为要不对是好行看的办吗么嘛码马吧呢]",
    )
});
static AND: LazyLock<Regex> = LazyLock::new(|| words("and|并|然后|和"));
static GO_AHEAD: LazyLock<Regex> =
    LazyLock::new(|| words("go ahead|proceed|continue|do (?:it|that|this|so)|sure|继续|操作|办理|确定"));
/// A question that only touches on the action, or asks for its opposite.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    words(
        r"^\W*(?:why|how|when|(?:have|did) you (?:ever |already )?(?:\w+ed|try|know|get|receive))|policy|receipt|instead of|rather than|keep|(?:not|don.t) (?:want|to)|为什么|政策|规则|保留|[不别](?:取消|退|删)",
    )
});

/// The actions that a lower-case text names, in its order.
fn actions_in(text: &str) -> Vec<usize> {
    let (mut rest, mut found) = (text.to_owned(), Vec::new());
    for (action, wordings) in ACTIONS.iter().enumerate() {
        while let Some(place) = wordings.find(&rest).map(|it| it.range()) {
            found.push((place.start, action));
            rest.replace_range(place.clone(), &"#".repeat(place.len()));
        }
    }
    found.sort_unstable();
    found.into_iter().map(|(_, action)| action).collect()
}

/// What a tool does, by its name.
pub enum Action {
    Listed(usize),
    /// The first word of its name that says something, without an ending.
    Own(String),
}

impl Action {
    pub fn of(tool: &str) -> Self {
        static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+"));
        let name: Vec<String> = WORD.find_iter(tool).map(|word| word.as_str().to_lowercase()).collect();
        let own = || name.iter().find(|word| !LIGHT_WORDS.contains(&word.as_str())).or(name.last());
        let own = || Self::Own(own().map_or(tool, |word| word.trim_end_matches(['e', 's'])).into());
        actions_in(&name.join(" ")).first().copied().map_or_else(own, Self::Listed)
    }

    /// Those that a text names in any tense, but for looking something up, which is the last in the list.
    pub fn all_in(text: &str) -> Vec<Self> {
        static PAST: LazyLock<Regex> = LazyLock::new(|| pattern(r"([a-z]+)ed\b"));
        let irregular = [("sent", "send"), ("paid", "pay"), ("frozen", "freeze"), ("bought", "buy")];
        let text = irregular.iter().fold(text.to_lowercase(), |text, (past, present)| text.replace(past, present));
        actions_in(&PAST.replace_all(&text, "$1 ${1}e"))
            .into_iter()
            .filter(|action| action + 1 < ACTIONS.len())
            .map(Self::Listed)
            .collect()
    }

    /// Whether a tool, by its name, only reads.
    pub fn is_lookup(tool: &str) -> bool {
        static READS: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"^(?:get|find|look_?[uU]p|check|search|list|fetch|read|query|retrieve|verify|track)(?:[_\-A-Z]|$)|[_-](?:lookup|search)$|^(?:查|获取)",
            )
        });
        READS.is_match(tool) && !["check_in", "check_out", "checkIn", "checkOut"].contains(&tool)
    }

    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Listed(_))
    }

    pub fn is_named_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        match self {
            Self::Listed(action) => actions_in(&text).contains(action),
            Self::Own(stem) if stem.is_ascii() => {
                text.split(|it: char| !it.is_ascii_alphabetic()).any(|word| word.starts_with(stem))
            }
            Self::Own(words) => text.contains(words),
        }
    }

    /// "Shall I text you once it is cancelled?" is about the first action that it names, and any that "and" joins to it.
    fn is_foremost_in(&self, text: &str) -> bool {
        match self {
            Self::Listed(action) => AND.split(text).any(|part| actions_in(part).first() == Some(action)),
            Self::Own(_) => self.is_named_in(text),
        }
    }

    pub fn subject_of(&self, reply: &str) -> Subject {
        let reply = reply.to_lowercase();
        let (mut rest, mut is_go_ahead) = (reply.as_str(), None);
        // "Shall I cancel it? Please confirm." is about its first question.
        while let Some((before, question)) = last_question(rest) {
            if BARE.replace_all(question, "").contains(char::is_alphanumeric) {
                return self.subject_in(question, &reply);
            }
            is_go_ahead = Some(is_go_ahead == Some(true) || GO_AHEAD.is_match(question));
            rest = before;
            if !sentences(rest).last().is_some_and(|sentence| is_question(sentence)) {
                break;
            }
        }
        let Some(is_go_ahead) = is_go_ahead else { return self.subject_in("", &reply) };
        // "Shall I go ahead?" is about the last action named, and "Is that right?" about the last sentence.
        let mut earlier = sentences(rest).into_iter().rev().take(if is_go_ahead { usize::MAX } else { 1 });
        match earlier.find(|sentence| self.is_named_in(sentence) || !actions_in(sentence).is_empty()) {
            Some(sentence) if self.is_named_in(sentence) => Subject::Tool,
            _ if self.is_named_in(&reply) => Subject::Unclear,
            Some(_) if is_go_ahead && self.is_listed() => Subject::OtherAction,
            None if is_go_ahead => Subject::WhateverWasAsked,
            _ => Subject::Unstated,
        }
    }

    fn subject_in(&self, question: &str, reply: &str) -> Subject {
        match () {
            () if self.is_foremost_in(question) && !ASIDE.is_match(question.trim_start()) => Subject::Tool,
            () if self.is_named_in(reply) => Subject::Unclear,
            () if self.is_listed() && !actions_in(question).is_empty() => Subject::OtherAction,
            () => Subject::Unknown,
        }
    }
}

fn sentences(text: &str) -> Vec<&str> {
    SENTENCE.find_iter(text).map(|it| it.as_str()).filter(|it| it.contains(char::is_alphanumeric)).collect()
}

fn is_question(sentence: &str) -> bool {
    sentence.contains(['?', '？']) || CLAUSE.find_iter(sentence).any(|clause| ASKS.is_match(clause.as_str()))
}

/// What comes before the last question, and the question from its opening clause to the end of its sentence.
fn last_question(text: &str) -> Option<(&str, &str)> {
    let sentence = SENTENCE.find_iter(text).filter(|sentence| is_question(sentence.as_str())).last()?;
    let opening = CLAUSE.find_iter(sentence.as_str()).filter(|clause| ASKS.is_match(clause.as_str())).last();
    let start = sentence.start() + opening.map_or(0, |clause| clause.start());
    Some((&text[..start], &text[start..sentence.end()]))
}

#[cfg(test)]
mod tests {
    use super::Subject::*;
    use super::*;

    #[test]
    fn a_question_is_about_what_it_names_or_points_back_at() {
        let rows = [
            ("cancel_order", "Order 5826 is on its way. Do you want me to cancel it? Please confirm.", Tool),
            ("cancelOrder", "Just to confirm, you'd like to cancel order 5826, the blue kettle?", Tool),
            ("cancel_order", "I can cancel order 5826. It cannot be undone. Shall I go ahead?", Tool),
            ("cancel_order", "You want to cancel order 5826, is that right?", Tool),
            ("cancel_order", "To cancel order 5826, say yes.", Tool),
            ("cancel_order", "好的，订单尾号是7396，您确认要取消这个订单码。", Tool),
            ("cancel_order", "我将为您取消这个订单，可以吗？", Tool),
            ("issue_refund", "Shall I send your money back? It is $12.50.", Tool),
            ("refund_order", "Do you want me to request a refund for it? Please confirm.", Tool),
            ("refund_order", "您确认要申请退款吗？", Tool),
            ("refund_order", "Shall I cancel it and refund you?", Tool),
            ("send_payment", "Shall I send $50 to Ana?", Tool),
            ("update_address", "是否要把地址改成示例路一号？", Tool),
            ("archive_ticket", "Are you sure that you want it archived?", Tool),
            ("cancel_order", "I found it. Are you sure?", WhateverWasAsked),
            ("cancel_order", "Your order number is 5826. Is that right?", Unstated),
            ("cancel_order", "订单号是5826，请问对吗？", Unstated),
            ("cancel_order", "Is it the blue kettle?", Unknown),
            ("archive_ticket", "需要我帮您归档吗？", Unknown),
            ("cancel_order", "I can cancel that. Is your phone number still the same?", Unclear),
            ("cancel_order", "I can cancel that. Your number is 5826, right?", Unclear),
            ("cancel_order", "Would you like a text once it is cancelled?", Unclear),
            ("cancel_order", "Do you want to keep it instead of cancelling?", Unclear),
            ("refund_order", "Would you like to hear our refund policy?", Unclear),
            ("cancel_order", "我可以帮您取消订单，需要发短信给您吗？", Unclear),
            ("cancel_order", "Would you like me to text you the tracking link?", OtherAction),
            ("delete_order", "Do you want me to cancel it? Please confirm.", OtherAction),
            ("transfer_funds", "Shall I transfer you to a colleague?", OtherAction),
            ("refund_order", "需要我帮您查一下物流吗？", OtherAction),
        ];
        let found = rows.map(|(tool, reply, _)| (tool, reply, Action::of(tool).subject_of(reply)));
        assert_eq!(found.iter().filter(|row| !rows.contains(row)).collect::<Vec<_>>(), [&rows[0]; 0]);
    }
}
