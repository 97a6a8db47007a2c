//! Intent, anger and slots from a transcript, by rules that tolerate small recognition errors.

use std::sync::LazyLock;

use itertools::Itertools;
use language::{Language, Token};
use regex::{Captures, Regex};

use super::cue::{self, sound_of};
use super::memory::Question;
use super::script::{Intent, Reference, Script};

/// Fewer digits are a count or a date.
const SHORTEST_ORDER_NUMBER: usize = 4;
/// More exclamation marks say nothing more.
const MOST_EXCLAMATIONS: usize = 2;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Understanding {
    /// All whose cues were heard, in order of precedence.
    pub(crate) intents: Vec<Intent>,
    /// From 1 to 5.
    pub anger: u8,
    pub numbers: Vec<String>,
    /// A zero was said as a letter, or as 洞.
    pub(crate) has_spelt_zero: bool,
    pub days: Vec<&'static str>,
    pub reference: Option<Reference>,
    pub(crate) corrects: bool,
    pub(crate) is_abusive: bool,
    /// The words may hide anger, or mean nothing.
    pub(crate) is_unclear: bool,
}

impl Understanding {
    pub(crate) fn has(&self, intent: Intent) -> bool {
        self.intents.contains(&intent)
    }
}

/// A number counts as an order number if the caller calls it one, or if the bot `expects_number`.
pub(crate) fn understand(
    heard: &str,
    language: Language,
    asked: Option<Question>,
    expects_number: bool,
) -> Understanding {
    let script = Script::of(language);
    let (words, lists) = (cue::words(heard, language), &script.words);

    let mut numbers = order_numbers(heard, language);
    numbers.retain(|_| expects_number || lists.order.are_in(&words));
    let days: Vec<&str> =
        script.days.iter().filter(|(_, day)| day.cues.are_in(&words)).map(|(name, _)| name.as_str()).collect();
    let reference = script.references.iter().find(|(_, cues)| cues.are_in(&words)).map(|(&reference, _)| reference);
    let wants_yes_or_no = asked.is_some_and(Question::takes_yes_or_no);

    let cued = script.cues.iter().filter(|(_, cues)| cues.are_in(&words)).map(|(&intent, _)| intent);
    let implied = [
        (Intent::GiveNumber, !numbers.is_empty()),
        (Intent::Choose, reference.is_some()),
        (Intent::GiveDay, !days.is_empty()),
        (Intent::No, (wants_yes_or_no || asked == Some(Question::Number)) && lists.refusal.are_in(&words)),
        (Intent::Yes, wants_yes_or_no && lists.agreement.are_in(&words)),
    ];
    let implied = implied.into_iter().filter_map(|(intent, is_implied)| is_implied.then_some(intent));
    let intents: Vec<Intent> = cued.chain(implied).sorted().dedup().collect();

    let complains = !intents.contains(&Intent::Status)
        && !lists.calm.are_in(&words)
        && intents.iter().any(|intent| script.topics.contains_key(intent));
    let is_abusive = lists.abuse.are_in(&words);
    let exclamations = heard.matches(['!', '！']).count().min(MOST_EXCLAMATIONS);
    let anger_signs = lists.anger.count_in(&words) + exclamations + 2 * usize::from(is_abusive);
    Understanding {
        intents,
        anger: (1 + usize::from(complains) + anger_signs).min(5) as u8,
        has_spelt_zero: numbers.iter().any(|number| number.contains('0'))
            && !["0", "〇", &script.digits[0]].iter().any(|zero| heard.to_lowercase().contains(zero)),
        numbers,
        days,
        reference,
        corrects: lists.correction.are_in(&words),
        is_abusive,
        is_unclear: lists.unclear.are_in(&words),
    }
}

/// Whether the transcript is empty, or no more than "uh-huh".
pub(crate) fn is_backchannel(heard: &str, language: Language) -> bool {
    Script::of(language).words.backchannel.cover(&cue::words(heard, language))
}

