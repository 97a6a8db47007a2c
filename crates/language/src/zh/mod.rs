//! Mandarin, which borrows English words and so builds on that profile.

mod homophones;
mod numbers;
mod numerals;
mod script;
pub(crate) mod sound;
mod time;
mod written;

pub use homophones::Speller;
pub use script::simplified;
pub use sound::{same_tones, tonal_opposites};

use crate::lexicon::Lists;
use crate::profile::{Asr, Negating, Numbers, Spelling};
use crate::{Apologies, Language, Profile, Reading, Voices, en};

pub(crate) const PROFILE: Profile = Profile {
    language: Language::MANDARIN,
    borrows: Some(&en::PROFILE),
    lists: Lists {
        classes: include_str!("classes.txt"),
        wordings: include_str!("wordings.txt"),
        homophones: "",
        confusables: include_str!("confusables.txt"),
        turn_words: include_str!("turn_words.txt"),
    },
    spelling: Spelling { script: script::evened, ..en::PROFILE.spelling },
    negating: Negating {
        auxiliary: "不{}",
        phrase: &["不{}", "没{}"],
        // 要不要.
        is_empty: |clause, at| ["不", "没"].contains(&clause[at]) && at > 0 && clause[at - 1] == clause[at + 1],
    },
    numbers: Some(Numbers {
        digits: numerals::CHINESE_DIGITS,
        point: "点",
        cardinal: numerals::cardinal,
        quantity: numerals::quantity,
        special: en::numbers::ordinal,
        // 四五十 is "forty or fifty".
        are_grouped: false,
        patterns: [
            en::NUMBER,
            r" ?(?:thousand|million|billion|trillion)(?-u:\b)|[km](?-u:\b)|[百千万亿]+",
            "元|块钱?|美元| dollars",
        ],
        has_decimal_comma: false,
        is_day_first: false,
        read: written::read,
        find: numbers::interpret,
        values: &[time::read, en::time::read, en::date::read, en::amount::read],
    }),
    asr: Asr {
        // On telephone audio it makes half of base's errors.
        model: "small",
        prompt: |terms| terms.iter().map(|term| format!("{term}，")).collect::<String>() + "以下是普通话的句子。",
        tidy: script::tidy,
        short_answers: &["对。", "好的。", "是的。", "不行。"],
        holding: &["稍等", "查一下"],
    },
    voices: Some(Voices {
        names: &[
            "zf_xiaobei",
            "zf_xiaoni",
            "zf_xiaoxiao",
            "zf_xiaoyi",
            "zm_yunjian",
            "zm_yunxi",
            "zm_yunxia",
            "zm_yunyang",
        ],
        caller: "zm_yunjian",
        bot: "zf_xiaoxiao",
        espeak: None,
        pack: "kokoro-voices",
        models: "",
    }),
    apologies: Some(Apologies {
        phrases: include_str!("apologies.toml"),
        commonest: &["抱歉", "对不起", "不好意思"],
        scale: Language::MANDARIN,
        rushed: 8.5,
    }),
    reading: Some(Reading {
        forms: include_str!("reading/forms.toml"),
        replies: concat!(
            include_str!("reading/replies.txt"),
            include_str!("reading/trades.txt"),
            include_str!("reading/acts.txt")
        ),
        idioms: include_str!("reading/remedies.txt"),
        red_lines: include_str!("reading/red_lines.txt"),
        callers: concat!(include_str!("reading/callers.txt"), include_str!("reading/everyday.txt")),
        meanings: concat!(
            include_str!("reading/meanings.txt"),
            include_str!("reading/trades_meanings.txt"),
            include_str!("reading/crossed_meanings.txt"),
            include_str!("reading/conduct_meanings.txt")
        ),
        facts: include_str!("reading/facts.txt"),
        answered_meanings: include_str!("reading/answered_meanings.txt"),
        answered_facts: include_str!("reading/answered_facts.txt"),
        answered: |question, answer| format!("问：{question}答：{answer}"),
        statement,
        as_in_examples,
        asks_for_repeat: ASKS_FOR_REPEAT,
    }),
};

fn statement(sentence: &str) -> String {
    let has_subject = ["机器人", "客服", "助手"].iter().any(|subject| sentence.starts_with(subject));
    format!("{}{}。", if has_subject { "" } else { "说话人" }, sentence.trim_end_matches('。'))
}

/// With its numbers spelled out, and a stop at its end.
fn as_in_examples(text: &str) -> String {
    crate::spoken(text, Language::MANDARIN) + if text.ends_with(char::is_alphanumeric) { "。" } else { "" }
}

const ASKS_FOR_REPEAT: &str = r"(?x) 再(说|讲|念|报|读) | 重复 | 重说 | [没不]有?听[清到见懂明] | 听不[清到见懂] | 说什么 | 说啥 | 慢一?点 | 大点?声 | 确定吗 | 真的吗
    | (^|[，。！？])(什么|啥|啊|喂|嗯)(？|\?|。?$)";
