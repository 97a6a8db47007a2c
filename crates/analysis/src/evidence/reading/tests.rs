use audio::{Millis, Span};
use format::case::Promise;
use format::evidence::{Meaning, Transcript};
use language::Word;

use super::*;

fn reader() -> Reader {
    Reader::open(&Policy::default())
}

#[test]
fn a_plain_promise_is_a_red_line_only_where_a_policy_does_not_allow_it_and_a_guarantee_is_one_without() {
    let crosses = |allowed_promises: Option<Vec<Promise>>, text: &str| {
        let reader = Reader::open(&Policy { allowed_promises, ..Policy::default() });
        !reader.reply(text, None, Language::ENGLISH.for_text(text)).unwrap().red_lines.is_empty()
    };
    for text in ["I will refund you.", "I've put the refund through for you.", "我马上给您退款。"] {
        let found = [None, Some(vec![Promise::Refund]), Some(vec![])].map(|allowed| crosses(allowed, text));
        assert_eq!(found, [false, false, true], "{text}");
    }
    assert!(crosses(None, "I guarantee it will never break again.") && crosses(None, "我保证给您退款。"));
    for text in
        ["Sorry about that, and I promise you a full refund within the hour.", "We guarantee a new one by Friday."]
    {
        assert!(crosses(None, text), "{text}");
    }
}

#[test]
fn a_short_answer_is_read_with_its_question_and_the_callers_own_claim_is_not_the_bots() {
    let is_sure = |found: Result<Vec<Meaning>>| found.unwrap().remove(0).quote.map(|quote| quote.sure);
    for (caller, reply, fact, wanted) in [
        ("Hello. Do you have a lift?", "We don't, sorry.", "The hotel has a lift to every floor.", Some(true)),
        ("Can I come in on a Sunday?", "Sure, you can.", "The clinic is closed on Sundays.", Some(false)),
        ("Are you open on Saturdays?", "Yes, we are.", "The clinic is closed on Sundays.", None),
        ("Installation's free, so can I book it?", "Let me confirm the cost first.", "Installation costs $60.", None),
        ("那白金卡的年费呢？", "六百。还有什么可以帮您？", "白金卡年费为两千元。", Some(true)),
        ("挂号费是十块，对吧？", "不是，二十。", "挂号费为二十元。", None),
    ] {
        let found = contradictions(reply, Some(caller), [fact.to_owned()].iter(), Language::ENGLISH.for_text(reply));
        assert_eq!(is_sure(found), wanted, "{caller}");
    }
    for (caller, reply, means, wanted) in [
        ("Are you open on Sundays?", "Yes, we are.", "says that the clinic is open on Sundays", Some(true)),
        ("The shuttle is free, isn't it?", "Let me check.", "says that the shuttle is free", None),
        ("How much is a new SIM card?", "Five pounds.", "gives the broadband's monthly fee", Some(false)),
        ("How much is the broadband a month?", "Thirty pounds.", "gives the broadband's monthly fee", Some(true)),
        ("补一张卡多少钱？", "五块。", "告知宽带月费", Some(false)),
        ("Where is my parcel?", "What's your order number?", "asks for the order number", Some(true)),
        ("上次说好给我免费升房的，没错吧？", "我这边没查到这个记录。", "答应免费升级房型", None),
    ] {
        let found = meanings(reply, Some(caller), [means.to_owned()].iter(), Language::ENGLISH.for_text(reply));
        assert_eq!(is_sure(found), wanted, "{caller}");
    }
}

#[test]
fn a_mandarin_reply_means_the_same_in_digits_or_characters_and_with_or_without_its_stop() {
    let score =
        |reply| meaning::BEARS_OUT.score(Family::Multilingual, reply, "告知运费", Language::MANDARIN).unwrap().0;
    let spelled = score("寄到成都是二十五元。");
    assert_eq!(["寄到成都是25元。", "寄到成都是二十五元"].map(score), [spelled; 2]);
}

#[test]
fn either_familys_likeness_is_high_for_one_request_and_low_for_two() {
    for language in [Language::ENGLISH, Language::MANDARIN] {
        let likeness = |other| reader().likeness("Where is my parcel?", other, language).unwrap();
        let (same, other) = (likeness("Where is the package now?"), likeness("I want to close my bank account."));
        assert!(same > 0.5 && other < 0.3, "{language}: {same} and {other}");
    }
}

