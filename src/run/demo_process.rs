//! The demo bot as a separate process, reached over a WebSocket or HTTP like any other bot.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use base::{Error, Result};
use format::target::{Address, Options, Role};
use language::Language;
use line::Dialer;

use super::commands::{end_with_children, own_process_group};

pub(crate) struct DemoProcess {
    child: Child,
    url: String,
}

impl DemoProcess {
    /// Without a language, it takes text in either.
    pub(crate) fn start(language: Option<Language>, mut options: Options) -> Result<Self> {
        let cannot = |cause: std::io::Error| Error::rig(format!("cannot start the demo bot: {cause}"));
        let mut command = Command::new(std::env::current_exe().map_err(cannot)?);
        command.args(["bot", "--exit-with-stdin", "--listen"]);
        match language {
            Some(language) => command.args(["ws://127.0.0.1:0", "--language", language.code()]),
            None => command.arg("http://127.0.0.1:0"),
        };
        options.flag("text")?;
        command.args(options.all("fault").iter().map(|fault| format!("--fault={fault}")));
        // A phrase that is synthesised on first use makes a healthy bot slow.
        command.args(options.flag("prepare_all")?.unwrap_or(true).then_some("--prepare-all"));
        options.finish()?;
        own_process_group(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        Ok(Self { child: command.spawn().map_err(cannot)?, url: String::new() })
    }

    pub(crate) fn wait_until_ready(&mut self) -> Result<()> {
        let lines = self.child.stdout.as_mut().into_iter().flat_map(|stdout| BufReader::new(stdout).lines());
        let url =
            lines.map_while(std::io::Result::ok).find_map(|line| line.strip_prefix("listening on ").map(String::from));
        // It has said why on stderr.
        self.url = url.ok_or_else(|| match self.child.wait().ok().and_then(|status| status.code()) {
            Some(2) => Error::input("the demo bot did not start"),
            _ => Error::rig("the demo bot did not start"),
        })?;
        Ok(())
    }

    pub(crate) fn address(&self) -> Result<Address> {
        Address::parse(&self.url)
    }

    pub(crate) fn dialer(&self, role: &Role) -> Result<Box<dyn Dialer>> {
        let Address { url, options } = self.address()?;
        line::dialer(Address { url, options: role.laid_over(options) })
    }
}

impl Drop for DemoProcess {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            end_with_children(&mut self.child, Duration::ZERO);
        }
    }
}
