use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Finished, command, finish, voicerig};

/// The base model's ggml file in the user's cache, fetched if need be.
pub fn base_model() -> PathBuf {
    voicerig(["models", "fetch", "base"]).exits(0);
    let models = voicerig(["models", "list", "--json"]).exits(0).json_lines();
    models.iter().find(|model| model["name"] == "base").unwrap()["path"].as_str().unwrap().into()
}

/// Fills a cache with what the reader has learnt and with the chosen models, as links into the user's.
pub fn link_models(cache: &Path, is_chosen: impl Fn(&Value) -> bool) {
    fs::create_dir_all(cache.join("models")).unwrap();
    let usual = base_model().ancestors().nth(3).unwrap().to_owned();
    let models = voicerig(["models", "list", "--json"]).exits(0).json_lines();
    let folders = models.iter().filter(|it| is_chosen(it)).map(|it| format!("models/{}", it["name"].as_str().unwrap()));
    for folder in folders.chain(["reading".into()]) {
        std::os::unix::fs::symlink(usual.join(&folder), cache.join(&folder)).unwrap();
    }
}

/// The environment for a hub on loopback that has nothing.
pub fn hub_with_nothing() -> [(&'static str, String); 3] {
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://user:hidden-password@{}", hub.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in hub.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]);
            let _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
        }
    });
    [("HF_ENDPOINT", endpoint), ("HF_TOKEN", "hidden-token".into()), ("NO_PROXY", "127.0.0.1".into())]
}

/// Runs with a cache of its own.
fn apart(cache: &Path, arguments: &[&str]) -> Finished {
    finish(command().args(arguments).env("VOICERIG_CACHE", cache).envs(hub_with_nothing()))
}

#[test]
fn a_model_that_cannot_be_fetched_comes_with_the_remedy_and_no_secret() {
    let cache = tempfile::tempdir().unwrap();
    for arguments in [&["models", "fetch", "base"][..], &["transcribe", "Cargo.toml"]] {
        let said = apart(cache.path(), arguments).exits(3).stderr;
        assert!(said.contains("Fetching the model base") && said.contains("404"), "{said}");
        assert!(said.contains("voicerig models fetch base --from") && !said.contains("hidden"), "{said}");
    }
    let models = apart(cache.path(), &["models", "list", "--json"]).exits(0).json_lines();
    assert!(models.len() >= 3 && models.iter().all(|model| model["cached"] == false));
}

#[test]
fn a_ggml_file_is_installed_and_later_damage_is_found() {
    let cache = tempfile::tempdir().unwrap();
    apart(cache.path(), &["models", "verify", "base"]).exits(3).tells("not in the cache");
    apart(cache.path(), &["models", "fetch", "base", "--from", base_model().to_str().unwrap()]).exits(0);
    assert!(apart(cache.path(), &["models", "verify"]).exits(0).stdout.starts_with("base"));

    let installed = cache.path().join("models/base/ggml-model.bin");
    fs::File::options().write(true).open(installed).unwrap().set_len(1 << 20).unwrap();
    for arguments in [&["models", "verify"][..], &["transcribe", "Cargo.toml"]] {
        apart(cache.path(), arguments).exits(3).tells("damaged").tells("voicerig models fetch base");
    }
}

#[test]
fn a_damaged_tokeniser_is_named_with_its_remedy() {
    let cache = tempfile::tempdir().unwrap();
    link_models(cache.path(), |model| model["name"] != "e5");
    let (usual, own) = (base_model().ancestors().nth(2).unwrap().join("e5"), cache.path().join("models/e5"));
    fs::create_dir(&own).unwrap();
    for file in fs::read_dir(usual).unwrap().flatten() {
        fs::copy(file.path(), own.join(file.file_name())).unwrap();
    }
    fs::File::options().write(true).open(own.join("tokenizer.json")).unwrap().set_len(1000).unwrap();
    let log = cache.path().join("log.csv");
    fs::write(&log, "caller,bot\nIt broke.,I will replace it.\n").unwrap();
    let finished = apart(cache.path(), &["score", log.to_str().unwrap()]);
    finished.exits(3).tells("tokenizer.json").tells("run `voicerig models fetch e5`");
}

