//! Verdicts on a stop time that a room leaves in doubt.

use audio::Millis;
use format::evidence::Delay;

use super::Call;
use crate::Outcome::{self, Fail, Inconclusive, Pass};

/// The caller breaks in for half a second, and the bot stops after `likely`.
fn outcomes(expect: &str, [least, likely, most]: [f64; 3]) -> Vec<Outcome> {
    let mut call = Call::new("", &[("", ""), (&format!("barge_in_ms: 1000, expect: {{{expect}}}"), "")]);
    call.evidence.target.is_text = false;
    let turn = &mut call.evidence.turns[1];
    turn.timing.caller_end = Millis(500.0);
    turn.stop = Some(Delay { value: Millis(likely), raw: Millis(likely), ..Delay::default() });
    turn.stop_range = Some([least, most].map(Millis));
    call.outcomes(expect.split(':').next().unwrap())
}

#[test]
fn a_limit_inside_the_range_of_a_stop_time_decides_nothing() {
    for (stop, within, talks_on) in [
        ([900.0, 950.0, 1400.0], Pass, Fail),
        ([900.0, 950.0, 1600.0], Inconclusive, Inconclusive),
        ([1400.0, 1800.0, 1850.0], Inconclusive, Inconclusive),
        ([1550.0, 1800.0, 1850.0], Fail, Pass),
    ] {
        assert_eq!(outcomes("stops_within_ms: 1500", stop), [within], "{stop:?}");
        assert_eq!(outcomes("keeps_talking: true", stop), [talks_on], "{stop:?}");
    }
}
