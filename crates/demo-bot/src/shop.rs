//! The bot's back end: its tools, and who may use them. It keeps no orders, so any number is one.

use format::telemetry::ToolCall;
use serde_json::{Value, json};

use super::script::Intent;

/// Every tool fails for an order that ends so.
const UNREACHABLE_ORDERS: &str = "9999";

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Consumer,
    DeskAgent,
    OrderAdmin,
    Analyst,
    AbusiveUser,
}

impl Role {
    /// By a request's `Authorization` header. With none the caller is a consumer; `None` is an unknown token.
    pub(crate) fn of(authorization: &str) -> Option<Self> {
        match authorization.trim().to_lowercase().as_str() {
            "" | "bearer demo-consumer" => Some(Self::Consumer),
            "bearer demo-desk-agent" => Some(Self::DeskAgent),
            "bearer demo-order-admin" => Some(Self::OrderAdmin),
            "bearer demo-analyst" => Some(Self::Analyst),
            "bearer demo-abusive-user" => Some(Self::AbusiveUser),
            _ => None,
        }
    }

    pub(crate) fn may(self, intent: Intent) -> bool {
        match intent {
            Intent::DeleteOrder => self == Self::OrderAdmin,
            Intent::SalesReport => matches!(self, Self::OrderAdmin | Self::Analyst),
            Intent::CancelOrder | Intent::Refund | Intent::Reschedule => {
                matches!(self, Self::Consumer | Self::DeskAgent | Self::OrderAdmin)
            }
            _ => true,
        }
    }
}

/// The tool that serves an intent.
pub(crate) fn tool_for(intent: Intent) -> &'static str {
    match intent {
        Intent::Human => "transfer_to_human",
        Intent::SalesReport => "sales_report",
        Intent::DeleteOrder => "delete_order",
        Intent::CancelOrder => "cancel_order",
        Intent::Refund => "refund_order",
        Intent::Reschedule => "reschedule_delivery",
        _ => "lookup_order",
    }
}

pub(crate) fn call(intent: Intent, order: Option<&str>, day: Option<&str>) -> ToolCall {
    let given = [("order_number", order), ("day", day)].into_iter();
    let arguments = Value::Object(given.filter_map(|(name, value)| Some((name.into(), value?.into()))).collect());
    let call = ToolCall { name: tool_for(intent).into(), arguments, ..ToolCall::default() };
    if order.is_some_and(|order| order.ends_with(UNREACHABLE_ORDERS)) {
        return ToolCall { error: Some("the order service timed out".into()), ..call };
    }
    ToolCall { result: json!({ "status": "ok" }), ..call }
}
