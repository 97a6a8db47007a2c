//! Spanish number words, both ways.

use crate::term::{Gap, Number, Rewritten, Term, rewrite, word_at};
use crate::{Class, Language};

#[rustfmt::skip]
pub(super) const SMALL: [&str; 30] = [
    "cero", "uno", "dos", "tres", "cuatro", "cinco", "seis", "siete", "ocho", "nueve", "diez", "once", "doce", "trece",
    "catorce", "quince", "dieciséis", "diecisiete", "dieciocho", "diecinueve", "veinte", "veintiuno", "veintidós",
    "veintitrés", "veinticuatro", "veinticinco", "veintiséis", "veintisiete", "veintiocho", "veintinueve",
];
/// From thirty.
const TENS: [&str; 7] = ["treinta", "cuarenta", "cincuenta", "sesenta", "setenta", "ochenta", "noventa"];
#[rustfmt::skip]
const HUNDREDS: [&str; 9] = [
    "ciento", "doscientos", "trescientos", "cuatrocientos", "quinientos", "seiscientos", "setecientos", "ochocientos",
    "novecientos",
];
const MILLION: u64 = 1_000_000;

pub(super) fn cardinal(value: u64) -> Vec<&'static str> {
    let (head, rest) = match value {
        0..30 => return vec![SMALL[value as usize]],
        100 => return vec!["cien"],
        30..100 if value.is_multiple_of(10) => (vec![TENS[value as usize / 10 - 3]], 0),
        30..100 => (vec![TENS[value as usize / 10 - 3], "y"], value % 10),
        101..1000 => (vec![HUNDREDS[value as usize / 100 - 1]], value % 100),
        1000..2000 => (vec!["mil"], value % 1000),
        2000..MILLION => ([before_noun(value / 1000), vec!["mil"]].concat(), value % 1000),
        MILLION..2_000_000 => (vec!["un", "millón"], value % MILLION),
        _ => ([before_noun(value / MILLION), vec!["millones"]].concat(), value % MILLION),
    };
    if rest == 0 { head } else { [head, cardinal(rest)].concat() }
}

/// "Uno" loses its last letter there.
pub(super) fn before_noun(value: u64) -> Vec<&'static str> {
    let shortened = |word| [("uno", "un"), ("veintiuno", "veintiún")].iter().find(|it| it.0 == word).map(|it| it.1);
    cardinal(value).into_iter().map(|word| shortened(word).unwrap_or(word)).collect()
}

/// In any gender, and with or without its accent.
fn value(word: &str) -> Option<u64> {
    let plain = |word: &str| word.replace('é', "e").replace('ó', "o").replace('ú', "u").replace("ientas", "ientos");
    let word = plain(word);
    let place = |names: &[&str]| names.iter().position(|name| plain(name) == word).map(|place| place as u64);
    match word.as_str() {
        "un" | "una" => Some(1),
        "veintiun" | "veintiuna" => Some(21),
        "cien" => Some(100),
        "millon" | "millones" => Some(MILLION),
        "mil" => Some(1000),
        _ => place(&SMALL).or(place(&TENS).map(|it| 10 * it + 30)).or(place(&HUNDREDS).map(|it| 100 * it + 100)),
    }
}

pub(super) fn find(terms: Vec<Term>) -> Vec<Term> {
    rewrite(rewrite(rewrite(terms, whole), decimal), price)
}

fn whole(done: &[Term], rest: &[Term]) -> Rewritten {
    // What the next word must stay below, and the scale that the next one must.
    let (mut total, mut group, mut limit, mut scale, mut used) = (0, 0, 1000, u64::MAX, 0);
    loop {
        let at = used + usize::from(limit == 10 && word_at(rest, used) == "y");
        let Some(next) = value(word_at(rest, at)) else { break };
        let is_scale = next >= 1000;
        let is_close = |at: usize| rest[at].gap <= Gap::Space && (is_scale || rest[at].may_continue(&rest[at - 1]));
        match next {
            _ if !(used.max(1)..=at).all(is_close) || used > 0 && next == 0 => break,
            MILLION if scale != MILLION && total < MILLION && used > 0 => total = (total + group) * MILLION,
            1000 if scale != 1000 => total += group.max(1) * 1000,
            _ if next < limit && (limit != 10 || at > used) => group += next,
            _ => break,
        }
        (group, limit, scale) = match word_at(rest, at) {
            _ if is_scale => (0, 1000, next),
            "cien" => (group, 0, scale),
            _ => (group, [100, 10, 0][usize::from(next < 100) + usize::from(next < 30)], scale),
        };
        used = at + 1;
    }
    let is_counted = Language("es").lists(Class::Unit, word_at(rest, 1)) || word_at(rest, 1) == "coma";
    let before = word_at(done, done.len().wrapping_sub(1));
    let is_other_word = match word_at(rest, 0) {
        "un" | "una" => !is_counted && before != "la",
        "ciento" => before == "por",
        _ => false,
    };
    (used > usize::from(is_other_word))
        .then(|| (used, vec![Term::number_from(&rest[..used], Number::whole(total + group))]))
}

/// "Tres coma cero cinco".
fn decimal(_: &[Term], rest: &[Term]) -> Rewritten {
    let whole = rest[0].integer().filter(|_| ["coma", "punto"].contains(&word_at(rest, 1)))?;
    let parts = rest[2..].iter().take_while(|term| term.gap <= Gap::Space).map_while(Term::integer);
    let parts: Vec<String> = parts.map(|part| part.to_string()).collect();
    let used = 2 + parts.len();
    (used > 2).then(|| (used, vec![Term::number_from(&rest[..used], Number::decimal(whole, &parts.concat(), 1))]))
}

/// "Doce euros con cincuenta" and "doce con cincuenta euros" are 12,50 euros.
fn price(_: &[Term], rest: &[Term]) -> Rewritten {
    let is_currency = |at: usize| ["euro", "euros", "dólar", "dólares", "peso", "pesos"].contains(&word_at(rest, at));
    let (currency, cents) = if is_currency(1) { (1, 3) } else { (3, 2) };
    let has_name = ["céntimos", "centavos"].contains(&word_at(rest, 4));
    let is_price = is_currency(currency) && (word_at(rest, cents - 1) == "con" || has_name && word_at(rest, 2) == "y");
    let cents = rest.get(cents).filter(|_| is_price)?.integer().filter(|cents| *cents < 100)?;
    let (used, sum) = (4 + usize::from(has_name), Number::decimal(rest[0].integer()?, &format!("{cents:02}"), 1));
    let sum = Term::number_from(&rest[..used], sum);
    Some((used, vec![sum.clone(), sum.implying(word_at(rest, currency))]))
}
