use serde_json::json;

use crate::support::voicerig;

#[test]
fn json_holds_the_counts_and_the_alignment() {
    let lines = voicerig(["wer", "--json", "--language", "zh", "还没收到货", "還每收到貨。"]).exits(0).json_lines();
    let [answer] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&answer["errors"], &answer["length"], &answer["rate"]), (&json!(1), &json!(5), &json!(0.2)));
    assert_eq!(
        answer["alignment"][1],
        json!({"edit": "substitution", "said": "没", "heard": "每", "importance": "negation", "same_sound": true})
    );
}

#[test]
fn plain_output_shows_each_slip() {
    let finished = voicerig(["wer", "--keyword", "parcel", "I never got my parcel", "I ever got my pass"]).exits(0);
    let expected = r#"2 errors in 5 words (40.0%), 2 important

said   i never got my parcel
heard  i ever  got my pass
         !!!!!        !!!!!!

"never" was heard as "ever" (negation)
"parcel" was heard as "pass" (keyword)
"#;
    assert_eq!(finished.stdout, expected);
}

#[test]
fn an_empty_reference_has_no_rate() {
    let answer = &voicerig(["wer", "--json", "", "thank you"]).exits(0).json();
    assert_eq!((&answer["errors"], &answer["length"], &answer["rate"]), (&json!(2), &json!(0), &json!(null)));
}

#[test]
fn a_text_may_start_with_a_minus() {
    assert_eq!(voicerig(["wer", "-5 degrees", "minus five degrees"]).exits(0).stdout, "0 errors in 3 words (0.0%)\n");
}

#[test]
fn a_keyword_without_words_is_refused_and_an_absent_one_is_noted() {
    voicerig(["wer", "--keyword", "?", "a", "b"]).refuses("holds no word");
    voicerig(["wer", "--keyword", "refund", "a", "b"]).exits(0).tells("in neither text");
}
