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
    Wait(Promise),
    Lookup(Promise),
    /// "I'll check": firm only if the caller has been told nothing yet.
    Intention,
    Courtesy,
    Question,
    Request,
    Statement,
}

const PARTICLES: &str = "哦|噢|哟|呀|啊|哈|呢|吧|的|亲";
const SHORT_WHILE: &str = "一?下下?|一等|片刻|一小?会儿?";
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
        (this|it|that) ?(will|ll|may|might|should)( only| just)? (take|be)|(ill|i will) be (right )?(back|with you|back with you) in";
    let time = "(one|1|a) (quick |brief |more )?(moment|minute|sec|second|mo|tick)|\
        (a few|a couple of|a couple|two|2) (more )?(moments|seconds|secs)";
    let hold = "(hold|hang) (on|tight)|hold( the line)?|wait|bear with (me|us)|stay (on the line|with me)|stand by|\
        (ill |i will )?be right (back|with you)|(im )?(almost|nearly) (there|done)";
    let reason = "(while|whilst|as) .*|(so|and) (i|ill|let me) .*|let me .*";
    let english = format!(
        "^(({COURTESIES}|{lead}) )*(({time})( to .*)?|{hold})( ({COURTESIES}|for|longer|{time}))*( ({reason}))?$"
    );
    let mandarin = format!(
        "((稍等|稍候|稍作等待|等我|给我(一点时间|几秒钟?)|不要(挂机|离开)|别挂机|马上就好)(我|{SHORT_WHILE}|[\\d ]*@{{0,3}}(分钟|秒钟?))*|\
         (等|等待|等候)({SHORT_WHILE}))({PARTICLES}|好吗|可以吗|谢谢)*$"
    );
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
    let mandarin = format!(
        "(让我|我|正在|这边|马上|这就|现在|还在|(帮|为|给|替)(您|你))(来|先|去|再)*\
         (查询|查看|查找|查查|查一查|查|看看|看一看|看|核实|核对|确认|检索|搜索|找找|找)+(一?下下?|中)?\
         (@{{0,8}}(订单|信息|情况|记录|状态|物流|进度|账户|账单|资料|问题|结果|航班|余额|天气|库存|预约|系统|时间|原因))?\
         (一下|{PARTICLES})*$|^(查询|核实|处理)中$"
    );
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

/// It is the caller who must speak or act next.
static REQUEST: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "\\b((tell|give|read|send|dm) (me|us)|(please|you) (provide|share|say|enter|confirm|spell)|(once|when|if) you \\w+ (me|us|your|the)|\
         (i|we) (have|get|need) your|let me (have|get) your|(what is|whats) (your|the)|if you need)\\b|\
         (请|麻烦|您|你|辛苦|能否)@{0,3}(提供|告知|告诉我|复制|输入|点击|选择|(说|报|发)一?下)",
    )
});

/// The result is given already, or is put off beyond this call.
static SETTLED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "\\b(let (me|us|you) know|get back|(call|ring|email|text|contact|update) you|follow up|be in touch|later|tomorrow|\
         within|hours|days|as soon as|(and|but) (it|its|your|there|theres|i see|i can see)|try again)\\b|^(checking|searching) \\w+ (is|are|has|have|can|will)\\b|\
         (查|看|找)(到|了|过)|耐心等|回电|联系您|通知您|回复您",
    )
});

/// Whether the text ends on a holding phrase.
pub fn promise(text: &str) -> Option<Promise> {
    if matches!(transfer(text), Some(Transfer::Announced(_))) {
        return None;
    }
    let all: Vec<Clause> = sentences(text).flat_map(classified).collect();
    let place = all.iter().rposition(|clause| matches!(clause, Clause::Question | Clause::Request | Clause::Statement));
    let before = place.map(|place| all[place]);
    let promises = all[place.map_or(0, |place| place + 1)..].iter().filter_map(|&clause| match (clause, before) {
        (Clause::Wait(promise), _) => Some(promise),
        // "Tell me the number, and I'll check."
        (_, Some(Clause::Request)) => None,
        (Clause::Lookup(_), Some(Clause::Question)) | (Clause::Intention, Some(_)) => Some(Promise::Loose),
        (Clause::Lookup(promise), _) => Some(promise),
        (Clause::Intention, None) => Some(Promise::Firm),
        _ => None,
    });
    promises.max()
}

fn classified(sentence: &str) -> impl Iterator<Item = Clause> {
    let mut has_request = false;
    clauses(sentence).enumerate().map(move |(place, clause)| {
        let kind = kind(clause);
        has_request |= kind == Clause::Request;
        match kind {
            // The bot may wait for a yes to "Could you hold?".
            Clause::Wait(_) if is_question(sentence) => Clause::Wait(Promise::Loose),
            Clause::Wait(_) => kind,
            _ if has_request => Clause::Request,
            _ if is_question(sentence) => Clause::Question,
            Clause::Statement if place > 0 && is_name(clause) => Clause::Courtesy,
            _ => kind,
        }
    })
}

fn kind(clause: &str) -> Clause {
    match clause {
        _ if SETTLED.is_in(clause) => Clause::Statement,
        _ if WAIT.is_in(clause) => Clause::Wait(Promise::Firm),
        _ if REQUEST.is_in(clause) => Clause::Request,
        _ if LOOKING.is_in(clause) => Clause::Lookup(Promise::Firm),
        _ if WILL_LOOK.is_in(clause) => Clause::Intention,
        _ if MAY_GO_ON.is_in(clause) => Clause::Lookup(Promise::Loose),
        _ if COURTESY.is_in(clause) => Clause::Courtesy,
        _ => Clause::Statement,
    }
}

/// As in "One moment, Sarah."
fn is_name(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().collect();
    words.len() <= 2 && words.iter().all(|word| word.starts_with(char::is_uppercase) && !word.starts_with("I'"))
}
