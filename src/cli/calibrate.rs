//! `voicerig calibrate`

use std::path::PathBuf;

use audio::Decibels;
use base::{Error, Result, files};
use format::target;
use itertools::Itertools;

use super::meter::Meter;
use super::{Exit, output};
use crate::bench::calibration::Calibration;
use crate::bench::{self, Profile};

/// Measure a bench and store its profile. This plays up to full scale, so mind your ears
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig calibrate --target speaker --spl
  voicerig calibrate --target 'device:?output=USB&input=USB&loopback_channel=2' --out bench.json")]
pub(crate) struct Arguments {
    /// A `device:` URL, or the name of such a target in voicerig.toml
    #[arg(long)]
    target: String,
    /// Where to store the profile [default: the target's `bench.profile`]
    #[arg(long, value_name = "FILE.json")]
    out: Option<PathBuf>,
    /// Play a noise and ask what a sound level meter shows; or give that reading, if the volume is unchanged since
    #[arg(long, value_name = "READING", value_parser = reading)]
    spl: Option<Option<Decibels>>,
    /// Use speech alone [default: a sweep, or speech if the sweep is suppressed]
    #[arg(long)]
    speech: bool,
    /// How often to open the streams, since each opening has a delay of its own
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=50))]
    openings: u8,
    /// The file of targets [default: the nearest voicerig.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Print the profile, on one line
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let target = target::resolve(&arguments.target, arguments.config.as_deref())?;
    let (card, settings) = (bench::card_of(&target)?, &target.settings.bench);
    let Some(path) = arguments.out.as_ref().or(settings.profile.as_ref()) else {
        return Err(Error::input("the target names no `bench.profile`; give it one, or use --out FILE.json"));
    };
    if path.is_dir() || path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        return Err(Error::bad_file(path, "the profile must be a file in a folder that exists"));
    }
    if settings.caller_level.is_some() && arguments.spl.is_none() {
        return Err(Error::input("the target states a `caller_db_spl`, which needs a meter's reading; add --spl"));
    }
    let meter = Meter::new();
    let calibration = Calibration {
        card: &card,
        noise_channel: settings.noise_channel,
        speech_only: arguments.speech,
        openings: arguments.openings.into(),
        observer: &|progress| meter.observe(progress),
    };
    let mut profile = calibration.measure()?;
    meter.clear();
    if let Some(given) = arguments.spl {
        profile.set_reading(given.map_or_else(|| calibration.read_meter(ask), Ok)?);
    }
    files::write_json(path, &profile)?;
    output::show(arguments.json, &files::versioned(&profile), || describe(&profile))?;
    output::note(format!("The profile is in {}", path.display()));
    Ok(Exit::Passed)
}

fn reading(typed: &str) -> Result<Decibels> {
    let number = typed.trim().replace(',', ".").parse().ok().filter(|number| (20.0..=130.0).contains(number));
    number.map(Decibels).ok_or_else(|| Error::input("a reading is a number of dB SPL from 20 to 130, such as 68.5"))
}

fn ask() -> Result<Decibels> {
    output::note("A noise is playing. Hold a sound level meter at the device's microphone: C or Z weighting, slow.");
    eprint!("What does it show, in dB? ");
    for line in std::io::stdin().lines().map_while(std::io::Result::ok) {
        match reading(&line) {
            Ok(reading) => return Ok(reading),
            Err(error) => eprint!("{error}: "),
        }
    }
    Err(Error::input("no reading was typed; give it as --spl READING"))
}

fn describe(profile: &Profile) -> String {
    let Profile { path, noise_floor, .. } = profile;
    let (signal, openings) = (profile.signal, profile.delays.len());
    let gain = |gain: Option<Decibels>| gain.map_or("lost".into(), |gain| format!("{:.0}", gain.0.round() + 0.0));
    let bands = profile.response.iter().map(|band| format!("{} Hz {}", band.centre_hz, gain(band.gain))).join(", ");
    let (delay, uncertainty) = (path.delay.0, path.uncertainty.0);
    let clipping = profile.clips_above.map_or("none up to full scale".into(), |peak| format!("above a peak of {peak}"));
    let mut rows = vec![
        ("delay", format!("{delay:.1} ± {uncertainty:.1} ms (by {signal}, over {openings} openings)")),
        ("drift", format!("{:+} ppm", path.drift_ppm)),
        ("gain", path.gain.to_string()),
        ("noise floor", noise_floor.to_string()),
        ("clipping", clipping),
        ("response, dB", bands),
    ];
    rows.extend(profile.full_scale.map(|level| ("full scale", format!("{level} SPL"))));
    rows.extend(
        profile.noise.map(|it| ("noise", format!("channel {} is at {} from the caller's", it.channel, it.gain))),
    );
    rows.iter().map(|(name, value)| format!("{name:12}  {value}")).join("\n")
}
