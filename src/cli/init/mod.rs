//! `voicerig init`

use std::path::PathBuf;

use base::{Error, Result, files};
use format::case;
use judge::checks;
use language::Language;

use super::{Exit, output};

/// Start a project: voicerig.toml, first cases, and a schema for editors
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig init
  voicerig init bot-tests --language zh")]
pub(crate) struct Arguments {
    /// Files that are there already are left as they are
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The language of the first cases
    #[arg(long, default_value = "en", value_name = "en|zh", value_parser = Language::parse_bundled)]
    language: Language,
}

pub(crate) fn execute(Arguments { folder, language }: Arguments) -> Result<Exit> {
    let cases = match language {
        Language::MANDARIN => include_str!("first-zh.yaml"),
        _ => include_str!("first-en.yaml"),
    };
    let schema = format!("{:#}\n", case::schema(&checks::FIELDS).to_value());
    std::fs::create_dir_all(folder.join("cases")).map_err(|cause| Error::bad_file(&folder, cause))?;
    for (name, text) in [
        ("voicerig.toml", include_str!("targets.toml")),
        ("cases/first.yaml", cases),
        ("case.schema.json", &schema),
        (".gitignore", "/runs/\n"),
    ] {
        let path = folder.join(name);
        let is_there = path.symlink_metadata().is_ok();
        if !is_there {
            files::write_whole(&path, text.as_bytes())?;
        }
        output::print(format!("{} {}", if is_there { "kept " } else { "wrote" }, path.display()));
    }
    let place = if folder.as_os_str() == "." { String::new() } else { format!(", in {}", folder.display()) };
    output::print(format!(
        "\nNext{place}:\n  voicerig run cases --target demo --out runs/first\n\
         Then put your bot's address in voicerig.toml, and run with --target my-bot."
    ));
    Ok(Exit::Passed)
}
