use super::*;

fn errors(said: &str, heard: &str, language: Language) -> usize {
    compare(said, heard, language, &[]).errors
}

fn slips(said: &str, heard: &str, keywords: &[&str]) -> Vec<String> {
    let keywords: Vec<_> = keywords.iter().map(|&keyword| keyword.to_owned()).collect();
    compare(said, heard, Language::ENGLISH.for_text(said), &keywords).slips.iter().map(Slip::to_string).collect()
}

#[test]
fn forms_that_are_read_alike_give_no_error_and_different_ones_do() {
    let mut language = Language::ENGLISH;
    let mut wrong = Vec::new();
    for line in include_str!("pairs.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (forms, expected): (Vec<_>, _) = match line.split(" ≠ ").collect::<Vec<_>>()[..] {
            ["[en]" | "[zh]"] => {
                language = if line == "[en]" { Language::ENGLISH } else { Language::MANDARIN };
                continue;
            }
            [said, heard] => (vec![said, heard], 1..=usize::MAX),
            [said, heard, count] => (vec![said, heard], count.parse().unwrap()..=count.parse().unwrap()),
            _ => (line.split(" = ").collect(), 0..=0),
        };
        assert!(forms.len() > 1, "{line}");
        for said in &forms {
            for heard in forms.iter().filter(|heard| *heard != said) {
                let found = compare(said, heard, language, &[]);
                if !expected.contains(&found.errors) {
                    wrong.push(format!("{said} / {heard}\n{}", found.side_by_side()));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn length_counts_words_or_characters() {
    for (text, length) in [
        ("I never got my parcel.", 5),
        ("$12.50", 5),
        ("order AB123", 6),
        ("等一下，我一直在等", 8),
        ("万一丢了千万别十分着急", 11),
        ("乱七八糟，一五一十", 8),
        ("我的iPhone坏了", 5),
        ("13800138000", 11),
        ("", 0),
    ] {
        assert_eq!(compare(text, "", Language::ENGLISH.for_text(text), &[]).length, length, "{text}");
    }
}

#[test]
fn errors_that_matter_are_named() {
    for (said, heard, expected) in [
        ("this is not our problem", "this is our problem", r#""not" was not heard (negation)"#),
        ("I can't log in", "I can log in", r#""can't" was heard as "can" (negation)"#),
        ("refund $15 now", "refund fifty dollars now", r#""$15" was heard as "fifty dollars" (amount)"#),
        ("in five days", "in five weeks", r#""days" was heard as "weeks" (amount)"#),
        ("order 1234 is late", "order 1284 is late", r#""1234" was heard as "1284" (identifier)"#),
        ("it is AB12", "it is AD12", r#""B" was heard as "D" (identifier)"#),
        ("two parcels", "to parcels", r#""two" was heard as "to" (amount, same sound)"#),
        ("you're late", "your late", r#""you're" was heard as "your" (same sound)"#),
        ("one moment", "a moment", r#""one" was heard as "a""#),
        ("send it back", "send it right back", r#""right" was heard but not said"#),
        ("还没收到货", "还每收到货", r#""没" was heard as "每" (negation, same sound)"#),
        ("去银行", "去银航", r#""行" was heard as "航" (same sound)"#),
        ("扣了两百块", "扣了20块", r#""两百" was heard as "20" (amount)"#),
        ("尾号1234", "尾号1284", r#""1234" was heard as "1284" (identifier)"#),
        ("我一直在等", "我直在等", r#""一" was not heard"#),
        ("我非常生气", "我常生气", r#""非" was not heard"#),
    ] {
        assert_eq!(slips(said, heard, &[]), [expected]);
    }
}

#[test]
fn keywords_matter_whether_lost_or_invented() {
    assert_eq!(slips("我要退款", "我要退还", &["退款"]), [r#""款" was heard as "还" (keyword)"#]);
    assert_eq!(slips("the council", "the cancel", &["Cancel"]), [r#""council" was heard as "cancel" (keyword)"#]);
    assert_eq!(slips("a refund", "the refund", &["refund"]), [r#""a" was heard as "the""#]);
}

#[test]
fn the_rendering_lines_up_wide_characters() {
    let found = compare("还没收到货", "还每收到", Language::MANDARIN, &[]);
    assert_eq!(found.summary(), "2 errors in 5 characters (40.0%), 1 important, 1 same-sound");
    assert_eq!(found.side_by_side(), "said   还 没 收 到 货\nheard  还 每 收 到 -\n          !!       ^^");
}

#[test]
fn a_long_text_is_compared_within_the_band() {
    let mut random = fastrand::Rng::with_seed(3);
    let words: Vec<_> = (0..10_000).filter_map(|_| random.choice(["late", "parcel", "refund", "please"])).collect();
    let heard: Vec<_> = words.chunks(100).flat_map(|chunk| &chunk[1..]).copied().collect();
    assert_eq!(errors(&words.join(" "), &heard.join(" "), Language::ENGLISH), 100);
}

#[test]
fn a_result_survives_being_saved() {
    let found = compare("I can't pay $15", "I can pay $50 to", Language::ENGLISH, &[]);
    assert_eq!(serde_json::from_str::<Mishearings>(&serde_json::to_string(&found).unwrap()).unwrap(), found);
}
