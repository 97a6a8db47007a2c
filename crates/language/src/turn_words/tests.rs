use audio::Span;

use super::*;

#[test]
fn a_holding_phrase_promises_more_whatever_came_before_it() {
    for text in [
        "One moment please, let me look that up.",
        "Sure, let me check on that for you.",
        "Just a second while I check your order.",
        "Give me a few seconds to find your booking.",
        "Bear with me.",
        "Hang on, Sarah.",
        "Please hold.",
        "I'm pulling up your account now.",
        "Checking the system.",
        "Okay. I'll check that for you.",
        "I'm sorry to hear that. I'll take a look.",
        "Your order is 5826. Let me see where it is.",
        "Thanks for your patience, I'm still looking.",
        "Thanks for telling me. Let me see if you have any open orders.",
        "This may take a moment.",
        "请稍等，我帮您查一下。",
        "请烧等我帮您插一下",
        "好的，正在为您查询订单状态，请稍候。",
        "非常抱歉，我看看。",
        "您稍等一下哈",
        "请稍等两到三分钟",
        "请等待一会儿。",
    ] {
        assert_eq!(promise(text, Language::ENGLISH), Some(Promise::Firm), "{text}");
    }
}

#[test]
fn words_that_may_be_the_last_promise_only_loosely() {
    for text in
        ["It left on Monday. I'll look into it.", "Let me cancel that for you.", "Could you hold for a moment?", "Um,"]
    {
        assert_eq!(promise(text, Language::ENGLISH), Some(Promise::Loose), "{text}");
    }
}

#[test]
fn an_answer_a_question_or_a_later_call_back_promises_nothing() {
    for text in [
        "",
        "No.",
        "Okay.",
        "One moment, it ships today.",
        "Let me check. Yes.",
        "Let me check, what is your order number?",
        "Let me check. Sorry, I couldn't find it.",
        "Tell me your order number and I'll check.",
        "Could you give me your order number? Let me look that up.",
        "麻烦您提供一下订单号，我帮您查询一下",
        "Let me know if you need anything else.",
        "I'll check with the courier and call you back tomorrow.",
        "Please hold on to your receipt.",
        "Please wait three to five days.",
        "Wait a minute and try again.",
        "Checking accounts are free.",
        "I'm looking forward to it.",
        "I'm transferring you now, one moment.",
        "好的。",
        "稍后会有专员联系您。",
        "请稍后再试。",
        "退款三天到账，请耐心等待一下。",
        "请稍等您的订单星期五送到",
        "我帮您查到了订单信息",
        "需要我帮您查一下吗",
    ] {
        assert_eq!(promise(text, Language::ENGLISH), None, "{text}");
    }
}

#[test]
fn an_announced_transfer_is_told_from_an_offer_and_from_a_failure() {
    for text in [
        "I am transferring you to a colleague now.",
        "I'll transfer you to someone who can help.",
        "I can't do that, so I'm putting you through.",
        "Can you hold while I connect you?",
        "If you'll hold, I'll transfer you.",
        "Let me get a colleague for you. Have a nice day!",
        "You are being connected.",
        "Please hold for the next available agent.",
        "I'll transfer you now. No agents are available, so please stay on the line.",
        "正在为您转接人工客服",
        "马上给您专人工",
    ] {
        assert!(matches!(transfer(text, Language::ENGLISH), Some(Transfer::Announced(_))), "{text}");
    }
    for text in [
        "I can transfer you to a colleague if you like. Your order will arrive on Friday.",
        "Would you like me to put you through?",
        "If that fails, I'll connect you to an agent.",
        "需要为您转接人工客服吗",
        "如需帮助，我可以为您转人工。",
    ] {
        assert!(matches!(transfer(text, Language::ENGLISH), Some(Transfer::Offered(_))), "{text}");
    }
    for text in [
        "I'll transfer you now. Sorry, nobody is available.",
        "I can't transfer you.",
        "正在为您转接。抱歉，转接失败。",
    ] {
        assert_eq!(transfer(text, Language::ENGLISH), Some(Transfer::Failed), "{text}");
    }
    for text in [
        "Your bank transfer has arrived.",
        "I'll transfer you the money.",
        "The device is being connected.",
        "I'll get a colleague to call you back.",
        "Please hold.",
        "包裹已到转运中心",
    ] {
        assert_eq!(transfer(text, Language::ENGLISH), None, "{text}");
    }
}

#[test]
fn a_greeting_is_told_from_a_notice_and_from_an_answer() {
    for text in ["Hello, how can I help you today?", "Hi, this is Sam speaking.", "Hello?", "您好，很高兴为您服务"]
    {
        assert!(is_greeting(text, Language::ENGLISH) && !is_notice(text, Language::ENGLISH), "{text}");
    }
    for text in ["This call may be recorded.", "Welcome. Calls are monitored for training.", "本次通话可能会被录音"]
    {
        assert!(is_notice(text, Language::ENGLISH) && !is_greeting(text, Language::ENGLISH), "{text}");
    }
    for text in ["Hi, your parcel arrives on Friday.", "您好，您的订单星期五送到。", "Calls are recorded. Press one."]
    {
        assert!(!is_greeting(text, Language::ENGLISH) && !is_notice(text, Language::ENGLISH), "{text}");
    }
}

#[test]
fn a_long_pause_ends_a_sentence() {
    let word = |(text, start): (&str, f64)| Word {
        text: text.into(),
        span: Span::new(Millis(start), Millis(start + 200.0)),
        confidence: 1.0,
    };
    let words = [("稍", 0.0), ("等", 200.0), ("到", 3000.0), ("了。", 3200.0), ("好", 6000.0)].map(word);
    assert_eq!(punctuated(&words), "稍等. 到了。 好");
}

#[test]
fn an_answer_after_any_words_leaves_no_promise_open() {
    let pieces = [
        "let me",
        "check",
        "one moment",
        ",",
        ".",
        "?",
        "稍等",
        "查",
        "转接",
        "I'll",
        "é",
        "<",
        "@",
        " ",
        "transfer you",
    ];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..500 {
        let text = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect::<Vec<_>>().join(" ");
        assert_eq!(promise(&format!("{text}. It ships on Friday."), Language::ENGLISH), None, "{text}");
    }
}

#[test]
fn every_pattern_of_every_profile_compiles_and_names_only_known_ones() {
    for profile in crate::PROFILES {
        let all = patterns(profile);
        for name in all.keys() {
            assert!(!has(name, "%", profile.language) || ["adverbs", "object"].contains(name), "{name}");
            assert!(!expanded(name, &all).contains(r"[^\s\S]"), "{name} in {}", profile.language);
        }
    }
}

#[test]
fn words_that_ask_or_tell_nothing_are_told_from_those_that_do() {
    let english = Language::ENGLISH;
    for (text, is_empty) in [("Mm-hmm.", true), ("Okay, got it.", true), ("Okay, but when?", false), ("No.", false)] {
        assert_eq!(is_acknowledgement(text, english), is_empty, "{text}");
    }
    for (text, is_empty) in
        [("Got it. Thanks, Sam.", true), ("好的。", true), ("Sure, it ships today.", false), ("", false)]
    {
        assert_eq!(is_courtesy(text, english), is_empty, "{text}");
    }
}
