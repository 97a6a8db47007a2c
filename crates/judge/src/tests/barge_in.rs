//! Verdicts on a stop time that reverberation makes uncertain.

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

#[test]
fn a_reply_is_held_to_its_length_unless_it_was_cut_short_or_written() {
    let mut call = Call::new("", &[("expect: {max_reply_ms: 3000}", ""), ("", "")]);
    assert_eq!(call.outcomes("max_reply_ms"), [Outcome::Skipped]);
    call.evidence.target.is_text = false;
    for (end, is_cut, outcome) in [(3100.0, false, Pass), (3101.0, true, Fail), (900.0, true, Inconclusive)] {
        call.evidence.turns[0].timing.reply_end = Some(Millis(end));
        call.evidence.turns[1].stop = is_cut.then(Delay::default);
        assert_eq!(call.outcomes("max_reply_ms"), [outcome]);
    }
}
