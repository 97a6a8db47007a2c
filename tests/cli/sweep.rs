//! Sweeps against a recogniser alone and down a line.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::rig::browser::Browser;
use crate::rig::project::Project;
use crate::rig::socket_peer::{self, Move, RATE};
use crate::rig::text_peer::serve_http;
use crate::rig::voice::{from_bytes, speech, write_wav};
use crate::support::finish;

const SAID: &str = "The order number is five eight two six.";

/// Eight speakers say the same, after half a second of silence.
fn corpus() -> Project {
    let (project, mut manifest) = (Project::without_audio(), String::from("file,text,speaker,emotion,origin\n"));
    let clip = [vec![0; 8000], speech(SAID, 16_000)].concat();
    project.write("clips/manifest.csv", "");
    for number in 0..8 {
        write_wav(&project.path(&format!("clips/{number}.wav")), &clip, 16_000);
        manifest += &format!("{number}.wav,{SAID},s{number},{},synthesised\n", ["angry", "neutral"][number % 2]);
    }
    project.write("clips/manifest.csv", &manifest);
    project
}

/// A recogniser that measures the SNR of what it is sent, and gets a digit wrong below `edge`.
fn recogniser(edge: f64, heads: Arc<Mutex<Vec<String>>>) -> String {
    serve_http(move |head, body| {
        heads.lock().unwrap().push(head.into());
        let start = body.windows(4).position(|bytes| bytes == b"RIFF").unwrap();
        let samples = from_bytes(&body[start + 44..body.len() - 100]);
        let power =
            |samples: &[i16]| samples.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>() / samples.len() as f64;
        let snr = 10.0 * (power(&samples[8000..]) / power(&samples[..7500]) - 1.0).log10();
        let text = if snr < edge { "the order number is 5836" } else { "the order number is 5826" };
        (200, json!({ "text": text }).to_string().into())
    })
}

#[test]
fn the_search_finds_where_order_numbers_fail_and_a_worse_recogniser_fails_against_its_baseline() {
    let (project, heads) = (corpus(), Arc::default());
    let sweep = |edge, rest: &str| {
        let url = recogniser(edge, Arc::clone(&heads));
        let line = format!("sweep clips --asr {url}/v1#bearer_env=KEY&model=m --noise white --snr 20,10,0 {rest}");
        finish(project.command(&line.split(' ').collect::<Vec<_>>()).env("KEY", "hush-hush"))
    };
    let printed = sweep(7.3, "--out first").exits(0).prints("noise white: order numbers fail below 8 dB");
    printed.prints("five eight two six → 5836").prints("error rate by emotion").prints("synthesised callers alone");
    let head = heads.lock().unwrap()[0].clone();
    assert!(head.starts_with("POST /v1/audio/transcriptions ") && head.contains("Bearer hush-hush"), "{head}");
    assert!(head.contains("content-type: multipart/form-data") && !head.contains("application/json"), "{head}");
    assert!(!project.read("first/sweep.json").contains("hush"));
    assert!(project.read("first/report/trials.csv").contains("noise white 0 dB,7.wav,"));
    assert!(project.read("first/report.html").contains("order numbers fail below 8 dB"));

    sweep(7.3, "--out first").refuses("holds a sweep already");
    sweep(7.3, "--out same --no-search --baseline first").exits(0).prints("PASS");
    sweep(15.0, "--out worse --no-search --baseline first").exits(1).prints("noise white 10 dB, error rate");
    sweep(15.0, "--out unlike --no-search --seed 1 --baseline first").exits(3).prints("the seeds differ");

    // A frozen sweep gates as a frozen run does, and the report plays the clips that got worse.
    project.typed("baseline first --out frozen").exits(0).prints("8 items under 4 conditions");
    std::fs::remove_dir_all(project.path("first")).unwrap();
    project.typed("compare frozen same").exits(0).prints("PASS");
    project.typed("compare frozen worse").exits(1).prints("8 trials got worse").prints("0.wav, noise white 10 dB");
    let worst = project.typed("compare frozen worse --json").exits(1).json()["worse"][0].clone();
    assert_eq!([&worst["baseline_heard"], &worst["heard"]], ["the order number is 5826", "the order number is 5836"]);
    assert!(project.path("worse").join(worst["audio"][0].as_str().unwrap()).is_file());
    assert_eq!(project.read("worse/report/comparison.csv").lines().count(), 9);
    project.typed("compare worse frozen").refuses("this is the baseline");
    project.typed("compare frozen clips").refuses("it has no sweep.json");
    project.typed("report worse --baseline frozen --single-file worse.html").exits(0);
    let browser = Browser::start();
    browser.open(&project.path("worse.html"), "");
    browser.shows("#part-verdict :is(h1, h3)", &["Do not ship", "Against the baseline", "8 trials got worse"]);
    browser.wait_for("[...document.querySelectorAll('audio')].filter((clip) => clip.duration > 1).length", 8);
    assert_eq!(browser.complaints(), [""; 0]);
}

