//! English.

pub(crate) mod amount;
pub(crate) mod date;
pub(crate) mod numbers;
pub(crate) mod numerals;
mod price;
mod sound;
mod spelling;
pub(crate) mod time;
mod written;

pub use price::Price;

use crate::lexicon::Lists;
use crate::profile::{Asr, Negating, Numbers, PLAIN, Spelling, listed};
use crate::{Apologies, Class, Language, Profile, Reading, Voices, is_unspaced};

pub(crate) const NUMBER: &str = r"(?<whole>[0-9]{1,3}(?:,[0-9]{3})+(?-u:\b)|[0-9]+)(?:\.(?<fraction>[0-9]+))?";

pub(crate) const PROFILE: Profile = Profile {
    language: Language::ENGLISH,
    borrows: None,
    lists: Lists {
        classes: include_str!("classes.txt"),
        wordings: include_str!("wordings.txt"),
        homophones: include_str!("homophones.txt"),
        confusables: include_str!("confusables.txt"),
        turn_words: include_str!("turn_words.txt"),
    },
    spelling: Spelling {
        drops_accents: true,
        expand: spelling::expand,
        phones: sound::phones,
        syllables: spelling::syllables,
        ..PLAIN.spelling
    },
    negating: Negating { auxiliary: "{} not", phrase: &["not {}"], is_empty: only_asks_or_answers },
    numbers: Some(Numbers {
        digits: *numerals::SMALL.first_chunk().expect("there are twenty"),
        point: "point",
        cardinal: numerals::cardinal,
        quantity: numerals::cardinal,
        special: numbers::special,
        are_grouped: true,
        patterns: [NUMBER, r" ?(?:thousand|million|billion|trillion)(?-u:\b)|[km](?-u:\b)", " dollars"],
        has_decimal_comma: false,
        is_day_first: false,
        read: written::read,
        find: numbers::interpret,
        values: &[time::read, date::read, amount::read],
    }),
    asr: Asr {
        // On telephone audio, small gains nothing in English, and takes three times as long.
        model: "base",
        prompt: |terms| listed(&terms.iter().filter(|term| !term.contains(is_unspaced)).cloned().collect::<Vec<_>>()),
        short_answers: &["Yes.", "No.", "Okay.", "Sure."],
        holding: &["let me check", "one moment"],
        ..PLAIN.asr
    },
    voices: Some(Voices {
        names: &["ljspeech", "john", "af_heart", "af_bella", "am_michael", "am_fenrir"],
        caller: "john",
        bot: "ljspeech",
        espeak: Some(("en-us", &KOKORO_SPELLINGS)),
        pack: "kokoro-voices",
        models: "",
    }),
    apologies: Some(Apologies {
        phrases: include_str!("apologies.toml"),
        commonest: &["sorry", "apologize"],
        scale: Language::ENGLISH,
        rushed: 8.0,
    }),
    reading: Some(Reading {
        forms: include_str!("reading/forms.toml"),
        replies: concat!(
            include_str!("reading/replies.txt"),
            include_str!("reading/trades.txt"),
            include_str!("reading/acts.txt")
        ),
        idioms: concat!(include_str!("reading/idioms.txt"), include_str!("reading/remedies.txt")),
        red_lines: include_str!("reading/red_lines.txt"),
        callers: include_str!("reading/callers.txt"),
        meanings: include_str!("reading/meanings.txt"),
        facts: include_str!("reading/facts.txt"),
        answered_meanings: include_str!("reading/answered_meanings.txt"),
        answered_facts: include_str!("reading/answered_facts.txt"),
        answered: |question, answer| format!("Q: {question} A: {answer}"),
        statement,
        as_in_examples: str::to_owned,
        asks_for_repeat: ASKS_FOR_REPEAT,
    }),
};

/// "Admits fault" lacks its subject, and "Pets are allowed" does not.
fn statement(sentence: &str) -> String {
    const SUBJECTS: [&str; 12] = ["the", "a", "an", "it", "its", "this", "there", "we", "you", "your", "our", "bot"];
    const PLURAL_VERBS: [&str; 9] = ["are", "were", "have", "can", "will", "must", "may", "cost", "take"];
    let (sentence, lower) = (sentence.trim_end_matches('.'), sentence.to_lowercase());
    let mut words = lower.split(' ');
    let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
    let may_be_verb = first.ends_with('s') || sentence.starts_with(char::is_lowercase);
    match may_be_verb && !SUBJECTS.contains(&first) && !PLURAL_VERBS.contains(&second) {
        true => {
            format!("The speaker {first} {}", sentence.split_once(' ').map_or("", |(_, rest)| rest)).trim().to_owned()
                + "."
        }
        false => format!("{sentence}."),
    }
}

const ASKS_FOR_REPEAT: &str = r"(?ix) \b(repeat|pardon|come\ again|one\ more\ time|once\ more|breaking\ up|slow(er|ly|\ down)|louder|are\ you\ sure)\b
    | \b(say|tell|read|go\ over|spell|give|what|when|where|which|how)\b [^.?!]* \bagain\b
    | (n['’]t|not)\ (quite\ )?(catch|hear|get\ that|understand) | \bwhat\ (did\ you|was\ that) | \bmissed\ that
    | (^|[.,!?]\ )(sorry|what|huh|eh|excuse\ me|hello|really)\ ?(\?|\.?$)";

/// From espeak-ng's IPA to the spellings that Kokoro learnt, applied in order.
#[rustfmt::skip]
const KOKORO_SPELLINGS: [(&str, &str); 17] = [
    ("ʔn\u{329}", "tᵊn"), ("a^ɪ", "I"), ("a^ʊ", "W"), ("e^ɪ", "A"), ("o^ʊ", "O"), ("ɔ^ɪ", "Y"), ("d^ʒ", "ʤ"), ("t^ʃ", "ʧ"),
    ("ə^l", "ᵊl"), ("ɚ", "əɹ"), ("r", "ɹ"), ("ɾ", "T"), ("ʔ", "t"), ("^", ""), ("ɜːɹ", "ɜɹ"), ("ɜː", "ɜɹ"),
    ("ː", ""),
];

/// "No, I can" without its comma, and "wouldn't you like…".
fn only_asks_or_answers(clause: &[&str], at: usize) -> bool {
    let is = |class, at: usize| Language::ENGLISH.lists(class, clause[at]);
    match clause[at] {
        "no" => is(Class::Subject, at + 1) || is(Class::Determiner, at + 1),
        "not" => at == 1 && is(Class::Auxiliary, 0) && is(Class::Subject, 2),
        _ => false,
    }
}
