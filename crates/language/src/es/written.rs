//! Reads digits and symbols aloud in Spanish.

use super::numbers::before_noun;
use super::values::MONTHS;
use crate::written::{Amount, Form, Place};

const CURRENCIES: [(&str, &str); 4] =
    [("dólar", "dólares"), ("libra", "libras"), ("euro", "euros"), ("yuan", "yuanes")];
const SYMBOLS: [&str; 10] =
    ["y", "arroba", "más", "centavos", "igual a", "por ciento", "número", "a", "menos", "punto"];

pub(super) fn read(form: &Form, place: &Place) -> Option<String> {
    let said = |Amount { whole, fraction, upto }: &Amount| {
        place.decimal(whole, fraction) + &upto.map_or(String::new(), |upto| format!(" a {}", place.cardinal(upto)))
    };
    let counting =
        |digits: &str| Some(before_noun(digits.replace(['.', ','], "").parse::<u32>().ok()?.into()).join(" "));
    Some(match *form {
        Form::Date { year, month, day } => {
            format!("{} de {} de {}", place.cardinal(&day.to_string()), MONTHS[month - 1], place.cardinal(year))
        }
        Form::Time { hour, minutes: "00", seconds: None, .. } => place.cardinal(hour),
        Form::Time { hour, minutes, seconds: None, .. } => {
            let minutes = if minutes.starts_with('0') { place.digits(minutes) } else { place.cardinal(minutes) };
            format!("{} {minutes}", place.cardinal(hour))
        }
        Form::Money { currency, ref amount, ref scale } => {
            let (one, many) = CURRENCIES[currency as usize];
            let name = if amount.whole == "1" && scale.is_empty() { one } else { many };
            match (scale.as_str(), amount.upto, amount.fraction.len()) {
                ("", None, 0) => format!("{} {name}", counting(amount.whole)?),
                ("", None, 1 | 2) => {
                    let cents = place.cardinal(&format!("{:0<2}", amount.fraction));
                    format!("{} {name} con {cents}", counting(amount.whole)?)
                }
                (scale, ..) => place.join(&[&said(amount), scale, if scale.len() > 3 { "de" } else { "" }, many]),
            }
        }
        Form::Percentage(ref amount) => said(amount) + " por ciento",
        Form::Measure { ref amount, ref symbol } if symbol.starts_with('°') => said(amount) + " grados",
        Form::Measure { ref amount, ref symbol } => format!("{} {}", said(amount), place.unit_name(symbol)?),
        Form::Code(digits) => place.digits(digits),
        Form::Whole { digits, is_counted: true, .. } => counting(digits)?,
        Form::Whole { digits, .. } => place.cardinal(digits),
        Form::Symbol(symbol) => SYMBOLS[symbol as usize].into(),
        Form::Time { .. } | Form::Ordinal(_) | Form::Decade(_) | Form::Fraction(..) => return None,
    })
}
