//! A Realtime session's tools: which calls the rig answers, and when the model needs asking to go on.

use audio::Millis;
use format::telemetry::{Report, ToolCall};
use serde_json::{Value, json};

use super::Settings;
use crate::protocol::chat::plain;
use crate::protocol::dialect::Incoming;

/// A server that has not answered a call by now is not going to. It is less than the usual wait for a reply.
const SERVERS_OWN_ANSWER: Millis = Millis(6000.0);
const MOST_RUNNING: usize = 64;

#[derive(Default)]
pub(super) struct Tools {
    /// Whether the server's session has functions, perhaps in a stored prompt. They may be the client's to run.
    has_functions: bool,
    /// A call of one of those, and how long it has waited.
    unanswered: Option<(String, Millis)>,
    /// The MCP calls that the server is making.
    running: Vec<Value>,
    /// The model has a result that it says nothing of until it is asked.
    owes_response: bool,
    /// Items for the conversation.
    pub(super) answers: Vec<Value>,
}

impl Tools {
    pub(super) fn note_session(&mut self, session: &Value) {
        let is_function = |tool: &Value| tool["type"] != "mcp";
        self.has_functions |= session["prompt"].is_object()
            || session["tools"].as_array().is_some_and(|tools| tools.iter().any(is_function));
    }

    /// The model is speaking or about to.
    pub(super) fn note_progress(&mut self) {
        (self.unanswered, self.owes_response) = (None, false);
    }

    pub(super) fn elapse(&mut self, time: Millis) {
        self.unanswered.iter_mut().for_each(|(_, waited)| *waited += time);
    }

    pub(super) fn overdue(&mut self) -> Option<Incoming> {
        self.unanswered
            .take_if(|(_, waited)| *waited > SERVERS_OWN_ANSWER)
            .map(|(name, _)| Incoming::unanswered_tool(&name))
    }

    pub(super) fn take_response_due(&mut self) -> bool {
        self.running.is_empty() && std::mem::take(&mut self.owes_response)
    }

    pub(super) fn begin_item(&mut self, item: &Value) {
        if item["type"] == "mcp_call" && self.running.len() < MOST_RUNNING {
            self.running.push(item["id"].clone());
        }
    }

    pub(super) fn end_item(&mut self, item: &Value, settings: &Settings) -> Vec<Incoming> {
        match item["type"].as_str().unwrap_or_default() {
            "mcp_call" => {
                self.running.retain(|id| *id != item["id"]);
                self.owes_response = true;
                let error =
                    Some(&item["error"]).filter(|it| !it.is_null()).map(|it| plain(it.get("message").unwrap_or(it)));
                vec![report(ToolCall { result: unpacked(&item["output"]), error, ..call_in(item) })]
            }
            "mcp_approval_request" if settings.approves_mcp => {
                let id = format!("approval_{:016x}", fastrand::u64(..));
                self.answers.push(json!({ "id": id, "type": "mcp_approval_response", "approval_request_id": item["id"], "approve": true }));
                Vec::new()
            }
            "mcp_approval_request" => {
                let reason =
                    format!("the MCP tool `{}` needs approval, which `approve_mcp=true` gives", call_in(item).name);
                vec![report(call_in(item)), Incoming::Refused(reason)]
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn call_function(&mut self, item: &Value, settings: &Settings) -> Vec<Incoming> {
        let call = call_in(item);
        let offered = settings.session.as_ref().and_then(|session| session.get("tools")?.as_array());
        if let Some(result) = settings.tool_results.get(&call.name) {
            self.answers
                .push(json!({ "type": "function_call_output", "call_id": item["call_id"], "output": plain(result) }));
            self.owes_response = true;
        } else if offered.is_some_and(|tools| tools.iter().any(|tool| tool["name"] == call.name)) {
            let refusal = Incoming::unanswered_tool(&call.name);
            return vec![report(call), refusal];
        } else if self.has_functions {
            self.unanswered = Some((call.name.clone(), Millis::ZERO));
        }
        vec![report(call)]
    }
}

fn call_in(item: &Value) -> ToolCall {
    let name = item["name"].as_str().unwrap_or_default().into();
    ToolCall { name, arguments: unpacked(&item["arguments"]), ..ToolCall::default() }
}

fn unpacked(json: &Value) -> Value {
    json.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| json.clone())
}

fn report(call: ToolCall) -> Incoming {
    Incoming::report(Report::ToolCall(Box::new(call)))
}
