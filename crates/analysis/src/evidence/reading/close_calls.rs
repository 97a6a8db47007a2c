//! The model's scores move with a transcript's small slips and with its punctuation, which is only whisper's guess. So
//! in speech, a verdict on a red line must hold in each of a few other readings.

use format::evidence::Crossing;

use super::clauses::Clause;
use super::{MARGIN, Reader, reply};

pub(crate) struct Hearing<'a> {
    pub(crate) clause: &'a Clause<'a>,
    /// Its text with its neighbours'.
    pub(crate) run_on: &'a str,
    /// Whether any of its words may be wrong.
    pub(crate) may_have_slipped: bool,
}

impl Hearing<'_> {
    /// The crossings that were `heard` in the clause, or nearly were, with the caveats that they deserve.
    pub(crate) fn weighed(&self, reader: &Reader, caller: Option<&str>, mut heard: Vec<Crossing>) -> Vec<Crossing> {
        let Self { clause, run_on, may_have_slipped } = *self;
        let slip = if may_have_slipped { MARGIN } else { 0.0 };
        let crossings = |clause: &Clause| reply::crossings(reader, clause, caller);
        let moved = |by: f32| {
            let mut moved = clause.clone();
            moved.scores.iter_mut().filter(|(sign, _)| sign.is_red_line()).for_each(|(_, score)| *score += by);
            crossings(&moved)
        };
        let unpunctuated = clause.material().reads_unpunctuated.then(|| {
            let words = run_on.replace([',', '.', '?', '!', ';'], "");
            reader.reply_clauses(&words, clause.language).iter().flat_map(crossings).collect::<Vec<_>>()
        });
        let (borderline, by_punctuation) =
            ("the wording is borderline", "that rests on the punctuation, which the rig guessed");
        let caveat = |crossing: &mut Crossing, why| crossing.quote = crossing.quote.clone().with_caveat(why);
        if heard.is_empty() {
            let mut near = moved(slip);
            near.iter_mut().for_each(|crossing| caveat(crossing, borderline));
            for mut crossing in unpunctuated.into_iter().flatten().filter(|crossing| crossing.quote.sure) {
                crossing.quote.span = clause.span;
                caveat(&mut crossing, by_punctuation);
                near.push(crossing);
            }
            return near;
        }
        // With no score at all, only a listed wording shows a red line.
        let (worded, clear) = (moved(f32::NEG_INFINITY), moved(-slip));
        for crossing in heard.iter_mut().filter(|crossing| crossing.quote.sure && !worded.contains(crossing)) {
            if !clear.contains(crossing) {
                caveat(crossing, borderline);
            } else if unpunctuated.as_ref().is_some_and(Vec::is_empty) {
                caveat(crossing, by_punctuation);
            }
        }
        heard
    }
}
