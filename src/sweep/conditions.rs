//! What a sweep varies: from its options to a series of degradations for each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use audio::degrade::{Channel, Degradation, Loss, Noise, Room};
use audio::{Decibels, Millis};
use base::{Error, Result, suggestion};
use format::corpus::{Corpus, MANIFEST};
use itertools::Itertools;
use judge::Fingerprint;
use judge::sweep::Axis;

const USUAL_SNR: [f64; 4] = [20.0, 10.0, 5.0, 0.0];

/// Each is varied by itself. With none, pink noise is.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "What to vary")]
pub(crate) struct Options {
    /// white, pink, rumble, hum, speech-shaped, babble or clatter; or a recording, or a folder of them
    #[arg(long, value_name = "NAME|PATH,…", value_delimiter = ',')]
    noise: Vec<String>,
    /// For each noise, on active speech [default: 20,10,5,0]
    #[arg(long, value_name = "DB,…", value_delimiter = ',', allow_hyphen_values = true)]
    snr: Vec<f64>,
    /// Reverberation times in seconds; or a measured response, or a folder of them
    #[arg(long, value_name = "SECONDS|PATH,…", value_delimiter = ',')]
    room: Vec<String>,
    /// Changes of level
    #[arg(long, value_name = "DB,…", value_delimiter = ',', allow_hyphen_values = true)]
    gain: Vec<f64>,
    /// How much to cut off the highest peak
    #[arg(long, value_name = "DB,…", value_delimiter = ',')]
    clipping: Vec<f64>,
    /// 2 is twice as fast, at the same pitch
    #[arg(long, value_name = "FACTOR,…", value_delimiter = ',')]
    speed: Vec<f64>,
    /// Shifts of pitch
    #[arg(long, value_name = "SEMITONES,…", value_delimiter = ',', allow_hyphen_values = true)]
    pitch: Vec<f64>,
    /// phone (300–3400 Hz and μ-law), pcmu, pcma, g722, opus, or opus-6k to opus-128k
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    codec: Vec<Channel>,
    /// Shares of the 20 ms packets that are lost
    #[arg(long, value_name = "PERCENT,…", value_delimiter = ',')]
    loss: Vec<f64>,
    /// How many packets are lost in a row, on average
    #[arg(long, value_name = "PACKETS", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=50))]
    burst: u8,
    /// Add this to every condition, the clean one too: codec=phone, room=0.4, noise=pink:15, loss=2, …
    #[arg(long, value_name = "WHAT=VALUE")]
    with: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub(crate) label: String,
    pub(crate) level: Option<f64>,
    pub(crate) degradation: Degradation,
}

/// The steps of one curve.
pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) axis: Axis,
    pub(crate) steps: Vec<Step>,
    /// All but the level.
    rest: Degradation,
    burst: u8,
}

#[derive(Default)]
pub(crate) struct Conditions {
    pub(crate) base: Degradation,
    pub(crate) base_names: Vec<String>,
    pub(crate) series: Vec<Series>,
    /// A digest of what came from files, by its name.
    pub(crate) recordings: BTreeMap<String, String>,
}

impl Series {
    pub(crate) fn at(&self, level: f64) -> Step {
        let mut degradation = self.rest.clone();
        set(&mut degradation, self.axis, level, self.burst);
        Step { label: self.axis.label(level), level: Some(level), degradation }
    }
}

