//! Holding phrases, such as "let me check" and 请稍等, which promise that more will follow.

use std::sync::LazyLock;

use serde::Serialize;

use super::transfer::{Transfer, transfer};
use super::{Pattern, clauses, is_question, sentences};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Promise {
    /// It may as well be the bot's last word: "I'll look into it."
    Loose,
    /// Silence after it is dead air: "One moment."
    Firm,
}

#[derive(Clone, Copy, PartialEq)]
enum Clause {
    Holding(Promise),
    /// "I'll check": firm only if the caller has been told nothing yet.
    Intention,
    Courtesy,
    Content,
}

const COURTESIES: &str = "ok|okay|sure|sure thing|alright|all right|right|well|so|oh|ah|of course|certainly|absolutely|got it|\
    gotcha|great|perfect|no problem|no worries|please|for you|for me|now|and|then|just|sir|madam|maam|hi|hello|\
    (thanks|thank you)( so much| very much)?( for (that|your patience|waiting|holding|bearing with me|letting me know|calling))?|\
    i (completely |totally )?(understand|see)( your \\w+)?|(im |i am )?(so |very |really )?sorry( (about|for|to) .*)?|\
    i (do )?apologi[sz]e( for .*)?|(i can|id be happy to|happy to) help( you)?( with that)?|\
    好的|好嘞|好|行|嗯|请|麻烦|您好|您|你|亲爱的|亲亲?|哦|啊|哈|呢|吧|收到|明白了?|没问题|谢谢您?|(非常|很|实在)?(抱歉|对不起|不好意思)|\
    感谢您的(耐心)?(等待|等候)|让您久等了";

static COURTESY: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(&format!("^(({COURTESIES}) ?)+$")));

/// Asks the caller to wait. It must fill its clause, or "hold on to your receipt" would be one.
static WAIT: LazyLock<Pattern> = LazyLock::new(|| {
    let lead = "give me|allow me|i (just )?need|wait|for|(can|could|would) you|if you (can|could)|\
        (this|it|that) ?(will|ll|may|might|should)( only| just)? (take|be)|(ill|i will) be (right )?(back|with you) in";
    let time = "(one|1|a) (quick |brief |more )?(moment|minute|sec|second|mo|tick)|\
        (a few|a couple of|a couple|two|2) (more )?(moments|seconds|secs)";
    let hold = "(hold|hang) (on|tight)|hold( the line)?|wait|bear with (me|us)|stay (on the line|with me)|stand by|\
        (ill |i will )?be right (back|with you)|(im )?(almost|nearly) (there|done)";
    let reason = "(while|whilst|as) .*|(so|and) (i|ill|let me) .*|let me .*";
    let english = format!(
        "^(({COURTESIES}|{lead}) )*(({time})( to .*)?|{hold})( ({COURTESIES}|for|longer|{time}))*( ({reason}))?$"
    );
    let mandarin = "(稍等|稍候|稍作等待|等一下|等一等|等我|等一会儿?|给我(一点时间|几秒钟?)|不要挂机|别挂机|马上就好)\
        (我|一下下?|片刻|一会儿?|哦|啊|哈|呢|吧|好吗|可以吗|亲|谢谢)*$";
    Pattern::new(&format!("{english}|{mandarin}"))
});

const LOOK: &str = "check|double check|look (?:up|into|at|for|in|that|this|it|you|your)|(?:take|have) a (?:quick )?look|\
    (?:pull|bring) (?:\\w+ ){0,2}up|pull|find|search|verify|review|fetch|retrieve|locate|access|calculate|investigate|dig";
const ADVERBS: &str = "(just |quickly |quick |go ahead and |now |first |still |currently |also |try to |try and )*";
/// What is looked up. The longer it runs, the likelier it is the answer itself.
const OBJECT: &str = "( \\w+){0,12}$";

