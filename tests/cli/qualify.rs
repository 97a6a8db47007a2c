//! `voicerig qualify`, with PocketSphinx as the device in the simulated room. The voices are synthesised.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::rig::browser::Browser;
use crate::rig::process::{Process, wait_until};
use crate::rig::project::{Project, assert_near};
use crate::rig::voice::{speech, speech_by, write_wav};
use crate::rig::wake_lab::{WakeLab, seconds};
use crate::support::finish;

const RATE: u32 = 16_000;
const WORDS: &str = "wake_words = 'words'\nlevels_db = [70]\n";

/// Three clips that are labelled as the wake word, of which the last is not, and one that is labelled as another.
fn project() -> Project {
    let project = Project::without_audio();
    let clips = [("a", "john", "Computer."), ("b", "ljspeech", "Computer."), ("c", "john", "Banana split.")];
    let rows = clips.map(|(name, voice, _)| format!("{name}.wav,computer,<i>{voice}\n")).concat();
    project.write("words/manifest.csv", &format!("file,text,speaker\n{rows}other.wav,jarvis,\n"));
    for (name, voice, text) in clips {
        write_wav(&project.path(&format!("words/{name}.wav")), &speech_by(voice, text, RATE), RATE);
    }
    project
}

fn column<'a>(trials: &'a [Value], name: &str) -> Vec<&'a str> {
    trials.iter().map(|trial| trial[name].as_str().unwrap_or("")).collect()
}

#[track_caller]
fn holds(browser: &Browser, selector: &str, texts: &[&str]) {
    let text = browser.text(selector);
    assert!(texts.iter().all(|wanted| text.contains(wanted)), "{text}");
}

