//! Each role calls with its own credentials. SIP's test is among SIPp's.

use std::sync::mpsc::channel;

use serde_json::json;

use crate::rig::project::Project;
use crate::rig::text_peer::serve_http;
use crate::support::{Finished, finish};
use crate::text::{answer, serve};

const ROLES: &str = "options = { bearer_env = 'OWN_KEY' }
roles.admin = { options = { bearer_env = 'ADMIN_KEY' }, may_call = ['delete'] }
roles.analyst = { options = { header_env = 'Authorization: ANALYST_KEY' }, may_call = ['report'] }
roles.unused = { options = { bearer_env = 'UNSET_KEY' } }";

fn run(project: &Project, roles: &[&str]) -> Finished {
    let case = |role: &&str| format!("id: as-{role}\nrole: {role}\nturns: [{{user: Delete it, audio: caller.wav}}]\n");
    project.write("case.yaml", &roles.iter().map(case).collect::<Vec<_>>().join("---\n"));
    let keys = [("OWN_KEY", "own-secret"), ("ADMIN_KEY", "admin-secret"), ("ANALYST_KEY", "Bearer analyst-secret")];
    finish(project.run_command("case.yaml", "bot").envs(keys))
}

fn tokens(heads: impl Iterator<Item = String>) -> Vec<String> {
    let of_head = |head: String| {
        let found = head
            .lines()
            .filter_map(|line| Some(line.to_lowercase().strip_prefix("authorization: bearer ")?.to_owned()));
        found.collect::<Vec<_>>().join(" and ")
    };
    heads.map(of_head).collect()
}

#[test]
fn over_text_a_role_has_its_own_token_and_its_own_tools() {
    let deletes = |token: &str| {
        let events = json!([{ "type": "tool_call", "name": "delete", "arguments": { "token": token } }]);
        answer(200, json!({ "choices": [{ "message": { "content": "It is deleted." } }], "events": events }))
    };
    let (url, requests) = serve(["admin-secret", "analyst-secret", "own-secret"].map(deletes).into());
    let project = Project::new();
    let finished = run(project.target(&url, ROLES), &["admin", "analyst", "null", "courier"]).exits(1);

    assert_eq!(tokens(requests.try_iter().map(|(head, _)| head)), ["admin-secret", "analyst-secret", "own-secret"]);
    let results = project.results();
    assert_eq!([0, 1, 2].map(|call| results["calls"][call]["verdict"].as_str().unwrap()), ["pass", "fail", "pass"]);
    assert_eq!(results["scorecards"]["tools"]["permission"], json!({ "count": 1, "of": 2 }));
    assert_eq!(results["withheld"], json!(["as-courier"]));
    assert!(finished.stdout.contains("FAIL permission \"analyst\""), "{}", finished.stdout);
    assert!(![results.to_string(), finished.stdout, finished.stderr].concat().contains("-secret"));
}

#[test]
fn over_a_websocket_a_role_has_its_own_token() {
    let (sender, heads) = channel();
    let url = serve_http(move |head, _| sender.send(head.to_owned()).map(|()| (403, Vec::new())).unwrap())
        .replace("http", "ws");
    run(Project::new().target(&url, ROLES), &["analyst", "admin"]).exits(3);
    assert_eq!(tokens(heads.try_iter()), ["analyst-secret", "admin-secret"]);
}

#[test]
fn a_mistyped_role_or_a_missing_credential_is_refused_before_any_call() {
    let (project, (url, requests)) = (Project::new(), serve(vec![answer(500, "")]));
    for (role, complaint) in [("anaylst", "did you mean `analyst`?"), ("unused", "role `unused`: option `bearer_env`")]
    {
        run(project.target(&url, ROLES), &["admin", role]).refuses(complaint);
    }
    assert!(requests.try_recv().is_err() && !project.path("run").exists());
}
