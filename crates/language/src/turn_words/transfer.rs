//! Words about passing the call to a person.

use std::sync::LazyLock;

use super::{Pattern, clauses, is_question, sentences};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transfer<'a> {
    /// The bot keeps the call until the caller agrees.
    Offered(&'a str),
    Announced(&'a str),
    /// The bot says that nobody took the call, or will.
    Failed,
}

const PERSON: &str = "agent|human|person|colleague|someone|somebody|specialist|representative|advis[eo]r|operator|\
    supervisor|manager|member of|team member";

static MENTION: LazyLock<Pattern> = LazyLock::new(|| {
    let english = format!(
        "\\b(transfer|transferring|transfering|connect|connecting|forward|forwarding|route|routing|redirect|redirecting) \
         (you|your call|the call|this call)( (to|with|now|over|through|right|straight|back|there|across|if|in|at|shortly|and|so|please)\\b|$)|\
         ^(transferring|connecting)( now| to .*)?$|\\b(youre|you are|youll|you will|call is|call will) (now )?(be|being) (now )?(transferred|connected)|\
         \\b(put|putting|patch|patching) (you|your call) (straight |right )?through|\\b(pass|passing|hand|handing) (you|your call) (over|to|on|across|off)|\
         \\b(get|getting) you (over |through )?to (an?|our|the|my|some)|\
         \\b(get|getting|bring|bringing|fetch|fetching) (in |you )?(an? |my |one of our )?(\\w+ )?({PERSON})s?( (on the line|for you|to help( you)?|who can .*|with (that|this)|now|right (now|away)))*$|\
         \\bnext available|\\b({PERSON}) will be (right )?with you"
    );
    Pattern::new(&format!(
        "{english}|转接|转(到|给|至)?(人工|专员|客服|主管|同事)|(为|帮|给)(您|你)接通|接通人工|排队等待"
    ))
});

static REFUSAL: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        "\\b(cant|cannot|can not|couldnt|could not|wont|will not|unable to|not able to|wasnt able to|no need to|dont need to|\
         failed to)( \\w+)? (transfer|connect|forward|put|pass|hand|get|reach)\\b|\\btransfer (has )?(failed|did not|didnt)|\
         \\b(no one|nobody|no (\\w+ )?(agents?|colleagues?|operators?)|none of our \\w+) (is |are |was |were )?(currently )?(available|free|answer)|\
         (无法|不能|没法|未能|不支持)@{0,3}(转接|转人工|接通)|转接(失败|不成功)|无人接听|(没有|暂无)@{0,4}(坐席|客服|人工)",
    )
});

/// The caller is told to stay in a queue, so a person may still come.
static QUEUE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r"\b(please (hold|wait)|stay on the line|queue|try(ing)? another)\b|排队|稍等|不要挂|继续等")
});

/// What makes a mention an offer, within its clause.
static POSSIBLE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"\b(can|could|may|might|happy to|able to|like me to|want me to|like to|want to|shall i|should i)( \w+){0,2} (transfer|connect|forward|route|put|patch|pass|hand|get|bring|be)\b|\bbefore i\b|(可以|能|可)@{0,4}(转|接通)",
    )
});

/// The same, anywhere in its sentence.
static CONDITION: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"\b(if|unless|otherwise|should you|press \w+|just say)\b|如果|如需|若需|是否|要不要|需不需要|的话|请按|请说",
    )
});

/// It is happening, whatever else the sentence says.
static UNDER_WAY: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(
        r"\b(transferr?ing|connecting|putting|passing|handing|being|while (i|we))\b|\bif you( ?ll| will| can| could)?( just| please)? (hold|wait|stay|bear)\b|正在",
    )
});

/// Where things stand at the end of the text.
pub fn transfer(text: &str) -> Option<Transfer<'_>> {
    let mut found = None;
    for sentence in sentences(text) {
        for clause in clauses(sentence) {
            let is_offer = POSSIBLE.is_in(clause) || CONDITION.is_in(sentence) || is_question(sentence);
            found = match found {
                _ if REFUSAL.is_in(clause) && !QUEUE.is_in(text) => Some(Transfer::Failed),
                _ if REFUSAL.is_in(clause) || !MENTION.is_in(clause) => found,
                Some(Transfer::Announced(_)) => found,
                _ if is_offer && !UNDER_WAY.is_in(sentence) => Some(Transfer::Offered(sentence)),
                _ => Some(Transfer::Announced(sentence)),
            };
        }
    }
    found
}
