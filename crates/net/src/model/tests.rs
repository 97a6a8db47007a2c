use std::time::Instant;

use super::mock::{Mock, completion, response};
use super::*;

const PRICES: &str = "prices = { input = 1.0, output = 10.0 }";
const AT_ONCE: &str = "Retry-After: 0\r\n";

fn ask(mock: &Mock, text: &str) -> Asked<u64> {
    let question = Question { instructions: "Count.", data: json!({ "text": text }), schema: json!({}), seed: None };
    mock.model.ask(&question, |answer| answer["count"].as_u64().ok_or("no count".into()))
}

fn count(count: u64) -> String {
    completion(json!({ "count": count }))
}

#[track_caller]
fn unanswered(asked: Asked<u64>) -> String {
    let Err(Failure::Unanswered(reason)) = asked.answer else { panic!("{:?}", asked.answer) };
    reason
}

#[test]
fn a_good_answer_is_paid_for_once_and_a_bad_one_is_not_kept() {
    let mock = Mock::new(PRICES, [completion("{}"), count(1), count(2)]);
    assert_eq!(ask(&mock, "a").answer, Err(Failure::Malformed("no count".into())));
    let (first, again, other) = (ask(&mock, "a"), ask(&mock, "a"), ask(&mock, "b"));
    assert_eq!([first.answer, again.answer, other.answer], [Ok(1), Ok(1), Ok(2)]);
    let paid = Spend { requests: 1, cached: 0, input_tokens: 1000, output_tokens: 100, amount: Some(0.002) };
    assert_eq!(first.spend, Some(paid));
    assert_eq!(again.spend, Some(Spend { cached: 1, amount: Some(0.0), ..Spend::default() }));
    assert_eq!(mock.bodies().len(), 3);
}

#[test]
fn a_busy_endpoint_is_asked_again_no_sooner_than_it_says() {
    let mock = Mock::new("", [response(429, "Retry-After: 1\r\n", ""), response(503, AT_ONCE, ""), count(7)]);
    let started = Instant::now();
    let asked = ask(&mock, "a");
    assert!(started.elapsed() >= Duration::from_secs(1));
    assert_eq!((asked.answer, asked.spend.map(|spend| spend.requests)), (Ok(7), Some(1)));
}

#[test]
fn an_endpoint_that_stays_down_is_given_up() {
    let mock = Mock::new("retries = 1", vec![response(500, AT_ONCE, "oops"); 9]);
    let reasons = ["a", "b", "c", "d"].map(|text| unanswered(ask(&mock, text)));
    assert!(reasons[0].ends_with("oops (2 tries)") && reasons[3].ends_with("was not asked"), "{reasons:?}");
    assert_eq!(mock.bodies().len(), 6);
}

#[test]
fn a_refused_key_is_neither_sent_again_nor_shown() {
    let key = std::env::var("PATH").unwrap();
    let mock = Mock::new("key_env = 'PATH'", [response(401, "", json!({ "error": format!("bad {key}") })), count(1)]);
    let reason = unanswered(ask(&mock, "a"));
    assert!(reason.contains("check `key_env`") && reason.contains("bad [secret]"), "{reason}");
    let (head, _) = mock.requests.try_recv().unwrap();
    assert!(head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {key}")));
    assert!(mock.bodies().is_empty());
}

#[test]
fn only_what_the_endpoint_refuses_is_left_out_from_then_on_and_never_the_limit() {
    let mistral =
        r#"{"detail":[{"type":"extra_forbidden","loc":["body","seed"],"msg":"Extra inputs are not permitted"}]}"#;
    let reasoning = [
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "Unsupported value: 'temperature' does not support 0.0 with this model.",
    ];
    for (refusals, fields, format) in [
        (&[mistral][..], "max_tokens temperature response_format", "json_schema"),
        (
            &["This response_format type is unavailable now"],
            "max_tokens temperature seed response_format",
            "json_object",
        ),
        (&reasoning, "max_completion_tokens seed response_format", "json_schema"),
        (&["bad request"], "max_tokens", ""),
    ] {
        let refused = refusals.iter().map(|refusal| response(400, "", refusal));
        let mock = Mock::new("", refused.chain([count(1), count(2)]).collect::<Vec<_>>());
        assert_eq!([ask(&mock, "a").answer, ask(&mock, "b").answer], [Ok(1), Ok(2)]);
        let last = mock.bodies().pop().unwrap();
        assert_eq!(last.as_object().unwrap().keys().skip(2).cloned().collect::<Vec<_>>().join(" "), fields);
        assert_eq!(last["response_format"]["type"].as_str().unwrap_or_default(), format);
        assert_eq!(last["messages"][0]["content"].as_str().unwrap().contains("JSON object"), format != "json_schema");
    }
    let hopeless = Mock::new("", vec![response(400, "", "no such model"); 9]);
    assert!(unanswered(ask(&hopeless, "a")).contains("no such model") && hopeless.bodies().len() == 2);
}

#[test]
fn the_cap_is_never_passed_even_by_an_endpoint_that_hides_its_usage() {
    let untold = response(200, "", json!({ "choices": [{ "message": { "content": "{\"count\": 1}" } }] }));
    // A request costs 0.002, and could cost about 0.0035.
    for (answer, allowed) in [(count(1), 4), (untold, 2)] {
        let mock = Mock::new(&format!("{PRICES}\nmax_cost = 0.01"), vec![answer; 9]);
        let asked: Vec<Asked<u64>> = (0..6).map(|number| ask(&mock, &number.to_string())).collect();
        assert_eq!(asked.iter().take_while(|asked| asked.answer.is_ok()).count(), allowed);
        assert!(unanswered(ask(&mock, "more")).contains("`max_cost` of 0.01"));
        assert_eq!((ask(&mock, "0").answer, mock.bodies().len()), (Ok(1), allowed));
    }
}

#[test]
fn only_a_whole_object_is_an_answer() {
    let read = |content: &str| object_in(&json!({ "choices": [{ "message": { "content": content } }] }));
    for good in ["{\"a\": 1}", "```json\n{\"a\": 1}\n```", "<think>{\"a\": 2}</think>\n{\"a\": 1}"] {
        assert_eq!(read(good), Ok(json!({ "a": 1 })));
    }
    for bad in ["", "5", "The bot said {\"a\": 1}", "{\"a\": 1} {\"a\": 2}", "{\"a\": "] {
        assert!(read(bad).is_err(), "{bad}");
    }
    assert!(object_in(&json!({ "choices": [{ "finish_reason": "length" }] })).unwrap_err().contains("max_tokens"));
    assert!(object_in(&Value::Null).is_err());
}
