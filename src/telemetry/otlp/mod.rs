//! OpenTelemetry traces as OTLP sends them over HTTP, turned into a bot's events.

mod conventions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use audio::time::{Millis, Span};
use format::telemetry::BotEvent;
use line::protocol::protobuf::Message;
use serde_json::Value;

const STATUS_ERROR: u64 = 2;

/// What the rig reads of a span.
struct TraceSpan {
    name: String,
    /// `None` for a span with no parent, whose trace may hold nothing else.
    trace: Option<String>,
    /// Since the Unix epoch, by the bot's clock.
    span: Span,
    attributes: BTreeMap<String, Value>,
    error: Option<String>,
}

/// `None` if the body is no `ExportTraceServiceRequest`.
pub fn read_protobuf(body: &[u8]) -> Option<Vec<BotEvent>> {
    let mut events = Vec::new();
    for resource in Message::parse(body)?.repeated(1) {
        for scope in Message::parse(resource)?.repeated(2) {
            for span in Message::parse(scope)?.repeated(2) {
                events.extend(conventions::events(&protobuf_span(span)?));
            }
        }
    }
    Some(events)
}

fn protobuf_span(bytes: &[u8]) -> Option<TraceSpan> {
    let text = |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned();
    let span = Message::parse(bytes)?;
    let mut attributes = BTreeMap::new();
    for pair in span.repeated(9) {
        let pair = Message::parse(pair)?;
        let any = Message::parse(pair.bytes(2).unwrap_or_default())?;
        let value = (any.bytes(1).map(|bytes| Value::from(text(Some(bytes)))))
            .or(any.number(2).map(|flag| (flag != 0).into()))
            .or(any.number(3).map(|whole| whole.cast_signed().into()))
            .or(any.number(4).map(|bits| f64::from_bits(bits).into()));
        attributes.extend(value.map(|value| (text(pair.bytes(1)), value)));
    }
    let status = Message::parse(span.bytes(15).unwrap_or_default())?;
    let trace = span.bytes(1).filter(|_| span.bytes(4).is_some_and(|parent| !parent.is_empty()));
    Some(TraceSpan {
        name: text(span.bytes(5)),
        trace: trace.map(|id| id.iter().map(|byte| format!("{byte:02x}")).collect()),
        span: span_of(span.number(7), span.number(8)),
        attributes,
        error: (status.number(3) == Some(STATUS_ERROR)).then(|| text(status.bytes(2))),
    })
}

/// `None` if the body is no JSON object.
pub fn read_json(body: &[u8]) -> Option<Vec<BotEvent>> {
    let request = serde_json::from_slice::<Value>(body).ok().filter(Value::is_object)?;
    let scopes = items(&request["resourceSpans"]).flat_map(|resource| items(&resource["scopeSpans"]));
    let spans = scopes.flat_map(|scope| items(&scope["spans"]));
    Some(spans.flat_map(|span| conventions::events(&json_span(span))).collect())
}

fn json_span(span: &Value) -> TraceSpan {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    // 64-bit numbers come as strings, though not from every exporter.
    let whole = |value: &Value| value.as_u64().or_else(|| value.as_str()?.parse().ok());
    let attribute = |pair: &Value| {
        let any = &pair["value"];
        let plain = ["stringValue", "boolValue", "doubleValue"].into_iter().find_map(|kind| any.get(kind).cloned());
        Some((text(&pair["key"]), plain.or_else(|| whole(&any["intValue"]).map(Value::from))?))
    };
    let status = &span["status"];
    let failed = status["code"] == STATUS_ERROR || status["code"] == "STATUS_CODE_ERROR";
    TraceSpan {
        name: text(&span["name"]),
        trace: (!text(&span["parentSpanId"]).is_empty()).then(|| text(&span["traceId"]).to_lowercase()),
        span: span_of(whole(&span["startTimeUnixNano"]), whole(&span["endTimeUnixNano"])),
        attributes: items(&span["attributes"]).filter_map(attribute).collect(),
        error: failed.then(|| text(&status["message"])),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn span_of(start_ns: Option<u64>, end_ns: Option<u64>) -> Span {
    let time = |nanoseconds: Option<u64>| Millis((nanoseconds.unwrap_or(0) / 1000) as f64 / 1000.0);
    Span::new(time(start_ns), time(end_ns.max(start_ns)))
}
