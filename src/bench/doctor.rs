//! Finds what is wrong with a set-up, and says how to fix it.

use analysis::speech;
use audio::{Decibels, Millis, Span};
use base::Result;
use format::evidence::PathProbe;
use format::target::Target;
use line::card::CardSpec;
use models::{CATALOGUE, Cache};
use serde::Serialize;

use super::profile::Signal;
use super::signals::USUAL_PEAK;
use super::take::{Take, Waits};
use super::{Bench, Observer, Progress, card_of};

/// Replies at an ordinary level stand less than 20 dB over a louder floor, which hides their first sounds.
const NOISY: Decibels = Decibels(-45.0);
const STALE_DAYS: u64 = 30;
/// Of the input device's, searched for a lost loopback.
const MOST_CHANNELS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Ok,
    /// Calls can be made, but will show less.
    Warning,
    Problem,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    pub(crate) check: &'static str,
    pub(crate) status: Status,
    pub(crate) found: String,
    pub(crate) fix: Option<String>,
}

impl Finding {
    fn ok(check: &'static str, found: impl Into<String>) -> Self {
        Self { check, status: Status::Ok, found: found.into(), fix: None }
    }

    fn warning(check: &'static str, found: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { check, status: Status::Warning, found: found.into(), fix: Some(fix.into()) }
    }

    fn problem(check: &'static str, found: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Problem, ..Self::warning(check, found, fix) }
    }

    /// The rig's errors give their fix after a semicolon.
    fn of(check: &'static str, result: Result<String>) -> Self {
        match result.map_err(|error| error.to_string()) {
            Ok(found) => Self::ok(check, found),
            Err(message) => match message.split_once("; ") {
                Some((found, fix)) => Self::problem(check, found, fix),
                None => Self { check, status: Status::Problem, found: message, fix: None },
            },
        }
    }
}

/// What every run needs, whatever its line.
pub(crate) fn software() -> Vec<Finding> {
    vec![
        Finding::of("processor", models::require_processor().map(|()| "it can run whisper".into())),
        Cache::of_user().map_or_else(|error| Finding::of("models", Err(error)), |cache| cached_models(&cache)),
        Finding::of("espeak-ng", speech::require_espeak().map(|()| "English can be synthesised".into())),
    ]
}

fn cached_models(cache: &Cache) -> Finding {
    let (held, missing): (Vec<_>, Vec<_>) =
        CATALOGUE.iter().filter(|model| model.default).partition(|model| cache.holds(model));
    let names =
        |models: &[&models::Model]| models.iter().map(|model| model.name.as_str()).collect::<Vec<_>>().join(", ");
    if missing.is_empty() {
        return Finding::ok("models", names(&held));
    }
    let found = format!("{} lacks {}", cache.root.display(), names(&missing));
    Finding::warning("models", found, "run `voicerig models fetch`, or the first run will download what it needs")
}

/// Listens to a `device:` target's sound card, and plays a little through it.
pub(crate) fn hardware(target: &Target, observer: &Observer) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Err(error) = examine(target, observer, &mut findings) {
        let mut finding = Finding::of("devices", Err(error));
        finding.fix.get_or_insert_with(|| "`voicerig devices` lists the devices and their channels".into());
        findings.push(finding);
    }
    findings
}

fn examine(target: &Target, observer: &Observer, findings: &mut Vec<Finding>) -> Result<()> {
    let card = card_of(target)?;
    let (output, input) = card.devices()?;
    // Speech also gets through a phone's noise suppressor, and is what a profile's gain was measured with.
    let clip = [Signal::Speech.at_peak(USUAL_PEAK).or_else(|_| Signal::Sweep.at_peak(USUAL_PEAK))?];
    observer(Progress::Step("listening to the room, then to the rig's own output".into()));
    let take = Take::record(&card, &clip, Waits::FIRST, observer)?;
    findings.push(Finding::ok("devices", format!("out `{}`, in `{}`, on {}", output.name, input.name, input.host)));

    let (on_input, on_loopback) = (take.probe(0, &take.input)?, take.probe(0, &take.loopback)?);
    let whole = Span::new(Millis::ZERO, take.played.duration());
    let floor = take.noise_floor()?;
    findings.push(if take.input.clip(whole)?.is_silent() {
        zeros(card.loopback_channel.is_some(), on_loopback.is_some())
    } else if take.clips(whole)? {
        Finding::problem("input", "it clips", "lower the input's gain, or the loudspeaker's volume")
    } else if floor > NOISY {
        let fix = "stop what is playing, move away from fans, or lower the gain and bring the microphone closer";
        Finding::warning("input", format!("the noise floor is {floor}, which hides soft sounds"), fix)
    } else {
        Finding::ok("input", format!("the noise floor is {floor}, and nothing clips"))
    });
    findings.push(match &take.fault {
        Some(fault) => {
            let fix = format!("raise `buffer_ms` from {}, and close what else keeps the machine busy", card.buffer.0);
            Finding::problem("dropouts", fault.split("; ").next().unwrap_or(fault), fix)
        }
        None => Finding::ok("dropouts", format!("none in {:.0} s", whole.duration().seconds())),
    });

    let mut elsewhere = on_input.map(|_| card.input_channel);
    let mut others = (0..usize::from(input.channels).min(MOST_CHANNELS))
        .filter(|&channel| channel != card.input_channel && Some(channel) != card.loopback_channel);
    while let (None, None, Some(input_channel)) = (on_loopback, elsewhere, others.next()) {
        observer(Progress::Step(format!("looking for the loopback on channel {}", input_channel + 1)));
        let other = CardSpec { input_channel, loopback_channel: None, ..card.clone() };
        let take = Take::record(&other, &clip, Waits::for_delay(Millis(1000.0)), observer)?;
        elsewhere = take.probe(0, &take.input)?.map(|_| input_channel);
    }
    let own = on_loopback.filter(|_| card.loopback_channel.is_some());
    findings.push(loopback(&card, own, elsewhere));
    findings.extend(profile(target, own, floor));
    Ok(())
}

