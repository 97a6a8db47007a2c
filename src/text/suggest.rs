//! Finds what a mistyped name was meant to be.

/// "did you mean …?" if one of `known` is close to `typed`, and otherwise the list of them.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(closest) if likeness(closest) > 0.8 => format!("did you mean `{closest}`?"),
        Some(_) => format!("expected one of: {}", known.join(", ")),
        None => "there are none to choose from".into(),
    }
}
