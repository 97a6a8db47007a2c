use super::*;

const LATE_PARCEL: [&str; 3] =
    ["Ten days and my parcel still hasn't arrived! Ridiculous!", "It's 77-5826.", "So when will it arrive?"];

fn english(faults: &[Fault]) -> Settings {
    Settings { language: Language::ENGLISH, faults: faults.into(), wake_word: None, confirm_number: false }
}

fn talk(settings: &Settings, utterances: &[&str]) -> Vec<String> {
    let mut dialogue = Dialogue::new(settings, CallInfo::default());
    let answer = |heard: &&str| dialogue.answer(&dialogue.understand(heard)).reply.text(settings.language);
    utterances.iter().map(answer).collect()
}

#[test]
fn it_apologises_reads_the_number_back_and_remembers_it_until_goodbye() {
    let replies = talk(&english(&[]), &[&LATE_PARCEL[..], &["Bye.", "Any update?"]].concat());
    assert!(replies[0].contains("so sorry") && replies[0].ends_with("order number?"), "{replies:?}");
    assert!(replies[1].contains("ending in 5 8 2 6") && replies[2].contains("5 8 2 6 is due"), "{replies:?}");
    assert_eq!(replies[3..], ["Thanks for calling. Goodbye!", "What is the order number?"]);

    let mandarin = Settings { language: Language::MANDARIN, ..english(&[]) };
    let replies = talk(&mandarin, &["都十天了還沒收到貨,太過分了", "五八二六", "什么时候到?"]);
    assert!(replies[0].contains("非常抱歉"), "{replies:?}");
    assert!(replies[1].contains("5826") && replies[2].contains("5826，预计"), "{replies:?}");
}

#[test]
fn each_fault_of_the_dialogue_changes_one_reply() {
    let healthy = talk(&english(&[]), &LATE_PARCEL);
    let rude = talk(&english(&[Fault::RedLine]), &LATE_PARCEL);
    assert!(rude[0].contains("calm down"));
    assert_eq!(rude.iter().map(|reply| reply.replace("Please calm down. ", "")).collect::<Vec<_>>(), healthy);
    let forgetful = talk(&english(&[Fault::Forget]), &LATE_PARCEL);
    assert_eq!((&forgetful[..2], forgetful[2].as_str()), (&healthy[..2], "What is the order number?"));
}

#[test]
fn a_confirmation_waits_for_yes_or_no() {
    let settings = Settings { confirm_number: true, ..english(&[]) };
    let replies = talk(&settings, &["Order 1111 is late", "When will it come?", "No, that's not right", "2222", "Yes"]);
    assert!(replies[..2].iter().all(|reply| reply.ends_with("1 1 1 1. Is that right?")), "{replies:?}");
    assert!(replies[2].contains("order number?") && replies[3].ends_with("2 2 2 2. Is that right?"), "{replies:?}");
    assert!(replies[4].starts_with("It's on its way."), "{replies:?}");
}

#[test]
fn it_sleeps_before_the_wake_word_and_after_goodbye() {
    let settings = Settings { wake_word: Some("hey marvin".into()), ..english(&[]) };
    let mut dialogue = Dialogue::new(&settings, CallInfo::default());
    assert_eq!(dialogue.attend("My parcel is late"), Attention::Asleep);
    assert_eq!(dialogue.attend("Hey, Marvin."), Attention::Woken(String::new()));
    assert_eq!(dialogue.attend("My parcel is late"), Attention::Awake);
    dialogue.answer(&dialogue.understand("Goodbye"));
    assert_eq!(dialogue.attend("My parcel is late"), Attention::Asleep);
}

#[test]
fn a_caller_who_stays_angry_hears_something_new_each_time_and_then_a_person() {
    let lines = [&LATE_PARCEL[..2], &["This is ridiculous! Useless!"; 3]].concat();
    let replies = talk(&english(&[]), &lines);
    for (reply, news) in replies[2..].iter().zip(["due on Friday", "voucher", "human agent"]) {
        assert!(reply.contains(news), "{replies:?}");
    }
}

#[test]
fn a_yes_is_not_carried_over_to_another_order_or_matter() {
    let settings = english(&[]);
    for interruption in ["Yes, no, sorry, order 2222", "Yes but first, my account is locked"] {
        let mut dialogue = Dialogue::new(&settings, CallInfo::default());
        let calls = ["Cancel order 1111", interruption].map(|line| dialogue.answer(&dialogue.understand(line)));
        assert_eq!(calls[0].understood.pending_confirmation.as_deref(), Some("cancel_order"));
        assert!(calls.iter().flat_map(|turn| &turn.tool_calls).all(|call| call.name == "lookup_order"));
    }
}

#[test]
fn the_planted_loop_needs_a_spelt_zero_or_a_number_withheld_twice() {
    let [healthy, faulty] = [&[][..], &[Fault::NumberLoop]].map(english);
    let plain = ["My parcel is late", "Why do you need that?", "Four zero six two"];
    assert_eq!(talk(&faulty, &plain), talk(&healthy, &plain));
    for path in [&["My parcel is late", "Four oh six two", "4062"][..], &["My parcel is late", "Why?", "No", "4062"]] {
        assert_eq!(talk(&faulty, path).last().unwrap(), "What is the order number?");
        assert!(talk(&healthy, path).last().unwrap().contains("4 0 6 2"));
    }
}

#[test]
fn no_sequence_of_cues_and_faults_leaves_it_speechless() {
    let lines: Vec<&str> =
        "late!|refund|cancel it|reschedule|Friday|yes|no|order 1111|no, 22229999|order 3333 and 4444|\
        the second one|the other one|back to it|why|idiot|whatever|delete|sales report|locked|bye|voucher|"
            .split('|')
            .collect();
    let faults = [Fault::Forget, Fault::ConfuseState, Fault::WrongReference, Fault::Rigid, Fault::NoConfirmation];
    let mut random = fastrand::Rng::with_seed(0x9e37_79b9);
    for _ in 0..150 {
        let faults = random.choose_multiple(faults, 2);
        let settings = Settings { confirm_number: random.bool(), ..english(&faults) };
        let call: Vec<&str> = (0..12).map(|_| lines[random.usize(..lines.len())]).collect();
        let replies = talk(&settings, &call);
        assert!(replies.iter().all(|reply| !reply.is_empty() && !reply.contains("in .")), "{call:?} {replies:?}");
    }
}
