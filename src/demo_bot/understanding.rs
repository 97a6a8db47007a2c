//! Intent, anger and order number from a transcript, by rules that forgive small recognition errors.

use pinyin::ToPinyin;

use super::script::{Intent, Script};
use crate::text::{self, Language, Token};

/// Fewer digits are a count or a date.
const SHORTEST_ORDER_NUMBER: usize = 4;
const WORD_ENDINGS: [&str; 5] = ["s", "d", "ed", "ing", "ly"];
/// In shorter words, one wrong letter makes another word.
const SHORTEST_FORGIVEN_WORD: usize = 6;

#[derive(Debug, Clone, PartialEq)]
pub struct Understanding {
    /// All whose cues were heard, in order of precedence.
    pub intents: Vec<Intent>,
    /// From 1 to 5.
    pub anger: u8,
    pub number: Option<String>,
}

/// A number counts as an order number if the caller calls it one, or if the bot `has_asked` for it.
pub fn understand(heard: &str, language: Language, has_asked: bool) -> Understanding {
    let script = Script::of(language);
    let words = text::normalize(heard, language);
    let count = |cues: &[String]| cues.iter().filter(|cue| holds(&words, &text::normalize(cue, language))).count();

    let number = order_number(heard, language).filter(|_| has_asked || count(&script.words.order) > 0);
    let mut intents: Vec<Intent> =
        script.cues.iter().filter(|(_, cues)| count(cues) > 0).map(|(&intent, _)| intent).collect();
    intents.extend(number.as_ref().map(|_| Intent::GiveNumber));
    intents.sort();

    let complains =
        !intents.contains(&Intent::Status) && intents.iter().any(|intent| script.topics.contains_key(intent));
    let heat = count(&script.words.anger) + usize::from(heard.contains(['!', '！']));
    Understanding { intents, anger: (1 + usize::from(complains) + heat).min(5) as u8, number }
}

/// Whether the transcript is empty, or no more than "uh-huh".
pub fn is_backchannel(heard: &str, language: Language) -> bool {
    let noises: Vec<String> =
        Script::of(language).words.backchannel.iter().flat_map(|noise| text::normalize(noise, language)).collect();
    text::normalize(heard, language).iter().all(|word| noises.contains(word))
}

/// The words after the wake word, if the transcript begins with something that sounds like it.
pub fn after_wake_word(heard: &str, wake_word: &str, language: Language) -> Option<String> {
    let tokens = text::tokenize(heard, language);
    let words: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
    let spelling =
        |words: &[String]| words.iter().map(|word| sound_of(word).unwrap_or_else(|| word.clone())).collect::<String>();
    let wanted = spelling(&text::normalize(wake_word, language));
    // Whisper splits and joins unknown names as it likes, so the boundaries of words are ignored.
    let distances = (1..=words.len().min(wanted.len()))
        .map(|length| (strsim::levenshtein(&spelling(&words[..length]), &wanted), length));
    let (_, length) = distances.min().filter(|&(distance, _)| distance * 4 <= wanted.len())?;
    Some(tokens.get(length).map_or("", |next| &heard[next.source.start..]).into())
}

fn holds(words: &[String], cue: &[String]) -> bool {
    let resembles = |(word, wanted): (&String, &String)| match (sound_of(word), sound_of(wanted)) {
        _ if word == wanted => true,
        (Some(sound), Some(wanted)) => cue.len() > 1 && sound == wanted,
        _ => {
            (wanted.len() > 3
                && word.strip_prefix(wanted.as_str()).is_some_and(|ending| WORD_ENDINGS.contains(&ending)))
                || (wanted.len() >= SHORTEST_FORGIVEN_WORD && strsim::levenshtein(word, wanted) <= 1)
        }
    };
    !cue.is_empty() && words.windows(cue.len()).any(|window| window.iter().zip(cue).all(resembles))
}

