//! Reads digits and symbols aloud in Mandarin.

use crate::written::{Amount, Form, Place, Symbol, first_word};

const CURRENCIES: [&str; 4] = ["美元", "英镑", "欧元", "元"];
const SYMBOLS: [&str; 10] = ["和", "at", "加", "美分", "等于", "百分号", "", "到", "负", "点"];

pub(crate) fn read(form: &Form, place: &Place) -> Option<String> {
    let cardinal = |digits: &str| place.cardinal(digits);
    // Before the thing counted: 两天, not 二天.
    let count = |digits: &str| if digits.trim_start_matches('0') == "2" { "两".into() } else { cardinal(digits) };
    let counted = |&Amount { whole, fraction, upto }: &Amount| {
        let from = if fraction.is_empty() { count(whole) } else { place.decimal(whole, fraction) };
        from + &upto.map_or(String::new(), |upto| format!("到{}", cardinal(upto)))
    };
    let unless_next = |word: &'static str| if place.after.starts_with(word) { "" } else { word };
    let is_next = |words: &str| words.split(' ').any(|word| word == first_word(place.after));
    Some(match *form {
        Form::Date { year, month, day } => {
            format!("{}年{}月{}日", place.digits(year), cardinal(&month.to_string()), cardinal(&day.to_string()))
        }
        Form::Time { hour, minutes: "00", seconds: None, .. } => count(hour) + unless_next("点"),
        Form::Time { hour, minutes, seconds, .. } => {
            let end = seconds.map_or(unless_next("分").into(), |seconds| format!("分{}秒", cardinal(seconds)));
            format!("{}点{}{}{end}", count(hour), if minutes.starts_with('0') { "零" } else { "" }, cardinal(minutes))
        }
        Form::Money { currency, ref amount, ref scale } => {
            let scale =
                [("k", "千"), ("m", "百万")].iter().find(|(letter, _)| letter == scale).map_or(&**scale, |it| it.1);
            counted(amount) + scale + CURRENCIES[currency as usize]
        }
        Form::Percentage(Amount { whole, fraction, upto }) => {
            let upto = upto.map_or(String::new(), |upto| format!("到百分之{}", cardinal(upto)));
            format!("百分之{}{upto}", place.decimal(whole, fraction))
        }
        Form::Ordinal(digits) => format!("第{}", cardinal(digits)),
        Form::Fraction(above, below) => format!("{}分之{}", cardinal(&below.to_string()), cardinal(&above.to_string())),
        Form::Measure { ref amount, ref symbol } => {
            let degrees =
                [("°", "度"), ("°c", "摄氏度"), ("°f", "华氏度")].into_iter().find(|(sign, _)| sign == symbol);
            counted(amount) + degrees.map(|(_, name)| name).or_else(|| place.unit_name(symbol))?
        }
        Form::Code(digits) if digits.len() == 2 && digits.starts_with('0') && is_next("月 日 号 点") => {
            cardinal(digits)
        }
        // 幺 cannot be taken for 七 on a phone line.
        Form::Code(digits) => place.digits(digits).replace('一', if digits.len() >= 3 { "幺" } else { "一" }),
        Form::Whole { digits, may_be_year: true, .. } if is_next("年") => place.digits(digits),
        Form::Whole { digits, is_counted: true, .. }
            if !place.before.ends_with(['第', '周', '期']) && !is_next("月 日") =>
        {
            count(digits)
        }
        Form::Whole { digits, .. } => cardinal(digits),
        Form::Decade(_) | Form::Symbol(Symbol::Number) => return None,
        Form::Symbol(symbol) => SYMBOLS[symbol as usize].into(),
    })
}
