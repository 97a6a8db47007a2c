//! A WebSocket line over TLS, with a private authority and a secret.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;
use tokio_tungstenite::tungstenite::handshake::server::{Callback, ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::{Message, accept_hdr};

use crate::rig::line_peer::SHORT_WAITS;
use crate::rig::project::Project;
use crate::support::finish;

const SECRET: &str = "hunter2/+&";

/// Writes `ca.pem`, and gives the settings of a server whose certificate for 127.0.0.1 and bot.invalid it has signed.
fn certify(project: &Project) -> Arc<ServerConfig> {
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    let signed = "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1,DNS:bot.invalid -addext basicConstraints=CA:FALSE";
    for arguments in [
        format!("{new} -subj /CN=authority -keyout ca.key -out ca.pem"),
        format!("{new} -subj /CN=bot -keyout bot.key -out bot.pem {signed}"),
    ] {
        finish(Command::new("openssl").current_dir(project.path("")).args(arguments.split(' '))).exits(0);
    }
    let certificate = CertificateDer::from_pem_file(project.path("bot.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(project.path("bot.key")).unwrap();
    #[expect(deprecated, reason = "ring is the provider that the rig is built with")]
    let builder = ServerConfig::builder();
    Arc::new(builder.with_no_client_auth().with_single_cert(vec![certificate], key).unwrap())
}

struct Doorman;

impl Callback for Doorman {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let has = |name: &str, value: &str| request.headers().get(name).is_some_and(|found| found == value);
        let has_query = request.uri().query() == Some("model=a&key=hunter2%2F%2B%26");
        if has("authorization", &format!("Bearer {SECRET}")) && has("x-team", "qa; $HOME") && has_query {
            return Ok(response);
        }
        Err(Response::builder().status(401).body(None).unwrap())
    }
}

/// A Realtime server that repeats the secret in a transcript and in an error.
fn serve(config: Arc<ServerConfig>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("realtime+wss://{}/?model=a#{SHORT_WAITS}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
            let Ok(mut socket) = accept_hdr(stream, Doorman) else { continue };
            for event in [
                json!({ "type": "session.created" }),
                json!({ "type": "response.audio_transcript.done", "transcript": format!("Your key is {SECRET}") }),
                json!({ "type": "error", "error": { "message": format!("the key {SECRET} has expired") } }),
            ] {
                socket.send(Message::text(event.to_string())).unwrap();
                socket.read().unwrap();
            }
            while socket.read().is_ok() {}
        }
    });
    url
}

fn all_text_in(folder: &Path) -> String {
    let read = |path: &Path| match std::fs::read(path) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(_) => all_text_in(path),
    };
    folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn a_private_authority_is_trusted_only_when_named_and_a_secret_is_sent_but_never_kept() {
    let project = Project::new();
    let url = serve(certify(&project));
    let keys = "bearer_env = 'BOT_KEY', query_env = 'key: BOT_KEY', header = 'X-Team: qa; $HOME'";
    for (options, complaint) in [
        (keys.into(), "unknown authority"),
        ("ca = 'ca.pem', query_env = 'key: BOT_KEY'".into(), "401 Unauthorized"),
        (format!("ca = 'ca.pem', {keys}"), "the key [secret] has expired"),
    ] {
        project.case(&[""]).target(&url, &format!("options = {{ {options} }}"));
        let finished = finish(project.run_command("case.yaml", "bot").env("BOT_KEY", SECRET)).exits(3);
        assert!(finished.stdout.contains(complaint), "{}", finished.stdout);
        let kept = all_text_in(&project.path("run")) + &finished.stdout + &finished.stderr;
        assert!(!kept.contains("hunter2"));
        assert_eq!(kept.contains("Your key is [secret]"), complaint.contains("expired"));
        std::fs::remove_dir_all(project.path("run")).unwrap();
    }
}

#[test]
fn a_websocket_goes_through_the_proxy_that_the_environment_names() {
    let project = Project::new();
    let url = serve(certify(&project));
    let (bot, proxy) = (url.split('/').nth(2).unwrap().to_owned(), TcpListener::bind("127.0.0.1:0").unwrap());
    let proxy_address = proxy.local_addr().unwrap();
    project.case(&[""]).target(
        &url.replace(&bot, "bot.invalid"),
        "options = { ca = 'ca.pem', bearer_env = 'BOT_KEY', query_env = 'key: BOT_KEY', header = 'X-Team: qa; $HOME' }",
    );
    std::thread::spawn(move || {
        for mut near in proxy.incoming().flatten() {
            let head = BufReader::new(&near)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect::<String>();
            // That is qa:hunter2.
            if !(head.starts_with("CONNECT bot.invalid:443 ") && head.contains("Basic cWE6aHVudGVyMg==")) {
                near.write_all(b"HTTP/1.1 407 Who\r\n\r\n").unwrap();
                continue;
            }
            near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let far = TcpStream::connect(&bot).unwrap();
            for (mut from, mut to) in [(near.try_clone().unwrap(), far.try_clone().unwrap()), (far, near)] {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    for (password, complaint) in
        [("hunter2", "the key [secret] has expired"), ("hunter2-wrong", "did not put it through")]
    {
        let mut command = project.run_command("case.yaml", "bot");
        command.env("BOT_KEY", SECRET).env("HTTPS_PROXY", format!("http://qa:{password}@{proxy_address}"));
        let finished = finish(command.env_remove("NO_PROXY").env_remove("no_proxy")).exits(3).prints(complaint);
        assert!(!finished.stdout.contains("hunter2"));
        std::fs::remove_dir_all(project.path("run")).unwrap();
    }
}
