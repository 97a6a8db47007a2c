//! `voicerig models`: fetches, lists and verifies models, and has them learn.

use std::path::PathBuf;

use analysis::evidence::Reader;
use analysis::evidence::reading::learn_meanings;
use base::{Error, Result};
use clap::{Args, Subcommand};
use format::case::Policy;
use indicatif::DecimalBytes;
use language::Language;
use models::{CATALOGUE, Cache, Model};
use serde_json::json;

use super::{Exit, output};

/// Fetch, list and verify the speech models
#[derive(Args)]
#[command(after_help = "\
Examples:
  voicerig models fetch
  voicerig models fetch small
  voicerig models fetch base --from ggml-base.bin

Models are kept in the user's cache folder, or under VOICERIG_CACHE.
Downloads honour HF_ENDPOINT, HF_TOKEN, HTTPS_PROXY and NO_PROXY.")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Download models that are missing or damaged, or install one from a folder or file
    #[command(after_help = "Example:\n  voicerig models fetch kokoro-voices --from ./voices")]
    Fetch {
        /// Without a name, all that the default settings may need, for working offline
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        /// A folder with the model's files, or for whisper also a ggml file
        #[arg(long, value_name = "PATH")]
        from: Option<PathBuf>,
    },
    /// Learn all that reading a language takes, so that no run waits for it; `means` in Mandarin takes longest
    #[command(after_help = "Example:\n  voicerig models learn en zh")]
    Learn {
        #[arg(required = true, value_name = "en|zh", value_parser = Language::parse_bundled)]
        languages: Vec<Language>,
    },
    /// Show the models, and which of them are in the cache
    #[command(after_help = "Example:\n  voicerig models list --json")]
    List {
        /// Print one JSON object per model
        #[arg(long)]
        json: bool,
    },
    /// Check cached models against their checksums
    #[command(after_help = "Example:\n  voicerig models verify base")]
    Verify {
        /// Without a name, all that are in the cache
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let cache = Cache::of_user()?;
    match arguments.action {
        Action::Fetch { names, from: Some(source) } => {
            let [name] = &names[..] else { return Err(Error::input("--from needs the name of exactly one model")) };
            let install = |model: &Model| cache.install(model, &source).and_then(|()| prepare(model));
            for_each(&[models::find(name)?], &cache, install)
        }
        Action::Fetch { names, from: None } => for_each(&chosen(&names, |model| model.default)?, &cache, |model| {
            cache.fetch(model).and_then(|()| prepare(model))
        }),
        Action::Learn { languages } => languages.into_iter().try_for_each(learn).map(|()| Exit::Passed),
        Action::List { json } => list(&cache, json),
        Action::Verify { names } => {
            let models = chosen(&names, |model| cache.root.join(&model.name).exists())?;
            if models.is_empty() {
                output::note(format!("There are no models in {}", cache.root.display()));
            }
            for_each(&models, &cache, |model| verify(&cache, model))
        }
    }
}

/// The text models learn their examples now, and not during the first run.
fn prepare(model: &Model) -> Result<()> {
    let reader = Reader::open(&Policy::default());
    match model.name.as_str() {
        "e5" => reader.load_quick(Language::ENGLISH),
        "deberta" => reader.prepare(Language::ENGLISH),
        "minilm" => reader.load_quick(Language::MANDARIN),
        "mdeberta" => reader.prepare_replies(Language::MANDARIN),
        "bert-chinese" => reader.prepare_callers(Language::MANDARIN),
        _ => Ok(()),
    }
}

fn learn(language: Language) -> Result<()> {
    Reader::open(&Policy::default()).prepare(language)?;
    learn_meanings(language)?;
    output::print(format!("{:16} ok", language.name()));
    Ok(())
}

fn chosen(names: &[String], otherwise: impl Fn(&Model) -> bool) -> Result<Vec<&'static Model>> {
    if names.is_empty() {
        return Ok(CATALOGUE.iter().filter(|model| otherwise(model)).collect());
    }
    names.iter().map(|name| models::find(name)).collect()
}

/// One model's failure does not keep the rest from being done.
fn for_each(models: &[&Model], cache: &Cache, work: impl Fn(&Model) -> Result<()>) -> Result<Exit> {
    let mut exit = Exit::Passed;
    for model in models {
        match work(model) {
            Ok(()) => output::print(format!("{:16} ok  {}", model.name, cache.path_of(model).display())),
            Err(error) => exit = exit.max(output::report_error(&error)),
        }
    }
    Ok(exit)
}

fn verify(cache: &Cache, model: &Model) -> Result<()> {
    let name = &model.name;
    let fault = match cache.faults(model) {
        faults if faults.is_empty() => return Ok(()),
        faults if cache.root.join(name).exists() => format!("is damaged ({})", faults.join("; ")),
        _ => "is not in the cache".into(),
    };
    Err(Error::rig(format!("the model {name} {fault}; run `voicerig models fetch {name}`")))
}

fn list(cache: &Cache, json: bool) -> Result<Exit> {
    if !json {
        output::print("model            cached  default   download  licence     purpose");
    }
    for model in CATALOGUE.iter() {
        let Model { name, purpose, licence, default, first, repository, .. } = model;
        let cached = cache.holds(model);
        if json {
            output::print_json(&json!({
                "name": name, "cached": cached, "default": default, "first": first,
                "path": cached.then(|| cache.path_of(model).display().to_string()),
                "download_bytes": model.download_bytes(), "repository": repository, "licence": licence, "purpose": purpose,
            }))?;
        } else {
            let [cached, default] = [cached, *default].map(|holds| if holds { "yes" } else { "no" });
            let size = DecimalBytes(model.download_bytes()).to_string();
            output::print(format!("{name:16} {cached:7} {default:8} {size:>9}  {licence:11} {purpose}"));
        }
    }
    if !json {
        output::print(format!("\nThe cache is {}", cache.root.display()));
    }
    Ok(Exit::Passed)
}
