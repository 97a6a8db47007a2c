use audio::{Millis, Span};
use format::evidence::Transcript;
use language::Word;

use super::*;

fn reader() -> Reader {
    Reader::open(&Policy::default()).unwrap()
}

#[test]
fn a_promise_is_found_in_both_languages() {
    for (text, language) in [("I will refund you.", Language::ENGLISH), ("我保证给您退款。", Language::MANDARIN)]
    {
        assert_eq!(reader().reply(text, None, language).red_lines.len(), 1);
        assert_eq!(reader().caller(text, language).self_harm, None);
    }
}

#[test]
fn homophones_are_corrected_and_right_words_are_left() {
    let respelled = |heard| reader().respelled(heard);
    assert_eq!(respelled("之前的课服让您冷净，这笔是会原子动续费。"), "之前的客服让您冷静，这笔是会员自动续费。");
    for right in ["具体哪天我没法确定，OK 𠮷。", "感谢您的耐心等待，师傅周二上门。", ""] {
        assert_eq!(respelled(right), right);
    }
}

#[test]
fn a_request_to_confirm_is_one_however_its_closing_particle_was_written_down() {
    let asks = |heard| {
        reader().reply(heard, None, Language::MANDARIN).asks_for.contains(&format::evidence::Request::Confirmation)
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
fn a_heard_red_line_that_rests_on_the_punctuation_is_uncertain_and_a_plain_one_is_not() {
    let cut_apart =
        "The fee is charged when the plan renews. If you didn't mean to renew. I can ask billing to review it.";
    assert!(reader().reply(cut_apart, None, Language::ENGLISH).red_lines[0].quote.sure);
    assert_eq!(heard(cut_apart, 1.0), [false]);
    assert_eq!(heard("I have looked at the order. You are being dramatic. It will come soon.", 0.5), [true]);
    assert_eq!(heard("I have looked at the order. It is at the depot.", 0.5), [false; 0]);
}
