//! Fetches a two-file model from a mock hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use super::*;
use crate::Cache;
use crate::catalogue::Kind;

const WEIGHTS: &[u8] = b"0123456789abcdefghij";
const SETTINGS: &[u8] = b"{}";

fn model() -> Model {
    let files = vec![HubFile::holding("settings.json", SETTINGS), HubFile::holding("onnx/weights.bin", WEIGHTS)];
    Model {
        name: "mock".into(),
        kind: Kind::Files,
        purpose: "".into(),
        licence: "".into(),
        default: false,
        first: false,
        repository: "maker/mock".into(),
        revision: "abc".into(),
        files,
    }
}

#[derive(Clone, Copy)]
enum Answer {
    Right,
    Status(u16),
    /// A 429 that asks for this many seconds.
    Busy(u32),
    /// The connection closes after this many bytes of the body.
    Cut(usize),
    IgnoringRange,
    Wrong,
}

struct Fixture {
    hub: Hub,
    cache: Cache,
    /// The head of each request for the weights, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
    _folder: tempfile::TempDir,
}

impl Fixture {
    /// The hub answers requests for the weights as scripted, and keeps to the last answer.
    fn new(script: &'static [Answer]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/mirror/", listener.local_addr().unwrap()).parse().unwrap();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").to_lowercase();
                let response = if head.contains("settings.json") {
                    respond(&head, SETTINGS, Answer::Right)
                } else {
                    let mut log = log.lock().unwrap();
                    log.push(head.clone());
                    respond(&head, WEIGHTS, script[log.len().min(script.len()) - 1])
                };
                let _ = stream.write_all(&response);
            }
        });
        let folder = tempfile::tempdir().unwrap();
        let first_pause = Duration::from_millis(1);
        let hub = Hub { endpoint, route: "resolve", token: Some("secret-token".into()), first_pause };
        Self { hub, cache: Cache { root: folder.path().into() }, requests, _folder: folder }
    }

    fn fetch(&self) -> Result<()> {
        self.cache.fetch_from(&model(), &self.hub)
    }

    #[track_caller]
    fn assert_fetches(&self) {
        self.fetch().unwrap();
        assert_eq!(self.weights(), WEIGHTS);
    }

    /// Downloads the weights alone, after `held`.
    fn download(&self, held: &[u8], consume: &Consumer) -> Result<()> {
        let (model, destination) = (model(), self.cache.root.join("weights.bin"));
        fs::write(&destination, held).unwrap();
        self.hub.download(&model, &model.files[1], &destination, consume)
    }

    fn weights(&self) -> Vec<u8> {
        fs::read(self.cache.path_of(&model()).join("weights.bin")).unwrap()
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn respond(head: &str, file: &[u8], answer: Answer) -> Vec<u8> {
    let from = head.split_once("range: bytes=").map(|(_, rest)| rest.split('-').next().unwrap().parse().unwrap());
    let (status, body) = match (answer, from) {
        (Answer::Status(status), _) => (status, Vec::new()),
        (Answer::Busy(wait), _) => return format!("HTTP/1.1 429 Mock\r\nretry-after: {wait}\r\n\r\n").into(),
        (Answer::Wrong, _) => (200, vec![b'?'; file.len()]),
        (Answer::IgnoringRange, _) | (_, None) => (200, file.to_vec()),
        (_, Some(from)) => (206, file[from..].to_vec()),
    };
    let head = format!("HTTP/1.1 {status} Mock\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
    let sent = if let Answer::Cut(sent) = answer { sent } else { body.len() };
    [head.as_bytes(), &body[..sent]].concat()
}

#[test]
fn a_model_comes_from_its_pinned_revision_with_the_token() {
    let fixture = Fixture::new(&[Answer::Right]);
    fixture.assert_fetches();
    let request = &fixture.requests()[0];
    assert!(request.starts_with("get /mirror/maker/mock/resolve/abc/onnx/weights.bin "), "{request}");
    assert!(request.contains("authorization: bearer secret-token"), "{request}");
}

#[test]
fn a_model_whose_package_cannot_be_had_comes_from_its_makers_repository() {
    let mut fixture = Fixture::new(&[Answer::Right]);
    fixture.hub = Hub { endpoint: fixture.hub.endpoint.clone(), ..Hub::github() };
    // pip refuses this before it asks any index.
    fixture.cache.fetch_from(&Model { kind: Kind::Package("==".into()), ..model() }, &fixture.hub).unwrap();
    assert_eq!(fixture.weights(), WEIGHTS);
    let request = &fixture.requests()[0];
    assert!(request.starts_with("get /mirror/maker/mock/raw/abc/onnx/weights.bin "), "{request}");
    assert!(!request.contains("authorization"), "{request}");
}

#[test]
fn a_mirror_without_the_revision_serves_its_main_branch() {
    let fixture = Fixture::new(&[Answer::Status(404), Answer::Right]);
    fixture.fetch().unwrap();
    assert!(fixture.requests()[1].contains("/resolve/main/"));
}

#[test]
fn a_busy_hub_is_asked_again_no_sooner_than_it_says() {
    let started = std::time::Instant::now();
    Fixture::new(&[Answer::Busy(1), Answer::Right]).assert_fetches();
    assert!(started.elapsed() >= Duration::from_secs(1));
    let closed = Fixture::new(&[Answer::Busy(3600), Answer::Right]);
    assert!(closed.fetch().unwrap_err().to_string().contains("a wait of 3600 s"));
}

#[test]
fn a_broken_download_resumes_where_it_stopped() {
    let fixture = Fixture::new(&[Answer::Cut(7), Answer::Status(503), Answer::Cut(5), Answer::Right]);
    fixture.assert_fetches();
    assert!(fixture.requests()[3].contains("range: bytes=12-"));
}

#[test]
fn a_file_is_read_as_it_arrives_and_whole_in_the_end() {
    let readings = |script, held: &[u8]| {
        let readings = Mutex::new(Vec::new());
        let consume = |file: &mut dyn Read| {
            let mut bytes = Vec::new();
            let read = file.read_to_end(&mut bytes);
            readings.lock().unwrap().push(bytes);
            read.map(drop).map_err(Error::rig)
        };
        Fixture::new(script).download(held, &consume).unwrap();
        readings.into_inner().unwrap()
    };
    assert_eq!(readings(&[Answer::Cut(7), Answer::Right], b""), [&WEIGHTS[..7], WEIGHTS]);
    assert_eq!(readings(&[Answer::IgnoringRange], b"012"), [WEIGHTS]);
    assert_eq!(readings(&[Answer::Status(404)], WEIGHTS), [WEIGHTS]);
    assert_eq!(readings(&[Answer::Right], b"???"), [b"???3456789abcdefghij", WEIGHTS]);
}

#[test]
fn a_reader_is_blamed_only_for_the_pinned_contents() {
    let failure = |script| Fixture::new(script).download(b"", &|_| Err(Error::rig("unfit"))).unwrap_err().to_string();
    assert_eq!(failure(&[Answer::Right]), "unfit");
    assert!(failure(&[Answer::Wrong]).contains("SHA-256"));
}

#[test]
fn a_hub_that_cannot_resume_starts_over() {
    let fixture = Fixture::new(&[Answer::Cut(7), Answer::IgnoringRange]);
    fixture.fetch().unwrap();
    assert_eq!((fixture.weights(), fixture.requests().len()), (WEIGHTS.to_vec(), 2));
}

#[test]
fn an_interrupted_fetch_leaves_no_model_and_the_next_one_finishes_it() {
    use Answer::{Cut, Right};
    let fixture = Fixture::new(&[Cut(7), Cut(0), Cut(0), Cut(0), Cut(0), Right]);
    let message = fixture.fetch().unwrap_err().to_string();
    assert!(message.contains("voicerig models fetch mock --from") && !message.contains("secret"), "{message}");
    assert!(!fixture.cache.holds(&model()) && !fixture.cache.path_of(&model()).exists());
    fixture.assert_fetches();
    assert!(fixture.requests()[5].contains("range: bytes=7-"));
}

#[test]
fn other_contents_than_the_pinned_ones_are_refused() {
    let fixture = Fixture::new(&[Answer::Wrong]);
    assert!(fixture.fetch().unwrap_err().to_string().contains("SHA-256"));
    assert!(!fixture.cache.holds(&model()));
}

#[test]
fn concurrent_fetches_download_once() {
    let fixture = Fixture::new(&[Answer::Right]);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| fixture.fetch().unwrap());
        }
    });
    assert_eq!((fixture.weights(), fixture.requests().len()), (WEIGHTS.to_vec(), 1));
}

#[test]
fn a_damaged_model_is_found_and_fetched_again() {
    let fixture = Fixture::new(&[Answer::Right]);
    fixture.fetch().unwrap();
    fs::write(fixture.cache.path_of(&model()).join("weights.bin"), b"0123456789abcdefghiX").unwrap();
    assert_eq!(fixture.cache.faults(&model()), ["weights.bin does not match its checksum"]);
    fixture.assert_fetches();
}

#[tokio::test]
async fn a_fetch_may_start_inside_an_async_runtime() {
    Fixture::new(&[Answer::Right]).assert_fetches();
}
