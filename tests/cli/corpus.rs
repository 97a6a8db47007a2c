//! Making and looking after a corpus.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::rig::process::Process;
use crate::rig::project::Project;
use crate::rig::pulse::Pulse;
use crate::rig::voice::{speech, write_wav};

fn loudness(project: &Project, file: &str) -> f64 {
    project.voicerig(&["prosody", "--json", "--no-transcribe", file]).exits(0).json()["loudness_lufs"].as_f64().unwrap()
}

/// The cells of a manifest's column.
fn column(project: &Project, corpus: &str, name: &str) -> Vec<String> {
    let mut manifest = csv::Reader::from_path(project.path(&format!("{corpus}/manifest.csv"))).unwrap();
    let index = manifest.headers().unwrap().iter().position(|own| own == name).unwrap();
    manifest.records().map(|row| row.unwrap()[index].into()).collect()
}

#[test]
fn sheets_ravdess_and_kaldi_are_imported_with_their_labels_and_levels() {
    let project = Project::without_audio();
    project.copy_clip("en/late-parcel", "sheet/shout.flac").copy_clip("zh/late-parcel-when", "sheet/问.flac");
    let sheet = "Labels, March\r\n\r\nFile Name;Transcript;Anger;Cause;Aimed at\r\nshout.flac;Ten days!;5;Service delay;company policy\r\n问.flac;什么时候到？;3;;\r\n";
    project.write("sheet/labels.csv", sheet);
    project.copy_clip("en/late-parcel", "actors/Actor_07/03-01-05-02-01-01-07.wav");
    project.copy_clip("en/late-parcel-number", "kaldi/audio/a.flac");
    project
        .write("kaldi/wav.scp", "u1 audio/a.flac\n")
        .write("kaldi/text", "u1 THE ORDER NUMBER\n")
        .write("kaldi/utt2spk", "u1 s9\n");
    project
        .typed("corpus import sheet actors kaldi --into callers --licence internal")
        .exits(0)
        .prints("4 clips added");

    assert_eq!(
        column(&project, "callers", "text"),
        ["Ten days!", "什么时候到？", "Kids are talking by the door.", "THE ORDER NUMBER"]
    );
    assert_eq!(column(&project, "callers", "speaker"), ["", "", "ravdess-07", "s9"]);
    assert_eq!(column(&project, "callers", "emotion")[2], "angry");
    assert_eq!(column(&project, "callers", "aimed_at")[0], "company-policy");
    let shout = format!("callers/{}", column(&project, "callers", "file")[0]);
    assert_eq!(loudness(&project, &shout), loudness(&project, "sheet/shout.flac"));
    project.typed("corpus import kaldi --into callers").exits(0).prints("0 clips added");
    project.typed("corpus summary callers").exits(0).prints("4 clips");

    project.write("kaldi/wav.scp", "u1 touch ran |\n");
    project.typed("corpus import kaldi --into other").refuses("wav.scp:1: this is a command");
    std::fs::remove_file(project.path(&shout)).unwrap();
    project.typed("corpus check callers").exits(2).prints("shout");
}

#[test]
fn one_side_of_a_call_is_cut_into_turns_and_its_private_details_are_taken_out() {
    let project = Project::without_audio();
    let turns = ["Where is my parcel?", "My order number is five eight two six four, and it is very late."]
        .map(|it| speech(it, 16_000));
    write_wav(
        &project.path("call.wav"),
        &[&[0; 8000][..], &turns[0], &[0; 40_000], &turns[1], &[0; 8000]].concat(),
        16_000,
    );
    project.typed("corpus import call.wav --into callers --language en").exits(0).prints("2 clips added");
    assert!(column(&project, "callers", "text")[0].ends_with("my parcel?"));

    project.typed("corpus redact propose callers --out review.csv").exits(0);
    let (files, apply) = (
        column(&project, "callers", "file"),
        "corpus redact apply callers --review review.csv --reviewer qa-lead --out safe",
    );
    let proposed = project.read("review.csv");
    project.write("review.csv", &proposed.lines().filter(|row| !row.contains("parcel")).collect::<Vec<_>>().join("\n"));
    project.typed(apply).refuses("nobody has reviewed it");
    project.write("review.csv", &format!("{proposed}{},,,parcel\n", files[0]));
    project.typed(apply).exits(0);
    let texts = column(&project, "safe", "text");
    assert!(texts[0].ends_with("my [term]?") && texts[1].starts_with("My order number is [number]"), "{texts:?}");
    let redacted = format!("safe/{}", column(&project, "safe", "file")[1]);
    let heard = project.voicerig(&["transcribe", "--language", "en", &redacted]).exits(0).stdout.to_lowercase();
    let words = heard.rsplit(".flac").next().unwrap();
    assert!(
        words.contains("late") && !["58", "26", "eight", "six"].iter().any(|digits| words.contains(digits)),
        "{heard}"
    );
}

