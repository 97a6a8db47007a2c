//! Finds a text within another, however often and in whatever mixture it was escaped: as JSON and programming
//! languages write strings, as in a URL, or as in HTML.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// JSON within JSON, within a URL, and so on.
const MOST_LAYERS: usize = 5;

/// Each kind is undone by itself, so that what only looks like another kind stays as it is.
static KINDS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let string = r#"(?x-u)
        \\u (?<high>[dD][89abAB][[:xdigit:]]{2}) \\u (?<low>[dD][c-fC-F][[:xdigit:]]{2})
        | \\ (?<hex> u[[:xdigit:]]{4} | u\{[[:xdigit:]]{1,6}\} | U[[:xdigit:]]{8} )
        | \\x (?<byte>[[:xdigit:]]{2})
        | \\ (?<name>[[:punct:]nrt])"#;
    let html = "&(?:#[xX](?<hex>[[:xdigit:]]{1,6})|#(?<decimal>[0-9]{1,7})|(?<name>amp|quot|apos|lt|gt));";
    [string, "%(?<byte>[[:xdigit:]]{2})", html].map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

/// A text with some layers of escapes undone.
struct Layer {
    bytes: Vec<u8>,
    /// Where each byte, and the end, stands in the original.
    origins: Vec<usize>,
}

impl Layer {
    fn unescaped(&self, kind: &Regex) -> Option<Self> {
        let (mut bytes, mut origins, mut done) = (Vec::new(), Vec::new(), 0);
        for escape in kind.captures_iter(&self.bytes) {
            let (Some(meant), place) = (meaning(&escape), escape.get_match().range()) else { continue };
            bytes.extend(self.bytes[done..place.start].iter().chain(&meant));
            origins.extend(&self.origins[done..place.start]);
            origins.resize(bytes.len(), self.origins[place.start]);
            done = place.end;
        }
        (done > 0).then(|| {
            bytes.extend(&self.bytes[done..]);
            origins.extend(&self.origins[done..]);
            Self { bytes, origins }
        })
    }
}

fn meaning(escape: &Captures) -> Option<Vec<u8>> {
    let number = |digits: &[u8], radix| {
        let digits = digits.iter().filter_map(|&digit| char::from(digit).to_digit(radix));
        digits.fold(0, |number, digit| number * radix + digit)
    };
    let part = |name| escape.name(name).map(|part| part.as_bytes());
    let character = if let Some((high, low)) = part("high").zip(part("low")) {
        char::decode_utf16([high, low].map(|half| number(half, 16) as u16)).next()?.ok()?
    } else if let Some(digits) = part("hex") {
        char::from_u32(number(digits, 16))?
    } else if let Some(digits) = part("decimal") {
        char::from_u32(number(digits, 10))?
    } else if let Some(digits) = part("byte") {
        return Some(vec![number(digits, 16) as u8]);
    } else {
        match part("name")? {
            b"amp" => '&',
            b"quot" => '"',
            b"apos" => '\'',
            b"lt" => '<',
            b"gt" => '>',
            b"n" => '\n',
            b"r" => '\r',
            b"t" => '\t',
            other => char::from(other[0]),
        }
    };
    Some(character.to_string().into())
}

/// Where any of the `wanted` texts, of which none is empty, stands in this one: in order, and with no overlap.
pub(crate) fn find(text: &str, wanted: &[String]) -> Vec<Range<usize>> {
    let mut places: Vec<Range<usize>> = Vec::new();
    let mut layers = vec![(0, Layer { bytes: text.into(), origins: (0..=text.len()).collect() })];
    // Kinds that are undone in another order mostly give the same text. By its hash, the least depth that it had.
    let mut depths: HashMap<u64, usize> = HashMap::new();
    while let Some((depth, layer)) = layers.pop() {
        let least = depths.entry(depths.hasher().hash_one(&layer.bytes)).or_insert(usize::MAX);
        if *least <= depth {
            continue;
        }
        *least = depth;
        for bytes in wanted.iter().map(String::as_bytes) {
            let starts = layer.bytes.windows(bytes.len()).enumerate().filter(|(_, window)| *window == bytes);
            places.extend(starts.map(|(start, _)| {
                text.floor_char_boundary(layer.origins[start])
                    ..text.ceil_char_boundary(layer.origins[start + bytes.len()])
            }));
        }
        if depth < MOST_LAYERS {
            layers.extend(KINDS.iter().filter_map(|kind| Some((depth + 1, layer.unescaped(kind)?))));
        }
    }
    places.sort_by_key(|place| place.start);
    places.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    const ESCAPERS: [fn(&str) -> String; 7] = [
        |text| serde_json::Value::from(text).to_string(),
        |text| serde_json::Value::from(text).to_string().replace('/', "\\/").replace('&', "\\u0026"),
        |text| text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect(),
        |text| text.escape_default().to_string(),
        |text| url::form_urlencoded::byte_serialize(text.as_bytes()).collect(),
        |text| text.bytes().map(|byte| format!("%{byte:02x}")).collect(),
        |text| text.replace('&', "&amp;").replace('"', "&quot;").replace('\'', "&#39;").replace('/', "&#x2F;"),
    ];

    #[test]
    fn a_text_is_found_whole_under_any_escapes() {
        let mut random = fastrand::Rng::with_seed(5);
        let pieces = ["/", "\"", "\\", "'", "&", "+", "=", "%41", "\\n", "é", "密", "😀", "k", "7"];
        for _ in 0..1000 {
            let inner: String = (0..random.usize(1..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let secret = format!("sk{inner}zq");
            let mut text = format!("({secret})");
            for _ in 0..random.usize(..4) {
                text = ESCAPERS[random.usize(..ESCAPERS.len())](&text);
            }
            let places = find(&text, std::slice::from_ref(&secret));
            assert_eq!(places.len(), 1, "{secret} in {text}");
            text.replace_range(places[0].clone(), "-");
            assert_eq!(find(&text, &["(-)".into()]).len(), 1, "{secret} left {text}");
        }
        assert!(find("100% of a\\b &c; \\ud800 \\UFFFFFFFF", &["secret".into()]).is_empty());
    }
}
