//! The larger whisper, which hears again what would not pass.

use crate::models::hub_with_nothing;
use crate::rig::project::Project;
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::voice::{speech, speech_by, write_wav};
use crate::support::{command, finish};

#[test]
fn only_the_turn_whose_words_fail_is_heard_again_and_a_run_goes_on_without_the_model() {
    let moves = ["Your parcel comes on Friday.", "Please calm down.", "Thank you for waiting."];
    let url = socket_peer::serve(&[], moves.map(|text| Move::says(500, &speech(text, RATE))).into());
    let project = Project::new();
    project.case(&["expect: {says: Friday}", "", "expect: {latency_ms: 100}"]);
    let verdicts = ["2 red_lines fail", "3 latency_ms fail"];
    finish(project.run_command("case.yaml", &url).args(["--second-opinion", "small"])).exits(1);
    assert_eq!(project.not_passed(), verdicts);
    let heard_again = || [0, 1, 2].map(|turn| project.turn(turn)["heard_again_by"].as_str().map(String::from));
    assert_eq!(heard_again(), [None, Some("small".into()), None]);

    let cache = project.path("cache");
    std::fs::create_dir_all(cache.join("models")).unwrap();
    let usual = crate::models::base_model().ancestors().nth(3).unwrap().to_owned();
    for name in ["models/base", "models/silero-vad", "models/e5", "models/deberta", "models/pyannote", "reading"] {
        std::os::unix::fs::symlink(usual.join(name), cache.join(name)).unwrap();
    }
    let mut judge = project.command(&["judge", "run"]);
    judge.env_remove("VOICERIG_SECOND_OPINION").env("VOICERIG_CACHE", cache).envs(hub_with_nothing());
    finish(&mut judge).exits(1).tells("going on without a second opinion").tells("large-v3-turbo");
    assert_eq!((project.not_passed(), heard_again()), (verdicts.map(String::from).into(), [None, None, None]));

    project.voicerig(&["transcribe", "--second-opinion", "huge", "case.yaml"]).refuses("`huge` is neither");
}

#[test]
fn the_large_model_tells_buying_from_selling_by_telephone() {
    let project = Project::without_audio();
    let mut sheet = "language,bot_audio\n".to_owned();
    for (index, verb) in ["买", "卖"].into_iter().enumerate() {
        let samples = speech_by("zm_yunjian", &format!("请您冷静，这套房子您想{verb}多少钱？"), 8000);
        write_wav(&project.path(&format!("{index}.wav")), &samples, 8000);
        sheet += &format!("zh,{index}.wav\n");
    }
    project.write("log.csv", &sheet);
    // The red line is what has each reply heard again.
    let mut score = command();
    score.args(["score", "--json"]).arg(project.path("log.csv")).env_remove("VOICERIG_SECOND_OPINION");
    let rows = finish(&mut score).exits(1).json_lines();
    for (row, verb) in rows.iter().zip(["想买", "想卖"]) {
        assert_eq!(row["heard_again_by"], "large-v3-turbo");
        assert!(row["reply_text"].as_str().unwrap().contains(verb), "{row}");
    }
}
