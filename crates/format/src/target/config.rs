//! Turns what follows `--target` into a target: a name from `voicerig.toml`, or a URL.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use audio::Millis;
use base::{Error, Result, Source, read_file, suggestion};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Address, Kind, ModelSettings, Settings, Start, Target, WakeSign};
use crate::case::{self, Policy};

const CONFIG_NAME: &str = "voicerig.toml";
const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    version: Option<u32>,
    #[serde(default)]
    targets: BTreeMap<String, Settings>,
    model: Option<ModelSettings>,
}

/// Without `config`, the nearest `voicerig.toml` at or above the working folder is used.
pub fn resolve(typed: &str, config: Option<&Path>) -> Result<Target> {
    Ok(Target { model: model_settings(config)?, ..find(typed, config)? })
}

/// The `[model]` table of the same file.
pub fn model_settings(config: Option<&Path>) -> Result<Option<ModelSettings>> {
    let here = working_folder()?;
    let Some(path) = locate(config, &here) else { return Ok(None) };
    let source = Source { path: &path, text: &read_file(&path)? };
    let Some(mut model) = from_toml::<Config>(&source)?.model else { return Ok(None) };
    if let Some(problem) = model.problem() {
        return Err(source.error_on("[model]", problem));
    }
    for typed in model.ca.iter_mut().chain(&mut model.cache) {
        *typed = case::resolve(path.parent().unwrap_or(&here), typed);
    }
    Ok(Some(model))
}

fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().map_err(|cause| Error::input(format!("no working folder: {cause}")))
}

fn find(typed: &str, config: Option<&Path>) -> Result<Target> {
    let here = working_folder()?;
    if typed.contains(':') {
        return from_url(typed, here);
    }
    let mut known = Vec::new();
    let located = locate(config, &here);
    if let Some(path) = &located {
        let source = Source { path, text: &read_file(path)? };
        let mut targets = parse(&source)?;
        if let Some(settings) = targets.remove(typed) {
            return from_settings(typed, settings, path.parent().unwrap_or(&here))
                .map_err(|error| source.error_on(&format!("targets.{typed}"), error));
        }
        known.extend(targets.into_keys());
    }
    if typed == "demo" {
        return Ok(Target { name: typed.into(), ..from_url("demo:", here)? });
    }
    let hint = suggestion(typed, known.iter().map(String::as_str).chain(["demo", "device:"]));
    let absent = if located.is_none() { ", and there is no such file in this folder or above it" } else { "" };
    Err(Error::input(format!("`{typed}` is neither a URL nor a target in {CONFIG_NAME}{absent}; {hint}")))
}

/// Resolves every target of the file, and counts them.
pub fn check_all(config: Option<&Path>) -> Result<usize> {
    let Some(path) = locate(config, &std::env::current_dir().unwrap_or_default()) else { return Ok(0) };
    let targets = parse(&Source { path: &path, text: &read_file(&path)? })?;
    model_settings(config)?;
    targets.keys().try_for_each(|name| resolve(name, Some(&path)).map(drop)).map(|()| targets.len())
}

fn locate(config: Option<&Path>, here: &Path) -> Option<PathBuf> {
    let nearest = || here.ancestors().map(|folder| folder.join(CONFIG_NAME)).find(|path| path.is_file());
    config.map(|path| here.join(path)).or_else(nearest)
}

fn from_url(url: &str, folder: PathBuf) -> Result<Target> {
    configure(None, Address::parse(url)?, Settings::default(), folder)
}

fn parse(source: &Source) -> Result<BTreeMap<String, Settings>> {
    let config: Config = from_toml(source)?;
    if config.version.is_some_and(|version| version > VERSION) {
        return Err(source.error_on("version", format!("this voicerig reads up to version {VERSION}; upgrade it")));
    }
    Ok(config.targets)
}

pub fn load_policy(path: &Path) -> Result<Policy> {
    from_toml(&Source { path, text: &read_file(path)? })
}

pub(crate) fn from_toml<T: DeserializeOwned>(source: &Source) -> Result<T> {
    toml::from_str(source.text)
        .map_err(|error| source.error_at_byte(error.span().map_or(0, |span| span.start), explain(error.message())))
}

/// Serde says "unknown field `a`, expected one of `b`, `c`".
fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split_once(", expected"), quoted.next()) {
        (Some((cause, _)), Some(typed)) if cause.starts_with("unknown ") => {
            format!("{cause}; {}", suggestion(typed, quoted))
        }
        _ => message.into(),
    }
}

