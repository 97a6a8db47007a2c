//! Reads digits and symbols aloud in English.

use super::numerals::{self, MONTHS};
use crate::written::{Amount, Form, Place, ends_in_digit, first_word};

const CURRENCIES: [(&str, &str); 4] = [("dollar", "cent"), ("pound", "penny"), ("euro", "cent"), ("yuan", "fen")];
const SYMBOLS: [&str; 10] = ["and", "at", "plus", "cents", "equals", "percent", "number", "to", "minus", "dot"];

pub(crate) fn read(form: &Form, place: &Place) -> Option<String> {
    let cardinal = |digits: &str| place.cardinal(digits);
    let two_digits = |digits: &str| place.join(&[if digits.starts_with('0') { "oh" } else { "" }, &cardinal(digits)]);
    let year = |digits: &str| match digits.split_at(2) {
        (century, rest) if century.ends_with('0') && rest.starts_with('0') => cardinal(digits),
        (century, "00") => format!("{} hundred", cardinal(century)),
        (century, rest) => format!("{} {}", cardinal(century), two_digits(rest)),
    };
    let said = |Amount { whole, fraction, upto }: &Amount| {
        place.decimal(whole, fraction) + &upto.map_or(String::new(), |upto| format!(" to {}", cardinal(upto)))
    };
    Some(match *form {
        Form::Date { year: digits, month, day } => {
            let (initial, rest) = MONTHS[month - 1].split_at(1);
            format!("{}{rest} {}, {}", initial.to_uppercase(), numerals::ordinal(day as u64).join(" "), year(digits))
        }
        Form::Time { hour, minutes, seconds: Some(seconds), .. } => {
            format!("{} {} and {} seconds", cardinal(hour), two_digits(minutes), cardinal(seconds))
        }
        Form::Time { hour, minutes: "00", has_meridiem, .. } => {
            cardinal(hour) + if has_meridiem || first_word(place.after) == "o" { "" } else { " o'clock" }
        }
        Form::Time { hour, minutes, .. } => format!("{} {}", cardinal(hour), two_digits(minutes)),
        Form::Money { currency, ref amount, ref scale } => {
            let ((major, minor), whole) = (CURRENCIES[currency as usize], cardinal(amount.whole));
            match (scale.as_str(), amount.upto, amount.fraction.len()) {
                ("", None, 1 | 2) => {
                    let cents = counted(cardinal(&format!("{:0<2}", amount.fraction)), minor);
                    if whole == "zero" { cents } else { format!("{} and {cents}", counted(whole, major)) }
                }
                ("k", ..) => counted(said(amount) + " thousand", major),
                ("m", ..) => counted(said(amount) + " million", major),
                (scale, ..) => counted(place.join(&[&said(amount), scale]), major),
            }
        }
        Form::Percentage(ref amount) => said(amount) + " percent",
        Form::Ordinal(digits) => numerals::ordinal(digits.parse().ok()?).join(" "),
        Form::Decade(digits) => {
            format!("{}ies", if digits.len() == 4 { year(digits) } else { cardinal(digits) }.strip_suffix('y')?)
        }
        // A smaller part is more often a date or a rating.
        Form::Fraction(above, below) => {
            let parts = counted(cardinal(&above.to_string()), ["half", "third", "quarter"].get(below as usize - 2)?);
            let is_mixed = place.before.strip_suffix(' ').is_some_and(ends_in_digit);
            if is_mixed { format!("and {}", parts.replace("one ", "a ")) } else { parts }
        }
        Form::Measure { ref amount, ref symbol } => match symbol.as_str() {
            "°" => counted(said(amount), "degree"),
            "°c" => counted(said(amount), "degree") + " Celsius",
            "°f" => counted(said(amount), "degree") + " Fahrenheit",
            _ => counted(said(amount), place.unit_name(symbol)?),
        },
        Form::Code(digits) => place.digits(digits),
        Form::Whole { digits, is_counted: false, may_be_year: true } => year(digits),
        Form::Whole { digits, .. } => cardinal(digits),
        Form::Symbol(symbol) => SYMBOLS[symbol as usize].into(),
    })
}

fn counted(amount: String, singular: &str) -> String {
    match singular {
        _ if amount == "one" || ["yuan", "fen"].contains(&singular) => format!("{amount} {singular}"),
        "penny" => amount + " pence",
        _ => format!("{amount} {singular}s"),
    }
}
