//! The Mandarin words for a number.

pub(crate) const CHINESE_DIGITS: [&str; 10] = ["零", "一", "二", "三", "四", "五", "六", "七", "八", "九"];
pub(crate) const CHINESE_SCALES: [(&str, u64); 5] =
    [("亿", 100_000_000), ("万", 10_000), ("千", 1_000), ("百", 100), ("十", 10)];

/// 一百二十, and 十二 for 一十二.
pub(crate) fn cardinal(value: u64) -> Vec<&'static str> {
    let words = in_full(value);
    if words.starts_with(&["一", "十"]) { words[1..].to_vec() } else { words }
}

/// 两百, as people say it.
pub(crate) fn quantity(value: u64) -> Vec<&'static str> {
    let mut words = cardinal(value);
    if let ["二", "百" | "千" | "万" | "亿", ..] = words[..] {
        words[0] = "两";
    }
    words
}

fn in_full(value: u64) -> Vec<&'static str> {
    let Some(&(name, scale)) = CHINESE_SCALES.iter().find(|(_, scale)| value >= *scale) else {
        return vec![CHINESE_DIGITS[value as usize]];
    };
    let mut words = in_full(value / scale);
    words.push(name);
    let rest = value % scale;
    if rest > 0 {
        words.extend((rest < scale / 10).then_some("零"));
        words.extend(in_full(rest));
    }
    words
}