#[test]
fn every_trial_agrees_with_the_engines_log_and_a_kill_loses_none() {
    let lab = WakeLab::start(project(), &[]);
    let noises = "[[positions]]\nname = 'front'\nmove = 'echo $VOICERIG_POSITION >> moves'\n\
        [[noises]]\nkind = 'silence'\nlimits = { max_missed_percent = 10 }\n\
        [[noises]]\nkind = 'steady'\nlevel_db = 48\n\
        [[noises]]\nkind = 'music'\nlevel_db = 45\naudio = 'music.wav'\n\
        [[noises]]\nkind = 'playback'\nstart = 'touch playing'\nstop = 'rm playing'";
    lab.project
        .write("plan.toml", &format!("{WORDS}target = 'chime'\nlisten_ms = 1500\ndecide_by = 'count'\n{noises}"));
    assert_eq!(lab.typed("qualify plan.toml --out v1 --estimate --json").exits(0).json()["trials"], 12);
    assert!(!lab.project.path("v1").exists());

    let killed = Process::start(lab.command("qualify plan.toml --out v1").stderr(Stdio::null()));
    wait_until(|| lab.trials("v1").len() >= 4);
    drop(killed);
    let finished = lab.trials("v1");
    lab.typed("qualify plan.toml --out v1").refuses("finish that one with --resume");
    lab.typed("qualify plan.toml --out v1 --resume")
        .exits(1)
        .tells("it will take about")
        .prints("FAIL on missed wakes");
    let trials = lab.trials("v1");
    assert_eq!((trials.len(), &trials[..finished.len()]), (12, &finished[..]));
    let by_log = trials.iter().map(|trial| if lab.has_logged("wake", trial, 2.0) { "woke" } else { "missed" });
    assert_eq!(column(&trials, "waking"), by_log.collect::<Vec<_>>());
    assert_eq!(column(&trials[..3], "waking"), ["woke", "woke", "missed"]);
    assert!(column(&trials[3..], "waking").chunks(3).all(|cell| cell.contains(&"woke")));
    assert_eq!((lab.project.read("moves").as_str(), lab.project.path("playing").exists()), ("front\nfront\n", false));
    let silence = &lab.project.json("v1/qualification.json")["cells"][0];
    assert_eq!(silence["missed_by_speaker"]["<i>john"]["percent"]["value"], 50.0);
    assert!(lab.project.read("v1/report/cells.csv").contains("front,silence,70,fail,1,3,0,"));

    let browser = Browser::start();
    browser.open(&lab.project.path("v1/report.html"), "");
    holds(&browser, "#matrix", &["front", "steady 48", "playback", "33%"]);
    browser.click("a[href='#cell-1']");
    holds(&browser, "#cell", &["<i>john", "c.wav", "Missed", "against a limit of 10%"]);
    browser.value("document.querySelector('#cell audio').load()");
    browser.value("document.querySelector('#cell audio').preload = 'auto'");
    browser.wait_for("document.querySelector('#cell audio').duration > 3", true);
    browser.click("#language");
    holds(&browser, "#cell", &["未唤醒"]);
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn false_wakes_are_counted_kept_as_cases_and_need_a_device_that_still_wakes() {
    let lab = WakeLab::start(project(), &[]);
    let sentences =
        ["My old computer is far too slow.", "We walked along the river until it got dark, and then went home."];
    let programme: Vec<i16> =
        (0..10).flat_map(|n| [speech(sentences[usize::from(n % 3 > 0)], RATE), vec![0; 8000]].concat()).collect();
    write_wav(&lab.project.path("talk.wav"), &programme, RATE);
    let watch = "[false_wakes]\naudio = ['talk.wav']\nlevel_db = 70\nmax_per_day = 3";
    lab.project.write("plan.toml", &format!("{WORDS}target = 'chime'\nlisten_ms = 1500\n{watch}"));
    let found = lab.typed("qualify plan.toml --out v1 --json").exits(1).json();
    let wakes = lab.project.json("v1/false-wakes.json")["wakes"].as_array().unwrap().clone();
    let start = seconds(&wakes[0]["time"]) - wakes[0]["at_ms"].as_f64().unwrap() / 1000.0;
    let mut logged = lab.logged("wake");
    logged.retain(|time| (start..start + programme.len() as f64 / f64::from(RATE) + 1.0).contains(time));
    assert!(logged.len() >= 2);
    assert_eq!([wakes.len(), logged.len()], [found["false_wakes"]["count"].as_u64().unwrap() as usize; 2]);

    // The clip wakes the device again.
    let before = lab.logged("wake").len();
    let target = "[targets.again]\nurl = 'URL'\ngreeting_wait_ms = 0\nreply_timeout_ms = 1500\nhandoff_wait_ms = 0\n\
                  wake = { word = 'computer', shown_by = 'command', command = 'test -e awake' }";
    lab.project.write("again.toml", &target.replace("URL", crate::rig::room::RIG));
    lab.typed("run v1/false-wakes/0001.yaml --config again.toml --target again --out run").exits(1);
    assert!(lab.logged("wake").len() > before);
    assert_eq!(lab.project.check(0, "stays_asleep")["outcome"], "fail");

    lab.project.write("plan.toml", &format!("{WORDS}target = 'command'\nlisten_ms = 1000\n{watch}\nhours = 0.001"));
    let mut dying =
        Process::start(lab.command("qualify plan.toml --out v2").stdout(Stdio::null()).stderr(Stdio::null()));
    wait_until(|| lab.project.path("v2/false-wakes.json").exists());
    lab.project.write("unplugged", "");
    assert_eq!(dying.exit_code(), 3);
    assert_eq!(lab.project.json("v2/false-wakes.json")["proven"]["played_ms"], 0.0);
}

#[test]
fn responses_are_judged_over_the_wakes_and_the_shortest_pause_is_found() {
    let project = project();
    project.write("words/manifest.csv", "file,text\na.wav,computer\n");
    let rows = "time.wav,what time is it,seven o'clock|seven,\ntime.wav,what time is it,midnight,\n";
    project.write(
        "commands/manifest.csv",
        &format!("file,text,reply,check\n{rows}time.wav,what time is it,seven,never\n"),
    );
    write_wav(&project.path("commands/time.wav"), &speech("What time is it?", RATE), RATE);
    write_wav(&project.path("seven.wav"), &speech_by("am_michael", "It is seven o'clock in the evening.", RATE), RATE);
    let lab = WakeLab::start(project, &["--command", "what time is it=seven.wav"]);
    let plan = "commands = 'commands'\nlisten_ms = 3000\ntrials = 3\npauses_ms = [0, 800]\npause_trials = 1\n\
                [[positions]]\nname = 'near'\nask = 'Move it.'\n[[noises]]\nkind = 'silence'";
    lab.project.write("plan.toml", &format!("{WORDS}{plan}"));
    lab.typed("qualify plan.toml --out v1").refuses("it names no `target`");
    let command = || lab.command("qualify plan.toml --out v1 --target chime --resume --json");
    finish(command().stdin(Stdio::null())).exits(3).tells("nobody is at the keyboard");
    let enter = || std::fs::File::open(lab.project.write("enter", "\n").path("enter")).unwrap();
    // The second model is first needed for the second trial's reply, which is not the expected one.
    lab.project.write("damaged.bin", "no model");
    finish(command().args(["--second-opinion", "damaged.bin"]).stdin(enter())).exits(2).tells("damaged.bin");
    assert_eq!(column(&lab.trials("v1"), "response"), ["right"]);
    let found = finish(command().stdin(enter())).exits(0).tells("Move it. Then press Enter.").json();

    let (cell, trials) = (&found["cells"][0], lab.trials("v1"));
    assert_eq!(column(&trials, "response"), ["right", "wrong", "wrong", "wrong", "right"]);
    assert_eq!(
        trials.iter().map(|it| lab.has_logged("command", it, 4.5)).collect::<Vec<_>>(),
        [true, true, true, false, true]
    );
    assert_eq!(
        [&cell["right"]["count"], &cell["right"]["of"], &cell["pauses"]["shortest_ms"]["value"]],
        [&json!(1), &json!(3), &json!(800.0)]
    );
    // The device replies 2.4 s after its chime, which follows the word, and the command ends this long after the word.
    let command_ms = 700.0 + speech("What time is it?", RATE).len() as f64 / 16.0;
    let wake_ms = trials[0]["wake_latency_ms"].as_f64().unwrap();
    assert_near(&cell["response_latency"]["median_ms"]["value"], wake_ms + 2400.0 - command_ms, 100.0);
}

#[test]
fn a_spoken_answer_or_a_command_shows_a_wake_and_a_deaf_firmware_is_worse() {
    let project = project();
    write_wav(&project.path("yes.wav"), &speech_by("am_michael", "I am listening.", RATE), RATE);
    let lab = WakeLab::start(project, &["--wake-sound", "yes.wav"]);
    lab.project.write("plan.toml", &format!("{WORDS}listen_ms = 1500\n[[noises]]\nkind = 'steady'\nlevel_db = 50"));
    for sign in ["reply", "command"] {
        lab.typed(&format!("qualify plan.toml --target {sign} --out {sign}"))
            .exits(0)
            .prints("The plan sets no limits");
        assert_eq!(column(&lab.trials(sign), "waking"), ["woke", "woke", "missed"]);
    }
    lab.typed("compare reply command").refuses("played different things");

    let copy = |n| std::fs::copy(lab.project.path("words/a.wav"), lab.project.path(&format!("words/{n}.wav"))).unwrap();
    (1..5).map(copy).for_each(drop);
    lab.project.write("words/manifest.csv", "file\na.wav\n1.wav\n2.wav\n3.wav\n4.wav\n");
    lab.project.write("plan.toml", &format!("{WORDS}listen_ms = 1000\n[[noises]]\nkind = 'silence'"));
    lab.typed("qualify plan.toml --target command --out v1").exits(0);
    lab.project.write("unplugged", "");
    lab.typed("qualify plan.toml --target command --out v2").exits(0);
    lab.typed("compare v2 v1").exits(0).prints("better");
    lab.typed("compare v1 v2").exits(1).prints("Missed wakes  0% [0 to 43] to 100% [57 to 100]");
    let browser = Browser::start();
    browser.open(&lab.project.path("v2/report.html"), "");
    holds(&browser, "#changes", &["Against 1.0", "Worse"]);
    holds(&browser, "#matrix", &["was 0%"]);

    lab.project.write("plan.toml", "wake_words = 'words'\nlevels_db = [95]\n[[noises]]\nkind = 'silence'");
    lab.typed("qualify plan.toml --target command --out v3").refuses(".wav: it would clip at 95.0 dB SPL");
}

#[test]
fn a_position_on_another_channel_is_played_by_its_own_calibration() {
    let lab = WakeLab::start(project(), &[]);
    let url = crate::rig::room::RIG.replace("output_channel=1", "output_channel=2");
    let side = "wake = { word = 'computer', shown_by = 'chime' }\nbench = { profile = 'side.json' }";
    let targets = format!("{}[targets.side]\nurl = '{url}'\n{side}", lab.project.read("voicerig.toml"));
    let positions = "[[positions]]\nname = 'front'\n[[positions]]\nname = 'side'\ntarget = 'side'";
    let plan =
        format!("{WORDS}target = 'chime'\ntrials = 2\nlisten_ms = 1500\n{positions}\n[[noises]]\nkind = 'silence'");
    lab.project.write("voicerig.toml", &targets).write("plan.toml", &plan);
    // The second loudspeaker is 6 dB fainter, and the meter reads so.
    lab.typed("calibrate --target side --openings 2 --spl 64").exits(0);
    lab.typed("qualify plan.toml --out v1").exits(0).prints("side, silence, speech at 70 dBC");
    let trials = lab.trials("v1");
    assert_eq!(column(&trials, "waking"), ["woke"; 4]);
    assert!(trials.iter().all(|trial| lab.has_logged("wake", trial, 2.0)));
    let loudness = |cell: u8| {
        let measured = lab.project.typed(&format!("prosody --json --no-transcribe v1/trials/00{cell}-0001.ogg"));
        measured.exits(0).json()["loudness_lufs"].clone()
    };
    assert_near(&loudness(2), loudness(1).as_f64().unwrap(), 1.5);
}