impl Conditions {
    pub(crate) fn new(options: &Options) -> Result<Self> {
        let mut all = Self::default();
        for typed in &options.with {
            all.add_to_base(typed, options.burst).map_err(|error| error.within(format!("--with {typed}")))?;
        }
        all.base_names.sort();
        let (times, files): (Vec<&String>, Vec<&String>) =
            options.room.iter().partition(|it| it.parse::<f64>().is_ok());
        let times: Vec<f64> = times.iter().filter_map(|time| time.parse().ok()).collect();
        let levelled = [
            ("room", Axis::Reverberation, &times),
            ("gain", Axis::Gain, &options.gain),
            ("clipping", Axis::Clipping, &options.clipping),
            ("speed", Axis::Speed, &options.speed),
            ("pitch", Axis::Pitch, &options.pitch),
            ("loss", Axis::Loss, &options.loss),
        ];
        let varies_more = levelled.iter().any(|it| !it.2.is_empty()) || !files.is_empty() || !options.codec.is_empty();
        let pink = (options.noise.is_empty() && (!varies_more || !options.snr.is_empty())).then(|| "pink".into());
        for typed in options.noise.iter().chain(&pink) {
            let (name, noise) = all.noise(typed)?;
            let rest = Degradation { noise: Some((noise, Decibels(0.0))), ..all.base.clone() };
            let levels = if options.snr.is_empty() { &USUAL_SNR[..] } else { &options.snr };
            all.add_levels(name, Axis::Snr, levels, rest, options.burst).map_err(|error| error.within("--snr"))?;
        }
        for (name, axis, levels) in levelled.into_iter().filter(|it| !it.2.is_empty()) {
            let added = all.add_levels(name.into(), axis, levels, all.base.clone(), options.burst);
            added.map_err(|error| error.within(format!("--{name}")))?;
        }
        let mut rooms = Vec::new();
        let files: Vec<_> = files.iter().map(|typed| recordings(Path::new(typed), "rir")).try_collect()?;
        for path in files.concat() {
            let (name, room) = all.room(&path)?;
            rooms.push((name, Degradation { room: Some(room), ..all.base.clone() }));
        }
        all.add_names("measured room", Axis::Room, rooms);
        let through =
            |channel: &Channel| (channel.to_string(), Degradation { channel: Some(*channel), ..all.base.clone() });
        all.add_names("codec", Axis::Codec, options.codec.iter().map(through).collect());

        let names = all.series.iter().flat_map(|it| it.steps.iter().map(|step| format!("{} {}", it.name, step.label)));
        match names.duplicates().min() {
            Some(name) => Err(Error::input(format!("two conditions are both called `{name}`"))),
            None => Ok(all),
        }
    }

    fn add_levels(&mut self, name: String, axis: Axis, levels: &[f64], rest: Degradation, burst: u8) -> Result<()> {
        let mut series = Series { name, axis, steps: Vec::new(), rest, burst };
        series.steps = levels.iter().map(|&level| Ok(series.at(checked(axis, level)?))).collect::<Result<_>>()?;
        self.series.push(series);
        Ok(())
    }

    fn add_names(&mut self, name: &str, axis: Axis, steps: Vec<(String, Degradation)>) {
        let steps: Vec<Step> =
            steps.into_iter().map(|(label, degradation)| Step { label, level: None, degradation }).collect();
        if !steps.is_empty() {
            self.series.push(Series { name: name.into(), axis, steps, rest: self.base.clone(), burst: 1 });
        }
    }

    fn add_to_base(&mut self, typed: &str, burst: u8) -> Result<()> {
        let (what, mut value) =
            typed.split_once('=').ok_or_else(|| Error::input("write WHAT=VALUE, such as codec=phone"))?;
        let mut name = what.to_owned();
        let axis = match what {
            "codec" => {
                let channel: Channel = value.parse().map_err(Error::input)?;
                self.base.channel = Some(channel);
                self.base_names.push(format!("codec {channel}"));
                return Ok(());
            }
            "room" if value.parse::<f64>().is_err() => {
                let (name, room) = self.room(Path::new(value))?;
                self.base.room = Some(room);
                self.base_names.push(format!("room {name}"));
                return Ok(());
            }
            "noise" => {
                let (source, snr) =
                    value.rsplit_once(':').ok_or_else(|| Error::input("give its SNR, as in noise=pink:15"))?;
                let (own_name, noise) = self.noise(source)?;
                (self.base.noise, name, value) = (Some((noise, Decibels(0.0))), own_name, snr);
                Axis::Snr
            }
            "room" => Axis::Reverberation,
            "gain" => Axis::Gain,
            "clipping" => Axis::Clipping,
            "speed" => Axis::Speed,
            "pitch" => Axis::Pitch,
            "loss" => Axis::Loss,
            _ => {
                let known = ["noise", "room", "gain", "clipping", "speed", "pitch", "codec", "loss"];
                return Err(Error::input(suggestion(what, known)));
            }
        };
        let level = checked(axis, value.parse().map_err(|_| Error::input(format!("`{value}` is not a number")))?)?;
        set(&mut self.base, axis, level, burst);
        self.base_names.push(format!("{name} {}", axis.label(level)));
        Ok(())
    }

