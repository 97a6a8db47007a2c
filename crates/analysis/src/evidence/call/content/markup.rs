//! Markup, code and a template's holes, as written and as a voice reads them.

use std::ops::Range;
use std::sync::LazyLock;

use format::case::Case;
use format::evidence::{ContentFault, Transcript};
use itertools::Itertools;
use regex::Regex;

use super::asked_for;

const MARKUP: &str = "markup";
const CODE: &str = "code";
const HOLE: &str = "a template's hole";

/// What each is, and how it is written.
const WRITTEN: [(&str, &str); 16] = [
    (HOLE, r"\{\{[^{}\n]{0,60}\}\}|\{%[^\n]{1,80}%\}|[$#]?\{[\w.]{0,40}\}|%\(\w+\)[sd]|\B%(?:\d\$)?[sd]\b"),
    (HOLE, r"\[[A-Z]+(?:_[A-Z]+)+\]|\b__\w+__\b|\$[A-Z]{2,}_[A-Z_]+|\[object \w+\]"),
    (
        HOLE,
        r"(?i)\[(?:insert [^\]\n]{1,40}|(?:[a-z']+[ _]){0,3}(?:name|number|date|time|amount|address|id|placeholder))\]",
    ),
    (HOLE, r"[\[<]\p{Han}{0,4}(?:姓名|名字|名称|称呼|单号|编号|日期|时间|金额|地址)[\]>]"),
    (HOLE, r"(?:\b(?:is|are|on|at|of|for|Hello|Hi|Dear),? |[是为])None(?:[.,!?。，！？]|$)"),
    (CODE, r#"["'][A-Za-z_]\w*["'] ?: ?(?:["'\[{\d-]|(?i:true|false|null|none))"#),
    (CODE, r"```|`[^`\n]+`|\\n|\\u[0-9a-fA-F]{4}|<\|\w+\|>|\[/?INST\]"),
    (CODE, r"(?-u:\b)[a-z]{2,}(?:_[a-z]{2,})+(?-u:\b)"),
    (MARKUP, r"</?[A-Za-z][\w:-]*(?: [\w:-]+=[^<>]{1,200})? ?/?>"),
    (MARKUP, r"&(?:amp|nbsp|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);"),
    (MARKUP, r"(?:^|[^*])\*{2,3}[^*\s](?:[^*\n]*[^*\s])?\*\*(?:[^*]|\*?$|\*[^*])"),
    (MARKUP, r"(?:^|\s)\*\pL(?:[^*\n]{0,60}[^*\s])?\*(?:[\s.,!?]|$)"),
    (MARKUP, r"(?m)^#{1,6} \S[^\n]{0,40}"),
    (MARKUP, r"(?m)^ *\* \S[^\n]{0,40}"),
    (MARKUP, r"\[[^\]\n]+\]\((?:https?:|mailto:|/)[^)\s]*\)"),
    (MARKUP, r"\| ?:?-{3,}:? ?\|"),
];

/// How each is read aloud, in any case. A space stands for any punctuation.
const SPOKEN: [(&str, &str); 9] = [
    (HOLE, r"\b(?:undefined|null|(?-i:NaN)|object object|placeholder text)\b|未定义"),
    (HOLE, r"\b(?:curly|open|opening|left|close|closing|right) (?:curly )?(?:brace|bracket)s?\b|[大花]括[号弧]"),
    (CODE, r"\b\w+ underscores? \w+\b|下[划画滑]线"),
    (CODE, r"\b(?:back ?slash|back ?ticks?)\b|反斜[杠线]|反引号"),
    (CODE, r"\bquote \w+ (?:end |un)?quote colon\b|\bcolon (?:quote|true|false)\b|引号 ?冒号|冒号 ?引号"),
    (
        MARKUP,
        r"\b(?:ast[ei]?ri(?:sk|ck|c)s?(?: |$))+|(?:星号 ?)+|(?:[星新心][号后好] ?){2,}|(?:型号 ?){2,}|(?:信号 ?){2,}",
    ),
    (MARKUP, r"\b(?:star star|(?:hash|hashtag|pound|number sign) (?:hash|hashtag|pound|number sign))\b|井号 ?井号"),
    (MARKUP, r"\bless than (?:slash )?(?:speak|break|br|b|p|div|prosody|emphasis)\b|\bbreak time equals\b|小于号"),
    (MARKUP, r"\bampersand (?:amp|nbsp|quot)\b"),
];

/// Where the same words and marks are meant: addresses, keys to press, masked digits, and ordinary senses.
const MEANT: &str = r"[\w.+-]+@[\w.-]+|@\w+|(?:https?://|www\.)\S+|\w+\.(?:com|net|org|pdf|png|jpg|csv|txt|docx?)\b\S*|\
    \bnull (?:and void|pointer)\b|\bunderscores? (?:the|that|this|an?|how|why|what|just|our|your|its|my)\b|\
    \b(?:press|dial|hit|enter|type|followed by|marked with|marked by|such as|an) (?:\w+ ){0,2}?(?:(?:asterisk|star|hash|pound|underscore|backslash)(?: \w+|\b))|\
    \b(?:asterisk|backslash) (?:key|button)\b|\b(?:email|e mail|mail|username|user name|handle|password)\b[^.!?]*underscore \w+|\
    \w+ underscore [^.!?]* at \w+(?: dot |\.)\w+|\b(?:star|hash|pound) (?:star|hash|pound) \d|\*{4}|\
    (?:按|拨|输入|带|标有|标)[^，。]{0,3}[星井]号(?: ?[星井]号)*|星号键|(?:邮箱|用户名|账号|密码)[^。！？]*下[划画滑]线";

type Patterns = Vec<(&'static str, Regex)>;

fn of_words(pattern: &str) -> Regex {
    // English words may stand right beside Chinese ones.
    let pattern = pattern.replace("\\\n    ", "").replace(r"\b", r"(?-u:\b)").replace(' ', r"(?:[\s,.:，。-]+)");
    Regex::new(&format!("(?i){pattern}")).expect("the pattern is valid")
}

pub(crate) fn find(case: &Case, index: usize, said: &[Transcript], is_written: bool) -> Option<ContentFault> {
    let asked: Vec<String> = asked_for(case, index).map(|words| words.to_lowercase()).collect();
    said.iter().find_map(|said| {
        // A bot may read back whatever it was told.
        let is_unasked = |(_, bytes): &(_, Range<usize>)| {
            let words = said.text[bytes.clone()].to_lowercase();
            !asked.iter().any(|asked| asked.contains(words.trim_end_matches([' ', '.', ','])))
        };
        let (what, bytes) = places(&said.text).into_iter().find(is_unasked)?;
        let (verb, words) = (if is_written { "holds" } else { "reads out" }, said.text[bytes.clone()].trim());
        Some(ContentFault::sure(format!("the reply {verb} {what}: \"{words}\""), said.span_of(&bytes)).heard_in(said))
    })
}

/// What each is and where, in the text's order.
fn places(text: &str) -> Vec<(&'static str, Range<usize>)> {
    static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
        let written = WRITTEN.map(|(what, pattern)| (what, Regex::new(pattern).expect("the pattern is valid")));
        written.into_iter().chain(SPOKEN.map(|(what, pattern)| (what, of_words(pattern)))).collect()
    });
    static EXCEPTIONS: LazyLock<Regex> = LazyLock::new(|| of_words(MEANT));
    let found = PATTERNS.iter().flat_map(|(what, pattern)| pattern.find_iter(text).map(|found| (*what, found.range())));
    let is_fault = |(_, bytes): &(_, Range<usize>)| {
        // Brackets around an address make it a link or a hole all the same.
        let is_enclosed = text[bytes.clone()].starts_with(['[', '{', '`']);
        is_enclosed || !EXCEPTIONS.find_iter(text).any(|meant| meant.start() < bytes.end && bytes.start < meant.end())
    };
    found.filter(is_fault).sorted_by_key(|(_, bytes)| bytes.start).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_code_and_holes_are_found_as_written_and_as_read() {
        let replies = [
            "**Order status**: shipped.",
            "您的订单**已发货**。",
            "You get **$20** back.",
            "*sighs* All right.",
            "## Your order\nIt is late.",
            "You can:\n* wait\n* cancel",
            "See [our policy](https://example.com/returns).",
            "Hello {{name}}, welcome.",
            "Hello {customer_name}.",
            "It comes on ${date}.",
            "Hello %s, welcome.",
            "Dear [Customer Name], thanks.",
            "尊敬的[客户姓名]，您好。",
            "Your order is undefined.",
            "您的订单状态是null。",
            "Your total is NaN dollars.",
            "It arrives on None.",
            "Your order is [object Object].",
            r#"{"status": "shipped"}"#,
            "Your order_status is fine.",
            r#"One moment.<break time="1s"/>It is here."#,
            "It is here.<br>Thanks.",
            r"It is here.\nThanks.",
            "We&#39;re sorry.",
            "Asterisk, asterisk, order status.",
            "Your order asterisk has shipped.",
            "Star star order status star star.",
            "Hash hash, your order.",
            "Hello, open curly brace name.",
            "Order underscore status, shipped.",
            "Quote status quote colon shipped.",
            "星号星号订单状态星号星号",
            "您好，左大括号姓名",
        ];
        assert_eq!(replies.into_iter().filter(|reply| places(reply).is_empty()).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_same_words_and_marks_may_be_meant() {
        let replies = [
            "Press the asterisk key to go back.",
            "Fields marked with an asterisk are required.",
            "Dial star star 21.",
            "The contract is null and void.",
            "None of them is late, and there are none left.",
            "Your card is **** **** **** 4242, or ****4242.",
            "您的手机号是138****5678，备用号码139****1234。",
            "Write to jane_doe@example.com or @acme_help.",
            "It is jane underscore doe at example dot com.",
            "Your email is jane underscore doe.",
            "See https://example.com/order_status?id=%s.",
            "I want to underscore the deadline.",
            "That is 2 * 3 * 4, less than 30, and 20%s off is wrong.",
            "Go to Settings > General > About <3",
            "Your table is booked, ref #HHFEEGNF. *ABN",
            "It is a four star hotel.",
            "Give it to Nan, as \"returns\": we accept them.",
            "返回请按星号键，结束请按井号。",
            "请问是这个商品吗 [商品快照] O(∩_∩)O~",
            "这个型号信号很好。",
        ];
        assert_eq!(replies.into_iter().filter(|reply| !places(reply).is_empty()).collect::<Vec<_>>(), [""; 0]);
    }
}
