//! A text bot's answer as server-sent events, put together again.

use std::io::{self, BufRead};

use serde_json::{Value, json};

use super::chat::select;

/// The data of each event, up to OpenAI's `[DONE]` or the end. An `error` event's is wrapped as OpenAI's errors are.
pub(crate) fn read(stream: impl BufRead) -> io::Result<Vec<Value>> {
    let (mut events, mut data, mut is_error) = (Vec::new(), Vec::<String>::new(), false);
    for line in stream.lines().chain([Ok(String::new())]) {
        let line = line?;
        let (name, value) = line.trim_start_matches('\u{feff}').split_once(':').unwrap_or((&line, ""));
        match (name, value.strip_prefix(' ').unwrap_or(value)) {
            ("data", "[DONE]") => break,
            ("data", value) => data.push(value.into()),
            ("event", kind) => is_error = kind == "error",
            _ if !line.is_empty() || data.is_empty() => {}
            _ => {
                let text = std::mem::take(&mut data).join("\n");
                // A token such as `5` or `true` is text, though JSON would take it.
                let event = serde_json::from_str(&text).ok().filter(Value::is_object).unwrap_or(text.into());
                events.push(if std::mem::take(&mut is_error) && event["error"].is_null() {
                    json!({ "error": event })
                } else {
                    event
                });
            }
        }
    }
    Ok(events)
}

/// The error that an event reports, if one does.
pub(crate) fn error_in(events: &[Value]) -> Option<&Value> {
    events.iter().find(|event| !matches!(event["error"], Value::Null | Value::Bool(false)) || event["event"] == "error")
}

/// The text at `path` in all the events, or `None` if none has it. An event that is no object is text itself.
pub(crate) fn text_at(events: &[Value], path: &str) -> Option<String> {
    let texts = |event| Some(select(event, path)?.into_iter().filter_map(Value::as_str).collect::<String>());
    let pieces: Vec<String> =
        events.iter().filter_map(|event| event.as_str().map(String::from).or_else(|| texts(event))).collect();
    let (last, before) = pieces.split_last()?;
    // Some servers send all the text so far each time, and some the whole once more at the end.
    let grows = before.len() > 1 && pieces.windows(2).all(|pair| pair[1].starts_with(&pair[0])) && pieces[0] != *last;
    Some(if grows || (before.len() > 1 && before.concat() == *last) { last.clone() } else { pieces.concat() })
}

/// All that the events say but their text, the latest last.
pub(crate) fn merged(events: &[Value]) -> Value {
    let fields = events.iter().filter_map(Value::as_object).flatten().filter(|(_, value)| !value.is_null());
    fields.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// OpenAI's chunks as the completion that they make up, or `None` if the events are not such.
pub(crate) fn completion(events: &[Value]) -> Option<Value> {
    let deltas: Vec<&Value> = events.iter().filter_map(|event| event["choices"][0].get("delta")).collect();
    let joined = |parts: &[&Value], pointer: &str| -> String {
        parts.iter().filter_map(|part| part.pointer(pointer)?.as_str()).collect()
    };
    let pieces: Vec<&Value> = deltas.iter().filter_map(|delta| delta["tool_calls"].as_array()).flatten().collect();
    // A call's first piece names it, and the rest hold only more of its arguments.
    let calls = pieces.chunk_by(|_, next| next["function"]["name"].as_str().is_none_or(str::is_empty)).map(|call| {
        json!({ "function": { "name": joined(call, "/function/name"), "arguments": joined(call, "/function/arguments") } })
    });
    let content = joined(&deltas, "/content") + &joined(&deltas, "/refusal");
    let mut completion = merged(events);
    completion["choices"] =
        json!([{ "message": { "role": "assistant", "content": content, "tool_calls": calls.collect::<Vec<_>>() } }]);
    (!deltas.is_empty()).then_some(completion)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(stream: &str) -> Vec<Value> {
        read(stream.as_bytes()).unwrap()
    }

    #[test]
    fn tokens_keep_their_spaces_and_lines_and_comments_are_passed_over() {
        let stream = "\u{feff}data: In\r\n\r\n: ping\n\nid: 2\ndata:  5\n\ndata:0\n\ndata:  days.\ndata: Bye\n\ndata: [DONE]\n\ndata: x";
        assert_eq!(text_at(&events(stream), "a").unwrap(), "In 50 days.\nBye");
        assert_eq!(error_in(&events("event: error\ndata: overloaded")), Some(&json!({ "error": "overloaded" })));
    }

    #[test]
    fn a_reply_is_whole_once_however_it_is_streamed() {
        for (pieces, whole) in [
            (["a", "b", "c"], "abc"),
            (["a", "ab", "abc"], "abc"),
            (["a", "bc", "abc"], "abc"),
            (["哈", "哈", "哈"], "哈哈哈"),
        ] {
            let events: Vec<Value> =
                pieces.iter().map(|piece| json!({ "answer": piece })).chain([json!({ "id": 1 })]).collect();
            assert_eq!((text_at(&events, "answer").unwrap(), text_at(&events, "other")), (whole.into(), None));
        }
    }

    #[test]
    fn chunks_make_up_a_completion_without_its_reasoning() {
        let call = |function: Value| json!({ "tool_calls": [{ "function": function }] });
        let deltas = [
            json!({ "reasoning_content": "Hm" }),
            json!({ "content": "So" }),
            json!({ "content": "rry." }),
            call(json!({ "name": "track", "arguments": "{\"a\"" })),
            call(json!({ "arguments": ":1}" })),
            call(json!({ "name": "log", "arguments": "{}" })),
        ];
        let mut chunks = deltas.map(|delta| json!({ "choices": [{ "delta": delta }], "usage": null })).to_vec();
        chunks.push(json!({ "choices": [], "usage": { "prompt_tokens": 3 } }));
        let whole = completion(&chunks).unwrap();
        let message = &whole["choices"][0]["message"];
        assert_eq!([&message["content"], &message["tool_calls"][0]["function"]["arguments"]], ["Sorry.", "{\"a\":1}"]);
        assert_eq!(
            json!([message["tool_calls"][1]["function"]["name"], whole["usage"]["prompt_tokens"]]),
            json!(["log", 3])
        );
    }
}
