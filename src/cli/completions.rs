//! `voicerig completions`

use base::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, output};

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig completions bash > ~/.local/share/bash-completion/completions/voicerig
  voicerig completions zsh > ~/.zfunc/_voicerig
  voicerig completions fish > ~/.config/fish/completions/voicerig.fish
  voicerig completions powershell >> $PROFILE")]
pub(crate) struct Arguments {
    shell: Shell,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "voicerig", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end());
    Ok(Exit::Passed)
}