#[test]
fn a_recogniser_that_fails_gives_no_error_rate_and_the_sweep_resumes() {
    let project = corpus();
    let command = "cksum < \"$VOICERIG_AUDIO\" >> sums; test -f fixed -o $(wc -l < sums) -le 10 && echo order 5826";
    let sweep = |rest: &str| {
        let start = ["sweep", "clips", "--asr-command", command, "--loss", "10", "--no-search"];
        project.voicerig(&[&start[..], &rest.split(' ').collect::<Vec<_>>()].concat())
    };
    sweep("--out run").exits(3).prints("The sweep is not whole");
    assert_eq!(project.json("run/sweep.json")["trials"].as_array().unwrap().len(), 8);
    project.typed("baseline run --out frozen").refuses("not whole");
    project.write("fixed", "").write("sums", "");
    sweep("--out run --resume --seed 2").refuses("the seeds differ");
    sweep("--out run --resume").exits(0);
    let lossy = project.read("sums");
    assert_eq!(lossy.lines().count(), 8, "the clean condition is not played again");

    // The same seed gives the same audio, whatever else is in the sweep.
    project.write("sums", "");
    sweep("--out other --where emotion=neutral --speed 1.2").exits(0);
    assert!(lossy.lines().skip(1).step_by(2).eq(project.read("sums").lines().skip(8)));
    sweep("--out none --where emotion=angery").refuses("did you mean `angry`?");
    sweep("--out none --speed 9").refuses("--speed: 9 is outside 0.5× to 2×");
}

#[test]
fn whisper_hears_a_phone_line_and_not_a_roar() {
    let project = corpus();
    project.typed("sweep clips/0.wav --with codec=phone --noise babble --snr -15 --no-search --out run").exits(0);
    let sweep = project.json("run/sweep.json");
    let errors = |point: &Value| point["rates"]["identifier_errors"]["value"].clone();
    assert_eq!([errors(&sweep["clean"]), errors(&sweep["curves"][0]["points"][0])], [0.0, 1.0]);
}

#[test]
fn a_black_box_gives_task_success_and_its_rate_of_asking_again() {
    let url = socket_peer::serve(&[], vec![Move::says(500, &speech("Sorry, could you say that again?", RATE))]);
    let project = Project::new();
    project.target(&url, "shows = []").case(&["expect: {says: tomorrow, latency_ms: 1}"]);
    project.typed("sweep case.yaml --target bot --codec pcma --out run").exits(0).prints("did not tell what it heard");
    let point = &project.json("run/sweep.json")["curves"][0]["points"][0];
    let rates = point["rates"].as_object().unwrap().iter().map(|(name, rate)| (name.clone(), rate["value"].clone()));
    assert_eq!(Value::Object(rates.collect()), json!({ "task_success": 0.0, "re_ask_rate": 1.0 }));
    let results = project.read(&format!("run/{}/results.json", point["run"].as_str().unwrap()));
    assert!(!results.contains("\"name\": \"latency_ms\""));
}
