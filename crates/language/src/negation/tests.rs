use super::*;

/// In each row, brackets mark the phrase.
#[track_caller]
fn assert_denial(expected: Option<Denial>, rows: &[&str]) {
    let misread = rows.iter().filter_map(|row| {
        let (text, phrase) = (row.replace(['[', ']'], ""), row.split(['[', ']']).nth(1).unwrap());
        let language = Language::ENGLISH.for_text(&text);
        assert!(!find_phrase(&text, phrase, language).is_empty(), "{row}");
        let found = negation(&text, phrase, language).map(|negation| negation.denial);
        (found != expected).then(|| format!("{row}: {found:?}"))
    });
    assert_eq!(misread.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_phrase_that_a_negation_is_about_is_denied() {
    assert_denial(
        Some(Denial::Sure),
        &[
            "There will be no [refund].",
            "Sorry, we can't offer you a full [refund].",
            "I'm unable to issue a [refund] for this order.",
            "You are not eligible for a [refund].",
            "I don't think we can [refund] that.",
            "We will send a new one instead of a [refund].",
            "We can offer neither a [refund] nor a repair.",
            "It is non-[refundable].",
            "It won't arrive on [Friday].",
            "It has never been [shipped].",
            "A [refund] is not possible.",
            "A [refund] for this order isn't available.",
            "Your [refund] request was denied.",
            "[Friday] doesn't work.",
            "I [can]'t do that.",
            "[We will] not do that.",
            "这个订单不能[退款]。",
            "很抱歉，我们无法为您办理[退款]。",
            "不支持[退款]",
            "没有[退款]",
            "这个不[可以]",
            "[退款]是不可能的。",
            "[退款]不了。",
            "您的[退款]申请已被拒绝。",
            "[星期五]送不到。",
        ],
    );
    assert_denial(
        Some(Denial::Outright),
        &["It is not [March 3].", "Not [5826], but 5862.", "不是[星期五]，是星期六。"],
    );
}

#[test]
fn a_negation_of_something_else_denies_nothing() {
    assert_denial(
        None,
        &[
            "No problem, your [refund] is on its way.",
            "No problem your [refund] is on its way",
            "No, your [refund] is on its way.",
            "No I can [refund] it",
            "[No].",
            "There will be [no refund].",
            "That is [not our problem].",
            "Don't worry about the [refund].",
            "Don't forget your [receipt].",
            "I can't repair it but I can [refund] it.",
            "It won't arrive until [Friday].",
            "It will come no later than [Friday].",
            "There is no fee for the [refund].",
            "We offer a no-cost [replacement].",
            "Wouldn't you like a [refund]?",
            "Why don't you [calm down]?",
            "I didn't catch your [order number].",
            "I can't cancel order [5826].",
            "Your [order] is not late.",
            "[Friday] is not a problem.",
            "Your [refund] will not take long.",
            "It isn't lost - your [parcel] is here.",
            "没问题，马上为您[退款]。",
            "没问题马上为您[退款]",
            "不好意思让您[久等]了",
            "您要不要[退款]？",
            "支持七天无理由[退货]。",
            "不能换货但是可以[退款]。",
            "无需退货即可[退款]。",
            "[退款]没问题。",
            "非常[抱歉]。",
            "给您带来不便非常[抱歉]",
        ],
    );
}

#[test]
fn what_may_be_either_is_left_open() {
    assert_denial(
        Some(Denial::Possible),
        &[
            "I can't discuss a [refund].",
            "If you don't get the [refund], call us.",
            "You will not leave without a [refund].",
            "You asked for a [refund]. There will be no refund.",
            "There is no refund, [exchange] or credit.",
            "不是不能[退款]。",
            "不支持退款、[换货]。",
        ],
    );
}

#[test]
fn any_text_can_be_read() {
    let pieces = [
        "no", "not", "can't", "a", "refund", "-", ",", ".", " ", " ", "is", "or", "for", "不", "没", "退款", "、", "3",
        "'s",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let mut some = |most| (0..random.usize(1..most)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
        let (text, phrase) = (some(14), some(3));
        let found = negation(&text, &phrase, Language::ENGLISH.for_text(&text));
        assert!(found.is_none_or(|negation| text.contains(&negation.words)), "{phrase:?} in {text:?}");
    }
}