/// A Chinese character's pinyin, without the tone and the contrasts that many accents lack.
fn sound_of(word: &str) -> Option<String> {
    let pinyin = word.chars().next()?.to_pinyin()?.plain();
    Some(
        [("zh", "z"), ("ch", "c"), ("sh", "s"), ("ng", "n")]
            .iter()
            .fold(pinyin.into(), |sound: String, (full, merged)| sound.replace(full, merged)),
    )
}

/// The last run of digits that is long enough and not an amount.
fn order_number(heard: &str, language: Language) -> Option<String> {
    let script = Script::of(language);
    // Whisper puts these between spoken digits, as in "5.8.2 6".
    let heard = &heard.replace(['.', '-'], " ");
    let tokens = text::searchable(heard, language);
    // A "one" that counts nothing has no role.
    let digit = |token: &Token| token.role.and(script.digits.iter().position(|name| *name == token.text));
    let is_amount =
        |last: &Token| script.words.units.iter().any(|unit| heard[last.source.end..].trim_start().starts_with(unit));
    let runs = tokens.chunk_by(|left, right| digit(left).is_some() == digit(right).is_some());
    let numbers = runs.filter(|run| !run.last().is_some_and(is_amount));
    numbers
        .map(|run| run.iter().filter_map(digit).map(|digit| digit.to_string()).collect::<String>())
        .rfind(|digits| digits.len() >= SHORTEST_ORDER_NUMBER)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn understood(heard: &str) -> Understanding {
        understand(heard, Language::of_text(heard), false)
    }

    #[test]
    fn intents_survive_small_recognition_errors() {
        for (heard, intent) in [
            ("My parsel never came", Intent::OrderDelay),
            ("I want it refunded", Intent::Returns),
            ("You charged me twice", Intent::FeeDispute),
            ("I can't log in", Intent::AccountLock),
            ("The kettle is leaking", Intent::ProductFault),
            ("Your staff was rude about my late parcel", Intent::StaffAttitude),
            ("Get me a real person", Intent::Human),
            ("What is your returns policy?", Intent::ReturnsPolicy),
            ("都十天了还每收到货", Intent::OrderDelay),
            ("我要退或", Intent::Returns),
            ("我的帐号被动结了", Intent::AccountLock),
            ("給我轉人工", Intent::Human),
        ] {
            assert_eq!(understood(heard).intents.first(), Some(&intent), "{heard}");
        }
        assert_eq!(understood("Kids are talking by the door").intents, []);
    }

    #[test]
    fn anger_rises_with_the_wording() {
        let anger = ["Hello", "My parcel is late", "My parcel is still late", "Late again! This is ridiculous"];
        assert_eq!(anger.map(|heard| understood(heard).anger), [1, 2, 3, 5]);
    }

    #[test]
    fn order_numbers_are_found_however_they_are_written_and_amounts_are_not() {
        for heard in [
            "Order 5826.",
            "order five eight two six",
            "Number 5, 8, 2, 6",
            "order 58-26",
            "Order 5.8.2 6",
            "订单号是五八二六",
            "尾号5 8 2 6",
        ] {
            assert_eq!(understood(heard).number.as_deref(), Some("5826"), "{heard}");
        }
        for heard in ["The order cost 1200 dollars", "订单花了1200块", "Since 2024", "Order 12"] {
            assert_eq!(understood(heard).number, None, "{heard}");
        }
    }

    #[test]
    fn a_wake_word_leads_the_utterance_and_may_be_misspelt() {
        let english = |heard| after_wake_word(heard, "Hey Marvin", Language::English);
        assert_eq!(english("Hay Marven, where is it?").as_deref(), Some("where is it?"));
        assert_eq!([english("Hey there"), english("I said hey Marvin"), english("")], [None, None, None]);
        assert_eq!(after_wake_word("小知小之，退货", "小智小智", Language::Mandarin).as_deref(), Some("退货"));
    }

    #[test]
    fn listeners_noises_are_no_requests() {
        assert!(["Uh-huh.", "Mm-hmm", "", "嗯嗯"].iter().all(|heard| is_backchannel(heard, Language::of_text(heard))));
        assert!(!is_backchannel("Oh, stop", Language::English));
    }
}
