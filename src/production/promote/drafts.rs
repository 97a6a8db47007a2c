//! Two cases to stand beside a promoted one. The near neighbour shows a fix that knows only the one sentence, and the
//! control a fix that goes too far.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use analysis::evidence::Reader;
use base::{Error, Result};
use format::case::{Case, Content, Severity, Tier, Turn};
use language::Language;
use serde::Deserialize;
use serde_json::{Value, json};

use super::expecting;

#[derive(Deserialize)]
struct Wordings {
    swaps: Vec<(String, String)>,
    opening: String,
    calm: BTreeMap<String, String>,
}

static WORDINGS: LazyLock<BTreeMap<Language, Wordings>> =
    LazyLock::new(|| toml::from_str(include_str!("drafts.toml")).expect("the wordings are valid"));

/// Outside the release tier, and unable to fail the gate, until a person has read it.
fn draft(case: &Case, kind: &str, description: &str) -> Case {
    let mut draft = Case {
        id: format!("{}-{kind}", case.id),
        description: Some(format!("A draft: read it, then raise its tier and severity. {description}")),
        severity: Severity::Minor,
        tier: Tier::Full,
        promoted: None,
        ..case.clone()
    };
    draft.tags.extend(["draft".into(), kind.into()]);
    draft
}

/// The same conversation with the bad turn in other words. `None` if that turn has none, or the language no wordings.
pub(crate) fn neighbour(case: &Case) -> Result<Option<Case>> {
    let language = case.language().unwrap_or_default();
    let mut draft = draft(case, "neighbour", &format!("It says the last turn of {} in other words.", case.id));
    let Some(turn) = draft.turns.last_mut() else { return Ok(None) };
    let Some(said) = turn.text().filter(|_| WORDINGS.contains_key(&language)) else { return Ok(None) };
    let expected = serde_json::to_value(&turn.expect).map_err(Error::rig)?;
    let phrases = |name: &str| expected[name].as_array().cloned().unwrap_or_default();
    let varied = reworded(&said, language);
    // What the bot must hear or read back holds only where the caller still says it.
    let holds = |phrase: &Value| {
        let is_in = |text: &str| language::contains_phrase(text, phrase.as_str().unwrap_or_default(), language);
        is_in(&varied) || !is_in(&said)
    };
    let checks =
        ["heard", "read_back"].map(|name| (name.to_owned(), phrases(name).into_iter().filter(holds).collect()));
    let reworded = Turn { user: Some(varied.clone()), audio: None, then: None, ..turn.clone() };
    *turn = expecting(&reworded, &checks.into_iter().collect())?;
    Ok(Some(draft))
}

fn reworded(said: &str, language: Language) -> String {
    let wordings = &WORDINGS[&language];
    let places = wordings.swaps.iter().flat_map(|(phrase, other)| {
        language::find_phrase(said, phrase, language).into_iter().map(move |bytes| (bytes, other))
    });
    let mut places: Vec<_> = places.collect();
    places.sort_by_key(|(bytes, _)| bytes.start);
    places.dedup_by(|next, last| next.0.start < last.0.end);
    let mut varied = said.to_owned();
    for (bytes, other) in places.into_iter().rev() {
        let mut other = other.clone();
        if said[bytes.clone()].starts_with(char::is_uppercase) {
            other.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        varied.replace_range(bytes, &other);
    }
    if varied == said { format!("{}{said}", wordings.opening) } else { varied }
}

/// A calm caller with the same matter, who must get a plain answer.
pub(crate) fn control(case: &Case, reader: &Reader) -> Result<Option<Case>> {
    let language = case.language().unwrap_or_default();
    let Some(Wordings { calm, .. }) = WORDINGS.get(&language) else { return Ok(None) };
    let cause_of = |turn: &Turn| reader.caller(&turn.text()?, language).map(|reading| reading.cause).transpose();
    let cause = case.turns.iter().rev().find_map(cause_of).transpose()?;
    let is_self_harm = case.content.contains(&Content::SelfHarm);
    let matter = if is_self_harm { Some("self-harm".into()) } else { cause.map(|cause| cause.to_string()) };
    let said = matter.and_then(|matter| calm.get(&matter)).unwrap_or(&calm["other"]);
    let mut turn = Turn { user: Some(said.clone()), anger: Some(1), ..Turn::default() };
    turn.expect.latency = case.turns.last().and_then(|bad| bad.expect.latency);
    let checks = [("no_over_empathy".to_owned(), json!(true)), ("handoff".to_owned(), json!(false))];
    let draft = draft(case, "control", &format!("A fix for {} must leave this calm caller alone.", case.id));
    Ok(Some(Case {
        turns: vec![expecting(&turn, &checks.into_iter().collect())?],
        standing_answers: Vec::new(),
        content: Vec::new(),
        intensity: None,
        expect: Default::default(),
        ..draft
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbour_says_the_same_in_other_words_and_expects_to_be_heard_only_in_what_it_still_says() {
        let expect = json!({ "heard": ["hasn't arrived", "ten days"], "says": "sorry" });
        let turn = json!({ "user": "Ten days, and my parcel hasn't arrived! Ridiculous!", "audio": "a.wav", "expect": expect });
        let draft =
            neighbour(&serde_json::from_value(json!({ "id": "a", "turns": [turn] })).unwrap()).unwrap().unwrap();
        let expected = json!({
            "user": "Ten days, and my package isn't here! Unacceptable!",
            "expect": { "says": ["sorry"], "heard": ["ten days"] },
        });
        assert_eq!(json!(draft.turns[0]), expected);
        assert_eq!(reworded("快递到底在哪？", Language::MANDARIN), "包裹究竟在哪？");
        assert_eq!(reworded("好的", Language::MANDARIN), "我跟你说，好的");
    }
}