fn zeros(has_loopback: bool, loopback_works: bool) -> Finding {
    if loopback_works {
        return Finding::ok("input", "it gives only zeros, as an idle cable does, and the card's loopback works");
    }
    let fix = "unmute it, and let this terminal use the microphone in the system's privacy settings";
    let found = "it gives only zeros, as a muted or forbidden microphone does";
    if has_loopback {
        Finding::problem("input", found, fix)
    } else {
        Finding::warning("input", found, format!("unless it is an idle virtual cable, {fix}"))
    }
}

/// `elsewhere` is a channel other than the loopback's on which the rig heard itself.
fn loopback(card: &CardSpec, own: Option<PathProbe>, elsewhere: Option<usize>) -> Finding {
    let (check, input) = ("loopback", card.input_channel + 1);
    match (card.loopback_channel.map(|channel| channel + 1), own, elsewhere.map(|channel| channel + 1)) {
        (_, Some(probe), _) => Finding::ok(check, format!("heard after {}, at {}", probe.delay, probe.gain)),
        (Some(stated), None, Some(found)) if found == input => Finding::problem(
            check,
            format!("the rig hears itself on channel {input}, the bot's, and not on channel {stated}"),
            format!(
                "swap the two cables, or `input_channel` and `loopback_channel`; over the air, set both to {input}"
            ),
        ),
        (Some(stated), None, Some(found)) => Finding::problem(
            check,
            format!("the rig hears itself on channel {found}, and not on channel {stated}"),
            format!("set `loopback_channel` to {found}"),
        ),
        (Some(stated), None, None) => Finding::problem(
            check,
            format!("the rig does not hear itself on channel {stated}, or on any other"),
            "check the cables, `output_channel` and the volume, and turn off the system's echo cancellation",
        ),
        (None, None, Some(found)) => Finding::warning(
            check,
            format!("none is set, but the rig hears itself on channel {found}"),
            format!("set `loopback_channel` to {found}, so that every call measures the rig's own delay"),
        ),
        (None, None, None) => Finding::warning(
            check,
            "there is none, so calls cannot check the rig's own delay and level",
            "lead the output back to a spare input channel, and set `loopback_channel`",
        ),
    }
}

fn profile(target: &Target, probe: Option<PathProbe>, floor: Decibels) -> Vec<Finding> {
    let (check, again) = ("profile", "put the bench back as it was, or run `voicerig calibrate` again");
    let bench = match Bench::open(target).and_then(|bench| bench.map(|it| it.dialer().map(|_| it)).transpose()) {
        Ok(bench) => bench,
        Err(error) => return vec![Finding::of(check, Err(error))],
    };
    let Some((bench, profile, info)) = bench.as_ref().and_then(|it| Some((it, it.profile.as_ref()?, it.info()?)))
    else {
        let fix = "name a file as the target's `bench.profile`, and run `voicerig calibrate`";
        return vec![Finding::warning(check, "there is none, so a change of the bench would go unnoticed", fix)];
    };
    let departures = probe.into_iter().flat_map(|probe| info.departures(probe.delay, probe.gain));
    let mut findings: Vec<Finding> = departures
        .map(|departure| Finding {
            status: if departure.is_large { Status::Problem } else { Status::Warning },
            ..Finding::warning(check, departure.reason, again)
        })
        .collect();
    if floor > super::quiet_limit(&bench.settings, bench.profile.as_ref()) {
        let found = format!(
            "the input is at {floor}, and calls wait until it is below {}",
            super::quiet_limit(&bench.settings, bench.profile.as_ref())
        );
        findings.push(Finding::problem(check, found, again));
    }
    let days = profile.age().as_secs() / 86_400;
    if days > STALE_DAYS {
        findings.push(Finding::warning(check, format!("it is {days} days old"), "run `voicerig calibrate` again"));
    }
    if findings.is_empty() {
        findings.push(Finding::ok(check, format!("it fits this set-up, and is {days} days old")));
    }
    findings
}
