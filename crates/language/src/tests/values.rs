use crate::en::numerals::{self, MONTHS};
use crate::{Language, contains_phrase, find_vaguely};

fn holds(text: &str, phrase: &str) -> bool {
    contains_phrase(text, phrase, Language::ENGLISH.for_text(text).for_text(phrase))
}

#[test]
fn every_form_of_a_value_holds_every_other_and_no_form_of_another_value() {
    let values = [
        "March 3|the third of March|3/3|三月三号|3月3日",
        "March 13|the thirteenth of March|13/3|三月十三号",
        "May 3|the third of May|五月三日",
        "15:00|3 p.m.|three PM|3:00pm|three o'clock in the afternoon|three in the afternoon|下午三点|15点|下午3:00|十五点整",
        "3 a.m.|three in the morning|凌晨三点",
        "15:30|half past three in the afternoon|3.30 pm|330 p.m.|下午三点半|下午3点30分",
        "15:05|five past three pm|three oh five p.m.|下午三点零五|下午三点零五分",
        "14:40|twenty to three in the afternoon|2:40 PM|下午两点四十|下午差二十分三点|下午三点差二十分",
        "20:15|a quarter past eight in the evening|8:15 at night|晚上八点一刻",
        "noon|12 p.m.|midday|中午十二点",
        "midnight|12 a.m.|00:00|晚上十二点|零点",
        "$12.50|twelve dollars fifty|12.5 bucks|12.5美元",
        "£12.50|twelve pounds fifty",
        "¥2.50|两块五|2.5元|两元五角|2.5 yuan",
        "10k|10,000|ten thousand|10 K|一万",
        "$0.50|fifty cents|0.5 dollars",
        "周五|星期五|礼拜五",
        "周日|星期天",
    ];
    let forms = || values.iter().flat_map(|value| value.split('|').map(move |form| (value, form)));
    let mut wrong = Vec::new();
    for ((value, text), (other, phrase)) in forms().flat_map(|text| forms().map(move |phrase| (text, phrase))) {
        wrong.extend((holds(text, phrase) != (value == other)).then(|| format!("{phrase} in {text}")));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_value_is_found_in_its_sentence() {
    let rows = [
        ("It comes on the third of March at three p.m. and costs twelve fifty.", "on March 3 at 15:00"),
        ("at three thirty p m", "15:30"),
        ("on 3 March", "Mar. 3"),
        ("on March the 3rd", "3rd March"),
        ("It costs twelve fifty.", "$12.50"),
        ("It costs 12.50 in all.", "$12.50"),
        ("It costs $12.50.", "twelve fifty"),
        ("It is nine oh five a month.", "9.05"),
        ("the 3rd of March, 2024", "2024-03-03"),
        ("tomorrow afternoon at three", "15:00"),
        ("at eight tonight", "8 pm"),
        ("at 8 on Friday evening", "20:00"),
        ("between two and three p.m.", "14:00"),
        ("at fifteen hundred hours", "3 pm"),
        ("at nine thirty", "09:30"),
        ("at 3 p.m.", "3:00"),
        ("at ten to three", "2:50"),
        ("You have 10k points.", "10,000 points"),
        ("Your order's late.", "order is late"),
        ("Your order is late.", "order's late"),
        ("Your refund's been sent.", "refund has been sent"),
        ("Your refund's on its way.", "refund"),
        ("明天下午两点到三点送到", "15:00"),
        ("今晚八点送到", "20:00"),
        ("最晚三点送到", "3:00"),
        ("预计三月三号下午三点送到", "3月3日15:00"),
    ];
    assert_eq!(rows.into_iter().filter(|(text, phrase)| !holds(text, phrase)).collect::<Vec<_>>(), []);
}

#[test]
fn the_same_digits_in_another_value_are_not_it() {
    let rows = [
        ("within 15 days", "15:00"),
        ("order 1530", "15:30"),
        ("at three locations", "3:00"),
        ("ten past three p.m.", "3 p.m."),
        ("five to ten days", "9:55"),
        ("at twelve fifty p.m.", "$12.50"),
        ("at 12:50", "$12.50"),
        ("$1,250", "$12.50"),
        ("12.50 percent", "$12.50"),
        ("in 1999", "$19.99"),
        ("10k", "10"),
        ("code AB10K", "10,000"),
        ("the third of March, 2025", "2024-03-03"),
        ("Your orders arrive.", "order"),
        ("下午三点半", "三点"),
        ("请快一点", "1:00"),
    ];
    assert_eq!(rows.into_iter().filter(|(text, phrase)| holds(text, phrase)).collect::<Vec<_>>(), []);
}

#[test]
fn a_time_without_its_half_of_the_day_is_only_vaguely_found() {
    for (text, phrase) in [("at three o'clock", "15:00"), ("by three", "3 a.m."), ("三点送到", "下午三点")] {
        assert!(
            !holds(text, phrase) && find_vaguely(text, phrase, Language::ENGLISH.for_text(text)).len() == 1,
            "{text}"
        );
    }
}

#[test]
fn any_date_and_time_is_found_in_words_and_no_other_is() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut pick = || [random.u64(1..=12), random.u64(1..=28), random.u64(..24), 5 * random.u64(..12)];
    let english = |number: u64| numerals::cardinal(number).join(" ");
    let mandarin = |number: u64| (crate::zh::PROFILE.numbers.unwrap().cardinal)(number).concat();
    for _ in 0..300 {
        let (own @ [month, day, hour, minute], other) = (pick(), pick());
        let (name, nth, on_dial) = (MONTHS[month as usize - 1], numerals::ordinal(day).join(" "), (hour + 11) % 12 + 1);
        let (minutes, in_mandarin) = match minute {
            0 => (String::new(), String::new()),
            1..10 => (format!("oh {}", english(minute)), format!("零{}分", mandarin(minute))),
            _ => (english(minute), mandarin(minute)),
        };
        let (half, part) = if hour < 12 { ("a.m.", "凌晨") } else { ("p.m.", "下午") };
        for text in [
            format!("It is on the {nth} of {name} at {} {minutes} {half} then.", english(on_dial)),
            format!("定在{}月{}号{part}{}点{in_mandarin}送到", mandarin(month), mandarin(day), mandarin(on_dial)),
        ] {
            for sought in [own, other] {
                let date = format!("{} {}", MONTHS[sought[0] as usize - 1], sought[1]);
                let time = format!("{:02}:{:02}", sought[2], sought[3]);
                assert_eq!(holds(&text, &date), sought[..2] == own[..2], "{date} in {text}");
                // 10:00 to 12:59 do not show which clock they are on.
                let is_open = (10..=12).contains(&sought[2]) && sought[2] % 12 == hour % 12 && sought[3] == minute;
                assert_eq!(holds(&text, &time), sought[2..] == own[2..] || is_open, "{time} in {text}");
            }
        }
    }
}
