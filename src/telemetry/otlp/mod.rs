//! OpenTelemetry traces as OTLP sends them, turned into a bot's events.

mod conventions;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use audio::{Millis, Span};
use format::telemetry::BotEvent;
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::common::v1::{KeyValue, any_value};
use opentelemetry_proto::tonic::trace::v1::status::StatusCode;
use opentelemetry_proto::tonic::trace::v1::{self as trace};
use prost::Message;
use serde_json::Value;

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
pub(crate) fn read_protobuf(body: &[u8]) -> Option<Vec<BotEvent>> {
    ExportTraceServiceRequest::decode(body).ok().map(events)
}

pub(crate) fn read_json(body: &[u8]) -> Option<Vec<BotEvent>> {
    serde_json::from_slice(body).ok().map(events)
}

fn events(request: ExportTraceServiceRequest) -> Vec<BotEvent> {
    let spans =
        request.resource_spans.into_iter().flat_map(|resource| resource.scope_spans).flat_map(|scope| scope.spans);
    spans.flat_map(|span| conventions::events(&span.into())).collect()
}

impl From<trace::Span> for TraceSpan {
    fn from(span: trace::Span) -> Self {
        let attribute = |pair: KeyValue| {
            let value = match pair.value?.value? {
                any_value::Value::StringValue(text) => Value::from(text),
                any_value::Value::BoolValue(flag) => flag.into(),
                any_value::Value::IntValue(whole) => whole.into(),
                any_value::Value::DoubleValue(number) => number.into(),
                _ => return None,
            };
            Some((pair.key, value))
        };
        let (start, time) =
            (span.start_time_unix_nano, |nanoseconds: u64| Millis((nanoseconds / 1000) as f64 / 1000.0));
        Self {
            name: span.name,
            trace: (!span.parent_span_id.is_empty()).then(|| base::checksum::hexadecimal(&span.trace_id)),
            span: Span::new(time(start), time(span.end_time_unix_nano.max(start))),
            attributes: span.attributes.into_iter().filter_map(attribute).collect(),
            error: span.status.filter(|status| status.code() == StatusCode::Error).map(|status| status.message),
        }
    }
}
