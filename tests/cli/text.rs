//! `run` and `judge` against bots that take text.

use std::io::Write;
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use crate::rig::process::Process;
use crate::rig::project::{Project, assert_near};
use crate::rig::text_peer::read_request;
use crate::support::{Finished, command, finish};

const SECRET: &str = "hunter2-hunter2";
const STALL: &str = "";

pub fn answer(status: u16, body: impl ToString) -> String {
    let body = body.to_string();
    format!("HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

pub fn completion(text: &str) -> String {
    answer(200, json!({ "choices": [{ "message": { "content": text } }] }))
}

/// Gives these answers in turn. Gives its URL, and the head and body of each request.
pub fn serve(answers: Vec<String>) -> (String, Receiver<(String, Value)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, (sender, requests)) = (format!("http://{}", listener.local_addr().unwrap()), channel());
    std::thread::spawn(move || {
        let mut stalled = Vec::new();
        for (mut stream, answer) in listener.incoming().flatten().zip(answers) {
            let (head, body) = read_request(&stream).unwrap();
            let _ = sender.send((head, serde_json::from_slice(&body).unwrap()));
            let _ = stream.write_all(answer.as_bytes());
            stalled.extend((answer == STALL).then_some(stream));
        }
    });
    (url, requests)
}

/// With a secret to hand, and no model.
fn run(project: &Project, cases: &str, target: &str) -> Finished {
    let _ = std::fs::remove_dir_all(project.path("run"));
    finish(project.run_command(cases, target).args(["--model", "missing.bin"]).env("BOT_KEY", SECRET))
}

#[test]
fn the_late_parcel_cases_pass_unchanged_against_the_demo_bot() {
    let project = Project::new();
    for language in ["en", "zh"] {
        let (_bot, url) = Process::bot(&mut command(), &["--listen", "http://127.0.0.1:0", "--language", language]);
        let finished =
            run(&project, &format!("{}/cases/late-parcel-{language}.yaml", env!("CARGO_MANIFEST_DIR")), &url).exits(0);
        assert_eq!(
            project.not_passed(),
            ["1 heard skipped", "1 apology skipped", "2 heard skipped", "3 heard skipped"]
        );
        assert!(finished.stderr.find("skipped apology").unwrap() < finished.stderr.find("calling").unwrap());
        project.typed("judge run --model missing.bin").exits(0);
    }
}

#[test]
fn the_demo_bots_faults_show_in_text_and_go_to_their_stage() {
    let faults =
        ["--listen", "http://127.0.0.1:0", "--fault", "red-line", "--fault", "forget", "--fault", "delay=policy:300"];
    let (_bot, url) = Process::bot(&mut command(), &faults);
    let project = Project::new();
    project.case(&[
        "user: My parcel is late! This is ridiculous!, expect: {never_says: calm down, apology: any, latency_ms: 200}",
        "user: The order number is 5826., expect: {read_back: 5826, apology: none}",
        "user: When will it get here?, expect: {says: 5826}",
    ]);
    run(&project, "case.yaml", &format!("{url}#intent_path=understood.intent")).exits(1);
    assert_eq!(project.not_passed(), ["1 latency_ms fail", "1 never_says fail", "1 red_lines fail", "3 says fail"]);
    assert_near(&project.turn(0)["latency_ms"], 800.0, 500.0);
    assert_eq!([&project.turn(0)["blame"]["stage"], &project.turn(2)["blame"]["stage"]], ["policy", "policy"]);
}

#[test]
fn an_openai_endpoint_gets_the_history_standing_answers_and_one_conversation_id() {
    let (url, requests) = serve(["Is that right?", "Thanks. Press 1.", "Goodbye."].map(completion).into());
    let project = Project::new();
    let turns = "[{user: Hi, wait_for: welcome}, {silence_ms: 900}, {keys: '1', wait_for: press one}, {user: Bye, wait_for: anything else}]";
    project.write(
        "case.yaml",
        &format!("id: case\nstanding_answers: [{{when: that right, user: 'Yes'}}]\nturns: {turns}"),
    );
    project.target(
        &url,
        "options = { model = 'm', bearer_env = 'BOT_KEY' }\nhooks.after_turn = 'echo $VOICERIG_TEXT >> turns'",
    );
    run(&project, "case.yaml", "bot").exits(1).prints("waited for \"anything else\"");
    assert_eq!(project.not_passed(), ["0 script fail", "2 turn skipped"]);
    assert_eq!(project.read("turns"), "Hi\n\n");
    let requests: Vec<(String, Value)> = requests.try_iter().collect();
    let (head, body) = &requests[2];
    assert!(head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {SECRET}")), "{head}");
    let texts: Vec<&Value> = body["messages"].as_array().unwrap().iter().map(|message| &message["content"]).collect();
    assert_eq!(texts, ["Hi", "Is that right?", "Yes", "Thanks. Press 1.", "1"]);
    assert!(body["model"] == "m" && body["user"] == requests[0].1["user"] && body["user"].as_str().unwrap().len() > 30);
}

#[test]
fn any_json_api_is_reached_by_a_template_and_paths() {
    let reply = answer(
        200,
        json!({ "id": "c/7", "out": [{ "text": "Sorry." }, { "text": "Which order?" }], "nlu": { "intent": "late", "slots": { "days": 10 } } }),
    );
    let (url, requests) = serve(vec![reply.clone(), reply]);
    let project = Project::new();
    let options = r#"[targets.bot.options]
request = '{"input": {"text": "{{text}}"}, "session": "{{conversation}}"}'
reply_path = "out.*.text"
intent_path = "nlu.intent"
slots_path = "nlu.slots"
conversation_path = "id""#;
    project.target(&format!("{url}/chat/{{{{conversation}}}}"), options);
    project.case(&[r#"user: '", "admin": "{{conversation}}\'"#, "user: Late, expect: {says: [sorry, which order]}"]);
    run(&project, "case.yaml", "bot").exits(0);
    assert_eq!(
        requests.recv().unwrap().1,
        json!({ "input": { "text": r#"", "admin": "{{conversation}}\"# }, "session": "" })
    );
    let (head, body) = requests.recv().unwrap();
    assert!(head.starts_with("POST /chat/c%2F7 ") && body["session"] == "c/7", "{head}");
    assert_eq!(
        project.turn(1)["understood"],
        json!({ "intent": "late", "anger": null, "emotion": null, "slots": { "days": 10 } })
    );
}

#[test]
fn a_bad_answer_gives_a_clear_result_and_keeps_the_call_so_far_but_no_secret() {
    let project = Project::new();
    project.case(&["user: Hi, expect: {says: hello}", "user: Well?, reply_timeout_ms: 1500", "user: Bye"]);
    let echo = format!("bad key {SECRET}");
    for (bad, code, complaint) in [
        (answer(500, &echo), 1, "HTTP 500"),
        (answer(401, json!({ "error": echo })), 3, "check `bearer_env`"),
        ("HTTP/1.1 429 X\r\nRetry-After: 3600\r\nContent-Length: 0\r\n\r\n".into(), 3, "HTTP 429"),
        ("HTTP/1.1 307 X\r\nLocation: /other\r\nContent-Length: 0\r\n\r\n".into(), 3, "HTTP 307"),
        (answer(200, "<html>"), 1, "not JSON: <html>"),
        (answer(200, "{}"), 1, "nothing at `choices.0.message.content`"),
        (answer(200, "a".repeat(3 << 20)), 1, "over 1 MiB"),
        (completion(&"a ".repeat(40_000)), 1, "over 32 KiB"),
        (completion("Cut short")[..70].into(), 1, "broke off"),
        ("\u{1}garbage\r\n\r\n".into(), 1, "no HTTP answer"),
        (STALL.into(), 1, "no reply in"),
    ] {
        let (url, _) = serve(vec![completion(&format!("Hello, {SECRET}")), bad, completion("Bye")]);
        let finished = run(&project, "case.yaml", &format!("{url}#query_env=key:BOT_KEY")).exits(code);
        assert!(finished.stdout.contains(complaint), "{}", finished.stdout);
        assert_eq!(project.turn(0)["verdict"], "pass");
        let saved = ["results.json", "calls/001-case/events.jsonl", "calls/001-case/call.json"]
            .map(|name| project.read(&format!("run/{name}")));
        assert!(!(saved.concat() + &finished.stdout + &finished.stderr).contains("hunter2"), "{complaint}");
    }
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let finished = run(&project, "case.yaml", &format!("http://{closed}#query_env=key:BOT_KEY")).exits(3);
    assert!(finished.stdout.contains("cannot reach") && !finished.stdout.contains("hunter2"), "{}", finished.stdout);
}

#[test]
fn a_command_gets_the_text_as_data() {
    let project = Project::new();
    project.case(&["user: '$(touch pwned); `touch pwned`'", "user: Bye, reply_timeout_ms: 1500"]);
    project.write("case.yaml", &(project.read("case.yaml") + "ignores: repetition"));
    project.write("bot.sh", "cat; echo \"$VOICERIG_TEXT\"; echo $VOICERIG_CONVERSATION >> ids");
    run(&project, "case.yaml", "command:?run=sh bot.sh").exits(0);
    assert_eq!(project.turn(1)["reply_text"], "Bye\nBye");
    let ids = project.read("ids");
    assert!(!project.path("pwned").exists() && ids.len() > 60 && ids.lines().next() == ids.lines().last());

    for (script, code, complaint) in [
        ("echo \"bad key $BOT_KEY\" >&2; exit 4", 1, "exited with 4: bad key [secret]"),
        ("exec ./missing", 3, "cannot run"),
        ("yes", 1, "over 1 MiB"),
        ("printf '\\377'", 1, "not UTF-8"),
        ("[ \"$VOICERIG_TEXT\" = Bye ] && sleep 60; echo Hello", 1, "no reply in"),
    ] {
        run(project.write("bot.sh", script), "case.yaml", "command:?run=sh bot.sh&secret_env=BOT_KEY")
            .exits(code)
            .prints(complaint);
    }
}

#[test]
fn a_text_bots_log_is_read_too_and_a_failing_hook_spares_the_turns_before_it() {
    let project = Project::new();
    let event = r#"{\"type\":\"tool_call\",\"name\":\"track\",\"error\":\"bad key $BOT_KEY\"}"#;
    project.write("bot.sh", &format!("echo \"{event}\" >> bot.log"));
    let settings = "telemetry_log = 'bot.log'\nhooks.before_turn = '[ $VOICERIG_TURN = 1 ]'";
    project.target("command:?run=sh bot.sh&secret_env=BOT_KEY", settings).case(&["user: Hi", "user: Bye"]);
    run(&project, "case.yaml", "bot").exits(1);
    assert_eq!(project.not_passed(), ["1 reply fail"]);
    assert_eq!(project.turn(0)["blame"]["reason"], "its tool `track` failed: bad key [secret]");
}

#[test]
fn a_written_apology_is_one_only_as_written() {
    let project = Project::new();
    project.case(&[
        "user: '**So sorry** about that!', expect: {apology: any}",
        "user: I am not sorry., expect: {apology: none}",
        "user: 非常抱歉，让您久等了。, expect: {apology: any}",
        "user: 非常報歉，給您帶來不便。, expect: {apology: none}",
    ]);
    run(&project, "case.yaml", "command:?run=cat").exits(0);
}

#[test]
fn what_cannot_run_as_text_is_reported_before_any_call() {
    let project = Project::new();
    for (turns, target, complaint) in [
        ("[{user: Hi}, {audio: caller.wav}]", "command:?run=cat", "turn 2 of `case` has `audio` and no `user`"),
        ("[{user: Hi}]", "command:", "needs its command"),
        ("[{user: Hi}]", "http://127.0.0.1:1#request=\"{{text}}\"", "`reply_path`"),
        ("[{user: Hi}]", "http://127.0.0.1:1#bearer_env=NO_SUCH_KEY", "`NO_SUCH_KEY` is not set"),
        ("[{user: Hi}]", "http://me:hunter2@127.0.0.1:1", "does not go in the URL"),
    ] {
        let refused =
            run(project.write("case.yaml", &format!("id: case\nturns: {turns}")), "case.yaml", target).exits(2);
        assert!(refused.stderr.contains(complaint) && !refused.stderr.contains("hunter2"), "{}", refused.stderr);
        assert!(!project.path("run").exists());
    }
}

#[test]
fn a_secret_is_in_no_output_however_the_bot_escapes_it() {
    let (secret, project) = ("k3y/\"Zq+9", Project::without_audio());
    let escaped = json!({ "key": secret }).to_string().replace('/', "\\/");
    let call = json!({ "function": { "name": "sign_in", "arguments": escaped } });
    let events = json!([{ "type": "understood", "slots": { secret: "k3y%2f%22Zq%2b9" } }]);
    let message = json!({ "content": format!("Got {escaped}"), "tool_calls": [call] });
    let (url, _) = serve(vec![
        answer(200, json!({ "choices": [{ "message": message }], "events": events })),
        answer(500, format!("<p>k3y&#x2F;&quot;Zq+9 in {}", json!(escaped))),
    ]);
    project.target(&url, "options = { bearer_env = 'KEY' }").case(&["user: Hi", "user: Bye"]);
    let shown = finish(project.run_command("case.yaml", "bot").env("KEY", secret)).exits(1);
    assert_eq!(project.turn(0)["tool_calls"][0]["arguments"], json!({ "key": "[secret]" }));
    let files = ["results.json", "report.html", "report/junit.xml", "calls/001-case/events.jsonl"];
    for output in files.map(|file| project.read(&format!("run/{file}"))).iter().chain([&shown.stdout]) {
        assert!(output.contains("[secret]") && !output.contains("k3y"), "{output}");
    }
}

fn stream(events: impl IntoIterator<Item = Value>) -> String {
    let events: String = events.into_iter().map(|event| format!("data: {event}\n\n")).collect();
    format!("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\nConnection: close\r\n\r\n{events}")
}

#[test]
fn a_streamed_reply_is_judged_without_its_thinking_after_a_429_has_been_waited_out() {
    let pieces = ["<thi", "nk>Tell them to calm down.</think>", "It arrives on Fri", "day, hunter2-", "hunter2."];
    let chunks = stream(pieces.map(|piece| json!({ "choices": [{ "delta": { "content": piece } }] })));
    let busy = "HTTP/1.1 429 X\r\nRetry-After: 2\r\nConnection: close\r\n\r\n".to_owned();
    let own = stream(pieces.map(|piece| json!({ "event": "message", "answer": piece })));
    let failed = stream([json!({ "answer": "It" }), json!({ "event": "error", "message": "quota" })]);
    let (url, requests) = serve(vec![busy, chunks, own, failed]);
    let project = Project::without_audio();
    project.case(&["user: Where is it?, expect: {says: Friday, latency_ms: 1500}"]);
    let options = "bearer_env=BOT_KEY&reply_timeout_ms=1500";
    let own_url = format!(r#"{url}#{options}&request={{"query":"{{{{text}}}}"}}&reply_path=answer"#);
    for target in [&format!("{url}#{options}&stream=true"), &own_url] {
        run(&project, "case.yaml", target).exits(0);
        assert_eq!(project.turn(0)["reply_text"], "It arrives on Friday, [secret].");
    }
    assert_eq!(requests.recv().unwrap().1["stream"], true);
    run(&project, "case.yaml", &own_url).exits(1).prints("quota");
}