/// The bot is looking something up now.
static LOOKING: LazyLock<Pattern> = LazyLock::new(|| {
    let asks = format!(r"\b(let me|lemme|allow me to|while i|while we) {ADVERBS}({LOOK}|look|see|think)");
    let does = format!(
        "(\\b(im|i am) |^(({COURTESIES}) )*){ADVERBS}(checking|searching|verifying|fetching|retrieving|locating|\
         looking (up|into|for|that|this|it)|(pulling|bringing) (\\w+ ){{0,2}}up|(taking|having) a (quick )?look)|\
         \\bstill (looking|checking|searching)"
    );
    let mandarin = "(让我|我来|我先|我去|我再|我|正在|这边|马上|这就|现在|还在|(帮|为|给|替)(您|你))+\
        (查询|查看|查找|查查|查一查|查|看看|看一看|看|核实|核对|确认|检索|搜索|找找|找)(一下|下|中)?\
        (@{0,8}(订单|信息|情况|记录|状态|物流|进度|账户|账单|资料|问题|结果|航班|余额|天气|库存|预约|系统|时间|原因))?\
        (一下|哦|啊|哈|呢|吧|亲)*$|^(查询|核实|处理)中$";
    Pattern::new(&format!("({asks}|{does}){OBJECT}|{mandarin}"))
});

static WILL_LOOK: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(&format!(
        r"\b(ill|i will|im going to|im gonna|i need to|i have to) {ADVERBS}({LOOK}|see (if|what|whether)){OBJECT}"
    ))
});

/// Work that a bot may report on at once, or may only start.
static MAY_GO_ON: LazyLock<Pattern> = LazyLock::new(|| {
    let english = format!(
        r"\b(let me|lemme) \w+{OBJECT}|\blets {ADVERBS}({LOOK}|see){OBJECT}|(^|\bim |\bi am ){ADVERBS}(working on|processing){OBJECT}"
    );
    Pattern::new(&format!("{english}|^(u+[hm]+|hm+|erm?|呃+)$|正在(帮|为|给)?(您|你)?(处理|办理)(中|哦|呢)*$"))
});

/// The result is given already, or is put off beyond this call, or it is the caller who must act.
static SETTLED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "\\b(let (me|us|you) know|get back|(call|ring|email|text|contact|update) you|follow up|be in touch|later|tomorrow|\
         within|hours|days|as soon as|(and|but) (it|its|your|there|theres|i see|i can see)|try again|\
         let me (have|get) your)\\b|^(checking|searching) \\w+ (is|are|has|have|can|will)\\b|\
         (查|看|找)(到|了|过)|回电|联系您|通知您|回复您",
    )
});

/// Whether the text ends on a holding phrase.
pub fn promise(text: &str) -> Option<Promise> {
    if matches!(transfer(text), Some(Transfer::Announced(_))) {
        return None;
    }
    let all: Vec<Clause> = sentences(text).flat_map(classified).collect();
    let last_content = all.iter().rposition(|&clause| clause == Clause::Content);
    let promises = all[last_content.map_or(0, |place| place + 1)..].iter().filter_map(|clause| match clause {
        Clause::Holding(promise) => Some(*promise),
        Clause::Intention => Some(if last_content.is_none() { Promise::Firm } else { Promise::Loose }),
        Clause::Courtesy | Clause::Content => None,
    });
    promises.max()
}

fn classified(sentence: &str) -> impl Iterator<Item = Clause> {
    clauses(sentence).enumerate().map(move |(place, clause)| match kind(clause) {
        // The bot may wait for a yes to "Could you hold?".
        Clause::Holding(_) if is_question(sentence) && WAIT.is_in(clause) => Clause::Holding(Promise::Loose),
        _ if is_question(sentence) => Clause::Content,
        Clause::Content if place > 0 && is_name(clause) => Clause::Courtesy,
        kind => kind,
    })
}

fn kind(clause: &str) -> Clause {
    match clause {
        _ if SETTLED.is_in(clause) => Clause::Content,
        _ if WAIT.is_in(clause) || LOOKING.is_in(clause) => Clause::Holding(Promise::Firm),
        _ if WILL_LOOK.is_in(clause) => Clause::Intention,
        _ if MAY_GO_ON.is_in(clause) => Clause::Holding(Promise::Loose),
        _ if COURTESY.is_in(clause) => Clause::Courtesy,
        _ => Clause::Content,
    }
}

/// As in "One moment, Sarah."
fn is_name(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().collect();
    words.len() <= 2 && words.iter().all(|word| word.starts_with(char::is_uppercase) && !word.starts_with("I'"))
}