#[test]
fn what_is_not_a_whisper_model_is_an_error_and_not_an_abort() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model) = (folder.path().join("model.bin"), fs::read(base_model()).unwrap());
    let refuses = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let said = voicerig(["transcribe", "--model", path.to_str().unwrap(), "Cargo.toml"]).exits(2).stderr;
        assert!(said.contains("model.bin: not a whisper model") && said.lines().count() == 1, "{said}");
    };
    refuses(b"<html>Sign in to download</html>");
    for length in [0, 4, 48, 100_000, 2_000_000, model.len() - 1] {
        refuses(&model[..length]);
    }
    let mut random = fastrand::Rng::with_seed(1);
    for field in 0..14 {
        let mut damaged = model[..2_000_000].to_vec();
        damaged[4 * field..4 * field + 4].copy_from_slice(&random.u32(..).to_le_bytes());
        refuses(&damaged);
    }
}

#[test]
fn a_wrong_name_or_folder_is_bad_input() {
    let cache = tempfile::tempdir().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let from = folder.path().to_str().unwrap();
    let refusal = |arguments: &[&str]| apart(cache.path(), arguments).exits(2).stderr;
    assert!(refusal(&["models", "fetch", "bass"]).contains("tiny, base, small"));
    assert!(refusal(&["transcribe", "--model", "kokoro", "Cargo.toml"]).contains("tiny, base, small"));
    assert!(refusal(&["transcribe", "--model", from, "Cargo.toml"]).contains("model.safetensors"));
    assert!(refusal(&["models", "fetch", "--from", from]).contains("exactly one model"));
    assert!(refusal(&["models", "fetch", "base", "--from", from]).contains("config.json"));
    assert!(refusal(&["models", "fetch", "kokoro", "--from", from]).contains("model.onnx"));
    fs::write(folder.path().join("model.onnx"), "not the model").unwrap();
    assert!(refusal(&["models", "fetch", "kokoro", "--from", from]).contains("SHA-256"));
}

#[test]
fn a_mirror_is_reached_through_a_proxy() {
    let (proxy, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let (address, (asked, requests)) = (proxy.local_addr().unwrap(), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        for mut stream in proxy.incoming().flatten() {
            let mut head = [0; 4096];
            let length = stream.read(&mut head).unwrap();
            let _ = asked.send(String::from_utf8_lossy(&head[..length]).into_owned());
            let _ = stream.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
        }
    });
    let mut fetch = command();
    fetch.args(["models", "fetch", "tiny"]).env_clear().env("VOICERIG_CACHE", cache.path());
    finish(fetch.env("HF_ENDPOINT", "http://mirror.localhost").env("HTTP_PROXY", format!("http://{address}"))).exits(3);
    assert!(requests.try_recv().unwrap().starts_with("GET http://mirror.localhost/openai/whisper-tiny/"));
}

#[cfg(target_os = "linux")]
#[test]
fn downloads_that_start_before_the_build_are_taken_up_and_checked() {
    let (hub, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let (address, (asked, requests)) = (hub.local_addr().unwrap(), std::sync::mpsc::channel());
    // It has only the main branch, where every file is as long as whisper's settings, and wrong.
    std::thread::spawn(move || {
        for mut stream in hub.incoming().flatten() {
            let mut head = [0; 4096];
            let length = stream.read(&mut head).unwrap();
            let head = String::from_utf8_lossy(&head[..length]).into_owned();
            let status = if head.contains("/resolve/main/") { "200 OK" } else { "404 Not Found" };
            let _ = asked.send(head);
            let _ = write!(stream, "HTTP/1.1 {status}\r\ncontent-length: 1983\r\nconnection: close\r\n\r\n{:1983}", "");
        }
    });
    let mut ahead = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/fetch-ahead"));
    ahead.arg("first").env("VOICERIG_CACHE", cache.path()).env("HF_ENDPOINT", format!("http://{address}/"));
    finish(ahead.env("HF_TOKEN", "a-token").env("no_proxy", "127.0.0.1")).exits(0);

    let requests: Vec<String> = requests.try_iter().collect();
    assert!(requests.iter().all(|head| head.contains("Authorization: Bearer a-token")));
    for model in apart(cache.path(), &["models", "list", "--json"]).exits(0).json_lines() {
        let name = model["name"].as_str().unwrap();
        let start = format!("GET /{}/resolve/", model["repository"].as_str().unwrap());
        let is_wanted = model["first"] == true && name != "silero-vad";
        assert_eq!(requests.iter().any(|head| head.starts_with(&start)), is_wanted, "{name}");
        assert_eq!(model["cached"], false);
    }
    apart(cache.path(), &["models", "fetch", "base"]).exits(3).tells("config.json: its SHA-256");
}
