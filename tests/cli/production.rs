//! Mining and replaying real calls.

use serde_json::{Value, json};

use crate::rig::project::Project;
use crate::rig::text_peer::TextPeer;
use crate::rig::voice::{speech, write_call, write_wav};

const FURIOUS: &str = "This is outrageous! I am furious, my parcel is late again and I want a refund!";
const CALM: &str = "Hello, could you tell me your opening hours, please?";

/// Twenty calls a day, of which so many are angry.
fn log(angry_by_day: &[usize]) -> String {
    let mut log = String::from("Call ID;Date;Caller;Bot\n");
    for (day, (call, angry)) in
        (10..).zip(angry_by_day).flat_map(|(day, angry)| (0..20).map(move |call| (day, (call, *angry))))
    {
        let exchange = if call < angry {
            format!("{FURIOUS};I'm so sorry, I understand how upsetting that is.")
        } else {
            format!("{CALM};We open at nine.")
        };
        log += &format!("c-{day}-{call};{day}.03.2026;{exchange}\n");
    }
    log
}

const BAD_CALLS: &str = "\
call,caller,bot,ended_by
content,\"Hello, could you tell me when my parcel will arrive?\",What is the order number?,
content,5826,It arrives tomorrow. Anything else?,
content,No thanks.,Goodbye.,caller
silent,My order is two weeks late and nobody has told me anything.,Please be patient.,
silent,Fine.,Please be patient.,
silent,Whatever.,,caller
crossed,My order is late again and I am getting really annoyed!,Please calm down.,bot
";

#[test]
fn each_day_has_its_figures_and_a_rise_that_lasts_is_an_alert() {
    let project = Project::without_audio();
    project
        .write("steady.csv", &log(&[2, 3, 2, 1, 2, 2, 14, 2, 2]))
        .write("rising.csv", &log(&[2, 3, 2, 1, 2, 2, 9, 12, 14]));
    project.typed("mine steady.csv").exits(0).prints("Nothing has risen over the last 3 days");
    project.typed("mine rising.csv").exits(1).prints("angry calls rose from 10% to 58%, on every day since 2026-03-16");
    let mined = &project.typed("mine rising.csv --json").exits(1).json();
    let last = &mined["days"][8];
    assert_eq!(
        [&last["day"], &last["angry_share"], &last["handoff_rate"]],
        [&json!("2026-03-18"), &json!(0.7), &json!(0.0)]
    );
    assert_eq!(last["keywords"], json!([{ "keyword": "late", "calls": 14 }, { "keyword": "refund", "calls": 14 }]));
    assert!(last["mean_intensity"].as_f64() > Some(3.0));
    project.typed("mine rising.csv --days 9").exits(0).prints("No trend is judged");
    project.typed("mine rising.csv none.csv").refuses("none.csv");
}

#[test]
fn bad_calls_are_ranked_with_silent_anger_among_them_and_can_be_promoted() {
    let project = Project::without_audio();
    project.write("log.csv", BAD_CALLS);
    let mined = &project.typed("mine log.csv --json").exits(0).json();
    let ranked: Vec<Value> =
        mined["worst"].as_array().unwrap().iter().map(|it| json!([it["call"], it["silent_anger"]])).collect();
    assert_eq!(ranked, [json!(["crossed", false]), json!(["silent", true])]);
    project.typed("mine log.csv").exits(0).prints("crossed  log.csv --line 8");
    project.typed("promote log.csv --line 8 --reviewer qa-lead").exits(0).prints("red line calm-down");
}

#[test]
fn a_replay_says_what_the_new_bot_fixed_and_broke() {
    let project = Project::without_audio();
    project.write("log.csv", BAD_CALLS);
    let kind = TextPeer::serve(|_| {
        "I'm so sorry, I understand how frustrating this is. I can check the order for you.".into()
    });
    project
        .typed(&format!("replay log.csv --target {} --out kind", kind.url))
        .exits(0)
        .prints("2 better, 1 same, 0 worse");
    assert_eq!(kind.requests().len(), 7);
    let crossed = &project.json("kind/replay.json")["calls"][0];
    assert_eq!([&crossed["call"], &crossed["turns"][0]["fixed"][0]["line"]], ["crossed", "calm-down"]);

    let rude = TextPeer::serve(|_| "That is not our problem.".into());
    let line = format!("replay log.csv --call content --target {} --out rude", rude.url);
    project.typed(&line).exits(1).prints("red line shift-blame");
    project.typed(&line).refuses("not empty");
    project
        .typed(&format!("replay log.csv --call nobody --target {} --out none", rude.url))
        .refuses("no call `nobody`");
}

#[test]
fn a_replay_sends_and_keeps_no_private_detail_unless_told_to() {
    let (project, bot) = (Project::without_audio(), TextPeer::echo());
    let said = "My name is Amara Okafor, and order 77305826 for Zorblatt is late.";
    project.write("log.csv", &format!("caller,bot\n\"{said}\",\"Calm down, Mrs Okafor.\"\n"));
    let shown = project.typed(&format!("replay log.csv --term Zorblatt --target {} --out safe", bot.url)).exits(0);
    assert_eq!(bot.requests()[0].text, "My name is Doe, and order 48372615 for something is late.");
    let files = ["replay.json", "cases/001-line-2.yaml", "run/results.json", "run/report.html"];
    for output in files.map(|file| project.read(&format!("safe/{file}"))).iter().chain([&shown.stdout]) {
        assert!(["Amara", "Okafor", "77305826", "Zorblatt"].iter().all(|it| !output.contains(it)), "{output}");
    }
    project.typed(&format!("replay log.csv --no-redact --target {} --out bare", bot.url)).exits(0);
    assert_eq!(bot.requests()[0].text, said);
}

#[test]
fn a_replay_does_not_play_a_number_that_only_the_log_has_masked() {
    let (project, bot) = (Project::without_audio(), TextPeer::echo());
    let said = speech("My phone number is 2 0 2 5 5 5 0 1 4 3.", 16_000);
    write_wav(&project.path("said.wav"), &said, 16_000);
    project.write("log.csv", "caller,bot,audio\nMy phone number is ****.,Thank you.,said.wav\n");
    project.typed(&format!("replay log.csv --target {} --out safe", bot.url)).exits(0);
    assert!(project.read("safe/cases/001-line-2.yaml").contains("audio: 001-line-2/turn-1.wav"));
    let mut clip = hound::WavReader::open(project.path("safe/cases/001-line-2/turn-1.wav")).unwrap();
    assert!(clip.samples::<i16>().skip(said.len() / 2).all(|sample| sample.unwrap() == 0));
}

#[test]
fn a_recording_is_mined_by_its_date_and_replayed_with_its_own_audio() {
    let (project, said, reply) =
        (Project::without_audio(), speech(FURIOUS, 16_000), speech("Please calm down.", 16_000));
    write_call(&project.path("2026-03-09.wav"), &said, &reply, 12_000, 16_000);
    project.typed("mine .").exits(0).prints("2026-03-09  1      100%").prints("turn 1: red line calm-down");

    let bot = TextPeer::serve(|_| "I'm so sorry, I understand how frustrating this is.".into());
    project.typed(&format!("replay 2026-03-09.wav --target {} --out again", bot.url)).exits(0).prints("1 better");
    let clip = hound::WavReader::open(project.path("again/cases/001-2026-03-09/turn-1.wav")).unwrap();
    assert!((clip.len() as usize).abs_diff(said.len() + 6400) < 800);
}