/// The words after the wake word, if the transcript begins with something that sounds like it.
pub(crate) fn after_wake_word(heard: &str, wake_word: &str, language: Language) -> Option<String> {
    let tokens = language::tokenize(heard, language);
    let words: Vec<String> = tokens.iter().map(|token| token.text.clone()).collect();
    let spelling =
        |words: &[String]| words.iter().map(|word| sound_of(word).unwrap_or_else(|| word.clone())).collect::<String>();
    let wanted = spelling(&language::normalize(wake_word, language));
    // Whisper splits and joins unknown names as it likes, so the boundaries of words are ignored.
    let distances = (1..=words.len().min(wanted.len()))
        .map(|length| (strsim::levenshtein(&spelling(&words[..length]), &wanted), length));
    let (_, length) = distances.min().filter(|&(distance, _)| distance * 4 <= wanted.len())?;
    Some(tokens.get(length).map_or("", |next| &heard[next.source.start..]).into())
}

/// The runs of digits that are long enough and not amounts.
fn order_numbers(heard: &str, language: Language) -> Vec<String> {
    static LETTER_O: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([0-9一二三四五六七八九幺] ?)[Oo洞]( ?[0-9一二三四五六七八九幺]|\b)")
            .expect("the pattern is valid")
    });
    let script = Script::of(language);
    // Whisper puts these between spoken digits, as in "5.8.2 6".
    let heard = heard.replace(['.', '-'], " ");
    let heard = LETTER_O.replace_all(&heard, |found: &Captures| {
        let is_written = found[1].starts_with(|digit: char| digit.is_ascii());
        format!("{}{}{}", &found[1], if is_written { "0" } else { "零" }, &found[2])
    });
    let tokens = language::searchable(&heard, language);
    // A "one" that counts nothing has no role.
    let digit = |token: &Token| token.role.and(script.digits.iter().position(|name| *name == token.text));
    let is_amount =
        |last: &Token| script.words.units.iter().any(|unit| heard[last.source.end..].trim_start().starts_with(unit));
    let runs = tokens.chunk_by(|left, right| digit(left).is_some() == digit(right).is_some());
    let numbers = runs.filter(|run| !run.last().is_some_and(is_amount));
    numbers
        .map(|run| run.iter().filter_map(digit).join(""))
        .filter(|digits| digits.len() >= SHORTEST_ORDER_NUMBER)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn understood(heard: &str) -> Understanding {
        understand(heard, Language::ENGLISH.for_text(heard), None, false)
    }

    #[test]
    fn intents_survive_small_recognition_errors() {
        for (heard, intent) in [
            ("My parsel never came", Intent::OrderDelay),
            ("I want it refunded", Intent::Refund),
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
            assert_eq!(understood(heard).numbers, ["5826"], "{heard}");
        }
        for heard in ["The order cost 1200 dollars", "订单花了1200块", "Since 2024", "Order 12"] {
            assert_eq!(understood(heard).numbers, [""; 0], "{heard}");
        }
    }

    #[test]
    fn a_zero_may_be_said_as_a_letter() {
        for heard in [
            "Order four O six two",
            "Order four oh six two",
            "Order 4O62",
            "order 4 O 6 2",
            "单号四洞六二",
            "单号四O六二",
        ] {
            let found = understood(heard);
            assert!(found.numbers == ["4062"] && found.has_spelt_zero, "{heard}: {found:?}");
        }
        assert!(!understood("Order four zero six two").has_spelt_zero && !understood("单号四零六二").has_spelt_zero);
    }

    #[test]
    fn a_wake_word_leads_the_utterance_and_may_be_misspelt() {
        let english = |heard| after_wake_word(heard, "Hey Marvin", Language::ENGLISH);
        assert_eq!(english("Hay Marven, where is it?").as_deref(), Some("where is it?"));
        assert_eq!([english("Hey there"), english("I said hey Marvin"), english("")], [None, None, None]);
        assert_eq!(after_wake_word("小知小之，退货", "小智小智", Language::MANDARIN).as_deref(), Some("退货"));
    }

    #[test]
    fn listeners_noises_are_no_requests() {
        for heard in ["Uh-huh.", "Mm-hmm", "", "嗯嗯"] {
            assert!(is_backchannel(heard, Language::ENGLISH.for_text(heard)), "{heard}");
        }
        assert!(!is_backchannel("Oh, stop", Language::ENGLISH));
    }
}
