//! Many calls at once against a light peer: `cargo bench --bench load [-- websocket|sip CALLS]`.
//!
//! The rig is the real binary, or the one that `VOICERIG_BINARY` names, and the peer runs in this process. Send
//! lateness is taken where the peer receives, so it includes the peer's own. `docs/accuracy.md` has the method.

mod shared;

#[path = "load/peer.rs"]
mod peer;
#[path = "load/trial.rs"]
mod trial;

use std::process::ExitCode;

use audio::quantile_by;
use peer::{Line, WAITS_MS};
use shared::{rig, support};
use trial::Trial;

fn main() -> ExitCode {
    let percentile =
        |all: &[f64], percent: f32| quantile_by(all.iter().copied(), percent / 100.0, |it| *it).unwrap_or(f64::NAN);
    let wanted: Vec<String> = shared::arguments();
    let calls = wanted.iter().find_map(|argument| argument.parse().ok()).unwrap_or(100);
    let mut all_pass = true;
    for name in shared::chosen(&["websocket", "sip"]) {
        let line = if name == "sip" { Line::Sip } else { Line::WebSocket };
        let (alone, many) = (Trial::run(line, 1), Trial::run(line, calls));
        let mut row = |label: &str, figure: String, passes: bool| {
            println!("  {label:16}{figure}{}", if passes { "" } else { "   OVER THE BAR" });
            all_pass &= passes;
        };
        println!("{name}");
        let at_once = many.seen.most_at_once;
        row("calls", format!("{at_once} at once, {} spoiled", many.spoiled), at_once == calls && many.spoiled == 0);

        let (sent, replies) = (many.seen.lateness.len(), calls * WAITS_MS.len());
        let (lost, damaged) = (many.seen.frames_lost + many.packets_lost, replies - many.replies_like(&alone));
        let figure = format!("{lost} of {sent} each way; {damaged} of {replies} replies not recorded whole");
        row("frames lost", figure, lost + damaged == 0);

        let [late, idle] = [&many.seen.lateness, &many.idle_lateness].map(|all| percentile(all, 99.0));
        let [worst, idle_worst] = [&many.seen.lateness, &many.idle_lateness].map(|all| percentile(all, 100.0));
        let figure =
            format!("p99 {late:.2} ms, worst {worst:.1}; an idle timer's p99 {idle:.2} ms, worst {idle_worst:.1}");
        row("send lateness", figure, late - idle <= 5.0);

        let errors = many.latency_errors();
        let (median, worst) = (percentile(&errors, 50.0), percentile(&errors, 100.0));
        let figure = format!("median {median:.1} ms, worst {worst:.1} ms, in {} of {replies} turns", errors.len());
        row("latency error", figure, worst <= 10.0 && errors.len() == replies);

        let each = many.usage.megabytes / calls as f64;
        let added = (many.usage.megabytes - alone.usage.megabytes) / (calls - 1).max(1) as f64;
        let figure =
            format!("{:.0} MB: {each:.2} MB a call, and {added:.2} MB for each one added", many.usage.megabytes);
        row("peak memory", figure, each < 5.0);
        let cpu = 1000.0 * many.usage.cpu / many.seen.seconds;
        row("processor", format!("{cpu:.1} ms for each second of a call"), true);
    }
    if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