    /// With the name of its curve.
    fn noise(&mut self, typed: &str) -> Result<(String, Noise)> {
        if let Some((name, noise)) = Noise::BUILT_IN.into_iter().find(|(name, _)| *name == typed) {
            return Ok((format!("noise {name}"), noise));
        }
        let path = Path::new(typed);
        if !path.exists() {
            let hint = suggestion(typed, Noise::BUILT_IN.map(|(name, _)| name));
            return Err(Error::input(format!("the noise `{typed}` is neither built in nor a file; {hint}")));
        }
        let name = if stem(path).starts_with("noise") { stem(path) } else { format!("noise {}", stem(path)) };
        let files = recordings(path, "noise")?;
        self.note(&name, &files)?;
        Ok((name, Noise::read(&files)?))
    }

    fn room(&mut self, path: &Path) -> Result<(String, Room)> {
        let room = Room::read(path)?;
        self.note(&format!("room {}", stem(path)), &[path.into()])?;
        Ok((stem(path), room))
    }

    fn note(&mut self, name: &str, files: &[PathBuf]) -> Result<()> {
        let digest = |path: &PathBuf| {
            std::fs::read(path).map(|bytes| Fingerprint::digest(&bytes)).map_err(|cause| Error::bad_file(path, cause))
        };
        let digests: Vec<String> = files.iter().map(digest).try_collect()?;
        self.recordings.insert(name.into(), Fingerprint::digest(&digests));
        Ok(())
    }
}

fn stem(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_default().file_stem().unwrap_or_default().display().to_string()
}

/// A file, or those in a folder. Where its manifest has a column `kind`, only those of this kind.
fn recordings(path: &Path, kind: &str) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = crate::corpus::files::audio_in(path)?;
    // Such a manifest is often another tool's, whose other columns mean other things.
    if let Ok(kinds) = Corpus::column(&path.join(MANIFEST), "kind") {
        files.retain(|file| kinds.iter().any(|(name, own)| file.ends_with(name) && own.eq_ignore_ascii_case(kind)));
    }
    if files.is_empty() {
        return Err(Error::bad_file(path, format!("it holds no recording of the kind `{kind}`")));
    }
    Ok(files)
}

fn checked(axis: Axis, level: f64) -> Result<f64> {
    let range: RangeInclusive<f64> = match axis {
        Axis::Snr => -20.0..=60.0,
        Axis::Reverberation => 0.05..=3.0,
        Axis::Gain => -70.0..=40.0,
        Axis::Clipping => 0.0..=60.0,
        Axis::Speed => 0.5..=2.0,
        Axis::Pitch => -12.0..=12.0,
        Axis::Loss | Axis::Room | Axis::Codec => 0.0..=90.0,
    };
    let (low, high) = (axis.label(*range.start()), axis.label(*range.end()));
    range.contains(&level).then_some(level).ok_or_else(|| Error::input(format!("{level} is outside {low} to {high}")))
}

fn set(degradation: &mut Degradation, axis: Axis, level: f64, burst: u8) {
    let value = level as f32;
    match axis {
        Axis::Snr => degradation.noise.iter_mut().for_each(|(_, snr)| *snr = Decibels(value)),
        Axis::Reverberation => degradation.room = Some(Room::Synthetic(Millis(1000.0 * level))),
        Axis::Gain => degradation.gain = Some(Decibels(value)),
        Axis::Clipping => degradation.clipping = Some(Decibels(value)),
        Axis::Speed => degradation.speed = Some(value),
        Axis::Pitch => degradation.pitch_shift_st = Some(value),
        Axis::Loss => degradation.loss = Some(Loss { percent: value, mean_burst: burst.into() }),
        Axis::Room | Axis::Codec => {}
    }
}
