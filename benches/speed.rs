//! Speed and memory of the built binary: `cargo bench --bench speed [-- ./FOLDER] [transcribe] [analyze] [memory]`.
//!
//! `FOLDER` holds short clips and a `manifest.csv` with the columns `file`, `language` and `text`. Without one, the
//! clips are synthesised. Whisper runs on `VOICERIG_THREADS` threads, or one; the rest is given as on one core.
//! It needs `sox`. `VOICERIG_BINARY` names another build to measure.

mod shared;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use rig::voice::{read_wav, write_wav};
use shared::{Usage, rig, support};
use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperContextParameters};

const RATE: usize = 16_000;
/// Makes this program the baseline, so that both sides are timed as processes that load the model.
const AS_BASELINE: &str = "--as-baseline";

/// A voice and what it says.
const REPLIES: [(&str, &str); 16] = [
    ("ljspeech", "I am sorry that you had to wait."),
    ("ljspeech", "Your refund is on its way."),
    ("ljspeech", "Could you spell your last name?"),
    ("ljspeech", "Let me check that for you."),
    ("john", "That should never have happened."),
    ("john", "I will put you through to a manager."),
    ("john", "The driver is coming this afternoon."),
    ("john", "Is there anything else I can do?"),
    ("af_bella", "We have cancelled the second charge."),
    ("af_bella", "Thanks for letting us know."),
    ("am_fenrir", "I understand why you are upset."),
    ("am_fenrir", "Which address should we use?"),
    ("zf_xiaoxiao", "对不起，我马上帮您查询。"),
    ("zf_xiaoxiao", "您的退款已经提交了。"),
    ("zm_yunxi", "请问还有什么可以帮您？"),
    ("zm_yunxi", "我们明天会给您回电话。"),
];

#[derive(serde::Deserialize)]
struct Clip {
    #[serde(rename = "file")]
    path: PathBuf,
    language: String,
    text: String,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = shared::arguments();
    if let [flag, model, language, files @ ..] = &arguments[..]
        && flag == AS_BASELINE
    {
        transcribe_by_default(model, language, files);
        return ExitCode::SUCCESS;
    }
    let (parts, folder) =
        (shared::chosen(&["transcribe", "analyze", "memory"]), arguments.iter().find(|it| it.contains('/')));
    let wanted = |part| parts.contains(&part);
    let scratch = tempfile::tempdir().expect("a temporary folder");
    let clips = clips(folder.map(Path::new), scratch.path());
    let mut holds = true;
    if wanted("transcribe") {
        holds &= transcription(&clips);
    }
    if wanted("analyze") {
        holds &= measurement(&clips, scratch.path());
    }
    if wanted("memory") {
        let (_, usage) = shared::measured(voicerig(["analyze", "--json", "--no-transcribe"]).arg(call(
            &clips,
            3600,
            scratch.path(),
        )));
        let figure = format!("an hour-long call: {:.0} MB at its peak, {:.1} s CPU", usage.megabytes, usage.cpu);
        holds &= report(usage.megabytes < 300.0, &figure, "under 300 MB");
    }
    if holds { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn report(holds: bool, figure: &str, bar: &str) -> bool {
    println!("{} {figure} (bar: {bar})", if holds { "ok   " } else { "SHORT" });
    holds
}

fn threads() -> String {
    std::env::var("VOICERIG_THREADS").unwrap_or("1".into())
}

fn transcription(clips: &[Clip]) -> bool {
    shared::measured(&mut voicerig(["models", "fetch", "base"]));
    let models = support::voicerig(["models", "list", "--json"]).json_lines();
    let model = models.iter().find(|model| model["name"] == "base").and_then(|model| model["path"].as_str());
    let model = model.expect("base is in the cache");
    // The usage, errors and length of the baseline, then of voicerig.
    let mut totals = [(); 2].map(|()| (Usage::default(), 0.0, 0.0));
    for language in ["en", "zh"] {
        let clips: Vec<&Clip> = clips.iter().filter(|clip| clip.language == language).collect();
        if clips.is_empty() {
            continue;
        }
        let mut baseline = Command::new(std::env::current_exe().expect("this program's path"));
        baseline.args([AS_BASELINE, model, language]);
        let ours =
            voicerig(["transcribe", "--json", "--model", model, "--language", language, "--threads", &threads()]);
        for (mut command, (total, errors, length)) in [baseline, ours].into_iter().zip(&mut totals) {
            let (output, usage) = shared::measured(command.args(clips.iter().map(|clip| &clip.path)));
            total.wall += usage.wall;
            total.cpu += usage.cpu;
            for (clip, line) in clips.iter().zip(output.lines()) {
                let [wrong, said] = shared::errors(language, &clip.text, &serde_json::from_str(line).unwrap());
                (*errors, *length) = (*errors + wrong, *length + said);
            }
        }
    }
    let [(theirs, their_rate), (ours, our_rate)] =
        totals.map(|(usage, errors, length)| (usage, 100.0 * errors / length));
    println!("{} clips, base, {} thread(s)", clips.len(), threads());
    for (name, usage, rate) in [("whisper.cpp's defaults", &theirs, their_rate), ("voicerig", &ours, our_rate)] {
        println!("      {name:22} {:6.1} s wall {:6.1} s CPU {rate:5.1}% errors", usage.wall, usage.cpu);
    }
    let (by_wall, by_cpu) = (theirs.wall / ours.wall, theirs.cpu / ours.cpu);
    report(by_cpu >= 4.0, &format!("transcribe: {by_cpu:.1}x faster by CPU time, {by_wall:.1}x by wall time"), "4x")
        & report(our_rate <= their_rate + 1.0, &format!("error rate: {:+.1} points", our_rate - their_rate), "+1")
}

/// whisper.cpp as it comes: greedy, with the 30 s window. Its command line's beam search would be slower still.
fn transcribe_by_default(model: &str, language: &str, files: &[String]) {
    whisper_rs::install_logging_hooks();
    let context = WhisperContext::new_with_params(model, WhisperContextParameters::default()).expect("a model");
    let mut state = context.create_state().expect("memory for whisper");
    for file in files {
        let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 5 });
        parameters.set_language(Some(language));
        parameters.set_n_threads(threads().parse().expect("a number of threads"));
        parameters.set_print_progress(false);
        let samples: Vec<f32> =
            read_wav(Path::new(file)).0.into_iter().map(|sample| f32::from(sample) / 32768.0).collect();
        state.full(parameters, &samples).expect("a transcript");
        let text: String =
            state.as_iter().map(|segment| segment.to_str_lossy().expect("a text").into_owned()).collect();
        println!("{}", serde_json::json!({ "text": text }));
    }
}

