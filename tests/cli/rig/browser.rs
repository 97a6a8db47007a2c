//! Headless Chromium, driven over WebDriver. Both it and `chromedriver` are found on the `PATH`.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::Process;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-smooth-scrolling --mute-audio --window-size=1280,900";
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct Browser {
    session: String,
    client: reqwest::blocking::Client,
    _driver: Process,
    /// For its profile and its downloads.
    home: TempDir,
}

/// Below those that the system hands out. Left to itself, chromedriver takes one that is free for IPv6, and exits if
/// another test has it for IPv4.
fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let next = || 20_000 + (std::process::id() % 100) as u16 * 100 + TAKEN.fetch_add(1, Ordering::Relaxed);
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

impl Browser {
    pub fn start() -> Self {
        let port = free_port();
        let mut driver =
            Process::start(Command::new("chromedriver").arg(format!("--port={port}")).stdout(Stdio::piped()));
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        assert!(lines.any(|line| line.contains("started successfully")), "chromedriver did not start on port {port}");
        let home = TempDir::new().unwrap();
        let mut flags: Vec<String> = FLAGS.split(' ').map(String::from).collect();
        flags.push(format!("--user-data-dir={}", home.path().join("profile").display()));
        // Chromium's sandbox does not start as root.
        flags.extend((unsafe { libc::geteuid() } == 0).then(|| "--no-sandbox".into()));
        let preferences = json!({ "download.default_directory": home.path(), "intl.accept_languages": "en" });
        let wanted = json!({
            "goog:chromeOptions": { "args": flags, "prefs": preferences },
            "goog:loggingPrefs": { "browser": "ALL" },
        });
        #[expect(deprecated, reason = "the binary has the same provider")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::blocking::Client::builder().no_proxy().timeout(2 * TIMEOUT).build().unwrap();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { session, client, _driver: driver, home };
        let started = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    /// Loads a file afresh. `fragment` is what follows the `#`.
    pub fn open(&self, path: &Path, fragment: &str) {
        self.visit(&format!("{}#{fragment}", url::Url::from_file_path(path).unwrap()));
    }

    pub fn visit(&self, url: &str) {
        self.post("/url", json!({ "url": "about:blank" }));
        self.post("/url", json!({ "url": url }));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    /// Gives its handle, for [`Self::switch_to`].
    pub fn new_tab(&self) -> Value {
        let tab = self.post("/window/new", json!({ "type": "tab" }))["handle"].take();
        self.switch_to(&tab);
        tab
    }

    pub fn switch_to(&self, tab: &Value) {
        self.post("/window", json!({ "handle": tab }));
    }

    /// The value of a JavaScript expression.
    #[track_caller]
    pub fn value(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    #[track_caller]
    pub fn wait_for(&self, expression: &str, wanted: impl Into<Value>) {
        let (started, wanted) = (Instant::now(), wanted.into());
        while self.value(expression) != wanted && started.elapsed() < TIMEOUT {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(self.value(expression), wanted, "{expression}");
    }

    /// Waits until the elements that match have these texts.
    #[track_caller]
    pub fn shows(&self, selector: &str, texts: &[&str]) {
        self.wait_for(
            &format!("[...document.querySelectorAll({})].map(found => found.textContent)", json!(selector)),
            texts,
        );
    }

    /// Of the first element that matches.
    #[track_caller]
    pub fn text(&self, selector: &str) -> String {
        self.element(selector);
        self.value(&format!("document.querySelector({}).textContent", json!(selector))).as_str().unwrap().into()
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.post(&format!("/element/{}/click", self.element(selector)), json!({}));
    }

    /// Presses each key in turn, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let strokes =
            keys.chars().flat_map(|key| ["keyDown", "keyUp"].map(|stroke| json!({ "type": stroke, "value": key })));
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>() }] }),
        );
    }

    pub fn resize(&self, width: u32, height: u32) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.post("/goog/cdp/execute", json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": metrics }));
    }

    /// Waits for a file that the page saves.
    #[track_caller]
    pub fn download(&self, name: &str) -> PathBuf {
        let path = self.home.path().join(name);
        super::process::wait_until(|| path.metadata().is_ok_and(|file| file.len() > 0));
        path
    }

    /// All that the console has shown since this was last asked: errors, refusals and failed requests.
    pub fn complaints(&self) -> Vec<String> {
        let entries = self.post("/se/log", json!({ "type": "browser" }));
        entries.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    #[track_caller]
    fn element(&self, selector: &str) -> String {
        self.wait_for(&format!("document.querySelector({}) !== null", json!(selector)), true);
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        found.as_object().unwrap().values().next().unwrap().as_str().unwrap().into()
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let response = self.client.post(format!("{}{path}", self.session)).json(&body).send().unwrap();
        let (status, mut answer) = (response.status(), response.json::<Value>().unwrap());
        assert!(status.is_success(), "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }
}

impl Drop for Browser {
    /// Ending the driver alone would leave Chromium running.
    fn drop(&mut self) {
        let _ = self.client.delete(&self.session).send();
    }
}
