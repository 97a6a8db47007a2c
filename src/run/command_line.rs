//! A bot that is a command, run once for each turn. The text is on its standard input and in its environment.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::{Duration, Instant};

use audio::Millis;
use base::{Error, Result};
use format::target::{Target, UserCommand};
use line::protocol::chat::Chat;
use line::text::{Body, KeepWaiting, RequestError, TextLine, TextTransport, Waiting};
use net::Secrets;
use net::http::LONGEST_ANSWER;

use crate::run::commands::{end_with_children, process};

const POLL: Duration = Duration::from_millis(2);
/// What a shell exits with when it cannot run or find a program.
const NOT_RUN: [i32; 2] = [126, 127];

/// What the command printed, and how long it took.
type Delivered = Result<(Body, Millis), RequestError>;

struct Program {
    command: UserCommand,
    target: Target,
}

pub(crate) fn open(target: &Target) -> Result<TextLine> {
    let (mut options, mut secrets) = (target.address.options.clone(), Secrets::default());
    let line = options.text("run").filter(|line| !line.trim().is_empty());
    let line = line.ok_or_else(|| Error::input("the target needs its command: `command:?run=./bot.sh`"))?;
    for variable in options.all("secret_env") {
        secrets.read("secret_env", &variable)?;
    }
    let program = Program { command: UserCommand::Shell(line), target: target.clone() };
    TextLine::new(Box::new(program), secrets, options, false)
}

impl TextTransport for Program {
    fn deliver(&self, request: Vec<u8>, chat: &Chat, keep_waiting: &mut KeepWaiting) -> Delivered {
        self.run(&request, chat, keep_waiting).unwrap_or_else(|cause| {
            Err(RequestError::Rig(format!("cannot run the bot's command: {cause}"), Vec::new()))
        })
    }
}

impl Program {
    fn run(&self, request: &[u8], chat: &Chat, keep_waiting: &mut KeepWaiting) -> io::Result<Delivered> {
        // Files, since a pipe fills up, and stays open in whatever the command leaves running.
        let (mut input, output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        input.write_all(request)?;
        input.rewind()?;
        let variables = vec![
            ("VOICERIG_TEXT", chat.text().into()),
            ("VOICERIG_CONVERSATION", chat.id.clone()),
            ("VOICERIG_LANGUAGE", chat.language.code().into()),
        ];
        let mut command = process(&self.command, &self.target, &variables);
        let started = Instant::now();
        let mut child = command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            let is_flood = output.metadata()?.len() > LONGEST_ANSWER || errors.metadata()?.len() > 16 * LONGEST_ANSWER;
            if is_flood || !keep_waiting(Waiting::ForTheBot) {
                end_with_children(&mut child, Duration::ZERO);
                let flood = RequestError::Bot("the command printed over 1 MiB and went on".into(), Vec::new());
                return Ok(Err(if is_flood { flood } else { RequestError::GivenUp }));
            }
            std::thread::sleep(POLL);
        };
        let took = started.elapsed().into();
        Ok(match status.code() {
            Some(0) => Ok((Body::Whole(contents(output)?), took)),
            Some(code) if NOT_RUN.contains(&code) => {
                Err(RequestError::Rig("cannot run the bot's command".into(), last_line(errors)?))
            }
            Some(code) => Err(RequestError::Bot(format!("the command exited with {code}"), last_line(errors)?)),
            None => Err(RequestError::Bot("the command was killed".into(), last_line(errors)?)),
        })
    }
}

/// Its end, if it is too long for an answer.
fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LONGEST_ANSWER + 1)))?;
    file.take(LONGEST_ANSWER + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn last_line(file: File) -> io::Result<Vec<u8>> {
    Ok(contents(file)?.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default().into())
}
