//! Numbers and sums of money.

use super::time;
use crate::Class;
use crate::scan::{Run, Scan};
use crate::term::Number;
use crate::value::{Currency, Meaning, Value};

/// Each currency, the decimal places of a unit of it, and the lexicon's label for that unit's names.
const UNITS: [(&str, usize, &str); 7] = [
    ("USD", 0, "usd"),
    ("USD", 2, "usd-cents"),
    ("EUR", 0, "eur"),
    ("GBP", 0, "gbp"),
    ("GBP", 2, "gbp-pence"),
    ("CNY", 0, "cny"),
    ("CNY", 1, "cny-jiao"),
];

pub(crate) fn read(scan: &Scan, at: usize) -> Option<(usize, Value)> {
    let run = scan.run(at)?;
    let mut number = Number { fraction: run.fraction.into(), ..Number::whole(&run.whole) };
    let mut end = run.end;
    // In AB12K and 12K7 the K is part of a code.
    let is_code = |at: usize| scan.terms.get(at).is_some_and(|term| term.word.len() <= 1 && term.word != "a");
    if let Some((after, whole)) = scan.follows(end, scan.wordings("thousand")).zip(run.whole.parse().ok())
        && !(scan.is_close(at) && is_code(at.wrapping_sub(1)) || scan.is_close(after) && is_code(after))
    {
        (end, number) = (after, Number::decimal(whole, run.fraction, 1000));
    }
    let is_scaled = end > run.end;
    let unit =
        UNITS.iter().find_map(|&(name, places, words)| Some((name, places, scan.follows(end, scan.wordings(words))?)));
    let meanings = match unit {
        Some((name, places, after)) => {
            end = after;
            vec![Meaning::Amount(digits(&number, places), Currency::Named(name))]
        }
        None => {
            let plain = Meaning::Amount(digits(&number, 0), Currency::None);
            let is_open =
                !is_scaled && !scan.is_unit(end) && !scan.language.lists(Class::IdentifierCue, scan.word_before(at));
            let others = [price(&run, &number), time::possible(scan, at, &run)].into_iter().flatten();
            [plain].into_iter().chain(others.filter(|_| is_open)).collect()
        }
    };
    Some((end, Value { meanings }))
}

fn price(run: &Run, number: &Number) -> Option<Meaning> {
    let places = if run.is_pair() { 2 } else { run.has_two_decimals().then_some(0)? };
    Some(Meaning::Amount(digits(number, places), Currency::Any))
}

/// The number with its point moved so many places to the left.
fn digits(number: &Number, places: usize) -> String {
    let padded = format!("{:0>width$}", number.whole, width = places + 1);
    let (whole, moved) = padded.split_at(padded.len() - places);
    format!("{whole}.{moved}{}", number.fraction).trim_end_matches('0').into()
}
