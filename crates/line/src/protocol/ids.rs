//! UUIDs, which protocols use to name a call.

/// Version 4.
pub(crate) fn uuid() -> u128 {
    fastrand::u128(..) & !(0xf << 76 | 0x3 << 62) | 0x4 << 76 | 0x2 << 62
}

pub(crate) fn uuid_text(uuid: u128) -> String {
    let hex = format!("{uuid:032x}");
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
}

pub(crate) fn parse_uuid(text: &str) -> Option<u128> {
    u128::from_str_radix(&text.replace('-', ""), 16).ok().filter(|uuid| uuid_text(*uuid).eq_ignore_ascii_case(text))
}
