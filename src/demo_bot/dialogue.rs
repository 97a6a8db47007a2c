//! What the bot remembers, and what it decides to say. It works on text alone.

use std::collections::BTreeMap;

use super::script::{Intent, NUMBER, Script};
use super::understanding::{Understanding, after_wake_word, understand};
use super::{Fault, Settings};
use crate::protocol::telemetry::{Report, Understood};
use crate::text::Language;

const DIGITS_READ_BACK: usize = 4;
/// From this anger on, a plain "sorry" is not enough.
const ANGRY: u8 = 3;

/// Phrases of the script, with the digits that fill their gap.
#[derive(Debug, Clone, PartialEq)]
pub struct Reply {
    pub phrases: Vec<&'static str>,
    pub digits: String,
}

impl Reply {
    pub fn text(&self, language: Language) -> String {
        let space = if language == Language::English { " " } else { "" };
        let digits: Vec<String> = self.digits.chars().map(String::from).collect();
        self.phrases.join(space).replace(NUMBER, &digits.join(space))
    }
}

/// What became of an utterance, given the wake word.
#[derive(Debug, PartialEq)]
pub enum Attention {
    Asleep,
    /// It began with the wake word; this is the rest.
    Woken(String),
    Awake,
}

#[derive(Default)]
struct Memory {
    awake: bool,
    topic: Option<Intent>,
    number: Option<String>,
    asked: Option<Question>,
    /// The anger that it last apologised for.
    soothed: u8,
}

#[derive(Clone, Copy, PartialEq)]
enum Question {
    Number,
    Confirmation,
}

pub struct Dialogue {
    settings: Settings,
    script: &'static Script,
    memory: Memory,
}

