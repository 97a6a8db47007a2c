//! Whether to ask again, and how soon.

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

const FIRST_WAIT: Duration = Duration::from_millis(500);
/// An endpoint that asks for longer is out of quota, not busy.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// `None` if asking again is no use. `status` is `None` where no HTTP answer came.
pub fn wait(status: Option<StatusCode>, retry_after: Option<Duration>, retries: u8) -> Option<Duration> {
    let may_pass = status.is_none_or(|status| status.is_server_error() || matches!(status.as_u16(), 408 | 429));
    // The spread keeps calls that were refused together from coming back together.
    let backoff = || FIRST_WAIT.mul_f64(f64::from(1 << retries.min(6)) * (1.0 + fastrand::f64() / 2.0));
    Some(retry_after.unwrap_or_else(backoff)).filter(|&wait| may_pass && wait <= LONGEST_WAIT)
}

/// The wait that a response asks for.
pub fn asked_by(headers: &HeaderMap) -> Option<Duration> {
    after(headers.get(RETRY_AFTER)?.to_str().ok()?)
}

/// A `Retry-After` header: seconds, or a date.
fn after(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTime::parse_from_rfc2822(header.trim()).ok()?;
    Some(date.signed_duration_since(Utc::now()).to_std().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_unless_the_endpoint_names_one() {
        let (busy, seconds) = (Some(StatusCode::TOO_MANY_REQUESTS), Duration::from_secs);
        assert!((seconds(2)..=seconds(3)).contains(&wait(None, None, 2).unwrap()));
        assert!(wait(busy, None, u8::MAX).is_some());
        assert_eq!(wait(busy, after(" 7"), 0), Some(seconds(7)));
        assert_eq!(wait(busy, after("3600"), 0), None);
        assert_eq!(wait(Some(StatusCode::UNAUTHORIZED), None, 0), None);
        let soon = (Utc::now() + seconds(30)).format("%a, %d %b %Y %H:%M:%S GMT").to_string();
        assert!((seconds(20)..=seconds(30)).contains(&after(&soon).unwrap()));
        assert_eq!(after("Sun, 06 Nov 1994 08:49:37 GMT"), Some(Duration::ZERO));
        assert_eq!(["-1", "NaN", "1e99", "soon"].map(after), [None; 4]);
    }
}
