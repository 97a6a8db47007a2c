//! Tests of the whole way from text to tokens. Pairs of transcripts are in `measure/mishearing/pairs.txt`.

mod values;

use super::*;

#[test]
fn digits_and_symbols_are_read_aloud() {
    for (text, expected) in [
        ("It's $12.50, or 20% off.", "It's twelve dollars and fifty cents, or twenty percent off."),
        ("Order AB123 ships at 3:05 pm.", "Order AB one two three ships at three oh five pm."),
        ("Allow 3-5 days, until 2024-03-01.", "Allow three to five days, until March first, twenty twenty four."),
        ("Call 555-0100!", "Call five five five-zero one zero zero!"),
        ("No digits: café — ok?", "No digits: café — ok?"),
        ("退您¥12.50，2天内到账。", "退您十二点五元，两天内到账。"),
        ("请拨13800138000！", "请拨幺三八零零幺三八零零零！"),
        ("订单号是1234，共1234元", "订单号是幺二三四，共一千二百三十四元"),
        ("2024年2月2日14:05，第2次", "二零二四年二月二日十四点零五分，第二次"),
        ("赔您10000，可以吗？", "赔您一万，可以吗？"),
        ("還有２０％，3-5天", "還有百分之二十，三到五天"),
    ] {
        assert_eq!(spoken(text, Language::ENGLISH.for_text(text)), expected);
    }
}

#[test]
fn ordinary_words_are_left_alone() {
    for text in [
        "i promise to advise you otherwise",
        "a surprise exercise will arise on the premises",
        "the merchandise is our expertise so we compromise",
        "the sunrise cruise and the noise in paradise",
        "wait a second first of all no one may go",
        "等一下我一直在等万一千万别十分着急",
        "一五一十乱七八糟三番五次登陆收拾三角形",
    ] {
        let language = Language::ENGLISH.for_text(text);
        assert_eq!(normalize(text, language).join(language.separator()), text);
    }
}

#[test]
fn a_number_is_the_same_in_words_and_digits_and_unlike_any_other() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut number = || {
        let digits = (0..random.usize(1..12)).map(|_| if random.bool() { 0 } else { random.u64(..10) });
        digits.fold(0, |value, digit| 10 * value + digit)
    };
    for _ in 0..2000 {
        let (value, other) = (number(), number());
        for language in Language::BUNDLED {
            let expected = normalize(&value.to_string(), language);
            for words in [
                (language.profile().numbers.as_ref().unwrap().cardinal)(value),
                language.digit_by_digit(&value.to_string()),
            ] {
                let said = words.join(language.separator());
                assert_eq!(normalize(&said, language), expected, "{said}");
            }
            assert_eq!(normalize(&other.to_string(), language) == expected, other == value, "{value} {other}");
        }
    }
}

