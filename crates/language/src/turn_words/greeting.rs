//! The words with which a call opens.

use std::sync::LazyLock;

use super::{Pattern, is_question, sentences};

const HELLO: &str = "(hello|hi|hey|good (morning|afternoon|evening|day)|welcome|(thanks|thank you) for calling|youve reached)\\b|\
    您好|你好|欢迎|感谢(您的)?(来电|致电)";
const AT_YOUR_SERVICE: &str = "\\b(how (can|may) (i|we) (help|assist|direct)|what can (i|we) (do|help))|\
    (什么|啥)(可以|能|需要)@{0,2}帮|为您服务|需要什么帮助";

static GREETING: LazyLock<Pattern> = LazyLock::new(|| {
    let introduction = "\\b(this is \\w+ (speaking|from|at|with|in)|my name is|\\w+ (speaking|here)$)|我是|工号";
    Pattern::new(&format!("^({HELLO}).*({AT_YOUR_SERVICE}|{introduction})|^(hello|hi|喂)( ?(there|您好|你好))?$"))
});

static NOTICE: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"\bcalls?\b.*\b(record|monitor)|\b(quality|training) (and \w+ )?purposes|录音"));

static INVITATION: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(&format!(
        r"{AT_YOUR_SERVICE}|\b(press|say|tell me|tell us|enter|ask me|go ahead|let me know|listening)\b|请(问|说|讲|按|输入|告诉|描述)"
    ))
});

static OPENER: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(&format!(r"^({HELLO}|喂)|\b(help|question|any(one|body) there)\b|在吗|有人吗|帮个忙|咨询"))
});

/// Whether somebody takes the call with these words: a hello, with a name or an offer of help.
pub fn is_greeting(text: &str) -> bool {
    GREETING.is_in(text)
}

/// Whether the text ends on a notice such as "this call may be recorded", which a greeting usually follows.
pub fn is_notice(text: &str) -> bool {
    !invites_caller(text) && NOTICE.is_in(text)
}

/// Whether the text asks the caller to speak.
pub fn invites_caller(text: &str) -> bool {
    sentences(text).any(|sentence| is_question(sentence) || INVITATION.is_in(sentence))
}

/// The same, short of a question that could as well be part of a reply.
pub fn offers_service(text: &str) -> bool {
    INVITATION.is_in(text)
}

/// Whether a greeting would be a fair reply to these words of the caller's.
pub fn may_prompt_greeting(text: &str) -> bool {
    OPENER.is_in(text)
}
