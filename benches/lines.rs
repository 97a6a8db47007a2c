//! Latency against the truth on every network line: `cargo bench --bench lines [-- PART_OF_A_ROW...]`.
//!
//! Each peer starts its synthesised reply a set time after the caller's last loud sample. It counts the caller's
//! samples, and streams or sends the reply in one burst; or it sleeps by its own clock, which also shows when frames
//! really leave. To add a line, add its rows to [`rows`].

mod shared;

use std::process::ExitCode;

use rig::line_peer::{Protocol, SHORT_WAITS};
use rig::project::Project;
use rig::python::PythonPeer;
use rig::rtp_peer::{Codec, Script};
use rig::voice::speech;
use shared::{rig, support};

const BAR_MS: f64 = 5.0;
/// The true latency of each turn. They fall at different places in a frame.
const WAITS_MS: [usize; 5] = [451, 604, 737, 913, 1209];
const LIVEKIT: [(&str, &str); 2] =
    [("LIVEKIT_API_KEY", "bench-key"), ("LIVEKIT_API_SECRET", "the-secret-of-a-stand-in-on-loopback")];
const REPLY: &str = "Got it.";

/// Starts a peer that replies after each of [`WAITS_MS`], and gives its URL and any process.
type Serve = Box<dyn FnOnce(&Project) -> (String, Option<PythonPeer>)>;

fn rows() -> Vec<(String, Serve)> {
    use Protocol::*;
    let mut rows: Vec<(String, Serve)> = Vec::new();
    for protocol in [Raw, Twilio, Pipecat, Realtime, ElevenLabs, Gemini, Xiaozhi, AudioSocket] {
        for manner in ["stream", "burst", "clock"] {
            let serve = move |_: &Project| {
                let reply = speech(REPLY, protocol.rate());
                let url = protocol.serve(move |peer| {
                    WAITS_MS.iter().try_for_each(|&wait| match manner {
                        "clock" => peer.reply_by_clock(wait, &reply),
                        _ => peer.reply(wait, &reply, manner == "burst").map(drop),
                    })?;
                    peer.listen(60_000)
                });
                (url, None)
            };
            rows.push((format!("{protocol:?} {manner}").to_lowercase(), Box::new(serve)));
        }
    }
    for codec in [Codec::Pcmu, Codec::Pcma, Codec::G722, Codec::Opus] {
        let serve = move |_: &Project| (Script::says(codec, &WAITS_MS, REPLY).serve().answer_calls(), None);
        rows.push((format!("sip {codec:?}").to_lowercase(), Box::new(serve)));
    }
    for (name, script, url) in [
        ("webrtc", "peers/webrtc.py", "webrtc+http://HOST/offer#"),
        ("webrtc whip", "peers/webrtc.py", "whip+http://HOST/whip#"),
        ("webrtc livekit", "peers/livekit_room.py", "livekit+ws://HOST#agent=support&"),
    ] {
        let serve = move |project: &Project| {
            let mut command = PythonPeer::command(project, script, REPLY, 48_000);
            let mut peer = PythonPeer::start(command.args(WAITS_MS.map(|wait| wait.to_string())).envs(LIVEKIT));
            (url.replace("HOST", &peer.address()) + SHORT_WAITS, Some(peer))
        };
        rows.push((name.into(), Box::new(serve)));
    }
    rows
}

/// Each turn's reported latency less the true one, or what the rig printed instead.
fn errors(serve: Serve) -> Result<Vec<f64>, String> {
    let project = Project::new();
    let (url, _peer) = serve(&project);
    let finished = support::finish(project.case(&WAITS_MS.map(|_| "")).run_command("case.yaml", &url).envs(LIVEKIT));
    let error = |(turn, wait): (usize, &usize)| Some(project.turn(turn)["latency_ms"].as_f64()? - *wait as f64);
    let errors = (finished.code == 0).then(|| WAITS_MS.iter().enumerate().map(error).collect());
    errors.flatten().ok_or(finished.stdout + &finished.stderr)
}

fn main() -> ExitCode {
    let wanted: Vec<String> = shared::arguments();
    let mut all_pass = true;
    println!("{:20} {:>8} {:>8}   error of each turn, in ms (bar: {BAR_MS})", "line", "mean", "worst");
    for (name, serve) in rows() {
        if !wanted.is_empty() && !wanted.iter().any(|part| name.contains(part)) {
            continue;
        }
        match errors(serve) {
            Ok(errors) => {
                let mean = errors.iter().sum::<f64>() / errors.len() as f64;
                let worst = errors.iter().fold(0.0, |worst, error| error.abs().max(worst));
                let remark = if worst <= BAR_MS { "" } else { "  over the bar" };
                println!("{name:20} {mean:+8.1} {worst:8.1}   {errors:+.1?}{remark}");
                all_pass &= worst <= BAR_MS;
            }
            Err(output) => {
                println!("{name:20} gave no latency:\n{output}");
                all_pass = false;
            }
        }
    }
    if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