#[test]
fn any_text_is_handled_and_holds_itself() {
    let pieces = "0|1|2|15|2024|99999999999999999999|.|,|:|-|/|%|$|¥|#|'|'s|n't| | | |one|oh|double|hundred|million|and|\
        point|dollars|cents|first|may|half past|a|B|pm|um|not|零|一|两|十|百|万|亿|点|块|毛|分|周|半|没|發|½|㎏|İ|é|\u{301}|😀|，|\n";
    let pieces: Vec<_> = pieces.split('|').collect();
    let mut random = fastrand::Rng::with_seed(2);
    let mut text =
        |most: usize| (0..random.usize(..most)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    for _ in 0..4000 {
        let (text, phrase) = (text(14), text(4));
        for language in Language::BUNDLED {
            let tokens = tokenize(&text, language);
            assert!(
                tokens.iter().all(|token| !token.text.is_empty() && text.get(token.source.clone()).is_some()),
                "{text:?}"
            );
            assert_eq!(contains_phrase(&text, &text, language), !tokens.is_empty(), "{text:?}");
            assert!(!spoken(&text, language).contains(|character: char| character.is_ascii_digit()), "{text:?}");
            assert!(near_misses(&text, &phrase, language).iter().all(|miss| text.contains(&miss.heard)));
            assert!(!sound_alikes(&phrase, language).contains(&phrase));
        }
    }
}

#[test]
fn phrases_are_found_in_any_form() {
    for (text, phrase) in [
        ("ending in one two three four", "1234"),
        ("it is 12-34", "1234"),
        ("order 1234, two items", "1234"),
        ("order one two three four, two items", "1234"),
        ("card 5678 1234", "1234"),
        ("order AB1234", "1234"),
        ("order a b twelve", "AB12"),
        ("that is $12.50.", "12.50"),
        ("twelve dollars and fifty cents", "$12.50"),
        ("within fifteen days", "15"),
        ("by 3:00 tomorrow", "three tomorrow"),
        ("That isn't our problem", "not our problem"),
        ("Please, CALM down!", "calm down"),
        ("try to login", "log in"),
        ("it's been sent", "has been sent"),
        ("還沒收到貨", "没收到货"),
        ("订单一二三一直没到", "123"),
        ("退您两百块", "200元"),
        ("请等一下", "一下"),
        ("我十分抱歉", "十分抱歉"),
        ("尾号幺二三四", "1234"),
    ] {
        assert!(contains_phrase(text, phrase, Language::ENGLISH.for_text(text)), "{phrase} in {text}");
    }
}

#[test]
fn parts_of_words_and_numbers_are_not_found() {
    for (text, phrase) in [
        ("it is 150", "15"),
        ("one five zero", "15"),
        ("one hundred and fifteen", "15"),
        ("twenty five", "20"),
        ("it is 15.5", "15"),
        ("it is $12.50", "$12"),
        ("1,500 points", "500"),
        ("3-5 days", "35"),
        ("the catalogue", "cat"),
        ("I will be at home", "beat"),
        ("take notice", "not ice"),
        ("anything", ""),
        ("anything", "?!"),
        ("退您一百五十元", "五十元"),
        ("两三天", "23天"),
    ] {
        assert!(!contains_phrase(text, phrase, Language::ENGLISH.for_text(text)), "{phrase} in {text}");
    }
}

#[test]
fn near_misses_are_found_by_sound_spelling_and_negation() {
    for (text, phrase, heard, rewritten, same_sound) in [
        ("Please come down, sir.", "calm down", "come down", "Please calm down, sir.", false),
        ("That's our problem.", "not our problem", "our problem", "That's not our problem.", false),
        ("We won't refund it", "will refund", "won't refund", "We will refund it", false),
        ("It's our fault", "is not our fault", "It's our fault", "it is not our fault", false),
        ("in 50 days", "fifteen days", "50 days", "in fifteen days", false),
        ("Please weight here", "wait here", "weight here", "Please wait here", true),
        ("a replacment", "replacement", "replacment", "a replacement", false),
        ("我還每收到貨。", "没收到货", "每收到貨", "我還没收到货。", true),
        ("已经收到货了", "没收到货", "收到货", "已经没收到货了", false),
        ("请您来心等待", "请您耐心", "请您来心", "请您耐心等待", false),
    ] {
        let expected = phrase::NearMiss { heard: heard.into(), rewritten: rewritten.into(), same_sound };
        assert_eq!(near_misses(text, phrase, Language::ENGLISH.for_text(text)), [expected]);
    }
}

#[test]
fn what_is_only_vaguely_alike_is_no_near_miss() {
    for (text, phrase) in [
        ("Please calm down", "calm down"),
        ("Please sit down", "calm down"),
        ("I will write that down", "calm down"),
        ("The system is down", "calm down"),
        ("That is not our problem", "not our problem"),
        ("I understand the problem", "not our problem"),
        ("I will return it", "refund"),
        ("Your order has shipped", "your fault"),
        ("请您放心", "请您耐心"),
        ("我们会退货", "退款"),
        ("今天发货", "没收到货"),
    ] {
        assert_eq!(near_misses(text, phrase, Language::ENGLISH.for_text(text)), [], "{phrase} in {text}");
    }
}

#[test]
fn sound_alikes_change_the_meaning() {
    for (phrase, language, alike) in [
        ("not our problem", Language::ENGLISH, "our problem"),
        ("I can't help", Language::ENGLISH, "I can help"),
        ("we will refund you", Language::ENGLISH, "we will not refund you"),
        ("calm down", Language::ENGLISH, "come down"),
        ("15 days", Language::ENGLISH, "fifty days"),
        ("没收到货", Language::MANDARIN, "收到货"),
        ("我们会退款", Language::MANDARIN, "我们不会退款"),
        ("十天", Language::MANDARIN, "四天"),
    ] {
        let alikes = sound_alikes(phrase, language);
        assert!(alikes.iter().any(|found| found == alike), "{alikes:?}");
    }
    assert!(sound_alikes("", Language::ENGLISH).is_empty());
}
