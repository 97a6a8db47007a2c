//! `voicerig listen`

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use base::{Error, Result, files};
use language::Language;
use net::{HttpServer, Request, Response};
use report::listen::{ListeningTest, terminal};
use reqwest::StatusCode;

use super::{Exit, output};
use crate::store;

/// Where it is free, a page that is still open finds the test again after a restart.
const USUAL_PORT: u16 = 8747;

/// Have a team rate apologies blind and in pairs on a local page, and propose its floor for expressiveness
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  voicerig listen runs/today
  voicerig listen tts/heart tts/espeak --address 192.168.1.20:8747
  voicerig listen runs/today --results

It serves the page until Ctrl-C, and then prints the results. The exit code is 0, with a floor or without.")]
pub(crate) struct Arguments {
    /// Runs or baselines whose apologies are mixed. The first keeps the ratings, in ratings.json
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Serve here, for raters on other machines. Whoever has the link can listen and rate [default: 127.0.0.1]
    #[arg(long, value_name = "HOST:PORT", conflicts_with = "results")]
    address: Option<String>,
    /// The language that the page opens in [default: the browser's]
    #[arg(long, value_name = "en|zh", value_parser = Language::parse_bundled, conflicts_with = "results")]
    language: Option<Language>,
    /// Only print the results so far
    #[arg(long)]
    results: bool,
    /// Print the results as JSON, on one line
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(arguments: Arguments) -> Result<Exit> {
    let read = |folder| match Path::is_dir(folder) {
        true => Ok((folder, store::read_results(folder)?)),
        false => Err(Error::bad_file(folder, "there is no such folder")),
    };
    let runs = arguments.folders.iter().map(PathBuf::as_path).map(read).collect::<Result<Vec<_>>>()?;
    let test = Arc::new(ListeningTest::of(&arguments.folders[0], &runs)?);
    if let [first, ..] = test.unheard() {
        output::warn(format!("calls left out for want of their audio: {} ({first})", test.unheard().len()));
    }
    if !arguments.results {
        // Ratings that cannot be read are reported before anybody starts.
        test.findings()?;
        serve(&test, &arguments)?;
    }
    let findings = test.findings()?;
    output::show(arguments.json, &files::versioned(&findings), || terminal::findings(&findings))?;
    Ok(Exit::Passed)
}

/// Returns on Ctrl-C.
fn serve(test: &Arc<ListeningTest>, arguments: &Arguments) -> Result<()> {
    let bound = match &arguments.address {
        Some(address) => HttpServer::bind(address)
            .map_err(|cause| Error::input(format!("--address: cannot serve on `{address}`: {cause}"))),
        None => HttpServer::bind(&[USUAL_PORT, 0].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)))[..])
            .map_err(|cause| Error::rig(format!("cannot serve on 127.0.0.1: {cause}"))),
    };
    let server = bound?.with_get();
    // Without the key, any web page that the user visits could fetch the audio and send ratings.
    let (root, page) = (format!("/{}/", test.key()), ListeningTest::page(arguments.language)?);
    let (ended, end) = mpsc::channel();
    let interrupted = ended.clone();
    ctrlc::set_handler(move || drop(interrupted.send(Ok(()))))
        .map_err(|cause| Error::rig(format!("cannot catch Ctrl-C: {cause}")))?;
    output::note(format!("Each rater opens http://{}{root}", server.address));
    if server.address.ip().is_unspecified() {
        output::note(format!("Put this machine's name in place of {}.", server.address.ip()));
    }
    output::note("Every rating is saved at once. Ctrl-C stops, and prints the results.");
    let test = Arc::clone(test);
    std::thread::spawn(move || ended.send(server.serve(move |request| answer(&test, &root, &page, &request))));
    end.recv().map_err(Error::rig)?.map_err(|cause| Error::rig(format!("cannot serve the page: {cause}")))
}

fn answer(test: &ListeningTest, root: &str, page: &str, request: &Request) -> Response {
    let (content_type, answered) = match request.path.strip_prefix(root) {
        Some("") => ("text/html; charset=utf-8", Ok(page.into())),
        Some("visit") => ("application/json", test.visit(&request.body)),
        Some(path) if let Some(id) = path.strip_prefix("sound/") => ("text/javascript", test.sound(id)),
        _ => return Response::refusal(StatusCode::NOT_FOUND, "open the whole address that `voicerig listen` printed"),
    };
    match answered {
        Ok(body) => Response::ok(content_type, body),
        Err(error) => {
            output::warn(&error);
            let status = if error.is_input() { StatusCode::BAD_REQUEST } else { StatusCode::INTERNAL_SERVER_ERROR };
            Response::refusal(status, &error.to_string())
        }
    }
}
