//! Many calls at once against a light peer: `cargo bench --bench load [-- websocket|sip CALLS]`. Unix only.
//!
//! The rig is the real binary, or the one that `VOICERIG_BINARY` names, and the peer runs in this process. Send
//! lateness is taken where the peer receives, so it includes the peer's own. `docs/accuracy.md` has the method.

#[cfg(unix)]
#[path = "load/peer.rs"]
mod peer;
#[cfg(unix)]
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/rig"]
mod rig {
    pub mod project;
    pub mod voice;
}
#[cfg(unix)]
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/support.rs"]
mod support;
#[cfg(unix)]
#[path = "load/trial.rs"]
mod trial;

use std::process::ExitCode;

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("this benchmark needs Unix");
    ExitCode::FAILURE
}

#[cfg(unix)]
fn main() -> ExitCode {
    use peer::{Line, WAITS_MS};
    use trial::{Trial, percentile};

    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let calls = wanted.iter().find_map(|argument| argument.parse().ok()).unwrap_or(100);
    let lines = [("websocket", Line::WebSocket), ("sip", Line::Sip)];
    let is_named = |name: &str| wanted.iter().any(|argument| argument == name);
    let mut all_pass = true;
    for (name, line) in lines.into_iter().filter(|line| is_named(line.0) || !lines.iter().any(|any| is_named(any.0))) {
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

        let each = many.peak_megabytes / calls as f64;
        let added = (many.peak_megabytes - alone.peak_megabytes) / (calls - 1).max(1) as f64;
        let figure =
            format!("{:.0} MB: {each:.2} MB a call, and {added:.2} MB for each one added", many.peak_megabytes);
        row("peak memory", figure, each < 5.0);
        let cpu = 1000.0 * many.cpu_seconds / many.seen.seconds;
        row("processor", format!("{cpu:.1} ms for each second of a call"), true);
    }
    if all_pass { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
