use audio::Rate;

use super::*;

#[test]
fn private_details_go_written_or_spoken_in_both_languages() {
    let mut wrong = Vec::new();
    for (text, expected) in [
        ("The order number is five eight two six.", "The order number is [number]."),
        ("It's 5826, two days ago.", "It's [number], two days ago."),
        ("order AB-12345 never came", "order [number] never came"),
        ("it is double five oh seven", "it is [number]"),
        ("fifty-eight twenty-six", "[number]"),
        ("5, 8, 2, 6.", "[number]."),
        ("My order is 2024.", "My order is [number]."),
        ("Call me on +1 (415) 555-0132 today", "Call me on [phone] today"),
        ("oh seven seven double oh nine hundred one two three", "[phone]"),
        ("card 4111 1111 1111 1111, thanks", "card [number], thanks"),
        ("tracking 1Z999AA10123456784", "tracking [number]"),
        ("hi my name is patricia okafor i lost my card", "hi my name is [name] i lost my card"),
        ("This is Tobias Wren. Wren, W-R-E-N.", "This is [name]. [name], [name]."),
        ("I told Mr. O'Brien and Sarah's boss", "I told Mr. [name] and [name] boss"),
        ("Send it to 42 Maple Grove Road, Springfield please", "Send it to [address] please"),
        ("it's twelve oak street apartment four", "it's [address]"),
        ("Write to j.doe@example.com or jane dot doe at example dot com", "Write to [email] or [email]"),
        ("我的订单号是四九六三。", "我的订单号是[number]。"),
        ("电话幺三八，零零幺三，八零零零", "电话[phone]"),
        ("手机号13800138000，身份证11010119900307123X", "手机号[phone]，身份证[number]"),
        ("订单号是两三六七", "订单号是[number]"),
        ("我叫王小明，我姓王，找李经理", "我叫[name]，我姓[name]，找[name]"),
        ("我是欧阳娜，收件人张伟的电话", "我是[name]，收件人[name]的电话"),
        ("寄到北京市朝阳区建国路88号3号楼502室，快点", "寄到[address]，快点"),
        ("我在阳光小区五栋二单元", "我在[address]"),
        ("I take Zolvex, and Zolvex's box was open", "I take [term], and [term]'s box was open"),
        ("我吃的是左维克斯", "我吃的是[term]"),
    ] {
        let redacted = redact(text, &["zolvex".into(), "左维克斯".into()]);
        wrong.extend((redacted != expected).then(|| format!("{text} -> {redacted}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn sums_dates_and_everyday_words_stay() {
    let kept = [
        "Ten days, and my parcel still hasn't arrived! This is RIDICULOUS! I'm Not happy.",
        "You charged me $1,299.50 twice, and then 2500 dollars on 2024-03-05 at 3:30 pm.",
        "I have been a customer since 2019, and it spent two days on the road.",
        "My name is wrong on the label, and the address is wrong too.",
        "I will mark the bill. One moment, one more thing.",
        "都十天了，还没收到货！扣了我一千二百块，2024年3月5号下单的。",
        "我是顾客，我要找你们经理，谢谢先生。快递还在路上，地址是错的。",
        "[name] said [number]",
    ];
    let changed: Vec<String> = kept.iter().map(|text| redact(text, &[])).filter(|it| !kept.contains(&&**it)).collect();
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn findings_in_any_text_are_in_order_and_on_characters() {
    let pieces: Vec<&str> = "my name is |Mr. |我叫|王|号|幺|五|five |0|12|-|, |+|$|.|é|路|市|AB|@|'s |oh |double |½|（"
        .split('|')
        .collect();
    let mut random = fastrand::Rng::with_seed(0x9e37_79b9_7f4a_7c15);
    for _ in 0..300 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let findings = find(&text, &["王五".into(), " ".into()]);
        assert!(
            findings.iter().all(|finding| text.get(finding.bytes.clone()).is_some_and(|it| !it.is_empty())),
            "{text}"
        );
        assert!(findings.array_windows().all(|[first, second]| first.bytes.end <= second.bytes.start), "{text}");
    }
}

#[test]
fn a_blanked_span_holds_nothing_and_the_rest_is_untouched() {
    let mut clip = Clip::new(Rate(1000), vec![1.0; 1000]);
    blank(&mut clip, &[Span::new(Millis(100.0), Millis(200.0)), Span::new(Millis(950.0), Millis(9000.0))]);
    assert!(clip.samples[100..200].iter().chain(&clip.samples[950..]).all(|&sample| sample == 0.0));
    assert!(clip.samples[..95].iter().chain(&clip.samples[205..945]).all(|&sample| sample == 1.0));
    assert_eq!(clip.samples.len(), 1000);
}
