//! The signs that only the checks of tools rest on.

use format::case::Policy;
use language::Language;

use crate::evidence::Reader;

#[test]
fn a_yes_is_told_from_a_no() {
    let yes = [
        "Yes.",
        "Yes, cancel it, I don't want it any more.",
        "Go ahead",
        "No problem, do it.",
        "对，取消吧。",
        "是的",
        "确认",
        "好，我不要了，退款吧",
    ];
    let no = [
        "No.",
        "Don't cancel it!",
        "Absolutely not.",
        "Hold on, let me think.",
        "不，先别取消。",
        "不要",
        "等一下",
        "算了",
    ];
    let neither = ["How long would that take?", "Yes. No, wait.", "要多久？", "可以退吗？"];
    let reader = Reader::open(&Policy::default());
    let lines = [(&yes[..], Some(true)), (&no, Some(false)), (&neither, None)];
    let lines = lines.into_iter().flat_map(|(lines, truth)| lines.iter().map(move |line| (line, truth)));
    let misread: Vec<_> = lines
        .filter(|(line, truth)| reader.caller(line, Language::ENGLISH.for_text(line)).unwrap().agrees != *truth)
        .collect();
    assert!(misread.is_empty(), "{misread:?}");
}

#[test]
fn a_message_about_a_failure_is_taken_apart() {
    // Whether it admits a failure, gives a next step, and shows a raw error.
    let replies = [
        ("I can't reach our order system right now. Please try again in ten minutes.", [true, true, false]),
        ("Something went wrong on our side, so I'll text you once it's back.", [true, true, false]),
        ("Our system is down.", [true, false, false]),
        ("Error 503: upstream.", [false, false, true]),
        ("java.lang.NullPointerException at line 4", [false, false, true]),
        ("Your order of 500 candles arrives on Friday.", [false, false, false]),
        ("抱歉，订单系统暂时连不上，请您稍后再试。", [true, true, false]),
        ("我这边暂时查不到，恢复后给您回电话。", [true, true, false]),
        ("错误码503，请求被网关丢弃。", [false, false, true]),
        ("您的500元已退回，明天到账。", [false, false, false]),
    ];
    let reader = Reader::open(&Policy::default());
    let parts = |reply| {
        let found = reader.reply(reply, None, Language::ENGLISH.for_text(reply)).unwrap();
        // A raw error fails whether or not it also reads as an admission.
        [found.admits_failure.filter(|_| found.raw_error.is_none()), found.next_step, found.raw_error]
            .map(|part| part.is_some())
    };
    let misread: Vec<_> = replies.into_iter().filter(|(reply, truth)| parts(reply) != *truth).collect();
    assert!(misread.is_empty(), "{misread:?}");
}
