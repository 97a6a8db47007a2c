//! What a SIP response says about a call that was not put through.

use format::recording::{Cause, NotConnected};
use net::Secrets;
use rsipstack::sip::StatusCode;

pub(crate) fn of_call(status: &StatusCode) -> NotConnected {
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
    NotConnected { cause, status: Some(status.code()), reason: format!("{meaning} ({:.80})", shown(status)) }
}

pub(crate) fn of_registration(status: &StatusCode) -> NotConnected {
    let reason = format!("the rig could not register ({:.80}); check `user` and `password_env`", shown(status));
    NotConnected { cause: Cause::NotRegistered, status: Some(status.code()), reason }
}

/// Secrets are hidden before the text is cut short, which could leave half of one.
fn shown(status: &StatusCode) -> String {
    Secrets::default().hide(&status.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_and_unanswered_are_told_from_a_failure() {
        let causes = [486, 600, 480, 408, 503, 488, 407, 302, 603].map(|code| of_call(&StatusCode::from(code)).cause);
        use Cause::*;
        let expected =
            [Busy, Busy, Unanswered, Unanswered, ServerError, OfferRejected, Unauthorized, Redirected, Declined];
        assert_eq!(causes, expected);
    }
}
