//! Whether a bot's slot, argument or name is the expected one, however each is written.

use std::sync::LazyLock;

use language::Language;
use regex::Regex;
use serde_json::Value;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let (whole, unit) = (r"0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+", "dollars?|euros?|pounds?|yuan|元|块钱?");
    Regex::new(&format!(r"^(-?)([$¥￥€£]?)({whole})(?:\.(\d+))? ?({unit})?$")).expect("the pattern is valid")
});
static DATE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d{4})[-/.年]0?(\d\d?)[-/.月]0?(\d\d?)[日号]?$").expect("the pattern is valid"));

/// An object need only have the fields that are expected, and a list may be in any order.
pub(crate) fn is_same(expected: &Value, actual: &Value, language: Language) -> bool {
    match (expected, actual) {
        (Value::Null, _) => is_empty(actual),
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().all(|(name, value)| is_same(value, field(actual, name), language))
        }
        (Value::Array(wanted), Value::Array(items)) => {
            let mut left: Vec<&Value> = items.iter().collect();
            let mut take =
                |value| left.iter().position(|item| is_same(value, item, language)).map(|at| left.remove(at));
            wanted.len() == items.len() && wanted.iter().all(|value| take(value).is_some())
        }
        (Value::Object(_) | Value::Array(_), _) | (_, Value::Object(_) | Value::Array(_) | Value::Null) => false,
        _ => is_same_text(plain(expected).trim(), plain(actual).trim(), language),
    }
}

pub(crate) fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        other => other.is_null(),
    }
}

/// `cancel_order`, `cancel-order` and `CancelOrder` are one name.
pub(crate) fn is_same_name(first: &str, second: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(first).eq(letters(second))
}

/// Null if the object has none of this name.
pub(crate) fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let alike = || object.as_object()?.iter().find(|(own, _)| is_same_name(own, name)).map(|(_, value)| value);
    object.get(name).or_else(alike).unwrap_or(&Value::Null)
}

/// Text without its quotes, and anything else as JSON.
pub(crate) fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// For a reason or a diff.
pub fn shown(value: &Value) -> String {
    if is_empty(value) { "nothing".into() } else { format!("`{}`", plain(value)) }
}

fn is_same_text(expected: &str, actual: &str, language: Language) -> bool {
    if let Some((first, second)) = DATE.captures(expected).zip(DATE.captures(actual)) {
        return (1..=3).all(|part| first[part] == second[part]);
    }
    if let Some((first, second)) = amount(expected).zip(amount(actual)) {
        // Two currencies are compared as words below.
        if first.0 != second.0 || !(first.1 && second.1) {
            return first.0 == second.0;
        }
    }
    let language = language.for_text(expected).for_text(actual);
    let (first, second) = (squashed(expected, language), squashed(actual, language));
    // A mark between digits carries meaning, as in 1.5 or 1:30.
    let is_code = |text: &str| text.chars().all(|character| character.is_alphanumeric() || " _-#".contains(character));
    let is_negative = |text: &str| text.starts_with('-');
    expected == actual
        || (!first.is_empty() && first == second)
        || language::is_same_value(expected, actual, language)
        || (is_code(expected)
            && is_code(actual)
            && is_negative(expected) == is_negative(actual)
            && is_same_name(expected, actual))
}

/// The digits, as text so that none is rounded away, and whether a currency is named.
fn amount(text: &str) -> Option<(String, bool)> {
    let parts = NUMBER.captures(text)?;
    let fraction = parts.get(4).map_or("", |fraction| fraction.as_str().trim_end_matches('0'));
    let digits = format!("{}{}.{fraction}", &parts[1], parts[3].replace(',', ""));
    Some((digits, !parts[2].is_empty() || parts.get(5).is_some()))
}

/// Normalised, with numbers digit by digit and no spaces.
pub(crate) fn squashed(text: &str, language: Language) -> String {
    let tokens = language::searchable(text, language).into_iter();
    tokens.filter(|token| !token.is_optional).map(|token| token.text).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_the_same_however_it_is_written_and_no_other_is() {
        let same = [
            json!([4821, "4821"]),
            json!([4821, "four eight two one"]),
            json!(["13800", "幺三八零零"]),
            json!(["A-7051826", "a7051826"]),
            json!([12.5, "12.50"]),
            json!([1200, "$1,200.00"]),
            json!(["20元", 20]),
            json!(["$20", "20 dollars"]),
            json!(["2026-01-05", "2026年1月5日"]),
            json!(["15:00", "3 p.m."]),
            json!(["next Friday", "NEXT_FRIDAY"]),
            json!(["退货", "退貨"]),
            json!([true, "True"]),
            json!([null, ""]),
            json!([["a", 2], ["2", "A"]]),
            json!([{ "order_number": 1 }, { "orderNumber": "1", "more": 2 }]),
        ];
        let different = [
            json!([4821, "77304821"]),
            json!(["007", 7]),
            json!([1.5, 15]),
            json!([5, -5]),
            json!(["five", "-5"]),
            json!(["$20", "€20"]),
            json!(["2026-1-11", "2026-11-1"]),
            json!(["123456789012345678901", "123456789012345678902"]),
            json!(["Friday", "next Friday"]),
            json!(["15:00", "3:00"]),
            json!(["?", "!"]),
            json!([0, null]),
            json!([null, 0]),
            json!([["a", "a"], ["a", "b"]]),
            json!([{ "a": 1 }, { "b": 1 }]),
        ];
        let judged = same.iter().map(|pair| (pair, true)).chain(different.iter().map(|pair| (pair, false)));
        let wrong: Vec<_> =
            judged.filter(|(pair, truth)| is_same(&pair[0], &pair[1], Language::ENGLISH) != *truth).collect();
        assert!(wrong.is_empty(), "{wrong:?}");
    }
}