#[test]
fn a_script_is_voiced_and_a_check_finds_what_is_wrong_with_a_clip() {
    let project = Project::without_audio();
    project.write("lines.csv", "text,anger\nWhere is my parcel?,1\nWhere is my parcel now?,5\n");
    project.typed("corpus synthesise lines.csv --into callers --voice john --licence CC0").exits(0);
    assert_eq!(column(&project, "callers", "origin"), ["synthesised"; 2]);
    let files: Vec<String> = column(&project, "callers", "file").iter().map(|file| format!("callers/{file}")).collect();
    assert!(loudness(&project, &files[1]) > loudness(&project, &files[0]) + 4.0);
    project.typed("corpus check callers --transcribe").exits(0);
    let clipped: Vec<i16> =
        speech("Where is my parcel?", 16_000).iter().map(|sample| sample.saturating_mul(9)).collect();
    write_wav(&project.path(&files[0]), &clipped, 16_000);
    project.typed("corpus check callers --strict").exits(2).prints("clip");
}

#[test]
fn labellers_who_disagree_get_a_warning_and_a_list() {
    let project = Project::without_audio();
    let sheet = |levels: &str| {
        (1..).zip(levels.chars()).fold("file,anger\n".to_owned(), |rows, (n, it)| rows + &format!("{n}.wav,{it}\n"))
    };
    project
        .write("a.csv", &sheet("1111155555"))
        .write("b.csv", &sheet("1111515555"))
        .write("c.csv", &sheet("1111155555"));
    let finished = project.typed("corpus agreement a.csv b.csv --json").exits(0);
    let agreement: &Value = &finished.json();
    assert!(
        (agreement["pairs"][0]["kappa"].as_f64().unwrap() - 0.6).abs() < 1e-9 && finished.stderr.contains("below 0.7")
    );
    assert_eq!([&agreement["disagreements"][0]["file"], &agreement["disagreements"][1]["file"]], ["5.wav", "6.wav"]);
    assert!(!project.typed("corpus agreement a.csv c.csv").exits(0).stderr.contains("below"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_take_that_clips_is_made_again_and_the_good_one_is_kept_on_a_sound_card() {
    let (project, pulse) = (
        Project::without_audio(),
        Pulse::start(&["module-null-sink sink_name=booth rate=48000 channels=1 norewinds=1"]),
    );
    let good = [vec![0; 8000], speech("Where is my parcel?", 16_000)].concat();
    write_wav(&project.path("good.wav"), &good, 16_000);
    write_wav(
        &project.path("loud.wav"),
        &good.iter().map(|sample| sample.saturating_mul(9)).collect::<Vec<_>>(),
        16_000,
    );
    project.write("lines.txt", "Where is my parcel?\n");
    let line = "corpus record lines.txt --into callers --speaker s01 --device device:?input=booth.monitor&output=booth";
    let mut command = pulse.client(project.command(&line.split(' ').collect::<Vec<_>>()));
    let mut rig = Process::start(command.stdin(Stdio::piped()).stderr(Stdio::piped()));
    let (mut keys, mut prompts) = (rig.0.stdin.take().unwrap(), BufReader::new(rig.0.stderr.take().unwrap()).lines());
    let mut told = |words: &str| {
        prompts
            .by_ref()
            .map(Result::unwrap)
            .inspect(|line| println!("{line}"))
            .find(|line| line.contains(words))
            .unwrap()
    };
    for (take, verdict) in [("loud.wav", "clip"), ("good.wav", ": good")] {
        told("Enter to record");
        writeln!(keys).unwrap();
        told("Recording");
        assert!(
            pulse
                .client(Command::new("paplay"))
                .args(["-d", "booth"])
                .arg(project.path(take))
                .status()
                .unwrap()
                .success()
        );
        writeln!(keys).unwrap();
        let figures = told(", peak");
        assert!(figures.contains(verdict), "{figures}");
        writeln!(keys).unwrap();
    }
    assert_eq!(rig.exit_code(), 0);
    assert_eq!(column(&project, "callers", "origin"), ["human"]);
    let kept = format!("callers/{}", column(&project, "callers", "file")[0]);
    assert!((loudness(&project, &kept) - loudness(&project, "good.wav")).abs() < 1.0);
}
