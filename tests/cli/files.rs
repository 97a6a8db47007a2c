//! Other people's audio files, and files past the stated limits.

use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::rig::project::{Project, assert_near};
use crate::support::finish;

fn measured(project: &Project, arguments: &str) -> serde_json::Value {
    project.typed(&format!("prosody --json --no-transcribe {arguments}")).exits(0).json()
}

#[test]
fn what_ffmpeg_writes_has_the_same_length_pitch_and_loudness() {
    let project = Project::without_audio();
    project.copy_clip("en/late-parcel-when", "source.flac");
    let source = measured(&project, "source.flac");
    // With the flags to read it by, and how far its length may be off through a codec's padding.
    for (name, options, flags, tolerance_ms) in [
        ("s24.wav", "-c:a pcm_s24le", "", 0.1),
        ("f64.wav", "-c:a pcm_f64le -rf64 always", "", 0.1),
        ("alaw.wav", "-c:a pcm_alaw -ar 8000", "", 1.0),
        ("adpcm.wav", "-c:a adpcm_ima_wav", "", 90.0),
        ("mp3.wav", "-c:a libmp3lame", "", 90.0),
        ("gsm.wav", "-c:a gsm_ms -ar 8000", "", 45.0),
        ("a.opus", "-c:a libopus", "", 1.0),
        ("a.webm", "-c:a libopus", "", 21.0),
        ("a.ogg", "-c:a libvorbis", "", 30.0),
        ("a.mp3", "-c:a libmp3lame", "", 30.0),
        ("a.m4a", "-c:a aac", "", 90.0),
        ("a.aiff", "-c:a pcm_s16be", "", 0.1),
        ("a.caf", "-c:a pcm_s16le", "", 0.1),
        ("a.g722", "-ar 16000", "", 1.0),
        ("a.ulaw", "-f mulaw -ar 8000", "", 1.0),
        ("a.pcm", "-f s16le -ar 16000", "--raw s16le:16000 ", 1.0),
    ] {
        let mut ffmpeg = Command::new("ffmpeg");
        finish(
            ffmpeg.current_dir(project.path("")).args(format!("-nostdin -i source.flac {options} {name}").split(' ')),
        )
        .exits(0);
        let found = measured(&project, &format!("{flags}{name}"));
        for (figure, tolerance) in [("duration_ms", tolerance_ms), ("loudness_lufs", 2.0), ("pitch_median_hz", 6.0)] {
            println!("{name} {figure}");
            assert_near(&found[figure], source[figure].as_f64().unwrap(), tolerance);
        }
    }
    let without_ffmpeg = finish(project.command(&["prosody", "--no-transcribe", "gsm.wav"]).env("PATH", ""));
    without_ffmpeg.refuses("gsm.wav: it is in GSM 6.10; install ffmpeg");
}

#[cfg(target_os = "linux")]
#[test]
fn files_past_the_limits_are_refused_within_a_cap_on_memory_and_processor_time() {
    let project = Project::without_audio();
    // Sparse, so that they take no room.
    let large = |name: &str, start: &[u8], size: u64| {
        let mut file = std::fs::File::create(project.path(name)).unwrap();
        file.write_all(start).and_then(|()| file.rewind()).and_then(|()| file.set_len(size)).unwrap();
    };
    large("large.yaml", b"id: a", 1 << 30);
    large("large.xlsx", b"PK\x03\x04", 1 << 30);
    large("long.ulaw", b"", 25 * 3600 * 8000);
    large("clip.ulaw", b"", 31 * 60 * 8000);
    project.write("clip.yaml", "id: a\nturns: [{audio: clip.ulaw}]");
    let expecting = |slots: &str| format!("id: a\nturns: [{{user: hi, expect: {{slots: {slots}}}}}]");
    project.write("deep.yaml", &expecting(&format!("{}1{}", "{a: ".repeat(100), "}".repeat(100))));
    let doubled: String = (1..40).map(|n| format!(", a{n}: &a{n} [*a{m}, *a{m}]", m = n - 1)).collect();
    project.write("aliases.yaml", &expecting(&format!("{{a0: &a0 [x, x]{doubled}}}")));
    project
        .write("rows.csv", &format!("a\n{}", "1\n".repeat(10_001)))
        .write("wide.csv", &format!("a\n{}\n", "x".repeat(1 << 20)));
    project.write("rows.yaml", "id: a\nparameters: rows.csv\nturns: [{user: <a>}]");
    project.write("wide.yaml", &format!("id: a\nparameters: wide.csv\nturns: [{{user: '{}'}}]", "<a>".repeat(5000)));
    project.write("line.csv", &"x".repeat(17 << 20));
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "words").unwrap().write(1_048_575, 16_383, "stray").unwrap();
    workbook.save(project.path("stray.xlsx")).unwrap();

    for (line, complaint) in [
        ("check large.yaml", "larger than the limit of 16 MiB"),
        ("corpus summary large.xlsx", "larger than the limit of 128 MiB"),
        ("prosody --no-transcribe long.ulaw", "longer than the limit of 24 hours"),
        ("sweep clip.yaml --out none", "longer than the limit of 30 minutes"),
        ("check deep.yaml", "nested more than 64 deep"),
        ("check aliases.yaml", "aliases"),
        ("check rows.yaml", "more than 10000 rows"),
        ("check wide.yaml", "expand to more than the limit of 128 MiB"),
        ("corpus summary line.csv", "longer than 16 MiB"),
        ("corpus summary stray.xlsx", "it has no column `file`"),
    ] {
        let mut command = project.command(&line.split(' ').collect::<Vec<_>>());
        let cap =
            |resource, most| unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
        let caps = move || {
            (cap(libc::RLIMIT_DATA, 512 << 20) == 0 && cap(libc::RLIMIT_CPU, 20) == 0)
                .then_some(())
                .ok_or_else(std::io::Error::last_os_error)
        };
        unsafe { command.pre_exec(caps) };
        println!("{line}");
        finish(&mut command).refuses(complaint);
    }
}