/// CPU time counts every thread, so it gives the speed on one core.
fn measurement(clips: &[Clip], scratch: &Path) -> bool {
    const SECONDS: usize = 600;
    /// Of which the median counts.
    const RUNS: usize = 9;
    let speech = scratch.join("speech.wav");
    let all: Vec<i16> = clips.iter().flat_map(|clip| read_wav(&clip.path).0).collect();
    write_wav(&speech, &Vec::from_iter(all.into_iter().cycle().take(SECONDS * RATE)), RATE as u32);
    let mut holds = true;
    for (command, file, bar) in [("analyze", call(clips, SECONDS, scratch), 1500.0), ("prosody", speech, 600.0)] {
        let run = |_| shared::measured(voicerig([command, "--json", "--no-transcribe"]).arg(&file)).1;
        let mut usages: Vec<Usage> = (0..RUNS).map(run).collect();
        usages.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
        let usage = &usages[RUNS / 2];
        let [by_cpu, by_wall] = [usage.cpu, usage.wall].map(|time| SECONDS as f64 / time);
        let figure = format!("{command}: {by_cpu:.0}x real time by CPU time, {by_wall:.0}x by wall time");
        holds &= report(by_cpu >= bar, &figure, &format!("{bar}x"));
    }
    holds
}

/// A stereo call over faint hiss, in which the two sides take turns at the clips.
fn call(clips: &[Clip], seconds: usize, scratch: &Path) -> PathBuf {
    let turns: Vec<Vec<i16>> =
        clips.iter().map(|clip| [read_wav(&clip.path).0, vec![0; RATE * 7 / 10]].concat()).collect();
    let frames = turns.iter().cycle().enumerate().flat_map(|(turn, samples)| {
        samples.iter().flat_map(move |&sample| if turn % 2 == 0 { [sample, 0] } else { [0, sample] })
    });
    let mut random = fastrand::Rng::with_seed(1);
    let path = scratch.join("call.wav");
    let hissing = frames.take(2 * seconds * RATE).map(|sample| sample.saturating_add(random.i16(-20..=20)));
    let spec = hound::WavSpec { channels: 2, ..hound::WavReader::open(&clips[0].path).unwrap().spec() };
    // Streamed, since the command's peak of memory starts at this process's.
    let mut file = hound::WavWriter::create(&path, spec).unwrap();
    hissing.for_each(|sample| file.write_sample(sample).unwrap());
    path
}

/// The clips as 16 kHz WAV files, which is all that the baseline reads.
fn clips(folder: Option<&Path>, scratch: &Path) -> Vec<Clip> {
    let synthesise = |(index, (voice, text)): (usize, (&str, &str))| {
        let path = scratch.join(format!("said-{index}.wav"));
        shared::measured(voicerig(["say", text, "--voice", voice, "--out"]).arg(&path));
        Clip { path, language: if voice.starts_with('z') { "zh" } else { "en" }.into(), text: text.into() }
    };
    let mut clips = folder.map_or_else(|| REPLIES.into_iter().enumerate().map(synthesise).collect(), listed_clips);
    for (index, clip) in clips.iter_mut().enumerate() {
        let converted = scratch.join(format!("clip-{index}.wav"));
        shared::measured(
            Command::new("sox").arg("-V1").arg(&clip.path).args(["-D", "-b16", "-c1", "-r16000"]).arg(&converted),
        );
        clip.path = converted;
    }
    clips
}

fn voicerig<const COUNT: usize>(arguments: [&str; COUNT]) -> Command {
    let mut command = shared::command();
    command.args(arguments);
    command
}

fn listed_clips(folder: &Path) -> Vec<Clip> {
    let rows = csv::Reader::from_path(folder.join("manifest.csv")).unwrap().into_deserialize().map(Result::unwrap);
    rows.map(|clip: Clip| Clip { path: folder.join(&clip.path), ..clip }).collect()
}
