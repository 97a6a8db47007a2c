//! What a SIP response says about a call that was not put through.

use format::recording::{Cause, NotConnected};
use net::Secrets;
use rsipstack::sip::Response;

pub(crate) fn of_call(response: &Response) -> NotConnected {
    let status = &response.status_code;
    let (cause, meaning) = match status.code() {
        300..=399 => (Cause::Redirected, "the call was sent elsewhere, where the rig does not follow"),
        401 | 403 | 407 => (Cause::Unauthorized, "the rig was not let in; check `user` and `password_env`"),
        404 | 410 | 484 | 604 => (Cause::NotFound, "there is no such address"),
        408 | 480 | 487 => (Cause::Unanswered, "nobody answered"),
        486 | 600 => (Cause::Busy, "the line is busy"),
        415 | 488 | 606 => (Cause::OfferRejected, "the rig's offer of media was rejected; check `codec` and `srtp`"),
        500..=599 => (Cause::ServerError, "the bot, or a server on the way to it, failed"),
        _ => (Cause::Declined, "the call was declined"),
    };
    NotConnected { cause, status: Some(status.code()), reason: format!("{meaning} ({:.160})", shown(response)) }
}

pub(crate) fn of_registration(response: &Response) -> NotConnected {
    let reason = format!("the rig could not register ({:.160}); check `user` and `password_env`", shown(response));
    NotConnected { cause: Cause::NotRegistered, status: Some(response.status_code.code()), reason }
}

/// In the server's own words. Secrets are hidden before the text is cut short, which could leave half of one.
fn shown(response: &Response) -> String {
    let phrase = response.wire_reason.as_deref().unwrap_or(response.status_code.text());
    let detail = response.reason_phrase().map_or(String::new(), |reason| format!("; {reason}"));
    Secrets::default().hide(&format!("{} {phrase}{detail}", response.status_code.code()))
}

#[cfg(test)]
mod tests {
    use rsipstack::sip::SipMessage;

    use super::*;

    fn response(rest: &str) -> Response {
        let parsed = SipMessage::try_from(format!("SIP/2.0 {rest}\r\nContent-Length: 0\r\n\r\n").as_str());
        if let Ok(SipMessage::Response(response)) = parsed { response } else { panic!("{parsed:?}") }
    }

    #[test]
    fn the_servers_own_words_are_kept() {
        let refusal = of_call(&response("403 Caller ID Not Verified\r\nReason: Q.850;cause=21"));
        assert!(refusal.reason.ends_with("(403 Caller ID Not Verified; Q.850;cause=21)"), "{}", refusal.reason);
    }

    #[test]
    fn busy_and_unanswered_are_told_from_a_failure() {
        let causes =
            [486, 600, 480, 408, 503, 488, 407, 302, 603].map(|code| of_call(&response(&format!("{code} No"))).cause);
        use Cause::*;
        let expected =
            [Busy, Busy, Unanswered, Unanswered, ServerError, OfferRejected, Unauthorized, Redirected, Declined];
        assert_eq!(causes, expected);
    }
}
