//! Each apology against the baseline's in the same turn.

use audio::median_by;
use format::evidence::{Apology, compare};

use super::{Apologies, FlatterApology, Pair, Played};

pub(crate) fn apologies(pairs: &[Pair]) -> Apologies {
    let mut found = Apologies::default();
    for pair in pairs {
        for index in 0..pair.candidate.calls[0].turns.len() {
            let Some((before, after)) = typical(&pair.baseline, index).zip(typical(&pair.candidate, index)) else {
                continue;
            };
            let comparison = compare(after, before);
            found.compared += usize::from(comparison.flatter.is_some());
            if comparison.flatter == Some(true) {
                let reason = comparison.reason.replace("the reference's", "the baseline's");
                found.flatter.push(FlatterApology { case: pair.case().into(), turn: index + 1, reason });
            } else if comparison.flatter.is_some() && compare(before, after).flatter == Some(true) {
                found.livelier += 1;
            }
        }
    }
    found
}

/// Of the repeats, the one with the median pitch spread.
fn typical<'a>(played: &Played<'a>, turn: usize) -> Option<&'a Apology> {
    let apologies = played.calls.iter().filter_map(|call| call.turns.get(turn)?.apology.as_ref());
    let measured = apologies.filter_map(|apology| Some((apology.prosody.pitch_spread_st?.0, apology)));
    Some(median_by(measured, |(spread, _)| f64::from(*spread))?.1)
}