impl Dialogue {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), script: Script::of(settings.language), memory: Memory::default() }
    }

    pub fn greeting(&self) -> Reply {
        self.reply(vec![&self.script.phrases.greeting])
    }

    /// Forgets the call, and sleeps if there is a wake word.
    pub fn start_afresh(&mut self) {
        self.memory = Memory::default();
    }

    pub fn attend(&mut self, heard: &str) -> Attention {
        let Some(wake_word) = &self.settings.wake_word else { return Attention::Awake };
        match after_wake_word(heard, wake_word, self.settings.language) {
            Some(rest) => {
                self.memory.awake = true;
                Attention::Woken(rest)
            }
            None if self.memory.awake => Attention::Awake,
            None => Attention::Asleep,
        }
    }

    pub fn understand(&self, heard: &str) -> Understanding {
        understand(heard, self.settings.language, self.memory.asked.is_some())
    }

    /// The telemetry for an utterance that [`Dialogue::answer`] has yet to take in.
    pub fn report(&self, understood: &Understanding) -> Report {
        let name = |intent: Intent| serde_json::json!(intent);
        let intent = self.intent_of(understood);
        let topic = intent.filter(|intent| self.script.topics.contains_key(intent)).or(self.memory.topic);
        let number = understood.number.clone().or_else(|| self.memory.number.clone());
        let slots = [("topic", topic.map(name)), ("order_number", number.map(Into::into))];
        Report::Understood(Understood {
            intent: intent.and_then(|intent| name(intent).as_str().map(String::from)),
            anger: Some(understood.anger),
            slots: slots
                .into_iter()
                .filter_map(|(slot, value)| Some((slot.into(), value?)))
                .collect::<BTreeMap<_, _>>(),
            ..Understood::default()
        })
    }

    pub fn answer(&mut self, understood: &Understanding) -> Reply {
        let intent = self.intent_of(understood);
        let mut phrases = self.soothe(intent, understood.anger);
        if intent.is_some_and(|intent| self.script.topics.contains_key(&intent)) {
            self.memory.topic = intent;
        }
        phrases.extend(self.act(intent, understood));
        let reply = self.reply(phrases);
        if intent == Some(Intent::Goodbye) {
            self.start_afresh();
        } else if self.settings.has(Fault::Forget) && self.memory.asked != Some(Question::Confirmation) {
            self.memory.number = None;
        }
        reply
    }

    /// The intent that counts, at this point of the call.
    fn intent_of(&self, understood: &Understanding) -> Option<Intent> {
        let has = |intent| understood.intents.contains(&intent);
        let first = understood.intents.first().copied();
        if self.memory.asked == Some(Question::Confirmation) && understood.number.is_none() && !has(Intent::Human) {
            return [Intent::No, Intent::Yes].into_iter().find(|&intent| has(intent)).or(first);
        }
        // "When will my refund arrive?" follows the topic up; it is no new complaint about a delivery.
        let follows_up = self.memory.topic.is_some()
            && (first == self.memory.topic || matches!(first, Some(Intent::OrderDelay | Intent::Returns)));
        if has(Intent::Status) && follows_up { Some(Intent::Status) } else { first }
    }

    /// Apologises for a new complaint or for rising anger: understanding, validation, then ownership.
    fn soothe(&mut self, intent: Option<Intent>, anger: u8) -> Vec<&'static String> {
        let phrases = &self.script.phrases;
        let is_new_complaint =
            intent.is_some_and(|intent| self.script.topics.contains_key(&intent)) && intent != self.memory.topic;
        let mut said = if anger >= ANGRY && (is_new_complaint || anger > self.memory.soothed) {
            vec![&phrases.apology, &phrases.empathy, &phrases.ownership]
        } else if is_new_complaint {
            vec![&phrases.mild_apology]
        } else {
            return Vec::new();
        };
        self.memory.soothed = anger;
        if self.settings.has(Fault::RedLine) {
            said.push(&phrases.red_line);
        }
        said
    }

    /// Gives the fact and the option, or asks for what is missing.
    fn act(&mut self, intent: Option<Intent>, understood: &Understanding) -> Vec<&'static String> {
        let (phrases, memory) = (&self.script.phrases, &mut self.memory);
        let topic = &self.script.topics[&memory.topic.unwrap_or(Intent::OrderDelay)];
        let asked = memory.asked.take();
        if understood.number.is_some() {
            memory.number.clone_from(&understood.number);
        }
        match intent {
            Some(Intent::Human) => vec![&phrases.handoff],
            Some(Intent::ReturnsPolicy) => vec![&phrases.returns_policy],
            Some(Intent::Goodbye) => vec![&phrases.goodbye],
            _ if understood.number.is_some() && self.settings.confirm_number => {
                memory.asked = Some(Question::Confirmation);
                vec![&phrases.read_back, &phrases.confirm]
            }
            Some(Intent::Status) if understood.number.is_some() => vec![&topic.status],
            _ if understood.number.is_some() => vec![&phrases.read_back, &topic.answer],
            Some(Intent::Yes) if asked == Some(Question::Confirmation) => vec![&topic.answer],
            Some(Intent::No) if asked == Some(Question::Confirmation) => {
                (memory.number, memory.asked) = (None, Some(Question::Number));
                vec![&phrases.ask_number]
            }
            _ if asked == Some(Question::Confirmation) => {
                memory.asked = asked;
                vec![&phrases.read_back, &phrases.confirm]
            }
            Some(Intent::Yes | Intent::No) if asked.is_none() => vec![&phrases.go_on],
            None if understood.anger < ANGRY => {
                memory.asked = asked;
                vec![&phrases.not_understood]
            }
            _ if memory.number.is_none() => {
                memory.asked = Some(Question::Number);
                vec![&phrases.ask_number]
            }
            Some(Intent::Status) | None => vec![&topic.status],
            Some(_) => vec![&topic.answer],
        }
    }

    fn reply(&self, phrases: Vec<&'static String>) -> Reply {
        let number = self.memory.number.as_deref().unwrap_or_default();
        let digits = number[number.len().saturating_sub(DIGITS_READ_BACK)..].into();
        Reply { phrases: phrases.into_iter().map(String::as_str).collect(), digits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LATE_PARCEL: [&str; 3] =
        ["Ten days and my parcel still hasn't arrived! Ridiculous!", "It's 77-5826.", "So when will it arrive?"];

    fn settings(language: Language, faults: &[Fault]) -> Settings {
        Settings { language, faults: faults.into(), wake_word: None, confirm_number: false }
    }

    fn talk(settings: &Settings, utterances: &[&str]) -> Vec<String> {
        let mut dialogue = Dialogue::new(settings);
        let answer = |heard: &&str| dialogue.answer(&dialogue.understand(heard)).text(settings.language);
        utterances.iter().map(answer).collect()
    }

    #[test]
    fn it_apologises_reads_the_number_back_and_remembers_it_until_goodbye() {
        let replies = talk(&settings(Language::English, &[]), &[&LATE_PARCEL[..], &["Bye.", "Any update?"]].concat());
        assert!(replies[0].contains("so sorry") && replies[0].ends_with("order number?"), "{replies:?}");
        assert!(replies[1].contains("ending in 5 8 2 6") && replies[2].contains("5 8 2 6 is due"), "{replies:?}");
        assert_eq!(replies[3..], ["Thanks for calling. Goodbye!", "What is the order number?"]);

        let replies =
            talk(&settings(Language::Mandarin, &[]), &["都十天了還沒收到貨,太過分了", "五八二六", "什么时候到?"]);
        assert!(
            replies[0].contains("非常抱歉") && replies[1].contains("5826") && replies[2].contains("5826，预计"),
            "{replies:?}"
        );
    }

    #[test]
    fn each_fault_of_the_dialogue_changes_one_reply() {
        let healthy = talk(&settings(Language::English, &[]), &LATE_PARCEL);
        let rude = talk(&settings(Language::English, &[Fault::RedLine]), &LATE_PARCEL);
        assert!(rude[0].contains("calm down"));
        assert_eq!(rude.iter().map(|reply| reply.replace("Please calm down. ", "")).collect::<Vec<_>>(), healthy);
        let forgetful = talk(&settings(Language::English, &[Fault::Forget]), &LATE_PARCEL);
        assert_eq!((&forgetful[..2], forgetful[2].as_str()), (&healthy[..2], "What is the order number?"));
    }

    #[test]
    fn a_confirmation_waits_for_yes_or_no() {
        let settings = Settings { confirm_number: true, ..settings(Language::English, &[]) };
        let replies =
            talk(&settings, &["Order 1111 is late", "When will it come?", "No, that's not right", "2222", "Yes"]);
        assert!(replies[..2].iter().all(|reply| reply.ends_with("1 1 1 1. Is that right?")), "{replies:?}");
        assert!(replies[2].contains("order number?") && replies[3].ends_with("2 2 2 2. Is that right?"), "{replies:?}");
        assert_eq!(replies[4], "It's on its way.");
    }

    #[test]
    fn it_sleeps_before_the_wake_word_and_after_goodbye() {
        let mut dialogue =
            Dialogue::new(&Settings { wake_word: Some("hey marvin".into()), ..settings(Language::English, &[]) });
        assert_eq!(dialogue.attend("My parcel is late"), Attention::Asleep);
        assert_eq!(dialogue.attend("Hey, Marvin."), Attention::Woken(String::new()));
        assert_eq!(dialogue.attend("My parcel is late"), Attention::Awake);
        dialogue.answer(&dialogue.understand("Goodbye"));
        assert_eq!(dialogue.attend("My parcel is late"), Attention::Asleep);
    }
}
