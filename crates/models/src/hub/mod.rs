//! Downloads from the Hugging Face hub or a mirror of it, or from a repository on GitHub.

mod arriving;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use arriving::Consumer;
use base::{Error, Result, innermost};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::StatusCode;
use reqwest::blocking::Client;
use reqwest::header::RANGE;
use url::Url;

use super::catalogue::{HubFile, Model};

/// How many tries in a row may bring no new bytes.
const FRUITLESS_TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// The hub counts requests in windows of five minutes.
const LONGEST_PAUSE: Duration = Duration::from_secs(330);
const LONGEST_STALL: Duration = Duration::from_secs(120);

pub(crate) struct Hub {
    endpoint: Url,
    /// What comes between a repository and a revision in a file's address.
    route: &'static str,
    token: Option<String>,
    /// Doubles with each fruitless try.
    first_pause: Duration,
}

enum RequestError {
    /// The hub does not have the file, or will not give it.
    Refused(String),
    /// Another try may work.
    Transient(String),
    /// The same, after as long as the hub asks.
    Busy(StatusCode, Duration),
    Fatal(Error),
}

impl Hub {
    pub(crate) fn from_environment() -> Result<Self> {
        let variable = |name| std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|v| !v.is_empty());
        let endpoint = Url::parse(&variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into())).ok();
        let endpoint = endpoint
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::input("HF_ENDPOINT must be an http:// or https:// address"))?;
        Ok(Self { endpoint, route: "resolve", token: variable("HF_TOKEN"), first_pause: FIRST_PAUSE })
    }

    /// The hub's token is never sent there.
    pub(crate) fn github() -> Self {
        let endpoint = Url::parse("https://github.com").expect("the address is valid");
        Self { endpoint, route: "raw", token: None, first_pause: FIRST_PAUSE }
    }

    /// Completes the file at `destination` and checks it against its pinned sum. `consume` reads it meanwhile.
    pub(crate) fn download(&self, model: &Model, file: &HubFile, destination: &Path, consume: &Consumer) -> Result<()> {
        // The blocking client must not run on a thread of an async runtime, and the caller's may be one.
        std::thread::scope(|scope| scope.spawn(|| self.download_here(model, file, destination, consume)).join())
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn download_here(&self, model: &Model, file: &HubFile, destination: &Path, consume: &Consumer) -> Result<()> {
        net::install_provider();
        let client = Client::builder()
            .user_agent(net::http::USER_AGENT)
            .connect_timeout(Duration::from_secs(15))
            .timeout(LONGEST_STALL)
            .build()
            .map_err(|cause| Error::rig(innermost(&cause)))?;
        let bytes_held = || fs::metadata(destination).map_or(0, |metadata| metadata.len());
        let bar = progress_bar(file);
        let (mut revision, mut fruitless, mut most_held) = (model.revision.as_str(), 0, bytes_held());
        loop {
            let url = self.url_of(&model.repository, revision, &file.path);
            let mut pause = None;
            let cause = match self.try_download(&client, url, file, destination, consume, &bar) {
                Ok(()) => return Ok(()),
                Err(RequestError::Fatal(error)) => return Err(error),
                // Some mirrors hold only the main branch. The pinned sum vouches for either.
                Err(RequestError::Refused(_)) if revision != "main" => {
                    revision = "main";
                    continue;
                }
                Err(RequestError::Refused(cause)) => {
                    fruitless = FRUITLESS_TRIES;
                    cause
                }
                Err(RequestError::Busy(status, wait)) => {
                    (fruitless, pause) =
                        (if wait > LONGEST_PAUSE { FRUITLESS_TRIES } else { fruitless + 1 }, Some(wait));
                    format!("{status}, and it asks for a wait of {} s", wait.as_secs())
                }
                Err(RequestError::Transient(cause)) => {
                    fruitless = if bytes_held() > most_held { 0 } else { fruitless + 1 };
                    most_held = most_held.max(bytes_held());
                    cause
                }
            };
            if fruitless == FRUITLESS_TRIES {
                // The origin leaves out any password in the address.
                let origin = self.endpoint.origin().ascii_serialization();
                return Err(Error::rig(format!("{} from {origin}: {cause}", file.path)));
            }
            bar.suspend(|| eprintln!("  {}: {cause}; trying again", file.name()));
            std::thread::sleep(pause.unwrap_or(self.first_pause * 2u32.pow(fruitless.saturating_sub(1))));
        }
    }

    fn url_of(&self, repository: &str, revision: &str, path: &str) -> Url {
        let mut url = self.endpoint.clone();
        let root = self.endpoint.path().trim_end_matches('/');
        url.set_path(&format!("{root}/{repository}/{}/{revision}/{path}", self.route));
        url
    }

    fn try_download(
        &self,
        client: &Client,
        url: Url,
        file: &HubFile,
        destination: &Path,
        consume: &Consumer,
        bar: &ProgressBar,
    ) -> Result<(), RequestError> {
        let disk_failed = |cause| RequestError::Fatal(Error::cannot_write(destination, cause));
        let opened = File::options().create(true).read(true).write(true).truncate(false).open(destination);
        let mut output = opened.map_err(disk_failed)?;
        let mut held = output.seek(SeekFrom::End(0)).map_err(disk_failed)?;
        let mut resumed = held > 0;
        let mut rest: Box<dyn Read> = Box::new(io::empty());
        if held < file.bytes {
            let mut request = client.get(url);
            if let Some(token) = &self.token {
                request = request.bearer_auth(token);
            }
            if resumed {
                request = request.header(RANGE, format!("bytes={held}-"));
            }
            let response = request.send().map_err(|cause| RequestError::Transient(innermost(&cause.without_url())))?;
            match response.status() {
                StatusCode::PARTIAL_CONTENT => {}
                StatusCode::OK => {
                    output.set_len(0).map_err(disk_failed)?;
                    (held, resumed) = (0, false);
                }
                status if status.is_server_error() || [408, 429].contains(&status.as_u16()) => {
                    return Err(match net::retry::asked_by(response.headers()) {
                        Some(wait) => RequestError::Busy(status, wait),
                        None => RequestError::Transient(status.to_string()),
                    });
                }
                StatusCode::UNAUTHORIZED => {
                    return Err(RequestError::Refused("401 Unauthorized; check HF_TOKEN".into()));
                }
                status => return Err(RequestError::Refused(status.to_string())),
            }
            bar.set_position(held);
            rest = Box::new(bar.wrap_read(response.take(file.bytes - held)));
        }
        let (sum, consumed) = arriving::complete(output, destination, rest, consume)?;
        if sum == file.sha256 {
            return consumed.map_err(RequestError::Fatal);
        }
        fs::remove_file(destination).map_err(disk_failed)?;
        let cause = format!("its SHA-256 is {sum}, but should be {}", file.sha256);
        // After a resumed download the fault may lie in the part that was kept.
        Err(if resumed { RequestError::Transient(cause) } else { RequestError::Refused(cause) })
    }
}

fn progress_bar(file: &HubFile) -> ProgressBar {
    let template = "  {msg:32} {bar:24} {decimal_bytes}/{decimal_total_bytes} {decimal_bytes_per_sec} {eta}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::new(file.bytes).with_style(style);
    bar.with_message(file.name().to_owned()).with_finish(ProgressFinish::AndClear)
}

#[cfg(test)]
mod tests;