fn from_settings(name: &str, mut settings: Settings, folder: &Path) -> Result<Target> {
    if settings.url.is_empty() {
        return Err(Error::input("the target needs a `url`, such as \"device:\" or \"ws://localhost:8765\""));
    }
    let mut address = Address::parse(if settings.url == "demo" { "demo:" } else { &settings.url })?;
    address.options.add_table(std::mem::take(&mut settings.options));
    let problem_of = |step: &case::Turn| {
        step.problem().map(String::from).or_else(|| Some(case::field_problem(&step.expect, &[])?.1))
    };
    if let Some(problem) = settings.preamble.iter().find_map(problem_of) {
        return Err(Error::input(format!("in the preamble, {problem}")));
    }
    if settings.wake.as_ref().is_some_and(|wake| (wake.shown_by == WakeSign::Command) != wake.command.is_some()) {
        return Err(Error::input("a wake `command` and `shown_by = \"command\"` go together"));
    }
    if let Some(problem) = settings.bench.problem() {
        return Err(Error::input(format!("in `bench`, {problem}")));
    }
    let needs_port = |start: &Start| start.ready_text.is_none() && start.ready_command.is_none();
    if settings.start.as_ref().is_some_and(needs_port) && address.server().is_none() {
        let problem = "this line has no TCP port to wait for, so `start` needs `ready_text` or `ready_command`";
        return Err(Error::input(problem));
    }
    configure(Some(name), address, settings, folder.into())
}

/// Takes the options that every line has, so that a bare URL can set them too.
fn configure(name: Option<&str>, mut address: Address, mut settings: Settings, folder: PathBuf) -> Result<Target> {
    if address.kind() == Kind::Demo {
        // Nobody is behind the demo bot, and it answers without long pauses.
        settings.allows = vec![case::Content::Abusive, case::Content::SelfHarm];
        settings.handoff_wait.get_or_insert(Millis::ZERO);
        settings.reply_pause.get_or_insert(Millis(1000.0));
        let known: Settings = toml::from_str(include_str!("demo.toml")).expect("the demo bot's settings are valid");
        settings.roles = known.roles.into_iter().chain(std::mem::take(&mut settings.roles)).collect();
        settings.risky.extend(known.risky);
    }
    address.options.folder.clone_from(&folder);
    let waits = [
        ("greeting_wait_ms", &mut settings.greeting_wait),
        ("reply_timeout_ms", &mut settings.reply_timeout),
        ("reply_pause_ms", &mut settings.reply_pause),
        ("answer_timeout_ms", &mut settings.answer_timeout),
        ("longest_reply_ms", &mut settings.longest_reply),
        ("telemetry_wait_ms", &mut settings.telemetry_wait),
        ("handoff_wait_ms", &mut settings.handoff_wait),
    ];
    for (option, setting) in waits {
        *setting = address.options.time(option, 0..=600_000)?.or(*setting);
    }
    settings.telemetry_log = address.options.text("telemetry_log").map(PathBuf::from).or(settings.telemetry_log);
    settings.telemetry_listen = address.options.text("telemetry_listen").or(settings.telemetry_listen);
    settings.bench.profile = address.options.text("profile").map(PathBuf::from).or(settings.bench.profile);
    let bench_files = settings.bench.profile.iter_mut().chain(&mut settings.bench.noise_audio);
    let wake_clip = settings.wake.as_mut().and_then(|wake| wake.audio.as_mut());
    let preamble_clips = settings.preamble.iter_mut().flat_map(case::Turn::paths_mut);
    for path in preamble_clips.chain(wake_clip).chain(&mut settings.telemetry_log).chain(bench_files) {
        *path = case::resolve(&folder, path);
    }
    let policy_file = address.options.text("policy").map(PathBuf::from).or(settings.policy.take());
    let policy = policy_file.map(|file| load_policy(&case::resolve(&folder, &file))).transpose()?.unwrap_or_default();
    let name = name.map_or_else(|| address.to_string(), String::from);
    Ok(Target { name, model: None, address, folder, settings, policy })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolved(name: &str, text: &str) -> Result<Target> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(CONFIG_NAME);
        std::fs::write(&path, text).unwrap();
        resolve(name, Some(&path))
    }

    #[test]
    fn options_come_from_the_url_and_from_the_table() {
        let text = "[targets.a]\nurl = 'device:?input=mic&reply_pause_ms=700'\noptions = { output_channel = 2 }\npreamble = [{ wait_for = 'press one', keys = '1' }]";
        let mut target = resolved("a", text).unwrap();
        assert_eq!(target.settings.reply_pause, Some(Millis(700.0)));
        assert_eq!(target.settings.preamble[0].keys.as_deref(), Some("1"));
        assert_eq!(target.address.options.text("input").as_deref(), Some("mic"));
        assert_eq!(target.address.options.number("output_channel", 1..=2), Ok(Some(2)));
    }

    #[test]
    fn a_mistake_gets_its_place_and_a_suggestion() {
        let misspelt = "[targets.a]\nurl = 'demo'\nglosary = []";
        for (name, text, expected) in [
            ("a", misspelt, ".toml:3:1: unknown field `glosary`; did you mean `glossary`?"),
            ("speakr", "[targets.speaker]\nurl = 'demo'", "did you mean `speaker`?"),
            ("a", "\n[targets.a]\nshows = []", ".toml:2:2: the target needs a `url`"),
            ("a", "version = 2", "upgrade"),
        ] {
            let message = resolved(name, text).err().unwrap().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