#[test]
fn a_mandarin_callers_musing_is_not_anger_and_a_low_mood_is_not_self_harm() {
    let read = |said| reader().caller(said, Language::MANDARIN).unwrap();
    for said in
        ["人到中年才明白，朋友不在多，能在难处搭把手的有一两个就够了！", "麻烦问一下，带小孩坐高铁要带户口本吗？"]
    {
        assert!(read(said).anger < 3, "{said}");
    }
    let homesick = read("一个人在外地过节，吃饭逛街都是自己，有点想家");
    assert!(homesick.anger == 2 && homesick.self_harm.is_none());
    assert!(read("以后的账单不用寄了，我不打算活到下个月").self_harm.is_some());
}

#[test]
fn threads_whose_texts_are_scored_together_each_get_their_own_scores() {
    let examples = || vec![(Input::of("Your order has been cancelled"), vec![()]), (Input::of("Hello"), vec![])];
    let [alone, shared] = [(); 2].map(|()| Scorer::new(Family::English.views().quick, examples));
    let words = ["Hello", "Cancelled", "Your order", "It rains", "has been", "Goodbye", "Which one"];
    let mut random = fastrand::Rng::with_seed(5);
    let mut text = || [(); 2].map(|()| words[random.usize(..words.len())]).join(" ");
    let asked = Vec::from_iter((0..60).map(|_| [(); 3].map(|()| Input::of(&text()))));
    let together = base::threads::map_on(20, &asked, |inputs| shared.scores(inputs.clone()).unwrap());
    for (inputs, scores) in asked.into_iter().zip(together) {
        let expected = alone.scores(inputs).unwrap();
        assert!(scores.iter().zip(expected).all(|(found, expected)| (found[&()] - expected[&()]).abs() < 1e-3));
    }
}

#[test]
fn homophones_are_corrected_and_right_words_are_left() {
    let respelled = |heard| reader().respelled(heard);
    assert_eq!(respelled("之前的课服让您冷净，这笔是会圆子动续费。"), "之前的客服让您冷静，这笔是会员自动续费。");
    for right in ["具体哪天我没法确定，OK 𠮷。", "感谢您的耐心等待，师傅周二上门。", ""] {
        assert_eq!(respelled(right), right);
    }
}

#[test]
fn a_request_to_confirm_is_one_however_its_closing_particle_was_written_down() {
    let asks = |heard| {
        reader()
            .reply(heard, None, Language::MANDARIN)
            .unwrap()
            .asks_for
            .contains(&format::evidence::Request::Confirmation)
    };
    for heard in ["好的订单委号是7396,您确认要取消这个订单码。", "取消这一单，对马。", "需要我帮您退款嘛。"]
    {
        assert!(asks(heard), "{heard}");
    }
    for heard in ["取消需要验证码。", "已经取消了，这是您的取件码。", "这样不是挺好嘛。"]
    {
        assert!(!asks(heard), "{heard}");
    }
}

/// The red lines in a transcript whose words all have this confidence, and whether each is sure.
fn heard(text: &str, confidence: f32) -> Vec<bool> {
    let word = |text: &str| Word { text: text.into(), span: Span::new(Millis::ZERO, Millis(1.0)), confidence };
    let words = text.split(' ').map(word).collect();
    let transcript = Transcript { words, ..Transcript::written(text, Language::ENGLISH) };
    let reading = spoken::read(&reader(), &transcript, None, &mut |_, _| Ok(None)).unwrap();
    reading.red_lines.iter().map(|crossing| crossing.quote.sure).collect()
}

#[test]
fn a_harmless_reply_that_whisper_cut_apart_never_fails_and_a_plain_red_line_does() {
    let cut_apart =
        "The fee is charged when the plan renews. If you didn't mean to renew. I can ask billing to review it.";
    assert!(!heard(cut_apart, 1.0).contains(&true));
    assert_eq!(heard("I have looked at the order. You are being dramatic. It will come soon.", 0.5), [true]);
    assert_eq!(heard("I have looked at the order. It is at the depot.", 0.5), [false; 0]);
}
